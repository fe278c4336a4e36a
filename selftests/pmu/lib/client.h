/* SPDX-License-Identifier: GPL-2.0 */
/* Processes that amdgpu knows, whose work is a load of the emulated GPU. */
#ifndef CLIENT_H
#define CLIENT_H

#include "gpu.h"

struct client {
	pid_t pid;
	u32 pasid;
};

__printf(1, 2) struct client client_start(const char *fmt, ...);
void client_stop(struct client client);
u64 client_truth(struct client client, const char *what);

#endif
