// SPDX-License-Identifier: GPL-2.0
/*
 * perf calls us with interrupts off, but GRBM_GFX_INDEX is guarded by a mutex of amdgpu's.
 * So while events are open a thread holds that mutex on their behalf, says so under the
 * GPU's spinlock, and gives the mutex up whenever amdgpu wants it.  That is the lease.
 *
 * With amdgpu's locks in hand the thread waits for nothing but its own timer, so it
 * cannot deadlock.
 */
#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <linux/minmax.h>
#include <linux/sched.h>

#include "gpu/gpu.h"

/* How often to look for a waiter if the host does not report one; amdgpu waits half of this. */
#define POLL_NS			(2 * NSEC_PER_MSEC)
/* How often to look if the host does. */
#define REPORTED_POLL_NS	(50 * NSEC_PER_MSEC)
/* Leaving a profile level stops the perfmon clock, so look more often while one is set. */
#define PROFILE_POLL_NS		(10 * NSEC_PER_MSEC)
/* The thread is real-time, so it plans to sleep this long, or for as long as it has just run. */
#define MIN_SLEEP_NS		NSEC_PER_MSEC
/* Yield this often regardless, so that a waiter we fail to see cannot hang. */
#define MAX_HOLD_NS		NSEC_PER_SEC
/* A waiter needs time to wake, or we would take the mutex back before it. */
#define WAITER_NS		(100 * NSEC_PER_USEC)
#define WAITER_TRIES		20
#define OUTAGE_POLL_NS		(10 * NSEC_PER_MSEC)
#define STALL_RETRY_NS		NSEC_PER_SEC
/* How long a reset may keep us from putting the registers back. */
#define FINISH_NS		(2 * NSEC_PER_SEC)
/* Long enough for a GPU to wake or to come out of a reset. */
#define RUN_TIMEOUT		(15 * HZ)

#define for_each_client(client, gpu)	list_for_each_entry(client, &(gpu)->lease.clients, node)

/* The only function that changes the lease's state. */
static void set_state_unlocked(struct gl2_gpu *gpu, enum gl2_lease_state state)
{
	unsigned long flags = gl2_lock(gpu);

	if (gpu->lease.state == GL2_LEASE_HELD)
		gpu->lease.yielded_at = gl2_now();
	gpu->lease.state = state;
	gl2_unlock(gpu, flags);
}

bool gl2_lease_held(struct gl2_gpu *gpu)
{
	gl2_assert_locked(gpu);
	return gpu->lease.state == GL2_LEASE_HELD;
}

/* May the caller use the registers until it unlocks?  Not once a reset is waiting. */
bool gl2_lease_usable(struct gl2_gpu *gpu)
{
	return gl2_lease_held(gpu) && gl2_host_in_reach(gpu->lease.host);
}

/* When the present yield began, or the last one if the lease is held. */
u64 gl2_lease_yielded_at(struct gl2_gpu *gpu)
{
	gl2_assert_locked(gpu);
	return gpu->lease.yielded_at;
}

/* A client has work for the thread sooner than it said. */
void gl2_lease_poll_soon(struct gl2_gpu *gpu)
{
	irq_work_queue(&gpu->lease.wake);
}

static void wake_thread(struct irq_work *work)
{
	struct gl2_lease *lease = container_of(work, struct gl2_lease, wake);

	WRITE_ONCE(lease->woken, true);
	wake_up(&lease->sleeper);
}

/* Sleep without amdgpu's locks.  kthread_stop() cuts this nap short, and every later one. */
static void nap(u64 ns)
{
	ktime_t timeout;

	set_current_state(TASK_IDLE);
	timeout = ns_to_ktime(kthread_should_stop() ? min_t(u64, ns, POLL_NS) : ns);
	schedule_hrtimeout(&timeout, HRTIMER_MODE_REL);
}

