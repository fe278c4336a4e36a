// SPDX-License-Identifier: GPL-2.0
/* What all loads together have made happen since power-on, and which blocks they keep busy. */
#include "../gpu.h"

/* A flickering busy bit is set for one read in so many. */
#define FLICKER_READS		7

static u64 idle_ns(const struct gpu *gpu)
{
	const struct schedule *s = &gpu->schedule;
	u64 running_ns = s->nr_running ? min_u64(gpu->now, s->next_end) - s->since : 0;

	return gpu->now - s->busy_ns - running_ns;
}

/* What @event has gained while no load ran. */
static u64 idle_count(const struct gpu *gpu, enum event event)
{
	bool active = gpu->switches[SW_IDLE_QUEUE];
	u64 clocks;

	if (event != EV_CLOCK && event != EV_ACTIVE)
		return 0;
	clocks = clocks_in(idle_ns(gpu) - gpu->idle.ns, gpu->switches[SW_CLOCK_MHZ]);
	if (event == EV_ACTIVE)
		return gpu->idle.active + (active ? clocks : 0);
	return gpu->idle.clocks + (active || gpu->switches[SW_IDLE_CLOCK] ? clocks : 0);
}

/* Call before a switch changes, so that the new value does not rewrite the past. */
void load_settle_idle(struct gpu *gpu)
{
	gpu->idle.clocks = idle_count(gpu, EV_CLOCK);
	gpu->idle.active = idle_count(gpu, EV_ACTIVE);
	gpu->idle.ns = idle_ns(gpu);
}

static u64 span_count(struct span span, const struct block *block, int position, enum event event)
{
	return load_count(span.load, span.to, block, position, event) -
	       load_count(span.load, span.from, block, position, event);
}

static struct span open_span(const struct gpu *gpu, const struct owner *owner)
{
	return (struct span){ owner->load, owner->span_from, load_done(gpu, owner) };
}

/* Few events are ever looked at, so the end of a span does not add up any. */
static const struct history *history_of(const struct gpu *gpu, const struct block *block,
					int position, enum event event)
{
	struct history **kept = &block->instance[position].history[event], *history;

	*kept = *kept ?: zalloc(sizeof(**kept));
	for (history = *kept; history->spans < gpu->schedule.nr_spans; history->spans++) {
		struct span span = gpu->schedule.spans[history->spans];

		history->by_vmid[span.vmid] += span_count(span, block, position, event);
	}
	return history;
}

/* How often @event has happened in one instance, for the work in @vmids. */
u64 load_total(const struct gpu *gpu, const struct block *block, int position, enum event event,
	       u16 vmids)
{
	const struct schedule *s = &gpu->schedule;
	u64 total = vmids == ALL_VMIDS ? idle_count(gpu, event) : 0;
	const struct history *history;

	if (event == EV_NONE)
		return 0;
	history = history_of(gpu, block, position, event);
	for (int vmid = 0; vmid < NR_VMIDS; vmid++)
		if (vmids & BIT(vmid))
			total += history->by_vmid[vmid];
	for (int i = 0; i < s->nr_running; i++)
		if (vmids & BIT(s->running[i]->vmid))
			total += span_count(open_span(gpu, s->running[i]), block, position, event);
	return total;
}

/* The same for one process, whichever VMIDs it has had. */
u64 process_total(const struct gpu *gpu, const struct block *block, int position, enum event event,
		  u16 pasid)
{
	const struct schedule *s = &gpu->schedule;
	u64 total = 0;

	if (event == EV_NONE)
		return 0;
	for (size_t i = 0; i < s->nr_spans; i++)
		if (s->spans[i].pasid == pasid)
			total += span_count(s->spans[i], block, position, event);
	for (int i = 0; i < s->nr_running; i++)
		if (s->running[i]->pasid == pasid)
			total += span_count(open_span(gpu, s->running[i]), block, position, event);
	return total;
}

/* GRBM_STATUS, GRBM_STATUS2 or GRBM_STATUS3. */
u32 load_status(const struct gpu *gpu, u32 reg)
{
	u32 status = reg == GRBM_STATUS ? GRBM_STATUS_IDLE : 0;
	u64 busy = 0;

	for (int i = 0; i < gpu->schedule.nr_running; i++)
		busy |= gpu->schedule.running[i]->load->kind->working;
	if (reg == GRBM_STATUS && (busy & BIT(BLOCK_GRBM) || gpu->switches[SW_IDLE_QUEUE]))
		status |= GRBM_STATUS_GUI_ACTIVE | GRBM_STATUS_CP_BUSY;
	if (gpu->switches[SW_BUSY_BITS] == BUSY_NEVER)
		return status;
	if (gpu->switches[SW_BUSY_BITS] == BUSY_FLICKERS && gpu->reads % FLICKER_READS)
		busy &= SHADER_BLOCKS;
	for_each_block(block, gpu)
		if (block->count && busy & BIT(block->id) && block_types[block->id].busy_reg == reg)
			status |= block_types[block->id].busy_bits;
	return status;
}
