/* SPDX-License-Identifier: GPL-2.0 */
/* What wakes the lease thread while amdgpu waits for a lock, as the kernel's tracepoints show. */
#ifndef CONTENTION_H
#define CONTENTION_H

#include "pmu.h"

struct contention {
	unsigned int waits;	/* of the calling thread, for a mutex */
	unsigned int wakes;	/* waits in which something other than a timer woke the thread */
};

bool contention_start(void);
void contention_expect(void);
struct contention contention_finish(void);

#endif
