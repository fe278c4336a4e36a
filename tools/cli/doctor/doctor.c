// SPDX-License-Identifier: GPL-2.0
/* amdgpu-gl2 doctor: check the path from the card to the counts.  It changes no setting. */
#include <glob.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "doctor.h"
#include "journal.h"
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
"      --no-load      start no load: count whatever the GPU is doing\n"
"  -h, --help         print this\n";

static struct doctor {
	bool json;
	FILE *text;		/* for people; or NULL */
	struct work work;
	struct journal journal;
	struct draft draft;
	struct json_object *system, *stops;
	int count, begun;
	struct exam exam[MAX_GPUS];
} doctor;

/* Returns false if all that was wanted is help. */
static bool parse_options(struct doctor *d, int argc, char **argv)
{
	enum { NO_LOAD = FIRST_LONG_OPTION };
	static const struct option options[] = {
		{ "json", no_argument, NULL, 'j' },
		{ "gpu", required_argument, NULL, OPTION_GPU },
		{ "no-load", no_argument, NULL, NO_LOAD },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	struct command_line line = { argc, argv, "+:jh", options };
	bool no_load = false;
	int option;

	while ((option = next_option(&line)) != -1) {
		if (option == 'j')
			d->json = true;
		else if (option == OPTION_GPU)
			option_gpus(&line, &d->work.choice);
		else if (option == NO_LOAD)
			no_load = true;
		else
			return false;
	}
	if (no_load && optind < argc)
		die_usage("give --no-load or a LOAD, not both");
	d->work.user.command = optind < argc ? argv + optind : NULL;
	d->work.own.wanted = !no_load && !d->work.user.command;
	return true;
}

static bool is_amd_gpu(const char *address)
{
	return read_number(0, PCI_DEVICES "/%s/vendor", address) == PCI_VENDOR_AMD &&
	       (read_number(0, PCI_DEVICES "/%s/class", address) >> 16 == PCI_CLASS_DISPLAY ||
		exists("/sys/bus/pci/drivers/amdgpu/%s", address));
}

/* Returns NULL if the card has no PMU. */
static const struct gpu *pmu_at(const char *address, const struct gpu *gpus, int count)
{
	while (count--)
		if (!strcmp(gpus[count].address, address))
			return &gpus[count];
	return NULL;
}

static void check_choice(const struct doctor *d, const char *word, const struct gpu *gpus, int pmus)
{
	for (const struct exam *exam = d->exam; exam < d->exam + d->count; exam++)
		if (choice_word_matches(word, exam->address, pmu_at(exam->address, gpus, pmus)))
			return;
	die("there is no AMD GPU '%.40s'; leave --gpu out to check them all", word);
}

/* With no card at all there is one exam, of no address. */
static void find_cards(struct doctor *d)
{
	static struct gpu gpus[MAX_GPUS];
	const struct gpu_choice *choice = &d->work.choice;
	int pmus = gpus_scan(gpus);
	bool any_supported = false;
	glob_t dirs = {};

	glob(PCI_DEVICES "/*", 0, NULL, &dirs);
	for (size_t i = 0; i < dirs.gl_pathc && d->count < MAX_GPUS; i++) {
		const char *address = strrchr(dirs.gl_pathv[i], '/') + 1;

		if (!is_amd_gpu(address) ||
		    !choice_has(choice, address, pmu_at(address, gpus, pmus)))
			continue;
		put_text(d->exam[d->count++].address, WORD_MAX, "%s", address);
		any_supported |= may_be_supported(address);
	}
	globfree(&dirs);

	for (int i = 0; i < choice->count; i++)
		check_choice(d, choice->word[i], gpus, pmus);
	d->count = d->count ?: 1;
	for (int i = 0; i < d->count; i++)
		d->exam[i].optional = any_supported;
}

/* The load's command line is left out, since paths have names in them. */
static void add_load_status(struct json_object *report, const struct user_load *load)
{
	char status[WORD_MAX];

	put_text(status, sizeof(status), "exited with %d", load->child.status);
	json_add_string(report, "load_status",
			!load->started ? NULL :
			load->cut_short && load->seen_working ? "ran to the end" :
			load->cut_short ? "cut short by doctor" :
			load->child.pid ? "running" : status);
}

/* The first exam in which the GPU itself failed, or NULL. */
static const struct exam *first_gpu_fault(const struct doctor *d)
{
	for (int i = 0; i < d->begun; i++)
		if (d->exam[i].gpu_fault)
			return &d->exam[i];
	return NULL;
}

static struct json_object *add_step(struct json_object *to, const char *key,
				    const struct exam *exam)
{
	struct json_object *o = json_add_object(to, key);

	json_add_string(o, "step", exam->step);
	json_add_string(o, "pci_address", *exam->address ? exam->address : NULL);
	return o;
}

/* @at is the exam that is under way, or NULL at the end.  @signal has interrupted it, or is 0. */
static struct json_object *make_report(const struct doctor *d, const struct exam *at, int signal)
{
	struct json_object *report = json_new(), *o;

	json_add_string(report, "version", VERSION);
	json_add_string(report, "verdict",
			at ? "unfinished" : verdict_name(overall_verdict(d->exam, d->count)));
	if (at) {
		o = add_step(report, "unfinished", at);
		json_add_real(o, "uptime_s", 1.0 * now_ns() / NSEC_PER_SEC);
		if (signal)
			json_add_integer(o, "signal", signal);
	}
	if (first_gpu_fault(d))
		add_step(report, "gpu_fault", first_gpu_fault(d));
	json_object_object_add(report, "system", json_object_get(d->system));
	add_load_status(report, &d->work.user);

	o = json_add_array(report, "gpus");
	for (int i = 0; i < d->begun; i++)
		exam_add_json(o, &d->exam[i]);
	log_add_json(report, "log");
	return report;
}

static void tell_of_problem(const struct doctor *d)
{
	fprintf(d->text ?: stderr, "No journal is kept, so a hang will leave no evidence: %s.\n",
		d->journal.problem);
}

/* Put the report on disk.  Unless it is the @last, it goes to standard output only as a draft. */
static void publish_report(struct doctor *d, const struct exam *at, int signal, bool last)
{
	struct json_object *report = make_report(d, at, signal);
	bool was_kept = !*d->journal.problem;

	/* A GPU that hangs may freeze the screen, and then nobody sees how this run ends. */
	journal_write(&d->journal, report, !at && !first_gpu_fault(d));
	if (was_kept && *d->journal.problem)
		tell_of_problem(d);

	json_add_string(report, "journal_problem", *d->journal.problem ? d->journal.problem : NULL);
	json_object_object_add(report, "stopped_runs", json_object_get(d->stops));
	if (d->json && !draft_write(&d->draft, report) && last) {
		json_print(stdout, json_object_get(report), true);
		putchar('\n');
	}
	json_object_put(report);
}

/* A step that took the machine down is left out once, or its report could never be had. */
static bool hung_last_time(const struct doctor *d, const struct exam *exam)
{
	const struct stop *last = &d->journal.last;

	/* Without a journal to note that it was left out, it would be left out for ever. */
	return last->restarted && last->signal != SIGINT && !*d->journal.problem && exam->checks &&
	       !strcmp(last->address, exam->address) && !strcmp(last->step, exam->step);
}

/**
 * exam_step() - note on disk what is about to be done, and all that has been found
 * @exam: the exam that is under way
 * @fmt: the step, in words that can follow "while"
 *
 * Return: false if the step must not be taken.
 */
bool exam_step(struct exam *exam, const char *fmt, ...)
{
	va_list args;

	if (exam->halted)
		return false;
	work_nap(exam->work, 0);
	va_start(args, fmt);
	vsnprintf(exam->step, sizeof(exam->step), fmt, args);
	va_end(args);

	if (hung_last_time(&doctor, exam)) {
		check_remedy(exam_record(exam, "last_run", WARNING,
					 "it never got past %s, so this run ends before that",
					 exam->step),
			     "attach the output of --json, which includes that run, to a bug report; another run will try the step again");
		exam->halted = true;
		return false;
	}
	note_hardware(exam);
	publish_report(&doctor, exam, 0, false);
	return true;
}

/* Whoever interrupts doctor may be doing so because the GPU hangs, so this is a stop too. */
void doctor_interrupted(int number)
{
	struct doctor *d = &doctor;
	const struct exam *exam = &d->exam[d->begun - 1];

	publish_report(d, exam, number, true);
	if (d->text)
		fprintf(d->text, "\nVerdict: unfinished: interrupted while %s\n", exam->step);
	fflush(NULL);
	work_stop(&d->work);
	exit(EXIT_SIGNALLED + number);
}

static void tell_of_last_run(FILE *out, const struct stop *last)
{
	fprintf(out, "The last run %s while %s", last->signal ? "was interrupted" : "stopped",
		*last->step ? last->step : "at a step that its journal does not show");
	if (*last->address)
		fprintf(out, ", on the GPU at %s", last->address);
	fprintf(out, ".\n%sWhat it had found is kept in %s, and --json includes it.\n\n",
		last->restarted ? "The machine has restarted since.  " : "", last->file);
	fflush(out);
}

static void open_records(struct doctor *d)
{
	/* With the report going to a file, the terminal is free for the checks. */
	if (!d->json)
		d->text = stdout;
	else if (isatty(STDERR_FILENO) && !isatty(STDOUT_FILENO))
		d->text = stderr;

	d->system = json_new();
	add_system_facts(d->system);
	draft_open(&d->draft);
	journal_open(&d->journal);
	d->stops = need(json_object_new_array());
	journal_add_stops(&d->journal, d->stops);

	if (*d->journal.last.file)
		tell_of_last_run(d->text ?: stderr, &d->journal.last);
	if (*d->journal.problem)
		tell_of_problem(d);
}

static void examine(struct doctor *d, struct exam *exam)
{
	exam->work = &d->work;
	exam->progress = d->text;
	exam->facts = json_new();
	exam->idle_active = NAN;
	exam->log_start = log_length();
	d->begun++;

	if (d->text && *exam->address) {
		fprintf(d->text, "%sGPU at %s\n", exam == d->exam ? "" : "\n", exam->address);
		fflush(d->text);
	}
	take_steps(exam);
	own_load_close(&d->work);
	note_hardware(exam);
	if (d->text)
		exam_print_advice(d->text, exam);
}

static void stop_work(void)
{
	work_stop(&doctor.work);
}

int doctor_main(int argc, char **argv)
{
	struct doctor *d = &doctor;
	char line[MAX_GPUS * TEXT_MAX];

	if (!parse_options(d, argc, argv)) {
		fputs(help, stdout);
		return EXIT_SUCCESS;
	}
	find_cards(d);
	/* This may wait for another doctor, so Ctrl-C must still have its usual effect. */
	open_records(d);
	d->work.signals = signals_open((const int[]){ SIGCHLD, SIGPIPE, 0 });
	before_dying = stop_work;
	for (int i = 0; i < d->count; i++)
		examine(d, &d->exam[i]);

	stop_work();
	publish_report(d, NULL, 0, true);
	summarize(line, sizeof(line), d->exam, d->count);
	if (d->text)
		fprintf(d->text, "\nVerdict: %s\n", line);
	return overall_verdict(d->exam, d->count) == FAILED ? EXIT_FAILURE : EXIT_SUCCESS;
}
