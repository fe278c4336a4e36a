// SPDX-License-Identifier: GPL-2.0
/* The Vulkan objects that more than one kind of load needs. */
#include "load_shader.h"
#include "load_vulkan.h"

/* Vulkan lists a type before any that has more properties.  Returns -1 if none fits. */
static int first_memory_type(const struct device *device, u32 allowed,
			     VkMemoryPropertyFlags properties)
{
	for (u32 i = 0; i < device->memory.memoryTypeCount; i++)
		if (allowed & BIT(i) &&
		    (device->memory.memoryTypes[i].propertyFlags & properties) == properties)
			return i;
	return -1;
}

/* A type among the @allowed that has the @needed properties, and if possible the @liked. */
int find_memory_type(const struct device *device, u32 allowed, VkMemoryPropertyFlags needed,
		     VkMemoryPropertyFlags liked)
{
	int type = first_memory_type(device, allowed, needed | liked);

	if (type < 0)
		type = first_memory_type(device, allowed, needed);
	if (type < 0)
		give_up(LOAD_UNAVAILABLE, "try Mesa's Vulkan driver",
			"Vulkan offers no memory for the load's buffers");
	return type;
}

VkDeviceMemory new_memory(const struct device *device, const VkMemoryRequirements *needs,
			  VkMemoryPropertyFlags needed, VkMemoryPropertyFlags liked)
{
	const VkMemoryAllocateInfo info = {
		.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
		.allocationSize = needs->size,
		.memoryTypeIndex = find_memory_type(device, needs->memoryTypeBits, needed, liked),
	};
	VkDeviceMemory memory;

	MUST(device, vkAllocateMemory, device->handle, &info, NULL, &memory);
	return memory;
}

/* The buffer is mapped if the @needed properties allow that. */
struct buffer new_buffer(const struct device *device, u64 bytes, VkBufferUsageFlags usage,
			 VkMemoryPropertyFlags needed, VkMemoryPropertyFlags liked)
{
	const VkBufferCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
		.size = bytes,
		.usage = usage,
	};
	struct buffer buffer = {};
	VkMemoryRequirements needs;
	VkDeviceMemory memory;

	MUST(device, vkCreateBuffer, device->handle, &info, NULL, &buffer.handle);
	device->vkGetBufferMemoryRequirements(device->handle, buffer.handle, &needs);
	buffer.memory_types = needs.memoryTypeBits;
	memory = new_memory(device, &needs, needed, liked);
	MUST(device, vkBindBufferMemory, device->handle, buffer.handle, memory, 0);
	if (needed & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)
		MUST(device, vkMapMemory, device->handle, memory, 0, VK_WHOLE_SIZE, 0,
		     (void **)&buffer.words);
	return buffer;
}

VkPipelineShaderStageCreateInfo new_stage(const struct device *device, VkShaderStageFlagBits stage,
					  const u32 *code, size_t size)
{
	const VkShaderModuleCreateInfo shader = {
		.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
		.codeSize = size,
		.pCode = code,
	};
	VkPipelineShaderStageCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
		.stage = stage,
		.pName = "main",
	};

	MUST(device, vkCreateShaderModule, device->handle, &shader, NULL, &info.module);
	return info;
}

static VkDescriptorSetLayout new_set_layout(const struct device *device, VkDescriptorType source)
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
	bindings[BINDING_SOURCE].descriptorType = source;
	MUST(device, vkCreateDescriptorSetLayout, device->handle, &info, NULL, &layout);
	return layout;
}

/* A compute shader whose BINDING_SOURCE is a @source.  The @stages see the push constants. */
struct program new_program(const struct device *device, const u32 *code, size_t size,
			   VkDescriptorType source, VkShaderStageFlags stages)
{
	struct program program = { source, stages, new_set_layout(device, source) };
	const VkPipelineLayoutCreateInfo layout = {
		.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
		.setLayoutCount = 1,
		.pSetLayouts = &program.set_layout,
		.pushConstantRangeCount = 1,
		.pPushConstantRanges = &(VkPushConstantRange) { stages, 0, sizeof(struct pass) },
	};
	VkComputePipelineCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
		.stage = new_stage(device, VK_SHADER_STAGE_COMPUTE_BIT, code, size),
	};

	MUST(device, vkCreatePipelineLayout, device->handle, &layout, NULL, &program.layout);
	info.layout = program.layout;
	MUST(device, vkCreateComputePipelines, device->handle, VK_NULL_HANDLE, 1, &info, NULL,
	     &program.pipeline);
	return program;
}

VkDescriptorSet new_set(const struct device *device, const struct program *program)
{
	const VkDescriptorPoolSize sizes[] = {
		{ program->source, 1 }, { VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, NR_BINDINGS - 1 },
	};
	const VkDescriptorPoolCreateInfo pool = {
		.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
		.maxSets = 1,
		.poolSizeCount = ARRAY_SIZE(sizes),
		.pPoolSizes = sizes,
	};
	VkDescriptorSetAllocateInfo info = {
		.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
		.descriptorSetCount = 1,
		.pSetLayouts = &program->set_layout,
	};
	VkDescriptorSet set;

	MUST(device, vkCreateDescriptorPool, device->handle, &pool, NULL, &info.descriptorPool);
	MUST(device, vkAllocateDescriptorSets, device->handle, &info, &set);
	return set;
}

/* Either @buffer or @image is VK_NULL_HANDLE. */
void set_binding(const struct device *device, VkDescriptorSet set, int binding, VkBuffer buffer,
		 VkImageView image)
{
	const VkWriteDescriptorSet write = {
		.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
		.dstSet = set,
		.dstBinding = binding,
		.descriptorCount = 1,
		.descriptorType = image ? VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE :
					  VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
		.pBufferInfo = &(VkDescriptorBufferInfo) { buffer, 0, VK_WHOLE_SIZE },
		.pImageInfo = &(VkDescriptorImageInfo) {
			VK_NULL_HANDLE, image, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL
		},
	};

	device->vkUpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
}

/* Make what was @written in stage @from visible to an @access in stage @to. */
void record_barrier(const struct device *device, VkCommandBuffer commands,
		    VkPipelineStageFlags from, VkAccessFlags written, VkPipelineStageFlags to,
		    VkAccessFlags access)
{
	const VkMemoryBarrier barrier = {
		.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
		.srcAccessMask = written,
		.dstAccessMask = access,
	};

	device->vkCmdPipelineBarrier(commands, from, to, 0, 1, &barrier, 0, NULL, 0, NULL);
}
