// SPDX-License-Identifier: GPL-2.0
/*
 * Add, delete and read events, for perf's callbacks.
 *
 * perf often deletes and adds again a whole set of events at once.  So adding and
 * deleting only assign counters, and commit.c does the rest for the whole batch.
 */
#include <linux/minmax.h>

#include "counters/commit.h"
#include "counters/counters.h"
#include "counters/losses.h"
#include "counters/update.h"

/* Samples reuse an update for this long, or so that updates take a quarter of a CPU at most. */
#define SAMPLED_AGE_NS		NSEC_PER_MSEC
#define SAMPLED_SHARE		4
/* An update that took longer was stalled, and says nothing of the next. */
#define SAMPLED_LONGEST_NS	(10 * NSEC_PER_MSEC)

#define for_each_in_group(event, group)	list_for_each_entry(event, group, in_group)

/* Add what @event needs in @block to @request.  Returns false if no block has so many counters. */
bool gl2_request_add_event(struct gl2_request *request, const struct gl2_block *block,
			   const struct gl2_event *event)
{
	unsigned int t;

	for (t = 0; event->block == block && t < event->spec.terms; t++)
		if (!gl2_request_add(request, event->spec.key[t]))
			return false;
	return true;
}

/* Would the request fit, if it had the block to itself?  @block is NULL for lost_ns. */
bool gl2_request_can_fit(const struct gl2_request *request, const struct gl2_block *block)
{
	struct gl2_slots empty;

	if (!block)
		return true;
	gl2_slots_init(&empty, block->desc);
	return gl2_slots_place(&empty, request, GL2_PLACE_EVICT);
}

static bool place_in_block(struct gl2_slots *slots, const struct gl2_block *block,
			   struct list_head *group, enum gl2_placement how)
{
	struct gl2_request request = {};
	struct gl2_event *event;

	for_each_in_group(event, group)
		if (!gl2_request_add_event(&request, block, event))
			return false;
	return gl2_slots_place(slots, &request, how);
}

/*
 * With no baseline to be had, an event waits, and the gap shows in its running time.  But one
 * that a migration has just stopped goes on, because a refusal would put a pinned event into
 * error.  Its time is being recorded as lost.
 */
static bool can_start(struct gl2_counters *c, const struct gl2_event *event)
{
	return (gl2_claimed(c) && !gl2_in_long_yield(c)) ||
	       (event->migrated && c->lost.down[GL2_DOWN_MIGRATING]);
}

static int place_group(struct gl2_counters *c, struct list_head *group)
{
	enum gl2_placement how = gl2_ready(c) ? GL2_PLACE_EVICT : GL2_PLACE_NONE;
	struct gl2_block *block;
	struct gl2_event *event;
	u64 blocks = 0;

	gl2_follow_outage(c);
	for_each_in_group(event, group) {
		if (!event->block)
			continue;
		if ((!gl2_event_is_counting(event) && !can_start(c, event)) ||
		    gl2_turn_ask(c, event))
			return -EAGAIN;
		blocks |= gl2_block_bit(event->block);
	}

	/* Try every block before changing any. */
	gl2_for_each_block(block, c, blocks) {
		struct gl2_slots trial = block->slots;

		if (!place_in_block(&trial, block, group, how))
			return how == GL2_PLACE_NONE ? -EAGAIN : -ENOSPC;
	}
	gl2_for_each_block(block, c, blocks)
		place_in_block(&block->slots, block, group, how);
	return 0;
}

/* Give counters to all of a group, or to none.  Returns 0, -ENOSPC or -EAGAIN. */
int gl2_counters_add(struct gl2_counters *c, struct list_head *group)
{
	unsigned long flags = gl2_lock(c->gpu);
	int err = place_group(c, group);
	struct gl2_event *event;

	if (!err)
		for_each_in_group(event, group)
			gl2_event_schedule(c, event);
	gl2_unlock(c->gpu, flags);
	return err;
}

/* The event's count is final once the batch is committed. */
void gl2_counters_del(struct gl2_counters *c, struct gl2_event *event)
{
	unsigned long flags = gl2_lock(c->gpu);

	if (gl2_event_is_scheduled(event))
		gl2_event_unschedule(c, event);
	gl2_unlock(c->gpu, flags);
}

/* End the batch of additions and deletions. */
void gl2_counters_commit(struct gl2_counters *c)
{
	unsigned long flags = gl2_lock(c->gpu);

	if (!list_empty(&c->batch.events))
		gl2_commit(c);
	gl2_unlock(c->gpu, flags);
}

/* perf takes every event off a CPU that goes offline, and the time until it is back is lost. */
void gl2_counters_set_migrating(struct gl2_counters *c, bool migrating)
{
	unsigned long flags = gl2_lock(c->gpu);

	gl2_lost_set_down(&c->lost, GL2_DOWN_MIGRATING, migrating ? c->blocks.open : 0, gl2_now());
	gl2_unlock(c->gpu, flags);
}

/* Update the counts of a group, from one strobe. */
void gl2_counters_read(struct gl2_counters *c, struct list_head *group)
{
	struct gl2_read_set set = gl2_empty_set(c->scratch);
	struct gl2_event *event;
	unsigned long flags;

	if (!gl2_can_lock())
		return;

	flags = gl2_lock(c->gpu);
	gl2_follow_outage(c);
	for_each_in_group(event, group)
		if (gl2_event_is_counting(event) && !event->block)
			gl2_look_for_losses(c, event);

	for_each_in_group(event, group)
		if (gl2_event_is_counting(event))
			gl2_event_add_to_set(event, event->counter, &set);
	gl2_update(c, &set, 0);

	for_each_in_group(event, group)
		gl2_event_update_count(c, event);
	gl2_unlock(c->gpu, flags);
}

static bool updated_before(const struct gl2_event *event, u64 time)
{
	const struct gl2_block *block = event->block;
	unsigned int t, i;

	for (t = 0; t < event->spec.terms; t++)
		for_each_and_bit(i, event->instances, block->present, GL2_MAX_INSTANCES)
			if (block->counter[event->counter[t]].totals[i].updated < time)
				return true;
	return false;
}

static void update_for_sample(struct gl2_counters *c, struct gl2_event *event)
{
	u64 age = max_t(u64, SAMPLED_AGE_NS, c->batch.sampled_ns * SAMPLED_SHARE), now = gl2_now();
	struct gl2_read_set set = gl2_empty_set(c->scratch);

	if (!updated_before(event, now - age))
		return;

	gl2_event_add_to_set(event, event->counter, &set);
	gl2_update(c, &set, 0);
	gl2_event_note_sample(c, event, min_t(u64, gl2_now() - now, SAMPLED_LONGEST_NS));
}

/* For a sampling interrupt, which would take a whole CPU if it read the counters every time. */
void gl2_counters_sample(struct gl2_counters *c, struct gl2_event *event)
{
	unsigned long flags;

	if (!gl2_can_lock())
		return;

	flags = gl2_lock(c->gpu);
	if (gl2_event_is_counting(event)) {
		if (event->block)
			update_for_sample(c, event);
		else
			gl2_follow_losses(c);
		gl2_event_update_count(c, event);
	}
	gl2_unlock(c->gpu, flags);
}