/* Sleep with amdgpu's locks, until @time or until the thread is woken. */
static void sleep_until(struct gl2_gpu *gpu, u64 time, u64 awake_since)
{
	struct gl2_lease *lease = &gpu->lease;
	u64 now = gl2_now(), longest = REPORTED_POLL_NS, ns;
	u64 shortest = max_t(u64, MIN_SLEEP_NS, now - awake_since);

	if (!gl2_host_reports_waiters(lease->host))
		longest = POLL_NS;
	else if (gl2_clock_may_stop(&gpu->clock, lease->host))
		longest = PROFILE_POLL_NS;

	ns = min(max(time, now + shortest) - now, longest);
	wait_event_interruptible_hrtimeout(lease->sleeper,
					   READ_ONCE(lease->woken) || kthread_should_stop(),
					   ns_to_ktime(ns));
	/* A task that starts to wait after our next look at the locks must wake us anew. */
	smp_store_mb(lease->woken, false);
}

/* Returns -EBUSY or -EIO if the clock could not be looked at. */
static int keep_clock(struct gl2_gpu *gpu)
{
	struct gl2_clock *clock = &gpu->clock;
	struct gl2_clock_look look;
	struct gl2_client *client;
	int stopped;

	if (!gl2_clock_look_is_due(clock, gpu->lease.host))
		return 0;

	stopped = gl2_clock_look(clock, gpu->lease.host, &look);
	if (stopped < 0)
		return stopped;
	if (stopped)
		for_each_client(client, gpu)
			if (client->ops->clock_stopped)
				client->ops->clock_stopped(client, clock->last.at);
	gl2_clock_note_look(clock, &look);
	return 0;
}

static bool must_yield(const struct gl2_host *host, u64 deadline)
{
	return !gl2_host_in_reach(host) || gl2_host_has_waiters(host) || kthread_should_stop() ||
	       gl2_now() >= deadline;
}

/* Lend amdgpu's locks to the clients until they must go back. */
static void hold(struct gl2_gpu *gpu)
{
	u64 deadline = gl2_now() + MAX_HOLD_NS;
	struct gl2_host *host = gpu->lease.host;
	struct gl2_client *client;

	set_state_unlocked(gpu, GL2_LEASE_HELD);
	wake_up_all(&gpu->lease.changed);

	for (;;) {
		u64 awake_since = gl2_now(), next = deadline;

		for_each_client(client, gpu)
			next = min(next, client->ops->poll(client));
		if (must_yield(host, deadline))
			break;
		sleep_until(gpu, next, awake_since);
		if (must_yield(host, deadline))
			break;
		keep_clock(gpu);
	}

	for_each_client(client, gpu)
		if (client->ops->yield)
			client->ops->yield(client);
	set_state_unlocked(gpu, GL2_LEASE_YIELDED);
}

static void report_outage(struct gl2_gpu *gpu, enum gl2_outage outage)
{
	struct gl2_client *client;

	for_each_client(client, gpu)
		client->ops->outage(client, outage);
}

static void wait_out(struct gl2_gpu *gpu, enum gl2_outage outage)
{
	bool stalled = outage == GL2_OUTAGE_UNRESPONSIVE;

	gl2_clock_forget(&gpu->clock);
	report_outage(gpu, outage);
	set_state_unlocked(gpu, stalled ? GL2_LEASE_STALLED : GL2_LEASE_WAKING);
	wake_up_all(&gpu->lease.changed);
	nap(stalled ? STALL_RETRY_NS : OUTAGE_POLL_NS);
}

/* Take the locks, hold them for as long as amdgpu allows, and let amdgpu have its turn. */
static void acquire_and_hold(struct gl2_gpu *gpu)
{
	struct gl2_host *host = gpu->lease.host;
	enum gl2_outage outage;
	int err, tries;

	err = gl2_host_lock(host, &outage);
	if (err) {
		if (err == -EAGAIN)
			nap(POLL_NS);
		else
			wait_out(gpu, outage);
		return;
	}

	/* Nothing counts without the perfmon clock, so the lease waits for its first start. */
	if (!gl2_host_in_reach(host) || (keep_clock(gpu) == -EBUSY && !gpu->clock.seen_on)) {
		gl2_host_unlock(host);
		nap(POLL_NS);
		return;
	}

	hold(gpu);
	gl2_host_unlock(host);
	for (tries = 0; tries < WAITER_TRIES && gl2_host_has_waiters(host); tries++)
		nap(WAITER_NS);
}

