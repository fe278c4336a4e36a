// SPDX-License-Identifier: GPL-2.0
/*
 * Open and close events.  Opening may sleep, so it is where the GPU is powered up
 * and where any fault that we can already see becomes an error instead of a zero.
 */
#include <linux/delay.h>
#include <linux/printk.h>

#include "counters/assign.h"
#include "counters/busy.h"
#include "counters/commit.h"
#include "counters/counters.h"
#include "counters/filter.h"
#include "counters/judge.h"
#include "counters/refresh.h"
#include "counters/update.h"
#include "counters/watch.h"

/* How long an open waits for the masks to be tried and to settle, and how often it looks. */
#define FILTER_WAIT_NS	NSEC_PER_SEC
#define FILTER_LOOK_US	1000

struct opening {
	struct gl2_counters *c;
	struct gl2_event *event;
	bool takeover;
	bool may_wait;
};

static bool instances_exist(struct gl2_counters *c, const struct gl2_event *event)
{
	DECLARE_BITMAP(blocks, GL2_MAX_INSTANCES) = { c->chip_blocks };
	const unsigned long *present = event->block ? event->block->present : blocks;

	gl2_assert_locked(c->gpu);

	if (event->every_instance)
		return !bitmap_empty(present, GL2_MAX_INSTANCES);
	return bitmap_subset(event->instances, present, GL2_MAX_INSTANCES);
}

/**
 * gl2_counters_init_event() - check a config, without touching the GPU
 * @c: the counters
 * @event: set up here; after success, gl2_counters_free_event() must follow
 * @config: as in perf_event_attr
 * @instances: config1 and config2
 * @count: perf's count
 *
 * Return: 0, -EINVAL, -ENOMEM, or -ESRCH if pid= names no process.
 */
int gl2_counters_init_event(struct gl2_counters *c, struct gl2_event *event, u64 config,
			    const u64 instances[2], local64_t *count)
{
	struct gl2_block *block = NULL;
	struct gl2_event_spec spec;
	unsigned long flags;
	int err;

	err = gl2_catalog_decode(&c->catalog, config, &spec);
	if (err) {
		pr_debug("%s: this GPU has no such event or filter\n", c->gpu->address);
		return err;
	}
	if (spec.terms) {
		block = gl2_blocks_get_unlocked(c, spec.block);
		if (!block)
			return -ENOMEM;
	}
	if ((spec.vmids || spec.pid) && !gl2_blocks_get_unlocked(c, gl2_mask_block(spec.block)))
		return -ENOMEM;
	gl2_event_init(event, &spec, block, instances, count);

	flags = gl2_lock(c->gpu);
	err = instances_exist(c, event) ? 0 : -EINVAL;
	gl2_unlock(c->gpu, flags);
	if (err) {
		pr_debug("%s: this GPU has no such instance\n", c->gpu->address);
		return err;
	}

	event->filter.process = spec.pid ? gl2_process_get(spec.pid) : NULL;
	return spec.pid && !event->filter.process ? -ESRCH : 0;
}

/* For an event that has been closed, or was never opened. */
void gl2_counters_free_event(struct gl2_event *event)
{
	put_pid(event->filter.process);
}

/* While we stand back from another profiler, it may only be pausing between dispatches. */
static int claim_for(struct opening *o)
{
	struct gl2_counters *c = o->c;

	if (gl2_claimed(c))
		return 0;
	if (c->claim.state == GL2_CLAIM_PREEMPTED && c->blocks.events && !o->takeover)
		return -EBUSY;
	return gl2_claim_take(c, o->takeover);
}

static int check_or_claim(void *arg)
{
	struct opening *o = arg;
	struct gl2_counters *c = o->c;

	gl2_health_follow_level(c);
	if (gl2_claimed(c))
		gl2_claim_check(c, gl2_host_has_profiler(gl2_host_of(c->gpu)) ?
				   -EBUSY : gl2_perfmon_check(c->gpu));
	return claim_for(o);
}

/* The masks may not have been looked at since the last filtered event was closed. */
static int follow_filter(void *c)
{
	gl2_filter_catch_up(c);
	return 0;
}

static int try_reselect(void *c)
{
	gl2_reselect_try(c);
	return 0;
}

static bool needs_select(const struct gl2_event *event, u16 select)
{
	unsigned int t;

	for (t = 0; t < event->spec.terms; t++)
		if (event->spec.key[t].select == select)
			return true;
	return gl2_is_resident_witness(event->block, select);
}

/*
 * Put the event's selects on empty counters, if there are any, and take their baselines.
 * The event can then be added even while amdgpu has the lease.  A witness gets what is left.
 */
