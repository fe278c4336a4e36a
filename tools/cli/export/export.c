// SPDX-License-Identifier: GPL-2.0
/* amdgpu-gl2 export: counters for Prometheus. */
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "monitors.h"
#include "options.h"
#include "pmc_file.h"
#include "process.h"
#include "prometheus.h"
#include "publish.h"

#define DEFAULT_INTERVAL_MS	1000
#define MIN_INTERVAL_MS		100

static const char help[] =
"Usage: amdgpu-gl2 export [OPTION...]\n"
"Give Prometheus the counters of every GPU.  SIGUSR1 pauses and SIGUSR2 resumes.\n"
"\n"
"      --listen [HOST:]PORT  serve /metrics here (" DEFAULT_HOST ":" DEFAULT_PORT ")\n"
"      --textfile FILE       write FILE for node_exporter; serve only if asked\n"
"  -e, --events NAME,...     count these, not hits, misses, bytes and cycles\n"
"      --pmc NAME...         the same, as rocprofv3 takes them\n"
"  -i, --input FILE          take them from rocprofv3's 'pmc:' lines\n"
"  -I, --interval MS         read the counters and write FILE this often (1000)\n"
"      --idle SECONDS        let go of a GPU that has been idle this long (10);\n"
"                            with 0, keep a GPU awake once it is\n"
"      --peak GB/s           take this as the peak, in place of amdgpu's\n"
"      --gpu GPU,...         export these only: N, a PCI address or cardN\n"
"  -h, --help                print this\n";

/* These events fit one pass. */
static const char *const default_events[] = {
	"hit,miss,mem_read_bytes,mem_write_bytes,grbm_gui_active,grbm_count", NULL
};

struct exporter {
	struct monitor_options options;
	struct monitors all;
	const char *listen, *textfile;
	bool stopped, textfile_failed;
	struct totals totals[MAX_GPUS];
	const char *complained[MAX_GPUS];
	bool complained_of_peak[MAX_GPUS];
};

/* Returns false if all that was wanted is help. */
static bool parse_options(struct exporter *e, int argc, char **argv)
{
	enum { LISTEN = FIRST_LONG_OPTION, TEXTFILE, IDLE, PEAK };
	static const struct option options[] = {
		{ "listen", required_argument, NULL, LISTEN },
		{ "textfile", required_argument, NULL, TEXTFILE },
		{ "metrics", required_argument, NULL, 'm' },
		{ "events", required_argument, NULL, 'e' },
		{ "pmc", required_argument, NULL, OPTION_PMC },
		{ "input", required_argument, NULL, 'i' },
		{ "interval", required_argument, NULL, 'I' },
		{ "idle", required_argument, NULL, IDLE },
		{ "peak", required_argument, NULL, PEAK },
		{ "gpu", required_argument, NULL, OPTION_GPU },
		{ "help", no_argument, NULL, 'h' },
		/* As Prometheus's own exporters have it. */
		{ "web.listen-address", required_argument, NULL, LISTEN },
		/* Scripts may have these abbreviations, which now fit --input and --peak too. */
		{ "in", required_argument, NULL, 'I' },
		{ "p", required_argument, NULL, OPTION_PMC },
		{}
	};
	struct command_line line = { argc, argv, ":" NAME_LETTERS "I:h", options };
	long interval_ms = DEFAULT_INTERVAL_MS, idle_ms = DEFAULT_IDLE_MS;
	int option;

	while ((option = next_option(&line)) != -1) {
		if (option == LISTEN)
			e->listen = optarg;
		else if (option == TEXTFILE)
			e->textfile = optarg;
		else if (option == 'I')
			interval_ms = option_ms(&line, "-I", 1, MIN_INTERVAL_MS);
		else if (option == IDLE)
			idle_ms = option_ms(&line, "--idle", MSEC_PER_SEC, 0);
		else if (option == PEAK)
			e->options.peak = option_bandwidth(&line, "--peak");
		else if (option == OPTION_GPU)
			option_gpus(&line, &e->options.choice);
		else if (!option_names(&line, option, &e->options.names))
			return false;
	}
	if (optind < argc)
		die_usage("export takes only options; see 'amdgpu-gl2 export --help'");

	if (e->listen)
		server_check_address(e->listen);
	if (e->textfile)
		pmc_file_keep(&e->options.names, e->textfile);
	if (!e->options.names.count)
		namelist_read_defaults(&e->options.names, default_events, NAMES_EVENTS);
	if (!e->listen && !e->textfile)
		e->listen = DEFAULT_PORT;
	e->options.interval = interval_ms * NSEC_PER_MSEC;
	e->options.idle = idle_ms * NSEC_PER_MSEC;
	return true;
}

/*
 * A metric that only scales one event, as FETCH_SIZE does, becomes that event: Prometheus wants
 * counters in base units, and takes rates itself.  A ratio or a maximum could fall.
 */
