// SPDX-License-Identifier: GPL-2.0
/* The stand-in's command buffers, and how they become loads of the emulated GPU. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "emulated_vulkan.h"

#define DEFAULT_MIB_PER_S	512
#define MAX_DISPATCHES		256
#define MAX_QUEUED		16

/* A dispatch, with the draws before it. */
struct dispatch {
	VkDescriptorSet set;
	struct pass pass;
	u64 workgroups;
	VkBuffer drawn;		/* or NULL */
	u64 primitives, pixels;
};

struct VkCommandBuffer_T {
	struct dispatch bound, dispatches[MAX_DISPATCHES];
	int count;
	VkBuffer copy_from, copy_to;	/* NULL unless it copies */
};

struct VkFence_T {
	bool signalled;
};

static struct submission {
	VkQueue queue;
	VkCommandBuffer commands;
	VkFence fence;
} queued[MAX_QUEUED];
static unsigned int nr_submitted, nr_done;

/* Returns the fault of the submission that begins now, or NULL. */
static const char *current_fault(struct gpu *gpu, bool draws)
{
	static const char *const known[] = {
		"wrong", "idle", "slow", "hang", "stuck", "lost", "crash",
	};
	const char *fault = getenv("GL2_VULKAN_FAULT"), *when = getenv("GL2_VULKAN_WHEN") ?: "";
	int i = 0;

	if (!fault || !*fault)
		return NULL;
	while (i < ARRAY_SIZE(known) && !is_fault(fault, known[i]))
		i++;
	if (i == ARRAY_SIZE(known))
		errx(1, "GL2_VULKAN_FAULT cannot be %s", fault);

	if (!*when)
		return fault;
	if (*when == '/')
		return access(when, F_OK) ? NULL : fault;
	if (!strcmp(when, "drawing"))
		return draws ? fault : NULL;
	if (strcmp(when, "counting"))
		errx(1, "GL2_VULKAN_WHEN cannot be %s", when);
	return gpu_is_counting(gpu) ? fault : NULL;
}

static VkResult vkAllocateCommandBuffers(VkDevice device, const VkCommandBufferAllocateInfo *info,
					 VkCommandBuffer *buffers)
{
	for (u32 i = 0; i < info->commandBufferCount; i++)
		buffers[i] = new_object(sizeof(**buffers));
	return VK_SUCCESS;
}

static VkResult vkBeginCommandBuffer(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info)
{
	commands->count = 0;
	commands->copy_to = NULL;
	return VK_SUCCESS;
}

static void vkCmdBindDescriptorSets(VkCommandBuffer commands, VkPipelineBindPoint point,
				    VkPipelineLayout layout, u32 first, u32 count,
				    const VkDescriptorSet *sets, u32 nr_offsets,
				    const u32 *offsets)
{
	commands->bound.set = *sets;
}

static void vkCmdPushConstants(VkCommandBuffer commands, VkPipelineLayout layout,
			       VkShaderStageFlags stages, u32 offset, u32 size,
			       const void *values)
{
	memcpy((char *)&commands->bound.pass + offset, values, size);
}

static void vkCmdBeginRenderPass(VkCommandBuffer commands, const VkRenderPassBeginInfo *info,
				 VkSubpassContents contents)
{
	commands->bound.drawn = (VkBuffer)info->framebuffer;
}

/* As in draw.vert, the depth test rejects half of the second layer. */
static void vkCmdDraw(VkCommandBuffer commands, u32 vertices, u32 instances, u32 first_vertex,
		      u32 layer)
{
	const u64 cell_side = SIDE_PIXELS / SIDE_CELLS;
	u64 drawn = (u64)vertices * instances;

	commands->bound.primitives += drawn / 3;
	commands->bound.pixels += drawn / CELL_VERTICES * cell_side * cell_side / (layer ? 2 : 1);
}

static void vkCmdDispatch(VkCommandBuffer commands, u32 x, u32 y, u32 z)
{
	struct dispatch *bound = &commands->bound;
	VkBuffer *buffers = bound->set->buffers;
	u64 bytes = buffers[BINDING_SOURCE]->bytes;

	if (commands->count == MAX_DISPATCHES)
		errx(1, "a command buffer has too many dispatches");
	bound->workgroups = (u64)x * y * z;
	if (bound->drawn && bound->workgroups * SIDE_PIXELS * sizeof(u32) != bytes)
		errx(1, "a dispatch must cover its image");
	if (!bound->drawn && (bound->workgroups * WAVE_BYTES != bytes ||
			      buffers[BINDING_TARGET]->bytes != bytes || bytes % MIB))
		errx(1, "a dispatch must cover both of its buffers, which must be whole MiB");
	commands->dispatches[commands->count++] = *bound;
	*bound = (struct dispatch){ bound->set, bound->pass };
}

static void vkCmdCopyBuffer(VkCommandBuffer commands, VkBuffer from, VkBuffer to, u32 count,
			    const VkBufferCopy *region)
{
	if (commands->copy_to || count != 1 || region->size != from->bytes ||
	    region->size != to->bytes || region->size % MIB)
		errx(1, "a command buffer may make one copy of whole buffers, in whole MiB");
	commands->copy_from = from;
	commands->copy_to = to;
}

static VkResult vkCreateFence(VkDevice device, const VkFenceCreateInfo *info,
			      const VkAllocationCallbacks *allocator, VkFence *fence)
{
	*fence = new_object(sizeof(**fence));
	return VK_SUCCESS;
}

static VkResult vkResetFences(VkDevice device, u32 count, const VkFence *fences)
{
	for (u32 i = 0; i < count; i++)
		fences[i]->signalled = false;
	return VK_SUCCESS;
}

