// SPDX-License-Identifier: GPL-2.0
/* amdgpu-gl2 stat: count while a command runs. */
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "commands.h"
#include "run.h"

#define TRACE_INTERVAL_MS	100
/* More commands than a pipe can hold. */
#define MAX_LATE_COMMANDS	65536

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
		filtered |= plan_has_filtered_value(run->counter[i].plan);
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
	regions_enable(&run->regions, on);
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
		if (c->counts)
			counting_or_die(&c->counting, gl2_session_rotate(c->counting.session));
}

static u64 next_rotation(const struct run *run)
{
	u64 deadline = NEVER;

	for (const struct counter *c = run->counter; c < run->counter + run->count; c++)
		if (c->counts)
			deadline = min_u64(deadline, gl2_session_deadline(c->counting.session));
	return deadline;
}

static void read_interval(struct run *run, int gpu, struct report *report, bool last)
{
	watch_end_interval(&run->watch, gpu, &run->counter[gpu].usages);
	counter_end_interval(&run->counter[gpu], run->origin, report);
	if (run->trace_file)
		trace_add(&run->trace, gpu, report, last);
}

static void end_interval(struct run *run)
{
	struct report report;

	for (int i = 0; i < run->count; i++) {
		read_interval(run, i, &report, false);
		print_interval(run, i, &report, NULL);
	}
	fflush(run->out);
}

/* poll() rounds to milliseconds, which would skip some of the shortest intervals. */
static void wait_for_input(struct run *run, u64 deadline)
{
	u64 left = deadline - min_u64(now_ns(), deadline);
	struct timespec timeout = { left / NSEC_PER_SEC, left % NSEC_PER_SEC };
	struct pollfd fds[] = {
		{ run->signals, POLLIN }, { run->control.fd, POLLIN }, { run->subject, POLLIN },
		{ run->watch.news, POLLIN },
	};
	eventfd_t count;

	ppoll(fds, ARRAY_SIZE(fds), deadline == NEVER ? NULL : &timeout, NULL);
	if (fds[3].revents)
		eventfd_read(run->watch.news, &count);
}

static void mark(struct run *run, enum control_command command)
{
	if (run->opt.format == FORMAT_CSV && run->opt.interval_ms && !run->warned_of_csv) {
		complain("CSV with -I has no place for regions and frames; use --json");
		run->warned_of_csv = true;
	}
	regions_obey(&run->regions, &run->control, command);
}

/* Obey up to one command.  Returns true if that was enable or disable. */
static bool obey(struct run *run)
{
	enum control_command command = control_next(&run->control);
	bool switches = command == CONTROL_ENABLE || command == CONTROL_DISABLE;

	follow(run);
	if (switches)
		enable(run, command == CONTROL_ENABLE);
	if (switches || command == CONTROL_PING)
		control_ack(&run->control);
	else if (command)
		mark(run, command);
	return switches;
}

static void count(struct run *run, u64 began)
{
	u64 enable_at = run->opt.delay_ms > 0 ? began + run->opt.delay_ms * NSEC_PER_MSEC : NEVER;
	u64 report_at = run->interval ? began + run->interval : NEVER;

	while (!child_handle_signals(&run->child, run->signals) && !subject_has_ended(run) &&
	       !ferror(run->out)) {
		if (now_ns() >= enable_at) {
			enable(run, true);
			enable_at = NEVER;
		}
		if (obey(run))
			enable_at = NEVER;

		/* An interval whose end was missed is merged into the next. */
		if (now_ns() >= report_at) {
			end_interval(run);
			report_at += ((now_ns() - report_at) / run->interval + 1) * run->interval;
		}

		rotate(run);
		wait_for_input(run, min_u64(min_u64(enable_at, report_at), next_rotation(run)));
	}
	/* A program need not wait for the answer to its last "end". */
	for (int i = 0; i < MAX_LATE_COMMANDS && !run->child.pid && !run->child.stop_signal &&
	     control_has_input(&run->control); i++)
		obey(run);
}

