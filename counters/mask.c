// SPDX-License-Identifier: GPL-2.0
/*
 * Keep the masks of VMIDs as the filter that has the turn needs them, and know when the
 * counts can be believed.  filter.c has the overview.
 */
#include "counters/state.h"

static enum gl2_mask_id mask_of(enum gl2_block_id id)
{
	return id == GL2_SQG ? GL2_SQG_MASK : GL2_SQ_MASK;
}

static bool hides_work(enum gl2_mask_state state)
{
	return state != GL2_MASK_WIDE && state != GL2_MASK_UNCHECKED;
}

/* The maskable blocks in which an event is running. */
u64 gl2_masked_blocks(struct gl2_counters *c)
{
	return gl2_blocks_in_use(c) & GL2_MASKABLE_BLOCKS;
}

/* The blocks that count for the filter under a mask which they ignore. */
static u64 ignoring_blocks(const struct gl2_mask *mask)
{
	u64 blocks = mask->ignored & BIT_ULL(GL2_SQG);

	if (mask->ignored & BIT_ULL(GL2_SQ))
		blocks |= GL2_MASKABLE_BLOCKS & ~BIT_ULL(GL2_SQG);
	return gl2_is_filter(&mask->filter) ? blocks : 0;
}

/* Call when the state has changed, or events have started or stopped. */
void gl2_mask_update_lost(struct gl2_counters *c)
{
	u64 down = gl2_mask_in_flux(&c->mask) ? GL2_ALL_BLOCKS : ignoring_blocks(&c->mask);

	if (down || c->lost.down[GL2_DOWN_MASK])
		gl2_lost_set_down(&c->lost, GL2_DOWN_MASK, down & gl2_masked_blocks(c), gl2_now());
}

/* What running events have counted since their last update may be anybody's work. */
static void drop_running_baselines(struct gl2_counters *c)
{
	struct gl2_block *block;
	unsigned int n;

	gl2_for_each_block(block, c, gl2_masked_blocks(c)) {
		unsigned long in_use = gl2_block_in_use(block);

		for_each_set_bit(n, &in_use, GL2_MAX_COUNTERS)
			gl2_drop_baselines(c, block, n);
		gl2_deadline_disarm(&c->poll.update);
	}
}

/* The only function that changes the mask's state. */
static void set_state(struct gl2_counters *c, enum gl2_mask_state state)
{
	struct gl2_mask *mask = &c->mask;

	gl2_assert_locked(c->gpu);

	if (hides_work(mask->state) && !hides_work(state))
		mask->wide_since = gl2_now();
	if (mask->state != GL2_MASK_NARROW && state == GL2_MASK_NARROW)
		drop_running_baselines(c);
	WRITE_ONCE(mask->state, state);
	gl2_mask_update_lost(c);
}

static void settle_for(struct gl2_mask *mask, u64 ns)
{
	if (ns)
		mask->settled_at = max(mask->settled_at, gl2_now() + ns);
}

/* gl2_mask_opened() and gl2_mask_closed() take only maskable events. */
void gl2_mask_opened(struct gl2_counters *c, const struct gl2_event *event)
{
	gl2_assert_locked(c->gpu);

	c->mask.opens[mask_of(event->block->id)] += gl2_is_filter(&event->filter);
	c->mask.pinned_opens += event->pinned;
}

void gl2_mask_closed(struct gl2_counters *c, const struct gl2_event *event)
{
	enum gl2_mask_id id = mask_of(event->block->id);

	gl2_assert_locked(c->gpu);

	c->mask.pinned_opens -= event->pinned;
	if (!gl2_is_filter(&event->filter))
		return;

	/* A lag is the lifetime of one load's waves, so the next user has it measured anew. */
	if (!--c->mask.opens[id] && c->mask.lag_ns[id])
		c->mask.checked &= ~BIT_ULL(gl2_mask_block(event->block->id));
}

/* The blocks whose mask open events rely on. */
static u64 needed_blocks(const struct gl2_mask *mask)
{
	return (mask->opens[GL2_SQ_MASK] ? BIT_ULL(GL2_SQ) : 0) |
	       (mask->opens[GL2_SQG_MASK] ? BIT_ULL(GL2_SQG) : 0);
}

/* The blocks whose mask is needed, and is waiting for a trial. */
u64 gl2_mask_untried(const struct gl2_mask *mask)
{
	if (gl2_mask_must_stay_wide(mask))
		return 0;
	return needed_blocks(mask) & ~mask->checked & ~mask->ignored;
}

/* The counters have been claimed anew, with every VMID in both masks. */
void gl2_mask_claimed(struct gl2_counters *c)
{
	if (c->mask.state == GL2_MASK_ON_TRIAL)
		gl2_mask_end_trial(c, GL2_UNTESTED, false);
	if (c->mask.state == GL2_MASK_NARROW)
		set_state(c, GL2_MASK_SETTLING);
}

void gl2_mask_forget(struct gl2_counters *c)
{
	struct gl2_mask *mask = &c->mask;

	gl2_assert_locked(c->gpu);

	mask->honoured = 0;
	mask->ignored = 0;
	mask->checked = 0;
	memset(mask->lag_ns, 0, sizeof(mask->lag_ns));
}

/* No event of the old filter may still be counting.  A process has no VMID until it is scanned. */
void gl2_mask_set_filter(struct gl2_counters *c, const struct gl2_filter *filter)
{
	if (c->mask.state == GL2_MASK_ON_TRIAL)
		gl2_mask_end_trial(c, GL2_UNTESTED, false);
	c->mask.filter = *filter;
	c->mask.vmids = filter->vmids;
	set_state(c, GL2_MASK_SETTLING);
}

