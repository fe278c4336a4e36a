// SPDX-License-Identifier: GPL-2.0
/*
 * The guest's libvulkan.so.1: as much of Vulkan as doctor's load calls, on the emulated GPU.
 *
 * No shader runs.  A submission becomes one "load copy" of the bytes that its dispatches
 * have bound as their source, with a wave for each workgroup.  A buffer holds only the
 * seed of the pattern last written to it, from which the tallies follow.  The work is
 * done in vkWaitForFences().  As on a card, a reset of the GPU loses the device.
 *
 *	GL2_VULKAN_MIB_PER_S=N	the GPU reads this much a second; 512 by default
 *
 *	GL2_VULKAN_FAULT=
 *		wrong		each pass reads one wrong word
 *		idle		fences signal, but the GPU does nothing
 *		slow		the GPU takes twice as long
 *		hang		fences time out
 *		stuck		a wait for a fence never returns, despite its timeout
 *		lost		the device is lost
 *		crash		the process dies of SIGSEGV
 *
 *	These three act at the start, whatever GL2_VULKAN_WHEN says:
 *		absent		Vulkan has no devices
 *		bad_driver	a driver crashes as the instance is created
 *		refused		the device cannot be created
 *
 *	GL2_VULKAN_WHEN=	which submissions have the fault; by default all, so
 *				that the load fails in its warm-up
 *		counting	those that begin while the GPU's counters run
 *		/PATH		those that begin while this file exists
 */
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include "emulated.h"
#include "load_shader.h"

#define DEFAULT_MIB_PER_S	512
#define MAX_DISPATCHES		256
#define MAX_QUEUED		16
#define __exported		__attribute((visibility("default")))

/* Vulkan's handles are pointers to these, which its headers leave undefined. */
struct VkDeviceMemory_T {
	VkDeviceSize bytes;
	u32 *mapping;
};

struct VkBuffer_T {
	VkDeviceSize bytes;
	VkDeviceMemory memory;
	u32 seed;
};

struct VkDescriptorSet_T {
	VkBuffer buffers[NR_BINDINGS];
};

struct dispatch {
	VkDescriptorSet set;
	struct pass pass;
	u64 workgroups;
};

struct VkCommandBuffer_T {
	struct dispatch bound, dispatches[MAX_DISPATCHES];
	int count;
};

struct VkFence_T {
	bool signalled;
};

static struct gpu gpus[MAX_GPUS], *opened;
static int nr_gpus;

static struct submission {
	VkCommandBuffer commands;
	VkFence fence;
} queued[MAX_QUEUED];
static unsigned int nr_submitted, nr_done;

static void *new_object(size_t size)
{
	void *object = calloc(1, size);

	if (!object)
		err(1, "calloc");
	return object;
}

static bool is_fault(const char *fault, const char *name)
{
	return fault && !strcmp(fault, name);
}

/* Returns the fault of the submission that begins now, or NULL. */
static const char *current_fault(void)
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
	if (strcmp(when, "counting"))
		errx(1, "GL2_VULKAN_WHEN cannot be %s", when);
	return gpu_is_counting(opened) ? fault : NULL;
}

static VkResult vkCreateInstance(const VkInstanceCreateInfo *info,
				 const VkAllocationCallbacks *allocator, VkInstance *instance)
{
	if (is_fault(getenv("GL2_VULKAN_FAULT"), "bad_driver"))
		raise(SIGSEGV);
	nr_gpus = is_fault(getenv("GL2_VULKAN_FAULT"), "absent") ? 0 : gpus_find(gpus);
	*instance = (VkInstance)gpus;
	return VK_SUCCESS;
}

static VkResult vkEnumeratePhysicalDevices(VkInstance instance, u32 *count,
					   VkPhysicalDevice *list)
{
	*count = nr_gpus;
	for (int i = 0; list && i < nr_gpus; i++)
		list[i] = (VkPhysicalDevice)&gpus[i];
	return VK_SUCCESS;
}

static VkResult vkEnumerateDeviceExtensionProperties(VkPhysicalDevice device, const char *layer,
						     u32 *count, VkExtensionProperties *list)
{
	static const VkExtensionProperties extensions[] = {
		{ VK_EXT_PCI_BUS_INFO_EXTENSION_NAME, VK_EXT_PCI_BUS_INFO_SPEC_VERSION },
		{ VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME, VK_KHR_DRIVER_PROPERTIES_SPEC_VERSION },
	};

	*count = ARRAY_SIZE(extensions);
	if (list)
		memcpy(list, extensions, sizeof(extensions));
	return VK_SUCCESS;
}

static void vkGetPhysicalDeviceProperties(VkPhysicalDevice device, VkPhysicalDeviceProperties *out)
{
	*out = (VkPhysicalDeviceProperties) {
		.apiVersion = VK_API_VERSION_1_1,
		.limits.maxStorageBufferRange = UINT32_MAX,
	};
	snprintf(out->deviceName, sizeof(out->deviceName), "Emulated %s",
		 ((struct gpu *)device)->chip);
}

