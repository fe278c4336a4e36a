// SPDX-License-Identifier: GPL-2.0
/* The checks that need the built-in load: are the counts true, and does counting disturb it? */
#include <math.h>

#include "doctor.h"

#define RUN_MS		500
#define FULL_SPEED_MS	2000
/* Other work only adds to a count and to a time, so the lowest of a few runs is the best. */
#define TRIES		3

/*
 * A run moves gigabytes, so what L2 keeps, page table walks and the driver's own waves
 * come to far less than NEAR.  A wrong request size, or a lost half of the instances,
 * is off by more than FAR.
 */
#define NEAR		0.1
#define FAR		0.3
/* Clocks that drift between two runs make a few percent. */
#define SLOWDOWN_LIMIT	0.1

enum quantity { BYTES_READ, BYTES_WRITTEN, WAVES };

static const struct truth {
	const char *check, *event;
	enum quantity quantity;
	const char *others[3];	/* other ways to count it, for the report */
} truths[] = {
	{ "true_reads", "read_bytes", BYTES_READ, { "mem_read_bytes", "read_bytes_compressed" } },
	{ "true_writes", "write_bytes", BYTES_WRITTEN,
	  { "mem_write_bytes", "write_bytes_compressed" } },
	{ "true_waves", "sq_waves", WAVES, { "sqg_waves" } },
};

struct comparison {
	double counted, truth, ratio, seconds;
	int runs;
};

static double true_amount(const struct exam *exam, enum quantity quantity)
{
	const struct load_result *run = &exam->work->own.last;

	return quantity == WAVES ? run->waves :
	       quantity == BYTES_READ ? run->bytes_read : run->bytes_written;
}

/* Returns false, with the check recorded, if a run could not be counted. */
static bool compare(struct exam *exam, const struct truth *t, struct comparison *best)
{
	struct measurement m;
	bool usable;

	*best = (struct comparison){ .ratio = INFINITY };
	do {
		double counted, truth;

		measure(exam, &m, (const char *[]){ t->event, NULL }, RUN_MS, PINNED);
		usable = measured(exam, &m, t->check);
		counted = measurement_value(&m, 0);
		truth = true_amount(exam, t->quantity);
		if (usable && counted / truth < best->ratio)
			*best = (struct comparison){ counted, truth, counted / truth,
						     1e-9 * span_enabled(&m.span), best->runs };
		measurement_free(&m);
	} while (++best->runs < TRIES && usable && best->ratio > 1 + NEAR);
	return usable;
}

/* How much of the event the GPU makes in the time of a run, when the load is not running. */
static double count_at_rest(struct exam *exam, const struct truth *t, const struct comparison *c)
{
	struct measurement m;
	double rate;

	measure(exam, &m, (const char *[]){ t->event, NULL }, RUN_MS, PINNED | AT_REST);
	rate = measurement_rate(&m, 0);
	measurement_free(&m);
	return rate * c->seconds;
}

static void note_others(struct exam *exam, const struct truth *t, struct json_object *facts)
{
	struct measurement m;

	facts = json_add_object(facts, "other_ratios");
	measure(exam, &m, t->others, RUN_MS / 2, PINNED);
	for (int i = 0; t->others[i]; i++)
		json_add_real(facts, t->others[i],
			      measurement_value(&m, i) / true_amount(exam, t->quantity));
	measurement_free(&m);
}

static void judge(struct exam *exam, const struct truth *t, const struct comparison *c,
		  double at_rest)
{
	double error = fabs(c->ratio - 1);
	bool crowded = error > NEAR && 2 * at_rest >= c->counted - c->truth;
	struct check *check;

	check = exam_record(exam, t->check,
			    error <= NEAR ? PASSED : crowded ? UNDECIDED :
			    error <= FAR ? WARNING : FAILED,
			    "%s counted %.0f of a true %.0f, or %.1f%%", t->event, c->counted,
			    c->truth, 100 * c->ratio);
	if (crowded) {
		check_remedy(check,
			     "Other work on the GPU made %.0f %s in as long a time.  End it and try again.",
			     at_rest, t->event);
	} else if (!c->counted) {
		check_remedy(check, "the counters miss the load; ");
		advise_profile_level(exam, check);
	} else if (error > NEAR) {
		check_remedy(check, "do not trust %s on this GPU, and %s", t->event, REPORT_IT);
	}
}

