// SPDX-License-Identifier: GPL-2.0
/* Learn which instances are fused off, from amdgpu's topology and the registers that say more. */
#include <linux/bitmap.h>
#include <linux/string.h>

#include "gpu/gpu.h"

#define MAX_REGS	(GL2_MAX_HARVEST_REGS + 1)

/*
 * List the registers to read, and return how many.  amdgpu never reads gfx12's harvest
 * registers, and a read that the GPU refuses returns all ones.  GRBM_STATUS, which comes
 * last, tells such a refusal from a dead device.
 */
static unsigned int list_regs(const struct gl2_generation *gen, u32 *regs)
{
	memcpy(regs, gen->harvest_regs, sizeof(gen->harvest_regs));
	regs[gen->nr_harvest_regs] = GRBM_STATUS;
	return gen->nr_harvest_regs + 1;
}

static void set_topology(struct gl2_gpu *gpu, const struct gl2_topology *topology,
			 enum gl2_answer readable)
{
	gl2_assert_locked(gpu);

	gpu->harvest.topology = *topology;
	gpu->harvest.version++;
	gpu->harvest.readable = readable;
	if (readable == GL2_NO)
		gl2_log(gpu, GL2_LOG_HARVEST);
}

/* @values are those of list_regs().  Returns -EIO if they came from a dead device. */
static int apply(struct gl2_gpu *gpu, const struct gl2_host *host, u32 *values)
{
	struct gl2_topology topology = *gl2_host_topology(host);
	const struct gl2_generation *gen = gpu->chip->gen;
	enum gl2_answer readable = GL2_YES;
	unsigned int i;

	if (values[gen->nr_harvest_regs] == U32_MAX)
		return -EIO;

	for (i = 0; i < gen->nr_harvest_regs; i++) {
		if (values[i] == U32_MAX) {
			values[i] = 0;
			readable = GL2_NO;
		}
	}
	if (gl2_apply_harvest(&topology, gen->harvest, values))
		set_topology(gpu, &topology, readable);
	else
		set_topology(gpu, gl2_host_topology(host), GL2_NO);
	return 0;
}

/* Take a new host's topology.  If the GPU sleeps, its registers wait for gl2_harvest_read(). */
void gl2_harvest_attach_unlocked(struct gl2_gpu *gpu, struct gl2_host *host)
{
	u32 regs[MAX_REGS], values[MAX_REGS];
	int err = gl2_host_read_if_awake(host, regs, values, list_regs(gpu->chip->gen, regs));
	unsigned long flags = gl2_lock(gpu);

	if (err || apply(gpu, host, values))
		set_topology(gpu, gl2_host_topology(host), GL2_UNTESTED);
	gl2_unlock(gpu, flags);
}

/* Read the harvest registers, unless that has been done.  Needs a usable lease. */
int gl2_harvest_read(struct gl2_gpu *gpu)
{
	u32 regs[MAX_REGS], values[MAX_REGS];
	unsigned int count, i;

	gl2_assert_locked(gpu);

	if (gpu->harvest.readable != GL2_UNTESTED)
		return 0;
	count = list_regs(gpu->chip->gen, regs);
	for (i = 0; i < count; i++)
		values[i] = gl2_read(gpu, regs[i]);
	return apply(gpu, gl2_host_of(gpu), values);
}

/*
 * Set the bit in @present of each instance that a block has.  Returns false while that
 * cannot be known without waking the GPU.  For sysfs, and so it takes the lock.
 */
bool gl2_gpu_instances(struct gl2_gpu *gpu, enum gl2_block_id id, unsigned long *present)
{
	const struct gl2_generation *gen = gpu->chip->gen;
	const struct gl2_block_desc *desc = &gen->blocks[id];
	unsigned long flags = gl2_lock(gpu);
	struct gl2_harvest harvest = gpu->harvest;
	unsigned int position;
	u32 index;

	gl2_unlock(gpu, flags);

	bitmap_zero(present, GL2_MAX_INSTANCES);
	for (position = 0; position < gl2_positions(&harvest.topology, desc); position++)
		if (gl2_locate(&harvest.topology, desc, position, &index))
			__set_bit(position, present);

	return harvest.readable != GL2_UNTESTED || gen->harvest != GL2_HARVEST_GL2CS ||
	       desc->scope != GL2_PER_CHANNEL;
}
