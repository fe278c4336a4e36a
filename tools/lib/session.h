/* SPDX-License-Identifier: GPL-2.0 */
/* A plan's events, open on its GPU. */
#ifndef SESSION_H
#define SESSION_H

#include "pace.h"
#include "values.h"

struct session {
	struct plan *plan;
	struct sample *now;	/* as of the last session_read() or session_tick() */
	u64 deadline;		/* when session_tick() next has work */
	bool evicted;		/* a pinned plan has had no counters, and its counts are void */

	/* The rest is private. */
	bool open, enabled;
	struct group pass[MAX_PASSES], lost, activity[NR_ACTIVITIES];
	struct wait wait[MAX_ITEMS];
	int current;		/* the pass whose turn it is */
	int retries;		/* of that turn */
	struct pace pace;
	bool hurry;		/* the next turn is the first of a new phase */
	u64 interval, slice, longest_slice;
	u64 rest;		/* of the turn that a disable cut short; or 0 */
	u64 booked;		/* the time up to which @now is complete */
	bool torn;		/* this process was stopped between the last reads */
	bool was_evicted;	/* another program had the whole PMU at the last read */
	bool blinked[NR_ACTIVITIES];	/* it has not counted ever since the last read */
	u64 shared_at;		/* when perf was last seen to rotate the steady pass; or 0 */
	unsigned int gated;	/* the blocks whose events could not be opened */
	u64 reopen_at;
};

int session_open(struct session *session, struct plan *plan);
void session_close(struct session *session);
void session_fit_interval(struct session *session, u64 interval);
void session_enable(struct session *session, bool enabled);
void session_tick(struct session *session);
void session_read(struct session *session);
u64 session_time_read(struct session *session);

#endif
