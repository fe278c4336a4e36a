// SPDX-License-Identifier: GPL-2.0
/*
 * The CPU's access to the registers that a profiler uses: the rules that it must
 * keep, and the faults that the switches put in its way.
 */
#include "gpu.h"

#define SQ_LAST_SELECT_ON_ODD	473
#define ABANDONED_MS		2000

/* index_glitch strikes when a sweep has got this far. */
#define GLITCH_AT_BANK		2

enum reg_kind {
	REG_OTHER,
	REG_INDEX,
	REG_STATUS,
	REG_CLOCK,
	REG_HARVEST,
	/* From here on, the counters' own. */
	REG_CONTROL,
	REG_SELECT,
	REG_LOW,
	REG_HIGH,
};

struct target {
	enum reg_kind kind;
	enum block_id block;
	int counter;
};

static const char *const kind_names[] = {
	[REG_INDEX] = "GRBM_GFX_INDEX",
	[REG_STATUS] = "GRBM_STATUS",
	[REG_CLOCK] = "RLC_CGTT_MGCG_OVERRIDE",
	[REG_HARVEST] = "a harvest register",
	[REG_CONTROL] = "a counter control register",
	[REG_SELECT] = "a select register",
	[REG_LOW] = "a counter",
	[REG_HIGH] = "a counter",
};

static struct target decode(const struct gpu *gpu, u32 reg)
{
	u32 unused;

	if (!gpu->chip->silicon)
		return (struct target){ REG_OTHER };

	switch (reg) {
	case GRBM_GFX_INDEX:
		return (struct target){ REG_INDEX };
	case GRBM_STATUS:
		return (struct target){ REG_STATUS };
	case RLC_CGTT_MGCG_OVERRIDE:
		return (struct target){ REG_CLOCK };
	case CP_PERFMON_CNTL:
	case SQ_PERFCOUNTER_CTRL:
	case SQ_PERFCOUNTER_CTRL2:
	case SQG_PERFCOUNTER_CTRL:
	case SQG_PERFCOUNTER_CTRL2:
		return (struct target){ REG_CONTROL };
	}
	for (int id = 0; id < NR_BLOCKS; id++) {
		const struct block_layout *layout = gpu->blocks[id].layout;

		for (int n = 0; n < layout->counters; n++) {
			if (reg - GC1 == layout->select[n])
				return (struct target){ REG_SELECT, id, n };
			if (reg - GC1 == layout->low[n])
				return (struct target){ REG_LOW, id, n };
			if (reg - GC1 - 1 == layout->low[n] && !layout->low_only)
				return (struct target){ REG_HIGH, id, n };
		}
	}
	return (struct target){ harvest_read(gpu, reg, &unused) ? REG_HARVEST : REG_OTHER };
}

static bool narrowed(const struct gpu *gpu)
{
	return gpu->chip->silicon &&
	       (gpu->regs[GRBM_GFX_INDEX] & INDEX_BROADCAST) != INDEX_BROADCAST;
}

void perfmon_expect_broadcast(struct gpu *gpu, const char *when)
{
	if (narrowed(gpu))
		violation(gpu, "GRBM_GFX_INDEX was still %#x %s", gpu->regs[GRBM_GFX_INDEX], when);
}

/* Ticks are counted, not timed, so that a host that stalls us all accuses nobody. */
void perfmon_tick(struct gpu *gpu)
{
	if (++gpu->quiet_ticks == ABANDONED_MS / TICK_MS + 1)
		perfmon_expect_broadcast(gpu, "after 2 s with no register access");
}

static void check_power(struct gpu *gpu, struct target target, u32 reg, const char *access)
{
	if (gpu->gfxoff)
		violation(gpu, "%s of %s (%#x) while GFXOFF is allowed", access,
			  kind_names[target.kind], reg);
	if (gpu->in_reset)
		violation(gpu, "%s of %s (%#x) during a reset", access,
			  kind_names[target.kind], reg);
}