static void vkGetPhysicalDeviceProperties2(VkPhysicalDevice device,
					   VkPhysicalDeviceProperties2 *out)
{
	VkBaseOutStructure *next;

	vkGetPhysicalDeviceProperties(device, &out->properties);
	for (next = out->pNext; next; next = next->pNext) {
		VkPhysicalDevicePCIBusInfoPropertiesEXT *bus = (void *)next;
		VkPhysicalDeviceDriverPropertiesKHR *driver = (void *)next;

		if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT &&
		    sscanf(((struct gpu *)device)->address, "%x:%x:%x.%x", &bus->pciDomain,
			   &bus->pciBus, &bus->pciDevice, &bus->pciFunction) != 4)
			errx(1, "sysfs has a device that is no PCI address");
		if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES_KHR) {
			snprintf(driver->driverName, VK_MAX_DRIVER_NAME_SIZE, "stand-in");
			snprintf(driver->driverInfo, VK_MAX_DRIVER_INFO_SIZE, "(emulated GPU)");
		}
	}
}

static void vkGetPhysicalDeviceMemoryProperties2(VkPhysicalDevice device,
						 VkPhysicalDeviceMemoryProperties2 *out)
{
	out->memoryProperties = (VkPhysicalDeviceMemoryProperties) {
		.memoryTypeCount = 1,
		.memoryTypes[0].propertyFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT |
						VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
						VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
		.memoryHeapCount = 1,
		.memoryHeaps[0].size = ((struct gpu *)device)->vram_bytes,
		.memoryHeaps[0].flags = VK_MEMORY_HEAP_DEVICE_LOCAL_BIT,
	};
}

static void vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice device, u32 *count,
						     VkQueueFamilyProperties *list)
{
	*count = 1;
	if (list)
		*list = (VkQueueFamilyProperties) { VK_QUEUE_COMPUTE_BIT, 1 };
}

static VkResult vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
			       const VkAllocationCallbacks *allocator, VkDevice *device)
{
	if (is_fault(getenv("GL2_VULKAN_FAULT"), "refused"))
		return VK_ERROR_INITIALIZATION_FAILED;
	opened = (struct gpu *)physical;
	*device = (VkDevice)opened;
	return gpu_open(opened) ? VK_SUCCESS : VK_ERROR_INITIALIZATION_FAILED;
}

static void vkGetDeviceQueue(VkDevice device, u32 family, u32 index, VkQueue *queue)
{
	*queue = (VkQueue)queued;
}

static VkResult vkCreateBuffer(VkDevice device, const VkBufferCreateInfo *info,
			       const VkAllocationCallbacks *allocator, VkBuffer *buffer)
{
	*buffer = new_object(sizeof(**buffer));
	(*buffer)->bytes = info->size;
	return VK_SUCCESS;
}

static void vkGetBufferMemoryRequirements(VkDevice device, VkBuffer buffer,
					  VkMemoryRequirements *needs)
{
	*needs = (VkMemoryRequirements) { buffer->bytes, sizeof(u32), 1 };
}

static VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
				 const VkAllocationCallbacks *allocator, VkDeviceMemory *memory)
{
	*memory = new_object(sizeof(**memory));
	(*memory)->bytes = info->allocationSize;
	return VK_SUCCESS;
}

static VkResult vkBindBufferMemory(VkDevice device, VkBuffer buffer, VkDeviceMemory memory,
				   VkDeviceSize offset)
{
	buffer->memory = memory;
	return VK_SUCCESS;
}

static VkResult vkMapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset,
			    VkDeviceSize size, VkMemoryMapFlags flags, void **mapping)
{
	memory->mapping = new_object(memory->bytes);
	*mapping = memory->mapping;
	return VK_SUCCESS;
}

static VkResult vkAllocateDescriptorSets(VkDevice device, const VkDescriptorSetAllocateInfo *info,
					 VkDescriptorSet *sets)
{
	for (u32 i = 0; i < info->descriptorSetCount; i++)
		sets[i] = new_object(sizeof(**sets));
	return VK_SUCCESS;
}

