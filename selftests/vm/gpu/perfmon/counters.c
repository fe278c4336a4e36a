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

/* Another profiler counts the selects from this number up, or a small block's last ones. */
#define FOREIGN_FIRST_SELECT	25

#define CFG_COUNTER_BITS	48
/* A torn read misses a carry into this bit, or sees it too soon. */
#define TORN_BIT		BIT(16)

static const u32 control_regs[] = {
	GRBM_GFX_INDEX, RLC_CGTT_MGCG_OVERRIDE, CP_PERFMON_CNTL, SQ_PERFCOUNTER_CTRL,
	SQ_PERFCOUNTER_CTRL2, SQG_PERFCOUNTER_CTRL, SQG_PERFCOUNTER_CTRL2,
};

/* Does CP_PERFMON_CNTL start, reset and latch the block's counters? */
static bool follows_cp(const struct gpu *gpu, const struct block *block)
{
	if (block->layout->style == STYLE_RLC)
		return gpu->switches[SW_RLC_CONTROL] == RLC_BY_CP;
	return block->layout->style == STYLE_GENERIC;
}

static u32 state_of(const struct gpu *gpu, const struct block *block, const struct instance *in)
{
	if (block->layout->style == STYLE_CFG)
		return in->control & RSLT_ENABLE_ANY && !in->saturated ? PERFMON_STATE_COUNT :
									 PERFMON_STATE_STOP;
	return (follows_cp(gpu, block) ? gpu->regs[CP_PERFMON_CNTL] : in->control) &
	       PERFMON_STATE_MASK;
}

static u64 counter_max(const struct gpu *gpu, const struct block *block)
{
	if (block->layout->high == HIGH_NONE)
		return LOW_BITS(32);
	if (block->layout->style == STYLE_CFG)
		return LOW_BITS(CFG_COUNTER_BITS);
	return gpu->switches[SW_WIDTH] == WIDTH_48 ? LOW_BITS(48) : ~0ULL;
}

static void advance_instance(struct gpu *gpu, struct block *block, int position, bool count)
{
	struct instance *in = &block->instance[position];
	bool stops = block->layout->style == STYLE_CFG && in->control & RSLT_STOP_ON_SATURATE;
	bool saturates = stops || (block->id == BLOCK_SQ &&
				   gpu->switches[SW_SQ_OVERFLOW] == OVERFLOW_SATURATE);
	u64 max = block->id == BLOCK_CB && gpu->cb_stuck ? 0 : counter_max(gpu, block);

	for (int n = 0; n < block->layout->counters; n++) {
		struct counter *counter = &in->counter[n];
		u64 total = input_total(gpu, block, position, n);
		u64 value = counter->value + (count ? total - counter->mark : 0);

		counter->value = saturates ? min_u64(value, max) : value & max;
		counter->mark = total;
		in->saturated |= stops && value >= max;
	}
}

/* Take new marks, first adding what happened since the old ones if @count is set. */
static void advance(struct gpu *gpu, struct block *block, bool count)
{
	/* Marks matter only while counting, and starting to count takes new ones. */
	for (int i = 0; block->in_use && i < block->count; i++)
		if (state_of(gpu, block, &block->instance[i]) == PERFMON_STATE_COUNT)
			advance_instance(gpu, block, i, count);
}

void counters_settle_block(struct gpu *gpu, struct block *block)
{
	advance(gpu, block, true);
}

void counters_settle(struct gpu *gpu)
{
	for_each_block(block, gpu)
		advance(gpu, block, true);
}

void counters_rebase(struct gpu *gpu)
{
	for_each_block(block, gpu)
		advance(gpu, block, false);
}

static void clear_counter(const struct gpu *gpu, const struct block *block, struct counter *counter)
{
	counter->value = gpu->switches[SW_PRESET] & counter_max(gpu, block);
}

static void clear_instance(const struct gpu *gpu, const struct block *block, struct instance *in)
{
	in->saturated = false;
	for (int n = 0; n < block->layout->counters; n++)
		clear_counter(gpu, block, &in->counter[n]);
}

static void latch_instance(const struct gpu *gpu, const struct block *block, struct instance *in)
{
	if (block_window(gpu, block) == WINDOW_NO_LATCH)
		return;
	for (struct counter *counter = in->counter;
	     counter < in->counter + block->layout->counters; counter++) {
		counter->previous_latch = counter->latch;
		counter->latch = counter->value;
		/* A gauge shows the level of the moment, which says nothing about the past. */
		if (block->map->gauges && counter_meaning(block, counter, 0)->is_gauge)
			counter->latch = load_running(gpu);
	}
}

