// SPDX-License-Identifier: GPL-2.0
/* What the keeper does for the counters while events are open, and how often. */
#include <linux/timekeeping.h>

#include "counters/internal.h"

/* Often enough that a read can do without the high halves. */
#define FOLD_NS			(250 * NSEC_PER_MSEC)
/* Often enough that a short counter is seen half full before it is full. */
#define FOLD_SHORT_NS		(10 * NSEC_PER_MSEC)
/* A sweep this recent serves as the last one before a yield. */
#define FRESH_NS		(50 * NSEC_PER_USEC)
#define CHECK_NS		(250 * NSEC_PER_MSEC)
/* Until a block has been seen alive, look for a busy moment this often. */
#define CHECK_UNPROVEN_NS	(10 * NSEC_PER_MSEC)
#define CLAIM_RETRY_NS		(20 * NSEC_PER_MSEC)
/* A profiler stops the counters between dispatches; only a longer pause means that it has gone. */
#define FOREIGN_QUIET_NS	(500 * NSEC_PER_MSEC)

static struct gl2_counters *to_counters(struct gl2_lease *lease)
{
	return container_of(lease, struct gl2_counters, lease);
}

static bool is_due(u64 *due, u64 now, u64 period)
{
	if (now < *due)
		return false;
	*due = now + period;
	return true;
}

static void reclaim(struct gl2_counters *c, u64 now)
{
	bool just_lost = !c->due.claim;

	if (!gl2_lease_usable(&c->lease))
		return;

	if (c->fault == GL2_PREEMPTED) {
		if (just_lost || (is_due(&c->due.check_unproven, now, CLAIM_RETRY_NS) &&
				  gl2_setup_foreign(c)))
			c->due.claim = now + FOREIGN_QUIET_NS;
	}
	if (is_due(&c->due.claim, now, CLAIM_RETRY_NS))
		gl2_claim(c, false);
}

static u8 short_blocks(struct gl2_counters *c)
{
	struct gl2_bank *bank;
	u8 blocks = 0;

	for_each_bank(bank, c)
		if (bank->block->width == GL2_SHORT)
			blocks |= BIT(bank->id);
	return blocks;
}

static void fold_everything(struct gl2_counters *c)
{
	gl2_fold(c, GL2_ALL_BLOCKS);
	c->folded = ktime_get_ns();
}

/* Sweeps read back only their own selects; a profiler may have taken others. */
static void check(struct gl2_counters *c, u8 blocks, u64 now)
{
	enum gl2_status status;
	unsigned long flags;

	flags = gl2_lease_lock(&c->lease);
	status = gl2_ready(c) ? gl2_setup_verify(c) : GL2_COUNTING;
	if (status != GL2_COUNTING)
		gl2_fault(c, status);
	gl2_lease_unlock(&c->lease, flags);

	gl2_check_alive(c, blocks);

	flags = gl2_lease_lock(&c->lease);
	c->checked = now;
	gl2_lease_unlock(&c->lease, flags);
}

static void upkeep_poll(struct gl2_lease *lease)
{
	struct gl2_counters *c = to_counters(lease);
	bool fold = false, fold_short = false, full_check = false;
	u64 now = ktime_get_ns();
	u8 open, unproven = 0;
	unsigned long flags;

	flags = gl2_lease_lock(lease);
	gl2_follow_level(c);
	open = gl2_open_blocks(c);
	if (c->opens && !c->claimed) {
		reclaim(c, now);
	} else if (c->opens) {
		gl2_program(c);
		fold = is_due(&c->due.fold, now, FOLD_NS);
		fold_short = is_due(&c->due.fold_short, now, FOLD_SHORT_NS);
		full_check = is_due(&c->due.check, now, CHECK_NS);
		if (is_due(&c->due.check_unproven, now, CHECK_UNPROVEN_NS))
			unproven = open & ~c->proven & ~c->dead;
	}
	gl2_lease_unlock(lease, flags);

	if (fold)
		fold_everything(c);
	else if (fold_short)
		gl2_fold(c, short_blocks(c));

	if (full_check)
		check(c, open, now);
	else if (unproven)
		gl2_check_alive(c, unproven);

	gl2_log_notices(c);
}

/* Reads, and events that start or stop, make do with this sweep until the lease is back. */
static void upkeep_yield(struct gl2_lease *lease)
{
	struct gl2_counters *c = to_counters(lease);
	u64 now = ktime_get_ns();
	unsigned long flags;

	if (now - c->folded < FRESH_NS)
		return;

	flags = gl2_lease_lock(lease);
	c->due.fold = now + FOLD_NS;
	gl2_lease_unlock(lease, flags);
	fold_everything(c);
}

static void upkeep_finish(struct gl2_lease *lease)
{
	struct gl2_counters *c = to_counters(lease);
	unsigned long flags = gl2_lease_lock(lease);

	if (gl2_lease_usable(lease))
		gl2_setup_release(c);
	gl2_unbase_all(c);
	c->claimed = false;
	c->due.claim = 0;
	gl2_lease_unlock(lease, flags);
}

static void upkeep_outage(struct gl2_lease *lease, enum gl2_status why)
{
	struct gl2_counters *c = to_counters(lease);
	unsigned long flags = gl2_lease_lock(lease);

	gl2_fault(c, why);
	gl2_lease_unlock(lease, flags);
	gl2_log_notices(c);
}

static void upkeep_clock_stopped(struct gl2_lease *lease, u64 since)
{
	struct gl2_counters *c = to_counters(lease);
	unsigned long flags = gl2_lease_lock(lease);

	gl2_lost_add(&c->lost, GL2_ALL_BLOCKS, since, ktime_get_ns());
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
