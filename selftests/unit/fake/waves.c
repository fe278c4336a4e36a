// SPDX-License-Identifier: GPL-2.0
/* What SQ_IND_DATA reads as. */
#include "fake/registers.h"
#include "fake/waves.h"

struct fake_waves waves;

static unsigned int first_slot_of_simd(void)
{
	u32 engine = FIELD_GET(GRBM_INDEX_SE, gpu.index);
	u32 array = FIELD_GET(GRBM_INDEX_SA, gpu.index);
	u32 simd = FIELD_GET(GRBM_INDEX_INSTANCE, gpu.index);

	shim_require(!(gpu.index & GRBM_INDEX_BROADCAST) && engine < gpu.die.engines &&
		     array < gpu.die.arrays &&
		     waves.topology.live_wgps[engine][array] & BIT(simd / 4),
		     "index %#x names no live SIMD", gpu.index);
	return ((engine * gpu.die.arrays + array) * gpu.die.wgps * 4 + simd) * 16;
}

static u32 register_of(unsigned int first, unsigned int slot, u32 reg)
{
	u32 pc_lo = gpu.chip->gc_version >> 16 == 12 ? 0x140 : 0x108, busy = 0;
	struct fake_wave wave = waves.in_slot(first + slot);

	if (reg == pc_lo || reg == pc_lo + 1)
		return wave.pc >> 32 * (reg - pc_lo);

	switch (reg) {
	case SQ_DEBUG_STS_LOCAL:
		for (slot = 0; slot < 16; slot++)
			busy |= waves.in_slot(first + slot).status & SQ_WAVE_STATUS_VALID;
		return !!busy;
	case SQ_WAVE_STATUS:
		waves.visits[first + slot]++;
		return wave.status;
	case SQ_WAVE_IB_STS:
		return wave.ib_sts;
	case SQ_WAVE_HW_ID2:
		return wave.hw_id2;
	}
	shim_fail("a read of unknown wave register %#x", reg);
}

u32 fake_read_wave(void)
{
	u32 reg = FIELD_GET(SQ_IND_INDEX_INDEX, waves.selected), slot = (u16)waves.selected, value;

	shim_require(waves.in_slot, "a wave is read, although nobody samples");
	shim_require(slot < 16, "SQ_IND_INDEX is %#x", waves.selected);
	waves.reads++;

	/* If firmware moves the index, the rest of the slot reads as zero. */
	if (gpu.always_moves_index || (gpu.moves_index_in && !--gpu.moves_index_in))
		gpu.index = U32_MAX;
	if (gpu.index == U32_MAX)
		return 0;

	value = register_of(first_slot_of_simd(), slot, reg);
	return waves.spoil ? waves.spoil(reg, value) : value;
}
