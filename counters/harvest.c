// SPDX-License-Identifier: GPL-2.0
/* Find the instances of each block, from amdgpu's topology and the registers that say more. */
#include "counters/internal.h"

static const struct gl2_harvest *harvest_of(const struct gl2_counters *c)
{
	return &c->catalog.chip->gen->harvest;
}

static void locate_banks(struct gl2_counters *c, const struct gl2_topology *topology)
{
	struct gl2_block *bank;

	for_each_bank(bank, c) {
		unsigned int first;

		gl2_block_locate(bank->block, topology, &bank->instances);
		first = find_first_bit(bank->instances.present, GL2_MAX_INSTANCES);
		bank->first_index = first < GL2_MAX_INSTANCES ? bank->instances.index[first] :
								GRBM_INDEX_BROADCAST;
	}
}

/*
 * amdgpu never reads gfx12's harvest registers, and a read that the GPU refuses
 * returns all ones.  GRBM_STATUS, the last of @values, tells that from a dead device.
 */
static bool apply_harvest(struct gl2_counters *c, const struct gl2_device *dev, const u32 *values)
{
	unsigned int count = harvest_of(c)->count - 1, i;
	struct gl2_topology topology = dev->amdgpu.topology;
	u32 fuses[GL2_HARVEST_REGS] = {};
	bool readable = true;

	if (values[count] == U32_MAX)
		return false;

	for (i = 0; i < count; i++) {
		if (values[i] == U32_MAX)
			readable = false;
		else
			fuses[i] = values[i];
	}
	if (!harvest_of(c)->apply(&topology, fuses)) {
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
	u32 values[GL2_HARVEST_REGS];
	unsigned int i;

	for (i = 0; i < harvest_of(c)->count; i++)
		values[i] = gl2_read(c->lease.dev, harvest_of(c)->regs[i]);
	return apply_harvest(c, c->lease.dev, values);
}
