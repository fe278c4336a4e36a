// SPDX-License-Identifier: GPL-2.0
/*
 * The guest's libvulkan.so.1: as much of Vulkan as doctor's load calls, on the emulated GPU.
 *
 * No shader runs.  A submission becomes one load: "draw" if it has triangles, "dma" on the
 * transfer queue, and else a "copy" of the bytes that its dispatches have bound as their
 * source, with a wave for each workgroup.  A shader's buffer or image holds only the seed
 * of the pattern last written to it, from which the tallies follow.  The work is done in
 * vkWaitForFences().  As on a card, a reset of the GPU loses the device.  In the guest, the
 * process is a client of amdgpu, and its loads run in the VMID that amdgpu gives it.
 *
 *	GL2_VULKAN_MIB_PER_S=N	the GPU reads this much a second; 512 by default
 *	GL2_VULKAN_FAMILIES=N	only the first N of the graphics, compute and transfer queues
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
 *		drawing		those that draw
 *		/PATH		those that begin while this file exists
 */
#include <signal.h>
#include <stdio.h>

#include "emulated_vulkan.h"

#define __exported		__attribute((visibility("default")))

static struct gpu gpus[MAX_GPUS];
static int nr_gpus;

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
	static const VkQueueFamilyProperties families[] = {
		[FAMILY_GRAPHICS] = {
			VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT, 1
		},
		[FAMILY_COMPUTE] = { VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT, 4 },
		[FAMILY_TRANSFER] = { VK_QUEUE_TRANSFER_BIT, 2 },
	};

	*count = min_u64(atoi(getenv("GL2_VULKAN_FAMILIES") ?: "") ?: NR_FAMILIES, NR_FAMILIES);
	if (list)
		memcpy(list, families, *count * sizeof(*list));
}

static VkResult vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
			       const VkAllocationCallbacks *allocator, VkDevice *device)
{
	if (is_fault(getenv("GL2_VULKAN_FAULT"), "refused"))
		return VK_ERROR_INITIALIZATION_FAILED;
	*device = (VkDevice)physical;
	return gpu_open((struct gpu *)physical) ? VK_SUCCESS : VK_ERROR_INITIALIZATION_FAILED;
}

static void vkGetDeviceQueue(VkDevice device, u32 family, u32 index, VkQueue *queue)
{
	*queue = new_object(sizeof(**queue));
	**queue = (struct VkQueue_T){ (struct gpu *)device, family };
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

static VkResult vkCreateImage(VkDevice device, const VkImageCreateInfo *info,
			      const VkAllocationCallbacks *allocator, VkImage *image)
{
	const VkBufferCreateInfo buffer = {
		.size = info->extent.width * info->extent.height * sizeof(u32),
	};

	return vkCreateBuffer(device, &buffer, allocator, (VkBuffer *)image);
}

static VkResult vkCreateImageView(VkDevice device, const VkImageViewCreateInfo *info,
				  const VkAllocationCallbacks *allocator, VkImageView *view)
{
	*view = (VkImageView)info->image;
	return VK_SUCCESS;
}

static VkResult vkCreateFramebuffer(VkDevice device, const VkFramebufferCreateInfo *info,
				    const VkAllocationCallbacks *allocator, VkFramebuffer *buffer)
{
	*buffer = (VkFramebuffer)info->pAttachments[0];
	return VK_SUCCESS;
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
		write->dstSet->buffers[write->dstBinding] =
			write->descriptorType == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE ?
			(VkBuffer)write->pImageInfo->imageView : write->pBufferInfo->buffer;
}

/* For the objects that nothing here looks into.  Each such function has this shape. */
static VkResult create_unused(VkDevice device, const void *info,
			      const VkAllocationCallbacks *allocator, void **handle)
{
	*handle = new_object(1);
	return VK_SUCCESS;
}

static VkResult create_pipeline(VkDevice device, VkPipelineCache cache, u32 count, const void *info,
				const VkAllocationCallbacks *allocator, VkPipeline *pipeline)
{
	*pipeline = new_object(1);
	return VK_SUCCESS;
}

static const struct function object_functions[] = {
	OWN(vkAllocateDescriptorSets),
	OWN(vkAllocateMemory),
	OWN(vkBindBufferMemory),
	OWN(vkCreateBuffer),
	OWN(vkCreateDevice),
	OWN(vkCreateFramebuffer),
	OWN(vkCreateImage),
	OWN(vkCreateImageView),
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
	OWN(vkUpdateDescriptorSets),
	{ "vkBindImageMemory", vkBindBufferMemory },
	{ "vkGetImageMemoryRequirements", vkGetBufferMemoryRequirements },
	{ "vkCreateComputePipelines", create_pipeline },
	{ "vkCreateGraphicsPipelines", create_pipeline },
	{ "vkCreateCommandPool", create_unused },
	{ "vkCreateDescriptorPool", create_unused },
	{ "vkCreateDescriptorSetLayout", create_unused },
	{ "vkCreatePipelineLayout", create_unused },
	{ "vkCreateRenderPass", create_unused },
	{ "vkCreateShaderModule", create_unused },
	{}
};

static void *find_function(const struct function *list, const char *name)
{
	while (list->name && strcmp(list->name, name))
		list++;
	return list->function;
}

PFN_vkVoidFunction __exported vkGetInstanceProcAddr(VkInstance instance, const char *name);

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name)
{
	return find_function(object_functions, name) ?: find_function(command_functions, name);
}
