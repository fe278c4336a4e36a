/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* How a counter block is described. */
#ifndef GL2_HW_BLOCK_H
#define GL2_HW_BLOCK_H

#include "hw/regs.h"

#define GL2_MAX_COUNTERS	8
#define GL2_MAX_INSTANCES	128
#define GL2_MAX_WITNESSES	4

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
	GL2_PER_BACKEND,
	GL2_IN_ATHUB,		/* one instance, outside the graphics core */
	GL2_ENGINE_REGS,	/* each shader engine has registers of its own, and no index */
	GL2_SDMA_REGS,		/* likewise each copy engine */
};

/* Where a counter's high half is, relative to its low half. */
enum gl2_high_half {
	GL2_HIGH_BELOW = -1,
	GL2_HIGH_NONE = 0,
	GL2_HIGH_ABOVE = 1,
	GL2_HIGH_TWO_ABOVE = 2,
};

/**
 * struct gl2_style - the operations of a block that has a control register of its own
 * @stop: the value that stops an instance
 * @clear: sets the counters of a stopped instance to zero
 * @run: has the instance count
 * @latch: with @stop, copies the counters into the result registers; 0 if there is no need
 * @counter_field: with @stop, chooses the counter that shared result registers show; or 0
 * @mask: the bits of the control register that read back
 * @reset: what the control register holds after a GPU reset
 * @enable: to be set in a select register that is in use; 0 if there is no such bit
 *
 * CP_PERFMON_CNTL plays no part in such a block.
 */
struct gl2_style {
	u32 stop;
	u32 clear;
	u32 run;
	u32 latch;
	u32 counter_field;
	u32 mask;
	u32 reset;
	u32 enable;
};

extern const struct gl2_style gl2_cfg_style, gl2_rlc_style;

/* Bits of GRBM_STATUS, GRBM_STATUS2 and GRBM_STATUS3. */
struct gl2_busy_bits {
	u32 status;
	u32 status2;
	u32 status3;
};

/**
 * struct gl2_block_desc - a counter block of one generation
 * @scope: where the block's instances are
 * @units: instances in each GPU, engine, array or WGP; 0 if there is just one, which the index
 *	does not number.  Where instances have registers of their own, how many sets exist
 * @counters: in each instance; 0 if the generation lacks the block
 * @bits: how many bits of a counter are used: 32, or 48.  Whether the wider counters
 *	implement all 64 is not known, and differences modulo 2^48 are right either way
 * @high: where each counter's high half is
 * @saturates: a counter may stick at its maximum, until zero is written to its low half
 * @strobe_stalls: SQG can hold a strobe back while reads of this block overtake it
 * @style: how to drive the block; NULL if CP_PERFMON_CNTL does
 * @control: with @style, the block's control register
 * @select_mask: the PERF_SEL field, which starts at bit 0
 * @select: the select registers, in segment 1 or in ATHUB
 * @select_reset: what each select register holds after a GPU reset
 * @low: the low halves of the counters
 * @select_stride: from one instance's select registers to the next's; 0 if they share them
 * @low_stride: likewise for the result registers
 * @accum_prev: the select that adds up the counter before, or 0
 * @last_odd_select: selects above this need an even counter; 0 if none do
 * @clock_ref: a select that needs the perfmon clock.  With a @busy_bit, it counts whenever
 *	that bit is set
 * @launches: in a block that has a mask of VMIDs, the select that counts waves as they are
 *	launched, while @clock_ref counts their cycles.  0 in any other block
 * @filler: a harmless select, for an unused counter below one in use
 * @quiet: a select that counts nothing: NONE, which is 0, or else all ones
 * @busy_reg: the status register that shows whether the block has work
 * @busy_bit: the block's bit in @busy_reg.  With 0, only GRBM can show a gated clock
 * @witness: selects that count only while the block's window is open.  The first is the likeliest
 * @witnesses: how many
 * @may_only_stream: the counters may always read as zero, so any count is the witness
 * @index_in_doubt: the index may reach only the lower half of the instances, so the first
 *	count of a witness must come from the upper half
 * @work: when these bits are all set, the block has work that a witness will soon count
 */
struct gl2_block_desc {
	enum gl2_scope scope;
	u8 units;
	u8 counters;
	u8 bits;
	enum gl2_high_half high;
	bool saturates;
	bool strobe_stalls;
	const struct gl2_style *style;
	u16 control;
	u16 select_mask;
	u16 select[GL2_MAX_COUNTERS];
	u32 select_reset[GL2_MAX_COUNTERS];
	u16 low[GL2_MAX_COUNTERS];
	u8 select_stride;
	u8 low_stride;
	u16 accum_prev;
	u16 last_odd_select;
	u16 clock_ref;
	u16 launches;
	u16 filler;
	u16 quiet;
	u32 busy_reg;
	u32 busy_bit;
	u16 witness[GL2_MAX_WITNESSES];
	u8 witnesses;
	bool may_only_stream;
	bool index_in_doubt;
	struct gl2_busy_bits work;
};

/* A reset sets every bit of a select register's one or two event fields. */
#define GL2_RESET_ONE_FIELD	0x003ff
#define GL2_RESET_TWO_FIELDS	0xfffff
#define GL2_RESET_SQ_FIELD	0x001ff

extern const char * const gl2_block_names[GL2_NR_BLOCKS];

static inline u32 gl2_block_reg(const struct gl2_block_desc *desc, u16 offset)
{
	return GL2_REG(desc->scope == GL2_IN_ATHUB ? GL2_ATHUB_SEGMENT : 1, offset);
}

static inline u32 gl2_select_reg(const struct gl2_block_desc *desc, unsigned int counter,
				 unsigned int position)
{
	return gl2_block_reg(desc, desc->select[counter] + position * desc->select_stride);
}

static inline u32 gl2_low_reg(const struct gl2_block_desc *desc, unsigned int counter,
			      unsigned int position)
{
	return gl2_block_reg(desc, desc->low[counter] + position * desc->low_stride);
}

static inline u32 gl2_high_reg(const struct gl2_block_desc *desc, unsigned int counter,
			       unsigned int position)
{
	return gl2_low_reg(desc, counter, position) + desc->high;
}

/* Might the block leave out work that it has, although its clock runs? */
static inline bool gl2_is_windowed(const struct gl2_block_desc *desc)
{
	return desc->witnesses || desc->may_only_stream;
}

/* Is there no way to tell the block's true zeros from false ones? */
static inline bool gl2_is_unchecked(const struct gl2_block_desc *desc)
{
	return desc->counters && !desc->busy_bit && !gl2_is_windowed(desc);
}

/* Has the block a mask of VMIDs, so that its events can be filtered? */
static inline bool gl2_is_filterable(const struct gl2_block_desc *desc)
{
	return desc->launches;
}

/* Can a counter overflow within a second, so that it has to be polled? */
static inline bool gl2_is_32_bit(const struct gl2_block_desc *desc)
{
	return desc->bits == 32;
}

#endif
