// SPDX-License-Identifier: GPL-2.0
/* Turn the values read from a counter into a 64-bit total.  This file also builds in user space. */
#include <linux/kernel.h>
#include <linux/time64.h>

#include "counters/total.h"
#include "hw/events.h"

/* 32 bits last 306 ms at four per clock and 3.5 GHz, which overclocked cards reach. */
#define SLOW_WRAP_NS		(300ULL * NSEC_PER_MSEC)
#define SLOW_PER_NS		14
/* The fastest SQ event adds one for each of 64 waves in a clock. */
#define FAST_WRAP_NS		(19ULL * NSEC_PER_MSEC)
#define FAST_PER_NS		224
/* The time of a read is taken a little before its strobe. */
#define TIME_SLACK_NS		NSEC_PER_MSEC
/* 48 bits last 20 minutes at 64 per clock. */
#define WRAP_48_NS		(600ULL * NSEC_PER_SEC)
/* No event adds 2^14 in a nanosecond: a step like that is a reset, seen modulo 2^48. */
#define MAX_RATE_SHIFT		14
/* Nor does a slow event add 2^8, which is eighteen times its limit. */
#define SLOW_RATE_SHIFT		8

static u64 difference(const struct gl2_total *total, unsigned int bits)
{
	return (total->staged - total->baseline) & GENMASK_ULL(bits - 1, 0);
}

/* The most that an event with these flags adds to one instance in so many nanoseconds. */
u64 gl2_most_in(u16 flags, u64 ns)
{
	return ns * (flags & GL2_SLOW ? SLOW_PER_NS : FAST_PER_NS);
}

void gl2_total_stage(struct gl2_total *total, u64 value)
{
	total->staged = value;
}

/*
 * Stage a counter's value from its low half alone, if that is safe.  It is not safe if
 * the low half went backwards, because only the high half tells a wrap from a reset, or
 * if the low half rose faster than a slow event can.
 */
bool gl2_total_stage_low(struct gl2_total *total, u32 low, u16 flags, u64 now)
{
	if (!total->has_baseline || total->stale || !(flags & GL2_SLOW) ||
	    now - total->updated > SLOW_WRAP_NS || low < (u32)total->baseline ||
	    low - (u32)total->baseline > (now - total->updated) * SLOW_PER_NS)
		return false;

	total->staged = (total->baseline & GENMASK_ULL(63, 32)) | low;
	return true;
}

static enum gl2_step judge_32_bits(const struct gl2_total *total, u16 flags, u64 elapsed)
{
	u64 most = gl2_most_in(flags, elapsed + TIME_SLACK_NS);

	if (total->staged == U32_MAX)
		return GL2_STEP_UNKNOWN;	/* the counter is stuck, since an unknown time */
	if (total->staged == total->baseline)
		return GL2_STEP_COUNTED;
	/* A fall is a wrap only from the upper half, and if there was time.  Else it is a reset. */
	if (total->staged < total->baseline &&
	    (!gl2_total_half_full(total) || difference(total, 32) > most))
		return GL2_STEP_UNKNOWN;
	if (elapsed > (flags & GL2_SLOW ? SLOW_WRAP_NS : FAST_WRAP_NS))
		return GL2_STEP_LATE;
	return GL2_STEP_COUNTED;
}

static enum gl2_step judge_48_bits(const struct gl2_total *total, u16 flags, u64 elapsed)
{
	unsigned int shift = flags & GL2_SLOW ? SLOW_RATE_SHIFT : MAX_RATE_SHIFT;
	u64 window = elapsed > NSEC_PER_SEC ? elapsed : NSEC_PER_SEC;
	u64 step = difference(total, 48);

	if (step >= BIT_ULL(47) || step >> shift > window)
		return GL2_STEP_RESTARTED;
	return step && elapsed > WRAP_48_NS ? GL2_STEP_LATE : GL2_STEP_COUNTED;
}

enum gl2_step gl2_total_judge(const struct gl2_total *total, unsigned int bits, u16 flags, u64 now)
{
	if (!total->has_baseline || (total->stale && total->staged != total->baseline))
		return GL2_STEP_UNKNOWN;
	if (bits == 32)
		return judge_32_bits(total, flags, now - total->updated);
	return judge_48_bits(total, flags, now - total->updated);
}

/*
 * Zero was written to a 32-bit counter after its baseline was read, @elapsed ns ago.  Could the
 * staged value have come about whether or not that write worked?  A fall may also be a wrap,
 * unless the counter was stuck.  A rise may also be a count from zero.
 */
bool gl2_total_zeroing_is_unclear(const struct gl2_total *total, u16 flags, u64 elapsed)
{
	u64 most = gl2_most_in(flags, elapsed + TIME_SLACK_NS);

	if (total->staged < total->baseline)
		return total->baseline != U32_MAX && difference(total, 32) <= most;
	return total->staged > total->baseline && total->staged <= most;
}

/* Make the staged value the new baseline.  Returns what that added to the count. */
u64 gl2_total_accept(struct gl2_total *total, unsigned int bits, enum gl2_step step, u64 now)
{
	u64 count = step <= GL2_STEP_LATE ? difference(total, bits) : 0;

	if (total->has_baseline && total->stale && total->staged == total->baseline)
		return 0;

	if (total->has_baseline)
		total->stale = false;
	total->count += count;
	total->baseline = total->staged;
	total->updated = now;
	total->has_baseline = true;
	return count;
}

/* Returns since when counts are missing, and starts the next such stretch at @now. */
static u64 write_off(struct gl2_total *total, u64 now)
{
	u64 since = total->updated;

	if (!since)
		return now;
	total->updated = now;
	return since;
}

/* The next read cannot be compared with the last.  Returns since when the readers lose counts. */
u64 gl2_total_drop_baseline(struct gl2_total *total, u64 now)
{
	total->has_baseline = false;
	if (!total->readers)
		total->updated = 0;
	return write_off(total, now);
}

/* Drop the baseline of a total whose counts so far nobody is owed. */
void gl2_total_forget(struct gl2_total *total)
{
	total->has_baseline = false;
	total->updated = 0;
}

/* Zero has been written to the register. */
void gl2_total_zeroed(struct gl2_total *total)
{
	total->baseline = 0;
}

void gl2_total_set_stale(struct gl2_total *total, bool stale)
{
	total->stale = stale;
}

/*
 * For a total that could not be updated when an event started: the event is owed the time
 * from @since until the next update.  Returns false, and does nothing, for any other total.
 */
bool gl2_total_owe_from(struct gl2_total *total, u64 since)
{
	if (total->updated)
		return false;
	total->updated = since;
	return true;
}

void gl2_total_add_reader(struct gl2_total *total)
{
	total->readers++;
}

/* An event stops reading the total.  Returns since when its counts are in doubt, or @now. */
u64 gl2_total_remove_reader(struct gl2_total *total, u64 now)
{
	total->readers--;
	return total->stale || !total->has_baseline ? write_off(total, now) : now;
}