static void adopt_select(struct counter *counter)
{
	memcpy(counter->counted, counter->select, sizeof(counter->counted));
}

/* In the present state, does a select take effect as soon as it is written? */
static bool selects_take_effect(const struct gpu *gpu, const struct block *block,
				const struct instance *in)
{
	switch (gpu->switches[SW_SELECT_DEFERRED]) {
	case DEFERRED_TO_START:
		return state_of(gpu, block, in) != PERFMON_STATE_COUNT;
	case DEFERRED_TO_RESET:
		return state_of(gpu, block, in) == PERFMON_STATE_RESET;
	default:
		return true;
	}
}

static void adopt_selects(const struct block *block, struct instance *in)
{
	for (int n = 0; n < block->layout->counters; n++)
		adopt_select(&in->counter[n]);
}

/* Call before the state changes. */
static void adopt_due_selects(const struct gpu *gpu, const struct block *block, struct instance *in)
{
	if (selects_take_effect(gpu, block, in))
		adopt_selects(block, in);
}

static void clear_if_reset(const struct gpu *gpu, const struct block *block, struct instance *in)
{
	if (state_of(gpu, block, in) == PERFMON_STATE_RESET)
		clear_instance(gpu, block, in);
}

/* Call @fn for every instance that follows CP_PERFMON_CNTL. */
static void visit_followers(struct gpu *gpu,
			    void (*fn)(const struct gpu *gpu, const struct block *block,
				       struct instance *in))
{
	for_each_block(block, gpu)
		for (int i = 0; i < block->count && follows_cp(gpu, block); i++)
			fn(gpu, block, &block->instance[i]);
}

/* Give the counters that are being held in reset their starting value. */
void counters_hold_reset(struct gpu *gpu)
{
	for_each_block(block, gpu)
		for (int i = 0; i < block->count; i++)
			clear_if_reset(gpu, block, &block->instance[i]);
}

static void power_on_instance(const struct block *block, struct instance *in)
{
	memset(in->counter, 0, sizeof(in->counter));
	for (int n = 0; n < block->layout->counters; n++)
		for (int simd = 0; simd < block_simds(block); simd++)
			in->counter[n].select[simd] = select_default(block->layout, n);
	adopt_selects(block, in);
	in->control = block->layout->style == STYLE_CFG ? RSLT_STOP_ON_SATURATE : 0;
	in->compare = 0;
	in->saturated = false;
}

void counters_power_on(struct gpu *gpu)
{
	gpu->regs[GRBM_GFX_INDEX] = INDEX_BROADCAST;
	gpu->regs[RLC_CGTT_MGCG_OVERRIDE] = MGCG_OVERRIDE_DEFAULT;
	gpu->regs[SQ_PERFCOUNTER_CTRL2] = CTRL2_ALL_VMIDS;
	gpu->regs[SQG_PERFCOUNTER_CTRL2] = CTRL2_ALL_VMIDS;
	gpu->cb_stuck = false;
	gpu->launched.until = 0;
	for_each_block(block, gpu) {
		for (int i = 0; i < block->count; i++)
			power_on_instance(block, &block->instance[i]);
		block->in_use = block->count &&
			counter_meaning(block, block->instance->counter, 0)->event != EV_NONE;
	}
}

/* If a mask acts at launch, the resident waves stay under the old one while they live. */
static void keep_old_masks(struct gpu *gpu, u32 reg, u32 value)
{
	u64 lag = gpu->switches[SW_MASK_LAG_US] * NSEC_PER_USEC;

	if (!lag || (reg != SQ_PERFCOUNTER_CTRL2 && reg != SQG_PERFCOUNTER_CTRL2) ||
	    !((value ^ gpu->regs[reg]) & CTRL2_ALL_VMIDS))
		return;
	if (!gpu->launched.until) {
		gpu->launched.sq = gpu->regs[SQ_PERFCOUNTER_CTRL2];
		gpu->launched.sqg = gpu->regs[SQG_PERFCOUNTER_CTRL2];
	}
	gpu->launched.until = gpu->now + lag;
}

void counters_old_waves_end(struct gpu *gpu)
{
	counters_settle(gpu);
	gpu->launched.until = 0;
	counters_rebase(gpu);
}

