// SPDX-License-Identifier: GPL-2.0
/*
 * What the selects of each block mean. The numbers are those of AMD's PAL, but
 * for soc24_gl2c and gfx11's GCEA, which follow the kernel's soc24_enum.h, and for
 * GCUTCL2, whose highest select is from aqlprofile.
 *
 * Documentation/reference/hardware.rst names the reports behind SEEN_COUNTING and SEEN_ZERO.
 * SQ's CYCLES was seen counting only on gfx1250, and SQG's WAVES is taken to
 * behave like SQ's.
 */
#include <string.h>

#include "silicon.h"

static const struct named_select gfx12_gl2c[] = {
	{ "CYCLE", 1, EV_CYCLE },
	{ "BUSY", 2, EV_BUSY, .role = BUSY },
	{ "REQ", 3, EV_REQ },
	{ "HIT", 41, EV_HIT },
	{ "MISS", 42, EV_MISS },
	{ "EA_WRREQ", 108, EV_WR },
	{ "EA_WRREQ_32B", 113, EV_WR_32 },
	{ "EA_WRREQ_64B", 114, EV_WR_64 },
	{ "EA_WRREQ_128B", 115, EV_WR_128 },
	{ "EA_WRREQ_256B", 116, EV_WR_256 },
	{ "EA_WRREQ_COMPRESSED_128B", 117, EV_WR_COMPRESSED_128 },
	{ "EA_WRREQ_COMPRESSED_256B", 118, EV_WR_COMPRESSED_256 },
	{ "EA_WRREQ_STALL", 122, EV_PLAIN },
	{ "EA_WRREQ_LEVEL", 128, EV_WR_LEVEL },
	{ "EA_RDREQ", 140, EV_RD },
	{ "EA_RDREQ_32B", 146, EV_RD_32 },
	{ "EA_RDREQ_64B", 147, EV_RD_64 },
	{ "EA_RDREQ_128B", 148, EV_RD_128 },
	{ "EA_RDREQ_256B", 149, EV_RD_256 },
	{ "EA_RDREQ_COMPRESSED_128B", 150, EV_RD_COMPRESSED_128 },
	{ "EA_RDREQ_COMPRESSED_256B", 151, EV_RD_COMPRESSED_256 },
	{ "EA_RDREQ_LEVEL", 161, EV_RD_LEVEL },
	{ "EA_RDREQ_DRAM_32B", 167, EV_RD_SECTORS },
	{ "EA_WRREQ_DRAM_32B", 168, EV_WR_SECTORS },
	{ "GL2A_LEVEL", 198, EV_GL2A_LEVEL },
	{}
};

static const struct named_select soc24_gl2c[] = {
	{ "CYCLE", 1, EV_CYCLE },
	{ "BUSY", 2, EV_BUSY, .role = BUSY },
	{ "REQ", 3, EV_REQ },
	{ "HIT", 39, EV_HIT },
	{ "MISS", 40, EV_MISS },
	{ "MC_WRREQ", 79, EV_WR },
	{ "EA_WRREQ", 79, EV_WR },
	{ "EA_WRREQ_64B", 81, EV_WR_64 },
	{ "MC_WRREQ_STALL", 83, EV_PLAIN },
	{ "EA_WRREQ_STALL", 83, EV_PLAIN },
	{ "MC_WRREQ_LEVEL", 88, EV_WR_LEVEL },
	{ "EA_WRREQ_LEVEL", 88, EV_WR_LEVEL },
	{ "MC_RDREQ", 91, EV_RD },
	{ "EA_RDREQ", 91, EV_RD },
	{ "EA_RDREQ_32B", 94, EV_RD_32 },
	{ "EA_RDREQ_64B", 95, EV_RD_64 },
	{ "EA_RDREQ_96B", 96, EV_RD_96 },
	{ "EA_RDREQ_128B", 97, EV_RD_128 },
	{ "MC_RDREQ_LEVEL", 103, EV_RD_LEVEL },
	{ "EA_RDREQ_LEVEL", 103, EV_RD_LEVEL },
	{ "EA_RDREQ_DRAM_32B", 106, EV_RD_SECTORS },
	{ "EA_WRREQ_DRAM_32B", 107, EV_WR_SECTORS },
	{ "GL2A_LEVEL", 134, EV_GL2A_LEVEL },
	{}
};

