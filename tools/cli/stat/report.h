/* SPDX-License-Identifier: GPL-2.0 */
/* The forms in which stat prints its values. */
#ifndef REPORT_H
#define REPORT_H

#include "names.h"
#include "peak.h"
#include "processes.h"
#include "readings.h"
#include "verdict.h"

struct json_object;

/* A value in each repeat. */
struct samples {
	long double *value;		/* NAN where it was missing */
	int count;
	struct gl2_spread spread;	/* of the others */
	char left_out[TEXT_MAX];	/* why the last one was missing */
};

/* A value in each call of a region. */
struct per_call {
	struct gl2_spread spread;	/* of the calls in which it was exact */
	u64 nr_calls;			/* in which it was counted */
};

/* The runs of one repeat under --replay. */
struct replay {
	int nr_passes;			/* 0 without --replay */
	bool runs_differ;
	struct gl2_spread run_ns;
	struct gl2_spread waves;	/* empty unless they were counted in every run */
};

/* Further columns of CSV. */
enum { CSV_FILTER = 1, CSV_REPEATS = 2, CSV_REPLAY = 4, CSV_REGIONS = 8 };

/* One GPU over one interval. */
struct report {
	const struct gl2_plan *plan;
	const struct gl2_gpu *gpu;
	const struct names *names;
	enum gl2_status status;
	u64 start, end;		/* CLOCK_MONOTONIC */
	u64 origin;		/* the start of the first run */
	u64 enabled, lost;
	bool opened;		/* if not, @lost means nothing */
	const struct peak *peak;	/* NULL if nothing needs it */
	struct readings readings;
	struct processes processes;
	bool has_verdict;
	struct verdict verdict;
	struct repeats {
		int asked, done;		/* 0 without -r */
		const struct samples *enabled;	/* NULL unless the values are means */
	} repeats;
	struct replay replay;
	int count;
	struct result {
		const struct gl2_quantity *quantity;
		struct gl2_value value;
		char reason[TEXT_MAX];	/* why the value is missing; or empty */
		bool across_runs;	/* its events were counted in different runs */
		const struct samples *samples;		/* if the value is their mean; or NULL */
		const struct per_call *per_call;	/* or NULL */
	} result[MAX_NAMES];
};

#define for_each_result(r, report) \
	for (const struct result *(r) = (report)->result; \
	     (r) < (report)->result + (report)->count; (r)++)

/* Must a value say that it covers the whole GPU, since one process was asked for? */
static inline bool escapes_filter(const struct report *report, const struct gl2_quantity *quantity)
{
	return is_filtering(&report->processes.filter) && !quantity->filtered;
}

static inline const char *scope_of(const struct result *result)
{
	return result->quantity->filtered ? "process" : "gpu";
}

/* report.c */
void report_fill(struct report *report, const struct names *names,
		 const struct gl2_interval *interval, u64 start);
void report_fill_failed(struct report *report, const struct names *names,
			const struct gl2_plan *plan, u64 start, const char *failure);
void result_drop(struct result *result, const char *reason);
double error_of(const struct result *result);
double counted_percent(const struct gl2_value *value);
bool report_is_event(const struct report *report, const struct result *result);

/* json_report.c */
void json_add_number(struct json_object *to, const char *key, const struct gl2_quantity *quantity,
		     long double number);
struct json_object *json_add_spread(struct json_object *to, const char *key,
				    const struct gl2_spread *spread);
void report_add_times(struct json_object *to, const struct report *report);
void report_add_values(struct json_object *to, const struct report *report);
struct json_object *report_to_json(const struct report *report);
void report_json(FILE *out, const struct report *report);

/* csv_report.c */
struct csv {
	FILE *out;
	unsigned int columns;
	const char *region;		/* NULL for the totals */
	double calls;
};

void report_csv_header(FILE *out, unsigned int columns);
void report_csv_row(const struct csv *csv, const struct report *report,
		    const struct result *result);
void report_csv_rows(const struct csv *csv, const struct report *report);

/* text.c */
extern const char *const summary_names[];

void format_number(char *text, size_t size, const struct result *result);
const char *unit_symbol(const char *unit);
double stddev_of(const struct result *result);
void format_stddev(char *text, size_t size, double stddev, double whole);
void print_heading(FILE *out, const struct report *report);
void print_notes(FILE *out, const struct report *report);
void report_summary(FILE *out, const struct report *report);
void report_table(FILE *out, const struct report *report);
void report_lines(FILE *out, const struct report *report, u64 origin);

/* spreads.c */
void format_short(char *text, size_t size, const struct gl2_quantity *quantity, double number);
void print_spreads(FILE *out, const struct report *report, const struct result *const *rows,
		   int count, const char *per_call);
void report_spreads(FILE *out, const struct report *report);

/* verdict_report.c */
void verdict_print(FILE *out, const struct verdict *verdict);
void verdict_add_json(struct json_object *to, const struct verdict *verdict);

/* groups.c */
void report_groups(FILE *out, const struct report *report);

/* trace.c */
enum track { TRACK_REGIONS, TRACK_FRAMES, NR_TRACKS };

/* One call of a region, or one frame. */
struct slice {
	enum track track;
	const char *name;
	u64 start, end;
	const struct gl2_plan *plan;
	int count;

	const long double *value;	/* of the first @count quantities; NAN unless exact */
};

struct trace {
	FILE *out;
	bool any;
	struct {
		bool named, has_track[NR_TRACKS];
		bool missing[MAX_NAMES], estimated[MAX_NAMES];
	} gpu[MAX_GPUS];
};

void trace_begin(struct trace *trace, FILE *out);
void trace_add(struct trace *trace, int gpu, const struct report *report, bool last);
void trace_add_slice(struct trace *trace, int gpu, const struct slice *slice);
void trace_end(struct trace *trace);

#endif
