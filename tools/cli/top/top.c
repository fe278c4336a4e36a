// SPDX-License-Identifier: GPL-2.0
/* amdgpu-gl2 top: a live view of every GPU. */
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "clients/watch.h"
#include "commands.h"
#include "monitors.h"
#include "options.h"
#include "process.h"
#include "view.h"

#define DEFAULT_INTERVAL_MS	1000
#define MIN_INTERVAL_MS		100

static const char help[] =
"Usage: amdgpu-gl2 top [OPTION...]\n"
"Show the bandwidth, L2 hit rate, request sizes, L2 channels and sensors of\n"
"every GPU, and the processes that use it.\n"
"q quits.  p, or SIGUSR1 and SIGUSR2, pause and resume for another profiler.\n"
"l gives the whole screen to the list of processes.\n"
"\n"
"  -I, --interval MS   update this often (1000), or such as 2s\n"
"      --idle SECONDS  let go of a GPU that has been idle this long (10);\n"
"                      with 0, keep a GPU awake once it is\n"
"      --gpu GPU,...   show these only: N, a PCI address or cardN\n"
"      --peak GB/s     take this as the peak, not what amdgpu's figures give\n"
"  -h, --help          print this\n";

struct top {
	struct monitor_options options;
	struct monitors all;
	struct watch watch;
	struct panel panel[MAX_GPUS];
	u64 moved[MAX_GPUS];	/* when each panel's graphs last moved */
	bool stale;		/* the screen needs drawing */
};

/* Returns false if all that was wanted is help. */
static bool parse_options(struct monitor_options *opt, int argc, char **argv)
{
	enum { IDLE = FIRST_LONG_OPTION, PEAK };
	static const struct option options[] = {
		{ "interval", required_argument, NULL, 'I' },
		{ "idle", required_argument, NULL, IDLE },
		{ "gpu", required_argument, NULL, OPTION_GPU },
		{ "peak", required_argument, NULL, PEAK },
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
			option_gpus(&line, &opt->choice);
		else if (option == PEAK)
			opt->peak = option_bandwidth(&line, "--peak");
		else
			return false;
	}
	if (optind < argc)
		die_usage("top takes only options; see 'amdgpu-gl2 top --help'");

	namelist_read_defaults(&opt->names, panel_names, NAMES_METRICS);
	opt->interval = interval_ms * NSEC_PER_MSEC;
	opt->idle = idle_ms * NSEC_PER_MSEC;
	return true;
}

static void consume(void *context, int n, const struct gl2_interval *interval)
{
	struct top *top = context;
	const struct monitor *monitor = &top->all.monitor[n];

	panel_add(&top->panel[n], interval);
	panel_set_sensors(&top->panel[n], &monitor->readings, monitor->peak.bandwidth);
	top->moved[n] = now_ns();
	top->stale = true;
}

static const char *note_of(const struct monitor *monitor)
{
	if (monitor_is_waiting(monitor))
		return "Waiting for the module.";

	switch (monitor->state) {
	case MONITOR_COUNTING:
		return NULL;
	case MONITOR_FAILED:
		return monitor->remedy;
	case MONITOR_PAUSED:
		return "Paused: the counters are free for another profiler.";
	case MONITOR_ASLEEP:
		return "Asleep: counting starts when something else wakes it.";
	default:
		return "Idle: let go to save power, and checked for work every few seconds.";
	}
}

static void update_panel(struct top *top, int n)
{
	const struct monitor *monitor = &top->all.monitor[n];
	struct panel *panel = &top->panel[n];
	const char *note = note_of(monitor);

	if (note != panel->note || !panel->gpu ||
	    (note && now_ns() - top->moved[n] >= top->options.interval)) {
		panel_skip(panel);
		top->moved[n] = now_ns();
		top->stale = true;
	}
	panel_set_heading(panel, monitor->gpu, monitor_word(monitor), note, monitor->lost);
	if (n == top->watch.nr_gpus)
		watch_add_gpu(&top->watch, gl2_gpu_pci_address(monitor->gpu));
	top->stale |= watch_end_interval(&top->watch, n, &panel->processes);
}

static void start_watch(struct top *top, const struct gpus *gpus)
{
	watch_init(&top->watch, WATCH_STEADILY, top->options.interval);
	for (int n = 0; n < gpus->count; n++)
		watch_add_gpu(&top->watch, gl2_gpu_pci_address(gpus->gpu[n]));
	watch_start(&top->watch);
	watch_enable(&top->watch, true);
}

static void show(struct top *top, int signals)
{
	struct pollfd fds[] = { { signals, POLLIN }, { STDIN_FILENO, POLLIN } };

	while (!monitors_take_signals(&top->all, signals)) {
		bool paused = top->all.paused;

		for (int n = 0; n < top->all.count; n++)
			update_panel(top, n);
		if (top->stale)
			view_draw(top->panel, top->all.count, paused);
		top->stale = false;

		/* A resize interrupts this, and leaves a key. */
		if (monitors_poll(&top->all, fds, NEVER))
			top->stale = true;
		if (fds[1].revents & (POLLHUP | POLLERR) || view_take_keys(top->all.count, &paused))
			return;
		monitors_pause(&top->all, paused);
	}
}

int top_main(int argc, char **argv)
{
	static struct top top = {
		.options = { .with_sensors = true, .consume = consume, .context = &top },
	};
	static struct gpus gpus;
	int signals;

	if (!parse_options(&top.options, argc, argv)) {
		fputs(help, stdout);
		return EXIT_SUCCESS;
	}
	signals = signals_open((const int[]){ SIGUSR1, SIGUSR2, 0 });
	names_choose_gpus(&gpus, &top.options.names, &top.options.choice);
	start_watch(&top, &gpus);
	monitors_start(&top.all, &top.options, &gpus);

	view_open();
	show(&top, signals);
	view_close();
	monitors_stop(&top.all);
	monitors_join(&top.all);
	return EXIT_SUCCESS;
}
