// SPDX-License-Identifier: GPL-2.0
/* A GPU that amdgpu is bound to, and what amdgpu's data says of its state. */
#include <linux/pci.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "binding/host.h"
#include "binding/symbols.h"

#define REGISTER_BAR	5

static void *member_of(const struct gl2_device *dev, void *owner, enum gl2_member m)
{
	const struct gl2_offset *place = &dev->amdgpu.offsets->member[m];

	return owner && place->present ? owner + place->offset : NULL;
}

static void *adev_member(const struct gl2_device *dev, enum gl2_member m)
{
	return member_of(dev, dev->amdgpu.adev, m);
}

static bool adev_flag(const struct gl2_device *dev, enum gl2_member m)
{
	return READ_ONCE(*(bool *)adev_member(dev, m));
}

static u32 adev_u32(const struct gl2_device *dev, enum gl2_member m)
{
	return READ_ONCE(*(u32 *)adev_member(dev, m));
}

static int inspect_and_map(struct gl2_device *dev, const struct gl2_offsets *offsets,
			   bool (*supported)(u32 gc_version), struct gl2_reason *reason)
{
	struct gl2_amdgpu *gpu = &dev->amdgpu;
	struct pci_dev *pdev = dev->pdev;
	int err;

	err = gl2_validate_identity(gpu, offsets, pdev, pci_get_drvdata(pdev), reason);
	if (err)
		return err;
	if (!supported(gpu->gc_version))
		return gl2_refuse(reason, "graphics core %u.%u.%u is not supported",
				  gpu->gc_version >> 16, (u8)(gpu->gc_version >> 8),
				  (u8)gpu->gc_version);

	err = gl2_validate_hardware(gpu, pci_resource_len(pdev, REGISTER_BAR), reason);
	if (err)
		return err;

	dev->index_mutex = adev_member(dev, GL2_ADEV_INDEX_MUTEX);
	dev->queue_reset_mutex = adev_member(dev, GL2_ADEV_QUEUE_RESET_MUTEX);
	dev->level_mutex = adev_member(dev, GL2_ADEV_LEVEL_MUTEX);
	dev->reset_sem = member_of(dev, gpu->reset_domain, GL2_RESET_SEM);

	dev->mmio = pci_ioremap_bar(pdev, REGISTER_BAR);
	return dev->mmio ? 0 : gl2_refuse(reason, "cannot map its registers");
}

/**
 * gl2_device_create() - check a GPU and map its registers, without touching them
 * @pdev: a locked device that amdgpu is bound to
 * @supported: says which graphics cores the caller can drive
 * @reason: set on failure
 *
 * Return: the device, to be destroyed before amdgpu unbinds, or NULL.
 */
struct gl2_device *gl2_device_create(struct pci_dev *pdev, bool (*supported)(u32 gc_version),
				     struct gl2_reason *reason)
{
	const struct gl2_offsets *offsets;
	struct gl2_device *dev;

	offsets = gl2_driver_get(pdev->dev.driver->owner, reason);
	if (!offsets)
		return NULL;

	strscpy(reason->text, "out of memory", sizeof(reason->text));
	dev = kzalloc(sizeof(*dev), GFP_KERNEL);
	if (dev) {
		dev->pdev = pdev;
		gl2_clock_watch_init(&dev->clock_watch, pdev->dev.driver->owner);
		if (!inspect_and_map(dev, offsets, supported, reason))
			return dev;
	}
	kfree(dev);
	gl2_driver_put();
	return NULL;
}

void gl2_device_destroy(struct gl2_device *dev)
{
	gl2_clock_watch_destroy(&dev->clock_watch);
	iounmap(dev->mmio);
	kfree(dev);
	gl2_driver_put();
}

static u32 __iomem *register_at(const struct gl2_device *dev, u32 reg)
{
	return dev->mmio + gl2_device_offset(dev, reg);
}

/* Beside a trip across PCIe a call costs nothing, and it lets ftrace show every access. */
noinline u32 gl2_read(const struct gl2_device *dev, u32 reg)
{
	return readl(register_at(dev, reg));
}

noinline void gl2_write(const struct gl2_device *dev, u32 reg, u32 value)
{
	writel(value, register_at(dev, reg));
}

/* Why the GPU must not be touched, or GL2_OK.  Safe in any context. */
enum gl2_status gl2_device_outage(const struct gl2_device *dev)
{
	if (atomic_read(member_of(dev, dev->amdgpu.reset_domain, GL2_RESET_ACTIVE)))
		return GL2_RESETTING;
	if (adev_flag(dev, GL2_ADEV_IN_SUSPEND))
		return GL2_SUSPENDED;
	if (adev_flag(dev, GL2_ADEV_NO_HW_ACCESS) || pci_channel_offline(dev->pdev))
		return GL2_UNRESPONSIVE;
	return GL2_OK;
}

/* Does anybody hold GFXOFF off?  A stray write to amdgpu's debugfs can drop our hold. */
bool gl2_device_gfx_off_barred(const struct gl2_device *dev)
{
	return adev_u32(dev, GL2_ADEV_GFX_OFF_HOLDS);
}

/* Is the core powered, and sure to stay so for the 100 ms by which amdgpu delays GFXOFF? */
bool gl2_device_gfx_on(const struct gl2_device *dev)
{
	return gl2_device_gfx_off_barred(dev) && !adev_flag(dev, GL2_ADEV_GFX_OFF_STATE);
}

/* The value of power_dpm_force_performance_level, in amdgpu's own encoding. */
u32 gl2_device_level(const struct gl2_device *dev)
{
	return adev_u32(dev, GL2_ADEV_LEVEL);
}

bool gl2_device_profile_level(const struct gl2_device *dev)
{
	return gl2_device_level(dev) & dev->amdgpu.offsets->profile_levels;
}

static void *follow(void **pointer)
{
	void *value;

	return pointer && !get_kernel_nofault(value, pointer) ? value : NULL;
}

/* Does a process hold KFD's profiler lock?  Never, where KFD has none. */
bool gl2_device_has_profiler(const struct gl2_device *dev)
{
	return follow(member_of(dev, follow(adev_member(dev, GL2_ADEV_KFD)), GL2_KFD_PROFILER));
}
