// SPDX-License-Identifier: GPL-2.0
/* Reports for people. */
#include <math.h>
#include <string.h>

#include "messages.h"
#include "report.h"

#define LABEL_WIDTH	17
#define CELLS_WIDTH	49
#define ERROR_WIDTH	6
#define MAX_CELLS	5
#define SCREEN_WIDTH	80
/* In a table, a longer name takes its room from the number. */
#define NAME_WIDTH	22
#define NUMBER_WIDTH	15

const char *const summary_names[] = {
	"gpu_busy,l2_hit_rate,channel_imbalance,read_bandwidth,write_bandwidth",
	"read_32b_share,read_64b_share,read_96b_share,read_128b_share,read_256b_share",
	"write_32b_share,write_64b_share,write_128b_share,write_256b_share",
	"occupancy,valu_per_wave,salu_per_wave,vmem_per_wave,smem_per_wave,lds_per_wave",
	"wave_dep_wait,wave_issue_wait,write_stall",
	"shader_busy,read_bandwidth_while_busy,write_bandwidth_while_busy,simd_busy,lds_busy",
	NULL
};

/* The summary's layout.  Cells that the plan lacks are left out. */
static const struct row {
	const char *label;
	struct cell {
		const char *name, *before, *after;
	} cell[MAX_CELLS];
	bool brief;		/* a cell that is missing beside others needs no reason */
} rows[] = {
	{ "GPU busy", { { "gpu_busy", "", " %" } } },
	{ "L2 hit rate", { { "l2_hit_rate", "", " %" } } },
	{ "Read bandwidth", { { "read_bandwidth", "", " GB/s" },
			      { "read_percent_of_peak", "", " % of peak" } } },
	{ "Write bandwidth", { { "write_bandwidth", "", " GB/s" },
			       { "write_percent_of_peak", "", " % of peak" } } },
	{ "While busy", { { "read_bandwidth_while_busy", "read ", "" },
			  { "write_bandwidth_while_busy", "write ", " GB/s" },
			  { "shader_busy", "", " % of time" } }, true },
	{ "Read sizes", { { "read_32b_share", "32B ", "%" }, { "read_64b_share", "64B ", "%" },
			  { "read_96b_share", "96B ", "%" }, { "read_128b_share", "128B ", "%" },
			  { "read_256b_share", "256B ", "%" } } },
	{ "Write sizes", { { "write_32b_share", "32B ", "%" }, { "write_64b_share", "64B ", "%" },
			   { "write_128b_share", "128B ", "%" },
			   { "write_256b_share", "256B ", "%" } } },
	{ "Busiest channel", { { "channel_imbalance", "", " x the mean" } } },
	{ "Occupancy", { { "occupancy", "", " %" } } },
	{ "Units busy", { { "simd_busy", "vector ALUs ", " %" }, { "lds_busy", "LDS ", " %" } } },
	{ "ALU instructions", { { "valu_per_wave", "vector ", "" },
				{ "salu_per_wave", "scalar ", " per wave" } } },
	{ "Mem instructions", { { "vmem_per_wave", "vector ", "" },
				{ "smem_per_wave", "scalar ", "" },
				{ "lds_per_wave", "LDS ", " per wave" } } },
	{ "Waves waiting", { { "wave_dep_wait", "", " % in all" },
			     { "wave_issue_wait", "", " % to issue" } } },
	{ "Writes stalled", { { "write_stall", "", " %" } } },
};

/* Three digits or more, so that something small is not taken for nothing. */
void format_number(char *text, size_t size, const struct result *result)
{
	long double number = result->value.number;

	if (result->quantity->is_count)
		format_to(text, size, "%.0Lf", roundl(number));
	else if (fabsl(number) >= 1e15)
		format_to(text, size, "%.4Lg", number);
	else if (number && fabsl(number) < 0.01)
		format_to(text, size, "%.2Lg", number);
	else
		format_to(text, size, "%.*Lf", fabsl(number) < 10 ? 2 : 1, number);
}

/* A unit as people see it. */
const char *unit_symbol(const char *unit)
{
	return strcmp(unit, "percent") ? unit : "%";
}

/* Over the repeats.  NAN if there were not two. */
double stddev_of(const struct result *result)
{
	return result->samples ? gl2_spread_stddev(&result->samples->spread) : NAN;
}

/* As a percentage of @whole, in four columns.  Only values that never varied show as 0%. */
void format_stddev(char *text, size_t size, double stddev, double whole)
{
	double percent = stddev ? 100 * stddev / fabs(whole) : 0;

	if (isnan(stddev))
		format_to(text, size, "-");
	else if (percent && percent < 9.95)
		format_to(text, size, "%.1f%%", fmax(percent, 0.1));
	else
		format_to(text, size, "%.0f%%", fmin(percent, 999));
}

/* An estimate makes up for a turn that it left out, so that time only lowers the share counted. */
static u64 lost_to_values(const struct report *report)
{
	u64 most = 0;

	for_each_result(result, report) {
		if (result->value.missing == GL2_MISSING_LOST)
			return report->lost;
		if (result->value.lost_ns > most)
			most = result->value.lost_ns;
	}
	return min_u64(most, report->lost);
}

