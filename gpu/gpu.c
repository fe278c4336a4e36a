// SPDX-License-Identifier: GPL-2.0
/* The life of a GPU: created once, then attached and detached as amdgpu binds and unbinds. */
#include <linux/slab.h>
#include <linux/string.h>

#include "gpu/gpu.h"

/* Make a GPU like @host's, at the same address.  The host is not attached yet. */
struct gl2_gpu *gl2_gpu_create(const struct gl2_host *host)
{
	struct gl2_gpu *gpu = kzalloc(sizeof(*gpu), GFP_KERNEL);

	if (!gpu)
		return NULL;

	strscpy(gpu->address, gl2_host_address(host), sizeof(gpu->address));
	gpu->chip = gl2_host_chip(host);
	raw_spin_lock_init(&gpu->lock);
	gl2_lease_init(gpu);
	gl2_owners_init(gpu);
	gl2_log_init(&gpu->log);
	return gpu;
}

/* The GPU must be detached, and have no clients. */
void gl2_gpu_destroy(struct gl2_gpu *gpu)
{
	gl2_lease_destroy(gpu);
	kfree(gpu);
}

/* Is @host the GPU that was attached before?  The clients' arrays are sized for that die. */
bool gl2_gpu_matches(const struct gl2_gpu *gpu, const struct gl2_host *host)
{
	return gpu->chip == gl2_host_chip(host) && !strcmp(gpu->address, gl2_host_address(host)) &&
	       gl2_same_die(&gpu->harvest.topology, gl2_host_topology(host));
}

bool gl2_gpu_attached_at(const struct gl2_gpu *gpu, const char *address)
{
	return gpu->lease.host && !strcmp(gpu->address, address);
}

static int check_positions(const struct gl2_host *host, struct gl2_reason *reason)
{
	const struct gl2_block_desc *descs = gl2_host_chip(host)->gen->blocks;
	unsigned int id;

	for (id = 0; id < GL2_NR_BLOCKS; id++)
		if (gl2_positions(gl2_host_topology(host), &descs[id]) > GL2_MAX_INSTANCES)
			return gl2_refuse(reason, "it has more than %d %s instances",
					  GL2_MAX_INSTANCES, gl2_block_names[id]);
	return 0;
}

/* Takes @host, even on failure.  Events that were left open count again. */
int gl2_gpu_attach(struct gl2_gpu *gpu, struct gl2_host *host, struct gl2_reason *reason)
{
	int err = check_positions(host, reason);
	struct gl2_client *client;
	unsigned long flags;

	if (err) {
		gl2_host_destroy(host);
		return err;
	}

	gl2_harvest_attach_unlocked(gpu, host);
	gl2_owners_attach(gpu, host);

	/* Firmware may change between two binds, so every test of the hardware is made again. */
	flags = gl2_lock(gpu);
	gl2_index_forget_tests(gpu);
	gl2_perfmon_forget_tests(gpu);
	list_for_each_entry(client, &gpu->lease.clients, node)
		client->ops->attached(client);
	gl2_unlock(gpu, flags);

	gl2_log_flush(gpu);
	gl2_lease_set_host_unlocked(gpu, host);
	return 0;
}

/* Put every register back and let go of the device.  Open events stay, and count nothing. */
void gl2_gpu_detach(struct gl2_gpu *gpu)
{
	struct gl2_host *host = gpu->lease.host;

	if (!host)
		return;
	gl2_lease_set_host_unlocked(gpu, NULL);
	gl2_clock_forget_tests(&gpu->clock);
	gl2_host_destroy(host);
}
