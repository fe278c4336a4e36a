/* SPDX-License-Identifier: GPL-2.0 */
/* When the lease thread next does a periodic job. */
#ifndef GL2_DEADLINE_H
#define GL2_DEADLINE_H

#include <linux/minmax.h>
#include <linux/types.h>

/* A job whose deadline is not @armed is done the next time that the thread considers it. */
struct gl2_deadline {
	bool armed;
	u64 at;
};

/* One wake-up of the lease thread: when it is, and when the next is needed. */
struct gl2_round {
	u64 now;
	u64 next;
};

static inline void gl2_deadline_arm(struct gl2_deadline *deadline, u64 at)
{
	deadline->armed = true;
	deadline->at = at;
}

static inline void gl2_deadline_disarm(struct gl2_deadline *deadline)
{
	deadline->armed = false;
}

/* Is the job due in this round?  If so, it is due again after @period. */
static inline bool gl2_deadline_due(struct gl2_deadline *deadline, struct gl2_round *round,
				    u64 period)
{
	bool due = !deadline->armed || round->now >= deadline->at;

	if (due)
		gl2_deadline_arm(deadline, round->now + period);
	round->next = min(round->next, deadline->at);
	return due;
}

#endif