/* The summary has no room for these lines, and has the same in the headings of its rows. */
static void print_processes(FILE *out, const struct processes *processes)
{
	static const char others[] = "  Other processes: ", only[] = "  Unmarked values: only ";
	char text[TEXT_MAX];

	processes_format_others(text, processes, SCREEN_WIDTH - strlen(others));
	if (*text)
		fprintf(out, "%s%s\n", others, text);
	processes_format_counted(text, processes, SCREEN_WIDTH - strlen(only));
	if (is_filtering(&processes->filter))
		fprintf(out, "%s%s\n", only, text);
}

static void print_range(FILE *out, const struct gl2_spread *ns)
{
	if (ns->n > 1)
		fprintf(out, ", of %.3f to %.3f s", ns->min / NSEC_PER_SEC, ns->max / NSEC_PER_SEC);
	fputc('\n', out);
}

static void print_runs(FILE *out, const struct report *report)
{
	const struct repeats *repeats = &report->repeats;
	const struct replay *replay = &report->replay;
	const char *noun = replay->nr_passes > 1 ? "replay" : "run";

	if (repeats->enabled) {
		fprintf(out, "  Mean of %d %s%s", repeats->done, noun,
			repeats->done > 1 ? "s" : "");
		if (repeats->done < repeats->asked)
			fprintf(out, " (%d were asked for)", repeats->asked);
		print_range(out, &repeats->enabled->spread);
	}
	if (replay->nr_passes < 2)
		return;
	fprintf(out, "  One run for each of %d passes", replay->nr_passes);
	print_range(out, &replay->run_ns);
	if (!replay->runs_differ)
		return;
	fputs("  The runs differ", out);
	if (replay->waves.n)
		fprintf(out, ", with %.0f to %.0f waves", replay->waves.min, replay->waves.max);
	fputs(": values may not fit together\n", out);
}

void print_heading(FILE *out, const struct report *report)
{
	const struct gl2_gpu *gpu = report->gpu;
	char sensors[TEXT_MAX];

	fprintf(out, "\nGPU %d: %s at %s, %.3f s", gl2_gpu_number(gpu), gl2_gpu_chip(gpu),
		gl2_gpu_pci_address(gpu),
		1.0 * report->enabled / NSEC_PER_SEC);
	if (lost_to_values(report))
		fprintf(out, ", %.1f ms lost", 1.0 * lost_to_values(report) / NSEC_PER_MSEC);
	if (strcmp(gl2_gpu_select_map(gpu), "amd"))
		fprintf(out, ", select map %s", gl2_gpu_select_map(gpu));
	if (report->peak && report->peak->bandwidth)
		fprintf(out, ", peak %.*f GB/s", report->peak->bandwidth < 100,
			report->peak->bandwidth);
	readings_format(sensors, &report->readings);
	fprintf(out, "\n%s%s\n", *sensors ? "  " : "", sensors);
	print_runs(out, report);
	if (!report->has_verdict)
		print_processes(out, &report->processes);
}

void print_notes(FILE *out, const struct report *report)
{
	bool inferred = false, lost = false, gated = false, estimate = false, shared = false;
	bool no_peak = report->peak && !report->peak->bandwidth, across = false;
	const char *left_out = NULL;

	for_each_result(result, report) {
		const struct gl2_value *value = &result->value;

		inferred |= result->quantity->inferred && !value->missing;
		lost |= value->missing == GL2_MISSING_LOST;
		gated |= value->fault == GL2_STATUS_GATED;
		estimate |= value->estimate;
		shared |= value->shared;
		across |= result->across_runs;
		if (result->samples && !value->missing && *result->samples->left_out)
			left_out = result->samples->left_out;
	}
	/* The summary has room for only one empty line, which goes before the verdict. */
	if ((inferred || estimate || shared || lost || no_peak || across || left_out) &&
	    !report->has_verdict)
		fputc('\n', out);
	if (estimate)
		fputs("  +- estimated from turns on the counters, with 95% confidence\n", out);
	if (shared)
		fputs("  shared: other programs used the counters too\n", out);
	if (across)
		fputs("  across runs: the events of its formula were counted in different runs\n",
		      out);
	if (left_out)
		fprintf(out, "  a mean leaves out runs with no value: %s\n", left_out);
	if (inferred)
		fprintf(out, "  * inferred: AMD does not define it for %s\n",
			gl2_gpu_chip(report->gpu));
	if (no_peak)
		fprintf(out, "  no peak: %s; give --peak\n", report->peak->source);
	if (gated)
		fputs("  gated: write profile_standard to " LEVEL_FILE "\n", out);
	else if (lost && is_filtering(&report->processes.filter))
		fputs("  lost: a filter loses time at first, so count for longer; or see dmesg\n",
		      out);
	else if (lost)
		fputs("  lost: see dmesg; if it is silent, the module was testing an idle block\n",
		      out);
}

