/* SPDX-License-Identifier: GPL-2.0 */
/* Sums of samples' weights, from which one's share of another follows with its error bar. */
#ifndef TALLY_H
#define TALLY_H

#include "util.h"

struct tally {
	u64 samples, weight;
	/* Over the ticks: its weight squared, and its weight times that of its whole. */
	double squares, products;

	/* While a tick is open. */
	u64 tick_weight;
	const struct tally *whole;
	struct tally *next;
};

/* The tallies that the latest tick has added to. */
struct tick {
	u32 number;
	struct tally *first;
};

/* In percent, and percentage points.  Both are NAN if the whole is empty. */
struct share {
	double percent, error;
};

void tally_take(struct tally *part, const struct tally *whole, struct tick *tick, u64 weight);
void tick_end(struct tick *tick);
struct share share_of(const struct tally *part, const struct tally *whole);

#endif
