/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_SETUP_H
#define GL2_SETUP_H

#include "counters/state.h"

int gl2_setup_take(struct gl2_counters *c, bool takeover);
u64 gl2_setup_next_piece(struct gl2_counters *c, u64 *blocks);
int gl2_setup_verify(struct gl2_counters *c, u64 blocks);
bool gl2_setup_is_foreign(struct gl2_counters *c);
int gl2_setup_restore(struct gl2_counters *c, u64 blocks);
void gl2_setup_restore_more(struct gl2_counters *c, u64 blocks);

#endif
