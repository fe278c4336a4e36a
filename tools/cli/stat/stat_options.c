// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <string.h>

#include "options.h"
#include "pmc_file.h"
#include "report.h"
#include "stat_options.h"

static const char help[] =
"Usage: amdgpu-gl2 stat [OPTION...] [-- COMMAND...]\n"
"Count while COMMAND runs, or until Ctrl-C, and name the GPU's other users.\n"
"Without names to report, print a summary, and what most likely limits COMMAND.\n"
"\n"
"  -m, --metrics NAME,...  the metrics to report; see 'amdgpu-gl2 list'\n"
"                          NAME=FORMULA defines one: 'mine=100*miss/req'\n"
"  -M, --groups GROUP,...  groups of metrics: memory, compute, occupancy, tlb,\n"
"                          graphics and raytracing\n"
"  -e, --events NAME,...   the events to report, by name or as BLOCK:SELECT\n"
"      --pmc NAME...       metrics and events, as rocprofv3 takes them\n"
"  -i, --input FILE        take them from rocprofv3's 'pmc:' lines\n"
"  -I, --interval MS       report every MS milliseconds, or such as 1s\n"
"  -r, --repeat N          run COMMAND N times, and report the mean and spread\n"
"      --replay            run COMMAND once for each pass, for exact totals\n"
"      --gpu GPU,...       count on these only: N, a PCI address or cardN\n"
"  -p, --pid PID           count only this process's work, where the hardware\n"
"                          can; other values say that they cover the whole GPU\n"
"      --own               likewise, for the work of COMMAND and its children\n"
"      --peak GB/s         add bandwidth as a percentage of this; the default\n"
"                          is the peak of each GPU's memory\n"
"  -j, --json              print a line of JSON for each GPU and interval\n"
"      --csv               print a CSV row for each value\n"
"  -o, --output FILE       print to FILE, not to standard output\n"
"  -D, --delay MS          start counting after MS; with -1, wait for --control\n"
"      --control SPEC      obey enable, disable and ping, as perf does, and\n"
"                          report regions and frames: begin NAME, end, frame;\n"
"                          SPEC is fifo:CONTROL[,ACK] or fd:CONTROL[,ACK]\n"
"      --trace FILE        also write counter tracks for Perfetto; -I may\n"
"                          then be 1 ms, if the names fit one pass\n"
"  -h, --help              print this\n";

enum { PEAK = FIRST_LONG_OPTION, CSV, FORMAT, CONTROL, TRACE, OWN, REPLAY };

static const struct option options[] = {
	{ "metrics", required_argument, NULL, 'm' },
	{ "groups", required_argument, NULL, 'M' },
	{ "events", required_argument, NULL, 'e' },
	{ "pmc", required_argument, NULL, OPTION_PMC },
	{ "input", required_argument, NULL, 'i' },
	{ "interval", required_argument, NULL, 'I' },
	{ "repeat", required_argument, NULL, 'r' },
	{ "replay", no_argument, NULL, REPLAY },
	{ "gpu", required_argument, NULL, OPTION_GPU },
	{ "pid", required_argument, NULL, 'p' },
	{ "own", no_argument, NULL, OWN },
	{ "peak", required_argument, NULL, PEAK },
	{ "json", no_argument, NULL, 'j' },
	{ "csv", no_argument, NULL, CSV },
	{ "output", required_argument, NULL, 'o' },
	{ "delay", required_argument, NULL, 'D' },
	{ "control", required_argument, NULL, CONTROL },
	{ "trace", required_argument, NULL, TRACE },
	{ "help", no_argument, NULL, 'h' },
	/* perf's */
	{ "all-cpus", no_argument, NULL, 'a' },
	{ "field-separator", required_argument, NULL, 'x' },
	{ "interval-print", required_argument, NULL, 'I' },
	{ "json-output", no_argument, NULL, 'j' },
	/* rocprofv3's, and the short form of --output that they would make ambiguous */
	{ "output-file", required_argument, NULL, 'o' },
	{ "output-format", required_argument, NULL, FORMAT },
	/* Scripts may have these abbreviations, which other options also begin with. */
	{ "i", required_argument, NULL, 'I' },
	{ "g", required_argument, NULL, OPTION_GPU },
	{ "in", required_argument, NULL, 'I' },
	{ "p", required_argument, NULL, PEAK },
	{ "o", required_argument, NULL, 'o' },
	{ "ou", required_argument, NULL, 'o' },
	{ "out", required_argument, NULL, 'o' },
	{ "outp", required_argument, NULL, 'o' },
	{ "outpu", required_argument, NULL, 'o' },
	{}
};

