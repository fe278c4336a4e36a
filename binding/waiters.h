/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_WAITERS_H
#define GL2_WAITERS_H

#include <linux/mutex.h>

bool gl2_mutex_has_waiters(struct mutex *mutex);
int gl2_waiters_selftest(void);

#endif
