// SPDX-License-Identifier: GPL-2.0
/* Find the instances of each block, from amdgpu's topology and the registers that say more. */
#include "counters/internal.h"

static void locate_banks(struct gl2_counters *c, const struct gl2_topology *topology)
{
	struct gl2_block *bank;
	unsigned int i;

	for_each_bank(bank, c) {
		for (i = 0; i < gl2_positions(topology, bank->block); i++)
			__assign_bit(i, bank->instances.present,
				     gl2_locate(topology, bank->block, i, &bank->instances.index[i]));
		bank->first_index = gl2_first_index(topology, bank->block);
	}
}

/*
 * amdgpu never reads gfx12's harvest registers, and a read that the GPU refuses
 * returns all ones.  GRBM_STATUS, the last of @values, tells that from a dead device.
 */
static bool apply_harvest(struct gl2_counters *c, const struct gl2_device *dev, const u32 *values)
{
	unsigned int count = c->catalog.chip->gen->nr_harvest_regs, i;
	struct gl2_topology topology = dev->amdgpu.topology;
	u32 fuses[(GL2_MAX_HARVEST_REGS + 1)] = {};
	bool readable = true;

	if (values[count] == U32_MAX)
		return false;

	for (i = 0; i < count; i++) {
		if (values[i] == U32_MAX)
			readable = false;
		else
			fuses[i] = values[i];
	}
	if (!gl2_apply_harvest(&topology, c->catalog.chip->gen->harvest, fuses)) {
		topology = dev->amdgpu.topology;
		readable = false;
	}
	if (!readable)
		gl2_notice(c, GL2_NOTICE_HARVEST);
	c->answer[GL2_HARVEST_READABLE] = readable ? GL2_YES : GL2_NO;
	c->harvest_known = true;
	locate_banks(c, &topology);
	return true;
}

/* @values are those of the generation's harvest registers, or NULL if the GPU sleeps. */
void gl2_harvest_bind(struct gl2_counters *c, const struct gl2_device *dev, const u32 *values)
{
	c->harvest_known = false;
	if (!values || !apply_harvest(c, dev, values))
		locate_banks(c, &dev->amdgpu.topology);
}

/* Needs a usable lease.  Returns false if the GPU does not answer. */
bool gl2_read_harvest(struct gl2_counters *c)
{
	u32 values[(GL2_MAX_HARVEST_REGS + 1)];
	unsigned int i;

	for (i = 0; i < c->catalog.chip->gen->nr_harvest_regs; i++)
		values[i] = gl2_read(c->lease.dev, c->catalog.chip->gen->harvest_regs[i]);
	values[i] = gl2_read(c->lease.dev, GRBM_STATUS);
	return apply_harvest(c, c->lease.dev, values);
}
