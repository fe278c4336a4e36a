// SPDX-License-Identifier: GPL-2.0
/* What each register is to a profiler, worked out once so that an access takes one look-up. */
#include "../gpu.h"

static const struct {
	u32 reg;
	enum reg_kind kind;
} shared_regs[] = {
	{ GRBM_GFX_INDEX, REG_INDEX },
	{ GRBM_STATUS, REG_STATUS },
	{ GRBM_STATUS2, REG_STATUS },
	{ GRBM_STATUS3, REG_STATUS },
	{ RLC_CGTT_MGCG_OVERRIDE, REG_CLOCK },
	{ CC_GC_SA_UNIT_DISABLE, REG_HARVEST },
	{ GC_USER_SA_UNIT_DISABLE, REG_HARVEST },
	{ CC_GC_SHADER_ARRAY_CONFIG, REG_HARVEST },
	{ GC_USER_SHADER_ARRAY_CONFIG, REG_HARVEST },
	{ CC_RB_BACKEND_DISABLE, REG_HARVEST },
	{ GC_USER_RB_BACKEND_DISABLE, REG_HARVEST },
	{ SQ_IND_INDEX, REG_WAVE },
	{ SQ_IND_DATA, REG_WAVE },
	{ SQ_CMD, REG_WAVE },
	{ CP_PERFMON_CNTL, REG_CONTROL },
	{ SQ_PERFCOUNTER_CTRL, REG_CONTROL },
	{ SQ_PERFCOUNTER_CTRL2, REG_CONTROL },
	{ SQG_PERFCOUNTER_CTRL, REG_CONTROL },
	{ SQG_PERFCOUNTER_CTRL2, REG_CONTROL },
};

/* Enter the registers of one instance of SCOPE_OWN, or those that all instances share. */
static void enter_registers(struct gpu *gpu, enum block_id id, const struct block_layout *layout,
			    int position, bool exists)
{
	struct target *segment = gpu->targets + (layout->in_athub ? ATHUB : GC1);

	if (layout->control)
		segment[layout->control] =
			(struct target){ exists ? REG_OWN_CONTROL : REG_ABSENT, id };
	for (int n = 0; n < layout->counters; n++) {
		struct target *low = segment + layout->low[n] + position * layout->low_step;

		segment[layout->select[n] + position * layout->select_step] =
			(struct target){ exists ? REG_SELECT : REG_ABSENT, id, n, position };
		if (!layout->low[n])
			continue;
		/* With HIGH_NONE, the low half replaces this. */
		low[layout->high] =
			(struct target){ exists ? REG_HIGH : REG_ABSENT, id, n, position };
		*low = (struct target){ exists ? REG_LOW : REG_ABSENT, id, n, position };
	}
}

static void enter_block(struct gpu *gpu, const struct block *block,
			const struct block_layout *layout)
{
	for (int i = 0; layout && i < (layout->scope == SCOPE_OWN ? layout->units : 1); i++)
		enter_registers(gpu, block->id, layout, i, i < block->count);
}

void decode_init(struct gpu *gpu)
{
	const struct silicon *silicon = gpu->chip->silicon;

	if (!silicon)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(shared_regs); i++)
		gpu->targets[shared_regs[i].reg].kind = shared_regs[i].kind;
	for (size_t i = 0; i < ARRAY_SIZE(silicon->gl2c_fuses); i++) {
		gpu->targets[silicon->gl2c_fuses[i].fuse_reg].kind = REG_HARVEST;
		gpu->targets[silicon->gl2c_fuses[i].user_reg].kind = REG_HARVEST;
	}
	for (int vmid = 0; vmid < NR_VMIDS; vmid++)
		gpu->targets[IH_VMID_0_LUT + vmid].kind = REG_LUT;
	/* The blocks that the chip lacks come first, because others may have their addresses. */
	for_each_block(block, gpu)
		if (!block->layout)
			enter_block(gpu, block,
				    gfx11_layouts[block->id] ?: gfx12_layouts[block->id]);
	for_each_block(block, gpu)
		enter_block(gpu, block, block->layout);
}

/* The instances that an access to one of a block's registers is meant for. */
struct bank target_bank(const struct gpu *gpu, struct target target)
{
	if (gpu->blocks[target.block].scope == SCOPE_OWN)
		return (struct bank){ BANK_ALL, BANK_ALL, target.position };
	return current_bank(gpu);
}
