// SPDX-License-Identifier: GPL-2.0
/*
 * The CPU's access to the registers that a profiler uses, and the faults that the
 * switches put in its way.
 */
#include <string.h>

#include "../gpu.h"

/* index_glitch strikes at this instance, counted from the strobe. */
#define GLITCH_AT_BANK		2
/* With stale_read=stalled, this many reads in each engine overtake the strobe. */
#define STALLED_READS		3

/* These are the harvest registers that amdgpu never reads. */
static bool is_gfx12_gl2c_fuse(const struct gpu *gpu, u32 reg)
{
	const struct silicon *silicon = gpu->chip->silicon;

	for (size_t i = 0; silicon->is_gfx12 && i < ARRAY_SIZE(silicon->gl2c_fuses); i++)
		if (reg == silicon->gl2c_fuses[i].fuse_reg ||
		    reg == silicon->gl2c_fuses[i].user_reg)
			return true;
	return false;
}

static struct target decode(const struct gpu *gpu, u32 reg)
{
	return reg < NR_REGS ? gpu->targets[reg] : (struct target){ REG_OTHER };
}

static bool is_cfg_result(const struct gpu *gpu, struct target target)
{
	return target.kind >= REG_LOW && gpu->blocks[target.block].layout->style == STYLE_CFG;
}

/* What one instance answers: its control register, a select, or both halves of a counter. */
static u64 instance_value(const struct gpu *gpu, struct target target, const struct instance *in,
			  int simd, bool stale)
{
	const struct counter *counter = &in->counter[target.counter];

	if (target.kind == REG_OWN_CONTROL)
		return in->control;
	if (target.kind == REG_SELECT)
		return counter->select[simd];
	if (is_cfg_result(gpu, target))
		return counters_cfg_result(gpu, in);
	if (target.block == BLOCK_GCVML2 && !gpu->switches[SW_GCVML2_TOTALS])
		return 0;
	if (!gpu->switches[SW_LATCHES])
		return counter->value;
	return stale ? counter->previous_latch : counter->latch;
}

/* If every instance answers at once, counts add up and the rest is ORed. */
static u64 combined_value(const struct gpu *gpu, struct bank bank, struct target target,
			  bool stale)
{
	const struct block *block = &gpu->blocks[target.block];
	u64 value = 0, own;

	for (int i = 0; i < block->count; i++) {
		if (!block->instance[i].present || !bank_reaches(block, bank, i))
			continue;
		own = instance_value(gpu, target, &block->instance[i], 0, stale);
		value = target.kind >= REG_LOW ? value + own : value | own;
	}
	return value;
}

static u64 banked_value(const struct gpu *gpu, struct target target, bool stale)
{
	const struct block *block = &gpu->blocks[target.block];
	struct bank bank = target_bank(gpu, target);
	int position = answering_position(gpu, block, bank_position(block, bank));
	u64 broadcast = gpu->switches[SW_BROADCAST_READ];

	if (position < 0)
		return 0;
	if (broadcast != BROADCAST_FIRST && !bank_is_single(block, bank))
		return broadcast == BROADCAST_SUM ? combined_value(gpu, bank, target, stale) : 0;
	return instance_value(gpu, target, &block->instance[position],
			      bank.index == BANK_ALL ? 0 : bank.index % block_simds(block), stale);
}

static u32 value_of(const struct gpu *gpu, struct target target, u32 reg, bool stale)
{
	u32 value;

	switch (target.kind) {
	case REG_STATUS:
		return load_status(gpu, reg);
	case REG_HARVEST:
		harvest_read(gpu, reg, &value);
		return value;
	case REG_OWN_CONTROL:
	case REG_SELECT:
	case REG_LOW:
		return banked_value(gpu, target, stale);
	case REG_HIGH:
		return banked_value(gpu, target, stale) >> 32;
	default:
		return gpu->regs[reg];
	}
}

/* Like perfmon_read() and perfmon_write(), returns false for a register that no profiler uses. */
bool perfmon_peek(const struct gpu *gpu, u32 reg, u32 *value)
{
	struct target target = decode(gpu, reg);

	if (target.kind == REG_OTHER)
		return false;
	*value = value_of(gpu, target, reg, false);
	return true;
}

static void set_index(struct gpu *gpu, u32 value, bool by_model)
{
	u64 accesses = gpu->reads + gpu->writes;

	if (index_is_narrowed(gpu)) {
		gpu->narrowed_ns += gpu->now - gpu->index_written;
		gpu->longest_narrowed = max_u64(gpu->longest_narrowed,
						accesses - gpu->narrowed_at + 1);
	} else {
		gpu->narrowed_at = accesses;
	}
	gpu->waves.visit.begun = false;
	gpu->regs[GRBM_GFX_INDEX] = value;
	gpu->index_written = gpu->now;
	gpu->glitched = by_model;
}

