/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * What all gfx11 chips share, as members of a struct gl2_generation.  This list is included
 * once for each such struct, so it has no guard.
 */
#include "hw/common_blocks.h"

.events = &gl2_gfx11_events,

/* The CU map of older amdgpus, such as Linux 6.1's, includes arrays that are fused off. */
.harvest = GL2_HARVEST_ARRAYS,
.harvest_regs = { CC_GC_SA_UNIT_DISABLE, GC_USER_SA_UNIT_DISABLE },
.nr_harvest_regs = 2,

.blocks[GL2_GL2C] = {
	.scope = GL2_PER_CHANNEL, .counters = 4, .bits = 48, .high = GL2_HIGH_ABOVE,
	.select_mask = 0x3ff, .select = { 0x3b80, 0x3b82, 0x3b84, 0x3b85 },
	.select_reset = { TWO, TWO, ONE, ONE },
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
	.select_mask = 0x1ff, .accum_prev = 1, .last_odd_select = 473,
	.select = { 0x39c0, 0x39c2, 0x39c4, 0x39c6, 0x39c8, 0x39ca, 0x39cc, 0x39ce },
	.select_reset = { [0 ... 7] = GL2_RESET_SQ_FIELD },
	.low = { 0x31c0, 0x31c2, 0x31c4, 0x31c6, 0x31c8, 0x31ca, 0x31cc, 0x31ce },
	.clock_ref = 24, .filler = 4,	/* sq_wave_cycles, sq_waves */
	.launches = 4,	/* sq_waves */
	.busy_reg = GRBM_STATUS, .busy_bit = GRBM_STATUS_SPI_BUSY,
},

.blocks[GL2_SQG] = {
	.scope = GL2_PER_ENGINE, .counters = 8, .bits = 48, .high = GL2_HIGH_ABOVE,
	.select_mask = 0x1ff, .accum_prev = 14,
	.select = { 0x39d0, 0x39d1, 0x39d2, 0x39d3, 0x39d4, 0x39d5, 0x39d6, 0x39d7 },
	.select_reset = { [0 ... 7] = GL2_RESET_SQ_FIELD },
	.low = { 0x31e4, 0x31e6, 0x31e8, 0x31ea, 0x31ec, 0x31ee, 0x31f0, 0x31f2 },
	.clock_ref = 17, .filler = 17,	/* sqg_wave_cycles */
	.launches = 20,	/* sqg_waves */
	.busy_reg = GRBM_STATUS, .busy_bit = GRBM_STATUS_SPI_BUSY,
},

/* GL2A has no busy bit, but every request that GL2C works on has passed through it. */
.blocks[GL2_GL2A] = {
	.scope = GL2_PER_ARBITER, .counters = 4, .bits = 48, .high = GL2_HIGH_ABOVE,
	.select_mask = 0x3ff, .select = { 0x3b90, 0x3b92, 0x3b94, 0x3b95 },
	.select_reset = { TWO, TWO, ONE, ONE },
	.low = { 0x3390, 0x3392, 0x3394, 0x3396 },
	.clock_ref = 1, .filler = 1,	/* gl2a_cycle */
	.busy_reg = GRBM_STATUS3, .busy_bit = GRBM_STATUS3_GL2CC_BUSY,
},

.blocks[GL2_GL1C] = {
	.scope = GL2_PER_ARRAY, .units = 4, .counters = 4,
	.bits = 48, .high = GL2_HIGH_ABOVE,
	.select_mask = 0x3ff, .select = { 0x3ba0, 0x3ba2, 0x3ba3, 0x3ba4 },
	.select_reset = { TWO, ONE, ONE, ONE }, .quiet = 0x3ff,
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
	.select_mask = 0x3ff, .select = { 0x3980, 0x3981, 0x3982, 0x3983, 0x3988, 0x3989 },
	.select_reset = { TWO, TWO, TWO, TWO, ONE, ONE }, .quiet = 0x3ff,
	.low = { 0x3181, 0x3183, 0x3185, 0x3187, 0x3189, 0x318b },
	.clock_ref = 283, .filler = 283,	/* spi_busy */
	.busy_reg = GRBM_STATUS, .busy_bit = GRBM_STATUS_SPI_BUSY,
	WITNESSES(45, 37, 1, 53),	/* window_valid of CSN, CSGN, GS, PS0 */
	.work.status = GRBM_STATUS_SPI_BUSY,
},

