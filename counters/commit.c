// SPDX-License-Identifier: GPL-2.0
/*
 * Make the hardware and the baselines follow a batch of perf's additions and
 * deletions.  Only what has really changed is programmed and swept.
 */
#include <linux/minmax.h>

#include "counters/internal.h"

static bool slot_changes(const struct gl2_block *bank, unsigned int n)
{
	return !gl2_key_equal(bank->counter[n].counts, bank->slots.assigned[n]);
}

/* Note that the counter's cells now belong to the select in its slot. */
static void relabel(struct gl2_block *bank, unsigned int n)
{
	if (gl2_readable(bank) & ~bank->moved & BIT(n))
		bank->evicted_still = true;
	bank->moved &= ~BIT(n);
	bank->counter[n].counts = bank->slots.assigned[n];
}

static void adopt_slot(struct gl2_counters *c, struct gl2_block *bank, unsigned int n)
{
	relabel(bank, n);
	if (bank->probing & BIT(n))
		gl2_end_probe(c, bank, false);
	gl2_unbase(c, bank, n);
	__assign_bit(n, &bank->dirty, bank->counter[n].counts.flags);
	if (!bank->counter[n].counts.flags)
		gl2_clear_stale(bank, BIT(n));
}

/* Switch each counter to the select that its slot now holds.  No live tap may be on the old one. */
void gl2_adopt_slots(struct gl2_counters *c)
{
	bool resets = false, fills = false;
	struct gl2_block *bank;
	unsigned int n;

	for_each_bank(bank, c) {
		for (n = 0; n < bank->block->counters; n++)
			if (slot_changes(bank, n))
				adopt_slot(c, bank, n);
		resets |= bank->dirty && gl2_selects_reset(c);
		fills |= bank->dirty && bank->counter[gl2_spare_counter(bank)].counts.flags;
	}

	/* Save what the other counters hold before a reset, and give them baselines after it. */
	if (resets) {
		gl2_sweep_all(c);
		gl2_retry_reselect(c);
	}
	for_each_bank(bank, c)
		gl2_program(c, bank);
	if (fills)
		gl2_place_clock_witness(c);
	if (resets)
		gl2_sweep_all(c);
}

/* The same after gl2_hand_over(), which has given the cells in @swept their baselines. */
static void adopt_handover(struct gl2_counters *c, const struct gl2_want *swept)
{
	struct gl2_block *bank;
	unsigned int n, i;

	for_each_bank(bank, c) {
		for (n = 0; n < bank->block->counters; n++) {
			if (!slot_changes(bank, n) || !bank->slots.assigned[n].flags)
				continue;
			relabel(bank, n);
			for_each_clear_bit(i, swept->block[bank->id].instances, GL2_MAX_INSTANCES) {
				bank->counter[n].cells[i].based = false;
				bank->counter[n].cells[i].stamp = 0;
			}
		}
	}
}

/* Undo the evictions that the order of the batch caused, and tell each tap where it ends up. */
static void keep_selects(struct gl2_counters *c)
{
	struct gl2_block *bank;
	struct gl2_tap *tap;
	unsigned int n;

	for_each_bank(bank, c) {
		struct gl2_key programmed[GL2_MAX_COUNTERS] = {};

		for (n = 0; n < bank->block->counters; n++)
			if (bank->select_opens[bank->counter[n].counts.select])
				programmed[n] = bank->counter[n].counts;
		gl2_slots_keep(&bank->slots, programmed);
	}
	list_for_each_entry(tap, &c->batch, in_batch)
		for (n = 0; tap->added && n < tap->recipe.terms; n++)
			tap->slot[n] = gl2_slots_find(&c->bank[tap->recipe.block].slots,
						      tap->recipe.key[n].select);
}

/* Do the tap's new counters already count its selects? */
static bool in_place(struct gl2_counters *c, const struct gl2_tap *tap)
{
	unsigned int t;

	for (t = 0; t < tap->recipe.terms; t++)
		if (slot_changes(&c->bank[tap->recipe.block], tap->slot[t]))
			return false;
	return true;
}

static bool unchanged(struct gl2_counters *c, const struct gl2_tap *tap)
{
	return tap->added && tap->live && !memcmp(tap->slot, tap->live_slot, sizeof(tap->slot)) &&
	       in_place(c, tap);
}

