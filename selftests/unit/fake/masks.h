/* SPDX-License-Identifier: GPL-2.0 */
/* Whose work the fake GPU has, and what its masks of VMIDs let through. */
#ifndef FAKE_MASKS_H
#define FAKE_MASKS_H

#include "counters/enables.h"
#include "hw/events.h"

/**
 * struct fake_masks - a test may change any member from @vmid on
 * @launched: the masks under which the resident waves were launched, while @lag_left
 * @lag_left: how long those waves still live
 * @vmid: the VMID of the work on every block's even instances, and on its odd ones
 * @ignored: those of SQ and SQG that ignore their mask
 * @reach: the other blocks that obey SQ's mask
 * @lag_ns: for so long after a change, the old masks govern all but the counts of launches
 */
struct fake_masks {
	u16 launched[GL2_NR_MASKS];
	u64 lag_left;

	u8 vmid[2];
	u64 ignored;
	u64 reach;
	u64 lag_ns;
};

extern struct fake_masks masks;

u16 fake_mask(enum gl2_mask_id id);
/* The instances whose work an event is meant to count. */
unsigned long fake_filtered_instances(const struct gl2_event_spec *spec);
void fake_count_under_masks(u64 ns);

/* For registers.c. */
void fake_mask_changes(unsigned int enable, u32 value);
bool fake_mask_passes(enum gl2_block_id id, u16 select, unsigned int position);

#endif
