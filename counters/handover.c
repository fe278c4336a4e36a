// SPDX-License-Identifier: GPL-2.0
/*
 * Change selects with one update in place of two.
 *
 * A counter is given a select that counts nothing, is latched, and gets its new select
 * at once.  The latch is then both the old event's end and the new one's start, and is
 * read while the new event already counts, as perf takes it to.  No driver of AMD's does
 * this, so each block is tested first.
 */
#include <linux/delay.h>

#include "counters/busy.h"
#include "counters/program.h"
#include "counters/update.h"

/* For how long the quiet select must be seen to count nothing. */
#define QUIET_US	5

static bool qualifies(struct gl2_counters *c, const struct gl2_block *block, unsigned long counters)
{
	const struct gl2_block_desc *desc = block->desc;
	unsigned long enabled = block->selects.enabled;
	unsigned int n;

	if (!gl2_ready(c) || !gl2_reselect_is_free(c, block) || c->reselect.latches != GL2_YES ||
	    counters & ~(gl2_block_readable(block) & enabled))
		return false;

	/* All ones disables a counter, which must leave no hole below another. */
	if (desc->quiet == desc->select_mask && (enabled & ~counters) >> __ffs(counters))
		return false;

	/* A gauge must start from zero. */
	for_each_set_bit(n, &counters, GL2_MAX_COUNTERS) {
		struct gl2_key next = block->slots.assigned[n];
		u16 flags = next.flags | block->counter[n].programmed.flags;

		if (flags & (GL2_GAUGE | GL2_GAUGE_SUM) || next.select == desc->select_mask)
			return false;
	}
	return true;
}

/* Latch the counters of @set, and change the selects in these @blocks at that instant. */
static int switch_selects(struct gl2_counters *c, const struct gl2_read_set *set, u64 blocks,
			  struct gl2_read_times *times)
{
	int err = gl2_perfmon_check(c->gpu);
	struct gl2_block *block;
	unsigned int n;

	if (err)
		return err;

	gl2_index_broadcast(c->gpu);
	gl2_for_each_block(block, c, blocks)
		gl2_selects_quieten(block, gl2_block_changing(block));
	err = gl2_latch(c, set, blocks, times);
	gl2_for_each_block(block, c, blocks) {
		unsigned long counters = gl2_block_changing(block);

		for_each_set_bit(n, &counters, GL2_MAX_COUNTERS)
			gl2_selects_switch(block, n, block->slots.assigned[n].select);
	}

	gl2_for_each_block(block, c, blocks)
		err = gl2_selects_check(block, gl2_block_changing(block)) ?: err;
	return err;
}

/**
 * gl2_hand_over() - update some totals, and give every counter the select in its slot
 * @c: the counters
 * @set: all the totals on which events stop or start
 *
 * Return: whether that was done.  If not, either nothing was, or no total has a baseline.
 */
bool gl2_hand_over(struct gl2_counters *c, struct gl2_read_set *set)
{
	struct gl2_read_times times;
	struct gl2_block *block;
	u64 blocks = 0;

	gl2_assert_locked(c->gpu);

	gl2_for_each_block(block, c, c->blocks.active) {
		const struct gl2_read_part *part = gl2_set_find(set, block);
		unsigned long counters = gl2_block_changing(block);

		if (block->dirty)
			return false;
		if (!counters)
			continue;
		if (block->handover.works != GL2_YES || !qualifies(c, block, counters) || !part ||
		    counters & ~part->counters)
			return false;
		blocks |= gl2_block_bit(block);
	}

	return blocks && gl2_set_trim(set) &&
	       !gl2_claim_check(c, switch_selects(c, set, blocks, &times)) &&
	       gl2_read_and_accept(c, set, GL2_READ_LATCHED, &times);
}

/* What the test reads of one counter on one instance. */
enum reading { EARLIER, BEFORE, LATCH_AFTER_WRITE, FIRST_QUIET, SECOND_QUIET, NR_READINGS };

static int take_readings(struct gl2_counters *c, struct gl2_block *block, unsigned int n,
			 unsigned int position, u64 *values)
{
	struct gl2_read_part part = gl2_part_at(block, BIT(n), position);
	struct gl2_read_set set = gl2_set_of(&part);
	struct gl2_read_times times;
	enum reading r;
	int err = 0;

	for (r = EARLIER; r < NR_READINGS && !err; r++) {
		unsigned int flags = r == LATCH_AFTER_WRITE ? GL2_READ_LATCHED : 0;

		if (r == LATCH_AFTER_WRITE) {
			gl2_selects_quieten(block, BIT(n));
			err = gl2_selects_check(block, BIT(n));
		} else if (r == SECOND_QUIET) {
			udelay(QUIET_US);
		}
		err = err ?: gl2_read_counters(c, &set, flags, &times);
		values[r] = block->counter[n].totals[position].staged;
	}
	return err;
}

/* A count of zero cannot show a clearing, and a 32-bit counter near the top may wrap. */
static unsigned int position_to_test(const struct gl2_block *block, unsigned int n)
{
	unsigned int position;

	for_each_set_bit(position, block->present, GL2_MAX_INSTANCES) {
		const struct gl2_total *total = &block->counter[n].totals[position];

		if (total->has_baseline && total->baseline &&
		    !(gl2_is_32_bit(block->desc) && gl2_total_half_full(total)))
			break;
	}
	return position;
}

/*
 * Test a block that is about to change selects in two updates, on a counter that no event
 * reads any more.  A write to the counter's select must leave its latch and its count as they
 * are, and the quiet select must stand still on a busy block where the old one did not.
 */
void gl2_handover_try(struct gl2_counters *c, struct gl2_block *block)
{
	unsigned long counters = gl2_block_changing(block);
	unsigned int n, position;
	u64 values[NR_READINGS];

	if (block->handover.works != GL2_UNTESTED || !counters || !qualifies(c, block, counters))
		return;

	/* Prefer a select that has counted, but all ones may disable only the highest counter. */
	if (counters & block->health.moved && block->desc->quiet != block->desc->select_mask)
		counters &= block->health.moved;
	n = __fls(counters);

	position = position_to_test(block, n);
	if (position == GL2_MAX_INSTANCES || !gl2_block_has_work(c, block) ||
	    gl2_claim_check(c, take_readings(c, block, n, position, values)))
		return;

	if (values[LATCH_AFTER_WRITE] != values[BEFORE] || values[FIRST_QUIET] < values[BEFORE] ||
	    values[SECOND_QUIET] != values[FIRST_QUIET])
		block->handover.works = GL2_NO;
	else if (values[FIRST_QUIET] > values[EARLIER] && gl2_block_has_work(c, block))
		block->handover.works = GL2_YES;
}

void gl2_handover_forget(struct gl2_block *block)
{
	gl2_assert_locked(block->gpu);
	block->handover.works = GL2_UNTESTED;
}