static const struct named_select gfx11_gl2c[] = {
	{ "CYCLE", 1, EV_CYCLE },
	{ "BUSY", 2, EV_BUSY, .role = BUSY },
	{ "REQ", 3, EV_REQ },
	{ "HIT", 42, EV_HIT },
	{ "MISS", 43, EV_MISS },
	{ "MC_WRREQ", 83, EV_WR },
	{ "EA_WRREQ", 83, EV_WR },
	{ "EA_WRREQ_64B", 85, EV_WR_64 },
	{ "MC_WRREQ_STALL", 88, EV_PLAIN },
	{ "EA_WRREQ_STALL", 88, EV_PLAIN },
	{ "MC_WRREQ_LEVEL", 93, EV_WR_LEVEL },
	{ "EA_WRREQ_LEVEL", 93, EV_WR_LEVEL },
	{ "MC_RDREQ", 96, EV_RD },
	{ "EA_RDREQ", 96, EV_RD },
	{ "EA_RDREQ_32B", 99, EV_RD_32 },
	{ "EA_RDREQ_64B", 100, EV_RD_64 },
	{ "EA_RDREQ_96B", 101, EV_RD_96 },
	{ "EA_RDREQ_128B", 102, EV_RD_128 },
	{ "MC_RDREQ_LEVEL", 109, EV_RD_LEVEL },
	{ "EA_RDREQ_LEVEL", 109, EV_RD_LEVEL },
	{ "EA_RDREQ_DRAM_32B", 112, EV_RD_SECTORS },
	{ "EA_WRREQ_DRAM_32B", 113, EV_WR_SECTORS },
	{ "GL2A_LEVEL", 144, EV_GL2A_LEVEL },
	{}
};

static const struct named_select grbm[] = {
	{ "COUNT", 0, EV_CLOCK, SEEN_ZERO },
	{ "GUI_ACTIVE", 2, EV_ACTIVE, SEEN_COUNTING },
	{ "CP_BUSY", 3, EV_PLAIN },
	{ "SPI_BUSY", 11, EV_PLAIN },
	{ "TA_BUSY", 13, EV_PLAIN },
	{}
};

static const struct named_select gfx11_sq[] = {
	{ "ACCUM_PREV", 1, EV_ACCUM_PREV },
	{ "CYCLES", 2, EV_CYCLE, SEEN_COUNTING },
	{ "BUSY_CYCLES", 3, EV_PLAIN, SEEN_COUNTING },
	{ "WAVES", 4, EV_WAVES, SEEN_COUNTING },
	{ "LEVEL_WAVES", 7, EV_PLAIN },
	{ "WAVE_CYCLES", 24, EV_WAVE_CYCLES, SEEN_ZERO },
	{ "WAIT_INST_ANY", 26, EV_PLAIN },
	{ "WAIT_ANY", 35, EV_PLAIN },
	{ "INSTS_LDS", 57, EV_PLAIN },
	{ "INSTS_SALU", 58, EV_PLAIN },
	{ "INSTS_VALU", 62, EV_PLAIN, SEEN_ZERO },
	{ "INST_LEVEL_LDS", 88, EV_PLAIN },
	{ "LDS_BANK_CONFLICT", 256, EV_PLAIN, SEEN_COUNTING },
	{}
};

static const struct named_select gfx12_sq[] = {
	{ "ACCUM_PREV", 1, EV_ACCUM_PREV },
	{ "CYCLES", 2, EV_CYCLE, SEEN_COUNTING },
	{ "BUSY_CYCLES", 3, EV_PLAIN, SEEN_COUNTING },
	{ "WAVES", 4, EV_WAVES, SEEN_COUNTING },
	{ "LEVEL_WAVES", 7, EV_PLAIN },
	{ "WAVE_CYCLES", 24, EV_WAVE_CYCLES, SEEN_ZERO },
	{ "WAIT_INST_ANY", 26, EV_PLAIN },
	{ "WAIT_ANY", 27, EV_PLAIN },
	{ "INSTS_LDS", 45, EV_PLAIN },
	{ "INSTS_SALU", 46, EV_PLAIN },
	{ "INSTS_VALU", 50, EV_PLAIN, SEEN_ZERO },
	{ "INST_LEVEL_LDS", 75, EV_PLAIN },
	{}
};

