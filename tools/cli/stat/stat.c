// SPDX-License-Identifier: GPL-2.0
/* amdgpu-gl2 stat: count while a command runs. */
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "clients/watch.h"
#include "commands.h"
#include "control.h"
#include "counter.h"
#include "process.h"

#define TRACE_INTERVAL_MS	100

struct run {
	struct stat_options opt;
	int count;
	struct counter counter[MAX_GPUS];
	FILE *out, *trace_file;
	struct trace trace;
	struct control control;
	struct child child;
	struct watch watch;
	int signals;
	int subject;		/* a pidfd of --pid's process, if its end is the run's; or -1 */
	u64 origin, interval;
};

static void find_subject(struct run *run)
{
	pid_t *pid = &run->opt.filter.pid;
	int proc;

	run->subject = -1;
	if (!*pid)
		return;
	proc = proc_open();
	*pid = proc_process_of(proc, *pid);
	close(proc);
	run->subject = subject_open(*pid, run->opt.command);
}

static bool subject_has_ended(const struct run *run)
{
	return run->subject >= 0 && poll(&(struct pollfd){ run->subject, POLLIN }, 1, 0) > 0;
}

static bool has_filtered_value(const struct gl2_plan *plan)
{
	for (int i = 0; i < gl2_plan_nr_quantities(plan); i++)
		if (gl2_plan_quantity(plan, i)->filtered)
			return true;
	return false;
}

/* One GPU that fails does not stop the others: its values are missing. */
static void open_counters(struct run *run)
{
	static struct gpus gpus;
	bool any = false, filtered = false;

	names_choose_gpus(&gpus, &run->opt.names, &run->opt.gpus);
	run->count = gpus.count;
	for (int i = 0; i < run->count; i++) {
		counter_open(&run->counter[i], &run->opt, gpus.gpu[i], run->interval);
		any |= !run->counter[i].failure;
		filtered |= has_filtered_value(run->counter[i].counting.plan);
		watch_add_gpu(&run->watch, gl2_gpu_pci_address(gpus.gpu[i]));
	}
	gpus_close(&gpus);
	if (!any)
		exit(EXIT_FAILURE);
	if (is_filtering(&run->opt.filter) && !filtered)
		complain("%s has no effect on these names; it needs events such as sq_waves",
			 run->opt.filter.own ? "--own" : "--pid");
}

static void enable(struct run *run, bool on)
{
	for (int i = 0; i < run->count; i++)
		counter_enable(&run->counter[i], on);
	watch_enable(&run->watch, on);
}

/* Move each GPU's filter to the process that the watch has chosen, or else to the command. */
static void follow(struct run *run)
{
	for (int i = 0; i < run->count && run->opt.filter.own; i++) {
		pid_t pid = watch_choice(&run->watch, i) ?: run->child.pid;

		if (counter_follow(&run->counter[i], pid))
			watch_set_filter(&run->watch, i, pid);
	}
}

static void rotate(struct run *run)
{
	for (struct counter *c = run->counter; c < run->counter + run->count; c++)
		if (!c->failure)
			counting_or_die(&c->counting, gl2_session_rotate(c->counting.session));
}

static u64 next_rotation(const struct run *run)
{
	u64 deadline = NEVER;

	for (const struct counter *c = run->counter; c < run->counter + run->count; c++)
		if (!c->failure)
			deadline = min_u64(deadline, gl2_session_deadline(c->counting.session));
	return deadline;
}

static void print_report(struct run *run, const struct report *report, bool totals)
{
	if (run->opt.format == FORMAT_JSON)
		report_json(run->out, report);
	else if (run->opt.format == FORMAT_CSV)
		report_csv(run->out, report);
	else if (!totals)
		report_lines(run->out, report, run->origin);
	else if (run->opt.summary)
		report_summary(run->out, report);
	else if (run->opt.names.groups)
		report_groups(run->out, report);
	else
		report_table(run->out, report);
}

static void end_interval(struct run *run, bool last)
{
	struct report report;

	for (int i = 0; i < run->count; i++) {
		watch_end_interval(&run->watch, i, &run->counter[i].usages);
		counter_end_interval(&run->counter[i], run->origin, &report);
		if (run->opt.interval_ms)
			print_report(run, &report, false);
		if (run->trace_file)
			trace_add(&run->trace, i, &report, last);
	}
	fflush(run->out);
}

