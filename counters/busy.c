// SPDX-License-Identifier: GPL-2.0
/*
 * The busy bits of GRBM's status registers, which need no perfmon clock.  A GPU whose
 * registers cannot be used now is taken to be idle.
 */
#include "counters/busy.h"

#define LOOKS	8

/* Those of these @bits that are set. */
static u32 status_bits(struct gl2_counters *c, u32 reg, u32 bits)
{
	u32 status = bits && gl2_ready(c) ? gl2_read(c->gpu, reg) : 0;

	return status == U32_MAX ? 0 : status & bits;
}

bool gl2_shaders_busy(struct gl2_counters *c)
{
	return status_bits(c, GRBM_STATUS, GRBM_STATUS_SPI_BUSY);
}

/* A memory block's bit comes and goes with each request, so one look may miss its work. */
bool gl2_block_busy(struct gl2_counters *c, const struct gl2_block *block)
{
	int looks = gl2_shaders_busy(c) ? LOOKS : 1;

	while (looks--)
		if (status_bits(c, block->desc->busy_reg, block->desc->busy_bit))
			return true;
	return false;
}

/* A block that has no busy bit may have work whenever shaders run. */
bool gl2_block_may_be_busy(struct gl2_counters *c, const struct gl2_block *block)
{
	return block->desc->busy_bit ? gl2_block_busy(c, block) : gl2_shaders_busy(c);
}

/* Which of the bits that show work in these windowed @blocks are set, now or in a moment. */
struct gl2_busy_bits gl2_busy_bits(struct gl2_counters *c, u64 blocks)
{
	struct gl2_busy_bits wanted = { .status = GRBM_STATUS_SPI_BUSY }, seen = {};
	struct gl2_block *block;
	int looks = LOOKS;

	gl2_for_each_block(block, c, blocks) {
		wanted.status |= block->desc->work.status;
		wanted.status2 |= block->desc->work.status2;
		wanted.status3 |= block->desc->work.status3;
	}
	do {
		seen.status |= status_bits(c, GRBM_STATUS, wanted.status & ~seen.status);
		seen.status2 |= status_bits(c, GRBM_STATUS2, wanted.status2 & ~seen.status2);
		seen.status3 |= status_bits(c, GRBM_STATUS3, wanted.status3 & ~seen.status3);
	} while (seen.status & GRBM_STATUS_SPI_BUSY && --looks);
	return seen;
}

/* Does a windowed block have work that one of its witnesses must count? */
bool gl2_witness_has_work(struct gl2_counters *c, const struct gl2_block *block)
{
	struct gl2_busy_bits busy = gl2_busy_bits(c, gl2_block_bit(block));

	return gl2_has_bits(&busy, &block->desc->work);
}

/* Is the block known to have work?  One that has no bits to go by never is. */
bool gl2_block_has_work(struct gl2_counters *c, const struct gl2_block *block)
{
	if (block->desc->busy_bit || !gl2_is_windowed(block->desc))
		return gl2_block_busy(c, block);
	return gl2_witness_has_work(c, block);
}
