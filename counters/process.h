/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_PROCESS_H
#define GL2_PROCESS_H

#include "hw/regs.h"

struct gl2_counters;

/**
 * struct gl2_process - what is known of the VMIDs of the process whose filter has the turn
 * @pasid: by VMID, the last PASID whose owner was known
 * @complete_until: up to this time, the process had no VMID that its mask lacked
 * @others: the VMIDs that the last scan found not to be the process's
 * @others_as_of: when their owners had been looked up
 * @scanned_at: when the last scan began
 * @left_at: when a scan last found that the process had left a VMID; 0 if none has
 * @moving_until: up to this time, VMIDs are expected to change hands; this outlasts a turn
 * @scanned: there has been a scan in this turn
 * @undecided: the last scan met a PASID that has yet to be looked up
 */
struct gl2_process {
	u16 pasid[GL2_VMIDS];
	u64 complete_until;
	u16 others;
	u64 others_as_of;
	u64 scanned_at;
	u64 left_at;
	u64 moving_until;
	bool scanned;
	bool undecided;
};

/* With the lock, while gl2_ready() holds and the filter is a process.  These return 0 or -EIO. */
int gl2_process_scan(struct gl2_counters *c);
int gl2_process_confirm(struct gl2_counters *c);

void gl2_process_begin_turn(struct gl2_counters *c);
void gl2_process_lose_undecided(struct gl2_counters *c);

#endif
