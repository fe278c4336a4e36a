/* SPDX-License-Identifier: GPL-2.0 */
/* The regions and frames that a program marks through --control. */
#ifndef REGIONS_H
#define REGIONS_H

#include "calls.h"
#include "control.h"
#include "counter.h"

#define MAX_REGION_NAME		(GL2_NAME_SIZE - 1)

/* A name under one parent.  The frames are a region with no name. */
struct region {
	char *name;			/* escaped */
	struct region *parent, *child, *next;
	u64 unfinished;			/* calls that had no end */
	struct region_on_gpu {
		struct gl2_interval *sum;	/* of this run's calls; or NULL */
		struct calls *calls, *kept;	/* the second has only what is reported */
		struct record record;
	} gpu[];
};

enum warning {
	WARN_NO_NAME, WARN_LONG_NAME, WARN_TOO_MANY, WARN_TOO_DEEP, WARN_STRAY_END,
	WARN_UNFINISHED, WARN_UNAWAITED,
};

struct regions {
	struct region *first, *frames;
	u64 nr_refused;			/* commands */
	struct regions_on_gpu {
		struct gl2_snapshot *now, *frame_start, *start[GL2_DEPTH_LIMIT];
		u64 frame_time, time[GL2_DEPTH_LIMIT];	/* of those starts */
		struct gl2_interval *call;
		struct frames *frames, *kept_frames;
		int nr_complete;	/* runs */
		int nr_runs;		/* those of them that were kept */
	} gpu[MAX_GPUS];

	/* The rest is private. */
	struct counter *counter;
	int nr_counters;
	struct trace *trace;
	int count, nr_runs;
	u32 warned;
	struct level {
		struct region *region;	/* NULL if the begin was refused */
		char name[CONTROL_LINE_SIZE];
	} stack[GL2_DEPTH_LIMIT];
	int depth;
	u64 excess_depth;
	bool enabled, in_frame, has_repeat;
	u64 nr_marks;
};

void regions_init(struct regions *regions, struct counter *counters, int count,
		  struct trace *trace);
void regions_free(struct regions *regions);
void regions_enable(struct regions *regions, bool enable);
void regions_obey(struct regions *regions, struct control *control, enum control_command command);
void regions_end_run(struct regions *regions, bool keep);
void regions_end_repeat(struct regions *regions, int gpu, int repeat, const struct report *totals);

struct region *regions_next(const struct regions *regions, const struct region *region);
void regions_report(const struct regions *regions, const struct region *region, int gpu,
		    const struct report *totals, struct report *report);

#define for_each_region(each, regions) \
	for (struct region *(each) = NULL; ((each) = regions_next(regions, each));)

static inline bool regions_any(const struct regions *regions)
{
	return regions->first || regions->frames || regions->nr_refused;
}

/* regions_report.c */
void regions_print(FILE *out, const struct regions *regions, int gpu, const struct report *totals);
void regions_add_json(struct json_object *to, const struct regions *regions, int gpu,
		      const struct report *totals);
void regions_csv(const struct csv *csv, const struct regions *regions, int gpu,
		 const struct report *totals);

#endif
