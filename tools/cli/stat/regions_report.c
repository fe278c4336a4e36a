// SPDX-License-Identifier: GPL-2.0
/* Regions and frames, for people, in JSON and in CSV. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "json.h"
#include "regions.h"

#define NAME_WIDTH	22
#define CELL_WIDTH	10

/* One region on one GPU. */
struct view {
	const struct region *region;
	const struct calls *calls;
	const struct frames *frames;	/* NULL for a named region */
	double calls_per_run;
	bool has_many_runs;
	struct report report;
};

/* The region's time, in the form of a value. */
struct time_row {
	struct gl2_quantity quantity;
	struct per_call per_call;
	struct samples samples;
	struct result result;
};

/* For each region, people get only this much of the summary. */
static const char *const brief_summary[] = {
	"gpu_busy", "l2_hit_rate", "read_bandwidth", "write_bandwidth", "occupancy", "simd_busy",
};

static void look_at(struct view *view, const struct regions *regions, const struct region *region,
		    int gpu, const struct report *totals)
{
	const struct regions_on_gpu *on = &regions->gpu[gpu];

	view->region = region;
	view->calls = region->gpu[gpu].kept;
	view->frames = region == regions->frames ? on->kept_frames : NULL;
	view->calls_per_run = on->nr_runs ? 1.0 * view->calls->ns.n / on->nr_runs : 0;
	view->has_many_runs = on->nr_runs > 1;
	regions_report(regions, region, gpu, totals, &view->report);
}

static int nr_worst(const struct view *view)
{
	return min_u64(view->frames->count, NR_WORST_FRAMES);
}

static double percentile(const struct view *view, int percent)
{
	return frames_percentile(view->frames, &view->calls->ns, percent);
}

static struct gl2_spread scaled(const struct gl2_spread *s, double by)
{
	return (struct gl2_spread) {
		s->n, s->mean / by, s->squares / by / by, s->min / by, s->max / by
	};
}

static const struct result *make_time_row(struct time_row *row, const struct view *view,
					  const char *name, const char *unit, double unit_ns)
{
	const struct samples *enabled = view->report.repeats.enabled;

	*row = (struct time_row) {
		.per_call = { scaled(&view->calls->ns, unit_ns), view->calls->ns.n },
		.result = { &row->quantity, { view->report.enabled / unit_ns, .counted = 1 } },
	};
	format_to(row->quantity.name, sizeof(row->quantity.name), "%s", name);
	format_to(row->quantity.unit, sizeof(row->quantity.unit), "%s", unit);
	if (view->calls->ns.n)
		row->result.per_call = &row->per_call;
	if (enabled) {
		row->samples.spread = scaled(&enabled->spread, unit_ns);
		row->result.samples = &row->samples;
	}
	return &row->result;
}

/* A slash begins each name, as in a file's path.  So CSV never has a spreadsheet's formula. */
static void put_path(FILE *out, const struct region *region)
{
	if (region->parent)
		put_path(out, region->parent);
	fputc('/', out);
	for (const char *c = region->name; *c; c++) {
		if (*c == '/')
			fputs("\\x2f", out);
		else
			fputc(*c, out);
	}
}

static void print_path(FILE *out, const struct region *region)
{
	if (region->parent)
		print_path(out, region->parent);
	fprintf(out, "%s%s", region->parent ? " > " : "", region->name);
}

static bool is_shown(const struct result *result, const struct report *totals)
{
	for (int i = 0; i < ARRAY_SIZE(brief_summary); i++)
		if (!strcmp(result->quantity->name, brief_summary[i]))
			return true;
	return !totals->has_verdict;
}

static void print_title(FILE *out, const struct view *view)
{
	const struct gl2_spread *ns = &view->calls->ns;
	double calls = view->calls_per_run;

	fputs(view->frames ? "\nFrames" : "\nRegion ", out);
	if (!view->frames)
		print_path(out, view->region);
	fprintf(out, ": %.*f%s%s", calls != round(calls), calls,
		view->frames ? "" : calls == 1 ? " call" : " calls",
		view->has_many_runs ? " per run" : "");
	if (view->region->unfinished)
		fprintf(out, ", and %llu with no end", view->region->unfinished);
	if (view->report.replay.runs_differ)
		fputs(", but the runs differ", out);
	if (view->frames && ns->n)
		fprintf(out, ", %.1f per second; median %.2f ms, 99th percentile %.2f ms",
			NSEC_PER_SEC / ns->mean, percentile(view, 50) / NSEC_PER_MSEC,
			percentile(view, 99) / NSEC_PER_MSEC);
	fputc('\n', out);
}

/* A column for each of the slowest frames.  The first of @rows is the time. */
static void print_worst(FILE *out, const struct view *view, const struct result *const *rows,
			int count)
{
	const struct call *worst = view->frames->worst;
	int width = NAME_WIDTH;
	char cell[32];

	for (int row = 0; row < count; row++)
		width = max_u64(width, strlen(rows[row]->quantity->name));
	fprintf(out, "\n  %-*s", width, "Slowest frames");
	for (int n = 0; n < nr_worst(view); n++)
		fprintf(out, " %*llu", CELL_WIDTH, worst[n].number);
	if (view->has_many_runs) {
		fprintf(out, "\n  %-*s", width, "in run");
		for (int n = 0; n < nr_worst(view); n++)
			fprintf(out, " %*d", CELL_WIDTH, worst[n].run);
	}
	for (int row = 0; row < count; row++) {
		if (!rows[row]->per_call)
			continue;
		fprintf(out, "\n  %-*s", width, row ? rows[row]->quantity->name : "time (ms)");
		for (int n = 0; n < nr_worst(view); n++) {
			format_short(cell, sizeof(cell), rows[row]->quantity,
				     row ? worst[n].value[rows[row] - view->report.result] :
					   1.0 * worst[n].ns / NSEC_PER_MSEC);
			fprintf(out, " %*s", CELL_WIDTH, cell);
		}
	}
	fputc('\n', out);
}

