// SPDX-License-Identifier: GPL-2.0
/*
 * The counters themselves.
 *
 * A counter is brought up to date only when something is about to change what it
 * counts, or to look at it: settling adds what its input did since the mark, and
 * after the change rebasing takes a new mark.
 */
#include <string.h>

#include "../gpu.h"

#define FNV_OFFSET		0xcbf29ce484222325ULL
#define FNV_PRIME		0x100000001b3ULL

/* Another profiler counts the selects from this number up, which every block has. */
#define FOREIGN_FIRST_SELECT	25

static const u32 control_regs[] = {
	GRBM_GFX_INDEX, RLC_CGTT_MGCG_OVERRIDE, CP_PERFMON_CNTL, SQ_PERFCOUNTER_CTRL,
	SQ_PERFCOUNTER_CTRL2, SQG_PERFCOUNTER_CTRL, SQG_PERFCOUNTER_CTRL2,
};

static int simds(const struct block *block)
{
	return block->id == BLOCK_SQ ? SIMDS_PER_WGP : 1;
}

static u32 perfmon_state(const struct gpu *gpu)
{
	return gpu->regs[CP_PERFMON_CNTL] & PERFMON_STATE_MASK;
}

static u64 counter_max(const struct gpu *gpu, const struct block *block)
{
	if (block->layout->high == HIGH_NONE)
		return LOW_BITS(32);
	return gpu->switches[SW_WIDTH] == WIDTH_48 ? LOW_BITS(48) : ~0ULL;
}

static bool all_set(u32 value, u32 bits)
{
	return (value & bits) == bits;
}

static int window_kind(const struct gpu *gpu, const struct block *block, enum event event)
{
	switch (block->id) {
	case BLOCK_GRBM:
		return WINDOW_ALWAYS;
	case BLOCK_GL2C:
		return gpu->switches[SW_GL2C_WINDOW];
	case BLOCK_SQ:
		return gpu->switches[SW_SQ_WINDOW];
	case BLOCK_SPI:
		if (gpu->switches[SW_SPI_WINDOW] == SPI_WINDOW_BUSY_ONLY)
			return event == EV_SPI_BUSY ? WINDOW_ALWAYS : WINDOW_OPT_IN;
		return gpu->switches[SW_SPI_WINDOW] == SPI_WINDOW_OPT_IN ? WINDOW_OPT_IN :
									   WINDOW_FORCED;
	default:
		return WINDOW_FORCED;
	}
}

/* Work counts if its queue opted in, or if FORCE_EN lets it through. */
static bool window_open(const struct gpu *gpu, const struct block *block, enum event event)
{
	bool sqg = block->id == BLOCK_SQG;
	u32 ctrl = gpu->regs[sqg ? SQG_PERFCOUNTER_CTRL : SQ_PERFCOUNTER_CTRL];
	u32 ctrl2 = gpu->regs[sqg ? SQG_PERFCOUNTER_CTRL2 : SQ_PERFCOUNTER_CTRL2];
	int kind = window_kind(gpu, block, event);

	if (kind == WINDOW_ALWAYS)
		return true;
	if (!all_set(ctrl, CTRL_ALL_STAGES) || !all_set(ctrl2, CTRL2_ALL_VMIDS))
		return false;
	return gpu->load.opted_in || (kind == WINDOW_FORCED && ctrl2 & CTRL2_FORCE_EN);
}

static bool is_clocked(const struct gpu *gpu, const struct block *block)
{
	if (gpu->switches[SW_GATED] || gpu->switches[SW_GATED_BLOCKS] & BIT(block->id))
		return false;
	if (gpu->switches[SW_NEEDS_PROFILE] && gpu->regs[RLC_CGCG_CGLS_CTRL] & CGCG_ENABLE)
		return false;
	return gpu->switches[SW_CLOCK_BIT] == CLOCK_BIT_ABSENT ||
	       gpu->regs[RLC_CGTT_MGCG_OVERRIDE] & MGCG_PERFMON_CLOCK;
}