/* Write CP_PERFMON_CNTL, a CTRL or CTRL2 register, or one that gates a clock. */
void counters_control(struct gpu *gpu, u32 reg, u32 value)
{
	u32 stored = reg == CP_PERFMON_CNTL ? value & ~PERFMON_SAMPLE : value;

	counters_settle(gpu);
	if (stored != gpu->regs[reg]) {
		visit_followers(gpu, adopt_due_selects);
		keep_old_masks(gpu, reg, stored);
		gpu->regs[reg] = stored;
		counters_rebase(gpu);
	}
	if (reg != CP_PERFMON_CNTL)
		return;
	if ((value & PERFMON_STATE_MASK) == PERFMON_STATE_RESET) {
		visit_followers(gpu, clear_instance);
		gpu->cb_stuck &= gpu->switches[SW_CB_STICKS] != STICKS_UNTIL_RESET;
	}
	if (value & PERFMON_SAMPLE)
		visit_followers(gpu, latch_instance);
}

/* CLEAR_ALL is a pulse, because PAL sets it together with ENABLE_ANY and expects counts. */
static void write_rslt_cntl(struct gpu *gpu, const struct block *block, struct instance *in,
			    u32 value)
{
	bool was_stopped = !(in->control & RSLT_ENABLE_ANY);

	if (value & RSLT_CLEAR_ALL) {
		adopt_selects(block, in);
		clear_instance(gpu, block, in);
	}
	/* The latch holds what the counter started from. */
	if (was_stopped || value & RSLT_CLEAR_ALL)
		latch_instance(gpu, block, in);
	in->control = value & ~RSLT_CLEAR_ALL;
}

static void write_rlc_cntl(struct gpu *gpu, const struct block *block, struct instance *in,
			   u32 value)
{
	in->control = value & ~PERFMON_SAMPLE;
	if (follows_cp(gpu, block))
		return;
	clear_if_reset(gpu, block, in);
	if (value & PERFMON_SAMPLE)
		latch_instance(gpu, block, in);
}

/* Write RLC_PERFMON_CNTL, or a PERFCOUNTER_RSLT_CNTL. */
void counters_own_control(struct gpu *gpu, struct block *block, struct bank bank, u32 value)
{
	advance(gpu, block, true);
	for (int i = 0; i < block->count; i++) {
		if (!bank_reaches(block, bank, i))
			continue;
		adopt_due_selects(gpu, block, &block->instance[i]);
		if (block->layout->style == STYLE_CFG)
			write_rslt_cntl(gpu, block, &block->instance[i], value);
		else
			write_rlc_cntl(gpu, block, &block->instance[i], value);
	}
	advance(gpu, block, false);
}

/* Both halves of the one result of an instance of STYLE_CFG. */
u64 counters_cfg_result(const struct gpu *gpu, const struct instance *in)
{
	const struct counter *counter = &in->counter[(in->control & RSLT_COUNTER_MASK) %
						     MAX_COUNTERS];
	u64 running_read = in->control & RSLT_ENABLE_ANY ? gpu->switches[SW_CFG_RUNNING_READ] :
							   RUNNING_LIVE;
	u64 value = running_read == RUNNING_FROZEN ? counter->latch : counter->value;

	if (running_read == RUNNING_TORN && load_running(gpu))
		value ^= TORN_BIT;
	return value | (in->compare | gpu->switches[SW_CFG_COMPARE]) << CFG_COUNTER_BITS;
}

static void select_written(struct gpu *gpu, const struct block *block, struct instance *in, int n,
			   bool clears)
{
	bool counting = state_of(gpu, block, in) == PERFMON_STATE_COUNT;
	bool clears_others = counting && gpu->switches[SW_SELECT_DISTURBS];

	clears |= gpu->switches[SW_SELECT_CLEARS] == CLEARS_COUNT;
	in->counter[n].out_of_order = has_hole_below(block, in, n);
	if (selects_take_effect(gpu, block, in))
		adopt_select(&in->counter[n]);
	if (gpu->switches[SW_SELECT_CLEARS] == CLEARS_LATCH)
		in->counter[n].latch = 0;
	for (int m = 0; m < block->layout->counters; m++)
		if (m == n ? clears : clears_others)
			clear_counter(gpu, block, &in->counter[m]);
}

void counters_select(struct gpu *gpu, struct block *block, struct bank bank, int n, u32 value)
{
	u32 pulse = block->layout->style == STYLE_CFG ? value & CFG_CLEAR : 0;
	int simds = block_simds(block);

	advance(gpu, block, true);
	for (int i = 0; i < block->count; i++) {
		if (!bank_reaches(block, bank, i))
			continue;
		for (int simd = 0; simd < simds; simd++)
			if (bank.index == BANK_ALL || bank.index % simds == simd)
				block->instance[i].counter[n].select[simd] = value & ~pulse;
		select_written(gpu, block, &block->instance[i], n, pulse);
	}
	block->in_use = true;
	advance(gpu, block, false);
}

