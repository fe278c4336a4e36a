/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_REFRESH_H
#define GL2_REFRESH_H

#include "counters/state.h"

void gl2_refresh_unlocked(struct gl2_counters *c, struct gl2_block *block, unsigned long counters);
void gl2_clear_half_full_unlocked(struct gl2_counters *c, struct gl2_block *block);
void gl2_refresh_all_unlocked(struct gl2_counters *c);
void gl2_refresh_disturbed_unlocked(struct gl2_counters *c, struct gl2_block *block,
				    unsigned long counters);

#endif
