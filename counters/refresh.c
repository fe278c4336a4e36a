// SPDX-License-Identifier: GPL-2.0
/*
 * Update totals from task context, in pieces so that interrupts are never off for long,
 * and set counters back to zero before they can stick.
 */
#include "counters/program.h"
#include "counters/refresh.h"
#include "counters/update.h"

#define PIECE_ACCESSES		100
/* In any read: the state, the strobe, the first read, and broadcast before and after. */
#define READ_ACCESSES		5
/* To wait for the strobe in one engine: two writes, and a few polls. */
#define AWAIT_ACCESSES		6
/* With a style: the control register is read three times, and at the end written to all. */
#define CONTROL_ACCESSES	8

static unsigned long half_full_counters(const struct gl2_block *block, unsigned int position)
{
	unsigned long counters = gl2_block_readable(block);
	unsigned int n;

	for_each_set_bit(n, &counters, GL2_MAX_COUNTERS) {
		const struct gl2_total *total = &block->counter[n].totals[position];

		if (!total->readers || total->stale || !gl2_total_half_full(total))
			__clear_bit(n, &counters);
	}
	return counters;
}

/*
 * Set one instance's counters back to zero if they are half full.  What is counted
 * between the strobe and the write is lost.  Whether the write works on a running
 * counter is not known, so a second read shows whether it did.  If that read leaves it
 * unclear, add the smaller of the two possible counts, and lose the time of both reads.
 */
static void zero_half_full(struct gl2_counters *c, struct gl2_block *block, unsigned int position)
{
	struct gl2_read_part part = gl2_part_at(block, half_full_counters(block, position),
						position);
	struct gl2_read_set set = gl2_set_of(&part);
	struct gl2_read_times zeroing, after;
	unsigned int n;
	u64 now;

	if (!part.counters || !gl2_ready(c) ||
	    !gl2_read_and_accept(c, &set, GL2_READ_ZERO, &zeroing) ||
	    gl2_claim_check(c, gl2_read_counters(c, &set, GL2_READ_CAREFUL, &after)))
		return;

	now = gl2_now();
	for_each_set_bit(n, &part.counters, GL2_MAX_COUNTERS) {
		struct gl2_total *total = &block->counter[n].totals[position];
		u16 flags = block->counter[n].programmed.flags;

		if (gl2_total_zeroing_is_unclear(total, flags, now - zeroing.strobe)) {
			if (total->staged < total->baseline)
				gl2_total_zeroed(total);
			gl2_lost_add(&c->lost, gl2_block_bit(block), zeroing.strobe, now);
		} else if (total->staged < total->baseline) {
			gl2_block_note_zeroing(block);
			gl2_total_zeroed(total);
			gl2_lost_add(&c->lost, gl2_block_bit(block), zeroing.strobe,
				     zeroing.zeroed);
		} else if (total->staged == total->baseline && block->zeroing_works) {
			/* The counter was zeroed, then, and it is the strobe that did nothing. */
			gl2_block_mark_stale(block, BIT(n), part.instances);
		}
	}
	gl2_accept(c, &part, after.strobe);
}

/*
 * The most accesses that one instance takes: the index and its confirmation, and each
 * counter's halves.  A counter with no baseline has its select read too, and perhaps its
 * value again.  With a style, each of those values is chosen first, and the instance is restarted.
 */
static int instance_accesses(const struct gl2_read_part *part, unsigned int position)
{
	const struct gl2_block *block = part->block;
	bool rereads = block->gpu->index.reads_back != GL2_YES;
	int accesses = 2 + rereads;
	unsigned int n;

	for_each_set_bit(n, &part->counters, GL2_MAX_COUNTERS)
		accesses += 1 + (block->desc->high != GL2_HIGH_NONE) +
			    (block->counter[n].totals[position].has_baseline ? 0 : 1 + rereads);
	if (block->desc->style)
		accesses += 1 + (1 + rereads) * hweight_long(part->counters);
	return accesses;
}

/* 32-bit counters are polled so often that those which no event reads are left to overflow. */
static bool is_polled(const struct gl2_read_part *part, unsigned int position)
{
	const struct gl2_block *block = part->block;
	unsigned int n;

	for_each_set_bit(n, &part->counters, GL2_MAX_COUNTERS)
		if (!gl2_is_32_bit(block->desc) || block->counter[n].totals[position].readers)
			return true;
	return false;
}

