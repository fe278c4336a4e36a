/* SPDX-License-Identifier: GPL-2.0 */
/* The peak bandwidth of a GPU's memory. */
#ifndef PEAK_H
#define PEAK_H

#include "gpus.h"

struct drm_amdgpu_info_device;

struct peak {
	double bandwidth;	/* in GB/s; 0 if unknown */
	char source[TEXT_MAX];	/* the memory, "--peak", or why the peak is unknown */
	bool asleep;		/* that is why, so ask again when the GPU is awake */
};

void peak_of_memory(struct peak *peak, const struct drm_amdgpu_info_device *info, const char *chip);
void peak_find(struct peak *peak, const struct gl2_gpu *gpu, double given);

#endif
