// SPDX-License-Identifier: GPL-2.0
/*
 * A call is the interval between two reads of stat's own session.  A region's total is worked out
 * once, from the sum of those intervals.  So a ratio is that of the summed counts, and a value
 * that takes turns gets one estimate from all the turns that the calls met.
 */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "escape.h"
#include "regions.h"

/*
 * A few short calls may each fall in one turn.  Those that a value saw can then agree, and give
 * a narrow error bar, however unlike the others were.  So an estimate needs one of these.
 */
#define ESTIMATE_CALLS	100
#define ESTIMATE_NS	NSEC_PER_SEC

#define for_each_counting_gpu(i, r) \
	for (int (i) = counting_from(r, 0); (i) < (r)->nr_counters; (i) = counting_from(r, (i) + 1))

static int counting_from(const struct regions *r, int gpu)
{
	while (gpu < r->nr_counters && !r->counter[gpu].counts)
		gpu++;
	return gpu;
}

/* @trace may be NULL. */
void regions_init(struct regions *r, struct counter *counters, int count, struct trace *trace)
{
	*r = (struct regions){ .counter = counters, .nr_counters = count, .trace = trace };
}

/* A program makes the same mistake in every frame, so each kind is mentioned once. */
static void __printf(3, 4) warn(struct regions *r, enum warning kind, const char *fmt, ...)
{
	char text[2 * TEXT_MAX];
	va_list args;

	if (r->warned & BIT(kind))
		return;
	r->warned |= BIT(kind);
	va_start(args, fmt);
	vsnprintf(text, sizeof(text), fmt, args);
	va_end(args);
	make_printable(text);
	complain("--control: %s", text);
}

/* Parents come before their children, and the frames last.  Begin with NULL. */
struct region *regions_next(const struct regions *r, const struct region *region)
{
	if (!region)
		return r->first ?: r->frames;
	if (region == r->frames)
		return NULL;
	if (region->child)
		return region->child;
	while (region && !region->next)
		region = region->parent;
	return region ? region->next : r->frames;
}

static struct region *new_region(const struct regions *r, struct region *parent, char *name)
{
	struct region *region = alloc_or_die(calloc(1, sizeof(*region) +
						       r->nr_counters * sizeof(*region->gpu)));

	region->name = name;
	region->parent = parent;
	for (int i = 0; i < r->nr_counters; i++) {
		const struct counter *c = &r->counter[i];

		region->gpu[i].calls = alloc_or_die(calloc(1, sizeof(struct calls)));
		region->gpu[i].kept = alloc_or_die(calloc(1, sizeof(struct calls)));
		record_init(&region->gpu[i].record, counter_was_opened(c) ? c->plan : NULL);
	}
	return region;
}

static void free_regions(const struct regions *r, struct region *region)
{
	for (struct region *next; region; region = next) {
		next = region->next;
		free_regions(r, region->child);
		for (int i = 0; i < r->nr_counters; i++) {
			free(region->gpu[i].calls);
			free(region->gpu[i].kept);
			record_free(&region->gpu[i].record);
		}
		free(region->name);
		free(region);
	}
}

void regions_free(struct regions *r)
{
	free_regions(r, r->first);
	free_regions(r, r->frames);
	for (int i = 0; i < r->nr_counters; i++) {
		free(r->gpu[i].frames);
		free(r->gpu[i].kept_frames);
	}
}

/* The region of that name inside the innermost open one.  NULL if it is refused. */
static struct region *find_region(struct regions *r, const char *name)
{
	struct region *parent = r->depth ? r->stack[r->depth - 1].region : NULL;
	struct region **link = parent ? &parent->child : &r->first;
	char *escaped;

	if (!*name)
		warn(r, WARN_NO_NAME, "begin needs a name; leaving that region out");
	if (strlen(name) > MAX_REGION_NAME)
		warn(r, WARN_LONG_NAME, "'%.40s...' is longer than %d bytes; leaving it out",
		     name, MAX_REGION_NAME);
	if (!*name || strlen(name) > MAX_REGION_NAME || (r->depth && !parent))
		return NULL;