static void preload(struct gl2_counters *c, const struct gl2_event *event)
{
	struct gl2_block *block = event->block;
	struct gl2_read_part part = gl2_part_at(block, 0, GL2_MAX_INSTANCES);
	struct gl2_request request = {};
	unsigned long readable;
	unsigned int n, i;

	/* In the middle of a batch, events may still be counting on counters that look free. */
	if (!list_empty(&c->batch.events))
		return;

	gl2_request_add_event(&request, block, event);
	gl2_window_drop_witness(block);
	gl2_slots_place(&block->slots, &request, GL2_PLACE_EMPTY);
	gl2_window_place_witness(block, block->window.resident);
	gl2_follow_slots(c);

	readable = gl2_block_readable(block);
	for_each_set_bit(n, &readable, GL2_MAX_COUNTERS) {
		if (!needs_select(event, block->counter[n].programmed.select))
			continue;
		for_each_and_bit(i, event->instances, block->present, GL2_MAX_INSTANCES)
			if (!block->counter[n].totals[i].has_baseline)
				gl2_part_add(&part, BIT(n), i);
	}
	gl2_update_part(c, &part, GL2_READ_CAREFUL);
}

static void dismiss(struct gl2_counters *c, struct gl2_event *event)
{
	if (event->block)
		gl2_lose_if_suspect(c, event->block);
	gl2_event_unregister(c, event);
	if (!event->block)
		return;

	if (!event->block->opens)
		gl2_window_closed(c, event->block);
	if (list_empty(&c->batch.events))
		gl2_follow_slots(c);
	if (c->mask.state != GL2_MASK_WIDE || gl2_turn_differs(c)) {
		gl2_filter_catch_up(c);
		gl2_lease_poll_soon(c->gpu);
	}
	if (!event->block->opens)
		gl2_health_closed(c, event->block);
}

static int check_filter(struct gl2_counters *c, const struct gl2_event *event)
{
	if (!gl2_is_filter(&event->filter))
		return 0;
	if (gl2_mask_works(&c->mask, gl2_mask_block(event->block->id)) == GL2_NO) {
		gl2_log(c->gpu, GL2_LOG_MASK_IGNORED);
		return -EOPNOTSUPP;
	}
	if (event->filter.process && !gl2_owners_available(c->gpu))
		return -EOPNOTSUPP;
	return 0;
}

static int admit(void *arg)
{
	struct opening *o = arg;
	struct gl2_counters *c = o->c;
	struct gl2_event *event = o->event;
	int err;

	err = claim_for(o);
	if (err)
		return err;
	/* The GPU may have been asleep, and its harvest unknown, when the config was checked. */
	if (!instances_exist(c, event))
		return -EINVAL;
	if (event->block && event->block->health.state == GL2_HEALTH_GATED) {
		gl2_log(c->gpu, GL2_LOG_GATED);
		return -EIO;
	}
	if (event->block && event->block->window.state == GL2_WINDOW_CLOSED) {
		gl2_log(c->gpu, GL2_LOG_WINDOW);
		return -EIO;
	}

	err = check_filter(c, event) ?: gl2_event_register(c, event);
	if (err || !event->block)
		return err;

	gl2_lease_poll_soon(c->gpu);
	preload(c, event);
	if (gl2_claimed(c))
		return 0;

	dismiss(c, event);
	return c->claim.state == GL2_CLAIM_PREEMPTED ? -EBUSY : -EIO;
}

/* Learn what can be learnt of the block before this event takes one more of its counters. */
static void judge_unlocked(struct gl2_counters *c, struct gl2_block *block)
{
	bool judge = READ_ONCE(block->health.state) != GL2_HEALTH_RUNNING;
	bool watch = gl2_is_windowed(block->desc) &&
		     READ_ONCE(block->window.state) != GL2_WINDOW_OPEN;

	if (!judge && !watch)
		return;

	mutex_lock(&c->probe_mutex);
	if (judge)
		gl2_judge_unlocked(c, gl2_block_bit(block));
	if (watch)
		gl2_watch_unlocked(c, gl2_block_bit(block));
	mutex_unlock(&c->probe_mutex);
}

static int look_up_owners(void *gpu)
{
	struct pid *owners[GL2_VMIDS];

	gl2_owners_scan(gpu, owners);
	return 0;
}

/* A filtered event needs the masks to be its own, and with a lag a pinned one needs them wide. */
static bool needs_masks_prepared(struct gl2_counters *c, const struct gl2_event *event)
{
	return gl2_is_filter(&event->filter) ||
	       (event->pinned && gl2_event_is_maskable(event) &&
		READ_ONCE(c->mask.state) != GL2_MASK_WIDE);
}

/* Returns 1 while it is worth waiting for the masks. */
static int offer_turn(void *arg)
{
	struct opening *o = arg;
	struct gl2_counters *c = o->c;
	const struct gl2_mask *mask = &c->mask;
	int err = check_filter(c, o->event);

	if (err)
		return err;

	gl2_turn_offer(c, o->event);
	gl2_filter_catch_up(c);
	gl2_lease_poll_soon(c->gpu);
	if (!gl2_ready(c))
		return 0;
	if (o->event->pinned)
		return gl2_mask_in_flux(mask);
	if (!gl2_filter_equal(&mask->filter, &o->event->filter))
		return 0;
	return gl2_mask_in_flux(mask) ||
	       (gl2_mask_untried(mask) & ~c->health.gated && gl2_shaders_busy(c));
}

