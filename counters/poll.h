/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_POLL_H
#define GL2_POLL_H

#include "counters/deadline.h"

struct gl2_counters;

/**
 * struct gl2_poll - the lease thread's jobs for all of a GPU's blocks
 * @update: the next update of every total
 * @check: the next check of the registers and of every open block's health
 * @judge: the next look for a busy moment, in blocks whose health or window is unknown
 * @scan: the next scan of the VMIDs of a filtered process
 * @filtered: the next update of totals that a filter may have to discard
 * @updated_at: when the thread last finished updating every total
 */
struct gl2_poll {
	struct gl2_deadline update;
	struct gl2_deadline check;
	struct gl2_deadline judge;
	struct gl2_deadline scan;
	struct gl2_deadline filtered;
	u64 updated_at;
};

u64 gl2_poll_unlocked(struct gl2_counters *c);
void gl2_poll_before_yield_unlocked(struct gl2_counters *c);

#endif
