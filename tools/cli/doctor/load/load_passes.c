// SPDX-License-Identifier: GPL-2.0
/*
 * The load's buffers and pipeline, and batches of passes over them.
 *
 * The GPU is given nothing but dispatches of load.comp and barriers.  A driver may turn
 * a fill or a copy into waves of its own, which would spoil the count.
 */
#include <assert.h>

#include "load_shader.h"
#include "load_vulkan.h"

#define MIB			BIT(20)
/* L2 has at most 8 MiB. */
#define MAX_BUFFER_BYTES	(256 * MIB)
/* A buffer takes up to an eighth of its heap, and a quarter of what is free there. */
#define HEAP_SHARE		8
#define FREE_SHARE		4
/* A smaller buffer would partly stay in L2, so even in a full heap amdgpu must make room. */
#define FULL_HEAP_BYTES		(32 * MIB)

/* The CPU uses one tally while the GPU adds to the other, so they share no cache line. */
#define TALLY_WORDS		64

/* The step is odd, so it comes back to a seed only after 2^32 passes. */
#define SEED_STEP		0x3c6ef373

#define VULKAN_MIN_WORKGROUPS	65535

static_assert(MAX_BUFFER_BYTES / WAVE_BYTES <= VULKAN_MIN_WORKGROUPS, "one dispatch is a pass");
static_assert(MAX_BUFFER_BYTES / sizeof(u32) * MAX_BATCH_PASSES <= UINT32_MAX,
	      "a tally holds a batch's wrong words");
static_assert(MIB % WAVE_BYTES == 0, "a buffer is a whole number of waves");

static const u32 shader_code[] = {
#include "load.spv.inc"
};

/* Vulkan lists a type before any that has more properties.  Returns -1 if none fits. */
static int find_memory_type(const struct device *device, u32 allowed,
			    VkMemoryPropertyFlags properties)
{
	for (u32 i = 0; i < device->memory.memoryTypeCount; i++)
		if (allowed & BIT(i) &&
		    (device->memory.memoryTypes[i].propertyFlags & properties) == properties)
			return i;
	return -1;
}

static VkBuffer new_buffer(const struct device *device, u64 bytes, VkMemoryRequirements *needs)
{
	const VkBufferCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
		.size = bytes,
		.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
	};
	VkBuffer buffer;

	MUST(device, vkCreateBuffer, device->handle, &info, NULL, &buffer);
	device->vkGetBufferMemoryRequirements(device->handle, buffer, needs);
	return buffer;
}

static VkDeviceMemory give_memory(const struct device *device, VkBuffer buffer, u64 bytes, int type)
{
	const VkMemoryAllocateInfo info = {
		.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
		.allocationSize = bytes,
		.memoryTypeIndex = type,
	};
	VkDeviceMemory memory;

	MUST(device, vkAllocateMemory, device->handle, &info, NULL, &memory);
	MUST(device, vkBindBufferMemory, device->handle, buffer, memory, 0);
	return memory;
}

static u64 choose_buffer_bytes(const struct device *device, int type)
{
	u32 heap = device->memory.memoryTypes[type].heapIndex;
	u64 bytes = device->heap_free[heap] / FREE_SHARE;

	if (bytes < FULL_HEAP_BYTES)
		bytes = FULL_HEAP_BYTES;
	bytes = min_u64(bytes, device->memory.memoryHeaps[heap].size / HEAP_SHARE);
	bytes = min_u64(bytes, min_u64(device->max_buffer_bytes, MAX_BUFFER_BYTES));
	return bytes < MIB ? MIB : bytes - bytes % MIB;
}

