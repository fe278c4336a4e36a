/* SPDX-License-Identifier: GPL-2.0 */
/* The GPUs that have a PMU, as sysfs describes them.  Nothing here wakes one. */
#ifndef GPU_H
#define GPU_H

#include "util.h"

#define PMU_DEVICES	"/sys/bus/event_source/devices"
#define PMU_PREFIX	"amdgpu_gl2_"
#define PCI_DEVICES	"/sys/bus/pci/devices"
#define LEVEL_FILE	"power_dpm_force_performance_level"

#define MAX_GPUS	32
#define MAX_INSTANCES	128
#define WORD_MAX	24

/* The values of format/block. */
enum block_id {
	BLOCK_GL2C,
	BLOCK_GRBM,
	BLOCK_SQ,
	BLOCK_SQG,
	BLOCK_GL2A,
	BLOCK_GL1C,
	BLOCK_TCP,
	BLOCK_TA,
	NR_BLOCKS,
	BLOCK_COMPUTED = 255
};

enum generation { GFX11, GFX12, NR_GENERATIONS };

struct block {
	int counters;
	int instances;			/* 0 while the driver does not know */
	int position[MAX_INSTANCES];	/* of each instance; harvested ones leave gaps */
};

struct gpu {
	char dir[TEXT_MAX];
	int number, type, cpu;
	char address[WORD_MAX], chip[WORD_MAX], select_map[WORD_MAX];
	enum generation generation;
	struct block block[NR_BLOCKS];
};

extern const char *const block_names[NR_BLOCKS];
extern const char *const generation_names[NR_GENERATIONS];

bool gpu_load(struct gpu *gpu, const char *dir);
bool gpu_reload(struct gpu *gpu);
int gpus_scan(struct gpu *gpus);

void gpu_status(const struct gpu *gpu, char *word);
bool status_is_fault(const char *word);
const char *gpu_explain(const struct gpu *gpu, int error);

#endif