/* Update the next few instances from @position on.  Returns where to go on from. */
static unsigned int update_piece(struct gl2_counters *c, struct gl2_block *block,
				 unsigned long counters, unsigned int position)
{
	unsigned int previous = find_next_bit(block->present, GL2_MAX_INSTANCES, position);
	int await = gl2_awaits_strobe(&c->enables, block->desc) ? AWAIT_ACCESSES : 0, room;
	struct gl2_read_part part;

	counters &= gl2_block_readable(block);
	if (gl2_is_32_bit(block->desc))
		counters &= gl2_block_in_use(block);
	if (!counters || !gl2_ready(c))
		return GL2_MAX_INSTANCES;

	part = gl2_part_at(block, counters, GL2_MAX_INSTANCES);
	room = PIECE_ACCESSES - READ_ACCESSES - await - hweight_long(counters) -
	       gl2_filter_accesses(c);
	if (block->desc->style)
		room -= CONTROL_ACCESSES;
	for_each_set_bit_from(position, block->present, GL2_MAX_INSTANCES) {
		if (!is_polled(&part, position))
			continue;
		room -= instance_accesses(&part, position);
		if (!gl2_same_engine(block, position, previous))
			room -= 1 + await;
		previous = position;
		if (room < 0)
			break;
		gl2_part_add(&part, 0, position);
	}
	gl2_update_part(c, &part, GL2_READ_CAREFUL);
	return position;
}

/* Update those of these counters that have a select, if the block is open. */
void gl2_refresh_unlocked(struct gl2_counters *c, struct gl2_block *block, unsigned long counters)
{
	unsigned int from, to;
	unsigned long flags;

	for (from = 0; from < GL2_MAX_INSTANCES; from = to) {
		if (!(READ_ONCE(c->blocks.open) & gl2_block_bit(block)))
			return;

		flags = gl2_lock(c->gpu);
		to = update_piece(c, block, counters, from);
		gl2_unlock(c->gpu, flags);

		if (!block->desc->saturates)
			continue;
		for_each_set_bit_from(from, block->present, to) {
			flags = gl2_lock(c->gpu);
			zero_half_full(c, block, from);
			gl2_unlock(c->gpu, flags);
		}
	}
}

static bool any_half_full(const struct gl2_block *block, unsigned long counters)
{
	unsigned int n, i;

	for_each_set_bit(n, &counters, GL2_MAX_COUNTERS)
		for_each_set_bit(i, block->present, GL2_MAX_INSTANCES)
			if (block->counter[n].totals[i].has_baseline &&
			    block->counter[n].totals[i].baseline >> (block->desc->bits - 1))
				return true;
	return false;
}

/*
 * The counters of a block that has a style may saturate, which takes a count of clocks about a
 * day.  Writing their selects again clears them.  Call this just after an update of the block.
 */
void gl2_clear_half_full_unlocked(struct gl2_counters *c, struct gl2_block *block)
{
	unsigned long flags = gl2_lock(c->gpu), counters = gl2_block_readable(block);
	bool clear = gl2_ready(c) && any_half_full(block, counters);

	if (clear) {
		gl2_block_set_dirty(block, counters, true);
		gl2_program(c, block);
	}
	gl2_unlock(c->gpu, flags);
	if (clear)
		gl2_refresh_unlocked(c, block, GL2_EVERY_COUNTER);
}

/* The same as gl2_refresh_unlocked(), for every counter of every open block. */
void gl2_refresh_all_unlocked(struct gl2_counters *c)
{
	struct gl2_block *block;

	gl2_for_each_block(block, c, gl2_open_blocks_unlocked(c))
		gl2_refresh_unlocked(c, block, GL2_EVERY_COUNTER);
}

/* Update the totals that a new select on these @counters leaves without a baseline. */
void gl2_refresh_disturbed_unlocked(struct gl2_counters *c, struct gl2_block *block,
				    unsigned long counters)
{
	if (!counters)
		return;
	if (block->desc->style)
		gl2_refresh_unlocked(c, block, GL2_EVERY_COUNTER);
	else if (gl2_way_resets(READ_ONCE(c->reselect.way)))
		gl2_refresh_all_unlocked(c);
	else
		gl2_refresh_unlocked(c, block, counters);
}