static void check_bank(struct gpu *gpu, struct target target)
{
	const struct block *block = &gpu->blocks[target.block];
	struct bank bank = current_bank(gpu);
	int position = bank_position(block, bank);

	if (position < 0 || !block->instance[position].present)
		violation(gpu, "read of an absent %s instance, GRBM_GFX_INDEX %#x",
			  block_names[block->id], gpu->regs[GRBM_GFX_INDEX]);
	else if (target.kind != REG_SELECT && !gpu->glitched && !bank_is_single(block, bank))
		violation(gpu, "broadcast read of a %s counter, GRBM_GFX_INDEX %#x",
			  block_names[block->id], gpu->regs[GRBM_GFX_INDEX]);
}

static void check_select(struct gpu *gpu, struct target target, u32 value)
{
	const struct block_layout *layout = gpu->blocks[target.block].layout;

	if (value == layout->select_default[target.counter])
		return;
	if (value >> layout->select_bits)
		violation(gpu, "%s select %d written with %#x, which has bits outside PERF_SEL",
			  block_names[target.block], target.counter, value);
	else if (target.block == BLOCK_SQ && target.counter % 2 && value > SQ_LAST_SELECT_ON_ODD)
		violation(gpu, "sq select %u on odd counter %d", value, target.counter);
}

static u64 sample_of(const struct counter *counter, bool stale)
{
	return stale ? counter->previous_latch : counter->latch;
}

/* If every instance answers at once, counts add up and selects are ORed. */
static u64 combined_value(const struct block *block, struct bank bank, struct target target,
			  bool stale)
{
	u64 value = 0;

	for (int i = 0; i < block->count; i++) {
		const struct counter *counter = &block->instance[i].counter[target.counter];

		if (!block->instance[i].present || !bank_reaches(block, bank, i))
			continue;
		if (target.kind == REG_SELECT)
			value |= counter->select[0];
		else
			value += sample_of(counter, stale);
	}
	return value;
}

/* Both halves of a counter, or a select. */
static u64 banked_value(const struct gpu *gpu, struct target target, bool stale)
{
	const struct block *block = &gpu->blocks[target.block];
	struct bank bank = current_bank(gpu);
	int position = answering_position(gpu, block, bank_position(block, bank));
	u64 broadcast = gpu->switches[SW_BROADCAST_READ];
	const struct counter *counter;

	if (position < 0)
		return 0;
	if (broadcast != BROADCAST_FIRST && !bank_is_single(block, bank))
		return broadcast == BROADCAST_SUM ? combined_value(block, bank, target, stale) : 0;
	counter = &block->instance[position].counter[target.counter];
	if (target.kind == REG_SELECT) {
		bool one_simd = block->id == BLOCK_SQ && bank.index != BANK_ALL;

		return counter->select[one_simd ? bank.index % SIMDS_PER_WGP : 0];
	}
	return sample_of(counter, stale);
}

static u32 value_of(const struct gpu *gpu, struct target target, u32 reg, bool stale)
{
	u32 value;

	switch (target.kind) {
	case REG_STATUS:
		return GRBM_STATUS_IDLE | (load_running(gpu) ? GRBM_STATUS_GUI_ACTIVE : 0);
	case REG_HARVEST:
		harvest_read(gpu, reg, &value);
		return value;
	case REG_SELECT:
	case REG_LOW:
		return banked_value(gpu, target, stale);
	case REG_HIGH:
		return banked_value(gpu, target, stale) >> 32;
	default:
		return gpu->regs[reg];
	}
}

/* Like the two below, returns false for a register that is none of its business. */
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
	if (narrowed(gpu))
		gpu->narrowed_ns += gpu->now - gpu->index_written;
	gpu->regs[GRBM_GFX_INDEX] = value;
	gpu->index_written = gpu->now;
	gpu->glitched = by_model;
}

static void maybe_glitch(struct gpu *gpu)
{
	if (!gpu->switches[SW_INDEX_GLITCH] || gpu->banks_visited != GLITCH_AT_BANK ||
	    !narrowed(gpu))
		return;
	gpu->switches[SW_INDEX_GLITCH]--;
	set_index(gpu, INDEX_BROADCAST, true);
}

/* A busy command processor that shares the index broadcasts at regular times. */
static void share_index(struct gpu *gpu)
{
	u64 period = gpu->switches[SW_SHARED_INDEX] * NSEC_PER_MSEC;

	if (period && load_running(gpu) && narrowed(gpu) &&
	    gpu->now / period != gpu->index_written / period)
		set_index(gpu, INDEX_BROADCAST, true);
}

