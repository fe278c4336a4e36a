// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "checks.h"
#include "map.h"

/* Decimal fractions are inexact, and a change that is just at its limit must not seem past it. */
#define ROUNDING	0.000000001

const char *const outcome_names[] = { "passed", "undecided", "failed" };

/* This takes over @reason. */
static void add(struct checks *checks, const struct rule *rule, const struct pair *pair,
		enum outcome outcome, char *reason)
{
	checks->check = grow_array(checks->check, checks->count, sizeof(*checks->check));
	checks->check[checks->count++] = (struct check){ rule, pair, outcome, reason };
	if (outcome > checks->worst)
		checks->worst = outcome;
}

static void check_unit(const struct rule *rule, const struct series *series)
{
	bool has_unit = *rule->unit;

	if (!rule->relative && !has_unit && rule->limit && is_percentage(series))
		die_usage("--fail-if '%.120s': %s is a percentage, so add pp for %s", rule->text,
			  rule->name, "percentage points, or % for a share of its value before");
	if (has_unit && strcmp(rule->unit, series->unit))
		die_usage("--fail-if '%.120s': %s %s%.40s; give the limit so, or in %%", rule->text,
			  rule->name, *series->unit ? "is in " : "has no unit",
			  is_percentage(series) ? "pp" : series->unit);
}

static bool is_past_limit(const struct rule *rule, const struct row *row)
{
	long double excess = (rule->relative ? row->percent : row->change) - rule->limit;

	if (fabsl(excess) <= ROUNDING * fabs(rule->limit))
		return rule->or_equal;
	return excess * rule->direction > 0;
}

/* Write @amount, which is in the value's unit, as the rule gives its limit. */
static void append_amount(char text[TEXT_MAX], const struct rule *rule, const struct row *row,
			  double amount)
{
	const struct series *before = row->series[BEFORE];

	if (rule->relative && before->runs.mean)
		append_to(text, TEXT_MAX, "%.4Lg%%", 100 * amount / fabsl(before->runs.mean));
	else
		append_to(text, TEXT_MAX, "%.6g%s%s", amount, *before->unit ? " " : "",
			  is_percentage(before) ? "pp" : before->unit);
}

static void append_left_out(char text[TEXT_MAX], const struct pair *pair, const struct row *row)
{
	for (enum side side = 0; side < NR_SIDES; side++)
		if (row_lacks_runs(pair, row, side))
			append_to(text, TEXT_MAX, "; only %ld of %ld runs %s have it",
				  row->series[side]->runs.n, pair->gpu[side]->runs.count,
				  side_names[side]);
}

/* NAN if the file does not say. */
static double calls_in(const struct gpu_results *gpu, const struct part *either)
{
	const struct part *part = map_get(gpu->by_key, either->key);
	const struct series *calls = map_get(part->by_key, "calls");

	return calls && calls->runs.n && !calls->formula ? calls->runs.mean : NAN;
}

/* In a game that runs for a set time, frames that fetch twice as much can give the same total. */
static void append_calls(char text[TEXT_MAX], const struct pair *pair, const struct row *row)
{
	double before = calls_in(pair->gpu[BEFORE], row->part);
	double after = calls_in(pair->gpu[AFTER], row->part);
	const struct series *series = row_series(row);

	/* Only the percentiles are in ms. */
	if (!islessgreater(before, after) || !strcmp(series->key, "calls") ||
	    !strcmp(series->unit, "ms") || kind_of(series->key, series->is_event) != KIND_TOTAL)
		return;
	append_to(text, TEXT_MAX, "; it is a total over %.10g calls before and %.10g after", before,
		  after);
}

/* A command that crashed early has moved less data than any rule forbids. */
static enum outcome heed_failures(const struct comparison *c, const struct pair *pair,
				  char text[TEXT_MAX])
{
	for (enum side side = 0; side < NR_SIDES; side++) {
		if (!pair->gpu[side]->failed_line)
			continue;
		append_to(text, TEXT_MAX, "; but the command failed in %.80s", c->file[side].name);
		return OUTCOME_UNDECIDED;
	}
	return OUTCOME_PASSED;
}

