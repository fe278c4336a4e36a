// SPDX-License-Identifier: GPL-2.0
/* What reaches a counter: the event that it selects, if a clock, a window and a mask let it. */
#include "../gpu.h"

#define TWO_FIELDS		0xfffff

/* SPI's events that see only the compute pipe which SPI_DEBUG_CNTL names: 0 after a reset. */
#define SPI_CSN_BUSY		46
#define SPI_CSN_NUM_THREADGROUPS 47
#define SPI_CSN_WAVE		50

u32 select_default(const struct block_layout *layout, int n)
{
	if (layout->resets_to_zero)
		return 0;
	return n < layout->two_fields ? TWO_FIELDS : LOW_BITS(layout->select_bits);
}

int block_simds(const struct block *block)
{
	return block->id == BLOCK_SQ ? SIMDS_PER_WGP : 1;
}

int block_window(const struct gpu *gpu, const struct block *block)
{
	static const enum switch_id switches[] = {
		[AS_GL2C_WINDOW] = SW_GL2C_WINDOW, [AS_SQ_WINDOW] = SW_SQ_WINDOW,
		[AS_SPI_WINDOW] = SW_SPI_WINDOW, [AS_MEMORY_WINDOW] = SW_MEMORY_WINDOW,
		[AS_GRAPHICS_WINDOW] = SW_GRAPHICS_WINDOW,
	};
	enum windowing windowing = block_types[block->id].windowing;

	if (windowing == UNWINDOWED)
		return WINDOW_ALWAYS;
	return windowing == ALWAYS_FORCED ? WINDOW_FORCED : gpu->switches[switches[windowing]];
}

static bool all_set(u32 value, u32 bits)
{
	return (value & bits) == bits;
}

static bool is_unwindowed(const struct block *block, int window, enum event event, enum role role)
{
	if (window == WINDOW_ALWAYS || event == EV_BUSY)
		return true;
	if (window == WINDOW_BUSY_ONLY && role == BUSY)
		return true;
	/* Only in a graphics block may the window hold back the clock too. */
	return event == EV_CYCLE &&
	       (window != WINDOW_OPT_IN || block_types[block->id].windowing != AS_GRAPHICS_WINDOW);
}

/* Returns a mask of VMIDs. Work counts if its queue opted in, or if FORCE_EN lets it through. */
static u16 window_passes(const struct gpu *gpu, const struct block *block, int window)
{
	bool sqg = block->id == BLOCK_SQG;
	u32 ctrl = gpu->regs[sqg ? SQG_PERFCOUNTER_CTRL : SQ_PERFCOUNTER_CTRL];
	u32 ctrl2 = gpu->regs[sqg ? SQG_PERFCOUNTER_CTRL2 : SQ_PERFCOUNTER_CTRL2];

	if (!all_set(ctrl, CTRL_ALL_STAGES))
		return 0;
	return window == WINDOW_FORCED && ctrl2 & CTRL2_FORCE_EN ? ALL_VMIDS :
								   gpu->schedule.opted_in;
}

/* An event of SQ or SQG that no single wave causes. */
static bool is_shared_by_waves(const struct block *block, enum event event)
{
	const struct select_range *sqc = &block->map->sqc;
	int select = (int)event - EV_PLAIN;

	return event == EV_CYCLE || select == select_by_name(block->map, "BUSY_CYCLES") ||
	       (sqc->last && select >= sqc->first && select <= sqc->last);
}

static bool obeys_mask(const struct gpu *gpu, const struct block *block, enum event event,
		       bool windowed)
{
	if (block->id != BLOCK_SQ && block->id != BLOCK_SQG)
		return windowed && gpu->switches[SW_MASK_REACH] & BIT(block->id);
	if (gpu->switches[block->id == BLOCK_SQ ? SW_SQ_MASK : SW_SQG_MASK] == MASK_IGNORED)
		return false;
	return gpu->switches[SW_MASK_CYCLES] || !is_shared_by_waves(block, event);
}

static u16 mask_in_effect(const struct gpu *gpu, const struct block *block, enum event event)
{
	bool sqg = block->id == BLOCK_SQG;
	u32 ctrl2 = gpu->regs[sqg ? SQG_PERFCOUNTER_CTRL2 : SQ_PERFCOUNTER_CTRL2];

	if (gpu->launched.until && event != EV_WAVES)
		ctrl2 = sqg ? gpu->launched.sqg : gpu->launched.sq;
	return ctrl2 >> CTRL2_VMIDS_SHIFT;
}

