// SPDX-License-Identifier: GPL-2.0
/*
 * Make the hardware and the baselines follow a batch of perf's additions and
 * deletions.  Only what has really changed is programmed and read.
 */
#include "counters/assign.h"
#include "counters/clock_ref.h"
#include "counters/commit.h"
#include "counters/filter.h"
#include "counters/losses.h"
#include "counters/probe.h"
#include "counters/update.h"

#define for_each_in_batch(event, c)	list_for_each_entry(event, &(c)->batch.events, in_batch)

/* End a probe that has a counter on which the event starts or stops.  Returns whether it did. */
static bool take_from_probe(struct gl2_counters *c, const struct gl2_event *event)
{
	unsigned long counters = 0;

	if (gl2_event_is_scheduled(event))
		counters |= gl2_event_counters(event, event->assigned);
	if (gl2_event_is_counting(event))
		counters |= gl2_event_counters(event, event->counter);
	if (!(counters & event->block->probing))
		return false;
	gl2_probe_end(c, event->block, false);
	return true;
}

/* A counter that no event reads is not polled, and may have stuck.  Zeroing it costs nothing. */
static void zero_unpolled(struct gl2_counters *c, const struct gl2_read_part *starting)
{
	struct gl2_block *block = starting->block;
	unsigned long counters = starting->counters & gl2_block_readable(block) &
				 ~gl2_block_in_use(block);
	unsigned int n;

	if (!counters || !block->desc->saturates || !gl2_ready(c) || gl2_perfmon_check(c->gpu))
		return;

	gl2_index_broadcast(c->gpu);
	for_each_set_bit(n, &counters, GL2_MAX_COUNTERS) {
		gl2_write(c->gpu, gl2_low_reg(block->desc, n, 0), 0);
		gl2_drop_baselines(c, block, n);
	}
}

/* The totals of the events that stop, and if asked of those that start, as the scratch set. */
static struct gl2_read_set stopping_set(struct gl2_counters *c, bool with_starting)
{
	struct gl2_read_set set = gl2_empty_set(c->scratch);
	struct gl2_event *event;

	for_each_in_batch(event, c) {
		if (gl2_event_is_counting(event))
			gl2_event_add_to_set(event, event->counter, &set);
		if (with_starting && gl2_event_is_scheduled(event))
			gl2_event_add_to_set(event, event->assigned, &set);
	}
	return set;
}

/*
 * Take the last counts of the events that stop, and the baselines of those that are
 * @starting.  The members of a group must all start from one strobe.  That strobe also ends
 * the old events, unless selects or masks have to be written in between.
 */
static void switch_counters(struct gl2_counters *c, struct gl2_read_set *starting, bool reselect)
{
	struct gl2_read_set set = stopping_set(c, true);
	bool remask = gl2_turn_differs(c);
	bool handed_over = reselect && !remask && gl2_hand_over(c, &set);
	struct gl2_block *block;
	struct gl2_event *event;

	if (!handed_over) {
		if (reselect || remask)
			set = stopping_set(c, false);
		gl2_update(c, &set, 0);
	}
	for_each_in_batch(event, c)
		if (gl2_event_is_counting(event))
			gl2_event_stop(c, event);

	if (handed_over)
		gl2_follow_handover(&set);
	gl2_for_each_block(block, c, c->blocks.open)
		gl2_handover_try(c, block);
	gl2_follow_slots(c);
	if (remask)
		gl2_filter_follow_turn(c);
	if ((reselect || remask) && !handed_over)
		gl2_update(c, starting, 0);
}

void gl2_commit(struct gl2_counters *c)
{
	struct gl2_read_set starting = gl2_empty_set(c->starting);
	u64 began = gl2_now(), moving = 0;
	const struct gl2_read_part *part;
	struct gl2_event *event, *next;
	bool reselect = false, filter_stops = false;

	gl2_follow_outage(c);
	gl2_keep_selects(c);
	list_for_each_entry_safe(event, next, &c->batch.events, in_batch)
		gl2_event_follow_slots(c, event);

	for_each_in_batch(event, c) {
		if (!event->block)
			continue;
		reselect |= take_from_probe(c, event);
		filter_stops |= gl2_is_filter(&event->filter) && gl2_event_is_counting(event);
		if (!gl2_event_is_scheduled(event))
			continue;
		if (gl2_event_counters(event, event->assigned) & gl2_block_changing(event->block))
			reselect = true;
		gl2_event_add_to_set(event, event->assigned, &starting);
		if (event->state == GL2_EVENT_MOVING)
			moving |= gl2_block_bit(event->block);
	}

	if (filter_stops)
		gl2_filter_look_for_losses(c);
	for_each_in_batch(event, c)
		if (!event->block && gl2_event_is_counting(event))
			gl2_look_for_losses(c, event);
	gl2_for_each_part(part, &starting)
		zero_unpolled(c, part);
	switch_counters(c, &starting, reselect);

	/* perf takes an event that had to change counters to have run throughout. */
	gl2_lost_add(&c->lost, moving, began, gl2_now());
	list_for_each_entry_safe(event, next, &c->batch.events, in_batch)
		gl2_event_end_batch(c, event, began);
	gl2_filter_end_batch(c);
	if (gl2_ready(c) && gl2_set_trim(&starting))
		gl2_check_baselines(c, &starting);
}
