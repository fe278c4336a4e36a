/* SPDX-License-Identifier: GPL-2.0 */
/* The counter blocks of a generation: their registers and what their selects mean. */
#ifndef SILICON_H
#define SILICON_H

#include "../util.h"

#define MAX_COUNTERS	8	/* in one instance */
#define MAX_INSTANCES	128	/* of one block */
#define MAX_SELECTS	512	/* no block has an event beyond */
#define SIMDS_PER_WGP	4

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
	NR_BLOCKS
};

/* What happens in the GPU, whichever select a numbering gives it. */
enum event {
	EV_NONE,
	EV_CLOCK,		/* every clock, busy or not */
	EV_ACTIVE,		/* every clock while GUI_ACTIVE is set */
	EV_CYCLE,		/* every clock while a load runs */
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
	EV_WR_LEVEL,
	EV_GL2A_LEVEL,
	/* EV_PLAIN + N is select N, where the model gives it a rate but no meaning. */
	EV_PLAIN,
	NR_EVENTS = EV_PLAIN + MAX_SELECTS
};

/* What people have seen an event do on a card whose perfmon clock was off. */
enum gating { UNREPORTED, SEEN_COUNTING, SEEN_ZERO };

struct named_select {
	const char *name;
	u16 select;
	enum event event;
	enum gating gating;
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
 * @inserted: selects that this chip adds in the middle, moving the rest of
 *	@named up; or zeroes
 * @has_256b: GL2C makes 256-byte requests, where others stop at 128
 */
struct select_map {
	const struct named_select *named;
	u16 last;
	const struct select_range *gauges;
	struct select_range sums;
	struct select_range inserted;
	bool has_256b;
};

/* Where a block's instances sit, which decides how GRBM_GFX_INDEX names them. */
enum scope {
	SCOPE_SINGLE,
	SCOPE_GLOBAL,
	SCOPE_ENGINE,
	SCOPE_ARRAY,
	SCOPE_WGP,
	SCOPE_CU,
};

/* Where a result's high half lies, in dwords from its low half. */
enum high_half { HIGH_BELOW = -1, HIGH_NONE, HIGH_ABOVE };

/* Offsets are from GC1. */
struct block_layout {
	enum scope scope;
	u8 counters;
	u8 select_bits;
	enum high_half high;
	u16 select[MAX_COUNTERS];
	u16 low[MAX_COUNTERS];
	u32 select_default[MAX_COUNTERS];
};

/* @count GL2C instances from @first on are harvested by the bits from @shift on. */
struct gl2c_fuse_field {
	u32 fuse_reg, user_reg;
	u8 first, count, shift;
};

struct silicon {
	const struct block_layout *layout[NR_BLOCKS];
	const struct select_map *map[NR_BLOCKS];
	const struct select_map *soc24_gl2c_map;	/* NULL before gfx12 */
	u8 instance_mask, sa_mask, se_mask;		/* GRBM_GFX_INDEX's fields */
	struct gl2c_fuse_field gl2c_fuses[2];
	bool is_gfx12;
};

/* silicon.c */
extern const char *const block_names[NR_BLOCKS];
extern const struct silicon gfx11_silicon, gfx1150_silicon, gfx1151_silicon, gfx12_silicon;

/* selects.c */
extern const struct select_map gfx11_gl2c_map, gfx1151_gl2c_map, gfx12_gl2c_map, soc24_gl2c_map;
extern const struct select_map gfx11_grbm_map, gfx11_sq_map, gfx11_sqg_map, gfx11_gl2a_map;
extern const struct select_map gfx11_gl1c_map, gfx11_tcp_map, gfx1151_tcp_map, gfx11_ta_map;
extern const struct select_map gfx12_grbm_map, gfx12_sq_map, gfx12_sqg_map, gfx12_gl2a_map;
extern const struct select_map gfx12_gl1c_map, gfx12_tcp_map, gfx12_ta_map;
extern const struct select_map gfx11_spi_map, gfx12_spi_map;

enum event select_event(const struct select_map *map, u32 select);
enum gating select_gating(const struct select_map *map, u32 select);
bool select_is_gauge(const struct select_map *map, u32 select);
int select_by_name(const struct select_map *map, const char *name);

#endif
