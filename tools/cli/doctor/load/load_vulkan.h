/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Inside the load's child.  Any failure ends the process through give_up(), and the
 * kernel frees what it held, so nothing here is ever destroyed.
 */
#ifndef LOAD_VULKAN_H
#define LOAD_VULKAN_H

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include "load_child.h"

struct device {
#define FUNCTION(name)	PFN_##name(name)
#include "load_functions.h"
#undef FUNCTION

	VkDevice handle;
	VkQueue queue;
	u32 queue_family;
	VkPhysicalDeviceMemoryProperties memory;
	u64 heap_free[VK_MAX_MEMORY_HEAPS];	/* its size, if the driver does not say */
	u64 max_buffer_bytes;
};

/* Call a function of @device's that returns a VkResult, which must be VK_SUCCESS. */
#define MUST(device, function, ...)	insist((*(device)).function(__VA_ARGS__), #function)

/* While the GPU runs one submission the next is queued, so that it never idles. */
#define NR_BATCHES		2
/* With the largest buffers, twice this many passes would overflow a tally. */
#define MAX_BATCH_PASSES	32

/* One submission. */
struct batch {
	VkCommandBuffer commands;
	VkFence fence;
	u32 tally;		/* its first word in the tallies */
	u32 checksum;	/* what a correct GPU arrives at */
};

struct passes {
	const struct device *device;
	u64 bytes, waves;	/* of one pass */
	VkPipelineLayout layout;
	VkPipeline pipeline;
	VkDescriptorSet directions[2];
	u32 *tallies;
	struct batch batches[NR_BATCHES];
	int direction;		/* of the next pass */
	u32 seed;		/* of the pattern that the next pass reads */
};

/* What was wrong in one submission. */
struct batch_errors {
	u32 wrong_words;
	bool wrong_checksum;
};

/* load_link.c */
void link_open(int fd);
void link_set_names(const char *device, const char *driver);
bool next_request(u64 *request, int flags);
void send_progress(void);
void send_ready(u64 pass_bytes, u64 pass_waves, u64 pass_ns);
void send_result(struct load_run run);
void __printf(3, 4) __noreturn give_up(enum load_status status, const char *remedy,
				       const char *fmt, ...);

/* load_device.c */
void insist(VkResult result, const char *function);
void device_open(struct device *device, const char *pci_address);

/* load_passes.c */
void passes_prepare(struct passes *passes, const struct device *device);
void batch_submit(struct passes *passes, struct batch *batch, int count);
struct batch_errors batch_finish(struct passes *passes, struct batch *batch);

#endif
