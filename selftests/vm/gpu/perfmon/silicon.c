// SPDX-License-Identifier: GPL-2.0
/*
 * Counter registers by generation. Offsets and field widths are from the
 * kernel's gc_11_0_0, gc_11_5_0 and gc_12_0_0 headers; reset values are from
 * gc_11_0_0_default.h and from gfx12_merged_default.h in AMD's PAL.
 */
#include "../regs.h"
#include "silicon.h"

/* An idle select register has every bit of its one or two event fields set. */
#define ONE_FIELD	0x003ff
#define TWO_FIELDS	0xfffff
#define SQ_IDLE		0x001ff

const char *const block_names[NR_BLOCKS] = {
	[BLOCK_GL2C] = "gl2c",
	[BLOCK_GRBM] = "grbm",
	[BLOCK_SQ] = "sq",
	[BLOCK_SQG] = "sqg",
	[BLOCK_GL2A] = "gl2a",
	[BLOCK_GL1C] = "gl1c",
	[BLOCK_TCP] = "tcp",
	[BLOCK_TA] = "ta",
	[BLOCK_SPI] = "spi",
};

static const struct block_layout grbm = {
	.scope = SCOPE_SINGLE,
	.counters = 2,
	.select_bits = 6,
	.high = HIGH_ABOVE,
	.select = { 0x3840, 0x3841 },
	.low = { 0x3040, 0x3043 },
};

/* The select registers in between serve streaming only. */
static const struct block_layout sq = {
	.scope = SCOPE_WGP,
	.counters = 8,
	.select_bits = 9,
	.high = HIGH_NONE,
	.select = { 0x39c0, 0x39c2, 0x39c4, 0x39c6, 0x39c8, 0x39ca, 0x39cc, 0x39ce },
	.low = { 0x31c0, 0x31c2, 0x31c4, 0x31c6, 0x31c8, 0x31ca, 0x31cc, 0x31ce },
	.select_default = { [0 ... 7] = SQ_IDLE },
};

static const struct block_layout sqg = {
	.scope = SCOPE_ENGINE,
	.counters = 8,
	.select_bits = 9,
	.high = HIGH_ABOVE,
	.select = { 0x39d0, 0x39d1, 0x39d2, 0x39d3, 0x39d4, 0x39d5, 0x39d6, 0x39d7 },
	.low = { 0x31e4, 0x31e6, 0x31e8, 0x31ea, 0x31ec, 0x31ee, 0x31f0, 0x31f2 },
	.select_default = { [0 ... 7] = SQ_IDLE },
};

static const struct block_layout tcp = {
	.scope = SCOPE_CU,
	.counters = 4,
	.select_bits = 10,
	.high = HIGH_ABOVE,
	.select = { 0x3b40, 0x3b42, 0x3b44, 0x3b45 },
	.low = { 0x3340, 0x3342, 0x3344, 0x3346 },
	.select_default = { TWO_FIELDS, TWO_FIELDS, ONE_FIELD, ONE_FIELD },
};

static const struct block_layout ta = {
	.scope = SCOPE_CU,
	.counters = 2,
	.select_bits = 10,
	.high = HIGH_ABOVE,
	.select = { 0x3ac0, 0x3ac2 },
	.low = { 0x32c0, 0x32c2 },
	.select_default = { TWO_FIELDS, ONE_FIELD },
};

static const struct block_layout gfx11_gl2c = {
	.scope = SCOPE_GLOBAL,
	.counters = 4,
	.select_bits = 10,
	.high = HIGH_ABOVE,
	.select = { 0x3b80, 0x3b82, 0x3b84, 0x3b85 },
	.low = { 0x3380, 0x3382, 0x3384, 0x3386 },
	.select_default = { TWO_FIELDS, TWO_FIELDS, ONE_FIELD, ONE_FIELD },
};

