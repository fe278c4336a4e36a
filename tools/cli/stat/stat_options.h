/* SPDX-License-Identifier: GPL-2.0 */
/* The command line of amdgpu-gl2 stat. */
#ifndef STAT_OPTIONS_H
#define STAT_OPTIONS_H

#include "namelist.h"
#include "processes.h"

enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV };

struct stat_options {
	struct names names;
	struct gpu_choice gpus;
	struct filter filter;
	bool summary;
	enum format format;
	long interval_ms, delay_ms;
	double peak;
	const char *output, *control, *trace;
	char **command;
};

bool stat_options_parse(struct stat_options *opt, int argc, char **argv);

#endif
