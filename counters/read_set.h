/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_READ_SET_H
#define GL2_READ_SET_H

#include "counters/block.h"

/* In one block: these counters, on these instances. */
struct gl2_read_part {
	struct gl2_block *block;
	unsigned long counters;
	DECLARE_BITMAP(instances, GL2_MAX_INSTANCES);
};

/* The totals to read after one strobe.  The parts are in the order of their blocks' IDs. */
struct gl2_read_set {
	unsigned int count;
	struct gl2_read_part *part;
};

#define gl2_for_each_part(p, set) \
	for ((p) = (set)->part; (p) < (set)->part + (set)->count; (p)++)

/* An empty set, in an array with room for every block. */
static inline struct gl2_read_set gl2_empty_set(struct gl2_read_part *room)
{
	return (struct gl2_read_set){ .part = room };
}

/* A set of just one part, which cannot be added to. */
static inline struct gl2_read_set gl2_set_of(struct gl2_read_part *part)
{
	return (struct gl2_read_set){ .count = 1, .part = part };
}

struct gl2_read_part gl2_part_at(struct gl2_block *block, unsigned long counters,
				 unsigned int position);
struct gl2_read_part gl2_whole_part(struct gl2_block *block, unsigned long counters);
void gl2_part_add(struct gl2_read_part *part, unsigned long counters, unsigned int position);

void gl2_set_add(struct gl2_read_set *set, struct gl2_block *block, unsigned long counters,
		 const unsigned long *instances);
const struct gl2_read_part *gl2_set_find(const struct gl2_read_set *set,
					 const struct gl2_block *block);
bool gl2_set_trim(struct gl2_read_set *set);

#endif
