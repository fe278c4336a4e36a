/* SPDX-License-Identifier: GPL-2.0 */
/* The values of two files side by side, and what can be said of each change. */
#ifndef COMPARISON_H
#define COMPARISON_H

#include "results.h"

enum side { BEFORE, AFTER, NR_SIDES };

enum finding {
	FOUND_HIGHER, FOUND_LOWER, FOUND_NOISE, FOUND_TOO_FEW_RUNS,
	/* These have no change. */
	FOUND_MISSING, FOUND_INCOMPARABLE, FOUND_ONLY_BEFORE, FOUND_ONLY_AFTER,
};

struct row {
	const struct part *part;
	const struct series *series[NR_SIDES];	/* one may be NULL */
	enum finding finding;
	char *reason;		/* why there is no change; or NULL */

	/* These are NAN where they are unknown. */
	long double change;
	double percent;		/* of the value before; infinite if only that was zero */
	double error;		/* of the change, from the error bars of estimates */
	double noise, p_value;
};

struct pair {
	const struct gpu_results *gpu[NR_SIDES];	/* one may be NULL */
	int count;
	struct row *row;
};

struct comparison {
	struct results file[NR_SIDES];
	int count;
	struct pair pair[NR_SIDES * MAX_GPUS];
	int nr_warnings;
	char **warning;
};

extern const char *const side_names[NR_SIDES];

void comparison_make(struct comparison *c, const struct gpu_choice *choice);
void comparison_free(struct comparison *c);

#define for_each_pair(p, c) \
	for (const struct pair *(p) = (c)->pair; (p) < (c)->pair + (c)->count; (p)++)
#define for_each_row(r, pair) \
	for (const struct row *(r) = (pair)->row; (r) < (pair)->row + (pair)->count; (r)++)

/* The side that names a GPU or a value. */
static inline const struct gpu_results *pair_gpu(const struct pair *pair)
{
	return pair->gpu[AFTER] ?: pair->gpu[BEFORE];
}

static inline const struct series *row_series(const struct row *row)
{
	return row->series[AFTER] ?: row->series[BEFORE];
}

static inline bool row_has_change(const struct row *row)
{
	return row->finding < FOUND_MISSING;
}

/* More runs of stat -r would not help to tell this change from noise. */
static inline bool row_is_pooled(const struct row *row)
{
	return row->finding == FOUND_TOO_FEW_RUNS &&
	       (row->series[BEFORE]->pooled_runs || row->series[AFTER]->pooled_runs);
}

/* Is the value missing from some of the runs on this side? */
static inline bool row_lacks_runs(const struct pair *pair, const struct row *row, enum side side)
{
	const struct series *series = row->series[side];

	return series->runs.n + series->pooled_runs < pair->gpu[side]->runs.count;
}

static inline bool is_percentage(const struct series *series)
{
	return !__builtin_strcmp(series->unit, "percent");
}

#endif
