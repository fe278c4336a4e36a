// SPDX-License-Identifier: GPL-2.0
/*
 * What the selects of each block mean. The numbers are those of AMD's PAL, but
 * for soc24_gl2c, which follows the kernel's soc24_enum.h.
 *
 * Documentation/reference/hardware.rst names the reports behind SEEN_COUNTING and SEEN_ZERO.
 * SQ's CYCLES was seen counting only on gfx1250, and SQG's WAVES is taken to
 * behave like SQ's.
 */
#include <string.h>

#include "silicon.h"

static const struct named_select gfx12_gl2c[] = {
	{ "CYCLE", 1, EV_CYCLE },
	{ "BUSY", 2, EV_BUSY },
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
	{ "BUSY", 2, EV_BUSY },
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
	{ "BUSY", 2, EV_BUSY },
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
	{ "TA_BUSY", 15, EV_PLAIN, SEEN_ZERO },
	{ "BUSY", 15, EV_PLAIN, SEEN_ZERO },
	{ "BUFFER_LOAD_WAVEFRONTS", 45, EV_PLAIN },
	{ "BUFFER_STORE_WAVEFRONTS", 46, EV_PLAIN },
	{}
};

static const struct named_select spi[] = {
	{ "CSN_WINDOW_VALID", 45, EV_PLAIN },
	{ "CSN_BUSY", 46, EV_PLAIN },
	{ "CSN_WAVE", 50, EV_PLAIN },
	{ "RA_VGPR_SIMD_FULL_CSN", 169, EV_PLAIN },
	{ "BUSY", 283, EV_SPI_BUSY },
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

const struct select_map gfx11_gl2c_map = { gfx11_gl2c, .last = 258 };
const struct select_map gfx11_grbm_map = { grbm, .last = 49 };
const struct select_map gfx11_sq_map = { gfx11_sq, .last = 510, .gauges = gfx11_sq_gauges };
const struct select_map gfx11_sqg_map = { gfx11_sqg, .last = 36, .gauges = gfx11_sqg_gauges };
const struct select_map gfx11_gl2a_map = { gl2a, .last = 107 };
const struct select_map gfx11_gl1c_map = { gfx11_gl1c, .last = 83 };
const struct select_map gfx11_tcp_map = { tcp, .last = 77 };
const struct select_map gfx11_ta_map = { ta, .last = 235 };
const struct select_map gfx11_spi_map = { spi, .last = 283, .sums = SPI_SUMS };

const struct select_map gfx1151_gl2c_map = { gfx11_gl2c, .last = 270, .inserted = { 142, 153 } };
const struct select_map gfx1151_tcp_map = { tcp, .last = 78 };

const struct select_map gfx12_gl2c_map = { gfx12_gl2c, .last = 249, .has_256b = true };
const struct select_map soc24_gl2c_map = { soc24_gl2c, .last = 165 };
const struct select_map gfx12_grbm_map = { grbm, .last = 51 };
const struct select_map gfx12_sq_map = { gfx12_sq, .last = 510, .gauges = gfx12_sq_gauges };
const struct select_map gfx12_sqg_map = { gfx12_sqg, .last = 45, .gauges = gfx12_sqg_gauges };
const struct select_map gfx12_gl2a_map = { gl2a, .last = 114 };
const struct select_map gfx12_gl1c_map = { gfx12_gl1c, .last = 121 };
const struct select_map gfx12_tcp_map = { tcp, .last = 99 };
const struct select_map gfx12_ta_map = { ta, .last = 254 };
const struct select_map gfx12_spi_map = { spi, .last = 318, .sums = SPI_SUMS };

static u32 number_in(const struct select_map *map, const struct named_select *named)
{
	const struct select_range *gap = &map->inserted;

	if (gap->first && named->select >= gap->first)
		return named->select + gap->last - gap->first + 1;
	return named->select;
}

enum event select_event(const struct select_map *map, u32 select)
{
	if (select > map->last)
		return EV_NONE;
	for (const struct named_select *named = map->named; named->name; named++)
		if (named->event != EV_PLAIN && number_in(map, named) == select)
			return named->event;
	return select ? EV_PLAIN + select : EV_NONE;
}

enum gating select_gating(const struct select_map *map, u32 select)
{
	for (const struct named_select *named = map->named; named->name; named++)
		if (number_in(map, named) == select)
			return named->gating;
	return UNREPORTED;
}

bool select_is_gauge(const struct select_map *map, u32 select)
{
	for (const struct select_range *range = map->gauges; range && range->last; range++)
		if (select >= range->first && select <= range->last)
			return true;
	return false;
}

/* Returns -1 for a name that the model does not know. */
int select_by_name(const struct select_map *map, const char *name)
{
	for (const struct named_select *named = map->named; named->name; named++)
		if (!strcmp(named->name, name))
			return number_in(map, named);
	return -1;
}