static const struct block_layout gfx11_gl2a = {
	.scope = SCOPE_GLOBAL,
	.counters = 4,
	.select_bits = 10,
	.high = HIGH_ABOVE,
	.select = { 0x3b90, 0x3b92, 0x3b94, 0x3b95 },
	.low = { 0x3390, 0x3392, 0x3394, 0x3396 },
	.select_default = { TWO_FIELDS, TWO_FIELDS, ONE_FIELD, ONE_FIELD },
};

static const struct block_layout gfx11_gl1c = {
	.scope = SCOPE_ARRAY,
	.counters = 4,
	.select_bits = 10,
	.high = HIGH_ABOVE,
	.select = { 0x3ba0, 0x3ba2, 0x3ba3, 0x3ba4 },
	.low = { 0x33a0, 0x33a2, 0x33a4, 0x33a6 },
	.select_default = { TWO_FIELDS, ONE_FIELD, ONE_FIELD, ONE_FIELD },
};

static const struct block_layout gfx11_spi = {
	.scope = SCOPE_ENGINE,
	.counters = 6,
	.select_bits = 10,
	.high = HIGH_BELOW,
	.select = { 0x3980, 0x3981, 0x3982, 0x3983, 0x3988, 0x3989 },
	.low = { 0x3181, 0x3183, 0x3185, 0x3187, 0x3189, 0x318b },
	.select_default = { [0 ... 3] = TWO_FIELDS, ONE_FIELD, ONE_FIELD },
};

static const struct block_layout gfx12_gl2c = {
	.scope = SCOPE_GLOBAL,
	.counters = 4,
	.select_bits = 10,
	.high = HIGH_ABOVE,
	.select = { 0x3b80, 0x3b82, 0x3b84, 0x3b86 },
	.low = { 0x3380, 0x3382, 0x3384, 0x3386 },
	.select_default = { [0 ... 3] = TWO_FIELDS },
};

static const struct block_layout gfx12_gl2a = {
	.scope = SCOPE_GLOBAL,
	.counters = 4,
	.select_bits = 10,
	.high = HIGH_ABOVE,
	.select = { 0x3b90, 0x3b92, 0x3b94, 0x3b96 },
	.low = { 0x3390, 0x3392, 0x3394, 0x3396 },
	.select_default = { [0 ... 3] = TWO_FIELDS },
};

static const struct block_layout gfx12_gl1c = {
	.scope = SCOPE_ARRAY,
	.counters = 4,
	.select_bits = 10,
	.high = HIGH_ABOVE,
	.select = { 0x3ba0, 0x3ba2, 0x3ba4, 0x3ba6 },
	.low = { 0x33a0, 0x33a2, 0x33a4, 0x33a6 },
	.select_default = { [0 ... 3] = TWO_FIELDS },
};

static const struct block_layout gfx12_spi = {
	.scope = SCOPE_ENGINE,
	.counters = 6,
	.select_bits = 10,
	.high = HIGH_BELOW,
	.select = { 0x3980, 0x3981, 0x3982, 0x3983, 0x3984, 0x3985 },
	.low = { 0x3181, 0x3183, 0x3185, 0x3187, 0x3189, 0x318b },
	.select_default = { [0 ... 5] = TWO_FIELDS },
};

#define CGTS_TCC_DISABLE	(GC1 + 0x5006)
#define CGTS_USER_TCC_DISABLE	(GC1 + 0x5b96)
#define CC_GC_GL2C_DISABLE_0	(GC1 + 0x5007)
#define CC_GC_GL2C_DISABLE_1	(GC1 + 0x5008)
#define GC_USER_GL2C_DISABLE_0	(GC1 + 0x5b98)
#define GC_USER_GL2C_DISABLE_1	(GC1 + 0x5b99)