void regions_print(FILE *out, const struct regions *regions, int gpu, const struct report *totals)
{
	const struct result *rows[1 + MAX_NAMES];
	struct time_row time;
	struct view view;

	for_each_region(region, regions) {
		int count = 0;

		look_at(&view, regions, region, gpu, totals);
		print_title(out, &view);
		if (!view.calls->ns.n)
			continue;
		rows[count++] = make_time_row(&time, &view, "time", "ms", NSEC_PER_MSEC);
		/* Time is nobody's in particular, so it needs no mark under a filter. */
		time.quantity.filtered = true;
		for_each_result(result, &view.report)
			if (is_shown(result, totals))
				rows[count++] = result;
		print_spreads(out, &view.report, rows, count,
			      view.frames ? "per frame" : "per call");
		if (view.frames)
			print_worst(out, &view, rows, count);
	}
	if (regions->nr_refused)
		fprintf(out, "\nCommands for regions refused: %llu\n", regions->nr_refused);
}

static void add_path(struct json_object *path, const struct region *region)
{
	if (region->parent)
		add_path(path, region->parent);
	json_add_string(path, NULL, region->name);
}

static void add_worst(struct json_object *to, const struct view *view, const struct call *frame)
{
	struct json_object *o = json_add_object(to, NULL), *metrics, *events;

	json_add_count(o, "frame", frame->number);
	if (view->has_many_runs)
		json_add_integer(o, "run", frame->run);
	json_add_count(o, "ns", frame->ns);
	metrics = json_add_object(o, "metrics");
	events = json_add_object(o, "events");
	for (int i = 0; i < view->report.count; i++) {
		const struct result *result = &view->report.result[i];

		/* A value with no spread over the frames is not to be trusted in one. */
		if (result->per_call && !isnan(frame->value[i]))
			json_add_number(report_is_event(&view->report, result) ? events : metrics,
					result->quantity->name, result->quantity, frame->value[i]);
	}
}

static void add_region(struct json_object *o, const struct view *view)
{
	struct json_object *worst;

	if (!view->frames) {
		json_add_string(o, "name", view->region->name);
		add_path(json_add_array(o, "path"), view->region);
	}
	if (view->calls_per_run == round(view->calls_per_run))
		json_add_count(o, "calls", view->calls_per_run);
	else
		json_add_real(o, "calls", view->calls_per_run);
	if (view->region->unfinished)
		json_add_count(o, "unfinished", view->region->unfinished);
	report_add_times(o, &view->report);
	json_add_spread(o, "call_ns", &view->calls->ns);
	report_add_values(o, &view->report);
	if (view->report.replay.runs_differ)
		json_add_bool(o, "runs_differ", true);
	if (!view->frames)
		return;

	json_add_real(o, "median_ns", percentile(view, 50));
	json_add_real(o, "p99_ns", percentile(view, 99));
	worst = json_add_array(o, "worst");
	for (int n = 0; n < nr_worst(view); n++)
		add_worst(worst, view, &view->frames->worst[n]);
}

void regions_add_json(struct json_object *to, const struct regions *regions, int gpu,
		      const struct report *totals)
{
	struct json_object *named = regions->first ? json_add_array(to, "regions") : NULL;
	struct view view;

	for_each_region(region, regions) {
		look_at(&view, regions, region, gpu, totals);
		add_region(view.frames ? json_add_object(to, "frames") :
					 json_add_object(named, NULL), &view);
	}
	if (regions->nr_refused)
		json_add_count(to, "regions_refused", regions->nr_refused);
}

/* No metric can have one of these rows' names: formulas reserve "seconds", and none has a dot. */
static void put_times(const struct csv *csv, const struct view *view)
{
	static const struct {
		const char *name;
		int percent;
	} percentiles[] = { { "seconds.median", 50 }, { "seconds.p99", 99 } };
	struct time_row row;

	report_csv_row(csv, &view->report, make_time_row(&row, view, "seconds", "s", NSEC_PER_SEC));
	for (int i = 0; i < ARRAY_SIZE(percentiles) && view->frames && view->frames->count; i++) {
		make_time_row(&row, view, percentiles[i].name, "s", NSEC_PER_SEC);
		row.result.value.number = percentile(view, percentiles[i].percent) / NSEC_PER_SEC;
		report_csv_row(csv, &view->report,
			       &(struct result){ &row.quantity, row.result.value });
	}
}

void regions_csv(const struct csv *csv, const struct regions *regions, int gpu,
		 const struct report *totals)
{
	struct view view;

	for_each_region(region, regions) {
		struct csv rows = *csv;
		size_t size;
		char *path;
		FILE *text = alloc_or_die(open_memstream(&path, &size));

		look_at(&view, regions, region, gpu, totals);
		if (view.frames)
			fputs("frames", text);
		else
			put_path(text, region);
		fclose(text);
		rows.region = alloc_or_die(path);
		rows.calls = view.calls_per_run;
		put_times(&rows, &view);
		report_csv_rows(&rows, &view.report);
		free(path);
	}
}
