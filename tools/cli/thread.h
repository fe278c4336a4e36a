/* SPDX-License-Identifier: GPL-2.0 */
/* Starting threads, and waiting in them. */
#ifndef THREAD_H
#define THREAD_H

#include <pthread.h>

#include "util.h"

int start_thread(pthread_t *id, void *(*run)(void *argument), void *argument);
void wait_until(pthread_cond_t *cond, pthread_mutex_t *lock, u64 deadline);

#endif
