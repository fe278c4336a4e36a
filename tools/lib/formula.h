/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Formulas have numbers, names, + - * / and brackets.  A name is a sum over
 * instances, unless it stands in max(), min() or mean().
 */
#ifndef FORMULA_H
#define FORMULA_H

#include "base.h"

enum reduction { REDUCE_SUM, REDUCE_MAX, REDUCE_MIN, REDUCE_MEAN, NR_REDUCTIONS };

struct formula_result {
	long double value;
	/* The first divisor that came to zero, as it was written; or empty. */
	char zero[2 * GL2_NAME_SIZE];
};

/* Every name is looked up, in order, whatever the values are. */
struct formula_names {
	long double (*value)(void *context, const char *name, enum reduction how);
	void *context;
};

int formula_evaluate(const char *formula, const struct formula_names *names,
		     struct formula_result *result);

#endif
