// SPDX-License-Identifier: GPL-2.0
/*
 * Loads that stand for real programs. Each is a few figures, such as the share of the memory's
 * peak that it uses, and the rates of its events follow from those and the size of the chip.
 * The figures are made up: they are believable, but none was measured on a card.
 *
 * Unless a comment says otherwise, a rate is per clock in which the GPU has work.
 */
#include "../gpu.h"
#include "workload_selects.h"

#define SECTOR_BYTES		32
#define LINE_BYTES		64	/* of a request to L0 or L1 */
#define WAVE_SLOTS		32	/* in a CU */
#define WAVE_LIFE		20000	/* clocks */
#define WAVES_PER_GROUP		4
#define NO_SELECT		SELECT(GRBM, -1, -1)

/* All are shares, from 0 to 1. */
struct story {
	double busy;			/* of the time; the others are while busy */
	double memory;			/* of the peak, read and written */
	double simd, lds;		/* of the clocks of a SIMD, and of a CU's LDS */
	double occupancy, waiting;	/* of the wave slots, and of the waves' time */
	double l0_hits, l1_hits;	/* of the requests */
	double l2_reuse;		/* of the bytes that L2 serves, those that it had */
	double conflicts;		/* of LDS's clocks */
	double wave64, lanes;		/* of the instructions, and of their lanes */
	bool limited;			/* by the resource that the option limit= names */
	bool draws, traces_rays;
};

/* A story on one GPU. */
struct scene {
	const struct story *story;
	const struct gpu *gpu;
	struct load *load;
	bool gfx12;
	double cus;
	double l0_requests;		/* set by tell_caches() */
};

/* @rate is the sum over the block's instances. */
static void set(const struct scene *s, struct select event, double rate)
{
	int number = s->gfx12 ? event.gfx12 : event.gfx11;

	if (number >= 0)
		load_set_rate(s->gpu, s->load, event.block, number, rate * s->story->busy);
}

static void set_each(const struct scene *s, struct select event, double rate)
{
	set(s, event, rate * block_instances(s->gpu, event.block));
}

/* For the events whose number depends on the switch "numbering". */
static struct select gl2c(const struct scene *s, const char *name)
{
	int number = select_by_name(s->gpu->blocks[BLOCK_GL2C].map, name);

	return (struct select){ BLOCK_GL2C, number, number };
}

/* One byte in 200 goes to the host. On gfx12, the central hub's port carries one in 100. */
static void tell_fabric(const struct scene *s, double read, double written)
{
	double reads = read / SECTOR_BYTES, writes = written / SECTOR_BYTES;

	set(s, GCEA_RDRAM_SIZE_REQ, reads);
	set(s, GCEA_WDRAM_SIZE_REQ, writes);
	set(s, GCEA_SARB_DRAM_SIZE_REQ, reads + writes);
	set(s, GCEA_SARB_IO_SIZE_REQ, (reads + writes) / 200);
	set_each(s, GCEA_SARB_BUSY, s->story->memory);
	set_each(s, GCEA_SARB_STALLED, s->story->memory / 4);
	set_each(s, GCEA_SARB_STARVING, (1 - s->story->memory) / 2);

	set(s, GCEA_SE_SARB_DRAM_RD_SIZE_REQ, reads);
	set(s, GCEA_SE_SARB_DRAM_WR_SIZE_REQ, writes);
	set(s, GCEA_SE_SARB_IO_RD_SIZE_REQ, reads / 200);
	set(s, GCEA_SE_SARB_IO_WR_SIZE_REQ, writes / 200);
	set(s, GCEA_SE_DRAM_RD_CMD_POP, read / 256);
	set(s, GCEA_SE_SARB_OUTSTANDING_DRAM_RD, read / 256 * (400 + 600 * s->story->memory));
	set(s, GCEA_CPWD_SARB_DRAM_RD_SIZE_REQ, reads / 100);
	set(s, GCEA_CPWD_SARB_DRAM_WR_SIZE_REQ, writes / 100);
}

