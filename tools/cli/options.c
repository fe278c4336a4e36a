// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <fnmatch.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "definition.h"
#include "options.h"
#include "pmc_file.h"
#include "process.h"

#define MAX_GB_PER_S	1e6
#define ROUNDING_MS	0.000001
/* The kernel's PID_MAX_LIMIT, less one. */
#define MAX_PID		((1 << 22) - 1)

struct unit {
	const char *names;	/* each name has a space on both sides */
	double size;
};

/* In milliseconds. */
static const struct unit time_units[] = {
	{ " us usec \u00b5s ", 0.001 },
	{ " ms msec msecs millisecond milliseconds ", 1 },
	{ " s sec secs second seconds ", 1e3 },
	{ " m min mins minute minutes ", 60e3 },
	{ " h hour hours ", 3600e3 },
	{}
};

/* In GB/s. */
static const struct unit bandwidth_units[] = {
	{ " M MB MB/s MBps MB/sec ", 0.001 },
	{ " G GB GB/s GBps GB/sec ", 1 },
	{ " T TB TB/s TBps TB/sec ", 1e3 },
	{ " MiB MiB/s ", 0x1p20 / 1e9 },
	{ " GiB GiB/s ", 0x1p30 / 1e9 },
	{ " TiB TiB/s ", 0x1p40 / 1e9 },
	{}
};

static void __noreturn die_unknown(const struct command_line *line)
{
	bool is_letter = optopt && optopt <= UCHAR_MAX &&
			 !(isalpha(optopt) && strchr(line->letters, optopt));
	char word[WORD_MAX * 2];

	if (is_letter)
		format_to(word, sizeof(word), "-%c", optopt);
	else
		format_to(word, sizeof(word), "%.40s", line->argv[optind - 1]);

	for (const struct foreign_option *f = line->foreign; f && f->name; f++)
		if (is_letter ? !!strchr(f->letters, optopt) : starts_with(word, f->name))
			die_usage("%s has no %s: %s", line->argv[0], word, f->advice);
	die_usage("unknown option %s; see 'amdgpu-gl2 %s --help'", word, line->argv[0]);
}

static bool adds_up(int option)
{
	return option == OPTION_GPU || option == OPTION_PMC || option == OPTION_BLOCKS ||
	       (option <= UCHAR_MAX && strchr(NAME_LETTERS, option));
}

/* The last value holds, so that a script can override its own defaults. */
static void note_value(struct command_line *line, int option)
{
	const struct option *known = line->options;
	const char *before = line->given[option];

	line->given[option] = optarg;
	if (!before || !strcmp(before, optarg) || adds_up(option))
		return;
	while (known->name && known->val != option)
		known++;
	complain("--%s is given twice; using '%.80s', and not '%.80s'", known->name, optarg,
		 before);
}

/* getopt would read -output as "-o utput", and blame -pmc on -p. */
static void check_dashes(const struct command_line *line)
{
	const char *word = optind < line->argc ? line->argv[optind] : "";

	for (const struct option *known = line->options; *word == '-' && known->name; known++)
		if (strlen(known->name) > 2 && !strcmp(word + 1, known->name))
			die_usage("%s needs two dashes", word);
}

/* getopt_long(), with one line for a mistake.  An option with a value needs a long name. */
int next_option(struct command_line *line)
{
	const char *word;
	int option;

	check_dashes(line);
	option = getopt_long(line->argc, line->argv, line->letters, line->options, NULL);
	word = line->argv[optind - 1];
	/* "-o --json" has lost its file, and would lose the option too. */
	if (option >= 0 && optarg == word && starts_with(word, "--")) {
		word = line->argv[optind - 2];
		option = ':';
	}
	if (option == ':')
		die_usage("%.40s needs a value; see 'amdgpu-gl2 %s --help'", word, line->argv[0]);
	if (option == '?')
		die_unknown(line);
	if (option < 0 || !optarg)
		return option;

	/* rocprofv3 takes -i=FILE. */
	if (*word == '-' && optarg == word + 2 && *optarg == '=')
		optarg++;
	note_value(line, option);
	return option;
}

/* The word after those that have been read, unless it is an option. */
static const char *next_word(const struct command_line *line)
{
	return optind < line->argc && *line->argv[optind] != '-' ? line->argv[optind] : NULL;
}

static bool starts_command(const struct command_line *line, const char *word)
{
	return *line->letters == '+' && is_program(word);
}

static bool dashes_follow(const struct command_line *line)
{
	for (int i = optind; i < line->argc; i++)
		if (!strcmp(line->argv[i], "--"))
			return true;
	return false;
}

/* A shell's "NAME=VALUE COMMAND" is a definition too, and the command would run without it. */
static void check_not_variable(const char *word)
{
	if (!fnmatch("+([[:upper:][:digit:]_])=*", word, FNM_EXTMATCH))
		die_usage("write '-- env %.80s' to set a variable, or put -m before a formula",
			  word);
}

/*
 * A command needs no "--" before it, and may have one of its own.  So whether @word is
 * one more name depends on whether there is such a name, and such a program.
 */
static bool continues_names(const struct command_line *line, int option, const char *word)
{
	const char *before = line->argv[optind - 1];
	bool expected = dashes_follow(line) || ends_with(before, ",");

	if (*line->letters != '+')
		return true;
	if ((option == 'm' || option == 'M') && definition_length(word) && !is_program(word)) {
		if (!ends_with(before, ","))
			check_not_variable(word);
		return true;
	}
	if (!namelist_looks_like(word))
		return !strchr(word, '/') && !is_program(word) &&
		       (expected || option == OPTION_PMC);
	if (!expected && is_program(word))
		die_usage("'%.40s' is both a counter and a program; put -- or a comma before it",
			  word);
	return true;
}

