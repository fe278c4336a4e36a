// SPDX-License-Identifier: GPL-2.0
/* The doctor's measurements, and the load under which they are made. */
#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "doctor.h"

/* Less work than this, such as a desktop at rest, decides nothing. */
#define BUSY_PERCENT		5
#define SLIGHT_LOSS_PERCENT	5
#define LOAD_WAIT_NS		(60 * NSEC_PER_SEC)
#define LOAD_LOOK_MS		100
#define LOAD_END_POLL_NS	(20 * NSEC_PER_MSEC)
#define LOAD_END_NS		(2 * NSEC_PER_SEC)

/* Returns the number of a signal that means stop, or 0. */
static int nap(struct load *load, u64 deadline)
{
	int number, stop = 0;

	poll(&(struct pollfd){ load->signals, POLLIN }, 1, timeout_until(deadline));
	while ((number = signals_next(load->signals, NULL)))
		if (signal_means_stop(number))
			stop = number;
	child_reap(&load->child, false);
	return stop;
}

/* End the load and whatever it started, which may have outlived it. */
void load_stop(struct load *load)
{
	u64 deadline = now_ns() + LOAD_END_NS;

	if (!load->group)
		return;
	kill(-load->group, SIGTERM);
	while (!kill(-load->group, 0) && now_ns() < deadline)
		nap(load, now_ns() + LOAD_END_POLL_NS);
	kill(-load->group, SIGKILL);
	load->group = 0;
	child_reap(&load->child, true);
}

static void count_for(struct load *load, struct session *session, int ms)
{
	u64 end;

	session_enable(session, true);
	end = now_ns() + ms * NSEC_PER_MSEC;
	/* However slow the registers are, every pass gets its turns. */
	for (int turns = 0; now_ns() < end || turns < 2 * session->plan->passes;) {
		int stop = nap(load, session->deadline);

		if (stop) {
			load_stop(load);
			exit(EXIT_SIGNALLED + stop);
		}
		turns += now_ns() >= session->deadline;
		session_tick(session);
	}
	session_enable(session, false);
	session_read(session);
}

static void measure_on(const struct gpu *gpu, struct load *load, struct measurement *m,
		       const char *const *formulas, int ms)
{
	struct plan *plan = plan_new(gpu);

	/* No check needs better. */
	plan->loss_allowed = SLIGHT_LOSS_PERCENT / 100.0;
	for (; *formulas; formulas++)
		plan_add_formula(plan, *formulas);
	plan_add_formula(plan, "100 * grbm_gui_active / grbm_count");

	m->error = session_open(&m->session, plan);
	m->zero = sample_new(plan);
	m->span = (struct span){ plan, m->zero, m->session.now };
	if (!m->error)
		count_for(load, &m->session, ms);
	m->busy = measurement_value(m, plan->items - 1) >= BUSY_PERCENT;
}

/* Item N is formula N of a list that ends with NULL.  measurement_free() must follow. */
void measure(struct exam *exam, struct measurement *m, const char *const *formulas, int ms)
{
	measure_on(&exam->gpu, exam->load, m, formulas, ms);
}

/* NAN if it is missing. */
double measurement_value(const struct measurement *m, int item)
{
	struct value value;

	span_value(&m->span, item, &value);
	return is_missing(&value) ? NAN : value.number;
}

void measurement_free(struct measurement *m)
{
	session_close(&m->session);
	free(m->zero);
}

static void record_gated(struct exam *exam, const char *name)
{
	struct check *check = exam_record(exam, name, FAILED,
					  "its counters stand still while the GPU is busy");

	exam->gated = true;
	if (starts_with(exam->level, "profile_"))
		check_remedy(check, "profile_standard should start them, but %s has not; %s",
			     exam->level, REPORT_IT);
	else
		check_remedy(check,
			     "run 'echo profile_standard | sudo tee %s/%s/%s'; it pins the clocks, so write auto afterwards",
			     PCI_DEVICES, exam->address, LEVEL_FILE);
}

