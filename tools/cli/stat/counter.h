/* SPDX-License-Identifier: GPL-2.0 */
/* One GPU under stat: its events, its peak and its sensors. */
#ifndef COUNTER_H
#define COUNTER_H

#include "busy_clock.h"
#include "counting.h"
#include "figures.h"
#include "record.h"
#include "sampler.h"
#include "stat_options.h"

struct counter {
	struct gl2_plan *plan;		/* of all the names */
	struct counting counting;	/* of this run; with --replay, its plan is one pass */
	bool counts;			/* in this run */
	int nr_passes;			/* the runs that a repeat needs */
	int waves;			/* a quantity by which to compare those runs; or -1 */
	const char *failure;		/* why this repeat could not be counted; or NULL */
	struct usages usages;		/* set by the caller, for the next interval */

	/* The rest is private. */
	const struct stat_options *opt;
	u64 interval;
	u64 last_time;			/* the end of the last interval */
	u64 end_time;			/* and of the last run */
	enum gl2_status status;		/* at that time */
	pid_t followed;			/* the last process that the filter was tried on */
	struct peak peak;
	bool wants_peak;
	struct sampler *sampler;
	struct busy_clock clock;
	struct figure_plan figures;
	struct record record;
	struct readings repeat_readings, all_readings;
	struct usages worst_usages;	/* of the run in this repeat whose filter missed the most */
	struct usages all_usages;
};

static inline bool counter_was_opened(const struct counter *c)
{
	return c->record.interval;
}

bool plan_has_filtered_value(const struct gl2_plan *plan);

void counter_open(struct counter *c, const struct stat_options *opt, const struct gl2_gpu *gpu,
		  u64 interval);
void counter_close(struct counter *c);

void counter_begin_run(struct counter *c, int pass);
void counter_enable(struct counter *c, bool enable);
bool counter_follow(struct counter *c, pid_t pid);
void counter_end_interval(struct counter *c, u64 origin, struct report *report);
void counter_keep_run(struct counter *c, const struct usages *usages);
void counter_end_repeat(struct counter *c, int repeat, const struct report *report);

void counter_report_record(const struct counter *c, const struct record *record,
			   struct report *report);
void counter_report_repeat(const struct counter *c, struct report *report);
void counter_report_all(const struct counter *c, struct report *report);

#endif
