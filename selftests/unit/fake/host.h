/* SPDX-License-Identifier: GPL-2.0 */
/* A fake amdgpu, behind binding/binding.h.  It ends the test if the lease's rules are broken. */
#ifndef FAKE_HOST_H
#define FAKE_HOST_H

#include "gpu/gpu.h"

enum fake_level { FAKE_AUTO, FAKE_HIGH, FAKE_PROFILE };

/**
 * struct fake_amdgpu - the driver.  A test may change any member from @outage on
 * @user: the module's GPU, whose lock and lease every register access must have
 * @awake: the module holds a runtime PM reference
 * @gfx_on: the module holds GFXOFF off
 * @locked: the lease thread has amdgpu's locks
 * @turns: how often it has taken them
 * @wanted_ns: if not 0, a task waits for the locks, and will keep them for so long
 * @level: the performance level
 * @outage: why the GPU must not be touched
 * @asleep: the GPU is in runtime suspend unless @awake
 * @will_not_wake: runtime resume fails
 * @reset_lock_taken: amdgpu has the reset lock for some lesser purpose
 * @level_mutex_taken: amdgpu is changing the performance level
 * @clock_bit_stuck: the perfmon clock's bit ignores the module's writes
 * @no_tracepoint: a waiter does not wake the lease thread
 * @kfd_profiler: a process holds KFD's profiler lock
 */
struct fake_amdgpu {
	struct gl2_gpu *user;
	bool awake;
	bool gfx_on;
	bool locked;
	unsigned int turns;
	u64 wanted_ns;
	enum fake_level level;

	enum gl2_outage outage;
	bool asleep;
	bool will_not_wake;
	bool reset_lock_taken;
	bool level_mutex_taken;
	bool clock_bit_stuck;
	bool no_tracepoint;
	bool kfd_profiler;
};

extern struct fake_amdgpu amdgpu;

/* A task asks for the locks.  Returns, with how long that took, once the task has them for @ns. */
u64 fake_take_locks(u64 ns);
/* As a write to power_dpm_force_performance_level. */
void fake_set_level(enum fake_level level);

#endif
