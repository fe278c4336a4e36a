// SPDX-License-Identifier: GPL-2.0
/* Loading Vulkan, and opening the GPU at a PCI address with it. */
#include <dlfcn.h>
#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "load_vulkan.h"

#define LIBRARY		"libvulkan.so.1"
#define REMEDY_INSTALL	"install libvulkan1 and a mesa-vulkan-drivers that knows this GPU"

void insist(VkResult result, const char *function)
{
	switch (result) {
	case VK_SUCCESS:
		return;
	case VK_TIMEOUT:
		give_up(LOAD_FAILED, LOAD_REMEDY_DMESG,
			"the GPU hangs: it finished none of the load's work in %d s",
			LOAD_HANG_MS / 1000);
	case VK_ERROR_DEVICE_LOST:
		give_up(LOAD_FAILED, LOAD_REMEDY_DMESG,
			"Vulkan lost the GPU in %s, as it does after a reset", function);
	case VK_ERROR_OUT_OF_HOST_MEMORY:
	case VK_ERROR_OUT_OF_DEVICE_MEMORY:
		give_up(LOAD_UNAVAILABLE, "close programs that use the GPU's memory",
			"%s ran out of memory", function);
	default:
		give_up(LOAD_UNAVAILABLE, LOAD_REMEDY_VULKAN, "%s failed with VkResult %d",
			function, result);
	}
}

/* A driver leaves out, without a word, any GPU whose render node it cannot open. */
static void __noreturn explain_absence(const char *pci_address)
{
	char pattern[TEXT_MAX], node[TEXT_MAX];
	glob_t found;

	format_to(pattern, sizeof(pattern), "/sys/bus/pci/devices/%s/drm/renderD*", pci_address);
	if (!glob(pattern, 0, NULL, &found)) {
		format_to(node, sizeof(node), "/dev/dri/%s", basename(found.gl_pathv[0]));
		if (access(node, R_OK | W_OK))
			give_up(LOAD_UNAVAILABLE, errno == EACCES ?
				"add that user to the node's group: sudo usermod -aG render $USER" :
				"make the node available here, if this is a container",
				"the load runs as user %u, who cannot open %s: %m", getuid(), node);
	}
	give_up(LOAD_UNAVAILABLE, REMEDY_INSTALL, "Vulkan has no device at %s", pci_address);
}

static PFN_vkVoidFunction find_function(PFN_vkGetInstanceProcAddr find, VkInstance instance,
					const char *name)
{
	PFN_vkVoidFunction function = find ? find(instance, name) : NULL;

	if (!function)
		give_up(LOAD_UNAVAILABLE, REMEDY_INSTALL, LIBRARY " lacks %s", name);
	return function;
}

static VkInstance open_instance(struct device *device, const char *pci_address)
{
	const VkInstanceCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
		.pApplicationInfo = &(VkApplicationInfo) {
			.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
			.pApplicationName = "amdgpu-gl2",
			.apiVersion = VK_API_VERSION_1_1,
		},
	};
	PFN_vkGetInstanceProcAddr find;
	PFN_vkCreateInstance create;
	VkInstance instance;
	void *library;

	/* Keep Mesa from asking a display server for its GPU, and from writing to $HOME. */
	setenv("NODEVICE_SELECT", "1", 1);
	setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
	unsetenv("DISPLAY");
	unsetenv("WAYLAND_DISPLAY");

	library = dlopen(LIBRARY, RTLD_NOW);
	if (!library)
		give_up(LOAD_UNAVAILABLE, REMEDY_INSTALL, "cannot load Vulkan: %s", dlerror());
	find = (PFN_vkGetInstanceProcAddr)dlsym(library, "vkGetInstanceProcAddr");
	create = (PFN_vkCreateInstance)find_function(find, VK_NULL_HANDLE, "vkCreateInstance");
	if (create(&info, NULL, &instance) != VK_SUCCESS)
		explain_absence(pci_address);

#define FUNCTION(name)	((*device).name = (PFN_##name)find_function(find, instance, #name))
#include "load_functions.h"
#undef FUNCTION
	return instance;
}

static void *new_array(u32 count, size_t size)
{
	void *array = calloc(count ?: 1, size);

	insist(array ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY, "calloc");
	return array;
}

static bool has_extension(const struct device *device, VkPhysicalDevice gpu, const char *name)
{
	VkExtensionProperties *extensions;
	u32 count = 0;
	bool found = false;

	device->vkEnumerateDeviceExtensionProperties(gpu, NULL, &count, NULL);
	extensions = new_array(count, sizeof(*extensions));
	device->vkEnumerateDeviceExtensionProperties(gpu, NULL, &count, extensions);
	for (u32 i = 0; i < count; i++)
		found |= !strcmp(extensions[i].extensionName, name);
	free(extensions);
	return found;
}

/* Fill in a structure that extends VkPhysicalDeviceProperties2. */
static void get_properties(const struct device *device, VkPhysicalDevice gpu, void *extension)
{
	VkPhysicalDeviceProperties2 properties = {
		.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
		.pNext = extension,
	};

	device->vkGetPhysicalDeviceProperties2(gpu, &properties);
}

