// SPDX-License-Identifier: GPL-2.0
/* amdgpu-gl2 top: a live view of every GPU. */
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "commands.h"
#include "options.h"
#include "process.h"
#include "view.h"
#include "monitor.h"

#define DEFAULT_INTERVAL_MS	1000
#define MIN_INTERVAL_MS		100

static const char help[] =
"Usage: amdgpu-gl2 top [OPTION...]\n"
"Show the bandwidth, L2 hit rate, request sizes and L2 channels of every GPU.\n"
"q quits.  p, or SIGUSR1 and SIGUSR2, pause and resume for another profiler.\n"
"\n"
"  -I, --interval MS   update this often (1000), or such as 2s\n"
"      --idle SECONDS  let go of a GPU that has been idle this long (10);\n"
"                      with 0, keep a GPU awake once it is\n"
"      --gpu GPU,...   show these only: N, a PCI address or cardN\n"
"  -h, --help          print this\n";

struct top {
	struct watchers all;
	struct view view;
	u64 moved[MAX_GPUS];	/* when each panel's graphs last did */
	bool stale;		/* the screen is */
};

/* Returns false if all that was wanted is help. */
static bool parse_options(struct watchers *all, int argc, char **argv)
{
	enum { IDLE = FIRST_LONG_OPTION };
	static const struct option options[] = {
		{ "interval", required_argument, NULL, 'I' },
		{ "idle", required_argument, NULL, IDLE },
		{ "gpu", required_argument, NULL, OPTION_GPU },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	struct command_line line = { argc, argv, ":I:h", options };
	long interval_ms = DEFAULT_INTERVAL_MS, idle_ms = DEFAULT_IDLE_MS;
	int option;

	while ((option = next_option(&line)) != -1) {
		if (option == 'I')
			interval_ms = option_ms(&line, "-I", 1, MIN_INTERVAL_MS);
		else if (option == IDLE)
			idle_ms = option_ms(&line, "--idle", MSEC_PER_SEC, 0);
		else if (option == OPTION_GPU)
			option_gpus(&line, &all->choice);
		else
			return false;
	}
	if (optind < argc)
		die_usage("top takes only options; see 'amdgpu-gl2 top --help'");

	names_add_defaults(&all->names, panel_names, false);
	all->interval = interval_ms * NSEC_PER_MSEC;
	all->idle = idle_ms * NSEC_PER_MSEC;
	return true;
}

static void consume(void *context, int n, const struct span *span)
{
	struct top *top = context;

	panel_add(&top->view.panel[n], span);
	top->moved[n] = now_ns();
	top->stale = true;
}

static const char *note_of(const struct watch *watch)
{
	if (watch_is_waiting(watch))
		return "Waiting for the driver.";

	switch (watch->state) {
	case WATCH_HOLDING:
		return NULL;
	case WATCH_FAILED:
		return watch->remedy;
	case WATCH_PAUSED:
		return "Paused: the counters are free for another profiler.";
	case WATCH_ASLEEP:
		return "Asleep: counting starts when something else wakes it.";
	default:
		return "Idle: let go to save power, and checked for work every few seconds.";
	}
}

static void update_panel(struct top *top, int n)
{
	const struct watch *watch = &top->all.watch[n];
	struct panel *panel = &top->view.panel[n];
	const char *note = note_of(watch);

	if (note != panel->note || !panel->gpu ||
	    (note && now_ns() - top->moved[n] >= top->all.interval)) {
		panel_skip(panel);
		top->moved[n] = now_ns();
		top->stale = true;
	}
	panel->gpu = &watch->gpu;
	panel->state = watch_word(watch);
	panel->note = note;
	panel->lost_seconds = 1.0 * watch->lost / NSEC_PER_SEC;
}

static void show(struct top *top, int signals)
{
	struct pollfd fds[] = { { signals, POLLIN }, { STDIN_FILENO, POLLIN } };

	while (!watchers_take_signals(&top->all, signals)) {
		top->view.count = top->all.count;
		top->view.paused = top->all.paused;
		for (int n = 0; n < top->all.count; n++)
			update_panel(top, n);
		if (top->stale)
			view_draw(&top->view);
		top->stale = false;

		/* A resize interrupts this, and leaves a key. */
		if (watchers_poll(&top->all, fds, NEVER))
			top->stale = true;
		if (fds[1].revents & (POLLHUP | POLLERR) || view_take_keys(&top->view))
			return;
		watchers_pause(&top->all, top->view.paused);
	}
}

int top_main(int argc, char **argv)
{
	static struct top top = { .all = { .consume = consume, .context = &top } };
	static struct gpu gpus[MAX_GPUS];
	int signals;

	if (!parse_options(&top.all, argc, argv)) {
		fputs(help, stdout);
		return EXIT_SUCCESS;
	}
	signals = signals_open((const int[]){ SIGUSR1, SIGUSR2, 0 });
	watchers_start(&top.all, gpus, names_choose_gpus(gpus, &top.all.names, &top.all.choice));

	view_open();
	show(&top, signals);
	view_close();
	watchers_stop(&top.all);
	watchers_join(&top.all);
	return EXIT_SUCCESS;
}