/* Misses go to the fabric in the largest size. Returns how many there are. */
static double tell_l2_misses(const struct scene *s, double read, double written)
{
	bool large = s->load->has_256b;
	double reads = read / (large ? 256 : 128), writes = written / (large ? 256 : 64);

	set(s, gl2c(s, "EA_RDREQ"), reads);
	set(s, gl2c(s, large ? "EA_RDREQ_256B" : "EA_RDREQ_128B"), reads);
	set(s, gl2c(s, "EA_RDREQ_DRAM_32B"), read / SECTOR_BYTES);
	set(s, gl2c(s, "EA_WRREQ"), writes);
	set(s, gl2c(s, large ? "EA_WRREQ_256B" : "EA_WRREQ_64B"), writes);
	set(s, gl2c(s, "EA_WRREQ_DRAM_32B"), written / SECTOR_BYTES);
	set_each(s, gl2c(s, "EA_WRREQ_STALL"), s->story->memory / 10);
	set(s, gl2c(s, "MISS"), reads + writes);
	return reads + writes;
}

/* Share the bytes that L1 asks of L2 out among the sizes. Returns the number of requests. */
static double tell_l2_requests(const struct scene *s, double read, double written)
{
	const struct {
		struct select from_l1, at_l2;
		double bytes, size;
	} sizes[] = {
		{ GL1C_GL2_REQ_READ_32B, GL2C_READ_32_REQ, 0.05 * read, 32 },
		{ GL1C_GL2_REQ_READ_64B, GL2C_READ_64_REQ, 0.15 * read, 64 },
		{ GL1C_GL2_REQ_READ_128B, GL2C_READ_128_REQ, (s->gfx12 ? 0.7 : 0.8) * read, 128 },
		{ GL1C_GL2_REQ_READ_256B, GL2C_READ_256_REQ, (s->gfx12 ? 0.1 : 0) * read, 256 },
		{ GL1C_GL2_REQ_WRITE_32B, GL2C_WRITE_32_REQ, 0.25 * written, 32 },
		{ GL1C_GL2_REQ_WRITE_64B, GL2C_WRITE_64_REQ, 0.75 * written, 64 },
		/* Another client reads a little more, which is compressed. */
		{ NO_SELECT, GL2C_COMPRESSED_READ_96_REQ, s->gfx12 ? 0 : 0.1 * read, 96 },
	};
	double requests = 0;

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		double count = sizes[i].bytes / sizes[i].size;

		requests += count;
		set(s, sizes[i].from_l1, count);
		/* Under soc24_enum.h's numbering, these selects are other events. */
		if (s->gfx12 == s->load->has_256b)
			set(s, sizes[i].at_l2, count);
	}
	return requests;
}

static void tell_tlbs(const struct scene *s, double l1_requests)
{
	double asked = 0.04 * l1_requests, missed = 0.15 * asked;

	set(s, GL1C_UTCL0_REQUEST, l1_requests);
	set(s, GL1C_UTCL0_TRANSLATION_HIT, l1_requests - asked);
	set(s, UTCL1_REQS, asked);
	set(s, UTCL1_HITS, asked - missed);
	set(s, UTCL1_MISSES, missed);
	set(s, UTCL1_UTCL2_REQS, missed);
	set(s, UTCL1_UTCL2_REQS_OUTSTANDING_ACCUM, 220 * missed);
	set(s, UTCL1_XLAT_REQ_BUSY, 4 * asked);
	set(s, UTCL1_STALL_UTCL2_CREDITS, 0.07 * 4 * asked);
	set(s, UTCL1_STALL_MH_FULL, 0.03 * 4 * asked);
}

