// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "cdna.h"
#include "definition.h"
#include "namelist.h"

/* Braces are perf's groups.  Quotes come along when a list is pasted. */
#define BLANKS		" \t\r\n;{}\"'"
/* Text that was pasted from a web page has these. */
#define NO_BREAK_SPACE	"\u00a0"
#define PMU_NAME	"amdgpu_gl2"

static size_t blank_length(const char *text)
{
	if (starts_with(text, NO_BREAK_SPACE))
		return strlen(NO_BREAK_SPACE);
	return *text && strchr(BLANKS, *text);
}

static const char *skip_blanks(const char *text)
{
	while (blank_length(text))
		text += blank_length(text);
	return text;
}

/* Move @list on to its next word, and return the word's length: 0 at the end, or at a comma. */
size_t namelist_next(const char **list)
{
	const char *word = skip_blanks(*list), *end;
	bool in_terms = false;

	if (*word == ',')
		word = skip_blanks(word + 1);
	for (end = word; *end && (in_terms || (*end != ',' && !blank_length(end))); end++)
		in_terms ^= *end == '/';
	*list = word;
	return end - word;
}

/* Returns the value of "KEY=NUMBER", or -1. */
static long term_value(const char *term, const char *key)
{
	char *end;
	long value;

	if (!starts_with(term, key) || !isdigit((unsigned char)term[strlen(key)]))
		return -1;
	term += strlen(key);
	value = strtol(term, &end, starts_with(term, "0x") ? 16 : 10);
	return *end ? -1 : value;
}

/* The loaded module may have blocks that the command was built without. */
static bool name_block(long block, char text[WORD_MAX])
{
	struct gpus gpus;

	if (block >= GL2_BLOCK_LIMIT)
		return false;
	format_to(text, WORD_MAX, "%s", gl2_block_name(block) ?: "");
	gpus_scan(&gpus);
	for (int i = 0; i < gpus.count; i++)
		if (gl2_gpu_block(gpus.gpu[i], block))
			format_to(text, WORD_MAX, "%s", gl2_gpu_block(gpus.gpu[i], block)->name);
	gpus_close(&gpus);
	return *text;
}

static int first_unknown_block(void)
{
	char text[WORD_MAX];
	int block = 0;

	while (name_block(block, text))
		block++;
	return block;
}

/* What perf has between the slashes: a name, or event=N and block=N. */
static void take_terms(struct name *name, char *terms)
{
	long select = -1, block = 0;
	const char *stray = NULL;
	char block_name[WORD_MAX];

	if (!strpbrk(terms, "=,"))
		return format_to(name->text, GL2_NAME_SIZE, "%s", terms + strspn(terms, " "));

	for (const char *term; (term = strsep(&terms, ","));) {
		term += strspn(term, " ");
		if (term_value(term, "event=") >= 0 && select < 0)
			select = term_value(term, "event=");
		else if (term_value(term, "block=") >= 0)
			block = term_value(term, "block=");
		else
			stray = term;
	}
	if (stray)
		name_refuse(name,
			    "'%.40s' cannot be used here; between the slashes put one name, or event=N,block=N",
			    stray);
	if (select < 0 || !name_block(block, block_name))
		name_refuse(name,
			    "a raw event needs event=N and a block below %d; give a computed one by name",
			    first_unknown_block());
	format_to(name->text, GL2_NAME_SIZE, "%s:%ld", block_name, select);
}

/* PMU/TERMS/, where a PMU without a number is every GPU's. */
static void take_perf_event(struct name *name, char *word)
{
	const char *pmu = strsep(&word, "/");
	char *terms = strsep(&word, "/");

	if (fnmatch(PMU_NAME "?(?(_)\\*|_[0-9]|_[1-5][0-9])", pmu, FNM_EXTMATCH | FNM_CASEFOLD))
		name_refuse(name,
			    "no event or metric is called '%s/%s': '%s' is not one of our PMUs, amdgpu_gl2_N; a formula is -m NAME=FORMULA",
			    pmu, terms, pmu);
	if (word && *word)
		name_refuse(name,
			    "perf's modifiers do not apply; leave out the '%.20s' after '%s/%s/'",
			    word, pmu, terms);
	if (strlen(terms) >= GL2_NAME_SIZE || !terms[strspn(terms, " ")])
		name_refuse(name, "a name is empty or too long; see 'amdgpu-gl2 list'");

	if (strlen(pmu) > strlen(PMU_PREFIX) && isdigit((unsigned char)pmu[strlen(PMU_PREFIX)]))
		name->gpus = BIT(atoi(pmu + strlen(PMU_PREFIX)));
	take_terms(name, terms);
}

