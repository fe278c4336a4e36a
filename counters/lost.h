/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_LOST_H
#define GL2_LOST_H

#include <linux/types.h>

/* Blocks are named by a mask, bit N for block N. */
#define GL2_LOST_ALL	0xff

/**
 * struct gl2_lost - time that was not counted
 * @down: blocks that are not counting now
 * @down_since: their time is booked up to here
 * @set: for each set of blocks, the time in which any of them was not counting,
 *	and the latest unbroken stretch of it
 */
struct gl2_lost {
	u8 down;
	u64 down_since;
	struct {
		u64 total, from, to;
	} set[GL2_LOST_ALL + 1];
};

void gl2_lost_add(struct gl2_lost *lost, u8 blocks, u64 from, u64 to);
void gl2_lost_set_down(struct gl2_lost *lost, u8 blocks, u64 now);
u64 gl2_lost_total(struct gl2_lost *lost, u8 blocks, u64 now);

#endif
