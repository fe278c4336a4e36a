// SPDX-License-Identifier: GPL-2.0
/* The remote end of QEMU's x-pci-proxy-dev, whose messages are in its mpqemu-link.h. */
#include "transport.h"

enum proxy_command {
	PROXY_SYNC_MEMORY,
	PROXY_REPLY,
	PROXY_CONFIG_WRITE,
	PROXY_CONFIG_READ,
	PROXY_BAR_WRITE,
	PROXY_BAR_READ,
	PROXY_SET_IRQFD,
	PROXY_RESET,
};

struct proxy_header {
	int command;
	u64 size;
};

union proxy_body {
	struct {
		u32 offset, value, size;
	} config;
	struct {
		u64 address, value;
		u32 size;
	} bar;
	struct {
		u64 address[MESSAGE_MAX_FDS], size[MESSAGE_MAX_FDS], offset[MESSAGE_MAX_FDS];
	} memory;
};

static u64 execute(struct gpu *gpu, int command, const union proxy_body *body,
		   const struct message_fds *fds)
{
	u64 offset;
	int bar;

	switch (command) {
	case PROXY_SYNC_MEMORY:
		ram_unmap(gpu, 0, ~0ULL);
		for (int i = 0; i < fds->count; i++)
			ram_map(gpu, body->memory.address[i], body->memory.size[i], fds->fd[i],
				body->memory.offset[i]);
		break;
	case PROXY_CONFIG_WRITE:
		pci_config_write(gpu, body->config.offset, body->config.size, body->config.value);
		break;
	case PROXY_CONFIG_READ:
		return pci_config_read(gpu, body->config.offset, body->config.size);
	case PROXY_BAR_WRITE:
		bar = pci_decode(gpu, body->bar.address, &offset);
		if (bar >= 0)
			gpu_bar_write(gpu, bar, offset, body->bar.size, body->bar.value);
		break;
	case PROXY_BAR_READ:
		bar = pci_decode(gpu, body->bar.address, &offset);
		return bar < 0 ? ~0ULL : gpu_bar_read(gpu, bar, offset, body->bar.size);
	}
	return 0;
}

static bool proxy_serve(struct gpu *gpu, int socket)
{
	struct {
		struct proxy_header header;
		u64 value;
	} reply = { { PROXY_REPLY, sizeof(reply.value) } };
	struct proxy_header header;
	struct message_fds fds;
	union proxy_body body;

	if (!message_receive(socket, &header, sizeof(header), &fds))
		return false;
	if (header.size > sizeof(body))
		die("QEMU sent a proxy message of %llu bytes", header.size);
	if (!message_receive(socket, &body, header.size, NULL))
		return false;

	reply.value = execute(gpu, header.command, &body, &fds);
	message_close_fds(&fds);
	if (header.command == PROXY_SYNC_MEMORY || header.command == PROXY_SET_IRQFD)
		return true;
	return message_send(socket, &reply, sizeof(reply), -1);
}

static char *proxy_device(int fd, int slot)
{
	return format("x-pci-proxy-dev,id=gpu%x,addr=%x.0,fd=%d", slot, slot, fd);
}

const struct transport proxy_transport = {
	.name = "proxy",
	.device = proxy_device,
	.serve = proxy_serve,
};
