// SPDX-License-Identifier: GPL-2.0
/* The GPU's spinlock, which knows when this CPU already has it. */
#include <linux/percpu.h>
#include <linux/preempt.h>

#include "gpu/gpu.h"

/* No CPU ever holds the locks of two GPUs. */
static DEFINE_PER_CPU(bool, in_lock);

/* Returns the flags for gl2_unlock().  Interrupts are off in between. */
unsigned long gl2_lock(struct gl2_gpu *gpu) __acquires(&gpu->lock)
{
	unsigned long flags;

	local_irq_save(flags);
	__this_cpu_write(in_lock, true);
	raw_spin_lock(&gpu->lock);
	return flags;
}

void gl2_unlock(struct gl2_gpu *gpu, unsigned long flags) __releases(&gpu->lock)
{
	raw_spin_unlock(&gpu->lock);
	__this_cpu_write(in_lock, false);
	local_irq_restore(flags);
}

/* A BPF program can read an event in an NMI, or from a probe inside our own lock. */
bool gl2_can_lock(void)
{
	return !in_nmi() && !this_cpu_read(in_lock);
}
