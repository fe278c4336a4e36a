// SPDX-License-Identifier: GPL-2.0
/* What each block is in every generation, and what each graphics core is made of. */
#include "../regs.h"
#include "silicon.h"

/*
 * The busy bits are those of the kernel's gc_*_sh_mask.h. Which block a bit stands for is
 * inferred from its name, and a block that has none takes that of the unit it belongs to.
 */
const struct block_type block_types[NR_BLOCKS] = {
	[BLOCK_GL2C] = { "gl2c", AS_GL2C_WINDOW, GRBM_STATUS3, BIT(15) },
	[BLOCK_GRBM] = { "grbm", UNWINDOWED },
	[BLOCK_SQ] = { "sq", AS_SQ_WINDOW },
	[BLOCK_SQG] = { "sqg", ALWAYS_FORCED },
	[BLOCK_GL2A] = { "gl2a", ALWAYS_FORCED },
	[BLOCK_GL1C] = { "gl1c", ALWAYS_FORCED, GRBM_STATUS3, BIT(16) },
	[BLOCK_TCP] = { "tcp", ALWAYS_FORCED, GRBM_STATUS2, BIT(27) },
	[BLOCK_TA] = { "ta", ALWAYS_FORCED, GRBM_STATUS, BIT(14) },
	[BLOCK_SPI] = { "spi", AS_SPI_WINDOW, GRBM_STATUS, BIT(22) },
	[BLOCK_TD] = { "td", AS_MEMORY_WINDOW, GRBM_STATUS, BIT(14) },
	[BLOCK_GL1A] = { "gl1a", AS_MEMORY_WINDOW, GRBM_STATUS3, BIT(16) },
	[BLOCK_UTCL1] = { "utcl1", AS_MEMORY_WINDOW, GRBM_STATUS3, BIT(30) },
	[BLOCK_CPC] = { "cpc", UNWINDOWED, GRBM_STATUS2, BIT(29) },
	[BLOCK_CPF] = { "cpf", UNWINDOWED, GRBM_STATUS2, BIT(28) },
	[BLOCK_CPG] = { "cpg", UNWINDOWED, GRBM_STATUS2, BIT(30) },
	[BLOCK_GRBM_SE] = { "grbm_se", UNWINDOWED },
	[BLOCK_GRBMH] = { "grbmh", UNWINDOWED },
	[BLOCK_GCEA] = { "gcea", UNWINDOWED, GRBM_STATUS2, BIT(16) },
	[BLOCK_GCEA_SE] = { "gcea_se", AS_MEMORY_WINDOW, GRBM_STATUS2, BIT(16) },
	[BLOCK_GCEA_CPWD] = { "gcea_cpwd", AS_MEMORY_WINDOW, GRBM_STATUS2, BIT(16) },
	[BLOCK_GL1XA] = { "gl1xa", AS_MEMORY_WINDOW, GRBM_STATUS3, BIT(27) },
	[BLOCK_GL1XC] = { "gl1xc", AS_MEMORY_WINDOW, GRBM_STATUS3, BIT(27) },
	[BLOCK_CHA] = { "cha", AS_MEMORY_WINDOW, GRBM_STATUS3, BIT(14) },
	[BLOCK_CHC] = { "chc", AS_MEMORY_WINDOW, GRBM_STATUS3, BIT(14) },
	[BLOCK_CHCG] = { "chcg", AS_MEMORY_WINDOW, GRBM_STATUS3, BIT(29) },	/* GUS_BUSY */
	[BLOCK_GCR] = { "gcr", AS_MEMORY_WINDOW, GRBM_STATUS3, BIT(31) },	/* PMM_BUSY */
	[BLOCK_SDMA] = { "sdma", UNWINDOWED, GRBM_STATUS2, BIT(21) },
	[BLOCK_CB] = { "cb", AS_GRAPHICS_WINDOW, GRBM_STATUS, BIT(30) },
	[BLOCK_DB] = { "db", AS_GRAPHICS_WINDOW, GRBM_STATUS, BIT(26) },
	[BLOCK_PA_SU] = { "pa_su", AS_GRAPHICS_WINDOW, GRBM_STATUS, BIT(25) },
	[BLOCK_PA_SC] = { "pa_sc", AS_GRAPHICS_WINDOW, GRBM_STATUS, BIT(24) },
	[BLOCK_SX] = { "sx", AS_GRAPHICS_WINDOW, GRBM_STATUS, BIT(20) },
	[BLOCK_GE1] = { "ge1", AS_GRAPHICS_WINDOW, GRBM_STATUS, BIT(21) | BIT(16) },
	[BLOCK_GE2_DIST] = { "ge2_dist", AS_GRAPHICS_WINDOW, GRBM_STATUS, BIT(21) | BIT(16) },
	[BLOCK_GE2_SE] = { "ge2_se", AS_GRAPHICS_WINDOW, GRBM_STATUS, BIT(21) | BIT(16) },
	[BLOCK_PC] = { "pc", AS_GRAPHICS_WINDOW, GRBM_STATUS3, BIT(26) },
	[BLOCK_PA_PH] = { "pa_ph", AS_GRAPHICS_WINDOW, GRBM_STATUS3, BIT(13) },
	[BLOCK_GDS] = { "gds", AS_GRAPHICS_WINDOW, GRBM_STATUS, BIT(15) },
	[BLOCK_GCMC_VM_L2] = { "gcmc_vm_l2", UNWINDOWED, GRBM_STATUS2, BIT(15) },
	[BLOCK_GCVML2] = { "gcvml2", AS_MEMORY_WINDOW, GRBM_STATUS2, BIT(15) },
	[BLOCK_GCUTCL2] = { "gcutcl2", UNWINDOWED, GRBM_STATUS2, BIT(15) },
	[BLOCK_RLC] = { "rlc", UNWINDOWED, GRBM_STATUS2, BIT(26) },
	[BLOCK_RPB] = { "rpb", UNWINDOWED },
};

#define CGTS_TCC_DISABLE	(GC1 + 0x5006)
#define CGTS_USER_TCC_DISABLE	(GC1 + 0x5b96)
#define CC_GC_GL2C_DISABLE_0	(GC1 + 0x5007)
#define CC_GC_GL2C_DISABLE_1	(GC1 + 0x5008)
#define GC_USER_GL2C_DISABLE_0	(GC1 + 0x5b98)
#define GC_USER_GL2C_DISABLE_1	(GC1 + 0x5b99)

#define GFX11									\
	.layouts = gfx11_layouts, .maps = gfx11_maps, .sa_mask = 0xff, .se_mask = 0xff,	\
	.gl2c_fuses[0] = { CGTS_TCC_DISABLE, CGTS_USER_TCC_DISABLE, 0, 16, .shift = 16 }, \
	.gl2c_fuses[1] = { CGTS_TCC_DISABLE, CGTS_USER_TCC_DISABLE, 16, 8, .shift = 8 }

const struct silicon gfx1100_silicon = { GFX11, .instance_mask = 0xff };
const struct silicon gfx1102_silicon = { GFX11, .instance_mask = 0xff, .own_maps = gfx1102_maps };
const struct silicon gfx1103_silicon = { GFX11, .instance_mask = 0xff, .own_maps = gfx1103_maps };
const struct silicon gfx1150_silicon = { GFX11, .instance_mask = 0x7f, .own_maps = gfx1103_maps };
const struct silicon gfx1151_silicon = { GFX11, .instance_mask = 0x7f, .own_maps = gfx1151_maps };

const struct silicon gfx12_silicon = {
	.layouts = gfx12_layouts,
	.maps = gfx12_maps,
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
