// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <limits.h>

#include "arithmetic.h"
#include "parse.h"

#define DIGITS		"0123456789"
#define WORD		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS
#define NAME		WORD ":"

#define STRING(macro)	QUOTE(macro)
#define QUOTE(text)	#text

static const char *const reduction_names[NR_REDUCTIONS] = { "sum", "max", "min", "mean" };

static const char *const variable_names[NR_VARIABLES] = {
	[VAR_SECONDS] = "seconds", [VAR_PEAK] = "peak", [VAR_CLOCK] = "clock", [VAR_CUS] = "cus",
	[VAR_SIMDS] = "simds", [VAR_WGPS] = "wgps", [VAR_SES] = "ses",
};

/* What a word processor or a web page makes of operators and spaces. */
static const struct {
	char plain;
	const char *pasted;
} look_alikes[] = {
	{ '*', "\u00d7" }, { '*', "\u00b7" }, { '*', "\u22c5" }, { '*', "\u2217" },
	{ '/', "\u00f7" }, { '/', "\u2215" }, { '/', "\u2044" },
	{ '-', "\u2212" }, { '-', "\u2013" }, { '-', "\u2014" }, { '-', "\u2011" },
	{ ' ', "\u00a0" }, { ' ', "\u2009" }, { ' ', "\u202f" }, { ' ', "\u200b" },
	{ ' ', "\t" }, { ' ', "\n" }, { ' ', "\r" },
};

/* Why a character that has no place in a formula may have been typed. */
static const struct {
	const char *characters, *cause;
} strays[] = {
	{ ")", "this bracket was never opened" },
	{ "[]{}", "only round brackets can be used" },
	{ "%", "there is no % operator; for a percentage, multiply by 100" },
	{ "^", "there are no powers; multiply instead" },
	{ ",", "a comma is out of place; write numbers like 0.5 and 1000" },
	{ ".", "a point is out of place; a name is such as tcp_req" },
	{ "=", "a formula has no =; put a comma between two definitions" },
	{ WORD "(", "an operator is missing: one of + - * /" },
};

/* What the parsers of a formula, and of the metrics inside it, have in common. */
struct output {
	struct formula *formula;
	int divisors_used;
	const struct formula_names *names;
	struct gl2_formula_error *error;
	int status;
	int nr_metrics;			/* that have been written out */
};

struct parser {
	struct output *out;
	char text[GL2_FORMULA_SIZE];	/* with the offsets of the text that was given */
	const char *at;
	int depth;
	/* Where the outermost formula names the metric that is being parsed; or NULL. */
	const struct gl2_formula_error *outer;
};

static void parse_sum(struct parser *p);
static void parse_text(struct output *out, const char *text, int depth,
		       const struct gl2_formula_error *outer);

/* A name that is unknown, or that this GPU lacks, does not hide a worse mistake further on. */
static int gravity(int status)
{
	return !status ? 0 : status == -ENODEV ? 1 : status == -ENOENT ? 2 : 3;
}

static bool has_stopped(const struct parser *p)
{
	return gravity(p->out->status) == gravity(-EINVAL);
}

static struct gl2_formula_error place_of(const struct parser *p, const char *at)
{
	return p->outer ? *p->outer : (struct gl2_formula_error){ at - p->text, strspn(at, NAME) };
}

static void fail(struct parser *p, int status, const char *at, const char *cause)
{
	if (gravity(status) <= gravity(p->out->status))
		return;
	p->out->status = status;
	*p->out->error = place_of(p, at);
	p->out->error->number = status;
	p->out->error->cause = cause;
}

static void emit(struct parser *p, struct step step)
{
	struct formula *formula = p->out->formula;

	if (formula->nr_steps == MAX_STEPS)
		fail(p, -E2BIG, p->at, "with the metrics in it written out, it is too long");
	else
		formula->step[formula->nr_steps++] = step;
}

static char peek(struct parser *p)
{
	p->at += strspn(p->at, " ");
	return has_stopped(p) ? '\0' : *p->at;
}

static bool take(struct parser *p, char token)
{
	if (peek(p) != token)
		return false;
	p->at++;
	return true;
}

static void fail_at_stray(struct parser *p)
{
	for (int i = 0; i < ARRAY_SIZE(strays); i++)
		if (strchr(strays[i].characters, *p->at))
			return fail(p, -EINVAL, p->at, strays[i].cause);
	fail(p, -EINVAL, p->at, "this character cannot be used; the operators are + - * /");
}

