/* SPDX-License-Identifier: GPL-2.0 */
/* The shaders' clock while they are busy, which turns their busy cycles into time. */
#ifndef BUSY_CLOCK_H
#define BUSY_CLOCK_H

#include "gpus.h"
#include "readings.h"

/* Quantities of a plan; -1 if it has no need of the clock. */
struct busy_clock {
	int all_cycles, busy_cycles;
};

void busy_clock_plan(struct busy_clock *clock, struct gl2_plan *plan);
double busy_clock_hz(const struct busy_clock *clock, const struct gl2_interval *interval,
		     const struct readings *readings);

#endif
