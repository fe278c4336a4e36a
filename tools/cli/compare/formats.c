// SPDX-License-Identifier: GPL-2.0
/* The comparison for programs: JSON and CSV. */
#include <math.h>
#include <string.h>

#include "json.h"
#include "output.h"

static const char *const finding_names[] = {
	[FOUND_HIGHER] = "higher",
	[FOUND_LOWER] = "lower",
	[FOUND_NOISE] = "within_noise",
	[FOUND_TOO_FEW_RUNS] = "cannot_tell",
	[FOUND_MISSING] = "missing",
	[FOUND_INCOMPARABLE] = "incomparable",
	[FOUND_ONLY_BEFORE] = "only_before",
	[FOUND_ONLY_AFTER] = "only_after",
};

static const char *const part_names[] = { "run", "region", "frames" };

/* A whole number keeps all its digits. */
static bool is_whole(long double number)
{
	return number == floorl(number) && number >= -0x1p63L && number < 0x1p64L;
}

static void add_number(struct json_object *to, const char *key, long double number)
{
	if (!is_whole(number))
		json_add_real(to, key, number);
	else if (number < 0)
		json_add_integer(to, key, number);
	else
		json_add_count(to, key, number);
}

static long double value_of(const struct series *series)
{
	return series && series->runs.n ? series->runs.mean : NAN;
}

static void add_series(struct json_object *to, const char *key, const struct series *series)
{
	struct json_object *o;

	if (!series)
		return json_add_string(to, key, NULL);
	o = json_add_object(to, key);
	add_number(o, "value", value_of(series));
	json_add_string(o, "unit", series->unit);
	json_add_integer(o, "n", series->runs.n);
	json_add_real(o, "stddev", sample_stddev(&series->runs));
	if (series->errors)
		json_add_real(o, "error", series_error(series));
	if (series_is_rough(series))
		json_add_bool(o, "approximate", true);
}

static void print_row(const struct row *row)
{
	struct json_object *o = json_new();

	json_add_string(o, "name", row_series(row)->name);
	json_add_string(o, "covers", part_names[row->part->type]);
	if (row->part->type == PART_REGION)
		json_add_string(o, "region", row->part->label);
	for (enum side side = 0; side < NR_SIDES; side++)
		add_series(o, side_names[side], row->series[side]);
	add_number(o, "change", row->change);
	json_add_real(o, "change_percent", row->percent);
	json_add_real(o, "noise", row->noise);
	json_add_real(o, "p_value", row->p_value);
	json_add_string(o, "result", finding_names[row->finding]);
	if (row->reason)
		json_add_string(o, "reason", row->reason);
	json_print(stdout, o, false);
}

static void print_source(const struct comparison *c, const struct pair *pair, enum side side)
{
	const struct gpu_results *gpu = pair->gpu[side];
	struct json_object *o;

	printf("\"%s\":%s", side_names[side], gpu ? "" : "null");
	if (!gpu)
		return;
	o = json_new();
	json_add_string(o, "file", c->file[side].name);
	json_add_integer(o, "gpu", gpu->number);
	json_add_string(o, "pci_address", gpu->address);
	json_add_string(o, "chip", gpu->chip);
	json_add_string(o, "select_map", gpu->select_map);
	json_add_integer(o, "runs", gpu->runs.count);
	json_add_integer(o, "intervals", gpu->runs.intervals);
	json_print(stdout, o, false);
}

static void print_checks(const struct checks *checks)
{
	struct json_object *list = alloc_or_die(json_object_new_array()), *o;

	for (const struct check *k = checks->check; k < checks->check + checks->count; k++) {
		o = json_add_object(list, NULL);
		json_add_string(o, "rule", k->rule->text);
		add_number(o, "gpu", k->pair ? pair_gpu(k->pair)->number : NAN);
		json_add_string(o, "result", outcome_names[k->outcome]);
		json_add_string(o, "reason", k->reason);
	}
	json_print(stdout, list, false);
}

/* The rows are printed one by one, since json-c would need kilobytes for each. */
void comparison_print_json(const struct comparison *c, const struct checks *checks)
{
	struct json_object *warnings = alloc_or_die(json_object_new_array());

	fputs("{\"gpus\":[", stdout);
	for_each_pair(pair, c) {
		fputs(pair == c->pair ? "{" : ",{", stdout);
		for (enum side side = 0; side < NR_SIDES; side++) {
			print_source(c, pair, side);
			putchar(',');
		}
		fputs("\"values\":[", stdout);
		for_each_row(row, pair) {
			if (row != pair->row)
				putchar(',');
			print_row(row);
		}
		fputs("]}", stdout);
	}
	fputs("],\"rules\":", stdout);
	print_checks(checks);
	fputs(",\"warnings\":", stdout);
	for (int i = 0; i < c->nr_warnings; i++)
		json_add_string(warnings, NULL, c->warning[i]);
	json_print(stdout, warnings, false);
	puts("}");
}

/* RFC 4180.  A spreadsheet would take text that begins with a sign for a formula. */
static void put_text(const char *text, char end)
{
	bool quoted = strpbrk(text, ",;\"");

	if (quoted)
		putchar('"');
	if (*text && strchr("=+-@", *text))
		printf("\\x%02x", *text++);
	for (; *text; text++) {
		if (*text == '"')
			putchar('"');
		putchar(*text);
	}
	printf("%s%c", quoted ? "\"" : "", end);
}

static void put_number(long double number)
{
	if (isfinite(number))
		printf(is_whole(number) ? "%.0Lf" : "%.15Lg", number);
	putchar(',');
}

void comparison_print_csv(const struct comparison *c)
{
	fputs("gpu,pci_address,chip,covers,region,name,unit,before,before_n,", stdout);
	puts("after,after_n,change,change_percent,noise,p_value,result,reason");
	for_each_pair(pair, c) {
		for_each_row(row, pair) {
			put_number(pair_gpu(pair)->number);
			put_text(pair_gpu(pair)->address, ',');
			put_text(pair_gpu(pair)->chip, ',');
			put_text(part_names[row->part->type], ',');
			put_text(row->part->type == PART_REGION ? row->part->label : "", ',');
			put_text(row_series(row)->name, ',');
			put_text(row_series(row)->unit, ',');
			for (enum side side = 0; side < NR_SIDES; side++) {
				put_number(value_of(row->series[side]));
				put_number(row->series[side] ? row->series[side]->runs.n : 0);
			}
			put_number(row->change);
			put_number(row->percent);
			put_number(row->noise);
			put_number(row->p_value);
			put_text(finding_names[row->finding], ',');
			put_text(row->reason ?: "", '\n');
		}
	}
}
