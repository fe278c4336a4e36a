/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_PROGRAM_H
#define GL2_PROGRAM_H

#include "counters/state.h"

int gl2_change_selects(struct gl2_counters *c, struct gl2_block *block, unsigned long counters,
		       const u16 *selects, enum gl2_reselect_way way);
void gl2_program(struct gl2_counters *c, struct gl2_block *block);
void gl2_program_unlocked(struct gl2_counters *c, struct gl2_block *block);

/* Can a select of the block be changed without costing other counters any time? */
static inline bool gl2_reselect_is_free(const struct gl2_counters *c, const struct gl2_block *block)
{
	return !block->desc->style && c->reselect.way == GL2_RESELECT_RUNNING;
}

#endif
