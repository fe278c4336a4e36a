/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Blocks that are the same on gfx11 and gfx12, as members of a struct gl2_generation.
 * This list is included once for each such struct, so it has no guard.
 */

.blocks[GL2_TD] = {
	.scope = GL2_PER_WGP, .units = 2, .counters = 2, .bits = 48, .high = GL2_HIGH_ABOVE,
	.select_mask = 0x3ff, .select = { 0x3b00, 0x3b02 },
	.select_reset = { TWO, ONE },
	.low = { 0x3300, 0x3302 },
	.clock_ref = 1, .filler = 1,	/* td_busy */
	WITNESSES(77),	/* td_total_num_instr_with_perf_wdw */
	.work.status = GRBM_STATUS_TA_BUSY,
},

/* In the three CP blocks, counter 1 lies below counter 0. */
.blocks[GL2_CPC] = {
	.scope = GL2_PER_GPU, .counters = 2, .bits = 48, .high = GL2_HIGH_ABOVE,
	.select_mask = 0x3ff, .select = { 0x3809, 0x3803 },
	.select_reset = { TWO, ONE }, .quiet = 0x3ff,
	.low = { 0x3006, 0x3004 },
	.clock_ref = 0, .filler = 0,	/* cpc_always_count */
	.busy_reg = GRBM_STATUS2, .busy_bit = GRBM_STATUS2_CPC_BUSY,
},

.blocks[GL2_CPF] = {
	.scope = GL2_PER_GPU, .counters = 2, .bits = 48, .high = GL2_HIGH_ABOVE,
	.select_mask = 0x3ff, .select = { 0x3807, 0x3805 },
	.select_reset = { TWO, ONE }, .quiet = 0x3ff,
	.low = { 0x300a, 0x3008 },
	.clock_ref = 0, .filler = 0,	/* cpf_always_count */
	.busy_reg = GRBM_STATUS2, .busy_bit = GRBM_STATUS2_CPF_BUSY,
},

.blocks[GL2_CPG] = {
	.scope = GL2_PER_GPU, .counters = 2, .bits = 48, .high = GL2_HIGH_ABOVE,
	.select_mask = 0x3ff, .select = { 0x3802, 0x3800 },
	.select_reset = { TWO, ONE }, .quiet = 0x3ff,
	.low = { 0x3002, 0x3000 },
	.clock_ref = 0, .filler = 0,	/* cpg_always_count */
	.busy_reg = GRBM_STATUS2, .busy_bit = GRBM_STATUS2_CPG_BUSY,
},

.blocks[GL2_SDMA] = {
	.scope = GL2_SDMA_REGS, .units = 2, .counters = 2,
	.bits = 48, .high = GL2_HIGH_ABOVE,
	.select_mask = 0x3ff, .select = { 0x3e24, 0x3e26 },
	.select_reset = { TWO, TWO }, .quiet = 0x3ff,
	.low = { 0x3662, 0x3664 },
	.select_stride = 12, .low_stride = 12,
	.clock_ref = 0, .filler = 0,	/* sdma_cycle */
	.busy_reg = GRBM_STATUS2, .busy_bit = GRBM_STATUS2_SDMA_BUSY,
},

.blocks[GL2_CB] = {
	.scope = GL2_PER_BACKEND, .counters = 4, .bits = 48, .high = GL2_HIGH_ABOVE,
	.select_mask = 0x3ff, .select = { 0x3c01, 0x3c03, 0x3c04, 0x3c05 },
	.select_reset = { TWO, ONE, ONE, ONE }, .quiet = 0x3ff,
	.low = { 0x3406, 0x3408, 0x340a, 0x340c },
	.clock_ref = 1, .filler = 1,	/* cb_busy */
	WITNESSES(3),	/* cb_drawn_pixel */
	.work.status = GRBM_STATUS_SPI_BUSY | GRBM_STATUS_CB_BUSY |
		       GRBM_STATUS_SC_BUSY | GRBM_STATUS_SX_BUSY,
},

.blocks[GL2_PA_SU] = {
	.scope = GL2_PER_ENGINE, .counters = 4, .bits = 48, .high = GL2_HIGH_ABOVE,
	.select_mask = 0x3ff, .select = { 0x3900, 0x3902, 0x3904, 0x3906 },
	.select_reset = { TWO, TWO, TWO, TWO }, .quiet = 0x3ff,
	.low = { 0x3100, 0x3102, 0x3104, 0x3106 },
	.clock_ref = 310, .filler = 310,	/* pa_su_pa_busy */
	WITNESSES(8),	/* pa_su_clpr_input_prim */
	.work.status = GRBM_STATUS_SPI_BUSY | GRBM_STATUS_PA_BUSY | GRBM_STATUS_GE_BUSY,
},

