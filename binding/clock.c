// SPDX-License-Identifier: GPL-2.0
/*
 * amdgpu turns the perfmon clock off when it leaves a profile level, and on when it enters
 * one.  A profiler can make it do both between two of the keeper's looks, which leaves no
 * trace in the registers or in amdgpu's data.  amdgpu's own tracepoint shows the write.
 */
#include <linux/module.h>
#include <linux/tracepoint.h>

#include "binding/power.h"

/* The first argument is the same for cards of one model, so the level's mutex tells them apart. */
static void on_register_write(void *data, unsigned int pci_device_id, u32 offset, u32 value)
{
	struct gl2_device *dev = data;

	if (offset == gl2_device_offset(dev, RLC_CGTT_MGCG_OVERRIDE) &&
	    !(value & RLC_PERFMON_CLOCK_STATE) && mutex_is_locked(dev->level_mutex) &&
	    gl2_device_profile_level(dev))
		atomic_inc(&dev->clock_watch.stops);
}

/* This takes the CPU hotplug lock, which perf's callers must not wait for: hence the work item. */
static void update_probe(struct work_struct *work)
{
	struct gl2_device *dev = container_of(work, struct gl2_device, clock_watch.update);
	struct gl2_clock_watch *watch = &dev->clock_watch;
	struct tracepoint *tp = watch->tracepoint;
	bool wanted = READ_ONCE(watch->wanted);

	if (!IS_ENABLED(CONFIG_TRACEPOINTS) || !tp || wanted == watch->active)
		return;
	if (wanted) {
		watch->active = !tracepoint_probe_register(tp, on_register_write, dev);
	} else {
		tracepoint_probe_unregister(tp, on_register_write, dev);
		watch->active = false;
	}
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

/* @watch is that of a struct gl2_device. */
void gl2_clock_watch_init(struct gl2_clock_watch *watch, struct module *amdgpu)
{
	INIT_WORK(&watch->update, update_probe);
	watch->tracepoint = find_tracepoint(amdgpu);
}

void gl2_clock_watch_set(struct gl2_clock_watch *watch, bool wanted)
{
	WRITE_ONCE(watch->wanted, wanted);
	schedule_work(&watch->update);
}

/* The watch must have been stopped, if it was started.  amdgpu can be unloaded afterwards. */
void gl2_clock_watch_destroy(struct gl2_clock_watch *watch)
{
	flush_work(&watch->update);
	tracepoint_synchronize_unregister();
}
