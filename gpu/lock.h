/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_LOCK_H
#define GL2_LOCK_H

#include <linux/spinlock.h>

struct gl2_gpu;

unsigned long gl2_lock(struct gl2_gpu *gpu) __acquires(&gpu->lock);
void gl2_unlock(struct gl2_gpu *gpu, unsigned long flags) __releases(&gpu->lock);
bool gl2_can_lock(void);

#endif