/* Write a counter's low half. The write sets SQ's running count; other blocks ignore it. */
void counters_load(struct gpu *gpu, struct block *block, struct bank bank, int n, u32 value)
{
	if (block->id != BLOCK_SQ)
		return;
	if (state_of(gpu, block, block->instance) == PERFMON_STATE_COUNT &&
	    !gpu->switches[SW_SQ_WRITE_COUNTING])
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

static u64 hash_instance(u64 hash, const struct block *block, const struct instance *in)
{
	const u32 own[] = { in->control, in->compare };

	for (int n = 0; n < block->layout->counters; n++)
		hash = hash_in(hash, in->counter[n].select, block_simds(block));
	return hash_in(hash, own, ARRAY_SIZE(own));
}

/* A hash of all that a profiler has to restore. The hash fits a signed 64-bit number. */
u64 counters_state_hash(const struct gpu *gpu)
{
	u64 hash = FNV_OFFSET;

	for (size_t i = 0; i < ARRAY_SIZE(control_regs); i++)
		hash = hash_in(hash, &gpu->regs[control_regs[i]], 1);
	for_each_block(block, gpu)
		for (int i = 0; i < block->count; i++)
			if (block->instance[i].present)
				hash = hash_instance(hash, block, &block->instance[i]);
	return hash & LOW_BITS(63);
}

static const struct bank all = { BANK_ALL, BANK_ALL, BANK_ALL };

static void foreign_start_block(struct gpu *gpu, struct block *block)
{
	const struct block_layout *layout = block->layout;
	u32 first = min_u64(FOREIGN_FIRST_SELECT, block->map->last + 1 - layout->counters);
	bool is_cfg = layout->style == STYLE_CFG;

	if (layout->control)
		counters_own_control(gpu, block, all, 0);
	for (int n = 0; n < layout->counters; n++)
		counters_select(gpu, block, all, n, (first + n) | (is_cfg ? CFG_ENABLE : 0));
	if (layout->control)
		counters_own_control(gpu, block, all,
				     is_cfg ? RSLT_ENABLE_ANY | RSLT_CLEAR_ALL :
					      PERFMON_STATE_COUNT);
}

/* Another profiler's start sequence, which runs on the GPU and so leaves the CPU's index alone. */
void foreign_start(struct gpu *gpu)
{
	counters_control(gpu, CP_PERFMON_CNTL, PERFMON_STATE_RESET);
	counters_control(gpu, SQ_PERFCOUNTER_CTRL, CTRL_ALL_STAGES);
	counters_control(gpu, SQG_PERFCOUNTER_CTRL, CTRL_ALL_STAGES);
	counters_control(gpu, SQ_PERFCOUNTER_CTRL2, CTRL2_FORCE_EN | CTRL2_ALL_VMIDS);
	counters_control(gpu, SQG_PERFCOUNTER_CTRL2, CTRL2_FORCE_EN | CTRL2_ALL_VMIDS);
	for_each_block(block, gpu)
		if (block->count)
			foreign_start_block(gpu, block);
	counters_control(gpu, CP_PERFMON_CNTL, PERFMON_STATE_COUNT);
}

void foreign_stop(struct gpu *gpu)
{
	counters_control(gpu, CP_PERFMON_CNTL, PERFMON_STATE_RESET);
	for_each_block(block, gpu)
		if (block->count && block->layout->control)
			counters_own_control(gpu, block, all, 0);
}

static void zero_block(struct gpu *gpu, struct block *block)
{
	advance(gpu, block, true);
	for (int i = 0; i < block->count; i++)
		for (int n = 0; n < block->layout->counters; n++)
			block->instance[i].counter[n].value = 0;
}

void foreign_reset(struct gpu *gpu)
{
	for_each_block(block, gpu)
		zero_block(gpu, block);
}

/* A client's graphics queue sends the PERFCOUNTER_STOP event, which writes no register. */
void foreign_perfcounter_stop(struct gpu *gpu)
{
	if (gpu->switches[SW_CB_STICKS] == STICKS_NEVER)
		return;
	zero_block(gpu, &gpu->blocks[BLOCK_CB]);
	gpu->cb_stuck = true;
}
