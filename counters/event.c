// SPDX-License-Identifier: GPL-2.0
/*
 * One event's state and count.  Totals belong to counters, and an event only remembers their
 * sum, so any number of events can share a counter.  Nothing here touches a register.
 */
#include <linux/minmax.h>
#include <linux/string.h>

#include "counters/state.h"

/* The only function that changes an event's state. */
static void set_state(struct gl2_counters *c, struct gl2_event *event, enum gl2_event_state state)
{
	gl2_assert_locked(c->gpu);
	event->state = state;
}

void gl2_batch_init(struct gl2_batch *batch)
{
	INIT_LIST_HEAD(&batch->events);
}

/* With no bit in @instances, the event covers every instance. */
void gl2_event_init(struct gl2_event *event, const struct gl2_event_spec *spec,
		    struct gl2_block *block, const u64 instances[2], local64_t *count)
{
	memset(event, 0, sizeof(*event));
	INIT_LIST_HEAD(&event->in_batch);
	INIT_LIST_HEAD(&event->in_group);
	event->spec = *spec;
	event->block = block;
	event->filter.vmids = spec->vmids;
	event->count = count;
	event->every_instance = !instances[0] && !instances[1];
	if (event->every_instance)
		bitmap_fill(event->instances, GL2_MAX_INSTANCES);
	else
		bitmap_from_arr64(event->instances, instances, GL2_MAX_INSTANCES);
}

/* The blocks that a lost_ns event speaks for. */
static u64 lost_blocks(struct gl2_counters *c, const struct gl2_event *event)
{
	return event->instances[0] & c->chip_blocks;
}

static u64 lost_total(struct gl2_counters *c, const struct gl2_event *event)
{
	return gl2_lost_total(&c->lost, lost_blocks(c, event), gl2_now());
}

/* Count the event among the open ones.  Returns -ENOSPC if lost_ns has no record left. */
int gl2_event_register(struct gl2_counters *c, struct gl2_event *event)
{
	gl2_assert_locked(c->gpu);

	if (!event->block && gl2_lost_get(&c->lost, lost_blocks(c, event), gl2_now()))
		return -ENOSPC;
	gl2_blocks_open(c, &event->spec);
	if (event->block) {
		gl2_health_opened(c, event->block);
		gl2_window_opened(c, event->block);
	}
	if (gl2_event_is_maskable(event))
		gl2_mask_opened(c, event);
	return 0;
}

/* The event must be off, and out of the batch. */
void gl2_event_unregister(struct gl2_counters *c, struct gl2_event *event)
{
	gl2_event_note_sample(c, event, 0);
	gl2_blocks_close(c, &event->spec);
	gl2_turn_closed(c, event);
	if (gl2_event_is_maskable(event))
		gl2_mask_closed(c, event);
	if (!event->block)
		gl2_lost_put(&c->lost, lost_blocks(c, event));
}

static void join_batch(struct gl2_counters *c, struct gl2_event *event)
{
	if (list_empty(&event->in_batch))
		list_add_tail(&event->in_batch, &c->batch.events);
}

/* perf has added the event, and its selects have been placed in the block's slots. */
void gl2_event_schedule(struct gl2_counters *c, struct gl2_event *event)
{
	unsigned int t;

	set_state(c, event, gl2_event_is_counting(event) ? GL2_EVENT_MOVING : GL2_EVENT_STARTING);
	for (t = 0; t < event->spec.terms; t++)
		event->assigned[t] = gl2_slots_get(&event->block->slots, event->spec.key[t].select);
	gl2_turn_get(c, event);
	join_batch(c, event);
}

/* perf has deleted the event, which was scheduled. */
void gl2_event_unschedule(struct gl2_counters *c, struct gl2_event *event)
{
	unsigned int t;

	set_state(c, event, gl2_event_is_counting(event) ? GL2_EVENT_STOPPING : GL2_EVENT_OFF);
	for (t = 0; t < event->spec.terms; t++)
		gl2_slots_put(&event->block->slots, event->assigned[t]);
	gl2_turn_put(c, event);
	join_batch(c, event);
}

/* The block's slots have been rearranged.  An event that is back where it was just counts on. */
void gl2_event_follow_slots(struct gl2_counters *c, struct gl2_event *event)
{
	bool undisturbed = event->state == GL2_EVENT_MOVING;
	unsigned int t;

	gl2_assert_locked(c->gpu);

	for (t = 0; gl2_event_is_scheduled(event) && t < event->spec.terms; t++) {
		event->assigned[t] = gl2_slots_find(&event->block->slots,
						    event->spec.key[t].select);
		undisturbed &= event->assigned[t] == event->counter[t] &&
			       !gl2_slot_differs(event->block, event->counter[t]);
	}
	if (undisturbed) {
		set_state(c, event, GL2_EVENT_ON);
		list_del_init(&event->in_batch);
	}
}

