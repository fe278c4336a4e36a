// SPDX-License-Identifier: GPL-2.0
/* The records behind the lost_ns event.  This file also builds in user space. */
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/minmax.h>

#include "counters/lost.h"

#define for_each_record(r, lost) \
	for ((r) = (lost)->record; (r) < (lost)->record + (lost)->count; (r)++)

static struct gl2_lost_record *find(struct gl2_lost *lost, u64 blocks)
{
	struct gl2_lost_record *record;

	for_each_record(record, lost)
		if (record->blocks == blocks)
			return record;
	return NULL;
}

/* Record the lost time of a set of blocks from @now on.  Returns 0 or -ENOSPC. */
int gl2_lost_get(struct gl2_lost *lost, u64 blocks, u64 now)
{
	struct gl2_lost_record *record = find(lost, blocks);

	if (!record) {
		if (lost->count == GL2_MAX_LOST_RECORDS)
			return -ENOSPC;
		record = &lost->record[lost->count++];
		*record = (struct gl2_lost_record){ .blocks = blocks, .created = now };
	}
	record->users++;
	return 0;
}

void gl2_lost_put(struct gl2_lost *lost, u64 blocks)
{
	struct gl2_lost_record *record = find(lost, blocks);

	if (!--record->users)
		*record = lost->record[--lost->count];
}

/*
 * Many counters report the same fault, so what overlaps the latest stretch is not
 * recorded again.  What overlaps an older stretch is: the total errs upwards.
 */
static void add_stretch(struct gl2_lost_record *record, u64 from, u64 to)
{
	record->total += to - from;
	if (from <= record->to && to >= record->from) {
		record->total -= min(to, record->to) - max(from, record->from);
		record->from = min(from, record->from);
		record->to = max(to, record->to);
	} else if (from > record->to) {
		record->from = from;
		record->to = to;
	}
}

/* These blocks did not count from @from to @to. */
void gl2_lost_add(struct gl2_lost *lost, u64 blocks, u64 from, u64 to)
{
	struct gl2_lost_record *record;

	if (!blocks || from >= to)
		return;

	for_each_record(record, lost)
		if (record->blocks & blocks && to > record->created)
			add_stretch(record, max(from, record->created), to);
}

/* Record the time up to @now of the blocks that are down. */
void gl2_lost_catch_up(struct gl2_lost *lost, u64 now)
{
	enum gl2_down_cause cause;
	u64 down = 0;

	for (cause = 0; cause < GL2_NR_DOWN_CAUSES; cause++)
		down |= lost->down[cause];
	gl2_lost_add(lost, down, lost->down_since, now);
	lost->down_since = now;
}

/* From @now on these blocks, and no others, lose all their time through @cause. */
void gl2_lost_set_down(struct gl2_lost *lost, enum gl2_down_cause cause, u64 blocks, u64 now)
{
	gl2_lost_catch_up(lost, now);
	lost->down[cause] = blocks;
}

/* The time that a set of blocks has lost up to @now.  The caller must be a user of that set. */
u64 gl2_lost_total(struct gl2_lost *lost, u64 blocks, u64 now)
{
	gl2_lost_catch_up(lost, now);
	return find(lost, blocks)->total;
}
