/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef EXACT_PLAN_H
#define EXACT_PLAN_H

#include "plan.h"

int exact_plan_new(const struct gl2_gpu *gpu, const char *const *names,
		   const struct gl2_regions_options *options, struct gl2_plan **plan,
		   struct gl2_error *error);

#endif
