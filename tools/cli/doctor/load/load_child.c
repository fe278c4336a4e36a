// SPDX-License-Identifier: GPL-2.0
/* The load's child: warm up, and then cut each run that the parent asks for into batches. */
#include <sys/socket.h>

#include "load_vulkan.h"

/* Far below amdgpu's job timeout, and short enough for a desktop to stay usable. */
#define BATCH_MS	10

/* Each round is timed by the one before, while the GPU's clocks rise. */
static const int warm_up_ms[] = { 0, 0, 50, 100 };

static const struct job *const jobs[] = {
	[LOAD_COMPUTE] = &compute_job, [LOAD_ASYNC] = &async_job, [LOAD_DRAW] = &draw_job,
	[LOAD_COPY] = &copy_job,
};

static const struct job *job;
static struct batch batches[NR_BATCHES];
static u64 pass_ns;

static void make_batches(const struct device *device)
{
	const VkCommandPoolCreateInfo pool = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
		.flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
		.queueFamilyIndex = device->queue_family,
	};
	VkCommandBufferAllocateInfo info = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
		.level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
		.commandBufferCount = 1,
	};
	const VkFenceCreateInfo fence = { .sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO };

	MUST(device, vkCreateCommandPool, device->handle, &pool, NULL, &info.commandPool);
	for (int i = 0; i < NR_BATCHES; i++) {
		struct batch *batch = &batches[i];

		*batch = (struct batch){ device, i, i % device->nr_queues };
		MUST(device, vkAllocateCommandBuffers, device->handle, &info, &batch->commands);
		MUST(device, vkCreateFence, device->handle, &fence, NULL, &batch->fence);
	}
}

/* Queue the next @count passes.  @batch must not be in flight. */
static void batch_submit(const struct batch *batch, int count)
{
	const struct device *device = batch->device;
	const VkCommandBufferBeginInfo begin = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
		.flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
	};
	const VkSubmitInfo submit = {
		.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
		.commandBufferCount = 1,
		.pCommandBuffers = &batch->commands,
	};

	MUST(device, vkBeginCommandBuffer, batch->commands, &begin);
	job->record(batch, count);
	MUST(device, vkEndCommandBuffer, batch->commands);
	MUST(device, vkQueueSubmit, device->queues[batch->queue], 1, &submit, batch->fence);
}

static struct batch_errors batch_finish(const struct batch *batch)
{
	const struct device *device = batch->device;

	MUST(device, vkWaitForFences, device->handle, 1, &batch->fence, VK_TRUE,
	     LOAD_HANG_MS * NSEC_PER_MSEC);
	MUST(device, vkResetFences, device->handle, 1, &batch->fence);
	return job->check(batch);
}

static u64 passes_in(int ms)
{
	return ms * NSEC_PER_MSEC / pass_ns ?: 1;
}

/* Run @wanted passes, or fewer if the parent says so. */
static struct load_run run(u64 wanted)
{
	u64 most = min_u64(passes_in(BATCH_MS), job->max_batch_passes);
	u64 start = now_ns(), reported = start, submitted = 0, finished = 0, request;
	struct load_run done = {};

	do {
		struct batch_errors errors;

		while (done.passes < wanted && submitted - finished < NR_BATCHES) {
			int count = min_u64(wanted - done.passes, most);

			batch_submit(&batches[submitted++ % NR_BATCHES], count);
			done.passes += count;
		}
		errors = batch_finish(&batches[finished++ % NR_BATCHES]);
		done.wrong_words += errors.wrong_words;
		done.wrong_checksums += errors.wrong_checksum;
		done.ns = now_ns() - start;

		if (next_request(&request, MSG_DONTWAIT))
			wanted = done.passes;
		if (now_ns() - reported >= LOAD_REPORT_MS * NSEC_PER_MSEC) {
			send_progress();
			reported = now_ns();
		}
	} while (done.passes < wanted || finished < submitted);
	return done;
}

static void warm_up(const struct device *device)
{
	/* A queue's very first pass may have no pattern to read. */
	pass_ns = NEVER;
	run(device->nr_queues);

	for (int i = 0; i < ARRAY_SIZE(warm_up_ms); i++) {
		struct load_run done = run(passes_in(warm_up_ms[i]));

		if (done.wrong_words || done.wrong_checksums)
			give_up(LOAD_FAILED, "undo any overclocking, and " LOAD_REMEDY_DMESG,
				"the load's results were wrong in its warm-up: %llu wrong words, %llu wrong checksums",
				done.wrong_words, done.wrong_checksums);
		pass_ns = done.ns / done.passes ?: 1;
	}
}

void load_serve(int fd, const char *pci_address, enum load_kind kind)
{
	struct device device = {};
	struct load_size pass;
	u64 request;

	link_open(fd);
	job = jobs[kind];
	device_open(&device, pci_address, &job->queues);
	/* If the GPU hangs from here on, the parent knows its name. */
	send_progress();
	pass = job->prepare(&device);
	make_batches(&device);
	warm_up(&device);
	send_ready(pass, pass_ns);

	for (;;) {
		/* A run may have ended by itself before it could be cut short. */
		if (!next_request(&request, 0) || request == LOAD_CUT_SHORT)
			continue;
		send_result(run(request));
	}
}
