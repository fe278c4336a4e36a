// SPDX-License-Identifier: GPL-2.0
/*
 * Whether SQ and SQG can count one process: an empty mask of VMIDs must hide the load's waves,
 * and the mask of the load's process must show them all.  Counts without a filter do not
 * depend on that, so these checks only warn.
 */
#include <errno.h>
#include <math.h>

#include "doctor.h"

#define EMPTY_MS	120
/* The module can try a mask only while shaders run without a gap, and pauses after a failure. */
#define EMPTY_TRIES	4
#define PROCESS_MS	400
#define NEAR		0.1
/* Waves that are launched while a mask is being written may go either way. */
#define LEAK		0.01

/* If not, this records why. */
bool masks_can_be_checked(struct report *report)
{
	if (!exists("%s/format/any_block", gl2_gpu_path(report->gpu)))
		report_record(report, "sq_mask", SKIPPED,
			      "not tried: the module is too old to count one process");
	else if (report->seen.shares_counters)
		check_remedy(report_record(report, "sq_mask", UNDECIDED,
					   "not tried, since another program is counting"),
			     "A filter would take turns with its events.  End it and try again.");
	else
		return true;
	return false;
}

static bool module_says(struct report *report, const char *block, const char *answer)
{
	char file[WORD_MAX];

	format_to(file, sizeof(file), "%s_mask_works", block);
	note_hardware(report);
	return hardware_is(report, file, answer);
}

/* Returns true if the count can be judged.  Time that a filter alone has lost is no failure. */
static bool filter_counted(struct report *report, const struct measurement *m, const char *name)
{
	work_check(report);
	if (is_halted(report) || (measurement_met_fault(m) && !measured(report, m, name)))
		return false;
	if (!isnan(measurement_value(m, 0)) && measurement_is_whole(m, 0))
		return true;

	check_remedy(report_record(report, name, UNDECIDED,
				   "the filter lost %.0f%% of the time, or had no turn",
				   100 * measurement_missed(m, 0)),
		     "End other programs that use the GPU, and try again; %s may say why.",
		     SEE_DMESG);
	return false;
}

/* Returns the share of the load's waves that were counted. */
static double note_waves(struct report *report, const struct measurement *m, const char *name,
			 const char *event)
{
	struct json_object *facts = json_add_object(report->facts, name);
	u64 counted = measurement_count(m, 0, GL2_ALL_INSTANCES);
	u64 truth = report->work->own.last.size.waves;

	json_add_string(facts, "event", event);
	json_add_count(facts, "counted", counted);
	json_add_count(facts, "true", truth);
	json_add_real(facts, "ratio", 1.0 * counted / truth);
	json_add_count(facts, "lost_ns", gl2_interval_lost_ns(m->counting.interval));
	return 1.0 * counted / truth;
}

static void judge_mask(struct report *report, const char *name, const char *event, double ratio)
{
	if (ratio > LEAK)
		check_remedy(report_record(report, name, WARNING,
					   "an empty mask lets %.1f%% of the load's waves through",
					   100 * ratio),
			     "the module did not notice, so do not trust pid= or vmid= on %s; %s",
			     event, REPORT_IT);
	else
		report_record(report, name, PASSED, "an empty mask hides the load from %s", event);
}

static void measure_empty_mask(struct report *report, struct measurement *m, const char *block,
			       const char *event)
{
	for (int try = 1; ; try++) {
		measure(report, m, (const char *[]){ event, NULL }, EMPTY_MS, OF_NOBODY);
		if (try == EMPTY_TRIES || measurement_met_fault(m) || report->work->own.failed ||
		    report->work->own.wrong || !measurement_is_whole(m, 0) ||
		    !module_says(report, block, "unknown"))
			return;
		measurement_free(m);
	}
}

/* @block is "sq" or "sqg". */
void check_mask(struct report *report, const char *block)
{
	char name[WORD_MAX], event[WORD_MAX];
	struct measurement m;

	format_to(name, sizeof(name), "%s_mask", block);
	format_to(event, sizeof(event), "%s_waves", block);
	if (report_verdict_of(report, block) != PASSED) {
		report_record(report, name, SKIPPED, "not tried, since %s does not count", block);
		return;
	}

	measure_empty_mask(report, &m, block, event);
	if (module_says(report, block, "no"))
		check_remedy(report_record(report, name, WARNING, "%s ignores its mask of VMIDs",
					   block),
			     "nothing is broken, but %s's events cannot take pid= or vmid= on this GPU.  Please send us the report: 'sudo amdgpu-gl2 doctor --json'",
			     block);
	else if (m.err == -EOPNOTSUPP)
		report_record(report, name, SKIPPED,
			      "not tried: the module cannot find this amdgpu's clients, so pid= is refused");
	else if (!measurement_met_fault(&m) && module_says(report, block, "unknown"))
		check_remedy(report_record(report, name, UNDECIDED,
					   "the module could not try %s's mask", block),
			     "It needs to see running shaders in GRBM_STATUS, and until then pid= and vmid= count nothing; %s.",
			     REPORT_IT);
	else if (filter_counted(report, &m, name))
		judge_mask(report, name, event, note_waves(report, &m, name, event));
	measurement_free(&m);
}

/* The filter leaves the desktop's waves out, so other work is no excuse for a high count. */
void check_process_waves(struct report *report)
{
	const char *event = report_verdict_of(report, "sq_mask") == PASSED ? "sq_waves" :
									     "sqg_waves";
	struct measurement m;
	struct check *check;
	double ratio;

	measure(report, &m, (const char *[]){ event, NULL }, PROCESS_MS, OF_LOAD_ALONE);
	if (!filter_counted(report, &m, "process_waves"))
		return measurement_free(&m);

	ratio = note_waves(report, &m, "process_waves", event);
	check = report_record(report, "process_waves", fabs(ratio - 1) <= NEAR ? PASSED : WARNING,
			      "with the load's pid=, %s counted %.1f%% of its %llu waves", event,
			      100 * ratio, report->work->own.last.size.waves);
	if (check->verdict == WARNING)
		check_remedy(check, "do not trust pid= or 'stat --pid' on this GPU, and %s",
			     REPORT_IT);
	measurement_free(&m);
}
