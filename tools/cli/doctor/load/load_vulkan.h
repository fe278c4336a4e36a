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

#define MIB			BIT(20)

#define MEMORY_LOCAL		VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
#define MEMORY_MAPPED		(VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | \
				 VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)

/* While the GPU runs one submission the next is queued, so that it never idles. */
#define NR_BATCHES		2
/* With the largest buffers, twice this many passes would overflow a tally. */
#define MAX_BATCH_PASSES	32

/* From one pass's seed to the next.  It is odd, so a seed comes back only after 2^32 passes. */
#define SEED_STEP		0x3c6ef373

struct device {
#define FUNCTION(name)	PFN_##name(name)
#include "load_functions.h"
#undef FUNCTION

	VkDevice handle;
	VkQueue queues[NR_BATCHES];
	u32 nr_queues, queue_family;
	VkPhysicalDeviceMemoryProperties memory;
	u64 heap_free[VK_MAX_MEMORY_HEAPS];	/* its size, if the driver does not say */
	u64 max_buffer_bytes;
};

/* Call a function of @device's that returns a VkResult, which must be VK_SUCCESS. */
#define MUST(device, function, ...)	insist((*(device)).function(__VA_ARGS__), #function)

/* The queues to take: up to @most of the first family with all of @has and none of @lacks. */
struct queue_choice {
	const char *name;
	VkQueueFlags has, lacks;
	u32 most;
};

struct buffer {
	VkBuffer handle;
	u32 memory_types;	/* that a buffer of its usage allows */
	u32 *words;		/* NULL unless it is mapped */
};

/* A compute shader with the bindings and push constants of load_shader.h. */
struct program {
	VkDescriptorType source;
	VkShaderStageFlags stages;
	VkDescriptorSetLayout set_layout;
	VkPipelineLayout layout;
	VkPipeline pipeline;
};

/* One submission. */
struct batch {
	const struct device *device;
	int number;		/* below NR_BATCHES */
	int queue;		/* its index in the device's */
	VkCommandBuffer commands;
	VkFence fence;
};

/* What was wrong in one submission. */
struct batch_errors {
	u32 wrong_words;
	bool wrong_checksum;
};

/* One kind of load.  A child does only one, so each keeps its objects in its own file. */
struct job {
	struct queue_choice queues;
	int max_batch_passes;
	/* Make the buffers and pipelines.  Returns the size of a pass. */
	struct load_size (*prepare)(const struct device *device);
	/* Add the next @count passes to a batch's command buffer. */
	void (*record)(const struct batch *batch, int count);
	/* Judge a batch that has finished. */
	struct batch_errors (*check)(const struct batch *batch);
};

/* With a fixed seed, what an earlier process left in memory could pass for the pattern. */
static inline u32 first_seed(void)
{
	return now_ns();
}

/* load_link.c */
void link_open(int fd);
void link_set_names(const char *device, const char *driver);
bool next_request(u64 *request, int flags);
void send_progress(void);
void send_ready(struct load_size pass, u64 pass_ns);
void send_result(struct load_run run);
void __printf(3, 4) __noreturn give_up(enum load_status status, const char *remedy,
				       const char *fmt, ...);

/* load_device.c */
void insist(VkResult result, const char *function);
void device_open(struct device *device, const char *pci_address, const struct queue_choice *queues);

/* load_objects.c */
int find_memory_type(const struct device *device, u32 allowed, VkMemoryPropertyFlags needed,
		     VkMemoryPropertyFlags liked);
VkDeviceMemory new_memory(const struct device *device, const VkMemoryRequirements *needs,
			  VkMemoryPropertyFlags needed, VkMemoryPropertyFlags liked);
struct buffer new_buffer(const struct device *device, u64 bytes, VkBufferUsageFlags usage,
			 VkMemoryPropertyFlags needed, VkMemoryPropertyFlags liked);
VkPipelineShaderStageCreateInfo new_stage(const struct device *device, VkShaderStageFlagBits stage,
					  const u32 *code, size_t size);
struct program new_program(const struct device *device, const u32 *code, size_t size,
			   VkDescriptorType source, VkShaderStageFlags stages);
VkDescriptorSet new_set(const struct device *device, const struct program *program);
void set_binding(const struct device *device, VkDescriptorSet set, int binding, VkBuffer buffer,
		 VkImageView image);
void record_barrier(const struct device *device, VkCommandBuffer commands,
		    VkPipelineStageFlags from, VkAccessFlags written, VkPipelineStageFlags to,
		    VkAccessFlags access);

/* load_tallies.c */
const struct buffer *tallies_prepare(const struct device *device);
void tally_begin(const struct batch *batch, const struct program *program);
void tally_begin_pass(const struct batch *batch, const struct program *program, VkDescriptorSet set,
		      u32 source_seed, u32 target_seed, u32 words);
void tally_end(const struct batch *batch);
struct batch_errors tally_check(const struct batch *batch);

/* load_compute.c, load_draw.c and load_copy.c */
extern const struct job compute_job, async_job, draw_job, copy_job;

#endif
