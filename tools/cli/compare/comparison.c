// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "comparison.h"
#include "map.h"

const char *const side_names[NR_SIDES] = { "before", "after" };

static bool same_but_for_spaces(const char *a, const char *b)
{
	do {
		a += strspn(a, " ");
		b += strspn(b, " ");
	} while (*a && tolower((unsigned char)*a) == tolower((unsigned char)*b) && a++ && b++);
	return !*a && !*b;
}

/* Returns text to free(), or NULL if the two are the same thing. */
static char *why_incomparable(const struct series *a, const struct series *b)
{
	if (strcmp(a->unit, b->unit))
		return new_text("its unit was '%s' and is '%s'", a->unit, b->unit);
	if (a->formula && b->formula && !same_but_for_spaces(a->formula, b->formula))
		return new_text("its formula was '%s' and is '%s'", a->formula, b->formula);
	if (a->filtered != b->filtered)
		return new_text("it covers one process %s, and the whole GPU %s",
				side_names[b->filtered], side_names[a->filtered]);
	/* If the formula is a total, the mean of its intervals is far from it. */
	if (a->has_intervals != b->has_intervals &&
	    (a->has_intervals ? a : b)->kind == KIND_UNKNOWN)
		return new_text("a formula's intervals cannot be set against a whole run");
	return NULL;
}

/*
 * The scatter of the runs includes the random part of an estimate's error.  But an estimate can
 * also be off the same way in every run, so the noise is never less than the error bars.
 */
static void weigh_change(struct row *row, const struct series *a, const struct series *b)
{
	struct welch test;

	row->change = b->runs.mean - a->runs.mean;
	row->percent = row->change ? 100 * row->change / fabsl(a->runs.mean) : 0;
	row->error = hypot(series_error(a), series_error(b));
	row->finding = FOUND_TOO_FEW_RUNS;
	if (a->runs.n < 2 || b->runs.n < 2)
		return;

	test = welch_test(&a->runs, &b->runs);
	row->p_value = test.p_value;
	row->noise = fmax(test.margin, row->error);
	row->finding = fabsl(row->change) <= row->noise ? FOUND_NOISE :
		       row->change > 0 ? FOUND_HIGHER : FOUND_LOWER;
}

static void add_row(struct pair *pair, const struct part *part, const struct series *a,
		    const struct series *b)
{
	struct row *row;

	pair->row = grow_array(pair->row, pair->count, sizeof(*row));
	row = &pair->row[pair->count++];
	*row = (struct row){ part, { a, b }, FOUND_INCOMPARABLE, NULL, NAN, NAN, NAN, NAN, NAN };

	if (!a || !b) {
		row->finding = a ? FOUND_ONLY_BEFORE : FOUND_ONLY_AFTER;
		row->reason = new_text("only %s", side_names[!a]);
	} else if (!a->runs.n || !b->runs.n) {
		row->finding = FOUND_MISSING;
		row->reason = new_text("missing %s: %s", a->runs.n ? "after" :
				       b->runs.n ? "before" : "in both",
				       (b->runs.n ? a : b)->reason);
	} else {
		row->reason = why_incomparable(a, b);
		if (!row->reason)
			weigh_change(row, a, b);
	}
}

/* The values of @part that @other does not have by the same name, by their usual spelling. */
static struct json_object *respell(const struct part *part, const struct part *other)
{
	struct json_object *map = NULL;

	for (int i = part->count - 1; i >= 0; i--) {
		char *usual;

		if (map_get(other->by_key, part->series[i]->key))
			continue;
		usual = usual_spelling(part->series[i]->key);
		map_put(&map, usual, part->series[i]);
		free(usual);
	}
	return map;
}

/* Either part may be NULL. */
static void compare_parts(struct pair *pair, const struct part *a, const struct part *b)
{
	static const struct part none;
	const struct part *part = b ?: a;
	struct json_object *spellings, *taken = NULL;

	a = a ?: &none;
	b = b ?: &none;
	spellings = a->count ? respell(b, a) : NULL;
	for (int i = 0; i < a->count; i++) {
		struct series *match = map_get(b->by_key, a->series[i]->key);

		if (!match && spellings) {
			char *usual = usual_spelling(a->series[i]->key);

			match = map_get(spellings, usual);
			if (match)
				map_put(&taken, match->key, match);
			free(usual);
		}
		add_row(pair, part, a->series[i], match);
	}
	for (int i = 0; i < b->count; i++)
		if (!map_get(a->by_key, b->series[i]->key) && !map_get(taken, b->series[i]->key))
			add_row(pair, part, NULL, b->series[i]);
	json_object_put(spellings);
	json_object_put(taken);
}

