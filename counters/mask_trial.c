// SPDX-License-Identifier: GPL-2.0
/*
 * Find out whether a block honours its mask of VMIDs, and how soon, by emptying that mask
 * while shaders run.  The block's clock reference counts the cycles of resident waves:
 *
 * - If that stops at once, and starts again with the full mask, the mask acts at once.
 * - Otherwise the mask stays empty.  If launches are still counted, the mask is ignored.
 * - If the resident waves come to count nothing, the mask acts at a wave's launch, and the time
 *   that this took is its lag.
 *
 * A trial runs only in a filter's turn, so it takes nothing from an unfiltered event.
 */
#include <linux/delay.h>

#include "counters/busy.h"
#include "counters/clock_ref.h"
#include "counters/filter.h"
#include "counters/probe.h"
#include "counters/read.h"

/* An instance may have no wave for a moment, so it must follow the mask this many times. */
#define REPEATS		3
/* For how long a counter is watched. */
#define WATCH_US	5
/* How long an empty mask waits for old waves to end, and then for more work. */
#define LONGEST_LAG_NS	(2 * NSEC_PER_SEC)
#define NEW_WORK_NS	(50 * NSEC_PER_MSEC)
/* After a trial with no result, the next waits this many times as long as that one took. */
#define BACK_OFF	4

static bool on_trial(struct gl2_counters *c)
{
	return c->mask.state == GL2_MASK_ON_TRIAL && gl2_ready(c);
}

static bool is_emptied(const struct gl2_counters *c)
{
	return !gl2_enables_have_masks(&c->enables, GL2_EVERY_VMID);
}

/* Does the probed counter move on one instance? */
static enum gl2_answer moves(struct gl2_counters *c, struct gl2_block *block, unsigned int position)
{
	struct gl2_read_part part = gl2_part_at(block, block->probing, position);
	int moved;

	if (gl2_claim_check(c, gl2_read_part(c, &part, 0)))
		return GL2_UNTESTED;
	udelay(WATCH_US);
	moved = gl2_read_again(c, &part);
	if (moved < 0) {
		gl2_claim_check(c, moved);
		return GL2_UNTESTED;
	}
	return moved ? GL2_YES : GL2_NO;
}

/* Does the counter stop and start with the mask?  After GL2_NO the mask is left empty. */
static enum gl2_answer follows_mask(struct gl2_counters *c, struct gl2_block *block,
				    unsigned int position)
{
	enum gl2_answer moved;

	if (!on_trial(c) || !(block->probing & ~block->dirty))
		return GL2_UNTESTED;
	if (moves(c, block, position) != GL2_YES || gl2_claim_check(c, gl2_mask_try(c, 0)))
		return GL2_UNTESTED;

	moved = moves(c, block, position);
	if (moved != GL2_NO)
		return moved == GL2_YES ? GL2_NO : GL2_UNTESTED;

	if (gl2_claim_check(c, gl2_mask_try(c, GL2_EVERY_VMID)))
		return GL2_UNTESTED;
	return moves(c, block, position) == GL2_YES ? GL2_YES : GL2_UNTESTED;
}

static void end_trial(struct gl2_counters *c, enum gl2_answer honoured, bool at_once)
{
	u64 now = gl2_now();

	if (honoured == GL2_UNTESTED && c->mask.emptied_at)
		c->trial.not_before = now + BACK_OFF * (now - c->mask.emptied_at);
	gl2_mask_end_trial(c, honoured, at_once);
	gl2_filter_follow(c);
}

/* For a probe that has seen the block's clock reference move, and still has its counter. */
static void begin_trial_unlocked(struct gl2_counters *c, struct gl2_block *block)
{
	unsigned int position = gl2_first_position(block), followed = 0;
	unsigned long flags = gl2_lock(c->gpu);
	enum gl2_answer answer = GL2_UNTESTED;

	if (c->mask.state == GL2_MASK_UNCHECKED)
		gl2_mask_begin_trial(c, block);
	gl2_unlock(c->gpu, flags);

	while (answer != GL2_NO && followed < REPEATS && position < GL2_MAX_INSTANCES) {
		flags = gl2_lock(c->gpu);
		answer = follows_mask(c, block, position);
		gl2_unlock(c->gpu, flags);

		if (answer == GL2_YES)
			followed++;
		else
			position = find_next_bit(block->present, GL2_MAX_INSTANCES, position + 1);
	}

	flags = gl2_lock(c->gpu);
	c->trial.counted_at = gl2_now();
	if (c->mask.state == GL2_MASK_ON_TRIAL && answer != GL2_NO)
		end_trial(c, followed == REPEATS ? GL2_YES : GL2_UNTESTED, followed == REPEATS);
	gl2_unlock(c->gpu, flags);
}

/* One look at a block whose mask is empty, and was not seen to act at once. */
static void go_on_with_trial_unlocked(struct gl2_counters *c, struct gl2_block *block)
{
	bool launches = gl2_probe_moves_unlocked(c, block, block->desc->launches) == GL2_YES;
	enum gl2_verdict resident = launches ? GL2_VERDICT_NONE : gl2_probe_unlocked(c, block);
	unsigned long flags = gl2_lock(c->gpu);
	u64 now = gl2_now();

	if (resident == GL2_VERDICT_RUNNING)
		c->trial.counted_at = now;

	/* Whatever may have changed the mask since the probes began has also ended the trial. */
	if (on_trial(c) && is_emptied(c)) {
		if (launches)
			end_trial(c, GL2_NO, false);
		else if (resident == GL2_VERDICT_GATED && gl2_perfmon_clock_runs(c) != GL2_NO)
			end_trial(c, GL2_YES, false);
		else if (now - c->mask.emptied_at > LONGEST_LAG_NS ||
			 now - c->trial.counted_at > NEW_WORK_NS)
			end_trial(c, GL2_UNTESTED, false);
	}
	gl2_unlock(c->gpu, flags);
}

/* Can the mask of this block be tried now? */
static bool may_begin_unlocked(struct gl2_counters *c, enum gl2_block_id id)
{
	unsigned long flags = gl2_lock(c->gpu);
	bool begin = c->mask.state == GL2_MASK_UNCHECKED && gl2_now() >= c->trial.not_before &&
		     gl2_mask_untried(&c->mask) & ~c->health.gated & BIT_ULL(id) &&
		     gl2_shaders_busy(c);

	gl2_unlock(c->gpu, flags);
	return begin;
}

/* Take the trials that filtered events wait for a step further, as far as the GPU's load allows. */
void gl2_try_masks_unlocked(struct gl2_counters *c)
{
	static const enum gl2_block_id ids[] = { GL2_SQ, GL2_SQG };
	unsigned int i;

	lockdep_assert_held(&c->probe_mutex);

	for (i = 0; i < ARRAY_SIZE(ids); i++)
		if (may_begin_unlocked(c, ids[i]))
			gl2_probe_and_keep_unlocked(c, c->blocks.block[ids[i]],
						    begin_trial_unlocked);

	/* Only the holder of probe_mutex begins a trial, or changes which block is tried. */
	if (READ_ONCE(c->mask.state) == GL2_MASK_ON_TRIAL)
		go_on_with_trial_unlocked(c, c->blocks.block[c->mask.tried]);
}
