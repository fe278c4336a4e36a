// SPDX-License-Identifier: GPL-2.0
/* One GPU's PMU as perf sees it: the callbacks, and the CPU that they run on. */
#include <linux/capability.h>
#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/slab.h>

#include "amdgpu_gl2_pmu.h"
#include "gpu/lease.h"
#include "counters/counters.h"

/* Each rotation sweeps counters across PCIe, so rotate less often than perf would. */
#define ROTATION_MS		10
/* And never so often that the rotations of all GPUs together take over a fifth of a CPU. */
#define ROTATION_SHARE		5

/* An open that was under way can still land on the old CPU, and hide a migration's progress. */
#define MIGRATE_TRIES		3

static bool unprivileged;
module_param(unprivileged, bool, 0644);
MODULE_PARM_DESC(unprivileged, "Leave permission to perf_event_paranoid, not CAP_PERFMON");

static bool takeover;
module_param(takeover, bool, 0644);
MODULE_PARM_DESC(takeover, "Let an open take the counters from another profiler");

static enum cpuhp_state hotplug_state;

/* Until when the rotations so far, on any GPU, have used up their share of the CPU. */
static atomic64_t rotations_paid_until;

/* A group that perf is adding or reading, with interrupts off throughout. */
struct transaction {
	struct pmu *pmu;
	unsigned int type;
	struct list_head group;
};

static DEFINE_PER_CPU(struct transaction, transaction);

static struct gl2_counters *counters_of(struct pmu *pmu)
{
	return to_gl2_pmu(pmu)->counters;
}

static int refuse(struct perf_event *event, const char *reason)
{
	pr_debug("%s: %s\n", event->pmu->name, reason);
	return -EINVAL;
}

static int add_to_demand(struct gl2_demand *demand, struct perf_event *event,
			 struct perf_event *member)
{
	if (member->pmu != event->pmu && !is_software_event(member))
		return refuse(event, "the group has another PMU's event");
	if (member->pmu == event->pmu && !gl2_demand_add(demand, member->pmu_private))
		return refuse(event, "the group has too many selects");
	return 0;
}

static int check_group(struct perf_event *event, unsigned int cpu)
{
	struct perf_event *leader = event->group_leader, *sibling;
	struct gl2_demand demand = {};
	int err;

	if (leader == event)
		return 0;
	if (leader->cpu != cpu || leader->attach_state & PERF_ATTACH_TASK)
		return refuse(event, "the leader is not on this PMU's CPU");
	if (event->attr.pinned || event->attr.exclusive)
		return refuse(event, "only a leader can be pinned or exclusive");

	err = add_to_demand(&demand, event, event) ?: add_to_demand(&demand, event, leader);
	for_each_sibling_event(sibling, leader)
		err = err ?: add_to_demand(&demand, event, sibling);
	if (!err && !gl2_demand_can_fit(counters_of(event->pmu), &demand))
		return refuse(event, "the group's selects do not fit the counters");
	return err;
}

/* perf makes some of these checks too, but only after we have powered the GPU up. */
static int check_attr(struct perf_event *event)
{
	if (!READ_ONCE(unprivileged) && !perfmon_capable())
		return -EACCES;
	if (is_sampling_event(event) || has_branch_stack(event) ||
	    event->attr.sample_regs_user || event->attr.sample_regs_intr)
		return refuse(event, "these counters cannot sample");
	if (event->cpu < 0 || event->attach_state & PERF_ATTACH_TASK)
		return refuse(event, "counts cover the whole GPU, never one task");
	if (event_has_any_exclude_flag(event))
		return refuse(event, "nothing can be excluded");
	return 0;
}

static void gl2_event_destroy(struct perf_event *event)
{
	gl2_tap_close(counters_of(event->pmu), event->pmu_private);
	kfree(event->pmu_private);
}

static int gl2_event_init(struct perf_event *event)
{
	struct gl2_pmu *gl2 = to_gl2_pmu(event->pmu);
	struct perf_event_attr *attr = &event->attr;
	/* For a sibling, perf holds a mutex that every event on the CPU needs. */
	bool patient = event->group_leader == event;
	struct gl2_tap *tap;
	int err;

	if (attr->type != event->pmu->type)
		return -ENOENT;
	err = check_attr(event);
	if (err)
		return err;

	tap = kmalloc(sizeof(*tap), GFP_KERNEL);
	if (!tap)
		return -ENOMEM;
	event->pmu_private = tap;

	err = gl2_tap_init(gl2->counters, tap, attr->config, attr->config1, attr->config2,
			   &event->count) ?:
	      check_group(event, READ_ONCE(gl2->cpu)) ?:
	      gl2_tap_open(gl2->counters, tap, READ_ONCE(takeover), patient);
	if (err) {
		kfree(tap);
		return err;
	}

	event->cpu = READ_ONCE(gl2->cpu);
	event->destroy = gl2_event_destroy;
	return 0;
}

