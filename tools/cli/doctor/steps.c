// SPDX-License-Identifier: GPL-2.0
/*
 * The order of an exam, from the safest step to the riskiest: files alone, the load
 * with no register touched, registers on a resting GPU, one block under load, selects
 * that change under load, and last as many accesses as the CPU can make.
 */
#include "doctor.h"

/* GRBM is first, as the only block that is read without narrowing GRBM_GFX_INDEX. */
static const enum block_id block_order[NR_BLOCKS] = {
	BLOCK_GRBM, BLOCK_GL2C, BLOCK_SQ, BLOCK_SQG, BLOCK_GL2A, BLOCK_GL1C, BLOCK_TCP, BLOCK_TA,
};

static bool has_failed(const struct exam *exam)
{
	return exam_worst(exam)->verdict == FAILED;
}

/* Under the known load, the other blocks still have much to show if these alone are dead. */
static bool only_minor_blocks_failed(const struct exam *exam)
{
	int failures = 0;

	for (int i = 0; i < exam->checks; i++)
		failures += exam->check[i].verdict == FAILED;
	return exam->work->own.ready && !(exam->dead & 1U << BLOCK_GL2C) &&
	       failures == __builtin_popcount(exam->dead);
}

/* A check can pass although the load or the GPU failed meanwhile. */
static void end_step(struct exam *exam)
{
	work_check(exam);
	if (!exam->halted && gpu_was_reset(exam, ""))
		explain_reset(exam, exam_record(exam, "reset", FAILED, "amdgpu reset the GPU"), "");
}

static void take(struct exam *exam, void (*step)(struct exam *exam), const char *doing)
{
	if (exam_step(exam, "%s", doing))
		step(exam);
	end_step(exam);
}

/* A block that fails does not stop the others, which are tried for the report. */
static void take_for_blocks(struct exam *exam, void (*step)(struct exam *exam, enum block_id id),
			    const char *when)
{
	for (int i = 0; i < NR_BLOCKS; i++) {
		if (exam_step(exam, "reading %s %s", block_names[block_order[i]], when))
			step(exam, block_order[i]);
		end_step(exam);
	}
}

/* Returns false after a failure that makes the later steps meaningless. */
static bool take_first_steps(struct exam *exam)
{
	const struct work *work = exam->work;

	if (!exam_step(exam, "checking the set-up") || !check_setup(exam))
		return false;
	look_for_other_users(exam);
	if (work->own.wanted)
		take(exam, own_load_open, "running the load with no counter in use");
	take(exam, check_start, "starting the counters");
	if (has_failed(exam))
		return false;

	take_for_blocks(exam, try_block_at_rest, "at rest");
	take(exam, look_at_rest, "reading three blocks at rest");
	if (work->user.command && !work->user.started)
		take(exam, user_load_start, "waiting for the load to reach a GPU");
	take_for_blocks(exam, check_block, "under load");
	if (has_failed(exam) && !only_minor_blocks_failed(exam))
		return false;

	take(exam, check_select_map, "comparing hits and misses with requests");
	return work->own.ready || !has_failed(exam);
}

static void take_later_steps(struct exam *exam)
{
	const struct own_load *own = &exam->work->own;

	if (own->ready)
		take(exam, check_truth, "counting the load's bytes and waves");
	take(exam, check_instances, "reading each instance of gl2c");
	take(exam, check_work, "counting requests and instructions");
	take(exam, check_reads, "rotating the selects of the read sizes");
	take(exam, check_writes, "rotating the selects of the write sizes");
	take(exam, check_cost, "timing reads");
	if (!own->ready)
		return;

	take(exam, check_slowdown, "timing the load while every block counts");
	take(exam, check_full_speed, "reading every block at full speed");
}

void take_steps(struct exam *exam)
{
	if (take_first_steps(exam))
		take_later_steps(exam);
	check_index(exam);
}
