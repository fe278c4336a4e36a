// SPDX-License-Identifier: GPL-2.0
#include <signal.h>

#include "thread.h"

/*
 * Returns 0 or an errno.  Signals are for the main thread, whose poll() a resize of the
 * terminal must interrupt.
 */
int start_thread(pthread_t *id, void *(*run)(void *argument), void *argument)
{
	sigset_t every, before;
	int err;

	sigfillset(&every);
	pthread_sigmask(SIG_SETMASK, &every, &before);
	err = pthread_create(id, NULL, run, argument);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return err;
}

void wait_until(pthread_cond_t *cond, pthread_mutex_t *lock, u64 deadline)
{
	struct timespec at = { deadline / NSEC_PER_SEC, deadline % NSEC_PER_SEC };

	if (deadline == NEVER)
		pthread_cond_wait(cond, lock);
	else
		pthread_cond_clockwait(cond, lock, CLOCK_MONOTONIC, &at);
}
