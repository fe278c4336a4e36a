// SPDX-License-Identifier: GPL-2.0
/* Loads that set the rate of each event themselves. */
#include "../gpu.h"

const struct load_kind workloads[] = {
	{}
};