static bool needs_clock(const struct gpu *gpu, const struct block *block, u32 select)
{
	enum gating gating = select_gating(block->map, select);
	enum event event = select_event(block->map, select);

	switch (gpu->switches[SW_UNGATED]) {
	case UNGATED_MOST:
		/* Every count of GL2C's requests that anybody has reported read zero. */
		if (block->id == BLOCK_GL2C)
			return event != EV_BUSY && event < EV_PLAIN;
		return gating == SEEN_ZERO;
	case UNGATED_CYCLES:
		return gating != SEEN_COUNTING && event != EV_CYCLE;
	default:
		return gating != SEEN_COUNTING;
	}
}

static bool event_counts(const struct gpu *gpu, const struct block *block, u32 select,
			 enum event event)
{
	if (!is_clocked(gpu, block) && needs_clock(gpu, block, select))
		return false;
	return event == EV_CYCLE || event == EV_BUSY || window_open(gpu, block, event);
}

static u32 select_of(const struct block *block, const struct counter *counter, int simd)
{
	return counter->counted[simd] & LOW_BITS(block->layout->select_bits);
}

/* What one SIMD feeds into counter @n. A gauge reaches only the ACCUM_PREV after it. */
static enum event input_event(const struct block *block, const struct instance *in, int n, int simd)
{
	u32 select = select_of(block, &in->counter[n], simd);
	enum event event = select_event(block->map, select);

	if (event != EV_ACCUM_PREV)
		return select_is_gauge(block->map, select) ? EV_NONE : event;
	if (!n)
		return EV_NONE;
	select = select_of(block, &in->counter[n - 1], simd);
	return select_is_gauge(block->map, select) ? select_event(block->map, select) : EV_NONE;
}

/*
 * AMD's PAL says that counters must be enabled in register order, but not what
 * happens otherwise. Here a counter above an idle one does not count.
 */
static bool has_hole_below(const struct block *block, const struct instance *in, int n)
{
	u32 mask = LOW_BITS(block->layout->select_bits);

	while (n--)
		if ((in->counter[n].select[0] & mask) == mask)
			return true;
	return false;
}

static u64 input_total(const struct gpu *gpu, const struct block *block, int position, int n)
{
	const struct instance *in = &block->instance[position];
	u64 total = 0;

	for (int simd = 0; simd < simds(block); simd++) {
		enum event event = input_event(block, in, n, simd);

		if (gpu->switches[SW_NONE_COUNTS] && event == EV_NONE &&
		    !select_of(block, &in->counter[n], simd))
			event = EV_CYCLE;
		/* Rounded so that the shares of one event add up to all of it. */
		if (event != EV_NONE &&
		    event_counts(gpu, block, select_of(block, &in->counter[n], simd), event))
			total += (load_total(gpu, block, position, event) + simd) / simds(block);
	}
	if (total && gpu->switches[SW_COUNTER_ORDER] == ORDER_ASCENDING &&
	    (in->counter[n].out_of_order || has_hole_below(block, in, n)))
		return 0;
	return total;
}

/* Take new marks, first adding what happened since the old ones if @count is set. */
static void advance(struct gpu *gpu, struct block *block, bool count)
{
	bool saturate = block->id == BLOCK_SQ && gpu->switches[SW_SQ_OVERFLOW] == OVERFLOW_SATURATE;
	u64 max = counter_max(gpu, block);

	/* Marks matter only while counting, and starting to count takes new ones. */
	if (perfmon_state(gpu) != PERFMON_STATE_COUNT)
		return;

	for (int i = 0; i < block->count; i++) {
		for (int n = 0; n < block->layout->counters; n++) {
			struct counter *counter = &block->instance[i].counter[n];
			u64 total = input_total(gpu, block, i, n);
			u64 value = counter->value + (count ? total - counter->mark : 0);

			counter->value = saturate ? min_u64(value, max) : value & max;
			counter->mark = total;
		}
	}
}

