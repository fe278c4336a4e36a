/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_HANDOVER_H
#define GL2_HANDOVER_H

#include "gpu/gpu.h"

struct gl2_block;
struct gl2_counters;
struct gl2_read_set;

/* Whether, in one block, a single latch can end a counter's old select and start its new one. */
struct gl2_handover {
	enum gl2_answer works;
};

bool gl2_hand_over(struct gl2_counters *c, struct gl2_read_set *set);
void gl2_handover_try(struct gl2_counters *c, struct gl2_block *block);
void gl2_handover_forget(struct gl2_block *block);

#endif
