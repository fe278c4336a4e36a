// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <libdrm/amdgpu_drm.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "drm_client.h"

#define BUFFER_BYTES	4096
#define BUFFER_ADDRESS	0x100000000ULL
#define JOB_DWORDS	8
#define PM4_FILLER	0xffff1000

static int call(int fd, unsigned long request, void *args)
{
	while (ioctl(fd, request, args))
		if (errno != EINTR)
			return -errno;
	return 0;
}

/* The PASID of the address space that amdgpu made when the render node was opened. */
int drm_client_pasid(int fd)
{
	int pasid = -ENODATA;
	char line[128];
	FILE *info;

	snprintf(line, sizeof(line), "/proc/self/fdinfo/%d", fd);
	info = fopen(line, "re");
	if (!info)
		return -errno;
	while (fgets(line, sizeof(line), info))
		if (sscanf(line, "pasid: %d", &pasid) == 1)
			break;
	fclose(info);
	return pasid;
}

static int new_context(struct drm_submitter *client)
{
	union drm_amdgpu_ctx args = { .in.op = AMDGPU_CTX_OP_ALLOC_CTX };
	int error = call(client->fd, DRM_IOCTL_AMDGPU_CTX, &args);

	client->context = args.out.alloc.ctx_id;
	client->last_job = 0;
	return error;
}

static int write_job(const struct drm_submitter *client)
{
	union drm_amdgpu_gem_mmap args = { .in.handle = client->buffer };
	int error = call(client->fd, DRM_IOCTL_AMDGPU_GEM_MMAP, &args);
	__u32 *job;

	if (error)
		return error;
	job = mmap(NULL, BUFFER_BYTES, PROT_WRITE, MAP_SHARED, client->fd, args.out.addr_ptr);
	if (job == MAP_FAILED)
		return -errno;
	for (int i = 0; i < JOB_DWORDS; i++)
		job[i] = PM4_FILLER;
	munmap(job, BUFFER_BYTES);
	return 0;
}

/* A buffer that is always valid in its address space needs no list in each job. */
static int new_buffer(struct drm_submitter *client)
{
	union drm_amdgpu_gem_create create = {
		.in.bo_size = BUFFER_BYTES,
		.in.alignment = BUFFER_BYTES,
		.in.domains = AMDGPU_GEM_DOMAIN_GTT,
		.in.domain_flags = AMDGPU_GEM_CREATE_VM_ALWAYS_VALID,
	};
	struct drm_amdgpu_gem_va map = {
		.operation = AMDGPU_VA_OP_MAP,
		.flags = AMDGPU_VM_PAGE_READABLE | AMDGPU_VM_PAGE_EXECUTABLE,
		.va_address = BUFFER_ADDRESS,
		.map_size = BUFFER_BYTES,
	};
	int error = call(client->fd, DRM_IOCTL_AMDGPU_GEM_CREATE, &create);

	client->buffer = create.out.handle;
	map.handle = client->buffer;
	return error ?: call(client->fd, DRM_IOCTL_AMDGPU_GEM_VA, &map) ?: write_job(client);
}

int drm_client_open(struct drm_submitter *client, int fd)
{
	int pasid = drm_client_pasid(fd);

	if (pasid < 0)
		return pasid;
	*client = (struct drm_submitter){ .fd = fd, .pasid = pasid };
	return new_context(client) ?: new_buffer(client);
}

static int submit(struct drm_submitter *client)
{
	struct drm_amdgpu_cs_chunk_ib job = {
		.va_start = BUFFER_ADDRESS,
		.ib_bytes = JOB_DWORDS * sizeof(__u32),
		.ip_type = AMDGPU_HW_IP_GFX,
	};
	struct drm_amdgpu_cs_chunk chunk = {
		.chunk_id = AMDGPU_CHUNK_ID_IB,
		.length_dw = sizeof(job) / sizeof(__u32),
		.chunk_data = (uintptr_t)&job,
	};
	__u64 chunks[] = { (uintptr_t)&chunk };
	union drm_amdgpu_cs args = {
		.in = { .ctx_id = client->context, .num_chunks = 1, .chunks = (uintptr_t)chunks },
	};
	int error = call(client->fd, DRM_IOCTL_AMDGPU_CS, &args);

	if (!error)
		client->last_job = args.out.handle;
	return error;
}

/* Queue one job on the graphics ring. A context that a reset has spoilt is replaced. */
int drm_client_submit(struct drm_submitter *client)
{
	int error = submit(client);

	return error == -ECANCELED ? new_context(client) ?: submit(client) : error;
}

/* Has amdgpu seen the last job end, well or badly? */
bool drm_client_idle(const struct drm_submitter *client)
{
	union drm_amdgpu_wait_cs args = {
		.in = {
			.handle = client->last_job,
			.ip_type = AMDGPU_HW_IP_GFX,
			.ctx_id = client->context,
		},
	};

	return !client->last_job || call(client->fd, DRM_IOCTL_AMDGPU_WAIT_CS, &args) ||
	       !args.out.status;
}
