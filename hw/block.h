/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_BLOCKS_H
#define GL2_BLOCKS_H

#include <linux/bits.h>
#include <linux/types.h>

#include "binding/host.h"
#include "counters/slots.h"

#define GRBM_STATUS			GL2_REG(0, 0x0da4)
#define GRBM_STATUS_TA_BUSY		BIT(14)
#define GRBM_STATUS_SPI_BUSY		BIT(22)
#define GRBM_STATUS2			GL2_REG(0, 0x0da2)
#define GRBM_STATUS2_TCP_BUSY		BIT(27)
#define GRBM_STATUS3			GL2_REG(0, 0x0da7)
#define GRBM_STATUS3_GL2CC_BUSY		BIT(15)
#define GRBM_STATUS3_GL1CC_BUSY		BIT(16)

#define GRBM_GFX_INDEX			GL2_REG(1, 0x2200)
#define GRBM_INDEX_INSTANCE		GENMASK(6, 0)
#define GRBM_INDEX_SA			GENMASK(9, 8)
#define GRBM_INDEX_SE			GENMASK(19, 16)
#define GRBM_INDEX_SA_BROADCAST		BIT(29)
#define GRBM_INDEX_INSTANCE_BROADCAST	BIT(30)
#define GRBM_INDEX_SE_BROADCAST		BIT(31)
#define GRBM_INDEX_BROADCAST \
	((u32)(GRBM_INDEX_SE_BROADCAST | GRBM_INDEX_SA_BROADCAST | GRBM_INDEX_INSTANCE_BROADCAST))

#define CP_PERFMON_CNTL			GL2_REG(1, 0x3808)
#define CP_PERFMON_STATE		GENMASK(3, 0)
#define CP_PERFMON_SPM_STATE		GENMASK(7, 4)
#define CP_PERFMON_RESET		0
#define CP_PERFMON_COUNT		1
#define CP_PERFMON_STOP			2
#define CP_PERFMON_SAMPLE		BIT(10)

#define GL2_MAX_INSTANCES		128
#define GL2_MAX_SELECTS			1024
#define GL2_HARVEST_REGS		5

/* These numbers are the block field of an event's config, and cannot change. */
enum gl2_block_id {
	GL2_GL2C,
	GL2_GRBM,
	GL2_SQ,
	GL2_SQG,
	GL2_GL2A,
	GL2_GL1C,
	GL2_TCP,
	GL2_TA,
	GL2_NR_BLOCKS
};

/* What there is one of a block for. */
enum gl2_scope {
	GL2_PER_GPU,
	GL2_PER_CHANNEL,
	GL2_PER_ARBITER,
	GL2_PER_ENGINE,
	GL2_PER_ARRAY,
	GL2_PER_WGP,
};

/**
 * struct gl2_block_desc - a kind of counter block
 * @name: as in sysfs
 * @scope: where its instances are
 * @units: instances in each array or WGP
 * @counters: in each instance
 * @width: GL2_WIDE or GL2_SHORT
 * @select_mask: the PERF_SEL field, which starts at bit 0
 * @select: the select registers, in segment 1
 * @select_reset: what each select register holds after a GPU reset
 * @low: the low halves of the results, in segment 1; each high half follows its low
 * @accum_prev: the select that adds up the counter before, or 0
 * @last_odd_select: selects above this need an even counter; 0 if none do
 * @witness: a select that needs the perfmon clock, and counts whenever the block works
 * @filler: a harmless select, for an unused counter below one in use
 * @quiet: a select that counts nothing: NONE, which is 0, or else all ones
 * @busy_reg: the status register that shows whether the block has work
 * @busy_bit: the block's bit there
 */
struct gl2_block_desc {
	const char *name;
	enum gl2_scope scope;
	u8 units;
	u8 counters;
	u8 width;
	u16 select_mask;
	u16 select[GL2_MAX_COUNTERS];
	u32 select_reset[GL2_MAX_COUNTERS];
	u16 low[GL2_MAX_COUNTERS];
	u16 accum_prev;
	u16 last_odd_select;
	u16 witness;
	u16 filler;
	u16 quiet;
	u32 busy_reg;
	u32 busy_bit;
};

/**
 * struct gl2_harvest - what is fused off, beyond what amdgpu may know of
 * @regs: the registers that say so, which need no index, and last GRBM_STATUS
 * @count: how many in all
 * @has_gl2cs: without them, the GL2C instances are unknown
 * @apply: takes it out of @topology; false if nothing is left
 */
struct gl2_harvest {
	u32 regs[GL2_HARVEST_REGS];
	unsigned int count;
	bool has_gl2cs;
	bool (*apply)(struct gl2_topology *topology, const u32 *values);
};

/**
 * struct gl2_generation - what the chips of a generation share
 * @blocks: by enum gl2_block_id
 * @events: their names
 * @harvest: what to read before the first count
 * @strobe_stalls: SQG can hold a strobe back while reads of SQ and SQG overtake it
 */
struct gl2_generation {
	struct gl2_block_desc blocks[GL2_NR_BLOCKS];
	const struct gl2_event_table *events;
	struct gl2_harvest harvest;
	bool strobe_stalls;
};

/* Which of the two columns of selects in its event list a chip takes. */
enum gl2_numbering {
	GL2_FIRST_COLUMN,
	GL2_SECOND_COLUMN,
	GL2_SECOND_IF_SOC24,
	GL2_WHERE_BOTH_AGREE,	/* AMD has published a part of its map, or none */
};

struct gl2_chip {
	u32 gc_version;
	const char *name;
	const struct gl2_generation *gen;
	enum gl2_numbering numbering;
};

/**
 * struct gl2_instances - the instances of one block on one GPU
 * @present: by physical position
 * @index: the GRBM_GFX_INDEX that reaches each
 */
struct gl2_instances {
	DECLARE_BITMAP(present, GL2_MAX_INSTANCES);
	u32 index[GL2_MAX_INSTANCES];
};

static inline bool gl2_same_engine(const struct gl2_instances *instances, unsigned int a,
				   unsigned int b)
{
	return !((instances->index[a] ^ instances->index[b]) & GRBM_INDEX_SE);
}

const struct gl2_chip *gl2_chip_find(u32 gc_version);

unsigned int gl2_block_positions(const struct gl2_block_desc *block, const struct gl2_topology *topology);
void gl2_block_locate(const struct gl2_block_desc *block, const struct gl2_topology *topology,
		      struct gl2_instances *instances);
bool gl2_harvest_gl2cs(struct gl2_topology *topology, const u32 *values);
bool gl2_harvest_arrays(struct gl2_topology *topology, const u32 *values);

#endif
