// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Counts from a quantity's turns are scaled across the time that it skipped.  There are
 * two measures of how much that was: the time itself, and the activity event.  The
 * second is far better for an event that follows the GPU's work through its pauses,
 * and useless for one that does not.  So both are tried, and the turns decide.
 *
 * The error bar is a jackknife's: the formula is worked out again without each row of
 * turns.  That suits any formula, ratios and max() included.
 */
#include "arithmetic.h"
#include "estimate.h"

/* WORST_ERROR does not apply to a percentage that is good to this many points. */
#define FINE_POINTS		2
/* Two turns, of nearly the same weight. */
#define FEWEST_TURNS		1.75
/* With fewer than this, a wide error bar says little about the work. */
#define TELLING_TURNS		2.5
/* However few the turns, a quantity that missed no more than this share is given. */
#define NEARLY_ALL		0.05
/* A value that skipped no more than this share of the time is never missing for that. */
#define MOMENT			0.001
/* The work came in bursts if scaling by activity is this many times scaling by time. */
#define BURST_FACTOR		3
/* A zero stands if there was no activity event for only this share of the time. */
#define BLINDEST		0.02

enum measure { BY_TIME, BY_ACTIVITY };

/* Even on a steady load, the clocks and the counts of a turn do not start quite together. */
static const double least_error[] = { [BY_TIME] = 0.02, [BY_ACTIVITY] = 0.005 };

/* Each time that perf rotates a group in, its clock starts a little before its counts... */
#define SHARED_START		0.03
/* ...and on some GPUs a whole read of the counters before them. */
#define LATE_START		0.1

/* Student's t for 95%, by degrees of freedom. */
static const double student[TURN_ROWS] = {
	INFINITY, 12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36,
	2.31, 2.26, 2.23, 2.20, 2.18, 2.16, 2.14, 2.13,
};

struct sums {
	const struct gl2_plan *plan;
	int index, columns;
	const struct tally *tally;
	bool starts_late;
	double peak;			/* the activity event's highest rate, per ns */

	/* For one evaluation of the formula: */
	long double scale;		/* of the turns' counts */
	long double overall;		/* of all counts */
	int without;			/* a row, or -1 */
};

/* The result of scaling by one measure. */
struct scaling {
	long double scale, error;
	double turns;			/* weighted, so that a tiny one hardly counts */
	struct formula_result result;
};

static const struct tally_row *row_of(const struct sums *s, int row)
{
	return tally_row(s->tally, s->columns, row);
}

static long double column_value(const void *context, int column)
{
	const struct sums *s = context;
	u64 exact = row_of(s, EXACT_ROW)->count[column], in_turns = 0;

	for (int row = 0; row < TURN_ROWS; row++)
		in_turns += row == s->without ? 0 : row_of(s, row)->count[column];
	return s->overall * (exact + s->scale * in_turns);
}

static long double value_of_event(void *context, int input, enum reduction how)
{
	const struct sums *s = context;

	return reduce_columns(s->plan, s->index, input, how, column_value, s);
}

static struct formula_result evaluate(struct sums *s, long double scale, int without)
{
	struct formula_values values = { value_of_event, s };

	s->scale = scale;
	s->without = without;
	/* A pass is read just after the clock, so it may have run for a little longer. */
	plan_set_variables(s->plan, max(s->tally->enabled, tally_running(s->tally, s->columns)),
			   &values);
	return formula_evaluate(&s->plan->quantity[s->index].formula, &values);
}

static long double weight(const struct sums *s, enum measure by, int row)
{
	return by == BY_TIME ? row_of(s, row)->running : row_of(s, row)->activity;
}

static long double seen(const struct sums *s, enum measure by)
{
	long double sum = 0;

	for (int row = 0; row < TURN_ROWS; row++)
		sum += weight(s, by, row);
	return sum;
}

