// SPDX-License-Identifier: GPL-2.0
#include <limits.h>
#include <string.h>

#include "options.h"
#include "profile_options.h"

#define DEFAULT_ROWS	20
#define MIN_RATE	40
#define MAX_RATE	16000

static const char help[] =
"Usage: amdgpu-gl2 profile [OPTION...] [-- COMMAND...]\n"
"Sample the GPU's waves while COMMAND runs, or until Ctrl-C, and print which\n"
"processes and kernels they belong to.  The module needs wave_sampling=1.\n"
"\n"
"  -p, --pid PID           report only this process; without COMMAND, stop when\n"
"                          it ends\n"
"      --own               report only COMMAND and the processes that it starts\n"
"      --annotate KERNEL   also show the hot instructions of the hottest kernel\n"
"                          that has this name, or has it in its name\n"
"  -F, --freq N            read N wave slots a second; the default is 4000\n"
"      --gpu GPU,...       sample these only: N, a PCI address or cardN\n"
"  -n, --rows N            show N rows in each table, not 20; 0 shows all\n"
"  -j, --json              print a line of JSON for each GPU\n"
"      --folded            print folded stacks, for a flame graph\n"
"  -o, --output FILE       print to FILE, not to standard output\n"
"  -D, --delay MS          start sampling after MS; with -1, wait for --control\n"
"      --control SPEC      obey enable, disable and ping, as perf does;\n"
"                          SPEC is fifo:CONTROL[,ACK] or fd:CONTROL[,ACK]\n"
"  -h, --help              print this\n";

enum { OWN = FIRST_LONG_OPTION, ANNOTATE, FOLDED, CONTROL };

static const struct option options[] = {
	{ "pid", required_argument, NULL, 'p' },
	{ "own", no_argument, NULL, OWN },
	{ "annotate", required_argument, NULL, ANNOTATE },
	{ "freq", required_argument, NULL, 'F' },
	{ "gpu", required_argument, NULL, OPTION_GPU },
	{ "rows", required_argument, NULL, 'n' },
	{ "json", no_argument, NULL, 'j' },
	{ "folded", no_argument, NULL, FOLDED },
	{ "output", required_argument, NULL, 'o' },
	{ "delay", required_argument, NULL, 'D' },
	{ "control", required_argument, NULL, CONTROL },
	{ "help", no_argument, NULL, 'h' },
	/* perf's */
	{ "all-cpus", no_argument, NULL, 'a' },
	{}
};

static const char timed[] = "give the command as 'timeout SECONDS COMMAND', or as 'sleep SECONDS'";

static const struct foreign_option foreign[] = {
	{ "g", "--call-graph", "--folded makes a flame graph, and --gpu chooses a GPU" },
	{ "C", "--cpu", "waves belong to a GPU, which --gpu chooses" },
	{ "t", "--tid", "waves belong to a whole process, which --pid chooses" },
	{ "c", "--count", "-F sets the rate" },
	{ "e", "--event", "it samples waves; 'amdgpu-gl2 stat' counts events" },
	{ "", "--csv", "use --json or --folded" },
	{ "", "--timeout", timed },
	{ "d", "--duration", timed },
	{}
};

static void set_format(struct profile_options *opt, enum profile_format format)
{
	if (opt->format && opt->format != format)
		die_usage("give either --json or --folded, not both");
	opt->format = format;
}

/* Returns false for --help. */
static bool take_option(struct profile_options *opt, struct command_line *line, int option)
{
	switch (option) {
	case 'p':
		opt->pid = option_pid(line);
		break;
	case OWN:
		opt->own = true;
		break;
	case ANNOTATE:
		/* A name that was copied from a terminal may have been cut. */
		if (ends_with(optarg, CUT_MARK))
			optarg[strlen(optarg) - strlen(CUT_MARK)] = '\0';
		opt->annotate = optarg;
		break;
	case 'F':
		opt->rate = strcmp(optarg, "max") ? parse_number("-F", optarg, MIN_RATE, MAX_RATE) :
						    MAX_RATE;
		break;
	case OPTION_GPU:
		option_gpus(line, &opt->gpus);
		break;
	case 'n':
		opt->rows = parse_number("--rows", optarg, 0, INT_MAX) ?: INT_MAX;
		break;
	case 'j':
		set_format(opt, PROFILE_JSON);
		break;
	case FOLDED:
		set_format(opt, PROFILE_FOLDED);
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
	case 'h':
		return false;
	}
	return true;
}

static void check_options(const struct profile_options *opt)
{
	if (opt->delay_ms < 0 && !opt->control)
		die_usage("with --delay -1 nothing would be sampled; add --control");
	check_process_options(opt->pid, opt->own, opt->command);
	if (opt->annotate && !*opt->annotate)
		die_usage("--annotate is empty; give a kernel's name, or part of it");
	if (opt->annotate && opt->format == PROFILE_FOLDED)
		die_usage("give either --annotate or --folded, not both");
}

/* Returns false if all that was wanted is help, which has then been printed. */
bool profile_options_parse(struct profile_options *opt, int argc, char **argv)
{
	struct command_line line = { argc, argv, "+:p:F:n:o:D:ajh", options, foreign };
	int option;

	opt->rows = DEFAULT_ROWS;
	while ((option = next_option(&line)) != -1) {
		if (!take_option(opt, &line, option)) {
			fputs(help, stdout);
			return false;
		}
	}
	opt->command = optind < argc ? argv + optind : NULL;
	check_options(opt);
	return true;
}
