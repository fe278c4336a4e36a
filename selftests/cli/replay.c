// SPDX-License-Identifier: GPL-2.0
/*
 * Put made-up counts through the command's own planning, arithmetic and output.
 *
 *	replay FORMAT PMU_DIR,... NAME,... [SETTING...] [/ SETTING...]...
 *
 * Each list of settings is one second, as ../library/turns.h describes.  One more setting,
 * join=1, makes the next second part of the same interval.  With NO_CLOCK in the environment,
 * the clock is unknown.  With FILTERED, the plan is for one process.
 */
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "export/prometheus.h"
#include "export/publish.h"
#include "namelist.h"
#include "process.h"
#include "stat/figures.h"
#include "top/view.h"
#include "turns.h"

#define PEAK		50
#define CLOCK_HZ	800

static const struct peak peak = { PEAK, "--peak" };
static struct gpus gpus;
static struct names names;
static struct totals totals[MAX_GPUS];
static struct panel panels[MAX_GPUS];
static struct trace trace;
static const char *format;
static bool is_summary;
static struct figure_plan figures;

static bool is(const char *word)
{
	return !strcmp(format, word);
}

static void use_interval(int n, const struct gl2_interval *interval, u64 start, bool last)
{
	static struct report report;

	report_fill(&report, &names, interval, start);
	if (is_summary) {
		report.peak = &peak;
		figures_judge(&figures, interval, &report);
	}
	if (is("json"))
		report_json(stdout, &report);
	else if (is("csv"))
		report_csv_rows(&(struct csv){ stdout }, &report);
	else if (is("table") && names.groups)
		report_groups(stdout, &report);
	else if (is("table"))
		report_table(stdout, &report);
	else if (is("summary"))
		report_summary(stdout, &report);
	else if (is("trace"))
		trace_add(&trace, n, &report, last);
	else if (is("passes"))
		turns_print_passes(gl2_interval_plan(interval));
	else if (is("top"))
		panel_add(&panels[n], interval);
	else
		totals_add(&totals[n], interval);
}

static void replay(int n, char **settings)
{
	const struct gl2_gpu *gpu = gpus.gpu[n];
	struct gl2_plan_options options = { .peak = PEAK, .pid = getenv("FILTERED") ? 1 : 0 };
	struct gl2_plan *plan = names_make_plan(&names, gpu, options);
	struct turns *turns;
	u64 start = 0;

	/* As a monitor does. */
	if (is("top") || is("prometheus"))
		gl2_plan_add_formula(plan, "grbm_gui_active");
	if (is_summary)
		figures_plan(&figures, plan, true);
	gl2_plan_set_clock(plan, getenv("NO_CLOCK") ? 0 : CLOCK_HZ);
	turns = turns_new(plan);
	totals_init(&totals[n], gpu, &names);
	totals[n].now = (struct condition){ "counting", .peak = PEAK };
	panel_set_heading(&panels[n], gpu, "counting", NULL, 0);

	do {
		const struct gl2_interval *interval;
		bool join = false;

		turns_add_second(turns, settings);
		for (; *settings && strcmp(*settings, "/"); settings++)
			join |= !strcmp(*settings, "join=1");
		if (join)
			continue;
		interval = turns_end_interval(turns, !*settings);
		use_interval(n, interval, start, !*settings);
		start = gl2_interval_end(interval);
	} while (*settings++);

	turns_free(turns);
	gl2_plan_free(plan);
}

static void print_page(FILE *out, void *context)
{
	prometheus_print(out, totals, gpus.count);
}

static void show_top(void)
{
	bool paused = false;

	view_open();
	do {
		view_draw(panels, gpus.count, paused);
		poll(&(struct pollfd){ STDIN_FILENO, POLLIN }, 1, -1);
	} while (!view_take_keys(gpus.count, &paused));
	view_close();
}

static void serve(const char *address, const struct page *page)
{
	struct server *server = server_start(address, page);
	int signals = signals_open((int[]){ 0 });
	struct pollfd fds[] = { { signals, POLLIN }, { server_fd(server), POLLIN } };

	puts(server_url(server));
	fflush(stdout);
	while (!fds[0].revents)
		poll(fds, ARRAY_SIZE(fds), timeout_until(server_run(server)));
	server_stop(server);
}

int main(int argc, char **argv)
{
	const struct page page = { print_page };

	if (argc < 4)
		die_usage("usage: replay FORMAT PMU_DIR,... NAME,... [SETTING...]");
	format = argv[1];
	for (const char *dir; (dir = strsep(&argv[2], ","));)
		if (gl2_gpu_open(dir, &gpus.gpu[gpus.count++]))
			die("%s is not a PMU", dir);

	is_summary = !strcmp(argv[3], "default") && !is("top");
	if (!strcmp(argv[3], "default"))
		namelist_read_defaults(&names, is("top") ? panel_names : summary_names,
				       NAMES_METRICS);
	else
		namelist_read(&names, argv[3], &(struct name_source){ NAMES_METRICS });
	names_check(&names, &gpus);

	if (is("csv"))
		report_csv_header(stdout, 0);
	if (is("trace"))
		trace_begin(&trace, stdout);
	for (int n = 0; n < gpus.count; n++)
		replay(n, argv + 4);

	if (is("trace"))
		trace_end(&trace);
	else if (is("top"))
		show_top();
	else if (is("prometheus"))
		print_page(stdout, NULL);
	else if (starts_with(format, "listen="))
		serve(format + strlen("listen="), &page);
	else if (starts_with(format, "textfile=") &&
		 !textfile_write(format + strlen("textfile="), &page))
		die("cannot write it: %m");
	return 0;
}
