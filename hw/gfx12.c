// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The counter blocks of gfx12 (RDNA4).
 * Documentation/reference/hardware.rst gives the source of each number.
 */
#include "hw/events.h"

#define ONE	GL2_RESET_ONE_FIELD
#define TWO	GL2_RESET_TWO_FIELDS

const struct gl2_generation gl2_gfx12 = {
	.events = &gl2_gfx12_events,

	/* amdgpu does not know which GL2C instances are fused off. */
	.harvest = GL2_HARVEST_GL2CS,
	.harvest_regs = { CC_GC_GL2C_DISABLE_0, CC_GC_GL2C_DISABLE_1,
			  GC_USER_GL2C_DISABLE_0, GC_USER_GL2C_DISABLE_1 },
	.nr_harvest_regs = 4,

	.blocks[GL2_GL2C] = {
		.scope = GL2_PER_CHANNEL, .counters = 4, .bits = 48, .high = GL2_HIGH_ABOVE,
		.select_mask = 0x3ff, .select = { 0x3b80, 0x3b82, 0x3b84, 0x3b86 },
		.select_reset = { TWO, TWO, TWO, TWO },
		.low = { 0x3380, 0x3382, 0x3384, 0x3386 },
		.clock_ref = 1, .filler = 1,	/* cycle */
		.busy_reg = GRBM_STATUS3, .busy_bit = GRBM_STATUS3_GL2CC_BUSY,
	},

	/* The command processor alone can set GUI_ACTIVE, so GRBM goes by the shaders' bit. */
	.blocks[GL2_GRBM] = {
		.scope = GL2_PER_GPU, .counters = 2, .bits = 48, .high = GL2_HIGH_ABOVE,
		.select_mask = 0x3f, .select = { 0x3840, 0x3841 }, .quiet = 0x3f,
		.low = { 0x3040, 0x3043 },
		.clock_ref = 0, .filler = 0,	/* grbm_count */
		.busy_reg = GRBM_STATUS, .busy_bit = GRBM_STATUS_SPI_BUSY,
	},

	/* The select registers in between these serve only streaming counters. */
	.blocks[GL2_SQ] = {
		.scope = GL2_PER_WGP, .units = 1, .counters = 8, .bits = 32, .saturates = true,
		.strobe_stalls = true,
		.select_mask = 0x1ff, .accum_prev = 1, .last_odd_select = 473,
		.select = { 0x39c0, 0x39c2, 0x39c4, 0x39c6, 0x39c8, 0x39ca, 0x39cc, 0x39ce },
		.select_reset = { [0 ... 7] = GL2_RESET_SQ_FIELD },
		.low = { 0x31c0, 0x31c2, 0x31c4, 0x31c6, 0x31c8, 0x31ca, 0x31cc, 0x31ce },
		.clock_ref = 24, .filler = 4,	/* sq_wave_cycles, sq_waves */
		.busy_reg = GRBM_STATUS, .busy_bit = GRBM_STATUS_SPI_BUSY,
	},

	.blocks[GL2_SQG] = {
		.scope = GL2_PER_ENGINE, .counters = 8, .bits = 48, .high = GL2_HIGH_ABOVE,
		.strobe_stalls = true,
		.select_mask = 0x1ff, .accum_prev = 13,
		.select = { 0x39d0, 0x39d1, 0x39d2, 0x39d3, 0x39d4, 0x39d5, 0x39d6, 0x39d7 },
		.select_reset = { [0 ... 7] = GL2_RESET_SQ_FIELD },
		.low = { 0x31e4, 0x31e6, 0x31e8, 0x31ea, 0x31ec, 0x31ee, 0x31f0, 0x31f2 },
		.clock_ref = 16, .filler = 16,	/* sqg_wave_cycles */
		.busy_reg = GRBM_STATUS, .busy_bit = GRBM_STATUS_SPI_BUSY,
	},

	/* GL2A has no busy bit, but every request that GL2C works on has passed through it. */
	.blocks[GL2_GL2A] = {
		.scope = GL2_PER_ARBITER, .counters = 4, .bits = 48, .high = GL2_HIGH_ABOVE,
		.select_mask = 0x3ff, .select = { 0x3b90, 0x3b92, 0x3b94, 0x3b96 },
		.select_reset = { TWO, TWO, TWO, TWO },
		.low = { 0x3390, 0x3392, 0x3394, 0x3396 },
		.clock_ref = 1, .filler = 1,	/* gl2a_cycle */
		.busy_reg = GRBM_STATUS3, .busy_bit = GRBM_STATUS3_GL2CC_BUSY,
	},

	.blocks[GL2_GL1C] = {
		.scope = GL2_PER_ARRAY, .units = 4, .counters = 4,
		.bits = 48, .high = GL2_HIGH_ABOVE,
		.select_mask = 0x3ff, .select = { 0x3ba0, 0x3ba2, 0x3ba4, 0x3ba6 },
		.select_reset = { TWO, TWO, TWO, TWO }, .quiet = 0x3ff,
		.low = { 0x33a0, 0x33a2, 0x33a4, 0x33a6 },
		.clock_ref = 0, .filler = 0,	/* gl1c_cycle */
		.busy_reg = GRBM_STATUS3, .busy_bit = GRBM_STATUS3_GL1CC_BUSY,
	},

	.blocks[GL2_TCP] = {
		.scope = GL2_PER_WGP, .units = 2, .counters = 4,
		.bits = 48, .high = GL2_HIGH_ABOVE,
		.select_mask = 0x3ff, .select = { 0x3b40, 0x3b42, 0x3b44, 0x3b45 },
		.select_reset = { TWO, TWO, ONE, ONE }, .quiet = 0x3ff,
		.low = { 0x3340, 0x3342, 0x3344, 0x3346 },
		.clock_ref = 9, .filler = 9,	/* tcp_req */
		.busy_reg = GRBM_STATUS2, .busy_bit = GRBM_STATUS2_TCP_BUSY,
	},

	.blocks[GL2_TA] = {
		.scope = GL2_PER_WGP, .units = 2, .counters = 2,
		.bits = 48, .high = GL2_HIGH_ABOVE,
		.select_mask = 0x3ff, .select = { 0x3ac0, 0x3ac2 }, .select_reset = { TWO, ONE },
		.low = { 0x32c0, 0x32c2 },
		.clock_ref = 15, .filler = 15,	/* ta_busy */
		.busy_reg = GRBM_STATUS, .busy_bit = GRBM_STATUS_TA_BUSY,
	},

	/* SPI has no NONE at select 0, and no event that counts every clock. */
	.blocks[GL2_SPI] = {
		.scope = GL2_PER_ENGINE, .counters = 6, .bits = 48, .high = GL2_HIGH_BELOW,
		.select_mask = 0x3ff, .select = { 0x3980, 0x3981, 0x3982, 0x3983, 0x3984, 0x3985 },
		.select_reset = { TWO, TWO, TWO, TWO, TWO, TWO }, .quiet = 0x3ff,
		.low = { 0x3181, 0x3183, 0x3185, 0x3187, 0x3189, 0x318b },
		.clock_ref = 283, .filler = 283,	/* spi_busy */
		.busy_reg = GRBM_STATUS, .busy_bit = GRBM_STATUS_SPI_BUSY,
	},
};
