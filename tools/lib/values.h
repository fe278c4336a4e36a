/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef VALUES_H
#define VALUES_H

#include "snapshot.h"

struct gl2_interval {
	struct gl2_snapshot *gain;	/* the later snapshot, less the earlier */
};

#endif