static long double skipped(const struct sums *s, enum measure by)
{
	return larger(by == BY_TIME ? s->tally->skipped : s->tally->skipped_activity, 0);
}

static long double share_skipped(const struct sums *s, enum measure by)
{
	return skipped(s, by) ? skipped(s, by) / (skipped(s, by) + seen(s, by)) : 0;
}

/* The standard error, which is infinite if the result rests on one row. */
static long double jackknife(struct sums *s, enum measure by)
{
	long double all = seen(s, by) + skipped(s, by), value[TURN_ROWS], mean = 0, squares = 0;
	int n = 0;

	for (int row = 0; row < TURN_ROWS; row++) {
		struct formula_result result;

		if (!row_of(s, row)->running)
			continue;
		result = evaluate(s, all / (seen(s, by) - weight(s, by, row)), row);
		if (result.zero)
			return INFINITY;
		mean += result.value;
		value[n++] = result.value;
	}
	for (int i = 0; i < n; i++)
		squares += power_of(value[i] - mean / n, 2);
	/* What was counted is known, so only the share that was not is uncertain. */
	return square_root(squares * (n - 1) / n *
			   larger(share_skipped(s, BY_TIME), share_skipped(s, by)));
}

/* The share by which a scale may be wrong, however well the turns agree. */
static long double slack_of(const struct sums *s, enum measure by)
{
	long double slack = s->tally->shared ? SHARED_START : least_error[by];

	if (by == BY_TIME)
		return s->tally->shared && s->starts_late ? LATE_START : slack;

	slack += magnitude(s->tally->skew) / (seen(s, BY_TIME) + skipped(s, BY_TIME));
	/* While the activity event was not counting, the GPU may have worked at its peak rate. */
	return slack + larger(s->tally->blind, 0) * s->peak / (seen(s, by) + skipped(s, by));
}

static void scale_by(struct sums *s, enum measure by, struct scaling *out)
{
	long double sum = seen(s, by), squares = 0, highest;

	*out = (struct scaling){ .scale = 1, .error = INFINITY };
	for (int row = 0; row < TURN_ROWS; row++)
		squares += power_of(weight(s, by, row), 2);
	if (sum) {
		out->turns = sum * sum / squares;
		out->scale += skipped(s, by) / sum;
	}
	out->result = evaluate(s, out->scale, -1);
	if (out->turns < FEWEST_TURNS)
		return;

	highest = evaluate(s, out->scale * (1 + slack_of(s, by)), -1).value;
	out->error = student[(int)(out->turns + 0.5L) - 1] * jackknife(s, by) +
		     magnitude(highest - out->result.value);
}

static bool turns_saw_nothing(const struct sums *s)
{
	for (int row = 0; row < TURN_ROWS; row++)
		for (int column = 0; column < s->columns; column++)
			if (row_of(s, row)->count[column])
				return false;
	return true;
}

/* Is there an input that never counted without activity?  Clock cycles, for one, do. */
static bool may_follow_activity(const struct sums *s)
{
	for (int column = 0; column < s->columns; column++) {
		int row = 0;

		while (row < TURN_ROWS &&
		       (row_of(s, row)->activity || !row_of(s, row)->count[column]))
			row++;
		if (row == TURN_ROWS)
			return true;
	}
	return false;
}

/* Turns that missed a burst may agree perfectly, so only the activity event can tell. */
static enum gl2_missing check_for_bursts(const struct sums *s, const struct scaling *time,
					 const struct scaling *activity)
{
	if (skipped(s, BY_ACTIVITY) && may_follow_activity(s) &&
	    (activity->turns < FEWEST_TURNS || activity->scale > BURST_FACTOR * time->scale))
		return GL2_MISSING_BURSTS;
	if (s->tally->blind > BLINDEST * s->tally->enabled && turns_saw_nothing(s))
		return GL2_MISSING_UNSURE_ZERO;
	return GL2_NOT_MISSING;
}

