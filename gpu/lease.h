/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_LEASE_H
#define GL2_LEASE_H

#include <linux/mutex.h>
#include <linux/spinlock.h>
#include <linux/timekeeping.h>
#include <linux/wait.h>

#include "binding/power.h"
#include "binding/contention.h"

struct gl2_lease;

/**
 * struct gl2_lease_ops - the keeper's calls to its client
 * @poll: the lease has been taken or the keeper has woken; returns when to call again
 * @yield: it is about to be given up for a moment
 * @finish: it is about to be given up for good; put the registers back
 * @outage: the GPU is out of reach and may lose its state; may be repeated
 * @clock_stopped: the perfmon clock has been off, and was last seen on at @since
 *
 * All are called in task context, without the spinlock.  They must not sleep:
 * amdgpu may be waiting.
 */
struct gl2_lease_ops {
	u64 (*poll)(struct gl2_lease *lease);
	void (*yield)(struct gl2_lease *lease);
	void (*finish)(struct gl2_lease *lease);
	void (*outage)(struct gl2_lease *lease, enum gl2_status reason);
	void (*clock_stopped)(struct gl2_lease *lease, u64 since);
};

/**
 * struct gl2_lease - the right to use a GPU's registers from atomic context
 * @lock: guards @held, @given_up and @dev, every access by the client, and its data
 * @held: the keeper has amdgpu's locks, so whoever has @lock may use the index
 * @given_up: when @held last became false
 * @stalled: the keeper has failed to power the GPU up, and is trying again
 * @dev: NULL while amdgpu is not bound; changing it takes @control too
 * @control: guards @users, @paused and @keeper
 * @users: open events
 * @paused: the system is going to sleep or shutting down
 * @keeper: the thread; it runs while there are users and a GPU, unless paused
 * @taken: woken when @held or @stalled becomes true, or @dev goes away
 * @ops: the client
 * @watch: wakes the keeper when amdgpu waits for it
 * @power: what the keeper holds besides the locks
 * @clock_seen: when the keeper last saw the perfmon clock on, or 0
 * @clock_level: the performance level at that time
 * @clock_stops: how often amdgpu had turned the clock off by then
 */
struct gl2_lease {
	raw_spinlock_t lock;
	bool held;
	u64 given_up;
	bool stalled;
	struct gl2_device *dev;

	struct mutex control;	/* outside @lock */
	unsigned int users;
	bool paused;
	struct task_struct *keeper;
	wait_queue_head_t taken;
	const struct gl2_lease_ops *ops;
	struct gl2_watch watch;

	struct gl2_power power;
	u64 clock_seen;
	u32 clock_level;
	int clock_stops;
};

/*
 * The module's only clock.  An event can be read from a tracepoint inside the
 * timekeeper, where ktime_get() would spin for ever: in that read, or in whoever
 * has the lock that it waits for.
 */
static inline u64 gl2_now(void)
{
	return ktime_get_raw_fast_ns();
}

void gl2_lease_init(struct gl2_lease *lease, const struct gl2_lease_ops *ops);
void gl2_lease_destroy(struct gl2_lease *lease);
void gl2_lease_set_device(struct gl2_lease *lease, struct gl2_device *dev);
void gl2_lease_set_paused(struct gl2_lease *lease, bool paused);
int gl2_lease_get(struct gl2_lease *lease);
void gl2_lease_put(struct gl2_lease *lease);

unsigned long gl2_lease_lock(struct gl2_lease *lease) __acquires(&lease->lock);
void gl2_lease_unlock(struct gl2_lease *lease, unsigned long flags) __releases(&lease->lock);
void gl2_lease_poll_soon(struct gl2_lease *lease);
bool gl2_lease_can_lock(void);
bool gl2_lease_usable(struct gl2_lease *lease);
u64 gl2_lease_clock_doubted(struct gl2_lease *lease);
int gl2_lease_run(struct gl2_lease *lease, bool patient,
		  int (*fn)(struct gl2_lease *lease, void *arg), void *arg);

int gl2_keeper(void *lease);

#endif
