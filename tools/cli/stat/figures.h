/* SPDX-License-Identifier: GPL-2.0 */
/* Counting the figures that the verdict rests on. */
#ifndef FIGURES_H
#define FIGURES_H

#include "report.h"

#define MAX_SOURCES	2

/* The quantities that a plan has for the verdict alone.  -1 stands for none. */
struct figure_plan {
	int index[NR_FIGURES][MAX_SOURCES];
};

void figures_plan(struct figure_plan *figures, struct gl2_plan *plan, bool with_limiters);
void figures_judge(const struct figure_plan *figures, const struct gl2_interval *interval,
		   struct report *report);

#endif
