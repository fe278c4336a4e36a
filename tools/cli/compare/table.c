// SPDX-License-Identifier: GPL-2.0
/* The comparison for people. */
#include <math.h>
#include <string.h>

#include "output.h"

#define CELL_SIZE	32
/* A longer name or unit pushes its own row aside, and not the others. */
#define MAX_NAME_WIDTH	40
#define MAX_UNIT_WIDTH	12

enum column { COLUMN_BEFORE, COLUMN_AFTER, COLUMN_CHANGE, COLUMN_NOISE, NR_COLUMNS };

static const char *const headings[NR_COLUMNS] = { "before", "after", "change", "noise" };

struct layout {
	int name, unit, column[NR_COLUMNS];
};

/* Three digits or more, so that something small is not taken for nothing. */
static void format_number(char *cell, const char *before, long double number, const char *after)
{
	long double size = fabsl(number);

	if (size >= 1e15 || (size && size < 0.01))
		format_to(cell, CELL_SIZE, "%s%.3Lg%s", before, number, after);
	else
		format_to(cell, CELL_SIZE, "%s%.*Lf%s", before,
			  size >= 1000 || !size ? 0 : size >= 10 ? 1 : size >= 1 ? 2 : 3, number,
			  after);
}

static bool is_approximate(const struct series *series)
{
	return series && series->runs.n &&
	       (series->errors || series->lacks_error || series_is_rough(series));
}

static void format_value(char *cell, const struct series *series)
{
	long double mean = series ? series->runs.mean : 0;
	const char *mark = is_approximate(series) ? "~" : "";

	if (!series || !series->runs.n)
		format_to(cell, CELL_SIZE, "-");
	else if (series->is_event && mean == floorl(mean) && fabsl(mean) < 1e20)
		format_to(cell, CELL_SIZE, "%s%.0Lf", mark, mean);
	else
		format_number(cell, mark, mean, "");
}

/* From zero there is no percentage, so the change and the noise are in the value's unit. */
static void format_cells(char cell[NR_COLUMNS][CELL_SIZE], const struct row *row)
{
	long double scale = 1;
	const char *unit = "";

	format_value(cell[COLUMN_BEFORE], row->series[BEFORE]);
	format_value(cell[COLUMN_AFTER], row->series[AFTER]);
	*cell[COLUMN_CHANGE] = '\0';
	*cell[COLUMN_NOISE] = '\0';
	if (!row_has_change(row))
		return;
	if (row->series[BEFORE]->runs.mean) {
		scale = 100 / fabsl(row->series[BEFORE]->runs.mean);
		unit = "%";
	}
	format_number(cell[COLUMN_CHANGE], row->change > 0 ? "+" : "", scale * row->change, unit);
	if (isnan(row->noise))
		format_to(cell[COLUMN_NOISE], CELL_SIZE, "?");
	else
		format_number(cell[COLUMN_NOISE], "", scale * row->noise, unit);
}

static const char *unit_of(const struct row *row)
{
	return is_percentage(row_series(row)) ? "%" : row_series(row)->unit;
}

static void widen(int *width, const char *text, int most)
{
	*width = max_u64(*width, min_u64(strlen(text), most));
}

static struct layout lay_out(const struct pair *pair)
{
	char cell[NR_COLUMNS][CELL_SIZE];
	struct layout layout = {};

	for (int i = 0; i < NR_COLUMNS; i++)
		widen(&layout.column[i], headings[i], CELL_SIZE);
	for_each_row(row, pair) {
		format_cells(cell, row);
		widen(&layout.name, row_series(row)->name, MAX_NAME_WIDTH);
		widen(&layout.unit, unit_of(row), MAX_UNIT_WIDTH);
		for (int i = 0; i < NR_COLUMNS; i++)
			widen(&layout.column[i], cell[i], CELL_SIZE);
	}
	return layout;
}

static void print_cells(const struct layout *l, const char *name, const char *unit,
			const char *const cell[NR_COLUMNS])
{
	printf("  %-*s", l->name, name);
	for (int i = 0; i < NR_COLUMNS; i++) {
		printf("  %*s", l->column[i], cell[i]);
		if (i == COLUMN_AFTER)
			printf(" %-*s", l->unit, unit);
	}
}

static void print_row(const struct layout *layout, const struct pair *pair, const struct row *row)
{
	static const char *const words[] = { "higher", "lower", "within noise", "cannot tell" };
	char cell[NR_COLUMNS][CELL_SIZE];

	format_cells(cell, row);
	print_cells(layout, row_series(row)->name, unit_of(row),
		    (const char *[]){ cell[0], cell[1], cell[2], cell[3] });
	printf("  %s", row->reason ?: words[row->finding]);
	if (row->finding <= FOUND_LOWER && is_percentage(row_series(row))) {
		format_number(*cell, "", fabsl(row->change), " pp");
		printf(" by %s", *cell);
	}
	if (row_is_pooled(row))
		fputs("; one figure for all runs", stdout);
	for (enum side side = 0; side < NR_SIDES && row_has_change(row); side++)
		if (row_lacks_runs(pair, row, side))
			printf("; %ld of %ld runs %s", row->series[side]->runs.n,
			       pair->gpu[side]->runs.count, side_names[side]);
	putchar('\n');
}

static void print_source(const struct comparison *c, const struct pair *pair, enum side side)
{
	const struct gpu_results *gpu = pair->gpu[side], *named = pair_gpu(pair);

	printf("  %-7s %s, ", side_names[side], c->file[side].name);
	if (!gpu) {
		puts("which lacks this GPU");
		return;
	}
	printf("%ld run%s", gpu->runs.count, gpu->runs.count == 1 ? "" : "s");
	if (gpu->runs.intervals)
		printf(" in %ld intervals", gpu->runs.intervals);
	if (strcmp(gpu->chip, named->chip) || strcmp(gpu->address, named->address))
		printf(", on %s at %s", gpu->chip, gpu->address);
	putchar('\n');
}

static void print_pair(const struct comparison *c, const struct pair *pair)
{
	const struct gpu_results *gpu = pair_gpu(pair);
	struct layout layout = lay_out(pair);
	const struct part *part = NULL;

	printf("GPU %d: %s at %s\n", gpu->number, gpu->chip, gpu->address);
	print_source(c, pair, BEFORE);
	print_source(c, pair, AFTER);
	putchar('\n');
	print_cells(&layout, "", "", headings);
	putchar('\n');
	for_each_row(row, pair) {
		if (row->part != part && row->part->type == PART_REGION)
			printf("Region %s\n", row->part->label);
		else if (row->part != part && row->part->type == PART_FRAMES)
			puts("Frames");
		part = row->part;
		print_row(&layout, pair, row);
	}
}

void comparison_print(const struct comparison *c)
{
	bool tested = false, untested = false, estimated = false;

	for_each_pair(pair, c) {
		if (pair != c->pair)
			putchar('\n');
		print_pair(c, pair);
		for_each_row(row, pair) {
			tested |= row->finding < FOUND_TOO_FEW_RUNS;
			untested |= row->finding == FOUND_TOO_FEW_RUNS && !row_is_pooled(row);
			estimated |= is_approximate(row->series[BEFORE]) ||
				     is_approximate(row->series[AFTER]);
		}
	}
	if (tested || untested || estimated)
		putchar('\n');
	if (estimated)
		puts("~ marks an estimate.");
	if (tested)
		printf("An unchanged value stays within the noise %d%% of the time.\n",
		       CONFIDENCE_PERCENT);
	if (untested)
		puts("A single run cannot tell a change from noise; record with 'stat -r 10'.");
}
