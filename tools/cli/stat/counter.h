/* SPDX-License-Identifier: GPL-2.0 */
/* One GPU under stat: its events, its peak and its sensors. */
#ifndef COUNTER_H
#define COUNTER_H

#include "busy_clock.h"
#include "counting.h"
#include "figures.h"
#include "sampler.h"
#include "stat_options.h"

struct counter {
	struct counting counting;
	const char *failure;		/* why the plan could not be opened; or NULL */
	struct usages usages;		/* set by the caller, for the next report */

	/* The rest is private. */
	const struct stat_options *opt;
	u64 last_time;			/* the end of the last interval */
	pid_t followed;			/* the last process that the filter was tried on */
	struct peak peak;
	bool wants_peak;
	struct sampler *sampler;
	struct busy_clock clock;
	struct figure_plan figures;
};

void counter_open(struct counter *c, const struct stat_options *opt, const struct gl2_gpu *gpu,
		  u64 interval);
void counter_close(struct counter *c);
void counter_enable(struct counter *c, bool enable);
bool counter_follow(struct counter *c, pid_t pid);
void counter_end_interval(struct counter *c, u64 origin, struct report *report);
void counter_total(struct counter *c, u64 origin, struct report *report);

#endif
