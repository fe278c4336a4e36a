/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* How long a turn lasts. */
#ifndef PACE_H
#define PACE_H

#include "snapshot.h"

/* A wait of this much more than was planned is lost time. */
#define LONG_WAIT_NS	(500 * NSEC_PER_MSEC)

/* The phase of the work that the turns are growing with. */
struct pace {
	u64 began;
	double rate[NR_ACTIVITIES];	/* in the last turn that showed a rate */
	bool known[NR_ACTIVITIES];
};

bool pace_follow(struct pace *pace, const struct turn *turn, u64 now);
u64 pace_slice(const struct gl2_plan *plan, u64 elapsed);
u64 pace_turn(const struct gl2_plan *plan, int pass, u64 slice);
bool pace_is_costly(const struct gl2_plan *plan);
u64 pace_longest_wait(const struct gl2_plan *plan, u64 slice);

#endif