/* From the fabric inwards, each level serves what the one beyond it does, and its own hits. */
static void tell_caches(struct scene *s)
{
	const struct story *story = s->story;
	double fabric = story->memory * chip_peak(s->gpu->chip) * 1000 / s->load->mhz;
	double l2 = fabric / (1 - story->l2_reuse), written = 0.2, read = 1 - written;
	double l1_hits = s->gfx12 ? 0 : story->l1_hits, l1 = l2 / LINE_BYTES / (1 - l1_hits);
	double requests = tell_l2_requests(s, read * l2, written * l2);

	tell_fabric(s, read * fabric, written * fabric);
	set(s, gl2c(s, "REQ"), requests);
	set(s, gl2c(s, "HIT"),
	    requests - tell_l2_misses(s, read * fabric, written * fabric));
	set_each(s, gl2c(s, "BUSY"), story->memory);
	set_each(s, GL2A_BUSY, story->memory);

	set(s, GL1C_REQ, l1);
	set(s, GL1C_REQ_MISS, l1 * (1 - l1_hits));
	tell_tlbs(s, l1);

	s->l0_requests = l1 / (1 - story->l0_hits);
	set(s, TCP_REQ, s->l0_requests);
	set(s, TCP_REQ_MISS, l1);
	set(s, TCP_GL1_REQ_READ, read * l1);
	set(s, TCP_GL1_REQ_WRITE, written * l1);
	set_each(s, TCP_TA_REQ_STALL, story->memory / 2);
	set_each(s, TA_BUSY, 0.1 + story->memory * 0.9);
	set_each(s, TD_BUSY, 0.1 + story->memory * 0.8);
}

static void tell_scalar_caches(const struct scene *s, double fetches, double loads)
{
	set(s, SQ_SQC_ICACHE_REQ, fetches);
	set(s, SQ_SQC_ICACHE_HITS, 0.98 * fetches);
	set(s, SQ_SQC_ICACHE_MISSES, 0.005 * fetches);
	set(s, SQ_SQC_ICACHE_MISSES_DUPLICATE, 0.015 * fetches);
	set(s, SQ_SQC_TC_INST_REQ, 0.005 * fetches);
	set(s, SQ_SQC_DCACHE_REQ, loads);
	set(s, SQ_SQC_DCACHE_HITS, 0.9 * loads);
	set(s, SQ_SQC_DCACHE_MISSES, 0.04 * loads);
	set(s, SQ_SQC_DCACHE_MISSES_DUPLICATE, 0.06 * loads);
	set(s, SQ_SQC_TC_DATA_READ_REQ, 0.04 * loads);
}

/* A wave64 takes two passes, and the slow kinds of instruction add a quarter. */
static void tell_instructions(const struct scene *s)
{
	const struct story *story = s->story;
	double cycles = story->simd * 2 * s->cus, passes = 1 + story->wave64;
	double valu = cycles / passes / 1.25, salu = valu / 5, smem = valu / 25;
	double internal = valu / 4;
	double indexed = story->lds * s->cus, lds = indexed * (1 - story->conflicts) / 2;
	double vmem = s->l0_requests / 2, all = valu + salu + smem + internal + lds + vmem;

	set(s, SQ_INSTS_ALL, all);
	set(s, SQ_WAVE32_INSTS, all * (1 - story->wave64));
	set(s, SQ_WAVE64_INSTS, all * story->wave64);
	set(s, SQ_INSTS_INTERNAL, internal);
	set(s, SQ_INSTS_SALU, salu);
	set(s, SQ_INSTS_SMEM, smem);
	set(s, SQ_INSTS_TEX, vmem);
	tell_scalar_caches(s, all / 8, smem);

	set(s, SQ_INSTS_VALU, valu);
	set(s, SQ_INST_CYCLES_VALU, cycles);
	set(s, SQ_INSTS_VALU_DP, valu / 500);
	set(s, SQ_INSTS_VEC32_VALU_WMMA, valu / 200);
	set(s, SQ_ITEMS_MAX_VALU, 32 * passes * valu);
	set(s, SQ_ITEMS_VALU, 32 * passes * valu * story->lanes);

	set(s, SQ_INSTS_LDS, lds);
	set(s, SQ_INST_LEVEL_LDS, 70 * lds);
	set(s, SQ_SQC_LDS_IDX_ACTIVE, indexed);
	set(s, SQ_SQC_LDS_BANK_CONFLICT, indexed * story->conflicts);
}

