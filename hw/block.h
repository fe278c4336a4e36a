/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* How a counter block is described. */
#ifndef GL2_HW_BLOCK_H
#define GL2_HW_BLOCK_H

#include "hw/regs.h"

#define GL2_MAX_COUNTERS	8
#define GL2_MAX_INSTANCES	128

enum gl2_block_id {
#define GL2_BLOCK(id, number, ...)	GL2_##id = number,
#include "gl2_blocks.h"
#undef GL2_BLOCK
	GL2_NR_BLOCKS
};

/* A set of blocks: bit N is block N. */
#define GL2_ALL_BLOCKS		(~0ULL)

/* The part of the die that has its own instances of a block. */
enum gl2_scope {
	GL2_PER_GPU,
	GL2_PER_CHANNEL,
	GL2_PER_ARBITER,
	GL2_PER_ENGINE,
	GL2_PER_ARRAY,
	GL2_PER_WGP,
};

/* Where a counter's high half is, relative to its low half. */
enum gl2_high_half {
	GL2_HIGH_BELOW = -1,
	GL2_HIGH_NONE = 0,
	GL2_HIGH_ABOVE = 1,
};

/**
 * struct gl2_block_desc - a counter block of one generation
 * @scope: where the block's instances are
 * @units: instances in each shader array or WGP, for those two scopes
 * @counters: in each instance; 0 if the generation lacks the block
 * @bits: how many bits of a counter are used: 32, or 48.  Whether the wider counters
 *	implement all 64 is not known, and differences modulo 2^48 are right either way
 * @high: where each counter's high half is
 * @saturates: a counter may stick at its maximum, until zero is written to its low half
 * @strobe_stalls: SQG can hold a strobe back while reads of this block overtake it
 * @select_mask: the PERF_SEL field, which starts at bit 0
 * @select: the select registers, in segment 1
 * @select_reset: what each select register holds after a GPU reset
 * @low: the low halves of the counters, in segment 1
 * @accum_prev: the select that adds up the counter before, or 0
 * @last_odd_select: selects above this need an even counter; 0 if none do
 * @clock_ref: a select that needs the perfmon clock, and counts whenever the block works
 * @filler: a harmless select, for an unused counter below one in use
 * @quiet: a select that counts nothing: NONE, which is 0, or else all ones
 * @busy_reg: the status register that shows whether the block has work
 * @busy_bit: the block's bit in @busy_reg.  With 0, the block is never taken to be gated
 */
struct gl2_block_desc {
	enum gl2_scope scope;
	u8 units;
	u8 counters;
	u8 bits;
	enum gl2_high_half high;
	bool saturates;
	bool strobe_stalls;
	u16 select_mask;
	u16 select[GL2_MAX_COUNTERS];
	u32 select_reset[GL2_MAX_COUNTERS];
	u16 low[GL2_MAX_COUNTERS];
	u16 accum_prev;
	u16 last_odd_select;
	u16 clock_ref;
	u16 filler;
	u16 quiet;
	u32 busy_reg;
	u32 busy_bit;
};

/* A reset sets every bit of a select register's one or two event fields. */
#define GL2_RESET_ONE_FIELD	0x003ff
#define GL2_RESET_TWO_FIELDS	0xfffff
#define GL2_RESET_SQ_FIELD	0x001ff

extern const char * const gl2_block_names[GL2_NR_BLOCKS];

static inline u32 gl2_select_reg(const struct gl2_block_desc *desc, unsigned int counter)
{
	return GL2_REG(1, desc->select[counter]);
}

static inline u32 gl2_low_reg(const struct gl2_block_desc *desc, unsigned int counter)
{
	return GL2_REG(1, desc->low[counter]);
}

static inline u32 gl2_high_reg(const struct gl2_block_desc *desc, unsigned int counter)
{
	return gl2_low_reg(desc, counter) + desc->high;
}

/* Can a counter overflow within a second, so that it has to be polled? */
static inline bool gl2_is_32_bit(const struct gl2_block_desc *desc)
{
	return desc->bits == 32;
}

#endif
