/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_SYSFS_COMMON_H
#define GL2_SYSFS_COMMON_H

#include <linux/device.h>

#include "perf/base.h"

extern const struct attribute_group gl2_common_group;

static inline struct gl2_gpu *gl2_gpu_of(struct device *dev)
{
	return to_gl2_pmu_base(dev_get_drvdata(dev))->gpu;
}

#endif