static const struct named_select gfx11_sqg[] = {
	{ "ACCUM_PREV", 14, EV_ACCUM_PREV },
	{ "CYCLES", 15, EV_CYCLE },
	{ "BUSY_CYCLES", 16, EV_PLAIN },
	{ "WAVE_CYCLES", 17, EV_WAVE_CYCLES },
	{ "WAVES", 20, EV_WAVES, SEEN_COUNTING },
	{ "LEVEL_WAVES", 23, EV_PLAIN },
	{ "ITEMS", 24, EV_PLAIN },
	{}
};

static const struct named_select gfx12_sqg[] = {
	{ "ACCUM_PREV", 13, EV_ACCUM_PREV },
	{ "CYCLES", 14, EV_CYCLE },
	{ "BUSY_CYCLES", 15, EV_PLAIN },
	{ "WAVE_CYCLES", 16, EV_WAVE_CYCLES },
	{ "WAVES", 19, EV_WAVES, SEEN_COUNTING },
	{ "ITEMS", 22, EV_PLAIN },
	{ "LEVEL_WGP_ACTIVE", 44, EV_PLAIN },
	{}
};

static const struct named_select gl2a[] = {
	{ "CYCLE", 1, EV_CYCLE },
	{ "BUSY", 2, EV_PLAIN },
	{}
};

static const struct named_select gfx11_gl1c[] = {
	{ "CYCLE", 0, EV_CYCLE },
	{ "BUSY", 1, EV_PLAIN },
	{ "REQ", 14, EV_PLAIN },
	{}
};

static const struct named_select gfx12_gl1c[] = {
	{ "CYCLE", 0, EV_CYCLE },
	{ "BUSY", 1, EV_PLAIN },
	{ "REQ", 30, EV_PLAIN },
	{}
};

static const struct named_select tcp[] = {
	{ "GATE_EN1", 0, EV_CYCLE },
	{ "GATE_EN2", 1, EV_PLAIN },
	{ "REQ", 9, EV_PLAIN, SEEN_ZERO },
	{}
};

static const struct named_select ta[] = {
	{ "TA_BUSY", 15, EV_PLAIN, SEEN_ZERO, BUSY },
	{ "BUSY", 15, EV_PLAIN, SEEN_ZERO, BUSY },
	{ "BUFFER_LOAD_WAVEFRONTS", 45, EV_PLAIN },
	{ "BUFFER_STORE_WAVEFRONTS", 46, EV_PLAIN },
	{}
};

static const struct named_select spi[] = {
	{ "CSN_WINDOW_VALID", 45, EV_PLAIN, .role = WORK },
	{ "CSN_BUSY", 46, EV_PLAIN },
	{ "CSN_NUM_THREADGROUPS", 47, EV_PLAIN },
	{ "CSN_WAVE", 50, EV_PLAIN },
	{ "RA_VGPR_SIMD_FULL_CSN", 169, EV_PLAIN },
	{ "BUSY", 283, EV_SPI_BUSY, .role = BUSY },
	{}
};

/* From RA_WAVE_SIMD_FULL_PS to RA_BULKY_CU_FULL_CSN, in both generations. */
#define SPI_SUMS	{ 160, 181 }

/* Every SQ and SQG select with LEVEL in its name. */
static const struct select_range gfx11_sq_gauges[] = {
	{ 7, 7 }, { 86, 91 }, { 93, 93 }, { 152, 167 }, { 275, 279 }, {}
};

static const struct select_range gfx12_sq_gauges[] = {
	{ 7, 7 }, { 74, 78 }, { 80, 80 }, { 146, 161 }, { 217, 218 }, { 250, 250 },
	{ 252, 252 }, { 307, 311 }, {}
};

static const struct select_range gfx11_sqg_gauges[] = { { 23, 23 }, {} };
static const struct select_range gfx12_sqg_gauges[] = { { 44, 44 }, {} };

/* Of the other blocks the model names select 0, if that counts, and what any work must cause. */
#define NAMED(...)		((const struct named_select []){ __VA_ARGS__, {} })
#define FIRST(name)		{ name, 0, EV_PLAIN }
#define CYCLES(name, select)	{ name, select, EV_CYCLE }
#define BUSY_AT(name, select)	{ name, select, EV_PLAIN, .role = BUSY }
#define WORK_AT(name, select)	{ name, select, EV_PLAIN, .role = WORK }

/* In an arbiter, CYCLE is the last event. */
#define ARBITER(requests, cycle) {							\
	NAMED(BUSY_AT("BUSY", 0), WORK_AT("ARB_REQUESTS", requests), CYCLES("CYCLE", cycle)), \
	.last = cycle									\
}

