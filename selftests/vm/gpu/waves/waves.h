/* SPDX-License-Identifier: GPL-2.0 */
/* Who holds each VMID, and whose wave is in each slot. */
#ifndef WAVES_H
#define WAVES_H

#include "../perfmon/silicon.h"

#define NR_VMIDS	16
#define ALL_VMIDS	0xffff
#define FIRST_MES_VMID	8
#define MAX_PASID	0xffff
#define MAX_MES_QUEUES	64

#define SLOTS_PER_SIMD	16
#define SLOTS_PER_WGP	(SLOTS_PER_SIMD * SIMDS_PER_WGP)
#define IND_WAVE_ID_MASK 0x1f

#define MAX_PCS		64
#define DEFAULT_PC	0x1000
#define DEFAULT_PERCENT	25

struct gpu;
struct owner;

struct vmids {
	u16 holder[NR_VMIDS];		/* a PASID or 0; the LUT may still name an earlier one */
	struct mes_queue {
		u32 doorbell;
		u16 pasid;
	} queues[MAX_MES_QUEUES];
	int nr_queues;
	u32 next_queue, next_victim;	/* while MES has more processes than VMIDs */
};

enum wait {
	WAIT_NONE, WAIT_LOAD, WAIT_STORE, WAIT_LDS, WAIT_SCALAR, WAIT_EXPORT, WAIT_SAMPLE,
	WAIT_BARRIER, WAIT_TRAP, NR_WAITS
};

struct hot_spot {
	u64 pc, weight;
	enum wait wait;
	u64 resident_ns;
};

/* What an owner's waves look like while its load runs. */
struct wave_profile {
	u64 percent;			/* of the slots in the load's WGPs */
	struct hot_spot spots[MAX_PCS];	/* with none, every wave is at DEFAULT_PC */
	int nr_spots;
	u64 weights;			/* the sum of theirs */
	u32 slots;			/* that the running load fills */
	u64 resident_ns;
};

struct wave {
	const struct owner *owner;	/* NULL in an empty slot */
	u64 pc;
	enum wait wait;
	u8 vmid, workgroup;
	u8 silent;			/* the registers that give the sentinel */
};

/* A wave stays as it is from the first read of its slot until another is selected. */
struct visit {
	bool begun;
	const struct owner *resident;
	struct wave wave;
	int reads, refill_at;
};

struct waves {
	const struct owner *slots[MAX_INSTANCES][SLOTS_PER_WGP];
	u64 settled;			/* when resident time was last booked */
	struct visit visit;
	struct wave last;		/* that a read found */
	u64 visits;			/* that found a wave */
	u64 draws;			/* of random numbers */
	bool hung;
};

/* waves/vmids.c */
void vmids_power_on(struct gpu *gpu);
void vmids_write(struct gpu *gpu, int vmid, u32 value);
void vmids_before_read(struct gpu *gpu);
int vmid_held_by(const struct gpu *gpu, u16 pasid);
u16 vmids_naming(const struct gpu *gpu, u16 pasid);
bool vmids_add_queue(struct gpu *gpu, u32 doorbell, u16 pasid);
bool vmids_remove_queue(struct gpu *gpu, u32 doorbell);
u64 vmids_next_turn(const struct gpu *gpu);
void vmids_turn(struct gpu *gpu);

/* waves/slots.c */
void slots_settle(struct gpu *gpu);
void slots_fill(struct gpu *gpu);

/* waves/registers.c */
void wave_select(struct gpu *gpu, u32 value);
u32 wave_read(struct gpu *gpu);

#endif
