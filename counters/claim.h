/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_CLAIM_H
#define GL2_CLAIM_H

#include "counters/deadline.h"
#include "gpu/gpu.h"

struct gl2_counters;

/* Are the counters ours?  In each state after GL2_CLAIM_COUNTING, all time is lost. */
enum gl2_claim_state {
	GL2_CLAIM_IDLE,		/* we have not taken the counters, or have given them back */
	GL2_CLAIM_COUNTING,	/* they run with our registers */
	GL2_CLAIM_PREEMPTED,	/* another profiler has them */
	GL2_CLAIM_UNRESPONSIVE,	/* the GPU does not answer as it should */
	GL2_CLAIM_RESETTING,	/* amdgpu is resetting the GPU */
	GL2_CLAIM_SUSPENDED,	/* the GPU or the system is suspended */
	GL2_CLAIM_UNBOUND,	/* amdgpu has let go of the GPU */
};

/**
 * struct gl2_claim - our hold on a GPU's counters
 * @state: whether we have them, or why not
 * @retry: when next to try to take them
 * @foreign: while preempted, when next to look whether the other profiler is still there
 * @yield_lost: the blocks for which the present yield is being recorded as lost
 */
struct gl2_claim {
	enum gl2_claim_state state;
	struct gl2_deadline retry;
	struct gl2_deadline foreign;
	u64 yield_lost;
};

int gl2_claim_take(struct gl2_counters *c, bool takeover);
void gl2_claim_retry(struct gl2_counters *c, struct gl2_round *round);
void gl2_claim_give_back_unlocked(struct gl2_counters *c);
int gl2_claim_check(struct gl2_counters *c, int err);
void gl2_claim_outage(struct gl2_counters *c, enum gl2_outage outage);
enum gl2_claim_state gl2_claim_state_in(enum gl2_outage outage);

/* Losses that show without a look at the registers. */
void gl2_follow_outage(struct gl2_counters *c);
void gl2_follow_clock(struct gl2_counters *c);
void gl2_follow_yield(struct gl2_counters *c);
bool gl2_in_long_yield(struct gl2_counters *c);

#endif
