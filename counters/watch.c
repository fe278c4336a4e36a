// SPDX-License-Identifier: GPL-2.0
/*
 * Tell a block whose window is closed from one that has nothing to count.
 *
 * AMD's drivers open the windows with a packet in a queue, which the CPU cannot send.  With
 * its window closed, a block may count its clocks and busy cycles and yet none of its work.
 * So a windowed block keeps a witness on a free counter, and is looked at whenever the status
 * registers show work.  Witnesses that have no counter are tried with a probe.
 */
#include "counters/assign.h"
#include "counters/busy.h"
#include "counters/probe.h"
#include "counters/program.h"
#include "counters/refresh.h"
#include "counters/update.h"
#include "counters/watch.h"

/* A block whose window has been seen open lends a counter at most this often. */
#define REPROBE_NS	NSEC_PER_SEC

/* The witnesses that are on a counter, as bits. */
static unsigned long witnesses_counted(const struct gl2_block *block)
{
	unsigned long readable = gl2_block_readable(block), witnesses = 0;
	unsigned int n, w;

	for_each_set_bit(n, &readable, GL2_MAX_COUNTERS)
		for (w = 0; w < block->desc->witnesses; w++)
			if (block->counter[n].programmed.select == block->desc->witness[w])
				witnesses |= BIT(w);
	return witnesses;
}

/* Put a witness on a counter, if the block has an empty one. */
static void place_witness_unlocked(struct gl2_counters *c, struct gl2_block *block,
				   unsigned int witness)
{
	unsigned long flags = gl2_lock(c->gpu), changed = 0;

	/* In the middle of a batch, events may still be counting on counters that look free. */
	if (block->opens && list_empty(&c->batch.events)) {
		gl2_window_place_witness(block, witness);
		changed = gl2_block_changing(block);
		gl2_follow_block_slots(c, block);
	}
	gl2_unlock(c->gpu, flags);
	if (!changed)
		return;

	gl2_refresh_disturbed_unlocked(c, block, changed);
	gl2_program_unlocked(c, block);
	gl2_refresh_disturbed_unlocked(c, block, changed);
}

/* Try these witnesses in turn.  The first that moves stays on as the resident one. */
static enum gl2_sight probe_witnesses_unlocked(struct gl2_counters *c, struct gl2_block *block,
					       unsigned long witnesses)
{
	unsigned int w;

	for_each_set_bit(w, &witnesses, block->desc->witnesses) {
		enum gl2_answer moves = gl2_probe_moves_unlocked(c, block, block->desc->witness[w]);

		if (moves == GL2_UNTESTED)
			return GL2_SAW_NOTHING;
		if (moves == GL2_YES) {
			place_witness_unlocked(c, block, w);
			return GL2_SAW_WITNESS;
		}
	}
	return GL2_SAW_MISS;
}

/* What the totals of a block that has work show.  After a miss, *@untried may still move. */
static enum gl2_sight look_at_totals(struct gl2_counters *c, const struct gl2_block *block,
				     unsigned long *untried)
{
	const struct gl2_window *window = &block->window;
	enum gl2_sight sight = gl2_window_evidence(block);
	unsigned long counted = witnesses_counted(block);

	if (sight != GL2_SAW_NOTHING || !gl2_ready(c))
		return sight;

	/* A probe would take time from an event, in a block that counted a moment ago. */
	if (!counted && window->state == GL2_WINDOW_OPEN) {
		if (window->work_moved)
			return GL2_SAW_NO_ZERO;
		if (!window->misses && window->saw_witness &&
		    gl2_now() - window->moved_since < REPROBE_NS)
			return GL2_SAW_NOTHING;
	}
	*untried = ~counted;
	return GL2_SAW_MISS;
}

static bool needs_look(const struct gl2_block *block, const struct gl2_busy_bits *busy)
{
	const struct gl2_window *window = &block->window;

	if (block->desc->may_only_stream && window->state == GL2_WINDOW_OPEN)
		return false;
	return !window->witnessed && block->health.state != GL2_HEALTH_GATED &&
	       gl2_has_bits(busy, &block->desc->work);
}

static void watch_block_unlocked(struct gl2_counters *c, struct gl2_block *block,
				 const struct gl2_busy_bits *busy)
{
	unsigned long flags, untried = 0;
	u64 began = gl2_now();
	enum gl2_sight sight;
	bool look;

	/* Only the holder of probe_mutex changes which witness is resident. */
	place_witness_unlocked(c, block, block->window.resident);

	flags = gl2_lock(c->gpu);
	look = needs_look(block, busy) && !gl2_mask_hides(c, block, began);
	sight = block->window.witnessed ? GL2_SAW_WITNESS : GL2_SAW_NOTHING;
	gl2_unlock(c->gpu, flags);

	if (look) {
		gl2_refresh_unlocked(c, block, GL2_EVERY_COUNTER);
		flags = gl2_lock(c->gpu);
		sight = look_at_totals(c, block, &untried);
		gl2_unlock(c->gpu, flags);
	}
	if (sight == GL2_SAW_MISS)
		sight = probe_witnesses_unlocked(c, block, untried);

	flags = gl2_lock(c->gpu);
	/* A mask of VMIDs may keep work from the witnesses, as a closed window does. */
	if (sight == GL2_SAW_MISS && gl2_mask_hides(c, block, began))
		sight = GL2_SAW_NOTHING;
	if (block->opens)
		gl2_window_record(c, block, sight);
	gl2_unlock(c->gpu, flags);
}

/* Look at those of these blocks that are windowed.  For a user of the lease, or its thread. */
void gl2_watch_unlocked(struct gl2_counters *c, u64 blocks)
{
	struct gl2_busy_bits busy;
	struct gl2_block *block;
	unsigned long flags;

	lockdep_assert_held(&c->probe_mutex);

	blocks &= c->windowed_blocks & READ_ONCE(c->blocks.open);
	if (!blocks)
		return;

	flags = gl2_lock(c->gpu);
	busy = gl2_busy_bits(c, blocks);
	gl2_unlock(c->gpu, flags);

	gl2_for_each_block(block, c, blocks)
		watch_block_unlocked(c, block, &busy);
}

/* Somebody is about to believe the block's counts.  Give a suspect block one more update. */
void gl2_lose_if_suspect(struct gl2_counters *c, struct gl2_block *block)
{
	struct gl2_read_part part;

	if (!gl2_window_is_suspect(block))
		return;

	part = gl2_whole_part(block, GL2_EVERY_COUNTER);
	gl2_update_part(c, &part, 0);
	if (gl2_window_is_suspect(block))
		gl2_window_lose_unchecked(c, block);
}
