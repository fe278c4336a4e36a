// SPDX-License-Identifier: GPL-2.0
/*
 * A libvulkan.so.1 that passes every call on to the real one, in $REAL_VULKAN, but puts
 * lavapipe on the PCI bus at 0000:03:00.0, and can come between the load and its results.
 *
 *	HEAP_MIB=N	the size of each heap
 *	FREE_MIB=N	how much of it the memory budget leaves
 *	RANGE_MIB=N	maxStorageBufferRange
 *	ALL_QUEUES=1	pretend to have queues for compute alone and for transfers alone
 *	DEVICE_NAME=	the device's name, which is also printed to standard output
 *
 * A fault happens when a file of its name is in the current directory, and removes it:
 *
 *	flip		before a submission, flip a bit in 3 words of each large buffer
 *	swap		the same, but exchange 2 words, which leaves their sum
 *	skip		a submission signals its fence and runs nothing
 *	short		a dispatch lacks its last workgroup
 *	gap		a draw lacks its last triangle
 *	no_depth	from now on, graphics pipelines get no depth test
 *	dump		before a submission, copy a large buffer to the file "buffer"
 *	unordered	from now on, leave out the barriers and a render pass's dependencies
 */
#include <dlfcn.h>
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include "util.h"

#define MIB		BIT(20)
#define PCI_BUS		3
#define __exported	__attribute((visibility("default")))

#define REAL(name)	((PFN_##name)real_find(real_instance, #name))

static PFN_vkGetInstanceProcAddr real_find;
static VkInstance real_instance;

/* All of lavapipe's memory can be mapped. */
static u32 *large[2];
static VkDeviceMemory large_memory[ARRAY_SIZE(large)];
static size_t nr_large, large_words;

static u64 mib_setting(const char *name, u64 fallback)
{
	return getenv(name) ? atoi(getenv(name)) * MIB : fallback;
}

static bool happens(const char *fault)
{
	return !unlink(fault);
}

static VkResult vkEnumerateDeviceExtensionProperties(VkPhysicalDevice gpu, const char *layer,
						     u32 *count, VkExtensionProperties *list)
{
	static const VkExtensionProperties added[] = {
		{ VK_EXT_PCI_BUS_INFO_EXTENSION_NAME }, { VK_EXT_MEMORY_BUDGET_EXTENSION_NAME },
	};
	VkResult result = REAL(vkEnumerateDeviceExtensionProperties)(gpu, layer, count, list);

	if (list)
		memcpy(list + *count, added, sizeof(added));
	*count += ARRAY_SIZE(added);
	return result;
}

static void vkGetPhysicalDeviceProperties(VkPhysicalDevice gpu, VkPhysicalDeviceProperties *out)
{
	REAL(vkGetPhysicalDeviceProperties)(gpu, out);
	out->limits.maxStorageBufferRange = mib_setting("RANGE_MIB",
							out->limits.maxStorageBufferRange);
	if (getenv("DEVICE_NAME")) {
		snprintf(out->deviceName, sizeof(out->deviceName), "%s", getenv("DEVICE_NAME"));
		dprintf(STDOUT_FILENO, "%s\n", out->deviceName);
	}
}

static void vkGetPhysicalDeviceProperties2(VkPhysicalDevice gpu, VkPhysicalDeviceProperties2 *out)
{
	VkPhysicalDevicePCIBusInfoPropertiesEXT *bus = out->pNext;

	if (bus && bus->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT)
		*bus = (typeof(*bus)){ .sType = bus->sType, .pciBus = PCI_BUS };
	else
		REAL(vkGetPhysicalDeviceProperties2)(gpu, out);
}

