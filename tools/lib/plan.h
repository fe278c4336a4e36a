/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Sharing items out among passes.
 *
 * A pass is one perf group.  All the inputs of an item are in the same pass, so
 * both sides of a ratio cover the same time.  The steady pass has the items whose
 * blocks have counters enough for all, and always runs.  The others take turns.
 */
#ifndef PLAN_H
#define PLAN_H

#include "resolve.h"

/* Watchers add an item of their own. */
#define MAX_ITEMS	(MAX_NAMES + 1)
#define MAX_COUNTERS	8
#define ALL_INSTANCES	-1
#define STEADY		0
#define MAX_PASSES	(MAX_ITEMS + 1)

/*
 * An activity event is counted all the time, and again in each pass.  The two
 * counts tell how much of the GPU's work fell outside the pass's turns.
 */
enum activity { ACTIVITY_MEMORY, ACTIVITY_SHADERS, NR_ACTIVITIES };

/* One perf event.  For lost_ns, @position is a block. */
struct tap {
	u64 config;
	int position;
	enum block_id block;
};

struct taps {
	int count;
	struct tap *tap;
};

struct demand {
	int terms;
	struct term term[MAX_COUNTERS];
};

struct pass {
	struct taps taps;
	int item_taps;			/* any after these are only for activity */
	int activity[NR_ACTIVITIES];	/* the number of its tap, or -1 */
	struct demand demand[NR_BLOCKS];
	bool fast;			/* it has fast SQ events */
	bool has[MAX_ITEMS];		/* by item */
};

struct plan {
	struct gpu gpu;
	double peak;		/* in GB/s, or 0 */
	double loss_allowed;	/* a share of the time, beyond which a value is missing; or 0 */
	bool pinned;		/* it takes counters from other programs' events */
	bool rough;		/* scale by time alone, and give even a poor estimate */
	bool partial;		/* a block that is gated at the open does not stop the others */
	bool starts_late;	/* a change of selects takes this GPU two sweeps */
	int items, passes;	/* the steady pass is one, even if it is empty */
	struct item item[MAX_ITEMS];
	struct pass pass[MAX_PASSES];
	struct taps lost;	/* lost_ns for each block that is used */
	struct taps activity[NR_ACTIVITIES];	/* the event and its block's lost_ns; or empty */
};

static inline bool takes_turns(const struct plan *plan)
{
	return plan->passes > 1;
}

struct plan *plan_new(const struct gpu *gpu);
void plan_add_names(struct plan *plan, const struct names *names);
void plan_add_formula(struct plan *plan, const char *formula);
void plan_arrange(struct plan *plan);
void plan_free(struct plan *plan);
int plan_find(const struct plan *plan, const char *name);
int taps_find(const struct taps *taps, u64 config, int position);
unsigned int item_blocks(const struct item *item);
enum activity item_activity(const struct item *item);

#endif
