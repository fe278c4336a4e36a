// SPDX-License-Identifier: GPL-2.0
/* Read a GPU's registers, and what amdgpu's data says of its state.  Nothing here sleeps. */
#include <linux/io.h>
#include <linux/pci.h>
#include <linux/uaccess.h>

#include "binding/state.h"

/* Beside a trip across PCIe a call costs nothing, and it lets ftrace show every access. */
noinline u32 gl2_host_read(const struct gl2_host *host, u32 reg)
{
	return readl(host->mmio + gl2_bar_offset(host, reg));
}

noinline void gl2_host_write(const struct gl2_host *host, u32 reg, u32 value)
{
	writel(value, host->mmio + gl2_bar_offset(host, reg));
}

static bool adev_flag(const struct gl2_host *host, enum gl2_member m)
{
	return READ_ONCE(*(bool *)gl2_adev_member(host, m));
}

static u32 adev_u32(const struct gl2_host *host, enum gl2_member m)
{
	return READ_ONCE(*(u32 *)gl2_adev_member(host, m));
}

enum gl2_outage gl2_host_outage(const struct gl2_host *host)
{
	if (atomic_read(gl2_member_of(host, host->amdgpu.reset_domain, GL2_RESET_ACTIVE)))
		return GL2_OUTAGE_RESETTING;
	if (adev_flag(host, GL2_ADEV_IN_SUSPEND))
		return GL2_OUTAGE_SUSPENDED;
	if (adev_flag(host, GL2_ADEV_NO_HW_ACCESS) || pci_channel_offline(host->pdev))
		return GL2_OUTAGE_UNRESPONSIVE;
	return GL2_NO_OUTAGE;
}

/* Does anybody hold GFXOFF off?  A stray write to amdgpu's debugfs can drop our hold. */
bool gl2_gfx_off_barred(const struct gl2_host *host)
{
	return adev_u32(host, GL2_ADEV_GFX_OFF_HOLDS);
}

/* Is the core powered, and sure to stay so for the 100 ms by which amdgpu delays GFXOFF? */
bool gl2_gfx_is_on(const struct gl2_host *host)
{
	return gl2_gfx_off_barred(host) && !adev_flag(host, GL2_ADEV_GFX_OFF_STATE);
}

/* Would the registers answer?  This turns false as soon as a reset waits for our lock. */
bool gl2_host_in_reach(const struct gl2_host *host)
{
	return !gl2_host_outage(host) && gl2_gfx_is_on(host);
}

/* The value of power_dpm_force_performance_level, in amdgpu's own encoding. */
u32 gl2_host_level(const struct gl2_host *host)
{
	return adev_u32(host, GL2_ADEV_LEVEL);
}

/* At a profile level, amdgpu runs the perfmon clock itself. */
bool gl2_host_at_profile_level(const struct gl2_host *host)
{
	return gl2_host_level(host) & host->amdgpu.offsets->profile_levels;
}

static void *follow(void **pointer)
{
	void *value;

	return pointer && !get_kernel_nofault(value, pointer) ? value : NULL;
}

/* Does a process hold KFD's profiler lock?  Never, where KFD has no such lock. */
bool gl2_host_has_profiler(const struct gl2_host *host)
{
	void *kfd = follow(gl2_adev_member(host, GL2_ADEV_KFD));

	return follow(gl2_member_of(host, kfd, GL2_KFD_PROFILER));
}
