/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Which quantities can be counted for one process. */
#ifndef FILTER_H
#define FILTER_H

#include "resolve.h"

bool can_filter(const struct gl2_gpu *gpu, const struct quantity *quantity);

#endif