/* Returns true if the event is left for gl2_commit_txn() to deal with. */
static bool join_transaction(struct perf_event *event, unsigned int type)
{
	struct transaction *txn = this_cpu_ptr(&transaction);
	struct gl2_tap *tap = event->pmu_private;

	if (txn->pmu != event->pmu || txn->type != type)
		return false;
	if (list_empty(&tap->in_group))
		list_add_tail(&tap->in_group, &txn->group);
	return true;
}

static void read_alone(struct perf_event *event)
{
	struct gl2_tap *tap = event->pmu_private;
	LIST_HEAD(group);

	/* A BPF program may have interrupted us while we were handling this very event. */
	if (!list_empty(&tap->in_group))
		return;

	list_add(&tap->in_group, &group);
	gl2_taps_read(counters_of(event->pmu), &group);
	list_del_init(&tap->in_group);
}

/* A read() holds the context's lock; the leader's sampling interrupt does not. */
static bool in_sample(struct perf_event *event)
{
	return is_sampling_event(event->group_leader) && !raw_spin_is_locked(&event->ctx->lock);
}

static void gl2_event_read(struct perf_event *event)
{
	if (in_nmi() || join_transaction(event, PERF_PMU_TXN_READ))
		return;
	if (in_sample(event))
		gl2_tap_sample(counters_of(event->pmu), event->pmu_private);
	else
		read_alone(event);
}

/*
 * perf stops an event without deleting it only to throttle its group's leader, and lets
 * its running time go on.  So the event counts on, and the next sample has the difference.
 */
static void gl2_event_start_or_stop(struct perf_event *event, int flags)
{
}

/* perf adds events only inside a transaction, so counters are assigned a group at a time. */
static int gl2_event_add(struct perf_event *event, int flags)
{
	struct gl2_pmu *gl2 = to_gl2_pmu(event->pmu);

	/* Events that have yet to move must not take the counters of a pinned one that has left. */
	if (smp_processor_id() != READ_ONCE(gl2->cpu) && !event->group_leader->attr.pinned) {
		gl2_taps_upset(gl2->counters);
		return -EAGAIN;
	}

	return WARN_ON_ONCE(!join_transaction(event, PERF_PMU_TXN_ADD)) ? -EINVAL : 0;
}

static void gl2_event_del(struct perf_event *event, int flags)
{
	gl2_tap_del(counters_of(event->pmu), event->pmu_private);
}

static void gl2_start_txn(struct pmu *pmu, unsigned int type)
{
	struct transaction *txn = this_cpu_ptr(&transaction);

	INIT_LIST_HEAD(&txn->group);
	txn->type = type;
	txn->pmu = pmu;
}

static void gl2_end_txn(struct pmu *pmu)
{
	struct transaction *txn = this_cpu_ptr(&transaction);

	txn->pmu = NULL;
	while (!list_empty(&txn->group))
		list_del_init(txn->group.next);
}

static int gl2_commit_txn(struct pmu *pmu)
{
	struct transaction *txn = this_cpu_ptr(&transaction);
	int err = 0;

	txn->pmu = NULL;
	if (txn->type == PERF_PMU_TXN_ADD)
		err = gl2_taps_add(counters_of(pmu), &txn->group);
	else
		gl2_taps_read(counters_of(pmu), &txn->group);
	gl2_end_txn(pmu);
	return err;
}

/* perf brackets every batch of changes with these two.  The counters run on through it. */
static void gl2_pmu_disable(struct pmu *pmu)
{
}

/* Book a rotation that began at @start and has just ended.  Returns the shortest period for it. */
static u64 pay_for_rotation(u64 start)
{
	s64 cost = (gl2_now() - start) * ROTATION_SHARE, until;
	s64 before = atomic64_read(&rotations_paid_until);

	do {
		until = max_t(s64, before, start) + cost;
	} while (!atomic64_try_cmpxchg(&rotations_paid_until, &before, until));
	return until - start;
}

/*
 * perf rotates in a timer interrupt and, unlike for sampling, does not throttle.
 * Behind a slow link a rotation can outlast its period, so lengthen the next one.
 */
static void gl2_pmu_enable(struct pmu *pmu)
{
	u64 start = gl2_now(), period = (u64)READ_ONCE(pmu->hrtimer_interval_ms) * NSEC_PER_MSEC;
	unsigned int cpu = smp_processor_id();
	struct hrtimer *timer = &pmu_context(pmu, cpu)->hrtimer;

	gl2_taps_commit(counters_of(pmu));
	/* Only while its callback runs is the timer active and not queued. */
	if (hrtimer_active(timer) && !hrtimer_is_queued(timer))
		period = max(period, pay_for_rotation(start));
	pmu_context(pmu, cpu)->hrtimer_interval = ns_to_ktime(period);
}

