// SPDX-License-Identifier: GPL-2.0
/*
 * What the registers need in order to answer: a GPU that is awake and not being reset,
 * and a graphics core out of GFXOFF.  No frequency is ever pinned.
 */
#include <linux/pci.h>
#include <linux/pm_runtime.h>

#include "binding/state.h"
#include "binding/symbols.h"

/* Wake the GPU, and keep it awake until gl2_host_power_down().  May be repeated. */
int gl2_host_power_up(struct gl2_host *host)
{
	int err = host->power.awake ? 0 : pm_runtime_resume_and_get(&host->pdev->dev);

	host->power.awake = !err;
	return err;
}

/* Needs no reset lock: amdgpu only schedules GFXOFF, and holds it off itself in a reset. */
static void allow_gfx_off(struct gl2_host *host)
{
	if (host->power.bars_gfx_off && gl2_gfx_off_barred(host))
		gl2_driver_allow_gfx_off(host->amdgpu.adev, true);
	host->power.bars_gfx_off = false;
}

/* Drop the runtime PM reference and the hold on GFXOFF, whichever we have. */
void gl2_host_power_down(struct gl2_host *host)
{
	allow_gfx_off(host);
	if (host->power.awake) {
		pm_runtime_mark_last_busy(&host->pdev->dev);
		pm_runtime_put_autosuspend(&host->pdev->dev);
	}
	host->power.awake = false;
}

/* Without a hold on GFXOFF, nothing that we wrote to the registers can be relied on. */
bool gl2_host_holds_gfx_on(const struct gl2_host *host)
{
	return host->power.bars_gfx_off;
}

/**
 * gl2_power_enter() - make it safe to touch the registers of a GPU that is awake
 * @host: gains a hold on GFXOFF, which lasts until gl2_host_power_down()
 * @outage: set to the cause of -EIO
 *
 * Never waits for a reset, and holds one off until gl2_power_leave().
 *
 * Return: 0; -EAGAIN if amdgpu has the reset lock for some lesser purpose; or -EIO.
 */
int gl2_power_enter(struct gl2_host *host, enum gl2_outage *outage)
{
	if (!down_read_trylock(host->reset_sem)) {
		*outage = gl2_host_outage(host);
		return *outage ? -EIO : -EAGAIN;
	}

	*outage = gl2_host_outage(host);
	if (!*outage) {
		if (!host->power.bars_gfx_off || !gl2_gfx_off_barred(host))
			gl2_driver_allow_gfx_off(host->amdgpu.adev, false);
		host->power.bars_gfx_off = true;

		if (gl2_gfx_is_on(host))
			return 0;

		/*
		 * The firmware refused, and amdgpu counted our hold all the same.  While
		 * the hold stands, amdgpu would not ask again before its own accesses.
		 */
		allow_gfx_off(host);
		*outage = GL2_OUTAGE_UNRESPONSIVE;
	}
	up_read(host->reset_sem);
	return -EIO;
}

void gl2_power_leave(struct gl2_host *host)
{
	up_read(host->reset_sem);
}

/*
 * Read registers that need no index, before any lease thread has the host.
 * Returns -EAGAIN for a GPU that sleeps, and leaves it asleep.
 */
int gl2_host_read_if_awake(struct gl2_host *host, const u32 *regs, u32 *values, int count)
{
	struct device *dev = &host->pdev->dev;
	enum gl2_outage outage;
	int err = -EAGAIN;

	pm_runtime_get_noresume(dev);
	host->power.awake = true;
	pm_runtime_barrier(dev);
	if (pm_runtime_active(dev) && !gl2_power_enter(host, &outage)) {
		while (count--)
			*values++ = gl2_host_read(host, *regs++);
		gl2_power_leave(host);
		err = 0;
	}
	gl2_host_power_down(host);
	return err;
}
