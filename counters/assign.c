// SPDX-License-Identifier: GPL-2.0
/* Make the counters follow the selects that their slots have been assigned. */
#include "counters/assign.h"
#include "counters/clock_ref.h"
#include "counters/probe.h"
#include "counters/program.h"
#include "counters/update.h"

static bool is_wanted(const struct gl2_block *block, u16 select)
{
	return block->select_opens[select] || gl2_is_resident_witness(block, select);
}

/* Undo the evictions that only the order of a batch caused. */
void gl2_keep_selects(struct gl2_counters *c)
{
	struct gl2_block *block;
	unsigned int n;

	gl2_assert_locked(c->gpu);

	gl2_for_each_block(block, c, c->blocks.open) {
		struct gl2_key programmed[GL2_MAX_COUNTERS] = {};

		for (n = 0; n < block->desc->counters; n++)
			if (is_wanted(block, block->counter[n].programmed.select))
				programmed[n] = block->counter[n].programmed;
		gl2_slots_keep(&block->slots, programmed);
	}
}

static void take_new_key(struct gl2_block *block, unsigned int n)
{
	gl2_health_note_eviction(block, n);
	gl2_window_note_eviction(block, n);
	gl2_block_follow_slot(block, n);
}

static void follow_slot(struct gl2_counters *c, struct gl2_block *block, unsigned int n)
{
	take_new_key(block, n);
	if (block->probing & BIT(n))
		gl2_probe_end(c, block, false);
	gl2_drop_baselines(c, block, n);
	gl2_block_set_dirty(block, BIT(n), gl2_is_programmed(block, n));
	if (!gl2_is_programmed(block, n))
		gl2_block_clear_stale(block, BIT(n));
}

/* As gl2_follow_slots(), for one block, but leave its new selects for gl2_program(). */
void gl2_follow_block_slots(struct gl2_counters *c, struct gl2_block *block)
{
	unsigned int n;

	for (n = 0; n < block->desc->counters; n++)
		if (gl2_slot_differs(block, n))
			follow_slot(c, block, n);
}

static void update_in_use(struct gl2_counters *c, struct gl2_block *block)
{
	struct gl2_read_part part = gl2_whole_part(block, gl2_block_in_use(block));

	gl2_update_part(c, &part, 0);
}

/* A block that has a style is cleared for a new select, under the events that count on. */
static void program_and_keep_counts(struct gl2_counters *c, struct gl2_block *block)
{
	bool clears = block->desc->style && block->dirty;

	if (clears)
		update_in_use(c, block);
	gl2_program(c, block);
	if (clears)
		update_in_use(c, block);
}

/*
 * Switch each counter to the select that its slot now holds.  No event may still be counting
 * on an old select.  This uses the scratch read set.
 */
void gl2_follow_slots(struct gl2_counters *c)
{
	bool resets = false, fills = false;
	struct gl2_block *block;

	gl2_assert_locked(c->gpu);

	gl2_for_each_block(block, c, c->blocks.active) {
		gl2_follow_block_slots(c, block);
		if (block->desc->style)
			continue;
		resets |= block->dirty && gl2_way_resets(c->reselect.way);
		fills |= block->dirty && gl2_is_programmed(block, gl2_block_spare_counter(block));
	}

	/* Save what the other counters hold before a reset, and give them baselines after it. */
	if (resets) {
		gl2_update_all(c);
		gl2_reselect_retry(c);
	}
	gl2_for_each_block(block, c, c->blocks.active)
		program_and_keep_counts(c, block);
	if (fills)
		gl2_place_grbm_clock_ref(c);
	if (resets)
		gl2_update_all(c);
	gl2_blocks_retire_closed(c);
}

/* gl2_hand_over() has written the new selects, and given the totals in @updated their baselines. */
void gl2_follow_handover(const struct gl2_read_set *updated)
{
	const struct gl2_read_part *part;
	unsigned int n, i;

	gl2_for_each_part(part, updated) {
		struct gl2_block *block = part->block;
		unsigned long counters = gl2_block_changing(block);

		for_each_set_bit(n, &counters, GL2_MAX_COUNTERS) {
			take_new_key(block, n);
			for_each_clear_bit(i, part->instances, block->positions)
				gl2_total_forget(&block->counter[n].totals[i]);
		}
	}
}
