/* SPDX-License-Identifier: GPL-2.0 */
/* Which of a GPU's lines are intervals of one run, and which begin another run. */
#ifndef RUNS_H
#define RUNS_H

#include "util.h"

/* What to take lines for that do not say when their run began. */
enum unmarked { UNMARKED_BY_TIME, UNMARKED_RUNS, UNMARKED_INTERVALS };

/* In ns. */
struct line_times {
	double start;		/* of the run; NAN if the line does not say */
	double end, enabled;
	long repeats;		/* the runs of stat -r that the line sums up; or 0 */
};

struct runs {
	long count;
	long intervals;		/* in the runs that have more than one */
	bool guessed;		/* only their times said that some lines are intervals */

	/* Of the latest run. */
	long lines;
	struct line_times first, last;
	double last_step;	/* between the ends of its last two lines */
};

void runs_add_line(struct runs *runs, const struct line_times *line, enum unmarked unmarked);

#endif
