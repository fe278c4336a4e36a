// SPDX-License-Identifier: GPL-2.0
/*
 * The graphics load: two layers of triangles into an image, which a compute shader then checks.
 *
 * Nothing is cleared, since a driver may turn a clear into triangles and pixels of its own.
 * The first layer replaces every pixel and depth instead.
 */
#include "load_shader.h"
#include "load_vulkan.h"

/* Every Vulkan driver can draw into these two. */
#define COLOUR_FORMAT	VK_FORMAT_R32_UINT
#define DEPTH_FORMAT	VK_FORMAT_D16_UNORM

#define IMAGE_PIXELS	(SIDE_PIXELS * SIDE_PIXELS)
#define LAYER_VERTICES	(SIDE_CELLS * SIDE_CELLS * CELL_VERTICES)

enum { COLOUR, DEPTH, NR_IMAGES };

static const u32 vertex_code[] = {
#include "draw.vert.inc"
};

static const u32 fragment_code[] = {
#include "draw.frag.inc"
};

static const u32 check_code[] = {
#include "draw.comp.inc"
};

static const VkCompareOp depth_tests[] = { VK_COMPARE_OP_ALWAYS, VK_COMPARE_OP_LESS };
static const VkRect2D whole_image = { .extent = { SIDE_PIXELS, SIDE_PIXELS } };

static struct program checker;
static VkDescriptorSet checker_set;
static VkRenderPass render_pass;
static VkFramebuffer framebuffer;
static VkPipeline layers[ARRAY_SIZE(depth_tests)];
static u32 seed;

static VkImageView new_image(const struct device *device, VkFormat format, VkImageUsageFlags usage,
			     VkImageAspectFlags aspect)
{
	const VkImageCreateInfo image = {
		.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
		.imageType = VK_IMAGE_TYPE_2D,
		.format = format,
		.extent = { SIDE_PIXELS, SIDE_PIXELS, 1 },
		.mipLevels = 1,
		.arrayLayers = 1,
		.samples = VK_SAMPLE_COUNT_1_BIT,
		.usage = usage,
	};
	VkImageViewCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
		.viewType = VK_IMAGE_VIEW_TYPE_2D,
		.format = format,
		.subresourceRange = { aspect, .levelCount = 1, .layerCount = 1 },
	};
	VkMemoryRequirements needs;
	VkImageView view;

	MUST(device, vkCreateImage, device->handle, &image, NULL, &info.image);
	device->vkGetImageMemoryRequirements(device->handle, info.image, &needs);
	MUST(device, vkBindImageMemory, device->handle, info.image,
	     new_memory(device, &needs, 0, MEMORY_LOCAL), 0);
	MUST(device, vkCreateImageView, device->handle, &info, NULL, &view);
	return view;
}

static VkAttachmentDescription attachment(VkFormat format, VkImageLayout final_layout)
{
	return (VkAttachmentDescription) {
		.format = format,
		.samples = VK_SAMPLE_COUNT_1_BIT,
		.loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
		.storeOp = VK_ATTACHMENT_STORE_OP_STORE,
		.stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
		.stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
		.finalLayout = final_layout,
	};
}

static void make_render_pass(const struct device *device)
{
	const VkImageLayout for_depth = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
	const VkPipelineStageFlags checking = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
	const VkPipelineStageFlags drawing = VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
					     VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT |
					     VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
	const VkAccessFlags writes = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT |
				     VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
	/* A draw waits for the draw and the check before it, and a check for its draw. */
	const VkSubpassDependency dependencies[] = {
		{ VK_SUBPASS_EXTERNAL, 0, drawing | checking, drawing, writes,
		  writes | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT },
		{ 0, VK_SUBPASS_EXTERNAL, drawing, checking, writes, VK_ACCESS_SHADER_READ_BIT },
	};
	const VkAttachmentDescription attachments[] = {
		[COLOUR] = attachment(COLOUR_FORMAT, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL),
		[DEPTH] = attachment(DEPTH_FORMAT, for_depth),
	};
	const VkRenderPassCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
		.attachmentCount = NR_IMAGES,
		.pAttachments = attachments,
		.subpassCount = 1,
		.pSubpasses = &(VkSubpassDescription) {
			.colorAttachmentCount = 1,
			.pColorAttachments = &(VkAttachmentReference) {
				COLOUR, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL
			},
			.pDepthStencilAttachment = &(VkAttachmentReference) { DEPTH, for_depth },
		},
		.dependencyCount = ARRAY_SIZE(dependencies),
		.pDependencies = dependencies,
	};

	MUST(device, vkCreateRenderPass, device->handle, &info, NULL, &render_pass);
}

