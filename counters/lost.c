// SPDX-License-Identifier: GPL-2.0
/* The ledger behind the lost_ns event.  This file also builds in user space. */
#include <linux/kernel.h>
#include <linux/minmax.h>

#include "counters/lost.h"

/*
 * Many counters report the same fault, so what overlaps the latest stretch is
 * not booked again.  What overlaps an older one is: the total errs upwards.
 */
void gl2_lost_add(struct gl2_lost *lost, u8 blocks, u64 from, u64 to)
{
	unsigned int mask;

	if (!blocks || from >= to)
		return;

	for (mask = 1; mask <= GL2_LOST_ALL; mask++) {
		typeof(lost->set[0]) *set = &lost->set[mask];

		if (!(mask & blocks))
			continue;

		set->total += to - from;
		if (from <= set->to && to >= set->from) {
			set->total -= min(to, set->to) - max(from, set->from);
			set->from = min(from, set->from);
			set->to = max(to, set->to);
		} else if (from > set->to) {
			set->from = from;
			set->to = to;
		}
	}
}

/* From @now on these blocks, and no others, lose all their time. */
void gl2_lost_set_down(struct gl2_lost *lost, u8 blocks, u64 now)
{
	gl2_lost_add(lost, lost->down, lost->down_since, now);
	lost->down = blocks;
	lost->down_since = now;
}

u64 gl2_lost_total(struct gl2_lost *lost, u8 blocks, u64 now)
{
	gl2_lost_set_down(lost, lost->down, now);
	return lost->set[blocks].total;
}
