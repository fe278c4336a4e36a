// SPDX-License-Identifier: GPL-2.0
/*
 * AMD's drivers write selects only after resetting every counter, and read results
 * only after stopping them.  Try whether less will do, on GRBM because its clock
 * counts on an idle GPU if any does.  Until less has been seen to work, each change
 * resets the counters, and that moment is lost time.
 */
#include <linux/bitops.h>

#include "counters/internal.h"

static bool sample_both(struct gl2_counters *c, struct gl2_block *grbm, u64 values[2])
{
	struct gl2_want want = {};
	struct gl2_moment when;

	want.block[GL2_GRBM].counters = BIT(0) | BIT(1);
	__set_bit(0, want.block[GL2_GRBM].instances);
	if (gl2_sample(c, &want, GL2_SAMPLE_CAREFUL, &when) != GL2_OK)
		return false;

	values[0] = grbm->counter[0].cells[0].next;
	values[1] = grbm->counter[1].cells[0].next;
	return true;
}

static s64 minus(u64 a, u64 b)
{
	return sign_extend64(a - b, GL2_WIDE - 1);
}

/*
 * Counter 0 counts clocks, and gets a head start.  Then counter 1 is told to count
 * them too, in the way to be tried.  If no clock runs, there is no answer.
 */
static enum gl2_answer try_it(struct gl2_counters *c, enum gl2_reselect way)
{
	struct gl2_block *grbm = &c->bank[GL2_GRBM];
	u16 selects[GL2_MAX_COUNTERS] = { grbm->block->clock_ref, grbm->block->select_mask };
	u64 before[2], after[2], later[2];
	bool latched;

	c->reselect = GL2_RESELECT_RESET;
	if (gl2_write_selects(c, grbm, BIT(0) | BIT(1), selects) != GL2_OK ||
	    !sample_both(c, grbm, before) || minus(before[0], before[1]) <= 0)
		return GL2_UNTESTED;
	latched = gl2_read(c->lease.dev, GL2_REG(1, grbm->block->low[0])) == (u32)before[0];

	c->reselect = way;
	selects[1] = grbm->block->clock_ref;
	if (gl2_write_selects(c, grbm, BIT(1), selects) != GL2_OK ||
	    !sample_both(c, grbm, after) || !sample_both(c, grbm, later) || later[0] == after[0])
		return GL2_UNTESTED;
	c->answer[GL2_COUNTERS_LATCH] = latched ? GL2_YES : GL2_NO;

	/* The new select must have taken effect, and the other counter have kept its lead. */
	if (later[1] != after[1] && minus(after[0], after[1]) >= minus(before[0], before[1]))
		return GL2_YES;
	return GL2_NO;
}

static void find_cheapest_way(struct gl2_counters *c)
{
	enum gl2_answer works = try_it(c, GL2_RESELECT_LIVE);

	if (works == GL2_NO)
		works = try_it(c, GL2_RESELECT_STOPPED);
	if (works != GL2_YES)
		c->reselect = works == GL2_NO ? GL2_RESELECT_RESET : GL2_RESELECT_UNTRIED;
}

/* For gl2_lease_run().  The trial resets every counter, so it waits until no event is open. */
int gl2_try_reselect(struct gl2_lease *lease, void *unused)
{
	struct gl2_counters *c = container_of(lease, struct gl2_counters, lease);

	if (c->reselect == GL2_RESELECT_UNTRIED && c->claimed && !gl2_open_blocks(c))
		find_cheapest_way(c);
	return 0;
}

/*
 * Events can stay open for weeks after a trial that found no clock, or after a new bind.
 * Call when the counters are about to be reset anyway, and write GRBM's selects afterwards.
 */
void gl2_retry_reselect(struct gl2_counters *c)
{
	struct gl2_block *grbm = &c->bank[GL2_GRBM];
	unsigned int n;

	if (c->reselect != GL2_RESELECT_UNTRIED || grbm->probing || !gl2_shaders_busy(c))
		return;

	find_cheapest_way(c);
	for (n = 0; n < grbm->block->counters; n++)
		if (grbm->counter[n].counts.flags)
			grbm->dirty |= BIT(n);
}
