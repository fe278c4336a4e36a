/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_BLOCKS_H
#define GL2_BLOCKS_H

#include <linux/bitops.h>

#include "counters/block.h"

struct gl2_counters;

/**
 * struct gl2_blocks - the blocks of one GPU
 * @block: by ID; NULL until an event in the block is first opened
 * @created: the blocks that are not NULL.  They stay until the module is unloaded
 * @open: the blocks that have an open event
 * @active: those, and the blocks whose counters are still programmed for a closed event
 * @events: open events, lost_ns included
 * @topology_version: that of the topology in which the blocks were located
 *
 * Work for each block goes by one of the sets, so a block that is not in use costs nothing.
 */
struct gl2_blocks {
	struct gl2_block *block[GL2_NR_BLOCKS];
	u64 created;
	u64 open;
	u64 active;
	u32 events;
	unsigned int topology_version;
};

/* Visit a set of blocks that have been created, in the order of their IDs. */
#define gl2_for_each_block(b, c, set)						\
	for (u64 left = (set);							\
	     left && ((b) = (c)->blocks.block[__ffs64(left)]); left &= left - 1)

/* Task context, without the lock. */
struct gl2_block *gl2_blocks_get_unlocked(struct gl2_counters *c, enum gl2_block_id id);
u64 gl2_open_blocks_unlocked(struct gl2_counters *c);
void gl2_blocks_destroy(struct gl2_blocks *blocks);

void gl2_blocks_follow_topology(struct gl2_counters *c);
void gl2_blocks_open(struct gl2_counters *c, const struct gl2_event_spec *spec);
void gl2_blocks_close(struct gl2_counters *c, const struct gl2_event_spec *spec);
void gl2_blocks_retire_closed(struct gl2_counters *c);
u64 gl2_blocks_in_use(struct gl2_counters *c);

void gl2_drop_baselines(struct gl2_counters *c, struct gl2_block *block, unsigned int n);
void gl2_drop_block_baselines(struct gl2_counters *c, struct gl2_block *block);
void gl2_drop_all_baselines(struct gl2_counters *c);
void gl2_lose_stopped(struct gl2_counters *c, struct gl2_block *block);

#endif
