// SPDX-License-Identifier: GPL-2.0
/*
 * What the counters need in order to run: a GPU that is awake, a graphics core
 * out of GFXOFF, and the perfmon clock.  No frequency is ever pinned.
 */
#include <linux/pci.h>
#include <linux/pm_runtime.h>

#include "binding/symbols.h"
#include "binding/power.h"

int gl2_power_wake(struct gl2_power *power, struct gl2_device *dev)
{
	int err = power->awake ? 0 : pm_runtime_resume_and_get(&dev->pdev->dev);

	power->awake = !err;
	return err;
}

/* Needs no reset lock: amdgpu only schedules GFXOFF, and holds it off itself in a reset. */
static void release_gfx(struct gl2_power *power, struct gl2_device *dev)
{
	if (power->bars_gfx_off && gl2_device_gfx_off_barred(dev))
		gl2_driver_allow_gfx_off(dev->amdgpu.adev, true);
	power->bars_gfx_off = false;
}

/**
 * gl2_power_enter() - make it safe to touch the registers of a GPU that is awake
 * @power: gains a hold on GFXOFF, kept until gl2_power_release()
 * @dev: the GPU
 *
 * Never waits for a reset, and holds one off until gl2_power_leave().
 *
 * Return: GL2_OK on success; GL2_AGAIN if amdgpu has the reset lock for
 * some lesser purpose; otherwise why the GPU is out of reach.
 */
enum gl2_status gl2_power_enter(struct gl2_power *power, struct gl2_device *dev)
{
	enum gl2_status outage;

	if (!down_read_trylock(dev->reset_sem))
		return gl2_device_outage(dev) ?: GL2_AGAIN;

	outage = gl2_device_outage(dev);
	if (!outage) {
		if (!power->bars_gfx_off || !gl2_device_gfx_off_barred(dev))
			gl2_driver_allow_gfx_off(dev->amdgpu.adev, false);
		power->bars_gfx_off = true;

		if (gl2_device_gfx_on(dev))
			return GL2_OK;

		/*
		 * The firmware refused, and amdgpu counted our hold all the same.  While
		 * it stands, amdgpu would not ask again before its own accesses.
		 */
		release_gfx(power, dev);
		outage = GL2_UNRESPONSIVE;
	}
	up_read(dev->reset_sem);
	return outage;
}

void gl2_power_leave(struct gl2_device *dev)
{
	up_read(dev->reset_sem);
}

void gl2_power_release(struct gl2_power *power, struct gl2_device *dev)
{
	release_gfx(power, dev);
	if (power->awake) {
		pm_runtime_mark_last_busy(&dev->pdev->dev);
		pm_runtime_put_autosuspend(&dev->pdev->dev);
	}
	power->awake = false;
}

/*
 * amdgpu rewrites this register when the performance level changes, and records
 * the level only afterwards, so both the test and the write need its lock.  We
 * only try for it: amdgpu may take it inside the reset lock or around it.
 */
static int set_clock(struct gl2_power *power, struct gl2_device *dev, bool on)
{
	int changed = 0;
	u32 value;

	if (!mutex_trylock(dev->level_mutex))
		return -EBUSY;

	value = gl2_read(dev, RLC_CGTT_MGCG_OVERRIDE);
	if (value == U32_MAX) {
		changed = -EIO;
	} else if (on != !!(value & RLC_PERFMON_CLOCK_STATE) &&
		   (on || !gl2_device_profile_level(dev))) {
		gl2_write(dev, RLC_CGTT_MGCG_OVERRIDE, value ^ RLC_PERFMON_CLOCK_STATE);
		/* The write must land before amdgpu can next read, or allow GFXOFF. */
		value = gl2_read(dev, RLC_CGTT_MGCG_OVERRIDE);
		if (on && value != U32_MAX && power->clock_bit_sets == GL2_UNTESTED)
			WRITE_ONCE(power->clock_bit_sets,
				   value & RLC_PERFMON_CLOCK_STATE ? GL2_YES : GL2_NO);
		changed = power->clock_bit_sets != GL2_NO;
	}
	mutex_unlock(dev->level_mutex);
	return changed;
}

/*
 * Returns 1 if the clock was off and is on now, 0 if nothing changed, -EBUSY or -EIO.
 * A bit that would not set is left alone: the probes show whether the counters run.
 */
int gl2_clock_keep(struct gl2_power *power, struct gl2_device *dev)
{
	int changed = power->clock_bit_sets == GL2_NO ? 0 : set_clock(power, dev, true);

	power->clock_set |= changed > 0;
	return changed;
}

/* Turn the clock off if we turned it on, unless a profile level has come to need it. */
int gl2_clock_restore(struct gl2_power *power, struct gl2_device *dev)
{
	int changed = power->clock_set ? set_clock(power, dev, false) : 0;

	if (changed < 0)
		return changed;
	/* On some chips amdgpu never touches the bit, so a later close must try again. */
	power->clock_set &= gl2_device_profile_level(dev);
	return 0;
}

/* Read registers that need no index, without waking a GPU that sleeps. */
int gl2_power_read_if_awake(struct gl2_device *dev, const u32 *regs, u32 *values, int count)
{
	struct gl2_power power = { .awake = true };
	int err = -EAGAIN;

	pm_runtime_get_noresume(&dev->pdev->dev);
	pm_runtime_barrier(&dev->pdev->dev);
	if (pm_runtime_active(&dev->pdev->dev) && gl2_power_enter(&power, dev) == GL2_OK) {
		while (count--)
			*values++ = gl2_read(dev, *regs++);
		gl2_power_leave(dev);
		err = 0;
	}
	gl2_power_release(&power, dev);
	return err;
}
