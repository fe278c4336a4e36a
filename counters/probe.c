// SPDX-License-Identifier: GPL-2.0
/*
 * Put a block's clock reference or a witness on one of its counters, and see whether it moves.
 *
 * Work may be on any one instance, and pass from one to another.  So the counter is
 * held while all instances are read twice, a few at a time, and the busy bit is
 * looked at in between.  Whoever needs the counter meanwhile ends the probe.
 */
#include <linux/delay.h>

#include "counters/busy.h"
#include "counters/clock_ref.h"
#include "counters/probe.h"
#include "counters/program.h"
#include "counters/read.h"
#include "counters/refresh.h"

/* The instances read in one hold of the lock, which must take under 100 accesses. */
#define PIECE_INSTANCES	10
#define STOPPED_PIECE_INSTANCES	7
/* On a healthy GPU under an even load, this many instances decide. */
#define FIRST_INSTANCES	2
/* Longer than a request takes, so that one which keeps a block busy is also counted. */
#define MARGIN_US	5

/**
 * struct pass - one reading of the probed select on some instances
 * @sum: of their values.  Counters only rise, so the sum moves if any of them does
 * @stuck: a counter is at its maximum, and may be unable to move
 */
struct pass {
	u64 sum;
	bool stuck;
};

/* A select is written even if it is in place, where that is free: it shows that writes land. */
static bool must_write(const struct gl2_counters *c, const struct gl2_block *block, unsigned int n,
		       u16 select)
{
	return gl2_reselect_is_free(c, block) || gl2_is_programmed(block, n) ||
	       !gl2_holds_select(block, n, select);
}

/* Would a probe take time from an event? */
bool gl2_probe_costs_time(const struct gl2_counters *c, const struct gl2_block *block)
{
	unsigned int n = gl2_block_spare_counter(block);

	if (gl2_reselect_is_free(c, block))
		return block->counter[n].readers;
	return must_write(c, block, n, block->desc->clock_ref);
}

/*
 * Give the counter back, if a probe has one, and leave its select for gl2_program().
 * Unless its select has @moved, what the probe counted may be missing from the latch.
 */
void gl2_probe_end(struct gl2_counters *c, struct gl2_block *block, bool moved)
{
	unsigned int n;

	gl2_assert_locked(c->gpu);

	if (!block->probing)
		return;

	n = __ffs(block->probing);
	gl2_drop_baselines(c, block, n);
	if (block->counter[n].readers && !moved && gl2_perfmon_clock_runs(c) != GL2_YES)
		gl2_block_mark_stale(block, BIT(n), block->present);
	if (gl2_reselect_is_free(c, block) || gl2_is_programmed(block, n))
		gl2_block_set_dirty(block, BIT(n), true);
	gl2_block_set_probing(block, 0, 0);
}

static bool is_stuck(const struct gl2_block_desc *desc, u64 value)
{
	return (desc->saturates || desc->style) && value == GENMASK_ULL(desc->bits - 1, 0);
}

/* Add up to @room instances from *@position on to @pass.  Returns -EAGAIN if the probe ended. */
static int read_piece(struct gl2_counters *c, struct gl2_block *block, unsigned int *position,
		      unsigned int room, struct pass *pass)
{
	struct gl2_read_part part = gl2_part_at(block, block->probing, GL2_MAX_INSTANCES);
	const struct gl2_total *totals;
	unsigned int i = *position;
	int err;

	if (!gl2_ready(c) || !block->probing || block->probing & block->dirty)
		return -EAGAIN;

	for_each_set_bit_from(i, block->present, GL2_MAX_INSTANCES) {
		if (!room--)
			break;
		gl2_part_add(&part, 0, i);
	}
	*position = i;

	err = gl2_read_part(c, &part, 0);
	gl2_lose_stopped(c, block);
	if (gl2_claim_check(c, err))
		return err;

	totals = block->counter[__ffs(block->probing)].totals;
	for_each_set_bit(i, part.instances, GL2_MAX_INSTANCES) {
		pass->sum += totals[i].staged;
		pass->stuck |= is_stuck(block->desc, totals[i].staged);
	}
	return 0;
}

static int read_pass_unlocked(struct gl2_counters *c, struct gl2_block *block, bool all,
			      struct pass *pass)
{
	unsigned int piece = block->desc->style ? STOPPED_PIECE_INSTANCES : PIECE_INSTANCES;
	unsigned int position = gl2_window_lowest_position(block);
	unsigned int room = all ? piece : FIRST_INSTANCES;
	unsigned long flags;
	int err;

	do {
		flags = gl2_lock(c->gpu);
		err = read_piece(c, block, &position, room, pass);
		gl2_unlock(c->gpu, flags);
	} while (all && !err && position < GL2_MAX_INSTANCES);
	return err;
}

/* Work that is seen here lies between the two passes, with a margin. */
static bool busy_meanwhile_unlocked(struct gl2_counters *c, const struct gl2_block *block,
				    bool witness)
{
	unsigned long flags;
	bool busy;

	udelay(MARGIN_US);
	flags = gl2_lock(c->gpu);
	busy = witness ? gl2_witness_has_work(c, block) : gl2_block_busy(c, block);
	gl2_unlock(c->gpu, flags);
	udelay(MARGIN_US);
	return busy;
}

