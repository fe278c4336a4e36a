/* SPDX-License-Identifier: GPL-2.0 */
/* QEMU and the GPUs that are plugged into it. */
#ifndef MACHINE_H
#define MACHINE_H

#include "transport.h"

#define MAX_GPUS	8
#define FIRST_SLOT	0x10

struct machine {
	const struct transport *transport;
	struct gpu *gpus[MAX_GPUS];
	int count;
};

int machine_run(const struct machine *machine, char **command, int words);

#endif
