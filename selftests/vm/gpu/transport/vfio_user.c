// SPDX-License-Identifier: GPL-2.0
/* A vfio-user server with only the messages that QEMU needs. VRAM is shared, not trapped. */
#include <errno.h>
#include <linux/vfio.h>
#include <string.h>

#include "transport.h"

enum vfio_user_command {
	USER_VERSION = 1,
	USER_DMA_MAP = 2,
	USER_DMA_UNMAP = 3,
	USER_DEVICE_INFO = 4,
	USER_REGION_INFO = 5,
	USER_IRQ_INFO = 7,
	USER_SET_IRQS = 8,
	USER_REGION_READ = 9,
	USER_REGION_WRITE = 10,
	USER_RESET = 13,
};

#define FLAG_REPLY	BIT(0)
#define FLAG_NO_REPLY	BIT(4)
#define FLAG_ERROR	BIT(5)

#define MAX_PAYLOAD	4096
#define CAPABILITIES	"{\"capabilities\":{\"max_msg_fds\":8}}"

struct user_header {
	u16 id, command;
	u32 size, flags, error;
};

struct region_access {
	u64 offset;
	u32 region, count;
	u8 data[MAX_PAYLOAD];
};

union user_body {
	struct {
		u16 major, minor;
		char json[sizeof(CAPABILITIES)];
	} version;
	struct {
		u32 argsz, flags;
		u64 offset, address, size;
	} map;
	struct {
		u32 argsz, flags;
		u64 address, size;
	} unmap;
	struct {
		u32 argsz, flags, regions, irqs;
	} device;
	struct vfio_region_info region;
	struct vfio_irq_info irq;
	struct region_access access;
};

static u64 region_size(u32 region)
{
	if (region == VFIO_PCI_CONFIG_REGION_INDEX)
		return CONFIG_SIZE;
	return region < NR_BARS ? bar_size[region] : 0;
}

static int region_read(struct gpu *gpu, struct region_access *access)
{
	u64 value;

	if (access->region == VFIO_PCI_CONFIG_REGION_INDEX) {
		memcpy(access->data, (u8 *)gpu->config + access->offset, access->count);
	} else if (access->count <= sizeof(value)) {
		value = gpu_bar_read(gpu, access->region, access->offset, access->count);
		memcpy(access->data, &value, access->count);
	} else {
		return -EINVAL;
	}
	return offsetof(struct region_access, data) + access->count;
}

static int region_write(struct gpu *gpu, const struct region_access *access)
{
	u64 value = 0;

	if (access->count > sizeof(value))
		return -EINVAL;
	memcpy(&value, access->data, access->count);
	if (access->region == VFIO_PCI_CONFIG_REGION_INDEX)
		pci_config_write(gpu, access->offset, access->count, value);
	else
		gpu_bar_write(gpu, access->region, access->offset, access->count, value);
	return offsetof(struct region_access, data);
}

static int describe_region(struct vfio_region_info *info)
{
	*info = (struct vfio_region_info) {
		.argsz = sizeof(*info),
		.index = info->index,
		.size = region_size(info->index),
	};
	if (info->size)
		info->flags = VFIO_REGION_INFO_FLAG_READ | VFIO_REGION_INFO_FLAG_WRITE;
	if (info->index == BAR_VRAM)
		info->flags |= VFIO_REGION_INFO_FLAG_MMAP;
	return sizeof(*info);
}

/* Turns @body into the reply's body, and returns that body's size or a negative errno. */
static int execute(struct gpu *gpu, int command, union user_body *body,
		   const struct message_fds *fds)
{
	struct region_access *access = &body->access;

	switch (command) {
	case USER_VERSION:
		memcpy(body->version.json, CAPABILITIES, sizeof(CAPABILITIES));
		return offsetof(union user_body, version.json) + sizeof(CAPABILITIES);
	case USER_DMA_MAP:
		if (fds->count)
			ram_map(gpu, body->map.address, body->map.size, fds->fd[0],
				body->map.offset);
		return 0;
	case USER_DMA_UNMAP:
		ram_unmap(gpu, body->unmap.address, body->unmap.size ?: ~0ULL);
		return sizeof(body->unmap);
	case USER_DEVICE_INFO:
		body->device.argsz = sizeof(body->device);
		body->device.flags = VFIO_DEVICE_FLAGS_PCI | VFIO_DEVICE_FLAGS_RESET;
		body->device.regions = VFIO_PCI_NUM_REGIONS;
		body->device.irqs = VFIO_PCI_NUM_IRQS;
		return sizeof(body->device);
	case USER_REGION_INFO:
		return describe_region(&body->region);
	case USER_IRQ_INFO:
		/* INTx exists but never fires. */
		body->irq.flags = VFIO_IRQ_INFO_EVENTFD;
		body->irq.count = body->irq.index == VFIO_PCI_INTX_IRQ_INDEX;
		return sizeof(body->irq);
	case USER_REGION_READ:
	case USER_REGION_WRITE:
		if (access->offset >= region_size(access->region) ||
		    access->offset + access->count > region_size(access->region))
			return -EINVAL;
		return command == USER_REGION_READ ? region_read(gpu, access) :
						     region_write(gpu, access);
	case USER_SET_IRQS:
	case USER_RESET:
		return 0;
	}
	return -ENOTSUP;
}

static bool vfio_user_serve(struct gpu *gpu, int socket)
{
	struct {
		struct user_header header;
		union user_body body;
	} msg;
	struct user_header *header = &msg.header;
	struct message_fds fds;
	bool shares_vram;
	int result;

	if (!message_receive(socket, header, sizeof(*header), &fds))
		return false;
	if (header->size < sizeof(*header) || header->size > sizeof(msg))
		die("QEMU sent a vfio-user message of %u bytes", header->size);
	if (!message_receive(socket, &msg.body, header->size - sizeof(*header), NULL))
		return false;

	result = execute(gpu, header->command, &msg.body, &fds);
	message_close_fds(&fds);
	if (header->flags & FLAG_NO_REPLY)
		return true;

	header->flags = FLAG_REPLY | (result < 0 ? FLAG_ERROR : 0);
	header->error = result < 0 ? -result : 0;
	header->size = sizeof(*header) + (result < 0 ? 0 : result);
	shares_vram = header->command == USER_REGION_INFO && msg.body.region.index == BAR_VRAM;
	return message_send(socket, &msg, header->size, shares_vram ? gpu->vram_fd : -1);
}

static char *vfio_user_device(int fd, int slot)
{
	return format("{'driver':'vfio-user-pci','addr':'%x.0','socket':{'type':'fd','str':'%d'}}",
		      slot, fd);
}

const struct transport vfio_user_transport = {
	.name = "vfio-user",
	.device = vfio_user_device,
	.serve = vfio_user_serve,
};