static void reduce_to_event(struct names *names, int n, const struct gl2_gpu *gpu)
{
	const struct name *name = &names->name[n];
	struct gl2_quantity quantity;

	if (name->formula)
		name_refuse(name, "%s is a formula; export its events, and write it in PromQL",
			    name->text);
	gl2_resolve(gpu, name->text, &quantity);
	if (!quantity.available || !strcmp(quantity.formula, quantity.event))
		return;
	if (!*quantity.event)
		name_refuse(name, "%s is not a sum of one event; export the events in '%s'",
			    name->text, quantity.formula);
	complain("%s is %s, so it is exported as amdgpu_gl2_%s_total", name->text, quantity.formula,
		 quantity.event);
	names_replace(names, n, quantity.event);
}

static void reduce_to_events(struct names *names, const struct gpus *gpus)
{
	for (int n = 0; n < names->count; n++)
		for (int i = 0; i < gpus->count; i++)
			if (name_is_for(&names->name[n], gpus->gpu[i]))
				reduce_to_event(names, n, gpus->gpu[i]);
}

/* Do not leave this to the first page: by then the module, and its events/, may be gone. */
static void add_new_gpus(struct exporter *e)
{
	for (int n = 0; n < e->all.count; n++)
		if (!e->totals[n].gpu)
			totals_init(&e->totals[n], e->all.monitor[n].gpu, &e->options.names);
}

static void consume(void *context, int n, const struct gl2_interval *interval)
{
	struct exporter *e = context;

	totals_add(&e->totals[n], interval);
}

static void print_page(FILE *out, void *context)
{
	struct exporter *e = context;

	monitors_refresh(&e->all);
	for (int n = 0; n < e->all.count; n++) {
		const struct monitor *monitor = &e->all.monitor[n];

		e->totals[n].now = (struct condition) {
			.state = e->stopped ? "stopped" : monitor_word(monitor),
			.lost = monitor->lost,
			.released = monitor->released,
			.asleep = monitor->asleep,
			.peak = monitor->peak.bandwidth,
		};
	}
	prometheus_print(out, e->totals, e->all.count);
}

/* Each fault is logged once, however long it lasts. */
static void log_failures(struct exporter *e)
{
	for (int n = 0; n < e->all.count; n++) {
		const struct monitor *monitor = &e->all.monitor[n];
		const char *remedy = monitor->state == MONITOR_FAILED ? monitor->remedy : NULL;

		if (remedy && remedy != e->complained[n])
			complain("%s: %s", gl2_gpu_pci_address(monitor->gpu), remedy);
		e->complained[n] = remedy;
	}
}

static void log_unknown_peaks(struct exporter *e)
{
	for (int n = 0; n < e->all.count; n++) {
		const struct monitor *monitor = &e->all.monitor[n];

		if (monitor->peak.bandwidth || !*monitor->peak.source || e->complained_of_peak[n])
			continue;
		complain("%s: the peak bandwidth is unknown (%s); --peak gives it",
			 gl2_gpu_pci_address(monitor->gpu), monitor->peak.source);
		e->complained_of_peak[n] = true;
	}
}

static void update_textfile(struct exporter *e, const struct page *page)
{
	bool failed = !textfile_write(e->textfile, page);

	if (failed && !e->textfile_failed)
		complain("cannot write %.160s: %m", e->textfile);
	e->textfile_failed = failed;
}

static void serve(struct exporter *e, const struct page *page, struct server *server, int signals)
{
	struct pollfd fds[] = { { signals, POLLIN }, { server ? server_fd(server) : -1, POLLIN } };
	u64 write_at = e->textfile ? 0 : NEVER;

	while (!monitors_take_signals(&e->all, signals)) {
		log_failures(e);
		log_unknown_peaks(e);
		if (now_ns() >= write_at) {
			update_textfile(e, page);
			write_at = now_ns() + e->options.interval;
		}
		monitors_poll(&e->all, fds, min_u64(server ? server_run(server) : NEVER, write_at));
		add_new_gpus(e);
	}
}

int export_main(int argc, char **argv)
{
	static struct exporter e = { .options = { .consume = consume, .context = &e } };
	static struct gpus gpus;
	const struct page page = { print_page, &e };
	struct server *server = NULL;
	int signals;

	if (!parse_options(&e, argc, argv)) {
		fputs(help, stdout);
		return EXIT_SUCCESS;
	}
	signals = signals_open((const int[]){ SIGUSR1, SIGUSR2, SIGPIPE, 0 });
	names_choose_gpus(&gpus, &e.options.names, &e.options.choice);
	reduce_to_events(&e.options.names, &gpus);
	monitors_start(&e.all, &e.options, &gpus);
	add_new_gpus(&e);

	/* Whoever has had a first page can start a load, and have all of it counted. */
	monitors_wait_started(&e.all);
	if (e.listen)
		server = server_start(e.listen, &page);
	if (e.textfile && !textfile_write(e.textfile, &page))
		die("cannot write %.160s: %m; name a plain file in a directory that you can write",
		    e.textfile);
	if (server)
		complain("serving %s", server_url(server));

	serve(&e, &page, server, signals);

	monitors_stop(&e.all);
	e.stopped = true;
	if (e.textfile)
		update_textfile(&e, &page);
	if (server)
		server_stop(server);
	monitors_join(&e.all);
	return e.textfile_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
