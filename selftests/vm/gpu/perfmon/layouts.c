// SPDX-License-Identifier: GPL-2.0
/*
 * Counter registers by generation. Offsets and field widths are from the kernel's
 * gc_11_0_0, gc_11_5_0, gc_12_0_0 and athub_4_1_0 headers. Reset values are from
 * *_merged_default.h in AMD's PAL, and the instances from its *PerfCtrInfo.cpp.
 */
#include "silicon.h"

/* Most blocks have a 10-bit select, and keep a result's high half above its low half. */
#define USUAL		.select_bits = 10, .high = HIGH_ABOVE
#define HIGH_FIRST	.select_bits = 10, .high = HIGH_BELOW
#define LIKE_GRBM	.select_bits = 6, .high = HIGH_ABOVE, .resets_to_zero = true
#define CFG_STYLE	.style = STYLE_CFG, .select_bits = 8, .resets_to_zero = true

static const struct block_layout gfx11_gl2c = {
	.scope = SCOPE_GLOBAL, .counters = 4, USUAL, .two_fields = 2,
	.select = { 0x3b80, 0x3b82, 0x3b84, 0x3b85 },
	.low = { 0x3380, 0x3382, 0x3384, 0x3386 },
};

static const struct block_layout gfx12_gl2c = {
	.scope = SCOPE_GLOBAL, .counters = 4, USUAL, .two_fields = 4,
	.select = { 0x3b80, 0x3b82, 0x3b84, 0x3b86 },
	.low = { 0x3380, 0x3382, 0x3384, 0x3386 },
};

static const struct block_layout grbm = {
	.scope = SCOPE_SINGLE, .counters = 2, LIKE_GRBM,
	.select = { 0x3840, 0x3841 }, .low = { 0x3040, 0x3043 },
};

/* The select registers in between serve streaming only. */
static const struct block_layout sq = {
	.scope = SCOPE_WGP, .counters = 8, .select_bits = 9, .high = HIGH_NONE,
	.select = { 0x39c0, 0x39c2, 0x39c4, 0x39c6, 0x39c8, 0x39ca, 0x39cc, 0x39ce },
	.low = { 0x31c0, 0x31c2, 0x31c4, 0x31c6, 0x31c8, 0x31ca, 0x31cc, 0x31ce },
};

static const struct block_layout sqg = {
	.scope = SCOPE_ENGINE, .counters = 8, .select_bits = 9, .high = HIGH_ABOVE,
	.select = { 0x39d0, 0x39d1, 0x39d2, 0x39d3, 0x39d4, 0x39d5, 0x39d6, 0x39d7 },
	.low = { 0x31e4, 0x31e6, 0x31e8, 0x31ea, 0x31ec, 0x31ee, 0x31f0, 0x31f2 },
};

static const struct block_layout gfx11_gl2a = {
	.scope = SCOPE_GLOBAL, .counters = 4, USUAL, .two_fields = 2,
	.select = { 0x3b90, 0x3b92, 0x3b94, 0x3b95 },
	.low = { 0x3390, 0x3392, 0x3394, 0x3396 },
};

static const struct block_layout gfx12_gl2a = {
	.scope = SCOPE_GLOBAL, .counters = 4, USUAL, .two_fields = 4,
	.select = { 0x3b90, 0x3b92, 0x3b94, 0x3b96 },
	.low = { 0x3390, 0x3392, 0x3394, 0x3396 },
};

static const struct block_layout gfx11_gl1c = {
	.scope = SCOPE_ARRAY, .units = 4, .counters = 4, USUAL, .two_fields = 1,
	.select = { 0x3ba0, 0x3ba2, 0x3ba3, 0x3ba4 },
	.low = { 0x33a0, 0x33a2, 0x33a4, 0x33a6 },
};

static const struct block_layout gfx12_gl1c = {
	.scope = SCOPE_ARRAY, .units = 4, .counters = 4, USUAL, .two_fields = 4,
	.select = { 0x3ba0, 0x3ba2, 0x3ba4, 0x3ba6 },
	.low = { 0x33a0, 0x33a2, 0x33a4, 0x33a6 },
};

static const struct block_layout tcp = {
	.scope = SCOPE_CU, .counters = 4, USUAL, .two_fields = 2,
	.select = { 0x3b40, 0x3b42, 0x3b44, 0x3b45 },
	.low = { 0x3340, 0x3342, 0x3344, 0x3346 },
};

