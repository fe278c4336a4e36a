// SPDX-License-Identifier: GPL-2.0
/*
 * Put a block's witness on one of its counters, and see whether it moves.
 *
 * Work may be on any one instance, and pass from one to another.  So the counter is
 * held while all instances are read twice, a few at a time, and the busy bit is
 * sampled in between.  Whoever needs the counter meanwhile ends the probe.
 */
#include <linux/delay.h>

#include "counters/internal.h"

/* So few that interrupts are off for under 100 accesses. */
#define PIECE_INSTANCES	10
/* On a healthy GPU under an even load, these decide. */
#define FIRST_INSTANCES	2
/* Longer than a request takes, so that one which keeps a block busy is also counted. */
#define MARGIN_US	5
#define BUSY_LOOKS	8

/**
 * struct pass - one reading of the witness on some instances
 * @sum: of their values; counters only rise, so it moves if any does
 * @stuck: a short counter is at its maximum, and may be unable to move
 */
struct pass {
	u64 sum;
	bool stuck;
};

/* The status registers need no perfmon clock. */
static bool status_bit(struct gl2_counters *c, u32 reg, u32 bit)
{
	u32 status = gl2_ready(c) ? gl2_read(c->lease.dev, reg) : 0;

	return status != U32_MAX && status & bit;
}

bool gl2_shaders_busy(struct gl2_counters *c)
{
	return status_bit(c, GRBM_STATUS, GRBM_STATUS_SPI_BUSY);
}

/* A memory block's bit comes and goes with each request, so one look may miss its work. */
bool gl2_block_busy(struct gl2_counters *c, const struct gl2_block *bank)
{
	int looks = gl2_shaders_busy(c) ? BUSY_LOOKS : 1;

	while (looks--)
		if (status_bit(c, bank->block->busy_reg, bank->block->busy_bit))
			return true;
	return false;
}

/* A select is written even if it is in place, where that is free: it shows that writes land. */
static bool must_write(const struct gl2_counters *c, const struct gl2_block *bank, unsigned int n)
{
	return c->reselect == GL2_RESELECT_LIVE || bank->counter[n].counts.flags ||
	       !gl2_holds_witness(bank, n);
}

/* Would a probe take time from an event? */
bool gl2_probe_costs_time(const struct gl2_counters *c, const struct gl2_block *bank)
{
	unsigned int n = gl2_spare_counter(bank);

	return c->reselect == GL2_RESELECT_LIVE ? bank->counter[n].taps : must_write(c, bank, n);
}

/*
 * Give the counter back, if a probe has one.  Its select is left for gl2_program().
 * Unless the witness has @moved, what it counted may be missing from the latch.
 */
void gl2_end_probe(struct gl2_counters *c, struct gl2_block *bank, bool moved)
{
	struct gl2_want_block cells = { .counters = bank->probing };
	unsigned int n;

	bitmap_fill(cells.instances, GL2_MAX_INSTANCES);
	for_each_set_bit(n, &bank->probing, GL2_MAX_COUNTERS) {
		gl2_unbase(c, bank, n);
		if (bank->counter[n].taps && !moved && !gl2_clock_runs(c))
			gl2_mark_stale(bank, &cells);
		if (c->reselect == GL2_RESELECT_LIVE || bank->counter[n].counts.flags)
			bank->dirty |= BIT(n);
	}
	bank->probing = 0;
}

/* Add up to @room instances from *@position on to @pass.  Returns GL2_AGAIN if the probe ended. */
static enum gl2_status read_piece(struct gl2_counters *c, struct gl2_block *bank,
				  unsigned int *position, unsigned int room, struct pass *pass)
{
	struct gl2_want want = {};
	struct gl2_want_block *w = &want.block[bank->id];
	const struct gl2_total *cells;
	struct gl2_moment when;
	enum gl2_status status;
	unsigned int i = *position;

	if (!gl2_ready(c) || !bank->probing || bank->probing & bank->dirty)
		return GL2_AGAIN;

	w->counters = bank->probing;
	for_each_set_bit_from(i, bank->instances.present, GL2_MAX_INSTANCES) {
		if (!room--)
			break;
		__set_bit(i, w->instances);
	}
	*position = i;

	status = gl2_sample(c, &want, 0, &when);
	if (status) {
		gl2_fault(c, status);
		return status;
	}

	cells = bank->counter[__ffs(bank->probing)].cells;
	for_each_set_bit(i, w->instances, GL2_MAX_INSTANCES) {
		pass->sum += cells[i].next;
		pass->stuck |= bank->block->bits == 32 && cells[i].next == U32_MAX;
	}
	return GL2_OK;
}