/* Returns the colour image. */
static VkImageView make_framebuffer(const struct device *device)
{
	const VkImageView images[] = {
		[COLOUR] = new_image(device, COLOUR_FORMAT,
				     VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
				     VK_IMAGE_USAGE_SAMPLED_BIT, VK_IMAGE_ASPECT_COLOR_BIT),
		[DEPTH] = new_image(device, DEPTH_FORMAT,
				    VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
				    VK_IMAGE_ASPECT_DEPTH_BIT),
	};
	const VkFramebufferCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
		.renderPass = render_pass,
		.attachmentCount = NR_IMAGES,
		.pAttachments = images,
		.width = SIDE_PIXELS,
		.height = SIDE_PIXELS,
		.layers = 1,
	};

	MUST(device, vkCreateFramebuffer, device->handle, &info, NULL, &framebuffer);
	return images[COLOUR];
}

/* The vertex shader needs no input, and no triangle is culled. */
static VkPipeline new_layer(const struct device *device,
			    const VkPipelineShaderStageCreateInfo stages[2], VkCompareOp test)
{
	const VkGraphicsPipelineCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
		.stageCount = 2,
		.pStages = stages,
		.pVertexInputState = &(VkPipelineVertexInputStateCreateInfo) {
			.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
		},
		.pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo) {
			.sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
			.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
		},
		.pViewportState = &(VkPipelineViewportStateCreateInfo) {
			.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
			.viewportCount = 1,
			.pViewports = &(VkViewport) { 0, 0, SIDE_PIXELS, SIDE_PIXELS, 0, 1 },
			.scissorCount = 1,
			.pScissors = &whole_image,
		},
		.pRasterizationState = &(VkPipelineRasterizationStateCreateInfo) {
			.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
			.lineWidth = 1,
		},
		.pMultisampleState = &(VkPipelineMultisampleStateCreateInfo) {
			.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
			.rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
		},
		.pDepthStencilState = &(VkPipelineDepthStencilStateCreateInfo) {
			.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
			.depthTestEnable = VK_TRUE,
			.depthWriteEnable = VK_TRUE,
			.depthCompareOp = test,
		},
		.pColorBlendState = &(VkPipelineColorBlendStateCreateInfo) {
			.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
			.attachmentCount = 1,
			.pAttachments = &(VkPipelineColorBlendAttachmentState) {
				.colorWriteMask = VK_COLOR_COMPONENT_R_BIT,
			},
		},
		.layout = checker.layout,
		.renderPass = render_pass,
	};
	VkPipeline pipeline;

	MUST(device, vkCreateGraphicsPipelines, device->handle, VK_NULL_HANDLE, 1, &info, NULL,
	     &pipeline);
	return pipeline;
}

static struct load_size prepare(const struct device *device)
{
	const VkPipelineShaderStageCreateInfo stages[] = {
		new_stage(device, VK_SHADER_STAGE_VERTEX_BIT, vertex_code, sizeof(vertex_code)),
		new_stage(device, VK_SHADER_STAGE_FRAGMENT_BIT, fragment_code,
			  sizeof(fragment_code)),
	};

	checker = new_program(device, check_code, sizeof(check_code),
			      VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
			      VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT);
	make_render_pass(device);
	for (int i = 0; i < ARRAY_SIZE(layers); i++)
		layers[i] = new_layer(device, stages, depth_tests[i]);

	checker_set = new_set(device, &checker);
	set_binding(device, checker_set, BINDING_SOURCE, VK_NULL_HANDLE, make_framebuffer(device));
	set_binding(device, checker_set, BINDING_TALLIES, tallies_prepare(device)->handle,
		    VK_NULL_HANDLE);
	seed = first_seed();

	/* Half of the second layer fails the depth test. */
	return (struct load_size) {
		.bytes = IMAGE_PIXELS * sizeof(u32),
		.primitives = ARRAY_SIZE(layers) * LAYER_VERTICES / 3,
		.pixels = IMAGE_PIXELS + IMAGE_PIXELS / 2,
	};
}

static void record_draw(const struct device *device, VkCommandBuffer commands)
{
	const VkRenderPassBeginInfo begin = {
		.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
		.renderPass = render_pass,
		.framebuffer = framebuffer,
		.renderArea = whole_image,
	};

	device->vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
	for (int i = 0; i < ARRAY_SIZE(layers); i++) {
		device->vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layers[i]);
		device->vkCmdDraw(commands, LAYER_VERTICES, 1, 0, i);
	}
	device->vkCmdEndRenderPass(commands);
}

static void record(const struct batch *batch, int count)
{
	tally_begin(batch, &checker);
	while (count--) {
		seed += SEED_STEP;
		tally_begin_pass(batch, &checker, checker_set, seed, seed, IMAGE_PIXELS);
		record_draw(batch->device, batch->commands);
		batch->device->vkCmdDispatch(batch->commands, SIDE_PIXELS, 1, 1);
	}
	tally_end(batch);
}

const struct job draw_job = {
	.queues = { "graphics queue", VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT, .most = 1 },
	.max_batch_passes = MAX_BATCH_PASSES,
	.prepare = prepare,
	.record = record,
	.check = tally_check,
};
