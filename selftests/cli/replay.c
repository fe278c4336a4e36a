// SPDX-License-Identifier: GPL-2.0
/*
 * Put made-up counts through the command's own planning, arithmetic and output.
 *
 *	replay FORMAT PMU_DIR,... NAME,... [SETTING...] [/ SETTING...]...
 *
 * Each list of settings is one second.  If anything takes turns, that is 10 rounds of
 * equal turns, which are numbered from 0:
 *
 *	EVENT=N		it happens N times, in all instances together
 *	EVENT@I=N	N of them in instance I
 *	BLOCK.lost=MS	the block loses this time
 *	lost_in=T	all of that in turn T
 *	fault=WORD	the PMU's status meanwhile
 *	running=PERCENT	how much of their time the passes get counters
 *	pinned=T	other programs have the counters until turn T
 *	from=T, to=T	all the work is in these turns; the second is not included
 *	noise=SEED	each turn has a random amount of the work
 *	activity=HOW	the activity events are "steady" whatever the work, or "unknown"
 *	skew=PERCENT	the activity events are read this much of a turn late
 *	join=1		the next second is part of the same span
 *	stopped=1	the second is a single turn, which came late
 *	evicted=1	another program has the whole PMU
 */
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "pace.h"
#include "process.h"
#include "prometheus.h"
#include "publish.h"
#include "view.h"

#define PEAK		50
#define ROUNDS		10
#define MAX_TURNS	(ROUNDS * MAX_PASSES)
#define ACTIVITY	1000000000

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

struct second {
	const struct plan *plan;
	char **settings;
	int turns;
	u64 percent;
	bool shared;
	u64 work[MAX_TURNS + 1];	/* before each turn */
};

static bool is_set_to(const struct second *s, const char *key, const char *word)
{
	return !strcmp(setting(s->settings, key) ?: "", word);
}

static void share_work_out(struct second *s)
{
	int from = number(s->settings, "from"), to = number(s->settings, "to") ?: s->turns;
	int seed = number(s->settings, "noise");

	srandom(seed);
	for (int t = 0; t < s->turns; t++)
		s->work[t + 1] = s->work[t] + (t < from || t >= to ? 0 : seed ? random() % 100 : 1);
}

/* What falls to one turn of a second's total. */
static u64 part_of(const struct second *s, __uint128_t total, int t)
{
	return total * s->work[t + 1] / s->work[s->turns] - total * s->work[t] / s->work[s->turns];
}

static u64 activity_in(const struct second *s, int t)
{
	return is_set_to(s, "activity", "steady") ? ACTIVITY / s->turns : part_of(s, ACTIVITY, t);
}

static void fill_rise(const struct second *s, struct rise *rise, const struct pass *pass, int t)
{
	u64 percent = t < number(s->settings, "pinned") ? 0 : s->percent;

	rise->enabled = NSEC_PER_SEC / s->turns;
	rise->running = rise->enabled * percent / 100;
	rise->count = need(calloc(pass->taps.count + 1, sizeof(u64)));
	for (int i = 0; i < pass->taps.count; i++) {
		__uint128_t all = i >= pass->item_taps ? activity_in(s, t) :
				  part_of(s, total_of(s->plan, &pass->taps.tap[i], s->settings), t);

		rise->count[i] = all * percent / 100;
	}
}

static void add_turn(const struct second *s, struct sample *sample, struct wait *waits, int t)
{
	const struct plan *plan = s->plan;
	bool known = !is_set_to(s, "activity", "unknown");
	u64 skew = number(s->settings, "skew");
	struct rise steady, current;
	char key[TEXT_MAX];
	struct turn turn = {
		.time = NSEC_PER_SEC / s->turns,
		.pass = takes_turns(plan) ? 1 + t % (plan->passes - 1) : STEADY,
		.ends = true,
		.shared = s->shared,
		.late = number(s->settings, "stopped"),
		.evicted = number(s->settings, "evicted"),
		.fault = status_is_fault(sample->status),
		.longest_wait = LONG_WAIT_NS,
		.steady = &steady,
		.current = &current,
	};

	for (int kind = 0; kind < NR_ACTIVITIES; kind++)
		turn.activity[kind] = (typeof(*turn.activity)) {
			activity_in(s, t) * (100 + skew) / 100, turn.time * (100 + skew) / 100,
			known, true, true
		};
	for (int id = 0; id < NR_BLOCKS; id++) {
		put_text(key, sizeof(key), "%s.lost", block_names[id]);
		turn.lost[id] = number(s->settings, key) * NSEC_PER_MSEC;
		if (!setting(s->settings, "lost_in"))
			turn.lost[id] /= s->turns;
		else if (number(s->settings, "lost_in") != t)
			turn.lost[id] = 0;
	}
	fill_rise(s, &steady, &plan->pass[STEADY], t);
	fill_rise(s, &current, &plan->pass[turn.pass], t);
	sample_add_turn(plan, sample, waits, &turn);
	free(steady.count);
	free(current.count);
}

static void add_second(const struct plan *plan, struct sample *sample, struct wait *waits,
		       char **settings)
{
	struct second s = { plan, settings, 1, 100 };

	if (setting(settings, "running"))
		s.percent = number(settings, "running");
	s.shared = s.percent < 100 || number(settings, "pinned");
	if (!number(settings, "stopped") && (takes_turns(plan) || s.shared))
		s.turns = ROUNDS * (plan->passes - 1 ?: 1);
	share_work_out(&s);

	put_text(sample->status, WORD_MAX, "%s", setting(settings, "fault") ?: "counting");
	if (status_is_fault(sample->status)) {
		memcpy(sample->fault, sample->status, WORD_MAX);
		sample->fault_time = sample->time + 1;
	}
	for (int t = 0; t < s.turns; t++)
		add_turn(&s, sample, waits, t);
	sample->time += NSEC_PER_SEC;
}

static void print_passes(const struct plan *plan)
{
	for (const struct pass *pass = plan->pass; pass < plan->pass + plan->passes; pass++) {
		if (!pass->taps.count)
			continue;
		if (pass == &plan->pass[STEADY] && takes_turns(plan))
			printf("always: ");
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
	struct wait waits[MAX_ITEMS] = {};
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
		bool join = number(settings, "join");

		add_second(plan, to, waits, settings);
		while (*settings && strcmp(*settings, "/"))
			settings++;
		if (join)
			continue;
		to->counting = *settings;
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
