/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef GL2_CHIPS_H
#define GL2_CHIPS_H

#include "hw/block.h"

#define GL2_GC_VERSION(major, minor, rev)	((major) << 16 | (minor) << 8 | (rev))
#define GL2_MAX_HARVEST_REGS			4

/* What a generation's harvest registers say is fused off, beyond what amdgpu may know of. */
enum gl2_harvest_kind {
	GL2_HARVEST_ARRAYS,	/* two registers, each with a bit for every shader array */
	GL2_HARVEST_GL2CS,	/* two pairs, each covering GL2C instances 0-15 and 16-31 */
};

/**
 * struct gl2_generation - what the chips of a generation, or of a part of one, share
 * @blocks: by enum gl2_block_id
 * @events: the names of their events
 * @harvest: what @harvest_regs describe
 * @harvest_regs: registers to read before the first count; they need no index
 * @nr_harvest_regs: how many
 */
struct gl2_generation {
	struct gl2_block_desc blocks[GL2_NR_BLOCKS];
	const struct gl2_event_table *events;
	enum gl2_harvest_kind harvest;
	u32 harvest_regs[GL2_MAX_HARVEST_REGS];
	unsigned int nr_harvest_regs;
};

/* AMD's maps of names to selects.  select_of() in hw/events.c draws each from an event list. */
enum gl2_numbering {
	GL2_NAVI31_MAP,
	GL2_NAVI33_MAP,
	GL2_PHOENIX_MAP,
	GL2_STRIX_HALO_MAP,
	GL2_COMMON_MAP,		/* what the four above share, for a chip with no published map */
	GL2_NAVI44_MAP,
	GL2_NAVI48_MAP,
};

struct gl2_chip {
	u32 gc_version;
	const char *name;
	const struct gl2_generation *gen;
	enum gl2_numbering numbering;
};

extern const struct gl2_generation gl2_gfx11, gl2_gfx11_apu, gl2_gfx12, gl2_gfx12_navi44;

/* The last entry has no name.  Chips that share a name have the same events. */
extern const struct gl2_chip gl2_chips[];

const struct gl2_chip *gl2_chip_find(u32 gc_version);
u64 gl2_chip_blocks(const struct gl2_chip *chip);
u64 gl2_chip_blocks_with(const struct gl2_chip *chip,
			 bool (*property)(const struct gl2_block_desc *desc));

#endif
