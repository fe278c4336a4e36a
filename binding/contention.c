// SPDX-License-Identifier: GPL-2.0
/*
 * Tell whether a task is waiting for a mutex, which the kernel has no call for.
 *
 * The answer is a bit in the mutex.  So that the bit need not be polled, the lock
 * contention tracepoint says when to look.  That is only a hint: the lease thread
 * polls too, slowly with the tracepoint and fast without.
 */
#include <linux/delay.h>
#include <linux/jiffies.h>
#include <linux/tracepoint.h>
#include <trace/events/lock.h>

#include "binding/binding.h"
#include "binding/contention.h"

/* Private to the locking code: MUTEX_FLAG_WAITERS and RT_MUTEX_HAS_WAITERS. */
#define OWNER_HAS_WAITERS	BIT(0)
#define SELFTEST_TIMEOUT	(10 * HZ)

/* NULL if this kernel has no such tracepoint, or if it failed the self-test. */
static struct tracepoint *contention_tracepoint;

bool gl2_mutex_has_waiters(struct mutex *mutex)
{
#ifdef CONFIG_PREEMPT_RT
	return (unsigned long)READ_ONCE(mutex->rtmutex.owner) & OWNER_HAS_WAITERS;
#else
	return atomic_long_read(&mutex->owner) & OWNER_HAS_WAITERS;
#endif
}

/* This probe runs for every contended lock in the system, inside the locking code. */
static void on_contention(void *data, void *lock, unsigned int flags)
{
	struct gl2_contention *contention = data;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(contention->locks); i++)
		if (lock == contention->locks[i])
			irq_work_queue(READ_ONCE(contention->hook.wake));
}

void gl2_contention_init(struct gl2_contention *contention, struct mutex *first,
			 struct mutex *second, struct rw_semaphore *sem)
{
	check_trace_callback_type_contention_begin(on_contention);

	contention->locks[0] = first;
	contention->locks[1] = second;
	contention->locks[2] = sem;
	gl2_hook_init(&contention->hook, contention_tracepoint, on_contention, contention);
}

static void match_tracepoint(struct tracepoint *tp, void *unused)
{
	if (!strcmp(tp->name, "contention_begin"))
		contention_tracepoint = tp;
}

static DEFINE_MUTEX(selftest_mutex);
static bool selftest_reported;

static void selftest_wait(struct work_struct *work)
{
	mutex_lock(&selftest_mutex);
	mutex_unlock(&selftest_mutex);
}

static void selftest_report(struct irq_work *work)
{
	WRITE_ONCE(selftest_reported, true);
}

static DECLARE_WORK(selftest_waiter, selftest_wait);
static DEFINE_IRQ_WORK(selftest_wake, selftest_report);

/* Have a task wait for a mutex of our own.  Returns whether the bit showed the waiter. */
static bool bit_shows_waiter(void)
{
	unsigned long deadline = jiffies + SELFTEST_TIMEOUT;
	bool before, after;

	mutex_lock(&selftest_mutex);
	before = gl2_mutex_has_waiters(&selftest_mutex);
	schedule_work(&selftest_waiter);
	do {
		fsleep(USEC_PER_MSEC);
		after = gl2_mutex_has_waiters(&selftest_mutex);
	} while (!after && time_before(jiffies, deadline));
	mutex_unlock(&selftest_mutex);
	flush_work(&selftest_waiter);

	return !before && after;
}

/*
 * Check that the bit and the tracepoint still mean what they did.  Without the bit amdgpu
 * would stall, so that is -EOPNOTSUPP.  Without the tracepoint the lease thread polls.
 */
int gl2_binding_init(void)
{
	static struct gl2_contention contention;
	bool shown, reported;

	if (IS_ENABLED(CONFIG_TRACEPOINTS))
		for_each_kernel_tracepoint(match_tracepoint, NULL);

	gl2_contention_init(&contention, &selftest_mutex, NULL, NULL);
	gl2_hook_start(&contention.hook, &selftest_wake);
	flush_work(&contention.hook.update);

	shown = bit_shows_waiter();
	irq_work_sync(&selftest_wake);
	reported = READ_ONCE(selftest_reported);

	gl2_hook_stop(&contention.hook);
	gl2_hook_destroy(&contention.hook);
	irq_work_sync(&selftest_wake);
	if (!reported)
		contention_tracepoint = NULL;
	return shown ? 0 : -EOPNOTSUPP;
}
