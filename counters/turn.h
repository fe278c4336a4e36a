/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_TURN_H
#define GL2_TURN_H

#include "counters/event.h"

/**
 * struct gl2_turn - the filter that perf's batch has chosen, which the masks follow
 * @filter: kept after its last user, so that the masks need not change for the next
 * @users: the events that are scheduled in maskable blocks
 * @waiter: an event that was refused while the masks settle for it, and is to run next
 * @asked_at: when perf last tried to add @waiter
 */
struct gl2_turn {
	struct gl2_filter filter;
	u32 users;
	const struct gl2_event *waiter;
	u64 asked_at;
};

int gl2_turn_ask(struct gl2_counters *c, const struct gl2_event *event);
void gl2_turn_get(struct gl2_counters *c, const struct gl2_event *event);
void gl2_turn_put(struct gl2_counters *c, const struct gl2_event *event);
void gl2_turn_offer(struct gl2_counters *c, const struct gl2_event *event);
void gl2_turn_closed(struct gl2_counters *c, const struct gl2_event *event);

#endif