static void maybe_glitch(struct gpu *gpu)
{
	if (!gpu->switches[SW_INDEX_GLITCH] || gpu->banks_visited != GLITCH_AT_BANK ||
	    !index_is_narrowed(gpu))
		return;
	gpu->switches[SW_INDEX_GLITCH]--;
	set_index(gpu, INDEX_BROADCAST, true);
}

/* A busy command processor that shares the index broadcasts at regular times. */
static void share_index(struct gpu *gpu)
{
	u64 period = gpu->switches[SW_SHARED_INDEX] * NSEC_PER_MSEC;

	if (period && load_running(gpu) && index_is_narrowed(gpu) &&
	    gpu->now / period != gpu->index_written / period)
		set_index(gpu, INDEX_BROADCAST, true);
}

/* Returns whether the latest strobe was still on its way to the selected engine. */
static bool flush_engine(struct gpu *gpu)
{
	int se = current_bank(gpu).se;
	u8 *reads = &gpu->stalled_reads[se == BANK_ALL ? 0 : se % gpu->chip->shape.ses];

	if (!*reads)
		return false;
	*reads -= gpu->switches[SW_STALE_READ] != STALE_STUCK;
	return true;
}

static bool overtakes_strobe(struct gpu *gpu, struct target target)
{
	bool in_engine = target.block == BLOCK_SQ || target.block == BLOCK_SQG;
	bool stalled = in_engine && flush_engine(gpu), first = gpu->sample_unread;

	gpu->sample_unread = false;
	if (gpu->switches[SW_STALE_READ] >= STALE_PER_ENGINE)
		return stalled;
	return gpu->switches[SW_STALE_READ] == STALE_FIRST && first;
}

static bool reads_all_ones(const struct gpu *gpu, struct target target, u32 reg)
{
	if (target.kind == REG_HARVEST && !gpu->switches[SW_HARVEST_READABLE] &&
	    is_gfx12_gl2c_fuse(gpu, reg))
		return true;
	if (gpu->waves.hung && target.kind != REG_LUT)
		return true;
	if (target.kind == REG_CLOCK || target.kind == REG_HARVEST || target.kind == REG_LUT)
		return gpu->switches[SW_ALL_ONES] == ONES_EVERYWHERE;
	return gpu->switches[SW_ALL_ONES] != ONES_NOWHERE;
}

/* What the CPU gets from a register that holds @value. AMD's drivers never read it back. */
static u32 read_back(const struct gpu *gpu, struct target target, u32 reg, u32 value)
{
	const u64 *switches = gpu->switches;

	switch (target.kind) {
	case REG_INDEX:
		if (switches[SW_INDEX_READBACK] == INDEX_READS_BROADCAST)
			return INDEX_BROADCAST;
		return switches[SW_INDEX_READBACK] ? value : 0;
	case REG_CONTROL:
		if (reg == CP_PERFMON_CNTL)
			return switches[SW_STATE_READBACK] ? value : 0;
		/* The one exception: PAL polls SQG_PERFCOUNTER_CTRL on gfx12. */
		if (reg == SQG_PERFCOUNTER_CTRL && gpu->chip->silicon->is_gfx12)
			return value;
		return switches[SW_CONTROL_READBACK] ? value : 0;
	case REG_OWN_CONTROL:
		if (target.block == BLOCK_RLC)
			return switches[SW_STATE_READBACK] ? value : 0;
		return switches[SW_CONTROL_READBACK] ? value : 0;
	case REG_SELECT:
		if (switches[SW_UNSTABLE_SELECTS] & BIT(target.block))
			return value ^ (2 * gpu->reads + 1);
		return switches[SW_SELECT_READBACK] ? value : 0;
	default:
		return value;
	}
}

bool perfmon_read(struct gpu *gpu, u32 reg, u32 *value)
{
	struct target target = decode(gpu, reg);
	bool stale = false;

	if (target.kind == REG_OTHER)
		return false;
	gpu->reads++;
	gpu->index_reads += target.kind == REG_INDEX;
	gpu->wave_reads += target.kind == REG_WAVE;
	gpu->lut_reads += target.kind == REG_LUT;
	gpu->blocks[target.block].accesses += target.kind >= REG_ABSENT;
	share_index(gpu);
	if (target.kind >= REG_LOW) {
		maybe_glitch(gpu);
		stale = !is_cfg_result(gpu, target) && overtakes_strobe(gpu, target);
		if (!gpu->switches[SW_LATCHES] || is_cfg_result(gpu, target))
			counters_settle_block(gpu, &gpu->blocks[target.block]);
	}
	rules_check_read(gpu, reg);
	if (target.kind == REG_LUT)
		vmids_before_read(gpu);

	*value = reg == SQ_IND_DATA ? wave_read(gpu) : value_of(gpu, target, reg, stale);
	/* A write to SQG_PERFCOUNTER_CTRL queues behind the strobe, which is why PAL polls it. */
	if (reg == SQG_PERFCOUNTER_CTRL && flush_engine(gpu) &&
	    gpu->switches[SW_STALE_READ] >= STALE_STALLED)
		*value = gpu->stalled_ctrl;
	*value = reads_all_ones(gpu, target, reg) ? ~0U : read_back(gpu, target, reg, *value);
	return true;
}