/* Programs that get intervals add them up themselves. */
static void print_totals(struct run *run)
{
	struct report report = {};
	bool seen = false;

	for (int i = 0; i < run->count; i++) {
		watch_total(&run->watch, i, &run->counter[i].usages);
		counter_total(&run->counter[i], run->origin, &report);
		seen |= processes_have_subject(&report.processes);
		if (!run->opt.interval_ms || run->opt.format == FORMAT_TEXT)
			print_report(run, &report, true);
		fflush(run->out);
		if (run->opt.format == FORMAT_CSV && !is_filtering(&run->opt.filter))
			processes_warn_others(&report);
	}
	if (!seen)
		processes_warn_unseen(&report.processes);
}

static void wait_for_input(struct run *run, u64 deadline)
{
	eventfd_t count;
	struct pollfd fds[] = {
		{ run->signals, POLLIN }, { run->control.fd, POLLIN }, { run->subject, POLLIN },
		{ run->watch.news, POLLIN },
	};

	poll(fds, ARRAY_SIZE(fds), timeout_until(deadline));
	if (fds[3].revents)
		eventfd_read(run->watch.news, &count);
}

static void count(struct run *run)
{
	u64 enable_at = run->opt.delay_ms > 0 ? run->origin + run->opt.delay_ms * NSEC_PER_MSEC :
						NEVER;
	u64 report_at = run->interval ? run->origin + run->interval : NEVER;

	while (!child_handle_signals(&run->child, run->signals) && !subject_has_ended(run) &&
	       !ferror(run->out)) {
		enum control_command command = control_next(&run->control);

		follow(run);
		if (command == CONTROL_ENABLE || command == CONTROL_DISABLE ||
		    now_ns() >= enable_at) {
			enable(run, command != CONTROL_DISABLE);
			enable_at = NEVER;
		}
		if (command)
			control_ack(&run->control);

		/* An interval whose end was missed is merged into the next. */
		if (now_ns() >= report_at) {
			end_interval(run, false);
			report_at += ((now_ns() - report_at) / run->interval + 1) * run->interval;
		}

		rotate(run);
		wait_for_input(run, min_u64(min_u64(enable_at, report_at), next_rotation(run)));
	}
}

/* Returns false if the command could not be run, in which case no file has lost anything. */
static bool start(struct run *run)
{
	const struct stat_options *opt = &run->opt;

	run->out = opt->output ? output_open(opt->output) : stdout;
	run->trace_file = opt->trace ? output_open(opt->trace) : NULL;
	if (opt->trace && outputs_collide(run->out, run->trace_file))
		die_usage("the output and --trace need different files");

	/* Not before the files are open: for that, every thread has only the user's rights. */
	watch_start(&run->watch);
	if (opt->filter.own)
		child_adopt_orphans(&run->child);

	run->origin = now_ns();
	if (!opt->delay_ms)
		enable(run, true);
	if (opt->command && !child_start(&run->child, opt->command, false))
		return false;
	follow(run);

	if (opt->output)
		output_begin(run->out);
	if (opt->format == FORMAT_CSV)
		report_csv_header(run->out, is_filtering(&opt->filter));
	if (opt->trace) {
		output_begin(run->trace_file);
		trace_begin(&run->trace, run->trace_file);
	}
	return true;
}

/* The GPU is let go, and the totals are out, before any wait for a command that lingers. */
static void finish(struct run *run)
{
	enable(run, false);
	watch_stop(&run->watch);
	end_interval(run, true);
	print_totals(run);
	if (run->trace_file)
		trace_end(&run->trace);
	fflush(NULL);

	for (int i = 0; i < run->count; i++)
		counter_close(&run->counter[i]);
	while (run->child.pid) {
		wait_for_input(run, NEVER);
		/* The command may say "disable" as it cleans up, and wait for the answer. */
		if (control_next(&run->control))
			control_ack(&run->control);
		child_handle_signals(&run->child, run->signals);
	}

	if (ferror(run->out) || (run->trace_file && ferror(run->trace_file)))
		die("cannot write %.160s; is the disk full, or the pipe closed?",
		    ferror(run->out) ? run->opt.output ?: "the output" : run->opt.trace);
}

int stat_main(int argc, char **argv)
{
	static struct run run;

	if (!stat_options_parse(&run.opt, argc, argv))
		return EXIT_SUCCESS;
	if (run.opt.interval_ms || run.opt.trace)
		run.interval = (run.opt.interval_ms ?: TRACE_INTERVAL_MS) * NSEC_PER_MSEC;
	control_open(&run.control, run.opt.control);
	run.signals = signals_open((const int[]){ SIGCHLD, SIGPIPE, 0 });
	find_subject(&run);
	watch_init(&run.watch, run.opt.filter.own ? WATCH_AND_CHOOSE : WATCH_RUN, run.interval);
	open_counters(&run);

	if (start(&run)) {
		count(&run);
		finish(&run);
	}
	return run.child.status;
}
