// SPDX-License-Identifier: GPL-2.0
/*
 * The order of the checks, from the safest step to the riskiest: files alone, the load
 * with no register touched, registers on a resting GPU, one block under load, selects
 * that change under load, the further blocks one at a time, as many accesses as the CPU
 * can make, masks of VMIDs that change under load, the blocks of which least is known, and
 * last the registers of running waves.
 */
#include "doctor.h"

static bool has_failed(const struct report *report)
{
	return report_worst(report)->verdict == FAILED;
}

/* Under the known load, the other blocks still have much to show if these alone are gated. */
static bool only_minor_blocks_failed(const struct report *report)
{
	int failures = 0, gated = 0;

	for (int i = 0; i < report->checks; i++)
		failures += report->check[i].verdict == FAILED;
	for_each_block(block, report)
		gated += report->state[block] == BLOCK_GATED;
	return report->work->own.ready && failures == gated &&
	       report->state[gl2_gpu_find_block(report->gpu, "gl2c")] != BLOCK_GATED;
}

/*
 * @step is in words that can follow "while".  @subject names the check that the next run
 * leaves out if this step hangs; if it is empty, that run ends here.  Returns false if the
 * step must not be taken.
 */
static bool begin_step(struct report *report, const char *step, const char *subject)
{
	if (is_halted(report))
		return false;
	work_wait(report->work, 0);
	report_set_step(report, step, subject);

	if (run_hung_here_before(report->work->run)) {
		check_remedy(report_record(report, "last_run", WARNING,
					   "it never got past %s, so this run ends before that",
					   step),
			     "attach the output of --json, which includes that run, to a bug report; another run will try the step again");
		report_halt(report, HALTED);
		return false;
	}
	note_hardware(report);
	run_save_progress(report->work->run);
	return true;
}

/* A check can pass although the load or the GPU failed meanwhile. */
static void end_step(struct report *report)
{
	work_check(report);
	if (!is_halted(report) && gpu_was_reset(report, GL2_STATUS_IDLE))
		explain_reset(report,
			      report_record(report, "reset", FAILED, "amdgpu reset the GPU"),
			      GL2_STATUS_IDLE);
}

static void take(struct report *report, void (*step)(struct report *report), const char *doing)
{
	if (begin_step(report, doing, ""))
		step(report);
	end_step(report);
}

typedef void block_step_fn(struct report *report, int block);

static void take_for_block(struct report *report, block_step_fn *step, int block, const char *when)
{
	const char *name = block_of(report, block)->name;
	char doing[TEXT_MAX];

	format_to(doing, sizeof(doing), "reading %s %s", name, when);
	if (begin_step(report, doing, is_main_block(block) ? "" : name))
		step(report, block);
	end_step(report);
}

/*
 * The main blocks that are read without narrowing GRBM_GFX_INDEX come first.  A block that
 * fails does not stop the others, which are tried for the report.
 */
static void take_for_blocks(struct report *report, block_step_fn *step, const char *when)
{
	for_each_block(block, report)
		if (is_main_block(block) && block_of(report, block)->is_global)
			take_for_block(report, step, block, when);
	for_each_block(block, report)
		if (is_main_block(block) && !block_of(report, block)->is_global)
			take_for_block(report, step, block, when);
}

/* If an earlier run stopped in this check, record that in its place. */
static bool is_left_out(struct report *report, const char *name)
{
	if (!report_leaves_out(report, name))
		return false;
	check_remedy(report_record(report, name, WARNING, "left out: an earlier run stopped here"),
		     "attach the output of --json, which includes that run, to a bug report; another run will try it again");
	return true;
}

/* A step that later runs can do without.  @name is its check. */
static void take_optional(struct report *report, void (*step)(struct report *report),
			  const char *doing, const char *name)
{
	if (!is_halted(report) && !is_left_out(report, name) && begin_step(report, doing, name))
		step(report);
	end_step(report);
}

/* Set up a kind of the built-in load when it is first needed. */
static void need_load(struct report *report, enum load_kind kind)
{
	const struct own_load *own = &report->work->own;
	char name[WORD_MAX], doing[TEXT_MAX];

	if (is_halted(report) || !own->ready || own->tried & BIT(kind))
		return;
	format_to(name, sizeof(name), "%s_load", load_kind_name(kind));
	format_to(doing, sizeof(doing), "running the %s load with no counter in use",
		  load_kind_name(kind));
	if (is_left_out(report, name))
		return own_load_forgo(report->work, kind);
	if (begin_step(report, doing, name))
		own_load_add(report, kind, name);
	end_step(report);
}

