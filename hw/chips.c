// SPDX-License-Identifier: GPL-2.0
/*
 * The blocks of each generation, and the chips.  Documentation/reference/hardware.rst gives
 * the source of each number.  How many instances a chip has is not here: that
 * comes from the device.
 */
#include <linux/kernel.h>

#include "hw/block.h"
#include "counters/total.h"
#include "hw/events.h"

#define CC_GC_SA_UNIT_DISABLE	GL2_REG(0, 0x0fe9)
#define GC_USER_SA_UNIT_DISABLE	GL2_REG(1, 0x5b92)
#define CC_GC_GL2C_DISABLE_0	GL2_REG(1, 0x5007)
#define CC_GC_GL2C_DISABLE_1	GL2_REG(1, 0x5008)
#define GC_USER_GL2C_DISABLE_0	GL2_REG(1, 0x5b98)
#define GC_USER_GL2C_DISABLE_1	GL2_REG(1, 0x5b99)

/* A reset sets every bit of a select register's one or two event fields. */
#define ONE_FIELD	0x003ff
#define TWO_FIELDS	0xfffff
#define SQ_FIELD	0x001ff
#define RESET_TWO_OF_FOUR	.select_reset = { TWO_FIELDS, TWO_FIELDS, ONE_FIELD, ONE_FIELD }
#define RESET_ONE_OF_FOUR	.select_reset = { TWO_FIELDS, ONE_FIELD, ONE_FIELD, ONE_FIELD }
#define RESET_ALL_FOUR		.select_reset = { [0 ... 3] = TWO_FIELDS }

#define BUSY(reg, bit)	.busy_reg = reg, .busy_bit = bit
#define WITNESS(select)	.witness = select, .filler = select

/* What a block has in common on both generations. */
#define GL2C_COMMON \
	.name = "gl2c", .scope = GL2_PER_CHANNEL, .counters = 4, .width = GL2_WIDE, \
	.select_mask = 0x3ff, .low = { 0x3380, 0x3382, 0x3384, 0x3386 }, \
	WITNESS(1 /* cycle */), BUSY(GRBM_STATUS3, GRBM_STATUS3_GL2CC_BUSY)

/* The command processor alone can set GUI_ACTIVE, so GRBM goes by the shaders' bit. */
#define GRBM_COMMON \
	.name = "grbm", .scope = GL2_PER_GPU, .counters = 2, .width = GL2_WIDE, \
	.select_mask = 0x3f, .select = { 0x3840, 0x3841 }, .low = { 0x3040, 0x3043 }, \
	.quiet = 0x3f, WITNESS(0 /* grbm_count */), BUSY(GRBM_STATUS, GRBM_STATUS_SPI_BUSY)

/* The select registers in between serve only streaming counters. */
#define SQ_COMMON \
	.name = "sq", .scope = GL2_PER_WGP, .units = 1, .counters = 8, .width = GL2_SHORT, \
	.select_mask = 0x1ff, .select_reset = { [0 ... 7] = SQ_FIELD }, \
	.select = { 0x39c0, 0x39c2, 0x39c4, 0x39c6, 0x39c8, 0x39ca, 0x39cc, 0x39ce }, \
	.low = { 0x31c0, 0x31c2, 0x31c4, 0x31c6, 0x31c8, 0x31ca, 0x31cc, 0x31ce }, \
	.accum_prev = 1, .last_odd_select = 473, \
	.witness = 24 /* sq_wave_cycles */, .filler = 4 /* sq_waves */, \
	BUSY(GRBM_STATUS, GRBM_STATUS_SPI_BUSY)

/* The witness is sqg_wave_cycles. */
#define SQG_COMMON \
	.name = "sqg", .scope = GL2_PER_ENGINE, .counters = 8, .width = GL2_WIDE, \
	.select_mask = 0x1ff, .select_reset = { [0 ... 7] = SQ_FIELD }, \
	.select = { 0x39d0, 0x39d1, 0x39d2, 0x39d3, 0x39d4, 0x39d5, 0x39d6, 0x39d7 }, \
	.low = { 0x31e4, 0x31e6, 0x31e8, 0x31ea, 0x31ec, 0x31ee, 0x31f0, 0x31f2 }, \
	BUSY(GRBM_STATUS, GRBM_STATUS_SPI_BUSY)

/* GL2A has no busy bit, but every request that GL2C works on has passed through it. */
#define GL2A_COMMON \
	.name = "gl2a", .scope = GL2_PER_ARBITER, .counters = 4, .width = GL2_WIDE, \
	.select_mask = 0x3ff, .low = { 0x3390, 0x3392, 0x3394, 0x3396 }, \
	WITNESS(1 /* gl2a_cycle */), BUSY(GRBM_STATUS3, GRBM_STATUS3_GL2CC_BUSY)

#define GL1C_COMMON \
	.name = "gl1c", .scope = GL2_PER_ARRAY, .units = 4, .counters = 4, .width = GL2_WIDE, \
	.select_mask = 0x3ff, .low = { 0x33a0, 0x33a2, 0x33a4, 0x33a6 }, \
	.quiet = 0x3ff, WITNESS(0 /* gl1c_cycle */), BUSY(GRBM_STATUS3, GRBM_STATUS3_GL1CC_BUSY)

#define TCP_COMMON \
	.name = "tcp", .scope = GL2_PER_WGP, .units = 2, .counters = 4, .width = GL2_WIDE, \
	.select_mask = 0x3ff, .select = { 0x3b40, 0x3b42, 0x3b44, 0x3b45 }, RESET_TWO_OF_FOUR, \
	.low = { 0x3340, 0x3342, 0x3344, 0x3346 }, \
	.quiet = 0x3ff, WITNESS(9 /* tcp_req */), BUSY(GRBM_STATUS2, GRBM_STATUS2_TCP_BUSY)

