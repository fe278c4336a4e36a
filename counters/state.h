/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that is known of one GPU's counters, for the files of counters/ alone.
 *
 * The GPU's lock guards whatever can change.  A function that takes that lock itself is
 * declared in counters.h, is a callback of the lease, or ends in _unlocked.
 *
 * The files that access registers for the others (saved_reg.c, enables.c, control.c,
 * selects.c, setup.c and read.c) return what happened, as do mask.c and process.c.  Their
 * callers change the claim and record lost time:
 *
 * -EBUSY	another profiler has changed the registers
 * -EIO		the GPU does not answer, or what it answers cannot be confirmed
 * -ECOMM	the GPU answers but ignores writes, and so may have ignored earlier strobes
 * -EAGAIN	nothing is wrong, but nothing was learnt
 */
#ifndef GL2_COUNTERS_STATE_H
#define GL2_COUNTERS_STATE_H

#include "counters/blocks.h"
#include "counters/claim.h"
#include "counters/enables.h"
#include "counters/event.h"
#include "counters/lost.h"
#include "counters/mask.h"
#include "counters/mask_trial.h"
#include "counters/poll.h"
#include "counters/process.h"
#include "counters/read_set.h"
#include "counters/reselect.h"
#include "counters/turn.h"

/**
 * struct gl2_counters - one GPU's counters, as a container of structs that other files own
 * @gpu: the GPU
 * @client: on the GPU's lease
 * @catalog: the chip's events
 * @chip_blocks: the set of blocks that the chip has
 * @windowed_blocks: those of them that are windowed
 * @unverified: the blocks that are next to be verified while the counters are not claimed
 * @blocks: those that have been used
 * @enables: the registers that all blocks depend on
 * @claim: whether the counters are ours
 * @health: which blocks are gated
 * @windows: which windows were found open or closed
 * @reselect: what it takes to change a select on this GPU
 * @turn: which filter the scheduled events have
 * @mask: the masks of VMIDs, which follow @turn
 * @trial: whether those masks work
 * @process: the VMIDs of the process that the masks are for
 * @batch: the events that perf has added or deleted since the last commit
 * @poll: when the lease thread next does each of its jobs
 * @lost: time that was not counted
 * @probe_mutex: allows one probe at a time.  It is outside the GPU's lock, and the lease
 *	thread only tries it
 * @starting: room for the read set of the events that start in a commit
 * @scratch: room for any other read set of several blocks, within one hold of the lock
 */
struct gl2_counters {
	struct gl2_gpu *gpu;
	struct gl2_client client;
	struct gl2_catalog catalog;
	u64 chip_blocks;
	u64 windowed_blocks;
	u64 unverified;
	struct gl2_blocks blocks;
	struct gl2_enables enables;
	struct gl2_claim claim;
	struct gl2_gpu_health health;
	struct gl2_gpu_windows windows;
	struct gl2_reselect reselect;
	struct gl2_turn turn;
	struct gl2_mask mask;
	struct gl2_mask_trial trial;
	struct gl2_process process;
	struct gl2_batch batch;
	struct gl2_poll poll;
	struct gl2_lost lost;
	struct mutex probe_mutex;	/* held while a block is judged */
	struct gl2_read_part starting[GL2_NR_BLOCKS];
	struct gl2_read_part scratch[GL2_NR_BLOCKS];
};

static inline bool gl2_claimed(struct gl2_counters *c)
{
	gl2_assert_locked(c->gpu);
	return c->claim.state == GL2_CLAIM_COUNTING;
}

/* May the counters be programmed and read now? */
static inline bool gl2_ready(struct gl2_counters *c)
{
	return gl2_claimed(c) && gl2_lease_usable(c->gpu);
}

/* GRBM always exists, because its count of clocks serves several tests. */
static inline struct gl2_block *gl2_grbm(struct gl2_counters *c)
{
	return c->blocks.block[GL2_GRBM];
}

#endif
