// SPDX-License-Identifier: GPL-2.0
/* The rules that the CPU must keep with the registers that a profiler uses. */
#include "../gpu.h"

#define SQ_LAST_SELECT_ON_ODD	473
#define ABANDONED_MS		2000

static const char *const kind_names[] = {
	[REG_INDEX] = "GRBM_GFX_INDEX",
	[REG_STATUS] = "GRBM_STATUS",
	[REG_CLOCK] = "RLC_CGTT_MGCG_OVERRIDE",
	[REG_HARVEST] = "a harvest register",
	[REG_LUT] = "IH_VMID_n_LUT",
	[REG_WAVE] = "a wave register",
	[REG_CONTROL] = "a counter control register",
	[REG_OWN_CONTROL] = "a block's control register",
	[REG_SELECT] = "a select register",
	[REG_LOW] = "a counter",
	[REG_HIGH] = "a counter",
};

bool index_is_narrowed(const struct gpu *gpu)
{
	return gpu->chip->silicon &&
	       (gpu->regs[GRBM_GFX_INDEX] & INDEX_BROADCAST) != INDEX_BROADCAST;
}

void perfmon_expect_broadcast(struct gpu *gpu, const char *when)
{
	if (index_is_narrowed(gpu))
		violation(gpu, "GRBM_GFX_INDEX was still %#x %s", gpu->regs[GRBM_GFX_INDEX], when);
}

/* Ticks are counted, not timed, so that a stalled host is not reported as a violation. */
void perfmon_tick(struct gpu *gpu)
{
	if (++gpu->quiet_ticks == ABANDONED_MS / TICK_MS + 1)
		perfmon_expect_broadcast(gpu, "after 2 s with no register access");
}

static void check_power(struct gpu *gpu, u32 reg, const char *access)
{
	struct target target = gpu->targets[reg];
	bool in_core = target.kind < REG_OWN_CONTROL ? target.kind != REG_LUT :
						       !gpu->blocks[target.block].layout->in_athub;

	if (gpu->gfxoff && in_core)
		violation(gpu, "%s of %s (%#x) while GFXOFF is allowed", access,
			  kind_names[target.kind], reg);
	if (gpu->in_reset)
		violation(gpu, "%s of %s (%#x) during a reset", access,
			  kind_names[target.kind], reg);
}

static void check_bank(struct gpu *gpu, struct target target, const char *access, bool needs_one)
{
	const struct block *block = &gpu->blocks[target.block];
	struct bank bank = target_bank(gpu, target);
	int position = bank_position(block, bank);

	/* PAL addresses GCEA_SE in its own way on every card, right or wrong, and does no harm. */
	if (block->scope != block->layout->scope)
		return;
	if (position < 0 || !block->instance[position].present)
		violation(gpu, "%s of an absent %s instance, GRBM_GFX_INDEX %#x", access,
			  block->name, gpu->regs[GRBM_GFX_INDEX]);
	else if (needs_one && !gpu->glitched && !bank_is_single(block, bank))
		violation(gpu, "broadcast read of a %s counter, GRBM_GFX_INDEX %#x",
			  block->name, gpu->regs[GRBM_GFX_INDEX]);
}

static void check_access(struct gpu *gpu, u32 reg, bool is_read)
{
	const char *access = is_read ? "read" : "write";
	struct target target = gpu->targets[reg];

	if (target.kind == REG_ABSENT)
		return violation(gpu, "%s of a %s register (%#x) that this chip lacks", access,
				 gpu->blocks[target.block].name, reg);
	check_power(gpu, reg, access);
	if (target.kind >= REG_OWN_CONTROL)
		check_bank(gpu, target, access, is_read && target.kind >= REG_LOW);
}

static void check_wave_read(struct gpu *gpu)
{
	const struct block *sq = &gpu->blocks[BLOCK_SQ];
	u32 index = gpu->regs[GRBM_GFX_INDEX], slot = gpu->regs[SQ_IND_INDEX] & IND_WAVE_ID_MASK;
	int wgp = bank_position(sq, current_bank(gpu));

	if (index & INDEX_BROADCAST && !gpu->glitched)
		violation(gpu, "broadcast read of a wave, GRBM_GFX_INDEX %#x", index);
	else if (wgp < 0 || !sq->instance[wgp].present)
		violation(gpu, "read of a wave in an absent WGP, GRBM_GFX_INDEX %#x", index);
	else if (slot >= SLOTS_PER_SIMD)
		violation(gpu, "read of wave slot %u, which does not exist", slot);
}

void rules_check_read(struct gpu *gpu, u32 reg)
{
	check_access(gpu, reg, true);
	if (reg == SQ_IND_DATA)
		check_wave_read(gpu);
}

static void check_select(struct gpu *gpu, const struct block *block, int n, u32 value)
{
	const struct block_layout *layout = block->layout;
	u32 others = layout->style == STYLE_CFG ? CFG_ENABLE | CFG_CLEAR : 0;

	if (value == select_default(layout, n))
		return;
	if ((value & ~others) >> layout->select_bits)
		violation(gpu, "%s select %d written with %#x, which has bits outside PERF_SEL",
			  block->name, n, value);
	else if (block->id == BLOCK_SQ && n % 2 && value > SQ_LAST_SELECT_ON_ODD)
		violation(gpu, "sq select %u on odd counter %d", value, n);
}

/* AMD's profilers set no trigger, and use only the states that reset, count and stop. */
static void check_own_control(struct gpu *gpu, const struct block *block, u32 value)
{
	bool is_cfg = block->layout->style == STYLE_CFG;
	u32 flags = is_cfg ? RSLT_ENABLE_ANY | RSLT_CLEAR_ALL | RSLT_STOP_ON_SATURATE :
			     PERFMON_SAMPLE;

	if ((value & ~flags) > (is_cfg ? block->layout->counters - 1U : PERFMON_STATE_STOP))
		violation(gpu, "%s's control register written with %#x, which no profiler uses",
			  block->name, value);
}

void rules_check_write(struct gpu *gpu, u32 reg, u32 value)
{
	struct target target = gpu->targets[reg];
	const struct block *block = &gpu->blocks[target.block];

	check_access(gpu, reg, false);
	if (reg == SQ_CMD)
		violation(gpu, "SQ_CMD written with %#x, which can halt or kill waves", value);
	if (reg == SQ_IND_DATA)
		violation(gpu, "SQ_IND_DATA written with %#x, which changes a wave", value);
	if (target.kind == REG_SELECT)
		check_select(gpu, block, target.counter, value);
	if (target.kind == REG_OWN_CONTROL)
		check_own_control(gpu, block, value);
	if (target.kind == REG_CONTROL && index_is_narrowed(gpu))
		violation(gpu, "%s (%#x) written while GRBM_GFX_INDEX was %#x",
			  reg == CP_PERFMON_CNTL ? "CP_PERFMON_CNTL" : kind_names[target.kind],
			  reg, gpu->regs[GRBM_GFX_INDEX]);
}
