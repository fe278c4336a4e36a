// SPDX-License-Identifier: GPL-2.0
/*
 * Write the select registers.  AMD's PAL says that a block's counters must be
 * enabled in register order, so they are written from the lowest up, and an unused
 * counter below one in use is given a filler.
 */
#include "counters/internal.h"

/* All ones selects no event, and is what a counter holds until it is enabled. */
static u16 idle_select(const struct gl2_block *bank)
{
	return bank->block->select_mask;
}

static void write_ascending(struct gl2_counters *c, struct gl2_block *bank, unsigned long counters,
			    const u16 *selects)
{
	unsigned int n;

	for_each_set_bit(n, &counters, GL2_MAX_COUNTERS) {
		gl2_shadow_write(c, &bank->counter[n].select, selects[n]);
		if (selects[n] == idle_select(bank))
			bank->enabled &= BIT(n) - 1;
		else
			bank->enabled |= BIT(n);
		/* A short counter may have stuck under its last select. */
		if (bank->block->bits == 32)
			gl2_write(c->lease.dev, GL2_REG(1, bank->block->low[n]), 0);
	}
}

/* Write the selects in the state that this GPU needs for that, and book what it costs. */
static void write_in_state(struct gl2_counters *c, struct gl2_block *bank, unsigned long counters,
			   const u16 *selects)
{
	u64 start = gl2_now();

	if (gl2_selects_reset(c))
		gl2_setup_reset(c);
	else if (c->reselect == GL2_RESELECT_STOPPED)
		gl2_write(c->lease.dev, CP_PERFMON_CNTL, CP_PERFMON_STOP);

	write_ascending(c, bank, counters, selects);
	if (c->reselect == GL2_RESELECT_LIVE)
		return;

	gl2_write(c->lease.dev, CP_PERFMON_CNTL, CP_PERFMON_COUNT);
	gl2_lost_add(&c->lost, gl2_tapped_blocks(c), start, gl2_now());
	if (gl2_selects_reset(c))
		gl2_unbase_all(c);
}

static bool any_select_reads_back(const struct gl2_block *bank)
{
	unsigned int n;

	for (n = 0; n < bank->block->counters; n++)
		if (bank->counter[n].select.reads_back == GL2_YES)
			return true;
	return false;
}

/* Read back the selects that these @counters have just been given. */
enum gl2_status gl2_check_selects(struct gl2_counters *c, struct gl2_block *bank,
				  unsigned long counters)
{
	enum gl2_status status = GL2_OK;
	unsigned int n;

	for_each_set_bit(n, &counters, GL2_MAX_COUNTERS) {
		struct gl2_shadow *select = &bank->counter[n].select;

		if (gl2_shadow_landed(c, select, any_select_reads_back(bank)))
			continue;
		/* A write that was ignored must not later pass for another profiler's. */
		select->unsure = true;
		bank->enabled &= BIT(n) - 1;
		status = GL2_UNRESPONSIVE;
	}
	gl2_write(c->lease.dev, GRBM_GFX_INDEX, GRBM_INDEX_BROADCAST);

	/* Strobes were ignored too, then, and sweeps have shown nothing new. */
	if (status)
		gl2_lose_untrusted(c, gl2_open_blocks(c));
	return status;
}

/* Give each of these @counters its entry of @selects, on every instance.  Leave no hole. */
enum gl2_status gl2_write_selects(struct gl2_counters *c, struct gl2_block *bank,
				  unsigned long counters, const u16 *selects)
{
	enum gl2_status status = gl2_setup_state(c);
	unsigned int n;

	if (status != GL2_OK || bitmap_empty(bank->instances.present, GL2_MAX_INSTANCES))
		return status;

	for_each_set_bit(n, &counters, GL2_MAX_COUNTERS)
		gl2_shadow_save(c, &bank->counter[n].select);
	gl2_write(c->lease.dev, GRBM_GFX_INDEX, GRBM_INDEX_BROADCAST);
	write_in_state(c, bank, counters, selects);
	return gl2_check_selects(c, bank, counters);
}

bool gl2_holds_witness(const struct gl2_block *bank, unsigned int n)
{
	return bank->enabled & BIT(n) && bank->counter[n].select.ours == bank->block->clock_ref;
}

/* The counter that a probe can have most cheaply. */
unsigned int gl2_spare_counter(const struct gl2_block *bank)
{
	enum { IN_USE, NOT_READ, EMPTY, HOLDS_WITNESS } rank, best = IN_USE;
	unsigned int n, spare = bank->block->counters - 1;

	for (n = 0; n < bank->block->counters; n++) {
		const struct gl2_counter *counter = &bank->counter[n];

		if (!counter->counts.flags)
			rank = gl2_holds_witness(bank, n) ? HOLDS_WITNESS : EMPTY;
		else if (counter->taps || counter->counts.flags & GL2_GAUGE)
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

static u16 wanted_select(const struct gl2_block *bank, unsigned int n)
{
	struct gl2_key need = bank->counter[n].counts;

	if (bank->probing & BIT(n))
		return bank->block->clock_ref;
	if (!need.flags)
		return idle_select(bank);
	return need.flags & GL2_GAUGE_SUM ? bank->block->accum_prev : need.select;
}

/* Write the selects that have changed, if we can. */
void gl2_program(struct gl2_counters *c, struct gl2_block *bank)
{
	unsigned long counters = bank->dirty;
	u16 selects[GL2_MAX_COUNTERS];
	bool in_use_above = false;
	enum gl2_status status;
	unsigned int n, spare;

	if (!counters || !gl2_ready(c))
		return;

	for (n = 0; n < bank->block->counters; n++)
		selects[n] = wanted_select(bank, n);

	/* Where each change costs every event time, save the probes one of their own. */
	spare = gl2_spare_counter(bank);
	if (c->reselect != GL2_RESELECT_LIVE && !bank->counter[spare].counts.flags) {
		selects[spare] = bank->block->clock_ref;
		if (!gl2_holds_witness(bank, spare))
			counters |= BIT(spare);
	}

	for (n = bank->block->counters; n--;) {
		if (selects[n] != idle_select(bank)) {
			in_use_above = true;
		} else if (in_use_above) {
			selects[n] = bank->block->filler;
			counters |= BIT(n) & ~bank->enabled;
		}
	}

	status = gl2_write_selects(c, bank, counters, selects);
	if (status == GL2_OK)
		bank->dirty = 0;
	else
		gl2_fault(c, status);
}
