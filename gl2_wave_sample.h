/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What a sample of amdgpu_waves_N carries as PERF_SAMPLE_RAW.  The command includes this too. */
#ifndef GL2_WAVE_SAMPLE_H
#define GL2_WAVE_SAMPLE_H

#include <linux/types.h>

/* Whether the sample's address is the wave's PC, or why it is 0. */
enum gl2_wave_pc {
	GL2_PC_KNOWN		= 0,
	GL2_PC_NO_ANSWER	= 1,	/* a read failed */
	GL2_PC_WAVE_ENDED	= 2,	/* the wave left its slot between two reads */
	GL2_PC_IMPLAUSIBLE	= 3,	/* no instruction can be at the address that was read */
	GL2_PC_IN_TRAP		= 4,	/* the wave is in the trap handler */
};

/* Whether the sample's pid is the wave's process, or why it is not. */
enum gl2_wave_owner {
	GL2_OWNER_KNOWN		= 0,
	GL2_OWNER_UNKNOWN	= 1,	/* pid -1: no answer, not looked up yet, or gone */
	GL2_OWNER_KERNEL	= 2,	/* pid -1: VMID 0, which is amdgpu's own */
	GL2_OWNER_ELSEWHERE	= 3,	/* pid 0: outside the reader's PID namespace */
};

/*
 * What the wave has outstanding, in the same terms on every chip.  A wave stalls on such an
 * operation only when it needs the result, and no register says whether it has come to that.
 */
#define GL2_WAIT_LOAD		0x01	/* vector memory reads, texture samples and ray tests */
#define GL2_WAIT_STORE		0x02	/* vector memory writes */
#define GL2_WAIT_LDS		0x04	/* LDS; on gfx11, scalar memory and messages too */
#define GL2_WAIT_EXPORT		0x08
#define GL2_WAIT_BARRIER	0x10	/* gfx11 only */
#define GL2_WAIT_UNKNOWN	0x80	/* the counters could not be read; no other bit is set */

/**
 * struct gl2_wave_sample - one wave, at one moment.  Members are only ever added at the end
 * @tick: the samples that were drawn together have the same number
 * @pc_state: enum gl2_wave_pc
 * @owner_state: enum gl2_wave_owner
 * @waits: GL2_WAIT_ bits
 * @vmid: 0xff if unknown
 * @pasid: 0 if unknown
 * @slot: the wave's slot in its SIMD
 * @simd: the SIMD in its WGP
 * @wgp: the WGP in its shader array
 * @array: the shader array in its engine
 * @engine: the shader engine
 * @reserved: zero
 * @status: SQ_WAVE_STATUS, as it was read
 * @ib_sts: SQ_WAVE_IB_STS, likewise
 * @hw_id2: SQ_WAVE_HW_ID2, likewise; it names the wave's queue and workgroup
 */
struct gl2_wave_sample {
	__u32 tick;
	__u8 pc_state;
	__u8 owner_state;
	__u8 waits;
	__u8 vmid;
	__u16 pasid;
	__u8 slot;
	__u8 simd;
	__u8 wgp;
	__u8 array;
	__u8 engine;
	__u8 reserved;
	__u32 status;
	__u32 ib_sts;
	__u32 hw_id2;
};

#endif
