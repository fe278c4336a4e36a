/* SPDX-License-Identifier: GPL-2.0 */
/* The counter blocks of a generation: their registers and what their selects mean. */
#ifndef SILICON_H
#define SILICON_H

#include "../util.h"

#define MAX_COUNTERS	8	/* in one instance */
#define MAX_INSTANCES	128	/* of one block */
#define MAX_SELECTS	1024	/* that a select register can hold */
#define SIMDS_PER_WGP	4

/* In the order of the PMU's block numbers, so that a mask of blocks means the same to both. */
enum block_id {
	BLOCK_GL2C,
	BLOCK_GRBM,
	BLOCK_SQ,
	BLOCK_SQG,
	BLOCK_GL2A,
	BLOCK_GL1C,
	BLOCK_TCP,
	BLOCK_TA,
	BLOCK_SPI,
	BLOCK_TD,
	BLOCK_GL1A,
	BLOCK_UTCL1,
	BLOCK_CPC,
	BLOCK_CPF,
	BLOCK_CPG,
	BLOCK_GRBM_SE,
	BLOCK_GRBMH,
	BLOCK_GCEA,
	BLOCK_GCEA_SE,
	BLOCK_GCEA_CPWD,
	BLOCK_GL1XA,
	BLOCK_GL1XC,
	BLOCK_CHA,
	BLOCK_CHC,
	BLOCK_CHCG,
	BLOCK_GCR,
	BLOCK_SDMA,
	BLOCK_CB,
	BLOCK_DB,
	BLOCK_PA_SU,
	BLOCK_PA_SC,
	BLOCK_SX,
	BLOCK_GE1,
	BLOCK_GE2_DIST,
	BLOCK_GE2_SE,
	BLOCK_PC,
	BLOCK_PA_PH,
	BLOCK_GDS,
	BLOCK_GCMC_VM_L2,
	BLOCK_GCVML2,
	BLOCK_GCUTCL2,
	BLOCK_RLC,
	BLOCK_RPB,
	NR_BLOCKS
};

/* The blocks that each kind of work keeps busy. */
#define SHADER_BLOCKS	(BIT(BLOCK_GRBM) | BIT(BLOCK_GRBM_SE) | BIT(BLOCK_GRBMH) |	\
			 BIT(BLOCK_CPC) | BIT(BLOCK_CPF) | BIT(BLOCK_SPI) |		\
			 BIT(BLOCK_SQG) | BIT(BLOCK_SQ))
/* Those of the memory blocks that serve other clients than the shaders too. */
#define HUB_BLOCKS	(BIT(BLOCK_CHA) | BIT(BLOCK_CHC) | BIT(BLOCK_CHCG) |		\
			 BIT(BLOCK_GCR) | BIT(BLOCK_GL2A) | BIT(BLOCK_GL2C) |		\
			 BIT(BLOCK_GCEA) | BIT(BLOCK_GCEA_SE) | BIT(BLOCK_GCEA_CPWD) |	\
			 BIT(BLOCK_GCMC_VM_L2) | BIT(BLOCK_GCVML2) |			\
			 BIT(BLOCK_GCUTCL2) | BIT(BLOCK_RPB))
#define MEMORY_BLOCKS	(BIT(BLOCK_TA) | BIT(BLOCK_TD) | BIT(BLOCK_TCP) |		\
			 BIT(BLOCK_GL1A) | BIT(BLOCK_GL1C) | BIT(BLOCK_UTCL1) | HUB_BLOCKS)
#define COMPUTE_BLOCKS	(SHADER_BLOCKS | MEMORY_BLOCKS)
#define GRAPHICS_BLOCKS	(BIT(BLOCK_CPG) | BIT(BLOCK_GE1) | BIT(BLOCK_GE2_DIST) |	\
			 BIT(BLOCK_GE2_SE) | BIT(BLOCK_GDS) | BIT(BLOCK_PA_SU) |	\
			 BIT(BLOCK_PA_PH) | BIT(BLOCK_PA_SC) | BIT(BLOCK_PC) |		\
			 BIT(BLOCK_SX) | BIT(BLOCK_DB) | BIT(BLOCK_CB) |		\
			 BIT(BLOCK_GL1XA) | BIT(BLOCK_GL1XC))

