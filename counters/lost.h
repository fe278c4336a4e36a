/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_LOST_H
#define GL2_LOST_H

#include <linux/types.h>

/* How many different sets of blocks the open lost_ns events of one GPU may name. */
#define GL2_MAX_LOST_RECORDS	256

/* Why blocks lose all their time for a while. */
enum gl2_down_cause {
	GL2_DOWN_UNCLAIMED,	/* the counters are not ours, or are out of reach */
	GL2_DOWN_GATED,		/* the blocks' clocks do not run */
	GL2_DOWN_CLOSED,	/* the blocks' windows are closed */
	GL2_DOWN_MASK,		/* the masks of VMIDs are not as the running events need them */
	GL2_DOWN_MIGRATING,	/* perf is moving the events off a CPU that goes offline */
	GL2_NR_DOWN_CAUSES
};

/**
 * struct gl2_lost_record - the time in which any block of a set was not counting
 * @blocks: the set
 * @users: the open lost_ns events that name the set
 * @created: no earlier time is recorded
 * @total: the time
 * @from: the start of the latest unbroken stretch in @total
 * @to: the end of that stretch
 */
struct gl2_lost_record {
	u64 blocks;
	unsigned int users;
	u64 created;
	u64 total;
	u64 from;
	u64 to;
};

/**
 * struct gl2_lost - one GPU's lost time
 * @down: for each cause, the blocks that are not counting now
 * @down_since: their time is recorded up to here
 * @count: how many of @record are in use
 * @record: one for each set of blocks that a lost_ns event names
 */
struct gl2_lost {
	u64 down[GL2_NR_DOWN_CAUSES];
	u64 down_since;
	unsigned int count;
	struct gl2_lost_record record[GL2_MAX_LOST_RECORDS];
};

int gl2_lost_get(struct gl2_lost *lost, u64 blocks, u64 now);
void gl2_lost_put(struct gl2_lost *lost, u64 blocks);
u64 gl2_lost_total(struct gl2_lost *lost, u64 blocks, u64 now);

void gl2_lost_add(struct gl2_lost *lost, u64 blocks, u64 from, u64 to);
void gl2_lost_set_down(struct gl2_lost *lost, enum gl2_down_cause cause, u64 blocks, u64 now);
void gl2_lost_catch_up(struct gl2_lost *lost, u64 now);

#endif
