/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_TOTAL_H
#define GL2_TOTAL_H

#include <linux/bits.h>
#include <linux/types.h>

/*
 * Whether the wide counters implement all 64 bits is not known.  Differences
 * modulo 2^48 are right if they have 48 or more.
 */
#define GL2_WIDE	48
/* SQ's counters have no high half, and may stick at their maximum. */
#define GL2_SHORT	32

/**
 * struct gl2_total - one counter of one instance
 * @total: all that it has counted, under any select; it never falls
 * @raw: the register at the last sample, if @based
 * @next: the register in a sample that has not been accepted yet
 * @stamp: when @total was last up to date; 0 if nobody is owed counts since
 * @taps: live taps that read it, and so are owed its counts
 * @based: @raw can be compared with the next sample
 * @stale: @raw may be from an old latch, so the first step from it is no count, and
 *	@stamp waits for that
 */
struct gl2_total {
	u64 total;
	u64 raw;
	u64 next;
	u64 stamp;
	u32 taps;
	bool based;
	bool stale;
};

/* What the step from a cell's raw to its next means. */
enum gl2_step {
	GL2_STEP_COUNTED,	/* the difference is the count */
	GL2_STEP_LATE,		/* so it is, unless a whole wrap went by */
	GL2_STEP_UNKNOWN,	/* no count can be had from it */
	GL2_STEP_RESTARTED,	/* nor here, because somebody reset the counters */
};

u64 gl2_most_in(u16 flags, u64 ns);
bool gl2_total_stage_low(struct gl2_total *cell, u32 low, u16 flags, u64 now);
enum gl2_step gl2_total_judge(const struct gl2_total *cell, unsigned int width, u16 flags, u64 now);
u64 gl2_total_accept(struct gl2_total *cell, unsigned int width, enum gl2_step step, u64 now);

/* Should a short counter be set back to zero before it can stick? */
static inline bool gl2_total_half_full(const struct gl2_total *cell)
{
	return cell->based && cell->raw >= BIT_ULL(GL2_SHORT - 1);
}

#endif
