// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "warnings.h"

/* This takes over @text. */
static void warn(struct comparison *c, char *text)
{
	c->warning = grow_array(c->warning, c->nr_warnings, sizeof(text));
	c->warning[c->nr_warnings++] = text;
}

static bool lacks_error(const struct series *series)
{
	return series->lacks_error;
}

/* Warn once of all the values for which @applies. */
static void warn_of_values(struct comparison *c, const struct pair *pair, enum side side,
			   bool (*applies)(const struct series *), const char *text)
{
	const char *first = NULL;
	char more[WORD_MAX] = "";
	int count = 0;

	for_each_row(row, pair) {
		if (!row_has_change(row) || !applies(row->series[side]))
			continue;
		first = first ?: row->series[side]->name;
		count++;
	}
	if (count > 1)
		format_to(more, sizeof(more), " and %d more", count - 1);
	if (count)
		warn(c, new_text("%s: GPU %d: %s%s: %s", c->file[side].name,
				 pair->gpu[side]->number, first, more, text));
}

/* Warn once, of the first such region. */
static void warn_of_calls(struct comparison *c, const struct gpu_results *gpu, const char *file)
{
	for (int i = 0; i < gpu->count; i++)
		if (gpu->part[i]->lacks_calls)
			return warn(c, new_text("%s: GPU %d: region %s lacks calls that had no end",
						file, gpu->number, gpu->part[i]->label));
}

static void check_side(struct comparison *c, const struct pair *pair, enum side side)
{
	const struct gpu_results *gpu = pair->gpu[side];
	const char *file = c->file[side].name;

	if (gpu->repeated_line)
		warn(c, new_text("%s:%ld: this has the time of GPU %d's line before; %s", file,
				 gpu->repeated_line, gpu->number,
				 "a run that is there twice makes the noise seem less"));
	if (gpu->short_line)
		warn(c, new_text("%s:%ld: stat -r ended early; its command failed or was stopped",
				 file, gpu->short_line));
	if (gpu->failed_line)
		warn(c, new_text("%s:%ld: the command failed with status %d, so GPU %d %s", file,
				 gpu->failed_line, gpu->exit_status, gpu->number,
				 "may have done only part of the work"));
	if (gpu->runs.guessed)
		warn(c, new_text("%s: by their times, GPU %d's lines are intervals of %ld %s; %s",
				 file, gpu->number, gpu->runs.count,
				 gpu->runs.count > 1 ? "runs" : "run",
				 "if that is wrong, give --lines"));
	if (gpu->replays_differ)
		warn(c, new_text("%s: GPU %d did different work in the runs of --replay", file,
				 gpu->number));
	warn_of_calls(c, gpu, file);
	warn_of_values(c, pair, side, series_is_rough,
		       "intervals give only roughly the whole run's value; record without -I");
	warn_of_values(c, pair, side, lacks_error,
		       "estimated by a release that gave no error bars");
}

static void check_pair(struct comparison *c, const struct gpu_results *a,
		       const struct gpu_results *b)
{
	const char *before = c->file[BEFORE].name, *after = c->file[AFTER].name;

	if (strcmp(a->chip, b->chip))
		warn(c, new_text("the chips differ: %s in %s, and %s in %s", a->chip, before,
				 b->chip, after));
	else if (strcmp(a->select_map, b->select_map))
		warn(c, new_text("the select maps differ: %s in %s, and %s in %s; %s",
				 a->select_map, before, b->select_map, after,
				 "one name may mean two events"));
	if (a->peak && b->peak && a->peak != b->peak)
		warn(c, new_text("the peak bandwidths differ: %g GB/s in %s, and %g GB/s in %s",
				 a->peak, before, b->peak, after));
}

void warnings_find(struct comparison *c)
{
	for (const struct results *file = c->file; file < c->file + NR_SIDES; file++)
		if (file->skipped)
			warn(c, new_text("%s:%ld: %s, on %ld line%s in all", file->name,
					 file->first_skipped,
					 "skipped text that is no result of stat's", file->skipped,
					 file->skipped > 1 ? "s" : ""));

	for_each_pair(pair, c) {
		const struct gpu_results *gpu = pair_gpu(pair);

		if (!pair->gpu[BEFORE] || !pair->gpu[AFTER]) {
			warn(c, new_text("GPU %d, %s at %s, is only in %s", gpu->number, gpu->chip,
					 gpu->address, c->file[!pair->gpu[BEFORE]].name));
			continue;
		}
		check_pair(c, pair->gpu[BEFORE], pair->gpu[AFTER]);
		check_side(c, pair, BEFORE);
		check_side(c, pair, AFTER);
	}
}