/* Many kernels, 7.0 among them, move only the first group in each call. */
static void migrate_events(struct pmu *pmu, unsigned int from, unsigned int to)
{
	unsigned int before, left = UINT_MAX, tries = MIGRATE_TRIES;

	do {
		before = left;
		perf_pmu_migrate_context(pmu, from, to);
		left = pmu_context_events(pmu_context(pmu, from));
	} while (left && (left < before || --tries));

	if (left)
		pr_warn("%s: %u events were left on CPU %u, and no longer count\n", pmu->name, left,
			from);
}

static int gl2_cpu_offline(unsigned int cpu, struct hlist_node *node)
{
	struct gl2_pmu *gl2 = hlist_entry(node, struct gl2_pmu, hotplug);
	unsigned int target = cpumask_any_but(cpu_online_mask, cpu);

	if (cpu != gl2->cpu || target >= nr_cpu_ids)
		return 0;

	/* perf deletes the events and adds them a while later.  In one batch, they count on. */
	gl2_taps_defer(gl2->counters);
	WRITE_ONCE(gl2->cpu, target);
	migrate_events(&gl2->pmu, cpu, target);
	gl2_taps_resume(gl2->counters);
	return 0;
}

/*
 * The first CPU stays online through a suspend.  That matters, because perf
 * enables disabled events when it migrates them.  taskset can choose another.
 */
static unsigned int choose_cpu(void)
{
	unsigned int cpu = cpumask_first_and(current->cpus_ptr, cpu_online_mask);

	return cpu < nr_cpu_ids ? cpu : cpumask_first(cpu_online_mask);
}

/* It has no parent, because it outlives the PCI device. */
int gl2_pmu_register(struct gl2_pmu *gl2, unsigned int number)
{
	int err;

	gl2->pmu = (struct pmu) {
		.module		= THIS_MODULE,
		.task_ctx_nr	= perf_invalid_context,
		.capabilities	= PERF_PMU_CAP_NO_EXCLUDE | PERF_PMU_CAP_NO_INTERRUPT,
		.attr_groups	= gl2->groups,
		.hrtimer_interval_ms = ROTATION_MS,
		.event_init	= gl2_event_init,
		.add		= gl2_event_add,
		.del		= gl2_event_del,
		.start		= gl2_event_start_or_stop,
		.stop		= gl2_event_start_or_stop,
		.read		= gl2_event_read,
		.start_txn	= gl2_start_txn,
		.commit_txn	= gl2_commit_txn,
		.cancel_txn	= gl2_end_txn,
		.pmu_disable	= gl2_pmu_disable,
		.pmu_enable	= gl2_pmu_enable,
	};
	snprintf(gl2->name, sizeof(gl2->name), KBUILD_MODNAME "_%u", number);

	/* With no CPU, it is never migrated; that needs a registered PMU. */
	gl2->cpu = nr_cpu_ids;
	err = cpuhp_state_add_instance_nocalls(hotplug_state, &gl2->hotplug);
	if (err)
		return err;

	cpus_read_lock();
	gl2->cpu = choose_cpu();
	err = perf_pmu_register(&gl2->pmu, gl2->name, -1);
	if (err)
		gl2->cpu = nr_cpu_ids;
	cpus_read_unlock();

	if (err)
		cpuhp_state_remove_instance_nocalls(hotplug_state, &gl2->hotplug);
	return err;
}

/*
 * A software event that was grouped with ours stays on our PMU's context, but
 * perf pins no module for it.  Nor does perf stop the rotation timer before it
 * frees it.
 */
void gl2_pmu_drain(struct gl2_pmu *gl2)
{
	unsigned int cpu;

	/* Or the event could move to a CPU that we have passed. */
	cpuhp_state_remove_instance_nocalls(hotplug_state, &gl2->hotplug);

	for_each_possible_cpu(cpu) {
		while (pmu_context_in_use(pmu_context(&gl2->pmu, cpu))) {
			pr_info_once("waiting for a software event that was in one of our groups to be closed\n");
			/* This can last for ever, and must not keep the system from sleeping. */
			set_current_state(TASK_IDLE | TASK_FREEZABLE);
			schedule_timeout(HZ / 10);
		}
		hrtimer_cancel(&pmu_context(&gl2->pmu, cpu)->hrtimer);
	}
}

/* It must have been drained. */
void gl2_pmu_unregister(struct gl2_pmu *gl2)
{
	perf_pmu_unregister(&gl2->pmu);
}

int __init gl2_pmu_init(void)
{
	int state = cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, "perf/amdgpu_gl2:online", NULL,
					    gl2_cpu_offline);

	if (state < 0)
		return state;
	hotplug_state = state;
	return 0;
}

void gl2_pmu_exit(void)
{
	cpuhp_remove_multi_state(hotplug_state);
}
