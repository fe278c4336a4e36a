/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_FILTER_H
#define GL2_FILTER_H

#include "counters/state.h"

void gl2_filter_follow(struct gl2_counters *c);
void gl2_filter_follow_turn(struct gl2_counters *c);
void gl2_filter_catch_up(struct gl2_counters *c);
void gl2_filter_end_batch(struct gl2_counters *c);
void gl2_filter_look_for_losses(struct gl2_counters *c);

/* Has the turn been assigned a filter that the masks are not for yet? */
static inline bool gl2_turn_differs(const struct gl2_counters *c)
{
	return !gl2_filter_equal(&c->turn.filter, &c->mask.filter);
}

/* Has the lease thread more to do than to verify the masks with the other enables? */
static inline bool gl2_filter_needs_polls(const struct gl2_counters *c)
{
	return c->mask.filter.process ||
	       (c->mask.state != GL2_MASK_WIDE && c->mask.state != GL2_MASK_NARROW);
}

/* Might the next update find that the counts since the last one have to be discarded? */
static inline bool gl2_filter_may_discard(const struct gl2_counters *c)
{
	return c->mask.state == GL2_MASK_UNCHECKED || (c->mask.filter.process && c->mask.vmids);
}

#endif
