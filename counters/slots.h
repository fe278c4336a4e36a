/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_SLOTS_H
#define GL2_SLOTS_H

#include <linux/bits.h>
#include <linux/types.h>

#define GL2_MAX_COUNTERS	8

/* Adds at most a few per clock, so the low half is enough between frequent samples. */
#define GL2_SLOW	BIT(0)
/* A level.  Its count is what the next counter, set to ACCUM_PREV, adds up. */
#define GL2_GAUGE	BIT(1)
/* Counts only while the perfmon clock runs, so a count shows that its block is alive. */
#define GL2_NEEDS_CLOCK	BIT(2)
/* Only even-numbered counters accept it. */
#define GL2_EVEN	BIT(3)
/* In a slot: this is the counter that adds up the gauge before it. */
#define GL2_GAUGE_SUM	BIT(4)
/* In a slot: it holds anything at all. */
#define GL2_FILLED	BIT(5)
/* Nearly any work that keeps its block busy makes it count, so a zero is suspect. */
#define GL2_USUAL	BIT(6)

/* A select and what is known of it.  The flags follow from the select. */
struct gl2_key {
	u16 select;
	u16 flags;
};

/* The distinct selects that a group needs in one block. */
struct gl2_request {
	unsigned int count;
	struct gl2_key need[GL2_MAX_COUNTERS];
};

/**
 * struct gl2_slots - which select each counter of a block is given
 * @count: counters in the block
 * @lowest_first: no select needs a pair or an even counter, so fill them in order
 * @assigned: the select; it stays after its last user, to be found again
 * @users: events that are scheduled on it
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

bool gl2_request_add(struct gl2_request *request, struct gl2_key need);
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