static void add_pair(struct comparison *c, const struct gpu_results *a,
		     const struct gpu_results *b)
{
	static const struct gpu_results none;
	struct pair *pair = &c->pair[c->count++];

	*pair = (struct pair){ { a, b } };
	a = a ?: &none;
	b = b ?: &none;
	for (int i = 0; i < a->count; i++)
		compare_parts(pair, a->part[i], map_get(b->by_key, a->part[i]->key));
	for (int i = 0; i < b->count; i++)
		if (!map_get(a->by_key, b->part[i]->key))
			compare_parts(pair, NULL, b->part[i]);
}

/* From the surest way to tell that two GPUs are the same, to the least sure. */
enum likeness { SAME_IN_ALL, SAME_CARD, SAME_CHIP, SAME_ADDRESS, LEFT_OVER };

static bool are_alike(const struct gpu_results *a, const struct gpu_results *b, enum likeness how)
{
	bool chip = !strcmp(a->chip, b->chip), address = !strcmp(a->address, b->address);

	switch (how) {
	case SAME_IN_ALL:
		return chip && address && !strcmp(a->select_map, b->select_map);
	case SAME_CARD:
		return chip && address;
	case SAME_CHIP:
		return chip;
	case SAME_ADDRESS:
		return address;
	default:
		return true;
	}
}

static void pair_gpus(struct comparison *c, const struct gpu_results *(*pairs)[NR_SIDES])
{
	const struct results *before = &c->file[BEFORE], *after = &c->file[AFTER];
	bool taken[MAX_GPUS] = {};
	int count = before->count;

	for (int i = 0; i < before->count; i++)
		pairs[i][BEFORE] = &before->gpu[i];
	for (enum likeness how = 0; how <= LEFT_OVER; how++) {
		if (how == LEFT_OVER && before->count != after->count)
			break;
		for (int i = 0; i < before->count; i++) {
			for (int j = 0; j < after->count && !pairs[i][AFTER]; j++) {
				if (taken[j] || !are_alike(&before->gpu[i], &after->gpu[j], how))
					continue;
				pairs[i][AFTER] = &after->gpu[j];
				taken[j] = true;
			}
		}
	}
	for (int j = 0; j < after->count; j++)
		if (!taken[j])
			pairs[count++][AFTER] = &after->gpu[j];
}

/* The files may be from other machines, so this machine's DRM nodes mean nothing. */
static bool word_means(const char *word, const struct gpu_results *gpu)
{
	static const char *const prefixes[] = { "", "gpu", PMU_PREFIX };
	char name[WORD_MAX];

	for (int i = 0; i < ARRAY_SIZE(prefixes); i++) {
		format_to(name, sizeof(name), "%s%d", prefixes[i], gpu->number);
		if (!strcasecmp(name, word))
			return true;
	}
	return !strcasecmp(word, gpu->chip) || !strcasecmp(word, "all") ||
	       (strchr(word, ':') && choice_word_matches(word, gpu->address, NULL));
}

/* The two files are in @c already. */
void comparison_make(struct comparison *c, const struct gpu_choice *choice)
{
	const struct gpu_results *pairs[NR_SIDES * MAX_GPUS + 1][NR_SIDES] = {};
	bool used[MAX_GPUS] = {};
	char known[TEXT_MAX] = "";

	pair_gpus(c, pairs);
	for (int i = 0; pairs[i][BEFORE] || pairs[i][AFTER]; i++) {
		const struct gpu_results *gpu = pairs[i][AFTER] ?: pairs[i][BEFORE];
		bool chosen = !choice->count;

		for (int w = 0; w < choice->count; w++) {
			bool means = word_means(choice->word[w], gpu);

			used[w] |= means;
			chosen |= means;
		}
		append_to(known, sizeof(known), "%s%d (%s, %s)", i ? ", " : "", gpu->number,
			  gpu->address, gpu->chip);
		if (chosen)
			add_pair(c, pairs[i][BEFORE], pairs[i][AFTER]);
	}
	for (int w = 0; w < choice->count; w++)
		if (!used[w])
			die("there is no GPU '%.40s' in the files; give --gpu one of %s",
			    choice->word[w], known);
}

void comparison_free(struct comparison *c)
{
	for_each_pair(pair, c) {
		for_each_row(row, pair)
			free(row->reason);
		free(pair->row);
	}
	for (int i = 0; i < c->nr_warnings; i++)
		free(c->warning[i]);
	free(c->warning);
	for (enum side side = 0; side < NR_SIDES; side++)
		results_free(&c->file[side]);
}