/* Check the further blocks that have only raw selects, or else all the others. */
static void take_further_blocks(struct report *report, bool raw)
{
	int blocks[GL2_BLOCK_LIMIT], count = list_further_blocks(report, blocks);

	for (int i = 0; i < count && !is_halted(report); i++) {
		const struct probe *probe = probe_of(report, blocks[i]);

		if (probe->is_raw != raw || !(report->work->blocks & BIT(blocks[i])) ||
		    !block_can_be_checked(report, blocks[i]) ||
		    is_left_out(report, block_of(report, blocks[i])->name))
			continue;
		need_load(report, probe->kind);
		take_for_block(report, try_further_block, blocks[i], "at rest");
		take_for_block(report, check_further_block, blocks[i], "under load");
	}
}

static void take_crosschecks(struct report *report)
{
	char doing[TEXT_MAX];

	for (const struct crosscheck *c = crosschecks; c->name && !is_halted(report); c++) {
		if (!crosscheck_applies(report, c) || is_left_out(report, c->name))
			continue;
		need_load(report, c->kind);
		format_to(doing, sizeof(doing), "comparing %s with the %s load", c->block,
			  load_kind_name(c->kind));
		if (own_load_has(report->work, c->kind) && begin_step(report, doing, c->name))
			crosscheck(report, c);
		end_step(report);
	}
}

static void take_mask(struct report *report, const char *block)
{
	char name[WORD_MAX], doing[TEXT_MAX];

	format_to(name, sizeof(name), "%s_mask", block);
	format_to(doing, sizeof(doing), "emptying %s's mask of VMIDs", block);
	if (!is_halted(report) && !is_left_out(report, name) && begin_step(report, doing, name))
		check_mask(report, block);
	end_step(report);
}

static void take_reach(struct report *report)
{
	char doing[TEXT_MAX];
	bool going_on = true;

	if (is_halted(report) || is_left_out(report, "mask_reach"))
		return;
	for (int kind = 0; kind < NR_LOAD_KINDS && going_on; kind++) {
		if (!reach_needs(report, kind))
			continue;
		format_to(doing, sizeof(doing), "counting the %s load under an empty mask",
			  load_kind_name(kind));
		going_on = begin_step(report, doing, "mask_reach") && try_reach(report, kind);
		end_step(report);
	}
	if (going_on && !is_halted(report))
		check_reach(report);
}

/* The module empties a mask whenever it tries one, so only a mask that has passed is used again. */
static void take_filters(struct report *report)
{
	if (is_halted(report) || !masks_can_be_checked(report))
		return;
	take_mask(report, "sq");
	take_mask(report, "sqg");
	if (report_verdict_of(report, "sq_mask") == PASSED ||
	    report_verdict_of(report, "sqg_mask") == PASSED)
		take_optional(report, check_process_waves, "counting the load's process alone",
			      "process_waves");
	if (report_verdict_of(report, "sq_mask") == PASSED)
		take_reach(report);
}

/* Returns false after a failure that makes the later steps meaningless. */
static bool take_first_steps(struct report *report)
{
	const struct work *work = report->work;

	if (!begin_step(report, "checking the set-up", "") || !check_setup(report))
		return false;
	observe_other_users(report);
	if (work->own.wanted)
		take(report, own_load_open, "running the load with no counter in use");
	take(report, check_start, "starting the counters");
	if (has_failed(report))
		return false;

	take_for_blocks(report, try_block_at_rest, "at rest");
	take(report, observe_at_rest, "reading three blocks at rest");
	if (work->user.command && !work->user.started)
		take(report, wait_for_user_load, "waiting for the load to reach a GPU");
	take_for_blocks(report, check_block, "under load");
	if (has_failed(report) && !only_minor_blocks_failed(report))
		return false;

	take(report, check_select_map, "comparing hits and misses with requests");
	return work->own.ready || !has_failed(report);
}

static void take_later_steps(struct report *report)
{
	const struct own_load *own = &report->work->own;

	if (own->ready)
		take(report, check_truth, "counting the load's bytes and waves");
	take(report, check_instances, "reading each instance of gl2c");
	take(report, check_work, "counting requests and instructions");
	take(report, check_reads, "rotating the selects of the read sizes");
	take(report, check_writes, "rotating the selects of the write sizes");
	take(report, check_cost, "timing reads");
	take_further_blocks(report, false);
	if (own->ready) {
		take_crosschecks(report);
		take(report, check_slowdown, "timing the load while every block counts");
		take(report, check_full_speed, "reading every block at full speed");
		take_filters(report);
	}
	take_further_blocks(report, true);
	if (own->ready && !is_halted(report) && samples_can_be_checked(report))
		take_optional(report, check_samples, "sampling the load's waves", "samples");
	check_results(report);
}

void take_steps(struct report *report)
{
	if (take_first_steps(report))
		take_later_steps(report);
	check_index(report);
}
