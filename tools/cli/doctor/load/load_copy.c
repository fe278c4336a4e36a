// SPDX-License-Identifier: GPL-2.0
/*
 * The copy load.  A queue that can run no shader copies with a DMA engine, which on AMD's
 * GPUs is SDMA.  The CPU writes the source and checks the target.
 */
#include "load_shader.h"
#include "load_vulkan.h"

#define COPY_BYTES	MIB
#define COPY_WORDS	(COPY_BYTES / sizeof(u32))
/* Some drivers can also transfer on their video queues. */
#define PLAIN_QUEUE	(VK_QUEUE_TRANSFER_BIT | VK_QUEUE_SPARSE_BINDING_BIT | \
			 VK_QUEUE_PROTECTED_BIT)

static struct copy {
	struct buffer source, target;
	u32 seed;	/* of the latest pattern */
} copies[NR_BATCHES];

static struct load_size prepare(const struct device *device)
{
	const VkMemoryPropertyFlags cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

	for (int i = 0; i < NR_BATCHES; i++)
		copies[i] = (struct copy) {
			new_buffer(device, COPY_BYTES, VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
				   MEMORY_MAPPED, cached),
			new_buffer(device, COPY_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT,
				   MEMORY_MAPPED, cached),
			first_seed(),
		};
	return (struct load_size){ .bytes = COPY_BYTES };
}

static void record(const struct batch *batch, int count)
{
	struct copy *copy = &copies[batch->number];

	copy->seed += SEED_STEP;
	for (u32 i = 0; i < COPY_WORDS; i++)
		copy->source.words[i] = pattern_word(copy->seed, i);
	batch->device->vkCmdCopyBuffer(batch->commands, copy->source.handle, copy->target.handle, 1,
				       &(VkBufferCopy) { .size = COPY_BYTES });
	record_barrier(batch->device, batch->commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
		       VK_ACCESS_TRANSFER_WRITE_BIT, VK_PIPELINE_STAGE_HOST_BIT,
		       VK_ACCESS_HOST_READ_BIT);
}

static struct batch_errors check(const struct batch *batch)
{
	const struct copy *copy = &copies[batch->number];
	struct batch_errors errors = {};

	for (u32 i = 0; i < COPY_WORDS; i++)
		errors.wrong_words += copy->target.words[i] != pattern_word(copy->seed, i);
	return errors;
}

const struct job copy_job = {
	.queues = { "queue for transfers alone", VK_QUEUE_TRANSFER_BIT, ~PLAIN_QUEUE, 1 },
	.max_batch_passes = 1,
	.prepare = prepare,
	.record = record,
	.check = check,
};
