/* SPDX-License-Identifier: GPL-2.0 */
/* One named value over all the runs of a file. */
#ifndef SERIES_H
#define SERIES_H

#include "meaning.h"
#include "welch.h"

/* A value as one line gives it, for a run or for an interval. */
struct reading {
	long double value;	/* NAN if it is missing */
	double error;
	const char *reason;
	double ns;		/* how long counting was enabled */
};

/* The strings are safe to print, except for @key. */
struct series {
	char *key;		/* the name as the file has it */
	char *name, *unit;
	char *formula;		/* of the user's; or NULL */
	char *reason;		/* why the value was missing, if it ever was */
	bool is_event;
	bool filtered;		/* it covers one process */
	bool lacks_error;	/* it is an estimate from before there were error bars */
	bool is_mixed;		/* the lines disagree on what it means; @reason says where */
	bool has_intervals;	/* if so, @kind says how they were joined */
	enum kind kind;
	long first_line, last_result;

	struct sample runs;
	long pooled_runs;	/* further runs, for which stat -r gave one figure together */
	double errors;		/* the sum of the runs' error bars */

	/* The run whose intervals are being joined. */
	struct open_run {
		long double sum, timed_sum;
		long number, intervals;
		struct reading first;
		double error, timed_error;
		double ns, missing_ns, undefined_ns;
	} open;
};

void series_add_run(struct series *series, const struct reading *reading);
void series_add_interval(struct series *series, long run, const struct reading *reading);
void series_finish(struct series *series);
bool series_is_rough(const struct series *series);
void series_free(struct series *series);

static inline double series_error(const struct series *series)
{
	return series->runs.n ? series->errors / series->runs.n : 0;
}

#endif