#define CHANNEL(requests, end) {							\
	NAMED(CYCLES("CYCLE", 0), BUSY_AT("BUSY", 1), WORK_AT("REQ", requests)), .last = end \
}

#define GE2_SE(vertices, clock, end) {							\
	NAMED(FIRST("DS_PRIMS"), WORK_AT("SPI_ESVERT_VALID", vertices),			\
	      BUSY_AT("SCLK_INPUT_VLD", clock)), .last = end				\
}

#define PC(waves, end) {								\
	NAMED(FIRST("SC_PC_PTR_SEND0"), WORK_AT("SC_NUM_WAVES", waves)), .last = end	\
}

#define CP(busy, end) \
	{ NAMED(CYCLES("ALWAYS_COUNT", 0), BUSY_AT("STAT_BUSY", busy)), .last = end }
#define UNNAMED(end)	{ NAMED(FIRST("EVENT_0")), .last = end }

static const struct named_select utcl1[] = { WORK_AT("REQS", 1), WORK_AT("HITS", 2), {} };
static const struct named_select grbm_se[] = { { "COUNT", 0, EV_CLOCK }, {} };
static const struct named_select gcr[] = { WORK_AT("CPC_ALL_REQ", 33), WORK_AT("ALL_REQ", 85), {} };
static const struct named_select sdma[] = { CYCLES("CYCLE", 0), { "IDLE", 1, EV_IDLE }, {} };
static const struct named_select cb[] = { BUSY_AT("BUSY", 1), WORK_AT("DRAWN_PIXEL", 3), {} };
static const struct named_select rlc[] = { FIRST("POWER_FEATURE_0"), {} };

static const struct named_select td[] = {
	BUSY_AT("BUSY", 1), WORK_AT("TOTAL_NUM_INSTR_WITH_PERF_WDW", 77), {}
};

static const struct named_select gfx11_db[] = {
	FIRST("SC_DB_TILE_SENDS"), BUSY_AT("OP_PIPE_BUSY", 144),
	WORK_AT("SC_DB_QUAD_QUADS", 293), {}
};

static const struct named_select gfx12_db[] = {
	BUSY_AT("OP_PIPE_BUSY", 144), WORK_AT("SC_DB_QUAD_QUADS", 293), {}
};

static const struct named_select pa_su[] = {
	FIRST("PAPC_PASX_REQ"), WORK_AT("CLPR_INPUT_PRIM", 8), BUSY_AT("PA_BUSY", 310), {}
};

/* GPUPerfAPI says that the count of quads is not windowed. */
static const struct named_select pa_sc[] = {
	WORK_AT("SRPS_WINDOW_VALID", 0), BUSY_AT("QZ0_QUAD_COUNT", 159), {}
};

/* GPUPerfAPI says that CLOCK counts only the clocks in which SX is busy. */
static const struct named_select sx[] = {
	FIRST("PA_IDLE_CYCLES"), WORK_AT("PA_POS", 2), BUSY_AT("CLOCK", 3), {}
};

static const struct named_select ge1[] = {
	WORK_AT("ASSEMBLER_BUSY", 0), BUSY_AT("STAT_BUSY", 26), {}
};

static const struct named_select ge2_dist[] = {
	FIRST("HS_DONE"), BUSY_AT("SCLK_CORE_VLD", 19), WORK_AT("DISTRIBUTER_BUSY", 66), {}
};

/* A port to the fabric carries what its GL2C sends and fetches, in units of 32 bytes. */
static const struct named_select gfx11_gcea[] = {
	CYCLES("ALWAYS_COUNT", 0),
	{ "SARB_DRAM_SIZE_REQ", 55, EV_SECTORS },
	{ "SARB_IDLE", 65, EV_IDLE },
	{ "RDRAM_SIZE_REQ", 77, EV_RD_SECTORS },
	{ "WDRAM_SIZE_REQ", 78, EV_WR_SECTORS },
	{}
};

static const struct named_select gcea_se[] = {
	{ "SARB_DRAM_RD_SIZE_REQ", 3, EV_RD_SECTORS },
	{ "SARB_DRAM_WR_SIZE_REQ", 4, EV_WR_SECTORS },
	WORK_AT("CMD_POP", 15),
	{ "SARB_IDLE", 18, EV_IDLE, .role = BUSY },
	WORK_AT("RRET_VLD", 19),
	{}
};

