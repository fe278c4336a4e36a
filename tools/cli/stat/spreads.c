// SPDX-License-Identifier: GPL-2.0
/* Tables for people of values with their spread, over repeats or over the calls of a region. */
#include <math.h>
#include <string.h>

#include "messages.h"
#include "report.h"

#define NAME_WIDTH	18
#define VALUE_WIDTH	13
#define UNIT_WIDTH	5
#define SHORT_WIDTH	9
#define STDDEV_WIDTH	6

struct table {
	FILE *out;
	const struct report *report;
	const char *per_call;
	int name_width, unit_width;
};

/* In up to SHORT_WIDTH columns.  NAN is a dash. */
void format_short(char *text, size_t size, const struct gl2_quantity *quantity, double number)
{
	struct gl2_quantity shown = { .is_count = quantity->is_count && number == round(number) };

	format_number(text, size, &(struct result){ &shown, { .number = number } });
	if (isnan(number))
		format_to(text, size, "-");
	else if (strlen(text) > SHORT_WIDTH)
		format_to(text, size, fabs(number) < 1e8 ? "%.0f" : "%.3e", number);
}

static void append_short(char *text, const struct result *result, double number)
{
	char cell[32];

	format_short(cell, sizeof(cell), result->quantity, number);
	append_to(text, TEXT_MAX, " %*s", SHORT_WIDTH, cell);
}

static void append_spread(char *text, const struct table *table, const struct result *result,
			  const struct gl2_spread *spread)
{
	char stddev[16];

	if (table->per_call)
		append_short(text, result, spread->mean);
	format_stddev(stddev, sizeof(stddev), gl2_spread_stddev(spread), spread->mean);
	append_to(text, TEXT_MAX, " %*s", STDDEV_WIDTH, stddev);
	append_short(text, result, spread->min);
	append_short(text, result, spread->max);
}

static void append_marks(char *text, const struct table *table, const struct result *result)
{
	const struct per_call *calls = result->per_call;
	const struct samples *runs = result->samples;
	const struct gl2_value *value = &result->value;
	char word[16];

	format_error(word, sizeof(word), value->estimate, value->error, value->number);
	append_to(text, TEXT_MAX, "%s%s%s%s%s", *word ? " " : "", word,
		  value->shared ? " shared" : "", result->across_runs ? " across runs" : "",
		  escapes_filter(table->report, result->quantity) ? " (whole GPU)" : "");
	if (calls && calls->spread.n < calls->nr_calls)
		append_to(text, TEXT_MAX, " (%llu of %llu calls)", calls->spread.n,
			  calls->nr_calls);
	if (runs && runs->spread.n < (u64)runs->count)
		append_to(text, TEXT_MAX, " (%llu of %d runs)", runs->spread.n, runs->count);
}

static void print_row(const struct table *table, const struct result *result)
{
	const struct gl2_quantity *quantity = result->quantity;
	char text[TEXT_MAX], number[32];
	int length;

	fprintf(table->out, "  %-*s", table->name_width, quantity->name);
	if (result->value.missing) {
		fprintf(table->out, " missing: %s\n",
			shorten_reason(&result->value, result->reason));
		return;
	}
	format_number(number, sizeof(number), result);
	format_to(text, sizeof(text), " %*s%c %-*s", VALUE_WIDTH, number,
		  quantity->inferred ? '*' : ' ', table->unit_width, unit_symbol(quantity->unit));
	if (table->per_call && table->report->repeats.enabled) {
		format_stddev(number, sizeof(number), stddev_of(result), result->value.number);
		append_to(text, sizeof(text), " %*s", STDDEV_WIDTH, number);
	}
	if (table->per_call ? !!result->per_call : !!result->samples)
		append_spread(text, table, result, table->per_call ? &result->per_call->spread :
								     &result->samples->spread);
	append_marks(text, table, result);
	for (length = strlen(text); text[length - 1] == ' ';)
		length--;
	fprintf(table->out, "%.*s\n", length, text);
}

/* @per_call heads the mean of a region's calls.  If it is NULL, the spread is over the repeats. */
void print_spreads(FILE *out, const struct report *report, const struct result *const *rows,
		   int count, const char *per_call)
{
	struct table table = { out, report, per_call, NAME_WIDTH, UNIT_WIDTH };

	for (int i = 0; i < count; i++) {
		const struct gl2_quantity *quantity = rows[i]->quantity;

		table.name_width = max_u64(table.name_width, strlen(quantity->name));
		table.unit_width = max_u64(table.unit_width, strlen(unit_symbol(quantity->unit)));
	}
	fprintf(out, "  %*s %*s  %*s", table.name_width, "", VALUE_WIDTH,
		per_call ? "total" : "mean", table.unit_width, "");
	if (per_call && report->repeats.enabled)
		fprintf(out, " %*s", STDDEV_WIDTH, "stddev");
	if (per_call)
		fprintf(out, " %*s", SHORT_WIDTH, per_call);
	fprintf(out, " %*s %*s %*s\n", STDDEV_WIDTH, "stddev", SHORT_WIDTH, "min", SHORT_WIDTH,
		"max");
	for (int i = 0; i < count; i++)
		print_row(&table, rows[i]);
}

/* As report_table(), for means. */
void report_spreads(FILE *out, const struct report *report)
{
	const struct result *rows[MAX_NAMES];

	for (int i = 0; i < report->count; i++)
		rows[i] = &report->result[i];
	print_heading(out, report);
	print_spreads(out, report, rows, report->count, NULL);
	print_notes(out, report);
}
