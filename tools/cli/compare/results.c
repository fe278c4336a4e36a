// SPDX-License-Identifier: GPL-2.0
/* Members that this file does not know are ignored, so a later release can add some. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "escape.h"
#include "input.h"
#include "map.h"
#include "results.h"

#define FORMAT_VERSION	1
#define MAX_TEXT	1024
#define MAX_DEPTH	64
/* Routine losses take up to 5% of the time, so anything counted for less was scaled up. */
#define ESTIMATE_BELOW_PERCENT	95

struct reader {
	struct input in;
	struct results *results;
	enum unmarked unmarked;
	long nr_results, nr_series;

	/* Of the line that is being read. */
	struct gpu_results *gpu;
	struct line_times times;
	bool is_unfinished;	/* stat -r or --replay wrote it without a complete run */
	struct part *part;
	const char *subject;	/* the value that is being read; or NULL */
};

static void __noreturn refuse_member(const struct reader *r, const char *key, const char *fault)
{
	char subject[TEXT_MAX / 2];

	format_to(subject, sizeof(subject), "%s", r->subject ?: "the result");
	make_printable(subject);
	input_refuse(&r->in, "\"%s\" of %s %s", key, subject, fault);
}

/* NULL if the member is absent or null. */
static struct json_object *optional(const struct reader *r, struct json_object *object,
				    const char *key, enum json_type type)
{
	struct json_object *member = json_object_object_get(object, key);
	char fault[WORD_MAX * 2];

	if (!member || json_object_is_type(member, type))
		return member;
	format_to(fault, sizeof(fault), "is not a JSON %s", json_type_to_name(type));
	refuse_member(r, key, fault);
}

static bool is_true(const struct reader *r, struct json_object *object, const char *key)
{
	return json_object_get_boolean(optional(r, object, key, json_type_boolean));
}

/* With no @fallback, the member is required. */
static const char *text_of(const struct reader *r, struct json_object *object, const char *key,
			   const char *fallback)
{
	struct json_object *text = optional(r, object, key, json_type_string);

	if (!text && !fallback)
		refuse_member(r, key, "is absent");
	if (json_object_get_string_len(text) > MAX_TEXT)
		refuse_member(r, key, "is too long");
	return json_object_get_string(text) ?: fallback;
}

/* NAN for null.  json-c gives its greatest integer for any greater one. */
static long double to_number(const struct reader *r, struct json_object *number, const char *key)
{
	bool is_whole = json_object_is_type(number, json_type_int);
	double rough = json_object_get_double(number);

	if (!number)
		return NAN;
	if (!is_whole && !json_object_is_type(number, json_type_double))
		refuse_member(r, key, "is not a number");
	if (!isfinite(rough) || (is_whole && (json_object_get_uint64(number) == UINT64_MAX ||
					      json_object_get_int64(number) == INT64_MIN)))
		refuse_member(r, key, "is out of range");
	if (is_whole && rough > 0)
		return json_object_get_uint64(number);
	return rough;
}

/* A number that cannot be negative, or else @fallback. */
static double amount_of(const struct reader *r, struct json_object *object, const char *key,
			double fallback)
{
	double amount = to_number(r, json_object_object_get(object, key), key);

	if (amount < 0)
		refuse_member(r, key, "is negative");
	return isnan(amount) ? fallback : amount;
}

static double required_amount(const struct reader *r, struct json_object *object, const char *key)
{
	double amount = amount_of(r, object, key, NAN);

	if (isnan(amount))
		refuse_member(r, key, "is absent");
	return amount;
}

static int small_count(const struct reader *r, double count, const char *key)
{
	if (count > INT32_MAX || count != floor(count))
		refuse_member(r, key, "is out of range");
	return count;
}

static void count_series(struct reader *r)
{
	if (++r->nr_series > MAX_SERIES)
		input_refuse(&r->in, "the file has over %d different values, which is the limit",
			     MAX_SERIES);
}

/* What makes two values of one name the same thing. */
struct meaning {
	const char *unit, *formula;
	bool filtered, is_event;
};

static bool is_escaped(const char *escaped, const char *text)
{
	char *copy = strcmp(escaped, text) ? escape_name(text) : NULL;
	bool same = !copy || !strcmp(escaped, copy);

	free(copy);
	return same;
}

