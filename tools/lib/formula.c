// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <ctype.h>

#include "formula.h"

#define NAME_CHARACTERS	"abcdefghijklmnopqrstuvwxyz0123456789_:"

struct parser {
	const char *at;
	const struct formula_names *names;
	struct formula_result *result;
	bool malformed;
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
	p->malformed |= !ok;
}

static long double parse_name(struct parser *p, enum reduction how)
{
	int length = strspn(p->at, NAME_CHARACTERS);
	char name[GL2_NAME_SIZE];

	expect(p, length && length < GL2_NAME_SIZE);
	format_to(name, sizeof(name), "%.*s", length, p->at);
	p->at += length;
	return p->malformed ? 0 : p->names->value(p->names->context, name, how);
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
	if (!isdigit((unsigned char)*p->at))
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
		format_to(p->result->zero, sizeof(p->result->zero), "%.*s",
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

/* Returns -EINVAL for a malformed formula. */
int formula_evaluate(const char *formula, const struct formula_names *names,
		     struct formula_result *result)
{
	struct parser p = { formula, names, result };

	*result->zero = '\0';
	result->value = parse_sum(&p);
	return p.malformed || *p.at ? -EINVAL : 0;
}
