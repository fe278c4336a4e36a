// SPDX-License-Identifier: GPL-2.0
/* amdgpu-gl2 stat: count while a command runs. */
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "control.h"
#include "process.h"
#include "report.h"
#include "session.h"
#include "stat_options.h"

#define TRACE_INTERVAL_MS	100

struct counter {
	struct session session;
	const char *failure;
	struct sample *first, *last;
};

struct run {
	struct stat_options opt;
	int count;
	struct counter counter[MAX_GPUS];
	FILE *out, *trace_file;
	struct trace trace;
	struct control control;
	struct child child;
	int signals;
	u64 origin, interval;
};

static struct plan *make_plan(const struct stat_options *opt, const struct gpu *gpu)
{
	struct plan *plan = plan_new(gpu);
	struct names names;

	plan->peak = opt->peak;
	names_of_gpu(&names, &opt->names, gpu);
	plan_add_names(plan, &names);
	for (int i = 0; i < plan->items; i++)
		if (plan->item[i].uses_peak && !opt->peak)
			die_usage("%s needs --peak GB/s", plan->item[i].name.text);
	return plan;
}

/* One GPU that fails does not stop the others: its values are missing. */
static void open_counters(struct run *run)
{
	static struct gpu gpus[MAX_GPUS];
	int failures = 0;

	run->count = names_choose_gpus(gpus, &run->opt.names, &run->opt.gpus);
	for (int i = 0; i < run->count; i++) {
		struct counter *c = &run->counter[i];
		int error = perf_permitted(&gpus[i]);
		struct plan *plan = make_plan(&run->opt, &gpus[i]);

		if (error)
			die("%s", gpu_explain(&gpus[i], error));
		error = session_open(&c->session, plan);
		if (error) {
			c->failure = gpu_explain(&gpus[i], error);
			complain("%s: %s", gpus[i].address, c->failure);
			failures++;
		}
		if (run->interval)
			session_fit_interval(&c->session, run->interval);
		c->first = sample_new(plan);
		c->last = sample_new(plan);
	}
	if (failures == run->count)
		exit(EXIT_FAILURE);
}

static void enable_counters(struct run *run, bool enabled)
{
	for (int i = 0; i < run->count; i++)
		session_enable(&run->counter[i].session, enabled);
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
	else
		report_table(run->out, report);
}

static void end_interval(struct run *run, bool last)
{
	struct report report;

	for (int i = 0; i < run->count; i++) {
		struct counter *c = &run->counter[i];
		struct span span = { c->session.plan, c->last, c->session.now };

		session_read(&c->session);
		report_fill(&report, &span, c->failure);
		if (run->opt.interval_ms)
			print_report(run, &report, false);
		if (run->trace_file)
			trace_add(&run->trace, i, &report, last);
		sample_copy(span.plan, c->last, span.to);
	}
	fflush(run->out);
}

/* Programs that get intervals add them up themselves. */
static void print_totals(struct run *run)
{
	struct report report;

	if (run->opt.interval_ms && run->opt.format != FORMAT_TEXT)
		return;
	for (struct counter *c = run->counter; c < run->counter + run->count; c++) {
		report_fill(&report, &(struct span){ c->session.plan, c->first, c->last },
			    c->failure);
		print_report(run, &report, true);
	}
}

/* Returns true once it is time to stop. */
static bool handle_signals(struct run *run)
{
	bool stop = false, from_key;
	int number;

	while ((number = signals_next(run->signals, &from_key))) {
		if (!signal_means_stop(number))
			continue;
		child_forward(&run->child, number, from_key);
		stop = true;
	}
	return child_reap(&run->child, false) || stop;
}

static void wait_for_input(struct run *run, u64 deadline)
{
	struct pollfd fds[] = { { run->signals, POLLIN }, { run->control.fd, POLLIN } };

	poll(fds, ARRAY_SIZE(fds), timeout_until(deadline));
}

static void count(struct run *run)
{
	u64 enable_at = run->opt.delay_ms > 0 ? run->origin + run->opt.delay_ms * NSEC_PER_MSEC :
						NEVER;
	u64 report_at = run->interval ? run->origin + run->interval : NEVER;

	while (!handle_signals(run) && !ferror(run->out)) {
		enum control_command command = control_next(&run->control);
		u64 deadline;

		if (command == CONTROL_ENABLE || command == CONTROL_DISABLE ||
		    now_ns() >= enable_at) {
			enable_counters(run, command != CONTROL_DISABLE);
			enable_at = NEVER;
		}
		if (command)
			control_ack(&run->control);

		/* An interval that we were too late for is merged into the next. */
		if (now_ns() >= report_at) {
			end_interval(run, false);
			report_at += ((now_ns() - report_at) / run->interval + 1) * run->interval;
		}

		deadline = min_u64(enable_at, report_at);
		for (int i = 0; i < run->count; i++) {
			session_tick(&run->counter[i].session);
			deadline = min_u64(deadline, run->counter[i].session.deadline);
		}
		wait_for_input(run, deadline);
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

	run->origin = now_ns();
	for (struct counter *c = run->counter; c < run->counter + run->count; c++) {
		c->first->time = run->origin;
		c->last->time = run->origin;
	}
	enable_counters(run, !opt->delay_ms);
	if (opt->command && !child_start(&run->child, opt->command, false))
		return false;

	if (opt->output)
		output_begin(run->out);
	if (opt->format == FORMAT_CSV)
		report_csv_header(run->out);
	if (opt->trace) {
		output_begin(run->trace_file);
		trace_begin(&run->trace, run->trace_file);
	}
	return true;
}

/* The GPU is let go, and the totals are out, before we wait for a command that lingers. */
static void finish(struct run *run)
{
	enable_counters(run, false);
	end_interval(run, true);
	print_totals(run);
	if (run->trace_file)
		trace_end(&run->trace);
	fflush(NULL);

	for (struct counter *c = run->counter; c < run->counter + run->count; c++) {
		session_close(&c->session);
		free(c->first);
		free(c->last);
	}
	while (run->child.pid) {
		wait_for_input(run, NEVER);
		/* It may say "disable" as it cleans up, and wait for the answer. */
		if (control_next(&run->control))
			control_ack(&run->control);
		handle_signals(run);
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
	open_counters(&run);

	if (start(&run)) {
		count(&run);
		finish(&run);
	}
	return run.child.status;
}
