/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_DEVICE_H
#define GL2_DEVICE_H

#include <linux/io.h>

#include "binding/clock.h"
#include "binding/validate.h"

struct pci_dev;

enum gl2_status {
	GL2_OK,
	GL2_AGAIN,

	/* Faults, which the status file shows too. */
	GL2_PREEMPTED,
	GL2_UNRESPONSIVE,
	GL2_RESETTING,
	GL2_SUSPENDED,
	GL2_UNBOUND,

	/* What it shows without one. */
	GL2_IDLE,
	GL2_COUNTING,
	GL2_GATED,
};

/* What a test on the device has shown of a behaviour that no driver of AMD's relies on. */
enum gl2_answer {
	GL2_UNTESTED,
	GL2_YES,
	GL2_NO,
};

/**
 * struct gl2_device - a GPU, for as long as amdgpu is bound to it
 * @pdev: its PCI device
 * @amdgpu: what amdgpu knows of it
 * @mmio: our own mapping of its registers; amdgpu may drop its own while still bound
 * @index_mutex: amdgpu's lock for GRBM_GFX_INDEX
 * @queue_reset_mutex: taken in place of @index_mutex by a queue reset; may be NULL
 * @level_mutex: amdgpu holds this while it changes the performance level
 * @reset_sem: amdgpu holds this for writing during a reset
 * @clock_watch: sees amdgpu turn the perfmon clock off
 */
struct gl2_device {
	struct pci_dev *pdev;
	struct gl2_amdgpu amdgpu;
	u32 __iomem *mmio;
	struct mutex *index_mutex;		/* inside @reset_sem */
	struct mutex *queue_reset_mutex;	/* only ever tried */
	struct mutex *level_mutex;		/* only ever tried */
	struct rw_semaphore *reset_sem;
	struct gl2_clock_watch clock_watch;
};

struct gl2_device *gl2_device_create(struct pci_dev *pdev, bool (*supported)(u32 gc_version),
				     struct gl2_reason *reason);
void gl2_device_destroy(struct gl2_device *dev);

enum gl2_status gl2_device_outage(const struct gl2_device *dev);
bool gl2_device_gfx_off_barred(const struct gl2_device *dev);
bool gl2_device_gfx_on(const struct gl2_device *dev);
u32 gl2_device_level(const struct gl2_device *dev);
bool gl2_device_profile_level(const struct gl2_device *dev);
bool gl2_device_has_profiler(const struct gl2_device *dev);

/* A register's dword offset in the BAR. */
static inline u32 gl2_device_offset(const struct gl2_device *dev, u32 reg)
{
	return dev->amdgpu.base[reg >> 16] + (reg & 0xffff);
}

/* Outside binding/, these two are legal only while gl2_lease_usable(). */
u32 gl2_read(const struct gl2_device *dev, u32 reg);
void gl2_write(const struct gl2_device *dev, u32 reg, u32 value);

#endif
