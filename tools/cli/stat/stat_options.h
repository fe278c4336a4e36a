/* SPDX-License-Identifier: GPL-2.0 */
/* The command line of amdgpu-gl2 stat. */
#ifndef STAT_OPTIONS_H
#define STAT_OPTIONS_H

#include "namelist.h"
#include "processes.h"

/* Passes cannot take turns in less.  A trace of one pass may go down to 1 ms. */
#define MIN_INTERVAL_MS		10
#define MAX_REPEATS		1000

enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV };

struct stat_options {
	struct names names;
	struct gpu_choice gpus;
	struct filter filter;
	bool summary, replay;
	int repeats;		/* 0 without -r */
	enum format format;
	long interval_ms, delay_ms;
	double peak;
	const char *output, *control, *trace;
	char **command;
};

bool stat_options_parse(struct stat_options *opt, int argc, char **argv);

#endif
