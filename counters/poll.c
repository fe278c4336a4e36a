// SPDX-License-Identifier: GPL-2.0
/* What the lease thread does for the counters while events are open, and how often. */
#include "counters/clock_ref.h"
#include "counters/filter.h"
#include "counters/judge.h"
#include "counters/program.h"
#include "counters/refresh.h"
#include "counters/setup.h"
#include "counters/watch.h"

/* Often enough that a read of a slow event can do without the high halves. */
#define UPDATE_NS		(250 * NSEC_PER_MSEC)
/*
 * Often enough that a 32-bit counter is seen half full before it is full.  That
 * takes 153 ms for a slow event, and 9.5 ms for the fastest at 3.5 GHz.
 */
#define POLL_SLOW_NS		(100 * NSEC_PER_MSEC)
#define POLL_FAST_NS		(9 * NSEC_PER_MSEC)
/* An update this recent serves as the last one before a yield. */
#define FRESH_NS		(50 * NSEC_PER_USEC)
#define CHECK_NS		(250 * NSEC_PER_MSEC)
/* While a block's health or window is unknown, look for a busy moment this often. */
#define JUDGE_NS		(20 * NSEC_PER_MSEC)
/* MES gives a process the GPU for this long, and may then give its VMID to another. */
#define SCAN_NS			(10 * NSEC_PER_MSEC)
/* While a filter loses time to a trial or a lookup, see this often whether that can end. */
#define FILTER_WAIT_NS		(2 * NSEC_PER_MSEC)
/* Counts that a filter discards go back to the last update, so make that this recent. */
#define FILTERED_NS		(50 * NSEC_PER_MSEC)

/**
 * struct jobs - what is to be done in one round
 * @blocks: the blocks to poll
 * @update: update every total of @blocks
 * @filtered: failing @update, the blocks whose totals to update all the same
 * @check: verify the registers of @blocks, and judge them all
 * @judge: failing @check, the blocks to judge
 * @watch: and those whose windows to look at
 */
struct jobs {
	u64 blocks;
	bool update;
	u64 filtered;
	bool check;
	u64 judge;
	u64 watch;
};

static void plan_looks(struct gl2_counters *c, struct gl2_round *round, struct jobs *jobs)
{
	u64 unknown = 0, unsettled = 0;
	struct gl2_block *block;

	gl2_for_each_block(block, c, c->blocks.open) {
		if (block->health.state == GL2_HEALTH_UNKNOWN)
			unknown |= gl2_block_bit(block);
		if (gl2_window_is_unsettled(block))
			unsettled |= gl2_block_bit(block);
	}
	if ((unknown || unsettled) && gl2_deadline_due(&c->poll.judge, round, JUDGE_NS)) {
		jobs->judge = unknown;
		jobs->watch = unsettled;
	}
}

static struct jobs plan_jobs(struct gl2_counters *c, struct gl2_round *round)
{
	struct jobs jobs = { .blocks = c->blocks.open };

	jobs.check = gl2_deadline_due(&c->poll.check, round, CHECK_NS);
	/* A check needs an update, so keep the two in step. */
	if (jobs.check)
		gl2_deadline_disarm(&c->poll.update);
	jobs.update = gl2_deadline_due(&c->poll.update, round, UPDATE_NS);
	if (gl2_filter_may_discard(c) && gl2_deadline_due(&c->poll.filtered, round, FILTERED_NS))
		jobs.filtered = gl2_masked_blocks(c);
	plan_looks(c, round, &jobs);
	return jobs;
}

static bool awaits_trial(const struct gl2_mask *mask)
{
	return mask->state == GL2_MASK_ON_TRIAL ||
	       (mask->state == GL2_MASK_UNCHECKED && gl2_mask_untried(mask));
}

/* Following a filter takes register accesses only if it is a process, or has changed. */
static bool filter_is_due(struct gl2_counters *c, struct gl2_round *round)
{
	return !c->mask.filter.process || gl2_deadline_due(&c->poll.scan, round, SCAN_NS) ||
	       gl2_turn_differs(c) || c->mask.state == GL2_MASK_SETTLING || c->process.undecided;
}

/* Call before the updates of a round, which then give new baselines to what has been dropped. */
static void poll_filter_unlocked(struct gl2_counters *c, struct gl2_round *round)
{
	unsigned long flags = gl2_lock(c->gpu);
	bool try;

	if (filter_is_due(c, round))
		gl2_filter_catch_up(c);
	try = awaits_trial(&c->mask);
	gl2_unlock(c->gpu, flags);

	if (try && mutex_trylock(&c->probe_mutex)) {
		gl2_try_masks_unlocked(c);
		mutex_unlock(&c->probe_mutex);
	}

	flags = gl2_lock(c->gpu);
	if (c->mask.filter.process)
		round->next = min(round->next, c->poll.scan.at);
	if (awaits_trial(&c->mask) || c->process.undecided)
		round->next = min(round->next, gl2_now() + FILTER_WAIT_NS);
	if (c->mask.state == GL2_MASK_SETTLING && gl2_claimed(c))
		round->next = min(round->next, c->mask.settled_at);
	gl2_unlock(c->gpu, flags);
}

