// SPDX-License-Identifier: GPL-2.0
/*
 * Change selects with one sweep in place of two.
 *
 * A counter is given a select that counts nothing, is latched, and gets its new select
 * at once.  The latch is then both the old event's end and the new one's start, and is
 * read while the new event already counts, as perf takes it to.  No driver of AMD's does
 * this, so each block is tested first.
 */
#include <linux/delay.h>

#include "counters/internal.h"

/* For how long the quiet select must be seen to count nothing. */
#define QUIET_US	5

/* The counters that are to go from one select straight to another. */
static unsigned long changing(const struct gl2_block *bank)
{
	unsigned long counters = 0;
	unsigned int n;

	for (n = 0; n < bank->block->counters; n++)
		if (bank->slots.assigned[n].flags &&
		    !gl2_key_equal(bank->counter[n].counts, bank->slots.assigned[n]))
			counters |= BIT(n);
	return counters;
}

static bool qualifies(struct gl2_counters *c, const struct gl2_block *bank, unsigned long counters)
{
	const struct gl2_block_desc *block = bank->block;
	unsigned int n;

	if (!gl2_ready(c) || c->reselect != GL2_RESELECT_LIVE ||
	    c->answer[GL2_COUNTERS_LATCH] != GL2_YES ||
	    counters & ~(gl2_readable(bank) & bank->enabled))
		return false;

	/* All ones disables a counter, which must leave no hole below another. */
	if (block->quiet == block->select_mask && (bank->enabled & ~counters) >> __ffs(counters))
		return false;

	/* A gauge must start from zero. */
	for_each_set_bit(n, &counters, GL2_MAX_COUNTERS)
		if ((bank->slots.assigned[n].flags | bank->counter[n].counts.flags) &
		    (GL2_GAUGE | GL2_GAUGE_SUM) ||
		    bank->slots.assigned[n].select == block->select_mask)
			return false;
	return true;
}

/* From the top down, in case the quiet select disables them. */
static void quieten(struct gl2_counters *c, struct gl2_block *bank, unsigned long counters)
{
	unsigned int n;

	for (n = bank->block->counters; n--;)
		if (counters & BIT(n))
			gl2_shadow_write(c, &bank->counter[n].select, bank->block->quiet);
}

/* Latch the counters of @want, and change the selects in these @blocks at that instant. */
static enum gl2_status switch_selects(struct gl2_counters *c, const struct gl2_want *want,
				      u8 blocks, struct gl2_moment *when)
{
	enum gl2_status status = gl2_setup_state(c);
	struct gl2_block *bank;
	unsigned int n;

	if (status)
		return status;

	gl2_write(c->lease.dev, GRBM_GFX_INDEX, GRBM_INDEX_BROADCAST);
	for_each_bank(bank, c)
		quieten(c, bank, changing(bank));
	status = gl2_latch(c, want, blocks, when);
	for_each_bank(bank, c) {
		unsigned long counters = changing(bank);

		for_each_set_bit(n, &counters, GL2_MAX_COUNTERS)
			gl2_shadow_write(c, &bank->counter[n].select, bank->slots.assigned[n].select);
	}

	for_each_bank(bank, c)
		if (blocks & BIT(bank->id))
			status = gl2_check_selects(c, bank, changing(bank)) ?: status;
	return status;
}

/**
 * gl2_hand_over() - sweep some cells, and give every counter the select in its slot
 * @c: the GPU
 * @want: all the cells on which taps stop or start
 *
 * Return: whether that was done.  If not, either nothing was, or no cell has a baseline.
 */
bool gl2_hand_over(struct gl2_counters *c, struct gl2_want *want)
{
	struct gl2_moment when;
	enum gl2_status status;
	struct gl2_block *bank;
	u8 blocks = 0;

	for_each_bank(bank, c) {
		unsigned long counters = changing(bank);

		if (bank->dirty)
			return false;
		if (!counters)
			continue;
		if (bank->hands_over != GL2_YES || !qualifies(c, bank, counters) ||
		    counters & ~want->block[bank->id].counters)
			return false;
		blocks |= BIT(bank->id);
	}
	if (!blocks || !gl2_trim(c, want))
		return false;

	status = switch_selects(c, want, blocks, &when);
	if (status)
		gl2_fault(c, status);
	return !status && gl2_sample_and_accept(c, want, GL2_SAMPLE_LATCHED, &when);
}

/* What the test reads of one cell. */
enum reading { EARLIER, BEFORE, LATCH_AFTER_WRITE, FIRST_QUIET, SECOND_QUIET, NR_READINGS };

static enum gl2_status take_readings(struct gl2_counters *c, struct gl2_block *bank,
				     unsigned int n, unsigned int position, u64 *values)
{
	struct gl2_want want = {};
	struct gl2_moment when;
	enum gl2_status status = GL2_OK;
	enum reading r;

	want.block[bank->id].counters = BIT(n);
	__set_bit(position, want.block[bank->id].instances);
	for (r = EARLIER; r < NR_READINGS && status == GL2_OK; r++) {
		unsigned int flags = r == LATCH_AFTER_WRITE ? GL2_SAMPLE_LATCHED : 0;

		if (r == LATCH_AFTER_WRITE) {
			quieten(c, bank, BIT(n));
			status = gl2_check_selects(c, bank, BIT(n));
		} else if (r == SECOND_QUIET) {
			udelay(QUIET_US);
		}
		status = status ?: gl2_sample(c, &want, flags, &when);
		values[r] = bank->counter[n].cells[position].next;
	}
	return status;
}

/*
 * Test a block that is about to change selects in two sweeps, on a counter that no event
 * reads any more.  A write to its select must leave the latch and the count as they are,
 * and the quiet select must stand still on a busy block where the old one did not.
 */
void gl2_try_handover(struct gl2_counters *c, struct gl2_block *bank)
{
	unsigned long counters = changing(bank);
	unsigned int n, position;
	enum gl2_status status;
	u64 values[NR_READINGS];

	if (bank->hands_over != GL2_UNTESTED || !counters || !qualifies(c, bank, counters))
		return;

	/* Prefer a select that has counted, but all ones may disable only the highest counter. */
	if (counters & bank->moved && bank->block->quiet != bank->block->select_mask)
		counters &= bank->moved;
	n = __fls(counters);

	/* A count of zero cannot show a clearing, and a short counter near the top may wrap. */
	for_each_set_bit(position, bank->instances.present, GL2_MAX_INSTANCES) {
		const struct gl2_total *cell = &bank->counter[n].cells[position];

		if (cell->based && cell->raw &&
		    (bank->block->bits != 32 || !gl2_total_half_full(cell)))
			break;
	}
	if (position == GL2_MAX_INSTANCES || !gl2_block_busy(c, bank))
		return;

	status = take_readings(c, bank, n, position, values);
	if (status) {
		gl2_fault(c, status);
	} else if (values[LATCH_AFTER_WRITE] != values[BEFORE] ||
		   values[FIRST_QUIET] < values[BEFORE] ||
		   values[SECOND_QUIET] != values[FIRST_QUIET]) {
		bank->hands_over = GL2_NO;
	} else if (values[FIRST_QUIET] > values[EARLIER] && gl2_block_busy(c, bank)) {
		bank->hands_over = GL2_YES;
	}
}