/* End a probe that has a counter on which the tap starts or stops.  Returns whether it did. */
static bool take_from_probe(struct gl2_counters *c, const struct gl2_tap *tap)
{
	struct gl2_block *bank = &c->bank[tap->recipe.block];
	unsigned long counters = 0;
	unsigned int t;

	for (t = 0; t < tap->recipe.terms; t++)
		counters |= (tap->added ? BIT(tap->slot[t]) : 0) |
			    (tap->live ? BIT(tap->live_slot[t]) : 0);
	if (!(counters & bank->probing))
		return false;
	gl2_end_probe(c, bank, false);
	return true;
}

/* A short counter that no event reads is not polled, and may have stuck.  Zeroing it is free. */
static void zero_unpolled(struct gl2_counters *c, const struct gl2_want *starting)
{
	struct gl2_block *bank;
	unsigned int n;

	for_each_bank(bank, c) {
		unsigned long counters = starting->block[bank->id].counters & gl2_readable(bank) &
					 ~gl2_tapped_counters(bank);

		if (!counters || bank->block->bits != 32 || !gl2_ready(c) ||
		    gl2_setup_state(c) != GL2_OK)
			continue;
		gl2_write(c->lease.dev, GRBM_GFX_INDEX, GRBM_INDEX_BROADCAST);
		for_each_set_bit(n, &counters, GL2_MAX_COUNTERS) {
			gl2_write(c->lease.dev, GL2_REG(1, bank->block->low[n]), 0);
			gl2_unbase(c, bank, n);
		}
	}
}

static void go_dark(struct gl2_counters *c, struct gl2_tap *tap)
{
	u64 now = gl2_now(), lost_from = gl2_long_yield(c) ? c->lease.given_up : now;
	unsigned int t, i;

	gl2_tap_settle(c, tap);
	for (t = 0; t < tap->recipe.terms; t++) {
		struct gl2_counter *counter = gl2_tap_counter(c, tap, tap->live_slot[t]);

		counter->taps--;
		for_each_set_bit(i, tap->instances, GL2_MAX_INSTANCES) {
			struct gl2_total *cell = &counter->cells[i];

			cell->taps--;
			if (cell->stale && cell->stamp) {
				lost_from = min(lost_from, cell->stamp);
				cell->stamp = now;
			}
		}
	}
	if (tap->recipe.terms)
		gl2_lost_add(&c->lost, BIT(tap->recipe.block), lost_from, now);
	tap->live = false;
}

/* Make the tap a reader of one of its counters.  The batch was committed at @start. */
static void join_counter(struct gl2_counters *c, const struct gl2_tap *tap,
			 struct gl2_counter *counter, u64 start)
{
	struct gl2_block *bank = &c->bank[tap->recipe.block];
	bool is_short = bank->block->bits == 32;
	bool wake = is_short && !(counter->counts.flags & GL2_SLOW) && !c->due.fold_fast;
	unsigned int i;

	counter->taps++;
	for_each_set_bit(i, tap->instances, GL2_MAX_INSTANCES) {
		struct gl2_total *cell = &counter->cells[i];

		/* The sweep before a yield leaves out short counters that no event reads. */
		if (!cell->taps++ && is_short && cell->stamp < start) {
			cell->based = false;
			cell->stamp = 0;
		}
		/* If the sweep could not be made, the tap is owed the time until one is. */
		if (!cell->stamp && test_bit(i, bank->instances.present)) {
			cell->stamp = start;
			c->due.fold = 0;
		}
		/* A counter that others read on other instances has not been zeroed here. */
		if (is_short && c->zeroing_works && gl2_total_half_full(cell)) {
			c->due.fold_short = 0;
			wake = true;
		}
	}
	if (wake)
		gl2_lease_poll_soon(&c->lease);
}

static void go_live(struct gl2_counters *c, struct gl2_tap *tap, u64 start)
{
	unsigned int t;

	for (t = 0; t < tap->recipe.terms; t++) {
		tap->live_slot[t] = tap->slot[t];
		join_counter(c, tap, gl2_tap_counter(c, tap, tap->slot[t]), start);
	}
	tap->seen = gl2_tap_total(c, tap);
	tap->lost_until = gl2_now();
	tap->live = true;
}

