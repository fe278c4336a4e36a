// SPDX-License-Identifier: GPL-2.0
/* Take the counters, lose them and get them back, and record the time between as lost. */
#include "counters/setup.h"

#define RETRY_NS		(20 * NSEC_PER_MSEC)
/* A profiler stops the counters between dispatches; only a longer pause means that it has gone. */
#define FOREIGN_QUIET_NS	(500 * NSEC_PER_MSEC)
/* Past this, a yield is no longer a small error at the edge of a measurement. */
#define ROUTINE_YIELD_NS	(100 * NSEC_PER_MSEC)

/* For each state in which time is lost: what is logged, and how long the first retry waits. */
static const struct {
	enum gl2_message message;
	u64 retry_ns;
} losses[] = {
	[GL2_CLAIM_PREEMPTED]		= { GL2_LOG_PREEMPTED, FOREIGN_QUIET_NS },
	[GL2_CLAIM_UNRESPONSIVE]	= { GL2_LOG_UNRESPONSIVE, RETRY_NS },
	[GL2_CLAIM_RESETTING]		= { GL2_LOG_RESETTING },
	[GL2_CLAIM_SUSPENDED]		= { GL2_LOG_SUSPENDED },
	[GL2_CLAIM_UNBOUND]		= { GL2_LOG_UNBOUND },
};

/* The only function that changes the claim's state.  Totals keep what was counted before. */
static void set_state(struct gl2_counters *c, enum gl2_claim_state state)
{
	bool losing = state > GL2_CLAIM_COUNTING;

	gl2_assert_locked(c->gpu);

	if (state == c->claim.state)
		return;

	if (gl2_claimed(c) || state == GL2_CLAIM_COUNTING) {
		/* Record an outage first, or the dropped baselines would record it again. */
		gl2_lost_catch_up(&c->lost, gl2_now());
		gl2_drop_all_baselines(c);
	}
	WRITE_ONCE(c->claim.state, state);
	gl2_lost_set_down(&c->lost, GL2_DOWN_UNCLAIMED, losing ? GL2_ALL_BLOCKS : 0, gl2_now());
	gl2_deadline_arm(&c->claim.retry, gl2_now() + losses[state].retry_ns);
	if (losing && c->blocks.events)
		gl2_log(c->gpu, losses[state].message);
}

/* Stand back from the counters if register code has failed with @err.  Returns @err. */
int gl2_claim_check(struct gl2_counters *c, int err)
{
	gl2_assert_locked(c->gpu);

	if (gl2_lose_if_writes_ignored(c, err))
		set_state(c, err == -EBUSY ? GL2_CLAIM_PREEMPTED : GL2_CLAIM_UNRESPONSIVE);
	return err;
}

enum gl2_claim_state gl2_claim_state_in(enum gl2_outage outage)
{
	static const enum gl2_claim_state states[] = {
		[GL2_OUTAGE_UNRESPONSIVE]	= GL2_CLAIM_UNRESPONSIVE,
		[GL2_OUTAGE_RESETTING]		= GL2_CLAIM_RESETTING,
		[GL2_OUTAGE_SUSPENDED]		= GL2_CLAIM_SUSPENDED,
		[GL2_OUTAGE_UNBOUND]		= GL2_CLAIM_UNBOUND,
	};

	return states[outage];
}

void gl2_claim_outage(struct gl2_counters *c, enum gl2_outage outage)
{
	set_state(c, gl2_claim_state_in(outage));
}

/**
 * gl2_claim_take() - set the counters up and start them
 * @c: counters that are not claimed, on a GPU with a usable lease
 * @takeover: take them even from another profiler
 *
 * The selects of the open events are left dirty, for gl2_program().
 *
 * Return: 0, -EBUSY if another profiler has the counters, or -EIO if they will not start.
 */
int gl2_claim_take(struct gl2_counters *c, bool takeover)
{
	int err = gl2_harvest_read(c->gpu);
	struct gl2_block *block;

	gl2_blocks_follow_topology(c);
	err = gl2_claim_check(c, err ?: gl2_setup_take(c, takeover));
	if (err)
		return err;

	set_state(c, GL2_CLAIM_COUNTING);
	c->claim.yield_lost = 0;
	gl2_health_claimed(c);
	gl2_mask_claimed(c);
	gl2_for_each_block(block, c, c->blocks.created)
		gl2_block_restart(block);
	return 0;
}

