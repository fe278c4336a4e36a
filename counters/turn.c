// SPDX-License-Identifier: GPL-2.0
/*
 * Let events with different filters take turns, by refusing those whose turn it is not.  perf
 * then rotates them, and shows the time that each has waited.  Nothing here touches a register.
 */
#include "counters/state.h"

/* A rotation takes no longer than this, and perf needs one for each group to come to a waiter. */
#define ROTATION_NS	(50 * NSEC_PER_MSEC)

static void assign(struct gl2_turn *turn, const struct gl2_filter *filter)
{
	if (!gl2_filter_equal(&turn->filter, filter))
		turn->waiter = NULL;
	turn->filter = *filter;
}

/*
 * Without a waiter, the event that starts each change of the masks would be the same one in
 * every round, and would never run.  We are not told when a waiter is disabled.
 */
static bool has_waiter(struct gl2_counters *c)
{
	u64 since = max(c->turn.asked_at, c->mask.settled_at);

	return c->turn.waiter && gl2_now() < since + (u64)c->blocks.events * ROTATION_NS;
}

/* Have the masks settle for the event, and keep the turn for it. */
static int wait_for_masks(struct gl2_counters *c, const struct gl2_event *event)
{
	struct gl2_turn *turn = &c->turn;

	if (!has_waiter(c) || turn->waiter == event) {
		assign(turn, &event->filter);
		turn->waiter = event;
		turn->asked_at = gl2_now();
	}
	gl2_lease_poll_soon(c->gpu);
	return -EAGAIN;
}

/* A refusal would put a pinned event into error, so it runs at once and loses time instead. */
static bool cannot_wait(const struct gl2_event *event)
{
	return event->pinned || gl2_event_is_counting(event);
}

/* May the event be scheduled, as far as its filter goes?  Returns 0 or -EAGAIN. */
int gl2_turn_ask(struct gl2_counters *c, const struct gl2_event *event)
{
	const struct gl2_filter *filter = &event->filter;
	const struct gl2_mask *mask = &c->mask;

	if (!gl2_event_is_maskable(event))
		return 0;
	if (gl2_is_filter(filter) && (gl2_mask_must_stay_wide(mask) ||
				      mask->ignored & BIT_ULL(gl2_mask_block(event->block->id))))
		return -EAGAIN;
	if (c->turn.users && !gl2_filter_equal(&c->turn.filter, filter))
		return -EAGAIN;
	if (cannot_wait(event))
		return 0;
	if (mask->state == GL2_MASK_ON_TRIAL)
		return -EAGAIN;

	if (gl2_filter_equal(&mask->filter, filter))
		return mask->state == GL2_MASK_SETTLING ? wait_for_masks(c, event) : 0;
	if (gl2_mask_settling_ns(mask) || gl2_now() < mask->settled_at)
		return wait_for_masks(c, event);
	return gl2_ready(c) ? 0 : -EAGAIN;
}

/* The event has been scheduled. */
void gl2_turn_get(struct gl2_counters *c, const struct gl2_event *event)
{
	if (!gl2_event_is_maskable(event))
		return;

	assign(&c->turn, &event->filter);
	c->turn.users++;
	if (c->turn.waiter == event)
		c->turn.waiter = NULL;
}

void gl2_turn_put(struct gl2_counters *c, const struct gl2_event *event)
{
	c->turn.users -= gl2_event_is_maskable(event);
}

/* Give the turn to the filter of an event that has just been opened, if nobody else needs it. */
void gl2_turn_offer(struct gl2_counters *c, const struct gl2_event *event)
{
	gl2_assert_locked(c->gpu);

	if (!c->turn.users && list_empty(&c->batch.events) && !has_waiter(c) &&
	    c->mask.state != GL2_MASK_ON_TRIAL)
		assign(&c->turn, &event->filter);
}

/* A filter keeps the turn only while an open event holds the reference to its process. */
void gl2_turn_closed(struct gl2_counters *c, const struct gl2_event *event)
{
	static const struct gl2_filter none;

	if (c->turn.waiter == event)
		c->turn.waiter = NULL;
	if (!c->turn.users && gl2_filter_equal(&c->turn.filter, &event->filter))
		assign(&c->turn, &none);
}
