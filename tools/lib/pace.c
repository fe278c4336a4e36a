// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Each switch of passes reads the counters two or three times.  A short run needs short
 * turns to have several, so they start short and lengthen as the run goes on.  They
 * start again when the GPU gets much busier, as it does once a program has loaded.
 */
#include "arithmetic.h"
#include "pace.h"

#define FIRST_SLICE_NS		(25 * NSEC_PER_MSEC)
#define LAST_SLICE_NS		(200 * NSEC_PER_MSEC)
/* A round, in which each pass has a turn, takes this share of the time so far... */
#define ROUND_GROWTH		0.6
/* ...and no more than this, while its turns can be shortened. */
#define LONGEST_ROUND_NS	(600 * NSEC_PER_MSEC)
/* A costly plan's rounds then go on growing, more slowly, to this many times those limits. */
#define COSTLY_GROWTH		0.3
#define COSTLY_STRETCH		2.0
/* The rounds that an interval should have, and those that it must have. */
#define GOOD_ROUNDS		8
#define FEWEST_ROUNDS		3
/* Polling fast events costs more than all the rest, so their turns are this share of a slice. */
#define FAST_SHARE		0.25
/* The register reads for one read of every pass, above which each further read matters. */
#define COSTLY_READS		512
/* Activity that rises this many times begins a phase, but to save reads not too often. */
#define PHASE_FACTOR		4
#define SHORTEST_PHASE_NS	(3 * NSEC_PER_SEC)
/* For this long the first turns have hardly grown, so a new phase would gain nothing. */
#define STILL_SHORT_NS		(300 * NSEC_PER_MSEC)

/* Returns true if a phase has begun.  @now is the time for which counting has been enabled. */
bool pace_follow(struct pace *pace, const struct turn *turn, u64 now)
{
	bool busier = false;

	for (int kind = 0; kind < NR_ACTIVITIES; kind++) {
		double rate;

		if (!turn->activity[kind].known)
			continue;
		rate = 1.0 * turn->activity[kind].count / turn->activity[kind].time;
		busier |= pace->known[kind] && rate > PHASE_FACTOR * pace->rate[kind];
		pace->rate[kind] = rate;
		pace->known[kind] = true;
	}
	if (!busier || now - pace->began < (pace->began ? SHORTEST_PHASE_NS : STILL_SHORT_NS))
		return false;
	pace->began = now;
	return true;
}

/* The share of a slice that a pass's turn lasts. */
static double share_of(const struct gl2_plan *plan, int pass)
{
	for (int p = 1; p < plan->nr_passes && pass != STEADY && plan->pass[pass].fast; p++)
		if (!plan->pass[p].fast && !plan_is(plan, GL2_PLAN_ROUGH))
			return FAST_SHARE;
	return 1;
}

static double slices_in_round(const struct gl2_plan *plan)
{
	double slices = 0;

	for (int p = 1; p < plan->nr_passes; p++)
		slices += share_of(plan, p);
	return larger(slices, 1);
}

static double stretch_of(const struct gl2_plan *plan, u64 elapsed)
{
	if (!pace_is_costly(plan) || plan->options.interval_ns)
		return 1;
	return smaller(larger(COSTLY_GROWTH * elapsed / LONGEST_ROUND_NS, 1), COSTLY_STRETCH);
}

/* The length of a full turn, @elapsed into a phase. */
u64 pace_slice(const struct gl2_plan *plan, u64 elapsed)
{
	u64 interval = plan->options.interval_ns;
	double slices = slices_in_round(plan);
	double stretch = stretch_of(plan, elapsed), slice;
	double round = smaller(ROUND_GROWTH * elapsed, stretch * LONGEST_ROUND_NS);

	if (plan_is(plan, GL2_PLAN_ROUGH))
		round = 0;
	if (interval)
		round = smaller(round, interval / GOOD_ROUNDS);
	slice = smaller(larger(round / slices, FIRST_SLICE_NS), stretch * LAST_SLICE_NS);
	return interval ? smaller(slice, interval / (FEWEST_ROUNDS * slices + 1)) : slice;
}

/* A short turn costs by its length and not by its switch, so stretching it would save nothing. */
u64 pace_turn(const struct gl2_plan *plan, int pass, u64 slice)
{
	double share = share_of(plan, pass);

	return share < 1 ? share * smaller(slice, LAST_SLICE_NS) : slice;
}

bool pace_is_costly(const struct gl2_plan *plan)
{
	int reads = 0;

	for (int p = 1; p < plan->nr_passes; p++)
		reads += plan->pass[p].nr_reads;
	return reads > COSTLY_READS;
}

/* A quantity may miss one turn, and still be scaled across the wait for the next. */
u64 pace_longest_wait(const struct gl2_plan *plan, u64 slice)
{
	return LONG_WAIT_NS + (takes_turns(plan) ? 2 * slices_in_round(plan) * slice : 0);
}