static const char whole_gpu[] = "counts cover the whole GPU, or with --pid or --own a process";

static const struct foreign_option foreign[] = {
	{ "C", "--cpu", "the counters belong to a GPU, which --gpu chooses" },
	{ "A", "--no-aggr", "each GPU is reported apart; NAME_max and NAME_min compare instances" },
	{ "t", "--tid", whole_gpu },
	{ "G", "--cgroup", whole_gpu },
	{ "", "--kernel-", whole_gpu },
	{ "", "--table", "with -r, --json has each run's values" },
	{ "", "--pre", "run it inside the command, and leave it out with --control" },
	{ "", "--post", "run it inside the command, and leave it out with --control" },
	{ "", "--timeout", "give the command as 'timeout SECONDS COMMAND', or as 'sleep SECONDS'" },
	{ "", "--append", "leave out -o, and use the shell's >>" },
	{ "d", "--output-directory", "-o names the one file, and 'amdgpu-gl2 list' more to count" },
	{ "L", "--list", "use 'amdgpu-gl2 list'" },
	{}
};

/* What --peak adds to the names that measure traffic. */
static const struct {
	const char *name, *percent;
} peak_shares[] = {
	{ "read_bandwidth", "read_percent_of_peak" },
	{ "fetch_size", "read_percent_of_peak" },
	{ "read_bytes", "read_percent_of_peak" },
	{ "write_bandwidth", "write_percent_of_peak" },
	{ "write_size", "write_percent_of_peak" },
	{ "write_bytes", "write_percent_of_peak" },
	{ "mem_read_bandwidth", "mem_read_percent_of_peak" },
	{ "mem_read_bytes", "mem_read_percent_of_peak" },
	{ "mem_write_bandwidth", "mem_write_percent_of_peak" },
	{ "mem_write_bytes", "mem_write_percent_of_peak" },
};

static bool is_format(const char *word)
{
	return !fnmatch("@(csv|json|pftrace|otf2|rocpd)", word, FNM_EXTMATCH | FNM_CASEFOLD);
}

static void set_format(struct stat_options *opt, const char *name)
{
	enum format format = strcasecmp(name, "json") ? FORMAT_CSV : FORMAT_JSON;

	if (format == FORMAT_CSV && strcasecmp(name, "csv"))
		die_usage("the format is csv or json, not '%.40s'; for Perfetto, use --trace",
			  name);
	if (opt->format && opt->format != format)
		die_usage("give either --json or --csv, not both");
	opt->format = format;
}

