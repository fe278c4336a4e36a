/* SPDX-License-Identifier: GPL-2.0 */
/* What most likely limits a program, from a few figures. */
#ifndef VERDICT_H
#define VERDICT_H

#include "util.h"

/* All are percentages.  But for the first, they are of the time in which shaders ran. */
enum figure_id {
	FIGURE_BUSY,
	FIGURE_MEMORY,		/* reads and writes that leave L2, of the peak */
	FIGURE_ALU,
	FIGURE_LDS,
	FIGURE_CONTROLLER,
	FIGURE_CONFLICTS,	/* of the LDS's busy time */
	FIGURE_OCCUPANCY,
	FIGURE_WAITING,
	/* The time in which a compute wave could not be launched, for lack of these. */
	FIGURE_NO_VGPRS,
	FIGURE_NO_LDS,
	FIGURE_NO_SCRATCH,
	FIGURE_NO_BARRIERS,
	FIGURE_NO_WORKGROUPS,
	FIGURE_NO_WAVE_SLOTS,
	NR_FIGURES
};

/* The truth is between @low and @high.  If @high is infinite, @value is a lower bound, or NAN. */
struct figure {
	double value, low, high;
};

#define UNKNOWN_FIGURE	((struct figure){ __builtin_nan(""), 0, __builtin_inf() })

enum limit { LIMIT_UNCLEAR, LIMIT_WAITING, LIMIT_MEMORY, LIMIT_ALU, LIMIT_LDS, LIMIT_LATENCY };

#define MAX_EVIDENCE	3

struct verdict {
	struct figure figure[NR_FIGURES];
	bool has_peak;
	bool despite_filter;		/* the figures cover more than was asked for */
	bool busy_is_at_most;		/* FIGURE_BUSY is only an upper bound */

	/* verdict_judge() fills in the rest. */
	enum limit limit;
	enum limit while_busy;		/* differs from @limit only if that is LIMIT_WAITING */
	const char *doubt;		/* why @while_busy is unclear; or NULL */
	const char *limiter;		/* of the occupancy, for LIMIT_LATENCY; NULL if unknown */
	enum figure_id evidence[MAX_EVIDENCE];
	int nr_evidence;
};

void verdict_judge(struct verdict *verdict);

#endif
