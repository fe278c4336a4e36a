// SPDX-License-Identifier: GPL-2.0
/*
 * Register and remove a tracepoint probe.  Both take the CPU hotplug lock, which perf's
 * callers must not wait for, so a work item does them.
 */
#include <linux/tracepoint.h>

#include "binding/hook.h"

static void update_probe(struct work_struct *work)
{
	struct gl2_hook *hook = container_of(work, struct gl2_hook, update);
	struct tracepoint *tp = hook->tracepoint;
	bool wanted = READ_ONCE(hook->wanted);

	if (!IS_ENABLED(CONFIG_TRACEPOINTS) || !tp || wanted == hook->active)
		return;
	if (wanted) {
		WRITE_ONCE(hook->active, !tracepoint_probe_register(tp, hook->probe, hook->data));
		return;
	}

	WRITE_ONCE(hook->active, false);
	tracepoint_probe_unregister(tp, hook->probe, hook->data);
	/* The hook may have been started again, by a thread that saw it active and now sleeps. */
	if (READ_ONCE(hook->wake))
		irq_work_queue(hook->wake);
}

void gl2_hook_init(struct gl2_hook *hook, struct tracepoint *tracepoint, void *probe, void *data)
{
	hook->tracepoint = tracepoint;
	hook->probe = probe;
	hook->data = data;
	INIT_WORK(&hook->update, update_probe);
}

/* @wake must be the same at every start. */
void gl2_hook_start(struct gl2_hook *hook, struct irq_work *wake)
{
	WRITE_ONCE(hook->wake, wake);
	WRITE_ONCE(hook->wanted, true);
	schedule_work(&hook->update);
}

void gl2_hook_stop(struct gl2_hook *hook)
{
	WRITE_ONCE(hook->wanted, false);
	schedule_work(&hook->update);
}

/* A hook that was started must have been stopped.  On return, no CPU is running the probe. */
void gl2_hook_destroy(struct gl2_hook *hook)
{
	flush_work(&hook->update);
	tracepoint_synchronize_unregister();
}
