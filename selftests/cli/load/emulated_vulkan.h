/* SPDX-License-Identifier: GPL-2.0 */
/* What the two halves of the stand-in for Vulkan share: its objects, and its commands. */
#ifndef EMULATED_VULKAN_H
#define EMULATED_VULKAN_H

#include <err.h>
#include <stdlib.h>
#include <string.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include "emulated.h"
#include "load_shader.h"

enum family { FAMILY_GRAPHICS, FAMILY_COMPUTE, FAMILY_TRANSFER, NR_FAMILIES };

/* Vulkan's handles are pointers to these, which its headers leave undefined. */
struct VkDeviceMemory_T {
	VkDeviceSize bytes;
	u32 *mapping;
};

/* The handle of an image, of its view and of a framebuffer that draws into it is one of these. */
struct VkBuffer_T {
	VkDeviceSize bytes;
	VkDeviceMemory memory;
	u32 seed;
};

struct VkDescriptorSet_T {
	VkBuffer buffers[NR_BINDINGS];
};

struct VkQueue_T {
	struct gpu *gpu;
	enum family family;
};

/* A list of these ends with a NULL name. */
struct function {
	const char *name;
	void *function;
};

#define OWN(name)	{ #name, name }

extern const struct function command_functions[];

static inline void *new_object(size_t size)
{
	void *object = calloc(1, size);

	if (!object)
		err(1, "calloc");
	return object;
}

static inline bool is_fault(const char *fault, const char *name)
{
	return fault && !strcmp(fault, name);
}

#endif