static void check_meaning(const struct reader *r, struct series *series, const struct meaning *m)
{
	const char *what = NULL;

	if (*m->formula && !series->formula)
		series->formula = escape_name(m->formula);
	if (!is_escaped(series->unit, m->unit))
		what = "unit";
	else if (*m->formula && !is_escaped(series->formula, m->formula))
		what = "formula";
	else if (series->filtered != m->filtered)
		what = "scope";
	if (!what || series->is_mixed)
		return;
	series->is_mixed = true;
	free(series->reason);
	series->reason = new_text("lines %ld and %ld differ in its %s", series->first_line,
				  r->in.line, what);
}

static struct series *find_series(struct reader *r, const char *name, const struct meaning *m)
{
	struct part *part = r->part;
	struct series *series = map_get(part->by_key, name);

	if (!series) {
		count_series(r);
		series = alloc_or_die(malloc(sizeof(*series)));
		*series = (struct series) {
			.key = alloc_or_die(strdup(name)),
			.name = escape_name(name),
			.unit = escape_name(m->unit),
			.is_event = m->is_event,
			.filtered = m->filtered,
			.first_line = r->in.line,
		};
		part->series = grow_array(part->series, part->count, sizeof(series));
		part->series[part->count++] = series;
		map_put(&part->by_key, name, series);
	}
	if (series->last_result == r->nr_results)
		refuse_member(r, "value", "is given twice");
	series->last_result = r->nr_results;
	check_meaning(r, series, m);
	return series;
}

/*
 * @values is NULL, or has the value in each run of stat -r, in units of @scale.  Regions and
 * frames always cover a whole run.
 */
static void add_reading(struct reader *r, struct series *series, struct reading reading,
			struct json_object *values, double scale)
{
	reading.ns = r->times.enabled;
	if (r->is_unfinished && !isnan(reading.value)) {
		series_add_run(series, &(struct reading){ NAN, 0, "stat completed no run" });
	} else if (values) {
		for (size_t i = 0; i < json_object_array_length(values); i++) {
			struct json_object *value = json_object_array_get_idx(values, i);

			reading.value = to_number(r, value, "values") / scale;
			series_add_run(series, &reading);
		}
	} else if (r->part->type != PART_RUN) {
		if (r->times.repeats && !isnan(reading.value))
			series->pooled_runs += r->times.repeats - 1;
		series_add_run(series, &reading);
	} else {
		series_add_interval(series, r->gpu->runs.count, &reading);
	}
}

static void read_value(struct reader *r, const char *name, struct json_object *o, bool is_event)
{
	struct json_object *value;
	struct reading reading;
	struct series *series;

	r->subject = name;
	if (strlen(name) > MAX_TEXT)
		input_refuse(&r->in, "a name is over %d bytes long", MAX_TEXT);
	if (!json_object_object_get_ex(o, "value", &value))
		refuse_member(r, "value", "is absent");

	series = find_series(r, name, &(struct meaning) {
		.unit = text_of(r, o, "unit", ""),
		.formula = text_of(r, o, "formula", ""),
		.filtered = !strcmp(text_of(r, o, "scope", ""), "process"),
		.is_event = is_event,
	});
	reading = (struct reading) {
		.value = to_number(r, value, "value"),
		.error = amount_of(r, o, "error", 0),
		.reason = text_of(r, o, "reason", text_of(r, o, "left_out", "no reason is given")),
	};
	if (!is_true(r, o, "estimate") &&
	    amount_of(r, o, "counted_percent", 100) < ESTIMATE_BELOW_PERCENT)
		series->lacks_error = true;
	add_reading(r, series, reading, optional(r, o, "values", json_type_array), 1);
	r->subject = NULL;
}

static void read_values(struct reader *r, struct json_object *from, const char *key)
{
	struct json_object *values = optional(r, from, key, json_type_object);
	struct json_object_iter member;

	if (!values)
		return;
	json_object_object_foreachC(values, member)
		read_value(r, member.key, member.val, !strcmp(key, "events"));
}

