/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_PERFMON_H
#define GL2_PERFMON_H

#include "binding/binding.h"

struct gl2_gpu;

/**
 * struct gl2_perfmon - what is known of CP_PERFMON_CNTL
 * @started: we put the register in its counting state, and nobody has undone that
 * @found: what to put back
 * @reads_back: whether a read returns what was written
 */
struct gl2_perfmon {
	bool started;
	u32 found;
	enum gl2_answer reads_back;
};

/* Taking the counters and giving them back.  A write that is seen to be lost is -EIO. */
u32 gl2_perfmon_read(struct gl2_gpu *gpu);
bool gl2_perfmon_is_running(u32 state);
int gl2_perfmon_take(struct gl2_gpu *gpu, u32 found);
int gl2_perfmon_start(struct gl2_gpu *gpu, bool *shows_counting);
void gl2_perfmon_note_test(struct gl2_gpu *gpu, bool shows_counting);
int gl2_perfmon_stop(struct gl2_gpu *gpu);
void gl2_perfmon_restore(struct gl2_gpu *gpu);

/* While the counters are ours.  Call gl2_perfmon_check() first, in the same hold of the lock. */
int gl2_perfmon_check(struct gl2_gpu *gpu);
void gl2_perfmon_strobe(struct gl2_gpu *gpu);
void gl2_perfmon_pause(struct gl2_gpu *gpu);
void gl2_perfmon_reset(struct gl2_gpu *gpu);
void gl2_perfmon_resume(struct gl2_gpu *gpu);

void gl2_perfmon_disown(struct gl2_gpu *gpu);
void gl2_perfmon_forget_tests(struct gl2_gpu *gpu);

#endif