/* The driver borrows a counter, which costs a little, whenever a block's counts stand still. */
static void record_loss(struct exam *exam, const struct measurement *m, const char *name,
			const char *reason)
{
	bool slight = !*m->span.to->fault &&
		      100 * span_lost(&m->span) < SLIGHT_LOSS_PERCENT * span_enabled(&m->span);
	struct check *check = exam_record(exam, name, slight ? UNDECIDED : FAILED, "%s", reason);

	exam->measurements++;
	exam->disturbed += !slight;
	check_remedy(check, slight ? "Try again, with a load that both reads and writes memory." :
		     "stop other profilers and try again; 'sudo dmesg | grep amdgpu' says more");
}

/* Returns true if a measurement can be judged.  If not, this records the check. */
bool measured(struct exam *exam, const struct measurement *m, const char *name)
{
	char status[WORD_MAX];
	struct check *check;
	struct value value;

	gpu_status(&exam->gpu, status);
	if (m->error ? m->error == EIO && !strcmp(status, "gated") :
		       !strcmp(m->span.to->fault, "gated")) {
		record_gated(exam, name);
		return false;
	}
	if (m->error) {
		check = exam_record(exam, name, FAILED, "the driver refuses to count: %s",
				    strerror(m->error));
		check_remedy(check, "%s", gpu_explain(&exam->gpu, m->error));
		return false;
	}

	for (int i = 0; i < m->span.plan->items; i++) {
		span_value(&m->span, i, &value);
		if (!value.lost)
			continue;
		record_loss(exam, m, name, value.reason);
		return false;
	}

	exam->measurements += m->busy;
	if (!m->busy)
		check_remedy(exam_record(exam, name, UNDECIDED, "the GPU was idle"), LOAD_ADVICE);
	return m->busy;
}

/* It may choose any of the GPUs.  If this one cannot count, there is nothing to wait for. */
static bool load_has_arrived(struct exam *exam)
{
	static struct gpu gpus[MAX_GPUS];
	int count = gpus_scan(gpus);
	bool arrived = !count;

	for (const struct gpu *gpu = gpus; gpu < gpus + count && !arrived; gpu++) {
		struct measurement m;

		if (!gpu_matches(gpu, exam->load->choice))
			continue;
		measure_on(gpu, exam->load, &m, (const char *[]){ NULL }, LOAD_LOOK_MS);
		arrived = m.busy ||
			  (gpu->number == exam->gpu.number && (m.error || *m.span.to->fault));
		measurement_free(&m);
	}
	return arrived;
}

/* Start the load, and give it time to reach the GPU.  Returns false if it failed. */
bool load_start(struct exam *exam)
{
	struct load *load = exam->load;
	u64 deadline = now_ns() + LOAD_WAIT_NS;
	struct check *check;

	if (!load->command || load->started)
		return true;
	load->started = true;
	child_start(&load->child, load->command, true);
	load->group = load->child.pid;

	while (load->child.pid && now_ns() < deadline && !load_has_arrived(exam))
		;
	if (!load->child.status)
		return true;

	load->end_recorded = true;
	check = exam_record(exam, "load", FAILED, "it ended with status %d", load->child.status);
	check_remedy(check,
		     "see that the load runs by itself; under sudo it runs as you, with sudo's PATH and environment");
	return false;
}

/* Counting may be what killed it.  But timeout and its like end so too, hence a warning. */
void load_check(struct exam *exam)
{
	struct load *load = exam->load;

	child_reap(&load->child, false);
	if (!load->child.status || load->end_recorded)
		return;

	load->end_recorded = true;
	check_remedy(exam_record(exam, "load", WARNING, "it ended with status %d during the checks",
				 load->child.status),
		     "if it lasts longer alone, see 'sudo dmesg | grep amdgpu' and " REPORT_IT);
}
