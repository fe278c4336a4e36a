// SPDX-License-Identifier: GPL-2.0
/* Dispatching a shader that checks a pattern, and reading its verdict: see tally.glsl. */
#include "load_shader.h"
#include "load_vulkan.h"

/* The CPU uses one tally while the GPU adds to the other, so they share no cache line. */
#define TALLY_WORDS	64

static struct buffer tallies;
/* For each batch, the checksum that a correct GPU arrives at. */
static u32 expected[NR_BATCHES];

const struct buffer *tallies_prepare(const struct device *device)
{
	/* Atomics that had to cross PCIe would set the pace of the load. */
	tallies = new_buffer(device, NR_BATCHES * TALLY_WORDS * sizeof(u32),
			     VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, MEMORY_MAPPED, MEMORY_LOCAL);
	return &tallies;
}

void tally_begin(const struct batch *batch, const struct program *program)
{
	u32 *tally = tallies.words + batch->number * TALLY_WORDS;

	tally[TALLY_CHECKSUM] = 0;
	tally[TALLY_WRONG] = 0;
	expected[batch->number] = 0;
	batch->device->vkCmdBindPipeline(batch->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
					 program->pipeline);
}

static void wait_for_shaders(const struct batch *batch, VkPipelineStageFlags stage,
			     VkAccessFlags access)
{
	record_barrier(batch->device, batch->commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
		       VK_ACCESS_SHADER_WRITE_BIT, stage, access);
}

/* Begin a pass that is to find @words words of @source_seed's pattern, and write @target_seed's. */
void tally_begin_pass(const struct batch *batch, const struct program *program, VkDescriptorSet set,
		      u32 source_seed, u32 target_seed, u32 words)
{
	const struct pass pass = { source_seed, target_seed, batch->number * TALLY_WORDS };
	const struct device *device = batch->device;

	wait_for_shaders(batch, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
			 VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT);
	device->vkCmdBindDescriptorSets(batch->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
					program->layout, 0, 1, &set, 0, NULL);
	device->vkCmdPushConstants(batch->commands, program->layout, program->stages, 0,
				   sizeof(pass), &pass);
	expected[batch->number] += pattern_sum(source_seed, words);
}

void tally_end(const struct batch *batch)
{
	wait_for_shaders(batch, VK_PIPELINE_STAGE_HOST_BIT,
			 VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
}

struct batch_errors tally_check(const struct batch *batch)
{
	const u32 *tally = tallies.words + batch->number * TALLY_WORDS;

	return (struct batch_errors) {
		.wrong_words = tally[TALLY_WRONG],
		.wrong_checksum = tally[TALLY_CHECKSUM] != expected[batch->number],
	};
}
