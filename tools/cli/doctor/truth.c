// SPDX-License-Identifier: GPL-2.0
/* The checks that need the built-in load: are the counts true, and does counting disturb it? */
#include <math.h>
#include <string.h>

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

/* The index in a truth's @others of its event for compressed requests, if it has one. */
#define COMPRESSED	1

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
	double rest_rate;	/* the most that the GPU made in a second with no load; or NAN */
	double compressed;	/* the share of the truth that came as compressed requests */
	int runs;
};

static double true_amount(const struct report *report, enum quantity quantity)
{
	const struct load_result *run = &report->work->own.last;

	return quantity == WAVES ? run->size.waves : run->size.bytes;
}

static double rate_at_rest(struct report *report, const struct truth *t)
{
	struct measurement m;
	double rate;

	measure(report, &m, (const char *[]){ t->event, NULL }, RUN_MS, PINNED | AT_REST);
	rate = measurement_rate(&m, 0);
	measurement_free(&m);
	return rate;
}

/* Returns false, with the check recorded, if a run could not be counted. */
static bool compare(struct report *report, const struct truth *t, struct comparison *best)
{
	*best = (struct comparison){ .ratio = INFINITY, .rest_rate = NAN };
	while (best->runs < TRIES && best->ratio > 1 + NEAR) {
		struct measurement m;
		double counted, truth;
		bool usable;

		measure(report, &m, (const char *[]){ t->event, NULL }, RUN_MS, PINNED);
		usable = measured(report, &m, t->check);
		counted = measurement_value(&m, 0);
		truth = true_amount(report, t->quantity);
		if (usable && counted / truth < best->ratio) {
			best->counted = counted;
			best->truth = truth;
			best->ratio = counted / truth;
			best->seconds = m.enabled_ns / 1e9;
		}
		measurement_free(&m);
		if (!usable)
			return false;

		best->runs++;
		/* A desktop draws in bursts, so count at rest after each run that was too high. */
		if (best->ratio > 1 + NEAR)
			best->rest_rate = fmax(best->rest_rate, rate_at_rest(report, t));
	}
	return true;
}

static void note_others(struct report *report, const struct truth *t, struct comparison *c,
			struct json_object *facts)
{
	struct measurement m;

	facts = json_add_object(facts, "other_ratios");
	measure(report, &m, t->others, RUN_MS / 2, PINNED);
	for (int i = 0; t->others[i]; i++) {
		double ratio = measurement_value(&m, i) / true_amount(report, t->quantity);

		json_add_real(facts, t->others[i], ratio);
		if (i == COMPRESSED)
			c->compressed = ratio;
	}
	measurement_free(&m);
}

static void judge(struct report *report, const struct truth *t, const struct comparison *c)
{
	double error = fabs(c->ratio - 1), at_rest = c->rest_rate * c->seconds;
	bool crowded = c->ratio > 1 + NEAR && 2 * at_rest >= c->counted - c->truth;
	/* RADV lets gfx12 compress the load's buffers, though their data should not shrink. */
	bool split = error > NEAR && fabs(c->ratio + c->compressed - 1) <= NEAR;
	struct check *check;

	check = report_record(report, t->check,
			      error <= NEAR || split ? PASSED : crowded ? UNDECIDED :
			      error <= FAR ? WARNING : FAILED,
			      "%s counted %.0f of a true %.0f, or %.1f%%", t->event, c->counted,
			      c->truth, 100 * c->ratio);
	if (split) {
		report_record(report, t->others[COMPRESSED], PASSED, "it counted the other %.1f%%",
			      100 * c->compressed);
	} else if (crowded) {
		check_remedy(check,
			     "Other work on the GPU made %.0f %s in as long a time.  End it and try again.",
			     at_rest, t->event);
	} else if (!c->counted) {
		check_remedy(check, "the counters miss the load; ");
		advise_profile_level(report, check);
	} else if (error > NEAR) {
		check_remedy(check, "do not trust %s on this GPU, and %s", t->event, REPORT_IT);
	}
}

void check_truth(struct report *report)
{
	for (const struct truth *t = truths; t < truths + ARRAY_SIZE(truths); t++) {
		struct json_object *facts;
		struct comparison c;

		if (is_halted(report) || !compare(report, t, &c))
			continue;

		facts = json_add_object(report->facts, t->check);
		json_add_string(facts, "event", t->event);
		json_add_count(facts, "counted", c.counted);
		json_add_count(facts, "true", c.truth);
		json_add_real(facts, "ratio", c.ratio);
		json_add_real(facts, "at_rest", c.rest_rate * c.seconds);
		json_add_integer(facts, "runs", c.runs);
		note_others(report, t, &c, facts);
		judge(report, t, &c);
		work_check(report);
	}
}

