// SPDX-License-Identifier: GPL-2.0
/* A report in JSON. */
#include <math.h>

#include "json.h"
#include "report.h"

/* NAN is null. */
void json_add_number(struct json_object *to, const char *key, const struct gl2_quantity *quantity,
		     long double number)
{
	if (quantity->is_count && !isnan(number))
		json_add_count(to, key, roundl(number));
	else
		json_add_real(to, key, number);
}

/* With no @key, the members go into @to itself.  Returns the object that has them. */
struct json_object *json_add_spread(struct json_object *to, const char *key,
				    const struct gl2_spread *spread)
{
	struct json_object *o = key ? json_add_object(to, key) : to;

	json_add_count(o, "n", spread->n);
	json_add_real(o, "mean", spread->n ? spread->mean : NAN);
	json_add_real(o, "stddev", gl2_spread_stddev(spread));
	json_add_real(o, "min", spread->n ? spread->min : NAN);
	json_add_real(o, "max", spread->n ? spread->max : NAN);
	return o;
}

static void add_samples(struct json_object *to, const char *key, const struct samples *samples,
			const struct gl2_quantity *quantity)
{
	struct json_object *o = json_add_spread(to, key, &samples->spread);
	struct json_object *values = json_add_array(o, "values");

	for (int i = 0; i < samples->count; i++)
		json_add_number(values, NULL, quantity, samples->value[i]);
	if (samples->spread.n && *samples->left_out)
		json_add_string(o, "left_out", samples->left_out);
}

static void add_value(struct json_object *to, const struct report *report,
		      const struct result *result)
{
	const char *formula = names_find(report->names, result->quantity->name)->formula;
	const struct gl2_quantity *quantity = result->quantity;
	const struct gl2_value *value = &result->value;
	struct json_object *o = json_add_object(to, quantity->name);

	json_add_number(o, "value", quantity, value->missing ? NAN : value->number);
	json_add_string(o, "unit", quantity->unit);
	if (formula)
		json_add_string(o, "formula", formula);
	if (is_filtering(&report->processes.filter))
		json_add_string(o, "scope", scope_of(result));

	if (value->missing)
		json_add_string(o, "reason", result->reason);
	else if (value->counted < 1)
		json_add_real(o, "counted_percent", counted_percent(value));
	if (quantity->inferred)
		json_add_bool(o, "inferred", true);

	if (value->estimate) {
		json_add_bool(o, "estimate", true);
		json_add_real(o, "error", error_of(result));
	}
	if (value->shared)
		json_add_bool(o, "shared", true);
	if (result->across_runs)
		json_add_bool(o, "across_runs", true);
	if (result->samples)
		add_samples(o, NULL, result->samples, quantity);
	if (result->per_call)
		json_add_spread(o, "per_call", &result->per_call->spread);
}

static void add_peak(struct json_object *to, const struct peak *peak)
{
	struct json_object *o = json_add_object(to, "peak");

	json_add_real(o, "value", peak->bandwidth ?: NAN);
	json_add_string(o, "unit", "GB/s");
	json_add_string(o, peak->bandwidth ? "source" : "reason", peak->source);
}

static void add_readings(struct json_object *to, const struct readings *readings)
{
	struct json_object *all = NULL, *o;

	for (int sensor = 0; sensor < NR_SENSORS; sensor++) {
		double value = readings_value(readings, sensor);

		if (isnan(value))
			continue;
		all = all ?: json_add_object(to, "sensors");
		o = json_add_object(all, sensor_name(sensor));
		json_add_real(o, "value", round(value * 100) / 100);
		json_add_string(o, "unit", sensor_unit(sensor));
	}
}

static void add_runs(struct json_object *to, const struct report *report)
{
	const struct replay *replay = &report->replay;
	struct json_object *o;

	if (report->repeats.asked)
		json_add_integer(to, "runs", report->repeats.done);
	if (report->repeats.done < report->repeats.asked)
		json_add_integer(to, "runs_asked", report->repeats.asked);
	if (!replay->nr_passes)
		return;
	o = json_add_object(to, "replay");
	json_add_integer(o, "passes", replay->nr_passes);
	json_add_bool(o, "runs_differ", replay->runs_differ);
	json_add_spread(o, "run_ns", &replay->run_ns);
	if (replay->waves.n)
		json_add_spread(o, "waves", &replay->waves);
}

void report_add_times(struct json_object *to, const struct report *report)
{
	static const struct gl2_quantity ns = { .is_count = true };

	json_add_count(to, "enabled_ns", report->enabled);
	if (report->opened)
		json_add_count(to, "lost_ns", report->lost);
	else
		json_add_string(to, "lost_ns", NULL);
	if (report->repeats.enabled)
		add_samples(to, "enabled", report->repeats.enabled, &ns);
}

void report_add_values(struct json_object *to, const struct report *report)
{
	struct json_object *metrics = json_add_object(to, "metrics");
	struct json_object *events = json_add_object(to, "events");

	for_each_result(result, report)
		add_value(report_is_event(report, result) ? events : metrics, report, result);
}

struct json_object *report_to_json(const struct report *report)
{
	struct json_object *o = json_new();

	json_add_count(o, "time_ns", report->end);
	json_add_integer(o, "gpu", gl2_gpu_number(report->gpu));
	json_add_string(o, "pci_address", gl2_gpu_pci_address(report->gpu));
	json_add_string(o, "chip", gl2_gpu_chip(report->gpu));
	json_add_string(o, "select_map", gl2_gpu_select_map(report->gpu));
	json_add_string(o, "status", gl2_status_name(report->status));
	report_add_times(o, report);
	report_add_values(o, report);
	if (report->peak)
		add_peak(o, report->peak);
	add_readings(o, &report->readings);
	if (report->has_verdict)
		verdict_add_json(o, &report->verdict);
	processes_add_json(o, &report->processes);
	json_add_count(o, "start_ns", report->origin);
	add_runs(o, report);
	return o;
}

void report_json(FILE *out, const struct report *report)
{
	json_print(out, report_to_json(report), false);
	fputc('\n', out);
}