/* Take the last counts of the taps that stop, and the baselines of those that are @starting. */
static void switch_counters(struct gl2_counters *c, struct gl2_want *starting, bool reselect)
{
	struct gl2_want stopping = {}, both = *starting;
	struct gl2_block *bank;
	struct gl2_tap *tap;
	bool handed_over;

	list_for_each_entry(tap, &c->batch, in_batch) {
		if (!tap->live)
			continue;
		gl2_want_tap(&stopping, tap, tap->live_slot);
		gl2_want_tap(&both, tap, tap->live_slot);
	}

	/* The members of a group must all start from one sample. */
	handed_over = reselect && gl2_hand_over(c, &both);
	if (!handed_over)
		gl2_sweep(c, reselect ? &stopping : &both, 0);
	list_for_each_entry(tap, &c->batch, in_batch)
		if (tap->live)
			go_dark(c, tap);

	if (handed_over)
		adopt_handover(c, &both);
	for_each_bank(bank, c)
		gl2_try_handover(c, bank);
	gl2_adopt_slots(c);
	if (reselect && !handed_over)
		gl2_sweep(c, starting, 0);
}

void gl2_commit(struct gl2_counters *c)
{
	struct gl2_want starting = {};
	struct gl2_tap *tap, *next;
	u64 start = gl2_now();
	bool reselect = false;
	u8 moving = 0;

	gl2_follow_outage(c);
	keep_selects(c);
	list_for_each_entry_safe(tap, next, &c->batch, in_batch) {
		if (unchanged(c, tap)) {
			list_del_init(&tap->in_batch);
			continue;
		}
		reselect |= take_from_probe(c, tap);
		if (!tap->added)
			continue;
		reselect |= !in_place(c, tap);
		gl2_want_tap(&starting, tap, tap->slot);
		if (tap->live)
			moving |= BIT(tap->recipe.block);
	}

	list_for_each_entry(tap, &c->batch, in_batch)
		if (tap->live && !tap->recipe.terms)
			gl2_look_for_losses(c, tap);
	zero_unpolled(c, &starting);
	switch_counters(c, &starting, reselect);

	/* perf takes a tap that had to change counters to have run throughout. */
	gl2_lost_add(&c->lost, moving, start, gl2_now());
	list_for_each_entry_safe(tap, next, &c->batch, in_batch) {
		if (tap->added)
			go_live(c, tap, start);
		list_del_init(&tap->in_batch);
	}
	if (gl2_ready(c) && gl2_trim(c, &starting))
		gl2_check_baselines(c, &starting);
}

void gl2_taps_commit(struct gl2_counters *c)
{
	unsigned long flags = gl2_lease_lock(&c->lease);

	if (!list_empty(&c->batch) && !c->defer.on)
		gl2_commit(c);
	gl2_lease_unlock(&c->lease, flags);
}

/* Make one batch of all that perf does until gl2_taps_resume(). */
void gl2_taps_defer(struct gl2_counters *c)
{
	unsigned long flags = gl2_lease_lock(&c->lease);

	c->defer.on = true;
	c->defer.upset = false;
	c->defer.since = gl2_now();
	gl2_lease_unlock(&c->lease, flags);
}

/* A tap was kept from being added meanwhile, and may count on all the same. */
void gl2_taps_upset(struct gl2_counters *c)
{
	unsigned long flags = gl2_lease_lock(&c->lease);

	c->defer.upset = true;
	gl2_lease_unlock(&c->lease, flags);
}

/* If perf did more than put the same taps back, their running times are not what was counted. */
void gl2_taps_resume(struct gl2_counters *c)
{
	unsigned long flags = gl2_lease_lock(&c->lease);
	struct gl2_tap *tap;

	keep_selects(c);
	list_for_each_entry(tap, &c->batch, in_batch)
		c->defer.upset |= !unchanged(c, tap);
	if (c->defer.upset)
		gl2_lost_add(&c->lost, gl2_open_blocks(c), c->defer.since, gl2_now());
	c->defer.on = false;
	gl2_lease_unlock(&c->lease, flags);
	gl2_taps_commit(c);
}
