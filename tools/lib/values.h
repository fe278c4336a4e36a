/* SPDX-License-Identifier: GPL-2.0 */
/* What happened between two samples: each item's value, or why it is missing. */
#ifndef SPAN_H
#define SPAN_H

#include "tally.h"

struct span {
	const struct plan *plan;
	const struct sample *from, *to;
};

struct value {
	long double number;
	long double error;	/* of an estimate, either way, with 95% confidence */
	u64 lost_ns;		/* all that it lost, but for turns that were left out */
	double counted;		/* the share of the time, up to 1 */
	bool estimate;
	bool shared;		/* other programs had its counters for some of the time */
	bool lost;		/* it is missing because the driver lost time */
	bool waited;		/* it is missing because it was long without counters */
	char reason[TEXT_MAX];	/* why it is missing; or empty */
};

static inline bool is_missing(const struct value *value)
{
	return *value->reason;
}

struct tally *span_tally(const struct span *span, int item);
u64 span_enabled(const struct span *span);
u64 span_lost(const struct span *span);
u64 span_count(const struct span *span, int item, int input, int position);
void span_value(const struct span *span, int item, struct value *value);

#endif
