/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_WATCH_H
#define GL2_WATCH_H

#include "counters/state.h"

void gl2_watch_unlocked(struct gl2_counters *c, u64 blocks);
void gl2_lose_if_suspect(struct gl2_counters *c, struct gl2_block *block);

#endif
