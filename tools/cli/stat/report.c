// SPDX-License-Identifier: GPL-2.0
/* Filling in a report, and what its forms share. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "messages.h"
#include "report.h"

static void set_plan(struct report *report, const struct names *names, const struct gl2_plan *plan,
		     u64 start)
{
	*report = (struct report){ plan, gl2_plan_gpu(plan), names, .start = start };
	/* Quantities without a name only serve the others. */
	for (int i = 0; i < gl2_plan_nr_quantities(plan) && *gl2_plan_quantity(plan, i)->name; i++)
		report->result[report->count++].quantity = gl2_plan_quantity(plan, i);
}

/* The interval's plan was made from @names. */
void report_fill(struct report *report, const struct names *names,
		 const struct gl2_interval *interval, u64 start)
{
	set_plan(report, names, gl2_interval_plan(interval), start);
	report->status = gl2_interval_status(interval);
	report->end = gl2_interval_end(interval);
	report->enabled = gl2_interval_enabled_ns(interval);
	report->lost = gl2_interval_lost_ns(interval);
	report->opened = true;

	for (int i = 0; i < report->count; i++) {
		gl2_interval_value(interval, i, &report->result[i].value);
		explain_missing(report->result[i].reason, report->plan, &report->result[i].value);
	}
}

/* A report up to now, of a plan that could not be opened.  @failure says why. */
void report_fill_failed(struct report *report, const struct names *names,
			const struct gl2_plan *plan, u64 start, const char *failure)
{
	set_plan(report, names, plan, start);
	report->status = gl2_gpu_status(report->gpu);
	report->end = now_ns();

	for (int i = 0; i < report->count; i++) {
		report->result[i].value.missing = GL2_MISSING_NOT_STARTED;
		format_to(report->result[i].reason, TEXT_MAX, "%s", failure);
	}
}

/* For a reason of the command's own. */
void result_drop(struct result *result, const char *reason)
{
	result->value = (struct gl2_value){ .missing = GL2_MISSING_NO_TURN };
	format_to(result->reason, TEXT_MAX, "%s", reason);
}

bool report_is_event(const struct report *report, const struct result *result)
{
	return names_find(report->names, result->quantity->name)->is_event;
}

double counted_percent(const struct gl2_value *value)
{
	return round(value->counted * 10000) / 100;
}

/* Rounded up to two digits, or for a count to a whole number. */
double error_of(const struct result *result)
{
	const struct gl2_value *value = &result->value;
	char text[32];
	double step;

	if (!value->error)
		return 0;
	step = fmax(pow(10, floor(log10(value->error)) - 1), result->quantity->is_count);
	format_to(text, sizeof(text), "%.2g", ceil(value->error / step) * step);
	return strtod(text, NULL);
}