/* With every block counting, these blocks count what users would.  Others count their clock. */
static const struct {
	const char *block, *event;
} usual_events[] = {
	{ "gl2c", "read_bytes" }, { "sq", "sq_insts_valu" }, { "sqg", "sqg_waves" },
};

/* Returns false for a block that only a newer module knows. */
static bool choose_event(const struct report *report, int block, char event[GL2_NAME_SIZE])
{
	for (int i = 0; i < ARRAY_SIZE(usual_events); i++) {
		if (!strcmp(usual_events[i].block, block_of(report, block)->name)) {
			format_to(event, GL2_NAME_SIZE, "%s", usual_events[i].event);
			return true;
		}
	}
	return !gl2_gpu_clock_event(report->gpu, block, event);
}

/* A gated block or a closed window would make a fault of the whole measurement. */
static bool may_count(const struct report *report, int block)
{
	enum block_state state = report->state[block];

	return state == BLOCK_COUNTS || (is_main_block(block) && state == BLOCK_SILENT);
}

/* The time of one pass in the load's latest run. */
static double ns_per_pass(const struct report *report)
{
	return 1.0 * report->work->own.last.ns / report->work->own.last.passes;
}

/* The counts are not used, so routine losses do not matter.  Returns false after a fault. */
static bool run_counted(struct report *report, const char *name, int ms, unsigned int flags,
			u64 *reads)
{
	char names[GL2_BLOCK_LIMIT][GL2_NAME_SIZE];
	const char *events[GL2_BLOCK_LIMIT + 1] = {};
	struct measurement m;
	int count = 0;
	bool usable;

	for_each_block(block, report)
		if (may_count(report, block) && choose_event(report, block, names[block]))
			events[count++] = names[block];
	measure(report, &m, events, ms, PINNED | flags);
	work_check(report);
	usable = !is_halted(report) && (!measurement_met_fault(&m) || measured(report, &m, name));
	*reads = m.reads;
	measurement_free(&m);
	return usable;
}

void check_slowdown(struct report *report)
{
	double counting = INFINITY, slowdown;
	struct json_object *facts;
	struct check *check;
	int runs = 0;
	u64 reads;

	report->timing.alone_ns = INFINITY;
	do {
		own_load_run(report->work, RUN_MS);
		report->timing.alone_ns = fmin(report->timing.alone_ns, ns_per_pass(report));
		work_check(report);
		if (is_halted(report) || !run_counted(report, "slowdown", RUN_MS, 0, &reads))
			return;
		counting = fmin(counting, ns_per_pass(report));
		slowdown = counting / report->timing.alone_ns - 1;
	} while (++runs < TRIES && fabs(slowdown) > SLOWDOWN_LIMIT);

	facts = json_add_object(report->facts, "slowdown");
	json_add_real(facts, "alone_ns_per_pass", report->timing.alone_ns);
	json_add_real(facts, "counting_ns_per_pass", counting);
	json_add_real(facts, "percent", 100 * slowdown);
	check = report_record(report, "slowdown",
			      report->seen.shares_counters ? UNDECIDED :
			      slowdown > SLOWDOWN_LIMIT ? WARNING : PASSED,
			      "with every block counting, the load's time changes by %+.1f%%",
			      100 * slowdown);
	if (report->seen.shares_counters)
		check_remedy(check,
			     "Another program is counting, so the load never ran without.  End it and try again.");
	else if (check->verdict == WARNING)
		check_remedy(check, "take timings in a run without counting, and " REPORT_IT);
}

void check_full_speed(struct report *report)
{
	const struct own_load *own = &report->work->own;
	struct json_object *facts;
	double slowdown;
	u64 reads;

	if (!run_counted(report, "full_speed", FULL_SPEED_MS, FULL_SPEED, &reads))
		return;

	slowdown = ns_per_pass(report) / report->timing.alone_ns - 1;
	facts = json_add_object(report->facts, "full_speed");
	json_add_count(facts, "reads", reads);
	json_add_count(facts, "load_ns", own->last.ns);
	json_add_count(facts, "bytes_checked", own->last.size.bytes);
	json_add_real(facts, "slowdown_percent", 100 * slowdown);
	report_record(report, "full_speed", PASSED,
		      "with %llu reads of every block in %.1f s, the load's time changes by %+.1f%%",
		      reads, own->last.ns / 1e9, 100 * slowdown);
	report->timing.full_speed_bytes = own->last.size.bytes;
}

/* work_check() records the failure of this check, at whichever step the results go wrong. */
void check_results(struct report *report)
{
	const struct own_load *own = &report->work->own;

	if (!report->timing.full_speed_bytes || report->progress == GPU_FAULT)
		return;
	json_add_count(report->facts, "wrong_words", own->wrong_words);
	report_record(report, "results", PASSED,
		      "all %.1f GB that the load read were right, %.1f GB of them at full speed",
		      own->bytes_checked / 1e9, report->timing.full_speed_bytes / 1e9);
}
