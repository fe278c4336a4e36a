// SPDX-License-Identifier: GPL-2.0
/* Counter tracks and slices in the Chrome trace format, in microseconds of CLOCK_MONOTONIC. */
#include <math.h>

#include "json.h"
#include "report.h"

/* Each GPU appears as a process, above PID_MAX_LIMIT so that it is never a real one. */
#define FIRST_PID	5000000
/* Its tracks of slices are further threads of that process. */
#define THREAD_STEP	100000

/* Returns the event's arguments. */
static struct json_object *new_thread_event(struct json_object **event, const struct gl2_gpu *gpu,
					    int thread, const char *phase, const char *name,
					    u64 time)
{
	*event = json_new();
	json_add_string(*event, "name", name);
	json_add_string(*event, "ph", phase);
	json_add_count(*event, "ts", time / 1000);
	json_add_integer(*event, "pid", FIRST_PID + gl2_gpu_number(gpu));
	json_add_integer(*event, "tid", FIRST_PID + gl2_gpu_number(gpu) + thread * THREAD_STEP);
	return json_add_object(*event, "args");
}

static struct json_object *new_event(struct json_object **event, const struct report *report,
				     const char *phase, const char *name, u64 time)
{
	return new_thread_event(event, report->gpu, 0, phase, name, time);
}

static void emit(struct trace *trace, struct json_object *event)
{
	fputs(trace->any ? ",\n" : "\n", trace->out);
	json_print(trace->out, event, false);
	trace->any = true;
}

/* Perfetto names the track after the event and the key. */
static void emit_counter(struct trace *trace, const struct report *report, const char *name,
			 const char *key, double number, u64 time)
{
	struct json_object *event;

	json_add_real(new_event(&event, report, "C", name, time), key, number);
	emit(trace, event);
}

static void name_process(struct trace *trace, const struct report *report)
{
	const struct gl2_gpu *gpu = report->gpu;
	struct json_object *event;
	char name[TEXT_MAX];

	format_to(name, sizeof(name), "GPU %d: %s at %s", gl2_gpu_number(gpu), gl2_gpu_chip(gpu),
		  gl2_gpu_pci_address(gpu));
	json_add_string(new_event(&event, report, "M", "process_name", report->start), "name",
			name);
	emit(trace, event);

	/* The track on which mark_missing() gives its reasons. */
	json_add_string(new_event(&event, report, "M", "thread_name", report->start), "name",
			"Why missing");
	emit(trace, event);
}

/* A track cannot have a gap, so a second one shows when its value is missing. */
static void mark_missing(struct trace *trace, const struct report *report, int i, const char *name)
{
	const struct gl2_value *value = &report->result[i].value;
	struct json_object *event;

	emit_counter(trace, report, name, "missing", !!value->missing, report->start);
	if (value->missing) {
		json_add_string(new_event(&event, report, "i", name, report->start), "reason",
				report->result[i].reason);
		emit(trace, event);
	}
}

void trace_begin(struct trace *trace, FILE *out)
{
	*trace = (struct trace){ .out = out };
	fputs("{\"traceEvents\":[", out);
}

/* A value holds from its time on, so it goes at the start of its interval. */
void trace_add(struct trace *trace, int gpu, const struct report *report, bool last)
{
	if (!trace->gpu[gpu].named)
		name_process(trace, report);
	trace->gpu[gpu].named = true;

	for (int i = 0; i < report->count; i++) {
		const struct gl2_quantity *quantity = report->result[i].quantity;
		const struct gl2_value *value = &report->result[i].value;
		const char *key = *quantity->unit ? quantity->unit : "count";
		char name[TEXT_MAX];

		format_to(name, sizeof(name), "%s%s", quantity->name,
			  escapes_filter(report, quantity) ? " (whole GPU)" : "");
		if (!!value->missing != trace->gpu[gpu].missing[i])
			mark_missing(trace, report, i, name);
		trace->gpu[gpu].missing[i] = value->missing;
		if (value->missing)
			continue;
		emit_counter(trace, report, name, key, value->number, report->start);
		/* Only a value that has been an estimate gets a track for its error. */
		trace->gpu[gpu].estimated[i] |= value->estimate;
		if (trace->gpu[gpu].estimated[i])
			emit_counter(trace, report, name, "error", error_of(&report->result[i]),
				     report->start);
		if (last)
			emit_counter(trace, report, name, key, value->number, report->end);
	}
}

/* Both ends are rounded down, so that slices still nest. */
void trace_add_slice(struct trace *trace, int gpu, const struct slice *slice)
{
	static const char *const tracks[] = {
		[TRACK_REGIONS] = "Regions", [TRACK_FRAMES] = "Frames",
	};
	const struct gl2_gpu *device = gl2_plan_gpu(slice->plan);
	struct json_object *event, *args;
	int thread = 1 + slice->track;

	if (!trace->gpu[gpu].has_track[slice->track]) {
		args = new_thread_event(&event, device, thread, "M", "thread_name", slice->start);
		json_add_string(args, "name", tracks[slice->track]);
		emit(trace, event);
	}
	trace->gpu[gpu].has_track[slice->track] = true;

	args = new_thread_event(&event, device, thread, "X", slice->name, slice->start);
	json_add_count(event, "dur", slice->end / 1000 - slice->start / 1000);
	for (int i = 0; i < slice->count; i++) {
		const struct gl2_quantity *quantity = gl2_plan_quantity(slice->plan, i);

		if (!isnan(slice->value[i]))
			json_add_number(args, quantity->name, quantity, slice->value[i]);
	}
	emit(trace, event);
}

void trace_end(struct trace *trace)
{
	fputs("\n]}\n", trace->out);
}
