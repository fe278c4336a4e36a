/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_WAITERS_H
#define GL2_WAITERS_H

#include <linux/irq_work.h>
#include <linux/mutex.h>
#include <linux/wait.h>
#include <linux/workqueue.h>

#define GL2_WATCHED_LOCKS	3

/**
 * struct gl2_watch - a bell that rings when a task starts to wait for some locks
 * @locks: their addresses, which are only compared
 * @wanted: the watch has been started
 * @active: it works; until then the sleeper must poll
 * @update: makes @active follow @wanted
 * @ring: wakes the sleeper, from whatever context
 * @rung: since the sleeper last woke
 * @sleeper: where it sleeps
 */
struct gl2_watch {
	const void *locks[GL2_WATCHED_LOCKS];
	bool wanted;
	bool active;
	struct work_struct update;
	struct irq_work ring;
	bool rung;
	wait_queue_head_t sleeper;
};

bool gl2_mutex_has_waiters(struct mutex *mutex);
int gl2_waiters_init(void);

void gl2_watch_init(struct gl2_watch *watch);
void gl2_watch_destroy(struct gl2_watch *watch);
void gl2_watch_start(struct gl2_watch *watch, const void * const locks[GL2_WATCHED_LOCKS]);
void gl2_watch_stop(struct gl2_watch *watch);
void gl2_watch_ring(struct gl2_watch *watch);
void gl2_watch_sleep(struct gl2_watch *watch, u64 ns);

#endif
