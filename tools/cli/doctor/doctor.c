// SPDX-License-Identifier: GPL-2.0
/* amdgpu-gl2 doctor: check the path from the card to the counts, and change no setting. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "doctor.h"
#include "options.h"

#define PCI_VENDOR_AMD		0x1002
#define PCI_CLASS_DISPLAY	0x03

static const char help[] =
"Usage: amdgpu-gl2 doctor [OPTION...] [-- LOAD...]\n"
"Check each step from the card to the counts, and give the remedy for the first\n"
"that fails.  A built-in Vulkan load of known size shows whether the counts are\n"
"true.  LOAD is run in its place, and ended afterwards.  If a run hangs, the next\n"
"says at which step.\n"
"\n"
"  -j, --json         print a report for a bug, with no host or user name in it\n"
"      --gpu GPU,...  check these only: N, a PCI address or cardN\n"
"      --blocks BLOCK,...\n"
"                     check only these, besides the eight main blocks; or none\n"
"      --no-load      start no load: count whatever the GPU is doing\n"
"  -h, --help         print this\n";

struct doctor_options {
	bool json, no_load;
	struct gpu_choice choice;
	u64 blocks;	/* 0 for all */
	char **command;
};

/* The chosen AMD GPUs on the PCI bus, with or without a PMU. */
struct cards {
	int count;
	char address[MAX_GPUS][WORD_MAX];
	bool any_supported;
};

static struct work work;

/* Returns a mask that is never 0, since the main blocks are always in it. */
static u64 parse_blocks(const char *list)
{
	static const char separators[] = ", \t\r\n";
	u64 blocks = BIT(NR_MAIN_BLOCKS) - 1;
	char word[WORD_MAX];

	list += strspn(list, separators);
	if (!*list)
		die_usage("--blocks is empty; name blocks, such as cb,db, or give none");
	for (size_t length; *list; list += length + strspn(list + length, separators)) {
		int block = 0;

		length = strcspn(list, separators);
		format_to(word, sizeof(word), "%.*s", (int)length, list);
		while (gl2_block_name(block) && strcasecmp(gl2_block_name(block), word))
			block++;
		if (gl2_block_name(block))
			blocks |= BIT(block);
		else if (strcasecmp(word, "none"))
			die_usage("there is no block '%s'; the PMU's caps directory names them",
				  word);
	}
	return blocks;
}

/* Returns false if all that was wanted is help. */
static bool parse_options(struct doctor_options *opt, int argc, char **argv)
{
	enum { NO_LOAD = FIRST_LONG_OPTION };
	static const struct option options[] = {
		{ "json", no_argument, NULL, 'j' },
		{ "gpu", required_argument, NULL, OPTION_GPU },
		{ "blocks", required_argument, NULL, OPTION_BLOCKS },
		{ "no-load", no_argument, NULL, NO_LOAD },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	struct command_line line = { argc, argv, "+:jh", options };
	int option;

	while ((option = next_option(&line)) != -1) {
		if (option == 'j')
			opt->json = true;
		else if (option == OPTION_GPU)
			option_gpus(&line, &opt->choice);
		else if (option == OPTION_BLOCKS)
			opt->blocks |= parse_blocks(optarg);
		else if (option == NO_LOAD)
			opt->no_load = true;
		else
			return false;
	}
	if (opt->no_load && optind < argc)
		die_usage("give --no-load or a LOAD, not both");
	opt->command = optind < argc ? argv + optind : NULL;
	return true;
}

static bool is_amd_gpu(const char *address)
{
	return read_number(0, PCI_DEVICES "/%s/vendor", address) == PCI_VENDOR_AMD &&
	       (read_number(0, PCI_DEVICES "/%s/class", address) >> 16 == PCI_CLASS_DISPLAY ||
		exists("/sys/bus/pci/drivers/amdgpu/%s", address));
}

/* Returns NULL if the card has no PMU. */
static const struct gl2_gpu *pmu_at(const char *address, const struct gpus *gpus)
{
	for (int i = gpus->count - 1; i >= 0; i--)
		if (!strcmp(gl2_gpu_pci_address(gpus->gpu[i]), address))
			return gpus->gpu[i];
	return NULL;
}

static void check_choice(const struct cards *cards, const char *word, const struct gpus *gpus)
{
	for (int i = 0; i < cards->count; i++)
		if (choice_word_matches(word, cards->address[i], pmu_at(cards->address[i], gpus)))
			return;
	die("there is no AMD GPU '%.40s'; leave --gpu out to check them all", word);
}

/* A machine with no card gets one with an empty address, whose first check fails. */
static void find_cards(struct cards *cards, const struct gpu_choice *choice)
{
	static struct gpus gpus;
	glob_t dirs = {};

	gpus_scan(&gpus);
	glob(PCI_DEVICES "/*", 0, NULL, &dirs);
	for (size_t i = 0; i < dirs.gl_pathc && cards->count < MAX_GPUS; i++) {
		const char *address = strrchr(dirs.gl_pathv[i], '/') + 1;

		if (!is_amd_gpu(address) || !choice_has(choice, address, pmu_at(address, &gpus)))
			continue;
		format_to(cards->address[cards->count++], WORD_MAX, "%s", address);
		cards->any_supported |= may_be_supported(address);
	}
	globfree(&dirs);

	for (int i = 0; i < choice->count; i++)
		check_choice(cards, choice->word[i], &gpus);
	gpus_close(&gpus);
	cards->count = cards->count ?: 1;
}

static void check_card(struct report *report)
{
	take_steps(report);
	own_load_close(report->work);
	note_hardware(report);
	if (report->out)
		report_print_advice(report->out, report);
}

static void stop_work(void)
{
	work_stop(&work);
}

int doctor_main(int argc, char **argv)
{
	static struct doctor_options opt;
	static struct cards cards;
	static struct run run;

	if (!parse_options(&opt, argc, argv)) {
		fputs(help, stdout);
		return EXIT_SUCCESS;
	}
	find_cards(&cards, &opt.choice);
	/* run_open() may wait for another doctor, so Ctrl-C must still have its usual effect. */
	run_open(&run, opt.json, &work.user);
	work_init(&work, &run, &opt.choice, opt.blocks ?: ~0ULL, opt.command, opt.no_load);
	before_dying = stop_work;
	for (int i = 0; i < cards.count; i++)
		check_card(run_next_card(&run, cards.address[i], cards.any_supported, &work));

	stop_work();
	return run_finish(&run) == FAILED ? EXIT_FAILURE : EXIT_SUCCESS;
}