/* Give @name the text, and the GPU if any, of a word of @length that namelist_next() found. */
void namelist_unwrap(struct name *name, const char *word, size_t length)
{
	char text[2 * GL2_NAME_SIZE];

	format_to(text, sizeof(text), "%.*s", (int)length, word);
	if (!length || length >= (strchr(text, '/') ? sizeof(text) : GL2_NAME_SIZE))
		name_refuse(name, "a name is empty or too long; see 'amdgpu-gl2 list'");
	if (strchr(text, '/'))
		take_perf_event(name, text);
	else
		format_to(name->text, GL2_NAME_SIZE, "%s", text);
}

/* Returns the group's index, or -1. */
static int find_group(const char *name)
{
	for (int i = 0; gl2_group_name(i); i++)
		if (!strcasecmp(gl2_group_name(i), name))
			return i;
	return -1;
}

static void add_member(const struct gl2_entry *entry, void *names)
{
	struct name name = { .optional = true };

	format_to(name.text, GL2_NAME_SIZE, "%s", entry->name);
	names_append(names, &name);
}

static void add_name(struct names *names, struct name *name, enum name_kind kind)
{
	bool is_metric = gl2_name_of_metric(name->text);
	int group = name->formula || name->gpus ? -1 : find_group(name->text);

	if (group >= 0 && (kind == NAMES_GROUPS || (kind == NAMES_METRICS && !is_metric))) {
		names->groups |= BIT(group);
		gl2_group_list(gl2_group_name(group), add_member, names);
		return;
	}
	name->is_event = kind == NAMES_MIXED ? !is_metric : kind == NAMES_EVENTS;
	name->may_be_group = kind == NAMES_GROUPS;
	names_append(names, name);
}

/* Nothing at all, or nothing between two commas, is fatal: a variable may not have been set. */
void namelist_read(struct names *names, const char *list, const struct name_source *source)
{
	bool may_define = source->kind == NAMES_METRICS || source->kind == NAMES_GROUPS;
	size_t length = namelist_next(&list);

	do {
		struct name name = {
			.optional = source->optional, .file = source->file, .line = source->line,
		};

		if (may_define && definition_length(list)) {
			length = definition_length(list);
			name.formula = definition_split(list, length, name.text);
		} else {
			namelist_unwrap(&name, list, length);
		}
		add_name(names, &name, source->kind);
		/* A definition that is repeated is kept once. */
		if (name.formula && names_find(names, name.text)->formula != name.formula)
			free(name.formula);
		list += length;
		length = namelist_next(&list);
	} while (*list);
}

/* The user gave no names.  @lists ends with NULL, and a chip need not have all that it names. */
void namelist_read_defaults(struct names *names, const char *const *lists, enum name_kind kind)
{
	for (; *lists; lists++)
		namelist_read(names, *lists, &(struct name_source){ kind, .optional = true });
}

static bool is_known(const char *word, size_t length)
{
	char text[GL2_NAME_SIZE];

	format_to(text, sizeof(text), "%.*s", (int)length, word);
	return gl2_name_is_known(text) || is_cdna_name(text) ||
	       !fnmatch(PMU_NAME "*([_*0-9])/*", text, FNM_EXTMATCH | FNM_CASEFOLD);
}

/* Does @list begin with a group, or a name that some chip has?  The answer needs no GPU. */
bool namelist_looks_like(const char *list)
{
	size_t length = namelist_next(&list);
	char word[GL2_NAME_SIZE];

	format_to(word, sizeof(word), "%.*s", (int)length, list);
	return is_known(list, length) || !*list || find_group(word) >= 0;
}

bool namelist_is_all_known(const char *list)
{
	size_t length;

	for (; (length = namelist_next(&list)); list += length)
		if (!is_known(list, length))
			return false;
	return true;
}
