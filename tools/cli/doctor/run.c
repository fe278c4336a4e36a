// SPDX-License-Identifier: GPL-2.0
/* One run of doctor: the reports on all cards, and where they are kept and printed. */
#include <string.h>
#include <unistd.h>

#include "doctor.h"

/* The load's command line is left out, since paths have names in them. */
static void add_load_status(struct json_object *root, const struct user_load *load)
{
	char status[WORD_MAX];

	format_to(status, sizeof(status), "exited with %d", load->child.status);
	json_add_string(root, "load_status",
			!load->started ? NULL :
			load->cut_short && load->seen_working ? "ran to the end" :
			load->cut_short ? "cut short by doctor" :
			load->child.pid ? "running" : status);
}

/* The first card whose GPU itself failed, or NULL. */
static const struct report *first_gpu_fault(const struct run *run)
{
	for (int i = 0; i < run->begun; i++)
		if (run->report[i].progress == GPU_FAULT)
			return &run->report[i];
	return NULL;
}

static struct json_object *add_step(struct json_object *to, const char *key,
				    const struct report *report)
{
	struct json_object *o = json_add_object(to, key);

	json_add_string(o, "step", report->step);
	json_add_string(o, "check", *report->subject ? report->subject : NULL);
	json_add_string(o, "pci_address", *report->address ? report->address : NULL);
	return o;
}

static void add_card(struct json_object *array, const struct report *report)
{
	add_questions(json_add_object(report_add_json(array, report), "questions"), report);
}

/* @at is the card being checked, or NULL at the end.  @signal has interrupted doctor, or is 0. */
static struct json_object *make_json(const struct run *run, const struct report *at, int signal)
{
	struct json_object *root = json_new(), *o;

	json_add_string(root, "version", VERSION);
	json_add_string(root, "verdict",
			at ? "unfinished" : verdict_name(overall_verdict(run->report, run->begun)));
	if (at) {
		o = add_step(root, "unfinished", at);
		json_add_real(o, "uptime_s", 1.0 * now_ns() / NSEC_PER_SEC);
		if (signal)
			json_add_integer(o, "signal", signal);
	}
	if (first_gpu_fault(run))
		add_step(root, "gpu_fault", first_gpu_fault(run));
	json_object_object_add(root, "system", json_object_get(run->system));
	add_load_status(root, run->load);

	o = json_add_array(root, "gpus");
	for (int i = 0; i < run->begun; i++)
		add_card(o, &run->report[i]);
	log_add_json(root, "log");
	return root;
}

static void tell_of_problem(const struct run *run)
{
	fprintf(run->text ?: stderr, "No journal is kept, so a hang will leave no evidence: %s.\n",
		run->journal.problem);
}

/* Put the report on disk.  Before the @last report, standard output gets only drafts. */
static void publish(struct run *run, const struct report *at, int signal, bool last)
{
	struct json_object *root = make_json(run, at, signal);
	bool was_kept = !*run->journal.problem;

	/* A GPU that hangs may freeze the screen, and then nobody sees how this run ends. */
	journal_write(&run->journal, root, !at && !first_gpu_fault(run));
	if (was_kept && *run->journal.problem)
		tell_of_problem(run);

	json_add_string(root, "journal_problem",
			*run->journal.problem ? run->journal.problem : NULL);
	json_object_object_add(root, "stopped_runs", json_object_get(run->stops));
	if (run->json && !draft_write(&run->draft, root) && last) {
		json_print(stdout, json_object_get(root), true);
		putchar('\n');
	}
	json_object_put(root);
}

static const struct report *current(const struct run *run)
{
	return &run->report[run->begun - 1];
}

/* A step that took the machine down is left out once, or its report could never be had. */
bool run_hung_here_before(const struct run *run)
{
	const struct report *report = current(run);
	const struct stop *last = &run->journal.last;

	/* Without a journal to note that it was left out, it would be left out for ever. */
	return last->restarted && last->signal != SIGINT && !*run->journal.problem &&
	       report->checks && !strcmp(last->address, report->address) &&
	       !strcmp(last->step, report->step);
}

/* Note on disk the step that is about to be taken, and all that has been found. */
void run_save_progress(struct run *run)
{
	publish(run, current(run), 0, false);
}

/* Whoever interrupts doctor may be doing so because the GPU hangs, so this is a stop too. */
void run_interrupt(struct run *run, int signal)
{
	publish(run, current(run), signal, true);
	if (run->text)
		fprintf(run->text, "\nVerdict: unfinished: interrupted while %s\n",
			current(run)->step);
	fflush(NULL);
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

/* Wait for any other doctor, and tell of an earlier run that stopped. */
void run_open(struct run *run, bool json, const struct user_load *load)
{
	run->json = json;
	run->load = load;
	/* With the report going to a file, the terminal is free for the checks. */
	if (!run->json)
		run->text = stdout;
	else if (isatty(STDERR_FILENO) && !isatty(STDOUT_FILENO))
		run->text = stderr;

	run->system = json_new();
	add_system_facts(run->system);
	draft_open(&run->draft);
	journal_open(&run->journal);
	run->stops = alloc_or_die(json_object_new_array());
	journal_add_stops(&run->journal, run->stops);

	if (*run->journal.last.file)
		tell_of_last_run(run->text ?: stderr, &run->journal.last);
	if (*run->journal.problem)
		tell_of_problem(run);
}

/* Begin the report on one more card. */
struct report *run_next_card(struct run *run, const char *address, bool optional, struct work *work)
{
	if (run->text && *address) {
		fprintf(run->text, "%sGPU at %s\n", run->begun ? "\n" : "", address);
		fflush(run->text);
	}
	report_init(&run->report[run->begun], address, optional, work, run->text);
	report_set_left_out(&run->report[run->begun], journal_left_out(&run->journal, address));
	return &run->report[run->begun++];
}

enum verdict run_finish(struct run *run)
{
	char line[MAX_GPUS * TEXT_MAX];

	publish(run, NULL, 0, true);
	summarize(line, sizeof(line), run->report, run->begun);
	if (run->text)
		fprintf(run->text, "\nVerdict: %s\n", line);
	return overall_verdict(run->report, run->begun);
}