/* Returns the rate at which waves are launched. */
static double tell_waves(const struct scene *s)
{
	const struct story *story = s->story;
	double resident = story->occupancy * WAVE_SLOTS * s->cus, launched = resident / WAVE_LIFE;

	set(s, SQ_WAVES, launched);
	set(s, SQG_WAVES, launched);
	set(s, SQ_WAVE_CYCLES, resident);
	set(s, SQG_WAVE_CYCLES, resident);
	set(s, SQ_LEVEL_WAVES, resident);
	set(s, SQ_WAIT_ANY, resident * story->waiting);
	set(s, SQ_WAIT_INST_ANY, resident * (1 - story->waiting) / 2);
	set(s, SQ_WAIT_INST_LDS, resident * (1 - story->waiting) / 2 * story->lds);
	set_each(s, SQ_BUSY_CYCLES, 0.97);
	set_each(s, SQG_BUSY_CYCLES, 0.99);
	return launched;
}

/* The selects of one kind of shader in SPI. */
struct stage {
	struct select window, busy, waves;
	struct select stalled[LIMIT_NONE];
};

#define STALLS(stage, workgroups) { \
	[LIMIT_VGPR] = SPI_RA_VGPR_SIMD_FULL_##stage, [LIMIT_LDS] = SPI_RA_LDS_CU_FULL_##stage, \
	[LIMIT_SCRATCH] = SPI_RA_TMP_STALL_##stage, [LIMIT_BARRIERS] = SPI_RA_BAR_CU_FULL_##stage, \
	[LIMIT_WORKGROUPS] = workgroups, [LIMIT_SLOTS] = SPI_RA_WAVE_SIMD_FULL_##stage }

/* Each resource holds a stage up now and then, @often times as much as usual; @limit mostly. */
static void tell_stage(const struct scene *s, const struct stage *stage, double busy, double waves,
		       double often, enum limit limit)
{
	static const double usual[LIMIT_NONE] = { 0.01, 0.02, 0.015, 0.025, 0.03, 0.04 };
	const double units[LIMIT_NONE] = { 2 * s->cus, s->cus, 1, s->cus, s->cus, 2 * s->cus };

	set_each(s, stage->window, 1);
	set_each(s, stage->busy, busy);
	set(s, stage->waves, waves);
	for (enum limit i = 0; i < LIMIT_NONE; i++)
		set(s, stage->stalled[i], busy * units[i] * (i == limit ? 0.8 : often * usual[i]));
}

static void tell_dispatch(const struct scene *s, double busy, double waves, enum limit limit)
{
	const struct stage on_graphics = {
		SPI_CSGN_WINDOW_VALID, SPI_CSGN_BUSY, SPI_CSGN_WAVE,
		STALLS(CSG, SPI_RA_TGLIM_CU_FULL_CSG)
	}, on_compute = {
		SPI_CSN_WINDOW_VALID, SPI_CSN_BUSY, SPI_CSN_WAVE,
		STALLS(CSN, SPI_RA_TGLIM_CU_FULL_CSN)
	};
	bool graphics = s->story->draws || s->load->on_graphics_queue;

	tell_stage(s, graphics ? &on_graphics : &on_compute, busy, waves, 1, limit);
	set(s, graphics ? SPI_CSGN_NUM_THREADGROUPS : SPI_CSN_NUM_THREADGROUPS,
	    waves / WAVES_PER_GROUP);
	if (graphics)
		return;
	set(s, CPC_STAT_BUSY, 0.9);
	set(s, CPC_STAT_STALL, 0.35);
	set(s, CPC_MEC_INSTR_CACHE_HIT, 0.0094);
	set(s, CPC_MEC_INSTR_CACHE_MISS, 0.0006);
}

