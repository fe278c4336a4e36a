// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The counter blocks of gfx11 (RDNA3 and RDNA3.5).
 * Documentation/reference/hardware.rst gives the source of each number.
 */
#include "hw/events.h"
#include "hw/table.h"

/* APUs number CHA's events differently. */
const struct gl2_generation gl2_gfx11_apu = {
#include "hw/gfx11_blocks.h"

	.blocks[GL2_CHA] = {
		.scope = GL2_PER_GPU, .counters = 4, .bits = 48, .high = GL2_HIGH_ABOVE,
		.select_mask = 0x3ff, .select = { 0x3de0, 0x3de2, 0x3de3, 0x3de4 },
		.select_reset = { TWO, ONE, ONE, ONE }, .quiet = 0x3ff,
		.low = { 0x3600, 0x3602, 0x3604, 0x3606 },
		.clock_ref = 31, .filler = 31,	/* cha_cycle */
		.busy_reg = GRBM_STATUS3, .busy_bit = GRBM_STATUS3_CH_BUSY,
		WITNESSES(25),	/* cha_arb_requests */
		.work.status3 = GRBM_STATUS3_CH_BUSY,
	},
};

/* Navi31, Navi32 and Navi33. */
const struct gl2_generation gl2_gfx11 = {
#include "hw/gfx11_blocks.h"

	.blocks[GL2_CHA] = {
		.scope = GL2_PER_GPU, .counters = 4, .bits = 48, .high = GL2_HIGH_ABOVE,
		.select_mask = 0x3ff, .select = { 0x3de0, 0x3de2, 0x3de3, 0x3de4 },
		.select_reset = { TWO, ONE, ONE, ONE }, .quiet = 0x3ff,
		.low = { 0x3600, 0x3602, 0x3604, 0x3606 },
		.clock_ref = 39, .filler = 39,	/* cha_cycle */
		.busy_reg = GRBM_STATUS3, .busy_bit = GRBM_STATUS3_CH_BUSY,
		WITNESSES(32),	/* cha_arb_requests */
		.work.status3 = GRBM_STATUS3_CH_BUSY,
	},

	/* CHCG joins the hub to GUS, which only these chips have. */
	.blocks[GL2_CHCG] = {
		.scope = GL2_PER_GPU, .counters = 4, .bits = 48, .high = GL2_HIGH_ABOVE,
		.select_mask = 0x3ff, .select = { 0x3bc6, 0x3bc8, 0x3bc9, 0x3bca },
		.select_reset = { TWO, ONE, ONE, ONE }, .quiet = 0x3ff,
		.low = { 0x33c8, 0x33ca, 0x33cc, 0x33ce },
		.clock_ref = 0, .filler = 0,	/* chcg_cycle */
		WITNESSES(6),	/* chcg_req */
		.work.status3 = GRBM_STATUS3_CH_BUSY | GRBM_STATUS3_GUS_BUSY,
	},
};
