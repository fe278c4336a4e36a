// SPDX-License-Identifier: GPL-2.0
/*
 * Whether each main block is alive, and whether the GPU has work.
 *
 * Only an event that needs the perfmon clock shows that a block is alive.  Only the
 * module, which sees the block's own busy bit, can say that one is gated.  GUI_ACTIVE
 * shows neither, and no work either: an idle ROCm process can keep it set.
 */
#include <errno.h>
#include <math.h>
#include <string.h>

#include "doctor.h"
#include "messages.h"

#define AT_REST_MS	10
#define PROBE_MS	100
#define ALIVE_MS	200
#define USER_LOAD_WAIT_NS	(60 * NSEC_PER_SEC)

/* For each second, what a desktop at rest stays below. */
#define BUSY_WAVES		1e6
#define BUSY_CYCLES_PER_SQ	5e7
#define BUSY_REQUESTS		1e7

/*
 * The events that show whether a block is alive.  The first of each list needs the perfmon
 * clock, and the others may count without it.  Any other block gets only its clock event.
 */
static const struct {
	const char *block, *events[5];
} signs_of_life[] = {
	{ "gl2c", { "cycle", "req", "busy" } },
	{ "grbm", { "grbm_count", "grbm_gui_active" } },
	{ "sq", { "sq_insts_valu", "sq_cycles", "sq_busy_cycles", "sq_waves" } },
	{ "sqg", { "sqg_wave_cycles", "sqg_cycles", "sqg_busy_cycles", "sqg_waves" } },
};

struct block_events {
	char clock_event[GL2_NAME_SIZE];
	const char *name[5];		/* ends with NULL */
};

enum { WAVES, SQ_BUSY, REQUESTS, GUI_ACTIVE };

static const char *const signs_of_work[] = {
	[WAVES] = "sq_waves", [SQ_BUSY] = "sq_busy_cycles", [REQUESTS] = "req",
	[GUI_ACTIVE] = "grbm_gui_active", NULL
};

/* Returns false for a block that only a newer module knows. */
static bool find_events(const struct report *report, int block, struct block_events *events)
{
	*events = (struct block_events){ .name = { events->clock_event } };
	for (int i = 0; i < ARRAY_SIZE(signs_of_life); i++)
		if (!strcmp(signs_of_life[i].block, block_of(report, block)->name))
			memcpy(events->name, signs_of_life[i].events, sizeof(events->name));
	return !gl2_gpu_clock_event(report->gpu, block, events->clock_event);
}

/* Call while doctor has no event open. */
void observe_other_users(struct report *report)
{
	report->seen.shares_counters = gl2_gpu_status(report->gpu) == GL2_STATUS_COUNTING;
}

void check_start(struct report *report)
{
	int err = gl2_gpu_try_counters(report->gpu);
	struct json_object *instances;

	/* Reading the level wakes the GPU, which by now is awake anyway. */
	read_line(report->seen.level, WORD_MAX, PCI_DEVICES "/%s/" LEVEL_FILE, report->address);
	gl2_gpu_reload(report->gpu);
	json_add_string(report->facts, "performance_level",
			*report->seen.level ? report->seen.level : NULL);
	json_add_string(report->facts, "select_map", gl2_gpu_select_map(report->gpu));
	instances = json_add_object(report->facts, "instances");
	for_each_block(block, report) {
		json_add_integer(instances, block_of(report, block)->name,
				 block_of(report, block)->nr_instances);
		report_set_state(report, block, BLOCK_NOT_TRIED);
	}

	report->seen.unresponsive = err == -EIO;
	if (err)
		check_remedy(report_record(report, "counters", FAILED, "they cannot be started: %s",
					   strerror(-err)),
			     "%s", gl2_explain_error(report->gpu, err));
	else
		report_record(report, "counters", PASSED, "they are free, and take their settings");
}

/* This step judges no count.  If the GPU hangs here, the hang needs no load. */
void try_block_at_rest(struct report *report, int block)
{
	struct block_events events;
	struct measurement m;

	if (!block_of(report, block)->nr_instances || !find_events(report, block, &events))
		return;
	measure(report, &m, (const char *[]){ events.name[0], NULL }, AT_REST_MS, AT_REST);
	halt_on_fault(report, &m);
	if (is_halted(report))
		report_set_state(report, block, BLOCK_FAILED);
	measurement_free(&m);
}

/* 1 or more is a busy GPU.  @m is of signs_of_work. */
static double amount_of_work(const struct measurement *m)
{
	const struct gl2_gpu *gpu = gl2_plan_gpu(m->counting.plan);
	const struct gl2_block_info *sq = gl2_gpu_block(gpu, gl2_gpu_find_block(gpu, "sq"));
	int sqs = sq ? sq->nr_instances : 0;

	return fmax(fmax(measurement_rate(m, WAVES) / BUSY_WAVES,
			 measurement_rate(m, SQ_BUSY) / sqs / BUSY_CYCLES_PER_SQ),
		    measurement_rate(m, REQUESTS) / BUSY_REQUESTS);
}

