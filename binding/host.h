/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_HOST_H
#define GL2_HOST_H

#include "binding/binding.h"
#include "binding/clock.h"
#include "binding/contention.h"
#include "binding/power.h"
#include "binding/validate.h"

/**
 * struct gl2_host - a GPU, for as long as amdgpu is bound to it
 * @pdev: the PCI device
 * @chip: which GPU it is
 * @amdgpu: what amdgpu knows of the GPU
 * @mmio: our own mapping of the registers; amdgpu may drop its own while still bound
 * @index_mutex: amdgpu's lock for GRBM_GFX_INDEX
 * @queue_reset_mutex: taken in place of @index_mutex by a queue reset; may be NULL
 * @level_mutex: amdgpu holds this while it changes the performance level
 * @reset_sem: amdgpu holds this for writing during a reset
 * @power: the references that keep the GPU powered
 * @contention: sees amdgpu start to wait for a lock that we hold
 * @clock: sees amdgpu turn the perfmon clock off
 */
struct gl2_host {
	struct pci_dev *pdev;
	const struct gl2_chip *chip;
	struct gl2_amdgpu amdgpu;
	u32 __iomem *mmio;
	struct mutex *index_mutex;		/* inside @reset_sem */
	struct mutex *queue_reset_mutex;	/* only ever tried */
	struct mutex *level_mutex;		/* only ever tried */
	struct rw_semaphore *reset_sem;
	struct gl2_power power;
	struct gl2_contention contention;
	struct gl2_clock_hook clock;
};

/* The address of a member of @owner, or NULL if this amdgpu has no such member. */
static inline void *gl2_member_of(const struct gl2_host *host, void *owner, enum gl2_member m)
{
	const struct gl2_offset *member = &host->amdgpu.offsets->member[m];

	return owner && member->present ? owner + member->offset : NULL;
}

static inline void *gl2_adev_member(const struct gl2_host *host, enum gl2_member m)
{
	return gl2_member_of(host, host->amdgpu.adev, m);
}

/* A register's dword offset in the BAR. */
static inline u32 gl2_bar_offset(const struct gl2_host *host, u32 reg)
{
	return host->amdgpu.base[GL2_REG_SEGMENT(reg)] + GL2_REG_OFFSET(reg);
}

#endif