/* What a write of @value leaves in RLC_CGTT_MGCG_OVERRIDE. */
static u32 clock_written(const struct gpu *gpu, u32 value)
{
	u32 safe_mode = gpu->regs[gpu->chip->family->engines->safe_mode_reg];

	if (gpu->switches[SW_CLOCK_BIT] == CLOCK_BIT_ABSENT)
		return value & ~MGCG_PERFMON_CLOCK;
	/* amdgpu sets the bit in the RLC's safe mode, but clears it outside. */
	if (gpu->switches[SW_CLOCK_BIT] == CLOCK_BIT_IN_SAFE_MODE &&
	    !(safe_mode & SAFE_MODE_ENTERED))
		return value & (gpu->regs[RLC_CGTT_MGCG_OVERRIDE] | ~MGCG_PERFMON_CLOCK);
	return value;
}

static bool is_ignored(const struct gpu *gpu, struct target target, u32 reg)
{
	if (gpu->switches[SW_IGNORE_WRITES] == ENABLES_IGNORED)
		return target.kind == REG_CONTROL && reg != CP_PERFMON_CNTL;
	return target.kind >= REG_CONTROL && gpu->switches[SW_IGNORE_WRITES];
}

bool perfmon_write(struct gpu *gpu, u32 reg, u32 value)
{
	struct target target = decode(gpu, reg);
	struct block *block = &gpu->blocks[target.block];

	if (target.kind == REG_OTHER)
		return false;
	gpu->writes++;
	gpu->index_writes += target.kind == REG_INDEX;
	gpu->wave_writes += target.kind == REG_WAVE;
	gpu->select_writes += target.kind == REG_SELECT;
	block->accesses += target.kind >= REG_ABSENT;
	rules_check_write(gpu, reg, value);
	share_index(gpu);
	if (is_ignored(gpu, target, reg))
		return true;

	if (reg == CP_PERFMON_CNTL && value & PERFMON_SAMPLE) {
		gpu->strobes++;
		gpu->sample_unread = true;
		/* An engine that has yet to take the last strobe shows no later write either. */
		if (gpu->switches[SW_STALE_READ] != STALE_STUCK || !gpu->stalled_reads[0])
			gpu->stalled_ctrl = gpu->regs[SQG_PERFCOUNTER_CTRL];
		memset(gpu->stalled_reads,
		       gpu->switches[SW_STALE_READ] == STALE_STALLED ? STALLED_READS : 1,
		       sizeof(gpu->stalled_reads));
		gpu->banks_visited = 0;
		if (gpu->switches[SW_IGNORE_STROBE])
			value &= ~PERFMON_SAMPLE;
	}
	switch (target.kind) {
	case REG_INDEX:
		set_index(gpu, value, false);
		gpu->banks_visited += index_is_narrowed(gpu);
		break;
	case REG_WAVE:
		if (reg == SQ_IND_INDEX)
			wave_select(gpu, value);
		break;
	case REG_CLOCK:
		counters_control(gpu, reg, clock_written(gpu, value));
		break;
	case REG_CONTROL:
		counters_control(gpu, reg, value);
		/* Nothing stays stalled for as long as the counters take to be set up anew. */
		if (reg == CP_PERFMON_CNTL && !(value & PERFMON_SAMPLE))
			memset(gpu->stalled_reads, 0, sizeof(gpu->stalled_reads));
		break;
	case REG_OWN_CONTROL:
		if (target.block == BLOCK_RLC && gpu->switches[SW_IGNORE_STROBE])
			value &= ~PERFMON_SAMPLE;
		counters_own_control(gpu, block, target_bank(gpu, target), value);
		break;
	case REG_SELECT:
		counters_select(gpu, block, target_bank(gpu, target), target.counter, value);
		break;
	case REG_LOW:
		counters_load(gpu, block, target_bank(gpu, target), target.counter, value);
		break;
	case REG_HIGH:
		for (int i = 0; is_cfg_result(gpu, target) && i < block->count; i++)
			if (bank_reaches(block, current_bank(gpu), i))
				block->instance[i].compare = value >> 16;
		break;
	default:
		break;
	}
	return true;
}