static void make_buffers(struct passes *passes, VkBuffer data[2], VkBuffer *tallies)
{
	const VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
	const VkMemoryPropertyFlags mapped = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
					     VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
	const struct device *device = passes->device;
	int data_type, tally_type;
	VkMemoryRequirements needs;
	VkDeviceMemory memory;

	/* Buffers of one usage allow the same types, among them a local and a mapped one. */
	*tallies = new_buffer(device, NR_BATCHES * TALLY_WORDS * sizeof(u32), &needs);
	data_type = find_memory_type(device, needs.memoryTypeBits, local);
	/* Atomics that had to cross PCIe would set the pace of the load. */
	tally_type = find_memory_type(device, needs.memoryTypeBits, local | mapped);
	if (tally_type < 0)
		tally_type = find_memory_type(device, needs.memoryTypeBits, mapped);
	if (data_type < 0 || tally_type < 0)
		give_up(LOAD_UNAVAILABLE, "try Mesa's Vulkan driver",
			"Vulkan offers no memory for the load's buffers");

	memory = give_memory(device, *tallies, needs.size, tally_type);
	MUST(device, vkMapMemory, device->handle, memory, 0, VK_WHOLE_SIZE, 0,
	     (void **)&passes->tallies);

	passes->bytes = choose_buffer_bytes(device, data_type);
	passes->waves = passes->bytes / WAVE_BYTES;
	for (int i = 0; i < 2; i++) {
		data[i] = new_buffer(device, passes->bytes, &needs);
		give_memory(device, data[i], needs.size, data_type);
	}
}

static VkDescriptorSetLayout make_set_layout(const struct device *device)
{
	VkDescriptorSetLayoutBinding bindings[NR_BINDINGS];
	const VkDescriptorSetLayoutCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
		.bindingCount = NR_BINDINGS,
		.pBindings = bindings,
	};
	VkDescriptorSetLayout layout;

	for (int i = 0; i < NR_BINDINGS; i++)
		bindings[i] = (VkDescriptorSetLayoutBinding) {
			.binding = i,
			.descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
			.descriptorCount = 1,
			.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
		};
	MUST(device, vkCreateDescriptorSetLayout, device->handle, &info, NULL, &layout);
	return layout;
}

static void bind_buffer(const struct device *device, VkDescriptorSet set, int binding,
			VkBuffer buffer)
{
	const VkWriteDescriptorSet write = {
		.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
		.dstSet = set,
		.dstBinding = binding,
		.descriptorCount = 1,
		.descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
		.pBufferInfo = &(VkDescriptorBufferInfo) { buffer, 0, VK_WHOLE_SIZE },
	};

	device->vkUpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
}

/* One descriptor set for each way between the two buffers. */
static void make_directions(struct passes *passes, VkDescriptorSetLayout layout)
{
	const struct device *device = passes->device;
	const VkDescriptorPoolCreateInfo pool = {
		.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
		.maxSets = 2,
		.poolSizeCount = 1,
		.pPoolSizes = &(VkDescriptorPoolSize) {
			VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2 * NR_BINDINGS
		},
	};
	VkDescriptorSetAllocateInfo info = {
		.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
		.descriptorSetCount = 1,
		.pSetLayouts = &layout,
	};
	VkBuffer data[2], tallies;

	make_buffers(passes, data, &tallies);
	MUST(device, vkCreateDescriptorPool, device->handle, &pool, NULL, &info.descriptorPool);
	for (int i = 0; i < 2; i++) {
		VkDescriptorSet *set = &passes->directions[i];

		MUST(device, vkAllocateDescriptorSets, device->handle, &info, set);
		bind_buffer(device, *set, BINDING_SOURCE, data[i]);
		bind_buffer(device, *set, BINDING_TARGET, data[!i]);
		bind_buffer(device, *set, BINDING_TALLIES, tallies);
	}
}

static void make_pipeline(struct passes *passes, VkDescriptorSetLayout set_layout)
{
	const struct device *device = passes->device;
	const VkShaderModuleCreateInfo shader = {
		.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
		.codeSize = sizeof(shader_code),
		.pCode = shader_code,
	};
	const VkPipelineLayoutCreateInfo layout = {
		.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
		.setLayoutCount = 1,
		.pSetLayouts = &set_layout,
		.pushConstantRangeCount = 1,
		.pPushConstantRanges = &(VkPushConstantRange) {
			VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(struct pass)
		},
	};
	VkComputePipelineCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
		.stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
		.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT,
		.stage.pName = "main",
	};

	MUST(device, vkCreateShaderModule, device->handle, &shader, NULL, &info.stage.module);
	MUST(device, vkCreatePipelineLayout, device->handle, &layout, NULL, &passes->layout);
	info.layout = passes->layout;
	MUST(device, vkCreateComputePipelines, device->handle, VK_NULL_HANDLE, 1, &info, NULL,
	     &passes->pipeline);
}