static enum outcome judge(const struct rule *rule, const struct row *row, char text[TEXT_MAX])
{
	bool is_single = row->finding == FOUND_TOO_FEW_RUNS, is_past = is_past_limit(rule, row);
	double noise = is_single ? row->error : row->noise, doubt = fabsl(row->change);

	format_to(text, TEXT_MAX, "%s", row->change > 0 ? "it rose by " :
		  row->change < 0 ? "it fell by " : "it did not change");
	if (row->change)
		append_amount(text, rule, row, fabsl(row->change));
	if (isinf(row->percent))
		append_to(text, TEXT_MAX, " from zero");

	/* A rule that demands a change can fail with none, so there the shortfall must be clear. */
	if (rule->limit * rule->direction < 0)
		doubt = fabsl(row->change - rule->limit *
			      (rule->relative ? fabsl(row->series[BEFORE]->runs.mean) / 100 : 1));
	if (is_past && noise && doubt <= noise) {
		append_to(text, TEXT_MAX, ", which is past the limit but within the %s of ",
			  is_single ? "error bars" : "noise");
		append_amount(text, rule, row, noise);
		append_to(text, TEXT_MAX, "; %s", noise > row->error ? "take more runs" :
			  "stat --replay gives exact values");
		return OUTCOME_UNDECIDED;
	}

	if (is_single) {
		append_to(text, TEXT_MAX, "; %s cannot tell how much is noise",
			  row_is_pooled(row) ? "one figure for all runs" : "a single run");
	} else {
		append_to(text, TEXT_MAX, ", with noise of ");
		append_amount(text, rule, row, noise);
	}
	return is_past ? OUTCOME_FAILED : OUTCOME_PASSED;
}

static void check_row(struct checks *checks, const struct rule *rule, const struct comparison *c,
		      const struct pair *pair, const struct row *row)
{
	enum outcome outcome;
	char text[TEXT_MAX];

	if (!row_has_change(row))
		return add(checks, rule, pair, OUTCOME_UNDECIDED,
			   new_text("%s%s", row->finding == FOUND_INCOMPARABLE ? "" : "it is ",
				    row->reason));

	check_unit(rule, row->series[BEFORE]);
	outcome = judge(rule, row, text);
	if (outcome == OUTCOME_PASSED)
		outcome = heed_failures(c, pair, text);
	append_calls(text, pair, row);
	append_left_out(text, pair, row);
	/* 'gpu_busy>90%' may be meant as a ceiling, and would pass for ever. */
	if (!rule->has_sign && rule->limit && (!rule->relative || is_percentage(row_series(row))))
		append_to(text, TEXT_MAX, "; the limit is of the change, not of the value");
	make_printable(text);
	add(checks, rule, pair, outcome, new_text("%s", text));
}

static bool is_called(const struct row *row, const char *usual)
{
	char *spelling = usual_spelling(row_series(row)->name);
	bool same = !strcmp(spelling, usual);

	free(spelling);
	return same;
}

/* The rule applies on each GPU that has its value in either file. */
void checks_add_rule(struct checks *checks, const struct rule *rule, const struct comparison *c)
{
	char *usual = usual_spelling(rule->name);
	bool has_region = false;
	int before = checks->count;

	for_each_pair(pair, c) {
		for_each_row(row, pair) {
			if (strcmp(row->part->label, rule->region))
				continue;
			has_region = true;
			if (is_called(row, usual))
				check_row(checks, rule, c, pair, row);
		}
	}
	if (checks->count == before)
		add(checks, rule, NULL, OUTCOME_UNDECIDED,
		    has_region ? new_text("neither file has a value called '%s'", rule->name) :
				 new_text("neither file has a region called '%s'", rule->region));
	free(usual);
}

void checks_free(struct checks *checks)
{
	for (int i = 0; i < checks->count; i++)
		free(checks->check[i].reason);
	free(checks->check);
}
