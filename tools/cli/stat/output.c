// SPDX-License-Identifier: GPL-2.0
/* Which reports stat writes, in which form and to which file. */
#include "json.h"
#include "run.h"

static unsigned int csv_columns(const struct run *run)
{
	const struct stat_options *opt = &run->opt;

	return (is_filtering(&opt->filter) ? CSV_FILTER : 0) | (opt->repeats ? CSV_REPEATS : 0) |
	       (opt->replay ? CSV_REPLAY : 0) |
	       (regions_any(&run->regions) && !opt->interval_ms ? CSV_REGIONS : 0);
}

/* Only a run that has regions gets their columns, and that is not known until its end. */
static bool csv_header_waits(const struct stat_options *opt)
{
	return opt->control && !opt->interval_ms;
}

/* With @totals, the GPU's regions go into the same line of JSON, or follow the rows of CSV. */
static void print_data(struct run *run, int gpu, struct report *report,
		       const struct report *totals)
{
	const struct csv csv = { run->out, csv_columns(run) };
	struct json_object *line;

	report->origin = run->origin;
	if (run->opt.format == FORMAT_CSV) {
		report_csv_rows(&csv, report);
		if (csv.columns & CSV_REGIONS)
			regions_csv(&csv, &run->regions, gpu, totals);
		return;
	}
	line = report_to_json(report);
	/* After Ctrl-C it is chance whether the command has ended yet. */
	if (totals && run->child.status && !run->child.stop_signal)
		json_add_integer(line, "exit_status", run->child.status);
	if (totals)
		regions_add_json(line, &run->regions, gpu, totals);
	json_print(run->out, line, false);
	fputc('\n', run->out);
}

void print_interval(struct run *run, int gpu, struct report *report, const struct report *totals)
{
	if (!run->opt.interval_ms)
		return;
	if (run->opt.format == FORMAT_TEXT)
		report_lines(run->out, report, run->origin);
	else
		print_data(run, gpu, report, totals);
}

static void print_text(struct run *run, int gpu, const struct report *report)
{
	if (run->opt.summary)
		report_summary(run->out, report);
	else if (run->opt.names.groups)
		report_groups(run->out, report);
	else if (report->repeats.enabled)
		report_spreads(run->out, report);
	else
		report_table(run->out, report);
	regions_print(run->out, &run->regions, gpu, report);
}

/* Programs that get intervals add them up themselves. */
void print_totals(struct run *run)
{
	const struct stat_options *opt = &run->opt;
	struct report report = {};
	bool seen = false;

	if (opt->format == FORMAT_CSV && csv_header_waits(opt))
		report_csv_header(run->out, csv_columns(run));
	for (int i = 0; i < run->count && opt->interval_ms; i++) {
		counter_report_all(&run->counter[i], &report);
		print_interval(run, i, &run->last_interval[i], &report);
	}
	for (int i = 0; i < run->count; i++) {
		counter_report_all(&run->counter[i], &report);
		report.repeats.asked = opt->repeats;
		report.repeats.done = run->nr_repeats;
		seen |= processes_have_subject(&report.processes);
		if (opt->format == FORMAT_TEXT)
			print_text(run, i, &report);
		else if (!opt->interval_ms)
			print_data(run, i, &report, &report);
		fflush(run->out);
		if (opt->format == FORMAT_CSV && !is_filtering(&opt->filter))
			processes_warn_others(&report);
		if (report.replay.runs_differ && (opt->format != FORMAT_TEXT || opt->output))
			complain("%s: the runs differ, so values may not fit together",
				 gl2_gpu_pci_address(report.gpu));
	}
	if (!seen)
		processes_warn_unseen(&report.processes);
}

void open_files(struct run *run)
{
	const struct stat_options *opt = &run->opt;

	run->out = opt->output ? output_open(opt->output) : stdout;
	run->trace_file = opt->trace ? output_open(opt->trace) : NULL;
	if (opt->trace && outputs_collide(run->out, run->trace_file))
		die_usage("the output and --trace need different files");
}

/* Not before the command has started: if it cannot, no file has lost anything. */
void begin_files(struct run *run)
{
	const struct stat_options *opt = &run->opt;

	if (opt->output)
		output_begin(run->out);
	if (opt->format == FORMAT_CSV && !csv_header_waits(opt))
		report_csv_header(run->out, csv_columns(run));
	if (opt->trace) {
		output_begin(run->trace_file);
		trace_begin(&run->trace, run->trace_file);
	}
}
