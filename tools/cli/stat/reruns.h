/* SPDX-License-Identifier: GPL-2.0 */
/* Running the command more than once: its input, and telling the user how far we are. */
#ifndef RERUNS_H
#define RERUNS_H

#include <sys/types.h>

#include "util.h"

struct reruns {
	int nr_runs, nr_passes;
	int begun;		/* runs */

	/* The rest is private. */
	off_t input_start;	/* -1 unless standard input is a file */
	int pipe;		/* standard input, if a pipe that is yet to be warned of; or -1 */
	u64 start_time, shown_at;
};

void reruns_init(struct reruns *reruns, int nr_repeats, int nr_passes, bool may_replace_input);
void reruns_begin(struct reruns *reruns);
void reruns_end(struct reruns *reruns);

#endif
