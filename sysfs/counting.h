/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_ATTRS_H
#define GL2_ATTRS_H

#include "amdgpu_gl2_pmu.h"

int gl2_sysfs_init(struct gl2_pmu *gl2);
void gl2_sysfs_free(struct gl2_pmu *gl2);

int gl2_event_attrs_init(struct gl2_pmu *gl2);
void gl2_event_attrs_free(struct gl2_pmu *gl2);

#endif