	escaped = escape_name(name);
	while (*link && strcmp((*link)->name, escaped))
		link = &(*link)->next;
	if (!*link && r->count < GL2_REGION_LIMIT) {
		r->count++;
		*link = new_region(r, parent, escaped);
		return *link;
	}
	if (!*link)
		warn(r, WARN_TOO_MANY, "more than %d regions; leaving out '%s' and any later ones",
		     GL2_REGION_LIMIT, name);
	free(escaped);
	return *link;
}

/* A snapshot and an interval belong to a plan, and under --replay each run has its own. */
static void read_into(const struct counter *c, struct gl2_snapshot **snapshot, u64 *time)
{
	if (!*snapshot)
		ok_or_die(gl2_snapshot_new(c->counting.plan, snapshot));
	*time = now_ns();
	counting_or_die(&c->counting, gl2_session_read(c->counting.session, *snapshot));
}

static struct gl2_interval *need_interval(const struct counter *c, struct gl2_interval **interval)
{
	if (!*interval)
		ok_or_die(gl2_interval_new(c->counting.plan, interval));
	return *interval;
}

/* A refused begin still takes a level, so that its end does not close the region around it. */
static void begin_call(struct regions *r, const char *name)
{
	struct level *level = &r->stack[r->depth];

	if (r->depth == GL2_DEPTH_LIMIT) {
		warn(r, WARN_TOO_DEEP, "regions nest only %d deep; leaving out '%.63s'; %s",
		     GL2_DEPTH_LIMIT, name, "is an end missing?");
		r->excess_depth++;
		r->nr_refused++;
		return;
	}
	level->region = find_region(r, name);
	format_to(level->name, sizeof(level->name), "%s", name);
	r->nr_refused += !level->region;
	if (level->region)
		for_each_counting_gpu(i, r)
			read_into(&r->counter[i], &r->gpu[i].start[r->depth],
				  &r->gpu[i].time[r->depth]);
	r->depth++;
}

/* Leave the levels from @depth inwards, whose calls are not counted. */
static void abandon(struct regions *r, int depth)
{
	for (; r->depth > depth; r->depth--) {
		const struct level *level = &r->stack[r->depth - 1];

		if (!level->region)
			continue;
		level->region->unfinished++;
		warn(r, WARN_UNFINISHED, "'%s' had no end; leaving that call out", level->name);
	}
}

/* Returns the region whose call has ended, at level @r->depth; or NULL. */
static struct region *end_level(struct regions *r, const char *name)
{
	int depth = r->depth;

	if (r->excess_depth) {
		r->excess_depth--;
		return NULL;
	}
	/* Of a very long name, "begin" and "end" have kept different lengths. */
	while (depth && *name && strncmp(r->stack[depth - 1].name, name, 2 * MAX_REGION_NAME))
		depth--;
	if (!depth) {
		warn(r, WARN_STRAY_END, "ignoring 'end%s%.63s', which has no begin",
		     *name ? " " : "", name);
		r->nr_refused++;
		return NULL;
	}
	abandon(r, depth);
	return r->stack[--r->depth].region;
}

static void trace_call(struct regions *r, int gpu, const struct region *region,
		       const struct call *call, u64 start, u64 stop)
{
	char name[TEXT_MAX];

	format_to(name, sizeof(name), "frame %llu", call->number);
	trace_add_slice(r->trace, gpu, &(struct slice) {
		region->name ? TRACK_REGIONS : TRACK_FRAMES, region->name ?: name, start, stop,
		r->counter[gpu].plan, call->count, call->value,
	});
}

