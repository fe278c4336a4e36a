// SPDX-License-Identifier: GPL-2.0
/*
 * Quick looks at a block's clock reference, on a counter that no event needs for anything
 * else.  A look that sees the reference move shows that the perfmon clock runs and that
 * strobes land.  Unlike a probe, a look fits into one hold of the lock, and proves nothing
 * about its block if it sees no count.
 */
#include "counters/busy.h"
#include "counters/clock_ref.h"
#include "counters/program.h"
#include "counters/read.h"
#include "counters/refresh.h"

/* The counter that has the block's clock reference, or else the lowest empty one; or -1. */
static int counter_for_look(const struct gl2_block *block)
{
	int n, empty = -1;

	for (n = block->desc->counters; n--;) {
		if (gl2_is_programmed(block, n)) {
			if (gl2_holds_clock_ref(block, n))
				return n;
		} else if (!(block->probing & BIT(n))) {
			empty = n;
		}
	}
	/* There must be no disabled counter below the one that we enable. */
	return empty >= 0 && !(~block->selects.enabled & (BIT(empty) - 1)) ? empty : -1;
}

static void write_clock_ref(struct gl2_counters *c, struct gl2_block *block, unsigned int n)
{
	u16 selects[GL2_MAX_COUNTERS];

	selects[n] = block->desc->clock_ref;
	gl2_claim_check(c, gl2_change_selects(c, block, BIT(n), selects, c->reselect.way));
}

/* Has a counter of the part moved on since it was read, a moment ago? */
static bool moves_on(struct gl2_counters *c, const struct gl2_read_part *part)
{
	return gl2_lose_if_writes_ignored(c, gl2_read_again(c, part)) > 0;
}

/* GL2_UNTESTED if there is no counter for the reference, or the look loses the claim. */
static enum gl2_answer clock_ref_moves(struct gl2_counters *c, struct gl2_block *block)
{
	int n = counter_for_look(block);
	struct gl2_read_part part;

	if (n < 0 || !gl2_ready(c))
		return GL2_UNTESTED;
	/* Writing the select also frees a counter that has stuck. */
	if (gl2_reselect_is_free(c, block) && !gl2_is_programmed(block, n))
		write_clock_ref(c, block, n);
	if (!gl2_claimed(c) || !gl2_holds_clock_ref(block, n))
		return GL2_UNTESTED;

	part = gl2_part_at(block, BIT(n), gl2_first_position(block));
	if (gl2_claim_check(c, gl2_read_part(c, &part, 0)))
		return GL2_UNTESTED;
	return moves_on(c, &part) ? GL2_YES : GL2_NO;
}

/*
 * GRBM's count of clocks has been seen on cards to need the perfmon clock that all blocks
 * share.  GL2_NO means something only while shaders run.
 */
enum gl2_answer gl2_perfmon_clock_runs(struct gl2_counters *c)
{
	return clock_ref_moves(c, gl2_grbm(c));
}

/*
 * Where each new select costs every event time, gl2_perfmon_clock_runs() writes none.  Call
 * this when a block has been filled, and time is being lost for that anyway.
 */
void gl2_place_grbm_clock_ref(struct gl2_counters *c)
{
	struct gl2_block *grbm = gl2_grbm(c);
	int n = counter_for_look(grbm);

	if (gl2_ready(c) && !gl2_reselect_is_free(c, grbm) && n >= 0 &&
	    !gl2_holds_clock_ref(grbm, n))
		write_clock_ref(c, grbm, n);
}

/*
 * If strobes are being ignored, the baselines that these totals have just been given are
 * from an old latch, and what was counted since then would be added to the new events.
 * A counter that moves on shows otherwise.  In a block with no work, nothing is at stake.
 * Nor is it in a block that has a style, and so no strobe.
 */
void gl2_check_baselines(struct gl2_counters *c, const struct gl2_read_set *set)
{
	const struct gl2_read_part *part;
	u64 doubted = 0;

	gl2_claim_check(c, gl2_perfmon_check(c->gpu));
	gl2_for_each_part(part, set) {
		if (part->block->desc->style)
			continue;
		if (!gl2_ready(c) || moves_on(c, part))
			return;
		if (!gl2_block_may_be_busy(c, part->block))
			continue;
		if (clock_ref_moves(c, part->block) == GL2_YES)
			return;
		doubted |= gl2_block_bit(part->block);
	}
	/* Any block but GRBM may have its work on instances that were not looked at. */
	if (!doubted || gl2_perfmon_clock_runs(c) != GL2_NO)
		return;

	gl2_for_each_part(part, set)
		if (doubted & gl2_block_bit(part->block))
			gl2_block_mark_stale(part->block, part->counters, part->instances);
	/* Events that have just stopped got that old latch for their end. */
	gl2_lose_unchecked(c, GL2_ALL_BLOCKS);
}

/* A stale total that has not moved once strobes land again had the right baseline. */
void gl2_check_stale_unlocked(struct gl2_counters *c, struct gl2_block *block)
{
	unsigned long flags = gl2_lock(c->gpu);
	bool strobes_land = block->has_stale && gl2_perfmon_clock_runs(c) == GL2_YES;

	if (strobes_land)
		gl2_block_set_has_stale(block, false);
	gl2_unlock(c->gpu, flags);
	if (!strobes_land)
		return;

	gl2_refresh_unlocked(c, block, GL2_EVERY_COUNTER);

	/* More totals may have been marked meanwhile, or the update may not have been made. */
	flags = gl2_lock(c->gpu);
	if (!block->has_stale && gl2_ready(c))
		gl2_block_clear_stale(block, GL2_EVERY_COUNTER);
	else
		gl2_block_set_has_stale(block, true);
	gl2_unlock(c->gpu, flags);
}