/* What decides whether a block counts work whose queue did not opt in. */
enum windowing {
	UNWINDOWED,
	ALWAYS_FORCED,		/* FORCE_EN does, and no switch says otherwise */
	AS_GL2C_WINDOW,		/* the switch of that name */
	AS_SQ_WINDOW,
	AS_SPI_WINDOW,
	AS_MEMORY_WINDOW,
	AS_GRAPHICS_WINDOW,
};

struct block_type {
	const char *name;
	enum windowing windowing;
	u32 busy_reg, busy_bits;
};

/* What happens in the GPU, whichever select a numbering gives it. */
enum event {
	EV_NONE,
	EV_CLOCK,		/* every clock, busy or not */
	EV_ACTIVE,		/* every clock while GUI_ACTIVE is set */
	EV_CYCLE,		/* every clock while a load runs */
	EV_IDLE,		/* every such clock if the block has no work, or else a few */
	EV_ACCUM_PREV,
	EV_WAVES,
	EV_WAVE_CYCLES,
	EV_SPI_BUSY,
	/* GL2C traffic */
	EV_BUSY,
	EV_REQ,
	EV_HIT,
	EV_MISS,
	EV_RD,
	EV_RD_32,
	EV_RD_64,
	EV_RD_96,
	EV_RD_128,
	EV_RD_256,
	EV_RD_COMPRESSED_128,
	EV_RD_COMPRESSED_256,
	EV_RD_SECTORS,		/* all of the above, in units of 32 bytes */
	EV_RD_LEVEL,
	EV_WR,
	EV_WR_32,
	EV_WR_64,
	EV_WR_128,
	EV_WR_256,
	EV_WR_COMPRESSED_128,
	EV_WR_COMPRESSED_256,
	EV_WR_SECTORS,
	EV_SECTORS,		/* read or written */
	EV_WR_LEVEL,
	EV_GL2A_LEVEL,
	/* EV_PLAIN + N is select N, where the model gives it a rate but no meaning. */
	EV_PLAIN,
	NR_EVENTS = EV_PLAIN + MAX_SELECTS
};

/* What people have seen an event do on a card whose perfmon clock was off. */
enum gating { UNREPORTED, SEEN_COUNTING, SEEN_ZERO };

/* An event that is not ORDINARY moves whenever its block has work. */
enum role {
	ORDINARY,
	WORK,
	BUSY,			/* passes a window that is closed to all but busy signals */
};

struct named_select {
	const char *name;
	u16 select;
	enum event event;
	enum gating gating;
	enum role role;
};

/* All that a map says of one select. */
struct meaning {
	enum event event;
	enum gating gating;
	enum role role;
	bool is_gauge;
};

struct select_range {
	u16 first, last;
};

/**
 * struct select_map - one numbering of one block's events
 * @named: selects with a name or a meaning, ending with a NULL name
 * @last: the highest select that counts. Select 0 counts only if it is named.
 * @gauges: LEVEL selects that need ACCUM_PREV, ending with zeroes; or NULL
 * @sums: selects that add a number of SIMDs or CUs in each clock; or zeroes
 * @sqc: SQ's selects for the caches and the LDS that a WGP's waves share; or zeroes
 * @inserted: selects that this chip adds in the middle, moving the rest of
 *	@named up; or zeroes
 * @has_256b: GL2C makes 256-byte requests, where others stop at 128
 */
struct select_map {
	const struct named_select *named;
	u16 last;
	const struct select_range *gauges;
	struct select_range sums;
	struct select_range sqc;
	struct select_range inserted;
	bool has_256b;
};

