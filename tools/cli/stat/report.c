// SPDX-License-Identifier: GPL-2.0
/* Reports for programs: JSON and CSV. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "json.h"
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

static double counted_percent(const struct gl2_value *value)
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

static const char *scope_of(const struct result *result)
{
	return result->quantity->filtered ? "process" : "gpu";
}

static void add_value(struct json_object *to, const struct result *result, bool with_scope)
{
	const struct gl2_quantity *quantity = result->quantity;
	const struct gl2_value *value = &result->value;
	struct json_object *o = json_add_object(to, quantity->name);

	if (value->missing)
		json_add_string(o, "value", NULL);
	else if (quantity->is_count)
		json_add_count(o, "value", roundl(value->number));
	else
		json_add_real(o, "value", value->number);
	json_add_string(o, "unit", quantity->unit);
	if (with_scope)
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

void report_json(FILE *out, const struct report *report)
{
	struct json_object *o = json_new(), *metrics, *events;
	bool filtering = is_filtering(&report->processes.filter);

	json_add_count(o, "time_ns", report->end);
	json_add_integer(o, "gpu", gl2_gpu_number(report->gpu));
	json_add_string(o, "pci_address", gl2_gpu_pci_address(report->gpu));
	json_add_string(o, "chip", gl2_gpu_chip(report->gpu));
	json_add_string(o, "select_map", gl2_gpu_select_map(report->gpu));
	json_add_string(o, "status", gl2_status_name(report->status));
	json_add_count(o, "enabled_ns", report->enabled);
	if (report->opened)
		json_add_count(o, "lost_ns", report->lost);
	else
		json_add_string(o, "lost_ns", NULL);

	metrics = json_add_object(o, "metrics");
	events = json_add_object(o, "events");
	for_each_result(result, report) {
		bool is_event = names_find(report->names, result->quantity->name)->is_event;

		add_value(is_event ? events : metrics, result, filtering);
	}
	if (report->peak)
		add_peak(o, report->peak);
	add_readings(o, &report->readings);
	if (report->has_verdict)
		verdict_add_json(o, &report->verdict);
	processes_add_json(o, &report->processes);
	json_print(out, o, false);
	fputc('\n', out);
}

/* RFC 4180 */
static void put_field(FILE *out, const char *text, char end)
{
	bool quoted = strpbrk(text, ",\"\r\n");

	if (quoted)
		fputc('"', out);
	for (; *text; text++) {
		if (*text == '"')
			fputc('"', out);
		fputc(*text, out);
	}
	if (quoted)
		fputc('"', out);
	fputc(end, out);
}

void report_csv_header(FILE *out, bool filtering)
{
	fputs("time_ns,gpu,pci_address,chip,select_map,enabled_ns,lost_ns,", out);
	fputs("name,value,unit,counted_percent,inferred,reason,estimate,error,shared", out);
	fputs(filtering ? ",scope,processes,other_processes\n" : "\n", out);
}

void report_csv(FILE *out, const struct report *report)
{
	char *counted = processes_field(&report->processes, ROLE_COUNTED);
	char *others = processes_field(&report->processes, ROLE_OTHER);

	for_each_result(result, report) {
		const struct gl2_quantity *quantity = result->quantity;
		const struct gl2_value *value = &result->value;

		fprintf(out, "%llu,%d,", report->end, gl2_gpu_number(report->gpu));
		put_field(out, gl2_gpu_pci_address(report->gpu), ',');
		put_field(out, gl2_gpu_chip(report->gpu), ',');
		put_field(out, gl2_gpu_select_map(report->gpu), ',');
		fprintf(out, "%llu,", report->enabled);
		if (report->opened)
			fprintf(out, "%llu", report->lost);
		fputc(',', out);
		put_field(out, quantity->name, ',');
		if (!value->missing)
			fprintf(out, quantity->is_count ? "%.0Lf" : "%.15Lg", value->number);
		fputc(',', out);
		put_field(out, quantity->unit, ',');
		fprintf(out, "%.2f,%d,", counted_percent(value), quantity->inferred);
		put_field(out, result->reason, ',');
		fprintf(out, "%d,", value->estimate);
		if (value->estimate)
			fprintf(out, "%.15g", error_of(result));
		fprintf(out, ",%d", value->shared);
		if (!is_filtering(&report->processes.filter)) {
			fputc('\n', out);
			continue;
		}
		fprintf(out, ",%s,", scope_of(result));
		put_field(out, quantity->filtered ? counted : "", ',');
		put_field(out, others, '\n');
	}
	free(counted);
	free(others);
}
