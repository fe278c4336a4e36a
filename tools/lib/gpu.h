/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A GPU's PMU, as sysfs describes it. */
#ifndef GPU_H
#define GPU_H

#include "catalog.h"

#define PATH_SIZE	256
#define CUS_PER_WGP	2
#define SIMDS_PER_CU	2
#define LARGEST_PID	((1 << 22) - 1)

/* The library holds a config in the layout of hw/events.h, until it opens the event. */
#define CONFIG(block, event) \
	(FIELD_PREP(GL2_CONFIG_BLOCK, block) | FIELD_PREP(GL2_CONFIG_EVENT, event))
#define CONFIG_LOST_NS	CONFIG(GL2_BLOCK_COMPUTED, 0)

struct block {
	struct gl2_block_info info;
	const struct gl2_block_desc *desc;	/* NULL if only the loaded module knows the block */
};

/* A file of format/: where a field lies in perf_event_attr's config, config1 or config2. */
enum field_id {
	FIELD_EVENT, FIELD_BLOCK, FIELD_INSTANCES, FIELD_INSTANCES_HI, FIELD_PID, FIELD_ANY_BLOCK,
	NR_FIELDS
};

struct field {
	int word;
	u64 mask;
};

/* The struct owns no memory, so assignment copies it. */
struct gl2_gpu {
	char path[PATH_SIZE];
	int number, type, cpu;
	char address[GL2_WORD_SIZE], chip[GL2_WORD_SIZE], select_map[GL2_WORD_SIZE];
	enum generation generation;
	struct gl2_catalog catalog;
	int nr_cus;
	struct field field[NR_FIELDS];

	u64 blocks;		/* those in caps/ */
	u64 empty_blocks;	/* known to have no instance */
	u64 polled_blocks;	/* with 32-bit counters, which the module polls */
	u64 stopped_blocks;	/* that the module stops for a moment to read them */
	u64 shader_blocks;	/* busy while shaders run, where others follow memory traffic */
	u64 filterable_blocks;	/* whose events take a process; none in an older module */
	struct block block[GL2_BLOCK_LIMIT];
};

bool __printf(4, 5) gpu_read_file(const struct gl2_gpu *gpu, char *line, size_t size,
				  const char *name_fmt, ...);
int gpu_list_files(const struct gl2_gpu *gpu, const char *dir,
		   int (*fn)(const char *name, void *arg), void *arg);
int gpu_read_config(const struct gl2_gpu *gpu, const char *event, u64 *config);
int gpu_refresh(struct gl2_gpu *gpu);
u64 gpu_closed_windows(const struct gl2_gpu *gpu);
bool gpu_starts_late(const struct gl2_gpu *gpu);

#endif