/* Figures beside "metrics" and "events".  With stat -r, @spread has the value in each run. */
static const struct figure {
	const char *name, *unit, *key, *spread;
	double scale;
} figures[] = {
	{ "seconds", "s", "enabled_ns", "enabled", NSEC_PER_SEC },
	{ "calls", "", "calls", NULL, 1 },
	{ "median_ms", "ms", "median_ns", NULL, NSEC_PER_MSEC },
	{ "p99_ms", "ms", "p99_ns", NULL, NSEC_PER_MSEC },
};

static void read_figure(struct reader *r, struct json_object *from, const struct figure *figure)
{
	struct json_object *spread =
		figure->spread ? optional(r, from, figure->spread, json_type_object) : NULL;
	struct series *series = map_get(r->part->by_key, figure->name);
	struct reading reading = {
		.value = amount_of(r, from, figure->key, NAN) / (long double)figure->scale,
		.reason = "no reason is given",
	};

	/* The user may have given the name to a formula. */
	if (isnan(reading.value) || (series && series->last_result == r->nr_results))
		return;
	series = find_series(r, figure->name, &(struct meaning){ figure->unit, "", false, true });
	add_reading(r, series, reading, optional(r, spread, "values", json_type_array),
		    figure->scale);
}

/* This takes over @key, in which a tab follows each name on a region's path. */
static void read_part(struct reader *r, struct json_object *from, enum part_type type, char *key)
{
	struct gpu_results *gpu = r->gpu;
	struct part *part = map_get(gpu->by_key, key);

	if (part) {
		free(key);
	} else {
		part = alloc_or_die(malloc(sizeof(*part)));
		*part = (struct part){ type, key, alloc_or_die(strdup(key)) };
		if (type == PART_REGION)
			*strrchr(part->label, '\t') = '\0';
		for (char *tab = part->label; (tab = strchr(tab, '\t'));)
			*tab = '/';
		gpu->part = grow_array(gpu->part, gpu->count, sizeof(part));
		gpu->part[gpu->count++] = part;
		map_put(&gpu->by_key, key, part);
	}

	r->part = part;
	required_amount(r, from, "enabled_ns");
	part->lacks_calls |= amount_of(r, from, "unfinished", 0) > 0;
	gpu->replays_differ |= is_true(r, from, "runs_differ");
	read_values(r, from, "metrics");
	read_values(r, from, "events");
	for (int i = 0; i < ARRAY_SIZE(figures); i++)
		read_figure(r, from, &figures[i]);
}

static void read_region(struct reader *r, struct json_object *region)
{
	struct json_object *path = optional(r, region, "path", json_type_array);
	size_t depth = path ? json_object_array_length(path) : 0;
	char *key = NULL;

	if (!depth || depth > MAX_DEPTH)
		input_refuse(&r->in, "a region needs a \"path\" of 1 to %d names", MAX_DEPTH);
	for (size_t i = 0; i < depth; i++) {
		struct json_object *step = json_object_array_get_idx(path, i);
		int length = json_object_get_string_len(step);
		char *name, *outer = key;

		if (!length || length > MAX_TEXT)
			input_refuse(&r->in, "a region's name must be text of 1 to %d bytes",
				     MAX_TEXT);
		name = escape_name(json_object_get_string(step));
		key = new_text("%s%s\t", outer ?: "", name);
		free(outer);
		free(name);
	}
	read_part(r, region, PART_REGION, key);
}

/* Another chip at the same address, or another select map, is another GPU. */
static struct gpu_results *find_gpu(struct reader *r, struct json_object *line)
{
	const char *address = text_of(r, line, "pci_address", NULL);
	const char *chip = text_of(r, line, "chip", NULL);
	const char *select_map = text_of(r, line, "select_map", "");
	int number = small_count(r, required_amount(r, line, "gpu"), "gpu");
	struct results *results = r->results;
	struct gpu_results *gpu;

	for (gpu = results->gpu; gpu < results->gpu + results->count; gpu++)
		if (is_escaped(gpu->address, address) && is_escaped(gpu->chip, chip) &&
		    is_escaped(gpu->select_map, select_map))
			return gpu;
	if (results->count++ == MAX_GPUS)
		input_refuse(&r->in, "the file has over %d GPUs, which is the limit", MAX_GPUS);
	*gpu = (struct gpu_results) {
		.number = number,
		.address = escape_name(address),
		.chip = escape_name(chip),
		.select_map = escape_name(select_map),
	};
	return gpu;
}