static bool is_at(const struct device *device, VkPhysicalDevice gpu, const char *pci_address)
{
	VkPhysicalDevicePCIBusInfoPropertiesEXT bus = {
		.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT,
	};
	VkPhysicalDeviceProperties properties;
	char address[TEXT_MAX];

	device->vkGetPhysicalDeviceProperties(gpu, &properties);
	if (properties.apiVersion < VK_API_VERSION_1_1 ||
	    !has_extension(device, gpu, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME))
		return false;
	get_properties(device, gpu, &bus);
	format_to(address, sizeof(address), "%04x:%02x:%02x.%x", bus.pciDomain, bus.pciBus,
		  bus.pciDevice, bus.pciFunction);
	return !strcasecmp(address, pci_address);
}

/* If two drivers offer the GPU, the loader's order decides. */
static VkPhysicalDevice find_gpu(const struct device *device, VkInstance instance,
				 const char *pci_address)
{
	VkPhysicalDevice *gpus, gpu = VK_NULL_HANDLE;
	u32 count = 0;

	device->vkEnumeratePhysicalDevices(instance, &count, NULL);
	gpus = new_array(count, sizeof(*gpus));
	if (device->vkEnumeratePhysicalDevices(instance, &count, gpus) < 0)
		count = 0;
	for (u32 i = 0; i < count && !gpu; i++)
		if (is_at(device, gpus[i], pci_address))
			gpu = gpus[i];
	free(gpus);
	if (!gpu)
		explain_absence(pci_address);
	return gpu;
}

static void read_names(const struct device *device, VkPhysicalDevice gpu)
{
	char device_name[LOAD_NAME_MAX], driver_name[LOAD_NAME_MAX];
	VkPhysicalDeviceDriverPropertiesKHR driver = {
		.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES_KHR,
		.driverName = "unknown",
	};
	VkPhysicalDeviceProperties properties;

	device->vkGetPhysicalDeviceProperties(gpu, &properties);
	if (has_extension(device, gpu, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME))
		get_properties(device, gpu, &driver);
	format_to(device_name, sizeof(device_name), "%.*s", LOAD_NAME_MAX, properties.deviceName);
	format_to(driver_name, sizeof(driver_name), "%.*s%s%.*s", LOAD_NAME_MAX,
		  driver.driverName, *driver.driverInfo ? " " : "", LOAD_NAME_MAX,
		  driver.driverInfo);
	link_set_names(device_name, driver_name);
}

static void read_memory(struct device *device, VkPhysicalDevice gpu)
{
	bool has_budget = has_extension(device, gpu, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
	VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {
		.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT,
	};
	VkPhysicalDeviceMemoryProperties2 memory = {
		.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2,
		.pNext = has_budget ? &budget : NULL,
	};
	VkPhysicalDeviceProperties properties;

	device->vkGetPhysicalDeviceProperties(gpu, &properties);
	device->max_buffer_bytes = properties.limits.maxStorageBufferRange;

	device->vkGetPhysicalDeviceMemoryProperties2(gpu, &memory);
	device->memory = memory.memoryProperties;
	for (u32 i = 0; i < device->memory.memoryHeapCount; i++) {
		u64 size = device->memory.memoryHeaps[i].size;
		u64 allowed = has_budget ? budget.heapBudget[i] : size;

		device->heap_free[i] = allowed - min_u64(budget.heapUsage[i], allowed);
	}
}

static void choose_queues(struct device *device, VkPhysicalDevice gpu,
			  const struct queue_choice *choice)
{
	VkQueueFamilyProperties *families;
	u32 count = 0, i = 0;

	device->vkGetPhysicalDeviceQueueFamilyProperties(gpu, &count, NULL);
	families = new_array(count, sizeof(*families));
	device->vkGetPhysicalDeviceQueueFamilyProperties(gpu, &count, families);
	while (i < count && (families[i].queueFlags & (choice->has | choice->lacks)) != choice->has)
		i++;
	if (i == count)
		give_up(LOAD_UNAVAILABLE, REMEDY_INSTALL, "Vulkan has no %s on the GPU",
			choice->name);
	device->queue_family = i;
	device->nr_queues = min_u64(families[i].queueCount, choice->most);
	free(families);
}

void device_open(struct device *device, const char *pci_address, const struct queue_choice *queues)
{
	VkPhysicalDevice gpu = find_gpu(device, open_instance(device, pci_address), pci_address);
	VkDeviceQueueCreateInfo queue = {
		.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
		.pQueuePriorities = (const float[]){ [0 ... NR_BATCHES - 1] = 0.5f },
	};
	const VkDeviceCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
		.queueCreateInfoCount = 1,
		.pQueueCreateInfos = &queue,
	};

	read_names(device, gpu);
	read_memory(device, gpu);
	choose_queues(device, gpu, queues);
	queue.queueFamilyIndex = device->queue_family;
	queue.queueCount = device->nr_queues;
	MUST(device, vkCreateDevice, gpu, &info, NULL, &device->handle);
	for (u32 i = 0; i < device->nr_queues; i++)
		device->vkGetDeviceQueue(device->handle, device->queue_family, i,
					 &device->queues[i]);
}
