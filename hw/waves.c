// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Number a die's wave slots, and decode a wave's registers.  The fields are from AMD's headers. */
#include <linux/bitfield.h>
#include <linux/bitops.h>

#include "hw/waves.h"

#define SIMDS_PER_WGP	4
#define SLOTS_PER_SIMD	16
#define SLOTS_PER_WGP	(SIMDS_PER_WGP * SLOTS_PER_SIMD)

static const struct gl2_wave_regs gfx11_regs = {
	.pc_lo		= 0x108,
	.pc_hi		= 0x109,
	.export		= GENMASK(2, 0),	/* EXP_CNT */
	.lds		= GENMASK(9, 4),	/* LGKM_CNT */
	.load		= GENMASK(15, 10),	/* VM_CNT */
	.store		= GENMASK(31, 26),	/* VS_CNT */
	.barrier	= BIT(12),		/* IN_BARRIER */
};

static const struct gl2_wave_regs gfx12_regs = {
	.pc_lo		= 0x140,
	.pc_hi		= 0x141,
	.export		= GENMASK(2, 0),	/* EXP_CNT */
	.lds		= GENMASK(8, 3),	/* DS_CNT */
	.load		= GENMASK(23, 9),	/* LOAD_CNT, SAMPLE_CNT and BVH_CNT */
	.store		= GENMASK(29, 24),	/* STORE_CNT */
};

const struct gl2_wave_regs *gl2_wave_regs_of(const struct gl2_chip *chip)
{
	return chip->gc_version >= GL2_GC_VERSION(12, 0, 0) ? &gfx12_regs : &gfx11_regs;
}

u8 gl2_wave_waits(const struct gl2_wave_regs *regs, u32 status, u32 ib_sts)
{
	return (ib_sts & regs->load ? GL2_WAIT_LOAD : 0) |
	       (ib_sts & regs->store ? GL2_WAIT_STORE : 0) |
	       (ib_sts & regs->lds ? GL2_WAIT_LDS : 0) |
	       (ib_sts & regs->export ? GL2_WAIT_EXPORT : 0) |
	       (status & regs->barrier ? GL2_WAIT_BARRIER : 0);
}

/* The slots of all the WGPs that are not fused off. */
unsigned int gl2_wave_slots(const struct gl2_topology *topology)
{
	unsigned int engine, array, wgps = 0;

	for (engine = 0; engine < topology->engines; engine++)
		for (array = 0; array < topology->arrays; array++)
			wgps += hweight8(topology->live_wgps[engine][array]);
	return wgps * SLOTS_PER_WGP;
}

/* Note in @place where slot @number, below gl2_wave_slots(), is.  Returns its SIMD's index. */
u32 gl2_wave_locate(const struct gl2_topology *topology, unsigned int number,
		    struct gl2_wave_sample *place)
{
	unsigned int wgps_before = number / SLOTS_PER_WGP, position;

	for (position = 0; position < GL2_MAX_ENGINES * GL2_MAX_ARRAYS * GL2_MAX_WGPS; position++) {
		place->engine = position / GL2_MAX_WGPS / GL2_MAX_ARRAYS;
		place->array = position / GL2_MAX_WGPS % GL2_MAX_ARRAYS;
		place->wgp = position % GL2_MAX_WGPS;
		if (topology->live_wgps[place->engine][place->array] & BIT(place->wgp) &&
		    !wgps_before--)
			break;
	}
	place->simd = number / SLOTS_PER_SIMD % SIMDS_PER_WGP;
	place->slot = number % SLOTS_PER_SIMD;

	return FIELD_PREP(GRBM_INDEX_SE, place->engine) | FIELD_PREP(GRBM_INDEX_SA, place->array) |
	       FIELD_PREP(GRBM_INDEX_INSTANCE, place->wgp * SIMDS_PER_WGP + place->simd);
}
