// SPDX-License-Identifier: GPL-2.0
/*
 * Count only the work in some VMIDs, or in those of one process.
 *
 * SQ and SQG each have a mask of VMIDs, for all their counters.  It may reach other blocks too,
 * and may act only when a wave is launched.  So one filter at a time governs every block but
 * GRBM (turn.c), a mask is tried before it is relied on (mask_trial.c), and counts are believed
 * only while the masks have settled (mask.c) on VMIDs that are still the process's (process.c).
 * This file keeps those in step.
 */
#include "counters/filter.h"

/* Bring the masks up to date, for the filter that they are for. */
void gl2_filter_follow(struct gl2_counters *c)
{
	if (c->mask.state == GL2_MASK_WIDE)
		return;

	/* Another profiler may not write the masks, and must not inherit ours. */
	if (c->claim.state == GL2_CLAIM_PREEMPTED && gl2_lease_usable(c->gpu))
		gl2_enables_widen_masks(c->gpu, &c->enables);

	if (c->mask.filter.process && gl2_ready(c))
		gl2_claim_check(c, gl2_process_scan(c));
	gl2_claim_check(c, gl2_mask_follow(c));
}

/* Likewise for the filter that has been assigned the turn.  No event of another may be counting. */
void gl2_filter_follow_turn(struct gl2_counters *c)
{
	if (gl2_turn_differs(c)) {
		gl2_mask_set_filter(c, &c->turn.filter);
		gl2_process_begin_turn(c);
	}
	gl2_filter_follow(c);
}

/* Either of those, outside a commit.  In the middle of a batch, the turn is left to its commit. */
void gl2_filter_catch_up(struct gl2_counters *c)
{
	if (list_empty(&c->batch.events))
		gl2_filter_follow_turn(c);
	else
		gl2_filter_follow(c);
}

/* Events have started or stopped.  The lease thread may be sleeping for longer than they can. */
void gl2_filter_end_batch(struct gl2_counters *c)
{
	gl2_mask_update_lost(c);
	if (gl2_filter_needs_polls(c))
		gl2_lease_poll_soon(c->gpu);
}

/* For when lost_ns is read or a filtered event stops: see whether the process has moved. */
void gl2_filter_look_for_losses(struct gl2_counters *c)
{
	if (!c->mask.filter.process)
		return;

	gl2_filter_follow(c);
	gl2_process_lose_undecided(c);
	if (!c->poll.update.armed || c->mask.state == GL2_MASK_SETTLING)
		gl2_lease_poll_soon(c->gpu);
}
