/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a chip is made of. A chip names a family, which is all that amdgpu needs
 * to bind, and a silicon, which is all that the counters need.
 */
#ifndef CHIP_H
#define CHIP_H

#include "util.h"

struct gpu;
struct queue;
struct silicon;

#define MAX_SEGMENTS	6
#define MAX_ARRAYS	16

/* One entry of the discovery table's IP list. */
struct ip_block {
	u16 hw_id;
	u8 version[3];
	u32 base[MAX_SEGMENTS];
};

/* A register that always reads @value. */
struct fixed_reg {
	u32 reg;
	u32 value;
};

/* The mailboxes of the power management firmware, and the messages that matter. */
struct smu_interface {
	u32 message_reg, argument_reg;
	u32 reset_reg, reset_message;
	u32 allow_gfxoff, disallow_gfxoff;
	const u32 *clock_messages;	/* ends with 0 */
};

/**
 * struct family - what amdgpu's probe expects of one generation
 * @ips: every IP but GC, ending with a zero hw_id
 * @fixed: status registers, ending with a zero reg
 * @smu: the SMU's mailboxes
 * @gart_table_reg: low half of VMID 0's page table address
 * @gart_start_reg: low half of VMID 0's first page number
 * @read: the value of any other register; unless special, the stored one
 * @write: called after any other register has been stored
 */
struct family {
	const struct ip_block *ips;
	const struct fixed_reg *fixed;
	const struct smu_interface *smu;
	u32 gart_table_reg, gart_start_reg;
	u32 (*read)(struct gpu *gpu, u32 reg);
	void (*write)(struct gpu *gpu, u32 reg, u32 value);
};

/* The full die, before harvesting. */
struct shape {
	u8 ses, sas_per_se, wgps_per_sa, gl2cs, gl2as;
};

/* Set bits are fused off. Arrays are numbered se * sas_per_se + sa. */
struct fuses {
	u32 gl2cs;
	u16 arrays;
	u16 wgps[MAX_ARRAYS];
};

struct chip {
	const char *name;
	u16 device_id;
	u8 revision;
	u8 gc_version[3];
	const struct family *family;
	const struct silicon *silicon;	/* NULL: the counters are not modelled */
	const char *const *firmware;	/* file names less ".bin", ending with NULL */
	struct shape shape;
	struct fuses fuses;
};

/* chips.c */
extern const struct chip chips[];	/* ends with a NULL name */
const struct chip *chip_find(const char *name);

/* gfx12.c */
extern const struct family gfx12_family;

/* firmware.c */
void firmware_write(const char *dir);

#endif