#define TA_COMMON \
	.name = "ta", .scope = GL2_PER_WGP, .units = 2, .counters = 2, .width = GL2_WIDE, \
	.select_mask = 0x3ff, .select = { 0x3ac0, 0x3ac2 }, \
	.select_reset = { TWO_FIELDS, ONE_FIELD }, .low = { 0x32c0, 0x32c2 }, \
	WITNESS(15 /* ta_busy */), BUSY(GRBM_STATUS, GRBM_STATUS_TA_BUSY)

static const struct gl2_generation gfx11 = {
	.blocks = {
		[GL2_GL2C] = { GL2C_COMMON, .select = { 0x3b80, 0x3b82, 0x3b84, 0x3b85 },
			       RESET_TWO_OF_FOUR },
		[GL2_GRBM] = { GRBM_COMMON },
		[GL2_SQ]   = { SQ_COMMON },
		[GL2_SQG]  = { SQG_COMMON, .accum_prev = 14, WITNESS(17) },
		[GL2_GL2A] = { GL2A_COMMON, .select = { 0x3b90, 0x3b92, 0x3b94, 0x3b95 },
			       RESET_TWO_OF_FOUR },
		[GL2_GL1C] = { GL1C_COMMON, .select = { 0x3ba0, 0x3ba2, 0x3ba3, 0x3ba4 },
			       RESET_ONE_OF_FOUR },
		[GL2_TCP]  = { TCP_COMMON },
		[GL2_TA]   = { TA_COMMON },
	},
	.events = &gl2_gfx11_events,
	/* The CU map of older amdgpus, such as Linux 6.1's, includes arrays that are fused off. */
	.harvest = {
		.regs = { CC_GC_SA_UNIT_DISABLE, GC_USER_SA_UNIT_DISABLE, GRBM_STATUS },
		.count = 3,
		.apply = gl2_harvest_arrays,
	},
};

static const struct gl2_generation gfx12 = {
	.blocks = {
		[GL2_GL2C] = { GL2C_COMMON, .select = { 0x3b80, 0x3b82, 0x3b84, 0x3b86 },
			       RESET_ALL_FOUR },
		[GL2_GRBM] = { GRBM_COMMON },
		[GL2_SQ]   = { SQ_COMMON },
		[GL2_SQG]  = { SQG_COMMON, .accum_prev = 13, WITNESS(16) },
		[GL2_GL2A] = { GL2A_COMMON, .select = { 0x3b90, 0x3b92, 0x3b94, 0x3b96 },
			       RESET_ALL_FOUR },
		[GL2_GL1C] = { GL1C_COMMON, .select = { 0x3ba0, 0x3ba2, 0x3ba4, 0x3ba6 },
			       RESET_ALL_FOUR },
		[GL2_TCP]  = { TCP_COMMON },
		[GL2_TA]   = { TA_COMMON },
	},
	.events = &gl2_gfx12_events,
	.harvest = {
		.regs = { CC_GC_GL2C_DISABLE_0, CC_GC_GL2C_DISABLE_1,
			  GC_USER_GL2C_DISABLE_0, GC_USER_GL2C_DISABLE_1, GRBM_STATUS },
		.count = 5,
		.has_gl2cs = true,
		.apply = gl2_harvest_gl2cs,
	},
	.strobe_stalls = true,
};

static const struct gl2_chip chips[] = {
	{ GL2_GC_VERSION(11, 0, 0), "gfx1100", &gfx11 },			/* Navi31 */
	{ GL2_GC_VERSION(11, 0, 3), "gfx1101", &gfx11 },			/* Navi32 */
	{ GL2_GC_VERSION(11, 0, 2), "gfx1102", &gfx11 },			/* Navi33 */
	{ GL2_GC_VERSION(11, 0, 1), "gfx1103", &gfx11 },			/* Phoenix */
	{ GL2_GC_VERSION(11, 0, 4), "gfx1103", &gfx11 },			/* Phoenix 2 */
	{ GL2_GC_VERSION(11, 5, 0), "gfx1150", &gfx11 },			/* Strix */
	{ GL2_GC_VERSION(11, 5, 1), "gfx1151", &gfx11, GL2_SECOND_COLUMN },	/* Strix Halo */
	{ GL2_GC_VERSION(11, 5, 2), "gfx1152", &gfx11, GL2_WHERE_BOTH_AGREE },	/* Krackan */
	{ GL2_GC_VERSION(11, 5, 3), "gfx1153", &gfx11, GL2_WHERE_BOTH_AGREE },
	{ GL2_GC_VERSION(11, 5, 4), "gfx1154", &gfx11, GL2_WHERE_BOTH_AGREE },
	{ GL2_GC_VERSION(11, 5, 6), "gfx1154", &gfx11, GL2_WHERE_BOTH_AGREE },
	{ GL2_GC_VERSION(11, 7, 0), "gfx1170", &gfx11, GL2_WHERE_BOTH_AGREE },
	{ GL2_GC_VERSION(11, 7, 1), "gfx1171", &gfx11, GL2_WHERE_BOTH_AGREE },
	{ GL2_GC_VERSION(12, 0, 0), "gfx1200", &gfx12, GL2_SECOND_IF_SOC24 },	/* Navi44 */
	{ GL2_GC_VERSION(12, 0, 1), "gfx1201", &gfx12, GL2_SECOND_IF_SOC24 },	/* Navi48 */
};

const struct gl2_chip *gl2_chip_find(u32 gc_version)
{
	int i;

	for (i = 0; i < ARRAY_SIZE(chips); i++)
		if (chips[i].gc_version == gc_version)
			return &chips[i];
	return NULL;
}
