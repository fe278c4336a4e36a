// SPDX-License-Identifier: GPL-2.0
/*
 * The bit that runs the perfmon clock, which we share with amdgpu.
 *
 * amdgpu turns the clock on when it enters a profile level, and off when it leaves one.
 * A profiler can make it do both between two of our looks, which leaves no trace in the
 * registers or in amdgpu's data.  amdgpu's own tracepoint shows the write.
 */
#include <linux/module.h>
#include <linux/tracepoint.h>

#include "binding/host.h"

/* @pci_device_id is the same for cards of one model, so the level's mutex tells them apart. */
static void on_register_write(void *data, unsigned int pci_device_id, u32 offset, u32 value)
{
	struct gl2_host *host = data;

	if (offset == gl2_bar_offset(host, RLC_CGTT_MGCG_OVERRIDE) &&
	    !(value & RLC_PERFMON_CLOCK_STATE) && mutex_is_locked(host->level_mutex) &&
	    gl2_host_at_profile_level(host))
		atomic_inc(&host->clock.stops);
}

/* The probe's prototype cannot be checked, and with kCFI a wrong one would be fatal. */
static struct tracepoint *find_tracepoint(struct module *amdgpu)
{
#if defined(CONFIG_TRACEPOINTS) && !defined(CONFIG_CFI) && !defined(CONFIG_CFI_CLANG)
	unsigned int i;

	for (i = 0; i < amdgpu->num_tracepoints; i++) {
		struct tracepoint *tp = tracepoint_ptr_deref(&amdgpu->tracepoints_ptrs[i]);

		if (!strcmp(tp->name, "amdgpu_device_wreg"))
			return tp;
	}
#endif
	return NULL;
}

void gl2_clock_hook_init(struct gl2_host *host, struct module *amdgpu)
{
	gl2_hook_init(&host->clock.hook, find_tracepoint(amdgpu), on_register_write, host);
}

/* How often amdgpu has been seen to turn the clock off, while the host was hooked. */
unsigned int gl2_host_clock_stops(const struct gl2_host *host)
{
	return atomic_read(&host->clock.stops);
}

/**
 * gl2_host_set_clock() - turn the perfmon clock on or off
 * @host: a locked host that is in reach
 * @on: which.  The clock is never turned off at a profile level, where amdgpu needs it
 * @took: after a write, whether the bit then read as it was written
 *
 * amdgpu rewrites the register when the performance level changes, and records the level
 * only afterwards, so both the test and the write need the level's mutex.  We only try
 * for that mutex, because amdgpu may take it inside the reset lock or around it.
 *
 * Return: 1 if the bit was written, 0 if there was no need, -EBUSY or -EIO.
 */
int gl2_host_set_clock(struct gl2_host *host, bool on, enum gl2_answer *took)
{
	int ret = 0;
	u32 value;

	*took = GL2_UNTESTED;
	if (!mutex_trylock(host->level_mutex))
		return -EBUSY;

	value = gl2_host_read(host, RLC_CGTT_MGCG_OVERRIDE);
	if (value == U32_MAX) {
		ret = -EIO;
	} else if (on != !!(value & RLC_PERFMON_CLOCK_STATE) &&
		   (on || !gl2_host_at_profile_level(host))) {
		gl2_host_write(host, RLC_CGTT_MGCG_OVERRIDE, value ^ RLC_PERFMON_CLOCK_STATE);
		/* The write must land before amdgpu can next read, or allow GFXOFF. */
		value = gl2_host_read(host, RLC_CGTT_MGCG_OVERRIDE);
		if (value != U32_MAX)
			*took = on == !!(value & RLC_PERFMON_CLOCK_STATE) ? GL2_YES : GL2_NO;
		ret = 1;
	}
	mutex_unlock(host->level_mutex);
	return ret;
}
