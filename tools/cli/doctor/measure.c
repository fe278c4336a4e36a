// SPDX-License-Identifier: GPL-2.0
/* The doctor's measurements, and what to say of one that went wrong. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "doctor.h"

#define SLIGHT_LOSS_PERCENT	5
#define TIMED_READS		21

static int by_value(const void *a, const void *b)
{
	return (*(const u64 *)a > *(const u64 *)b) - (*(const u64 *)a < *(const u64 *)b);
}

static void read_until(struct work *work, struct measurement *m, u64 end)
{
	u64 ns[TIMED_READS];

	for (; (now_ns() < end || m->reads < TIMED_READS) && !m->session.evicted; m->reads++) {
		u64 took = session_time_read(&m->session);

		if (m->reads < TIMED_READS)
			ns[m->reads] = took;
		work_nap(work, 0);
		session_tick(&m->session);
	}
	if (m->session.evicted)
		return;
	qsort(ns, TIMED_READS, sizeof(*ns), by_value);
	m->read_ns = ns[TIMED_READS / 2];
}

/* However slow the registers are, every pass gets its turns. */
static void count_until(struct work *work, struct session *session, u64 end)
{
	int owed = 2 * (session->plan->passes - 1);

	while (now_ns() < end || owed > 0) {
		work_nap(work, owed > 0 ? session->deadline : min_u64(session->deadline, end));
		owed -= now_ns() >= session->deadline;
		session_tick(session);
	}
}

/**
 * measure() - count on the exam's GPU, for the whole of one run of the built-in load if in use
 * @exam: the exam
 * @m: needs measurement_free() afterwards
 * @formulas: a list that ends with NULL; formula N becomes item N
 * @ms: for how long, at least
 * @flags: of enum measure_flags
 */
void measure(struct exam *exam, struct measurement *m, const char *const *formulas, int ms,
	     unsigned int flags)
{
	struct plan *plan = plan_new(&exam->gpu);
	struct work *work = exam->work;

	/* No check needs better. */
	plan->loss_allowed = SLIGHT_LOSS_PERCENT / 100.0;
	plan->rough = true;
	plan->pinned = flags & PINNED;
	for (; *formulas; formulas++)
		plan_add_formula(plan, *formulas);

	*m = (struct measurement){};
	m->error = session_open(&m->session, plan);
	m->zero = sample_new(plan);
	m->span = (struct span){ plan, m->zero, m->session.now };
	if (m->error)
		return;

	session_enable(&m->session, true);
	if (!(flags & AT_REST))
		own_load_begin(work);
	if (flags & FULL_SPEED)
		read_until(work, m, now_ns() + ms * NSEC_PER_MSEC);
	else
		count_until(work, &m->session, now_ns() + ms * NSEC_PER_MSEC);
	own_load_end(work);
	session_enable(&m->session, false);
	session_read(&m->session);
}

/* NAN if it is missing. */
double measurement_value(const struct measurement *m, int item)
{
	struct value value;

	span_value(&m->span, item, &value);
	return is_missing(&value) || m->session.evicted ? NAN : value.number;
}

/* For each second; NAN if it is missing. */
double measurement_rate(const struct measurement *m, int item)
{
	return measurement_value(m, item) * NSEC_PER_SEC / span_enabled(&m->span);
}

bool measurement_met_fault(const struct measurement *m)
{
	return m->error || *m->span.to->fault || m->session.evicted;
}

void measurement_free(struct measurement *m)
{
	session_close(&m->session);
	free(m->zero);
}

/* Add the remedy for counters that stand still to what the check's remedy says. */
void advise_profile_level(const struct exam *exam, struct check *check)
{
	if (starts_with(exam->level, "profile_"))
		add_text(check->remedy, sizeof(check->remedy),
			 "profile_standard should start them, but %s has not; %s", exam->level,
			 REPORT_IT);
	else
		add_text(check->remedy, sizeof(check->remedy),
			 "run 'echo profile_standard | sudo tee %s/%s/%s'; it pins the clocks, so write auto afterwards",
			 PCI_DEVICES, exam->address, LEVEL_FILE);
}

/* The status can come and go between two looks at it, but the log remembers. */
static bool met(const struct exam *exam, const char *fault, const char *word, const char *opening)
{
	return !strcmp(fault, word) || log_find(exam, exam->log_start, opening, NULL);
}