/* Returns false for --help. */
static bool take_option(struct stat_options *opt, struct command_line *line, int option)
{
	switch (option) {
	case 'I':
		opt->interval_ms = option_ms(line, "-I", 1, 1);
		break;
	case 'r':
		opt->repeats = parse_number("-r", optarg, 1, MAX_REPEATS);
		break;
	case REPLAY:
		opt->replay = true;
		break;
	case OPTION_GPU:
		option_gpus(line, &opt->gpus);
		break;
	case 'p':
		opt->filter.pid = option_pid(line);
		break;
	case OWN:
		opt->filter.own = true;
		break;
	case PEAK:
		opt->peak = option_bandwidth(line, "--peak");
		break;
	case 'j':
		set_format(opt, "json");
		break;
	case 'x':
		if (strcmp(optarg, ","))
			die_usage("-x takes only a comma, and is then the same as --csv");
		set_format(opt, "csv");
		break;
	case CSV:
		set_format(opt, "csv");
		break;
	case FORMAT:
		set_format(opt, optarg);
		/* rocprofv3 takes several. */
		while (optind < line->argc && is_format(line->argv[optind]))
			set_format(opt, line->argv[optind++]);
		break;
	case 'o':
		opt->output = optarg;
		break;
	case 'D':
		opt->delay_ms = option_ms(line, "--delay", 1, -1);
		break;
	case CONTROL:
		opt->control = optarg;
		break;
	case TRACE:
		opt->trace = optarg;
		break;
	case 'a':
		/* Counting is always system-wide. */
		break;
	default:
		return option_names(line, option, &opt->names);
	}
	return true;
}

/* Is @name one of the ways to write the metric or event @ours? */
static bool spells(const struct name *name, const char *ours)
{
	const char *metric = gl2_name_of_metric(name->text);

	return metric ? !strcmp(metric, ours) : gl2_name_means_event(name->text, ours);
}

/* If they are @optional, a GPU whose peak is unknown does without them. */
static void add_peak_shares(struct names *names, bool optional)
{
	int given = names->count;
	bool used = false;

	for (const struct name *name = names->name; name < names->name + given; name++) {
		for (int i = 0; i < ARRAY_SIZE(peak_shares); i++) {
			struct name share = { .optional = optional, .gpus = name->gpus };

			used |= spells(name, peak_shares[i].percent);
			if (!spells(name, peak_shares[i].name))
				continue;
			format_to(share.text, GL2_NAME_SIZE, "%s", peak_shares[i].percent);
			names_append(names, &share);
			used = true;
		}
	}
	if (!used)
		complain("--peak has no effect on these names; add -m read_bandwidth or the like");
}

static void check_repeats(const struct stat_options *opt)
{
	const char *option = opt->repeats ? "-r" : "--replay";

	if (!opt->repeats && !opt->replay)
		return;
	if (!opt->command)
		die_usage("%s needs a command to repeat; for a server, try '-- sleep 5'", option);
	if (opt->interval_ms || opt->trace)
		die_usage("%s follows one run in time, so it cannot be given with %s",
			  opt->trace ? "--trace" : "-I", option);
}

static void complete_options(struct stat_options *opt)
{
	if (opt->interval_ms && opt->interval_ms < MIN_INTERVAL_MS && !opt->trace)
		die_usage("-I takes milliseconds from %d to %d, or from 1 with --trace; %s",
			  MIN_INTERVAL_MS, MAX_MS, "for seconds, add s");
	check_repeats(opt);
	check_process_options(opt->filter.pid, opt->filter.own, opt->command);
	if (opt->delay_ms < 0 && !opt->control)
		die_usage("with --delay -1 nothing would be counted; add --control");
	if (opt->output && opt->trace && !strcmp(opt->output, opt->trace))
		die_usage("-o and --trace need different files");
	if (opt->output)
		pmc_file_keep(&opt->names, opt->output);
	if (opt->trace)
		pmc_file_keep(&opt->names, opt->trace);

	opt->summary = !opt->names.count;
	if (opt->summary)
		namelist_read_defaults(&opt->names, summary_names, NAMES_METRICS);
	if (opt->peak || opt->summary)
		add_peak_shares(&opt->names, !opt->peak);
}

/* Returns false if all that was wanted is help, which has then been printed. */
bool stat_options_parse(struct stat_options *opt, int argc, char **argv)
{
	struct command_line line = {
		argc, argv, "+:" NAME_LETTERS "I:r:o:D:p:x:ajh", options, foreign
	};
	int option;

	while ((option = next_option(&line)) != -1) {
		if (!take_option(opt, &line, option)) {
			fputs(help, stdout);
			return false;
		}
	}
	opt->command = optind < argc ? argv + optind : NULL;
	complete_options(opt);
	return true;
}
