/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_HARVEST_H
#define GL2_HARVEST_H

#include "binding/binding.h"

struct gl2_gpu;

/**
 * struct gl2_harvest - the die, and what is fused off
 * @topology: until the harvest registers have been read, the most that the die can have
 * @version: rises whenever @topology is set
 * @readable: whether the harvest registers gave sense; GL2_UNTESTED until they are read
 */
struct gl2_harvest {
	struct gl2_topology topology;
	unsigned int version;
	enum gl2_answer readable;
};

void gl2_harvest_attach_unlocked(struct gl2_gpu *gpu, struct gl2_host *host);
int gl2_harvest_read(struct gl2_gpu *gpu);
bool gl2_gpu_instances(struct gl2_gpu *gpu, enum gl2_block_id id, unsigned long *present);

#endif
