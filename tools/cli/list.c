// SPDX-License-Identifier: GPL-2.0
/* amdgpu-gl2 list: search the metrics and events. */
#include <stdlib.h>
#include <string.h>

#include "cdna.h"
#include "commands.h"
#include "json.h"
#include "options.h"
#include "search.h"

#define WIDTH	80
#define INDENT	6

static const char help[] =
"Usage: amdgpu-gl2 list [OPTION...] [PATTERN...]\n"
"List the metrics and events of this machine's GPUs, or else of every chip.\n"
"PATTERN is part of a name or description, or a whole name with * and ? in it.\n"
"\n"
"      --gpu GPU,...  list what these have: N, a PCI address or cardN\n"
"      --names        print only the names\n"
"  -j, --json         print a JSON array\n"
"  -h, --help         print this\n";

struct listing {
	struct search search;
	bool names_only;
	struct json_object *json;	/* the array of --json; or NULL */
	const struct gpu *gpu;		/* NULL to list all of a generation */
	enum generation generation;
	const char *heading;		/* yet to be printed */
	int found;
};

static const char *chip_of(const struct listing *l)
{
	return l->gpu ? l->gpu->chip : generation_names[l->generation];
}

static void print_wrapped(const char *lead, const char *text)
{
	while (*text) {
		int length = wrap_length(text, WIDTH - INDENT - strlen(lead));

		printf("%*s%s%.*s\n", INDENT, "", lead, length, text);
		text += length + strspn(text + length, " ");
		lead = *lead ? "  " : "";
	}
}

/* Returns false if the name is all that is wanted. */
static bool print_entry(struct listing *l, const char *name, const char *notes,
			const char *description)
{
	l->found++;
	if (l->names_only) {
		puts(name);
		return false;
	}
	if (l->heading)
		printf("%s%s of %s:\n", l->found > 1 ? "\n" : "", l->heading, chip_of(l));
	l->heading = NULL;
	printf("  %s  [%s]\n", name, notes);
	print_wrapped("", description);
	return true;
}

static struct json_object *add_entry(struct listing *l, const char *type, const char *name,
				     const char *unit, const char *description)
{
	struct json_object *o = json_add_object(l->json, NULL);

	l->found++;
	json_add_string(o, "name", name);
	json_add_string(o, "type", type);
	json_add_string(o, "chip", chip_of(l));
	json_add_string(o, "unit", unit);
	json_add_string(o, "description", description);
	return o;
}

static void add_metric(struct listing *l, const struct metric *m, const char *formula)
{
	struct json_object *o = add_entry(l, "metric", m->name, m->unit, m->description);

	json_add_string(o, "formula", formula);
	json_add_bool(o, "inferred", m->inferred & BIT(l->generation));
	o = json_add_array(o, "amd_names");
	for (int i = 0; i < ARRAY_SIZE(m->amd_names) && m->amd_names[i]; i++)
		json_add_string(o, NULL, m->amd_names[i]);
}

/* @select is negative if the event is computed, or there is no GPU to ask. */
static void add_event(struct listing *l, const struct event_info *info, int select)
{
	struct json_object *o = add_entry(l, "event", info->name, info->unit, info->description);

	json_add_string(o, "block", block_names[info->block]);
	if (select < 0)
		json_add_string(o, "select", NULL);
	else
		json_add_integer(o, "select", select);
}

static void list_metric(struct listing *l, const struct metric *m)
{
	const char *formula = m->formula[l->generation];
	char notes[TEXT_MAX];
	struct name name = {};
	struct item item;

	if (l->gpu) {
		put_text(name.text, NAME_LEN, "%s", m->name);
		item_resolve(&item, l->gpu, &name);
		formula = item.inputs ? item.formula : NULL;
	}
	if (!formula)
		return;
	if (l->json)
		return add_metric(l, m, formula);

	put_text(notes, sizeof(notes), "%s%s", m->unit,
		 m->inferred & BIT(l->generation) ? ", inferred" : "");
	for (int i = 0; i < ARRAY_SIZE(m->amd_names) && m->amd_names[i]; i++)
		add_text(notes, sizeof(notes), i ? " or %s" : ", AMD's %s", m->amd_names[i]);
	if (print_entry(l, m->name, notes, m->description))
		print_wrapped("= ", formula);
}