static const struct block_layout ta = {
	.scope = SCOPE_CU, .counters = 2, USUAL, .two_fields = 1,
	.select = { 0x3ac0, 0x3ac2 }, .low = { 0x32c0, 0x32c2 },
};

static const struct block_layout gfx11_spi = {
	.scope = SCOPE_ENGINE, .counters = 6, HIGH_FIRST, .two_fields = 4,
	.select = { 0x3980, 0x3981, 0x3982, 0x3983, 0x3988, 0x3989 },
	.low = { 0x3181, 0x3183, 0x3185, 0x3187, 0x3189, 0x318b },
};

static const struct block_layout gfx12_spi = {
	.scope = SCOPE_ENGINE, .counters = 6, HIGH_FIRST, .two_fields = 6,
	.select = { 0x3980, 0x3981, 0x3982, 0x3983, 0x3984, 0x3985 },
	.low = { 0x3181, 0x3183, 0x3185, 0x3187, 0x3189, 0x318b },
};

static const struct block_layout td = {
	.scope = SCOPE_CU, .counters = 2, USUAL, .two_fields = 1,
	.select = { 0x3b00, 0x3b02 }, .low = { 0x3300, 0x3302 },
};

static const struct block_layout gfx11_gl1a = {
	.scope = SCOPE_ARRAY, .counters = 4, USUAL, .two_fields = 1,
	.select = { 0x3dc0, 0x3dc2, 0x3dc3, 0x3dc4 },
	.low = { 0x35c0, 0x35c2, 0x35c4, 0x35c6 },
};

static const struct block_layout gfx12_gl1a = {
	.scope = SCOPE_ARRAY, .counters = 4, USUAL, .two_fields = 4,
	.select = { 0x3dc0, 0x3dc2, 0x3dc4, 0x3dc6 },
	.low = { 0x35c0, 0x35c2, 0x35c4, 0x35c6 },
};

static const struct block_layout gfx11_utcl1 = {
	.scope = SCOPE_ARRAY, .counters = 2, USUAL,
	.select = { 0x3da0, 0x3da1 }, .low = { 0x35a0, 0x35a2 },
};

static const struct block_layout gfx12_utcl1 = {
	.scope = SCOPE_ENGINE, .units = 2, .counters = 4, USUAL,
	.select = { 0x3da0, 0x3da1, 0x3da2, 0x3da3 },
	.low = { 0x35a0, 0x35a2, 0x35a4, 0x35a6 },
};

/* In the command processor's blocks, counter 1 lies below counter 0. */
static const struct block_layout cpc = {
	.scope = SCOPE_SINGLE, .counters = 2, USUAL, .two_fields = 1,
	.select = { 0x3809, 0x3803 }, .low = { 0x3006, 0x3004 },
};

static const struct block_layout cpf = {
	.scope = SCOPE_SINGLE, .counters = 2, USUAL, .two_fields = 1,
	.select = { 0x3807, 0x3805 }, .low = { 0x300a, 0x3008 },
};

static const struct block_layout cpg = {
	.scope = SCOPE_SINGLE, .counters = 2, USUAL, .two_fields = 1,
	.select = { 0x3802, 0x3800 }, .low = { 0x3002, 0x3000 },
};

static const struct block_layout grbm_se = {
	.scope = SCOPE_OWN, .units = 6, .counters = 1, LIKE_GRBM,
	.select = { 0x3842 }, .low = { 0x3045 },
	.select_step = 1, .low_step = 2,
};

static const struct block_layout grbmh = {
	.scope = SCOPE_ENGINE, .counters = 2, LIKE_GRBM,
	.select = { 0x38f8, 0x38f9 }, .low = { 0x30fa, 0x30fc },
};

static const struct block_layout gcea = {
	.scope = SCOPE_GLOBAL, .counters = 2, CFG_STYLE, .high = HIGH_ABOVE,
	.select = { 0x3a03, 0x3a04 }, .low = { 0x3262 },
	.control = 0x3a05,
};

static const struct block_layout gcea_se = {
	.scope = SCOPE_GLOBAL, .counters = 2, USUAL, .two_fields = 1,
	.select = { 0x3a20, 0x3a22 }, .low = { 0x3270, 0x3272 },
};

static const struct block_layout gcea_cpwd = {
	.scope = SCOPE_GLOBAL, .units = 1, .counters = 2, USUAL, .two_fields = 1,
	.select = { 0x3a00, 0x3a02 }, .low = { 0x3260, 0x3262 },
};

