// SPDX-License-Identifier: GPL-2.0
/*
 * The lease, as its client sees it.
 *
 * perf calls us with interrupts off, but GRBM_GFX_INDEX is guarded by a mutex.
 * So while events are open a thread, the keeper, holds that mutex on their
 * behalf and says so under a spinlock.  keeper.c is the other half.
 */
#include <linux/kthread.h>
#include <linux/pci.h>
#include <linux/percpu.h>

#include "gpu/lease.h"

/* Long enough for a GPU to wake or to come out of a reset. */
#define LEASE_TIMEOUT	(15 * HZ)

static DEFINE_PER_CPU(bool, in_lease_lock);

void gl2_lease_init(struct gl2_lease *lease, const struct gl2_lease_ops *ops)
{
	raw_spin_lock_init(&lease->lock);
	mutex_init(&lease->control);
	init_waitqueue_head(&lease->taken);
	gl2_watch_init(&lease->watch);
	lease->ops = ops;
}

/* It must have no users. */
void gl2_lease_destroy(struct gl2_lease *lease)
{
	gl2_watch_destroy(&lease->watch);
}

/* The client has work for the keeper sooner than it said.  Safe in any context. */
void gl2_lease_poll_soon(struct gl2_lease *lease)
{
	gl2_watch_ring(&lease->watch);
}

unsigned long gl2_lease_lock(struct gl2_lease *lease) __acquires(&lease->lock)
{
	unsigned long flags;

	local_irq_save(flags);
	__this_cpu_write(in_lease_lock, true);
	raw_spin_lock(&lease->lock);
	return flags;
}

void gl2_lease_unlock(struct gl2_lease *lease, unsigned long flags) __releases(&lease->lock)
{
	raw_spin_unlock(&lease->lock);
	__this_cpu_write(in_lease_lock, false);
	local_irq_restore(flags);
}

/* A BPF program can read an event in an NMI, or from a probe inside our own lock. */
bool gl2_lease_can_lock(void)
{
	return !in_nmi() && !this_cpu_read(in_lease_lock);
}

/* May the caller use the registers until it unlocks?  Not once a reset is waiting. */
bool gl2_lease_usable(struct gl2_lease *lease)
{
	lockdep_assert_held(&lease->lock);

	return lease->held && !gl2_device_outage(lease->dev) && gl2_device_gfx_on(lease->dev);
}

/* If amdgpu has turned the perfmon clock off since the keeper saw it on: when that was.  Else 0. */
u64 gl2_lease_clock_doubted(struct gl2_lease *lease)
{
	lockdep_assert_held(&lease->lock);

	if (!lease->dev ||
	    atomic_read(&lease->dev->clock_watch.stops) == READ_ONCE(lease->clock_stops))
		return 0;
	return READ_ONCE(lease->clock_seen);
}

static void stop_keeper(struct gl2_lease *lease)
{
	if (lease->keeper)
		kthread_stop(lease->keeper);
	lease->keeper = NULL;
}

/* Start or stop the keeper, as is needed now. */
static int update_keeper(struct gl2_lease *lease)
{
	struct task_struct *keeper;

	lockdep_assert_held(&lease->control);

	if (!lease->users || !lease->dev || lease->paused) {
		stop_keeper(lease);
		return 0;
	}
	if (lease->keeper)
		return 0;

	WRITE_ONCE(lease->stalled, false);
	keeper = kthread_run(gl2_keeper, lease, "gl2/%s", pci_name(lease->dev->pdev));
	if (IS_ERR(keeper))
		return PTR_ERR(keeper);
	lease->keeper = keeper;
	return 0;
}

/* After a change that events stay open across: have them count again, or say why not. */
static void carry_on(struct gl2_lease *lease)
{
	if (update_keeper(lease))
		lease->ops->outage(lease, GL2_UNRESPONSIVE);
	else if (!lease->dev)
		lease->ops->outage(lease, GL2_UNBOUND);
	else if (lease->paused)
		lease->ops->outage(lease, GL2_SUSPENDED);
}

/* With NULL, returns once everything is put back and the old device is no longer used. */
void gl2_lease_set_device(struct gl2_lease *lease, struct gl2_device *dev)
{
	unsigned long flags;

	mutex_lock(&lease->control);
	stop_keeper(lease);

	flags = gl2_lease_lock(lease);
	lease->dev = dev;
	lease->power.clock_bit_sets = GL2_UNTESTED;
	gl2_lease_unlock(lease, flags);

	carry_on(lease);
	mutex_unlock(&lease->control);
	wake_up_all(&lease->taken);
}

void gl2_lease_set_paused(struct gl2_lease *lease, bool paused)
{
	mutex_lock(&lease->control);
	WRITE_ONCE(lease->paused, paused);
	carry_on(lease);
	mutex_unlock(&lease->control);
	wake_up_all(&lease->taken);
}

/* The first user has the keeper power the GPU up and take the lease. */
int gl2_lease_get(struct gl2_lease *lease)
{
	int err;

	if (mutex_lock_killable(&lease->control))
		return -EINTR;

	lease->users++;
	err = lease->dev ? update_keeper(lease) : -ENODEV;
	if (err)
		lease->users--;
	mutex_unlock(&lease->control);
	return err;
}

/* For the last user, returns once everything is as it was found. */
void gl2_lease_put(struct gl2_lease *lease)
{
	mutex_lock(&lease->control);
	if (!--lease->users)
		stop_keeper(lease);
	mutex_unlock(&lease->control);
}

static int try_to_run(struct gl2_lease *lease, bool patient,
		      int (*fn)(struct gl2_lease *lease, void *arg), void *arg)
{
	unsigned long flags = gl2_lease_lock(lease);
	int ret = -EAGAIN;

	if (!lease->dev)
		ret = -ENODEV;
	else if (gl2_lease_usable(lease))
		ret = fn(lease, arg);
	else if (READ_ONCE(lease->paused))
		ret = -EIO;	/* waiting would keep this task from freezing */
	else if (!patient && (READ_ONCE(lease->stalled) ||
			      gl2_device_outage(lease->dev) == GL2_RESETTING))
		ret = -EIO;
	gl2_lease_unlock(lease, flags);
	return ret;
}

/**
 * gl2_lease_run() - wait until the registers can be used, then use them
 * @lease: of which the caller is a user
 * @patient: wait even for a reset to end, or for an unresponsive GPU to recover
 * @fn: called once, under the spinlock; it must not return -EAGAIN
 * @arg: for @fn
 *
 * Return: what @fn did, -ENODEV if the GPU is gone, -EIO if it stays out of reach, or -EINTR.
 */
int gl2_lease_run(struct gl2_lease *lease, bool patient,
		  int (*fn)(struct gl2_lease *lease, void *arg), void *arg)
{
	int ret = -EAGAIN;
	long left;

	left = wait_event_killable_timeout(lease->taken,
					   (ret = try_to_run(lease, patient, fn, arg)) != -EAGAIN,
					   LEASE_TIMEOUT);
	if (ret != -EAGAIN)
		return ret;
	return left ? -EINTR : -EIO;
}
