/* SPDX-License-Identifier: GPL-2.0 */
/* From an item's tally to its value, with an error bar if that takes any scaling. */
#ifndef ESTIMATE_H
#define ESTIMATE_H

#include "tally.h"

enum doubt {
	DOUBT_NONE,
	DOUBT_NO_TURN,
	DOUBT_FEW_TURNS,
	DOUBT_BURSTS,		/* the turns disagree, or the work fell between them */
	DOUBT_BLIND,		/* it is zero, and nothing shows that no burst was missed */
};

struct estimate {
	long double error;	/* half the width of a 95% confidence interval */
	struct formula_result result;
	enum doubt doubt;	/* why the result cannot be used */
};

void estimate_item(const struct plan *plan, int item, const struct tally *tally,
		   struct estimate *estimate);

#endif
