/* SPDX-License-Identifier: GPL-2.0 */
/* Holding the rules of --fail-if against a comparison. */
#ifndef CHECKS_H
#define CHECKS_H

#include "comparison.h"
#include "rule.h"

/* From the best to the worst. */
enum outcome { OUTCOME_PASSED, OUTCOME_UNDECIDED, OUTCOME_FAILED };

/* One rule on one value. */
struct check {
	const struct rule *rule;
	const struct pair *pair;	/* NULL if no GPU has the value */
	enum outcome outcome;
	char *reason;
};

struct checks {
	int count;
	struct check *check;
	enum outcome worst;
};

extern const char *const outcome_names[];

void checks_add_rule(struct checks *checks, const struct rule *rule, const struct comparison *c);
void checks_free(struct checks *checks);

#endif