static void close_bracket(struct parser *p, const char *opening)
{
	if (take(p, ')'))
		return;
	if (peek(p))
		fail_at_stray(p);
	else
		fail(p, -EINVAL, opening, "this bracket is never closed");
}

static bool go_deeper(struct parser *p, const char *at)
{
	if (++p->depth > GL2_NESTING_LIMIT)
		fail(p, -E2BIG, at, "brackets and metrics are nested more than "
				    STRING(GL2_NESTING_LIMIT) " deep");
	return !has_stopped(p);
}

/* Returns @value with the digits appended, or infinity. */
static long double take_digits(struct parser *p, long double value)
{
	for (int n = strspn(p->at, DIGITS); n; n--)
		value = 10 * value + (*p->at++ - '0');
	return value;
}

/* strtod() would take the decimal point from the caller's locale. */
static void parse_number(struct parser *p)
{
	long double digits, scale, exponent = 0;
	const char *start = p->at;
	double number;

	digits = take_digits(p, 0);
	if (*p->at == '.') {
		exponent -= strspn(++p->at, DIGITS);
		digits = take_digits(p, digits);
	}
	if (*p->at == 'e' || *p->at == 'E') {
		const char *power = p->at + 1 + (p->at[1] == '-' || p->at[1] == '+');

		if (strspn(power, DIGITS)) {
			p->at = power;
			exponent += (power[-1] == '-' ? -1 : 1) * take_digits(p, 0);
		}
	}

	scale = power_of(10, smaller(magnitude(exponent), INT_MAX));
	number = exponent < 0 ? digits / scale : digits * scale;
	if (strspn(p->at, WORD "."))
		fail(p, -EINVAL, start,
		     "a number is such as 64, 0.5 or 1e9, and needs * before a name");
	else if (!isfinite(number) || (digits && !number))
		fail(p, -EINVAL, start, "this number is out of range");
	emit(p, (struct step){ number, OP_NUMBER });
}

/* Take a name, in lower case.  One that is too long for @name means nothing. */
static void take_name(struct parser *p, char name[GL2_NAME_SIZE])
{
	int length;

	peek(p);
	length = strspn(p->at, NAME);
	format_to(name, GL2_NAME_SIZE, "%.*s", length < GL2_NAME_SIZE ? length : 0, p->at);
	lower_case(name);
	p->at += length;
}

static int find_word(const char *const *words, int count, const char *word)
{
	while (count-- && compare_names(words[count], word))
		;
	return count;
}

/* Returns -1 if @name is none.  "avr" is AMD's word. */
static int find_reduction(const char *name)
{
	if (!compare_names(name, "avr") || !compare_names(name, "avg"))
		return REDUCE_MEAN;
	return find_word(reduction_names, NR_REDUCTIONS, name);
}

/* Emit the value of the name that begins at @start. */
static void use_name(struct parser *p, const char *start, const char *name)
{
	struct meaning m = { MEANS_VARIABLE, find_word(variable_names, NR_VARIABLES, name) };
	struct gl2_formula_error place = place_of(p, start);
	enum operation operation;

	if (m.index < 0)
		m = p->out->names->look_up(p->out->names->context, name);

	if (m.kind == MEANS_FORMULA) {
		p->out->nr_metrics++;
		if (go_deeper(p, start))
			parse_text(p->out, m.formula, p->depth, &place);
		p->depth--;
		return;
	}
	if (m.kind == MEANS_NOTHING)
		fail(p, -ENOENT, start, "no event or metric has this name");
	else if (m.kind == MEANS_ABSENT)
		fail(p, -ENODEV, start, "this GPU cannot count it");
	else if (m.kind == MEANS_TOO_MANY)
		fail(p, -E2BIG, start,
		     "a formula can use " STRING(GL2_EVENT_LIMIT) " events at most");
	operation = m.kind == MEANS_VARIABLE ? OP_VARIABLE : OP_EVENT;
	emit(p, (struct step){ 0, operation, m.how, m.index });
}

/*
 * Parse an argument.  If it is only an event, with no ending such as _max, return the event's
 * step, whose reduction is still open.  AMD's accumulate() is only an event too.
 */
static struct step *parse_argument(struct parser *p)
{
	struct formula *formula = p->out->formula;
	struct step *first = formula->step + formula->nr_steps;
	const char *start = p->at + strspn(p->at, " ("), *end = start + strspn(start, NAME);
	bool is_call = end[strspn(end, " ")] == '(' && compare_prefixes(start, "accumulate", 10);
	bool is_sum = end - start > 4 && !compare_prefixes(end - 4, "_sum", 4);
	int nr_metrics = p->out->nr_metrics;

