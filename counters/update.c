// SPDX-License-Identifier: GPL-2.0
/* Bring totals up to date: read the counters after one strobe, and add what can be trusted. */
#include <linux/minmax.h>

#include "counters/update.h"

static bool was_restarted(const struct gl2_read_part *part, u64 now)
{
	const struct gl2_block *block = part->block;
	unsigned int n, i;

	for_each_set_bit(n, &part->counters, GL2_MAX_COUNTERS) {
		const struct gl2_counter *counter = &block->counter[n];

		for_each_set_bit(i, part->instances, GL2_MAX_INSTANCES)
			if (gl2_total_judge(&counter->totals[i], block->desc->bits,
					    counter->programmed.flags, now) == GL2_STEP_RESTARTED)
				return true;
	}
	return false;
}

/* Where the selects cannot be read, a restart is the only sign that another profiler has begun. */
static void follow_restart(struct gl2_counters *c, struct gl2_block *block)
{
	gl2_window_doubt(c, block);
	if (gl2_selects_read_back(block) == GL2_NO) {
		gl2_perfmon_disown(c->gpu);
		gl2_claim_check(c, -EBUSY);
	} else {
		gl2_drop_all_baselines(c);
		gl2_log(c->gpu, GL2_LOG_RESTARTED);
	}
}

/* Any other reason to discard a count was logged when it was found, or is routine. */
static void log_loss(struct gl2_counters *c, bool discarded)
{
	if (!discarded)
		gl2_log(c->gpu, GL2_LOG_OVERFLOW);
	else if (c->mask.state == GL2_MASK_UNCHECKED && gl2_mask_untried(&c->mask))
		gl2_log(c->gpu, GL2_LOG_MASK_UNCHECKED);
}

/* The strobe does not reach a block that has a style. */
static bool is_latched(const struct gl2_counters *c, const struct gl2_block *block)
{
	return !block->desc->style && c->reselect.latches == GL2_YES;
}

/* Add the part's staged values to their totals, or record their time as lost. */
void gl2_accept(struct gl2_counters *c, const struct gl2_read_part *part, u64 now)
{
	struct gl2_block *block = part->block;
	unsigned int bits = block->desc->bits, n, i;
	bool discard = gl2_mask_discards(c, block);
	u64 lost_from = now;

	gl2_assert_locked(c->gpu);

	for_each_set_bit(n, &part->counters, GL2_MAX_COUNTERS) {
		u16 flags = block->counter[n].programmed.flags;

		for_each_set_bit(i, part->instances, GL2_MAX_INSTANCES) {
			struct gl2_total *total = &block->counter[n].totals[i];
			enum gl2_step step = gl2_total_judge(total, bits, flags, now);

			/* A zero is right for any filter, whoever's work the block counts. */
			if (discard && total->staged != total->baseline)
				step = GL2_STEP_UNKNOWN;
			if (step != GL2_STEP_COUNTED && total->readers && total->updated) {
				lost_from = min(lost_from, total->updated);
				if (total->has_baseline && !total->stale)
					log_loss(c, discard);
			}
			/* A late step may be from long before the block was last judged. */
			if (gl2_total_accept(total, bits, step, now) &&
			    (step != GL2_STEP_LATE || total->readers)) {
				gl2_health_note_count(block, n);
				gl2_window_note_count(block, n, i);
			}
		}
	}
	/* With no latch, an instance takes its baseline when it is read, well after the strobe. */
	if (lost_from < now)
		gl2_lost_add(&c->lost, gl2_block_bit(block), lost_from,
			     is_latched(c, block) ? now : gl2_now());
}

/* Were the values that have just been read counted under our masks, and for the right process? */
static int confirm_filter(struct gl2_counters *c, const struct gl2_read_set *set)
{
	if (c->mask.state != GL2_MASK_NARROW ||
	    (set->count == 1 && set->part->block == gl2_grbm(c)))
		return 0;
	return gl2_enables_verify_masks(c->gpu, &c->enables) ?:
	       c->mask.filter.process ? gl2_process_confirm(c) : 0;
}

/* The register accesses that a filter adds to an update. */
int gl2_filter_accesses(const struct gl2_counters *c)
{
	int vmids = c->mask.filter.process ? hweight_long(c->mask.vmids) : 0;

	return c->mask.state == GL2_MASK_NARROW ? GL2_VERIFY_MASKS_ACCESSES + vmids : 0;
}

/* The arguments are as for gl2_read_counters().  Returns false if the values were discarded. */
bool gl2_read_and_accept(struct gl2_counters *c, const struct gl2_read_set *set,
			 unsigned int flags, struct gl2_read_times *times)
{
	int err = gl2_read_counters(c, set, flags, times);
	const struct gl2_read_part *part;

	gl2_for_each_part(part, set)
		gl2_lose_stopped(c, part->block);
	if (gl2_claim_check(c, err ?: confirm_filter(c, set)))
		return false;

	/* A profiler's reset is global, so it also hit counters that have since caught up. */
	gl2_for_each_part(part, set) {
		if (was_restarted(part, times->strobe)) {
			follow_restart(c, part->block);
			return false;
		}
	}

	gl2_for_each_part(part, set)
		gl2_accept(c, part, times->strobe);
	return true;
}

/* Update these totals, if the registers can be used now.  If not, they keep their last counts. */
void gl2_update(struct gl2_counters *c, struct gl2_read_set *set, unsigned int flags)
{
	struct gl2_read_times times;

	/* After a restart, the second try gives the totals their new baselines. */
	if (gl2_ready(c) && gl2_set_trim(set) && !gl2_read_and_accept(c, set, flags, &times) &&
	    gl2_claimed(c))
		gl2_read_and_accept(c, set, flags, &times);
}

void gl2_update_part(struct gl2_counters *c, struct gl2_read_part *part, unsigned int flags)
{
	struct gl2_read_set set = gl2_set_of(part);

	gl2_update(c, &set, flags);
}

/* This uses the scratch read set. */
void gl2_update_all(struct gl2_counters *c)
{
	struct gl2_read_set set = gl2_empty_set(c->scratch);
	struct gl2_block *block;

	gl2_assert_locked(c->gpu);

	gl2_for_each_block(block, c, c->blocks.active)
		gl2_set_add(&set, block, GL2_EVERY_COUNTER, block->present);
	gl2_update(c, &set, 0);
}
