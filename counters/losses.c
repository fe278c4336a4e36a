// SPDX-License-Identifier: GPL-2.0
/*
 * lost_ns has no counter, and may be read or stopped before the events that it speaks for.
 * So before its count is updated, look for losses that nobody has noticed yet.
 */
#include "counters/filter.h"
#include "counters/losses.h"
#include "counters/update.h"
#include "counters/watch.h"

/* Record the losses that show without a look at the registers. */
void gl2_follow_losses(struct gl2_counters *c)
{
	gl2_follow_outage(c);
	gl2_follow_yield(c);
	gl2_follow_clock(c);
}

/* One instance of each block that @event speaks for shows the rest.  Uses the scratch read set. */
void gl2_look_for_losses(struct gl2_counters *c, const struct gl2_event *event)
{
	struct gl2_read_set set = gl2_empty_set(c->scratch);
	struct gl2_block *block;

	gl2_follow_losses(c);
	gl2_filter_look_for_losses(c);
	gl2_for_each_block(block, c, c->blocks.open & event->instances[0]) {
		struct gl2_read_part part = gl2_part_at(block, gl2_block_in_use(block),
							gl2_first_position(block));

		/* Any instance may have counts that are to be discarded. */
		if (gl2_mask_discards(c, block))
			part = gl2_whole_part(block, part.counters);
		if (block->probing)
			gl2_drop_baselines(c, block, __ffs(block->probing));
		gl2_set_add(&set, block, part.counters, part.instances);
	}
	gl2_update(c, &set, 0);

	gl2_for_each_block(block, c, c->blocks.open & c->windowed_blocks & event->instances[0])
		gl2_lose_if_suspect(c, block);
}
