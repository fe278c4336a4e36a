// SPDX-License-Identifier: GPL-2.0
/* Give a block's counters their selects, and record any time that this costs the others. */
#include "counters/program.h"

/* As AMD's drivers do, stop the block for its new selects, and then clear all its counters. */
static int change_and_clear(struct gl2_counters *c, struct gl2_block *block,
			    unsigned long counters, const u16 *selects)
{
	u64 start = gl2_now();
	int err;

	gl2_control_stop(block);
	gl2_selects_write(block, counters, selects);
	gl2_control_clear(block);
	err = gl2_control_run_all(block, start);

	gl2_lose_stopped(c, block);
	gl2_drop_block_baselines(c, block);
	return gl2_selects_check(block, counters) ?: err;
}

/**
 * gl2_change_selects() - write selects on every instance, and read them back
 * @c: counters for which gl2_ready() holds
 * @block: the block
 * @counters: which of its counters; no disabled counter may be left below an enabled one
 * @selects: by counter
 * @way: the state to put all the GPU's counters in meanwhile, unless the block has a style
 *
 * Return: 0, -EBUSY, -EIO or -ECOMM.
 */
int gl2_change_selects(struct gl2_counters *c, struct gl2_block *block, unsigned long counters,
		       const u16 *selects, enum gl2_reselect_way way)
{
	int err = gl2_perfmon_check(c->gpu);
	u64 start;

	if (err || gl2_first_position(block) == GL2_MAX_INSTANCES)
		return err;

	gl2_selects_save(block, counters);
	if (block->desc->style)
		return change_and_clear(c, block, counters, selects);

	start = gl2_now();
	if (gl2_way_resets(way)) {
		gl2_perfmon_reset(c->gpu);
		gl2_enables_write(c->gpu, &c->enables);
	} else if (way == GL2_RESELECT_STOPPED) {
		gl2_perfmon_pause(c->gpu);
	}

	gl2_selects_write(block, counters, selects);

	if (way != GL2_RESELECT_RUNNING) {
		gl2_perfmon_resume(c->gpu);
		gl2_lost_add(&c->lost, gl2_blocks_in_use(c), start, gl2_now());
	}
	if (gl2_way_resets(way))
		gl2_drop_all_baselines(c);
	return gl2_selects_check(block, counters);
}

/* All ones, if the counter is to count nothing. */
static u16 wanted_select(const struct gl2_block *block, unsigned int n)
{
	struct gl2_key key = block->counter[n].programmed;

	if (block->probing & BIT(n))
		return block->probe_select;
	if (!gl2_is_programmed(block, n))
		return block->desc->select_mask;
	return key.flags & GL2_GAUGE_SUM ? block->desc->accum_prev : key.select;
}

/* Write the block's dirty selects, if the registers can be used now. */
void gl2_program(struct gl2_counters *c, struct gl2_block *block)
{
	const struct gl2_block_desc *desc = block->desc;
	unsigned long counters = block->dirty;
	u16 selects[GL2_MAX_COUNTERS];
	bool in_use_above = false;
	unsigned int n, spare;
	int err;

	gl2_assert_locked(c->gpu);

	if (!counters || !gl2_ready(c))
		return;

	for (n = 0; n < desc->counters; n++)
		selects[n] = wanted_select(block, n);

	/* Where each change costs every event time, save the probes a change of their own. */
	spare = gl2_block_spare_counter(block);
	if (!gl2_reselect_is_free(c, block) && !gl2_is_programmed(block, spare) &&
	    !(block->probing & BIT(spare))) {
		selects[spare] = desc->clock_ref;
		if (!gl2_holds_clock_ref(block, spare))
			counters |= BIT(spare);
	}

	/* Counters must be enabled in order, so an unused one below one in use gets a filler. */
	for (n = desc->counters; n--;) {
		if (selects[n] != desc->select_mask) {
			in_use_above = true;
		} else if (in_use_above) {
			selects[n] = desc->filler;
			counters |= BIT(n) & ~block->selects.enabled;
		}
	}

	err = gl2_change_selects(c, block, counters, selects, c->reselect.way);
	if (!gl2_claim_check(c, err))
		gl2_block_set_dirty(block, GL2_EVERY_COUNTER, false);
}

void gl2_program_unlocked(struct gl2_counters *c, struct gl2_block *block)
{
	unsigned long flags;

	if (!READ_ONCE(block->dirty))
		return;

	flags = gl2_lock(c->gpu);
	gl2_program(c, block);
	gl2_unlock(c->gpu, flags);
}
