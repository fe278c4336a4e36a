// SPDX-License-Identifier: GPL-2.0
/*
 * AMD's drivers write selects only after resetting every counter, and read results
 * only after stopping them.  Try whether less will do, on GRBM because its clock
 * counts on an idle GPU if any does.  Until less has been seen to work, each change
 * resets the counters, and that moment is lost time.
 */
#include <linux/bitops.h>

#include "counters/busy.h"
#include "counters/program.h"
#include "counters/read.h"

#define BOTH	(BIT(0) | BIT(1))

/* The only function that changes the way.  Probes and sysfs read the way without the lock. */
static void set_way(struct gl2_counters *c, enum gl2_reselect_way way)
{
	gl2_assert_locked(c->gpu);
	WRITE_ONCE(c->reselect.way, way);
}

static bool read_both(struct gl2_counters *c, u64 values[2])
{
	struct gl2_block *grbm = gl2_grbm(c);
	struct gl2_read_part part = gl2_part_at(grbm, BOTH, 0);

	if (gl2_read_part(c, &part, GL2_READ_CAREFUL))
		return false;

	values[0] = grbm->counter[0].totals[0].staged;
	values[1] = grbm->counter[1].totals[0].staged;
	return true;
}

/* A trial that fails leaves the claim alone: the next real use of the registers will tell. */
static bool write_selects(struct gl2_counters *c, unsigned long counters, const u16 *selects,
			  enum gl2_reselect_way way)
{
	int err = gl2_change_selects(c, gl2_grbm(c), counters, selects, way);

	return !gl2_lose_if_writes_ignored(c, err);
}

/* How far counter 0 is ahead of counter 1. */
static s64 lead(const struct gl2_block *grbm, const u64 values[2])
{
	return sign_extend64(values[0] - values[1], grbm->desc->bits - 1);
}

/*
 * Counter 0 counts clocks, and gets a head start.  Then counter 1 is told to count
 * them too, in the way to be tried.  If no clock runs, there is no answer.
 */
static enum gl2_answer try_way(struct gl2_counters *c, enum gl2_reselect_way way)
{
	struct gl2_block *grbm = gl2_grbm(c);
	u16 selects[GL2_MAX_COUNTERS] = { grbm->desc->clock_ref, grbm->desc->select_mask };
	u64 before[2], after[2], later[2];
	bool latched;

	if (!write_selects(c, BOTH, selects, GL2_RESELECT_RESET) || !read_both(c, before) ||
	    lead(grbm, before) <= 0)
		return GL2_UNTESTED;
	latched = gl2_read(c->gpu, gl2_low_reg(grbm->desc, 0, 0)) == (u32)before[0];

	selects[1] = grbm->desc->clock_ref;
	if (!write_selects(c, BIT(1), selects, way) || !read_both(c, after) ||
	    !read_both(c, later) || later[0] == after[0])
		return GL2_UNTESTED;
	c->reselect.latches = latched ? GL2_YES : GL2_NO;

	/* The new select must have taken effect, and the other counter have kept its lead. */
	return later[1] != after[1] && lead(grbm, after) >= lead(grbm, before) ? GL2_YES : GL2_NO;
}

static enum gl2_reselect_way cheapest_way(struct gl2_counters *c)
{
	enum gl2_reselect_way way;

	for (way = GL2_RESELECT_RUNNING; way != GL2_RESELECT_RESET; way++) {
		enum gl2_answer works = try_way(c, way);

		if (works != GL2_NO)
			return works == GL2_YES ? way : GL2_RESELECT_UNTRIED;
	}
	return way;
}

/* Make the trial if the way is unknown and no block is open, since the trial resets counters. */
void gl2_reselect_try(struct gl2_counters *c)
{
	if (gl2_ready(c) && c->reselect.way == GL2_RESELECT_UNTRIED && !c->blocks.open)
		set_way(c, cheapest_way(c));
}

/*
 * Events can stay open for weeks after a trial that found no clock, or after a new bind.
 * Call this when the counters are about to be reset anyway, and program GRBM afterwards.
 */
void gl2_reselect_retry(struct gl2_counters *c)
{
	struct gl2_block *grbm = gl2_grbm(c);
	unsigned int n;

	gl2_assert_locked(c->gpu);

	if (c->reselect.way != GL2_RESELECT_UNTRIED || grbm->probing || !gl2_shaders_busy(c))
		return;

	set_way(c, cheapest_way(c));
	for (n = 0; n < grbm->desc->counters; n++)
		if (gl2_is_programmed(grbm, n))
			gl2_block_set_dirty(grbm, BIT(n), true);
}

void gl2_reselect_forget(struct gl2_counters *c)
{
	set_way(c, GL2_RESELECT_UNTRIED);
	c->reselect.latches = GL2_UNTESTED;
}
