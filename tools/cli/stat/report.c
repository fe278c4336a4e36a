// SPDX-License-Identifier: GPL-2.0
/* Reports for programs: JSON and CSV. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "json.h"
#include "report.h"

/* If the GPU's events could not be opened, @failure says why. */
void report_fill(struct report *report, const struct span *span, const char *failure)
{
	report->plan = span->plan;
	memcpy(report->status, span->to->status, WORD_MAX);
	report->start = span->from->time;
	report->end = span->to->time;
	report->enabled = span_enabled(span);
	report->lost = span_lost(span);
	report->opened = !failure;

	for (int i = 0; i < span->plan->items; i++) {
		span_value(span, i, &report->value[i]);
		if (failure)
			put_text(report->value[i].reason, TEXT_MAX, "%s", failure);
	}
}

/* A unit as people see it. */
const char *unit_symbol(const char *unit)
{
	return strcmp(unit, "percent") ? unit : "%";
}

static double counted_percent(const struct value *value)
{
	return round(value->counted * 10000) / 100;
}

/* Rounded up to two digits, or for a count to a whole number. */
double error_of(const struct item *item, const struct value *value)
{
	char text[32];
	double step;

	if (!value->error)
		return 0;
	step = fmax(pow(10, floor(log10(value->error)) - 1), item->is_count);
	put_text(text, sizeof(text), "%.2g", ceil(value->error / step) * step);
	return strtod(text, NULL);
}

/* An error as a percentage of @whole, for people: empty if exact, and unknown for a zero. */
void format_error(char *text, size_t size, bool estimate, double error, double whole)
{
	double percent = whole ? 100 * error / fabs(whole) : 0;

	if (!estimate)
		*text = '\0';
	else if (!whole)
		put_text(text, size, "+-?");
	else if (percent < 0.95)
		put_text(text, size, "+-%.1f%%", fmax(percent, 0.1));
	else
		put_text(text, size, "+-%.0f%%", fmin(percent, 999));
}

static void add_value(struct json_object *to, const struct item *item, const struct value *value)
{
	struct json_object *o = json_add_object(to, item->name.text);

	if (is_missing(value))
		json_add_string(o, "value", NULL);
	else if (item->is_count)
		json_add_count(o, "value", roundl(value->number));
	else
		json_add_real(o, "value", value->number);
	json_add_string(o, "unit", item->unit);

	if (is_missing(value))
		json_add_string(o, "reason", value->reason);
	else if (value->counted < 1)
		json_add_real(o, "counted_percent", counted_percent(value));
	if (item->inferred)
		json_add_bool(o, "inferred", true);

	if (value->estimate) {
		json_add_bool(o, "estimate", true);
		json_add_real(o, "error", error_of(item, value));
	}
	if (value->shared)
		json_add_bool(o, "shared", true);
}

void report_json(FILE *out, const struct report *report)
{
	struct json_object *o = json_new(), *metrics, *events;
	const struct plan *plan = report->plan;

	json_add_count(o, "time_ns", report->end);
	json_add_integer(o, "gpu", plan->gpu.number);
	json_add_string(o, "pci_address", plan->gpu.address);
	json_add_string(o, "chip", plan->gpu.chip);
	json_add_string(o, "select_map", plan->gpu.select_map);
	json_add_string(o, "status", report->status);
	json_add_count(o, "enabled_ns", report->enabled);
	if (report->opened)
		json_add_count(o, "lost_ns", report->lost);
	else
		json_add_string(o, "lost_ns", NULL);

	metrics = json_add_object(o, "metrics");
	events = json_add_object(o, "events");
	for (int i = 0; i < plan->items; i++)
		add_value(plan->item[i].name.is_event ? events : metrics, &plan->item[i],
			  &report->value[i]);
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

void report_csv_header(FILE *out)
{
	fputs("time_ns,gpu,pci_address,chip,select_map,enabled_ns,lost_ns,", out);
	fputs("name,value,unit,counted_percent,inferred,reason,estimate,error,shared\n", out);
}

void report_csv(FILE *out, const struct report *report)
{
	const struct plan *plan = report->plan;

	for (int i = 0; i < plan->items; i++) {
		const struct value *value = &report->value[i];
		const struct item *item = &plan->item[i];

		fprintf(out, "%llu,%d,", report->end, plan->gpu.number);
		put_field(out, plan->gpu.address, ',');
		put_field(out, plan->gpu.chip, ',');
		put_field(out, plan->gpu.select_map, ',');
		fprintf(out, "%llu,", report->enabled);
		if (report->opened)
			fprintf(out, "%llu", report->lost);
		fputc(',', out);
		put_field(out, item->name.text, ',');
		if (!is_missing(value))
			fprintf(out, item->is_count ? "%.0Lf" : "%.15Lg", value->number);
		fputc(',', out);
		put_field(out, item->unit, ',');
		fprintf(out, "%.2f,%d,", counted_percent(value), item->inferred);
		put_field(out, value->reason, ',');
		fprintf(out, "%d,", value->estimate);
		if (value->estimate)
			fprintf(out, "%.15g", error_of(item, value));
		fprintf(out, ",%d\n", value->shared);
	}
}
