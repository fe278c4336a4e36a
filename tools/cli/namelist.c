// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "cdna.h"
#include "metrics.h"
#include "namelist.h"

/* Braces are perf's groups.  Quotes come along when a list is pasted. */
#define BLANKS		" \t\r\n;{}\"'"
/* As a web page has it. */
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

/* What perf has between the slashes: a name, or event=N and block=N. */
static void take_terms(struct name *name, char *terms)
{
	long select = -1, block = BLOCK_GL2C;
	const char *stray = NULL;

	if (!strpbrk(terms, "=,"))
		return put_text(name->text, NAME_LEN, "%s", terms + strspn(terms, " "));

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
	if (select < 0 || block >= NR_BLOCKS)
		name_refuse(name,
			    "a raw event needs event=N and a block below %d; give a computed one by name",
			    NR_BLOCKS);
	put_text(name->text, NAME_LEN, "%s:%ld", block_names[block], select);
}

/* PMU/TERMS/, where a PMU without a number is every GPU's. */
static void take_perf_event(struct name *name, char *word)
{
	const char *pmu = strsep(&word, "/");
	char *terms = strsep(&word, "/");

	if (fnmatch(PMU_NAME "?(?(_)\\*|_[0-9]|_[1-5][0-9])", pmu, FNM_EXTMATCH | FNM_CASEFOLD))
		name_refuse(name,
			    "no event or metric is called '%s/%s': '%s' is not one of our PMUs, amdgpu_gl2_N",
			    pmu, terms, pmu);
	if (word && *word)
		name_refuse(name,
			    "perf's modifiers do not apply; leave out the '%.20s' after '%s/%s/'",
			    word, pmu, terms);
	if (strlen(terms) >= NAME_LEN || !terms[strspn(terms, " ")])
		name_refuse(name, "a name is empty or too long; see 'amdgpu-gl2 list'");

	if (strlen(pmu) > strlen(PMU_PREFIX) && isdigit((unsigned char)pmu[strlen(PMU_PREFIX)]))
		name->gpus = BIT(atoi(pmu + strlen(PMU_PREFIX)));
	take_terms(name, terms);
}

/* Give @name the text, and the GPU if any, of a word of @length that namelist_next() found. */
void namelist_unwrap(struct name *name, const char *word, size_t length)
{
	char text[2 * NAME_LEN];

	put_text(text, sizeof(text), "%.*s", (int)length, word);
	if (!length || length >= (strchr(text, '/') ? sizeof(text) : NAME_LEN))
		name_refuse(name, "a name is empty or too long; see 'amdgpu-gl2 list'");
	if (strchr(text, '/'))
		take_perf_event(name, text);
	else
		put_text(name->text, NAME_LEN, "%s", text);
}

/* A name that is repeated counts once, on every GPU for which it was given. */
void names_append(struct names *names, const struct name *name)
{
	for (struct name *old = names->name; old < names->name + names->count; old++) {
		if (strcmp(old->text, name->text))
			continue;
		old->gpus = old->gpus && name->gpus ? old->gpus | name->gpus : 0;
		return;
	}
	if (names->count == MAX_NAMES)
		name_refuse(name, "more than %d events and metrics; ask for fewer", MAX_NAMES);
	names->name[names->count++] = *name;
}

/* Nothing at all, or nothing between two commas, is fatal: a variable may not have been set. */
void namelist_read(struct names *names, const char *list, const struct name_source *source)
{
	size_t length = namelist_next(&list);

	do {
		struct name name = { .file = source->file, .line = source->line };

		namelist_unwrap(&name, list, length);
		name.is_event = source->kind == NAMES_MIXED ? !metric_find(name.text) :
							      source->kind == NAMES_EVENTS;
		names_append(names, &name);
		list += length;
		length = namelist_next(&list);
	} while (*list);
}

void names_add(struct names *names, const char *list, bool is_event)
{
	namelist_read(names, list,
		      &(struct name_source){ is_event ? NAMES_EVENTS : NAMES_METRICS });
}

/* The user gave no names.  These lists end with NULL, and a chip need not have all of them. */
void names_add_defaults(struct names *names, const char *const *lists, bool is_event)
{
	for (; *lists; lists++)
		names_add(names, *lists, is_event);
	for (int i = 0; i < names->count; i++)
		names->name[i].optional = true;
}

static bool is_known(const char *word, size_t length)
{
	char text[NAME_LEN];

	put_text(text, sizeof(text), "%.*s", (int)length, word);
	return name_is_known(text) || is_cdna_name(text) ||
	       !fnmatch(PMU_NAME "*([_*0-9])/*", text, FNM_EXTMATCH | FNM_CASEFOLD);
}

/* Does @list begin with a name that some chip has?  It needs no GPU. */
bool namelist_looks_like(const char *list)
{
	size_t length = namelist_next(&list);

	return is_known(list, length) || !*list;
}

bool namelist_is_all_known(const char *list)
{
	size_t length;

	for (; (length = namelist_next(&list)); list += length)
		if (!is_known(list, length))
			return false;
	return true;
}

/* All of @names but those that were given with another GPU's PMU. */
void names_of_gpu(struct names *subset, const struct names *names, const struct gpu *gpu)
{
	subset->count = 0;
	for (int i = 0; i < names->count; i++)
		if (name_is_for(&names->name[i], gpu))
			subset->name[subset->count++] = names->name[i];
}

static void check_pmus(const struct name *name, const struct gpu *gpus, int count, bool by_choice)
{
	u64 absent = name->gpus;

	for (int i = 0; i < count; i++)
		if (name->gpus && name_is_for(name, &gpus[i]))
			absent &= ~BIT(gpus[i].number);
	if (absent)
		name_refuse(name, "'%s' is asked of " PMU_PREFIX "%d, %s", name->text,
			    __builtin_ctzll(absent),
			    by_choice ? "which --gpu leaves out" : "which this machine lacks");
}

/* Like gpus_choose(), for those with something to count.  A name that none can count is fatal. */
int names_choose_gpus(struct gpu *gpus, const struct names *names, const struct gpu_choice *choice)
{
	int count = gpus_choose(gpus, choice), kept = 0;
	struct names subset;

	for (int i = 0; i < names->count; i++)
		check_pmus(&names->name[i], gpus, count, choice->count);

	for (int i = 0; i < count; i++) {
		names_of_gpu(&subset, names, &gpus[i]);
		if (subset.count)
			gpus[kept++] = gpus[i];
		else if (choice->count)
			die_usage("--gpu chooses GPU %d, but each name has another GPU's PMU",
				  gpus[i].number);
	}
	names_check(names, gpus, kept);
	return kept;
}