static VkResult vkQueueSubmit(VkQueue queue, u32 count, const VkSubmitInfo *info,
			      VkFence fence)
{
	if (count != 1 || info->commandBufferCount != 1 || nr_submitted - nr_done == MAX_QUEUED)
		errx(1, "a submission must be one command buffer, and few may be queued");
	queued[nr_submitted++ % MAX_QUEUED] =
		(struct submission){ queue, *info->pCommandBuffers, fence };
	return VK_SUCCESS;
}

/* Leave in the buffers what the shaders would. */
static void compute(const struct dispatch *dispatch, bool wrong)
{
	VkBuffer *buffers = dispatch->set->buffers, source = buffers[BINDING_SOURCE];
	u32 *tally = buffers[BINDING_TALLIES]->memory->mapping + dispatch->pass.tally;
	u32 words = source->bytes / sizeof(u32);

	(dispatch->drawn ?: buffers[BINDING_TARGET])->seed = dispatch->pass.target_seed;
	tally[TALLY_CHECKSUM] += pattern_sum(source->seed, words) + wrong;
	tally[TALLY_WRONG] += source->seed == dispatch->pass.source_seed ? wrong : words;
}

/* Do a submission's work on its buffers, and name the @load that stands for it.  Returns MiB. */
static u64 do_work(const struct submission *submission, bool wrong, char load[TEXT_MAX])
{
	VkCommandBuffer commands = submission->commands;
	u64 mib = 0, waves = 0, primitives = 0, pixels = 0;
	VkQueue queue = submission->queue;

	if (commands->copy_to) {
		memcpy(commands->copy_to->memory->mapping, commands->copy_from->memory->mapping,
		       commands->copy_to->bytes);
		*commands->copy_to->memory->mapping ^= wrong;
		mib = commands->copy_to->bytes / MIB;
	}
	for (int i = 0; i < commands->count; i++) {
		const struct dispatch *dispatch = &commands->dispatches[i];

		compute(dispatch, wrong);
		mib += dispatch->set->buffers[BINDING_SOURCE]->bytes / MIB;
		waves += dispatch->workgroups;
		primitives += dispatch->primitives;
		pixels += dispatch->pixels;
	}

	if ((queue->family == FAMILY_TRANSFER ? commands->count : !commands->count) ||
	    (primitives && queue->family != FAMILY_GRAPHICS))
		errx(1, "a submission is on the wrong queue");
	if (queue->family == FAMILY_TRANSFER)
		snprintf(load, TEXT_MAX, "dma");
	else if (primitives)
		snprintf(load, TEXT_MAX, "draw prims=%llu pixels=%llu", primitives, pixels);
	else
		snprintf(load, TEXT_MAX, "copy mib=%llu waves=%llu queue=%s", mib, waves,
			 queue->family == FAMILY_COMPUTE ? "compute" : "graphics");
	return mib;
}

static VkResult execute(const struct submission *submission, u64 timeout_ns)
{
	u64 rate = atoi(getenv("GL2_VULKAN_MIB_PER_S") ?: "") ?: DEFAULT_MIB_PER_S;
	struct gpu *gpu = submission->queue->gpu;
	const char *fault = current_fault(gpu, submission->commands->dispatches->drawn);
	char load[TEXT_MAX];
	u64 mib, ms;

	if (is_fault(fault, "crash"))
		raise(SIGSEGV);
	while (is_fault(fault, "stuck"))
		pause();
	if (is_fault(fault, "hang")) {
		usleep(timeout_ns / 1000);
		return VK_TIMEOUT;
	}
	if (is_fault(fault, "lost"))
		return VK_ERROR_DEVICE_LOST;
	if (is_fault(fault, "idle"))
		return VK_SUCCESS;

	mib = do_work(submission, is_fault(fault, "wrong"), load);
	ms = (mib * 1000 + rate - 1) / rate * (is_fault(fault, "slow") ? 2 : 1);
	return gpu_run(gpu, load, ms) ? VK_SUCCESS : VK_ERROR_DEVICE_LOST;
}

static VkResult vkWaitForFences(VkDevice device, u32 count, const VkFence *fences,
				VkBool32 all, u64 timeout_ns)
{
	while (!(*fences)->signalled) {
		struct submission *next = &queued[nr_done % MAX_QUEUED];
		VkResult result;

		if (count != 1 || nr_done == nr_submitted)
			errx(1, "a wait must be for one fence, which was submitted");
		result = execute(next, timeout_ns);
		if (result != VK_SUCCESS)
			return result;
		next->fence->signalled = true;
		nr_done++;
	}
	/* With more work queued, gpu_run() will ask. */
	if (nr_done == nr_submitted && gpu_was_reset((struct gpu *)device))
		return VK_ERROR_DEVICE_LOST;
	return VK_SUCCESS;
}

/* Dispatches run one after the other, and what is bound shows which shader is meant. */
static VkResult ignore_command(VkCommandBuffer commands)
{
	return VK_SUCCESS;
}

const struct function command_functions[] = {
	OWN(vkAllocateCommandBuffers),
	OWN(vkBeginCommandBuffer),
	OWN(vkCmdBeginRenderPass),
	OWN(vkCmdBindDescriptorSets),
	OWN(vkCmdCopyBuffer),
	OWN(vkCmdDispatch),
	OWN(vkCmdDraw),
	OWN(vkCmdPushConstants),
	OWN(vkCreateFence),
	OWN(vkQueueSubmit),
	OWN(vkResetFences),
	OWN(vkWaitForFences),
	{ "vkCmdBindPipeline", ignore_command },
	{ "vkCmdEndRenderPass", ignore_command },
	{ "vkCmdPipelineBarrier", ignore_command },
	{ "vkEndCommandBuffer", ignore_command },
	{}
};
