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

/* One GPU over one interval. */
struct report {
	const struct gl2_plan *plan;
	const struct gl2_gpu *gpu;
	const struct names *names;
	enum gl2_status status;
	u64 start, end;		/* CLOCK_MONOTONIC */
	u64 enabled, lost;
	bool opened;		/* if not, @lost means nothing */
	const struct peak *peak;	/* NULL if nothing needs it */
	struct readings readings;
	struct processes processes;
	bool has_verdict;
	struct verdict verdict;
	int count;
	struct result {
		const struct gl2_quantity *quantity;
		struct gl2_value value;
		char reason[TEXT_MAX];	/* why the value is missing; or empty */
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

/* report.c */
void report_fill(struct report *report, const struct names *names,
		 const struct gl2_interval *interval, u64 start);
void report_fill_failed(struct report *report, const struct names *names,
			const struct gl2_plan *plan, u64 start, const char *failure);
double error_of(const struct result *result);
void report_json(FILE *out, const struct report *report);
void report_csv_header(FILE *out, bool filtering);
void report_csv(FILE *out, const struct report *report);

/* text.c */
extern const char *const summary_names[];

void format_number(char *text, size_t size, const struct result *result);
const char *unit_symbol(const char *unit);
void print_heading(FILE *out, const struct report *report);
void print_notes(FILE *out, const struct report *report);
void report_summary(FILE *out, const struct report *report);
void report_table(FILE *out, const struct report *report);
void report_lines(FILE *out, const struct report *report, u64 origin);

/* verdict_report.c */
void verdict_print(FILE *out, const struct verdict *verdict);
void verdict_add_json(struct json_object *to, const struct verdict *verdict);

/* groups.c */
void report_groups(FILE *out, const struct report *report);

/* trace.c */
struct trace {
	FILE *out;
	bool any;
	struct {
		bool named;
		bool missing[MAX_NAMES], estimated[MAX_NAMES];
	} gpu[MAX_GPUS];
};

void trace_begin(struct trace *trace, FILE *out);
void trace_add(struct trace *trace, int gpu, const struct report *report, bool last);
void trace_end(struct trace *trace);

#endif
