// SPDX-License-Identifier: GPL-2.0
/* What one block's counters hold, and who reads them.  Nothing here touches a register. */
#include <linux/minmax.h>
#include <linux/slab.h>

#include "counters/block.h"

/* The block has no instances until gl2_block_locate(). */
struct gl2_block *gl2_block_create(struct gl2_gpu *gpu, enum gl2_block_id id,
				   unsigned int positions)
{
	const struct gl2_block_desc *desc = &gpu->chip->gen->blocks[id];
	struct gl2_block *block = kzalloc(sizeof(*block), GFP_KERNEL);
	struct gl2_total *totals;
	unsigned int n;

	if (!block)
		return NULL;

	totals = kvcalloc(desc->counters * positions, sizeof(*totals), GFP_KERNEL);
	block->counter[0].totals = totals;
	block->select_opens = kcalloc(desc->select_mask + 1, sizeof(u32), GFP_KERNEL);
	if (!totals || !block->select_opens) {
		gl2_block_destroy(block);
		return NULL;
	}

	block->gpu = gpu;
	block->id = id;
	block->desc = desc;
	block->positions = positions;
	for (n = 1; n < desc->counters; n++)
		block->counter[n].totals = totals + n * positions;
	gl2_slots_init(&block->slots, desc);
	gl2_selects_init(block);
	gl2_control_init(block);
	return block;
}

void gl2_block_destroy(struct gl2_block *block)
{
	if (!block)
		return;
	kfree(block->select_opens);
	kvfree(block->counter[0].totals);
	kfree(block);
}

/* Find the block's instances in the GPU's present topology. */
void gl2_block_locate(struct gl2_block *block)
{
	const struct gl2_topology *topology = &block->gpu->harvest.topology;
	unsigned int i;

	gl2_assert_locked(block->gpu);

	for (i = 0; i < block->positions; i++)
		__assign_bit(i, block->present,
			     gl2_locate(topology, block->desc, i, &block->index[i]));
	block->first_index = gl2_index_of_first(block->gpu, block->id);
}

/* The counters have been claimed anew, so every select has to be written again. */
void gl2_block_restart(struct gl2_block *block)
{
	unsigned int n;

	gl2_selects_forget(block, GL2_EVERY_COUNTER);
	block->probing = 0;
	block->zeroing_works = false;
	for (n = 0; n < block->desc->counters; n++)
		__assign_bit(n, &block->dirty, gl2_is_programmed(block, n));
	/* A counter without a select has no stale totals. */
	gl2_block_clear_stale(block, block->dirty);
}

void gl2_block_open(struct gl2_block *block, const struct gl2_event_spec *spec)
{
	unsigned int t;

	gl2_assert_locked(block->gpu);

	block->opens++;
	for (t = 0; t < spec->terms; t++)
		block->select_opens[spec->key[t].select]++;
}

/* A select that no open event needs gives up its slot, so that it is no longer read. */
void gl2_block_close(struct gl2_block *block, const struct gl2_event_spec *spec)
{
	unsigned int t;

	gl2_assert_locked(block->gpu);

	block->opens--;
	for (t = 0; t < spec->terms; t++)
		if (!--block->select_opens[spec->key[t].select])
			gl2_slots_forget(&block->slots, spec->key[t].select);
}

/* The counters whose values mean something.  A gauge is read from the counter after it. */
unsigned long gl2_block_readable(const struct gl2_block *block)
{
	unsigned long counters = 0;
	unsigned int n;

	gl2_assert_locked(block->gpu);

	for (n = 0; n < block->desc->counters; n++)
		if (gl2_is_programmed(block, n) &&
		    !(block->counter[n].programmed.flags & GL2_GAUGE))
			counters |= BIT(n);
	return counters & ~block->dirty & ~block->probing;
}

/* The counters that a running event reads. */
unsigned long gl2_block_in_use(const struct gl2_block *block)
{
	unsigned long counters = 0;
	unsigned int n;

	gl2_assert_locked(block->gpu);

	for (n = 0; n < block->desc->counters; n++)
		if (block->counter[n].readers)
			counters |= BIT(n);
	return counters;
}

/* The counters that have been assigned a new select, and are not yet programmed for it. */
unsigned long gl2_block_changing(const struct gl2_block *block)
{
	unsigned long counters = 0;
	unsigned int n;

	gl2_assert_locked(block->gpu);

	for (n = 0; n < block->desc->counters; n++)
		if (block->slots.assigned[n].flags && gl2_slot_differs(block, n))
			counters |= BIT(n);
	return counters;
}