/* Add the call from @from to the last read.  One that counting was off for does not count. */
static void add_call(struct regions *r, int gpu, struct region *region,
		     const struct gl2_snapshot *from, u64 start, u64 stop)
{
	const struct counter *c = &r->counter[gpu];
	struct regions_on_gpu *on = &r->gpu[gpu];
	struct call call = { .number = r->nr_marks - 1, .run = r->nr_runs + 1 };

	ok_or_die(gl2_interval_set(need_interval(c, &on->call), from, on->now));
	if (!gl2_interval_enabled_ns(on->call))
		return;
	ok_or_die(gl2_interval_add(need_interval(c, &region->gpu[gpu].sum), on->call));
	call_fill(&call, on->call);
	calls_add(region->gpu[gpu].calls, &call);
	if (region == r->frames)
		frames_add(on->frames, &call);
	if (r->trace)
		trace_call(r, gpu, region, &call, start, stop);
}

static void end_call(struct regions *r, struct control *control)
{
	struct region *region = end_level(r, control->name);
	u64 now[MAX_GPUS];

	if (!region)
		return control_ack(control);
	for_each_counting_gpu(i, r)
		read_into(&r->counter[i], &r->gpu[i].now, &now[i]);
	control_ack(control);
	for_each_counting_gpu(i, r)
		add_call(r, i, region, r->gpu[i].start[r->depth], r->gpu[i].time[r->depth], now[i]);
}

static void prepare_frames(struct regions *r)
{
	r->frames = new_region(r, NULL, NULL);
	for (int i = 0; i < r->nr_counters; i++) {
		r->gpu[i].frames = alloc_or_die(calloc(1, sizeof(struct frames)));
		r->gpu[i].kept_frames = alloc_or_die(calloc(1, sizeof(struct frames)));
	}
}

/* One read ends a frame and begins the next. */
static void mark_frame(struct regions *r, struct control *control)
{
	u64 now[MAX_GPUS];

	if (!r->frames)
		prepare_frames(r);
	r->nr_marks++;
	for_each_counting_gpu(i, r)
		read_into(&r->counter[i], &r->gpu[i].now, &now[i]);
	control_ack(control);

	for_each_counting_gpu(i, r) {
		struct regions_on_gpu *on = &r->gpu[i];
		struct gl2_snapshot *start = on->frame_start;

		if (r->in_frame)
			add_call(r, i, r->frames, start, on->frame_time, now[i]);
		on->frame_start = on->now;
		on->frame_time = now[i];
		on->now = start;
	}
	r->in_frame = r->enabled;
}

/* Part of a frame would pass for a fast one, so a frame counts only if it was counted whole. */
void regions_enable(struct regions *r, bool enable)
{
	r->enabled = enable;
	r->in_frame &= enable;
}

/* The acknowledgment follows the read of the counters, and the arithmetic follows that. */
void regions_obey(struct regions *r, struct control *control, enum control_command command)
{
	if (control->unawaited)
		warn(r, WARN_UNAWAITED, "the program does not wait for ACK, so %s",
		     "work may be counted in the wrong region or frame");
	if (command == CONTROL_BEGIN) {
		begin_call(r, control->name);
		control_ack(control);
	} else if (command == CONTROL_END) {
		end_call(r, control);
	} else {
		mark_frame(r, control);
	}
}

/* Let the report cover the calls and frames of all the runs so far. */
static void keep_calls(struct regions *r, int gpu)
{
	struct regions_on_gpu *on = &r->gpu[gpu];

	for_each_region(region, r) {
		struct region_on_gpu *of = &region->gpu[gpu];

		*of->kept = *of->calls;
	}
	if (r->frames)
		*on->kept_frames = *on->frames;
	on->nr_runs = on->nr_complete;
}

static void end_run_on(struct regions *r, int gpu, bool keep)
{
	struct regions_on_gpu *on = &r->gpu[gpu];

	for_each_region(region, r) {
		struct region_on_gpu *of = &region->gpu[gpu];

		if (keep && of->sum)
			record_add_run(&of->record, of->sum, r->counter[gpu].waves);
		gl2_interval_free(of->sum);
		of->sum = NULL;
	}
	/* Part of a replay is reported only if no replay is complete. */
	on->nr_complete += keep;
	if (keep && !r->has_repeat)
		keep_calls(r, gpu);

	gl2_interval_free(on->call);
	gl2_snapshot_free(on->now);
	gl2_snapshot_free(on->frame_start);
	for (int depth = 0; depth < GL2_DEPTH_LIMIT; depth++)
		gl2_snapshot_free(on->start[depth]);
	*on = (struct regions_on_gpu) {
		.frames = on->frames, .kept_frames = on->kept_frames,
		.nr_complete = on->nr_complete, .nr_runs = on->nr_runs,
	};
}

