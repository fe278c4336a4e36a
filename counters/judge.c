// SPDX-License-Identifier: GPL-2.0
/*
 * Tell a block whose clock is gated from one that has nothing to count.
 *
 * A zero in the user's own event proves nothing, and neither does a count: several events
 * count without the perfmon clock.  So a block is running if an event that needs the clock
 * moves, and gated only if its clock reference stands still under its own busy bit.
 *
 * To probe a block with no free counter, we would have to take one from an event.  If the
 * block's zeros are of events that a load may well lack, it is enough that the perfmon
 * clock runs in GRBM.  That must also do while a mask of VMIDs may hide the block's work.
 */
#include "counters/busy.h"
#include "counters/clock_ref.h"
#include "counters/judge.h"
#include "counters/probe.h"
#include "counters/refresh.h"

/* A block that has been seen running lends a counter at most this often. */
#define REPROBE_NS	NSEC_PER_SEC

enum plan { NO_PROBE, FREE_PROBE, COSTLY_PROBE };

static bool every_event_moves(const struct gl2_block *block)
{
	unsigned long in_use = gl2_block_in_use(block);

	return in_use && !(in_use & ~block->health.moved) && !block->health.evicted_still;
}

static bool usual_event_stands_still(const struct gl2_block *block)
{
	unsigned long still = gl2_block_in_use(block) & ~block->health.moved;
	unsigned int n;

	for_each_set_bit(n, &still, GL2_MAX_COUNTERS)
		if (block->counter[n].programmed.flags & GL2_USUAL)
			return true;
	return false;
}

/* No probe could show a block that has no busy bit to be gated, but it shares GRBM's clock. */
static enum gl2_verdict judge_by_grbm(struct gl2_counters *c)
{
	bool was_busy = gl2_shaders_busy(c);
	enum gl2_answer runs = gl2_perfmon_clock_runs(c);

	if (runs == GL2_YES)
		return GL2_VERDICT_EXCUSED;
	return runs == GL2_NO && was_busy && gl2_shaders_busy(c) ? GL2_VERDICT_GATED :
								   GL2_VERDICT_RESTING;
}

/*
 * GRBM can show the clock to have stopped for any block, but excuses only one that counts for
 * the filter.  The others are probed in their own turn, as is an open one that is gated.
 */
static enum gl2_verdict judge_under_mask(struct gl2_counters *c, const struct gl2_block *block)
{
	enum gl2_verdict verdict = judge_by_grbm(c);

	/* If GRBM has no counter free, it has been probed itself. */
	if (verdict == GL2_VERDICT_RESTING && gl2_shaders_busy(c))
		return c->health.gated & c->blocks.open & BIT_ULL(GL2_GRBM) ? GL2_VERDICT_GATED :
									      GL2_VERDICT_NONE;
	if (verdict == GL2_VERDICT_GATED || !block->opens ||
	    (gl2_block_in_use(block) && block->health.state != GL2_HEALTH_GATED))
		return verdict;
	return GL2_VERDICT_NONE;
}

/* Does the block need a probe?  If not, *@verdict may be set. */
static enum plan plan_probe_unlocked(struct gl2_counters *c, struct gl2_block *block, bool doubt,
				     enum gl2_verdict *verdict)
{
	unsigned long flags = gl2_lock(c->gpu);
	const struct gl2_health *health = &block->health;
	bool costly = gl2_probe_costs_time(c, block);
	bool avoid = costly && !doubt && health->state != GL2_HEALTH_GATED;
	enum plan plan = NO_PROBE;

	/* GRBM says nothing about a clock outside the graphics core, and nothing else does. */
	if (block->desc->scope == GL2_IN_ATHUB)
		*verdict = GL2_VERDICT_EXCUSED;
	else if (!doubt && health->clock_moved)
		*verdict = GL2_VERDICT_RUNNING;
	else if (gl2_mask_hides(c, block, gl2_now()))
		*verdict = judge_under_mask(c, block);
	else if (avoid && every_event_moves(block))
		*verdict = GL2_VERDICT_EXCUSED;
	else if (!block->desc->busy_bit)
		*verdict = judge_by_grbm(c);
	else if (!gl2_block_busy(c, block))
		/* While shaders run, the block may only have been between two requests. */
		*verdict = gl2_shaders_busy(c) ? GL2_VERDICT_NONE : GL2_VERDICT_RESTING;
	else if (avoid && !usual_event_stands_still(block) && gl2_perfmon_clock_runs(c) == GL2_YES)
		*verdict = GL2_VERDICT_EXCUSED;
	else if (!avoid || health->state != GL2_HEALTH_RUNNING ||
		 gl2_now() - health->checked_until > REPROBE_NS)
		plan = costly ? COSTLY_PROBE : FREE_PROBE;
	gl2_unlock(c->gpu, flags);
	return plan;
}

