/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_COUNTERS_BLOCK_H
#define GL2_COUNTERS_BLOCK_H

#include <linux/bitfield.h>
#include <linux/bitmap.h>

#include "counters/control.h"
#include "counters/deadline.h"
#include "counters/handover.h"
#include "counters/health.h"
#include "counters/selects.h"
#include "counters/slots.h"
#include "counters/total.h"
#include "counters/window.h"

/* A set of a block's counters: bit N is counter N. */
#define GL2_EVERY_COUNTER	GENMASK(GL2_MAX_COUNTERS - 1, 0)

/**
 * struct gl2_counter - one counter, on every instance of its block
 * @programmed: the key that @totals belong to.  It follows the slot at the end of a batch
 * @readers: running events that read the counter
 * @totals: by position
 */
struct gl2_counter {
	struct gl2_key programmed;
	u32 readers;
	struct gl2_total *totals;
};

/**
 * struct gl2_block - one block of one GPU, from the first time that it is opened
 * @gpu: the GPU
 * @id: which block
 * @desc: its description
 * @positions: how many instances the whole die has
 * @present: the positions that are not fused off
 * @index: the GRBM_GFX_INDEX of each position
 * @first_index: that of the first instance that is present
 * @opens: open events in the block
 * @select_opens: open events that need each select
 * @counter: the counters
 * @dirty: counters whose select has yet to be written
 * @probing: the counter, if any, that a probe has borrowed
 * @probe_select: what the probe counts on it
 * @has_stale: some totals may be stale
 * @zeroing_works: since the claim, a counter has taken a zero while it ran
 * @slots: which select each counter is assigned
 * @selects: the select registers
 * @control: the control register, if the block has one
 * @health: whether the block's clock runs
 * @window: whether the block counts its work, if it is windowed
 * @handover: whether one latch can end a counter's old select and start its new one
 * @poll_slow: for a block of 32-bit counters, the next update of all that events read
 * @poll_fast: likewise for those that are not slow; disarmed while there are none
 *
 * block.c writes the members before @slots.  The others have files of their own.
 */
struct gl2_block {
	struct gl2_gpu *gpu;
	enum gl2_block_id id;
	const struct gl2_block_desc *desc;
	unsigned int positions;
	DECLARE_BITMAP(present, GL2_MAX_INSTANCES);
	u32 index[GL2_MAX_INSTANCES];
	u32 first_index;
	u32 opens;
	u32 *select_opens;
	struct gl2_counter counter[GL2_MAX_COUNTERS];
	unsigned long dirty;
	unsigned long probing;
	u16 probe_select;
	bool has_stale;
	bool zeroing_works;

	struct gl2_slots slots;
	struct gl2_selects selects;
	struct gl2_control control;
	struct gl2_health health;
	struct gl2_window window;
	struct gl2_handover handover;
	struct gl2_deadline poll_slow;
	struct gl2_deadline poll_fast;
};

/* Task context, without the lock. */
struct gl2_block *gl2_block_create(struct gl2_gpu *gpu, enum gl2_block_id id,
				   unsigned int positions);
void gl2_block_destroy(struct gl2_block *block);

void gl2_block_locate(struct gl2_block *block);
void gl2_block_restart(struct gl2_block *block);
void gl2_block_open(struct gl2_block *block, const struct gl2_event_spec *spec);
void gl2_block_close(struct gl2_block *block, const struct gl2_event_spec *spec);

unsigned long gl2_block_readable(const struct gl2_block *block);
unsigned long gl2_block_in_use(const struct gl2_block *block);
unsigned long gl2_block_changing(const struct gl2_block *block);
unsigned int gl2_block_spare_counter(const struct gl2_block *block);

void gl2_block_follow_slot(struct gl2_block *block, unsigned int n);
void gl2_block_set_dirty(struct gl2_block *block, unsigned long counters, bool dirty);
void gl2_block_set_probing(struct gl2_block *block, unsigned long counter, u16 select);
u64 gl2_block_drop_baselines(struct gl2_block *block, unsigned int n, u64 now);
bool gl2_block_add_reader(struct gl2_block *block, unsigned int n, const unsigned long *instances,
			  u64 since);
u64 gl2_block_remove_reader(struct gl2_block *block, unsigned int n,
			    const unsigned long *instances, u64 now);

void gl2_block_mark_stale(struct gl2_block *block, unsigned long counters,
			  const unsigned long *instances);
void gl2_block_clear_stale(struct gl2_block *block, unsigned long counters);
void gl2_block_set_has_stale(struct gl2_block *block, bool has_stale);
void gl2_block_note_zeroing(struct gl2_block *block);

/* The block, as a set of blocks. */
static inline u64 gl2_block_bit(const struct gl2_block *block)
{
	return BIT_ULL(block->id);
}

/* Does the counter hold a select that an event has asked for? */
static inline bool gl2_is_programmed(const struct gl2_block *block, unsigned int n)
{
	return block->counter[n].programmed.flags & GL2_FILLED;
}

/* Is the counter assigned something other than what it is programmed for? */
static inline bool gl2_slot_differs(const struct gl2_block *block, unsigned int n)
{
	return !gl2_key_equal(block->counter[n].programmed, block->slots.assigned[n]);
}

/* GL2_MAX_INSTANCES if the block has no instance. */
static inline unsigned int gl2_first_position(const struct gl2_block *block)
{
	return find_first_bit(block->present, GL2_MAX_INSTANCES);
}

static inline bool gl2_same_engine(const struct gl2_block *block, unsigned int a, unsigned int b)
{
	return !FIELD_GET(GRBM_INDEX_SE, block->index[a] ^ block->index[b]);
}

#endif
