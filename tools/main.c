// SPDX-License-Identifier: GPL-2.0
/* amdgpu-gl2: metrics from the amdgpu_gl2 PMU, through perf_event_open() and sysfs. */
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "process.h"

static const struct command {
	const char *name, *summary;
	int (*run)(int argc, char **argv);
} commands[] = {
	{ "stat", "count while a command runs, and print metrics", stat_main },
	{ "list", "search the metrics and events", list_main },
	{ "top", "watch every GPU live", top_main },
	{ "export", "serve counters to Prometheus", export_main },
	{ "doctor", "check that counting works on this machine, and say what to fix", doctor_main },
};

static void print_help(FILE *out)
{
	fputs("Usage: amdgpu-gl2 COMMAND [OPTION...]\n"
	      "Read the performance counters of AMD RDNA3 and RDNA4 GPUs.\n\n", out);
	for (int i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(out, "  %-8s%s\n", commands[i].name, commands[i].summary);
	fputs("\nEach command takes --help.  See also --version and amdgpu-gl2(1).\n", out);
}

static int run(int argc, char **argv)
{
	if (!strcmp(*argv, "--help") || !strcmp(*argv, "-h") || !strcmp(*argv, "help")) {
		print_help(stdout);
		return EXIT_SUCCESS;
	}
	if (!strcmp(*argv, "--version")) {
		puts("amdgpu-gl2 " VERSION);
		return EXIT_SUCCESS;
	}
	for (int i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(*argv, commands[i].name))
			return commands[i].run(argc, argv);
	die_usage("unknown %s '%.40s'; see 'amdgpu-gl2 --help'",
		  **argv == '-' ? "option" : "command", *argv);
}

int main(int argc, char **argv)
{
	int status;

	if (argc < 2) {
		print_help(stderr);
		return EXIT_USAGE;
	}
	raise_file_limit();
	status = run(argc - 1, argv + 1);
	flush_or_die(stdout, "the output");
	return status;
}