.blocks[GL2_GL1A] = {
	.scope = GL2_PER_ARRAY, .units = 1, .counters = 4,
	.bits = 48, .high = GL2_HIGH_ABOVE,
	.select_mask = 0x3ff, .select = { 0x3dc0, 0x3dc2, 0x3dc3, 0x3dc4 },
	.select_reset = { TWO, ONE, ONE, ONE }, .quiet = 0x3ff,
	.low = { 0x35c0, 0x35c2, 0x35c4, 0x35c6 },
	.clock_ref = 23, .filler = 23,	/* gl1a_cycle */
	.busy_reg = GRBM_STATUS3, .busy_bit = GRBM_STATUS3_GL1CC_BUSY,
	WITNESSES(17),	/* gl1a_arb_requests */
	.work.status3 = GRBM_STATUS3_GL1CC_BUSY,
},

/* PAL uses two of the four counters in the kernel's header. */
.blocks[GL2_UTCL1] = {
	.scope = GL2_PER_ARRAY, .units = 1, .counters = 2,
	.bits = 48, .high = GL2_HIGH_ABOVE,
	.select_mask = 0x3ff, .select = { 0x3da0, 0x3da1 },
	.select_reset = { ONE, ONE },
	.low = { 0x35a0, 0x35a2 },
	.clock_ref = 1, .filler = 1,	/* utcl1_reqs */
	WITNESSES(2, 3),	/* utcl1_hits, utcl1_misses */
	.work.status = GRBM_STATUS_SPI_BUSY, .work.status3 = GRBM_STATUS3_UTCL1_BUSY,
},

.blocks[GL2_GRBM_SE] = {
	.scope = GL2_ENGINE_REGS, .units = 6, .counters = 1,
	.bits = 48, .high = GL2_HIGH_ABOVE,
	.select_mask = 0x3f, .select = { 0x3842 },
	.quiet = 0x3f, .low = { 0x3045 },
	.select_stride = 1, .low_stride = 2,
	.clock_ref = 0, .filler = 0,	/* grbm_se_count */
	.busy_reg = GRBM_STATUS, .busy_bit = GRBM_STATUS_SPI_BUSY,
},

.blocks[GL2_GCEA] = {
	.scope = GL2_PER_CHANNEL, .counters = 2, .bits = 48, .high = GL2_HIGH_ABOVE,
	.style = &gl2_cfg_style, .control = 0x3a05,
	.select_mask = 0xff, .select = { 0x3a03, 0x3a04 },
	.quiet = 0xff, .low = { [0 ... 1] = 0x3262 },
	.clock_ref = 0, .filler = 0,	/* gcea_always_count */
	.busy_reg = GRBM_STATUS2, .busy_bit = GRBM_STATUS2_EA_BUSY,
},

.blocks[GL2_CHC] = {
	.scope = GL2_PER_GPU, .units = 4, .counters = 4, .bits = 48, .high = GL2_HIGH_ABOVE,
	.select_mask = 0x3ff, .select = { 0x3bc0, 0x3bc2, 0x3bc3, 0x3bc4 },
	.select_reset = { TWO, ONE, ONE, ONE }, .quiet = 0x3ff,
	.low = { 0x33c0, 0x33c2, 0x33c4, 0x33c6 },
	.clock_ref = 0, .filler = 0,	/* chc_cycle */
	.busy_reg = GRBM_STATUS3, .busy_bit = GRBM_STATUS3_CH_BUSY,
	WITNESSES(6),	/* chc_req */
	.work.status3 = GRBM_STATUS3_CH_BUSY,
},

.blocks[GL2_GCR] = {
	.scope = GL2_PER_GPU, .counters = 2, .bits = 48, .high = GL2_HIGH_ABOVE,
	.select_mask = 0x3ff, .select = { 0x3d60, 0x3d62 },
	.select_reset = { TWO, ONE },
	.low = { 0x3520, 0x3522 },
	.clock_ref = 85, .filler = 85,	/* gcr_all_req */
	WITNESSES(85),	/* the same, which counts work and covers every client */
	.work.status3 = GRBM_STATUS3_PMM_BUSY,
},

.blocks[GL2_DB] = {
	.scope = GL2_PER_BACKEND, .counters = 4, .bits = 48, .high = GL2_HIGH_ABOVE,
	.select_mask = 0x3ff, .select = { 0x3c40, 0x3c42, 0x3c44, 0x3c46 },
	.select_reset = { TWO, TWO, ONE, ONE }, .quiet = 0x3ff,
	.low = { 0x3440, 0x3442, 0x3444, 0x3446 },
	.clock_ref = 144, .filler = 144,	/* db_op_pipe_busy */
	WITNESSES(293, 29),	/* db_sc_db_quad_quads, db_sc_quad_sends */
	.work.status = GRBM_STATUS_SPI_BUSY | GRBM_STATUS_DB_BUSY | GRBM_STATUS_SC_BUSY,
},

