// SPDX-License-Identifier: GPL-2.0
/* Gather the totals that one strobe is to update. */
#include <linux/string.h>

#include "counters/read_set.h"

/* These counters on one instance, or on none if @position is GL2_MAX_INSTANCES. */
struct gl2_read_part gl2_part_at(struct gl2_block *block, unsigned long counters,
				 unsigned int position)
{
	struct gl2_read_part part = { .block = block };

	gl2_part_add(&part, counters, position);
	return part;
}

/* These counters on every instance. */
struct gl2_read_part gl2_whole_part(struct gl2_block *block, unsigned long counters)
{
	struct gl2_read_part part = { .block = block, .counters = counters };

	bitmap_copy(part.instances, block->present, GL2_MAX_INSTANCES);
	return part;
}

void gl2_part_add(struct gl2_read_part *part, unsigned long counters, unsigned int position)
{
	part->counters |= counters;
	if (position < GL2_MAX_INSTANCES)
		__set_bit(position, part->instances);
}

void gl2_set_add(struct gl2_read_set *set, struct gl2_block *block, unsigned long counters,
		 const unsigned long *instances)
{
	struct gl2_read_part *part = set->part, *end = set->part + set->count;

	while (part < end && part->block->id < block->id)
		part++;
	if (part == end || part->block != block) {
		memmove(part + 1, part, (end - part) * sizeof(*part));
		*part = (struct gl2_read_part){ .block = block };
		set->count++;
	}
	part->counters |= counters;
	bitmap_or(part->instances, part->instances, instances, GL2_MAX_INSTANCES);
}

/* NULL if the set has nothing in that block. */
const struct gl2_read_part *gl2_set_find(const struct gl2_read_set *set,
					 const struct gl2_block *block)
{
	const struct gl2_read_part *part;

	gl2_for_each_part(part, set)
		if (part->block == block)
			return part;
	return NULL;
}

/* Drop what cannot be read now.  Returns whether anything is left. */
bool gl2_set_trim(struct gl2_read_set *set)
{
	struct gl2_read_part *part, *kept = set->part;

	gl2_for_each_part(part, set) {
		part->counters &= gl2_block_readable(part->block);
		if (part->counters && bitmap_and(part->instances, part->instances,
						 part->block->present, GL2_MAX_INSTANCES))
			*kept++ = *part;
	}
	set->count = kept - set->part;
	return set->count;
}
