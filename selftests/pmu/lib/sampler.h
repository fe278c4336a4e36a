/* SPDX-License-Identifier: GPL-2.0 */
/* A cpu-clock leader on the PMU's CPU, whose samples read its group. */
#ifndef SAMPLER_H
#define SAMPLER_H

#include "pmu.h"

struct sampler {
	int leader;
	struct perf_event_mmap_page *ring;
};

void sampler_open(struct sampler *sampler, u64 period_ns);
int sampler_drain(struct sampler *sampler, struct group_reading *last);

#endif
