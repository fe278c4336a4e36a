/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_BUSY_H
#define GL2_BUSY_H

#include "counters/state.h"

bool gl2_shaders_busy(struct gl2_counters *c);
bool gl2_block_busy(struct gl2_counters *c, const struct gl2_block *block);
bool gl2_block_may_be_busy(struct gl2_counters *c, const struct gl2_block *block);

#endif
