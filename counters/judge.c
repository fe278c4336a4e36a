// SPDX-License-Identifier: GPL-2.0
/*
 * Tell a block whose clock is gated from one that has nothing to count.
 *
 * A zero in the user's own event proves nothing, and neither does a count: several
 * events count without the perfmon clock.  So a block is alive if an event that needs
 * the clock moves, and dead only if its witness stands still under its own busy bit.
 *
 * A block with no free counter would have to take one from an event.  If its zeros are
 * of events that a load may well lack, it is enough that the perfmon clock runs in GRBM.
 */
#include "counters/internal.h"

#define REPROBE_NS	NSEC_PER_SEC

/* What has moved so far no longer shows that any block counts. */
void gl2_forget_life(struct gl2_counters *c)
{
	struct gl2_block *bank;

	c->proven = 0;
	c->excused = 0;
	c->advanced = 0;
	for_each_bank(bank, c)
		bank->moved = 0;
}

/* A new performance level may have started or stopped any block. */
void gl2_follow_level(struct gl2_counters *c)
{
	if (!c->lease.dev || c->level == gl2_device_level(c->lease.dev))
		return;

	c->level = gl2_device_level(c->lease.dev);
	gl2_forget_life(c);
	c->dead = 0;
	gl2_update_down(c);
}

/* These blocks may have stood still since they were last seen to move. */
void gl2_lose_untrusted(struct gl2_counters *c, u8 blocks)
{
	struct gl2_block *bank;

	for_each_bank(bank, c)
		if (blocks & BIT(bank->id) && bank->opens)
			gl2_lost_add(&c->lost, BIT(bank->id), bank->trusted, gl2_now());
}

static bool every_event_moves(const struct gl2_block *bank)
{
	unsigned long in_use = gl2_tapped_counters(bank);

	return in_use && !(in_use & ~bank->moved) && !bank->evicted_still;
}

static bool usual_event_stands_still(const struct gl2_block *bank)
{
	unsigned long still = gl2_tapped_counters(bank) & ~bank->moved;
	unsigned int n;

	for_each_set_bit(n, &still, GL2_MAX_COUNTERS)
		if (bank->counter[n].counts.flags & GL2_USUAL)
			return true;
	return false;
}

enum plan { NO_PROBE, FREE_PROBE, COSTLY_PROBE };

/* Does the block need a probe?  If not, *@verdict is set.  Takes the lock. */
static enum plan plan_probe(struct gl2_counters *c, struct gl2_block *bank, bool doubt,
			    enum gl2_verdict *verdict)
{
	unsigned long flags = gl2_lease_lock(&c->lease);
	bool costly = gl2_probe_costs_time(c, bank);
	u8 bit = BIT(bank->id);
	bool avoid = costly && !doubt && !(c->dead & bit);
	enum plan plan = NO_PROBE;

	if (!doubt && c->advanced & bit)
		*verdict = GL2_ALIVE;
	else if (avoid && every_event_moves(bank))
		*verdict = GL2_EXCUSED;
	else if (!gl2_block_busy(c, bank))
		/* While shaders run, the block may only have been between two requests. */
		*verdict = gl2_shaders_busy(c) ? GL2_NO_VERDICT : GL2_RESTING;
	else if (avoid && !usual_event_stands_still(bank) && gl2_clock_runs(c))
		*verdict = GL2_EXCUSED;
	else if (!avoid || !(c->proven & bit) || gl2_now() - bank->trusted > REPROBE_NS)
		plan = costly ? COSTLY_PROBE : FREE_PROBE;
	gl2_lease_unlock(&c->lease, flags);
	return plan;
}

/*
 * A rotation has taken the counter from a doubted block's probe, or the like.  The doubt
 * must outlive that, unless GRBM settles it.  Takes the lock.
 */
static enum gl2_verdict keep_doubting(struct gl2_counters *c, struct gl2_block *bank)
{
	unsigned long flags = gl2_lease_lock(&c->lease);
	bool still = gl2_block_busy(c, bank) && gl2_shaders_busy(c) && gl2_clock_stands_still(c);
	u8 bit = BIT(bank->id);

	c->proven &= ~bit;
	c->excused &= ~bit;
	c->advanced &= ~bit;
	bank->moved = 0;
	gl2_lease_unlock(&c->lease, flags);
	return still ? GL2_STILL : GL2_NO_VERDICT;
}

/* With @doubt, what has moved before does not count.  Takes the lock. */
static enum gl2_verdict judge(struct gl2_counters *c, struct gl2_block *bank, bool doubt)
{
	enum gl2_verdict verdict = GL2_NO_VERDICT;
	enum plan plan = plan_probe(c, bank, doubt, &verdict);

	/* The load may have begun since the last sweep, and then there is no need to borrow. */
	if (plan == COSTLY_PROBE && !doubt) {
		gl2_fold(c, bank, GL2_EVERY_COUNTER);
		plan = plan_probe(c, bank, doubt, &verdict);
	}
	if (plan != NO_PROBE)
		verdict = gl2_probe(c, bank);
	if (doubt && verdict == GL2_NO_VERDICT)
		verdict = keep_doubting(c, bank);

	/* What the block counted before it stopped must not later pass for a sign of life. */
	if (verdict == GL2_STILL)
		gl2_fold(c, bank, GL2_EVERY_COUNTER);
	return verdict;
}

/* Takes the lock. */
static void record(struct gl2_counters *c, struct gl2_block *bank, enum gl2_verdict verdict)
{
	u8 bit = BIT(bank->id), was_dead;
	unsigned long flags;

	if (verdict == GL2_NO_VERDICT)
		return;

	flags = gl2_lease_lock(&c->lease);
	was_dead = c->dead;
	c->advanced &= ~bit;
	bank->moved = 0;
	bank->evicted_still = false;

	if (verdict == GL2_STILL || verdict == GL2_PROBE_FAILED)
		gl2_lose_untrusted(c, bit);
	if (verdict == GL2_STILL) {
		if (!(c->dead & bit))
			gl2_notice(c, GL2_NOTICE_GATED);
		c->proven &= ~bit;
		c->excused &= ~bit;
		c->dead |= bit;
		bank->trusted = gl2_now();
	} else if (verdict == GL2_ALIVE) {
		c->proven |= bit;
		c->dead &= ~bit;
	} else if (verdict == GL2_EXCUSED) {
		c->excused |= bit;
	}
	/*
	 * A block may have stopped just after it last moved.  One that has never
	 * moved may have missed work between our looks at its busy bit.
	 */
	if ((c->proven | c->excused) & bit)
		bank->trusted = max(bank->trusted, c->checked);

	if (c->dead != was_dead)
		gl2_update_down(c);
	gl2_lease_unlock(&c->lease, flags);
}

/*
 * Judge these blocks, as far as the GPU's load allows.  Needs the probe mutex, and
 * takes the lock; the caller must be the keeper or a user of the lease.
 */
void gl2_check_alive(struct gl2_counters *c, u8 blocks)
{
	u8 was_dead = READ_ONCE(c->dead);
	struct gl2_block *bank;

	for_each_bank(bank, c)
		if (blocks & BIT(bank->id))
			record(c, bank, judge(c, bank, false));
	if (!(READ_ONCE(c->dead) & ~was_dead))
		return;

	/* Blocks share the perfmon clock, so when one is found dead, doubt the others. */
	for_each_bank(bank, c)
		if (READ_ONCE(bank->opens) && !(READ_ONCE(c->dead) & BIT(bank->id)))
			record(c, bank, judge(c, bank, true));
}