static const struct block_layout gl1xa = {
	.scope = SCOPE_ENGINE, .counters = 4, USUAL, .two_fields = 4,
	.select = { 0x3dc8, 0x3dca, 0x3dcc, 0x3dce },
	.low = { 0x35c8, 0x35ca, 0x35cc, 0x35ce },
};

static const struct block_layout gl1xc = {
	.scope = SCOPE_ENGINE, .units = 4, .counters = 4, USUAL, .two_fields = 4,
	.select = { 0x3ba8, 0x3baa, 0x3bac, 0x3bae },
	.low = { 0x33a8, 0x33aa, 0x33ac, 0x33ae },
};

static const struct block_layout gfx11_cha = {
	.scope = SCOPE_SINGLE, .counters = 4, USUAL, .two_fields = 1,
	.select = { 0x3de0, 0x3de2, 0x3de3, 0x3de4 },
	.low = { 0x3600, 0x3602, 0x3604, 0x3606 },
};

static const struct block_layout gfx12_cha = {
	.scope = SCOPE_SINGLE, .counters = 4, USUAL, .two_fields = 4,
	.select = { 0x3de0, 0x3de2, 0x3de4, 0x3de6 },
	.low = { 0x3600, 0x3602, 0x3604, 0x3606 },
};

static const struct block_layout gfx11_chc = {
	.scope = SCOPE_GLOBAL, .counters = 4, USUAL, .two_fields = 1,
	.select = { 0x3bc0, 0x3bc2, 0x3bc3, 0x3bc4 },
	.low = { 0x33c0, 0x33c2, 0x33c4, 0x33c6 },
};

static const struct block_layout gfx12_chc = {
	.scope = SCOPE_GLOBAL, .counters = 4, USUAL, .two_fields = 4,
	.select = { 0x3bc0, 0x3bc2, 0x3bc4, 0x3bc6 },
	.low = { 0x33c0, 0x33c2, 0x33c4, 0x33c6 },
};

static const struct block_layout chcg = {
	.scope = SCOPE_SINGLE, .counters = 4, USUAL, .two_fields = 1,
	.select = { 0x3bc6, 0x3bc8, 0x3bc9, 0x3bca },
	.low = { 0x33c8, 0x33ca, 0x33cc, 0x33ce },
};

static const struct block_layout gfx11_gcr = {
	.scope = SCOPE_SINGLE, .counters = 2, USUAL, .two_fields = 1,
	.select = { 0x3d60, 0x3d62 }, .low = { 0x3520, 0x3522 },
};

static const struct block_layout gfx12_gcr = {
	.scope = SCOPE_SINGLE, .counters = 2, USUAL, .two_fields = 2,
	.select = { 0x3d60, 0x3d62 }, .low = { 0x3520, 0x3522 },
};

static const struct block_layout sdma = {
	.scope = SCOPE_OWN, .units = 2, .counters = 2, USUAL, .two_fields = 2,
	.select = { 0x3e24, 0x3e26 }, .low = { 0x3662, 0x3664 },
	.select_step = 12, .low_step = 12,
};

static const struct block_layout cb = {
	.scope = SCOPE_ARRAY, .counters = 4, USUAL, .two_fields = 1,
	.select = { 0x3c01, 0x3c03, 0x3c04, 0x3c05 },
	.low = { 0x3406, 0x3408, 0x340a, 0x340c },
};

static const struct block_layout gfx11_db = {
	.scope = SCOPE_ARRAY, .counters = 4, USUAL, .two_fields = 2,
	.select = { 0x3c40, 0x3c42, 0x3c44, 0x3c46 },
	.low = { 0x3440, 0x3442, 0x3444, 0x3446 },
};

static const struct block_layout gfx12_db = {
	.scope = SCOPE_ARRAY, .counters = 4, USUAL, .two_fields = 4,
	.select = { 0x3c40, 0x3c42, 0x3c44, 0x3c46 },
	.low = { 0x3440, 0x3442, 0x3444, 0x3446 },
};

static const struct block_layout pa_su = {
	.scope = SCOPE_ENGINE, .counters = 4, USUAL, .two_fields = 4,
	.select = { 0x3900, 0x3902, 0x3904, 0x3906 },
	.low = { 0x3100, 0x3102, 0x3104, 0x3106 },
};

static const struct block_layout pa_sc = {
	.scope = SCOPE_ARRAY, .units = 2, .counters = 8, USUAL, .two_fields = 1,
	.select = { 0x3940, 0x3942, 0x3943, 0x3944, 0x3945, 0x3946, 0x3947, 0x3948 },
	.low = { 0x3140, 0x3142, 0x3144, 0x3146, 0x3148, 0x314a, 0x314c, 0x314e },
};