/* For the lease thread, while events are open and the counters are not claimed. */
void gl2_claim_retry(struct gl2_counters *c, struct gl2_round *round)
{
	struct gl2_claim *claim = &c->claim;

	if (!gl2_lease_usable(c->gpu))
		return;

	if (claim->state == GL2_CLAIM_PREEMPTED &&
	    gl2_deadline_due(&claim->foreign, round, RETRY_NS) && gl2_setup_is_foreign(c))
		gl2_deadline_arm(&claim->retry, round->now + FOREIGN_QUIET_NS);
	else if (gl2_deadline_due(&claim->retry, round, RETRY_NS))
		gl2_claim_take(c, false);
}

/* Put every register back, unless somebody else has taken them. */
void gl2_claim_give_back_unlocked(struct gl2_counters *c)
{
	struct gl2_gpu *gpu = c->gpu;
	unsigned long flags;
	u64 verified = 0, blocks, piece;
	bool ours;

	/* Several holds of the lock, so that interrupts are not off for all of this. */
	do {
		flags = gl2_lock(gpu);
		blocks = c->blocks.created & ~verified;
		piece = gl2_setup_next_piece(c, &blocks);
		verified |= piece;
		ours = gpu->perfmon.started && gl2_lease_usable(gpu) && !gl2_setup_verify(c, piece);
		gl2_unlock(gpu, flags);
	} while (ours && blocks);

	flags = gl2_lock(gpu);
	blocks = c->blocks.created;
	ours = ours && gl2_lease_usable(gpu) &&
	       !gl2_setup_restore(c, gl2_setup_next_piece(c, &blocks));
	if (gl2_claimed(c))
		set_state(c, GL2_CLAIM_IDLE);
	gl2_unlock(gpu, flags);

	/* An open may claim the counters again meanwhile, and then has the rest to put back. */
	while (ours && blocks) {
		flags = gl2_lock(gpu);
		ours = !gl2_claimed(c) && gl2_lease_usable(gpu);
		if (ours)
			gl2_setup_restore_more(c, gl2_setup_next_piece(c, &blocks));
		gl2_unlock(gpu, flags);
	}
}

/* Act on an outage now, so that a read or a stop need not wait for the lease thread to see it. */
void gl2_follow_outage(struct gl2_counters *c)
{
	struct gl2_host *host = gl2_host_of(c->gpu);
	enum gl2_outage outage;

	if (!gl2_claimed(c))
		return;
	outage = host ? gl2_host_outage(host) : GL2_OUTAGE_UNBOUND;
	if (outage)
		gl2_claim_outage(c, outage);
}

/* Likewise for a perfmon clock that amdgpu has turned off since the lease thread last looked. */
void gl2_follow_clock(struct gl2_counters *c)
{
	struct gl2_host *host = gl2_host_of(c->gpu);
	u64 last_on;

	if (host && gl2_clock_stopped(&c->gpu->clock, host, &last_on))
		gl2_lost_add(&c->lost, GL2_ALL_BLOCKS, last_on, gl2_now());
}

/* Has amdgpu kept the lease from us for so long that the last update will not do? */
bool gl2_in_long_yield(struct gl2_counters *c)
{
	return !gl2_lease_held(c->gpu) &&
	       gl2_now() - gl2_lease_yielded_at(c->gpu) > ROUTINE_YIELD_NS;
}

/*
 * A read in a long yield comes out short, and the first read after the yield makes that up.
 * Both are wrong, so once lost_ns has been read in such a yield, all of the yield is lost.
 */
void gl2_follow_yield(struct gl2_counters *c)
{
	if (!gl2_claimed(c))
		return;
	if (gl2_in_long_yield(c))
		c->claim.yield_lost |= gl2_blocks_in_use(c);
	gl2_lost_add(&c->lost, c->claim.yield_lost, gl2_lease_yielded_at(c->gpu), gl2_now());
	if (gl2_lease_held(c->gpu))
		c->claim.yield_lost = 0;
}
