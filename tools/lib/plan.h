/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Sharing quantities out among passes.
 *
 * A pass is one perf group.  All the events of a quantity are in the same pass, so both
 * sides of a ratio cover the same time.  The steady pass has the quantities whose blocks
 * have counters enough for all, and always runs.  The other passes take turns.
 *
 * A quantity that no one pass has room for is split.  Each event in it becomes a part: a
 * quantity that the caller does not see.  The formula is then applied to the parts' estimates.
 *
 * A GPU has one filter at a time, which may reach any block but GRBM.  So a pass is filtered
 * or not, and if a plan needs both kinds, only GRBM's quantities can be in the steady pass.
 */
#ifndef PLAN_H
#define PLAN_H

#include "group.h"
#include "resolve.h"

#define STEADY		0
/* The caller's, and the parts. */
#define MAX_QUANTITIES	(GL2_QUANTITY_LIMIT + 128)
#define MAX_PASSES	(MAX_QUANTITIES + 1)

/*
 * An activity event is counted all the time, and again in each pass.  The two
 * counts tell how much of the GPU's work fell outside the pass's turns.
 */
enum activity { ACTIVITY_MEMORY, ACTIVITY_SHADERS, NR_ACTIVITIES };

/* The members of an activity event's own group. */
enum { ACTIVITY_COUNT, ACTIVITY_LOST_NS, NR_ACTIVITY_MEMBERS };

struct pass {
	bool has[MAX_QUANTITIES];
	u64 blocks;
	bool fast;			/* the module must poll some of the events */
	bool filtered;
	int nr_reads;			/* of registers, for one read of the quantities' events */
	struct member_list members;
	int nr_needed;			/* members after these are only for activity */
	int activity[NR_ACTIVITIES];	/* the member that counts each, or -1 */
};

struct gl2_plan {
	struct gl2_gpu *gpu;
	struct gl2_plan_options options;
	double clock;			/* in Hz */
	int nr_given, nr_quantities;	/* the parts follow the caller's quantities */
	struct quantity quantity[MAX_QUANTITIES];

	/* Set by plan_arrange(). */
	enum { PLAN_GROWING, PLAN_ARRANGED } state;
	u64 blocks;
	int nr_passes;			/* the steady pass is one, even if it is empty */
	struct pass pass[MAX_PASSES];
	struct member_list lost;	/* lost_ns for each of @blocks */
	struct member_list activity[NR_ACTIVITIES];	/* each may be empty */
};

static inline bool takes_turns(const struct gl2_plan *plan)
{
	return plan->nr_passes > 1;
}

static inline bool plan_is(const struct gl2_plan *plan, unsigned int flag)
{
	return plan->options.flags & flag;
}

int plan_arrange(struct gl2_plan *plan);
int plan_short_block(const struct gl2_plan *plan, const bool has[MAX_QUANTITIES]);
int plan_find_part(const struct gl2_plan *plan, const struct quantity *whole,
		   const struct input *input, enum reduction how);
void plan_set_variables(const struct gl2_plan *plan, u64 ns, struct formula_values *values);
int member_find(const struct member_list *list, u64 config, int position);
int input_columns(const struct gl2_plan *plan, const struct input *input);
int quantity_columns(const struct gl2_plan *plan, int index);
enum activity quantity_activity(const struct gl2_plan *plan, int index);

#endif
