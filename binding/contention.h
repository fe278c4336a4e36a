/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_CONTENTION_H
#define GL2_CONTENTION_H

#include <linux/mutex.h>
#include <linux/rwsem.h>

#include "binding/hook.h"

/**
 * struct gl2_contention - reports a task that starts to wait for certain locks
 * @locks: their addresses, which are only compared; NULL where there is no lock
 * @hook: on the lock contention tracepoint
 */
struct gl2_contention {
	const void *locks[3];
	struct gl2_hook hook;
};

void gl2_contention_init(struct gl2_contention *contention, struct mutex *first,
			 struct mutex *second, struct rw_semaphore *sem);
bool gl2_mutex_has_waiters(struct mutex *mutex);

#endif