/* Only the cells that are @filtered, or only the others. */
static void print_row(FILE *out, const struct report *report, const struct row *row, bool filtered)
{
	const struct result *missing = NULL;
	char text[TEXT_MAX] = "", number[32], bar[16], last[16];
	double counted = 1, error = 0, largest = 0, stddev = NAN, widest = 0;
	bool any = false, estimate = false;

	for (const struct cell *cell = row->cell; cell < row->cell + MAX_CELLS; cell++) {
		int i = cell->name ? gl2_plan_find(report->plan, cell->name) : -1;
		const struct gl2_value *value;
		const struct result *result;

		if (i < 0 || report->result[i].quantity->filtered != filtered)
			continue;
		result = &report->result[i];
		value = &result->value;
		if (value->missing) {
			missing = result;
			format_to(number, sizeof(number), "-");
		} else {
			any = true;
			counted = fmin(counted, value->counted);
			estimate |= value->estimate;
			/* A share of the peak only repeats the bandwidth, in another unit. */
			if (!result->quantity->uses_peak && (value->estimate || !row->brief)) {
				error = fmax(error, value->error);
				largest = fmax(largest, value->number);
			}
			if (!result->quantity->uses_peak) {
				stddev = fmax(stddev, stddev_of(result));
				widest = fmax(widest, value->number);
			}
			format_number(number, sizeof(number), result);
			if (result->quantity->inferred)
				append_to(number, sizeof(number), "*");
		}
		append_to(text, sizeof(text), "%s%s%s%s", *text ? "  " : "", cell->before, number,
			  cell->after);
	}

	format_error(bar, sizeof(bar), estimate, error, largest);
	format_to(last, sizeof(last), "%.0f%%", 100 * counted);
	if (report->repeats.enabled)
		format_stddev(last, sizeof(last), stddev, widest);
	if (any)
		fprintf(out, "  %-*s %-*s%*s %4s\n", LABEL_WIDTH, row->label, CELLS_WIDTH, text,
			ERROR_WIDTH, bar, last);
	if (missing && !(any && row->brief))
		fprintf(out, "  %-*s missing: %s\n", LABEL_WIDTH, any ? "" : row->label,
			shorten_reason(&missing->value, missing->reason));
}

/* The plan must have summary_names, and the report a verdict. */
void report_summary(FILE *out, const struct report *report)
{
	const char *last_column = report->repeats.enabled ? " stddev" : " time counted";
	bool filtering = is_filtering(&report->processes.filter);
	const char *others = filtering ? "Whole GPU; others: " : "  Other processes: ";
	int room = SCREEN_WIDTH - strlen(others) - strlen(last_column);
	char names[TEXT_MAX];

	print_heading(out, report);
	processes_format_others(names, &report->processes, room);
	fprintf(out, "%-*s%-*s%s\n", (int)strlen(others),
		*names ? others : filtering ? "Whole GPU" : "", room, names, last_column);
	for (int i = 0; i < ARRAY_SIZE(rows); i++)
		print_row(out, report, &rows[i], false);

	if (filtering) {
		processes_format_counted(names, &report->processes, SCREEN_WIDTH - strlen("Only "));
		fprintf(out, "Only %s\n", names);
		for (int i = 0; i < ARRAY_SIZE(rows); i++)
			print_row(out, report, &rows[i], true);
	}
	print_notes(out, report);
	verdict_print(out, &report->verdict);
}

static void print_value(FILE *out, const struct report *report, const struct result *result)
{
	const struct gl2_quantity *quantity = result->quantity;
	const struct gl2_value *value = &result->value;
	const char *scope = escapes_filter(report, quantity) ? " (whole GPU)" : "";
	int width = NAME_WIDTH + NUMBER_WIDTH - fmax(strlen(quantity->name), NAME_WIDTH);
	char number[32], bar[16];

	fprintf(out, "  %-*s", NAME_WIDTH, quantity->name);
	if (value->missing) {
		fprintf(out, " missing: %s%s\n", result->reason, scope);
		return;
	}
	format_number(number, sizeof(number), result);
	format_error(bar, sizeof(bar), value->estimate, value->error, value->number);
	fprintf(out, " %*s%c %-12s %3.0f%% counted%s%s%s%s%s\n", width > 0 ? width : 0, number,
		quantity->inferred ? '*' : ' ',
		unit_symbol(quantity->unit), 100 * value->counted, *bar ? " " : "", bar,
		value->shared ? " shared" : "", result->across_runs ? " across runs" : "", scope);
}

void report_table(FILE *out, const struct report *report)
{
	print_heading(out, report);
	for_each_result(result, report)
		print_value(out, report, result);
	print_notes(out, report);
}

/* A line for each value, after the seconds since @origin. */
void report_lines(FILE *out, const struct report *report, u64 origin)
{
	for_each_result(result, report) {
		fprintf(out, "%8.3f  gpu%d", 1.0 * (report->end - origin) / NSEC_PER_SEC,
			gl2_gpu_number(report->gpu));
		print_value(out, report, result);
	}
}
