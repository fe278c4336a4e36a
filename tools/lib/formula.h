/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A formula that has been parsed, as the steps of a stack machine. */
#ifndef FORMULA_H
#define FORMULA_H

#include "base.h"

#define MAX_STEPS	GL2_FORMULA_SIZE
#define DIVISOR_SIZE	(2 * GL2_NAME_SIZE)

/* How the counts of an event's instances become one number. */
enum reduction { REDUCE_SUM, REDUCE_MAX, REDUCE_MIN, REDUCE_MEAN, NR_REDUCTIONS };

enum variable {
	VAR_SECONDS, VAR_PEAK, VAR_CLOCK, VAR_CUS, VAR_SIMDS, VAR_WGPS, VAR_SES, NR_VARIABLES
};

enum operation {
	/* These push a value... */
	OP_NUMBER, OP_EVENT, OP_VARIABLE,
	/* ...and these replace the top two with one. */
	OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_DIVIDE, OP_MAX, OP_MIN,
};

struct step {
	double number;
	u8 operation;
	u8 how;		/* an event's reduction */
	u16 index;	/* of an input or a variable, or where a divisor's text begins */
};

struct formula {
	int nr_steps;
	struct step step[MAX_STEPS];
	char divisors[4 * DIVISOR_SIZE];	/* as they were written, each with its NUL */
};

#define for_each_step(s, formula) \
	for (const struct step *(s) = (formula)->step; \
	     (s) < (formula)->step + (formula)->nr_steps; (s)++)

struct formula_values {
	long double (*event)(void *context, int input, enum reduction how);
	void *context;

	long double variable[NR_VARIABLES];
};

struct formula_result {
	long double value;
	const char *zero;	/* the first divisor that came to zero; or NULL */
};

struct formula_result formula_evaluate(const struct formula *formula,
				       const struct formula_values *values);
bool formula_only_scales(const struct formula *formula);

#endif