/* No run may follow one that is not kept. */
void regions_end_run(struct regions *r, bool keep)
{
	abandon(r, keep ? 0 : r->depth);
	for_each_counting_gpu(i, r)
		end_run_on(r, i, keep);
	r->excess_depth = 0;
	r->in_frame = false;
	r->nr_marks = 0;
	r->nr_runs++;
}

static bool lacks_turns(const struct gl2_value *value, bool is_brief)
{
	if (!value->takes_turns && !value->shared)
		return false;
	if (value->missing == GL2_MISSING_BURSTS || value->missing == GL2_MISSING_UNSURE_ZERO)
		return is_brief;
	if (value->missing)
		return value->missing == GL2_MISSING_NO_TURN ||
		       value->missing == GL2_MISSING_FEW_TURNS;
	/* Our clock and a pass's are read apart, which can hide a short wait for a turn. */
	return is_brief && (value->takes_turns || value->estimate);
}

static void check_result(struct result *result, const struct result *total, bool is_brief)
{
	const struct gl2_value *value = &result->value;

	/* The module can take a second to notice a loss, by when the call may have ended. */
	if (!value->missing && total->value.missing == GL2_MISSING_LOST) {
		result->value = total->value;
		format_to(result->reason, TEXT_MAX, "in the whole run, %s", total->reason);
	} else if (lacks_turns(value, is_brief)) {
		result_drop(result, value->shared ? "too short while another program counts" :
						    "too short for turns; exact with --replay");
	}
}

static void report_repeat(const struct regions *r, const struct region *region, int gpu,
			  const struct report *totals, struct report *report)
{
	const struct region_on_gpu *of = &region->gpu[gpu];
	const struct counter *c = &r->counter[gpu];
	bool has_calls = of->record.run_ns.n && of->kept->ns.n, is_brief;

	counter_report_record(c, &of->record, report);
	if (!has_calls) {
		report->enabled = 0;
		report->lost = 0;
	}
	is_brief = report->enabled < ESTIMATE_NS &&
		   of->kept->ns.n < (u64)ESTIMATE_CALLS * r->gpu[gpu].nr_runs;
	if (has_calls && of->record.run_ns.n < c->record.run_ns.n)
		report->replay.runs_differ = true;
	for (int i = 0; i < report->count && !c->failure; i++) {
		struct result *result = &report->result[i];

		if (has_calls)
			check_result(result, &totals->result[i], is_brief);
		else if (result->quantity->available)
			result_drop(result, "no call was counted");
	}
}

/* @totals is of the same repeat. */
void regions_end_repeat(struct regions *r, int gpu, int repeat, const struct report *totals)
{
	struct report report;

	r->has_repeat = true;
	keep_calls(r, gpu);
	for_each_region(region, r) {
		report_repeat(r, region, gpu, totals, &report);
		record_end_repeat(&region->gpu[gpu].record, repeat, &report);
	}
}

/* As counter_report_all(), which made @totals. */
void regions_report(const struct regions *r, const struct region *region, int gpu,
		    const struct report *totals, struct report *report)
{
	const struct region_on_gpu *of = &region->gpu[gpu];

	report_repeat(r, region, gpu, totals, report);
	record_take_means(&of->record, report);
	report->processes = totals->processes;
	for (int i = 0; i < report->count; i++) {
		struct result *result = &report->result[i];

		/* What a filter missed is known only for a whole run. */
		if (of->kept->of[i].spread.n && !result->value.missing &&
		    !(result->quantity->filtered && result->value.estimate))
			result->per_call = &of->kept->of[i];
	}
}
