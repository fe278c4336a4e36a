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
#define SDMA0_HW_ID	42
#define SDMA1_HW_ID	43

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

/* An SMU message that does not answer zero. */
struct smu_answer {
	u32 message;
	u32 value;
};

/* Bytes into the SMU's table of metrics; 0 for a figure that it lacks. */
struct metrics_layout {
	u32 table;			/* its number */
	u16 awake_clock, mean_clock;	/* without and with the time in deep sleep */
	u16 activity, memory_activity, power, temperature;
};

/* The power management firmware's messages that matter. */
struct smu_interface {
	u32 flags_address;		/* beyond BAR5 */
	const struct smu_answer *answers;	/* ends with a zero message; or NULL */
	u32 reset_message;		/* 0 if only the debug mailbox has one */
	u32 allow_gfxoff, disallow_gfxoff;
	const u32 *clock_messages;	/* ends with 0 */
	u32 platform_caps_at;		/* bytes into the power table; an APU has none */
	u32 table_address_high, table_address_low, fetch_table;	/* 0 if no table is modelled */
	struct metrics_layout metrics;
};

/* The dword positions in the scheduler's packets that differ by generation. */
struct mes_layout {
	u8 add_descriptor, add_type, add_status, remove_status, suspend_status, resources_1_status;
};

/* How one generation's command processor and SDMA are started. */
struct engines {
	const char *const *firmware;	/* what follows "gc_X_Y_Z_", ending with NULL */
	u32 (*first_queue)(struct gpu *gpu, struct queue *queue);
	struct mes_layout mes;
	u32 safe_mode_reg;
	u32 sdma_rptr_address_reg, sdma_doorbell_reg;
	u8 sdma_copy_dwords;
};

/**
 * struct family - what amdgpu's probe expects of similar chips
 * @ips: every IP but GC, ending with a zero hw_id
 * @fixed: status registers, ending with a zero reg
 * @firmware: those IPs' file names less ".bin", ending with NULL
 * @smu: the SMU's messages
 * @engines: how the queues are started
 * @gart_table_reg: low half of VMID 0's page table address
 * @gart_start_reg: low half of VMID 0's first page number
 * @is_apu: the platform powers the GPU, which has no board of its own
 */
struct family {
	const struct ip_block *ips;
	const struct fixed_reg *fixed;
	const char *const *firmware;
	const struct smu_interface *smu;
	const struct engines *engines;
	u32 gart_table_reg, gart_start_reg;
	bool is_apu;
};

/* The full die, before harvesting. */
struct shape {
	u8 ses, sas_per_se, wgps_per_sa, gl2cs, gl2as;
	u8 backends_per_sa, chcs, sdmas;
};

/* Set bits are fused off. Arrays are numbered se * sas_per_se + sa, and backends by array. */
struct fuses {
	u32 gl2cs, backends;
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
	struct shape shape;
	struct fuses fuses;
};

/* chips.c */
extern const struct chip chips[];	/* ends with a NULL name */
const struct chip *chip_find(const char *name);

/* boot/families.c */
extern const struct family gfx12_family, gfx11_family, gfx11_apu_family, gfx10_apu_family;

/* boot/memory_info.c */
struct memory {
	u16 device_id;
	u8 revision;
	u8 type;
	u16 bits, mhz;
};

const struct memory *chip_memory(const struct chip *chip);
double chip_peak(const struct chip *chip);
int memory_info_build(const struct chip *chip, u8 *table);

/* boot/firmware.c */
void firmware_write(const char *dir);

#endif
