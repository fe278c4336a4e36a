// SPDX-License-Identifier: GPL-2.0
/*
 * CP_PERFMON_CNTL, which starts, stops, resets and latches all counters at once.  Every
 * profiler uses this register, so its state also shows whether the counters are ours.
 */
#include <linux/bitfield.h>

#include "gpu/gpu.h"

#define STATES	(CP_PERFMON_STATE | CP_PERFMON_SPM_STATE)

static bool reads_back(const struct gl2_gpu *gpu)
{
	return gpu->perfmon.reads_back == GL2_YES;
}

static int write_and_check(struct gl2_gpu *gpu, u32 state)
{
	gl2_write(gpu, CP_PERFMON_CNTL, state);
	return !reads_back(gpu) || (gl2_read(gpu, CP_PERFMON_CNTL) & STATES) == state ? 0 : -EIO;
}

/* The register's value, or the reset state if it cannot be read. */
u32 gl2_perfmon_read(struct gl2_gpu *gpu)
{
	u32 state;

	gl2_assert_locked(gpu);

	if (gpu->perfmon.reads_back == GL2_NO)
		return CP_PERFMON_RESET;
	state = gl2_read(gpu, CP_PERFMON_CNTL);
	return state == U32_MAX ? CP_PERFMON_RESET : state;
}

bool gl2_perfmon_is_running(u32 state)
{
	return FIELD_GET(CP_PERFMON_STATE, state) == CP_PERFMON_COUNT ||
	       FIELD_GET(CP_PERFMON_SPM_STATE, state) == CP_PERFMON_COUNT;
}

/* Reset every counter.  @found is put back at the end, unless it would leave them running. */
int gl2_perfmon_take(struct gl2_gpu *gpu, u32 found)
{
	gl2_assert_locked(gpu);

	gpu->perfmon.found = gl2_perfmon_is_running(found) ? CP_PERFMON_RESET :
							     found & ~CP_PERFMON_SAMPLE;
	return write_and_check(gpu, CP_PERFMON_RESET);
}

/* *@shows_counting is for gl2_perfmon_note_test(). */
int gl2_perfmon_start(struct gl2_gpu *gpu, bool *shows_counting)
{
	int err;

	gl2_assert_locked(gpu);

	gpu->perfmon.started = true;
	err = write_and_check(gpu, CP_PERFMON_COUNT);
	*shows_counting = !err && (reads_back(gpu) ||
				   (gl2_perfmon_read(gpu) & STATES) == CP_PERFMON_COUNT);
	return err;
}

/* Learn from a start whether the register reads back.  Call once other writes are seen to land. */
void gl2_perfmon_note_test(struct gl2_gpu *gpu, bool shows_counting)
{
	gl2_assert_locked(gpu);

	if (gpu->perfmon.reads_back == GL2_UNTESTED && gl2_gpu_answers(gpu))
		gpu->perfmon.reads_back = shows_counting ? GL2_YES : GL2_NO;
}

/* Stop and reset every counter.  After -EIO they still run, and are still known as ours. */
int gl2_perfmon_stop(struct gl2_gpu *gpu)
{
	/* Without a read-back, a write that a dead GPU has lost would not show. */
	if (!reads_back(gpu) && !gl2_gpu_answers(gpu))
		return -EIO;
	gl2_perfmon_pause(gpu);
	return write_and_check(gpu, CP_PERFMON_RESET);
}

/* The last step in giving the counters back, after gl2_perfmon_stop(). */
void gl2_perfmon_restore(struct gl2_gpu *gpu)
{
	if (reads_back(gpu))
		gl2_write(gpu, CP_PERFMON_CNTL, gpu->perfmon.found);
	gl2_perfmon_disown(gpu);

	/* The writes must land before GFXOFF is allowed again. */
	gl2_read(gpu, GRBM_STATUS);
}

/*
 * Are the counters running as we started them?  Returns 0, -EBUSY if somebody else has
 * changed that, or -EIO if the GPU does not answer.
 */
int gl2_perfmon_check(struct gl2_gpu *gpu)
{
	if (reads_back(gpu)) {
		u32 state = gl2_read(gpu, CP_PERFMON_CNTL);

		if (state == U32_MAX)
			return -EIO;
		/* Whoever starts the counters next, it will not have been us. */
		if ((state & STATES) != CP_PERFMON_COUNT)
			gl2_perfmon_disown(gpu);
	} else if (!gl2_gpu_answers(gpu)) {
		return -EIO;
	}
	return gpu->perfmon.started ? 0 : -EBUSY;
}

/* Latch every counter.  The write sets the counting state too. */
void gl2_perfmon_strobe(struct gl2_gpu *gpu)
{
	gl2_write(gpu, CP_PERFMON_CNTL, CP_PERFMON_COUNT | CP_PERFMON_SAMPLE);
}

void gl2_perfmon_pause(struct gl2_gpu *gpu)
{
	gl2_write(gpu, CP_PERFMON_CNTL, CP_PERFMON_STOP);
}

void gl2_perfmon_reset(struct gl2_gpu *gpu)
{
	gl2_write(gpu, CP_PERFMON_CNTL, CP_PERFMON_RESET);
}

/* Count again after a pause or a reset. */
void gl2_perfmon_resume(struct gl2_gpu *gpu)
{
	gl2_write(gpu, CP_PERFMON_CNTL, CP_PERFMON_COUNT);
}

/* Counters that run from now on are not ours. */
void gl2_perfmon_disown(struct gl2_gpu *gpu)
{
	gl2_assert_locked(gpu);
	gpu->perfmon.started = false;
}

void gl2_perfmon_forget_tests(struct gl2_gpu *gpu)
{
	gl2_assert_locked(gpu);
	gpu->perfmon.reads_back = GL2_UNTESTED;
}
