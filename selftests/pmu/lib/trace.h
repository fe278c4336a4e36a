/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The module's register accesses as ftrace sees them.  Unlike the emulated GPU,
 * it knows who made each, and where interrupts were off.
 */
#ifndef TRACE_H
#define TRACE_H

#include "pmu.h"

/* A stretch is one hold of the module's spinlock, with at least one access. */
struct stretches {
	unsigned int count;
	unsigned int reads, writes;
	unsigned int longest, most_reads, most_writes;
	unsigned int rested;		/* those followed by a pause of at least their length */
	double last_start, last_end;	/* in seconds */
};

struct trace {
	struct stretches thread, others;
	unsigned int updates;		/* of a whole block, by the lease thread */
};

bool trace_start(void);
void trace_stop(void);
struct trace trace_finish(void);

#endif
