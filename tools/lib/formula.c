// SPDX-License-Identifier: GPL-2.0
/* Formulas come from our own tables, never from the user, so a mistake in one is a bug. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "formula.h"

#define NAME_CHARACTERS	"abcdefghijklmnopqrstuvwxyz0123456789_:"

struct parser {
	const char *formula, *at;
	const struct formula_names *names;
	struct formula_result *result;
};

static long double parse_sum(struct parser *p);

static bool take(struct parser *p, const char *token)
{
	const char *next = p->at + strspn(p->at, " ");

	if (!starts_with(next, token))
		return false;
	p->at = next + strlen(token);
	return true;
}

static void expect(struct parser *p, bool ok)
{
	if (!ok)
		die("bug: cannot parse '%s' at '%s'", p->formula, p->at);
}

static long double parse_name(struct parser *p, enum reduction how)
{
	int length = strspn(p->at, NAME_CHARACTERS);
	char name[NAME_LEN];

	expect(p, length && length < NAME_LEN);
	put_text(name, sizeof(name), "%.*s", length, p->at);
	p->at += length;
	return p->names->value(p->names->context, name, how);
}

static long double parse_operand(struct parser *p)
{
	static const char *const openings[NR_REDUCTIONS] = {
		[REDUCE_SUM] = "(", [REDUCE_MAX] = "max(", [REDUCE_MIN] = "min(",
		[REDUCE_MEAN] = "mean(",
	};
	long double value;
	char *end;

	for (enum reduction how = 0; how < NR_REDUCTIONS; how++) {
		if (!take(p, openings[how]))
			continue;
		value = how == REDUCE_SUM ? parse_sum(p) : parse_name(p, how);
		expect(p, take(p, ")"));
		return value;
	}

	p->at += strspn(p->at, " ");
	if (!isdigit(*p->at))
		return parse_name(p, REDUCE_SUM);
	value = strtold(p->at, &end);
	p->at = end;
	return value;
}

static long double divide(struct parser *p, long double dividend)
{
	long double divisor;
	const char *start = p->at + strspn(p->at, " ");
	int brackets = *start == '(';

	divisor = parse_operand(p);
	if (divisor)
		return dividend / divisor;
	if (!*p->result->zero)
		put_text(p->result->zero, sizeof(p->result->zero), "%.*s",
			 (int)(p->at - start) - 2 * brackets, start + brackets);
	return 0;
}

static long double parse_product(struct parser *p)
{
	long double value = parse_operand(p);

	for (;;) {
		if (take(p, "*"))
			value *= parse_operand(p);
		else if (take(p, "/"))
			value = divide(p, value);
		else
			return value;
	}
}

static long double parse_sum(struct parser *p)
{
	long double value = parse_product(p);

	for (;;) {
		if (take(p, "+"))
			value += parse_product(p);
		else if (take(p, "-"))
			value -= parse_product(p);
		else
			return value;
	}
}

void formula_evaluate(const char *formula, const struct formula_names *names,
		      struct formula_result *result)
{
	struct parser p = { formula, formula, names, result };

	*result->zero = '\0';
	result->value = parse_sum(&p);
	expect(&p, !*p.at);
}
