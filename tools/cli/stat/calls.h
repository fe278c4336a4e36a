/* SPDX-License-Identifier: GPL-2.0 */
/* Statistics of single calls and frames, in a size that does not grow with their number. */
#ifndef CALLS_H
#define CALLS_H

#include "report.h"

#define NR_WORST_FRAMES		5
/* A histogram's buckets are 0.5% wide, and reach to 2^48 ns, which is three days. */
#define BUCKETS_PER_OCTAVE	128
#define NR_BUCKETS		(48 * BUCKETS_PER_OCTAVE)

/* One call of a region, or one frame. */
struct call {
	long double value[MAX_NAMES];	/* NAN unless exact */
	u64 ns;
	u64 number;			/* of a frame, from 1 */
	int run;			/* likewise */
	int count;
	bool counted[MAX_NAMES];	/* this run has the value's pass */
};

struct calls {
	struct gl2_spread ns;
	struct per_call of[MAX_NAMES];
};

struct frames {
	u64 count;
	u64 histogram[NR_BUCKETS];
	struct call worst[NR_WORST_FRAMES];	/* the longest first */
};

void call_fill(struct call *call, const struct gl2_interval *interval);
void calls_add(struct calls *calls, const struct call *call);
void frames_add(struct frames *frames, const struct call *frame);
double frames_percentile(const struct frames *frames, const struct gl2_spread *ns, int percent);

#endif