static void tell_graphics_shaders(const struct scene *s, double waves)
{
	const struct stage pixel = {
		SPI_PS0_WINDOW_VALID, SPI_PS0_BUSY, SPI_PS0_WAVE, STALLS(PS, NO_SELECT)
	};
	const struct stage vertex = {
		SPI_GS_WINDOW_VALID, SPI_GS_BUSY, SPI_GS_WAVE, STALLS(GS, NO_SELECT)
	};
	const struct stage hull = {
		SPI_HS_WINDOW_VALID, SPI_HS_BUSY, SPI_HS_WAVE, STALLS(HS, NO_SELECT)
	};

	tell_stage(s, &pixel, 0.8, 0.7 * waves, 6, LIMIT_NONE);
	set_each(s, SPI_PS1_BUSY, 0.75);
	tell_stage(s, &vertex, 0.4, 0.15 * waves, 4, LIMIT_NONE);
	tell_stage(s, &hull, 0.15, 0.05 * waves, 2, LIMIT_NONE);
	tell_dispatch(s, 0.2, 0.1 * waves, LIMIT_NONE);
}

/* Triangles share their vertices, and half of them are culled. */
static void tell_geometry(const struct scene *s)
{
	double primitives = s->cus / 400, vertices = 0.6 * primitives;

	set(s, GE2_DIST_WD_TE11_BUSY, 0.12);
	set(s, GE2_SE_SPI_ESVERT_VALID, vertices);
	set(s, PA_SU_CLPR_INPUT_PRIM, primitives);
	set(s, PA_SU_PAPC_CLPR_CULL_PRIM, 0.12 * primitives);
	set(s, PA_SU_PAPC_SU_ZERO_AREA_CULL_PRIM, 0.06 * primitives);
	set(s, PA_SU_PAPC_SU_BACK_FACE_CULL_PRIM, 0.2 * primitives);
	set(s, PA_SU_PAPC_SU_FRONT_FACE_CULL_PRIM, 0.07 * primitives);
	set(s, PA_SU_PAPC_SU_POLYMODE_FACE_CULL, 0.05 * primitives);
	set(s, PA_SU_PAPC_CLPR_VVUCP_CLIP_PRIM, 0.04 * primitives);
	set_each(s, PA_SU_PAPC_SU_STALLED_SC, 0.22);
	set(s, SQ_INSTS_GDS, primitives / 64);
}

