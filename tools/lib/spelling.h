/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The ways to write an event's name: AMD's prefixes, aliases and endings. */
#ifndef SPELLING_H
#define SPELLING_H

#include "events.h"
#include "formula.h"

struct named_event {
	char name[GL2_NAME_SIZE];	/* ours */
	struct event event;
	enum reduction how;
	const char *description;
	bool inferred;
};

int spelling_find(const struct gl2_gpu *gpu, const char *name, struct named_event *found);

#endif
