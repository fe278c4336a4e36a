// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "escape.h"
#include "rule.h"

/* Quotes come along when a command line is pasted. */
#define PADDING		" \"'"
#define EXAMPLE		"such as 'l2_hit_rate<-5%'"

/* What word processors, web pages and other keyboards make of a rule.  None gets longer. */
static const struct {
	const char *typed, *plain;
} spellings[] = {
	{ "\t", " " }, { "\r", " " }, { "\n", " " }, { "\u00a0", " " }, { "\u202f", " " },
	{ "\u2212", "-" }, { "\u2013", "-" }, { "\u2264", "<=" }, { "\u2265", ">=" },
	{ "=<", "<=" }, { "=>", ">=" }, { "&lt;", "<" }, { "&gt;", ">" }, { "\uff05", "%" },
	{ "\u2018", "'" }, { "\u2019", "'" }, { "\u201c", "'" }, { "\u201d", "'" },
};

static void respell(char *text)
{
	for (const char *from = text; (*text = *from);) {
		int i = 0;

		while (i < ARRAY_SIZE(spellings) && !starts_with(from, spellings[i].typed))
			i++;
		if (i < ARRAY_SIZE(spellings)) {
			text = mempcpy(text, spellings[i].plain, strlen(spellings[i].plain));
			from += strlen(spellings[i].typed);
		} else {
			text++;
			from++;
		}
	}
}

static char *trim(char *text)
{
	char *end = strchr(text, '\0');

	while (end > text && strchr(PADDING, end[-1]))
		*--end = '\0';
	return text + strspn(text, PADDING);
}

static void __noreturn refuse(const struct rule *rule, const char *why)
{
	die_usage("--fail-if '%.120s': %s", rule->text, why);
}

static bool matches(const char *pattern, const char *text)
{
	return !fnmatch(pattern, text, FNM_EXTMATCH | FNM_CASEFOLD);
}

static void parse_limit(struct rule *rule, char *text)
{
	bool negative = *text == '-';
	char *unit;

	rule->has_sign = negative || *text == '+';
	text = trim(text + rule->has_sign);
	if (starts_with(text, "\u00b1") || matches("@(-|/-)*", text))
		refuse(rule, "give a rule for each direction, one with < and one with >");
	if (!matches("?(.)[0-9]*", text) || matches("0x*", text))
		refuse(rule, "a number must follow the < or >, in a rule " EXAMPLE);
	rule->limit = strtod(text, &unit) * (negative ? -1 : 1);
	if (!isfinite(rule->limit))
		refuse(rule, "the number is too large");
	if (matches("[,._' ][0-9]*", unit))
		refuse(rule, "write the number with a decimal point, and no other separator");

	unit = trim(unit);
	rule->relative = matches("@(%|percent|pct)", unit);
	if (matches("@(pp|pt?(s)|?(percentage )point?(s))", unit))
		unit = "percent";
	else if (!rule->relative && !matches("*([a-z/])", unit))
		refuse(rule, "after the number can come only %, pp or the value's unit");
	rule->unit = escape_name(rule->relative ? "" : unit);
}

/* A region's name may hold any character, and a value's has no slash. */
static void parse_name(struct rule *rule, char *text)
{
	char *slash = strrchr(text, '/'), *name = trim(slash ? slash + 1 : text);

	if (strpbrk(name, "<>"))
		refuse(rule, "a rule has one < or >; give --fail-if once for each rule");
	if (!*name)
		refuse(rule, "a value's name must come first, in a rule " EXAMPLE);
	if (strpbrk(name, " ,;()*+"))
		refuse(rule, "a rule has one value's name, and no formula or pattern");
	rule->name = escape_name(name);
	*(slash ?: text) = '\0';
	rule->region = escape_name(trim(text));
}

/* A mistake is fatal. */
void rule_parse(struct rule *rule, const char *typed)
{
	char *copy = strdupa(typed), *text, *sign = NULL;

	respell(copy);
	text = trim(copy);
	*rule = (struct rule){ escape_name(text) };
	for (char *c = text; (c = strpbrk(c, "<>")); c++)
		sign = c;
	if (!sign)
		refuse(rule, "a rule needs < or >, and quotes to keep those from the shell");

	rule->direction = *sign == '>' ? 1 : -1;
	rule->or_equal = sign[1] == '=';
	parse_limit(rule, trim(sign + 1 + rule->or_equal));
	*sign = '\0';
	parse_name(rule, text);

	/* It may be meant as a fall, or as a floor for the value itself. */
	if (rule->direction < 0 && rule->limit && !rule->has_sign)
		refuse(rule, "the limit is of the change, so it needs a sign: - to fail on a fall");
}

void rule_free(struct rule *rule)
{
	free(rule->text);
	free(rule->region);
	free(rule->name);
	free(rule->unit);
}
