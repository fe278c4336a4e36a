/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_EVENT_H
#define GL2_EVENT_H

#include <linux/list.h>
#include <asm/local64.h>

#include "hw/events.h"

struct gl2_block;
struct gl2_counters;
struct gl2_read_set;
struct pid;

/* Whose work an event counts: that in some VMIDs, that of a process, or with neither, all. */
struct gl2_filter {
	u16 vmids;
	struct pid *process;
};

/* perf adds and deletes events in batches.  The hardware follows when a batch is committed. */
enum gl2_event_state {
	GL2_EVENT_OFF,		/* not scheduled */
	GL2_EVENT_STARTING,	/* added in this batch, and not counting yet */
	GL2_EVENT_ON,		/* counting */
	GL2_EVENT_MOVING,	/* deleted and added again in this batch, and counting meanwhile */
	GL2_EVENT_STOPPING,	/* deleted in this batch, and counting until the commit */
};

/**
 * struct gl2_event - a baseline and a mask of instances, on the totals of some counters
 * @spec: what the event counts
 * @block: where; NULL for lost_ns
 * @instances: on which instances, or for lost_ns in which blocks
 * @every_instance: the user named no instances, so @instances is full
 * @filter: whose work; the event holds a reference to the process
 * @pinned: for the PMU to set, if perf would put the event into error at a refusal
 * @count: perf's count, to which the event adds
 * @state: whether the event is scheduled, and whether it counts
 * @migrated: the event last stopped while perf was moving events to another CPU
 * @assigned: while the event is scheduled, the counter that each term has been given
 * @counter: while the event counts, the counter that each term is read from
 * @baseline: the sum of the event's totals when @count was last updated
 * @lost_until: for lost_ns, when the event started plus what it has counted since
 * @sampled_ns: how long the event's last update in a sampling interrupt took
 * @in_batch: on the batch's list
 * @in_group: for the PMU, which lists the group that perf is adding or reading
 */
struct gl2_event {
	struct gl2_event_spec spec;
	struct gl2_block *block;
	DECLARE_BITMAP(instances, GL2_MAX_INSTANCES);
	bool every_instance;
	struct gl2_filter filter;
	bool pinned;
	local64_t *count;

	enum gl2_event_state state;
	bool migrated;
	u8 assigned[GL2_MAX_TERMS];
	u8 counter[GL2_MAX_TERMS];
	u64 baseline;
	u64 lost_until;
	u64 sampled_ns;
	struct list_head in_batch;
	struct list_head in_group;
};

/**
 * struct gl2_batch - what one GPU's events share
 * @events: those that perf has added or deleted since the last commit
 * @sampled_ns: the sum of every open event's sampled_ns
 */
struct gl2_batch {
	struct list_head events;
	u64 sampled_ns;
};

void gl2_batch_init(struct gl2_batch *batch);
void gl2_event_init(struct gl2_event *event, const struct gl2_event_spec *spec,
		    struct gl2_block *block, const u64 instances[2], local64_t *count);
int gl2_event_register(struct gl2_counters *c, struct gl2_event *event);
void gl2_event_unregister(struct gl2_counters *c, struct gl2_event *event);

/* In a batch. */
void gl2_event_schedule(struct gl2_counters *c, struct gl2_event *event);
void gl2_event_unschedule(struct gl2_counters *c, struct gl2_event *event);

/* In a commit. */
void gl2_event_follow_slots(struct gl2_counters *c, struct gl2_event *event);
void gl2_event_stop(struct gl2_counters *c, struct gl2_event *event);
void gl2_event_end_batch(struct gl2_counters *c, struct gl2_event *event, u64 began);

void gl2_event_update_count(struct gl2_counters *c, struct gl2_event *event);
void gl2_event_note_sample(struct gl2_counters *c, struct gl2_event *event, u64 ns);
unsigned long gl2_event_counters(const struct gl2_event *event, const u8 *by_term);
void gl2_event_add_to_set(const struct gl2_event *event, const u8 *by_term,
			  struct gl2_read_set *set);

static inline bool gl2_is_filter(const struct gl2_filter *filter)
{
	return filter->vmids || filter->process;
}

static inline bool gl2_filter_equal(const struct gl2_filter *a, const struct gl2_filter *b)
{
	return a->vmids == b->vmids && a->process == b->process;
}

/* Might a mask of VMIDs reach the event?  If not, the event can run beside any filter. */
static inline bool gl2_event_is_maskable(const struct gl2_event *event)
{
	return event->block && event->spec.block != GL2_GRBM;
}

/* Has perf added the event, and not deleted it since? */
static inline bool gl2_event_is_scheduled(const struct gl2_event *event)
{
	return event->state != GL2_EVENT_OFF && event->state != GL2_EVENT_STOPPING;
}

/* Does the event have a baseline? */
static inline bool gl2_event_is_counting(const struct gl2_event *event)
{
	return event->state != GL2_EVENT_OFF && event->state != GL2_EVENT_STARTING;
}

#endif
