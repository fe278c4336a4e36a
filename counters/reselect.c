// SPDX-License-Identifier: GPL-2.0
/*
 * No other driver changes a select while the counters run, so whether that works
 * is not known.  Try it, on GRBM because its clock counts even on an idle GPU.
 * Until it has been seen to work, the counters are stopped for each change, and
 * that moment is lost time.
 */
#include <linux/bitops.h>

#include "counters/internal.h"

/* No event has this number. */
#define GRBM_NOTHING	0x3f

static bool sample_both(struct gl2_counters *c, struct gl2_bank *grbm, u64 values[2])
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

/* Counter 0 counts clocks, and gets a head start.  Then counter 1 is told to count them too. */
static enum gl2_reselect try_it(struct gl2_counters *c, struct gl2_bank *grbm)
{
	u16 selects[GL2_MAX_COUNTERS] = { grbm->block->cycles, GRBM_NOTHING };
	u64 before[2], after[2];

	if (gl2_setup_selects(c, grbm, BIT(0) | BIT(1), selects) != GL2_OK ||
	    !sample_both(c, grbm, before) || minus(before[0], before[1]) <= 0)
		return GL2_RESELECT_UNTRIED;

	c->reselect = GL2_RESELECT_LIVE;
	selects[1] = grbm->block->cycles;
	if (gl2_setup_selects(c, grbm, BIT(1), selects) != GL2_OK ||
	    !sample_both(c, grbm, after))
		return GL2_RESELECT_UNTRIED;

	/* The new select must have taken effect, and the other counter have kept its lead. */
	if (after[1] != before[1] && minus(after[0], after[1]) >= minus(before[0], before[1]))
		return GL2_RESELECT_LIVE;
	return GL2_RESELECT_STOPPED;
}

/* For gl2_lease_run().  It is tried only while no event could be disturbed. */
int gl2_try_reselect(struct gl2_lease *lease, void *unused)
{
	struct gl2_counters *c = container_of(lease, struct gl2_counters, lease);

	if (c->reselect == GL2_RESELECT_UNTRIED && c->claimed && !c->opens)
		c->reselect = try_it(c, &c->bank[GL2_GRBM]);
	return 0;
}
