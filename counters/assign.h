/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_ASSIGN_H
#define GL2_ASSIGN_H

#include "counters/state.h"

void gl2_keep_selects(struct gl2_counters *c);
void gl2_follow_block_slots(struct gl2_counters *c, struct gl2_block *block);
void gl2_follow_slots(struct gl2_counters *c);
void gl2_follow_handover(const struct gl2_read_set *updated);

#endif
