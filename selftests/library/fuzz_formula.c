// SPDX-License-Identifier: GPL-2.0
/* A libFuzzer target for the parser of formulas, and for the evaluation of what it accepts. */
#include <math.h>

#include "parse.h"

/* A name of each kind.  No user can define "loop", but the limit on nesting must stop it too. */
static const struct {
	const char *name;
	struct meaning meaning;
} known[] = {
	{ "a", { MEANS_EVENT, 0 } },
	{ "a_sum", { MEANS_EVENT, 0 } },
	{ "b", { MEANS_EVENT, 1 } },
	{ "b_max", { MEANS_EVENT, 1, REDUCE_MAX } },
	{ "absent", { MEANS_ABSENT } },
	{ "many", { MEANS_TOO_MANY } },
	{ "r", { MEANS_FORMULA, .formula = "100 * a / (a + max(b))" } },
	{ "rr", { MEANS_FORMULA, .formula = "r / r - r / r" } },
	{ "loop", { MEANS_FORMULA, .formula = "loop + loop" } },
};

static struct meaning look_up(void *context, const char *name)
{
	for (int i = 0; i < ARRAY_SIZE(known); i++)
		if (!strcmp(name, known[i].name))
			return known[i].meaning;
	return (struct meaning){ MEANS_NOTHING };
}

static long double count_of(void *context, int input, enum reduction how)
{
	assert(input < 2 && how < NR_REDUCTIONS);
	return 7 * input + how;
}

static const struct formula_names names = { look_up };
static const struct formula_values values = { count_of, .variable = { 1, 2, 3, 4, 5, 6 } };

/* The command quotes the formula from this place. */
static void check_error(const char *text, int status, const struct gl2_formula_error *error)
{
	assert(status == -EINVAL || status == -E2BIG || status == -ENOENT || status == -ENODEV);
	assert(error->number == status && *error->cause);
	assert(error->offset >= 0 && error->offset + error->length <= strlen(text));
}

/* A divisor's text goes into CSV and to terminals. */
static void check_divisor(const char *text)
{
	assert(strlen(text) < DIVISOR_SIZE && !strchr("=+-@", *text));
	for (; *text; text++)
		assert(*text >= ' ' && *text <= '~' && *text != '"');
}

static void check_steps(const struct formula *formula)
{
	int depth = 0;

	for_each_step(step, formula) {
		depth += step->operation <= OP_VARIABLE ? 1 : -1;
		assert(depth > 0 && isfinite(step->number));
		if (step->operation == OP_DIVIDE)
			check_divisor(formula->divisors + step->index);
	}
	assert(depth == 1);
}

/* Brackets around a whole formula change nothing, unless they take it past a limit. */
static void check_in_brackets(const char *text, long double value)
{
	struct gl2_formula_error error;
	char bracketed[GL2_FORMULA_SIZE];
	struct formula formula;
	int status;

	if (!format_to(bracketed, sizeof(bracketed), "( %s )", text))
		return;
	status = formula_parse(&formula, bracketed, &names, &error);
	assert(status == -E2BIG || (!status && formula_evaluate(&formula, &values).value == value));
}

int fuzz_one(const char *data, size_t size) __asm__("LLVMFuzzerTestOneInput");

int fuzz_one(const char *data, size_t size)
{
	long double value;
	struct gl2_formula_error error = {};
	char *text = strndup(data, size);
	struct formula formula;
	int status;

	status = formula_parse(&formula, text, &names, &error);
	if (status) {
		check_error(text, status, &error);
	} else {
		check_steps(&formula);
		value = formula_evaluate(&formula, &values).value;
		if (!isnan(value))
			check_in_brackets(text, value);
	}
	free(text);
	return 0;
}