/* The shell has cut a formula into words, and the first alone may well be a formula. */
static void check_quoted(const struct command_line *line)
{
	const char *word = optind < line->argc ? line->argv[optind] : "";

	if (*word == '=' || (definition_length(optarg) && *word &&
			     (strchr("+*", *word) || !strcmp(word, "/") || !strcmp(word, "-"))))
		die_usage("'%.40s' follows '%.40s' as a word of its own; put a formula in quotes",
			  word, optarg);
}

/* Take an option that gives names, with those that follow it.  Returns false for any other. */
bool option_names(struct command_line *line, int option, struct names *names)
{
	struct name_source source = { .kind = NAMES_METRICS };
	const char *word;

	if (option == 'i') {
		pmc_file_read(names, optarg);
		return true;
	}
	if (option == 'e')
		source.kind = NAMES_EVENTS;
	else if (option == OPTION_PMC)
		source.kind = NAMES_MIXED;
	else if (option == 'M')
		source.kind = NAMES_GROUPS;
	else if (option != 'm')
		return false;

	check_quoted(line);
	namelist_read(names, optarg, &source);
	for (; (word = next_word(line)) && continues_names(line, option, word); optind++)
		if (strcmp(word, ","))
			namelist_read(names, word, &source);
	return true;
}

/* Take the value of --gpu, and the GPUs that follow it. */
void option_gpus(struct command_line *line, struct gpu_choice *choice)
{
	const char *word;

	choice_add(choice, optarg);
	for (; (word = next_word(line)) && choice_looks_like(word) && !starts_command(line, word);
	     optind++)
		choice_add(choice, word);
}

/* "--pid $(pidof NAME)" may give several. */
pid_t option_pid(const struct command_line *line)
{
	if (!fnmatch("+([0-9])[,[:space:]]*[0-9]*", optarg, FNM_EXTMATCH) ||
	    !fnmatch("+([0-9])", next_word(line) ?: "", FNM_EXTMATCH))
		die_usage("--pid takes one process; 'amdgpu-gl2 top' shows which use the GPU");
	return parse_number("--pid", optarg, 1, MAX_PID);
}

void check_process_options(pid_t pid, bool own, bool has_command)
{
	if (own && pid)
		die_usage("give either --own or --pid, not both");
	if (own && !has_command)
		die_usage("--own needs a command; for a process that runs already, use --pid");
}

/* Returns 0 if there is no such unit. */
static double size_of(const struct unit *units, const char *name)
{
	char padded[WORD_MAX];

	if (strlen(name) > sizeof(padded) - 3 || strchr(name, ' '))
		return 0;
	format_to(padded, sizeof(padded), " %s ", name);
	while (units->names && !strcasestr(units->names, padded))
		units++;
	return units->size;
}

/*
 * The option's value, which is a number and perhaps a unit, or else NAN.  @unit receives the
 * unit as it was typed: it may be the next word.  With none, the number is in @plain.
 */
static double take_quantity(struct command_line *line, const struct unit *units, double plain,
			    const char **unit)
{
	const char *word = next_word(line);
	char *end;
	double number = strtod(optarg, &end);

	*unit = end + strspn(end, " ");
	if (end == optarg)
		return NAN;
	if (!**unit && word && size_of(units, word) && !starts_command(line, word))
		*unit = line->argv[optind++];
	return number * (**unit ? size_of(units, *unit) ?: NAN : plain);
}

/* A time in milliseconds, up to MAX_MS.  A number with no unit is of @unit_ms. */
long option_ms(struct command_line *line, const char *option, long unit_ms, long min_ms)
{
	const char *unit, *plain = unit_ms == 1 ? "milliseconds" : "seconds";
	double ms = take_quantity(line, time_units, unit_ms, &unit);

	if (isnan(ms))
		die_usage("%s takes a number of %s, or a time such as 500ms or 1.5s, not '%.40s'",
			  option, plain, optarg);
	/* 1.000 is a thousand to some, and 0.5 was surely meant as seconds. */
	if (unit_ms == 1 && !*unit && strchr(optarg, '.'))
		die_usage("%s %.40s needs a unit, s or ms", option, optarg);
	if (ms < min_ms || ms > MAX_MS || fabs(ms - round(ms)) > ROUNDING_MS)
		die_usage("%s takes whole milliseconds from %ld to %d, and '%.40s' is %.10g ms%s",
			  option, min_ms, MAX_MS, optarg, ms,
			  !*unit && ms > 0 && ms < min_ms ? "; for seconds, add s" : "");
	return lround(ms);
}

/* In GB/s, which is also the unit of a number that has none. */
double option_bandwidth(struct command_line *line, const char *option)
{
	const char *unit;
	double rate = take_quantity(line, bandwidth_units, 1, &unit);

	/* A data sheet gives the rate of one pin in Gbps. */
	if (strchr(unit, 'b') && (isupper((unsigned char)*unit) || strstr(unit, "bps")))
		die_usage("%s: %.40s is in bits; give the bandwidth in bytes, such as 640GB/s",
			  option, unit);
	if (!(rate >= 1 / MAX_GB_PER_S && rate <= MAX_GB_PER_S))
		die_usage("%s takes a positive number of GB/s, such as 640 or 1.2TB/s, not '%.40s'",
			  option, optarg);
	return rate;
}
