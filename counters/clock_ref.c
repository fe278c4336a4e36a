// SPDX-License-Identifier: GPL-2.0
/*
 * Quick looks at a witness, on a counter that no event needs for anything else.  Unlike
 * a probe, a look fits into one hold of the lock, and proves nothing if it sees no count.
 */
#include "counters/internal.h"

/* The counter that has the block's witness, or else the lowest empty one; or -1. */
static int witness_counter(const struct gl2_block *bank)
{
	int n, empty = -1;

	for (n = bank->block->counters; n--;) {
		if (bank->counter[n].counts.flags) {
			if (gl2_holds_witness(bank, n))
				return n;
		} else if (!(bank->probing & BIT(n))) {
			empty = n;
		}
	}
	/* There must be no hole below it. */
	return empty >= 0 && !(~bank->enabled & (BIT(empty) - 1)) ? empty : -1;
}

static void write_witness(struct gl2_counters *c, struct gl2_block *bank, unsigned int n)
{
	u16 selects[GL2_MAX_COUNTERS];
	enum gl2_status status;

	selects[n] = bank->block->clock_ref;
	status = gl2_write_selects(c, bank, BIT(n), selects);
	if (status)
		gl2_fault(c, status);
}

/* GL2_UNTESTED if there is no counter for the witness, or the look ends in a fault. */
static enum gl2_answer witness_moves(struct gl2_counters *c, struct gl2_block *bank)
{
	int n = witness_counter(bank);
	struct gl2_want want = {};
	struct gl2_want_block *w = &want.block[bank->id];
	struct gl2_moment when;
	enum gl2_status status;

	if (n < 0 || !gl2_ready(c))
		return GL2_UNTESTED;
	/* Writing the select also frees a short counter that has stuck. */
	if (c->reselect == GL2_RESELECT_LIVE && !bank->counter[n].counts.flags)
		write_witness(c, bank, n);
	if (!c->claimed || !gl2_holds_witness(bank, n))
		return GL2_UNTESTED;

	w->counters = BIT(n);
	__set_bit(find_first_bit(bank->instances.present, GL2_MAX_INSTANCES), w->instances);
	status = gl2_sample(c, &want, 0, &when);
	if (status) {
		gl2_fault(c, status);
		return GL2_UNTESTED;
	}
	return gl2_still_moving(c, bank, w) ? GL2_YES : GL2_NO;
}

/* GRBM's count of clocks has been seen on cards to need the perfmon clock that all blocks share. */
bool gl2_clock_runs(struct gl2_counters *c)
{
	return witness_moves(c, &c->bank[GL2_GRBM]) == GL2_YES;
}

/* This means something only while shaders run. */
bool gl2_clock_stands_still(struct gl2_counters *c)
{
	return witness_moves(c, &c->bank[GL2_GRBM]) == GL2_NO;
}

/*
 * Where each new select costs every event time, gl2_clock_runs() writes none.  Call this
 * when a block has been filled, and time is being lost for that anyway.
 */
void gl2_place_clock_witness(struct gl2_counters *c)
{
	struct gl2_block *grbm = &c->bank[GL2_GRBM];
	int n = witness_counter(grbm);

	if (c->reselect != GL2_RESELECT_LIVE && n >= 0 && gl2_ready(c) &&
	    !gl2_holds_witness(grbm, n))
		write_witness(c, grbm, n);
}

void gl2_mark_stale(struct gl2_block *bank, const struct gl2_want_block *want)
{
	unsigned int n, i;

	for_each_set_bit(n, &want->counters, GL2_MAX_COUNTERS)
		for_each_set_bit(i, want->instances, GL2_MAX_INSTANCES)
			bank->counter[n].cells[i].stale = true;
	bank->has_stale = true;
}

void gl2_clear_stale(struct gl2_block *bank, unsigned long counters)
{
	unsigned int n, i;

	for_each_set_bit(n, &counters, bank->block->counters)
		for (i = 0; i < GL2_MAX_INSTANCES; i++)
			bank->counter[n].cells[i].stale = false;
}

/* A stale cell that has not moved once strobes land again was right.  Takes the lock. */
void gl2_check_stale(struct gl2_counters *c, struct gl2_block *bank)
{
	unsigned long flags = gl2_lease_lock(&c->lease);
	bool strobes_land = bank->has_stale && gl2_clock_runs(c);

	if (strobes_land)
		bank->has_stale = false;
	gl2_lease_unlock(&c->lease, flags);
	if (!strobes_land)
		return;

	gl2_fold(c, bank, GL2_EVERY_COUNTER);
	flags = gl2_lease_lock(&c->lease);
	/* Unless more were marked meanwhile, or the sweep could not be made. */
	if (!bank->has_stale && gl2_ready(c))
		gl2_clear_stale(bank, GL2_EVERY_COUNTER);
	else
		bank->has_stale = true;
	gl2_lease_unlock(&c->lease, flags);
}

/*
 * If strobes are being ignored, the baselines that these cells have just been given are
 * from an old latch, and what was counted since then would be added to the new events.
 * A counter that moves on shows otherwise.  In a block with no work, nothing is at stake.
 */
void gl2_check_baselines(struct gl2_counters *c, const struct gl2_want *want)
{
	enum gl2_status status = gl2_setup_state(c);
	struct gl2_block *bank;
	u8 doubted = 0;

	if (status)
		gl2_fault(c, status);
	for_each_bank(bank, c) {
		if (!want->block[bank->id].counters || !gl2_ready(c))
			continue;
		if (gl2_still_moving(c, bank, &want->block[bank->id]))
			return;
		if (!gl2_block_busy(c, bank))
			continue;
		if (witness_moves(c, bank) == GL2_YES)
			return;
		doubted |= BIT(bank->id);
	}
	/* Any other block may have its work on instances that were not looked at. */
	if (!doubted || !gl2_clock_stands_still(c))
		return;

	for_each_bank(bank, c)
		if (doubted & BIT(bank->id))
			gl2_mark_stale(bank, &want->block[bank->id]);
	/* Events that have just stopped got that old latch for their end. */
	gl2_lose_untrusted(c, gl2_open_blocks(c));
}