/* Scale all that was counted alike.  Returns the share missed, which is half the error. */
static long double scale_overall(struct sums *s, struct estimate *e)
{
	long double running = tally_running(s->tally, s->columns);
	long double share = skipped(s, BY_TIME) / running;

	s->overall = 1 + share;
	e->result = evaluate(s, 1, -1);
	s->overall = 1;

	if (seen(s, BY_ACTIVITY))
		share = larger(share, skipped(s, BY_ACTIVITY) / seen(s, BY_ACTIVITY) *
				      seen(s, BY_TIME) / running);
	e->error = 2 * share * magnitude(e->result.value);
	return share;
}

static void choose(const struct sums *s, const struct scaling *time,
		   const struct scaling *activity, struct estimate *e)
{
	bool percentage = !strcmp(s->plan->quantity[s->index].info.unit, "percent");
	const struct scaling *best = activity, *other = time;

	/* For a ratio the two give the same value, and differ only by rounding. */
	if (isinf(activity->error) || activity->error > 1.001 * time->error) {
		best = time;
		other = activity;
	}
	e->result = best->result;
	/* If both look sure and yet they differ, either could be right. */
	e->error = larger(best->error,
			  magnitude(best->result.value - other->result.value) - other->error);

	if (e->error > larger(WORST_ERROR * magnitude(e->result.value),
			      percentage ? FINE_POINTS : 0))
		e->missing = GL2_MISSING_BURSTS;
}

/* Where no turn speaks for the blind time, the work of the exact row may have gone on in it. */
static void allow_for_blind_time(const struct sums *s, struct estimate *e)
{
	long double share = tally_share_of_work(s->tally, s->tally->blind);

	e->error = larger(e->error, magnitude(e->result.value) * share);
	if (share > WORST_ERROR && !e->missing && !plan_is(s->plan, GL2_PLAN_ROUGH))
		e->missing = GL2_MISSING_BURSTS;
}

static void scale_turns(struct sums *s, struct estimate *e)
{
	struct scaling time, activity;
	enum gl2_missing bursts;

	scale_by(s, BY_TIME, &time);
	scale_by(s, BY_ACTIVITY, &activity);
	bursts = check_for_bursts(s, &time, &activity);

	if (!time.result.value) {
		e->result = time.result;
	} else if (time.turns >= FEWEST_TURNS) {
		choose(s, &time, &activity, e);
	} else {
		if (scale_overall(s, e) > NEARLY_ALL)
			e->missing = GL2_MISSING_FEW_TURNS;
		/* scale_overall() has allowed for the activity, if the one turn saw any. */
		if (activity.turns)
			return;
	}
	e->missing = bursts ?: e->missing;
	if (e->missing == GL2_MISSING_BURSTS && time.turns < TELLING_TURNS)
		e->missing = GL2_MISSING_FEW_TURNS;
}

/* If no time was skipped, the result is exact. */
void estimate_quantity(const struct gl2_snapshot *interval, int index, const struct tally *tally,
		       struct estimate *e)
{
	const struct gl2_plan *plan = interval->plan;
	struct sums s = {
		plan, index, quantity_columns(plan, index), tally, interval->starts_late,
		interval->peak[quantity_activity(plan, index)], .overall = 1,
	};
	u64 running = tally_running(tally, s.columns);

	*e = (struct estimate){};
	if (!running) {
		e->missing = GL2_MISSING_NO_TURN;
		return;
	}

	if (tally->skipped <= 0)
		e->result = evaluate(&s, 1, -1);
	else if (plan_is(plan, GL2_PLAN_ROUGH) || tally->skipped <= MOMENT * running)
		scale_overall(&s, e);
	else
		scale_turns(&s, e);
	if (tally->skipped <= MOMENT * running || turns_saw_nothing(&s))
		allow_for_blind_time(&s, e);
	e->error += magnitude(e->result.value) * tally->slight / running;
}
