// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The names that are nearest to one that no chip has. */
#include "explain.h"

#define SUGGESTIONS	3

/* Levenshtein's distance, with a swap of neighbours as one step. */
static int distance(const char *a, const char *b)
{
	int rows = strlen(a), columns = strlen(b), d[GL2_NAME_SIZE][GL2_NAME_SIZE];

	for (int i = 0; i <= rows; i++) {
		for (int j = 0; j <= columns; j++) {
			d[i][j] = i + j;
			if (!i || !j)
				continue;
			d[i][j] = min(d[i - 1][j], d[i][j - 1]) + 1;
			d[i][j] = min(d[i][j], d[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				d[i][j] = min(d[i][j], d[i - 2][j - 2] + 1);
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

	format_to(lower, sizeof(lower), "%s", name);
	lower_case(lower);
	cost = distance(typed, lower);
	/* A part of a name is as good as a slip or two. */
	if (length > 2 && strstr(lower, typed))
		cost = min(cost, 2);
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
	n->count = min(n->count + 1, SUGGESTIONS);
}

static void consider_entry(const struct gl2_entry *entry, void *arg)
{
	struct nearest *n = arg;

	consider(n, entry->formula ? n->typed : n->stem, entry->name);
	for (int i = 0; i < ARRAY_SIZE(entry->amd_names); i++)
		if (entry->amd_names[i] && compare_names(entry->amd_names[i], entry->name))
			consider(n, n->typed, entry->amd_names[i]);
}

void gl2_nearest_names(const char *generation, const char *name, char text[GL2_TEXT_SIZE])
{
	struct nearest n = {};
	char *ending;

	format_to(n.typed, sizeof(n.typed), "%s", name);
	lower_case(n.typed);
	format_to(n.stem, sizeof(n.stem), "%s",
		  n.typed + (starts_with(n.typed, "gl2c_") ? strlen("gl2c_") : 0));
	ending = strrchr(n.stem, '_');
	if (ending && !strcmp(ending, "_sum"))
		*ending = '\0';
	gl2_generation_list(generation, consider_entry, &n);

	*text = '\0';
	for (int i = 0; i < n.count; i++)
		append_text(text, "%s%s", i ? ", " : "", n.best[i].name);
}
