/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* From a formula's text to its steps.  Documentation/user/input.rst gives the syntax. */
#ifndef PARSE_H
#define PARSE_H

#include "formula.h"

/* What a name stands for. */
struct meaning {
	enum {
		MEANS_NOTHING,
		MEANS_ABSENT,		/* an event or metric of other chips */
		MEANS_TOO_MANY,		/* one event more than a formula may have */
		MEANS_EVENT,
		MEANS_VARIABLE,
		MEANS_FORMULA,
	} kind;
	int index;			/* of an input or a variable */
	enum reduction how;		/* as the ending of an event's name has it */
	const char *formula;
};

struct formula_names {
	/* @name is in lower case. */
	struct meaning (*look_up)(void *context, const char *name);
	void *context;
};

int formula_parse(struct formula *formula, const char *text, const struct formula_names *names,
		  struct gl2_formula_error *error);
void formula_of_event(char text[GL2_FORMULA_SIZE], const char *event, enum reduction how);
bool formula_is_name(const char *text);
bool formula_reserves(const char *name);

#endif