void counters_settle(struct gpu *gpu)
{
	for (int id = 0; id < NR_BLOCKS; id++)
		advance(gpu, &gpu->blocks[id], true);
}

void counters_rebase(struct gpu *gpu)
{
	for (int id = 0; id < NR_BLOCKS; id++)
		advance(gpu, &gpu->blocks[id], false);
}

static void visit_counters(struct gpu *gpu, u64 argument,
			   void (*fn)(struct gpu *gpu, const struct block *block,
				      struct counter *counter, int n, u64 argument))
{
	for (struct block *block = gpu->blocks; block < gpu->blocks + NR_BLOCKS; block++)
		for (int i = 0; i < block->count; i++)
			for (int n = 0; n < block->layout->counters; n++)
				fn(gpu, block, &block->instance[i].counter[n], n, argument);
}

static void clear_one(struct gpu *gpu, const struct block *block, struct counter *counter,
		      int n, u64 value)
{
	counter->value = value & counter_max(gpu, block);
}

void counters_clear(struct gpu *gpu, u64 value)
{
	counters_settle(gpu);
	visit_counters(gpu, value, clear_one);
}

static void latch_one(struct gpu *gpu, const struct block *block, struct counter *counter,
		      int n, u64 busy)
{
	u32 select = select_of(block, counter, 0);

	counter->previous_latch = counter->latch;
	counter->latch = counter->value;
	/* A gauge shows the level of the moment, which says nothing about the past. */
	if (select_is_gauge(block->map, select))
		counter->latch = busy;
}

static void adopt_select(struct gpu *gpu, const struct block *block, struct counter *counter,
			 int n, u64 unused)
{
	memcpy(counter->counted, counter->select, sizeof(counter->counted));
}

static void power_on_one(struct gpu *gpu, const struct block *block, struct counter *counter,
			 int n, u64 unused)
{
	memset(counter, 0, sizeof(*counter));
	for (int simd = 0; simd < simds(block); simd++)
		counter->select[simd] = block->layout->select_default[n];
	adopt_select(gpu, block, counter, n, 0);
}

void counters_power_on(struct gpu *gpu)
{
	gpu->regs[GRBM_GFX_INDEX] = INDEX_BROADCAST;
	gpu->regs[RLC_CGTT_MGCG_OVERRIDE] = MGCG_OVERRIDE_DEFAULT;
	gpu->regs[SQ_PERFCOUNTER_CTRL2] = CTRL2_ALL_VMIDS;
	gpu->regs[SQG_PERFCOUNTER_CTRL2] = CTRL2_ALL_VMIDS;
	visit_counters(gpu, 0, power_on_one);
}

/* In the present state, does a select take effect as soon as it is written? */
static bool selects_take_effect(const struct gpu *gpu)
{
	switch (gpu->switches[SW_SELECT_DEFERRED]) {
	case DEFERRED_TO_START:
		return perfmon_state(gpu) != PERFMON_STATE_COUNT;
	case DEFERRED_TO_RESET:
		return perfmon_state(gpu) == PERFMON_STATE_RESET;
	default:
		return true;
	}
}

/* Write CP_PERFMON_CNTL, a CTRL or CTRL2 register, or one that gates a clock. */
void counters_control(struct gpu *gpu, u32 reg, u32 value)
{
	u32 stored = reg == CP_PERFMON_CNTL ? value & ~PERFMON_SAMPLE : value;

	counters_settle(gpu);
	if (stored != gpu->regs[reg]) {
		if (selects_take_effect(gpu))
			visit_counters(gpu, 0, adopt_select);
		gpu->regs[reg] = stored;
		counters_rebase(gpu);
	}
	if (reg != CP_PERFMON_CNTL)
		return;
	if (perfmon_state(gpu) == PERFMON_STATE_RESET)
		counters_clear(gpu, gpu->switches[SW_PRESET]);
	if (value & PERFMON_SAMPLE)
		visit_counters(gpu, load_running(gpu), latch_one);
}

