/* SPDX-License-Identifier: GPL-2.0 */
#ifndef AMDGPU_GL2_PMU_H
#define AMDGPU_GL2_PMU_H

#include "counters/counters.h"
#include "perf/base.h"

/**
 * struct gl2_pmu - one GPU's counting PMU, amdgpu_gl2_N
 * @base: what perf needs
 * @counters: what does the counting
 */
struct gl2_pmu {
	struct gl2_pmu_base base;
	struct gl2_counters *counters;
};

static inline struct gl2_pmu *to_gl2_pmu(struct pmu *pmu)
{
	return container_of(pmu, struct gl2_pmu, base.pmu);
}

int gl2_pmu_register(struct gl2_pmu *gl2, struct gl2_gpu *gpu, struct gl2_counters *counters,
		     const struct attribute_group **groups, unsigned int number);

#endif
