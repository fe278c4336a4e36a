// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "record.h"

/* Runs differ if the least of them is short of the greatest by more than this share. */
#define WAVES_TOLERANCE	0.1
#define TIME_TOLERANCE	0.25

/* @plan must have been opened; NULL stands for one that could not be. */
void record_init(struct record *record, const struct gl2_plan *plan)
{
	*record = (struct record){};
	if (plan)
		ok_or_die(gl2_interval_new(plan, &record->interval));
}

void record_free(struct record *record)
{
	gl2_interval_free(record->interval);
	free(record->enabled.value);
	for (int i = 0; i < record->count; i++)
		free(record->of[i].samples.value);
	free(record->of);
}

/* @waves is the quantity that counts the waves launched, or -1. */
void record_add_run(struct record *record, const struct gl2_interval *run, int waves)
{
	struct gl2_value value;

	ok_or_die(gl2_interval_join(record->interval, run, record->run_ns.n));
	gl2_spread_add(&record->run_ns, gl2_interval_enabled_ns(run));
	gl2_interval_value(run, waves, &value);
	if (!value.missing)
		gl2_spread_add(&record->waves, value.number);
}

static bool is_wide(const struct gl2_spread *spread, double tolerance)
{
	return spread->min < (1 - tolerance) * spread->max;
}

/* Waves show the work itself.  Time also shows a cold cache or a busy CPU, so it comes second. */
static struct replay compare_runs(const struct record *record, int nr_passes)
{
	struct replay replay = { nr_passes, .run_ns = record->run_ns };

	if (record->waves.n == record->run_ns.n && record->waves.max)
		replay.waves = record->waves;
	replay.runs_differ = replay.waves.n ? is_wide(&replay.waves, WAVES_TOLERANCE) :
					      is_wide(&replay.run_ns, TIME_TOLERANCE);
	return replay;
}

/* @report is of the repeat under way, which needs @nr_runs. */
void record_explain_unrun(const struct record *record, int nr_runs, struct report *report)
{
	for (struct result *r = report->result; r < report->result + report->count; r++)
		if (record->run_ns.n < (u64)nr_runs && r->value.missing == GL2_MISSING_NOT_STARTED)
			result_drop(r, "no complete run counted it");
}

/* @report is of the repeat under way, with --replay. */
void record_judge_runs(const struct record *record, int nr_passes, struct report *report)
{
	report->replay = compare_runs(record, nr_passes);
	for (struct result *r = report->result; r < report->result + report->count; r++) {
		r->value.takes_turns = false;
		if (r->value.missing || !r->value.split)
			continue;
		if (report->replay.runs_differ)
			result_drop(r, "its events need several runs, and the runs differ");
		else
			r->across_runs = true;
	}
}

/* A repeat that is passed over has no value. */
static void add_sample(struct samples *samples, int repeat, long double number)
{
	while (samples->count <= repeat) {
		samples->value = grow_array(samples->value, samples->count, sizeof(number));
		samples->value[samples->count++] = NAN;
	}
	samples->value[repeat] = number;
	if (!isnan(number))
		gl2_spread_add(&samples->spread, number);
}

static long double mean_of(const struct samples *samples)
{
	long double sum = 0;

	for (int i = 0; i < samples->count; i++)
		sum += isnan(samples->value[i]) ? 0 : samples->value[i];
	return sum / samples->spread.n;
}

static void add_result(struct recorded *all, int repeat, const struct result *result)
{
	const struct gl2_value *value = &result->value;
	struct gl2_value *marks = &all->result.value;

	if (!all->samples.spread.n)
		all->result = *result;
	if (repeat > all->samples.count)
		format_to(all->samples.left_out, TEXT_MAX, "no call was counted");
	add_sample(&all->samples, repeat, value->missing ? NAN : value->number);
	if (value->missing)
		return format_to(all->samples.left_out, TEXT_MAX, "%s", result->reason);
	all->error += value->error;
	marks->estimate |= value->estimate;
	marks->shared |= value->shared;
	marks->counted = fmin(marks->counted, value->counted);
	marks->lost_ns = max_u64(marks->lost_ns, value->lost_ns);
}

/* The bounds take in every repeat's, so a verdict holds only if it does for each. */
static void add_figures(struct verdict *all, const struct verdict *verdict, int repeat)
{
	bool at_most = all->busy_is_at_most || verdict->busy_is_at_most;

	if (!repeat) {
		*all = *verdict;
		return;
	}
	all->busy_is_at_most = at_most;
	for (int id = 0; id < NR_FIGURES; id++) {
		const struct figure *f = &verdict->figure[id];
		struct figure *sum = &all->figure[id];

		sum->value += (f->value - sum->value) / (repeat + 1);
		sum->low = fmin(sum->low, f->low);
		sum->high = fmax(sum->high, f->high);
	}
}

/* @repeat counts from 0.  @report is of that repeat, and the next run then begins another. */
void record_end_repeat(struct record *record, int repeat, const struct report *report)
{
	if (!record->of) {
		record->count = report->count;
		record->of = alloc_or_die(calloc(report->count + 1, sizeof(*record->of)));
	}
	for (int i = 0; i < record->count; i++)
		add_result(&record->of[i], repeat, &report->result[i]);
	for (int i = record->enabled.count; i < repeat; i++)
		add_sample(&record->enabled, i, 0);
	add_sample(&record->enabled, repeat, report->enabled);
	record->lost += report->lost;
	record->opened |= report->opened;
	if (report->has_verdict)
		add_figures(&record->verdict, &report->verdict, repeat);
	/* The runs that are shown are those of the first repeat in which they differed. */
	if (!record->replay.runs_differ)
		record->replay = report->replay;

	record->run_ns = (struct gl2_spread){};
	record->waves = (struct gl2_spread){};
	if (record->interval)
		gl2_interval_clear(record->interval);
}

/* Replace what @report says with the means of the repeats that have ended, if any has. */
void record_take_means(const struct record *record, struct report *report)
{
	if (!record->enabled.count)
		return;
	report->repeats.enabled = &record->enabled;
	report->enabled = roundl(mean_of(&record->enabled));
	report->lost = (record->lost + record->enabled.count - 1) / record->enabled.count;
	report->opened = record->opened;
	report->replay = record->replay;

	for (int i = 0; i < record->count; i++) {
		const struct recorded *all = &record->of[i];
		struct result *result = &report->result[i];

		*result = all->result;
		result->samples = &all->samples;
		if (result->value.missing)
			continue;
		result->value.number = mean_of(&all->samples);
		result->value.error = all->error / all->samples.spread.n;
	}
	if (report->has_verdict) {
		report->verdict = (struct verdict) {
			.has_peak = record->verdict.has_peak,
			.despite_filter = record->verdict.despite_filter,
			.busy_is_at_most = record->verdict.busy_is_at_most,
		};
		for (int id = 0; id < NR_FIGURES; id++)
			report->verdict.figure[id] = record->verdict.figure[id];
		verdict_judge(&report->verdict);
	}
}
