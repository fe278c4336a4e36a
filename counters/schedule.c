// SPDX-License-Identifier: GPL-2.0
/*
 * Schedule and read events.
 *
 * perf often deletes and adds again a whole set of events at once.  So adding
 * and deleting only assign counters, and commit.c does the rest for the whole batch.
 */
#include <linux/minmax.h>

#include "counters/internal.h"

/* Samples reuse a sweep for this long, or so that sweeps take a quarter of a CPU at most. */
#define SAMPLED_AGE_NS		NSEC_PER_MSEC
#define SAMPLED_SHARE		4
/* A sweep that took longer was stalled, and says nothing of the next. */
#define SAMPLED_LONGEST_NS	(10 * NSEC_PER_MSEC)

bool gl2_demand_add(struct gl2_demand *demand, const struct gl2_tap *tap)
{
	unsigned int t;

	for (t = 0; t < tap->recipe.terms; t++)
		if (!gl2_request_add(&demand->block[tap->recipe.block], tap->recipe.key[t]))
			return false;
	return true;
}

/* Would it fit if it had the GPU to itself? */
bool gl2_demand_can_fit(const struct gl2_counters *c, const struct gl2_demand *demand)
{
	const struct gl2_block *bank;

	for_each_bank(bank, c) {
		struct gl2_slots empty = { .count = bank->block->counters };

		if (!gl2_slots_place(&empty, &demand->block[bank->id], GL2_PLACE_EVICT))
			return false;
	}
	return true;
}

void gl2_want_tap(struct gl2_want *want, const struct gl2_tap *tap, const u8 *slots)
{
	struct gl2_want_block *w = &want->block[tap->recipe.block];
	unsigned int t;

	for (t = 0; t < tap->recipe.terms; t++) {
		w->counters |= BIT(slots[t]);
		bitmap_or(w->instances, w->instances, tap->instances, GL2_MAX_INSTANCES);
	}
}

u64 gl2_tap_total(struct gl2_counters *c, const struct gl2_tap *tap)
{
	unsigned int t, i;
	u64 value = 0;

	if (!tap->recipe.terms)
		return gl2_lost_total(&c->lost, tap->instances[0], gl2_now());

	for (t = 0; t < tap->recipe.terms; t++) {
		const struct gl2_total *cells = gl2_tap_counter(c, tap, tap->live_slot[t])->cells;

		for_each_set_bit(i, tap->instances, GL2_MAX_INSTANCES)
			value += cells[i].total * tap->recipe.weight[t];
	}
	return value;
}

/* Pass on what has been counted since the last time. */
void gl2_tap_settle(struct gl2_counters *c, struct gl2_tap *tap)
{
	u64 value = gl2_tap_total(c, tap), delta = value - tap->seen;

	tap->seen = value;
	if (!tap->recipe.terms) {
		/* A loss is booked when it is noticed, and may have begun before this tap did. */
		delta = min(delta, gl2_now() - tap->lost_until);
		tap->lost_until += delta;
	}
	local64_add(delta, tap->count);
}

/* Book the losses that show without a look at the registers. */
static void follow_losses(struct gl2_counters *c)
{
	gl2_follow_outage(c);
	gl2_follow_yield(c);
	gl2_follow_clock(c);
}

/*
 * lost_ns has no counter, and may be read or stopped before the events that it
 * speaks for.  One instance of each block shows a fault that has not been booked.
 */
void gl2_look_for_losses(struct gl2_counters *c, const struct gl2_tap *tap)
{
	struct gl2_want want = {};
	struct gl2_block *bank;

	follow_losses(c);
	for_each_bank(bank, c) {
		unsigned int first = find_first_bit(bank->instances.present, GL2_MAX_INSTANCES);

		if (!test_bit(bank->id, tap->instances) || first == GL2_MAX_INSTANCES)
			continue;
		if (bank->probing)
			gl2_unbase(c, bank, __ffs(bank->probing));
		want.block[bank->id].counters = gl2_tapped_counters(bank);
		__set_bit(first, want.block[bank->id].instances);
	}
	gl2_sweep(c, &want, 0);
}

static void join_batch(struct gl2_counters *c, struct gl2_tap *tap, bool added)
{
	tap->added = added;
	if (list_empty(&tap->in_batch))
		list_add_tail(&tap->in_batch, &c->batch);
}