static u64 sum_of_totals(const struct gl2_event *event)
{
	const struct gl2_block *block = event->block;
	unsigned int t, i;
	u64 sum = 0;

	for (t = 0; t < event->spec.terms; t++)
		for_each_set_bit(i, event->instances, block->positions)
			sum += block->counter[event->counter[t]].totals[i].count *
			       event->spec.weight[t];
	return sum;
}

static u64 new_lost_time(struct gl2_counters *c, struct gl2_event *event)
{
	u64 total = lost_total(c, event);
	/* A loss is recorded when it is noticed, and may have begun before this event started. */
	u64 lost = min(total - event->baseline, gl2_now() - event->lost_until);

	event->baseline = total;
	event->lost_until += lost;
	return lost;
}

static u64 new_counts(struct gl2_event *event)
{
	u64 before = event->baseline;

	event->baseline = sum_of_totals(event);
	return event->baseline - before;
}

/* Add to perf's count what the totals have gained since the last time. */
void gl2_event_update_count(struct gl2_counters *c, struct gl2_event *event)
{
	gl2_assert_locked(c->gpu);

	if (gl2_event_is_counting(event))
		local64_add(event->block ? new_counts(event) : new_lost_time(c, event),
			    event->count);
}

/* Take the last count of an event that is stopping or moving, and leave its counters. */
void gl2_event_stop(struct gl2_counters *c, struct gl2_event *event)
{
	u64 now = gl2_now();
	u64 lost_from = gl2_in_long_yield(c) ? gl2_lease_yielded_at(c->gpu) : now;
	unsigned int t;

	gl2_event_update_count(c, event);
	for (t = 0; t < event->spec.terms; t++)
		lost_from = min(lost_from, gl2_block_remove_reader(event->block, event->counter[t],
								   event->instances, now));
	if (event->block)
		gl2_lost_add(&c->lost, gl2_block_bit(event->block), lost_from, now);
	event->migrated = c->lost.down[GL2_DOWN_MIGRATING];
	set_state(c, event, event->state == GL2_EVENT_MOVING ? GL2_EVENT_STARTING : GL2_EVENT_OFF);
}

/* A counter that other events read on other instances has not been zeroed on this event's. */
static bool needs_zeroing(const struct gl2_event *event, unsigned int n)
{
	unsigned int i;

	if (!event->block->zeroing_works)
		return false;
	for_each_set_bit(i, event->instances, event->block->positions)
		if (gl2_total_half_full(&event->block->counter[n].totals[i]))
			return true;
	return false;
}

/* Make the event a reader of counter @n, and have the lease thread poll that counter in time. */
static void join_counter(struct gl2_counters *c, struct gl2_event *event, unsigned int n, u64 began)
{
	struct gl2_block *block = event->block;

	if (gl2_block_add_reader(block, n, event->instances, began))
		gl2_deadline_disarm(&c->poll.update);
	if (!gl2_is_32_bit(block->desc))
		return;

	if (needs_zeroing(event, n)) {
		gl2_deadline_disarm(&block->poll_slow);
		gl2_lease_poll_soon(c->gpu);
	} else if (!(block->counter[n].programmed.flags & GL2_SLOW) && !block->poll_fast.armed) {
		gl2_lease_poll_soon(c->gpu);
	}
}

/* Leave the batch, whose commit @began at that time.  An event that is starting now counts. */
void gl2_event_end_batch(struct gl2_counters *c, struct gl2_event *event, u64 began)
{
	unsigned int t;

	gl2_assert_locked(c->gpu);

	list_del_init(&event->in_batch);
	if (event->state != GL2_EVENT_STARTING)
		return;

	for (t = 0; t < event->spec.terms; t++) {
		event->counter[t] = event->assigned[t];
		join_counter(c, event, event->counter[t], began);
	}
	if (event->block) {
		event->baseline = sum_of_totals(event);
	} else if (!event->migrated) {
		/* After a migration lost_ns goes on where it stopped, and so reports the gap. */
		event->baseline = lost_total(c, event);
		event->lost_until = gl2_now();
	}
	set_state(c, event, GL2_EVENT_ON);
}

/* A sampling interrupt has spent @ns on updating the event's totals. */
void gl2_event_note_sample(struct gl2_counters *c, struct gl2_event *event, u64 ns)
{
	gl2_assert_locked(c->gpu);

	c->batch.sampled_ns += ns - event->sampled_ns;
	event->sampled_ns = ns;
}

/* The set of the counters in @by_term, which is the event's @assigned or its @counter. */
unsigned long gl2_event_counters(const struct gl2_event *event, const u8 *by_term)
{
	unsigned long counters = 0;
	unsigned int t;

	for (t = 0; t < event->spec.terms; t++)
		counters |= BIT(by_term[t]);
	return counters;
}

/* Add the event's totals on those counters to a read set.  lost_ns has none. */
void gl2_event_add_to_set(const struct gl2_event *event, const u8 *by_term,
			  struct gl2_read_set *set)
{
	if (event->block)
		gl2_set_add(set, event->block, gl2_event_counters(event, by_term),
			    event->instances);
}
