/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * What only the amdgpu-gl2 command needs, which links the library statically.  This header is
 * not installed, the shared library does not export these functions, and they may change.
 */
#ifndef AMDGPU_GL2_PRIVATE_H
#define AMDGPU_GL2_PRIVATE_H

#include <amdgpu-gl2.h>

/* To test a GPU: filter all but GRBM's events by the plan's process, though they may not obey. */
#define GL2_PLAN_FILTER_ALL	0x80000000U

/* List a generation's few names that are nearest to @name, with commas; perhaps none. */
void gl2_nearest_names(const char *generation, const char *name, char text[GL2_TEXT_SIZE]);

/* Name an event that counts only while the block's perfmon clock runs.  -ENOENT if unknown. */
int gl2_gpu_clock_event(const struct gl2_gpu *gpu, int block, char name[GL2_NAME_SIZE]);
/* Have the module start the counters and stop them again.  Fails as gl2_session_open() would. */
int gl2_gpu_try_counters(const struct gl2_gpu *gpu);
/* Have the module read the running pass's counters once, and do no more.  For timing that. */
int gl2_session_read_hardware(struct gl2_session *session);

#endif
