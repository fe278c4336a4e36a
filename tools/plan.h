/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Sharing items out among passes, and working their values out from the counts.
 *
 * A pass is one perf group.  All the inputs of an item are in the same pass, so
 * both sides of a ratio cover the same time.  An item is in every pass that has
 * room for it.  Only one pass runs at a time.
 */
#ifndef PLAN_H
#define PLAN_H

#include "names.h"

/* Watchers add an item of their own. */
#define MAX_ITEMS	(MAX_NAMES + 1)
#define MAX_COUNTERS	8
#define ALL_INSTANCES	-1

/* One perf event.  For lost_ns, @position is a block. */
struct tap {
	u64 config;
	int position;
};

/* What read() gives for a group. */
struct counts {
	u64 taps, enabled, running;
	u64 value[];
};

struct group {
	int taps;
	struct tap *tap;
	int offset;		/* of its counts in a sample's words */
};

struct demand {
	int terms;
	struct term term[MAX_COUNTERS];
};

struct pass {
	struct group group;
	struct demand demand[NR_BLOCKS];
	bool has[MAX_ITEMS];	/* by item */
};

struct plan {
	struct gpu gpu;
	double peak;		/* in GB/s, or 0 */
	double loss_allowed;	/* a share of the time, beyond which a value is missing; or 0 */
	bool pinned;		/* it takes counters from other programs' events */
	int items, passes;
	struct item item[MAX_ITEMS];
	struct pass pass[MAX_ITEMS];
	struct group lost;	/* lost_ns for each block that is used */
	int words;
};

/* Every group's counts since it was opened. */
struct sample {
	u64 time;
	char status[WORD_MAX];
	/* The latest status that told of a fault, and when it was seen. */
	char fault[WORD_MAX];
	u64 fault_time;
	u64 word[];
};

/* The time between two samples. */
struct span {
	const struct plan *plan;
	const struct sample *from, *to;
};

struct value {
	long double number;
	double counted;		/* the share of the time, up to 1 */
	bool lost;		/* it is missing because time was lost */
	char reason[TEXT_MAX];	/* why it is missing; or empty */
};

static inline bool is_missing(const struct value *value)
{
	return *value->reason;
}

static inline int words_of(const struct group *group)
{
	return sizeof(struct counts) / sizeof(u64) + group->taps;
}

static inline struct counts *counts_of(const struct sample *sample, const struct group *group)
{
	return (struct counts *)&sample->word[group->offset];
}

/* plan.c */
struct plan *plan_new(const struct gpu *gpu);
void plan_add_names(struct plan *plan, const struct names *names);
void plan_add_formula(struct plan *plan, const char *formula);
void plan_arrange(struct plan *plan);
void plan_free(struct plan *plan);
int plan_find(const struct plan *plan, const char *name);
int group_find(const struct group *group, u64 config, int position);
struct sample *sample_new(const struct plan *plan);
void sample_copy(const struct plan *plan, struct sample *to, const struct sample *from);

/* span.c */
u64 span_enabled(const struct span *span);
u64 span_lost(const struct span *span);
u64 span_running(const struct span *span, int item);
u64 span_count(const struct span *span, int item, int input, int position);
void span_value(const struct span *span, int item, struct value *value);

#endif