/* What the GPU does when doctor gives it nothing to do. */
void observe_at_rest(struct report *report)
{
	struct json_object *facts = json_add_object(report->facts, "per_second_at_rest");
	struct measurement m;

	measure(report, &m, signs_of_work, PROBE_MS, AT_REST);
	halt_on_fault(report, &m);
	for (int i = 0; signs_of_work[i]; i++)
		json_add_real(facts, signs_of_work[i], measurement_rate(&m, i));
	report->seen.busy_before = amount_of_work(&m) >= 1;
	if (amount_of_work(&m) < 0.1)
		report->seen.idle_active = measurement_rate(&m, GUI_ACTIVE) / NSEC_PER_SEC;
	measurement_free(&m);
}

/* The user's load may choose any GPU.  If this GPU cannot count, there is nothing to wait for. */
static bool load_has_arrived(struct report *report)
{
	static struct gpus gpus;
	bool arrived;

	gpus_scan(&gpus);
	arrived = !gpus.count;
	for (int i = 0; i < gpus.count && !arrived; i++) {
		const struct gl2_gpu *gpu = gpus.gpu[i];
		bool is_this = gl2_gpu_number(gpu) == gl2_gpu_number(report->gpu);
		struct measurement m;

		if (!choice_has(report->work->choice, gl2_gpu_pci_address(gpu), gpu))
			continue;
		measure_gpu(report->work, gpu, &m, signs_of_work, PROBE_MS, AT_REST);
		arrived = amount_of_work(&m) >= 1 || (is_this && measurement_met_fault(&m));
		measurement_free(&m);
	}
	gpus_close(&gpus);
	return arrived;
}

/* Start the user's load, and give it time to reach a GPU. */
void wait_for_user_load(struct report *report)
{
	u64 deadline = now_ns() + USER_LOAD_WAIT_NS;
	bool arrived = false;

	user_load_start(report->work);
	while (report->work->user.child.pid && now_ns() < deadline && !arrived)
		arrived = load_has_arrived(report);
	user_load_judge_start(report, arrived);
}

/* The module refuses to open a gated block, so this takes events that were open before the load. */
static void note_without_clock(struct report *report, const struct measurement *m,
			       const char *const *events)
{
	if (m->fault != GL2_STATUS_GATED || measurement_count(m, 0, GL2_ALL_INSTANCES))
		return;
	for (int i = 0; events[i]; i++)
		if (gl2_plan_quantity(m->counting.plan, i)->available)
			json_add_count(json_member(report->facts, "counts_without_clock"),
				       events[i], measurement_count(m, i, GL2_ALL_INSTANCES));
}

static void judge_block(struct report *report, int block, const char *const *events)
{
	const char *name = block_of(report, block)->name;
	bool known_load = report->work->own.ready;
	enum block_state state = BLOCK_COUNTS;
	struct measurement m;

	measure(report, &m, events, ALIVE_MS, 0);
	if (known_load && !measurement_met_fault(&m) && measurement_value(&m, 0) == 0) {
		measurement_free(&m);
		measure(report, &m, events, NOTICE_MS, 0);
	}
	for (int i = 0; events[i]; i++)
		json_add_real(json_member(report->facts, "witnesses"), events[i],
			      measurement_value(&m, i));
	note_without_clock(report, &m, events);

	if (measurement_value(&m, 0) > 0) {
		report_record(report, name, PASSED, "%s counts", events[0]);
	} else if (measured(report, &m, name)) {
		state = known_load ? BLOCK_SILENT : BLOCK_NO_WORK;
		work_advise(report, report_record(report, name, known_load ? WARNING : UNDECIDED,
						  "%s stayed at zero", events[0]),
			    block_of(report, block)->follows_shaders ? "waves" : "memory requests");
	} else {
		state = measurement_is_gated(&m) ? BLOCK_GATED : BLOCK_FAILED;
	}
	report_set_state(report, block, state);
	measurement_free(&m);
}

/* If not, this records why. */
bool block_can_be_checked(struct report *report, int block)
{
	const struct gl2_block_info *info = block_of(report, block);
	struct block_events events;

	if (!info->nr_instances) {
		report_record(report, info->name, SKIPPED, "the module knows of none on this chip");
		report_set_state(report, block, BLOCK_ABSENT);
	} else if (!find_events(report, block, &events)) {
		report_record(report, info->name, SKIPPED, "this block is newer than this command");
	} else {
		return true;
	}
	return false;
}

void check_block(struct report *report, int block)
{
	struct block_events events;

	if (block_can_be_checked(report, block) && find_events(report, block, &events))
		judge_block(report, block, events.name);
}
