/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_MASK_TRIAL_H
#define GL2_MASK_TRIAL_H

#include <linux/types.h>

struct gl2_counters;

/**
 * struct gl2_mask_trial - the progress of trials, under probe_mutex
 * @not_before: after a trial that had no result, when the next may begin
 * @counted_at: when waves were last seen to count under the empty mask
 */
struct gl2_mask_trial {
	u64 not_before;
	u64 counted_at;
};

void gl2_try_masks_unlocked(struct gl2_counters *c);

#endif
