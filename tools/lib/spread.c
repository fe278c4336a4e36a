// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Welford's running mean and variance, which lose no precision when the numbers are large. */
#include "arithmetic.h"
#include "base.h"

void gl2_spread_add(struct gl2_spread *spread, double number)
{
	double distance = number - spread->mean;

	spread->min = spread->n ? min(spread->min, number) : number;
	spread->max = spread->n ? max(spread->max, number) : number;
	spread->mean += distance / ++spread->n;
	spread->squares += distance * (number - spread->mean);
}

double gl2_spread_stddev(const struct gl2_spread *spread)
{
	return spread->n < 2 ? NAN : square_root(spread->squares / (spread->n - 1));
}
