/* SPDX-License-Identifier: GPL-2.0 */
/* The wave slots of the fake GPU. */
#ifndef FAKE_WAVES_H
#define FAKE_WAVES_H

#include "hw/waves.h"

/* A slot is empty unless its status is valid. */
struct fake_wave {
	u32 status;
	u32 ib_sts;
	u32 hw_id2;
	u64 pc;
};

/**
 * struct fake_waves - a test may change any member from @in_slot on
 * @topology: the die, less what is fused off
 * @selected: SQ_IND_INDEX
 * @reads: of SQ_IND_DATA
 * @visits: by slot, how often its status has been read
 * @in_slot: gives the wave in a slot, which is numbered as if nothing were fused off
 * @spoil: if not NULL, gives what is read in place of register @reg's @value
 */
struct fake_waves {
	struct gl2_topology topology;
	u32 selected;
	u64 reads;
	unsigned int visits[512];

	struct fake_wave (*in_slot)(unsigned int slot);
	u32 (*spoil)(u32 reg, u32 value);
};

extern struct fake_waves waves;

u32 fake_read_wave(void);

#endif
