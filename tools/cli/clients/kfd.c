// SPDX-License-Identifier: GPL-2.0
/*
 * ROCm's work goes past the kernel, so no file has its time: a queue is the only sign of it.
 * KFD's cu_occupancy is left alone, as it reads registers, and only those of gfx9.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "kfd.h"

#define KFD	"/sys/class/kfd/kfd"

void kfd_list_processes(struct numbers *pids)
{
	numbers_list(pids, AT_FDCWD, KFD "/proc");
}

/* A node's location_id has the PCI bus in bits 8-15, the device in 3-7 and the function in 0-2. */
static bool node_is_at(int node, const char *address)
{
	unsigned int domain = 0, location = 0;
	char text[TEXT_MAX];
	FILE *file;

	format_to(text, sizeof(text), KFD "/topology/nodes/%d/properties", node);
	file = fopen(text, "re");
	if (!file)
		return false;
	while (fgets(text, sizeof(text), file)) {
		if (starts_with(text, "domain "))
			domain = atoi(strchr(text, ' '));
		if (starts_with(text, "location_id "))
			location = atoi(strchr(text, ' '));
	}
	fclose(file);
	format_to(text, sizeof(text), "%04x:%02x:%02x.%u", domain, location >> 8,
		  location >> 3 & 0x1f, location & 7);
	return !strcmp(text, address);
}

/* KFD's number for the GPU at a PCI address; or 0. */
long kfd_gpu_id(const char *address)
{
	struct numbers nodes;
	long id = 0;

	numbers_list(&nodes, AT_FDCWD, KFD "/topology/nodes");
	for (int i = 0; i < nodes.count && !id; i++)
		if (node_is_at(nodes.of[i], address))
			id = read_number(0, KFD "/topology/nodes/%d/gpu_id", nodes.of[i]);
	free(nodes.of);
	return id;
}

int kfd_count_queues(pid_t pid, long gpu_id)
{
	struct numbers queues;
	char path[TEXT_MAX];
	int count = 0;

	format_to(path, sizeof(path), KFD "/proc/%d/queues", pid);
	numbers_list(&queues, AT_FDCWD, path);
	for (int i = 0; i < queues.count; i++)
		count += read_number(-1, "%s/%d/gpuid", path, queues.of[i]) == gpu_id;
	free(queues.of);
	return count;
}

/* In bytes. */
u64 kfd_vram(pid_t pid, long gpu_id)
{
	return read_number(0, KFD "/proc/%d/vram_%ld", pid, gpu_id);
}
