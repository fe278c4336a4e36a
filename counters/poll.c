// SPDX-License-Identifier: GPL-2.0
/* What the keeper does for the counters while events are open, and how often. */
#include <linux/minmax.h>

#include "counters/internal.h"

/* Often enough that a read can do without the high halves. */
#define FOLD_NS			(250 * NSEC_PER_MSEC)
/*
 * Often enough that a short counter is seen half full before it is full.  That
 * takes 153 ms for a narrow event, and 9.5 ms for the fastest at 3.5 GHz.
 */
#define FOLD_SHORT_NS		(100 * NSEC_PER_MSEC)
#define FOLD_FAST_NS		(9 * NSEC_PER_MSEC)
/* A sweep this recent serves as the last one before a yield. */
#define FRESH_NS		(50 * NSEC_PER_USEC)
#define CHECK_NS		(250 * NSEC_PER_MSEC)
/* Until a block has been seen alive, look for a busy moment this often. */
#define CHECK_UNPROVEN_NS	(20 * NSEC_PER_MSEC)
#define CLAIM_RETRY_NS		(20 * NSEC_PER_MSEC)
/* A profiler stops the counters between dispatches; only a longer pause means that it has gone. */
#define FOREIGN_QUIET_NS	(500 * NSEC_PER_MSEC)

static struct gl2_counters *to_counters(struct gl2_lease *lease)
{
	return container_of(lease, struct gl2_counters, lease);
}

/* One wake-up of the keeper: when it is, and when the next is needed. */
struct round {
	u64 now;
	u64 next;
};

static bool is_due(struct round *round, u64 *due, u64 period)
{
	bool ret = round->now >= *due;

	if (ret)
		*due = round->now + period;
	round->next = min(round->next, *due);
	return ret;
}

static void reclaim(struct gl2_counters *c, struct round *round)
{
	bool just_lost = !c->due.claim;

	if (!gl2_lease_usable(&c->lease))
		return;

	if (c->fault == GL2_PREEMPTED) {
		if (just_lost ||
		    (is_due(round, &c->due.foreign, CLAIM_RETRY_NS) && gl2_setup_foreign(c))) {
			c->due.claim = round->now + FOREIGN_QUIET_NS;
			return;
		}
	} else if (c->fault == GL2_UNRESPONSIVE && just_lost) {
		c->due.claim = round->now + CLAIM_RETRY_NS;
	}
	if (is_due(round, &c->due.claim, CLAIM_RETRY_NS) && !gl2_claim(c, false))
		round->next = round->now;
}

static unsigned long fast_counters(const struct gl2_block *bank)
{
	unsigned long counters = 0;
	unsigned int n;

	for (n = 0; n < bank->block->counters; n++)
		if (bank->counter[n].taps && !(bank->counter[n].counts.flags & GL2_SLOW))
			counters |= BIT(n);
	return counters;
}

/* Write the selects that are waiting. */
static void program_bank(struct gl2_counters *c, struct gl2_block *bank)
{
	unsigned long flags;

	if (!READ_ONCE(bank->dirty))
		return;

	flags = gl2_lease_lock(&c->lease);
	gl2_program(c, bank);
	gl2_lease_unlock(&c->lease, flags);
}

/* Sweep whatever has to be by now. */
static void tend_bank(struct gl2_counters *c, struct gl2_block *bank, struct round *round, bool all)
{
	unsigned long flags = gl2_lease_lock(&c->lease), counters = all ? GL2_EVERY_COUNTER : 0;

	if (bank->block->bits == 32 && bank->opens) {
		if (is_due(round, &c->due.fold_short, FOLD_SHORT_NS))
			counters = GL2_EVERY_COUNTER;
		/* With nothing due, the next fast event to start wakes the keeper. */
		if (!fast_counters(bank))
			c->due.fold_fast = 0;
		else if (is_due(round, &c->due.fold_fast, FOLD_FAST_NS))
			counters |= fast_counters(bank);
	}
	gl2_lease_unlock(&c->lease, flags);

	if (counters)
		gl2_fold(c, bank, counters);
}

/* The keeper must not sleep.  If an open is probing, these blocks wait for the next round. */
static bool try_to_judge(struct gl2_counters *c, u8 blocks)
{
	if (!mutex_trylock(&c->probe_mutex))
		return false;
	gl2_check_alive(c, blocks);
	mutex_unlock(&c->probe_mutex);
	return true;
}

