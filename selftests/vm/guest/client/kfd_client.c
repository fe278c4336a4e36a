// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/kfd_ioctl.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "kfd_client.h"

#define NODES		"/sys/class/kfd/kfd/topology/nodes/"
#define PAGE_BYTES	4096
/* KFD wants the ring and each of its pointers in a buffer of its own. */
#define RING		0x100000000ULL
#define READ_POINTER	(RING + PAGE_BYTES)
#define WRITE_POINTER	(RING + 2 * PAGE_BYTES)

/* The number on the first line that fits @format, or 0. */
static __attribute((format(scanf, 3, 0))) unsigned int
node_number(const char *node, const char *name, const char *format)
{
	unsigned int number = 0;
	char line[256];
	FILE *file;

	snprintf(line, sizeof(line), "%s/%s", node, name);
	file = fopen(line, "re");
	if (!file)
		return 0;
	while (fgets(line, sizeof(line), file) && sscanf(line, format, &number) != 1)
		continue;
	fclose(file);
	return number;
}

/* KFD's number for the GPU, or 0 if it has skipped it. */
static __u32 find_gpu_id(int render_fd)
{
	struct stat render_node;
	__u32 id = 0;
	glob_t nodes;

	if (fstat(render_fd, &render_node) || glob(NODES "*", 0, NULL, &nodes))
		return 0;
	for (char **node = nodes.gl_pathv; *node; node++)
		if (node_number(*node, "properties", "drm_render_minor %u") ==
		    minor(render_node.st_rdev))
			id = node_number(*node, "gpu_id", "%u");
	globfree(&nodes);
	return id;
}

static int map_page(int kfd, __u32 gpu_id, __u64 address)
{
	struct kfd_ioctl_alloc_memory_of_gpu_args page = {
		.va_addr = address,
		.size = PAGE_BYTES,
		.gpu_id = gpu_id,
		.flags = KFD_IOC_ALLOC_MEM_FLAGS_GTT | KFD_IOC_ALLOC_MEM_FLAGS_WRITABLE,
	};
	struct kfd_ioctl_map_memory_to_gpu_args map = {
		.device_ids_array_ptr = (uintptr_t)&gpu_id,
		.n_devices = 1,
	};

	if (ioctl(kfd, AMDKFD_IOC_ALLOC_MEMORY_OF_GPU, &page))
		return -1;
	map.handle = page.handle;
	return ioctl(kfd, AMDKFD_IOC_MAP_MEMORY_TO_GPU, &map);
}

/*
 * Hands the render node's address space to KFD until the process exits. Returns 0 or a negative
 * errno. The queue is SDMA's, which unlike a compute queue needs no area to save waves in.
 */
int kfd_client_open(int render_fd)
{
	__u32 gpu_id = find_gpu_id(render_fd);
	struct kfd_ioctl_acquire_vm_args acquire = { .drm_fd = render_fd, .gpu_id = gpu_id };
	struct kfd_ioctl_create_queue_args queue = {
		.gpu_id = gpu_id,
		.queue_type = KFD_IOC_QUEUE_TYPE_SDMA,
		.queue_percentage = KFD_MAX_QUEUE_PERCENTAGE,
		.ring_base_address = RING,
		.ring_size = PAGE_BYTES,
		.read_pointer_address = READ_POINTER,
		.write_pointer_address = WRITE_POINTER,
	};
	int kfd;

	if (!gpu_id)
		return -ENODEV;
	kfd = open("/dev/kfd", O_RDWR | O_CLOEXEC);
	if (kfd < 0 || ioctl(kfd, AMDKFD_IOC_ACQUIRE_VM, &acquire) || map_page(kfd, gpu_id, RING) ||
	    map_page(kfd, gpu_id, READ_POINTER) || map_page(kfd, gpu_id, WRITE_POINTER) ||
	    ioctl(kfd, AMDKFD_IOC_CREATE_QUEUE, &queue))
		return -errno;
	return 0;
}
