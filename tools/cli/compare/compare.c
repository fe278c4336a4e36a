// SPDX-License-Identifier: GPL-2.0
/* amdgpu-gl2 compare: set the results of two runs of stat --json side by side. */
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "options.h"
#include "output.h"
#include "warnings.h"

#define EXIT_RULE_FAILED	3
#define EXIT_RULE_UNDECIDED	4

static const char help[] =
"Usage: amdgpu-gl2 compare [OPTION...] BEFORE.json AFTER.json\n"
"Show how each value changed between two files of 'amdgpu-gl2 stat --json', and\n"
"whether that is more than noise.  That takes repeats: use stat -r 10, or append\n"
"runs to a file.  A file may be -, for standard input.\n"
"\n"
"      --fail-if RULE      exit with 3 if a change is past a limit, or with 4 if\n"
"                          that cannot be decided; may be repeated\n"
"                            'l2_hit_rate<-5%'     fell by over 5% of its value\n"
"                            'l2_hit_rate<-5pp'    by over 5 percentage points\n"
"                            'decode/miss>+1000'   in a region, rose by over 1000\n"
"      --gpu GPU,...       compare these only: N, a PCI address or a chip\n"
"      --lines WHAT        say if an older release's lines are runs or intervals\n"
"  -j, --json              print a line of JSON\n"
"      --csv               print a CSV row for each value\n"
"  -h, --help              print this\n";

enum { FAIL_IF = FIRST_LONG_OPTION, LINES, CSV };

static const struct option options[] = {
	{ "fail-if", required_argument, NULL, FAIL_IF },
	{ "gpu", required_argument, NULL, OPTION_GPU },
	{ "lines", required_argument, NULL, LINES },
	{ "json", no_argument, NULL, 'j' },
	{ "csv", no_argument, NULL, CSV },
	{ "help", no_argument, NULL, 'h' },
	{}
};

static const struct foreign_option foreign[] = {
	{ "o", "--output", "redirect its output with >" },
	{ "", "--threshold", "give a rule, such as --fail-if 'l2_hit_rate<-5%'" },
	{ "r", "--repeat", "give -r to stat, when you record each file" },
	{}
};

struct request {
	const char *path[NR_SIDES];
	struct gpu_choice gpus;
	enum unmarked unmarked;
	bool json, csv;
	int nr_rules;
	struct rule *rule;
};

static enum unmarked parse_lines(const char *word)
{
	if (!strcasecmp(word, "runs"))
		return UNMARKED_RUNS;
	if (!strcasecmp(word, "intervals"))
		return UNMARKED_INTERVALS;
	die_usage("--lines takes 'runs' or 'intervals', not '%.40s'", word);
}

static void take_files(struct request *request, int count, char **words)
{
	for (int i = 0; i < count && count > NR_SIDES; i++)
		if (strpbrk(words[i], "<>"))
			die_usage("'%.80s' needs a --fail-if of its own", words[i]);
	if (count != NR_SIDES)
		die_usage("compare takes two files, before and after, and was given %d%s", count,
			  count > NR_SIDES ? "; join each side's runs with cat" : "");
	if (!strcmp(words[BEFORE], "-") && !strcmp(words[AFTER], "-"))
		die_usage("only one of the files can be standard input");
	memcpy(request->path, words, sizeof(request->path));
}

/* Returns false if the help was asked for. */
static bool parse_options(struct request *request, int argc, char **argv)
{
	struct command_line line = { argc, argv, ":jh", options, foreign };
	int option;

	while ((option = next_option(&line)) >= 0) {
		switch (option) {
		case FAIL_IF:
			request->rule = grow_array(request->rule, request->nr_rules,
						   sizeof(*request->rule));
			rule_parse(&request->rule[request->nr_rules++], optarg);
			/* Rules add up, so the next does not override this one. */
			line.given[FAIL_IF] = NULL;
			break;
		case OPTION_GPU:
			option_gpus(&line, &request->gpus);
			break;
		case LINES:
			request->unmarked = parse_lines(optarg);
			break;
		case 'j':
			request->json = true;
			break;
		case CSV:
			request->csv = true;
			break;
		case 'h':
			fputs(help, stdout);
			return false;
		}
	}
	if (request->json && request->csv)
		die_usage("give either --json or --csv, not both");
	take_files(request, argc - optind, argv + optind);
	return true;
}

/* On standard error, so that a CI job's log has them wherever the comparison goes. */
static void tell_checks(const struct comparison *c, const struct checks *checks)
{
	for (const struct check *k = checks->check; k < checks->check + checks->count; k++) {
		char gpu[WORD_MAX] = "";

		if (k->pair && c->count > 1)
			format_to(gpu, sizeof(gpu), " on GPU %d", pair_gpu(k->pair)->number);
		complain("%s: '%s'%s: %s", outcome_names[k->outcome], k->rule->text, gpu,
			 k->reason);
	}
}

int compare_main(int argc, char **argv)
{
	static const int statuses[] = {
		[OUTCOME_PASSED] = EXIT_SUCCESS,
		[OUTCOME_UNDECIDED] = EXIT_RULE_UNDECIDED,
		[OUTCOME_FAILED] = EXIT_RULE_FAILED,
	};
	static struct comparison c;
	static struct request request;
	static struct checks checks;

	if (!parse_options(&request, argc, argv))
		return EXIT_SUCCESS;
	for (enum side side = 0; side < NR_SIDES; side++)
		results_read(&c.file[side], request.path[side], request.unmarked);
	comparison_make(&c, &request.gpus);
	warnings_find(&c);
	for (int i = 0; i < request.nr_rules; i++)
		checks_add_rule(&checks, &request.rule[i], &c);

	if (request.json)
		comparison_print_json(&c, &checks);
	else if (request.csv)
		comparison_print_csv(&c);
	else
		comparison_print(&c);
	flush_or_die(stdout, "the output");
	for (int i = 0; i < c.nr_warnings; i++)
		complain("warning: %s", c.warning[i]);
	tell_checks(&c, &checks);

	checks_free(&checks);
	comparison_free(&c);
	for (int i = 0; i < request.nr_rules; i++)
		rule_free(&request.rule[i]);
	free(request.rule);
	return statuses[checks.worst];
}
