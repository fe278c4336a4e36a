/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef GL2_SLOTS_H
#define GL2_SLOTS_H

#include "hw/events.h"

/* Flags that a key gains in a slot.  The counter adds up the gauge on the counter before. */
#define GL2_GAUGE_SUM	BIT(14)
/* The slot is not empty.  So an empty slot is one whose key has no flags. */
#define GL2_FILLED	BIT(15)

/* The distinct selects that a group needs in one block. */
struct gl2_request {
	unsigned int count;
	struct gl2_key key[GL2_MAX_COUNTERS];
};

/**
 * struct gl2_slots - which select each counter of a block is given
 * @count: counters in the block
 * @lowest_first: no select needs a pair or an even counter, so fill them in order
 * @assigned: each counter's key, which stays after its last user, to be found again
 * @users: how many events are scheduled on each counter
 */
struct gl2_slots {
	unsigned int count;
	bool lowest_first;
	struct gl2_key assigned[GL2_MAX_COUNTERS];
	u32 users[GL2_MAX_COUNTERS];
};

enum gl2_placement {
	GL2_PLACE_NONE,		/* every select must be there already */
	GL2_PLACE_EMPTY,	/* fill empty slots */
	GL2_PLACE_EVICT,	/* replace selects that have no user, too */
};

void gl2_slots_init(struct gl2_slots *slots, const struct gl2_block_desc *desc);
bool gl2_request_add(struct gl2_request *request, struct gl2_key key);
bool gl2_slots_place(struct gl2_slots *slots, const struct gl2_request *request,
		     enum gl2_placement how);
void gl2_slots_keep(struct gl2_slots *slots, const struct gl2_key *programmed);
unsigned int gl2_slots_find(const struct gl2_slots *slots, u16 select);
unsigned int gl2_slots_get(struct gl2_slots *slots, u16 select);
void gl2_slots_put(struct gl2_slots *slots, unsigned int n);
void gl2_slots_forget(struct gl2_slots *slots, u16 select);

static inline bool gl2_key_equal(struct gl2_key a, struct gl2_key b)
{
	return a.select == b.select && a.flags == b.flags;
}

#endif
