/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_HEALTH_H
#define GL2_HEALTH_H

#include <linux/types.h>

struct gl2_block;
struct gl2_counters;

/* Does a block's clock run? */
enum gl2_health_state {
	GL2_HEALTH_UNKNOWN,	/* there is no evidence either way */
	GL2_HEALTH_EXCUSED,	/* there is no evidence, but no event shows a suspect zero */
	GL2_HEALTH_RUNNING,	/* an event that needs the clock has moved */
	GL2_HEALTH_GATED,	/* the clock reference stood still while the block had work */
};

/* What one attempt to judge a block found. */
enum gl2_verdict {
	GL2_VERDICT_NONE,	/* nothing is learnt or forgotten */
	GL2_VERDICT_RESTING,	/* no shader runs, so the block's zeros prove nothing */
	GL2_VERDICT_EXCUSED,
	GL2_VERDICT_RUNNING,
	GL2_VERDICT_GATED,
	GL2_VERDICT_FAULT,	/* the probe lost the claim */
};

/**
 * struct gl2_health - whether one block counts
 * @state: the conclusion so far
 * @moved: counters that have moved since the last verdict
 * @clock_moved: one of them holds an event that needs the clock
 * @moved_since: when @moved was last cleared
 * @evicted_still: since the last verdict, a select has left its counter without having moved
 * @checked_until: up to this time, the block's counts are known not to have stood still wrongly
 */
struct gl2_health {
	enum gl2_health_state state;
	unsigned long moved;
	bool clock_moved;
	u64 moved_since;
	bool evicted_still;
	u64 checked_until;
};

/**
 * struct gl2_gpu_health - the health of all a GPU's blocks
 * @gated: the blocks in GL2_HEALTH_GATED
 * @level: the performance level for which the blocks' states hold
 * @checked_at: when every open block was last judged
 */
struct gl2_gpu_health {
	u64 gated;
	u32 level;
	u64 checked_at;
};

/* Evidence. */
void gl2_health_note_count(struct gl2_block *block, unsigned int n);
void gl2_health_note_eviction(struct gl2_block *block, unsigned int n);
void gl2_health_record(struct gl2_counters *c, struct gl2_block *block, enum gl2_verdict verdict);
void gl2_health_note_check(struct gl2_counters *c, u64 began);
void gl2_health_doubt(struct gl2_counters *c, struct gl2_block *block);

/* Changes that outdate the evidence. */
void gl2_health_opened(struct gl2_counters *c, struct gl2_block *block);
void gl2_health_closed(struct gl2_counters *c, struct gl2_block *block);
void gl2_health_claimed(struct gl2_counters *c);
void gl2_health_forget(struct gl2_counters *c);
void gl2_health_follow_level(struct gl2_counters *c);

void gl2_lose_unchecked(struct gl2_counters *c, u64 blocks);
int gl2_lose_if_writes_ignored(struct gl2_counters *c, int err);

#endif
