// SPDX-License-Identifier: GPL-2.0
/* amdgpu-gl2 list: search the metrics and events. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "metrics.h"
#include "names.h"

#define WIDTH	80
#define INDENT	6

static const char help[] =
"Usage: amdgpu-gl2 list [OPTION...] [PATTERN]\n"
"List the metrics and events of this machine's GPUs, or else of every chip.\n"
"PATTERN is part of a name or description, or a whole name with * and ? in it.\n"
"\n"
"      --gpu N|PCI  list what this GPU has\n"
"      --names      print only the names\n"
"  -h, --help       print this\n";

struct listing {
	const char *pattern;
	bool names_only;
	const struct gpu *gpu;		/* NULL to list all of a generation */
	enum generation generation;
	const char *heading;		/* yet to be printed */
	int found;
};

static bool is_glob(const char *pattern)
{
	return strpbrk(pattern, "*?[");
}

static bool name_matches(const struct listing *l, const char *name)
{
	if (!name)
		return false;
	if (is_glob(l->pattern))
		return !fnmatch(l->pattern, name, FNM_CASEFOLD);
	return strcasestr(name, l->pattern);
}

static bool matches(const struct listing *l, const char *name, const char *description)
{
	return name_matches(l, name) || strcasestr(description, l->pattern);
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
		printf("%s%s of %s:\n", l->found > 1 ? "\n" : "", l->heading,
		       l->gpu ? l->gpu->chip : generation_names[l->generation]);
	l->heading = NULL;
	printf("  %s  [%s]\n", name, notes);
	print_wrapped("", description);
	return true;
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

	if (l->gpu && !event_find(l->gpu, info->name, &event))
		return;

	put_text(notes, sizeof(notes), "%s", block_names[info->block]);
	if (l->gpu && CONFIG_BLOCK(event.config) != BLOCK_COMPUTED)
		add_text(notes, sizeof(notes), ":%d", CONFIG_SELECT(event.config));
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
		if (matches(l, m->name, m->description) || name_matches(l, m->amd_names[0]) ||
		    name_matches(l, m->amd_names[1]))
			list_metric(l, m);

	l->heading = "Events";
	for_each_event(info, l->generation)
		if (matches(l, info->name, info->description) ||
		    name_spells_event(l->pattern, info->name))
			list_event(l, info);
}

static bool same_chip_before(const struct gpu *gpus, int n)
{
	for (int i = 0; i < n; i++)
		if (!strcmp(gpus[i].chip, gpus[n].chip))
			return true;
	return false;
}

static void __noreturn die_unmatched(const struct listing *l)
{
	char name[NAME_LEN], near[TEXT_MAX];

	put_text(name, sizeof(name), "%s", l->pattern);
	names_suggest(l->generation, name, near, sizeof(near));
	if (*near)
		die("nothing matches '%s'; the nearest are: %s", name, near);
	die("nothing matches '%s'; try a shorter pattern", name);
}

int list_main(int argc, char **argv)
{
	enum { GPU = FIRST_LONG_OPTION, NAMES };
	static const struct option options[] = {
		{ "gpu", required_argument, NULL, GPU },
		{ "names", no_argument, NULL, NAMES },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	static struct gpu gpus[MAX_GPUS];
	const char *choice = NULL;
	struct listing l = {};
	int option, count;

	while ((option = next_option(argc, argv, ":h", options)) != -1) {
		if (option == 'h') {
			fputs(help, stdout);
			return EXIT_SUCCESS;
		}
		if (option == GPU)
			choice = optarg;
		l.names_only |= option == NAMES;
	}
	if (argc - optind > 1)
		die_usage("list takes one pattern; put quotes around it");
	l.pattern = argv[optind] ?: "";

	count = choice ? gpus_choose(gpus, choice) : gpus_scan(gpus);
	for (int i = 0; i < (count ?: NR_GENERATIONS); i++) {
		l.gpu = count ? &gpus[i] : NULL;
		l.generation = count ? gpus[i].generation : (enum generation)i;
		if (!count || !same_chip_before(gpus, i))
			list_all(&l);
	}
	if (!l.found)
		die_unmatched(&l);
	return EXIT_SUCCESS;
}
