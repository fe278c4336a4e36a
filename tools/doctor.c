// SPDX-License-Identifier: GPL-2.0
/* amdgpu-gl2 doctor: check the path from the card to the counts.  It changes no setting. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "doctor.h"

#define PCI_VENDOR_AMD		0x1002
#define PCI_CLASS_DISPLAY	0x03

static const char help[] =
"Usage: amdgpu-gl2 doctor [OPTION...] [-- LOAD...]\n"
"Check each step from the card to the counts, and give the remedy for the first\n"
"that fails.  Some need a busy GPU: LOAD is run meanwhile, and ended afterwards.\n"
"\n"
"      --json       print a report for a bug, with no host or user name in it\n"
"      --gpu N|PCI  check this GPU only\n"
"  -h, --help       print this\n";

struct doctor {
	bool json;
	const char *choice;
	struct load load;
	int count;
	struct exam exam[MAX_GPUS];
};

/* Returns false if all that was wanted is help. */
static bool parse_options(struct doctor *d, int argc, char **argv)
{
	enum { JSON = FIRST_LONG_OPTION, GPU };
	static const struct option options[] = {
		{ "json", no_argument, NULL, JSON },
		{ "gpu", required_argument, NULL, GPU },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	int option;

	while ((option = next_option(argc, argv, "+:h", options)) != -1) {
		if (option == JSON)
			d->json = true;
		else if (option == GPU)
			d->choice = optarg;
		else
			return false;
	}
	d->load.choice = d->choice;
	d->load.command = optind < argc ? argv + optind : NULL;
	return true;
}

static bool is_amd_gpu(const char *address)
{
	return read_number(0, PCI_DEVICES "/%s/vendor", address) == PCI_VENDOR_AMD &&
	       (read_number(0, PCI_DEVICES "/%s/class", address) >> 16 == PCI_CLASS_DISPLAY ||
		exists("/sys/bus/pci/drivers/amdgpu/%s", address));
}

/* With no card at all there is one exam, of no address. */
static void find_cards(struct doctor *d)
{
	static struct gpu gpus[MAX_GPUS];
	const char *choice = d->choice;
	glob_t dirs = {};

	for (int i = choice ? gpus_scan(gpus) - 1 : -1; i >= 0; i--)
		if (gpu_matches(&gpus[i], d->choice))
			choice = gpus[i].address;

	glob(PCI_DEVICES "/*", 0, NULL, &dirs);
	for (size_t i = 0; i < dirs.gl_pathc && d->count < MAX_GPUS; i++) {
		const char *address = strrchr(dirs.gl_pathv[i], '/') + 1;

		if (is_amd_gpu(address) && (!choice || address_matches(address, choice)))
			put_text(d->exam[d->count++].address, WORD_MAX, "%s", address);
	}
	globfree(&dirs);

	if (!d->count && choice)
		die("there is no AMD GPU '%.40s'; leave --gpu out to check them all", choice);
	d->count = d->count ?: 1;
}

static void examine(struct doctor *d, struct exam *exam)
{
	exam->load = &d->load;
	exam->progress = d->json ? NULL : stdout;
	exam->facts = json_new();

	if (!d->json && *exam->address)
		printf("%sGPU at %s\n", exam == d->exam ? "" : "\n", exam->address);
	if (check_setup(exam)) {
		check_counters(exam);
		load_check(exam);
	}
	if (!d->json)
		exam_print_advice(stdout, exam);
}

/* An older GPU beside a supported one, as in many a CPU, is nothing to fix. */
static enum verdict overall_verdict(const struct doctor *d)
{
	enum verdict worst = PASSED;
	int supported = 0;

	for (const struct exam *exam = d->exam; exam < d->exam + d->count; exam++) {
		if (exam->check[0].verdict == FAILED)
			continue;
		supported++;
		if (exam_worst(exam)->verdict > worst)
			worst = exam_worst(exam)->verdict;
	}
	return supported ? worst : FAILED;
}

/* The load's command line is left out, since paths have names in them. */
static void print_json(struct doctor *d, bool load_outlasted)
{
	struct json_object *report = json_new(), *gpus;
	char status[WORD_MAX];

	json_add_string(report, "version", VERSION);
	json_add_string(report, "verdict", verdict_name(overall_verdict(d)));
	add_system_facts(json_add_object(report, "system"));
	put_text(status, sizeof(status), "exited with %d", d->load.child.status);
	json_add_string(report, "load_status",
			!d->load.started ? NULL : load_outlasted ? "ran to the end" : status);

	gpus = json_add_array(report, "gpus");
	for (int i = 0; i < d->count; i++)
		exam_add_json(gpus, &d->exam[i]);
	json_print(stdout, report, true);
	putchar('\n');
}

static struct doctor doctor;

static void stop_load(void)
{
	load_stop(&doctor.load);
}

int doctor_main(int argc, char **argv)
{
	struct doctor *d = &doctor;
	bool load_outlasted;

	if (!parse_options(d, argc, argv)) {
		fputs(help, stdout);
		return EXIT_SUCCESS;
	}
	d->load.signals = signals_open((const int[]){ SIGCHLD, SIGPIPE, 0 });
	before_dying = stop_load;
	find_cards(d);
	for (int i = 0; i < d->count; i++)
		examine(d, &d->exam[i]);

	load_outlasted = d->load.child.pid;
	stop_load();
	if (d->json)
		print_json(d, load_outlasted);
	return overall_verdict(d) == FAILED ? EXIT_FAILURE : EXIT_SUCCESS;
}
