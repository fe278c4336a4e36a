// SPDX-License-Identifier: GPL-2.0
/*
 * The order of the checks, from the safest step to the riskiest: files alone, the load
 * with no register touched, registers on a resting GPU, one block under load, selects
 * that change under load, and last as many accesses as the CPU can make.
 */
#include "doctor.h"

static bool has_failed(const struct exam *exam)
{
	return exam_worst(exam)->verdict == FAILED;
}

/* Under the known load, the other blocks still have much to show if these alone are gated. */
static bool only_minor_blocks_failed(const struct exam *exam)
{
	u64 gated = exam->seen.gated_blocks;
	int failures = 0;

	for (int i = 0; i < exam->checks; i++)
		failures += exam->check[i].verdict == FAILED;
	return exam->work->own.ready && !(gated & BIT(gl2_gpu_find_block(exam->gpu, "gl2c"))) &&
	       failures == __builtin_popcountll(gated);
}

/* @step is in words that can follow "while".  Returns false if it must not be taken. */
static bool begin_step(struct exam *exam, const char *step)
{
	if (is_halted(exam))
		return false;
	work_wait(exam->work, 0);
	exam_set_step(exam, step);

	if (run_hung_here_before(exam->work->run)) {
		check_remedy(exam_record(exam, "last_run", WARNING,
					 "it never got past %s, so this run ends before that",
					 step),
			     "attach the output of --json, which includes that run, to a bug report; another run will try the step again");
		exam_halt(exam, HALTED);
		return false;
	}
	note_hardware(exam);
	run_save_progress(exam->work->run);
	return true;
}

/* A check can pass although the load or the GPU failed meanwhile. */
static void end_step(struct exam *exam)
{
	work_check(exam);
	if (!is_halted(exam) && gpu_was_reset(exam, GL2_STATUS_IDLE))
		explain_reset(exam, exam_record(exam, "reset", FAILED, "amdgpu reset the GPU"),
			      GL2_STATUS_IDLE);
}

static void take(struct exam *exam, void (*step)(struct exam *exam), const char *doing)
{
	if (begin_step(exam, doing))
		step(exam);
	end_step(exam);
}

typedef void block_step_fn(struct exam *exam, int block);

static void take_for_block(struct exam *exam, block_step_fn *step, int block, const char *when)
{
	char doing[TEXT_MAX];

	put_text(doing, sizeof(doing), "reading %s %s", block_of(exam, block)->name, when);
	if (begin_step(exam, doing))
		step(exam, block);
	end_step(exam);
}

/*
 * The blocks that are read without narrowing GRBM_GFX_INDEX come first.  A block that
 * fails does not stop the others, which are tried for the report.
 */
static void take_for_blocks(struct exam *exam, block_step_fn *step, const char *when)
{
	for_each_block(block, exam)
		if (block_of(exam, block)->is_global)
			take_for_block(exam, step, block, when);
	for_each_block(block, exam)
		if (!block_of(exam, block)->is_global)
			take_for_block(exam, step, block, when);
}

/* Returns false after a failure that makes the later steps meaningless. */
static bool take_first_steps(struct exam *exam)
{
	const struct work *work = exam->work;

	if (!begin_step(exam, "checking the set-up") || !check_setup(exam))
		return false;
	observe_other_users(exam);
	if (work->own.wanted)
		take(exam, own_load_open, "running the load with no counter in use");
	take(exam, check_start, "starting the counters");
	if (has_failed(exam))
		return false;

	take_for_blocks(exam, try_block_at_rest, "at rest");
	take(exam, observe_at_rest, "reading three blocks at rest");
	if (work->user.command && !work->user.started)
		take(exam, wait_for_user_load, "waiting for the load to reach a GPU");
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
