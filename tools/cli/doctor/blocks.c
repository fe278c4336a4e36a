// SPDX-License-Identifier: GPL-2.0
/*
 * Whether each block is alive, and whether the GPU has work.
 *
 * Only an event that needs the perfmon clock shows that a block is alive.  Only the
 * driver, which sees the block's own busy bit, can say that one is dead.  GUI_ACTIVE
 * shows neither, and no work either: an idle ROCm process can keep it set.
 */
#include <errno.h>
#include <math.h>
#include <string.h>

#include "doctor.h"

#define AT_REST_MS	10
#define LOOK_MS		100
#define ALIVE_MS	200
/* The driver can take a second to notice that a block has stopped. */
#define NOTICE_MS	1200

/* For each second, what a desktop at rest stays below. */
#define BUSY_WAVES		1e6
#define BUSY_CYCLES_PER_SQ	5e7
#define BUSY_REQUESTS		1e7

/* The first of each list needs the perfmon clock.  The others may count without it. */
static const char *const witnesses[NR_BLOCKS][5] = {
	[BLOCK_GL2C] = { "cycle", "req", "busy" },
	[BLOCK_GRBM] = { "grbm_count", "grbm_gui_active" },
	[BLOCK_SQ] = { "sq_insts_valu", "sq_cycles", "sq_busy_cycles", "sq_waves" },
	[BLOCK_SQG] = { "sqg_wave_cycles", "sqg_cycles", "sqg_busy_cycles", "sqg_waves" },
	[BLOCK_GL2A] = { "gl2a_cycle" },
	[BLOCK_GL1C] = { "gl1c_cycle" },
	[BLOCK_TCP] = { "tcp_req" },
	[BLOCK_TA] = { "ta_busy" },
};

enum { WAVES, SQ_BUSY, REQUESTS, GUI_ACTIVE };

static const char *const signs_of_work[] = {
	[WAVES] = "sq_waves", [SQ_BUSY] = "sq_busy_cycles", [REQUESTS] = "req",
	[GUI_ACTIVE] = "grbm_gui_active", NULL
};

/* Call while doctor has no event open. */
void look_for_other_users(struct exam *exam)
{
	char status[WORD_MAX];

	gpu_status(&exam->gpu, status);
	exam->shares_counters = !strcmp(status, "counting");
}

void check_start(struct exam *exam)
{
	int error = perf_try(&exam->gpu);
	struct json_object *instances;

	/* Reading this wakes the GPU, which by now is awake anyway. */
	read_line(exam->level, WORD_MAX, PCI_DEVICES "/%s/" LEVEL_FILE, exam->address);
	gpu_reload(&exam->gpu);
	json_add_string(exam->facts, "performance_level", *exam->level ? exam->level : NULL);
	json_add_string(exam->facts, "select_map", exam->gpu.select_map);
	instances = json_add_object(exam->facts, "instances");
	for (int id = 0; id < NR_BLOCKS; id++)
		json_add_integer(instances, block_names[id], exam->gpu.block[id].instances);

	exam->unresponsive = error == EIO;
	if (error)
		check_remedy(exam_record(exam, "counters", FAILED, "they cannot be started: %s",
					 strerror(error)), "%s", gpu_explain(&exam->gpu, error));
	else
		exam_record(exam, "counters", PASSED, "they are free, and take their settings");
}

/* A GPU that fails with no load gets no riskier step.  A dead block is left to its own check. */
static void halt_on_fault(struct exam *exam, const struct measurement *m)
{
	struct check *check;

	if (!measurement_met_fault(m) || measurement_is_gated(exam, m) ||
	    measured(exam, m, "at_rest") || exam_verdict_of(exam, "at_rest") != FAILED)
		return;

	exam->halted = true;
	check = &exam->check[exam->checks - 1];
	if (!strstr(check->remedy, exam->step))
		add_text(check->remedy, sizeof(check->remedy), " (it failed while %s)", exam->step);
}

/* This judges no count.  It is there so that a hang shows whether it takes a load. */
void try_block_at_rest(struct exam *exam, enum block_id id)
{
	struct measurement m;

	if (!exam->gpu.block[id].instances)
		return;
	measure(exam, &m, (const char *[]){ witnesses[id][0], NULL }, AT_REST_MS, AT_REST);
	halt_on_fault(exam, &m);
	measurement_free(&m);
}

