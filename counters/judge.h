/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_JUDGE_H
#define GL2_JUDGE_H

#include "counters/state.h"

void gl2_judge_unlocked(struct gl2_counters *c, u64 blocks);

#endif
