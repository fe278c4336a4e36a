// SPDX-License-Identifier: GPL-2.0
/* Bring totals up to date: sample the counters, and add what can be trusted. */
#include <linux/minmax.h>

#include "counters/internal.h"

/* The counters whose results mean something. */
unsigned long gl2_readable(const struct gl2_block *bank)
{
	unsigned long mask = 0;
	unsigned int n;

	for (n = 0; n < bank->block->counters; n++)
		if (bank->counter[n].counts.flags && !(bank->counter[n].counts.flags & GL2_GAUGE))
			mask |= BIT(n);
	return mask & ~bank->dirty & ~bank->probing;
}

/* Drop from @want what cannot be read.  Returns whether anything is left. */
bool gl2_trim(struct gl2_counters *c, struct gl2_want *want)
{
	struct gl2_block *bank;
	bool any = false;

	for_each_bank(bank, c) {
		struct gl2_want_block *w = &want->block[bank->id];

		w->counters &= gl2_readable(bank);
		if (!bitmap_and(w->instances, w->instances, bank->instances.present,
				GL2_MAX_INSTANCES))
			w->counters = 0;
		any |= w->counters;
	}
	return any;
}

static bool restarted(struct gl2_block *bank, const struct gl2_want_block *want, u64 now)
{
	unsigned int n, i;

	for_each_set_bit(n, &want->counters, GL2_MAX_COUNTERS) {
		struct gl2_counter *counter = &bank->counter[n];

		for_each_set_bit(i, want->instances, GL2_MAX_INSTANCES)
			if (gl2_total_judge(&counter->cells[i], bank->block->bits,
					   counter->counts.flags, now) == GL2_STEP_RESTARTED)
				return true;
	}
	return false;
}

/* Where the selects cannot be read, this is the only sign that another profiler has begun. */
static void follow_restart(struct gl2_counters *c, const struct gl2_block *bank)
{
	unsigned int n;

	for (n = 0; n < bank->block->counters; n++) {
		if (bank->counter[n].select.reads_back == GL2_NO) {
			c->started = false;
			gl2_fault(c, GL2_PREEMPTED);
			return;
		}
	}
	gl2_unbase_all(c);
	gl2_notice(c, GL2_NOTICE_RESTARTED);
}

/* Add the staged samples of these cells to their totals, or book their time as lost. */
void gl2_accept(struct gl2_counters *c, struct gl2_block *bank, const struct gl2_want_block *want,
		u64 now)
{
	unsigned int width = bank->block->bits, n, i;
	u64 lost_from = now;

	for_each_set_bit(n, &want->counters, GL2_MAX_COUNTERS) {
		struct gl2_counter *counter = &bank->counter[n];
		u16 flags = counter->counts.flags;

		for_each_set_bit(i, want->instances, GL2_MAX_INSTANCES) {
			struct gl2_total *cell = &counter->cells[i];
			enum gl2_step step = gl2_total_judge(cell, width, flags, now);

			if (step != GL2_STEP_COUNTED && cell->taps && cell->stamp) {
				lost_from = min(lost_from, cell->stamp);
				if (cell->based && !cell->stale)
					gl2_notice(c, GL2_NOTICE_OVERFLOW);
			}
			/* A late step may be from long before the block was last judged. */
			if (!gl2_total_accept(cell, width, step, now) ||
			    (step == GL2_STEP_LATE && !cell->taps))
				continue;
			bank->moved |= BIT(n);
			if (flags & GL2_NEEDS_CLOCK)
				c->advanced |= BIT(bank->id);
		}
	}
	gl2_lost_add(&c->lost, BIT(bank->id), lost_from, now);
}

/* Returns false if the sample was discarded. */
bool gl2_sample_and_accept(struct gl2_counters *c, const struct gl2_want *want, unsigned int flags,
			   struct gl2_moment *when)
{
	enum gl2_status status = gl2_sample(c, want, flags, when);
	struct gl2_block *bank;

	if (status) {
		gl2_fault(c, status);
		return false;
	}

	/* The only reset is global, so it also hit counters that have since caught up. */
	for_each_bank(bank, c) {
		if (restarted(bank, &want->block[bank->id], when->strobe)) {
			follow_restart(c, bank);
			return false;
		}
	}

	for_each_bank(bank, c)
		gl2_accept(c, bank, &want->block[bank->id], when->strobe);
	return true;
}

/* Update these cells, if the registers can be used now.  If not, they keep their last totals. */
void gl2_sweep(struct gl2_counters *c, struct gl2_want *want, unsigned int flags)
{
	struct gl2_moment when;

	/* After a restart, the second try gives the cells their new baselines. */
	if (gl2_ready(c) && gl2_trim(c, want) &&
	    !gl2_sample_and_accept(c, want, flags, &when) && c->claimed)
		gl2_sample_and_accept(c, want, flags, &when);
}

void gl2_sweep_all(struct gl2_counters *c)
{
	struct gl2_block *bank;
	struct gl2_want want;

	for_each_bank(bank, c) {
		want.block[bank->id].counters = GL2_EVERY_COUNTER;
		bitmap_fill(want.block[bank->id].instances, GL2_MAX_INSTANCES);
	}
	gl2_sweep(c, &want, 0);
}