/* Takes the lock, piece by piece. */
static enum gl2_status read_pass(struct gl2_counters *c, struct gl2_block *bank, bool all,
				 struct pass *pass)
{
	unsigned int position = 0;
	enum gl2_status status;
	unsigned long flags;

	do {
		flags = gl2_lease_lock(&c->lease);
		status = read_piece(c, bank, &position, all ? PIECE_INSTANCES : FIRST_INSTANCES,
				    pass);
		gl2_lease_unlock(&c->lease, flags);
	} while (all && status == GL2_OK && position < GL2_MAX_INSTANCES);
	return status;
}

/* Work that is seen here lies between the two passes, with a margin.  Takes the lock. */
static bool works_meanwhile(struct gl2_counters *c, const struct gl2_block *bank)
{
	unsigned long flags;
	bool busy;

	udelay(MARGIN_US);
	flags = gl2_lease_lock(&c->lease);
	busy = gl2_block_busy(c, bank);
	gl2_lease_unlock(&c->lease, flags);
	udelay(MARGIN_US);
	return busy;
}

/* Watch the witness on the first instances, or on @all.  Takes the lock. */
static enum gl2_verdict watch(struct gl2_counters *c, struct gl2_block *bank, bool all)
{
	struct pass before = {}, after = {};
	enum gl2_status status;
	unsigned long flags;
	bool busy = false;

	status = read_pass(c, bank, all, &before);
	if (status == GL2_OK) {
		busy = works_meanwhile(c, bank);
		status = read_pass(c, bank, all, &after);
	}
	if (status)
		return status == GL2_AGAIN ? GL2_NO_VERDICT : GL2_PROBE_FAILED;
	/* A sum that fell proves nothing: the counters were reset, or a short one wrapped. */
	if (after.sum != before.sum)
		return after.sum > before.sum ? GL2_ALIVE : GL2_NO_VERDICT;
	if (!after.stuck)
		return busy ? GL2_STILL : GL2_NO_VERDICT;

	/* Have the next probe write the select again, which frees the counter. */
	flags = gl2_lease_lock(&c->lease);
	bank->enabled &= ~bank->probing;
	gl2_lease_unlock(&c->lease, flags);
	return GL2_NO_VERDICT;
}

/* Sweep what a new select on these @counters leaves without a baseline.  Takes the lock. */
static void fold_disturbed(struct gl2_counters *c, struct gl2_block *bank, unsigned long counters)
{
	if (counters && gl2_selects_reset(c))
		gl2_fold_all(c);
	else if (counters)
		gl2_fold(c, bank, counters);
}

/* The counter whose select a probe would write now, if any.  Takes the lock. */
static unsigned long counter_to_write(struct gl2_counters *c, const struct gl2_block *bank)
{
	unsigned long flags = gl2_lease_lock(&c->lease);
	unsigned int n = gl2_spare_counter(bank);
	bool write = must_write(c, bank, n);

	gl2_lease_unlock(&c->lease, flags);
	return write ? BIT(n) : 0;
}

/* Returns GL2_AGAIN if no probe can begin now, or else the fault.  Takes the lock. */
static enum gl2_status begin(struct gl2_counters *c, struct gl2_block *bank, unsigned long *written)
{
	unsigned long flags = gl2_lease_lock(&c->lease);
	unsigned int n = gl2_spare_counter(bank);
	enum gl2_status status = GL2_AGAIN;

	if (gl2_ready(c)) {
		*written = must_write(c, bank, n) ? BIT(n) : 0;
		gl2_unbase(c, bank, n);
		bank->probing = BIT(n);
		bank->dirty |= *written;
		gl2_program(c, bank);
		status = c->fault;
	}
	gl2_lease_unlock(&c->lease, flags);
	return status;
}

/* Time on a borrowed counter is lost.  Needs the probe mutex, and takes the lock. */
enum gl2_verdict gl2_probe(struct gl2_counters *c, struct gl2_block *bank)
{
	unsigned long flags, written = 0;
	enum gl2_verdict verdict;
	enum gl2_status status;

	lockdep_assert_held(&c->probe_mutex);

	fold_disturbed(c, bank, counter_to_write(c, bank));
	status = begin(c, bank, &written);
	if (status) {
		verdict = status == GL2_AGAIN ? GL2_NO_VERDICT : GL2_PROBE_FAILED;
	} else {
		fold_disturbed(c, bank, written);
		verdict = watch(c, bank, false);
		if (verdict == GL2_STILL)
			verdict = watch(c, bank, true);
		fold_disturbed(c, bank, written);
	}

	flags = gl2_lease_lock(&c->lease);
	gl2_end_probe(c, bank, verdict == GL2_ALIVE);
	gl2_program(c, bank);
	gl2_lease_unlock(&c->lease, flags);
	fold_disturbed(c, bank, written);
	return verdict;
}