static const struct named_select gcea_cpwd[] = {
	WORK_AT("CMD_POP", 15),
	{ "SARB_IDLE", 18, EV_IDLE, .role = BUSY },
	WORK_AT("RRET_VLD", 19),
	{}
};

/* Navi31's and Navi32's. */
const struct select_map gfx11_maps[NR_BLOCKS] = {
	[BLOCK_GL2C] = { gfx11_gl2c, .last = 258 },
	[BLOCK_GRBM] = { grbm, .last = 49 },
	[BLOCK_SQ] = { gfx11_sq, .last = 510, .gauges = gfx11_sq_gauges, .sqc = { 256, 324 } },
	[BLOCK_SQG] = { gfx11_sqg, .last = 36, .gauges = gfx11_sqg_gauges },
	[BLOCK_GL2A] = { gl2a, .last = 107 },
	[BLOCK_GL1C] = { gfx11_gl1c, .last = 83 },
	[BLOCK_TCP] = { tcp, .last = 77 },
	[BLOCK_TA] = { ta, .last = 235 },
	[BLOCK_SPI] = { spi, .last = 283, .sums = SPI_SUMS },
	[BLOCK_TD] = { td, .last = 196 },
	[BLOCK_GL1A] = ARBITER(17, 23),
	[BLOCK_UTCL1] = { utcl1, .last = 65 },
	[BLOCK_CPC] = CP(25, 55),
	[BLOCK_CPF] = CP(24, 43),
	[BLOCK_CPG] = CP(51, 91),
	[BLOCK_GRBM_SE] = { grbm_se, .last = 20 },
	[BLOCK_GCEA] = { gfx11_gcea, .last = 97 },
	[BLOCK_CHA] = ARBITER(32, 39),
	[BLOCK_CHC] = CHANNEL(6, 43),
	[BLOCK_CHCG] = CHANNEL(6, 43),
	[BLOCK_GCR] = { gcr, .last = 154 },
	[BLOCK_SDMA] = { sdma, .last = 100 },
	[BLOCK_CB] = { cb, .last = 313 },
	[BLOCK_DB] = { gfx11_db, .last = 387 },
	[BLOCK_PA_SU] = { pa_su, .last = 310 },
	[BLOCK_PA_SC] = { pa_sc, .last = 664 },
	[BLOCK_SX] = { sx, .last = 81 },
	[BLOCK_GE1] = { ge1, .last = 39 },
	[BLOCK_GE2_DIST] = { ge2_dist, .last = 100 },
	[BLOCK_GE2_SE] = GE2_SE(12, 36, 87),
	[BLOCK_PC] = PC(26, 44),
	[BLOCK_PA_PH] = {
		NAMED(WORK_AT("SC0_SRPS_WINDOW_VALID", 0), BUSY_AT("SC0_BUSY_CNT_NOT_ZERO", 15)),
		.last = 1023
	},
	[BLOCK_GDS] = { NAMED(WORK_AT("WR_COMP", 0)), .last = 147 },
	[BLOCK_GCMC_VM_L2] = UNNAMED(90),
	[BLOCK_GCVML2] = UNNAMED(90),
	[BLOCK_GCUTCL2] = UNNAMED(36),
	[BLOCK_RLC] = { rlc, .last = 6 },
};

const struct select_map gfx1102_maps[NR_BLOCKS] = {
	[BLOCK_PA_SC] = { pa_sc, .last = 666 },
	[BLOCK_PC] = PC(26, 46),
};

/* Phoenix's, and Strix's too. */
const struct select_map gfx1103_maps[NR_BLOCKS] = {
	[BLOCK_CHA] = ARBITER(25, 31),
	[BLOCK_GCR] = { gcr, .last = 125 },
	[BLOCK_PA_SC] = { pa_sc, .last = 666 },
	[BLOCK_PC] = PC(26, 46),
};

const struct select_map gfx1151_maps[NR_BLOCKS] = {
	[BLOCK_GL2C] = { gfx11_gl2c, .last = 270, .inserted = { 142, 153 } },
	[BLOCK_TCP] = { tcp, .last = 78 },
	[BLOCK_TD] = { td, .last = 207 },
	[BLOCK_CHA] = ARBITER(25, 31),
	[BLOCK_GCR] = { gcr, .last = 125 },
	[BLOCK_DB] = { gfx11_db, .last = 392 },
	[BLOCK_PA_SC] = { pa_sc, .last = 674 },
	[BLOCK_PC] = PC(26, 46),
};