/* The module logs a reset only while an event is open, and not twice in a few seconds. */
bool gpu_was_reset(const struct exam *exam, const char *fault)
{
	return met(exam, fault, "resetting", "the GPU is being reset") ||
	       log_find(exam, exam->log_start, AMDGPU_RESET_LINE, NULL);
}

/* Give the remedy if the GPU was reset.  @fault is the PMU's status, if that showed a fault. */
bool explain_reset(struct exam *exam, struct check *check, const char *fault)
{
	if (!gpu_was_reset(exam, fault))
		return false;

	/* If counting hung the GPU, a riskier step could hang it for good. */
	exam->halted = true;
	exam->gpu_fault = true;
	check_remedy(check,
		     "amdgpu reset the GPU while doctor was %s; %s says why; if that happens only under doctor, attach this report to a bug",
		     exam->step, SEE_DMESG);
	return true;
}

static void explain_loss(struct exam *exam, struct check *check, const char *fault)
{
	if (explain_reset(exam, check, fault))
		return;

	if (met(exam, fault, "unbound", "amdgpu was unbound")) {
		check_remedy(check, "%s", gpu_explain(&exam->gpu, ENODEV));
	} else if (met(exam, fault, "suspended", "the GPU is suspended")) {
		check_remedy(check, "the GPU was suspended meanwhile; try again");
	} else if (met(exam, fault, "preempted", "another profiler")) {
		check_remedy(check, "stop other profilers and try again");
	} else if (index_has_moved(exam)) {
		check_remedy(check,
			     "GRBM_GFX_INDEX moves under the module, so this GPU's firmware may share it; no setting helps; see %s and %s",
			     SEE_DMESG, REPORT_IT);
	} else {
		check_remedy(check, "%s says why; if it happens again, %s", SEE_DMESG, REPORT_IT);
	}
}

/* The driver borrows a counter, which costs a little, whenever a block's counts stand still. */
static void record_loss(struct exam *exam, const struct measurement *m, const char *name,
			const char *reason)
{
	const char *fault = m->span.to->fault;
	bool slight = !*fault &&
		      100 * span_lost(&m->span) < SLIGHT_LOSS_PERCENT * span_enabled(&m->span);
	struct check *check = exam_record(exam, name, slight ? UNDECIDED : FAILED, "%s", reason);

	exam->disturbed += !slight;
	if (slight)
		check_remedy(check, "Try again, with a load that both reads and writes memory.");
	else
		explain_loss(exam, check, fault);
}

static void record_refusal(struct exam *exam, int error, const char *name, const char *status)
{
	struct check *check = exam_record(exam, name, FAILED, "the driver refuses to count: %s",
					  strerror(error));

	if (error == EIO && (!strcmp(status, "resetting") || index_has_moved(exam)))
		explain_loss(exam, check, status);
	else
		check_remedy(check, "%s", gpu_explain(&exam->gpu, error));
}

bool measurement_is_gated(const struct exam *exam, const struct measurement *m)
{
	char status[WORD_MAX];

	gpu_status(&exam->gpu, status);
	return m->error ? m->error == EIO && !strcmp(status, "gated") :
			  !strcmp(m->span.to->fault, "gated");
}

/* Returns true if a measurement can be judged.  If not, this records why. */
bool measured(struct exam *exam, const struct measurement *m, const char *name)
{
	char status[WORD_MAX];
	bool waited = m->session.evicted;
	struct value value;

	work_check(exam);
	if (measurement_is_gated(exam, m)) {
		exam->gated = true;
		advise_profile_level(exam,
				     exam_record(exam, name, FAILED,
						 "its counters stand still while it is busy"));
		return false;
	}
	if (m->error) {
		gpu_status(&exam->gpu, status);
		record_refusal(exam, m->error, name, status);
		return false;
	}

	exam->measurements++;
	for (int i = 0; i < m->span.plan->items; i++) {
		span_value(&m->span, i, &value);
		waited |= value.waited;
		if (!value.lost)
			continue;
		record_loss(exam, m, name, value.reason);
		return false;
	}
	if (waited)
		check_remedy(exam_record(exam, name, UNDECIDED, "it had no turn on the counters"),
			     "End the program that has pinned its events, and try again.");
	return !waited && !exam->halted;
}