void check_truth(struct exam *exam)
{
	for (const struct truth *t = truths; t < truths + ARRAY_SIZE(truths); t++) {
		struct json_object *facts;
		struct comparison c;
		double at_rest;

		if (exam->halted || !compare(exam, t, &c))
			continue;
		at_rest = c.ratio > 1 + NEAR ? count_at_rest(exam, t, &c) : NAN;
		judge(exam, t, &c, at_rest);

		facts = json_add_object(exam->facts, t->check);
		json_add_string(facts, "event", t->event);
		json_add_count(facts, "counted", c.counted);
		json_add_count(facts, "true", c.truth);
		json_add_real(facts, "ratio", c.ratio);
		json_add_real(facts, "at_rest", at_rest);
		json_add_integer(facts, "runs", c.runs);
		note_others(exam, t, facts);
		work_check(exam);
	}
}

/* One pass that has an event in every block. */
static const char *const every_block[] = {
	"read_bytes", "grbm_count", "sq_insts_valu", "sqg_waves", "gl2a_cycle", "gl1c_cycle",
	"tcp_req", "ta_busy", NULL
};

/* Of the latest run. */
static double ns_per_pass(const struct exam *exam)
{
	return 1.0 * exam->work->own.last.ns / exam->work->own.last.passes;
}

/* The counts are not used, so routine losses do not matter.  Returns false after a fault. */
static bool run_counted(struct exam *exam, const char *name, int ms, unsigned int flags,
			u64 *reads)
{
	struct measurement m;
	bool usable;

	measure(exam, &m, every_block, ms, PINNED | flags);
	work_check(exam);
	usable = !exam->halted && (!measurement_met_fault(&m) || measured(exam, &m, name));
	*reads = m.reads;
	measurement_free(&m);
	return usable;
}

void check_slowdown(struct exam *exam)
{
	double counting = INFINITY, slowdown;
	struct json_object *facts;
	struct check *check;
	int runs = 0;
	u64 reads;

	exam->alone_ns = INFINITY;
	do {
		own_load_run(exam->work, RUN_MS);
		exam->alone_ns = fmin(exam->alone_ns, ns_per_pass(exam));
		work_check(exam);
		if (exam->halted || !run_counted(exam, "slowdown", RUN_MS, 0, &reads))
			return;
		counting = fmin(counting, ns_per_pass(exam));
		slowdown = counting / exam->alone_ns - 1;
	} while (++runs < TRIES && fabs(slowdown) > SLOWDOWN_LIMIT);

	facts = json_add_object(exam->facts, "slowdown");
	json_add_real(facts, "alone_ns_per_pass", exam->alone_ns);
	json_add_real(facts, "counting_ns_per_pass", counting);
	json_add_real(facts, "percent", 100 * slowdown);
	check = exam_record(exam, "slowdown",
			    exam->shares_counters ? UNDECIDED :
			    slowdown > SLOWDOWN_LIMIT ? WARNING : PASSED,
			    "with every block counting, the load's time changes by %+.1f%%",
			    100 * slowdown);
	if (exam->shares_counters)
		check_remedy(check,
			     "Another program is counting, so the load never ran without.  End it and try again.");
	else if (check->verdict == WARNING)
		check_remedy(check, "take timings in a run without counting, and " REPORT_IT);
}

/* work_check() records the failure of this check, at whichever step the results go wrong. */
void check_full_speed(struct exam *exam)
{
	const struct own_load *own = &exam->work->own;
	struct json_object *facts;
	double slowdown;
	u64 reads;

	if (!run_counted(exam, "full_speed", FULL_SPEED_MS, FULL_SPEED, &reads))
		return;

	slowdown = ns_per_pass(exam) / exam->alone_ns - 1;
	facts = json_add_object(exam->facts, "full_speed");
	json_add_count(facts, "reads", reads);
	json_add_count(facts, "load_ns", own->last.ns);
	json_add_count(facts, "bytes_checked", own->last.bytes_read);
	json_add_real(facts, "slowdown_percent", 100 * slowdown);
	json_add_count(exam->facts, "wrong_words", own->wrong_words);
	exam_record(exam, "full_speed", PASSED,
		    "with %llu reads of every block in %.1f s, the load's time changes by %+.1f%%",
		    reads, 1e-9 * own->last.ns, 100 * slowdown);
	exam_record(exam, "results", PASSED,
		    "all %.1f GB that the load read were right, %.1f GB of them at full speed",
		    1e-9 * own->bytes_checked, 1e-9 * own->last.bytes_read);
}
