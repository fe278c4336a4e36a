/* SPDX-License-Identifier: GPL-2.0 */
/* The state of amdgpu-gl2 stat, over all the runs of its command. */
#ifndef RUN_H
#define RUN_H

#include "clients/watch.h"
#include "process.h"
#include "regions.h"
#include "reruns.h"

struct run {
	struct stat_options opt;
	int count;
	struct counter counter[MAX_GPUS];
	FILE *out, *trace_file;
	struct trace trace;
	struct control control;
	struct regions regions;
	struct reruns reruns;
	struct child child;
	struct watch watch;
	int signals;
	int subject;		/* a pidfd of --pid's process, if its end is the run's; or -1 */
	u64 origin, interval;
	int nr_runs, nr_repeats;	/* that have been kept */
	bool has_begun, warned_of_csv;
	struct report last_interval[MAX_GPUS];
};

/* output.c */
void open_files(struct run *run);
void begin_files(struct run *run);
void print_interval(struct run *run, int gpu, struct report *report, const struct report *totals);
void print_totals(struct run *run);

#endif
