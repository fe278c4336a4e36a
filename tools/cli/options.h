/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a subcommand's options, also as users of perf and rocprofv3 write them. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include <getopt.h>
#include <sys/types.h>

#include "namelist.h"

/* Options without a letter are numbered from here.  The first take lists, which add up. */
enum { OPTION_GPU = 256, OPTION_PMC, OPTION_BLOCKS, FIRST_LONG_OPTION };

#define MAX_OPTIONS	(FIRST_LONG_OPTION + 16)

/* The options for option_names(), with OPTION_PMC. */
#define NAME_LETTERS	"m:M:e:i:"

/* Another tool's option that has no counterpart here. */
struct foreign_option {
	const char *letters, *name, *advice;
};

struct command_line {
	int argc;
	char **argv;			/* argv[0] is the subcommand */
	const char *letters;		/* ':' comes first, or "+:" if a command may follow */
	const struct option *options;
	const struct foreign_option *foreign;	/* NULL, or a list with an empty last entry */

	const char *given[MAX_OPTIONS];	/* private: each option's last value */
};

int next_option(struct command_line *line);
bool option_names(struct command_line *line, int option, struct names *names);
void option_gpus(struct command_line *line, struct gpu_choice *choice);
pid_t option_pid(const struct command_line *line);
void check_process_options(pid_t pid, bool own, bool has_command);
long option_ms(struct command_line *line, const char *option, long unit_ms, long min_ms);
double option_bandwidth(struct command_line *line, const char *option);

#endif
