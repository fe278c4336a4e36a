// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Which instances of a block a die has, and the GRBM_GFX_INDEX that reaches each.
 *
 * An instance's position is its place on the whole die, so positions do not shift when
 * an instance is fused off.  Such an instance must never be read: it may answer with a
 * neighbour's count.
 */
#include <linux/bitfield.h>
#include <linux/minmax.h>
#include <linux/string.h>

#include "hw/topology.h"

/* Within an array, the instance number is the WGP above two bits for the unit. */
#define WGP_SHIFT	2

/* Instances in each of the parts of the die that the block's scope names. */
static unsigned int units_of(const struct gl2_topology *topology, const struct gl2_block_desc *desc)
{
	return desc->scope == GL2_PER_BACKEND ? topology->backends : desc->units ?: 1;
}

/* How many positions the block has, fused off or not. */
unsigned int gl2_positions(const struct gl2_topology *topology, const struct gl2_block_desc *desc)
{
	unsigned int units = units_of(topology, desc);

	if (!desc->counters)
		return 0;

	switch (desc->scope) {
	case GL2_PER_GPU:
		return units;
	case GL2_PER_CHANNEL:
		return topology->gl2cs;
	case GL2_PER_ARBITER:
		return topology->gl2as;
	case GL2_PER_ENGINE:
		return topology->engines * units;
	case GL2_PER_ARRAY:
	case GL2_PER_BACKEND:
		return topology->engines * topology->arrays * units;
	case GL2_PER_WGP:
		return topology->engines * topology->arrays * topology->wgps * units;
	case GL2_IN_ATHUB:
		return topology->has_athub;
	case GL2_ENGINE_REGS:
		return min(topology->engines, units);
	case GL2_SDMA_REGS:
		return min(topology->sdmas, units);
	}
	return 0;
}

static bool engine_is_live(const struct gl2_topology *topology, unsigned int engine)
{
	return memchr_inv(topology->live_wgps[engine], 0, GL2_MAX_ARRAYS);
}

static u32 unit_index(const struct gl2_block_desc *desc, unsigned int position)
{
	return desc->units ? FIELD_PREP(GRBM_INDEX_INSTANCE, position % desc->units) :
			     GRBM_INDEX_INSTANCE_BROADCAST;
}

static bool locate_in_array(const struct gl2_topology *topology, const struct gl2_block_desc *desc,
			    unsigned int position, u32 *index)
{
	unsigned int wgps = desc->scope == GL2_PER_WGP ? topology->wgps : 1;
	unsigned int units = units_of(topology, desc);
	unsigned int unit = position % units;
	unsigned int wgp = position / units % wgps;
	unsigned int array = position / units / wgps % topology->arrays;
	unsigned int engine = position / units / wgps / topology->arrays;
	u8 live = topology->live_wgps[engine][array];

	*index = FIELD_PREP(GRBM_INDEX_SE, engine) | FIELD_PREP(GRBM_INDEX_SA, array) |
		 FIELD_PREP(GRBM_INDEX_INSTANCE, wgp << WGP_SHIFT | unit);
	return desc->scope == GL2_PER_WGP ? live & BIT(wgp) : live;
}

/* Set @index for the instance at @position.  Returns false if that instance is fused off. */
bool gl2_locate(const struct gl2_topology *topology, const struct gl2_block_desc *desc,
		unsigned int position, u32 *index)
{
	unsigned int engine;

	*index = GRBM_INDEX_BROADCAST;
	switch (desc->scope) {
	case GL2_PER_GPU:
		*index = GRBM_INDEX_SE_BROADCAST | GRBM_INDEX_SA_BROADCAST |
			 unit_index(desc, position);
		break;
	case GL2_PER_CHANNEL:
	case GL2_PER_ARBITER:
		*index = GRBM_INDEX_SE_BROADCAST | GRBM_INDEX_SA_BROADCAST |
			 FIELD_PREP(GRBM_INDEX_INSTANCE, position);
		return desc->scope == GL2_PER_ARBITER || !(topology->gl2c_fused & BIT(position));
	case GL2_PER_ENGINE:
		engine = position / units_of(topology, desc);
		*index = FIELD_PREP(GRBM_INDEX_SE, engine) | GRBM_INDEX_SA_BROADCAST |
			 unit_index(desc, position);
		return engine_is_live(topology, engine);
	case GL2_PER_ARRAY:
	case GL2_PER_WGP:
		return locate_in_array(topology, desc, position, index);
	case GL2_PER_BACKEND:
		/* Some amdgpus leave the backends of an array that is fused off in their mask. */
		return locate_in_array(topology, desc, position, index) &&
		       topology->live_backends & BIT(position);
	case GL2_ENGINE_REGS:
		return engine_is_live(topology, position);
	case GL2_IN_ATHUB:
	case GL2_SDMA_REGS:
		break;
	}
	return true;
}

/* The index of the block's first instance, or broadcast if the block has none. */
u32 gl2_first_index(const struct gl2_topology *topology, const struct gl2_block_desc *desc)
{
	unsigned int position;
	u32 index;

	for (position = 0; position < gl2_positions(topology, desc); position++)
		if (gl2_locate(topology, desc, position, &index))
			return index;
	return GRBM_INDEX_BROADCAST;
}

/* Does every block have the same positions in both, whatever is fused off? */
bool gl2_same_die(const struct gl2_topology *a, const struct gl2_topology *b)
{
	return a->engines == b->engines && a->arrays == b->arrays && a->wgps == b->wgps &&
	       a->gl2cs == b->gl2cs && a->gl2as == b->gl2as && a->backends == b->backends &&
	       a->sdmas == b->sdmas && a->has_athub == b->has_athub;
}

/* Take out what the @values of the harvest registers name.  Returns false if nothing is left. */
bool gl2_apply_harvest(struct gl2_topology *topology, enum gl2_harvest_kind kind,
		       const u32 *values)
{
	unsigned int i;

	if (kind == GL2_HARVEST_GL2CS) {
		topology->gl2c_fused |= FIELD_GET(GL2C_DISABLE, values[0] | values[2]) |
					FIELD_GET(GL2C_DISABLE, values[1] | values[3]) << 16;
		return GENMASK(topology->gl2cs - 1, 0) & ~topology->gl2c_fused;
	}

	for (i = 0; i < topology->engines * topology->arrays; i++)
		if (FIELD_GET(SA_UNIT_DISABLE, values[0] | values[1]) & BIT(i))
			topology->live_wgps[i / topology->arrays][i % topology->arrays] = 0;
	return memchr_inv(topology->live_wgps, 0, sizeof(topology->live_wgps));
}
