// SPDX-License-Identifier: GPL-2.0
/*
 * What a tick means for one event.  A tick stands for the time since the one before, and each
 * slot that it read for an equal part of the GPU's slots.  Every nanosecond for which an event
 * runs is either stood for by some tick, or is lost time.
 */
#include <linux/minmax.h>

#include "sampling/event.h"

/* A tick can stand for so much more time than was planned, as when amdgpu had the lease. */
#define MAX_DELAY_NS	(100 * NSEC_PER_MSEC)
#define NO_PROCESS	(-1)

/* How often the event would like a tick.  lost_ns makes do with those of the others. */
u64 gl2_wave_event_interval(const struct gl2_wave_event *event, unsigned int slots)
{
	if (event->id == GL2_WAVES_LOST_NS)
		return U64_MAX;
	if (!event->period)
		return NSEC_PER_SEC / GL2_DEFAULT_RATE * GL2_DRAWS;
	return max_t(u64, event->period / (slots / GL2_DRAWS),
		     NSEC_PER_SEC / GL2_MAX_RATE * GL2_DRAWS);
}

void gl2_wave_event_start(struct gl2_wave_event *event, u64 now)
{
	if (event->left_at && event->id == GL2_WAVES_LOST_NS)
		event->owed_ns += now - event->left_at;
	event->since = now;
}

void gl2_wave_event_stop(struct gl2_wave_event *event, u64 now, bool migrating)
{
	event->unseen_ns += now - event->since;
	event->left_at = migrating ? now : 0;
}

static void report(struct gl2_wave_event *event, const struct gl2_tick *tick,
		   struct gl2_sample *sample)
{
	local64_add(sample->weight, event->count);
	sample->raw.tick = tick->number;
	if (event->period && tick->emit)
		tick->emit(event, sample);
}

static void report_wave(struct gl2_wave_event *event, const struct gl2_tick *tick,
			const struct gl2_wave *wave)
{
	struct gl2_sample sample = {
		.weight = event->owed_ns * (tick->slots / GL2_DRAWS),
		.ip = wave->pc,
		.pid = wave->process ? pid_nr_ns(wave->process, event->ns) : NO_PROCESS,
		.raw = wave->raw,
	};

	if (!sample.pid)
		sample.raw.owner_state = GL2_OWNER_ELSEWHERE;
	report(event, tick, &sample);
}

/* An event that is slower than the ticks uses only some, which then weigh more. */
static void take_waves(struct gl2_wave_event *event, const struct gl2_tick *tick, u64 seen_ns)
{
	u64 interval = gl2_wave_event_interval(event, tick->slots);
	const struct gl2_wave *wave = tick->drawn.wave;

	event->owed_ns += seen_ns;
	if (interval > tick->interval_ns && event->owed_ns < interval)
		return;

	for (; wave < tick->drawn.wave + tick->drawn.waves; wave++)
		if (!event->process || event->process == wave->process)
			report_wave(event, tick, wave);
	event->owed_ns = 0;
}

/* The slots of which it is not known whether they held a wave that the event is about. */
static unsigned int unsure_slots(const struct gl2_wave_event *event, const struct gl2_drawn *drawn)
{
	unsigned int unsure = drawn->unsure, i;

	for (i = 0; event->process && i < drawn->waves; i++)
		unsure += drawn->wave[i].raw.owner_state == GL2_OWNER_UNKNOWN;
	return unsure;
}

static void take_losses(struct gl2_wave_event *event, const struct gl2_tick *tick, u64 seen_ns,
			u64 lost_ns)
{
	struct gl2_sample sample = {
		.weight = event->owed_ns + lost_ns,
		.pid = NO_PROCESS,
	};

	if (seen_ns)
		sample.weight += seen_ns * unsure_slots(event, &tick->drawn) / GL2_DRAWS;
	if (sample.weight)
		report(event, tick, &sample);
	event->owed_ns = 0;
}

/* Returns true if some of the event's time was lost, because no tick saw it. */
bool gl2_wave_event_tick(struct gl2_wave_event *event, const struct gl2_tick *tick)
{
	u64 ns = event->unseen_ns + tick->at - event->since, seen_ns = 0;
	bool overdue = ns > tick->planned_ns + MAX_DELAY_NS;

	event->since = tick->at;
	event->unseen_ns = 0;
	if (tick->result == GL2_TICK_POSTPONED && !overdue) {
		event->unseen_ns = ns;
		return false;
	}
	if (tick->result == GL2_TICK_DRAWN)
		seen_ns = overdue ? tick->planned_ns : ns;

	if (event->id == GL2_WAVES_LOST_NS)
		take_losses(event, tick, seen_ns, ns - seen_ns);
	else if (seen_ns)
		take_waves(event, tick, seen_ns);
	return seen_ns < ns;
}
