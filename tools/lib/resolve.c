// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <string.h>

#include "cdna.h"
#include "metrics.h"
#include "resolve.h"

#define SUGGESTIONS	3

/* What AMD's tables call an event, where no rule gives it. */
static const struct {
	const char *amd, *ours;
} event_aliases[] = {
	{ "ta_ta_busy", "ta_busy" },
	{ "wavefronts", "sq_waves" },
	{ "wrreq_stall", "mc_wrreq_stall" },
	{ "wrreq_stall", "ea_wrreq_stall" },
};

static const struct {
	const char *suffix, *opening;
} reductions[] = {
	{ "", "" }, { "_sum", "" }, { "_max", "max(" }, { "_min", "min(" }, { "_avr", "mean(" },
};

/* A mistake in what the user gave, with its place if that is in a file. */
void name_refuse(const struct name *name, const char *fmt, ...)
{
	char text[2 * TEXT_MAX];
	va_list args;

	va_start(args, fmt);
	vsnprintf(text, sizeof(text), fmt, args);
	va_end(args);
	make_printable(text);
	if (name->file)
		die_usage("%.160s:%d: %s", name->file, name->line, text);
	die_usage("%s", text);
}

struct definition {
	struct item *item;
	const struct gpu *gpu;
	bool incomplete;
};

static long double note_input(void *context, const char *name, enum reduction how)
{
	struct definition *d = context;
	struct item *item = d->item;
	struct input *input = item->input;

	item->uses_peak |= !strcmp(name, "peak");
	if (!strcmp(name, "peak") || !strcmp(name, "seconds") || !strcmp(name, "cus"))
		return 1;

	while (input < item->input + item->inputs && strcmp(input->name, name))
		input++;
	if (input == item->input + MAX_INPUTS)
		die("bug: too many events in '%s'", item->formula);
	if (input == item->input + item->inputs) {
		*input = (struct input){};
		put_text(input->name, NAME_LEN, "%s", name);
		d->incomplete |= !event_find(d->gpu, name, &input->event);
		item->inputs++;
	}
	input->each |= how == REDUCE_MAX || how == REDUCE_MIN;
	return 1;
}

/* Give an item its formula, which may be NULL, and find the events in it. */
void item_define(struct item *item, const struct gpu *gpu, const char *formula)
{
	struct definition d = { item, gpu };
	struct formula_names names = { note_input, &d };
	struct formula_result ignored;

	item->inputs = 0;
	put_text(item->formula, sizeof(item->formula), "%s", formula ?: "");
	if (formula)
		formula_evaluate(formula, &names, &ignored);
	if (d.incomplete)
		item->inputs = 0;
}

static void resolve_metric(struct item *item, const struct gpu *gpu, const struct metric *metric)
{
	item->unit = metric->unit;
	item->description = metric->description;
	item->inferred = metric->inferred & BIT(gpu->generation);
	item_define(item, gpu, metric->formula[gpu->generation]);

	/* soc24_enum.h gives gfx12 the request sizes of gfx11. */
	if (!item->inputs && !strcmp(gpu->select_map, "soc24"))
		item_define(item, gpu, metric->formula[GFX11]);
}

/* Returns whether any chip has the event; if this one does, the item has inputs. */
static bool try_event(struct item *item, const struct gpu *gpu, const char *name,
		      const char *opening)
{
	const struct event_info *info = event_info(gpu->generation, name);
	char formula[TEXT_MAX];
	struct event event;

	if (!event_find(gpu, name, &event))
		return event_info(GFX11, name) || event_info(GFX12, name);

	put_text(formula, sizeof(formula), "%s%s%s", opening, name, *opening ? ")" : "");
	item_define(item, gpu, formula);
	item->unit = info ? info->unit : "";
	item->description = info ? info->description : "";
	item->inferred = strstr(item->description, "(inferred");
	item->is_count = strcmp(opening, "mean(");
	return true;
}

static bool resolve_event(struct item *item, const struct gpu *gpu, const char *lower)
{
	bool known = false;

	if (starts_with(lower, "gl2c_") && !event_info(gpu->generation, lower))
		lower += strlen("gl2c_");

	for (int r = 0; r < ARRAY_SIZE(reductions) && !item->inputs; r++) {
		int length = strlen(lower) - strlen(reductions[r].suffix);
		char stem[NAME_LEN];

		if (length <= 0 || strcmp(lower + length, reductions[r].suffix))
			continue;
		put_text(stem, sizeof(stem), "%.*s", length, lower);
		known |= try_event(item, gpu, stem, reductions[r].opening);
		for (int a = 0; a < ARRAY_SIZE(event_aliases) && !item->inputs; a++)
			if (!strcmp(stem, event_aliases[a].amd))
				known |= try_event(item, gpu, event_aliases[a].ours,
						   reductions[r].opening);
	}
	return known;
}

static void lower_case(char *lower, const char *name)
{
	do {
		*lower++ = tolower((unsigned char)*name);
	} while (*name++);
}

/* Is @name one of the ways to write @event, on any chip? */
bool name_spells_event(const char *name, const char *event)
{
	char text[2 * NAME_LEN];

	if (!strncasecmp(name, "gl2c_", strlen("gl2c_")))
		name += strlen("gl2c_");
	for (int a = -1; a < ARRAY_SIZE(event_aliases); a++) {
		if (a >= 0 && strcmp(event_aliases[a].ours, event))
			continue;
		for (int r = 0; r < ARRAY_SIZE(reductions); r++) {
			put_text(text, sizeof(text), "%s%s", a < 0 ? event : event_aliases[a].amd,
				 reductions[r].suffix);
			if (!strcasecmp(text, name))
				return true;
		}
	}
	return false;
}

