// SPDX-License-Identifier: GPL-2.0
/*
 * Tell a block whose clock is gated from one that has nothing to count.
 *
 * A zero in the user's own event proves nothing, and cycle counters stand still
 * on a healthy idle GPU.  So a block is dead only if its cycle counter does not
 * move while GRBM_STATUS, which needs no perfmon clock, says that the GPU is busy.
 */
#include <linux/delay.h>

#include "counters/internal.h"

/* So few that interrupts are off for under 100 accesses. */
#define PROBE_INSTANCES	5
#define PROBE_US	10
#define REPROBE_NS	NSEC_PER_SEC

enum verdict { UNDECIDED, ALIVE, STILL, FAILED };

/* A new performance level may have started or stopped any block. */
void gl2_follow_level(struct gl2_counters *c)
{
	if (!c->lease.dev || c->level == gl2_device_level(c->lease.dev))
		return;

	c->level = gl2_device_level(c->lease.dev);
	c->proven = 0;
	c->dead = 0;
	gl2_update_down(c);
}

/* These blocks may have stood still since they were last seen to move. */
void gl2_lose_untrusted(struct gl2_counters *c, u8 blocks)
{
	struct gl2_bank *bank;

	for_each_bank(bank, c)
		if (blocks & BIT(bank->id) && bank->opens)
			gl2_lost_add(&c->lost, BIT(bank->id), bank->trusted, gl2_now());
}

static bool busy(struct gl2_counters *c)
{
	return gl2_ready(c) && gl2_read(c->lease.dev, GRBM_STATUS) & GRBM_STATUS_GUI_ACTIVE;
}

/* An empty counter if there is one, or else one that no event is reading, or else the last. */
static unsigned int spare_counter(const struct gl2_bank *bank)
{
	unsigned int n, spare = bank->block->counters - 1;

	for (n = 0; n < bank->block->counters; n++) {
		const struct gl2_counter *counter = &bank->counter[n];

		if (!counter->counts.flags)
			return n;
		if (!counter->taps && !(counter->counts.flags & GL2_GAUGE))
			spare = n;
	}
	return spare;
}

/* The staged samples of these cells, added up.  Counters only rise, so it moves if any does. */
static u64 staged_sum(const struct gl2_counter *counter, const unsigned long *instances)
{
	unsigned int i;
	u64 sum = 0;

	for_each_set_bit(i, instances, GL2_MAX_INSTANCES)
		sum += counter->cells[i].next;
	return sum;
}

static enum verdict watch_cycles(struct gl2_counters *c, struct gl2_bank *bank, unsigned int n,
				 const struct gl2_want *want)
{
	const unsigned long *instances = want->block[bank->id].instances;
	u16 selects[GL2_MAX_COUNTERS];
	struct gl2_moment when;
	enum gl2_status status;
	bool was_busy;
	u64 before;

	selects[n] = bank->block->cycles;
	status = gl2_setup_selects(c, bank, BIT(n), selects);
	if (status == GL2_OK)
		status = gl2_sample(c, want, GL2_SAMPLE_CAREFUL, &when);
	if (status)
		goto fault;

	before = staged_sum(&bank->counter[n], instances);
	was_busy = busy(c);
	udelay(PROBE_US);
	was_busy &= busy(c);

	status = gl2_sample(c, want, GL2_SAMPLE_CAREFUL, &when);
	if (status)
		goto fault;
	if (staged_sum(&bank->counter[n], instances) != before)
		return ALIVE;
	return was_busy ? STILL : UNDECIDED;

fault:
	gl2_fault(c, status);
	return FAILED;
}

/* Probe the next few instances from *@position on.  Time on a borrowed counter is lost. */
static enum verdict probe_piece(struct gl2_counters *c, struct gl2_bank *bank,
				unsigned int *position)
{
	unsigned int n = spare_counter(bank), room = PROBE_INSTANCES, i = *position;
	struct gl2_want want = {};
	enum verdict verdict;

	if (!gl2_ready(c))
		return UNDECIDED;

	want.block[bank->id].counters = BIT(n);
	for_each_set_bit_from(i, bank->instances.present, GL2_MAX_INSTANCES) {
		if (!room--)
			break;
		__set_bit(i, want.block[bank->id].instances);
	}
	*position = i;

	gl2_unbase(c, bank, n);
	verdict = watch_cycles(c, bank, n, &want);
	/* Even an empty counter is changed back, so that the next probe tests a write too. */
	__set_bit(n, &bank->dirty);
	gl2_program(c, bank);
	return verdict;
}

