// SPDX-License-Identifier: GPL-2.0
/* amdgpu-gl2: metrics from the amdgpu_gl2 PMU, through perf_event_open() and sysfs. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "process.h"

static const struct command {
	const char *name, *summary;
	int (*run)(int argc, char **argv);
} commands[] = {
	{ "stat", "count while a command runs, and print metrics", stat_main },
	{ "profile", "sample waves, and print the hottest processes and kernels", profile_main },
	{ "compare", "show what changed between two results of stat", compare_main },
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
		fprintf(out, "  %-9s%s\n", commands[i].name, commands[i].summary);
	fputs("\nEach command takes --help.  See also --version and amdgpu-gl2(1).\n", out);
}

static const struct command *find_command(const char *name)
{
	for (int i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(name, commands[i].name))
			return &commands[i];
	/* rocprofv3 has no subcommands. */
	if (!fnmatch("@(-[eim]|--pmc|--input)?(=*)", name, FNM_EXTMATCH))
		die_usage("%.40s is an option of stat; put 'stat' before it", name);
	if (!strcmp(name, "-L") || starts_with(name, "--list"))
		die_usage("unknown option '%.40s'; use 'amdgpu-gl2 list'", name);
	die_usage("unknown %s '%.40s'; see 'amdgpu-gl2 --help'",
		  *name == '-' ? "option" : "command", name);
}

static int run(int argc, char **argv)
{
	if (!strcmp(*argv, "--help") || !strcmp(*argv, "-h") || !strcmp(*argv, "help")) {
		if (argc > 1)
			return find_command(argv[1])->run(2, (char *[]){ argv[1], "--help", NULL });
		print_help(stdout);
		return EXIT_SUCCESS;
	}
	if (!fnmatch("@(--version|version|-[vV])", *argv, FNM_EXTMATCH)) {
		puts("amdgpu-gl2 " VERSION);
		return EXIT_SUCCESS;
	}
	return find_command(*argv)->run(argc, argv);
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
