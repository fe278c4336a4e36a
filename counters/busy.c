// SPDX-License-Identifier: GPL-2.0
/*
 * The busy bits of GRBM's status registers, which need no perfmon clock.  A GPU whose
 * registers cannot be used now is taken to be idle.
 */
#include "counters/busy.h"

#define LOOKS	8

static bool status_bit(struct gl2_counters *c, u32 reg, u32 bit)
{
	u32 status = bit && gl2_ready(c) ? gl2_read(c->gpu, reg) : 0;

	return status != U32_MAX && status & bit;
}

bool gl2_shaders_busy(struct gl2_counters *c)
{
	return status_bit(c, GRBM_STATUS, GRBM_STATUS_SPI_BUSY);
}

/* A memory block's bit comes and goes with each request, so one look may miss its work. */
bool gl2_block_busy(struct gl2_counters *c, const struct gl2_block *block)
{
	int looks = gl2_shaders_busy(c) ? LOOKS : 1;

	while (looks--)
		if (status_bit(c, block->desc->busy_reg, block->desc->busy_bit))
			return true;
	return false;
}

/* A block that has no busy bit may have work whenever shaders run. */
bool gl2_block_may_be_busy(struct gl2_counters *c, const struct gl2_block *block)
{
	return block->desc->busy_bit ? gl2_block_busy(c, block) : gl2_shaders_busy(c);
}
