/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_SYSFS_SAMPLING_H
#define GL2_SYSFS_SAMPLING_H

#include <linux/sysfs.h>

extern const struct attribute_group *gl2_sampling_groups[];

#endif
