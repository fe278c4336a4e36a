/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the runs of a command counted on one GPU, in all or in one region.
 *
 * -r asks for a number of repeats.  A repeat is one run of the command, or with --replay one run
 * for each pass.  A plain stat is one repeat of one run.
 */
#ifndef RECORD_H
#define RECORD_H

#include "report.h"

struct record {
	/* The repeat that is under way. */
	struct gl2_interval *interval;	/* of the whole plan */
	struct gl2_spread run_ns, waves;

	/* The repeats that have ended. */
	struct replay replay;
	struct samples enabled;
	u64 lost;
	bool opened;
	struct verdict verdict;
	int count;
	struct recorded {
		long double error;	/* the sum of the repeats' */
		struct samples samples;
		struct result result;	/* with the marks of every repeat that had a value */
	} *of;
};

void record_init(struct record *record, const struct gl2_plan *plan);
void record_free(struct record *record);
void record_add_run(struct record *record, const struct gl2_interval *run, int waves);
void record_explain_unrun(const struct record *record, int nr_runs, struct report *report);
void record_judge_runs(const struct record *record, int nr_passes, struct report *report);
void record_end_repeat(struct record *record, int repeat, const struct report *report);
void record_take_means(const struct record *record, struct report *report);

#endif
