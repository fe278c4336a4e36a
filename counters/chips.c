// SPDX-License-Identifier: GPL-2.0
/*
 * The blocks of each generation, and the chips.  Documentation/hardware.rst gives
 * the source of each number.  How many instances a chip has is not here: that
 * comes from the device.
 */
#include <linux/kernel.h>

#include "counters/blocks.h"
#include "counters/cell.h"
#include "counters/events.h"

#define CC_GC_SA_UNIT_DISABLE	GL2_REG(0, 0x0fe9)
#define GC_USER_SA_UNIT_DISABLE	GL2_REG(1, 0x5b92)
#define CC_GC_GL2C_DISABLE_0	GL2_REG(1, 0x5007)
#define CC_GC_GL2C_DISABLE_1	GL2_REG(1, 0x5008)
#define GC_USER_GL2C_DISABLE_0	GL2_REG(1, 0x5b98)
#define GC_USER_GL2C_DISABLE_1	GL2_REG(1, 0x5b99)

/* What a block has in common on both generations. */
#define GL2C_COMMON \
	.name = "gl2c", .scope = GL2_PER_CHANNEL, .counters = 4, .width = GL2_WIDE, \
	.select_mask = 0x3ff, .low = { 0x3380, 0x3382, 0x3384, 0x3386 }, \
	.witness = GL2_GL2C, .cycles = 1

#define GRBM_COMMON \
	.name = "grbm", .scope = GL2_PER_GPU, .counters = 2, .width = GL2_WIDE, \
	.select_mask = 0x3f, .select = { 0x3840, 0x3841 }, .low = { 0x3040, 0x3043 }, \
	.witness = GL2_GRBM, .cycles = 0

/* The select registers in between serve only streaming counters. */
#define SQ_COMMON \
	.name = "sq", .scope = GL2_PER_WGP, .units = 1, .counters = 8, .width = GL2_SHORT, \
	.select_mask = 0x1ff, \
	.select = { 0x39c0, 0x39c2, 0x39c4, 0x39c6, 0x39c8, 0x39ca, 0x39cc, 0x39ce }, \
	.low = { 0x31c0, 0x31c2, 0x31c4, 0x31c6, 0x31c8, 0x31ca, 0x31cc, 0x31ce }, \
	.accum_prev = 1, .last_odd_select = 473, .witness = GL2_SQ, .cycles = 2

#define SQG_COMMON \
	.name = "sqg", .scope = GL2_PER_ENGINE, .counters = 8, .width = GL2_WIDE, \
	.select_mask = 0x1ff, \
	.select = { 0x39d0, 0x39d1, 0x39d2, 0x39d3, 0x39d4, 0x39d5, 0x39d6, 0x39d7 }, \
	.low = { 0x31e4, 0x31e6, 0x31e8, 0x31ea, 0x31ec, 0x31ee, 0x31f0, 0x31f2 }, \
	.witness = GL2_SQG

#define GL2A_COMMON \
	.name = "gl2a", .scope = GL2_PER_ARBITER, .counters = 4, .width = GL2_WIDE, \
	.select_mask = 0x3ff, .low = { 0x3390, 0x3392, 0x3394, 0x3396 }, \
	.witness = GL2_GL2A, .cycles = 1

#define GL1C_COMMON \
	.name = "gl1c", .scope = GL2_PER_ARRAY, .units = 4, .counters = 4, .width = GL2_WIDE, \
	.select_mask = 0x3ff, .low = { 0x33a0, 0x33a2, 0x33a4, 0x33a6 }, \
	.witness = GL2_GL1C, .cycles = 0

/* TCP and TA have no event that is sure to count; SQ sits in the same WGP. */
#define TCP_COMMON \
	.name = "tcp", .scope = GL2_PER_WGP, .units = 2, .counters = 4, .width = GL2_WIDE, \
	.select_mask = 0x3ff, .select = { 0x3b40, 0x3b42, 0x3b44, 0x3b45 }, \
	.low = { 0x3340, 0x3342, 0x3344, 0x3346 }, .witness = GL2_SQ

#define TA_COMMON \
	.name = "ta", .scope = GL2_PER_WGP, .units = 2, .counters = 2, .width = GL2_WIDE, \
	.select_mask = 0x3ff, .select = { 0x3ac0, 0x3ac2 }, .low = { 0x32c0, 0x32c2 }, \
	.witness = GL2_SQ

static const struct gl2_generation gfx11 = {
	.blocks = {
		[GL2_GL2C] = { GL2C_COMMON, .select = { 0x3b80, 0x3b82, 0x3b84, 0x3b85 } },
		[GL2_GRBM] = { GRBM_COMMON },
		[GL2_SQ]   = { SQ_COMMON },
		[GL2_SQG]  = { SQG_COMMON, .accum_prev = 14, .cycles = 15 },
		[GL2_GL2A] = { GL2A_COMMON, .select = { 0x3b90, 0x3b92, 0x3b94, 0x3b95 } },
		[GL2_GL1C] = { GL1C_COMMON, .select = { 0x3ba0, 0x3ba2, 0x3ba3, 0x3ba4 } },
		[GL2_TCP]  = { TCP_COMMON },
		[GL2_TA]   = { TA_COMMON },
	},
	.events = &gl2_gfx11_events,
	/* The CU map of older amdgpus, such as Linux 6.1's, includes arrays that are fused off. */
	.harvest = {
		.regs = { CC_GC_SA_UNIT_DISABLE, GC_USER_SA_UNIT_DISABLE },
		.count = 2,
		.apply = gl2_harvest_arrays,
	},
};

static const struct gl2_generation gfx12 = {
	.blocks = {
		[GL2_GL2C] = { GL2C_COMMON, .select = { 0x3b80, 0x3b82, 0x3b84, 0x3b86 } },
		[GL2_GRBM] = { GRBM_COMMON },
		[GL2_SQ]   = { SQ_COMMON },
		[GL2_SQG]  = { SQG_COMMON, .accum_prev = 13, .cycles = 14 },
		[GL2_GL2A] = { GL2A_COMMON, .select = { 0x3b90, 0x3b92, 0x3b94, 0x3b96 } },
		[GL2_GL1C] = { GL1C_COMMON, .select = { 0x3ba0, 0x3ba2, 0x3ba4, 0x3ba6 } },
		[GL2_TCP]  = { TCP_COMMON },
		[GL2_TA]   = { TA_COMMON },
	},
	.events = &gl2_gfx12_events,
	.harvest = {
		.regs = { CC_GC_GL2C_DISABLE_0, CC_GC_GL2C_DISABLE_1,
			  GC_USER_GL2C_DISABLE_0, GC_USER_GL2C_DISABLE_1 },
		.count = 4,
		.has_gl2cs = true,
		.apply = gl2_harvest_gl2cs,
	},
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
