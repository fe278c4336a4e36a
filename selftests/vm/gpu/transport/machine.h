/* SPDX-License-Identifier: GPL-2.0 */
/* QEMU and the GPUs that are plugged into it. */
#ifndef MACHINE_H
#define MACHINE_H

#include "transport.h"

/* The BARs of one more would not fit below 4 GiB on microvm. */
#define MAX_GPUS	7
#define FIRST_SLOT	0x10

struct machine {
	const struct transport *transport;
	struct gpu *gpus[MAX_GPUS];
	int count;
};

int machine_run(const struct machine *machine, char **command, int words);

#endif
