// SPDX-License-Identifier: GPL-2.0
/* Turn samples of a counter into a 64-bit total.  This file also builds in user space. */
#include <linux/kernel.h>
#include <linux/time64.h>

#include "counters/total.h"
#include "counters/slots.h"

/* 32 bits last 306 ms at four per clock and 3.5 GHz, which overclocked cards reach. */
#define SLOW_WRAP_NS		(300ULL * NSEC_PER_MSEC)
#define SLOW_PER_NS		14
/* The fastest SQ event adds one for each of 64 waves in a clock. */
#define SHORT_WRAP_NS		(19ULL * NSEC_PER_MSEC)
#define SHORT_PER_NS		224
/* A sample is stamped a little before it is taken. */
#define STAMP_SLACK_NS		NSEC_PER_MSEC
/* 48 bits last 20 minutes at 64 per clock. */
#define WIDE_WRAP_NS		(600ULL * NSEC_PER_SEC)
/* No event adds 2^14 in a nanosecond: a step like that is a reset, seen modulo 2^48. */
#define MAX_RATE_SHIFT		14
/* Nor a narrow one 2^8, which is eighteen times its limit. */
#define SLOW_RATE_SHIFT	8

static u64 difference(const struct gl2_total *cell, unsigned int width)
{
	return (cell->next - cell->raw) & GENMASK_ULL(width - 1, 0);
}

/*
 * Stage a sample of a wide counter from its low half alone, if that is safe.
 * One that went backwards is not: only the high half tells a wrap from a reset.
 * Nor is one that rose faster than such an event can.
 */
bool gl2_total_stage_low(struct gl2_total *cell, u32 low, u16 flags, u64 now)
{
	if (!cell->based || cell->stale || !(flags & GL2_SLOW) ||
	    now - cell->stamp > SLOW_WRAP_NS || low < (u32)cell->raw ||
	    low - (u32)cell->raw > (now - cell->stamp) * SLOW_PER_NS)
		return false;

	cell->next = (cell->raw & GENMASK_ULL(63, 32)) | low;
	return true;
}

/* The most that an event with these flags adds to one instance in so many nanoseconds. */
u64 gl2_most_in(u16 flags, u64 ns)
{
	return ns * (flags & GL2_SLOW ? SLOW_PER_NS : SHORT_PER_NS);
}

static enum gl2_step judge_short(const struct gl2_total *cell, u16 flags, u64 elapsed)
{
	u64 most = gl2_most_in(flags, elapsed + STAMP_SLACK_NS);

	if (cell->next == U32_MAX)
		return GL2_STEP_UNKNOWN;	/* stuck, since we know not when */
	if (cell->next == cell->raw)
		return GL2_STEP_COUNTED;
	/* A wrap or a reset.  It is a wrap only from the upper half, and if there was time. */
	if (cell->next < cell->raw &&
	    (!gl2_total_half_full(cell) || difference(cell, GL2_SHORT) > most))
		return GL2_STEP_UNKNOWN;
	if (elapsed > (flags & GL2_SLOW ? SLOW_WRAP_NS : SHORT_WRAP_NS))
		return GL2_STEP_LATE;
	return GL2_STEP_COUNTED;
}

static enum gl2_step judge_wide(const struct gl2_total *cell, u16 flags, u64 elapsed)
{
	unsigned int shift = flags & GL2_SLOW ? SLOW_RATE_SHIFT : MAX_RATE_SHIFT;
	u64 window = elapsed > NSEC_PER_SEC ? elapsed : NSEC_PER_SEC;
	u64 step = difference(cell, GL2_WIDE);

	if (step >= BIT_ULL(GL2_WIDE - 1) || step >> shift > window)
		return GL2_STEP_RESTARTED;
	return step && elapsed > WIDE_WRAP_NS ? GL2_STEP_LATE : GL2_STEP_COUNTED;
}

enum gl2_step gl2_total_judge(const struct gl2_total *cell, unsigned int width, u16 flags, u64 now)
{
	if (!cell->based || (cell->stale && cell->next != cell->raw))
		return GL2_STEP_UNKNOWN;
	if (width == GL2_SHORT)
		return judge_short(cell, flags, now - cell->stamp);
	return judge_wide(cell, flags, now - cell->stamp);
}

/* Make the staged sample the new baseline.  Returns what that added to the total. */
u64 gl2_total_accept(struct gl2_total *cell, unsigned int width, enum gl2_step step, u64 now)
{
	u64 count = step <= GL2_STEP_LATE ? difference(cell, width) : 0;

	if (cell->based && cell->stale && cell->next == cell->raw)
		return 0;

	if (cell->based)
		cell->stale = false;
	cell->total += count;
	cell->raw = cell->next;
	cell->stamp = now;
	cell->based = true;
	return count;
}
