// SPDX-License-Identifier: GPL-2.0
/* Whole messages, with descriptors, over a Unix stream socket. */
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "transport.h"

union fd_space {
	struct cmsghdr header;
	char bytes[CMSG_SPACE(MESSAGE_MAX_FDS * sizeof(int))];
};

/* @fds may be NULL where none can come. */
bool message_receive(int socket, void *data, size_t size, struct message_fds *fds)
{
	struct iovec iov = { data, size };
	union fd_space space;
	struct msghdr msg = {
		.msg_iov = &iov,
		.msg_iovlen = 1,
		.msg_control = &space,
		.msg_controllen = fds ? sizeof(space) : 0,
	};

	if (size && recvmsg(socket, &msg, MSG_WAITALL) != (ssize_t)size)
		return false;
	if (fds) {
		struct cmsghdr *header = CMSG_FIRSTHDR(&msg);

		fds->count = header ? (header->cmsg_len - CMSG_LEN(0)) / sizeof(int) : 0;
		if (header)
			memcpy(fds->fd, CMSG_DATA(header), fds->count * sizeof(int));
	}
	return true;
}

/* The message carries @fd, unless @fd is negative. */
bool message_send(int socket, const void *data, size_t size, int fd)
{
	struct iovec iov = { (void *)data, size };
	struct msghdr msg = { .msg_iov = &iov, .msg_iovlen = 1 };
	union fd_space space = { .bytes = {} };

	if (fd >= 0) {
		space.header.cmsg_len = CMSG_LEN(sizeof(fd));
		space.header.cmsg_level = SOL_SOCKET;
		space.header.cmsg_type = SCM_RIGHTS;
		memcpy(CMSG_DATA(&space.header), &fd, sizeof(fd));
		msg.msg_control = &space;
		msg.msg_controllen = CMSG_SPACE(sizeof(fd));
	}
	return sendmsg(socket, &msg, MSG_NOSIGNAL) == (ssize_t)size;
}

void message_close_fds(struct message_fds *fds)
{
	while (fds->count)
		close(fds->fd[--fds->count]);
}
