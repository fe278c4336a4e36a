/* SPDX-License-Identifier: GPL-2.0 */
/* Running totals, and Prometheus's text format for them. */
#ifndef PROMETHEUS_H
#define PROMETHEUS_H

#include "names.h"

struct series {
	char name[GL2_NAME_SIZE];	/* of the event, as sysfs has it */
	const char *description;
	struct gl2_total *total;
};

/* What is known of a GPU besides its counts. */
struct condition {
	const char *state;
	u64 lost, released, asleep;
	double peak;		/* in GB/s; 0 if unknown */
};

/* One GPU.  Totals are kept here, not in perf, so that they outlast the GPU's events. */
struct totals {
	const struct gl2_gpu *gpu;
	struct condition now;
	u64 lost_while_open;	/* the part of @now.lost that each series has its own account of */
	int count;
	struct series series[MAX_NAMES];
};

void totals_init(struct totals *totals, const struct gl2_gpu *gpu, const struct names *names);
void totals_add(struct totals *totals, const struct gl2_interval *interval);
void prometheus_print(FILE *out, const struct totals *gpus, int count);

#endif