const struct select_map gfx12_maps[NR_BLOCKS] = {
	[BLOCK_GL2C] = { gfx12_gl2c, .last = 249, .has_256b = true },
	[BLOCK_GRBM] = { grbm, .last = 51 },
	[BLOCK_SQ] = { gfx12_sq, .last = 510, .gauges = gfx12_sq_gauges, .sqc = { 288, 370 } },
	[BLOCK_SQG] = { gfx12_sqg, .last = 45, .gauges = gfx12_sqg_gauges },
	[BLOCK_GL2A] = { gl2a, .last = 114 },
	[BLOCK_GL1C] = { gfx12_gl1c, .last = 121 },
	[BLOCK_TCP] = { tcp, .last = 99 },
	[BLOCK_TA] = { ta, .last = 254 },
	[BLOCK_SPI] = { spi, .last = 318, .sums = SPI_SUMS },
	[BLOCK_TD] = { td, .last = 271 },
	[BLOCK_GL1A] = ARBITER(13, 21),
	[BLOCK_UTCL1] = { utcl1, .last = 71 },
	[BLOCK_CPC] = CP(25, 55),
	[BLOCK_CPF] = CP(24, 43),
	[BLOCK_CPG] = CP(51, 95),
	[BLOCK_GRBMH] = { grbm_se, .last = 25 },
	[BLOCK_GCEA_SE] = { gcea_se, .last = 32 },
	[BLOCK_GCEA_CPWD] = { gcea_cpwd, .last = 32 },
	[BLOCK_GL1XA] = ARBITER(13, 21),
	[BLOCK_GL1XC] = CHANNEL(18, 109),
	[BLOCK_CHA] = ARBITER(17, 25),
	[BLOCK_CHC] = CHANNEL(6, 94),
	[BLOCK_GCR] = { gcr, .last = 151 },
	[BLOCK_SDMA] = { sdma, .last = 125 },
	[BLOCK_CB] = { cb, .last = 315 },
	[BLOCK_DB] = { gfx12_db, .last = 441 },
	[BLOCK_PA_SU] = { pa_su, .last = 828 },
	[BLOCK_PA_SC] = { pa_sc, .last = 821 },
	[BLOCK_SX] = { sx, .last = 81 },
	[BLOCK_GE1] = { ge1, .last = 54 },
	[BLOCK_GE2_DIST] = { ge2_dist, .last = 188 },
	[BLOCK_GE2_SE] = GE2_SE(11, 35, 103),
	[BLOCK_PC] = PC(122, 164),
	[BLOCK_GCMC_VM_L2] = UNNAMED(90),
	[BLOCK_GCVML2] = UNNAMED(90),
	[BLOCK_GCUTCL2] = UNNAMED(36),
	[BLOCK_RLC] = { rlc, .last = 6 },
	[BLOCK_RPB] = UNNAMED(63),
};

const struct select_map soc24_gl2c_map = { soc24_gl2c, .last = 165 };

const struct select_map *silicon_map(const struct silicon *silicon, enum block_id id)
{
	if (silicon->own_maps && silicon->own_maps[id].named)
		return &silicon->own_maps[id];
	return &silicon->maps[id];
}

static u32 number_in(const struct select_map *map, const struct named_select *named)
{
	const struct select_range *gap = &map->inserted;

	if (gap->first && named->select >= gap->first)
		return named->select + gap->last - gap->first + 1;
	return named->select;
}

struct meaning select_meaning(const struct select_map *map, u32 select)
{
	struct meaning meaning = { select && select <= map->last ? EV_PLAIN + select : EV_NONE };

	for (const struct named_select *named = map->named; named->name; named++) {
		if (number_in(map, named) != select)
			continue;
		meaning.event = named->event == EV_PLAIN ? EV_PLAIN + select : named->event;
		meaning.gating = named->gating;
		meaning.role = named->role;
	}
	for (const struct select_range *range = map->gauges; range && range->last; range++)
		meaning.is_gauge |= select >= range->first && select <= range->last;
	return meaning;
}

/* Returns -1 for a name that the model does not know. */
int select_by_name(const struct select_map *map, const char *name)
{
	for (const struct named_select *named = map->named; named->name; named++)
		if (!strcmp(named->name, name))
			return number_in(map, named);
	return -1;
}
