// SPDX-License-Identifier: GPL-2.0
/*
 * Whose loads run, and under which VMIDs.
 *
 * The loads that run share the GPU's time evenly, so their counts of cycles add up to the
 * GPU's. Between two changes of the schedule, how far each has got follows from the time.
 */
#include <stdlib.h>

#include "../gpu.h"

/* The owner with that PASID, or without one that of the VMID. It is made at its first use. */
struct owner *owner_get(struct gpu *gpu, u16 pasid, u8 vmid)
{
	struct owner **link = &gpu->schedule.owners;

	for (; *link; link = &(*link)->next)
		if ((*link)->pasid == pasid && (pasid || (*link)->vmid == vmid))
			return *link;
	*link = zalloc(sizeof(**link));
	**link = (struct owner){ .pasid = pasid, .vmid = vmid, .waves.percent = DEFAULT_PERCENT };
	return *link;
}

bool load_running(const struct gpu *gpu)
{
	return gpu->schedule.nr_running;
}

/* How far a running load has got, in ns. */
u64 load_done(const struct gpu *gpu, const struct owner *owner)
{
	const struct schedule *s = &gpu->schedule;

	return min_u64(owner->done + (gpu->now - s->since) / s->nr_running, owner->load->duration);
}

static void end_span(struct schedule *s, const struct owner *owner)
{
	if (owner->done == owner->span_from)
		return;
	s->spans = grow(s->spans, s->nr_spans, sizeof(*s->spans));
	s->spans[s->nr_spans++] = (struct span){
		owner->load, owner->span_from, owner->done, owner->pasid, owner->vmid
	};
}

/* Book what the running loads have done, and leave none running until resume(). */
static void suspend(struct gpu *gpu)
{
	struct schedule *s = &gpu->schedule;

	slots_settle(gpu);
	for (int i = 0; i < s->nr_running; i++) {
		struct owner *owner = s->running[i];

		owner->done = load_done(gpu, owner);
		end_span(s, owner);
		if (owner->done == owner->load->duration)
			owner->load = NULL;
	}
	if (s->nr_running)
		s->busy_ns += gpu->now - s->since;
	s->nr_running = 0;
	s->since = gpu->now;
}

static void resume(struct gpu *gpu)
{
	struct schedule *s = &gpu->schedule;
	u16 opted_in = s->opted_in;
	u64 shortest = ~0ULL;

	for (struct owner *owner = s->owners; owner; owner = owner->next) {
		int vmid;

		if (!owner->load)
			continue;
		vmid = owner->pasid ? vmid_held_by(gpu, owner->pasid) : owner->vmid;
		if (vmid < 0)
			continue;
		owner->vmid = vmid;
		owner->span_from = owner->done;
		s->running[s->nr_running++] = owner;
		shortest = min_u64(shortest, owner->load->duration - owner->done);
		opted_in = (opted_in & ~BIT(vmid)) | owner->load->opted_in << vmid;
	}
	s->next_end = gpu->now + shortest * s->nr_running;
	slots_fill(gpu);

	if (opted_in == s->opted_in)
		return;
	counters_settle(gpu);
	s->opted_in = opted_in;
	counters_rebase(gpu);
}

/* Call when a VMID has changed hands. */
void schedule_update(struct gpu *gpu)
{
	suspend(gpu);
	resume(gpu);
}

/* Replaces the owner's load, if that has not ended. Returns NULL, or the reason for refusing. */
const char *load_start(struct gpu *gpu, struct owner *owner, const struct load *request)
{
	struct schedule *s = &gpu->schedule;
	struct load load = *request, *kept;
	const char *why = gpu->asleep ? "the GPU is asleep" : load_plan(gpu, &load);

	if (why)
		return why;
	kept = zalloc(sizeof(*kept));
	*kept = load;
	s->loads = grow(s->loads, s->nr_loads, sizeof(*s->loads));
	s->loads[s->nr_loads++] = kept;

	suspend(gpu);
	owner->load = kept;
	owner->done = 0;
	resume(gpu);
	return NULL;
}

/* Ends every load if @only is NULL. */
void load_stop(struct gpu *gpu, struct owner *only)
{
	suspend(gpu);
	for (struct owner *owner = gpu->schedule.owners; owner; owner = owner->next)
		if (!only || owner == only)
			owner->load = NULL;
	resume(gpu);
}

/* Let time pass until @now, stopping wherever the GPU changes by itself. */
void schedule_advance(struct gpu *gpu, u64 now)
{
	for (;;) {
		u64 end = load_running(gpu) ? gpu->schedule.next_end : NEVER;
		u64 turn = vmids_next_turn(gpu), old_waves = gpu->launched.until ?: NEVER;
		u64 next = min_u64(end, min_u64(turn, old_waves));

		if (next > now)
			break;
		gpu->now = next;
		if (next == end)
			schedule_update(gpu);
		if (next == turn)
			vmids_turn(gpu);
		if (next == old_waves)
			counters_old_waves_end(gpu);
	}
	gpu->now = now;
}

void schedule_free(struct gpu *gpu)
{
	struct schedule *s = &gpu->schedule;

	for (struct owner *owner = s->owners, *next; owner; owner = next) {
		next = owner->next;
		free(owner);
	}
	while (s->nr_loads--) {
		load_free(s->loads[s->nr_loads]);
		free(s->loads[s->nr_loads]);
	}
	free(s->loads);
	free(s->spans);
}
