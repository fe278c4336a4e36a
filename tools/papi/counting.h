/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The counts behind PAPI's events.  Any thread may call these functions. */
#ifndef COUNTING_H
#define COUNTING_H

#include <amdgpu-gl2.h>

#define PMU_PREFIX	"amdgpu_gl2_"

struct gpu {
	struct gl2_gpu *handle;
	struct event *events;		/* all that PAPI knows of */
	unsigned int warned;		/* a mask of enum trouble */
};

struct event {
	struct event *next;
	struct gpu *gpu;
	int block;			/* negative for lost_ns, which needs no counter */
	struct usage *usage;		/* NULL until PAPI first asks for the event */
	char name[];
};

void counting_init(void);

/* For PAPI_start() and PAPI_reset(): open the event, and count from zero for this thread. */
void counting_start(struct event *event);
/* The count since then, or since the first read if there was no start.  Negative if unknown. */
long long counting_read(struct event *event);
/* Close every event, which lets the GPUs sleep. */
void counting_close_all(void);

#endif
