// SPDX-License-Identifier: GPL-2.0
/* Register a PMU with perf, and keep its events on a CPU that is online. */
#include <linux/capability.h>
#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
#include <linux/module.h>

#include "perf/base.h"
#include "perf/internals.h"

static bool unprivileged;
module_param(unprivileged, bool, 0644);
MODULE_PARM_DESC(unprivileged, "Leave permission to perf_event_paranoid, not CAP_PERFMON");

static enum cpuhp_state hotplug_state;

/* May the current task open a counting event? */
bool gl2_may_count(void)
{
	return READ_ONCE(unprivileged) || perfmon_capable();
}

/* Bad input must not fill the kernel log, so the reason shows only with dynamic debug. */
int gl2_pmu_refuse(struct perf_event *event, const char *reason)
{
	pr_debug("%s: %s\n", event->pmu->name, reason);
	return -EINVAL;
}

/* May @event join its group?  perf checks this too, but only after we have powered the GPU up. */
int gl2_pmu_check_group(struct perf_event *event)
{
	struct perf_event *leader = event->group_leader, *sibling;
	bool foreign = leader->pmu != event->pmu && !is_software_event(leader);

	if (leader == event)
		return 0;
	if (leader->cpu != READ_ONCE(to_gl2_pmu_base(event->pmu)->cpu) ||
	    leader->attach_state & PERF_ATTACH_TASK)
		return gl2_pmu_refuse(event, "the leader is not on this PMU's CPU");
	if (event->attr.pinned || event->attr.exclusive)
		return gl2_pmu_refuse(event, "only a leader can be pinned or exclusive");

	for_each_sibling_event(sibling, leader)
		foreign |= sibling->pmu != event->pmu && !is_software_event(sibling);
	return foreign ? gl2_pmu_refuse(event, "the group has another PMU's event") : 0;
}

static int cpu_going_offline(unsigned int cpu, struct hlist_node *node)
{
	struct gl2_pmu_base *base = hlist_entry(node, struct gl2_pmu_base, hotplug);
	unsigned int target = cpumask_any_but(cpu_online_mask, cpu);

	if (cpu != base->cpu || target >= nr_cpu_ids)
		return 0;

	base->set_migrating(base, true);
	WRITE_ONCE(base->cpu, target);
	gl2_perf_migrate(&base->pmu, cpu, target);
	base->set_migrating(base, false);
	return 0;
}

/*
 * The first CPU stays online through a suspend.  That matters, because perf
 * enables disabled events when it migrates them.  taskset can choose another CPU.
 */
static unsigned int choose_cpu(void)
{
	unsigned int cpu = cpumask_first_and(current->cpus_ptr, cpu_online_mask);

	return cpu < nr_cpu_ids ? cpu : cpumask_first(cpu_online_mask);
}

/*
 * Register @base->pmu, which the caller has filled in, as PREFIX_NUMBER.  The PMU has no
 * parent device, because it outlives the PCI device.
 */
int gl2_pmu_base_register(struct gl2_pmu_base *base, struct gl2_gpu *gpu, const char *prefix,
			  unsigned int number,
			  void (*set_migrating)(struct gl2_pmu_base *base, bool migrating))
{
	int err;

	base->gpu = gpu;
	base->set_migrating = set_migrating;
	snprintf(base->name, sizeof(base->name), "%s_%u", prefix, number);

	/* Only a registered PMU can be migrated, so until then the PMU has no CPU. */
	base->cpu = nr_cpu_ids;
	err = cpuhp_state_add_instance_nocalls(hotplug_state, &base->hotplug);
	if (err)
		return err;

	cpus_read_lock();
	base->cpu = choose_cpu();
	err = perf_pmu_register(&base->pmu, base->name, -1);
	if (err)
		base->cpu = nr_cpu_ids;
	cpus_read_unlock();

	if (err)
		cpuhp_state_remove_instance_nocalls(hotplug_state, &base->hotplug);
	return err;
}

/* Wait until perf no longer uses the PMU.  That can take for ever, so hold no lock. */
void gl2_pmu_base_drain(struct gl2_pmu_base *base)
{
	/* Stop hotplug first, so that no event migrates to a CPU that has been checked already. */
	cpuhp_state_remove_instance_nocalls(hotplug_state, &base->hotplug);
	gl2_perf_drain(&base->pmu);
}

/* The PMU must have been drained. */
void gl2_pmu_base_unregister(struct gl2_pmu_base *base)
{
	perf_pmu_unregister(&base->pmu);
}

int __init gl2_pmu_base_init(void)
{
	int state = cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, "perf/amdgpu_gl2:online", NULL,
					    cpu_going_offline);

	if (state < 0)
		return state;
	hotplug_state = state;
	return 0;
}

void gl2_pmu_base_exit(void)
{
	cpuhp_remove_multi_state(hotplug_state);
}