static bool is_clocked(const struct gpu *gpu, const struct block *block)
{
	if (gpu->switches[SW_GATED_BLOCKS] & BIT(block->id))
		return false;
	/* The perfmon clock is the graphics core's. */
	if (block->layout->in_athub)
		return true;
	if (gpu->switches[SW_GATED])
		return false;
	if (gpu->switches[SW_NEEDS_PROFILE] && gpu->regs[RLC_CGCG_CGLS_CTRL] & CGCG_ENABLE)
		return false;
	return gpu->switches[SW_CLOCK_BIT] == CLOCK_BIT_ABSENT ||
	       gpu->regs[RLC_CGTT_MGCG_OVERRIDE] & MGCG_PERFMON_CLOCK;
}

static bool needs_clock(const struct gpu *gpu, const struct block *block,
			const struct meaning *meaning)
{
	switch (gpu->switches[SW_UNGATED]) {
	case UNGATED_MOST:
		/* Every count of GL2C's requests that anybody has reported read zero. */
		if (block->id == BLOCK_GL2C)
			return meaning->event != EV_BUSY && meaning->event < EV_PLAIN;
		return meaning->gating == SEEN_ZERO;
	case UNGATED_CYCLES:
		return meaning->gating != SEEN_COUNTING && meaning->event != EV_CYCLE;
	default:
		return meaning->gating != SEEN_COUNTING;
	}
}

static bool watches_another_pipe(const struct gpu *gpu, const struct block *block, int select)
{
	return block->id == BLOCK_SPI && gpu->switches[SW_COMPUTE_PIPE] &&
	       (select == SPI_CSN_BUSY || select == SPI_CSN_NUM_THREADGROUPS ||
		select == SPI_CSN_WAVE);
}

/* The VMIDs whose work reaches a counter of the event. */
static u16 counted_vmids(const struct gpu *gpu, const struct block *block,
			 const struct meaning *meaning, enum event event)
{
	int window = block_window(gpu, block);
	bool windowed = !is_unwindowed(block, window, event, meaning->role);
	u16 vmids = windowed ? window_passes(gpu, block, window) : ALL_VMIDS;
	u16 mask = mask_in_effect(gpu, block, event);

	if (!is_clocked(gpu, block) && needs_clock(gpu, block, meaning))
		return 0;
	if (watches_another_pipe(gpu, block, meaning - block->meaning))
		return 0;
	return mask != ALL_VMIDS && obeys_mask(gpu, block, event, windowed) ? vmids & mask : vmids;
}

/* The meaning of the select that is in effect. */
const struct meaning *counter_meaning(const struct block *block, const struct counter *counter,
				      int simd)
{
	return &block->meaning[counter->counted[simd] & LOW_BITS(block->layout->select_bits)];
}

/* What one SIMD feeds into counter @n. A gauge reaches only the ACCUM_PREV after it. */
static enum event input_event(const struct block *block, const struct instance *in, int n, int simd)
{
	const struct meaning *meaning = counter_meaning(block, &in->counter[n], simd);

	if (meaning->event != EV_ACCUM_PREV)
		return meaning->is_gauge ? EV_NONE : meaning->event;
	if (!n)
		return EV_NONE;
	meaning = counter_meaning(block, &in->counter[n - 1], simd);
	return meaning->is_gauge ? meaning->event : EV_NONE;
}

static bool is_idle(const struct block *block, u32 select)
{
	u32 mask = LOW_BITS(block->layout->select_bits);

	if (block->layout->style == STYLE_CFG)
		return !(select & CFG_ENABLE);
	/* PA_PH has an event for every select. */
	return (select & mask) == mask && block->map->last < mask;
}

/*
 * AMD's PAL says that counters must be enabled in register order, but not what
 * happens otherwise. Here a counter above an idle one does not count.
 */
bool has_hole_below(const struct block *block, const struct instance *in, int n)
{
	while (n--)
		if (is_idle(block, in->counter[n].select[0]))
			return true;
	return false;
}

/* How often counter @n would have counted, had it always been set up as it is now. */
u64 input_total(const struct gpu *gpu, const struct block *block, int position, int n)
{
	const struct instance *in = &block->instance[position];
	const struct counter *counter = &in->counter[n];
	int simds = block_simds(block);
	u64 total = 0;

	for (int simd = 0; simd < simds; simd++) {
		const struct meaning *meaning = counter_meaning(block, counter, simd);
		enum event event = input_event(block, in, n, simd);
		u16 vmids;

		if (is_idle(block, counter->counted[simd]))
			continue;
		if (gpu->switches[SW_NONE_COUNTS] && event == EV_NONE && meaning == block->meaning)
			event = EV_CYCLE;
		vmids = event == EV_NONE ? 0 : counted_vmids(gpu, block, meaning, event);
		/* Rounded so that the shares of one event add up to all of it. */
		if (vmids)
			total += (load_total(gpu, block, position, event, vmids) + simd) / simds;
	}
	if (total && gpu->switches[SW_COUNTER_ORDER] == ORDER_ASCENDING &&
	    (counter->out_of_order || has_hole_below(block, in, n)))
		return 0;
	return total;
}