/*
 * The probe of a doubted block has ended without a verdict, perhaps because a rotation took
 * its counter.  The doubt must outlive the probe, unless GRBM settles it.
 */
static enum gl2_verdict keep_doubting_unlocked(struct gl2_counters *c, struct gl2_block *block)
{
	unsigned long flags = gl2_lock(c->gpu);
	bool gated = gl2_block_busy(c, block) && gl2_shaders_busy(c) &&
		     gl2_perfmon_clock_runs(c) == GL2_NO;

	gl2_health_doubt(c, block);
	gl2_unlock(c->gpu, flags);
	return gated ? GL2_VERDICT_GATED : GL2_VERDICT_NONE;
}

/* A filter may get the turn at any moment of a probe. */
static enum gl2_verdict probe_unless_hidden_unlocked(struct gl2_counters *c,
						     struct gl2_block *block)
{
	u64 began = gl2_now();
	enum gl2_verdict verdict = gl2_probe_unlocked(c, block);
	unsigned long flags = gl2_lock(c->gpu);

	if (verdict == GL2_VERDICT_GATED && gl2_mask_hides(c, block, began))
		verdict = GL2_VERDICT_NONE;
	gl2_unlock(c->gpu, flags);
	return verdict;
}

/* With @doubt, what has moved before is no evidence. */
static void judge_block_unlocked(struct gl2_counters *c, struct gl2_block *block, bool doubt,
				 bool clock_off)
{
	enum gl2_verdict verdict = GL2_VERDICT_NONE;
	enum plan plan = plan_probe_unlocked(c, block, doubt, &verdict);
	unsigned long flags;

	/* The load may have begun since the last update, and then there is no need to borrow. */
	if (plan == COSTLY_PROBE && !doubt) {
		gl2_refresh_unlocked(c, block, GL2_EVERY_COUNTER);
		plan = plan_probe_unlocked(c, block, doubt, &verdict);
	}
	if (plan != NO_PROBE)
		verdict = probe_unless_hidden_unlocked(c, block);
	if (doubt && verdict == GL2_VERDICT_NONE)
		verdict = keep_doubting_unlocked(c, block);

	/* What the block counted before it stopped must not later pass for a sign that it runs. */
	if (verdict == GL2_VERDICT_GATED)
		gl2_refresh_unlocked(c, block, GL2_EVERY_COUNTER);

	flags = gl2_lock(c->gpu);
	/* The block's work may have ended while it waited for its turn. */
	if (clock_off && (verdict == GL2_VERDICT_RESTING || verdict == GL2_VERDICT_NONE))
		gl2_lose_unchecked(c, gl2_block_bit(block));
	gl2_health_record(c, block, verdict);
	gl2_unlock(c->gpu, flags);
}

/* Judge these blocks, as far as the GPU's load allows.  For a user of the lease, or its thread. */
void gl2_judge_unlocked(struct gl2_counters *c, u64 blocks)
{
	u64 gated_before = READ_ONCE(c->health.gated);
	bool found_gated = false, clock_off;
	struct gl2_block *block;
	unsigned long flags;

	lockdep_assert_held(&c->probe_mutex);

	gl2_for_each_block(block, c, blocks) {
		judge_block_unlocked(c, block, false, false);
		found_gated = READ_ONCE(c->health.gated) & ~gated_before;
		if (found_gated)
			break;
	}
	if (!found_gated)
		return;

	flags = gl2_lock(c->gpu);
	clock_off = judge_by_grbm(c) == GL2_VERDICT_GATED;
	gl2_unlock(c->gpu, flags);

	/* Blocks share the perfmon clock, so when one is found gated, doubt the others. */
	gl2_for_each_block(block, c, gl2_open_blocks_unlocked(c))
		if (READ_ONCE(block->health.state) != GL2_HEALTH_GATED)
			judge_block_unlocked(c, block, true, clock_off);
}