/* The 32-bit counters that must be updated in this round, or they could overflow. */
static unsigned long counters_due(struct gl2_block *block, struct gl2_round *round)
{
	unsigned long fast = gl2_block_in_use(block), due = 0;
	unsigned int n;

	for_each_set_bit(n, &fast, GL2_MAX_COUNTERS)
		if (block->counter[n].programmed.flags & GL2_SLOW)
			__clear_bit(n, &fast);

	if (gl2_deadline_due(&block->poll_slow, round, POLL_SLOW_NS))
		due = GL2_EVERY_COUNTER;
	/* While this deadline is disarmed, the next fast event to start wakes the thread. */
	if (!fast)
		gl2_deadline_disarm(&block->poll_fast);
	else if (gl2_deadline_due(&block->poll_fast, round, POLL_FAST_NS))
		due |= fast;
	return due;
}

static void poll_block_unlocked(struct gl2_counters *c, struct gl2_block *block,
				struct gl2_round *round, bool every_counter)
{
	unsigned long counters = every_counter ? GL2_EVERY_COUNTER : 0, flags;

	if (gl2_is_32_bit(block->desc)) {
		flags = gl2_lock(c->gpu);
		counters |= counters_due(block, round);
		gl2_unlock(c->gpu, flags);
	}
	if (counters)
		gl2_refresh_unlocked(c, block, counters);
	if (counters && block->desc->style)
		gl2_clear_half_full_unlocked(c, block);
}

/* The lease thread must not sleep.  If an open is probing, these blocks wait for the next round. */
static bool try_to_judge_unlocked(struct gl2_counters *c, u64 judged, u64 watched)
{
	if (!mutex_trylock(&c->probe_mutex))
		return false;
	gl2_judge_unlocked(c, judged);
	gl2_watch_unlocked(c, watched);
	mutex_unlock(&c->probe_mutex);
	return true;
}

static void check_unlocked(struct gl2_counters *c, u64 blocks, u64 began)
{
	struct gl2_block *block;
	u64 unverified = blocks;
	unsigned long flags;

	gl2_for_each_block(block, c, blocks)
		gl2_check_stale_unlocked(c, block);

	/* Updates read back only their own selects, and a profiler may have changed the enables. */
	do {
		u64 piece = gl2_setup_next_piece(c, &unverified);

		flags = gl2_lock(c->gpu);
		if (gl2_ready(c))
			gl2_claim_check(c, gl2_setup_verify(c, piece));
		gl2_unlock(c->gpu, flags);
	} while (unverified);

	if (!try_to_judge_unlocked(c, blocks, blocks))
		return;

	flags = gl2_lock(c->gpu);
	gl2_health_note_check(c, began);
	gl2_unlock(c->gpu, flags);
}

/* Do every job that is due.  Returns when the next one is. */
u64 gl2_poll_unlocked(struct gl2_counters *c)
{
	struct gl2_round round = { .now = gl2_now(), .next = U64_MAX };
	unsigned long flags = gl2_lock(c->gpu);
	struct gl2_block *block;
	struct jobs jobs = {};

	gl2_health_follow_level(c);
	gl2_follow_yield(c);
	if (c->blocks.events && !gl2_claimed(c))
		gl2_claim_retry(c, &round);
	if (c->mask.state != GL2_MASK_WIDE || gl2_turn_differs(c)) {
		gl2_unlock(c->gpu, flags);
		poll_filter_unlocked(c, &round);
		flags = gl2_lock(c->gpu);
	}
	if (c->blocks.events && gl2_claimed(c))
		jobs = plan_jobs(c, &round);
	gl2_unlock(c->gpu, flags);

	/* A new select may reset every counter, so all are written before any total is updated. */
	gl2_for_each_block(block, c, jobs.blocks)
		gl2_program_unlocked(c, block);
	gl2_for_each_block(block, c, jobs.blocks)
		poll_block_unlocked(c, block, &round,
				    jobs.update || jobs.filtered & gl2_block_bit(block));
	if (jobs.update)
		c->poll.updated_at = gl2_now();

	if (jobs.check)
		check_unlocked(c, jobs.blocks, round.now);
	else if (jobs.judge || jobs.watch)
		try_to_judge_unlocked(c, jobs.judge, jobs.watch);

	/* A doubt that this round has raised must not wait for the next check. */
	if (jobs.blocks) {
		flags = gl2_lock(c->gpu);
		plan_looks(c, &round, &jobs);
		gl2_unlock(c->gpu, flags);
	}

	gl2_log_flush(c->gpu);
	return round.next;
}

/* Reads, and events that start or stop, make do with this update until the lease is back. */
void gl2_poll_before_yield_unlocked(struct gl2_counters *c)
{
	u64 now = gl2_now();
	unsigned long flags;

	if (now - c->poll.updated_at < FRESH_NS)
		return;

	flags = gl2_lock(c->gpu);
	gl2_filter_follow(c);
	gl2_deadline_arm(&c->poll.update, now + UPDATE_NS);
	gl2_unlock(c->gpu, flags);
	gl2_refresh_all_unlocked(c);
	c->poll.updated_at = gl2_now();
}
