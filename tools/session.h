/* SPDX-License-Identifier: GPL-2.0 */
/* A plan's events, open on its GPU. */
#ifndef SESSION_H
#define SESSION_H

#include "plan.h"

struct session {
	struct plan *plan;
	struct sample *now;	/* as of the last session_read() */
	u64 slice;		/* how long each pass runs */
	u64 deadline;		/* when session_tick() next has work */
	bool evicted;		/* a pinned plan has had no counters, and its counts are void */

	/* The rest is private. */
	int *fd, fds;
	int leader[MAX_ITEMS], lost_leader;
	struct sample *skipped;	/* what perf has counted that we leave out */
	int pass;
	bool enabled;
};

int perf_permitted(const struct gpu *gpu);
int perf_try(const struct gpu *gpu);

int session_open(struct session *session, struct plan *plan);
void session_close(struct session *session);
void session_fit_interval(struct session *session, u64 interval);
void session_enable(struct session *session, bool enabled);
void session_tick(struct session *session);
void session_read(struct session *session);
u64 session_time_read(struct session *session);

#endif
