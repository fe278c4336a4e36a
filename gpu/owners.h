/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_OWNERS_H
#define GL2_OWNERS_H

#include <linux/irq_work.h>
#include <linux/pid.h>
#include <linux/workqueue.h>

#include "binding/binding.h"

/* More than there are VMIDs, because busy processes take turns on those. */
#define GL2_MAX_OWNERS	64

struct gl2_gpu;

/**
 * struct gl2_owner - the process that has one PASID
 * @pasid: 0 if this entry is free
 * @known: @pasid has been looked up
 * @process: holds a reference; NULL for nobody.  Until @known, an earlier PASID's
 * @used: the value of gl2_owners.uses when this entry was last asked for
 */
struct gl2_owner {
	u16 pasid;
	bool known;
	struct pid *process;
	u64 used;
};

/**
 * struct gl2_owners - the processes of the PASIDs that were met most recently
 * @first_kfd_vmid: as gl2_host_first_kfd_vmid(), when amdgpu was last bound
 * @entry: guarded by the GPU's lock, as are the next three
 * @uses: how often an entry has been asked for
 * @looked_up_at: when the last lookup began
 * @queued: a lookup is on its way
 * @kick: queues @lookup, from whatever context
 * @lookup: looks every entry up
 */
struct gl2_owners {
	unsigned int first_kfd_vmid;
	struct gl2_owner entry[GL2_MAX_OWNERS];
	u64 uses;
	u64 looked_up_at;
	bool queued;
	struct irq_work kick;
	struct work_struct lookup;
};

/* Task context, without the GPU's lock. */
void gl2_owners_init(struct gl2_gpu *gpu);
void gl2_owners_attach(struct gl2_gpu *gpu, const struct gl2_host *host);
void gl2_owners_wait(struct gl2_gpu *gpu);
void gl2_owners_forget_unlocked(struct gl2_gpu *gpu);
struct pid *gl2_process_get(u32 nr);

/* With the GPU's lock.  A process that these give is valid until the lock is dropped. */
bool gl2_owners_available(struct gl2_gpu *gpu);
void gl2_owners_keep_fresh(struct gl2_gpu *gpu);
int gl2_owner_of(struct gl2_gpu *gpu, u16 pasid, struct pid **process);

/* With the GPU's lock and a usable lease. */
int gl2_vmid_pasid(struct gl2_gpu *gpu, unsigned int vmid);
int gl2_owners_scan(struct gl2_gpu *gpu, struct pid *owners[GL2_VMIDS]);

#endif
