// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <string.h>

#include "namelist.h"
#include "search.h"

static bool is_glob(const char *pattern)
{
	return strpbrk(pattern, "*?[");
}

/* A slash is part of a word such as "GB/s", unless perf would read it. */
static void add_word(struct search *search, const char *text, size_t length)
{
	struct name word = {};

	if (starts_with(text, "amdgpu_gl2") && memchr(text, '/', length))
		namelist_unwrap(&word, text, length);
	else
		format_to(word.text, GL2_NAME_SIZE, "%.*s", (int)length, text);
	names_append(&search->words, &word);
}

/* @arguments end with NULL.  Quotes around several words make no difference. */
void search_init(struct search *search, char **arguments)
{
	const char *rest = search->phrase;
	bool are_names = true;

	*search = (struct search){};
	for (; *arguments; arguments++) {
		if (strlen(search->phrase) + strlen(*arguments) + 1 >= TEXT_MAX)
			die_usage("the pattern is over %d characters", TEXT_MAX - 2);
		append_to(search->phrase, TEXT_MAX, "%s%s", *search->phrase ? " " : "", *arguments);
	}

	for (size_t length; (length = namelist_next(&rest)); rest += length)
		add_word(search, rest, length);
	for (int i = 0; i < search->words.count; i++)
		are_names &= is_glob(search->words.name[i].text) ||
			     namelist_is_all_known(search->words.name[i].text);
	search->how = search->words.count && are_names ? SEARCH_ANY_WORD : SEARCH_PHRASE;
}

/* Nothing was found.  Returns false if there is no looser way to search. */
bool search_widen(struct search *search)
{
	if (search->how != SEARCH_PHRASE || !search->words.count)
		return false;
	search->how = SEARCH_ALL_WORDS;
	return true;
}

static bool name_matches(const char *pattern, const char *name)
{
	if (!name)
		return false;
	if (is_glob(pattern))
		return !fnmatch(pattern, name, FNM_CASEFOLD);
	return strcasestr(name, pattern);
}

/* AMD's prefix and endings count only where the pattern has them: "l2" and "sum" are in all. */
static bool amd_event_matches(const char *pattern, const struct gl2_entry *entry)
{
	bool prefixed = !strcmp(entry->block, "gl2c") && strcasestr(pattern, "gl2c");
	char name[2 * GL2_NAME_SIZE];

	format_to(name, sizeof(name), "%s%s%s", prefixed ? "gl2c_" : "", entry->name,
		  is_glob(pattern) ? gl2_name_reduction(pattern) : "");
	return name_matches(pattern, name) || gl2_name_means_event(pattern, entry->name);
}

static bool matches(const char *pattern, const struct gl2_entry *entry)
{
	char joined[TEXT_MAX];

	/* "hit rate" and "hit-rate" are in l2_hit_rate. */
	format_to(joined, sizeof(joined), "%s", pattern);
	for (char *c = joined; !is_glob(pattern) && (c = strpbrk(c, " -"));)
		*c = '_';

	if (name_matches(joined, entry->name) || strcasestr(entry->description, pattern))
		return true;
	if (!entry->formula)
		return amd_event_matches(joined, entry);
	return (entry->group && !strcasecmp(pattern, entry->group)) ||
	       name_matches(joined, entry->amd_names[0]) ||
	       name_matches(joined, entry->amd_names[1]);
}

bool search_has(const struct search *search, const struct gl2_entry *entry)
{
	int found = 0;

	if (search->how == SEARCH_PHRASE)
		return matches(search->phrase, entry);
	for (int i = 0; i < search->words.count; i++)
		found += matches(search->words.name[i].text, entry);
	return search->how == SEARCH_ANY_WORD ? found : found == search->words.count;
}