static void list_event(struct listing *l, const struct event_info *info)
{
	char notes[TEXT_MAX];
	struct event event;
	int select = -1;

	if (l->gpu && !event_find(l->gpu, info->name, &event))
		return;
	if (l->gpu && CONFIG_BLOCK(event.config) != BLOCK_COMPUTED)
		select = CONFIG_SELECT(event.config);
	if (l->json)
		return add_event(l, info, select);

	put_text(notes, sizeof(notes), "%s", block_names[info->block]);
	if (select >= 0)
		add_text(notes, sizeof(notes), ":%d", select);
	if (!l->gpu && info->select[0] == ABSENT)
		add_text(notes, sizeof(notes), ", %s only",
			 l->generation == GFX11 ? "gfx1151" : "soc24 map");
	if (*info->unit)
		add_text(notes, sizeof(notes), ", %s", info->unit);
	print_entry(l, info->name, notes, info->description);
}

static void list_all(struct listing *l)
{
	const struct event_info *info;

	l->heading = "Metrics";
	for (const struct metric *m = metrics; m->name; m++)
		if (search_has_metric(&l->search, m))
			list_metric(l, m);

	l->heading = "Events";
	for_each_event(info, l->generation)
		if (search_has_event(&l->search, info))
			list_event(l, info);
}

static bool same_chip_before(const struct gpu *gpus, int n)
{
	for (int i = 0; i < n; i++)
		if (!strcmp(gpus[i].chip, gpus[n].chip))
			return true;
	return false;
}

/* With no GPU, each generation stands for its chips. */
static void list_chips(struct listing *l, const struct gpu *gpus, int count)
{
	for (int i = 0; i < (count ?: NR_GENERATIONS); i++) {
		l->gpu = count ? &gpus[i] : NULL;
		l->generation = count ? gpus[i].generation : (enum generation)i;
		if (!count || !same_chip_before(gpus, i))
			list_all(l);
	}
}

/* Returns whether there was one. */
static bool hint_at_twins(const struct names *words)
{
	char hint[TEXT_MAX];
	bool any = false;

	for (const struct name *word = words->name; word < words->name + words->count; word++) {
		if (!cdna_hint(word->text, hint, sizeof(hint)))
			continue;
		complain("nothing matches '%s'; %s", word->text, hint);
		any = true;
	}
	return any;
}

static void __noreturn die_unmatched(const struct listing *l)
{
	char name[NAME_LEN], near[TEXT_MAX];

	put_text(name, sizeof(name), "%s", l->search.phrase);
	names_suggest(l->generation, name, near, sizeof(near));
	if (strstr(name, ".*"))
		die("nothing matches '%s'; a pattern is a shell's, so write * for .*", name);
	if (*near)
		die("nothing matches '%s'; the nearest are: %s", name, near);
	die("nothing matches '%s'; try a shorter pattern", name);
}

/* Returns false if all that was wanted is help. */
static bool parse_options(struct listing *l, struct gpu_choice *choice, int argc, char **argv)
{
	enum { NAMES = FIRST_LONG_OPTION };
	static const struct option options[] = {
		{ "gpu", required_argument, NULL, OPTION_GPU },
		{ "names", no_argument, NULL, NAMES },
		{ "json", no_argument, NULL, 'j' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	struct command_line line = { argc, argv, ":jh", options };
	int option;

	while ((option = next_option(&line)) != -1) {
		/* A number after the GPU is a pattern. */
		if (option == OPTION_GPU)
			choice_add(choice, optarg);
		else if (option == NAMES)
			l->names_only = true;
		else if (option == 'j')
			l->json = l->json ?: need(json_object_new_array());
		else
			return false;
	}
	if (l->json && l->names_only)
		die_usage("give either --json or --names, not both");
	search_init(&l->search, argv + optind);
	return true;
}

int list_main(int argc, char **argv)
{
	static struct gpu gpus[MAX_GPUS];
	static struct gpu_choice choice;
	static struct listing l;
	bool hinted;
	int count;

	if (!parse_options(&l, &choice, argc, argv)) {
		fputs(help, stdout);
		return EXIT_SUCCESS;
	}
	count = choice.count ? gpus_choose(gpus, &choice) : gpus_scan(gpus);
	do {
		list_chips(&l, gpus, count);
	} while (!l.found && search_widen(&l.search));

	hinted = hint_at_twins(&l.search.words);
	if (!l.found && !hinted)
		die_unmatched(&l);
	if (l.found && l.json) {
		json_print(stdout, l.json, true);
		putchar('\n');
	}
	return l.found ? EXIT_SUCCESS : EXIT_FAILURE;
}