/*
 * If no other event needs the counters, try the masks and let them settle before the event
 * starts, so that it loses no time to that.  Otherwise the lease thread does so in its turn.
 */
static int prepare_masks_unlocked(struct opening *o)
{
	struct gl2_counters *c = o->c;
	u64 deadline = gl2_now() + (o->may_wait ? FILTER_WAIT_NS : 0);
	int ret;

	if (o->event->filter.process) {
		ret = gl2_lease_run(c->gpu, o->may_wait, look_up_owners, c->gpu);
		if (ret)
			return ret;
		gl2_owners_wait(c->gpu);
	}

	ret = gl2_lease_run(c->gpu, o->may_wait, offer_turn, o);
	while (ret > 0) {
		mutex_lock(&c->probe_mutex);
		gl2_try_masks_unlocked(c);
		mutex_unlock(&c->probe_mutex);

		ret = gl2_lease_run(c->gpu, o->may_wait, offer_turn, o);
		if (ret <= 0 || gl2_now() >= deadline)
			break;
		usleep_range(FILTER_LOOK_US, 2 * FILTER_LOOK_US);
	}
	return min(ret, 0);
}

/* Each step has its own hold of the lock, so that interrupts are not off for all of them. */
static int open_unlocked(struct opening *o)
{
	struct gl2_block *block = o->event->block;
	struct gl2_counters *c = o->c;
	unsigned long flags;
	int err;

	err = gl2_lease_run(c->gpu, o->may_wait, check_or_claim, o) ?:
	      gl2_lease_run(c->gpu, o->may_wait, follow_filter, c) ?:
	      gl2_lease_run(c->gpu, o->may_wait, try_reselect, c);
	if (err)
		return err;

	if (block)
		judge_unlocked(c, block);
	/* If the masks go wide for this event, a running filter loses all since its last update. */
	if (needs_masks_prepared(c, o->event) && READ_ONCE(c->mask.state) == GL2_MASK_NARROW)
		gl2_refresh_all_unlocked(c);
	err = gl2_lease_run(c->gpu, o->may_wait, admit, o);
	if (err || !needs_masks_prepared(c, o->event))
		return err;

	err = prepare_masks_unlocked(o);
	if (err) {
		flags = gl2_lock(c->gpu);
		dismiss(c, o->event);
		gl2_unlock(c->gpu, flags);
	}
	return err;
}

/**
 * gl2_counters_open() - get the GPU ready to count an event
 * @c: the counters
 * @event: set up by gl2_counters_init_event()
 * @takeover: take the counters even from another profiler
 * @may_wait: as for gl2_lease_run()
 *
 * Return: 0; -ENODEV if the GPU is gone; -EBUSY if another profiler has its counters; -EIO
 * if they will not run; -EINVAL for an instance that is fused off; -ENOSPC if lost_ns is
 * open for too many different sets of blocks; -EOPNOTSUPP if the filter cannot work; or -EINTR.
 */
int gl2_counters_open(struct gl2_counters *c, struct gl2_event *event, bool takeover,
		      bool may_wait)
{
	struct opening o = { .c = c, .event = event, .takeover = takeover, .may_wait = may_wait };
	int err;

	err = gl2_lease_get(c->gpu);
	if (err)
		return err;

	err = open_unlocked(&o);
	if (err == -EBUSY)
		gl2_log(c->gpu, GL2_LOG_PREEMPTED);
	else if (err == -EIO && READ_ONCE(c->claim.state) == GL2_CLAIM_UNRESPONSIVE)
		gl2_log(c->gpu, GL2_LOG_UNRESPONSIVE);
	else if (err == -EINVAL)
		pr_debug("%s: an instance is fused off\n", c->gpu->address);
	else if (err == -ENOSPC)
		pr_debug("%s: lost_ns is open for too many sets of blocks\n", c->gpu->address);
	else if (err == -EOPNOTSUPP)
		pr_debug("%s: the mask is ignored, or amdgpu's clients cannot be found\n",
			 c->gpu->address);
	gl2_log_flush(c->gpu);

	if (err)
		gl2_lease_put(c->gpu);
	return err;
}

/* The event must have been deleted. */
void gl2_counters_close(struct gl2_counters *c, struct gl2_event *event)
{
	unsigned long flags = gl2_lock(c->gpu);

	/* perf ends the batch of a deletion first.  If it did not, the list would dangle. */
	if (!list_empty(&event->in_batch))
		gl2_commit(c);
	dismiss(c, event);
	gl2_unlock(c->gpu, flags);

	gl2_lease_put(c->gpu);
	gl2_log_flush(c->gpu);
}
