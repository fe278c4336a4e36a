/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* From an event's name to its config on one GPU, and to the counters that it needs. */
#ifndef EVENTS_H
#define EVENTS_H

#include "gpu.h"

#include "counters/slots.h"

#define MAX_KEYS	GL2_MAX_COUNTERS

struct event {
	u64 config;
	int block;		/* whose counters the event uses */
	bool fast;		/* can fill 32 bits in 19 ms, so the module polls the event */
	int nr_keys;
	struct gl2_key key[MAX_KEYS];
};

bool event_find(const struct gl2_gpu *gpu, const char *name, struct event *event);
void event_unit(const struct gl2_gpu *gpu, const char *name, char unit[GL2_WORD_SIZE]);
int event_select(const struct event *event);
bool event_add_keys(const struct event *event, struct gl2_request *request);

#endif
