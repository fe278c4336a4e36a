// SPDX-License-Identifier: GPL-2.0
/* The counting PMU as perf sees it: the callbacks, and the transactions that group them. */
#include <linux/cred.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "amdgpu_gl2_pmu.h"
#include "perf/internals.h"

/* Each rotation reads counters across PCIe, so rotate less often than perf would. */
#define ROTATION_MS		10
/* The rotations of all GPUs together take at most a fifth of a CPU. */
#define ROTATION_SHARE		5

static bool takeover;
module_param(takeover, bool, 0644);
MODULE_PARM_DESC(takeover, "Let an open take the counters from another profiler");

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

static unsigned int cpu_of(struct pmu *pmu)
{
	return READ_ONCE(to_gl2_pmu_base(pmu)->cpu);
}

static struct gl2_event *to_gl2_event(struct perf_event *event)
{
	return event->pmu_private;
}

static bool can_run_together(const struct gl2_event *a, const struct gl2_event *b)
{
	return !gl2_event_is_maskable(a) || !gl2_event_is_maskable(b) ||
	       gl2_filter_equal(&a->filter, &b->filter);
}

/* Add what @member needs in the block of @event to @request. */
static int add_member(struct gl2_request *request, struct perf_event *event,
		      struct perf_event *member)
{
	if (member->pmu != event->pmu)
		return 0;
	if (!can_run_together(to_gl2_event(event), to_gl2_event(member)))
		return gl2_pmu_refuse(event, "the group's events have different filters");
	if (!gl2_request_add_event(request, to_gl2_event(event)->block, to_gl2_event(member)))
		return gl2_pmu_refuse(event, "the group has too many selects");
	return 0;
}

/* The group's other blocks were checked when their events joined it. */
static int check_group(struct perf_event *event)
{
	struct perf_event *leader = event->group_leader, *sibling;
	struct gl2_request request = {};
	int err = gl2_pmu_check_group(event);

	if (err || leader == event)
		return err;

	err = add_member(&request, event, event) ?: add_member(&request, event, leader);
	for_each_sibling_event(sibling, leader)
		err = err ?: add_member(&request, event, sibling);
	if (!err && !gl2_request_can_fit(&request, to_gl2_event(event)->block))
		return gl2_pmu_refuse(event, "the group's selects do not fit the counters");
	return err;
}

/* perf makes some of these checks too, but only after we have powered the GPU up. */
static int check_attr(struct perf_event *event)
{
	if (!gl2_may_count())
		return -EACCES;
	if (is_sampling_event(event) || has_branch_stack(event) ||
	    event->attr.sample_regs_user || event->attr.sample_regs_intr)
		return gl2_pmu_refuse(event, "these counters cannot sample");
	if (event->cpu < 0 || event->attach_state & PERF_ATTACH_TASK)
		return gl2_pmu_refuse(event, "counts cannot follow a task; use pid=");
	if (event_has_any_exclude_flag(event))
		return gl2_pmu_refuse(event, "nothing can be excluded");
	return 0;
}

static bool has_callers_ids(const struct cred *cred)
{
	kuid_t uid = current_uid();
	kgid_t gid = current_gid();

	return uid_eq(cred->uid, uid) && uid_eq(cred->euid, uid) && uid_eq(cred->suid, uid) &&
	       gid_eq(cred->gid, gid) && gid_eq(cred->egid, gid) && gid_eq(cred->sgid, gid);
}

/* perf's own rule is ptrace_may_access(), which is not exported.  This is its check of the IDs. */
static bool belongs_to_caller(struct pid *process)
{
	struct task_struct *task;
	bool ours;

	rcu_read_lock();
	task = pid_task(process, PIDTYPE_TGID);
	ours = task && has_callers_ids(__task_cred(task));
	rcu_read_unlock();
	return ours;
}

/* unprivileged=1 shows everybody the whole GPU, but not what one other user's process does. */
static int check_filter(struct perf_event *event)
{
	const struct gl2_filter *filter = &to_gl2_event(event)->filter;

	if (!gl2_is_filter(filter))
		return 0;
	if (event->group_leader->attr.pinned)
		return gl2_pmu_refuse(event, "a pinned filter would never give up its turn");
	if (filter->process && belongs_to_caller(filter->process))
		return 0;
	return perfmon_capable() ? 0 : -EACCES;
}

static void gl2_pmu_event_destroy(struct perf_event *event)
{
	gl2_counters_close(counters_of(event->pmu), to_gl2_event(event));
	gl2_counters_free_event(to_gl2_event(event));
	kfree(to_gl2_event(event));
}

static int gl2_pmu_event_init(struct perf_event *event)
{
	const u64 instances[] = { event->attr.config1, event->attr.config2 };
	struct gl2_counters *c = counters_of(event->pmu);
	/* For a sibling, perf holds a mutex that every event on the CPU needs. */
	bool may_wait = event->group_leader == event;
	struct gl2_event *ours;
	int err;

	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	err = check_attr(event);
	if (err)
		return err;

	ours = kmalloc(sizeof(*ours), GFP_KERNEL);
	if (!ours)
		return -ENOMEM;
	event->pmu_private = ours;

	err = gl2_counters_init_event(c, ours, event->attr.config, instances, &event->count);
	if (err)
		goto free;
	ours->pinned = event->group_leader->attr.pinned;

	err = check_filter(event) ?: check_group(event) ?:
	      gl2_counters_open(c, ours, READ_ONCE(takeover), may_wait);
	if (err)
		goto free_event;

	event->cpu = cpu_of(event->pmu);
	event->destroy = gl2_pmu_event_destroy;
	return 0;

free_event:
	gl2_counters_free_event(ours);
free:
	kfree(ours);
	return err;
}