/* 70% of the quads pass the hierarchical depth test, and 55% the early one too. */
static void tell_pixels(const struct scene *s)
{
	const struct select rasterized[] = {
		PA_SC_QZ0_QUAD_COUNT, PA_SC_QZ1_QUAD_COUNT,
		PA_SC_QZ2_QUAD_COUNT, PA_SC_QZ3_QUAD_COUNT
	};
	const struct select exported[] = {
		SX_DB0_PIXELS, SX_DB1_PIXELS, SX_DB2_PIXELS, SX_DB3_PIXELS
	};
	double quads = s->cus / 40, shaded = 0.55 * quads, pixels = 3 * shaded, tiles = quads / 10;

	/* GPUPerfAPI finds all of gfx11's quads in the first of the four. */
	for (int i = 0; i < 4; i++) {
		set(s, rasterized[i], quads * (s->gfx12 ? (4 - i) / 10.0 : !i));
		set(s, exported[i], pixels * (4 - i) / 10);
	}
	set(s, PA_SC_P0_HIZ_QUAD_COUNT, 0.7 * quads);
	set(s, PA_SC_EARLYZ_QUAD_COUNT, shaded);
	set(s, TA_MIP_1_CYCLE_QUADS, 1.3 * shaded);
	set(s, TA_MIP_2_CYCLE_QUADS, 0.7 * shaded);
	set_each(s, SX_DB0_PIXEL_STALL, 0.06);
	set_each(s, SX_DB1_PIXEL_STALL, 0.09);

	set(s, DB_SC_DB_QUAD_QUADS, 0.7 * quads);
	set(s, DB_SC_DB_TILE_TILES, tiles);
	set(s, DB_SC_TILE_CULLED, 0.25 * tiles);
	set(s, DB_TILE_RD_SENDS, tiles / 32);
	set(s, DB_QUAD_RD_32BYTE_REQS, quads / 4);
	set(s, DB_TILE_WR_SENDS, tiles / 4);
	set(s, DB_QUAD_WR_SENDS, quads / 8);
	set_each(s, DB_OP_PIPE_BUSY, 0.33);
	set_each(s, DB_CB_EXPORT_STALLS, 0.05);

	/* Pixels are 8 bytes, and one in four is blended. */
	set(s, CB_DRAWN_PIXEL, pixels);
	set(s, CB_CC_CRW_GLX_REQ_WRITE_REQUEST, pixels * 8 / SECTOR_BYTES);
	set(s, CB_CC_CRW_GLX_REQ_READ_REQUEST, pixels * 2 / SECTOR_BYTES);
}

/* Twelve rays of a wave are still active, and a fifth of their tests are of triangles. */
static void tell_rays(const struct scene *s)
{
	double instructions = s->cus / 50, tests = 12 * instructions;

	set(s, TD_TOTAL_NUM_RAY_TRACING_BVH4_INSTR, instructions);
	set(s, TD_RAY_TRACING_BVH4_TRI_NODE, 0.2 * tests);
	set(s, TD_RAY_TRACING_BVH4_FP16_BOX_NODE, 0.3 * tests);
	set(s, TD_RAY_TRACING_BVH4_FP32_BOX_NODE, 0.5 * tests);
}

static void tell(const struct story *story, const struct gpu *gpu, struct load *load)
{
	struct scene s = {
		story, gpu, load, gpu->chip->silicon->is_gfx12, block_instances(gpu, BLOCK_TCP)
	};
	double waves;

	set(&s, GRBM_GUI_ACTIVE, 1);
	set(&s, GRBM_SPI_BUSY, 0.96);
	set_each(&s, SPI_BUSY, 0.96);
	set(&s, CPF_STAT_BUSY, 0.98);
	/* These are signs of life, which would otherwise count without a compute queue. */
	set(&s, SPI_CSN_BUSY, 0);
	set(&s, CPC_STAT_BUSY, 0);
	tell_caches(&s);
	tell_instructions(&s);
	waves = tell_waves(&s);

	if (story->draws) {
		tell_graphics_shaders(&s, waves);
		tell_geometry(&s);
		tell_pixels(&s);
	} else {
		tell_dispatch(&s, 0.95, waves, story->limited ? load->limit : LIMIT_NONE);
	}
	if (story->traces_rays)
		tell_rays(&s);
}

#define WORKLOAD(name, ...) \
	static void name(const struct gpu *gpu, struct load *load) \
	{ \
		tell(&(const struct story){ __VA_ARGS__ }, gpu, load); \
	}

WORKLOAD(bandwidth, .busy = 1, .memory = 0.88, .simd = 0.12, .lds = 0.02, .occupancy = 0.75,
	 .waiting = 0.85, .l0_hits = 0.1, .l1_hits = 0.02, .l2_reuse = 0.02, .conflicts = 0.02,
	 .lanes = 1)
WORKLOAD(alu, .busy = 1, .memory = 0.08, .simd = 0.92, .lds = 0.05, .occupancy = 0.625,
	 .waiting = 0.2, .l0_hits = 0.8, .l1_hits = 0.4, .l2_reuse = 0.6, .conflicts = 0.02,
	 .lanes = 0.98)
