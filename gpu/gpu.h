/* SPDX-License-Identifier: GPL-2.0 */
/* One GPU, and all that its PMUs share. */
#ifndef GL2_GPU_H
#define GL2_GPU_H

#include <linux/timekeeping.h>

#include "binding/binding.h"
#include "gpu/clock.h"
#include "gpu/harvest.h"
#include "gpu/index.h"
#include "gpu/lease.h"
#include "gpu/lock.h"
#include "gpu/log.h"
#include "gpu/owners.h"
#include "gpu/perfmon.h"

/**
 * struct gl2_gpu - one GPU, which outlives amdgpu's binding to it
 * @address: the PCI address
 * @chip: which GPU it is
 * @lock: guards the clients' register accesses, and all that the clients can change
 * @lease: the right to use the registers, and the host while there is one
 * @clock: the perfmon clock
 * @harvest: the die, and what is fused off
 * @index: what is known of GRBM_GFX_INDEX
 * @perfmon: the state that all counters share
 * @owners: the processes that use the GPU
 * @log: messages that wait to be printed
 *
 * Each member from @lease on is written only by the file of its name.
 */
struct gl2_gpu {
	char address[sizeof("ffffffff:ff:1f.7")];
	const struct gl2_chip *chip;
	raw_spinlock_t lock;
	struct gl2_lease lease;
	struct gl2_clock clock;
	struct gl2_harvest harvest;
	struct gl2_index index;
	struct gl2_perfmon perfmon;
	struct gl2_owners owners;
	struct gl2_log log;
};

/* Task context.  The caller serialises these for each GPU. */
struct gl2_gpu *gl2_gpu_create(const struct gl2_host *host);
void gl2_gpu_destroy(struct gl2_gpu *gpu);
bool gl2_gpu_matches(const struct gl2_gpu *gpu, const struct gl2_host *host);
bool gl2_gpu_attached_at(const struct gl2_gpu *gpu, const char *address);
int gl2_gpu_attach(struct gl2_gpu *gpu, struct gl2_host *host, struct gl2_reason *reason);
void gl2_gpu_detach(struct gl2_gpu *gpu);

#define gl2_assert_locked(gpu)	lockdep_assert_held(&(gpu)->lock)

/*
 * The clock for all that is done under the GPU's lock.  An event can be read from a
 * tracepoint inside the timekeeper, where ktime_get() would spin for ever: in that
 * read, or in whoever has the lock that the read waits for.
 */
static inline u64 gl2_now(void)
{
	return ktime_get_raw_fast_ns();
}

/* NULL while amdgpu is not bound. */
static inline struct gl2_host *gl2_host_of(const struct gl2_gpu *gpu)
{
	gl2_assert_locked(gpu);
	return gpu->lease.host;
}

/* A register may be used only after gl2_lease_usable(), in the same hold of the lock. */
static inline u32 gl2_read(struct gl2_gpu *gpu, u32 reg)
{
	return gl2_host_read(gl2_host_of(gpu), reg);
}

static inline void gl2_write(struct gl2_gpu *gpu, u32 reg, u32 value)
{
	gl2_host_write(gl2_host_of(gpu), reg, value);
}

/* amdgpu reads GRBM_STATUS too.  That register is all ones only if the device is dead. */
static inline bool gl2_gpu_answers(struct gl2_gpu *gpu)
{
	return gl2_read(gpu, GRBM_STATUS) != U32_MAX;
}

#endif
