/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_VALIDATE_H
#define GL2_VALIDATE_H

#include <linux/types.h>

#include "binding/offsets.h"

#define GL2_GC_VERSION(major, minor, rev)	((major) << 16 | (minor) << 8 | (rev))

#define GL2_MAX_ENGINES		8
#define GL2_MAX_ARRAYS		2
#define GL2_MAX_WGPS		8	/* the bits of a u8 */
#define GL2_MAX_GL2CS		32
#define GL2_MAX_GL2AS		16

/* Every register that we use lies in the first GL2_SEGMENT_DWORDS of one of these. */
#define GL2_SEGMENTS		2
#define GL2_SEGMENT_DWORDS	0x6000

/**
 * struct gl2_topology - the die, and what is fused off
 * @engines: shader engines
 * @arrays: shader arrays in an engine
 * @wgps: workgroup processors in an array
 * @gl2cs: GL2C instances
 * @gl2as: GL2A instances, or 0 if amdgpu does not say
 * @gl2c_fused: those that amdgpu knows to be fused off; it knows of none on gfx12
 * @live_wgps: a mask for each array
 */
struct gl2_topology {
	u32 engines;
	u32 arrays;
	u32 wgps;
	u32 gl2cs;
	u32 gl2as;
	u32 gl2c_fused;
	u8 live_wgps[GL2_MAX_ENGINES][GL2_MAX_ARRAYS];
};

/**
 * struct gl2_amdgpu - one GPU, as amdgpu sees it
 * @offsets: of the amdgpu that drives it
 * @adev: its struct amdgpu_device
 * @reset_domain: its struct amdgpu_reset_domain
 * @gc_version: of its graphics core, as GL2_GC_VERSION()
 * @base: where the core's register segments start, in dwords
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