static const struct block_layout gfx11_sx = {
	.scope = SCOPE_ARRAY, .counters = 4, USUAL, .two_fields = 2,
	.select = { 0x3a40, 0x3a41, 0x3a42, 0x3a43 },
	.low = { 0x3240, 0x3242, 0x3244, 0x3246 },
};

static const struct block_layout gfx12_sx = {
	.scope = SCOPE_ARRAY, .counters = 4, USUAL, .two_fields = 4,
	.select = { 0x3a40, 0x3a41, 0x3a42, 0x3a43 },
	.low = { 0x3240, 0x3242, 0x3244, 0x3246 },
};

static const struct block_layout ge1 = {
	.scope = SCOPE_SINGLE, .counters = 4, USUAL, .two_fields = 4,
	.select = { 0x38a4, 0x38a6, 0x38a8, 0x38aa },
	.low = { 0x30a4, 0x30a6, 0x30a8, 0x30aa },
};

static const struct block_layout ge2_dist = {
	.scope = SCOPE_SINGLE, .counters = 4, USUAL, .two_fields = 4,
	.select = { 0x38ac, 0x38ae, 0x38b0, 0x38b2 },
	.low = { 0x30ac, 0x30ae, 0x30b0, 0x30b2 },
};

static const struct block_layout ge2_se = {
	.scope = SCOPE_ENGINE, .counters = 4, USUAL, .two_fields = 4,
	.select = { 0x38b4, 0x38b6, 0x38b8, 0x38ba },
	.low = { 0x30b4, 0x30b6, 0x30b8, 0x30ba },
};

static const struct block_layout gfx11_pc = {
	.scope = SCOPE_ENGINE, .counters = 4, HIGH_FIRST, .two_fields = 4,
	.select = { 0x398c, 0x398d, 0x398e, 0x398f },
	.low = { 0x318d, 0x318f, 0x3191, 0x3193 },
};

static const struct block_layout gfx12_pc = {
	.scope = SCOPE_ENGINE, .counters = 4, HIGH_FIRST, .two_fields = 4,
	.select = { 0x3990, 0x3991, 0x3992, 0x3993 },
	.low = { 0x318d, 0x318f, 0x3191, 0x3193 },
};

static const struct block_layout pa_ph = {
	.scope = SCOPE_SINGLE, .counters = 8, USUAL, .two_fields = 4,
	.select = { 0x3d80, 0x3d82, 0x3d83, 0x3d84, 0x3d85, 0x3d86, 0x3d87, 0x3d88 },
	.low = { 0x3580, 0x3582, 0x3584, 0x3586, 0x3588, 0x358a, 0x358c, 0x358e },
};

static const struct block_layout gds = {
	.scope = SCOPE_SINGLE, .counters = 4, USUAL, .two_fields = 4,
	.select = { 0x3a80, 0x3a81, 0x3a82, 0x3a83 },
	.low = { 0x3280, 0x3282, 0x3284, 0x3286 },
};

static const struct block_layout gcmc_vm_l2 = {
	.scope = SCOPE_SINGLE, .counters = 8, CFG_STYLE, .high = HIGH_ABOVE,
	.select = { 0x3d30, 0x3d31, 0x3d32, 0x3d33, 0x3d34, 0x3d35, 0x3d36, 0x3d37 },
	.low = { 0x34e4 },
	.control = 0x3d38,
};

static const struct block_layout gcvml2 = {
	.scope = SCOPE_SINGLE, .counters = 2, .select_bits = 10, .high = HIGH_TWO_ABOVE,
	.two_fields = 2,
	.select = { 0x3d20, 0x3d21 }, .low = { 0x34e0, 0x34e1 },
};

static const struct block_layout gcutcl2 = {
	.scope = SCOPE_SINGLE, .counters = 4, CFG_STYLE, .high = HIGH_ABOVE,
	.select = { 0x3d39, 0x3d3a, 0x3d3b, 0x3d3c }, .low = { 0x34e6 },
	.control = 0x3d3d,
};

static const struct block_layout rlc = {
	.scope = SCOPE_SINGLE, .counters = 2, .select_bits = 8, .high = HIGH_ABOVE,
	.select = { 0x3cc1, 0x3cc2 }, .low = { 0x3480, 0x3482 },
	.style = STYLE_RLC, .control = 0x3cc0, .resets_to_zero = true,
};