	parse_sum(p);
	if (has_stopped(p) || is_call || is_sum || nr_metrics != p->out->nr_metrics ||
	    first + 1 != formula->step + formula->nr_steps)
		return NULL;
	return first->operation == OP_EVENT && first->how == REDUCE_SUM ? first : NULL;
}

/* The first argument of sum(), mean(), reduce() or accumulate(). */
static struct step *parse_event(struct parser *p)
{
	const char *start = p->at + strspn(p->at, " ");
	struct step *event = parse_argument(p);

	if (!event && !p->out->status)
		fail(p, -EINVAL, start, "this function takes the name of one event");
	return event;
}

/* Of events, max() is the largest instance of any.  Of other values, it is the largest value. */
static void parse_extreme(struct parser *p, const char *start, enum reduction how)
{
	int arguments = 0, events = 0;

	do {
		struct step *event = parse_argument(p);

		if (event) {
			event->how = how;
			events++;
		}
		if (arguments++)
			emit(p, (struct step){ 0, how == REDUCE_MAX ? OP_MAX : OP_MIN });
	} while (take(p, ','));

	if (p->out->status || peek(p) != ')')
		return;
	if (events && events < arguments)
		fail(p, -EINVAL, start,
		     "an event here means one instance; beside other values, write sum(EVENT)");
	else if (!events && arguments == 1)
		fail(p, -EINVAL, start, "with one argument, this takes the name of an event");
}

/* AMD's reduce(EVENT, sum) and accumulate(EVENT, HIGH_RES).  The module adds up every level. */
static void parse_amd_call(struct parser *p, bool is_reduce)
{
	struct step *event = parse_event(p);
	char word[GL2_NAME_SIZE] = "";
	const char *start = p->at;

	if (take(p, ',')) {
		start = p->at + strspn(p->at, " ");
		take_name(p, word);
	}
	if (is_reduce && find_reduction(word) < 0)
		fail(p, -EINVAL, start, "the second argument is sum, max, min or avr");
	else if (!is_reduce && strcmp(word, "high_res"))
		fail(p, -EINVAL, start, "the second argument is HIGH_RES");
	else if (is_reduce && event)
		event->how = find_reduction(word);
}

static void parse_call(struct parser *p, const char *start, const char *name)
{
	int how = find_reduction(name);
	struct step *event;

	if (how == REDUCE_MAX || how == REDUCE_MIN) {
		parse_extreme(p, start, how);
	} else if (how >= 0) {
		event = parse_event(p);
		if (event)
			event->how = how;
		if (peek(p) == ',')
			fail(p, -EINVAL, p->at, "this function takes the name of one event");
	} else if (!strcmp(name, "reduce") || !strcmp(name, "accumulate")) {
		parse_amd_call(p, *name == 'r');
	} else {
		fail(p, -EINVAL, start,
		     "this is not one of the functions max, min, mean and sum; is a * missing?");
	}
}

/* A name, a call or brackets. */
static void parse_term(struct parser *p)
{
	const char *start = p->at, *opening;
	char name[GL2_NAME_SIZE];

	take_name(p, name);
	opening = p->at + strspn(p->at, " ");
	if (!take(p, '('))
		return use_name(p, start, name);
	if (go_deeper(p, opening)) {
		if (opening == start)
			parse_sum(p);
		else
			parse_call(p, start, name);
	}
	p->depth--;
	close_bracket(p, opening);
}

static void parse_operand(struct parser *p)
{
	bool negative = false;
	char next;

	while (peek(p) == '-' || peek(p) == '+')
		negative ^= *p->at++ == '-';
	next = peek(p);

	if (!next)
		fail(p, -EINVAL, p->at, "a name or a number is missing");
	else if (strspn(p->at + (next == '.'), DIGITS))
		parse_number(p);
	else if (strchr(WORD "(", next))
		parse_term(p);
	else if (next == '*' && p->at > p->text && p->at[-1] == '*')
		fail(p, -EINVAL, p->at - 1, "there are no powers; multiply instead");
	else if (strchr("*/),", next))
		fail(p, -EINVAL, p->at, "a name or a number is missing");
	else
		fail_at_stray(p);

	if (negative) {
		emit(p, (struct step){ -1, OP_NUMBER });
		emit(p, (struct step){ 0, OP_MULTIPLY });
	}
}

