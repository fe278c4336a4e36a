/* SPDX-License-Identifier: GPL-2.0 */
/* A rule of --fail-if, as the user typed it. */
#ifndef RULE_H
#define RULE_H

#include "util.h"

/* The strings are safe to print. */
struct rule {
	char *text;
	char *region;		/* empty for the whole run */
	char *name;
	int direction;		/* 1 for >, and -1 for < */
	bool or_equal;
	double limit;		/* of the change */
	bool relative;		/* the limit is a percentage of the value before */
	bool has_sign;
	char *unit;		/* of any other limit, or empty; "percent" for points */
};

void rule_parse(struct rule *rule, const char *text);
void rule_free(struct rule *rule);

#endif
