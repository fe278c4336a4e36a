// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The counter blocks of gfx12 (RDNA4).
 * Documentation/reference/hardware.rst gives the source of each number.
 */
#include "hw/events.h"
#include "hw/table.h"

/* Navi44 has half of Navi48's hub. */
const struct gl2_generation gl2_gfx12_navi44 = {
#include "hw/gfx12_blocks.h"

	.blocks[GL2_CHC] = {
		.scope = GL2_PER_GPU, .units = 2, .counters = 4, .bits = 48, .high = GL2_HIGH_ABOVE,
		.select_mask = 0x3ff, .select = { 0x3bc0, 0x3bc2, 0x3bc4, 0x3bc6 },
		.select_reset = { TWO, TWO, TWO, TWO }, .quiet = 0x3ff,
		.low = { 0x33c0, 0x33c2, 0x33c4, 0x33c6 },
		.clock_ref = 0, .filler = 0,	/* chc_cycle */
		.busy_reg = GRBM_STATUS3, .busy_bit = GRBM_STATUS3_CH_BUSY,
		WITNESSES(6),	/* chc_req */
		.work.status3 = GRBM_STATUS3_CH_BUSY,
	},
};

/* Navi48. */
const struct gl2_generation gl2_gfx12 = {
#include "hw/gfx12_blocks.h"

	.blocks[GL2_CHC] = {
		.scope = GL2_PER_GPU, .units = 4, .counters = 4, .bits = 48, .high = GL2_HIGH_ABOVE,
		.select_mask = 0x3ff, .select = { 0x3bc0, 0x3bc2, 0x3bc4, 0x3bc6 },
		.select_reset = { TWO, TWO, TWO, TWO }, .quiet = 0x3ff,
		.low = { 0x33c0, 0x33c2, 0x33c4, 0x33c6 },
		.clock_ref = 0, .filler = 0,	/* chc_cycle */
		.busy_reg = GRBM_STATUS3, .busy_bit = GRBM_STATUS3_CH_BUSY,
		WITNESSES(6),	/* chc_req */
		.work.status3 = GRBM_STATUS3_CH_BUSY,
	},
};
