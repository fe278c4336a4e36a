// SPDX-License-Identifier: GPL-2.0
/* Tell whether a task is waiting for a mutex, which the kernel has no call for. */
#include <linux/delay.h>
#include <linux/jiffies.h>
#include <linux/workqueue.h>

#include "binding/waiters.h"

/* Private to the locking code: MUTEX_FLAG_WAITERS and RT_MUTEX_HAS_WAITERS. */
#define OWNER_HAS_WAITERS	BIT(0)
#define SELFTEST_TIMEOUT	(10 * HZ)

bool gl2_mutex_has_waiters(struct mutex *mutex)
{
#ifdef CONFIG_PREEMPT_RT
	return (unsigned long)READ_ONCE(mutex->rtmutex.owner) & OWNER_HAS_WAITERS;
#else
	return atomic_long_read(&mutex->owner) & OWNER_HAS_WAITERS;
#endif
}

static DEFINE_MUTEX(selftest_mutex);

static void selftest_waiter(struct work_struct *work)
{
	mutex_lock(&selftest_mutex);
	mutex_unlock(&selftest_mutex);
}

static DECLARE_WORK(selftest_work, selftest_waiter);

/* Check on a mutex of our own that the bit still means what it did. */
int gl2_waiters_selftest(void)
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

	return !before && after ? 0 : -EOPNOTSUPP;
}
