// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "definition.h"
#include "suggest.h"

#define SPACES		" \t\r\n"
/* Quotes come along when a command line is pasted. */
#define PADDING		SPACES "\"'"
#define NO_BREAK_SPACE	"\u00a0"
/* How much of a formula a message quotes. */
#define QUOTED		24

static const char *skip_spaces(const char *text)
{
	text += strspn(text, SPACES);
	while (starts_with(text, NO_BREAK_SPACE)) {
		text += strlen(NO_BREAK_SPACE);
		text += strspn(text, SPACES);
	}
	return text;
}

/* perf's terms and rocprofv3's :device= have an equals sign too, after a slash or a colon. */
static size_t name_length(const char *text)
{
	size_t length = strcspn(text, SPACES ",;=/:");
	const char *space = strstr(text, NO_BREAK_SPACE);

	return space ? min_u64(length, space - text) : length;
}

/* Is @text one white space, and then NAME=?  No formula has an equals sign. */
static bool precedes_definition(const char *text)
{
	const char *end = text + 1;

	if (!strchr(SPACES, *text) || !isalpha((unsigned char)*end))
		return false;
	while (isalnum((unsigned char)*end) || *end == '_')
		end++;
	return *skip_spaces(end) == '=';
}

/*
 * The length of the definition that @text begins with, or 0.  A semicolon ends it, and so do the
 * next definition and a comma outside brackets.  No name begins with a digit, so the comma of
 * "0,5" is left for the parser to refuse.
 */
size_t definition_length(const char *text)
{
	const char *end = skip_spaces(text + name_length(text));
	int depth = 0;

	if (*end != '=')
		return 0;
	for (; *end && *end != ';' && !precedes_definition(end); end++) {
		if (*end == ',' && depth <= 0 && !isdigit((unsigned char)end[1]))
			break;
		depth += (*end == '(') - (*end == ')');
	}
	return end - text;
}

/* Take a definition of @length apart.  Returns the formula, which the caller owns. */
char *definition_split(const char *text, size_t length, char name[GL2_NAME_SIZE])
{
	const char *formula = strchr(text, '=') + 1, *end = text + length;

	if (!name_length(text) || name_length(text) >= GL2_NAME_SIZE)
		die_usage("a formula needs a name of 1 to %d characters, as in 'mine=hit/req'",
			  GL2_NAME_SIZE - 1);
	format_to(name, GL2_NAME_SIZE, "%.*s", (int)name_length(text), text);
	while (formula < end && strchr(PADDING, *formula))
		formula++;
	while (end > formula && strchr(PADDING, end[-1]))
		end--;
	return alloc_or_die(strndup(formula, end - formula));
}

static bool continues_character(char byte)
{
	return (byte & 0xc0) == 0x80;
}

static void describe_place(char place[TEXT_MAX], const char *formula, int offset)
{
	int character = 1;

	for (int i = 0; i < offset; i++)
		character += !continues_character(formula[i]);
	if (!formula[offset])
		format_to(place, TEXT_MAX, "at the end");
	else
		format_to(place, TEXT_MAX, "at character %d ('%.*s%s')", character, QUOTED,
			  formula + offset, strlen(formula + offset) > QUOTED ? "..." : "");
}

/* Word the cause as for a name outside a formula, if @word is unknown or is another chip's. */
static void explain_name(char cause[TEXT_MAX * 2], const char *word, const struct gl2_gpu *gpu,
			 const struct gl2_formula_error *error)
{
	char remedy[TEXT_MAX];

	if (error->number == -ENODEV) {
		format_to(cause, TEXT_MAX * 2,
			  "%s (select map %s) has no '%s'; see 'amdgpu-gl2 list'",
			  gl2_gpu_chip(gpu), gl2_gpu_select_map(gpu), word);
	} else if (error->number == -ENOENT) {
		suggest_remedy(gl2_gpu_generation(gpu), word, remedy);
		format_to(cause, TEXT_MAX * 2, "no event or metric is called '%s'; %s",
			  word, remedy);
	}
}

/* @error is from gl2_plan_define() on @gpu. */
void definition_refuse(const char *name, const char *formula, const struct gl2_gpu *gpu,
		       const struct gl2_formula_error *error)
{
	char place[TEXT_MAX], cause[TEXT_MAX * 2], word[GL2_NAME_SIZE], text[TEXT_MAX * 2];

	if (!error->cause)
		die_usage("the formulas have too many events between them; ask for fewer");
	if (error->offset < 0) {
		format_to(text, sizeof(text), "cannot define '%s': %s", name, error->cause);
	} else {
		describe_place(place, formula, error->offset);
		format_to(word, sizeof(word), "%.*s", error->length, formula + error->offset);
		format_to(cause, sizeof(cause), "%s", error->cause);
		explain_name(cause, word, gpu, error);
		format_to(text, sizeof(text), "the formula of %s, %s: %s", name, place, cause);
	}
	make_printable(text);
	die_usage("%s", text);
}
