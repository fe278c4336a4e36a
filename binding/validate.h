/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_VALIDATE_H
#define GL2_VALIDATE_H

#include <linux/types.h>

#include "binding/offsets.h"
#include "hw/topology.h"

/**
 * struct gl2_amdgpu - one GPU, as amdgpu sees it
 * @offsets: of the amdgpu that drives the GPU
 * @adev: the GPU's struct amdgpu_device
 * @reset_domain: the GPU's struct amdgpu_reset_domain
 * @gc_version: of the graphics core, as GL2_GC_VERSION()
 * @base: where the register segments start, in dwords
 * @topology: the die
 */
struct gl2_amdgpu {
	const struct gl2_offsets *offsets;
	void *adev;
	void *reset_domain;
	u32 gc_version;
	u32 base[GL2_SEGMENTS];
	struct gl2_topology topology;
};

int gl2_validate_identity(struct gl2_amdgpu *gpu, const struct gl2_offsets *offsets,
			  const void *pdev, void *drvdata, struct gl2_reason *reason);
int gl2_validate_hardware(struct gl2_amdgpu *gpu, u64 bar_size, struct gl2_reason *reason);

#endif
