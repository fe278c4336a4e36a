/* SPDX-License-Identifier: GPL-2.0 */
/* The shaders' clock while they are busy, which turns their busy cycles into time. */
#ifndef BUSY_CLOCK_H
#define BUSY_CLOCK_H

#include "report.h"

/* Quantities of a plan; -1 if it has no need of the clock. */
struct busy_clock {
	int all_cycles, busy_cycles;
};

void busy_clock_plan(struct busy_clock *clock, struct gl2_plan *plan);
double busy_clock_hz(const struct busy_clock *clock, const struct gl2_interval *interval,
		     const struct readings *readings);
void busy_clock_drop_rates(const struct busy_clock *clock, const struct gl2_interval *interval,
			   double hz, struct report *report);

#endif