/* Returns false if no GPU can count this run. */
static bool prepare_run(struct run *run, int pass)
{
	bool any = false;

	for (int i = 0; i < run->count; i++) {
		counter_begin_run(&run->counter[i], pass);
		any |= !run->counter[i].failure;
	}
	if (run->has_begun) {
		control_forget(&run->control);
		watch_restart(&run->watch);
		child_handle_signals(&run->child, run->signals);
	}
	return any;
}

/* A mean must not take in a run that did only part of the work. */
static bool may_keep_run(const struct run *run)
{
	return (!run->opt.repeats && !run->opt.replay) ||
	       (!run->child.pid && !run->child.status && !run->child.stop_signal);
}

static void end_run(struct run *run, bool keep)
{
	struct usages usages = {};

	enable(run, false);
	watch_catch_up(&run->watch);
	for (int i = 0; i < run->count; i++) {
		read_interval(run, i, run->interval ? &run->last_interval[i] : NULL, true);
		watch_total(&run->watch, i, &usages);
		if (keep)
			counter_keep_run(&run->counter[i], &usages);
	}
	usages_clear(&usages);
	regions_end_run(&run->regions, keep);
}

/* Returns false if the run does not count, and no other is to follow. */
static bool run_once(struct run *run, int pass)
{
	bool keep;
	u64 began;

	if (!prepare_run(run, pass) || run->child.stop_signal)
		return false;
	reruns_begin(&run->reruns);

	began = now_ns();
	run->origin = run->origin ?: began;
	if (!run->opt.delay_ms)
		enable(run, true);
	if (run->opt.command && !child_start(&run->child, run->opt.command, false))
		return false;
	follow(run);
	if (!run->has_begun)
		begin_files(run);
	run->has_begun = true;

	count(run, began);
	keep = may_keep_run(run);
	end_run(run, keep);
	run->nr_runs += keep;
	return keep;
}

static void end_repeat(struct run *run)
{
	struct report report;

	for (int i = 0; i < run->count; i++) {
		counter_report_repeat(&run->counter[i], &report);
		regions_end_repeat(&run->regions, i, run->nr_repeats, &report);
		counter_end_repeat(&run->counter[i], run->nr_repeats, &report);
	}
	run->nr_repeats++;
}

static void run_all(struct run *run)
{
	int nr_passes = 1;

	for (int i = 0; i < run->count; i++)
		nr_passes = max_u64(nr_passes, run->counter[i].nr_passes);
	reruns_init(&run->reruns, run->opt.repeats ?: 1, nr_passes,
		    run->control.fd != STDIN_FILENO);

	while (run->nr_runs < run->reruns.nr_runs && run_once(run, run->nr_runs % nr_passes))
		if (run->opt.repeats && !(run->nr_runs % nr_passes))
			end_repeat(run);
	reruns_end(&run->reruns);
}

static bool was_cut_short(const struct run *run)
{
	return run->nr_runs < run->reruns.nr_runs;
}

static void explain_stop(const struct run *run)
{
	char cause[TEXT_MAX] = "was interrupted";

	if (!run->child.stop_signal && run->child.status)
		format_to(cause, sizeof(cause), "failed with status %d", run->child.status);
	else if (!run->child.stop_signal)
		format_to(cause, sizeof(cause), "could not be counted");
	complain("run %d of %d %s; the report leaves it out", run->nr_runs + 1, run->reruns.nr_runs,
		 cause);
}

/* The GPU is let go, and the totals are out, before any wait for a command that lingers. */
static void finish(struct run *run)
{
	watch_stop(&run->watch);
	if (was_cut_short(run))
		explain_stop(run);
	print_totals(run);
	if (run->trace_file)
		trace_end(&run->trace);
	fflush(NULL);

	regions_free(&run->regions);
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
	regions_init(&run.regions, run.counter, run.count, run.opt.trace ? &run.trace : NULL);
	open_files(&run);

	/* Not before the files are open: for that, every thread has only the user's rights. */
	watch_start(&run.watch);
	if (run.opt.filter.own)
		child_adopt_orphans(&run.child);
	run_all(&run);
	if (run.has_begun)
		finish(&run);

	/* A command may end well on Ctrl-C, but the runs that were asked for have not. */
	if (!was_cut_short(&run) || run.child.status)
		return run.child.status;
	return run.child.stop_signal ? EXIT_SIGNALLED + run.child.stop_signal : EXIT_FAILURE;
}
