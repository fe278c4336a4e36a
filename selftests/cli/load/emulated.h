/* SPDX-License-Identifier: GPL-2.0 */
/* An emulated GPU, as the stand-in for Vulkan sees it. */
#ifndef EMULATED_H
#define EMULATED_H

#include "drm_client.h"
#include "util.h"

#define MAX_GPUS	8
#define MIB		BIT(20)

struct gpu {
	char address[16];
	char node[32];		/* the render node's path */
	char chip[32];
	u64 vram_bytes;
	int node_fd;
	struct drm_submitter client;	/* its PASID is 0 on the host, which has no amdgpu */
	char owner[WORD_MAX];		/* of the loads, as the emulated GPU takes it */
	u64 resets;	/* when it was opened */
};

int gpus_find(struct gpu gpus[MAX_GPUS]);
bool gpu_open(struct gpu *gpu);
bool gpu_run(struct gpu *gpu, const char *load, u64 ms);
bool gpu_was_reset(struct gpu *gpu);
bool gpu_is_counting(struct gpu *gpu);

#endif