void gl2_mask_set_vmids(struct gl2_counters *c, u16 vmids)
{
	gl2_assert_locked(c->gpu);
	c->mask.vmids = vmids;
}

/* A VMID in the mask has gone to somebody else, so no count is believed until it is taken out. */
void gl2_mask_doubt(struct gl2_counters *c)
{
	if (c->mask.state == GL2_MASK_NARROW)
		set_state(c, GL2_MASK_SETTLING);
}

/*
 * Under a mask, a block's own zeros cannot show that it has stopped.  So when a block may have,
 * the masks go wide again until it has been seen to count in a trial.
 */
static void follow_health(struct gl2_counters *c)
{
	if (c->mask.level != c->health.level || c->health.gated & needed_blocks(&c->mask))
		c->mask.checked = 0;
	c->mask.level = c->health.level;
}

static enum gl2_mask_state wanted_state(struct gl2_counters *c)
{
	if (!gl2_is_filter(&c->mask.filter))
		return GL2_MASK_WIDE;

	follow_health(c);
	if (gl2_mask_must_stay_wide(&c->mask) || gl2_mask_untried(&c->mask))
		return GL2_MASK_UNCHECKED;
	return needed_blocks(&c->mask) & c->mask.checked ? GL2_MASK_NARROW : GL2_MASK_UNCHECKED;
}

/*
 * Write the masks if they are not as they should be and the registers can be used now.  The
 * VMIDs of a process must have been scanned since the mask was last doubted.
 */
int gl2_mask_follow(struct gl2_counters *c)
{
	struct gl2_mask *mask = &c->mask;
	enum gl2_mask_state state;
	u16 vmids;
	int err = 0;

	if (mask->state == GL2_MASK_ON_TRIAL)
		return 0;

	state = wanted_state(c);
	vmids = state == GL2_MASK_NARROW ? mask->vmids : GL2_EVERY_VMID;
	if (gl2_ready(c) && !gl2_enables_have_masks(&c->enables, vmids)) {
		/* VMIDs that only fell idle have no waves that the old mask could have marked. */
		if (mask->state != GL2_MASK_NARROW || vmids & ~c->enables.vmids[GL2_SQ_MASK])
			settle_for(mask, gl2_mask_settling_ns(mask));
		err = gl2_enables_set_masks(c->gpu, &c->enables, vmids, vmids);
	}

	if (err || !gl2_enables_have_masks(&c->enables, vmids) || gl2_now() < mask->settled_at)
		state = GL2_MASK_SETTLING;
	/* The scan that a doubted mask waits for needs the registers too. */
	if (state != GL2_MASK_NARROW || gl2_ready(c))
		set_state(c, state);
	return err;
}

void gl2_mask_begin_trial(struct gl2_counters *c, const struct gl2_block *block)
{
	c->mask.tried = block->id;
	c->mask.emptied_at = 0;
	set_state(c, GL2_MASK_ON_TRIAL);
}

/* Give the mask on trial these VMIDs, which are all or none.  Returns 0 or -ECOMM. */
int gl2_mask_try(struct gl2_counters *c, u16 vmids)
{
	bool sq = c->mask.tried == GL2_SQ;

	if (!vmids)
		c->mask.emptied_at = gl2_now();
	return gl2_enables_set_masks(c->gpu, &c->enables, sq ? vmids : GL2_EVERY_VMID,
				     sq ? GL2_EVERY_VMID : vmids);
}

/* gl2_mask_follow() must come next. */
void gl2_mask_end_trial(struct gl2_counters *c, enum gl2_answer honoured, bool at_once)
{
	struct gl2_mask *mask = &c->mask;
	u64 lag = at_once || !mask->emptied_at ? 0 : gl2_now() - mask->emptied_at;
	u64 block = BIT_ULL(mask->tried);

	if (honoured == GL2_YES) {
		mask->lag_ns[mask_of(mask->tried)] = lag;
		mask->honoured |= block;
		mask->checked |= block;
	} else if (honoured == GL2_NO) {
		mask->honoured &= ~block;
		mask->ignored |= block;
		gl2_log(c->gpu, GL2_LOG_MASK_IGNORED);
	} else {
		/* Waves that were launched under the empty mask may never be counted. */
		settle_for(mask, GL2_LAG_MARGIN * lag);
	}
	set_state(c, GL2_MASK_SETTLING);
}

/* Might what the block has just counted for a filtered event be somebody else's work? */
bool gl2_mask_discards(struct gl2_counters *c, const struct gl2_block *block)
{
	const struct gl2_mask *mask = &c->mask;
	u64 blocks = mask->state == GL2_MASK_NARROW ? ignoring_blocks(mask) : GL2_MASKABLE_BLOCKS;

	return gl2_is_filter(&mask->filter) && blocks & gl2_block_bit(block);
}

/* Can a mask have kept work from the block, at any time @since then? */
bool gl2_mask_hides(struct gl2_counters *c, const struct gl2_block *block, u64 since)
{
	return GL2_MASKABLE_BLOCKS & gl2_block_bit(block) &&
	       (hides_work(c->mask.state) || c->mask.wide_since > since);
}

enum gl2_answer gl2_mask_works(const struct gl2_mask *mask, enum gl2_block_id id)
{
	if (mask->ignored & BIT_ULL(id))
		return GL2_NO;
	return mask->honoured & BIT_ULL(id) ? GL2_YES : GL2_UNTESTED;
}

enum gl2_answer gl2_mask_acts_at_once(const struct gl2_mask *mask)
{
	if (gl2_mask_settling_ns(mask))
		return GL2_NO;
	return mask->honoured ? GL2_YES : GL2_UNTESTED;
}
