/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MANY_BLOCKS_CHIP_H
#define MANY_BLOCKS_CHIP_H

#include "fake/module.h"

#define HIGH_ABOVE_BLOCK	61
#define NARROW_BLOCK		62
#define HIGH_BELOW_BLOCK	63

/* gfx12, with an invented block for every number that it does not use. */
static inline const struct gl2_chip *chip_with_every_block(void)
{
	static struct gl2_generation gen;
	static const struct gl2_chip chip = { .name = "invented", .gen = &gen };

	gen = gl2_gfx12;
	for (unsigned int id = 0; id < GL2_NR_BLOCKS; id++) {
		struct gl2_block_desc *desc = &gen.blocks[id];
		u16 base = 0x100 + id * 0x10;

		if (desc->counters)
			continue;
		*desc = (struct gl2_block_desc){
			.scope = GL2_PER_ENGINE, .counters = 2, .bits = 48, .high = GL2_HIGH_ABOVE,
			.select_mask = 0x3ff, .select = { base, base + 1 },
			.select_reset = { GL2_RESET_ONE_FIELD, GL2_RESET_ONE_FIELD },
			.low = { base + 4, base + 8 }, .clock_ref = 1, .filler = 1,
			.busy_reg = GRBM_STATUS, .busy_bit = GRBM_STATUS_SPI_BUSY,
		};
		if (id == HIGH_BELOW_BLOCK)
			desc->high = GL2_HIGH_BELOW;
		if (id == NARROW_BLOCK) {
			desc->bits = 32;
			desc->high = GL2_HIGH_NONE;
			desc->saturates = true;
		}
	}
	return &chip;
}

#endif
