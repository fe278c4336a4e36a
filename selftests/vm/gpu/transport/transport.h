/* SPDX-License-Identifier: GPL-2.0 */
/* How QEMU forwards a PCI device's accesses to this process. */
#ifndef TRANSPORT_H
#define TRANSPORT_H

#include "../gpu.h"

#define MESSAGE_MAX_FDS	8

struct transport {
	const char *name;
	/* The argument of QEMU's -device, given the socket that QEMU inherits. */
	char *(*device)(int fd, int slot);
	/* Answer one message. Returns false once QEMU has hung up. */
	bool (*serve)(struct gpu *gpu, int socket);
};

/* Descriptors that came with a message. */
struct message_fds {
	int count;
	int fd[MESSAGE_MAX_FDS];
};

/* proxy.c, vfio_user.c */
extern const struct transport proxy_transport, vfio_user_transport;

/* message.c */
bool message_receive(int socket, void *data, size_t size, struct message_fds *fds);
bool message_send(int socket, const void *data, size_t size, int fd);
void message_close_fds(struct message_fds *fds);

#endif
