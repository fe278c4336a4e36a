/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_WAVES_PMU_H
#define GL2_WAVES_PMU_H

#include "perf/base.h"
#include "sampling/sampler.h"

struct gl2_wave_timer;

/**
 * struct gl2_waves_pmu - one GPU's sampling PMU, amdgpu_waves_N
 * @base: what perf needs
 * @sampler: what does the sampling
 * @timers: one for each CPU; NULL unless the PMU is registered
 */
struct gl2_waves_pmu {
	struct gl2_pmu_base base;
	struct gl2_sampler *sampler;
	struct gl2_wave_timer __percpu *timers;
};

static inline struct gl2_waves_pmu *to_gl2_waves_pmu(struct pmu *pmu)
{
	return container_of(pmu, struct gl2_waves_pmu, base.pmu);
}

int gl2_waves_pmu_register(struct gl2_waves_pmu *waves, struct gl2_gpu *gpu,
			   struct gl2_sampler *sampler, const struct attribute_group **groups,
			   unsigned int number);
void gl2_waves_pmu_drain(struct gl2_waves_pmu *waves);
void gl2_waves_pmu_unregister(struct gl2_waves_pmu *waves);

#endif
