/* SPDX-License-Identifier: GPL-2.0 */
/* The forms in which stat prints its values. */
#ifndef REPORT_H
#define REPORT_H

#include "values.h"

/* One GPU over one stretch of time. */
struct report {
	const struct plan *plan;
	char status[WORD_MAX];
	u64 start, end;		/* CLOCK_MONOTONIC */
	u64 enabled, lost;
	bool opened;		/* if not, @lost means nothing */
	struct value value[MAX_ITEMS];
};

/* report.c */
void report_fill(struct report *report, const struct span *span, const char *failure);
const char *unit_symbol(const char *unit);
double error_of(const struct item *item, const struct value *value);
void format_error(char *text, size_t size, bool estimate, double error, double whole);
void report_json(FILE *out, const struct report *report);
void report_csv_header(FILE *out);
void report_csv(FILE *out, const struct report *report);

/* table.c */
extern const char *const summary_names[];

const char *short_reason(const struct value *value);
void report_summary(FILE *out, const struct report *report);
void report_table(FILE *out, const struct report *report);
void report_lines(FILE *out, const struct report *report, u64 origin);

/* trace.c */
struct trace {
	FILE *out;
	bool any;
	struct {
		bool named;
		bool missing[MAX_ITEMS], estimated[MAX_ITEMS];
	} gpu[MAX_GPUS];
};

void trace_begin(struct trace *trace, FILE *out);
void trace_add(struct trace *trace, int gpu, const struct report *report, bool last);
void trace_end(struct trace *trace);

#endif
