/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_PERF_INTERNALS_H
#define GL2_PERF_INTERNALS_H

#include <linux/perf_event.h>

bool gl2_perf_is_rotating(struct pmu *pmu);
void gl2_perf_set_next_rotation(struct pmu *pmu, u64 at_least_ns);
bool gl2_perf_in_sample(struct perf_event *event);
bool gl2_perf_can_record(void);
void gl2_perf_record(struct perf_event *event, pid_t pid, u64 ip, u64 period, void *raw_data,
		     u32 raw_size);
void gl2_perf_migrate(struct pmu *pmu, unsigned int from, unsigned int to);
void gl2_perf_drain(struct pmu *pmu);

#endif
