/* SPDX-License-Identifier: GPL-2.0 */
/* Ranges of GPU addresses. */
#ifndef SPAN_H
#define SPAN_H

#include "util.h"

/* A wave's PC has 48 bits, and is not sign-extended. */
#define PC_MASK		(BIT(48) - 1)

struct span {
	u64 start, end;		/* the end is not included */
};

static inline bool span_has(struct span span, u64 pc)
{
	return span.start <= pc && pc < span.end;
}

/* Shrink @around, which has @pc, to the side of @span's bounds that @pc is on.  Is it inside? */
static inline bool span_narrow(struct span *around, u64 pc, struct span span)
{
	if (pc < span.start) {
		around->end = min_u64(around->end, span.start);
	} else if (pc >= span.end) {
		around->start = max_u64(around->start, span.end);
	} else {
		around->start = max_u64(around->start, span.start);
		around->end = min_u64(around->end, span.end);
	}
	return span_has(span, pc);
}

#endif