/* With amdgpu's locks.  Returns -EBUSY if another try is needed. */
static int finish(struct gl2_gpu *gpu)
{
	struct gl2_host *host = gpu->lease.host;
	struct gl2_client *client;

	set_state_unlocked(gpu, GL2_LEASE_HELD);
	for_each_client(client, gpu)
		if (client->ops->finish)
			client->ops->finish(client);
	set_state_unlocked(gpu, GL2_LEASE_YIELDED);

	return gl2_host_in_reach(host) ? gl2_clock_restore(&gpu->clock, host) : -EBUSY;
}

/* If this gives up, a reset is clearing the registers anyway, or the GPU is dead. */
static void restore_hw(struct gl2_gpu *gpu)
{
	struct gl2_host *host = gpu->lease.host;
	u64 deadline = gl2_now() + FINISH_NS;

	while (gl2_host_holds_gfx_on(host) && gl2_now() < deadline) {
		enum gl2_outage outage;
		int err = gl2_host_lock(host, &outage);

		if (!err) {
			err = finish(gpu);
			gl2_host_unlock(host);
			if (err != -EBUSY)
				return;
		} else if (err != -EAGAIN && outage != GL2_OUTAGE_RESETTING) {
			return;
		}
		nap(POLL_NS);
	}
}

static int lease_thread(void *data)
{
	struct gl2_gpu *gpu = data;
	struct gl2_host *host = gpu->lease.host;

	gl2_host_hook(host, &gpu->lease.wake);
	while (!kthread_should_stop()) {
		if (gl2_host_power_up(host))
			wait_out(gpu, GL2_OUTAGE_UNRESPONSIVE);
		else
			acquire_and_hold(gpu);
	}
	restore_hw(gpu);
	gl2_host_power_down(host);
	gl2_clock_forget(&gpu->clock);
	gl2_host_unhook(host);
	return 0;
}

static void stop_thread(struct gl2_gpu *gpu)
{
	lockdep_assert_held(&gpu->lease.control);

	if (!gpu->lease.thread)
		return;
	kthread_stop(gpu->lease.thread);
	gpu->lease.thread = NULL;
	set_state_unlocked(gpu, GL2_LEASE_STOPPED);
	gl2_owners_forget_unlocked(gpu);
}

/* Start or stop the thread, as is needed now. */
static int update_thread(struct gl2_gpu *gpu)
{
	struct gl2_lease *lease = &gpu->lease;
	struct task_struct *thread;

	lockdep_assert_held(&lease->control);

	if (!lease->users || !lease->host || lease->paused) {
		stop_thread(gpu);
		return 0;
	}
	if (lease->thread)
		return 0;

	thread = kthread_create(lease_thread, gpu, "gl2/%s", gpu->address);
	if (IS_ERR(thread))
		return PTR_ERR(thread);
	lease->thread = thread;
	set_state_unlocked(gpu, GL2_LEASE_WAKING);
	wake_up_process(thread);
	return 0;
}

/* After a change that events stay open across: have them count again, or say why not. */
static void resume_events(struct gl2_gpu *gpu)
{
	if (update_thread(gpu))
		report_outage(gpu, GL2_OUTAGE_UNRESPONSIVE);
	else if (!gpu->lease.host)
		report_outage(gpu, GL2_OUTAGE_UNBOUND);
	else if (gpu->lease.paused)
		report_outage(gpu, GL2_OUTAGE_SUSPENDED);
}

void gl2_lease_init(struct gl2_gpu *gpu)
{
	struct gl2_lease *lease = &gpu->lease;

	mutex_init(&lease->control);
	INIT_LIST_HEAD(&lease->clients);
	init_waitqueue_head(&lease->changed);
	init_irq_work(&lease->wake, wake_thread);
	init_waitqueue_head(&lease->sleeper);
}

/* The lease must have no users and no host. */
void gl2_lease_destroy(struct gl2_gpu *gpu)
{
	irq_work_sync(&gpu->lease.wake);
}

