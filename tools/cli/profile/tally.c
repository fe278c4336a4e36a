// SPDX-License-Identifier: GPL-2.0
/*
 * The samples of one tick see the same instant, and so often the same kernel.  To take them as
 * independent would make error bars up to half as wide as they should be.  So a share is a ratio
 * estimate over the ticks, and its variance says how many independent samples they are worth.
 */
#include <math.h>

#include "tally.h"

/* The normal distribution's quantile for 95%. */
#define Z	1.959964

/* @part's share will be of @whole, which is the same in each call, and takes the sample too. */
void tally_take(struct tally *part, const struct tally *whole, struct tick *tick, u64 weight)
{
	if (!part->whole) {
		part->whole = whole;
		part->next = tick->first;
		tick->first = part;
	}
	part->samples++;
	part->weight += weight;
	part->tick_weight += weight;
}

void tick_end(struct tick *tick)
{
	struct tally *t;

	for (t = tick->first; t; t = t->next) {
		t->squares += 1.0 * t->tick_weight * t->tick_weight;
		t->products += 1.0 * t->tick_weight * t->whole->tick_weight;
	}
	for (t = tick->first; t; t = t->next) {
		t->tick_weight = 0;
		t->whole = NULL;
	}
	tick->first = NULL;
}

/* How many independent samples of equal weight would give @p the variance that it has. */
static double effective_samples(const struct tally *part, const struct tally *whole, double p)
{
	double total = whole->weight, ticks = total * total / whole->squares;
	double variance = (part->squares - 2 * p * part->products + p * p * whole->squares) /
			  (total * total);

	/* With no spread to go by, assume that the samples of a tick always agree. */
	if (!part->weight || part->weight == whole->weight || variance <= 0)
		return ticks;
	return fmin(p * (1 - p) / variance, whole->samples);
}

/* The error is the longer side of Wilson's interval, which holds near 0% and 100% too. */
struct share share_of(const struct tally *part, const struct tally *whole)
{
	double p, n, centre, half;

	if (!whole->weight)
		return (struct share){ NAN, NAN };
	p = 1.0 * part->weight / whole->weight;
	n = effective_samples(part, whole, p);
	centre = (n * p + Z * Z / 2) / (n + Z * Z);
	half = Z * sqrt(n * p * (1 - p) + Z * Z / 4) / (n + Z * Z);
	return (struct share){ 100 * p, 100 * (fabs(centre - p) + half) };
}