static void select_written(struct gpu *gpu, const struct block *block, struct instance *in, int n)
{
	bool counting = perfmon_state(gpu) == PERFMON_STATE_COUNT;
	bool clears_others = counting && gpu->switches[SW_SELECT_DISTURBS];

	in->counter[n].out_of_order = has_hole_below(block, in, n);
	if (selects_take_effect(gpu))
		adopt_select(gpu, block, &in->counter[n], n, 0);
	if (gpu->switches[SW_SELECT_CLEARS] == CLEARS_LATCH)
		in->counter[n].latch = 0;
	for (int m = 0; m < block->layout->counters; m++)
		if (m == n ? gpu->switches[SW_SELECT_CLEARS] == CLEARS_COUNT : clears_others)
			clear_one(gpu, block, &in->counter[m], m, gpu->switches[SW_PRESET]);
}

void counters_select(struct gpu *gpu, struct block *block, struct bank bank, int n, u32 value)
{
	advance(gpu, block, true);
	for (int i = 0; i < block->count; i++) {
		if (!bank_reaches(block, bank, i))
			continue;
		for (int simd = 0; simd < simds(block); simd++)
			if (bank.index == BANK_ALL || bank.index % simds(block) == simd)
				block->instance[i].counter[n].select[simd] = value;
		select_written(gpu, block, &block->instance[i], n);
	}
	advance(gpu, block, false);
}

/* Write a counter's low half. The write sets SQ's running count; other blocks ignore it. */
void counters_load(struct gpu *gpu, struct block *block, struct bank bank, int n, u32 value)
{
	if (block->id != BLOCK_SQ)
		return;
	if (perfmon_state(gpu) == PERFMON_STATE_COUNT && !gpu->switches[SW_SQ_WRITE_COUNTING])
		return;
	advance(gpu, block, true);
	for (int i = 0; i < block->count; i++)
		if (bank_reaches(block, bank, i))
			block->instance[i].counter[n].value = value;
}

static u64 hash_in(u64 hash, const u32 *values, int count)
{
	while (count--)
		hash = (hash ^ *values++) * FNV_PRIME;
	return hash;
}

/* A hash of all that a profiler has to restore. The hash fits a signed 64-bit number. */
u64 counters_state_hash(const struct gpu *gpu)
{
	u64 hash = FNV_OFFSET;

	for (size_t i = 0; i < ARRAY_SIZE(control_regs); i++)
		hash = hash_in(hash, &gpu->regs[control_regs[i]], 1);
	for (const struct block *block = gpu->blocks; block < gpu->blocks + NR_BLOCKS; block++)
		for (int i = 0; i < block->count; i++)
			for (int n = 0; block->instance[i].present &&
			     n < block->layout->counters; n++)
				hash = hash_in(hash, block->instance[i].counter[n].select,
					       simds(block));
	return hash & LOW_BITS(63);
}

/* Another profiler's start sequence, which runs on the GPU and so leaves the CPU's index alone. */
void foreign_start(struct gpu *gpu)
{
	const struct bank all = { BANK_ALL, BANK_ALL, BANK_ALL };

	counters_control(gpu, CP_PERFMON_CNTL, PERFMON_STATE_RESET);
	counters_control(gpu, SQ_PERFCOUNTER_CTRL, CTRL_ALL_STAGES);
	counters_control(gpu, SQG_PERFCOUNTER_CTRL, CTRL_ALL_STAGES);
	counters_control(gpu, SQ_PERFCOUNTER_CTRL2, CTRL2_FORCE_EN | CTRL2_ALL_VMIDS);
	counters_control(gpu, SQG_PERFCOUNTER_CTRL2, CTRL2_FORCE_EN | CTRL2_ALL_VMIDS);
	for (struct block *block = gpu->blocks; block < gpu->blocks + NR_BLOCKS; block++)
		for (int n = 0; n < block->layout->counters; n++)
			counters_select(gpu, block, all, n, FOREIGN_FIRST_SELECT + n);
	counters_control(gpu, CP_PERFMON_CNTL, PERFMON_STATE_COUNT);
}
