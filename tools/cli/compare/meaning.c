// SPDX-License-Identifier: GPL-2.0
#include <amdgpu-gl2.h>
#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "map.h"
#include "meaning.h"

#define L2_PREFIX	"gl2c_"

/* stat keeps a name as it was typed.  Returns one spelling for all of them, to free(). */
char *usual_spelling(const char *name)
{
	const char *metric = gl2_name_of_metric(name);
	char *usual;

	if (!metric && !strncasecmp(name, L2_PREFIX, strlen(L2_PREFIX)))
		name += strlen(L2_PREFIX);
	usual = alloc_or_die(strdup(metric ?: name));
	for (char *c = usual; *c; c++)
		*c = tolower((unsigned char)*c);
	if (ends_with(usual, "_sum"))
		*strrchr(usual, '_') = '\0';
	return usual;
}

static bool matches(const char *pattern, const char *text)
{
	return !fnmatch(pattern, text, FNM_EXTMATCH);
}

/* This needs to be right only for the library's own formulas. */
static enum kind kind_of_formula(const char *formula)
{
	if (!formula)
		return KIND_TOTAL;
	if (matches("@(cus|simds|wgps|ses|+([0-9]))", formula))
		return KIND_RATE;
	if (matches("*/ [!0-9]*/ [!0-9]*", formula) || strstr(formula, "wave_size"))
		return KIND_RATIO;
	if (strstr(formula, "/ seconds"))
		return KIND_RATE;
	return matches("*/ [!0-9]*", formula) ? KIND_RATIO : KIND_TOTAL;
}

static void note_entry(const struct gl2_entry *entry, void *map)
{
	static enum kind kinds[] = { KIND_TOTAL, KIND_RATE, KIND_EXTREME, KIND_RATIO };

	map_put(map, entry->name, &kinds[kind_of_formula(entry->formula)]);
}

/* @is_event: the name was given to -e.  -m takes events too. */
enum kind kind_of(const char *name, bool is_event)
{
	static struct json_object *known;
	char *usual = usual_spelling(name);
	const char *ending = gl2_name_reduction(usual);
	bool is_extreme = matches("_m@(ax|in)", ending);
	const enum kind *kind;

	if (!known)
		for (int i = 0; gl2_generation_name(i); i++)
			gl2_generation_list(gl2_generation_name(i), note_entry, &known);

	kind = map_get(known, usual);
	if (!kind) {
		usual[strlen(usual) - strlen(ending)] = '\0';
		is_event |= map_get(known, usual) || strchr(usual, ':');
	}
	free(usual);
	if (kind)
		return *kind;
	return !is_event ? KIND_UNKNOWN : is_extreme ? KIND_EXTREME : KIND_TOTAL;
}
