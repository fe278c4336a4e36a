/* SPDX-License-Identifier: GPL-2.0 */
/* Running totals, and Prometheus's text format for them. */
#ifndef PROMETHEUS_H
#define PROMETHEUS_H

#include "values.h"

struct series {
	long double scaled_per_ns;	/* what the last scaling added for each ns */
	long double total;
	long double error;	/* the error bars of all that scaling has added to @total */
	char name[NAME_LEN];	/* of the event, as sysfs has it */
	const char *description;
	u64 counted, estimated, lost;
	struct tally *pending;	/* counts that are in @total, but have yet to be scaled; or NULL */
};

/* One GPU.  They are kept here, not in perf, so that they outlast its events. */
struct totals {
	const struct gpu *gpu;
	const char *state;
	u64 lost, released;
	u64 lost_in_spans;	/* the part of @lost that each series has its own account of */
	int count;
	struct series series[MAX_NAMES];
};

void totals_init(struct totals *totals, const struct gpu *gpu, const struct names *names);
void totals_add(struct totals *totals, const struct span *span);
void prometheus_print(FILE *out, const struct totals *gpus, int count);

#endif
