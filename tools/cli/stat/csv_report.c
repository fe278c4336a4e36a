// SPDX-License-Identifier: GPL-2.0
/* A report in CSV. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report.h"

/* Each field but a row's first begins with its comma.  The quoting is RFC 4180's. */
static void put_text(FILE *out, const char *text)
{
	bool quoted = strpbrk(text, ",\"\r\n");

	fputs(quoted ? ",\"" : ",", out);
	for (; *text; text++) {
		if (*text == '"')
			fputc('"', out);
		fputc(*text, out);
	}
	if (quoted)
		fputc('"', out);
}

/* NAN is an empty field. */
static void put_number(FILE *out, long double number, bool whole)
{
	fputc(',', out);
	if (!isnan(number))
		fprintf(out, whole ? "%.0Lf" : "%.15Lg", whole ? roundl(number) : number);
}

/* @spread may be NULL. */
static void put_spread(FILE *out, const struct gl2_spread *spread)
{
	bool any = spread && spread->n;

	put_number(out, spread ? (long double)spread->n : NAN, true);
	put_number(out, any ? spread->mean : NAN, false);
	put_number(out, any ? gl2_spread_stddev(spread) : NAN, false);
	put_number(out, any ? spread->min : NAN, false);
	put_number(out, any ? spread->max : NAN, false);
}

static void put_processes(FILE *out, const struct report *report, const struct result *result)
{
	char *counted = processes_field(&report->processes, ROLE_COUNTED);
	char *others = processes_field(&report->processes, ROLE_OTHER);

	put_text(out, scope_of(result));
	put_text(out, result->quantity->filtered ? counted : "");
	put_text(out, others);
	free(counted);
	free(others);
}

void report_csv_header(FILE *out, unsigned int columns)
{
	fputs("time_ns,gpu,pci_address,chip,select_map,enabled_ns,lost_ns,", out);
	fputs("name,value,unit,counted_percent,inferred,reason,estimate,error,shared", out);
	if (columns & CSV_FILTER)
		fputs(",scope,processes,other_processes", out);
	if (columns & CSV_REPEATS)
		fputs(",n,mean,stddev,min,max", out);
	if (columns & CSV_REPLAY)
		fputs(",passes,runs_differ,across_runs", out);
	if (columns & CSV_REGIONS)
		fputs(",region,calls,call_n,call_mean,call_stddev,call_min,call_max", out);
	fputc('\n', out);
}

void report_csv_row(const struct csv *csv, const struct report *report,
		    const struct result *result)
{
	const struct gl2_quantity *quantity = result->quantity;
	const struct gl2_value *value = &result->value;
	FILE *out = csv->out;

	fprintf(out, "%llu,%d", report->end, gl2_gpu_number(report->gpu));
	put_text(out, gl2_gpu_pci_address(report->gpu));
	put_text(out, gl2_gpu_chip(report->gpu));
	put_text(out, gl2_gpu_select_map(report->gpu));
	put_number(out, report->enabled, true);
	put_number(out, report->opened ? (long double)report->lost : NAN, true);
	put_text(out, quantity->name);
	put_number(out, value->missing ? NAN : value->number, quantity->is_count);
	put_text(out, quantity->unit);
	fprintf(out, ",%.2f,%d", counted_percent(value), quantity->inferred);
	put_text(out, result->reason);
	fprintf(out, ",%d", value->estimate);
	put_number(out, value->estimate ? error_of(result) : NAN, false);
	fprintf(out, ",%d", value->shared);

	if (csv->columns & CSV_FILTER)
		put_processes(out, report, result);
	if (csv->columns & CSV_REPEATS)
		put_spread(out, result->samples ? &result->samples->spread : NULL);
	if (csv->columns & CSV_REPLAY)
		fprintf(out, ",%d,%d,%d", report->replay.nr_passes, report->replay.runs_differ,
			result->across_runs);
	if (csv->columns & CSV_REGIONS) {
		put_text(out, csv->region ?: "");
		put_number(out, csv->region ? csv->calls : NAN, false);
		put_spread(out, result->per_call ? &result->per_call->spread : NULL);
	}
	fputc('\n', out);
}

void report_csv_rows(const struct csv *csv, const struct report *report)
{
	for_each_result(result, report)
		report_csv_row(csv, report, result);
}
