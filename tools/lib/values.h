/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef VALUES_H
#define VALUES_H

#include "snapshot.h"

struct gl2_interval {
	struct gl2_snapshot *gain;	/* the later snapshot, less the earlier */
};

double routine_loss(const struct gl2_gpu *gpu, int block);
enum gl2_missing take_result(struct formula_result result, struct gl2_value *value);

#endif
