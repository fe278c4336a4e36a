// SPDX-License-Identifier: GPL-2.0
/* Take amdgpu's reset lock and then its index mutex, in amdgpu's own order. */
#include <linux/sched.h>

#include "binding/host.h"

/**
 * gl2_host_lock() - gain the use of the registers and of GRBM_GFX_INDEX
 * @host: a host that is powered up
 * @outage: set to the cause of -EIO
 *
 * The caller becomes a real-time thread.  Until it unlocks, it must wait for nothing but
 * its own timer, and it must unlock soon once gl2_host_has_waiters().
 *
 * Return: 0; -EAGAIN if amdgpu has one of the locks for a moment; or -EIO.
 */
int gl2_host_lock(struct gl2_host *host, enum gl2_outage *outage)
{
	int err = gl2_power_enter(host, outage);

	if (err)
		return err;

	/*
	 * Only this thread can release the mutex, and nothing boosts a mutex's owner but
	 * on PREEMPT_RT.  Not sooner, because waking the GPU involves long busy waits.
	 */
	if (current->policy != SCHED_FIFO)
		sched_set_fifo(current);

	mutex_lock(host->index_mutex);
	if (!host->queue_reset_mutex || mutex_trylock(host->queue_reset_mutex))
		return 0;

	mutex_unlock(host->index_mutex);
	gl2_power_leave(host);
	return -EAGAIN;
}

void gl2_host_unlock(struct gl2_host *host)
{
	if (host->queue_reset_mutex)
		mutex_unlock(host->queue_reset_mutex);
	mutex_unlock(host->index_mutex);
	gl2_power_leave(host);
}

/* Is a task waiting for any of the locks? */
bool gl2_host_has_waiters(const struct gl2_host *host)
{
	return gl2_mutex_has_waiters(host->index_mutex) || rwsem_is_contended(host->reset_sem) ||
	       (host->queue_reset_mutex && gl2_mutex_has_waiters(host->queue_reset_mutex));
}

/* Will a new waiter queue the work given to gl2_host_hook()?  If not, the caller must poll. */
bool gl2_host_reports_waiters(const struct gl2_host *host)
{
	return READ_ONCE(host->contention.hook.active);
}