/* The counter that a probe can have most cheaply. */
unsigned int gl2_block_spare_counter(const struct gl2_block *block)
{
	enum { IN_USE, NOT_READ, EMPTY, HOLDS_CLOCK_REF } rank, best = IN_USE;
	unsigned int n, spare = block->desc->counters - 1;

	gl2_assert_locked(block->gpu);

	for (n = 0; n < block->desc->counters; n++) {
		const struct gl2_counter *counter = &block->counter[n];

		if (!gl2_is_programmed(block, n))
			rank = gl2_holds_clock_ref(block, n) ? HOLDS_CLOCK_REF : EMPTY;
		else if (counter->readers || counter->programmed.flags & GL2_GAUGE)
			rank = IN_USE;
		else
			rank = NOT_READ;
		if (rank > best) {
			best = rank;
			spare = n;
		}
	}
	return spare;
}

/* From now on, the counter's totals belong to the select in its slot. */
void gl2_block_follow_slot(struct gl2_block *block, unsigned int n)
{
	gl2_assert_locked(block->gpu);
	block->counter[n].programmed = block->slots.assigned[n];
}

void gl2_block_set_dirty(struct gl2_block *block, unsigned long counters, bool dirty)
{
	gl2_assert_locked(block->gpu);
	WRITE_ONCE(block->dirty, dirty ? block->dirty | counters : block->dirty & ~counters);
}

/* @counter is a set of one counter, or of none. */
void gl2_block_set_probing(struct gl2_block *block, unsigned long counter, u16 select)
{
	gl2_assert_locked(block->gpu);
	block->probing = counter;
	block->probe_select = select;
}

/* Drop a counter's baselines on every instance.  Returns since when its readers lose counts. */
u64 gl2_block_drop_baselines(struct gl2_block *block, unsigned int n, u64 now)
{
	u64 since = now;
	unsigned int i;

	gl2_assert_locked(block->gpu);

	for (i = 0; i < block->positions; i++) {
		struct gl2_total *total = &block->counter[n].totals[i];

		if (test_bit(i, block->present))
			since = min(since, gl2_total_drop_baseline(total, now));
		else
			gl2_total_forget(total);
	}
	return since;
}

/*
 * An event starts to read a counter on some instances, in a batch that began at @since.
 * Returns true if any of those totals could not be updated for the start.
 */
bool gl2_block_add_reader(struct gl2_block *block, unsigned int n, const unsigned long *instances,
			  u64 since)
{
	bool owed = false;
	unsigned int i;

	gl2_assert_locked(block->gpu);

	block->counter[n].readers++;
	for_each_set_bit(i, instances, block->positions) {
		struct gl2_total *total = &block->counter[n].totals[i];

		/* The update before a yield leaves out 32-bit counters that no event reads. */
		if (gl2_is_32_bit(block->desc) && !total->readers && total->updated < since)
			gl2_total_forget(total);
		gl2_total_add_reader(total);
		if (test_bit(i, block->present))
			owed |= gl2_total_owe_from(total, since);
	}
	return owed;
}

/* An event stops reading a counter.  Returns since when its counts are in doubt, or @now. */
u64 gl2_block_remove_reader(struct gl2_block *block, unsigned int n,
			    const unsigned long *instances, u64 now)
{
	u64 since = now;
	unsigned int i;

	gl2_assert_locked(block->gpu);

	block->counter[n].readers--;
	for_each_set_bit(i, instances, block->positions)
		since = min(since, gl2_total_remove_reader(&block->counter[n].totals[i], now));
	return since;
}

/* The baselines of these counters, on these instances, may be from an old latch. */
void gl2_block_mark_stale(struct gl2_block *block, unsigned long counters,
			  const unsigned long *instances)
{
	unsigned int n, i;

	gl2_block_set_has_stale(block, true);
	for_each_set_bit(n, &counters, GL2_MAX_COUNTERS)
		for_each_set_bit(i, instances, block->positions)
			gl2_total_set_stale(&block->counter[n].totals[i], true);
}

void gl2_block_clear_stale(struct gl2_block *block, unsigned long counters)
{
	unsigned int n, i;

	gl2_assert_locked(block->gpu);

	for_each_set_bit(n, &counters, block->desc->counters)
		for (i = 0; i < block->positions; i++)
			gl2_total_set_stale(&block->counter[n].totals[i], false);
}

void gl2_block_set_has_stale(struct gl2_block *block, bool has_stale)
{
	gl2_assert_locked(block->gpu);
	block->has_stale = has_stale;
}

void gl2_block_note_zeroing(struct gl2_block *block)
{
	gl2_assert_locked(block->gpu);
	block->zeroing_works = true;
}
