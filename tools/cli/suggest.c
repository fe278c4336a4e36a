// SPDX-License-Identifier: GPL-2.0
#include <amdgpu-gl2.h>
#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "cdna.h"
#include "suggest.h"

#define SUGGESTIONS	3

static void lower_case(char *lower, const char *name)
{
	do {
		*lower++ = tolower((unsigned char)*name);
	} while (*name++);
}

/* Levenshtein's distance, with a swap of neighbours as one step. */
static int distance(const char *a, const char *b)
{
	int rows = strlen(a), columns = strlen(b), d[GL2_NAME_SIZE][GL2_NAME_SIZE];

	for (int i = 0; i <= rows; i++) {
		for (int j = 0; j <= columns; j++) {
			d[i][j] = i + j;
			if (!i || !j)
				continue;
			d[i][j] = min_u64(min_u64(d[i - 1][j], d[i][j - 1]) + 1,
					  d[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				d[i][j] = min_u64(d[i][j], d[i - 2][j - 2] + 1);
		}
	}
	return d[rows][columns];
}

struct nearest {
	char typed[GL2_NAME_SIZE];
	char stem[GL2_NAME_SIZE];	/* without what AMD puts around an event's name */
	int count;
	struct candidate {
		char name[GL2_NAME_SIZE];
		int cost;
	} best[SUGGESTIONS + 1];
};

static void consider(struct nearest *n, const char *typed, const char *name)
{
	int length = strlen(typed), cost, i;
	char lower[GL2_NAME_SIZE];

	lower_case(lower, name);
	cost = distance(typed, lower);
	/* A part of a name is as good as a slip or two. */
	if (length > 2 && strstr(lower, typed))
		cost = min_u64(cost, 2);
	/* Of the many names with "bandwidth" in them, these two are the likeliest. */
	if ((starts_with(lower, "read_") || starts_with(lower, "write_")) &&
	    !strcmp(strchr(lower, '_') + 1, typed))
		cost = 1;
	if (cost > 1 + length / 3)
		return;

	for (i = n->count; i && n->best[i - 1].cost > cost; i--)
		n->best[i] = n->best[i - 1];
	format_to(n->best[i].name, GL2_NAME_SIZE, "%s", name);
	n->best[i].cost = cost;
	n->count = min_u64(n->count + 1, SUGGESTIONS);
}

static void consider_entry(const struct gl2_entry *entry, void *arg)
{
	struct nearest *n = arg;

	consider(n, entry->formula ? n->typed : n->stem, entry->name);
	for (int i = 0; i < ARRAY_SIZE(entry->amd_names); i++)
		if (entry->amd_names[i] && strcasecmp(entry->amd_names[i], entry->name))
			consider(n, n->typed, entry->amd_names[i]);
}

/* List the nearest names, if any is near. */
void suggest_names(const char *generation, const char *name, char text[TEXT_MAX])
{
	struct nearest n = {};

	lower_case(n.typed, name);
	lower_case(n.stem, name + (starts_with(n.typed, "gl2c_") ? strlen("gl2c_") : 0));
	if (ends_with(n.stem, "_sum"))
		*strrchr(n.stem, '_') = '\0';
	gl2_generation_list(generation, consider_entry, &n);

	*text = '\0';
	for (int i = 0; i < n.count; i++)
		append_to(text, TEXT_MAX, "%s%s", i ? ", " : "", n.best[i].name);
}

/* What other tools let a name carry, and what to do here. */
static const struct {
	const char *pattern, *advice;
} foreign_forms[] = {
	{ "*:device=*",
	  "rocprofv3's device numbers are not ours; use --gpu, or amdgpu_gl2_N/NAME/" },
	{ "*:+([ukhIGHpPSDWeb])",
	  "perf's modifiers do not apply, so leave out the colon and what follows" },
	{ "*\\[*\\]", "for one instance use perf's instances=; NAME_max and NAME_min work here" },
	{ "@(*[=+()]*|[0-9]*\\**)",
	  "to define a metric, give it a name and quotes: -m 'mine=hit+miss'" },
	{ "*[*?]*", "to count a pattern's matches, give \"$(amdgpu-gl2 list --names PATTERN)\"" },
	{ "duration_time", "the time is always reported, and in a formula it is 'seconds'" },
	{ "r[0-9]*([0-9a-f])", "a raw event is BLOCK:SELECT here, such as gl2c:0x92" },
};

void suggest_remedy(const char *generation, const char *name, char text[TEXT_MAX])
{
	char near[TEXT_MAX];

	for (int i = 0; i < ARRAY_SIZE(foreign_forms); i++)
		if (!fnmatch(foreign_forms[i].pattern, name, FNM_EXTMATCH))
			return format_to(text, TEXT_MAX, "%s", foreign_forms[i].advice);
	if (cdna_hint(name, text, TEXT_MAX))
		return;
	suggest_names(generation, name, near);
	format_to(text, TEXT_MAX, "%s%s", *near ? "the nearest are: " : "see 'amdgpu-gl2 list'",
		  near);
}