WORKLOAD(lds, .busy = 1, .memory = 0.1, .simd = 0.25, .lds = 0.9, .occupancy = 0.5, .waiting = 0.6,
	 .l0_hits = 0.5, .l1_hits = 0.2, .l2_reuse = 0.4, .conflicts = 0.5, .lanes = 0.95)
WORKLOAD(latency, .busy = 1, .memory = 0.15, .simd = 0.1, .lds = 0.04, .occupancy = 0.125,
	 .waiting = 0.9, .l0_hits = 0.2, .l1_hits = 0.05, .l2_reuse = 0.1, .conflicts = 0.05,
	 .lanes = 0.9, .limited = true)
WORKLOAD(starved, .busy = 0.12, .memory = 0.4, .simd = 0.4, .lds = 0.1, .occupancy = 0.5,
	 .waiting = 0.5, .l0_hits = 0.5, .l1_hits = 0.2, .l2_reuse = 0.4, .conflicts = 0.05,
	 .lanes = 0.95)
WORKLOAD(balanced, .busy = 1, .memory = 0.45, .simd = 0.45, .lds = 0.2, .occupancy = 0.625,
	 .waiting = 0.5, .l0_hits = 0.6, .l1_hits = 0.3, .l2_reuse = 0.5, .conflicts = 0.1,
	 .wave64 = 0.25, .lanes = 0.85)
WORKLOAD(graphics, .busy = 1, .memory = 0.4, .simd = 0.5, .lds = 0.1, .occupancy = 0.56,
	 .waiting = 0.55, .l0_hits = 0.75, .l1_hits = 0.35, .l2_reuse = 0.55, .conflicts = 0.03,
	 .wave64 = 0.8, .lanes = 0.8, .draws = true)
WORKLOAD(raytracing, .busy = 1, .memory = 0.3, .simd = 0.35, .lds = 0.15, .occupancy = 0.375,
	 .waiting = 0.7, .l0_hits = 0.65, .l1_hits = 0.25, .l2_reuse = 0.65, .conflicts = 0.08,
	 .lanes = 0.4, .traces_rays = true)

const struct load_kind workloads[] = {
	{ "bandwidth", COMPUTE_BLOCKS, bandwidth },
	{ "alu", COMPUTE_BLOCKS, alu },
	{ "lds", COMPUTE_BLOCKS, lds },
	{ "latency", COMPUTE_BLOCKS, latency },
	{ "starved", COMPUTE_BLOCKS, starved },
	{ "balanced", COMPUTE_BLOCKS, balanced },
	{ "graphics", COMPUTE_BLOCKS | GRAPHICS_BLOCKS, graphics },
	{ "raytracing", COMPUTE_BLOCKS, raytracing },
	{}
};

/* Returns false if @word is not an option of this kind of load. */
bool workload_take_option(struct load *load, const char *word)
{
	static const char *const limits[NR_LIMITS] = {
		[LIMIT_VGPR] = "limit=vgpr", [LIMIT_LDS] = "limit=lds",
		[LIMIT_SCRATCH] = "limit=scratch", [LIMIT_BARRIERS] = "limit=barriers",
		[LIMIT_WORKGROUPS] = "limit=workgroups", [LIMIT_SLOTS] = "limit=slots",
		[LIMIT_NONE] = "limit=none",
	};
	static const char *const queues[] = { "queue=compute", "queue=graphics" };
	int limit = find_name(limits, NR_LIMITS, word);
	int queue = find_name(queues, ARRAY_SIZE(queues), word);

	if (limit >= 0 && load->kind->set_rates == latency)
		load->limit = limit;
	else if (queue >= 0 && (load->kind->writes ||
				(load->kind->set_rates && load->kind->set_rates != graphics)))
		load->on_graphics_queue = queue;
	else
		return false;
	return true;
}