.blocks[GL2_PA_SC] = {
	.scope = GL2_PER_ARRAY, .units = 2, .counters = 8,
	.bits = 48, .high = GL2_HIGH_ABOVE,
	.select_mask = 0x3ff,
	.select = { 0x3940, 0x3942, 0x3943, 0x3944, 0x3945, 0x3946, 0x3947, 0x3948 },
	.select_reset = { TWO, ONE, ONE, ONE, ONE, ONE, ONE, ONE }, .quiet = 0x3ff,
	.low = { 0x3140, 0x3142, 0x3144, 0x3146, 0x3148, 0x314a, 0x314c, 0x314e },
	.clock_ref = 159, .filler = 159,	/* pa_sc_qz0_quad_count */
	WITNESSES(0),	/* pa_sc_srps_window_valid */
	.work.status = GRBM_STATUS_SPI_BUSY | GRBM_STATUS_SC_BUSY | GRBM_STATUS_PA_BUSY,
},

.blocks[GL2_GE1] = {
	.scope = GL2_PER_GPU, .counters = 4, .bits = 48, .high = GL2_HIGH_ABOVE,
	.select_mask = 0x3ff, .select = { 0x38a4, 0x38a6, 0x38a8, 0x38aa },
	.select_reset = { TWO, TWO, TWO, TWO }, .quiet = 0x3ff,
	.low = { 0x30a4, 0x30a6, 0x30a8, 0x30aa },
	.clock_ref = 26, .filler = 26,	/* ge1_stat_busy */
	WITNESSES(0),	/* ge1_assembler_busy */
	.work.status = GRBM_STATUS_SPI_BUSY | GRBM_STATUS_GE_BUSY | GRBM_STATUS_PA_BUSY,
},

.blocks[GL2_GE2_DIST] = {
	.scope = GL2_PER_GPU, .counters = 4, .bits = 48, .high = GL2_HIGH_ABOVE,
	.select_mask = 0x3ff, .select = { 0x38ac, 0x38ae, 0x38b0, 0x38b2 },
	.select_reset = { TWO, TWO, TWO, TWO }, .quiet = 0x3ff,
	.low = { 0x30ac, 0x30ae, 0x30b0, 0x30b2 },
	.clock_ref = 19, .filler = 19,	/* ge2_dist_sclk_core_vld */
	WITNESSES(66),	/* ge2_dist_distributer_busy */
	.work.status = GRBM_STATUS_SPI_BUSY | GRBM_STATUS_GE_BUSY | GRBM_STATUS_PA_BUSY,
},

.blocks[GL2_GCMC_VM_L2] = {
	.scope = GL2_PER_GPU, .counters = 8, .bits = 48, .high = GL2_HIGH_ABOVE,
	.style = &gl2_cfg_style, .control = 0x3d38,
	.select_mask = 0xff,
	.select = { 0x3d30, 0x3d31, 0x3d32, 0x3d33, 0x3d34, 0x3d35, 0x3d36, 0x3d37 },
	.quiet = 0xff, .low = { [0 ... 7] = 0x34e4 },
},

/* PAL says that on gfx10 these counters read as zero unless they are streamed. */
.blocks[GL2_GCVML2] = {
	.scope = GL2_PER_GPU, .counters = 2, .bits = 48, .high = GL2_HIGH_TWO_ABOVE,
	.select_mask = 0x3ff, .select = { 0x3d20, 0x3d21 },
	.select_reset = { TWO, TWO }, .quiet = 0x3ff,
	.low = { 0x34e0, 0x34e1 },
	.may_only_stream = true,
	.work.status = GRBM_STATUS_SPI_BUSY, .work.status2 = GRBM_STATUS2_UTCL2_BUSY,
},

.blocks[GL2_GCUTCL2] = {
	.scope = GL2_PER_GPU, .counters = 4, .bits = 48, .high = GL2_HIGH_ABOVE,
	.style = &gl2_cfg_style, .control = 0x3d3d,
	.select_mask = 0xff, .select = { 0x3d39, 0x3d3a, 0x3d3b, 0x3d3c },
	.quiet = 0xff, .low = { [0 ... 3] = 0x34e6 },
},
