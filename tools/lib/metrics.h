/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef METRICS_H
#define METRICS_H

#include "catalog.h"

/*
 * A formula may also use "seconds", the time covered; "cus", the number of
 * compute units; and "peak", the peak bandwidth in GB/s.
 */
struct metric {
	const char *name;
	const char *amd_names[2];
	const char *unit, *description;
	const char *formula[NR_GENERATIONS];	/* NULL where it does not exist */
	unsigned int inferred;			/* a mask of generations */
};

/* The table ends with a NULL name. */
extern const struct metric metrics[];

const struct metric *metric_find(const char *name);

#endif
