/* SPDX-License-Identifier: GPL-2.0 */
/* The options of amdgpu-gl2 profile. */
#ifndef PROFILE_OPTIONS_H
#define PROFILE_OPTIONS_H

#include <sys/types.h>

#include "choice.h"

/* Ends a name that was too long for the terminal. */
#define CUT_MARK	"..."

enum profile_format { PROFILE_TABLE, PROFILE_JSON, PROFILE_FOLDED };

struct profile_options {
	struct gpu_choice gpus;
	pid_t pid;		/* or 0 */
	bool own;
	int rate;		/* 0 for the default */
	int rows;		/* in each table */
	enum profile_format format;
	const char *annotate, *output, *control;
	long delay_ms;		/* -1 waits for --control */
	char **command;		/* or NULL */
};

bool profile_options_parse(struct profile_options *opt, int argc, char **argv);

#endif