/* Where a block's instances sit, which decides how GRBM_GFX_INDEX names them. */
enum scope {
	SCOPE_SINGLE,
	SCOPE_OWN,		/* each instance has registers of its own, and ignores the index */
	SCOPE_GLOBAL,
	SCOPE_ENGINE,
	SCOPE_ARRAY,
	SCOPE_WGP,
	SCOPE_CU,
};

/* Where a result's high half lies, in dwords from its low half. */
enum high_half { HIGH_BELOW = -1, HIGH_NONE, HIGH_ABOVE, HIGH_TWO_ABOVE };

/* What starts, clears and latches a block's counters. */
enum style {
	STYLE_GENERIC,		/* CP_PERFMON_CNTL */
	STYLE_RLC,		/* perhaps RLC_PERFMON_CNTL, which works in the same way */
	STYLE_CFG,		/* PERFCOUNTER_RSLT_CNTL, which also picks the one result shown */
};

/**
 * struct block_layout - a block's registers, as offsets from GC1
 * @scope: where the instances sit
 * @units: how many sit there, if that is more than one and the same on every chip.
 *	With SCOPE_OWN, how many have registers on the largest chip.
 * @style: how the counters are controlled
 * @counters: in one instance
 * @select_bits: the width of PERF_SEL
 * @two_fields: this many selects, from the first on, have a second event field
 * @resets_to_zero: the selects do; other blocks' have every bit of their event fields set
 * @in_athub: the offsets are from ATHUB, which is outside the graphics core
 * @high: where a result's high half lies
 * @select: the selects, or with STYLE_CFG the PERFCOUNTERn_CFG registers
 * @low: the low halves; STYLE_CFG has one
 * @control: the control register of a style that has one
 * @select_step: with SCOPE_OWN, the distance from one instance's selects to the next's
 * @low_step: the same for the results
 */
struct block_layout {
	enum scope scope;
	u8 units;
	enum style style;
	u8 counters, select_bits, two_fields;
	bool resets_to_zero, in_athub;
	enum high_half high;
	u16 select[MAX_COUNTERS];
	u16 low[MAX_COUNTERS];
	u16 control;
	u8 select_step, low_step;
};

/* @count GL2C instances from @first on are harvested by the bits from @shift on. */
struct gl2c_fuse_field {
	u32 fuse_reg, user_reg;
	u8 first, count, shift;
};

struct silicon {
	const struct block_layout *const *layouts;	/* NULL for a block that is absent */
	const struct select_map *maps;			/* the generation's */
	const struct select_map *own_maps;		/* those that differ; or NULL */
	const struct select_map *soc24_gl2c_map;	/* NULL before gfx12 */
	u8 instance_mask, sa_mask, se_mask;		/* GRBM_GFX_INDEX's fields */
	struct gl2c_fuse_field gl2c_fuses[2];
	bool is_gfx12;
};

/* layouts.c */
extern const struct block_layout *const gfx11_layouts[NR_BLOCKS], *const gfx12_layouts[NR_BLOCKS];

/* silicon.c */
extern const struct block_type block_types[NR_BLOCKS];
extern const struct silicon gfx1100_silicon, gfx1102_silicon, gfx1103_silicon;
extern const struct silicon gfx1150_silicon, gfx1151_silicon, gfx12_silicon;

/* selects.c */
extern const struct select_map gfx11_maps[NR_BLOCKS], gfx1102_maps[NR_BLOCKS];
extern const struct select_map gfx1103_maps[NR_BLOCKS], gfx1151_maps[NR_BLOCKS];
extern const struct select_map gfx12_maps[NR_BLOCKS], soc24_gl2c_map;

const struct select_map *silicon_map(const struct silicon *silicon, enum block_id id);
struct meaning select_meaning(const struct select_map *map, u32 select);
int select_by_name(const struct select_map *map, const char *name);

#endif