/* How the line's runs went. */
static void read_fate(struct reader *r, struct json_object *line)
{
	struct json_object *replay = optional(r, line, "replay", json_type_object);
	struct json_object *passes_run = optional(r, replay, "run_ns", json_type_object);
	int status = small_count(r, amount_of(r, line, "exit_status", 0), "exit_status");
	struct gpu_results *gpu = r->gpu;

	r->is_unfinished = !amount_of(r, line, "runs", amount_of(r, passes_run, "n", 1));
	gpu->replays_differ |= is_true(r, replay, "runs_differ");

	/* stat -r has left out the run that failed. */
	if (amount_of(r, line, "runs_asked", 0) > r->times.repeats) {
		gpu->short_line = gpu->short_line ?: r->in.line;
	} else if (status && !gpu->failed_line) {
		gpu->failed_line = r->in.line;
		gpu->exit_status = status;
	}
}

static void read_result(struct reader *r, struct json_object *line)
{
	double version = amount_of(r, line, "version", FORMAT_VERSION);
	struct json_object *regions, *frames;
	struct gpu_results *gpu;

	if (version != FORMAT_VERSION)
		input_refuse(&r->in, "this is version %g of stat's format; upgrade amdgpu-gl2",
			     version);
	if (!json_object_object_get(line, "metrics") && !json_object_object_get(line, "events"))
		refuse_member(r, "metrics", "is absent");

	r->nr_results++;
	gpu = find_gpu(r, line);
	r->gpu = gpu;
	r->times = (struct line_times) {
		.start = amount_of(r, line, "start_ns", NAN),
		.end = required_amount(r, line, "time_ns"),
		.enabled = required_amount(r, line, "enabled_ns"),
		.repeats = small_count(r, amount_of(r, line, "runs", 0), "runs"),
	};
	if (gpu->runs.count && r->times.end == gpu->runs.last.end)
		gpu->repeated_line = gpu->repeated_line ?: r->in.line;
	runs_add_line(&gpu->runs, &r->times, r->unmarked);
	gpu->peak = amount_of(r, optional(r, line, "peak", json_type_object), "value", gpu->peak);
	read_fate(r, line);

	read_part(r, line, PART_RUN, new_text("%s", ""));
	regions = optional(r, line, "regions", json_type_array);
	for (size_t i = 0; regions && i < json_object_array_length(regions); i++)
		read_region(r, json_object_array_get_idx(regions, i));
	frames = optional(r, line, "frames", json_type_object);
	if (frames)
		read_part(r, frames, PART_FRAMES, new_text("frames"));
}

/* A file that cannot be read is fatal. */
void results_read(struct results *results, const char *path, enum unmarked unmarked)
{
	struct reader r = { .results = results, .unmarked = unmarked };
	struct json_object *line;

	*results = (struct results){ escape_name(strcmp(path, "-") ? path : "standard input") };
	input_open(&r.in, path, results->name);
	while ((line = input_next(&r.in))) {
		read_result(&r, line);
		json_object_put(line);
	}
	if (!results->count)
		input_refuse_all(&r.in);
	results->skipped = r.in.skipped;
	results->first_skipped = r.in.first_skipped;
	input_close(&r.in);

	for (struct gpu_results *gpu = results->gpu; gpu < results->gpu + results->count; gpu++)
		for (int p = 0; p < gpu->count; p++)
			for (int i = 0; i < gpu->part[p]->count; i++)
				series_finish(gpu->part[p]->series[i]);
}

static void free_part(struct part *part)
{
	for (int i = 0; i < part->count; i++)
		series_free(part->series[i]);
	json_object_put(part->by_key);
	free(part->series);
	free(part->label);
	free(part->key);
	free(part);
}

void results_free(struct results *results)
{
	for (struct gpu_results *gpu = results->gpu; gpu < results->gpu + results->count; gpu++) {
		for (int i = 0; i < gpu->count; i++)
			free_part(gpu->part[i]);
		json_object_put(gpu->by_key);
		free(gpu->part);
		free(gpu->address);
		free(gpu->chip);
		free(gpu->select_map);
	}
	free(results->name);
}
