/* SPDX-License-Identifier: GPL-2.0 */
#ifndef AMDGPU_GL2_PMU_H
#define AMDGPU_GL2_PMU_H

#include <linux/perf_event.h>

#include "counters/counters.h"

/**
 * struct gl2_pmu - one GPU's PMU, which stays until the module is unloaded
 * @pmu: perf's part
 * @counters: the GPU
 * @cpu: the CPU that its events run on
 * @name: amdgpu_gl2_N
 * @groups: its sysfs directories
 * @events: the one that depends on the chip
 * @event_attrs: the files in it
 * @node: on the list of PMUs
 * @hotplug: for CPU hotplug
 */
struct gl2_pmu {
	struct pmu pmu;
	struct gl2_counters *counters;
	unsigned int cpu;
	char name[sizeof("amdgpu_gl2_4294967295")];

	const struct attribute_group *groups[6];
	struct attribute_group events;
	struct gl2_event_attr *event_attrs;

	struct list_head node;
	struct hlist_node hotplug;
};

static inline struct gl2_pmu *to_gl2_pmu(struct pmu *pmu)
{
	return container_of(pmu, struct gl2_pmu, pmu);
}

int gl2_pmu_init(void);
void gl2_pmu_exit(void);
int gl2_pmu_register(struct gl2_pmu *gl2, unsigned int number);
void gl2_pmu_drain(struct gl2_pmu *gl2);
void gl2_pmu_unregister(struct gl2_pmu *gl2);

#endif