static void vkUpdateDescriptorSets(VkDevice device, u32 count,
				   const VkWriteDescriptorSet *writes, u32 nr_copies,
				   const VkCopyDescriptorSet *copies)
{
	for (const VkWriteDescriptorSet *write = writes; write < writes + count; write++)
		write->dstSet->buffers[write->dstBinding] = write->pBufferInfo->buffer;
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

static void vkCmdDispatch(VkCommandBuffer commands, u32 x, u32 y, u32 z)
{
	VkBuffer *buffers = commands->bound.set->buffers;
	u64 workgroups = (u64)x * y * z, bytes = buffers[BINDING_SOURCE]->bytes;

	if (commands->count == MAX_DISPATCHES)
		errx(1, "a command buffer has too many dispatches");
	if (workgroups * WAVE_BYTES != bytes || buffers[BINDING_TARGET]->bytes != bytes ||
	    bytes % MIB)
		errx(1, "a dispatch must cover both of its buffers, which must be whole MiB");
	commands->bound.workgroups = workgroups;
	commands->dispatches[commands->count++] = commands->bound;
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
	queued[nr_submitted++ % MAX_QUEUED] = (struct submission){ *info->pCommandBuffers, fence };
	return VK_SUCCESS;
}

/* Leave in the buffers what load.comp would. */
static void compute(const struct dispatch *dispatch, bool wrong)
{
	VkBuffer *buffers = dispatch->set->buffers, source = buffers[BINDING_SOURCE];
	u32 *tally = buffers[BINDING_TALLIES]->memory->mapping + dispatch->pass.tally;
	u32 words = source->bytes / sizeof(u32);

	tally[TALLY_CHECKSUM] += pattern_sum(source->seed, words) + wrong;
	tally[TALLY_WRONG] += source->seed == dispatch->pass.source_seed ? wrong : words;
	buffers[BINDING_TARGET]->seed = dispatch->pass.target_seed;
}

static VkResult execute(VkCommandBuffer commands, u64 timeout_ns)
{
	u64 rate = atoi(getenv("GL2_VULKAN_MIB_PER_S") ?: "") ?: DEFAULT_MIB_PER_S;
	const char *fault = current_fault();
	u64 mib = 0, waves = 0, ms;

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

	for (int i = 0; i < commands->count; i++) {
		const struct dispatch *dispatch = &commands->dispatches[i];

		compute(dispatch, is_fault(fault, "wrong"));
		mib += dispatch->set->buffers[BINDING_SOURCE]->bytes / MIB;
		waves += dispatch->workgroups;
	}
	ms = (mib * 1000 + rate - 1) / rate * (is_fault(fault, "slow") ? 2 : 1);
	return gpu_copy(opened, mib, waves, ms) ? VK_SUCCESS : VK_ERROR_DEVICE_LOST;
}

static VkResult vkWaitForFences(VkDevice device, u32 count, const VkFence *fences,
				VkBool32 all, u64 timeout_ns)
{
	while (!(*fences)->signalled) {
		struct submission *next = &queued[nr_done % MAX_QUEUED];
		VkResult result;

		if (count != 1 || nr_done == nr_submitted)
			errx(1, "a wait must be for one fence, which was submitted");
		result = execute(next->commands, timeout_ns);
		if (result != VK_SUCCESS)
			return result;
		next->fence->signalled = true;
		nr_done++;
	}
	/* With more work queued, gpu_copy() will ask. */
	return nr_done == nr_submitted && gpu_was_reset(opened) ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}

/* For the objects that nothing here looks into.  Each such function has this shape. */
static VkResult create_unused(VkDevice device, const void *info,
			      const VkAllocationCallbacks *allocator, void **handle)
{
	*handle = new_object(1);
	return VK_SUCCESS;
}

static VkResult vkCreateComputePipelines(VkDevice device, VkPipelineCache cache, u32 count,
					 const VkComputePipelineCreateInfo *info,
					 const VkAllocationCallbacks *allocator,
					 VkPipeline *pipeline)
{
	*pipeline = new_object(1);
	return VK_SUCCESS;
}

/* Dispatches run one after the other, and there is one shader. */
static VkResult ignore_command(VkCommandBuffer commands)
{
	return VK_SUCCESS;
}

#define OWN(name)	{ #name, name }

PFN_vkVoidFunction __exported vkGetInstanceProcAddr(VkInstance instance, const char *name);

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name)
{
	static const struct {
		const char *name;
		void *function;
	} functions[] = {
		OWN(vkAllocateCommandBuffers),
		OWN(vkAllocateDescriptorSets),
		OWN(vkAllocateMemory),
		OWN(vkBeginCommandBuffer),
		OWN(vkBindBufferMemory),
		OWN(vkCmdBindDescriptorSets),
		OWN(vkCmdDispatch),
		OWN(vkCmdPushConstants),
		OWN(vkCreateBuffer),
		OWN(vkCreateComputePipelines),
		OWN(vkCreateDevice),
		OWN(vkCreateFence),
		OWN(vkCreateInstance),
		OWN(vkEnumerateDeviceExtensionProperties),
		OWN(vkEnumeratePhysicalDevices),
		OWN(vkGetBufferMemoryRequirements),
		OWN(vkGetDeviceQueue),
		OWN(vkGetPhysicalDeviceMemoryProperties2),
		OWN(vkGetPhysicalDeviceProperties),
		OWN(vkGetPhysicalDeviceProperties2),
		OWN(vkGetPhysicalDeviceQueueFamilyProperties),
		OWN(vkMapMemory),
		OWN(vkQueueSubmit),
		OWN(vkResetFences),
		OWN(vkUpdateDescriptorSets),
		OWN(vkWaitForFences),
		{ "vkCreateCommandPool", create_unused },
		{ "vkCreateDescriptorPool", create_unused },
		{ "vkCreateDescriptorSetLayout", create_unused },
		{ "vkCreatePipelineLayout", create_unused },
		{ "vkCreateShaderModule", create_unused },
		{ "vkCmdBindPipeline", ignore_command },
		{ "vkCmdPipelineBarrier", ignore_command },
		{ "vkEndCommandBuffer", ignore_command },
	};

	for (int i = 0; i < ARRAY_SIZE(functions); i++)
		if (!strcmp(name, functions[i].name))
			return functions[i].function;
	return NULL;
}
