// SPDX-License-Identifier: GPL-2.0
/*
 * The keeper: the thread that holds amdgpu's locks while events are open, and
 * gives them up whenever amdgpu wants them.
 *
 * It takes the reset lock and then the index mutex, in amdgpu's own order.  With
 * both in hand it waits for nothing but its own timer, so it cannot deadlock.
 */
#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <linux/rwsem.h>
#include <linux/sched.h>

#include "gpu/lease.h"

/* How often we look for a waiter if the watch does not work; amdgpu waits half of this. */
#define POLL_NS		(2 * NSEC_PER_MSEC)
/* And if it does. */
#define WATCHED_POLL_NS	(50 * NSEC_PER_MSEC)
/* A real-time thread must leave time for others: this much, and as much as it took itself. */
#define MIN_SLEEP_NS	NSEC_PER_MSEC
/* Yield this often regardless, so that a waiter we fail to see cannot hang. */
#define MAX_HOLD_NS	NSEC_PER_SEC
/* A waiter needs time to wake, or we would take the mutex back before it. */
#define HANDOVER_NS	(100 * NSEC_PER_USEC)
#define HANDOVER_TRIES	20
#define OUTAGE_POLL_NS	(10 * NSEC_PER_MSEC)
#define WAKE_RETRY_NS	NSEC_PER_SEC
#define CLOCK_CHECK_NS	(250 * NSEC_PER_MSEC)
/* Leaving a profile level stops the clock, so look more often while one is set. */
#define PROFILE_POLL_NS	(10 * NSEC_PER_MSEC)
/* How long a reset may keep us from putting the registers back. */
#define FINISH_NS	(2 * NSEC_PER_SEC)

/* kthread_stop() cuts this short, and so it does every later one. */
static void nap(u64 ns)
{
	ktime_t timeout;

	set_current_state(TASK_IDLE);
	timeout = ns_to_ktime(kthread_should_stop() ? min_t(u64, ns, POLL_NS) : ns);
	schedule_hrtimeout(&timeout, HRTIMER_MODE_REL);
}

static void publish(struct gl2_lease *lease, bool held)
{
	unsigned long flags = gl2_lease_lock(lease);

	lease->held = held;
	if (!held)
		lease->given_up = gl2_now();
	gl2_lease_unlock(lease, flags);
}

/* Returns as gl2_power_enter() does. */
static enum gl2_status lock_amdgpu(struct gl2_lease *lease)
{
	struct gl2_device *dev = lease->dev;
	enum gl2_status status;

	status = gl2_power_enter(&lease->power, dev);
	if (status)
		return status;

	/*
	 * Only this thread can release the mutex, and nothing boosts it but on
	 * PREEMPT_RT.  Waking the GPU, with its busy waits, was no real-time work.
	 */
	if (current->policy != SCHED_FIFO)
		sched_set_fifo(current);

	mutex_lock(dev->index_mutex);
	if (!dev->queue_reset_mutex || mutex_trylock(dev->queue_reset_mutex))
		return GL2_OK;

	mutex_unlock(dev->index_mutex);
	gl2_power_leave(dev);
	return GL2_AGAIN;
}

static void unlock_amdgpu(struct gl2_device *dev)
{
	if (dev->queue_reset_mutex)
		mutex_unlock(dev->queue_reset_mutex);
	mutex_unlock(dev->index_mutex);
	gl2_power_leave(dev);
}

static bool in_reach(struct gl2_device *dev)
{
	return !gl2_device_outage(dev) && gl2_device_gfx_on(dev);
}

static bool amdgpu_waits(struct gl2_device *dev)
{
	return gl2_mutex_has_waiters(dev->index_mutex) || rwsem_is_contended(dev->reset_sem) ||
	       (dev->queue_reset_mutex && gl2_mutex_has_waiters(dev->queue_reset_mutex));
}

/* amdgpu turns the perfmon clock off in a reset, and on leaving a profile level. */
static int keep_clock(struct gl2_lease *lease)
{
	int stops = atomic_read(&lease->dev->clock_watch.stops);
	bool stopped = stops != lease->clock_stops;
	u32 level = gl2_device_level(lease->dev);
	u64 now = gl2_now();
	int was_off;

	if (lease->clock_seen && now - lease->clock_seen < CLOCK_CHECK_NS && !stopped &&
	    level == lease->clock_level && !gl2_device_profile_level(lease->dev))
		return 0;

	was_off = gl2_clock_keep(&lease->power, lease->dev);
	if (was_off < 0)
		return was_off;
	if ((was_off || stopped) && lease->clock_seen)
		lease->ops->clock_stopped(lease, lease->clock_seen);
	WRITE_ONCE(lease->clock_stops, stops);
	WRITE_ONCE(lease->clock_seen, now);
	lease->clock_level = level;
	return 0;
}

