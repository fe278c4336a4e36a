// SPDX-License-Identifier: GPL-2.0
/* The doctor's measurements, and what to say of one that went wrong. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "doctor.h"
#include "messages.h"

#define SLIGHT_LOSS_PERCENT	5
#define TIMED_READS		21
#define FIRST_WARM_UP_MS	80
#define FILTERED_TRIES		5

static int by_value(const void *a, const void *b)
{
	return (*(const u64 *)a > *(const u64 *)b) - (*(const u64 *)a < *(const u64 *)b);
}

static void read_until(struct work *work, struct measurement *m, u64 end)
{
	u64 ns[TIMED_READS];

	for (; now_ns() < end || m->reads < TIMED_READS; m->reads++) {
		u64 start = now_ns();

		counting_or_die(&m->counting, gl2_session_read_hardware(m->counting.session));
		if (m->reads < TIMED_READS)
			ns[m->reads] = now_ns() - start;
		work_wait(work, 0);
		counting_or_die(&m->counting, gl2_session_rotate(m->counting.session));
		if (gl2_session_was_evicted(m->counting.session))
			return;
	}
	qsort(ns, TIMED_READS, sizeof(*ns), by_value);
	m->read_ns = ns[TIMED_READS / 2];
}

/* However slow the registers are, every pass gets its turns. */
static void count_until(struct work *work, struct measurement *m, u64 end)
{
	int owed = 2 * gl2_plan_nr_turns(m->counting.plan);

	while (now_ns() < end || owed > 0) {
		u64 deadline = gl2_session_deadline(m->counting.session);

		work_wait(work, owed > 0 ? deadline : min_u64(deadline, end));
		owed -= now_ns() >= deadline;
		counting_or_die(&m->counting, gl2_session_rotate(m->counting.session));
	}
}

static void read_result(struct measurement *m)
{
	counting_or_die(&m->counting, counting_read(&m->counting));
	m->fault = gl2_interval_fault(m->counting.interval);
	m->evicted = gl2_session_was_evicted(m->counting.session);
	m->enabled_ns = gl2_interval_enabled_ns(m->counting.interval);
}

/* doctor itself gives the GPU no work, so its process has no VMID and an empty mask. */
static pid_t process_of(const struct work *work, unsigned int flags)
{
	if (flags & OF_LOAD_ALONE)
		return load_pid(&work->own.loads[work->own.kind]);
	return flags & OF_NOBODY ? getpid() : 0;
}

static void count_one_run(struct work *work, struct measurement *m, int ms, unsigned int flags)
{
	counting_or_die(&m->counting, gl2_session_start(m->counting.session));
	if (!(flags & AT_REST))
		own_load_begin(work);
	if (flags & FULL_SPEED)
		read_until(work, m, now_ns() + ms * NSEC_PER_MSEC);
	else
		count_until(work, m, now_ns() + ms * NSEC_PER_MSEC);
	own_load_end(work);
	counting_or_die(&m->counting, gl2_session_stop(m->counting.session));
	read_result(m);
}

static bool has_lost_time(const struct measurement *m)
{
	return 100 * gl2_interval_lost_ns(m->counting.interval) >=
	       SLIGHT_LOSS_PERCENT * m->enabled_ns;
}

/* The share of the run that a value lost, or waited for with no other pass to blame. */
double measurement_missed(const struct measurement *m, int index)
{
	struct gl2_value value;

	if (m->err)
		return 1;
	gl2_interval_value(m->counting.interval, index, &value);
	return value.takes_turns && !value.missing ? 0 : 1 - value.counted;
}

/* While the module tries a mask, events wait and lose nothing, but they miss work all the same. */
bool measurement_is_whole(const struct measurement *m, int index)
{
	return 100 * measurement_missed(m, index) <= SLIGHT_LOSS_PERCENT;
}

static bool all_are_whole(const struct measurement *m)
{
	for (int i = 0; i < gl2_plan_nr_quantities(m->counting.plan); i++)
		if (!measurement_is_whole(m, i))
			return false;
	return true;
}

/*
 * A filter misses time while the module tries the masks, which takes running shaders, and when
 * the process gets a VMID.  So a run to warm up comes first, and is not used unless it meets a
 * fault.  The trial of a mask that acts late needs unbroken work, so each warm-up is longer,
 * except under the copy load, which runs no shaders.
 */
static void count_filtered(struct work *work, struct measurement *m, int ms, unsigned int flags)
{
	int warm_up = FIRST_WARM_UP_MS, growth = work->own.kind == LOAD_COPY ? 1 : 3;

	for (int try = 0; try < FILTERED_TRIES; try++, warm_up *= growth) {
		count_one_run(work, m, warm_up, flags);
		if (!m->fault)
			count_one_run(work, m, ms, flags);
		if (measurement_met_fault(m) || work->own.failed || work->own.wrong ||
		    all_are_whole(m))
			return;
	}
}

/**
 * measure_gpu() - count, for the whole of one run of the built-in load if that is in use
 * @work: the loads
 * @gpu: where to count
 * @m: needs measurement_free() afterwards
 * @formulas: a list that ends with NULL; formula N gets index N
 * @ms: for how long, at least
 * @flags: of enum measure_flags
 */