static int place_group(struct gl2_counters *c, struct list_head *group)
{
	enum gl2_placement how = gl2_ready(c) ? GL2_PLACE_EVICT : GL2_PLACE_NONE;
	struct gl2_demand demand = {};
	struct gl2_block *bank;
	struct gl2_tap *tap;

	gl2_follow_outage(c);
	list_for_each_entry(tap, group, in_group) {
		/* With no baseline to be had, let the gap show in its running time. */
		if (tap->recipe.terms && !tap->live && (!c->claimed || gl2_long_yield(c)))
			return -EAGAIN;
		if (!gl2_demand_add(&demand, tap))
			return -ENOSPC;
	}

	/* Try every block before changing any. */
	for_each_bank(bank, c) {
		struct gl2_slots trial = bank->slots;

		if (!gl2_slots_place(&trial, &demand.block[bank->id], how))
			return how == GL2_PLACE_NONE ? -EAGAIN : -ENOSPC;
	}
	for_each_bank(bank, c)
		gl2_slots_place(&bank->slots, &demand.block[bank->id], how);
	return 0;
}

/* Give counters to all of a group, or to none.  Returns 0, -ENOSPC or -EAGAIN. */
int gl2_taps_add(struct gl2_counters *c, struct list_head *group)
{
	unsigned long flags = gl2_lease_lock(&c->lease);
	int err = place_group(c, group);
	struct gl2_tap *tap;
	unsigned int t;

	list_for_each_entry(tap, group, in_group)
		c->defer.upset |= !tap->live;
	if (!err) {
		list_for_each_entry(tap, group, in_group) {
			for (t = 0; t < tap->recipe.terms; t++)
				tap->slot[t] = gl2_slots_get(&c->bank[tap->recipe.block].slots,
							     tap->recipe.key[t].select);
			join_batch(c, tap, true);
		}
	}
	gl2_lease_unlock(&c->lease, flags);
	return err;
}

/* Its count is final once the batch is committed. */
void gl2_tap_del(struct gl2_counters *c, struct gl2_tap *tap)
{
	unsigned long flags = gl2_lease_lock(&c->lease);
	unsigned int t;

	if (tap->added) {
		for (t = 0; t < tap->recipe.terms; t++)
			gl2_slots_put(&c->bank[tap->recipe.block].slots, tap->slot[t]);
		join_batch(c, tap, false);
	}
	gl2_lease_unlock(&c->lease, flags);
}

static bool older_than(struct gl2_counters *c, const struct gl2_tap *tap, u64 time)
{
	unsigned int t, i;

	for (t = 0; t < tap->recipe.terms; t++)
		for_each_and_bit(i, tap->instances, c->bank[tap->recipe.block].instances.present,
				 GL2_MAX_INSTANCES)
			if (gl2_tap_counter(c, tap, tap->live_slot[t])->cells[i].stamp < time)
				return true;
	return false;
}

/* One sweep serves the whole group. */
void gl2_taps_read(struct gl2_counters *c, struct list_head *group)
{
	struct gl2_want want = {};
	struct gl2_tap *tap;
	unsigned long flags;

	if (!gl2_lease_can_lock())
		return;

	flags = gl2_lease_lock(&c->lease);
	gl2_follow_outage(c);
	list_for_each_entry(tap, group, in_group) {
		if (tap->live && tap->recipe.terms)
			gl2_want_tap(&want, tap, tap->live_slot);
		else if (tap->live)
			gl2_look_for_losses(c, tap);
	}
	gl2_sweep(c, &want, 0);

	list_for_each_entry(tap, group, in_group)
		if (tap->live)
			gl2_tap_settle(c, tap);
	gl2_lease_unlock(&c->lease, flags);
}

/* For a sampling interrupt, which would take a whole CPU if it swept every time. */
void gl2_tap_sample(struct gl2_counters *c, struct gl2_tap *tap)
{
	struct gl2_want want = {};
	unsigned long flags;
	u64 now;

	if (!gl2_lease_can_lock())
		return;

	flags = gl2_lease_lock(&c->lease);
	now = gl2_now();
	if (tap->live && older_than(c, tap, now - max_t(u64, SAMPLED_AGE_NS,
							c->sampled_ns * SAMPLED_SHARE))) {
		gl2_want_tap(&want, tap, tap->live_slot);
		gl2_sweep(c, &want, 0);

		c->sampled_ns -= tap->sampled_ns;
		tap->sampled_ns = min_t(u64, gl2_now() - now, SAMPLED_LONGEST_NS);
		c->sampled_ns += tap->sampled_ns;
	}
	if (tap->live && !tap->recipe.terms)
		follow_losses(c);
	if (tap->live)
		gl2_tap_settle(c, tap);
	gl2_lease_unlock(&c->lease, flags);
}