/* Returns whether the latest strobe was still on its way to the selected engine. */
static bool flush_engine(struct gpu *gpu)
{
	int se = current_bank(gpu).se;
	u32 engine = BIT(se == BANK_ALL ? 0 : se % gpu->chip->shape.ses);
	bool pending = gpu->engines_unread & engine;

	gpu->engines_unread &= ~engine;
	return pending;
}

static bool overtakes_strobe(struct gpu *gpu, struct target target)
{
	bool in_engine = target.block == BLOCK_SQ || target.block == BLOCK_SQG;
	bool first_in_engine = in_engine && flush_engine(gpu), first = gpu->sample_unread;

	gpu->sample_unread = false;
	if (gpu->switches[SW_STALE_READ] == STALE_PER_ENGINE)
		return first_in_engine;
	return gpu->switches[SW_STALE_READ] == STALE_FIRST && first;
}

static bool reads_all_ones(const struct gpu *gpu, struct target target)
{
	if (target.kind == REG_CLOCK || target.kind == REG_HARVEST)
		return gpu->switches[SW_ALL_ONES] == ONES_EVERYWHERE;
	return gpu->switches[SW_ALL_ONES] != ONES_NOWHERE;
}

bool perfmon_read(struct gpu *gpu, u32 reg, u32 *value)
{
	struct target target = decode(gpu, reg);
	bool stale = false;

	if (target.kind == REG_OTHER)
		return false;
	gpu->reads++;
	share_index(gpu);
	check_power(gpu, target, reg, "read");
	if (target.kind >= REG_LOW) {
		maybe_glitch(gpu);
		stale = overtakes_strobe(gpu, target);
	}
	/* AMD's PAL flips a bit here and polls it in each engine. We ask only for the read. */
	if (reg == SQG_PERFCOUNTER_CTRL)
		flush_engine(gpu);
	if (target.kind >= REG_SELECT)
		check_bank(gpu, target);

	*value = reads_all_ones(gpu, target) ? ~0U : value_of(gpu, target, reg, stale);
	return true;
}

static void check_write(struct gpu *gpu, struct target target, u32 reg, u32 value)
{
	check_power(gpu, target, reg, "write");
	if (target.kind == REG_SELECT)
		check_select(gpu, target, value);
	if (target.kind == REG_CONTROL && narrowed(gpu))
		violation(gpu, "%s (%#x) written while GRBM_GFX_INDEX was %#x",
			  reg == CP_PERFMON_CNTL ? "CP_PERFMON_CNTL" : kind_names[target.kind],
			  reg, gpu->regs[GRBM_GFX_INDEX]);
}

bool perfmon_write(struct gpu *gpu, u32 reg, u32 value)
{
	struct target target = decode(gpu, reg);
	struct block *block = &gpu->blocks[target.block];

	if (target.kind == REG_OTHER)
		return false;
	gpu->writes++;
	gpu->index_writes += target.kind == REG_INDEX;
	gpu->select_writes += target.kind == REG_SELECT;
	check_write(gpu, target, reg, value);
	share_index(gpu);
	if (target.kind >= REG_CONTROL && gpu->switches[SW_IGNORE_WRITES])
		return true;

	if (reg == CP_PERFMON_CNTL && value & PERFMON_SAMPLE) {
		gpu->strobes++;
		gpu->sample_unread = true;
		gpu->engines_unread = ~0U;
		gpu->banks_visited = 0;
		if (gpu->switches[SW_IGNORE_STROBE])
			value &= ~PERFMON_SAMPLE;
	}
	switch (target.kind) {
	case REG_INDEX:
		set_index(gpu, value, false);
		gpu->banks_visited += narrowed(gpu);
		break;
	case REG_CLOCK:
	case REG_CONTROL:
		counters_control(gpu, reg, value);
		break;
	case REG_SELECT:
		counters_select(gpu, block, current_bank(gpu), target.counter, value);
		break;
	case REG_LOW:
		counters_load(gpu, block, current_bank(gpu), target.counter, value);
		break;
	default:
		break;
	}
	return true;
}
