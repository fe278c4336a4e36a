// SPDX-License-Identifier: GPL-2.0
/*
 * Keep what is known of whether each block's clock runs, and record the time of a gated
 * block as lost.  judge.c gathers the verdicts.
 */
#include <linux/minmax.h>

#include "counters/state.h"

/* A gated block loses time only while it has an open event. */
static void update_lost(struct gl2_counters *c)
{
	gl2_lost_set_down(&c->lost, GL2_DOWN_GATED, c->health.gated & c->blocks.open, gl2_now());
}

/* The only function that changes a block's health state. */
static void set_state(struct gl2_counters *c, struct gl2_block *block, enum gl2_health_state state)
{
	bool was_gated = block->health.state == GL2_HEALTH_GATED;
	bool gated = state == GL2_HEALTH_GATED;

	gl2_assert_locked(c->gpu);

	WRITE_ONCE(block->health.state, state);
	if (gated == was_gated)
		return;

	WRITE_ONCE(c->health.gated, c->health.gated ^ gl2_block_bit(block));
	update_lost(c);
	if (gated)
		gl2_log(c->gpu, GL2_LOG_GATED);
}

static void forget_movement(struct gl2_block *block)
{
	gl2_assert_locked(block->gpu);

	block->health.moved = 0;
	block->health.clock_moved = false;
	block->health.moved_since = gl2_now();
}

/* Counter @n has added to a total. */
void gl2_health_note_count(struct gl2_block *block, unsigned int n)
{
	gl2_assert_locked(block->gpu);

	block->health.moved |= BIT(n);
	if (block->counter[n].programmed.flags & GL2_NEEDS_CLOCK)
		block->health.clock_moved = true;
}

/* Counter @n is about to follow its slot to another select, or to none. */
void gl2_health_note_eviction(struct gl2_block *block, unsigned int n)
{
	if (gl2_block_readable(block) & ~block->health.moved & BIT(n))
		block->health.evicted_still = true;
	block->health.moved &= ~BIT(n);
}

/* Those of these blocks that are open may have stood still since they were last checked. */
void gl2_lose_unchecked(struct gl2_counters *c, u64 blocks)
{
	struct gl2_block *block;

	gl2_assert_locked(c->gpu);

	gl2_for_each_block(block, c, blocks & c->blocks.open)
		gl2_lost_add(&c->lost, gl2_block_bit(block), block->health.checked_until,
			     gl2_now());
}

/* A GPU that ignores writes has ignored strobes too, so reads showed nothing new.  Returns @err. */
int gl2_lose_if_writes_ignored(struct gl2_counters *c, int err)
{
	if (err == -ECOMM)
		gl2_lose_unchecked(c, GL2_ALL_BLOCKS);
	return err;
}

void gl2_health_record(struct gl2_counters *c, struct gl2_block *block, enum gl2_verdict verdict)
{
	struct gl2_health *health = &block->health;
	/* After a check with no verdict, the movement that we go by may be older than it. */
	u64 cleared = min(c->health.checked_at, health->moved_since);

	if (verdict == GL2_VERDICT_NONE)
		return;

	forget_movement(block);
	health->evicted_still = false;

	if (verdict == GL2_VERDICT_GATED || verdict == GL2_VERDICT_FAULT)
		gl2_lose_unchecked(c, gl2_block_bit(block));
	if (verdict == GL2_VERDICT_GATED) {
		health->checked_until = gl2_now();
		set_state(c, block, GL2_HEALTH_GATED);
	} else if (verdict == GL2_VERDICT_RUNNING) {
		set_state(c, block, GL2_HEALTH_RUNNING);
	} else if (verdict == GL2_VERDICT_EXCUSED && health->state != GL2_HEALTH_RUNNING) {
		set_state(c, block, GL2_HEALTH_EXCUSED);
	}

	/*
	 * A block may have stopped just after it last moved, so it is cleared only up to the
	 * previous check.  One that has never moved may have missed work between our looks
	 * at its busy bit, and is not cleared at all.
	 */
	if (health->state == GL2_HEALTH_RUNNING || health->state == GL2_HEALTH_EXCUSED)
		health->checked_until = max(health->checked_until, cleared);
}

/* Every open block has been judged, in a round that @began at that time. */
void gl2_health_note_check(struct gl2_counters *c, u64 began)
{
	gl2_assert_locked(c->gpu);
	c->health.checked_at = began;
}

/* What has moved so far no longer shows that the block counts.  A gated block stays gated. */
void gl2_health_doubt(struct gl2_counters *c, struct gl2_block *block)
{
	forget_movement(block);
	if (block->health.state != GL2_HEALTH_GATED)
		set_state(c, block, GL2_HEALTH_UNKNOWN);
}

/* An event has been opened in the block, and the old excuse does not cover its zeros. */
void gl2_health_opened(struct gl2_counters *c, struct gl2_block *block)
{
	gl2_assert_locked(c->gpu);

	if (block->opens == 1)
		block->health.checked_until = gl2_now();
	if (block->health.state == GL2_HEALTH_EXCUSED)
		set_state(c, block, GL2_HEALTH_UNKNOWN);
}

/* The block's last event has been closed. */
void gl2_health_closed(struct gl2_counters *c, struct gl2_block *block)
{
	gl2_health_doubt(c, block);
	block->health.evicted_still = false;
	update_lost(c);
}

/* The counters have been reset and started. */
void gl2_health_claimed(struct gl2_counters *c)
{
	struct gl2_block *block;

	gl2_health_note_check(c, gl2_now());
	gl2_for_each_block(block, c, c->blocks.created) {
		gl2_health_doubt(c, block);
		block->health.checked_until = c->health.checked_at;
	}
}

/* Any block may have been started or stopped. */
void gl2_health_forget(struct gl2_counters *c)
{
	struct gl2_block *block;

	gl2_for_each_block(block, c, c->blocks.created) {
		forget_movement(block);
		set_state(c, block, GL2_HEALTH_UNKNOWN);
	}
}

/* What is known of the blocks holds for one performance level only. */
void gl2_health_follow_level(struct gl2_counters *c)
{
	struct gl2_host *host = gl2_host_of(c->gpu);

	if (!host || c->health.level == gl2_host_level(host))
		return;
	c->health.level = gl2_host_level(host);
	gl2_health_forget(c);
}
