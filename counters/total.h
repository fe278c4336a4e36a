/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_TOTAL_H
#define GL2_TOTAL_H

#include <linux/bits.h>
#include <linux/types.h>

/**
 * struct gl2_total - one counter of one instance
 * @count: all that the counter has counted, under any select; it never falls
 * @baseline: the register when it was last accepted, if @has_baseline
 * @staged: the register in a read that has not been accepted yet
 * @updated: when @count was last up to date; 0 if nobody is owed counts since
 * @readers: running events that read this total, and so are owed its counts
 * @has_baseline: @baseline can be compared with the next read
 * @stale: @baseline may be from an old latch.  So the first step from it is no count,
 *	and @updated waits for that step
 */
struct gl2_total {
	u64 count;
	u64 baseline;
	u64 staged;
	u64 updated;
	u32 readers;
	bool has_baseline;
	bool stale;
};

/* What the step from a total's baseline to its staged value means. */
enum gl2_step {
	GL2_STEP_COUNTED,	/* the difference is the count */
	GL2_STEP_LATE,		/* the difference is the count, unless a whole wrap went by */
	GL2_STEP_UNKNOWN,	/* no count can be had from the step */
	GL2_STEP_RESTARTED,	/* no count either, because somebody reset the counters */
};

u64 gl2_most_in(u16 flags, u64 ns);

void gl2_total_stage(struct gl2_total *total, u64 value);
bool gl2_total_stage_low(struct gl2_total *total, u32 low, u16 flags, u64 now);
enum gl2_step gl2_total_judge(const struct gl2_total *total, unsigned int bits, u16 flags, u64 now);
bool gl2_total_zeroing_is_unclear(const struct gl2_total *total, u16 flags, u64 elapsed);
u64 gl2_total_accept(struct gl2_total *total, unsigned int bits, enum gl2_step step, u64 now);

u64 gl2_total_drop_baseline(struct gl2_total *total, u64 now);
void gl2_total_forget(struct gl2_total *total);
void gl2_total_zeroed(struct gl2_total *total);
void gl2_total_set_stale(struct gl2_total *total, bool stale);

bool gl2_total_owe_from(struct gl2_total *total, u64 since);
void gl2_total_add_reader(struct gl2_total *total);
u64 gl2_total_remove_reader(struct gl2_total *total, u64 now);

/* Should a 32-bit counter be set back to zero before it can stick? */
static inline bool gl2_total_half_full(const struct gl2_total *total)
{
	return total->has_baseline && total->baseline >= BIT_ULL(31);
}

#endif
