/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_HOOK_H
#define GL2_HOOK_H

#include <linux/irq_work.h>
#include <linux/workqueue.h>

struct tracepoint;

/**
 * struct gl2_hook - a tracepoint probe that is registered only while events are open
 * @tracepoint: NULL if this kernel has none that we can use
 * @probe: the function to register
 * @data: the probe's first argument
 * @wake: queued when the probe is removed; may be NULL
 * @wanted: the hook has been started
 * @active: the probe is registered
 * @update: makes @active follow @wanted
 */
struct gl2_hook {
	struct tracepoint *tracepoint;
	void *probe;
	void *data;
	struct irq_work *wake;
	bool wanted;
	bool active;
	struct work_struct update;
};

void gl2_hook_init(struct gl2_hook *hook, struct tracepoint *tracepoint, void *probe, void *data);
void gl2_hook_start(struct gl2_hook *hook, struct irq_work *wake);
void gl2_hook_stop(struct gl2_hook *hook);
void gl2_hook_destroy(struct gl2_hook *hook);

#endif