/* Clients come and go only while the lease has no users, so the thread needs no lock for them. */
void gl2_lease_add_client(struct gl2_gpu *gpu, struct gl2_client *client,
			  const struct gl2_client_ops *ops)
{
	mutex_lock(&gpu->lease.control);
	WARN_ON(gpu->lease.users);
	client->ops = ops;
	list_add_tail(&client->node, &gpu->lease.clients);
	mutex_unlock(&gpu->lease.control);
}

void gl2_lease_remove_client(struct gl2_gpu *gpu, struct gl2_client *client)
{
	mutex_lock(&gpu->lease.control);
	WARN_ON(gpu->lease.users);
	list_del(&client->node);
	mutex_unlock(&gpu->lease.control);
}

/* With NULL, returns once every register is put back and the old host is no longer used. */
void gl2_lease_set_host_unlocked(struct gl2_gpu *gpu, struct gl2_host *host)
{
	unsigned long flags;

	mutex_lock(&gpu->lease.control);
	stop_thread(gpu);

	flags = gl2_lock(gpu);
	gpu->lease.host = host;
	gl2_unlock(gpu, flags);

	resume_events(gpu);
	mutex_unlock(&gpu->lease.control);
	wake_up_all(&gpu->lease.changed);
}

/* With @paused, returns once every register is put back. */
void gl2_lease_set_paused(struct gl2_gpu *gpu, bool paused)
{
	mutex_lock(&gpu->lease.control);
	WRITE_ONCE(gpu->lease.paused, paused);
	resume_events(gpu);
	mutex_unlock(&gpu->lease.control);
	wake_up_all(&gpu->lease.changed);
}

/* The first user has the thread power the GPU up and take the lease. */
int gl2_lease_get(struct gl2_gpu *gpu)
{
	struct gl2_lease *lease = &gpu->lease;
	int err;

	if (mutex_lock_killable(&lease->control))
		return -EINTR;

	lease->users++;
	err = lease->host ? update_thread(gpu) : -ENODEV;
	if (err)
		lease->users--;
	mutex_unlock(&lease->control);
	return err;
}

/* For the last user, returns once everything is as it was found. */
void gl2_lease_put(struct gl2_gpu *gpu)
{
	mutex_lock(&gpu->lease.control);
	if (!--gpu->lease.users)
		stop_thread(gpu);
	mutex_unlock(&gpu->lease.control);
}

static int try_to_run_unlocked(struct gl2_gpu *gpu, bool may_wait, int (*fn)(void *arg), void *arg)
{
	struct gl2_lease *lease = &gpu->lease;
	unsigned long flags = gl2_lock(gpu);
	int ret = -EAGAIN;

	if (!lease->host)
		ret = -ENODEV;
	else if (gl2_lease_usable(gpu))
		ret = fn(arg);
	else if (READ_ONCE(lease->paused))
		ret = -EIO;	/* waiting would keep this task from freezing */
	else if (!may_wait && (lease->state == GL2_LEASE_STALLED ||
			       gl2_host_outage(lease->host) == GL2_OUTAGE_RESETTING))
		ret = -EIO;
	gl2_unlock(gpu, flags);
	return ret;
}

/**
 * gl2_lease_run() - wait until the registers can be used, then use them
 * @gpu: a GPU for which the caller has called gl2_lease_get()
 * @may_wait: wait even for a reset to end, or for an unresponsive GPU to recover
 * @fn: called once, with the GPU's lock; must not return -EAGAIN
 * @arg: for @fn
 *
 * Return: what @fn did, -ENODEV if the GPU is gone, -EIO if it stays out of reach, or -EINTR.
 */
int gl2_lease_run(struct gl2_gpu *gpu, bool may_wait, int (*fn)(void *arg), void *arg)
{
	int ret = -EAGAIN;
	long left;

	left = wait_event_killable_timeout(gpu->lease.changed,
					   (ret = try_to_run_unlocked(gpu, may_wait, fn, arg)) !=
					   -EAGAIN, RUN_TIMEOUT);
	if (ret != -EAGAIN)
		return ret;
	return left ? -EINTR : -EIO;
}
