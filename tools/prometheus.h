/* SPDX-License-Identifier: GPL-2.0 */
/* Running totals, and Prometheus's text format for them. */
#ifndef PROMETHEUS_H
#define PROMETHEUS_H

#include "plan.h"

struct series {
	long double total;
	char name[NAME_LEN];	/* of the event, as sysfs has it */
	const char *description;
	u64 counted;
	u64 owed;		/* time since it last had a turn on the counters */
};

/* One GPU.  They are kept here, not in perf, so that they outlast its events. */
struct totals {
	const struct gpu *gpu;
	const char *state;
	u64 lost, released;
	int count;
	struct series series[MAX_NAMES];
};

void totals_init(struct totals *totals, const struct gpu *gpu, const struct names *names);
void totals_add(struct totals *totals, const struct span *span);
void prometheus_print(FILE *out, const struct totals *gpus, int count);

#endif
