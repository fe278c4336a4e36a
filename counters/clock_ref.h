/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_CLOCK_REF_H
#define GL2_CLOCK_REF_H

#include "counters/state.h"

enum gl2_answer gl2_perfmon_clock_runs(struct gl2_counters *c);
void gl2_place_grbm_clock_ref(struct gl2_counters *c);
void gl2_check_baselines(struct gl2_counters *c, const struct gl2_read_set *set);
void gl2_check_stale_unlocked(struct gl2_counters *c, struct gl2_block *block);

#endif