/* 1 or more is a busy GPU.  @m is of signs_of_work. */
static double amount_of_work(const struct measurement *m)
{
	int sqs = m->span.plan->gpu.block[BLOCK_SQ].instances;

	return fmax(fmax(measurement_rate(m, WAVES) / BUSY_WAVES,
			 measurement_rate(m, SQ_BUSY) / sqs / BUSY_CYCLES_PER_SQ),
		    measurement_rate(m, REQUESTS) / BUSY_REQUESTS);
}

/* What the GPU does when doctor gives it nothing to do. */
void look_at_rest(struct exam *exam)
{
	struct json_object *facts = json_add_object(exam->facts, "per_second_at_rest");
	struct measurement m;

	measure(exam, &m, signs_of_work, LOOK_MS, AT_REST);
	halt_on_fault(exam, &m);
	for (int i = 0; signs_of_work[i]; i++)
		json_add_real(facts, signs_of_work[i], measurement_rate(&m, i));
	exam->busy_before = amount_of_work(&m) >= 1;
	if (amount_of_work(&m) < 0.1)
		exam->idle_active = measurement_rate(&m, GUI_ACTIVE) / NSEC_PER_SEC;
	measurement_free(&m);
}

/* The command may choose any GPU.  If this one cannot count, there is nothing to wait for. */
bool load_has_arrived(struct exam *exam)
{
	static struct gpu gpus[MAX_GPUS];
	static struct exam other;
	int count = gpus_scan(gpus);
	bool arrived = !count;

	for (const struct gpu *gpu = gpus; gpu < gpus + count && !arrived; gpu++) {
		struct measurement m;

		if (!choice_has(&exam->work->choice, gpu->address, gpu))
			continue;
		other.gpu = *gpu;
		other.work = exam->work;
		measure(&other, &m, signs_of_work, LOOK_MS, AT_REST);
		arrived = amount_of_work(&m) >= 1 ||
			  (gpu->number == exam->gpu.number && measurement_met_fault(&m));
		measurement_free(&m);
	}
	return arrived;
}

static struct json_object *facts_of(struct exam *exam, const char *key)
{
	return json_object_object_get(exam->facts, key) ?: json_add_object(exam->facts, key);
}

/* The driver refuses to open a dead block, so this takes events that were open before the load. */
static void note_without_clock(struct exam *exam, const struct measurement *m, enum block_id id)
{
	if (strcmp(m->span.to->fault, "gated") || span_count(&m->span, 0, 0, ALL_INSTANCES))
		return;
	for (int i = 0; witnesses[id][i]; i++)
		if (m->span.plan->item[i].inputs)
			json_add_count(facts_of(exam, "counts_without_clock"), witnesses[id][i],
				       span_count(&m->span, i, 0, ALL_INSTANCES));
}

void check_block(struct exam *exam, enum block_id id)
{
	const char *name = block_names[id], *const *events = witnesses[id];
	struct measurement m;

	if (!exam->gpu.block[id].instances) {
		exam_record(exam, name, PASSED, "the driver knows of none on this chip");
		return;
	}

	measure(exam, &m, events, ALIVE_MS, 0);
	if (exam->work->own.ready && !measurement_met_fault(&m) && measurement_value(&m, 0) == 0) {
		measurement_free(&m);
		measure(exam, &m, events, NOTICE_MS, 0);
	}
	for (int i = 0; events[i]; i++)
		json_add_real(facts_of(exam, "witnesses"), events[i], measurement_value(&m, i));
	note_without_clock(exam, &m, id);

	if (measurement_value(&m, 0) > 0)
		exam_record(exam, name, PASSED, "%s counts", events[0]);
	else if (measured(exam, &m, name))
		work_advise(exam, exam_record(exam, name,
					      exam->work->own.ready ? WARNING : UNDECIDED,
					      "%s stayed at zero", events[0]),
			    id == BLOCK_SQ || id == BLOCK_SQG ? "waves" : "memory requests");
	else if (measurement_is_gated(exam, &m))
		exam->dead |= 1U << id;
	measurement_free(&m);
}