static void vkGetPhysicalDeviceMemoryProperties2(VkPhysicalDevice gpu,
						 VkPhysicalDeviceMemoryProperties2 *out)
{
	VkPhysicalDeviceMemoryBudgetPropertiesEXT *budget = out->pNext;
	VkPhysicalDeviceMemoryProperties *memory = &out->memoryProperties;

	REAL(vkGetPhysicalDeviceMemoryProperties)(gpu, memory);
	for (u32 i = 0; i < memory->memoryHeapCount; i++) {
		u64 size = mib_setting("HEAP_MIB", memory->memoryHeaps[i].size);

		memory->memoryHeaps[i].size = size;
		if (budget) {
			budget->heapBudget[i] = size;
			budget->heapUsage[i] = size - mib_setting("FREE_MIB", size);
		}
	}
}

/* Every queue is in truth lavapipe's only one. */
static void vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice gpu, u32 *count,
						     VkQueueFamilyProperties *list)
{
	static const VkQueueFamilyProperties added[] = {
		{ VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT, 4 }, { VK_QUEUE_TRANSFER_BIT, 1 },
	};

	REAL(vkGetPhysicalDeviceQueueFamilyProperties)(gpu, count, list);
	if (!getenv("ALL_QUEUES"))
		return;
	if (list)
		memcpy(list + *count, added, sizeof(added));
	*count += ARRAY_SIZE(added);
}

static VkResult vkCreateDevice(VkPhysicalDevice gpu, const VkDeviceCreateInfo *info,
			       const VkAllocationCallbacks *allocator, VkDevice *device)
{
	VkDeviceQueueCreateInfo queue = *info->pQueueCreateInfos;
	VkDeviceCreateInfo changed = *info;

	queue.queueFamilyIndex = 0;
	queue.queueCount = 1;
	changed.pQueueCreateInfos = &queue;
	return REAL(vkCreateDevice)(gpu, &changed, allocator, device);
}

static void vkGetDeviceQueue(VkDevice device, u32 family, u32 index, VkQueue *queue)
{
	REAL(vkGetDeviceQueue)(device, 0, 0, queue);
}

static VkResult vkCreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *info,
				    const VkAllocationCallbacks *allocator, VkCommandPool *pool)
{
	VkCommandPoolCreateInfo changed = *info;

	changed.queueFamilyIndex = 0;
	return REAL(vkCreateCommandPool)(device, &changed, allocator, pool);
}

static bool is_unordered(void)
{
	static bool unordered;

	unordered |= happens("unordered");
	return unordered;
}

static VkResult vkCreateRenderPass(VkDevice device, const VkRenderPassCreateInfo *info,
				   const VkAllocationCallbacks *allocator, VkRenderPass *pass)
{
	VkRenderPassCreateInfo changed = *info;

	if (is_unordered())
		changed.dependencyCount = 0;
	return REAL(vkCreateRenderPass)(device, &changed, allocator, pass);
}

static VkResult vkCreateGraphicsPipelines(VkDevice device, VkPipelineCache cache, u32 count,
					  const VkGraphicsPipelineCreateInfo *info,
					  const VkAllocationCallbacks *allocator,
					  VkPipeline *pipeline)
{
	VkPipelineDepthStencilStateCreateInfo depth = *info->pDepthStencilState;
	VkGraphicsPipelineCreateInfo changed = *info;
	static bool no_depth;

	no_depth |= happens("no_depth");
	depth.depthTestEnable &= !no_depth;
	changed.pDepthStencilState = &depth;
	return REAL(vkCreateGraphicsPipelines)(device, cache, 1, &changed, allocator, pipeline);
}

static void vkCmdDraw(VkCommandBuffer commands, u32 vertices, u32 instances, u32 first_vertex,
		      u32 layer)
{
	/* The last cell shows the second layer. */
	vertices -= layer && happens("gap") ? 3 : 0;
	REAL(vkCmdDraw)(commands, vertices, instances, first_vertex, layer);
}

static VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
				 const VkAllocationCallbacks *allocator, VkDeviceMemory *memory)
{
	VkResult result = REAL(vkAllocateMemory)(device, info, allocator, memory);

	if (result != VK_SUCCESS || info->allocationSize < MIB || nr_large == ARRAY_SIZE(large))
		return result;
	large_memory[nr_large] = *memory;
	large_words = info->allocationSize / sizeof(u32);
	return REAL(vkMapMemory)(device, *memory, 0, VK_WHOLE_SIZE, 0, (void **)&large[nr_large++]);
}

