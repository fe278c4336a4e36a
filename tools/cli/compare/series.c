// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "escape.h"
#include "series.h"

/* The share of a run that its intervals may lack.  The last is often too short for an estimate. */
#define MAX_MISSING	0.05
/* The reason in each interval before --delay has passed, which explains no others. */
#define NOT_ENABLED	"counting was not enabled"

static bool divides_by_zero(const char *reason)
{
	return ends_with(reason, " is zero");
}

/* A fault says more than an idle interval does. */
static void note_reason(struct series *series, const char *reason)
{
	if (series->is_mixed ||
	    (series->reason && (!divides_by_zero(series->reason) || divides_by_zero(reason))))
		return;
	free(series->reason);
	series->reason = escape_name(reason);
}

void series_add_run(struct series *series, const struct reading *reading)
{
	if (isnan(reading->value))
		return note_reason(series, reading->reason);
	sample_add(&series->runs, reading->value);
	series->errors += reading->error;
}

/* What the intervals lack is made up from the others, and all of that goes into the error bar. */
static struct reading join_intervals(const struct open_run *run, enum kind kind)
{
	bool adds_up = kind == KIND_TOTAL || kind == KIND_EXTREME;
	double lacking = run->missing_ns / (run->ns + run->missing_ns + run->undefined_ns);
	struct reading joined = { .value = NAN };

	if (!run->ns || lacking > MAX_MISSING)
		return joined;
	/* Rounded to a double, the mean of equal values is that value. */
	joined.value = adds_up ? run->sum / (1 - lacking) : (double)(run->timed_sum / run->ns);
	joined.error = adds_up ? run->error : run->timed_error / run->ns;
	joined.error += lacking * fabsl(joined.value);
	return joined;
}

static void close_run(struct series *series)
{
	struct reading reading = series->open.first;

	if (series->open.intervals > 1) {
		if (!series->has_intervals)
			series->kind = kind_of(series->key, series->is_event);
		series->has_intervals = true;
		reading = join_intervals(&series->open, series->kind);
	}
	if (series->open.intervals && !isnan(reading.value))
		series_add_run(series, &reading);
	series->open = (struct open_run){};
}

/* A run that stat did not divide is one interval. */
void series_add_interval(struct series *series, long run, const struct reading *reading)
{
	struct open_run *open = &series->open;

	if (open->number != run)
		close_run(series);
	open->number = run;
	if (!open->intervals++)
		open->first = *reading;

	if (!isnan(reading->value)) {
		open->sum += reading->value;
		open->timed_sum += reading->value * reading->ns;
		open->error += reading->error;
		open->timed_error += reading->error * reading->ns;
		open->ns += reading->ns;
		return;
	}
	if (divides_by_zero(reading->reason))
		open->undefined_ns += reading->ns;
	else
		open->missing_ns += reading->ns;
	if (strcmp(reading->reason, NOT_ENABLED))
		note_reason(series, reading->reason);
}

/* Call this after the last line. */
void series_finish(struct series *series)
{
	close_run(series);
	if (series->is_mixed)
		series->runs = (struct sample){};
	if (!series->runs.n && !series->reason)
		note_reason(series, NOT_ENABLED);
}

/* Could the value differ from what stat would have given for the whole run? */
bool series_is_rough(const struct series *series)
{
	return series->has_intervals && series->kind != KIND_TOTAL && series->kind != KIND_RATE;
}

void series_free(struct series *series)
{
	free(series->key);
	free(series->name);
	free(series->unit);
	free(series->formula);
	free(series->reason);
	free(series);
}
