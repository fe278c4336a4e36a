/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_BUSY_H
#define GL2_BUSY_H

#include "counters/state.h"

bool gl2_shaders_busy(struct gl2_counters *c);
bool gl2_block_busy(struct gl2_counters *c, const struct gl2_block *block);
bool gl2_block_may_be_busy(struct gl2_counters *c, const struct gl2_block *block);
bool gl2_witness_has_work(struct gl2_counters *c, const struct gl2_block *block);
bool gl2_block_has_work(struct gl2_counters *c, const struct gl2_block *block);
struct gl2_busy_bits gl2_busy_bits(struct gl2_counters *c, u64 blocks);

static inline bool gl2_has_bits(const struct gl2_busy_bits *bits, const struct gl2_busy_bits *all)
{
	return !(all->status & ~bits->status || all->status2 & ~bits->status2 ||
		 all->status3 & ~bits->status3);
}

#endif
