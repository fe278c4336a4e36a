/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_SYSFS_EVENTS_H
#define GL2_SYSFS_EVENTS_H

#include <linux/sysfs.h>

#include "gpu/gpu.h"
#include "hw/events.h"

/**
 * struct gl2_events_dir - one PMU's events/ directory
 * @group: the directory
 * @files: the files in it
 */
struct gl2_events_dir {
	struct attribute_group group;
	struct gl2_event_attr *files;
};

int gl2_events_dir_init(struct gl2_events_dir *dir, struct gl2_gpu *gpu,
			const struct gl2_catalog *catalog);
void gl2_events_dir_free(struct gl2_events_dir *dir);

#endif
