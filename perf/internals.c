// SPDX-License-Identifier: GPL-2.0
/*
 * Every use of data that is private to perf's core.  Each function says what it works around.
 * A driver inside the kernel would have those things mended in the core instead.
 */
#include <linux/hrtimer.h>
#include <linux/minmax.h>
#include <linux/sched.h>

#include "perf/internals.h"

/* An open that was under way can still land on the old CPU, and hide a migration's progress. */
#define MIGRATE_TRIES	3

/* What perf keeps for a PMU on one CPU, its events, and whether any still refers to it. */
#ifdef HAVE_PMU_CPU_CONTEXT
static struct perf_cpu_context *context_of(struct pmu *pmu, unsigned int cpu)
{
	return per_cpu_ptr(pmu->pmu_cpu_context, cpu);
}

static unsigned int events_on(struct pmu *pmu, unsigned int cpu)
{
	return READ_ONCE(context_of(pmu, cpu)->ctx.nr_events);
}

static bool context_in_use(struct pmu *pmu, unsigned int cpu)
{
	return refcount_read(&context_of(pmu, cpu)->ctx.refcount) > 1;
}
#else
/* Some kernels have the context in the per-CPU area.  Others have a pointer, and a reference. */
#define CONTEXT_IS_POINTER	(sizeof(*((struct pmu *)NULL)->cpu_pmu_context) == sizeof(void *))

static struct perf_cpu_pmu_context *context_of(struct pmu *pmu, unsigned int cpu)
{
	void *at = per_cpu_ptr((void __percpu __force *)pmu->cpu_pmu_context, cpu);

	return CONTEXT_IS_POINTER ? *(void **)at : at;
}

static unsigned int events_on(struct pmu *pmu, unsigned int cpu)
{
	return READ_ONCE(context_of(pmu, cpu)->epc.nr_events);
}

static bool context_in_use(struct pmu *pmu, unsigned int cpu)
{
	struct perf_event_pmu_context *epc = &context_of(pmu, cpu)->epc;

	return CONTEXT_IS_POINTER ? atomic_read(&epc->refcount) > 1 : !!READ_ONCE(epc->ctx);
}
#endif

/*
 * perf does not tell a PMU that a batch of changes is a rotation.  Only while the rotation
 * timer's callback runs is that timer active and not queued.
 */
bool gl2_perf_is_rotating(struct pmu *pmu)
{
	struct hrtimer *timer = &context_of(pmu, smp_processor_id())->hrtimer;

	return hrtimer_active(timer) && !hrtimer_is_queued(timer);
}

/*
 * perf rotates in a timer interrupt and, unlike for sampling, does not throttle.  Behind a
 * slow link a rotation can outlast its period, and would then take the whole CPU.
 */
void gl2_perf_set_next_rotation(struct pmu *pmu, u64 at_least_ns)
{
	u64 chosen_ns = (u64)READ_ONCE(pmu->hrtimer_interval_ms) * NSEC_PER_MSEC;

	context_of(pmu, smp_processor_id())->hrtimer_interval =
		ns_to_ktime(max(chosen_ns, at_least_ns));
}

/*
 * perf uses one callback for read() and for the samples of a group's leader, which can come
 * faster than we can read.  read() holds the context's lock; a sampling interrupt does not.
 */
bool gl2_perf_in_sample(struct perf_event *event)
{
	return is_sampling_event(event->group_leader) && !raw_spin_is_locked(&event->ctx->lock);
}

/* In an interrupt that came while a KVM guest ran, perf would record the guest's address. */
bool gl2_perf_can_record(void)
{
	return !(current->flags & PF_VCPU);
}

/*
 * Record a sample of process @pid, on the event's CPU and with interrupts off.  @raw_size must
 * need no padding.  perf_event_overflow() is not exported, so call the handler that it would.
 * That skips perf's throttling, and the limit that PERF_EVENT_IOC_REFRESH sets.
 */
void gl2_perf_record(struct perf_event *event, pid_t pid, u64 ip, u64 period, void *raw_data,
		     u32 raw_size)
{
	struct perf_raw_record raw = { .frag = { .data = raw_data, .size = raw_size },
				       .size = raw_size };
	/* Linux 6.1 takes the address from the registers, whatever the sample has already. */
	struct pt_regs regs = { .cs = __USER_CS, .ip = ip };
	perf_overflow_handler_t handler = READ_ONCE(event->overflow_handler);
	struct perf_sample_data data;

	perf_sample_data_init(&data, 0, period);
	data.tid_entry.pid = pid;
	data.tid_entry.tid = pid;
	data.sample_flags |= PERF_SAMPLE_TID;

	/* perf_sample_save_raw_data() is missing from some kernels, and has two forms in others. */
	if (event->attr.sample_type & PERF_SAMPLE_RAW) {
		data.raw = &raw;
		data.sample_flags |= PERF_SAMPLE_RAW;
#ifdef HAVE_SAMPLE_DYN_SIZE
		data.dyn_size += sizeof(raw.size) + raw.size;
#endif
	}
	handler(event, &data, &regs);
}

/* On many kernels, 7.0 among them, perf_pmu_migrate_context() moves only the first group. */
void gl2_perf_migrate(struct pmu *pmu, unsigned int from, unsigned int to)
{
	unsigned int before, left = UINT_MAX, tries = MIGRATE_TRIES;

	do {
		before = left;
		perf_pmu_migrate_context(pmu, from, to);
		left = events_on(pmu, from);
	} while (left && (left < before || --tries));

	if (left)
		pr_warn("%s: %u events were left on CPU %u, and no longer count\n", pmu->name, left,
			from);
}

/*
 * Make a PMU safe to unregister.  A software event that was grouped with ours stays on our
 * PMU's context, but perf pins no module for that event.  Nor does perf stop the rotation
 * timer before it frees the timer.
 */
void gl2_perf_drain(struct pmu *pmu)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		while (context_in_use(pmu, cpu)) {
			pr_info_once("waiting for a software event that was in one of our groups to be closed\n");
			/* This wait can last for ever, and must let the system sleep. */
			set_current_state(TASK_IDLE | TASK_FREEZABLE);
			schedule_timeout(HZ / 10);
		}
		hrtimer_cancel(&context_of(pmu, cpu)->hrtimer);
	}
}