/* Sweeps read back only their own selects; a profiler may have changed the controls. */
static void check(struct gl2_counters *c, u8 blocks, u64 now)
{
	enum gl2_status status;
	struct gl2_block *bank;
	unsigned long flags;

	for_each_bank(bank, c)
		if (blocks & BIT(bank->id))
			gl2_check_stale(c, bank);

	flags = gl2_lease_lock(&c->lease);
	status = gl2_ready(c) ? gl2_setup_verify(c, blocks) : GL2_OK;
	if (status)
		gl2_fault(c, status);
	gl2_lease_unlock(&c->lease, flags);

	if (!try_to_judge(c, blocks))
		return;

	flags = gl2_lease_lock(&c->lease);
	c->checked = now;
	gl2_lease_unlock(&c->lease, flags);
}

static u64 upkeep_poll(struct gl2_lease *lease)
{
	struct round round = { .now = gl2_now(), .next = U64_MAX };
	bool tend, fold = false, full_check = false, look = false;
	struct gl2_counters *c = to_counters(lease);
	struct gl2_block *bank;
	unsigned long flags;
	u8 open, unproven;

	flags = gl2_lease_lock(lease);
	gl2_follow_level(c);
	gl2_follow_yield(c);
	open = gl2_open_blocks(c);
	unproven = open & ~(c->proven | c->excused | c->dead);
	tend = c->opens && c->claimed;
	if (tend) {
		full_check = is_due(&round, &c->due.check, CHECK_NS);
		/* A check needs a sweep, so keep the two in step. */
		if (full_check)
			c->due.fold = 0;
		fold = is_due(&round, &c->due.fold, FOLD_NS);
		look = unproven && is_due(&round, &c->due.check_unproven, CHECK_UNPROVEN_NS);
	} else if (c->opens) {
		reclaim(c, &round);
	}
	gl2_lease_unlock(lease, flags);

	/* A new select may reset every counter, so all are written before any is swept. */
	for_each_bank(bank, c)
		if (tend && open & BIT(bank->id))
			program_bank(c, bank);
	for_each_bank(bank, c)
		if (tend && open & BIT(bank->id))
			tend_bank(c, bank, &round, fold);
	if (fold)
		c->folded = gl2_now();

	if (full_check)
		check(c, open, round.now);
	else if (look)
		try_to_judge(c, unproven);

	gl2_log_notices(c);
	return round.next;
}

/* Reads, and events that start or stop, make do with this sweep until the lease is back. */
static void upkeep_yield(struct gl2_lease *lease)
{
	struct gl2_counters *c = to_counters(lease);
	u64 now = gl2_now();
	unsigned long flags;

	if (now - c->folded < FRESH_NS)
		return;

	flags = gl2_lease_lock(lease);
	c->due.fold = now + FOLD_NS;
	gl2_lease_unlock(lease, flags);
	gl2_fold_all(c);
	c->folded = gl2_now();
}

static void upkeep_finish(struct gl2_lease *lease)
{
	struct gl2_counters *c = to_counters(lease);
	unsigned long flags;
	bool ours;

	flags = gl2_lease_lock(lease);
	ours = c->started && gl2_lease_usable(lease) &&
	       gl2_setup_verify(c, GL2_LOST_ALL) == GL2_OK;
	gl2_lease_unlock(lease, flags);

	flags = gl2_lease_lock(lease);
	if (ours && gl2_lease_usable(lease))
		gl2_setup_release(c);
	gl2_unbase_all(c);
	c->claimed = false;
	c->due.claim = 0;
	gl2_lease_unlock(lease, flags);
}

static void upkeep_outage(struct gl2_lease *lease, enum gl2_status reason)
{
	struct gl2_counters *c = to_counters(lease);
	unsigned long flags = gl2_lease_lock(lease);

	gl2_fault(c, reason);
	gl2_lease_unlock(lease, flags);
	gl2_log_notices(c);
}

static void upkeep_clock_stopped(struct gl2_lease *lease, u64 since)
{
	struct gl2_counters *c = to_counters(lease);
	unsigned long flags = gl2_lease_lock(lease);

	gl2_lost_add(&c->lost, GL2_LOST_ALL, since, gl2_now());
	gl2_notice(c, GL2_NOTICE_CLOCK);
	gl2_lease_unlock(lease, flags);
}

const struct gl2_lease_ops gl2_upkeep_ops = {
	.poll		= upkeep_poll,
	.yield		= upkeep_yield,
	.finish		= upkeep_finish,
	.outage		= upkeep_outage,
	.clock_stopped	= upkeep_clock_stopped,
};
