// SPDX-License-Identifier: GPL-2.0
/*
 * Put made-up counts through the command's own planning, arithmetic and output.
 *
 *	replay FORMAT PMU_DIR,... NAME,... [SETTING...] [/ SETTING...]...
 *
 * Each list of settings is one second, shared equally among the passes:
 *
 *	EVENT=N		it happens N times, in all instances together
 *	EVENT@I=N	N of them in instance I
 *	BLOCK.lost=MS	the block loses this time
 *	lost@P=MS	of which this much in the turn of pass P
 *	fault=WORD	the PMU's status meanwhile
 *	running=PERCENT	how much of their time the passes get counters
 */
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "process.h"
#include "prometheus.h"
#include "publish.h"
#include "view.h"

#define PEAK	50

static struct gpu gpus[MAX_GPUS];
static struct totals totals[MAX_GPUS];
static struct view view;
static struct trace trace;
static const char *format;
static int count;

static bool is(const char *word)
{
	return !strcmp(format, word);
}

static const char *setting(char **settings, const char *key)
{
	for (; *settings && strcmp(*settings, "/"); settings++)
		if (starts_with(*settings, key) && (*settings)[strlen(key)] == '=')
			return *settings + strlen(key) + 1;
	return NULL;
}

static u64 number(char **settings, const char *key)
{
	return strtoull(setting(settings, key) ?: "0", NULL, 0);
}

static __uint128_t total_of(const struct plan *plan, const struct tap *tap, char **settings)
{
	char key[TEXT_MAX] = "";

	for (const struct item *item = plan->item; item < plan->item + plan->items; item++)
		for (int i = 0; i < item->inputs; i++)
			if (item->input[i].event.config == tap->config)
				put_text(key, sizeof(key), "%s", item->input[i].name);
	if (tap->position != ALL_INSTANCES)
		add_text(key, sizeof(key), "@%d", tap->position);
	return number(settings, key);
}

static void add_second(const struct plan *plan, struct sample *sample, char **settings)
{
	u64 percent = setting(settings, "running") ? number(settings, "running") : 100;
	struct counts *counts = counts_of(sample, &plan->lost);
	char key[TEXT_MAX];

	counts->enabled += NSEC_PER_SEC;
	for (int i = 0; i < plan->lost.taps && plan->passes; i++) {
		put_text(key, sizeof(key), "%s.lost", block_names[plan->lost.tap[i].position]);
		counts->value[i] += number(settings, key) * NSEC_PER_MSEC;
	}

	for (const struct pass *pass = plan->pass; pass < plan->pass + plan->passes; pass++) {
		counts = counts_of(sample, &pass->group);
		counts->enabled += NSEC_PER_SEC / plan->passes;
		counts->running += NSEC_PER_SEC / plan->passes * percent / 100;
		put_text(key, sizeof(key), "lost@%d", (int)(pass - plan->pass));
		for (int i = 0; i < pass->group.taps; i++) {
			if (pass->group.tap[i].config == CONFIG_LOST_NS)
				counts->value[i] += number(settings, key) * NSEC_PER_MSEC;
			else
				counts->value[i] += total_of(plan, &pass->group.tap[i], settings) *
						    percent / 100 / plan->passes;
		}
	}

	put_text(sample->status, WORD_MAX, "%s", setting(settings, "fault") ?: "counting");
	if (status_is_fault(sample->status)) {
		memcpy(sample->fault, sample->status, WORD_MAX);
		sample->fault_time = sample->time + 1;
	}
	sample->time += NSEC_PER_SEC;
}

static void print_passes(const struct plan *plan)
{
	for (const struct pass *pass = plan->pass; pass < plan->pass + plan->passes; pass++) {
		for (int i = 0; i < plan->items; i++)
			if (pass->has[i])
				printf("%s ", plan->item[i].name.text);
		putchar('\n');
	}
}

static void use_span(int n, const struct span *span, bool last)
{
	struct report report;

	report_fill(&report, span, NULL);
	if (is("json"))
		report_json(stdout, &report);
	else if (is("csv"))
		report_csv(stdout, &report);
	else if (is("table"))
		report_table(stdout, &report);
	else if (is("summary"))
		report_summary(stdout, &report);
	else if (is("trace"))
		trace_add(&trace, n, &report, last);
	else if (is("passes"))
		print_passes(span->plan);
	else if (is("top"))
		panel_add(&view.panel[n], span);
	else
		totals_add(&totals[n], span);
}

static void replay(int n, const struct names *names, char **settings)
{
	struct plan *plan = plan_new(&gpus[n]);
	struct sample *from, *to;

	plan->peak = PEAK;
	plan_add_names(plan, names);
	/* As a watcher does. */
	if (is("top") || is("prometheus"))
		plan_add_formula(plan, "grbm_gui_active");
	plan_arrange(plan);
	from = sample_new(plan);
	to = sample_new(plan);
	totals_init(&totals[n], &gpus[n], names);
	totals[n].state = "counting";
	view.panel[n] = (struct panel){ .gpu = &gpus[n], .state = "counting" };

	do {
		add_second(plan, to, settings);
		while (*settings && strcmp(*settings, "/"))
			settings++;
		use_span(n, &(struct span){ plan, from, to }, !*settings);
		sample_copy(plan, from, to);
	} while (*settings++);

	free(from);
	free(to);
	plan_free(plan);
}

static void print_page(FILE *out, void *context)
{
	prometheus_print(out, totals, count);
}

static void show_top(void)
{
	view.count = count;
	view_open();
	do {
		view_draw(&view);
		poll(&(struct pollfd){ STDIN_FILENO, POLLIN }, 1, -1);
	} while (!view_take_keys(&view));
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
	static struct names names;

	if (argc < 4)
		die_usage("usage: replay FORMAT PMU_DIR,... NAME,... [SETTING...]");
	format = argv[1];
	for (const char *dir; (dir = strsep(&argv[2], ","));)
		if (!gpu_load(&gpus[count++], dir))
			die("%s is not a PMU", dir);

	if (!strcmp(argv[3], "default"))
		names_add_defaults(&names, is("top") ? panel_names : summary_names, false);
	else
		names_add(&names, argv[3], false);
	names_check(&names, gpus, count);

	if (is("csv"))
		report_csv_header(stdout);
	if (is("trace"))
		trace_begin(&trace, stdout);
	for (int n = 0; n < count; n++)
		replay(n, &names, argv + 4);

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