static const struct block_layout rpb = {
	.scope = SCOPE_SINGLE, .counters = 4, CFG_STYLE, .high = HIGH_BELOW,
	.select = { 0x0092, 0x0093, 0x0094, 0x0095 }, .low = { 0x0099 },
	.control = 0x0096, .in_athub = true,
};

const struct block_layout *const gfx11_layouts[NR_BLOCKS] = {
	[BLOCK_GL2C] = &gfx11_gl2c,
	[BLOCK_GRBM] = &grbm,
	[BLOCK_SQ] = &sq,
	[BLOCK_SQG] = &sqg,
	[BLOCK_GL2A] = &gfx11_gl2a,
	[BLOCK_GL1C] = &gfx11_gl1c,
	[BLOCK_TCP] = &tcp,
	[BLOCK_TA] = &ta,
	[BLOCK_SPI] = &gfx11_spi,
	[BLOCK_TD] = &td,
	[BLOCK_GL1A] = &gfx11_gl1a,
	[BLOCK_UTCL1] = &gfx11_utcl1,
	[BLOCK_CPC] = &cpc,
	[BLOCK_CPF] = &cpf,
	[BLOCK_CPG] = &cpg,
	[BLOCK_GRBM_SE] = &grbm_se,
	[BLOCK_GCEA] = &gcea,
	[BLOCK_CHA] = &gfx11_cha,
	[BLOCK_CHC] = &gfx11_chc,
	[BLOCK_CHCG] = &chcg,
	[BLOCK_GCR] = &gfx11_gcr,
	[BLOCK_SDMA] = &sdma,
	[BLOCK_CB] = &cb,
	[BLOCK_DB] = &gfx11_db,
	[BLOCK_PA_SU] = &pa_su,
	[BLOCK_PA_SC] = &pa_sc,
	[BLOCK_SX] = &gfx11_sx,
	[BLOCK_GE1] = &ge1,
	[BLOCK_GE2_DIST] = &ge2_dist,
	[BLOCK_GE2_SE] = &ge2_se,
	[BLOCK_PC] = &gfx11_pc,
	[BLOCK_PA_PH] = &pa_ph,
	[BLOCK_GDS] = &gds,
	[BLOCK_GCMC_VM_L2] = &gcmc_vm_l2,
	[BLOCK_GCVML2] = &gcvml2,
	[BLOCK_GCUTCL2] = &gcutcl2,
	[BLOCK_RLC] = &rlc,
};

const struct block_layout *const gfx12_layouts[NR_BLOCKS] = {
	[BLOCK_GL2C] = &gfx12_gl2c,
	[BLOCK_GRBM] = &grbm,
	[BLOCK_SQ] = &sq,
	[BLOCK_SQG] = &sqg,
	[BLOCK_GL2A] = &gfx12_gl2a,
	[BLOCK_GL1C] = &gfx12_gl1c,
	[BLOCK_TCP] = &tcp,
	[BLOCK_TA] = &ta,
	[BLOCK_SPI] = &gfx12_spi,
	[BLOCK_TD] = &td,
	[BLOCK_GL1A] = &gfx12_gl1a,
	[BLOCK_UTCL1] = &gfx12_utcl1,
	[BLOCK_CPC] = &cpc,
	[BLOCK_CPF] = &cpf,
	[BLOCK_CPG] = &cpg,
	[BLOCK_GRBMH] = &grbmh,
	[BLOCK_GCEA_SE] = &gcea_se,
	[BLOCK_GCEA_CPWD] = &gcea_cpwd,
	[BLOCK_GL1XA] = &gl1xa,
	[BLOCK_GL1XC] = &gl1xc,
	[BLOCK_CHA] = &gfx12_cha,
	[BLOCK_CHC] = &gfx12_chc,
	[BLOCK_GCR] = &gfx12_gcr,
	[BLOCK_SDMA] = &sdma,
	[BLOCK_CB] = &cb,
	[BLOCK_DB] = &gfx12_db,
	[BLOCK_PA_SU] = &pa_su,
	[BLOCK_PA_SC] = &pa_sc,
	[BLOCK_SX] = &gfx12_sx,
	[BLOCK_GE1] = &ge1,
	[BLOCK_GE2_DIST] = &ge2_dist,
	[BLOCK_GE2_SE] = &ge2_se,
	[BLOCK_PC] = &gfx12_pc,
	[BLOCK_GCMC_VM_L2] = &gcmc_vm_l2,
	[BLOCK_GCVML2] = &gcvml2,
	[BLOCK_GCUTCL2] = &gcutcl2,
	[BLOCK_RLC] = &rlc,
	[BLOCK_RPB] = &rpb,
};
