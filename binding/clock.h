/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_CLOCK_WATCH_H
#define GL2_CLOCK_WATCH_H

#include <linux/atomic.h>
#include <linux/workqueue.h>

struct tracepoint;

/**
 * struct gl2_clock_watch - counts how often amdgpu turns a GPU's perfmon clock off
 * @tracepoint: that of amdgpu's register writes; NULL if it cannot be used
 * @wanted: the watch has been started
 * @active: the probe is registered
 * @update: makes @active follow @wanted
 * @stops: the count
 */
struct gl2_clock_watch {
	struct tracepoint *tracepoint;
	bool wanted;
	bool active;
	struct work_struct update;
	atomic_t stops;
};

void gl2_clock_watch_init(struct gl2_clock_watch *watch, struct module *amdgpu);
void gl2_clock_watch_set(struct gl2_clock_watch *watch, bool wanted);
void gl2_clock_watch_destroy(struct gl2_clock_watch *watch);

#endif
