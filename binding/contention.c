// SPDX-License-Identifier: GPL-2.0
/*
 * Tell whether a task is waiting for a lock, which the kernel has no call for.
 *
 * The answer is a bit in the lock.  So that it need not be polled, the lock
 * contention tracepoint says when to look.  That is only a hint: the keeper
 * polls too, slowly with it and fast without.
 */
#include <linux/delay.h>
#include <linux/jiffies.h>
#include <linux/kthread.h>
#include <linux/tracepoint.h>
#include <trace/events/lock.h>

#include "binding/contention.h"

/* Private to the locking code: MUTEX_FLAG_WAITERS and RT_MUTEX_HAS_WAITERS. */
#define OWNER_HAS_WAITERS	BIT(0)
#define SELFTEST_TIMEOUT	(10 * HZ)

/* NULL if this kernel has none, or it does not behave as we expect. */
static struct tracepoint *contention_tracepoint;

bool gl2_mutex_has_waiters(struct mutex *mutex)
{
#ifdef CONFIG_PREEMPT_RT
	return (unsigned long)READ_ONCE(mutex->rtmutex.owner) & OWNER_HAS_WAITERS;
#else
	return atomic_long_read(&mutex->owner) & OWNER_HAS_WAITERS;
#endif
}

/* Safe in any context. */
void gl2_watch_ring(struct gl2_watch *watch)
{
	irq_work_queue(&watch->ring);
}

static void wake_sleeper(struct irq_work *work)
{
	struct gl2_watch *watch = container_of(work, struct gl2_watch, ring);

	WRITE_ONCE(watch->rung, true);
	wake_up(&watch->sleeper);
}

/* For a kernel thread.  A ring or kthread_stop() cuts it short. */
void gl2_watch_sleep(struct gl2_watch *watch, u64 ns)
{
	wait_event_interruptible_hrtimeout(watch->sleeper,
					   READ_ONCE(watch->rung) || kthread_should_stop(),
					   ns_to_ktime(ns));
	/* Whoever starts to wait after the caller has looked at the locks must ring anew. */
	smp_store_mb(watch->rung, false);
}

/* This runs for every contended lock in the system, inside the locking code. */
static void on_contention(void *data, void *lock, unsigned int flags)
{
	struct gl2_watch *watch = data;
	int i;

	for (i = 0; i < GL2_WATCHED_LOCKS; i++)
		if (lock == READ_ONCE(watch->locks[i]))
			gl2_watch_ring(watch);
}

/* This takes the CPU hotplug lock, which perf's callers must not wait for: hence the work item. */
static void update_probe(struct work_struct *work)
{
	struct gl2_watch *watch = container_of(work, struct gl2_watch, update);
	struct tracepoint *tp = contention_tracepoint;
	bool wanted = READ_ONCE(watch->wanted);

	check_trace_callback_type_contention_begin(on_contention);

	if (!IS_ENABLED(CONFIG_TRACEPOINTS) || !tp || wanted == watch->active)
		return;
	if (wanted) {
		WRITE_ONCE(watch->active, !tracepoint_probe_register(tp, on_contention, watch));
	} else {
		WRITE_ONCE(watch->active, false);
		tracepoint_probe_unregister(tp, on_contention, watch);
		/* It may have been started again, and its sleeper have seen it active. */
		gl2_watch_ring(watch);
	}
}

void gl2_watch_init(struct gl2_watch *watch)
{
	INIT_WORK(&watch->update, update_probe);
	init_irq_work(&watch->ring, wake_sleeper);
	init_waitqueue_head(&watch->sleeper);
}

void gl2_watch_start(struct gl2_watch *watch, const void * const locks[GL2_WATCHED_LOCKS])
{
	int i;

	for (i = 0; i < GL2_WATCHED_LOCKS; i++)
		WRITE_ONCE(watch->locks[i], locks[i]);
	WRITE_ONCE(watch->wanted, true);
	schedule_work(&watch->update);
}

void gl2_watch_stop(struct gl2_watch *watch)
{
	WRITE_ONCE(watch->wanted, false);
	schedule_work(&watch->update);
}

/* It must have been stopped, if it was started. */
void gl2_watch_destroy(struct gl2_watch *watch)
{
	flush_work(&watch->update);
	tracepoint_synchronize_unregister();
	irq_work_sync(&watch->ring);
}

static void match_tracepoint(struct tracepoint *tp, void *unused)
{
	if (!strcmp(tp->name, "contention_begin"))
		contention_tracepoint = tp;
}

static DEFINE_MUTEX(selftest_mutex);

static void selftest_waiter(struct work_struct *work)
{
	mutex_lock(&selftest_mutex);
	mutex_unlock(&selftest_mutex);
}

static DECLARE_WORK(selftest_work, selftest_waiter);

/* Have a task wait for a mutex of our own.  Returns whether the bit showed it. */
static bool selftest(void)
{
	unsigned long deadline = jiffies + SELFTEST_TIMEOUT;
	bool before, after;

	mutex_lock(&selftest_mutex);
	before = gl2_mutex_has_waiters(&selftest_mutex);
	schedule_work(&selftest_work);
	do {
		fsleep(USEC_PER_MSEC);
		after = gl2_mutex_has_waiters(&selftest_mutex);
	} while (!after && time_before(jiffies, deadline));
	mutex_unlock(&selftest_mutex);
	flush_work(&selftest_work);

	return !before && after;
}

/* Check that the bit and the tracepoint still mean what they did.  Only the bit is essential. */
int gl2_waiters_init(void)
{
	static const void * const locks[GL2_WATCHED_LOCKS] = { &selftest_mutex };
	static struct gl2_watch watch;
	bool seen, rung;

	if (IS_ENABLED(CONFIG_TRACEPOINTS))
		for_each_kernel_tracepoint(match_tracepoint, NULL);

	gl2_watch_init(&watch);
	gl2_watch_start(&watch, locks);
	flush_work(&watch.update);

	seen = selftest();
	irq_work_sync(&watch.ring);
	rung = READ_ONCE(watch.rung);

	gl2_watch_stop(&watch);
	gl2_watch_destroy(&watch);
	if (!rung)
		contention_tracepoint = NULL;
	return seen ? 0 : -EOPNOTSUPP;
}
