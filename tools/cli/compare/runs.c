// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "runs.h"

/* One stat cannot end and the next begin to count in less time than this. */
#define SEAM_NS		1e6
/* A run's last interval is shorter than this share of the others. */
#define FULL_INTERVAL	0.98

/*
 * An interval begins where the one before it ended.  But --delay and --control leave gaps, and
 * stat can be held up between reading the counters and the clock.  So once a run is known to
 * have intervals, a gap ends it only if their rhythm breaks too: a short one, then a late one.
 */
static bool follows_in_time(const struct runs *runs, const struct line_times *line)
{
	double step = line->end - runs->last.end, gap = step - line->enabled, period;

	if (step <= 0 || gap < -fmax(line->enabled / 2, SEAM_NS))
		return false;
	if (gap < SEAM_NS)
		return true;
	if (runs->lines == 1)
		return !runs->last.enabled;

	period = runs->lines == 2 ? runs->first.enabled ?: runs->last_step :
		 (runs->last.end - runs->last_step - runs->first.end) / (runs->lines - 2);
	/* Intervals in a pause are all gap, and on a busy machine some are short or late. */
	if (runs->last_step - runs->last.enabled > SEAM_NS)
		return step < period + NSEC_PER_SEC;
	return step < period + 2 * SEAM_NS ||
	       (step < 2 * period && runs->last_step > FULL_INTERVAL * period);
}

static bool continues_run(const struct runs *runs, const struct line_times *line,
			  enum unmarked unmarked)
{
	if (!runs->count || line->repeats || runs->last.repeats)
		return false;
	if (!isnan(line->start) || !isnan(runs->last.start))
		return line->start == runs->last.start && line->end != runs->last.end;
	if (unmarked == UNMARKED_BY_TIME)
		return follows_in_time(runs, line);
	return unmarked == UNMARKED_INTERVALS;
}

void runs_add_line(struct runs *runs, const struct line_times *line, enum unmarked unmarked)
{
	if (continues_run(runs, line, unmarked)) {
		runs->last_step = line->end - runs->last.end;
		runs->intervals += runs->lines++ == 1 ? 2 : 1;
		runs->guessed |= isnan(line->start) && unmarked == UNMARKED_BY_TIME;
	} else {
		runs->count += line->repeats ?: 1;
		runs->lines = 1;
		runs->first = *line;
	}
	runs->last = *line;
}