static enum gl2_verdict verdict_after(int err)
{
	return err == -EAGAIN ? GL2_VERDICT_NONE : GL2_VERDICT_FAULT;
}

/* Read the select twice, on the first instances or on @all. */
static enum gl2_verdict compare_passes_unlocked(struct gl2_counters *c, struct gl2_block *block,
						bool all, bool witness)
{
	struct pass before = {}, after = {};
	unsigned long flags;
	bool busy;
	int err;

	err = read_pass_unlocked(c, block, all, &before);
	if (err)
		return verdict_after(err);
	/* Sparse work must be seen only once for a witness: in the comparison that decides. */
	busy = busy_meanwhile_unlocked(c, block, witness) || (witness && !all);
	err = read_pass_unlocked(c, block, all, &after);
	if (err)
		return verdict_after(err);

	/* A sum that fell proves nothing: the counters were reset, or a 32-bit one wrapped. */
	if (after.sum != before.sum)
		return after.sum > before.sum ? GL2_VERDICT_RUNNING : GL2_VERDICT_NONE;
	if (!after.stuck)
		return busy ? GL2_VERDICT_GATED : GL2_VERDICT_NONE;

	/* Have the next probe write the select again, which frees the counter. */
	flags = gl2_lock(c->gpu);
	gl2_selects_forget(block, block->probing);
	gl2_unlock(c->gpu, flags);
	return GL2_VERDICT_NONE;
}

/* The counter whose select a probe would write now, if any. */
static unsigned long counter_to_write(struct gl2_counters *c, const struct gl2_block *block,
				      u16 select)
{
	unsigned int n = gl2_block_spare_counter(block);

	return must_write(c, block, n, select) ? BIT(n) : 0;
}

/* Borrow a counter.  Returns -EAGAIN if no probe can begin now, or -EIO if the claim is lost. */
static int begin(struct gl2_counters *c, struct gl2_block *block, u16 select,
		 unsigned long *written)
{
	unsigned int n = gl2_block_spare_counter(block);

	if (!gl2_ready(c))
		return -EAGAIN;

	*written = counter_to_write(c, block, select);
	gl2_drop_baselines(c, block, n);
	gl2_block_set_probing(block, BIT(n), select);
	gl2_block_set_dirty(block, *written, true);
	gl2_program(c, block);
	return gl2_claimed(c) ? 0 : -EIO;
}

/* Time on a counter that is borrowed from an event is lost. */
static enum gl2_verdict probe_unlocked(struct gl2_counters *c, struct gl2_block *block, u16 select,
				       bool witness, gl2_probe_fn *if_running)
{
	unsigned long flags, expected, written = 0;
	enum gl2_verdict verdict;
	int err;

	lockdep_assert_held(&c->probe_mutex);

	flags = gl2_lock(c->gpu);
	expected = counter_to_write(c, block, select);
	gl2_unlock(c->gpu, flags);
	gl2_refresh_disturbed_unlocked(c, block, expected);

	flags = gl2_lock(c->gpu);
	err = begin(c, block, select, &written);
	gl2_unlock(c->gpu, flags);

	if (err) {
		verdict = verdict_after(err);
	} else {
		gl2_refresh_disturbed_unlocked(c, block, written);
		verdict = compare_passes_unlocked(c, block, false, witness);
		if (verdict == GL2_VERDICT_GATED)
			verdict = compare_passes_unlocked(c, block, true, witness);
		if (verdict == GL2_VERDICT_RUNNING && if_running)
			if_running(c, block);
		gl2_refresh_disturbed_unlocked(c, block, written);
	}

	flags = gl2_lock(c->gpu);
	gl2_probe_end(c, block, verdict == GL2_VERDICT_RUNNING);
	gl2_program(c, block);
	gl2_unlock(c->gpu, flags);
	gl2_refresh_disturbed_unlocked(c, block, written);
	return verdict;
}

/* Does the block's clock run?  The caller must allow for a mask that hides the block's work. */
enum gl2_verdict gl2_probe_unlocked(struct gl2_counters *c, struct gl2_block *block)
{
	return probe_unlocked(c, block, block->desc->clock_ref, false, NULL);
}

/* If the block's clock reference moves, call @fn without the lock while the probe lasts. */
void gl2_probe_and_keep_unlocked(struct gl2_counters *c, struct gl2_block *block, gl2_probe_fn *fn)
{
	probe_unlocked(c, block, block->desc->clock_ref, false, fn);
}

/* Does a witness move?  GL2_NO only if the block is seen to have work during the probe. */
enum gl2_answer gl2_probe_moves_unlocked(struct gl2_counters *c, struct gl2_block *block,
					 u16 select)
{
	enum gl2_verdict verdict = probe_unlocked(c, block, select, true, NULL);

	if (verdict == GL2_VERDICT_RUNNING)
		return GL2_YES;
	return verdict == GL2_VERDICT_GATED ? GL2_NO : GL2_UNTESTED;
}
