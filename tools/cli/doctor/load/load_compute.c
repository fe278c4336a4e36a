// SPDX-License-Identifier: GPL-2.0
/*
 * The compute load: passes to and fro between two buffers.
 *
 * The GPU is given nothing but dispatches of load.comp and barriers.  A driver may turn
 * a fill or a copy into waves of its own, which would spoil the count.
 */
#include <assert.h>

#include "load_shader.h"
#include "load_vulkan.h"

/* L2 has at most 8 MiB. */
#define MAX_BUFFER_BYTES	(256 * MIB)
/* A buffer takes up to an eighth of its heap, and a quarter of what is free there. */
#define HEAP_SHARE		8
#define FREE_SHARE		4
/* A smaller buffer would partly stay in L2, so even in a full heap amdgpu must make room. */
#define FULL_HEAP_BYTES		(32 * MIB)
/* On compute queues only the waves are compared, so small buffers will do. */
#define MAX_ASYNC_BYTES		(16 * MIB)

#define VULKAN_MIN_WORKGROUPS	65535

static_assert(MAX_BUFFER_BYTES / WAVE_BYTES <= VULKAN_MIN_WORKGROUPS, "one dispatch is a pass");
static_assert(MAX_BUFFER_BYTES / sizeof(u32) * MAX_BATCH_PASSES <= UINT32_MAX,
	      "a tally holds a batch's wrong words");
static_assert(MIB % WAVE_BYTES == 0, "a buffer is a whole number of waves");

static const u32 shader_code[] = {
#include "load.comp.inc"
};

static struct program program;
static u64 bytes;	/* of each buffer */

/* Queues run side by side, so each has two buffers of its own. */
static struct pair {
	VkDescriptorSet directions[2];
	int direction;		/* of the next pass */
	u32 seed;		/* of the pattern that the next pass reads */
} pairs[NR_BATCHES];

static u64 choose_buffer_bytes(const struct device *device, int type, u64 most)
{
	u32 heap = device->memory.memoryTypes[type].heapIndex;
	u64 size = device->heap_free[heap] / FREE_SHARE;

	if (size < FULL_HEAP_BYTES)
		size = FULL_HEAP_BYTES;
	size = min_u64(size, device->memory.memoryHeaps[heap].size / HEAP_SHARE);
	size = min_u64(size, min_u64(device->max_buffer_bytes, most));
	return size < MIB ? MIB : size - size % MIB;
}

static void make_pair(const struct device *device, struct pair *pair, VkBuffer tallies)
{
	VkBuffer data[2];

	for (int i = 0; i < 2; i++)
		data[i] = new_buffer(device, bytes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
				     MEMORY_LOCAL, 0).handle;
	for (int i = 0; i < 2; i++) {
		VkDescriptorSet set = new_set(device, &program);

		set_binding(device, set, BINDING_SOURCE, data[i], VK_NULL_HANDLE);
		set_binding(device, set, BINDING_TARGET, data[!i], VK_NULL_HANDLE);
		set_binding(device, set, BINDING_TALLIES, tallies, VK_NULL_HANDLE);
		pair->directions[i] = set;
	}
	pair->seed = first_seed();
}

static struct load_size prepare_with(const struct device *device, u64 most_bytes)
{
	const struct buffer *tallies = tallies_prepare(device);
	/* Buffers of one usage allow the same types. */
	int type = find_memory_type(device, tallies->memory_types, MEMORY_LOCAL, 0);

	bytes = choose_buffer_bytes(device, type, most_bytes);
	program = new_program(device, shader_code, sizeof(shader_code),
			      VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_SHADER_STAGE_COMPUTE_BIT);
	for (u32 i = 0; i < device->nr_queues; i++)
		make_pair(device, &pairs[i], tallies->handle);
	return (struct load_size){ .bytes = bytes, .waves = bytes / WAVE_BYTES };
}

static struct load_size prepare(const struct device *device)
{
	return prepare_with(device, MAX_BUFFER_BYTES);
}

static struct load_size prepare_async(const struct device *device)
{
	return prepare_with(device, MAX_ASYNC_BYTES);
}

static void record(const struct batch *batch, int count)
{
	struct pair *pair = &pairs[batch->queue];

	tally_begin(batch, &program);
	while (count--) {
		tally_begin_pass(batch, &program, pair->directions[pair->direction], pair->seed,
				 pair->seed + SEED_STEP, bytes / sizeof(u32));
		batch->device->vkCmdDispatch(batch->commands, bytes / WAVE_BYTES, 1, 1);
		pair->seed += SEED_STEP;
		pair->direction = !pair->direction;
	}
	tally_end(batch);
}

/* On AMD's GPUs the first family is the graphics ring, whose hangs amdgpu notices soonest. */
const struct job compute_job = {
	.queues = { "compute queue", VK_QUEUE_COMPUTE_BIT, .most = 1 },
	.max_batch_passes = MAX_BATCH_PASSES,
	.prepare = prepare,
	.record = record,
	.check = tally_check,
};

/* amdgpu gives each busy queue the ring with the least work, so two can reach two pipes. */
const struct job async_job = {
	.queues = { "queue for compute alone", VK_QUEUE_COMPUTE_BIT, VK_QUEUE_GRAPHICS_BIT,
		    NR_BATCHES },
	.max_batch_passes = MAX_BATCH_PASSES,
	.prepare = prepare_async,
	.record = record,
	.check = tally_check,
};
