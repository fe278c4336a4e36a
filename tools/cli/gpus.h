/* SPDX-License-Identifier: GPL-2.0 */
/* Finding the machine's GPUs, and making a failure of the library fatal. */
#ifndef GPUS_H
#define GPUS_H

#include <amdgpu-gl2.h>

#include "util.h"

#define PMU_PREFIX	"amdgpu_gl2_"
#define PCI_DEVICES	"/sys/bus/pci/devices"
#define LEVEL_FILE	"power_dpm_force_performance_level"

#define MAX_GPUS	32

/* The list owns its GPUs. */
struct gpus {
	int count;
	struct gl2_gpu *gpu[MAX_GPUS];
};

void gpus_scan(struct gpus *gpus);
void gpus_drop(struct gpus *gpus, int n);
void gpus_close(struct gpus *gpus);

bool gpu_is_asleep(const char *address);
int ok_or_die(int result);

#endif
