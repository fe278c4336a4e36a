// SPDX-License-Identifier: GPL-2.0
/* Sweeps from task context, in pieces so that interrupts are never off for long. */
#include "counters/internal.h"

#define PIECE_ACCESSES		100
/* In any sample: the state, the strobe, the first read, and broadcast before and after. */
#define SAMPLE_ACCESSES		5
/* To wait for the strobe in one engine: two writes, and a few polls. */
#define AWAIT_ACCESSES		6

/*
 * Set one instance's short counters back to zero if they are half full.  What is
 * counted between the strobe and the write is lost.  Whether the write works on
 * a running counter is not known, so a second sample shows whether it did.
 */
static void zero_half_full(struct gl2_counters *c, struct gl2_block *bank, unsigned int position)
{
	unsigned long candidates = gl2_readable(bank);
	struct gl2_want want = {};
	struct gl2_want_block *w = &want.block[bank->id];
	struct gl2_moment zeroing, after;
	enum gl2_status status;
	unsigned int n;

	for_each_set_bit(n, &candidates, GL2_MAX_COUNTERS)
		if (bank->counter[n].cells[position].taps &&
		    !bank->counter[n].cells[position].stale &&
		    gl2_total_half_full(&bank->counter[n].cells[position]))
			w->counters |= BIT(n);
	__set_bit(position, w->instances);
	if (!w->counters || !gl2_ready(c) ||
	    !gl2_sample_and_accept(c, &want, GL2_SAMPLE_ZERO, &zeroing))
		return;

	status = gl2_sample(c, &want, GL2_SAMPLE_CAREFUL, &after);
	if (status) {
		gl2_fault(c, status);
		return;
	}

	for_each_set_bit(n, &w->counters, GL2_MAX_COUNTERS) {
		struct gl2_total *cell = &bank->counter[n].cells[position];

		/* The counter was zeroed, then, and it is the strobe that did nothing. */
		if (cell->next == cell->raw && c->zeroing_works) {
			cell->stale = true;
			bank->has_stale = true;
		}
		if (cell->next >= cell->raw)
			continue;
		c->zeroing_works = true;
		cell->raw = 0;
		gl2_lost_add(&c->lost, BIT(bank->id), zeroing.strobe, zeroing.zeroed);
	}
	gl2_accept(c, bank, w, after.strobe);
}

/*
 * At worst: the index and its confirmation, and for each counter its halves.  One with
 * no baseline has its select read too, and perhaps its value again.
 */
static int instance_accesses(struct gl2_counters *c, struct gl2_block *bank, unsigned long counters,
			     unsigned int position)
{
	bool rereads = c->answer[GL2_INDEX_READS_BACK] != GL2_YES;
	int accesses = 2 + rereads;
	unsigned int n;

	for_each_set_bit(n, &counters, GL2_MAX_COUNTERS)
		accesses += 1 + (bank->block->bits != 32) +
			    (bank->counter[n].cells[position].based ? 0 : 1 + rereads);
	return accesses;
}

/* Short counters are polled so often that those which no event reads are left to overflow. */
static bool is_polled(const struct gl2_block *bank, unsigned long counters, unsigned int position)
{
	unsigned int n;

	for_each_set_bit(n, &counters, GL2_MAX_COUNTERS)
		if (bank->block->bits != 32 || bank->counter[n].cells[position].taps)
			return true;
	return false;
}

/* Sweep the next few instances from @position on.  Returns where to go on from. */
static unsigned int fold_piece(struct gl2_counters *c, struct gl2_block *bank,
			       unsigned long counters, unsigned int position)
{
	struct gl2_want want = {};
	struct gl2_want_block *w = &want.block[bank->id];
	int await = gl2_awaits_strobe(c, bank->id) ? AWAIT_ACCESSES : 0;
	unsigned int previous = find_next_bit(bank->instances.present, GL2_MAX_INSTANCES, position);
	int room;

	w->counters = counters & gl2_readable(bank);
	if (bank->block->bits == 32)
		w->counters &= gl2_tapped_counters(bank);
	if (!w->counters || !gl2_ready(c))
		return GL2_MAX_INSTANCES;

	room = PIECE_ACCESSES - SAMPLE_ACCESSES - await - hweight8(w->counters);
	for_each_set_bit_from(position, bank->instances.present, GL2_MAX_INSTANCES) {
		if (!is_polled(bank, w->counters, position))
			continue;
		room -= instance_accesses(c, bank, w->counters, position);
		if (!gl2_same_engine(&bank->instances, position, previous))
			room -= 1 + await;
		previous = position;
		if (room < 0)
			break;
		__set_bit(position, w->instances);
	}
	gl2_sweep(c, &want, GL2_SAMPLE_CAREFUL);
	return position;
}

/* Sweep those of these counters that have a select.  Takes the lock, piece by piece. */
void gl2_fold(struct gl2_counters *c, struct gl2_block *bank, unsigned long counters)
{
	unsigned int from, to;
	unsigned long flags;

	for (from = 0; READ_ONCE(bank->opens) && from < GL2_MAX_INSTANCES; from = to) {
		flags = gl2_lease_lock(&c->lease);
		to = fold_piece(c, bank, counters, from);
		gl2_lease_unlock(&c->lease, flags);

		if (bank->block->bits != 32)
			continue;
		for_each_set_bit_from(from, bank->instances.present, to) {
			flags = gl2_lease_lock(&c->lease);
			zero_half_full(c, bank, from);
			gl2_lease_unlock(&c->lease, flags);
		}
	}
}

/* The same for every counter of every block. */
void gl2_fold_all(struct gl2_counters *c)
{
	struct gl2_block *bank;

	for_each_bank(bank, c)
		gl2_fold(c, bank, GL2_EVERY_COUNTER);
}
