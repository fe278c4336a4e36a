// SPDX-License-Identifier: GPL-2.0
/* amdgpu-gl2 list: search the metrics and events. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "cdna.h"
#include "commands.h"
#include "json.h"
#include "options.h"
#include "search.h"
#include "suggest.h"

#define WIDTH	80
#define INDENT	6

static const char help[] =
"Usage: amdgpu-gl2 list [OPTION...] [PATTERN...]\n"
"List the metrics and events of this machine's GPUs, or else of every chip.\n"
"PATTERN is part of a name or description, or a whole name with * and ? in it.\n"
"A group's name lists its metrics too, and 'groups' lists the groups.\n"
"\n"
"      --gpu GPU,...  list what these have: N, a PCI address or cardN\n"
"      --names        print only the names\n"
"  -j, --json         print a JSON array\n"
"  -h, --help         print this\n";

struct listing {
	struct search search;
	bool names_only;
	struct json_object *json;	/* the array of --json; or NULL */
	const char *chip;		/* or the generation, if all its chips are listed */
	const char *generation;
	const char *heading;		/* the last one that was printed for @chip */
	int found;
};

static void print_wrapped(const char *lead, const char *text)
{
	while (*text) {
		int length = wrap_length(text, WIDTH - INDENT - strlen(lead));

		printf("%*s%s%.*s\n", INDENT, "", lead, length, text);
		text += length + strspn(text + length, " ");
		lead = *lead ? "  " : "";
	}
}

static void print_entry(struct listing *l, const struct gl2_entry *entry)
{
	const char *heading = entry->formula ? "Metrics" : "Events";

	if (strcmp(heading, l->heading))
		printf("%s%s of %s:\n", l->found ? "\n" : "", heading, l->chip);
	l->heading = heading;

	printf("  %s  [%s", entry->name, entry->formula ? entry->unit : entry->block);
	if (entry->group)
		printf(", -M %s", entry->group);
	if (entry->formula && entry->inferred)
		fputs(", inferred", stdout);
	for (int i = 0; i < ARRAY_SIZE(entry->amd_names) && entry->amd_names[i]; i++)
		printf(i ? " or %s" : ", AMD's %s", entry->amd_names[i]);
	if (entry->select >= 0)
		printf(":%d", entry->select);
	if (entry->only_on)
		printf(", %s only", entry->only_on);
	if (!entry->formula && *entry->unit)
		printf(", %s", entry->unit);
	puts("]");

	print_wrapped("", entry->description);
	print_wrapped("= ", entry->formula ?: "");
}

static void add_entry(struct listing *l, const struct gl2_entry *entry)
{
	struct json_object *o = json_add_object(l->json, NULL);

	json_add_string(o, "name", entry->name);
	json_add_string(o, "type", entry->formula ? "metric" : "event");
	json_add_string(o, "chip", l->chip);
	json_add_string(o, "unit", entry->unit);
	json_add_string(o, "description", entry->description);
	if (entry->formula) {
		json_add_string(o, "formula", entry->formula);
		json_add_bool(o, "inferred", entry->inferred);
		json_add_string(o, "group", entry->group);
		json_add_string(o, "section", entry->section);
		o = json_add_array(o, "amd_names");
		for (int i = 0; i < ARRAY_SIZE(entry->amd_names) && entry->amd_names[i]; i++)
			json_add_string(o, NULL, entry->amd_names[i]);
		return;
	}

	json_add_string(o, "block", entry->block);
	if (entry->select < 0)
		json_add_string(o, "select", NULL);
	else
		json_add_integer(o, "select", entry->select);
}

static void list_entry(const struct gl2_entry *entry, void *arg)
{
	struct listing *l = arg;

	if (!search_has(&l->search, entry))
		return;
	if (l->json)
		add_entry(l, entry);
	else if (l->names_only)
		puts(entry->name);
	else
		print_entry(l, entry);
	l->found++;
}

static bool same_chip_before(const struct gpus *gpus, int n)
{
	for (int i = 0; i < n; i++)
		if (!strcmp(gl2_gpu_chip(gpus->gpu[i]), gl2_gpu_chip(gpus->gpu[n])))
			return true;
	return false;
}

static void begin_chip(struct listing *l, const char *chip, const char *generation)
{
	l->chip = chip;
	l->generation = generation;
	l->heading = "";
}

/* With no GPU, each generation stands for its chips. */
static void list_chips(struct listing *l, const struct gpus *gpus)
{
	for (int i = 0; i < gpus->count; i++) {
		const struct gl2_gpu *gpu = gpus->gpu[i];
		int err;

		begin_chip(l, gl2_gpu_chip(gpu), gl2_gpu_generation(gpu));
		err = same_chip_before(gpus, i) ? 0 : gl2_gpu_list(gpu, list_entry, l);
		if (err)
			die("cannot list the events of %s: %s", gl2_gpu_pci_address(gpu),
			    strerror(-err));
	}
	for (int i = 0; !gpus->count && gl2_generation_name(i); i++) {
		begin_chip(l, gl2_generation_name(i), gl2_generation_name(i));
		gl2_generation_list(l->generation, list_entry, l);
	}
}

static void print_groups(void)
{
	puts("Groups of metrics, for stat -M:");
	for (int i = 0; gl2_group_name(i); i++)
		printf("  %-12s%s\n", gl2_group_name(i), gl2_group_description(i));
}

/* perf's word is "metricgroups". */
static bool asks_for_groups(const char *phrase)
{
	return !fnmatch("?(metric?([ _-]))group?(s)", phrase, FNM_EXTMATCH | FNM_CASEFOLD);
}

/* Say what RDNA has for each of CDNA's names.  Returns whether there was any. */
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
	char name[GL2_NAME_SIZE], near[TEXT_MAX];

	format_to(name, sizeof(name), "%s", l->search.phrase);
	suggest_names(l->generation, name, near);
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
			l->json = l->json ?: alloc_or_die(json_object_new_array());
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
	static struct gpus gpus;
	static struct gpu_choice choice;
	static struct listing l;
	bool hinted;

	if (!parse_options(&l, &choice, argc, argv)) {
		fputs(help, stdout);
		return EXIT_SUCCESS;
	}
	if (!l.json && !l.names_only && asks_for_groups(l.search.phrase)) {
		print_groups();
		return EXIT_SUCCESS;
	}
	if (choice.count)
		gpus_choose(&gpus, &choice);
	else
		gpus_scan(&gpus);
	if (!l.json && !l.names_only && !*l.search.phrase) {
		print_groups();
		putchar('\n');
	}
	do {
		list_chips(&l, &gpus);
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
