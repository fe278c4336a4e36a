/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_PROBE_H
#define GL2_PROBE_H

#include "counters/state.h"

typedef void gl2_probe_fn(struct gl2_counters *c, struct gl2_block *block);

bool gl2_probe_costs_time(const struct gl2_counters *c, const struct gl2_block *block);
enum gl2_verdict gl2_probe_unlocked(struct gl2_counters *c, struct gl2_block *block);
void gl2_probe_and_keep_unlocked(struct gl2_counters *c, struct gl2_block *block, gl2_probe_fn *fn);
enum gl2_answer gl2_probe_moves_unlocked(struct gl2_counters *c, struct gl2_block *block,
					 u16 select);
void gl2_probe_end(struct gl2_counters *c, struct gl2_block *block, bool moved);

#endif