/* A block with nothing to do may rest while another works, so any instance will do. */
static enum verdict probe(struct gl2_counters *c, struct gl2_bank *judged, bool trust_sweep)
{
	struct gl2_bank *bank = &c->bank[judged->block->witness];
	unsigned int position = 0;
	unsigned long flags, spare;
	enum verdict verdict;

	flags = gl2_lease_lock(&c->lease);
	spare = BIT(spare_counter(bank));
	gl2_lease_unlock(&c->lease, flags);

	/* The load may have begun only now, and then there is no need to borrow. */
	gl2_fold(c, bank, spare);
	if (trust_sweep && READ_ONCE(c->advanced) & BIT(judged->id))
		return ALIVE;

	do {
		flags = gl2_lease_lock(&c->lease);
		spare |= BIT(spare_counter(bank));
		verdict = probe_piece(c, bank, &position);
		gl2_lease_unlock(&c->lease, flags);
	} while (verdict == STILL && position < GL2_MAX_INSTANCES);
	gl2_fold(c, bank, spare);

	return verdict;
}

/* Takes the lock. */
static void record(struct gl2_counters *c, struct gl2_bank *bank, enum verdict verdict)
{
	unsigned long flags = gl2_lease_lock(&c->lease);
	u8 bit = BIT(bank->id), was_dead = c->dead;
	u64 now = gl2_now();

	c->advanced &= ~bit;
	if (verdict >= STILL)
		gl2_lose_untrusted(c, bit);

	if (verdict == STILL) {
		if (!(c->dead & bit))
			gl2_notice(c, GL2_NOTICE_GATED);
		c->proven &= ~bit;
		c->dead |= bit;
		bank->trusted = now;
	} else {
		if (verdict == ALIVE) {
			c->proven |= bit;
			c->dead &= ~bit;
		}
		/* It may have stopped just after it last moved. */
		bank->trusted = max(bank->trusted, c->checked);
	}
	if (c->dead != was_dead)
		gl2_update_down(c);
	gl2_lease_unlock(&c->lease, flags);
}

/* Borrowing a counter costs its event time, so do it seldom for a block that was alive. */
static bool needs_probe(struct gl2_counters *c, struct gl2_bank *bank)
{
	struct gl2_bank *witness = &c->bank[bank->block->witness];
	unsigned long flags = gl2_lease_lock(&c->lease);
	bool needed = !(c->proven & BIT(bank->id)) ||
		      !witness->counter[spare_counter(witness)].taps ||
		      gl2_now() - bank->trusted > REPROBE_NS;

	gl2_lease_unlock(&c->lease, flags);
	return needed;
}

/* Blocks share the perfmon clock, so when one is found dead, doubt those that moved before. */
static void probe_the_rest(struct gl2_counters *c)
{
	struct gl2_bank *bank;

	for_each_bank(bank, c) {
		if (READ_ONCE(bank->opens) && !(READ_ONCE(c->dead) & BIT(bank->id)))
			record(c, bank, probe(c, bank, false));
	}
}

/*
 * Judge these blocks, as far as the GPU's load allows; @swept says that they
 * have just been swept.  Takes the lock; the caller must be the keeper or a user
 * of the lease.
 */
void gl2_check_alive(struct gl2_counters *c, u8 blocks, bool swept)
{
	struct gl2_bank *bank;
	unsigned long flags;
	u8 was_dead;
	bool judge;

	flags = gl2_lease_lock(&c->lease);
	was_dead = c->dead;
	judge = blocks & ~c->advanced && busy(c);
	gl2_lease_unlock(&c->lease, flags);

	for_each_bank(bank, c) {
		enum verdict verdict = UNDECIDED;
		u8 bit = BIT(bank->id);

		if (!(blocks & bit))
			continue;

		if (judge && !(READ_ONCE(c->advanced) & bit)) {
			if (!needs_probe(c, bank))
				continue;
			if (!swept)
				gl2_fold(c, bank, GL2_EVERY_COUNTER);
		}
		if (READ_ONCE(c->advanced) & bit)
			verdict = ALIVE;
		else if (judge)
			verdict = probe(c, bank, true);

		record(c, bank, verdict);
	}
	if (READ_ONCE(c->dead) & ~was_dead)
		probe_the_rest(c);
}
