// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Give selects to counters.  Events with the same select share one, and a select
 * stays where it is if it can.  The library builds this file too.
 */
#include <linux/kernel.h>

#include "counters/slots.h"

/* Set up empty slots for a block of kind @desc. */
void gl2_slots_init(struct gl2_slots *slots, const struct gl2_block_desc *desc)
{
	*slots = (struct gl2_slots){ .count = desc->counters, .lowest_first = !desc->accum_prev };
}

/* Returns false if no block has so many counters. */
bool gl2_request_add(struct gl2_request *request, struct gl2_key key)
{
	unsigned int i;

	for (i = 0; i < request->count; i++)
		if (request->key[i].select == key.select)
			return true;
	if (request->count == GL2_MAX_COUNTERS)
		return false;
	request->key[request->count++] = key;
	return true;
}

/* The counters that hold @select: none, one, or a gauge's two. */
static u32 holders(const struct gl2_slots *slots, u16 select)
{
	unsigned int n;
	u32 mask = 0;

	for (n = 0; n < slots->count; n++)
		if (slots->assigned[n].flags && slots->assigned[n].select == select)
			mask |= BIT(n);
	return mask;
}

/* Empty the counters that hold @select, which must have no user. */
void gl2_slots_forget(struct gl2_slots *slots, u16 select)
{
	u32 mask = holders(slots, select);
	unsigned int n;

	for (n = 0; n < slots->count; n++)
		if (mask & BIT(n))
			slots->assigned[n] = (struct gl2_key){};
}

/* Above all evict nothing; then keep pairs whole, for gauges; then keep even counters free. */
enum { COST_EVEN = 1, COST_SPLIT_PAIR = 2, COST_EVICT = 4 };

/* The best free counter for @key, or -1. */
static int choose(const struct gl2_slots *slots, struct gl2_key key, u32 taken)
{
	bool pair = key.flags & GL2_GAUGE;
	int best = -1, best_cost = 0;
	unsigned int n;

	for (n = 0; n + pair < slots->count; n++) {
		int cost;

		if (taken & (BIT(n) | BIT(n + pair)) ||
		    (n % 2 && key.flags & (GL2_GAUGE | GL2_EVEN)))
			continue;

		cost = COST_EVICT * (slots->assigned[n].flags || slots->assigned[n + pair].flags);
		if (!slots->lowest_first)
			cost += COST_SPLIT_PAIR * !(taken & BIT(n ^ 1)) + COST_EVEN * !(n % 2);
		if (best < 0 || cost < best_cost) {
			best = n;
			best_cost = cost;
		}
	}
	return best;
}

static void fill(struct gl2_slots *slots, unsigned int n, u16 select, u16 flags)
{
	if (slots->assigned[n].flags)
		gl2_slots_forget(slots, slots->assigned[n].select);
	slots->assigned[n] = (struct gl2_key){ select, flags | GL2_FILLED };
}

/* Keys with the least choice go first. */
enum rank { NEEDS_PAIR, NEEDS_EVEN, NEEDS_ANY };

static enum rank rank(struct gl2_key key)
{
	if (key.flags & GL2_GAUGE)
		return NEEDS_PAIR;
	return key.flags & GL2_EVEN ? NEEDS_EVEN : NEEDS_ANY;
}

static bool place_missing(struct gl2_slots *slots, const struct gl2_request *request, u32 taken)
{
	unsigned int i;
	enum rank r;
	int n;

	for (i = 0; i < request->count; i++)
		taken |= holders(slots, request->key[i].select);

	for (r = NEEDS_PAIR; r <= NEEDS_ANY; r++) {
		for (i = 0; i < request->count; i++) {
			struct gl2_key key = request->key[i];

			if (rank(key) != r || holders(slots, key.select))
				continue;
			n = choose(slots, key, taken);
			if (n < 0)
				return false;
			fill(slots, n, key.select, key.flags);
			if (key.flags & GL2_GAUGE)
				fill(slots, n + 1, key.select, GL2_GAUGE_SUM);
			taken |= holders(slots, key.select);
		}
	}
	return true;
}

/**
 * gl2_slots_place() - make room for all of a request, or change nothing
 * @slots: the block
 * @request: the selects
 * @how: what may be done for those that are not there yet
 *
 * With GL2_PLACE_EVICT and no users, this succeeds if any arrangement would.
 *
 * Return: whether every select now has its counter.
 */
bool gl2_slots_place(struct gl2_slots *slots, const struct gl2_request *request,
		     enum gl2_placement how)
{
	struct gl2_slots trial = *slots;
	unsigned int n;
	u32 taken = 0;

	for (n = 0; n < slots->count; n++)
		if (slots->users[n] || how == GL2_PLACE_NONE ||
		    (how == GL2_PLACE_EMPTY && slots->assigned[n].flags))
			taken |= BIT(n);

	if (!place_missing(&trial, request, taken)) {
		if (how != GL2_PLACE_EVICT)
			return false;

		/* An idle select of this request may be in the way of another. */
		trial = *slots;
		for (n = 0; n < slots->count; n++)
			if (!slots->users[n])
				trial.assigned[n] = (struct gl2_key){};
		if (!place_missing(&trial, request, taken))
			return false;
	}
	*slots = trial;
	return true;
}

/**
 * gl2_slots_keep() - leave selects that have users on the counters that already count them
 * @slots: the block
 * @programmed: what each counter counts now
 *
 * perf deletes events and adds them again in any order, so a select can have been
 * evicted only to be placed anew.  If no arrangement leaves them all, nothing changes.
 */
void gl2_slots_keep(struct gl2_slots *slots, const struct gl2_key *programmed)
{
	struct gl2_slots trial = { slots->count, slots->lowest_first };
	struct gl2_request used = {};
	unsigned int n;

	for (n = 0; n < slots->count; n++) {
		trial.assigned[n] = programmed[n];
		if (slots->users[n] && !(slots->assigned[n].flags & GL2_GAUGE_SUM))
			gl2_request_add(&used, slots->assigned[n]);
	}
	if (!place_missing(&trial, &used, 0))
		return;

	for (n = 0; n < slots->count; n++) {
		struct gl2_key key = trial.assigned[n];

		if (key.flags && holders(slots, key.select))
			trial.users[n] = slots->users[gl2_slots_find(slots, key.select)];
	}
	*slots = trial;
}

/* The counter to read for a select that has been placed. */
unsigned int gl2_slots_find(const struct gl2_slots *slots, u16 select)
{
	unsigned int n = __builtin_ctz(holders(slots, select));

	return slots->assigned[n].flags & GL2_GAUGE ? n + 1 : n;
}

/* Become a user of a select that has been placed.  Returns the counter to read. */
unsigned int gl2_slots_get(struct gl2_slots *slots, u16 select)
{
	unsigned int n = gl2_slots_find(slots, select);

	if (slots->assigned[n].flags & GL2_GAUGE_SUM)
		slots->users[n - 1]++;
	slots->users[n]++;
	return n;
}

void gl2_slots_put(struct gl2_slots *slots, unsigned int n)
{
	if (slots->assigned[n].flags & GL2_GAUGE_SUM)
		slots->users[n - 1]--;
	slots->users[n]--;
}
