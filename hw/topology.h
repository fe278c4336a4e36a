/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef GL2_TOPOLOGY_H
#define GL2_TOPOLOGY_H

#include "hw/chips.h"

#define GL2_MAX_ENGINES		8
#define GL2_MAX_ARRAYS		2
#define GL2_MAX_WGPS		8	/* the bits of a u8 */
#define GL2_MAX_GL2CS		32
#define GL2_MAX_GL2AS		16
#define GL2_MAX_BACKENDS	32	/* the bits of a u32 */
#define GL2_MAX_SDMAS		2

/**
 * struct gl2_topology - the die, and what is fused off
 * @engines: shader engines
 * @arrays: shader arrays in an engine
 * @wgps: workgroup processors in an array
 * @gl2cs: GL2C instances
 * @gl2as: GL2A instances, or 0 if amdgpu does not say
 * @backends: render backends in an array, or 0 if amdgpu does not say
 * @sdmas: copy engines, or 0 if amdgpu does not say
 * @has_athub: ATHUB's registers are within reach, and have the layout that we know
 * @gl2c_fused: a mask of the GL2C instances that are fused off
 * @live_backends: a mask of the render backends that are not
 * @live_wgps: for each array, a mask of the WGPs that are not
 */
struct gl2_topology {
	u32 engines;
	u32 arrays;
	u32 wgps;
	u32 gl2cs;
	u32 gl2as;
	u32 backends;
	u32 sdmas;
	bool has_athub;
	u32 gl2c_fused;
	u32 live_backends;
	u8 live_wgps[GL2_MAX_ENGINES][GL2_MAX_ARRAYS];
};

unsigned int gl2_positions(const struct gl2_topology *topology, const struct gl2_block_desc *desc);
bool gl2_locate(const struct gl2_topology *topology, const struct gl2_block_desc *desc,
		unsigned int position, u32 *index);
u32 gl2_first_index(const struct gl2_topology *topology, const struct gl2_block_desc *desc);
bool gl2_same_die(const struct gl2_topology *a, const struct gl2_topology *b);
bool gl2_apply_harvest(struct gl2_topology *topology, enum gl2_harvest_kind kind,
		       const u32 *values);

#endif
