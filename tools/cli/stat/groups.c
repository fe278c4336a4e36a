// SPDX-License-Identifier: GPL-2.0
/* The report of stat -M for people: each group's metrics, under the headings of its sections. */
#include <string.h>

#include "messages.h"
#include "report.h"

/* With the indent, these make 80 columns. */
#define NAME_WIDTH	40
#define NUMBER_WIDTH	12
#define UNIT_WIDTH	12
#define ERROR_WIDTH	6
#define INDENT		2

struct table {
	FILE *out;
	const struct report *report;
	const char *section;		/* the last that was begun */
	bool printed[MAX_NAMES];
};

/* Bytes and other totals are long, and their last digits are seldom exact. */
static void format_cell(char *text, size_t size, const struct result *result)
{
	format_number(text, size, result);
	if (!result->quantity->is_count && strlen(text) > NUMBER_WIDTH / 2 + 1)
		format_to(text, size, "%.0Lf", result->value.number);
	if (strlen(text) > NUMBER_WIDTH && result->value.estimate)
		format_to(text, size, "%.4Lg", result->value.number);
}

static void print_row(struct table *table, int index)
{
	const struct result *result = &table->report->result[index];
	const struct gl2_quantity *quantity = result->quantity;
	const struct gl2_value *value = &result->value;
	const char *mark = escapes_filter(table->report, quantity) ? "G " : "";
	char number[32], bar[16], last[16];
	int room;

	table->printed[index] = true;
	if (value->missing) {
		fprintf(table->out, "%*s%-*s missing: %s\n", 2 * INDENT, mark, NAME_WIDTH,
			quantity->name, shorten_reason(value, result->reason));
		return;
	}
	format_cell(number, sizeof(number), result);
	format_error(bar, sizeof(bar), value->estimate, value->error, value->number);
	format_to(last, sizeof(last), "%.0f%%", 100 * value->counted);
	if (result->samples)
		format_stddev(last, sizeof(last), stddev_of(result), value->number);
	room = NAME_WIDTH + NUMBER_WIDTH - 1 - strlen(quantity->name);
	fprintf(table->out, "%*s%s %*s%c %-*s%*s%4s%s\n", 2 * INDENT, mark, quantity->name,
		room > 0 ? room : 0, number, quantity->inferred ? '*' : ' ', UNIT_WIDTH,
		unit_symbol(quantity->unit), -ERROR_WIDTH, bar, last,
		result->across_runs ? " across runs" : "");
}

static void print_member(const struct gl2_entry *entry, void *arg)
{
	struct table *table = arg;
	int index = gl2_plan_find(table->report->plan, entry->name);

	if (index < 0 || index >= table->report->count)
		return;
	if (entry->section != table->section)
		fprintf(table->out, "%*s%s\n", INDENT, "", entry->section);
	table->section = entry->section;
	print_row(table, index);
}

/* What was named beside the groups comes last. */
void report_groups(FILE *out, const struct report *report)
{
	static const char others[] = "Also asked for";
	struct table table = { out, report };

	print_heading(out, report);
	fprintf(out, "%-*s%*s", 2 * INDENT + NAME_WIDTH,
		is_filtering(&report->processes.filter) ? "  G: covers the whole GPU" : "",
		NUMBER_WIDTH + UNIT_WIDTH + ERROR_WIDTH + 6,
		report->repeats.enabled ? "stddev" : "time counted");
	for (int i = 0; gl2_group_name(i); i++) {
		if (!(report->names->groups & BIT(i)))
			continue;
		fprintf(out, "\n%s: %s\n", gl2_group_name(i), gl2_group_description(i));
		gl2_group_list(gl2_group_name(i), print_member, &table);
	}

	for (int i = 0; i < report->count; i++) {
		if (table.printed[i])
			continue;
		if (table.section != others)
			fprintf(out, "\n%s\n", others);
		table.section = others;
		print_row(&table, i);
	}
	print_notes(out, report);
}