static VkResult vkMapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset,
			    VkDeviceSize size, VkMemoryMapFlags flags, void **mapping)
{
	for (size_t i = 0; i < nr_large; i++) {
		if (large_memory[i] == memory) {
			*mapping = large[i];
			return VK_SUCCESS;
		}
	}
	return REAL(vkMapMemory)(device, memory, offset, size, flags, mapping);
}

static void vkCmdDispatch(VkCommandBuffer commands, u32 x, u32 y, u32 z)
{
	REAL(vkCmdDispatch)(commands, x - happens("short"), y, z);
}

static void vkCmdPipelineBarrier(VkCommandBuffer commands, VkPipelineStageFlags from,
				 VkPipelineStageFlags to, VkDependencyFlags flags,
				 u32 count, const VkMemoryBarrier *barriers,
				 u32 nr_buffers, const VkBufferMemoryBarrier *buffers,
				 u32 nr_images, const VkImageMemoryBarrier *images)
{
	if (!is_unordered())
		REAL(vkCmdPipelineBarrier)(commands, from, to, flags, count, barriers, nr_buffers,
					   buffers, nr_images, images);
}

static void flip(u32 *words)
{
	words[0] ^= 1;
	words[large_words / 2 + 1] ^= 1 << 13;
	words[large_words - 1] ^= 1U << 31;
}

static void swap(u32 *words)
{
	u32 first = words[0];

	words[0] = words[1];
	words[1] = first;
}

static void dump(const u32 *words)
{
	FILE *file = fopen("buffer", "w");

	if (!file || !fwrite(words, large_words * sizeof(*words), 1, file) || fclose(file))
		err(1, "buffer");
}

static VkResult vkQueueSubmit(VkQueue queue, u32 count, const VkSubmitInfo *info,
			      VkFence fence)
{
	void (*damage)(u32 *words) = happens("flip") ? flip : happens("swap") ? swap : NULL;

	for (size_t i = 0; damage && i < nr_large; i++)
		damage(large[i]);
	if (happens("dump"))
		dump(large[0]);
	return REAL(vkQueueSubmit)(queue, happens("skip") ? 0 : count, info, fence);
}

#define OWN(name)	{ #name, name }

PFN_vkVoidFunction __exported vkGetInstanceProcAddr(VkInstance instance, const char *name);

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name)
{
	static const struct {
		const char *name;
		void *function;
	} functions[] = {
		OWN(vkAllocateMemory),
		OWN(vkCmdDispatch),
		OWN(vkCmdDraw),
		OWN(vkCmdPipelineBarrier),
		OWN(vkCreateCommandPool),
		OWN(vkCreateDevice),
		OWN(vkCreateGraphicsPipelines),
		OWN(vkCreateRenderPass),
		OWN(vkEnumerateDeviceExtensionProperties),
		OWN(vkGetDeviceQueue),
		OWN(vkGetPhysicalDeviceMemoryProperties2),
		OWN(vkGetPhysicalDeviceProperties),
		OWN(vkGetPhysicalDeviceProperties2),
		OWN(vkGetPhysicalDeviceQueueFamilyProperties),
		OWN(vkMapMemory),
		OWN(vkQueueSubmit),
	};

	if (!real_find) {
		void *library = dlopen(getenv("REAL_VULKAN") ?: "$REAL_VULKAN", RTLD_NOW);

		if (!library)
			errx(1, "%s", dlerror());
		real_find = (PFN_vkGetInstanceProcAddr)dlsym(library, "vkGetInstanceProcAddr");
	}
	real_instance = instance;
	for (int i = 0; i < ARRAY_SIZE(functions); i++)
		if (!strcmp(name, functions[i].name))
			return functions[i].function;
	return real_find(instance, name);
}