static bool must_yield(struct gl2_device *dev, u64 deadline)
{
	return !in_reach(dev) || amdgpu_waits(dev) || kthread_should_stop() ||
	       gl2_now() >= deadline;
}

static void sleep_until(struct gl2_lease *lease, u64 time, u64 awake_since)
{
	u64 now = gl2_now(), longest = WATCHED_POLL_NS;
	u64 shortest = max_t(u64, MIN_SLEEP_NS, now - awake_since);

	if (!READ_ONCE(lease->watch.active))
		longest = POLL_NS;
	else if (gl2_device_profile_level(lease->dev) ||
		 gl2_device_level(lease->dev) != lease->clock_level)
		longest = PROFILE_POLL_NS;

	gl2_watch_sleep(&lease->watch, min(max(time, now + shortest) - now, longest));
}

/* Lend the locks to the client until they must go back. */
static void hold(struct gl2_lease *lease)
{
	u64 deadline = gl2_now() + MAX_HOLD_NS;
	struct gl2_device *dev = lease->dev;

	WRITE_ONCE(lease->stalled, false);
	publish(lease, true);
	wake_up_all(&lease->taken);

	for (;;) {
		u64 awake_since = gl2_now();
		u64 next = lease->ops->poll(lease);

		if (must_yield(dev, deadline))
			break;
		sleep_until(lease, min(next, deadline), awake_since);
		if (must_yield(dev, deadline))
			break;
		keep_clock(lease);
	}
	lease->ops->yield(lease);
	publish(lease, false);
}

static void outage(struct gl2_lease *lease, enum gl2_status reason)
{
	WRITE_ONCE(lease->clock_seen, 0);
	lease->ops->outage(lease, reason);
	WRITE_ONCE(lease->stalled, reason == GL2_UNRESPONSIVE);
	wake_up_all(&lease->taken);
	nap(reason == GL2_UNRESPONSIVE ? WAKE_RETRY_NS : OUTAGE_POLL_NS);
}

/* Take the locks, hold them for as long as amdgpu allows, and let it have its turn. */
static void one_turn(struct gl2_lease *lease)
{
	struct gl2_device *dev = lease->dev;
	enum gl2_status status;
	int tries;

	status = lock_amdgpu(lease);
	if (status) {
		if (status == GL2_AGAIN)
			nap(POLL_NS);
		else
			outage(lease, status);
		return;
	}

	/* Nothing counts without the clock, so the lease waits for its first start. */
	if (!in_reach(dev) || (keep_clock(lease) == -EBUSY && !lease->clock_seen)) {
		unlock_amdgpu(dev);
		nap(POLL_NS);
		return;
	}

	hold(lease);
	unlock_amdgpu(dev);
	for (tries = 0; tries < HANDOVER_TRIES && amdgpu_waits(dev); tries++)
		nap(HANDOVER_NS);
}

/* If this gives up, a reset is clearing the registers anyway, or the GPU is dead. */
static void put_back(struct gl2_lease *lease)
{
	u64 deadline = gl2_now() + FINISH_NS;

	while (lease->power.bars_gfx_off && gl2_now() < deadline) {
		enum gl2_status status = lock_amdgpu(lease);

		if (status == GL2_OK) {
			int err = -EBUSY;

			publish(lease, true);
			lease->ops->finish(lease);
			publish(lease, false);
			if (in_reach(lease->dev))
				err = gl2_clock_restore(&lease->power, lease->dev);
			unlock_amdgpu(lease->dev);
			if (err != -EBUSY)
				break;
		} else if (status != GL2_AGAIN && status != GL2_RESETTING) {
			break;
		}
		nap(POLL_NS);
	}
	gl2_power_release(&lease->power, lease->dev);
}

int gl2_keeper(void *data)
{
	struct gl2_lease *lease = data;
	const void * const locks[GL2_WATCHED_LOCKS] = {
		lease->dev->index_mutex, lease->dev->queue_reset_mutex, lease->dev->reset_sem
	};

	gl2_watch_start(&lease->watch, locks);
	gl2_clock_watch_set(&lease->dev->clock_watch, true);
	while (!kthread_should_stop()) {
		if (gl2_power_wake(&lease->power, lease->dev))
			outage(lease, GL2_UNRESPONSIVE);
		else
			one_turn(lease);
	}
	put_back(lease);
	WRITE_ONCE(lease->clock_seen, 0);
	gl2_clock_watch_set(&lease->dev->clock_watch, false);
	gl2_watch_stop(&lease->watch);
	return 0;
}
