// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The chips that the module drives.  How many instances of a block a chip has is
 * not here: that comes from the device.
 */
#include <linux/kernel.h>

#include "hw/chips.h"

const struct gl2_chip gl2_chips[] = {
	{ GL2_GC_VERSION(11, 0, 0), "gfx1100", &gl2_gfx11, GL2_NAVI31_MAP },
	{ GL2_GC_VERSION(11, 0, 3), "gfx1101", &gl2_gfx11, GL2_NAVI31_MAP },	/* Navi32 */
	{ GL2_GC_VERSION(11, 0, 2), "gfx1102", &gl2_gfx11, GL2_NAVI33_MAP },
	{ GL2_GC_VERSION(11, 0, 1), "gfx1103", &gl2_gfx11_apu, GL2_PHOENIX_MAP },
	{ GL2_GC_VERSION(11, 0, 4), "gfx1103", &gl2_gfx11_apu, GL2_PHOENIX_MAP }, /* Phoenix 2 */
	{ GL2_GC_VERSION(11, 5, 0), "gfx1150", &gl2_gfx11_apu, GL2_PHOENIX_MAP }, /* Strix */
	{ GL2_GC_VERSION(11, 5, 1), "gfx1151", &gl2_gfx11_apu, GL2_STRIX_HALO_MAP },
	{ GL2_GC_VERSION(11, 5, 2), "gfx1152", &gl2_gfx11_apu, GL2_COMMON_MAP }, /* Krackan */
	{ GL2_GC_VERSION(11, 5, 3), "gfx1153", &gl2_gfx11_apu, GL2_COMMON_MAP },
	{ GL2_GC_VERSION(11, 5, 4), "gfx1154", &gl2_gfx11_apu, GL2_COMMON_MAP },
	{ GL2_GC_VERSION(11, 5, 6), "gfx1154", &gl2_gfx11_apu, GL2_COMMON_MAP },
	{ GL2_GC_VERSION(11, 7, 0), "gfx1170", &gl2_gfx11_apu, GL2_COMMON_MAP },
	{ GL2_GC_VERSION(11, 7, 1), "gfx1171", &gl2_gfx11_apu, GL2_COMMON_MAP },
	{ GL2_GC_VERSION(12, 0, 0), "gfx1200", &gl2_gfx12_navi44, GL2_NAVI44_MAP },
	{ GL2_GC_VERSION(12, 0, 1), "gfx1201", &gl2_gfx12, GL2_NAVI48_MAP },
	{}
};

const struct gl2_chip *gl2_chip_find(u32 gc_version)
{
	const struct gl2_chip *chip;

	for (chip = gl2_chips; chip->name; chip++)
		if (chip->gc_version == gc_version)
			return chip;
	return NULL;
}

/* The set of the chip's blocks that have a @property, or of all of them if that is NULL. */
u64 gl2_chip_blocks_with(const struct gl2_chip *chip,
			 bool (*property)(const struct gl2_block_desc *desc))
{
	const struct gl2_block_desc *descs = chip->gen->blocks;
	unsigned int id;
	u64 blocks = 0;

	for (id = 0; id < GL2_NR_BLOCKS; id++)
		if (descs[id].counters && (!property || property(&descs[id])))
			blocks |= BIT_ULL(id);
	return blocks;
}

u64 gl2_chip_blocks(const struct gl2_chip *chip)
{
	return gl2_chip_blocks_with(chip, NULL);
}
