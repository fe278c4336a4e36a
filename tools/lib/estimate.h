/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* From a quantity's tally to its value, with an error bar if that takes any scaling. */
#ifndef ESTIMATE_H
#define ESTIMATE_H

#include "formula.h"
#include "snapshot.h"

/* An estimate is missing if its error is above this share of it. */
#define WORST_ERROR		0.5

struct estimate {
	long double error;		/* half the width of a 95% confidence interval */
	struct formula_result result;
	enum gl2_missing missing;	/* why the turns give no usable result */
};

void estimate_quantity(const struct gl2_snapshot *interval, int index, const struct tally *tally,
		       struct estimate *estimate);

#endif
