// SPDX-License-Identifier: GPL-2.0
/* The sampling PMU as perf sees it: the callbacks, and the timer that drives the sampler. */
#include <linux/capability.h>
#include <linux/hrtimer.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "perf/internals.h"
#include "sampling/pmu.h"

/* Anything else would describe the task that the timer happened to interrupt. */
#define SAMPLE_TYPES	(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_READ | \
			 PERF_SAMPLE_ID | PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_STREAM_ID |	\
			 PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD | PERF_SAMPLE_RAW)

/**
 * struct gl2_wave_timer - the events that run on one CPU
 * @hrtimer: queued while there are any
 * @running: the events
 * @sampler: the GPU's
 *
 * A sample must be recorded on its event's CPU, and during a migration two CPUs have events.
 * The timer expires in hard interrupt context, on PREEMPT_RT too.  So its callback is never
 * running while perf adds or deletes an event on that CPU, and nobody has to wait for it.
 */
struct gl2_wave_timer {
	struct hrtimer hrtimer;
	struct list_head running;
	struct gl2_sampler *sampler;
};

struct wave_event {
	struct gl2_wave_event ours;
	struct perf_event *perf;
};

static struct gl2_sampler *sampler_of(struct pmu *pmu)
{
	return to_gl2_waves_pmu(pmu)->sampler;
}

static struct gl2_wave_event *to_wave_event(struct perf_event *event)
{
	return &((struct wave_event *)event->pmu_private)->ours;
}

static void emit(struct gl2_wave_event *ours, struct gl2_sample *sample)
{
	/* perf pads raw data, with the word that gives its size, to a multiple of 8 bytes. */
	static_assert(sizeof(sample->raw) % sizeof(u64) == sizeof(u32));

	gl2_perf_record(container_of(ours, struct wave_event, ours)->perf, sample->pid, sample->ip,
			sample->weight, &sample->raw, sizeof(sample->raw));
}

static enum hrtimer_restart tick(struct hrtimer *hrtimer)
{
	struct gl2_wave_timer *timer = container_of(hrtimer, struct gl2_wave_timer, hrtimer);
	u64 delay = gl2_sampler_tick(timer->sampler, &timer->running,
				     gl2_perf_can_record() ? emit : NULL);

	hrtimer_set_expires(hrtimer, ktime_add_ns(ktime_get(), delay));
	return HRTIMER_RESTART;
}

/* exclude_guest is allowed, because perf sets it unasked.  No wave is a guest's. */
static int check_attr(struct perf_event *event)
{
	const struct perf_event_attr *attr = &event->attr;

	/* Samples show the addresses in other users' programs, whatever "unprivileged" says. */
	if (!perfmon_capable())
		return -EACCES;
	if (event->cpu < 0 || event->attach_state & PERF_ATTACH_TASK)
		return gl2_pmu_refuse(event, "waves are sampled on the whole GPU; use pid=");
	if (attr->sample_type & ~SAMPLE_TYPES || attr->sample_regs_user || attr->sample_regs_intr ||
	    attr->sigtrap || attr->precise_ip || attr->aux_output)
		return gl2_pmu_refuse(event, "that would describe the CPU, not the wave");
	if (attr->exclude_user || attr->exclude_kernel || attr->exclude_hv || attr->exclude_idle ||
	    attr->exclude_host)
		return gl2_pmu_refuse(event, "nothing can be excluded");
	if (attr->config1 || attr->config2)
		return gl2_pmu_refuse(event, "config1 and config2 must be 0");
	return 0;
}

/* A frequency is slots a second.  As for cpu-clock, it becomes a period that perf leaves alone. */
static void fix_period(struct perf_event *event)
{
	if (!event->attr.freq || !event->attr.sample_freq)
		return;
	event->attr.sample_period = (u64)gl2_sampler_slots(sampler_of(event->pmu)) * NSEC_PER_SEC /
				    event->attr.sample_freq;
	event->attr.freq = 0;
	event->hw.sample_period = event->attr.sample_period;
}

static void gl2_waves_event_destroy(struct perf_event *event)
{
	gl2_sampler_close(sampler_of(event->pmu), to_wave_event(event));
	kfree(event->pmu_private);
}