/* Returns true if the event is left for gl2_pmu_commit_txn() to deal with. */
static bool join_transaction(struct perf_event *event, unsigned int type)
{
	struct transaction *txn = this_cpu_ptr(&transaction);
	struct gl2_event *ours = to_gl2_event(event);

	if (txn->pmu != event->pmu || txn->type != type)
		return false;
	if (list_empty(&ours->in_group))
		list_add_tail(&ours->in_group, &txn->group);
	return true;
}

static void read_alone(struct perf_event *event)
{
	struct gl2_event *ours = to_gl2_event(event);
	LIST_HEAD(group);

	/* A BPF program may have interrupted us while we were handling this very event. */
	if (!list_empty(&ours->in_group))
		return;

	list_add(&ours->in_group, &group);
	gl2_counters_read(counters_of(event->pmu), &group);
	list_del_init(&ours->in_group);
}

static void gl2_pmu_read(struct perf_event *event)
{
	if (in_nmi() || join_transaction(event, PERF_PMU_TXN_READ))
		return;
	if (gl2_perf_in_sample(event))
		gl2_counters_sample(counters_of(event->pmu), to_gl2_event(event));
	else
		read_alone(event);
}

/*
 * perf stops an event without deleting it only to throttle its group's leader, and lets
 * its running time go on.  So the event counts on, and the next sample has the difference.
 */
static void gl2_pmu_start_or_stop(struct perf_event *event, int flags)
{
}

/* perf adds events only inside a transaction, so counters are assigned a group at a time. */
static int gl2_pmu_add(struct perf_event *event, int flags)
{
	/* Events that have yet to migrate must not take the counters of a pinned one that has. */
	if (smp_processor_id() != cpu_of(event->pmu) && !event->group_leader->attr.pinned)
		return -EAGAIN;

	return WARN_ON_ONCE(!join_transaction(event, PERF_PMU_TXN_ADD)) ? -EINVAL : 0;
}

static void gl2_pmu_del(struct perf_event *event, int flags)
{
	gl2_counters_del(counters_of(event->pmu), to_gl2_event(event));
}

static void gl2_pmu_start_txn(struct pmu *pmu, unsigned int type)
{
	struct transaction *txn = this_cpu_ptr(&transaction);

	INIT_LIST_HEAD(&txn->group);
	txn->type = type;
	txn->pmu = pmu;
}

static void gl2_pmu_end_txn(struct pmu *pmu)
{
	struct transaction *txn = this_cpu_ptr(&transaction);

	txn->pmu = NULL;
	while (!list_empty(&txn->group))
		list_del_init(txn->group.next);
}

static int gl2_pmu_commit_txn(struct pmu *pmu)
{
	struct transaction *txn = this_cpu_ptr(&transaction);
	int err = 0;

	txn->pmu = NULL;
	if (txn->type == PERF_PMU_TXN_ADD)
		err = gl2_counters_add(counters_of(pmu), &txn->group);
	else
		gl2_counters_read(counters_of(pmu), &txn->group);
	gl2_pmu_end_txn(pmu);
	return err;
}

/* perf brackets every batch of changes with disable and enable.  The counters run on meanwhile. */
static void gl2_pmu_disable(struct pmu *pmu)
{
}

/* Charge for a rotation that began at @start and has just ended.  Returns the shortest period. */
static u64 pay_for_rotation(u64 start)
{
	s64 cost = (gl2_now() - start) * ROTATION_SHARE, until;
	s64 before = atomic64_read(&rotations_paid_until);

	do {
		until = max_t(s64, before, start) + cost;
	} while (!atomic64_try_cmpxchg(&rotations_paid_until, &before, until));
	return until - start;
}

static void gl2_pmu_enable(struct pmu *pmu)
{
	u64 start = gl2_now();

	gl2_counters_commit(counters_of(pmu));
	gl2_perf_set_next_rotation(pmu, gl2_perf_is_rotating(pmu) ? pay_for_rotation(start) : 0);
}

static void set_migrating(struct gl2_pmu_base *base, bool migrating)
{
	gl2_counters_set_migrating(counters_of(&base->pmu), migrating);
}

/* gl2_pmu_base_drain() and gl2_pmu_base_unregister() undo this. */
int gl2_pmu_register(struct gl2_pmu *gl2, struct gl2_gpu *gpu, struct gl2_counters *counters,
		     const struct attribute_group **groups, unsigned int number)
{
	gl2->counters = counters;
	gl2->base.pmu = (struct pmu) {
		.module		= THIS_MODULE,
		.task_ctx_nr	= perf_invalid_context,
		.capabilities	= PERF_PMU_CAP_NO_EXCLUDE | PERF_PMU_CAP_NO_INTERRUPT,
		.attr_groups	= groups,
		.hrtimer_interval_ms = ROTATION_MS,
		.event_init	= gl2_pmu_event_init,
		.add		= gl2_pmu_add,
		.del		= gl2_pmu_del,
		.start		= gl2_pmu_start_or_stop,
		.stop		= gl2_pmu_start_or_stop,
		.read		= gl2_pmu_read,
		.start_txn	= gl2_pmu_start_txn,
		.commit_txn	= gl2_pmu_commit_txn,
		.cancel_txn	= gl2_pmu_end_txn,
		.pmu_disable	= gl2_pmu_disable,
		.pmu_enable	= gl2_pmu_enable,
	};
	return gl2_pmu_base_register(&gl2->base, gpu, KBUILD_MODNAME, number, set_migrating);
}
