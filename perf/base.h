/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_PERF_BASE_H
#define GL2_PERF_BASE_H

#include <linux/perf_event.h>

#include "gpu/gpu.h"

/**
 * struct gl2_pmu_base - what every PMU of this module has.  A PMU stays until the unload
 * @pmu: perf's part
 * @gpu: the GPU
 * @cpu: the CPU that the PMU's events run on
 * @name: as in sysfs
 * @set_migrating: called before and after the events move off a CPU that goes offline
 * @hotplug: for CPU hotplug
 */
struct gl2_pmu_base {
	struct pmu pmu;
	struct gl2_gpu *gpu;
	unsigned int cpu;
	char name[32];
	void (*set_migrating)(struct gl2_pmu_base *base, bool migrating);
	struct hlist_node hotplug;
};

static inline struct gl2_pmu_base *to_gl2_pmu_base(struct pmu *pmu)
{
	return container_of(pmu, struct gl2_pmu_base, pmu);
}

int gl2_pmu_base_init(void);
void gl2_pmu_base_exit(void);
int gl2_pmu_base_register(struct gl2_pmu_base *base, struct gl2_gpu *gpu, const char *prefix,
			  unsigned int number,
			  void (*set_migrating)(struct gl2_pmu_base *base, bool migrating));
void gl2_pmu_base_drain(struct gl2_pmu_base *base);
void gl2_pmu_base_unregister(struct gl2_pmu_base *base);
bool gl2_may_count(void);
int gl2_pmu_refuse(struct perf_event *event, const char *reason);
int gl2_pmu_check_group(struct perf_event *event);

#endif