static int gl2_waves_event_init(struct perf_event *event)
{
	/* For a sibling, perf holds a mutex that every event on the CPU needs. */
	bool may_wait = event->group_leader == event;
	struct wave_event *private;
	int err;

	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	err = check_attr(event) ?: gl2_pmu_check_group(event);
	if (err)
		return err;

	private = kzalloc(sizeof(*private), GFP_KERNEL);
	if (!private)
		return -ENOMEM;
	private->perf = event;
	private->ours.ns = event->ns;
	private->ours.count = &event->count;

	err = gl2_sampler_open(sampler_of(event->pmu), &private->ours, event->attr.config,
			       may_wait);
	if (err) {
		kfree(private);
		return err;
	}

	fix_period(event);
	event->pmu_private = private;
	event->cpu = READ_ONCE(to_gl2_pmu_base(event->pmu)->cpu);
	event->destroy = gl2_waves_event_destroy;
	return 0;
}

/* perf stops and starts an event to change its period, which is all that matters here. */
static void gl2_waves_start(struct perf_event *event, int flags)
{
	to_wave_event(event)->period = event->attr.sample_period;
}

static void gl2_waves_stop(struct perf_event *event, int flags)
{
}

/* Each tick brings the count up to date. */
static void gl2_waves_read(struct perf_event *event)
{
}

static int gl2_waves_add(struct perf_event *event, int flags)
{
	struct gl2_wave_timer *timer = this_cpu_ptr(to_gl2_waves_pmu(event->pmu)->timers);
	ktime_t now = ktime_get(), planned = hrtimer_get_expires(&timer->hrtimer), wanted;

	gl2_waves_start(event, flags);
	wanted = ktime_add_ns(now, gl2_sampler_add(timer->sampler, &timer->running,
						   to_wave_event(event)));
	/* perf often deletes all events and adds them again, which must not put the tick off. */
	if (planned < wanted && (planned > now || hrtimer_is_queued(&timer->hrtimer)))
		wanted = planned;
	hrtimer_start(&timer->hrtimer, wanted, HRTIMER_MODE_ABS_PINNED_HARD);
	return 0;
}

static void gl2_waves_del(struct perf_event *event, int flags)
{
	struct gl2_wave_timer *timer = this_cpu_ptr(to_gl2_waves_pmu(event->pmu)->timers);

	gl2_sampler_del(timer->sampler, &timer->running, to_wave_event(event));
	if (list_empty(&timer->running))
		hrtimer_try_to_cancel(&timer->hrtimer);
}

static void set_migrating(struct gl2_pmu_base *base, bool migrating)
{
	gl2_sampler_set_migrating(sampler_of(&base->pmu), migrating);
}

/* gl2_waves_pmu_drain() and gl2_waves_pmu_unregister() undo this, and do nothing if it failed. */
int gl2_waves_pmu_register(struct gl2_waves_pmu *waves, struct gl2_gpu *gpu,
			   struct gl2_sampler *sampler, const struct attribute_group **groups,
			   unsigned int number)
{
	unsigned int cpu;
	int err;

	waves->sampler = sampler;
	waves->timers = alloc_percpu(struct gl2_wave_timer);
	if (!waves->timers)
		return -ENOMEM;
	for_each_possible_cpu(cpu) {
		struct gl2_wave_timer *timer = per_cpu_ptr(waves->timers, cpu);

		hrtimer_setup(&timer->hrtimer, tick, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_PINNED_HARD);
		INIT_LIST_HEAD(&timer->running);
		timer->sampler = sampler;
	}

	waves->base.pmu = (struct pmu) {
		.module		= THIS_MODULE,
		.task_ctx_nr	= perf_invalid_context,
		.attr_groups	= groups,
		.event_init	= gl2_waves_event_init,
		.add		= gl2_waves_add,
		.del		= gl2_waves_del,
		.start		= gl2_waves_start,
		.stop		= gl2_waves_stop,
		.read		= gl2_waves_read,
	};
	err = gl2_pmu_base_register(&waves->base, gpu, "amdgpu_waves", number, set_migrating);
	if (err) {
		free_percpu(waves->timers);
		waves->timers = NULL;
	}
	return err;
}

void gl2_waves_pmu_drain(struct gl2_waves_pmu *waves)
{
	if (waves->timers)
		gl2_pmu_base_drain(&waves->base);
}

void gl2_waves_pmu_unregister(struct gl2_waves_pmu *waves)
{
	if (!waves->timers)
		return;
	gl2_pmu_base_unregister(&waves->base);
	free_percpu(waves->timers);
}