.blocks[GL2_SX] = {
	.scope = GL2_PER_ARRAY, .units = 1, .counters = 4,
	.bits = 48, .high = GL2_HIGH_ABOVE,
	.select_mask = 0x3ff, .select = { 0x3a40, 0x3a41, 0x3a42, 0x3a43 },
	.select_reset = { TWO, TWO, ONE, ONE }, .quiet = 0x3ff,
	.low = { 0x3240, 0x3242, 0x3244, 0x3246 },
	.clock_ref = 3, .filler = 3,	/* sx_clock */
	WITNESSES(2, 12),	/* sx_pa_pos, sx_db0_pixels */
	.work.status = GRBM_STATUS_SPI_BUSY | GRBM_STATUS_SX_BUSY | GRBM_STATUS_PA_BUSY,
},

.blocks[GL2_GE2_SE] = {
	.scope = GL2_PER_ENGINE, .counters = 4, .bits = 48, .high = GL2_HIGH_ABOVE,
	.select_mask = 0x3ff, .select = { 0x38b4, 0x38b6, 0x38b8, 0x38ba },
	.select_reset = { TWO, TWO, TWO, TWO }, .quiet = 0x3ff,
	.low = { 0x30b4, 0x30b6, 0x30b8, 0x30ba },
	.clock_ref = 36, .filler = 36,	/* ge2_se_sclk_input_vld */
	WITNESSES(12),	/* ge2_se_spi_esvert_valid */
	.work.status = GRBM_STATUS_SPI_BUSY | GRBM_STATUS_GE_BUSY | GRBM_STATUS_PA_BUSY,
},

.blocks[GL2_PC] = {
	.scope = GL2_PER_ENGINE, .counters = 4, .bits = 48, .high = GL2_HIGH_BELOW,
	.select_mask = 0x3ff, .select = { 0x398c, 0x398d, 0x398e, 0x398f },
	.select_reset = { TWO, TWO, TWO, TWO }, .quiet = 0x3ff,
	.low = { 0x318d, 0x318f, 0x3191, 0x3193 },
	WITNESSES(26, 28),	/* pc_sc_num_waves, pc_ge_gsdone */
	.work.status = GRBM_STATUS_SPI_BUSY | GRBM_STATUS_SC_BUSY,
	.work.status3 = GRBM_STATUS3_PC_BUSY,
},

.blocks[GL2_PA_PH] = {
	.scope = GL2_PER_GPU, .counters = 8, .bits = 48, .high = GL2_HIGH_ABOVE,
	.select_mask = 0x3ff,
	.select = { 0x3d80, 0x3d82, 0x3d83, 0x3d84, 0x3d85, 0x3d86, 0x3d87, 0x3d88 },
	.select_reset = { TWO, TWO, TWO, TWO, ONE, ONE, ONE, ONE }, .quiet = 0x3ff,
	.low = { 0x3580, 0x3582, 0x3584, 0x3586, 0x3588, 0x358a, 0x358c, 0x358e },
	.clock_ref = 15, .filler = 15,	/* pa_ph_sc0_busy_cnt_not_zero */
	WITNESSES(0, 25),	/* sc0_srps_window_valid, sc0_pa0_data_fifo_we */
	.work.status = GRBM_STATUS_SPI_BUSY | GRBM_STATUS_PA_BUSY,
	.work.status3 = GRBM_STATUS3_PH_BUSY,
},

.blocks[GL2_GDS] = {
	.scope = GL2_PER_GPU, .counters = 4, .bits = 48, .high = GL2_HIGH_ABOVE,
	.select_mask = 0x3ff, .select = { 0x3a80, 0x3a81, 0x3a82, 0x3a83 },
	.select_reset = { TWO, TWO, TWO, TWO }, .quiet = 0x3ff,
	.low = { 0x3280, 0x3282, 0x3284, 0x3286 },
	WITNESSES(2, 3, 0, 4),	/* se0_noret, se0_ret, wr_comp, se0_ord_cnt */
	.work.status = GRBM_STATUS_SPI_BUSY | GRBM_STATUS_GDS_BUSY,
},

.blocks[GL2_RLC] = {
	.scope = GL2_PER_GPU, .counters = 2, .bits = 48, .high = GL2_HIGH_ABOVE,
	.style = &gl2_rlc_style, .control = 0x3cc0,
	.select_mask = 0xff, .select = { 0x3cc1, 0x3cc2 },
	.quiet = 0xff, .low = { 0x3480, 0x3482 },
},
