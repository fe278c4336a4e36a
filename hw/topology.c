// SPDX-License-Identifier: GPL-2.0
/*
 * Which instances of a block a die has, and the index that reaches each.  One
 * that is fused off must never be read: it may answer with a neighbour's count.
 */
#include <linux/bitfield.h>
#include <linux/bitmap.h>

#include "hw/block.h"

/* Within an array, the instance number is the WGP above two bits for the unit. */
#define WGP_SHIFT	2
#define GL2C_DISABLE	GENMASK(31, 16)
#define SA_DISABLE	GENMASK(23, 8)

/* Positions on the whole die, fused off or not. */
unsigned int gl2_block_positions(const struct gl2_block_desc *block, const struct gl2_topology *topology)
{
	switch (block->scope) {
	case GL2_PER_CHANNEL:
		return topology->gl2cs;
	case GL2_PER_ARBITER:
		return topology->gl2as;
	case GL2_PER_ENGINE:
		return topology->engines;
	case GL2_PER_ARRAY:
		return topology->engines * topology->arrays * block->units;
	case GL2_PER_WGP:
		return topology->engines * topology->arrays * topology->wgps * block->units;
	default:
		return 1;
	}
}

static bool locate_in_array(const struct gl2_block_desc *block, const struct gl2_topology *topology,
			    unsigned int position, u32 *index)
{
	unsigned int wgps = block->scope == GL2_PER_WGP ? topology->wgps : 1;
	unsigned int unit = position % block->units;
	unsigned int wgp = position / block->units % wgps;
	unsigned int array = position / block->units / wgps % topology->arrays;
	unsigned int engine = position / block->units / wgps / topology->arrays;
	u8 live = topology->live_wgps[engine][array];

	*index = FIELD_PREP(GRBM_INDEX_SE, engine) | FIELD_PREP(GRBM_INDEX_SA, array) |
		 FIELD_PREP(GRBM_INDEX_INSTANCE, wgp << WGP_SHIFT | unit);
	return block->scope == GL2_PER_WGP ? live & BIT(wgp) : live;
}

/* Returns whether the instance at @position is there. */
static bool locate(const struct gl2_block_desc *block, const struct gl2_topology *topology,
		   unsigned int position, u32 *index)
{
	switch (block->scope) {
	case GL2_PER_CHANNEL:
	case GL2_PER_ARBITER:
		*index = GRBM_INDEX_SE_BROADCAST | GRBM_INDEX_SA_BROADCAST |
			 FIELD_PREP(GRBM_INDEX_INSTANCE, position);
		return block->scope == GL2_PER_ARBITER || !(topology->gl2c_fused & BIT(position));
	case GL2_PER_ENGINE:
		*index = GRBM_INDEX_SA_BROADCAST | GRBM_INDEX_INSTANCE_BROADCAST |
			 FIELD_PREP(GRBM_INDEX_SE, position);
		return memchr_inv(topology->live_wgps[position], 0, GL2_MAX_ARRAYS);
	case GL2_PER_ARRAY:
	case GL2_PER_WGP:
		return locate_in_array(block, topology, position, index);
	default:
		*index = GRBM_INDEX_BROADCAST;
		return true;
	}
}

/* The block must have at most GL2_MAX_INSTANCES positions. */
void gl2_block_locate(const struct gl2_block_desc *block, const struct gl2_topology *topology,
		      struct gl2_instances *instances)
{
	unsigned int i;

	bitmap_zero(instances->present, GL2_MAX_INSTANCES);
	for (i = 0; i < gl2_block_positions(block, topology); i++)
		if (locate(block, topology, i, &instances->index[i]))
			__set_bit(i, instances->present);
}

/* @values has two pairs of registers, and each pair covers instances 0-15 and 16-31. */
bool gl2_harvest_gl2cs(struct gl2_topology *topology, const u32 *values)
{
	topology->gl2c_fused |= FIELD_GET(GL2C_DISABLE, values[0] | values[2]) |
			     FIELD_GET(GL2C_DISABLE, values[1] | values[3]) << 16;
	return GENMASK(topology->gl2cs - 1, 0) & ~topology->gl2c_fused;
}

/* @values has two registers, each with a bit for every array, engine by engine. */
bool gl2_harvest_arrays(struct gl2_topology *topology, const u32 *values)
{
	unsigned long fused = FIELD_GET(SA_DISABLE, values[0] | values[1]);
	unsigned int i;

	for_each_set_bit(i, &fused, topology->engines * topology->arrays)
		topology->live_wgps[i / topology->arrays][i % topology->arrays] = 0;
	return memchr_inv(topology->live_wgps, 0, sizeof(topology->live_wgps));
}