/*
 * Keep the text from @start on, to name the divisor if it comes to zero, and return where it is.
 * A sign gets a zero before it, or a spreadsheet would evaluate the field that it begins.
 */
static int keep_divisor(struct parser *p, const char *start)
{
	char *divisors = p->out->formula->divisors, *text = divisors + p->out->divisors_used;
	const char *end = p->at;
	int length = 0;

	if (has_stopped(p) ||
	    p->out->divisors_used + DIVISOR_SIZE > sizeof(p->out->formula->divisors))
		return 0;
	if (*start == '(') {
		start += 1 + strspn(start + 1, " ");
		end--;
	}
	if (strchr("+-", *start))
		length = snprintf(text, DIVISOR_SIZE, "0 ");
	for (; start < end && length < DIVISOR_SIZE - 1; start++)
		if (*start != ' ' || (start[1] != ' ' && start + 1 < end))
			text[length++] = *start;
	text[length] = '\0';
	p->out->divisors_used += length + 1;
	return text - divisors;
}

static void parse_product(struct parser *p)
{
	parse_operand(p);
	for (;;) {
		if (take(p, '*')) {
			parse_operand(p);
			emit(p, (struct step){ 0, OP_MULTIPLY });
		} else if (take(p, '/')) {
			const char *start = p->at + strspn(p->at, " ");

			parse_operand(p);
			emit(p, (struct step){ 0, OP_DIVIDE, .index = keep_divisor(p, start) });
		} else {
			return;
		}
	}
}

static void parse_sum(struct parser *p)
{
	parse_product(p);
	while (peek(p) == '+' || peek(p) == '-') {
		enum operation operation = *p->at++ == '+' ? OP_ADD : OP_SUBTRACT;

		parse_product(p);
		emit(p, (struct step){ 0, operation });
	}
}

/* Put plain characters in the place of their look-alikes, and spaces in the bytes left over. */
static void make_plain(char *text)
{
	for (; *text; text++) {
		for (int i = 0; i < ARRAY_SIZE(look_alikes); i++) {
			if (starts_with(text, look_alikes[i].pasted)) {
				memset(text, ' ', strlen(look_alikes[i].pasted));
				*text = look_alikes[i].plain;
			}
		}
	}
}

static void parse_text(struct output *out, const char *text, int depth,
		       const struct gl2_formula_error *outer)
{
	struct parser p = { out, .depth = depth, .outer = outer };

	p.at = p.text;
	if (!format_to(p.text, sizeof(p.text), "%s", text))
		return fail(&p, -EINVAL, p.text + GL2_FORMULA_SIZE - 1,
			    "a formula must be shorter than " STRING(GL2_FORMULA_SIZE) " bytes");
	make_plain(p.text);
	parse_sum(&p);
	if (peek(&p))
		fail_at_stray(&p);
}

/**
 * formula_parse() - turn a formula's text into steps
 * @formula: receives them; it can be evaluated only after success
 * @text: any text at all
 * @names: gives each name that is not a function or a variable its meaning
 * @error: on failure, the place and the cause
 *
 * Return: 0; -EINVAL if the text is malformed; -E2BIG if it is past a limit; or else -ENOENT
 * if a name means nothing; or else -ENODEV if only other chips have one.
 */
int formula_parse(struct formula *formula, const char *text, const struct formula_names *names,
		  struct gl2_formula_error *error)
{
	struct output out = { formula, .names = names, .error = error };

	formula->nr_steps = 0;
	/* This stands for the divisors for which there is no room. */
	out.divisors_used = snprintf(formula->divisors, DIVISOR_SIZE, "a divisor") + 1;
	parse_text(&out, text, 0, NULL);
	return out.status;
}

void formula_of_event(char text[GL2_FORMULA_SIZE], const char *event, enum reduction how)
{
	if (how == REDUCE_SUM)
		format_to(text, GL2_FORMULA_SIZE, "%s", event);
	else
		format_to(text, GL2_FORMULA_SIZE, "%s(%s)", reduction_names[how], event);
}

/* Could a formula name a metric so? */
bool formula_is_name(const char *text)
{
	return *text && !strspn(text, DIGITS) && !text[strspn(text, WORD)] &&
	       strlen(text) < GL2_NAME_SIZE;
}

/* Is @name a variable's or a function's? */
bool formula_reserves(const char *name)
{
	return find_word(variable_names, NR_VARIABLES, name) >= 0 || find_reduction(name) >= 0 ||
	       !compare_names(name, "reduce") || !compare_names(name, "accumulate");
}