/* The ending of @name that says how to combine instances, such as "_sum"; or "". */
const char *name_reduction(const char *name)
{
	const char *ending = strrchr(name, '_');

	for (int r = 0; ending && r < ARRAY_SIZE(reductions); r++)
		if (!strcasecmp(ending, reductions[r].suffix))
			return ending;
	return "";
}

/* Does any chip have it?  A raw event's select is not checked. */
bool name_is_known(const char *name)
{
	const struct event_info *info;

	for (int id = 0; id < NR_BLOCKS; id++)
		if (!strncasecmp(name, block_names[id], strlen(block_names[id])) &&
		    name[strlen(block_names[id])] == ':')
			return true;
	for (enum generation generation = 0; generation < NR_GENERATIONS; generation++)
		for_each_event(info, generation)
			if (name_spells_event(name, info->name))
				return true;
	return metric_find(name) || !strcasecmp(name, "lost_ns");
}

/* Returns false for a name that means nothing on any chip. */
bool item_resolve(struct item *item, const struct gpu *gpu, const struct name *name)
{
	const struct metric *metric = metric_find(name->text);
	char lower[NAME_LEN];

	*item = (struct item){ .name = *name, .unit = "", .description = "" };
	if (metric) {
		resolve_metric(item, gpu, metric);
		return true;
	}
	lower_case(lower, name->text);
	return resolve_event(item, gpu, lower);
}

/* Levenshtein's distance, with a swap of neighbours as one step. */
static int distance(const char *a, const char *b)
{
	int rows = strlen(a), columns = strlen(b), d[NAME_LEN][NAME_LEN];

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
	char typed[NAME_LEN];
	int count;
	struct {
		const char *name;
		int cost;
	} best[SUGGESTIONS + 1];
};

static void consider(struct nearest *n, const char *typed, const char *name)
{
	int length = strlen(typed), cost, i;
	char lower[NAME_LEN];

	lower_case(lower, name);
	cost = distance(typed, lower);
	/* A part of a name is as good as a slip or two. */
	if (length > 2 && strstr(lower, typed))
		cost = min_u64(cost, 2);
	if (cost > 1 + length / 3)
		return;

	for (i = n->count; i && n->best[i - 1].cost > cost; i--)
		n->best[i] = n->best[i - 1];
	n->best[i].name = name;
	n->best[i].cost = cost;
	n->count = min_u64(n->count + 1, SUGGESTIONS);
}

/* List the nearest names, if any is near. */
void names_suggest(enum generation generation, const char *name, char *text, size_t size)
{
	const struct event_info *info;
	struct nearest n = {};
	char *stem = n.typed, *suffix;

	lower_case(n.typed, name);
	for (const struct metric *m = metrics; m->name; m++) {
		consider(&n, n.typed, m->name);
		for (int i = 0; i < ARRAY_SIZE(m->amd_names); i++)
			if (m->amd_names[i] && strcasecmp(m->amd_names[i], m->name))
				consider(&n, n.typed, m->amd_names[i]);
	}

	if (starts_with(stem, "gl2c_"))
		stem += strlen("gl2c_");
	suffix = strrchr(stem, '_');
	if (suffix && !strcmp(suffix, "_sum"))
		*suffix = '\0';
	for_each_event(info, generation)
		consider(&n, stem, info->name);

	*text = '\0';
	for (int i = 0; i < n.count; i++)
		add_text(text, size, "%s%s", i ? ", " : "", n.best[i].name);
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
	{ "*[*?]*", "to count a pattern's matches, give \"$(amdgpu-gl2 list --names PATTERN)\"" },
	{ "r[0-9]*([0-9a-f])", "a raw event is BLOCK:SELECT here, such as gl2c:0x92" },
};

static void advise(const struct gpu *gpu, const char *name, char *advice, size_t size)
{
	char near[TEXT_MAX];

	for (int i = 0; i < ARRAY_SIZE(foreign_forms); i++)
		if (!fnmatch(foreign_forms[i].pattern, name, FNM_EXTMATCH))
			return put_text(advice, size, "%s", foreign_forms[i].advice);
	if (cdna_hint(name, advice, size))
		return;
	names_suggest(gpu->generation, name, near, sizeof(near));
	put_text(advice, size, "%s%s", *near ? "the nearest are: " : "see 'amdgpu-gl2 list'", near);
}

static void __noreturn die_unknown(const struct gpu *gpu, const struct name *name)
{
	char advice[TEXT_MAX];

	if (!strcasecmp(name->text, "lost_ns"))
		name_refuse(name, "lost_ns is always watched and reported; leave it out");
	advise(gpu, name->text, advice, sizeof(advice));
	name_refuse(name, "no event or metric is called '%s'; %s", name->text, advice);
}

/* It is fatal if the user named something that none of these GPUs can count. */
void names_check(const struct names *names, const struct gpu *gpus, int count)
{
	for (const struct name *name = names->name; name < names->name + names->count; name++) {
		bool known = false, countable = name->optional;
		const struct gpu *gpu = gpus;
		struct item item;

		for (int i = count - 1; i >= 0 && !countable; i--) {
			if (!name_is_for(name, &gpus[i]))
				continue;
			gpu = &gpus[i];
			known |= item_resolve(&item, gpu, name);
			countable = item.inputs;
		}
		if (!countable && !known)
			die_unknown(gpu, name);
		if (!countable)
			name_refuse(name, "%s (select map %s) has no '%s'; see 'amdgpu-gl2 list'",
				    gpu->chip, gpu->select_map, name->text);
	}
}