static void make_batches(struct passes *passes)
{
	const struct device *device = passes->device;
	const VkCommandPoolCreateInfo pool = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
		.flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
		.queueFamilyIndex = device->queue_family,
	};
	VkCommandBufferAllocateInfo info = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
		.level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
		.commandBufferCount = 1,
	};
	const VkFenceCreateInfo fence = { .sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO };

	MUST(device, vkCreateCommandPool, device->handle, &pool, NULL, &info.commandPool);
	for (int i = 0; i < NR_BATCHES; i++) {
		struct batch *batch = &passes->batches[i];

		MUST(device, vkAllocateCommandBuffers, device->handle, &info, &batch->commands);
		MUST(device, vkCreateFence, device->handle, &fence, NULL, &batch->fence);
		batch->tally = i * TALLY_WORDS;
	}
}

void passes_prepare(struct passes *passes, const struct device *device)
{
	VkDescriptorSetLayout layout = make_set_layout(device);

	/* With a fixed seed, what an earlier process left in memory could pass for the pattern. */
	*passes = (struct passes){ .device = device, .seed = now_ns() };
	make_directions(passes, layout);
	make_pipeline(passes, layout);
	make_batches(passes);
}

/* Make what the passes so far have written visible to @stage. */
static void record_barrier(const struct device *device, VkCommandBuffer commands,
			   VkPipelineStageFlags stage, VkAccessFlags access)
{
	const VkMemoryBarrier barrier = {
		.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
		.srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
		.dstAccessMask = access,
	};

	device->vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, stage, 0,
				     1, &barrier, 0, NULL, 0, NULL);
}

static void record_pass(struct passes *passes, struct batch *batch)
{
	const struct device *device = passes->device;
	const struct pass pass = {
		.source_seed = passes->seed,
		.target_seed = passes->seed + SEED_STEP,
		.tally = batch->tally,
	};

	record_barrier(device, batch->commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
		       VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT);
	device->vkCmdBindDescriptorSets(batch->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
					passes->layout, 0, 1,
					&passes->directions[passes->direction], 0, NULL);
	device->vkCmdPushConstants(batch->commands, passes->layout, VK_SHADER_STAGE_COMPUTE_BIT,
				   0, sizeof(pass), &pass);
	device->vkCmdDispatch(batch->commands, passes->waves, 1, 1);

	batch->checksum += pattern_sum(pass.source_seed, passes->bytes / sizeof(u32));
	passes->seed = pass.target_seed;
	passes->direction = !passes->direction;
}

/* Queue the next @count passes.  @batch must not be in flight. */
void batch_submit(struct passes *passes, struct batch *batch, int count)
{
	const struct device *device = passes->device;
	const VkCommandBufferBeginInfo begin = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
		.flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
	};
	const VkSubmitInfo submit = {
		.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
		.commandBufferCount = 1,
		.pCommandBuffers = &batch->commands,
	};

	passes->tallies[batch->tally + TALLY_CHECKSUM] = 0;
	passes->tallies[batch->tally + TALLY_WRONG] = 0;
	batch->checksum = 0;

	MUST(device, vkBeginCommandBuffer, batch->commands, &begin);
	device->vkCmdBindPipeline(batch->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
				  passes->pipeline);
	while (count--)
		record_pass(passes, batch);
	record_barrier(device, batch->commands, VK_PIPELINE_STAGE_HOST_BIT,
		       VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
	MUST(device, vkEndCommandBuffer, batch->commands);
	MUST(device, vkQueueSubmit, device->queue, 1, &submit, batch->fence);
}

/* Wait for @batch. */
struct batch_errors batch_finish(struct passes *passes, struct batch *batch)
{
	const struct device *device = passes->device;
	const u32 *tally = passes->tallies + batch->tally;

	MUST(device, vkWaitForFences, device->handle, 1, &batch->fence, VK_TRUE,
	     LOAD_HANG_MS * NSEC_PER_MSEC);
	MUST(device, vkResetFences, device->handle, 1, &batch->fence);
	return (struct batch_errors) {
		.wrong_words = tally[TALLY_WRONG],
		.wrong_checksum = tally[TALLY_CHECKSUM] != batch->checksum,
	};
}
