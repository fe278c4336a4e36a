/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_SYSFS_COUNTING_H
#define GL2_SYSFS_COUNTING_H

#include "amdgpu_gl2_pmu.h"
#include "sysfs/events.h"

/**
 * struct gl2_counting_sysfs - the files of one counting PMU
 * @groups: for the PMU's attr_groups
 * @events: the one directory that is built for each chip
 */
struct gl2_counting_sysfs {
	const struct attribute_group *groups[7];
	struct gl2_events_dir events;
};

int gl2_counting_sysfs_init(struct gl2_counting_sysfs *sysfs, struct gl2_gpu *gpu,
			    struct gl2_counters *counters);
void gl2_counting_sysfs_free(struct gl2_counting_sysfs *sysfs);

#endif
