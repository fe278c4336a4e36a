// SPDX-License-Identifier: GPL-2.0
/* Bring totals up to date: sample the counters, and add what can be trusted. */
#include <linux/minmax.h>

#include "counters/internal.h"

/* Register accesses in one piece of gl2_fold(), which has interrupts off for each. */
#define PIECE_ACCESSES	90

/* Write the selects that have changed, if we can. */
void gl2_program(struct gl2_counters *c)
{
	struct gl2_bank *bank;
	unsigned int n;

	for_each_bank(bank, c) {
		for_each_set_bit(n, &bank->dirty, GL2_MAX_COUNTERS) {
			struct gl2_need need = bank->counter[n].counts;
			enum gl2_status status;

			if (!gl2_ready(c))
				return;
			status = gl2_setup_select(c, bank, n, need.flags & GL2_GAUGE_SUM ?
						  bank->block->accum_prev : need.select);
			if (status != GL2_COUNTING)
				return gl2_fault(c, status);
			__clear_bit(n, &bank->dirty);
		}
	}
}

/* The counters whose results mean something. */
static unsigned long readable(const struct gl2_bank *bank)
{
	unsigned long mask = 0;
	unsigned int n;

	for (n = 0; n < bank->block->counters; n++)
		if (bank->counter[n].counts.flags && !(bank->counter[n].counts.flags & GL2_GAUGE))
			mask |= BIT(n);
	return mask & ~bank->dirty;
}

/* Drop from @want what cannot be read.  Returns whether anything is left. */
static bool trim(struct gl2_counters *c, struct gl2_want *want)
{
	struct gl2_bank *bank;
	bool any = false;

	for_each_bank(bank, c) {
		struct gl2_want_block *w = &want->block[bank->id];

		w->counters &= readable(bank);
		if (!bitmap_and(w->instances, w->instances, bank->instances.present,
				GL2_MAX_INSTANCES))
			w->counters = 0;
		any |= w->counters;
	}
	return any;
}

static bool restarted(struct gl2_bank *bank, const struct gl2_want_block *want, u64 now)
{
	unsigned int n, i;

	for_each_set_bit(n, &want->counters, GL2_MAX_COUNTERS)
		for_each_set_bit(i, want->instances, GL2_MAX_INSTANCES)
			if (gl2_cell_judge(&bank->counter[n].cells[i], bank->block->width,
					   bank->counter[n].counts.flags, now) == GL2_STEP_RESTARTED)
				return true;
	return false;
}

static void accept(struct gl2_counters *c, struct gl2_bank *bank,
		   const struct gl2_want_block *want, u64 now)
{
	unsigned int width = bank->block->width, n, i;
	u64 lost_from = now;

	for_each_set_bit(n, &want->counters, GL2_MAX_COUNTERS) {
		struct gl2_counter *counter = &bank->counter[n];
		u16 flags = counter->counts.flags;

		for_each_set_bit(i, want->instances, GL2_MAX_INSTANCES) {
			struct gl2_cell *cell = &counter->cells[i];
			enum gl2_step step = gl2_cell_judge(cell, width, flags, now);

			if (step != GL2_STEP_COUNTED && counter->taps && cell->stamp) {
				lost_from = min(lost_from, cell->stamp);
				if (cell->based)
					gl2_notice(c, GL2_NOTICE_OVERFLOW);
			}
			if (gl2_cell_accept(cell, width, step, now) && !(flags & GL2_UNGATED))
				c->advanced |= BIT(bank->id);
		}
	}
	gl2_lost_add(&c->lost, BIT(bank->id), lost_from, now);
}

static bool sample_and_accept(struct gl2_counters *c, const struct gl2_want *want,
			      unsigned int flags, struct gl2_moment *when)
{
	enum gl2_status status = gl2_sample(c, want, flags, when);
	struct gl2_bank *bank;

	if (status != GL2_COUNTING) {
		gl2_fault(c, status);
		return false;
	}

	/* The only reset is global, so it also hit counters that have since caught up. */
	for_each_bank(bank, c) {
		if (restarted(bank, &want->block[bank->id], when->strobe)) {
			gl2_unbase_all(c);
			gl2_notice(c, GL2_NOTICE_RESTARTED);
			return false;
		}
	}

	for_each_bank(bank, c)
		accept(c, bank, &want->block[bank->id], when->strobe);
	return true;
}

