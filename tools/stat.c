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

#define MIN_INTERVAL_MS		10
#define TRACE_INTERVAL_MS	100
#define MAX_PEAK		1e6

static const char help[] =
"Usage: amdgpu-gl2 stat [OPTION...] [-- COMMAND...]\n"
"Count on the whole GPU while COMMAND runs, or until Ctrl-C.\n"
"Without -m or -e, print a summary.\n"
"\n"
"  -m, --metrics NAME,...  the metrics to report; see 'amdgpu-gl2 list'\n"
"  -e, --events NAME,...   the events to report, by name or as BLOCK:SELECT\n"
"  -I, --interval MS       report every MS milliseconds\n"
"      --gpu N|PCI         count on this GPU only\n"
"      --peak GB/s         add bandwidth as a percentage of this\n"
"      --json              print a line of JSON for each GPU and interval\n"
"      --csv               print a CSV row for each value\n"
"  -o, --output FILE       print to FILE, not to standard output\n"
"  -D, --delay MS          start counting after MS; with -1, wait for --control\n"
"      --control SPEC      obey enable, disable and ping, as perf does;\n"
"                          SPEC is fifo:CONTROL[,ACK] or fd:CONTROL[,ACK]\n"
"      --trace FILE        also write counter tracks for Perfetto\n"
"  -h, --help              print this\n";

enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV };

struct options {
	struct names names;
	bool summary;
	enum format format;
	long interval_ms, delay_ms;
	double peak;
	const char *gpu, *output, *control, *trace;
	char **command;
};

struct counter {
	struct session session;
	const char *failure;
	struct sample *first, *last;
};

struct run {
	struct options opt;
	int count;
	struct counter counter[MAX_GPUS];
	FILE *out, *trace_file;
	struct trace trace;
	struct control control;
	struct child child;
	int signals;
	u64 origin, interval;
};

static double parse_peak(const char *text)
{
	char *end;
	double peak = strtod(text, &end);

	if (*end || !(peak >= 1 / MAX_PEAK && peak <= MAX_PEAK))
		die_usage("--peak takes a positive number of GB/s, such as 640, not '%.40s'", text);
	return peak;
}

static void set_format(struct options *opt, enum format format)
{
	if (opt->format && opt->format != format)
		die_usage("give either --json or --csv, not both");
	opt->format = format;
}

/* Returns false if all that was wanted is help. */
static bool parse_options(struct options *opt, int argc, char **argv)
{
	enum { GPU = FIRST_LONG_OPTION, PEAK, JSON, CSV, CONTROL, TRACE };
	static const struct option options[] = {
		{ "metrics", required_argument, NULL, 'm' },
		{ "events", required_argument, NULL, 'e' },
		{ "interval", required_argument, NULL, 'I' },
		{ "gpu", required_argument, NULL, GPU },
		{ "peak", required_argument, NULL, PEAK },
		{ "json", no_argument, NULL, JSON },
		{ "csv", no_argument, NULL, CSV },
		{ "output", required_argument, NULL, 'o' },
		{ "delay", required_argument, NULL, 'D' },
		{ "control", required_argument, NULL, CONTROL },
		{ "trace", required_argument, NULL, TRACE },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	int option;

	while ((option = next_option(argc, argv, "+:m:e:I:o:D:h", options)) != -1) {
		switch (option) {
		case 'm':
		case 'e':
			names_add(&opt->names, optarg, option == 'e');
			break;
		case 'I':
			opt->interval_ms = parse_number("-I", optarg, MIN_INTERVAL_MS, MAX_MS);
			break;
		case GPU:
			opt->gpu = optarg;
			break;
		case PEAK:
			opt->peak = parse_peak(optarg);
			break;
		case JSON:
		case CSV:
			set_format(opt, option == JSON ? FORMAT_JSON : FORMAT_CSV);
			break;
		case 'o':
			opt->output = optarg;
			break;
		case 'D':
			opt->delay_ms = parse_number("--delay", optarg, -1, MAX_MS);
			break;
		case CONTROL:
			opt->control = optarg;
			break;
		case TRACE:
			opt->trace = optarg;
			break;
		default:
			return false;
		}
	}
	opt->command = optind < argc ? argv + optind : NULL;
	return true;
}

static void complete_options(struct options *opt)
{
	if (opt->delay_ms < 0 && !opt->control)
		die_usage("with --delay -1 nothing would be counted; add --control");
	if (opt->output && opt->trace && !strcmp(opt->output, opt->trace))
		die_usage("-o and --trace need different files");

	opt->summary = !opt->names.count;
	if (opt->summary)
		names_add_defaults(&opt->names, summary_names, false);
	if (opt->peak && names_have(&opt->names, "read_bandwidth"))
		names_add(&opt->names, "read_percent_of_peak", false);
	if (opt->peak && names_have(&opt->names, "write_bandwidth"))
		names_add(&opt->names, "write_percent_of_peak", false);
}

static struct plan *make_plan(const struct options *opt, const struct gpu *gpu)
{
	struct plan *plan = plan_new(gpu);

	plan->peak = opt->peak;
	plan_add_names(plan, &opt->names);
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

	run->count = gpus_choose(gpus, run->opt.gpu);
	names_check(&run->opt.names, gpus, run->count);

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
	const struct options *opt = &run->opt;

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

	if (!parse_options(&run.opt, argc, argv)) {
		fputs(help, stdout);
		return EXIT_SUCCESS;
	}
	complete_options(&run.opt);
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