/* Both arrays are in the order of enum block_id. */
const struct silicon gfx11_silicon = {
	.layout = {
		&gfx11_gl2c, &grbm, &sq, &sqg, &gfx11_gl2a, &gfx11_gl1c, &tcp, &ta, &gfx11_spi,
	},
	.map = {
		&gfx11_gl2c_map, &gfx11_grbm_map, &gfx11_sq_map, &gfx11_sqg_map,
		&gfx11_gl2a_map, &gfx11_gl1c_map, &gfx11_tcp_map, &gfx11_ta_map,
		&gfx11_spi_map,
	},
	.instance_mask = 0xff,
	.sa_mask = 0xff,
	.se_mask = 0xff,
	.gl2c_fuses = {
		{ CGTS_TCC_DISABLE, CGTS_USER_TCC_DISABLE, .first = 0, .count = 16, .shift = 16 },
		{ CGTS_TCC_DISABLE, CGTS_USER_TCC_DISABLE, .first = 16, .count = 8, .shift = 8 },
	},
};

const struct silicon gfx1150_silicon = {
	.layout = {
		&gfx11_gl2c, &grbm, &sq, &sqg, &gfx11_gl2a, &gfx11_gl1c, &tcp, &ta, &gfx11_spi,
	},
	.map = {
		&gfx11_gl2c_map, &gfx11_grbm_map, &gfx11_sq_map, &gfx11_sqg_map,
		&gfx11_gl2a_map, &gfx11_gl1c_map, &gfx11_tcp_map, &gfx11_ta_map,
		&gfx11_spi_map,
	},
	.instance_mask = 0x7f,
	.sa_mask = 0xff,
	.se_mask = 0xff,
	.gl2c_fuses = {
		{ CGTS_TCC_DISABLE, CGTS_USER_TCC_DISABLE, .first = 0, .count = 16, .shift = 16 },
		{ CGTS_TCC_DISABLE, CGTS_USER_TCC_DISABLE, .first = 16, .count = 8, .shift = 8 },
	},
};

const struct silicon gfx1151_silicon = {
	.layout = {
		&gfx11_gl2c, &grbm, &sq, &sqg, &gfx11_gl2a, &gfx11_gl1c, &tcp, &ta, &gfx11_spi,
	},
	.map = {
		&gfx1151_gl2c_map, &gfx11_grbm_map, &gfx11_sq_map, &gfx11_sqg_map,
		&gfx11_gl2a_map, &gfx11_gl1c_map, &gfx1151_tcp_map, &gfx11_ta_map,
		&gfx11_spi_map,
	},
	.instance_mask = 0x7f,
	.sa_mask = 0xff,
	.se_mask = 0xff,
	.gl2c_fuses = {
		{ CGTS_TCC_DISABLE, CGTS_USER_TCC_DISABLE, .first = 0, .count = 16, .shift = 16 },
		{ CGTS_TCC_DISABLE, CGTS_USER_TCC_DISABLE, .first = 16, .count = 8, .shift = 8 },
	},
};

const struct silicon gfx12_silicon = {
	.layout = {
		&gfx12_gl2c, &grbm, &sq, &sqg, &gfx12_gl2a, &gfx12_gl1c, &tcp, &ta, &gfx12_spi,
	},
	.map = {
		&gfx12_gl2c_map, &gfx12_grbm_map, &gfx12_sq_map, &gfx12_sqg_map,
		&gfx12_gl2a_map, &gfx12_gl1c_map, &gfx12_tcp_map, &gfx12_ta_map,
		&gfx12_spi_map,
	},
	.soc24_gl2c_map = &soc24_gl2c_map,
	.is_gfx12 = true,
	.instance_mask = 0x7f,
	.sa_mask = 0x3,
	.se_mask = 0xf,
	/* Which instances each register covers is inferred from its name. */
	.gl2c_fuses = {
		{ CC_GC_GL2C_DISABLE_0, GC_USER_GL2C_DISABLE_0,
		  .first = 0, .count = 16, .shift = 16 },
		{ CC_GC_GL2C_DISABLE_1, GC_USER_GL2C_DISABLE_1,
		  .first = 16, .count = 16, .shift = 16 },
	},
};