/* Update these cells, if the registers can be used now.  If not, they keep their last totals. */
void gl2_sweep(struct gl2_counters *c, struct gl2_want *want, unsigned int flags)
{
	struct gl2_moment when;

	/* After a restart, the second try gives the cells their new baselines. */
	if (gl2_ready(c) && trim(c, want) && !sample_and_accept(c, want, flags, &when) &&
	    c->claimed)
		sample_and_accept(c, want, flags, &when);
}

/*
 * Set one instance's short counters back to zero if they are half full.  What is
 * counted between the strobe and the write is lost.  Whether the write works on
 * a running counter is not known, so a second sample shows whether it did.
 */
static void zero_half_full(struct gl2_counters *c, struct gl2_bank *bank, unsigned int position)
{
	unsigned long candidates = readable(bank);
	struct gl2_want want = {};
	struct gl2_want_block *w = &want.block[bank->id];
	struct gl2_moment zeroing, after;
	enum gl2_status status;
	unsigned int n;

	for_each_set_bit(n, &candidates, GL2_MAX_COUNTERS)
		if (gl2_cell_half_full(&bank->counter[n].cells[position]))
			w->counters |= BIT(n);
	__set_bit(position, w->instances);
	if (!w->counters || !gl2_ready(c) ||
	    !sample_and_accept(c, &want, GL2_SAMPLE_ZERO, &zeroing))
		return;

	status = gl2_sample(c, &want, 0, &after);
	if (status != GL2_COUNTING)
		return gl2_fault(c, status);

	for_each_set_bit(n, &w->counters, GL2_MAX_COUNTERS) {
		struct gl2_cell *cell = &bank->counter[n].cells[position];

		if (cell->next >= cell->raw)
			continue;
		cell->raw = 0;
		if (bank->counter[n].taps)
			gl2_lost_add(&c->lost, BIT(bank->id), zeroing.strobe, zeroing.zeroed);
	}
	accept(c, bank, w, after.strobe);
}

/* Sweep the next few instances from @position on.  Returns where to go on from. */
static unsigned int fold_piece(struct gl2_counters *c, struct gl2_bank *bank, unsigned int position)
{
	struct gl2_want want = {};
	struct gl2_want_block *w = &want.block[bank->id];
	unsigned int room;

	w->counters = readable(bank);
	if (!w->counters || !gl2_ready(c))
		return GL2_MAX_INSTANCES;

	/* At worst: the index and its check, then two halves and a select for each counter. */
	room = PIECE_ACCESSES / (2 + 3 * hweight8(w->counters));
	for_each_set_bit_from(position, bank->instances.present, GL2_MAX_INSTANCES) {
		if (!room--)
			break;
		__set_bit(position, w->instances);
	}
	gl2_sweep(c, &want, GL2_SAMPLE_WHOLE);
	return position;
}

static void fold_bank(struct gl2_counters *c, struct gl2_bank *bank)
{
	unsigned int from = 0, to;
	unsigned long flags;

	for (; from < GL2_MAX_INSTANCES; from = to) {
		flags = gl2_lease_lock(&c->lease);
		to = fold_piece(c, bank, from);
		gl2_lease_unlock(&c->lease, flags);

		if (bank->block->width != GL2_SHORT)
			continue;
		for_each_set_bit_from(from, bank->instances.present, to) {
			flags = gl2_lease_lock(&c->lease);
			zero_half_full(c, bank, from);
			gl2_lease_unlock(&c->lease, flags);
		}
	}
}

/* Sweep every counter that has a select in these blocks.  Takes the lock, piece by piece. */
void gl2_fold(struct gl2_counters *c, u8 blocks)
{
	struct gl2_bank *bank;

	for_each_bank(bank, c)
		if (blocks & BIT(bank->id) && READ_ONCE(bank->opens))
			fold_bank(c, bank);
}