void measure_gpu(struct work *work, const struct gl2_gpu *gpu, struct measurement *m,
		 const char *const *formulas, int ms, unsigned int flags)
{
	/* No check needs better. */
	const struct gl2_plan_options options = {
		.flags = GL2_PLAN_ROUGH | GL2_PLAN_FILTER_ALL |
			 (flags & PINNED ? GL2_PLAN_PINNED : 0),
		.loss_allowed = SLIGHT_LOSS_PERCENT / 100.0,
		.pid = process_of(work, flags),
	};
	struct gl2_plan *plan;

	*m = (struct measurement){};
	ok_or_die(gl2_plan_new(gpu, &options, &plan));
	for (; *formulas; formulas++)
		ok_or_die(gl2_plan_add_formula(plan, *formulas));
	m->err = counting_open(&m->counting, plan);
	if (m->err)
		return;

	if (options.pid)
		count_filtered(work, m, ms, flags);
	else
		count_one_run(work, m, ms, flags);
}

/* Measure on the card that is being checked. */
void measure(struct report *report, struct measurement *m, const char *const *formulas, int ms,
	     unsigned int flags)
{
	measure_gpu(report->work, report->gpu, m, formulas, ms, flags);
}

bool has_event(const struct report *report, const char *name)
{
	struct gl2_quantity quantity;

	return !gl2_resolve(report->gpu, name, &quantity) && quantity.available;
}

/* Returns NAN for a value that is missing. */
double measurement_value(const struct measurement *m, int index)
{
	struct gl2_value value;

	if (m->err || m->evicted)
		return NAN;
	gl2_interval_value(m->counting.interval, index, &value);
	return value.missing ? NAN : value.number;
}

/* The value for each second, or NAN. */
double measurement_rate(const struct measurement *m, int index)
{
	return measurement_value(m, index) * NSEC_PER_SEC / m->enabled_ns;
}

/* As gl2_interval_count(). */
u64 measurement_count(const struct measurement *m, int index, int position)
{
	return m->err ? 0 : gl2_interval_count(m->counting.interval, index, position);
}

/* Add the count of each of a block's instances, under its position. */
void measurement_add_instances(struct json_object *to, const struct measurement *m, int index,
			       const struct gl2_block_info *info)
{
	char position[WORD_MAX];

	for (int i = 0; i < info->nr_instances; i++) {
		format_to(position, sizeof(position), "%d", info->position[i]);
		json_add_count(to, position, measurement_count(m, index, info->position[i]));
	}
}

bool measurement_met_fault(const struct measurement *m)
{
	return m->err || m->fault || m->evicted;
}

void measurement_free(struct measurement *m)
{
	counting_close(&m->counting);
}

/* The module borrows a counter, which costs a little, whenever a block's counts stand still. */
static void record_loss(struct report *report, const struct measurement *m, const char *name,
			const struct gl2_value *value)
{
	bool slight = !m->fault && !has_lost_time(m);
	char reason[TEXT_MAX];
	struct check *check;

	explain_missing(reason, m->counting.plan, value);
	check = report_record(report, name, slight ? UNDECIDED : FAILED, "%s", reason);
	report->stats.disturbed += !slight;
	if (slight)
		check_remedy(check, "Try again, with a load that both reads and writes memory.");
	else
		explain_loss(report, check, m->fault);
}

static void record_refusal(struct report *report, int err, const char *name)
{
	enum gl2_status status = gl2_gpu_status(report->gpu);
	struct check *check = report_record(report, name, FAILED, "the module refuses to count: %s",
					    strerror(-err));

	if (err == -EIO && (status == GL2_STATUS_RESETTING || index_has_moved(report)))
		explain_loss(report, check, status);
	else
		check_remedy(check, "%s", gl2_explain_error(report->gpu, err));
}

bool measurement_is_gated(const struct measurement *m)
{
	if (m->err == -EIO)
		return gl2_gpu_status(gl2_plan_gpu(m->counting.plan)) == GL2_STATUS_GATED;
	return m->fault == GL2_STATUS_GATED;
}

void record_gated(struct report *report, const char *name)
{
	report->stats.met_gated = true;
	advise_profile_level(report, report_record(report, name, FAILED,
						   "its counters stand still while it is busy"));
}

/* Returns true if a measurement can be judged.  If not, this records why. */
bool measured(struct report *report, const struct measurement *m, const char *name)
{
	bool waited = m->evicted;
	struct gl2_value value;

	work_check(report);
	if (measurement_is_gated(m)) {
		record_gated(report, name);
		return false;
	}
	if (m->err) {
		record_refusal(report, m->err, name);
		return false;
	}

	report->stats.taken++;
	for (int i = 0; i < gl2_plan_nr_quantities(m->counting.plan); i++) {
		gl2_interval_value(m->counting.interval, i, &value);
		waited |= value.missing == GL2_MISSING_CROWDED_OUT ||
			  value.missing == GL2_MISSING_OVERDUE;
		if (value.missing != GL2_MISSING_LOST)
			continue;
		record_loss(report, m, name, &value);
		return false;
	}
	if (waited)
		check_remedy(report_record(report, name, UNDECIDED,
					   "it had no turn on the counters"),
			     "End the program that has pinned its events, and try again.");
	return !waited && !is_halted(report);
}

/* A GPU that fails with no load gets no riskier step.  A gated block is left to its own check. */
void halt_on_fault(struct report *report, const struct measurement *m)
{
	if (!measurement_met_fault(m) || measurement_is_gated(m) ||
	    measured(report, m, "at_rest") || report_verdict_of(report, "at_rest") != FAILED)
		return;

	/* The remedy for a fault of the GPU names the step already. */
	if (report->progress != GPU_FAULT)
		check_remedy(&report->check[report->checks - 1], " (it failed while %s)",
			     report->step);
	report_halt(report, HALTED);
}
