// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "calls.h"

/*
 * A value that takes turns is exact in the calls that fit inside one of its turns.  Those are
 * the short ones, so their spread would mislead.  The clock is known only when the run ends.
 */
static bool stands_alone(const struct gl2_quantity *quantity, const struct gl2_value *value)
{
	return !value->missing && !value->estimate && !value->takes_turns && !value->shared &&
	       !quantity->uses_clock;
}

void call_fill(struct call *call, const struct gl2_interval *interval)
{
	const struct gl2_plan *plan = gl2_interval_plan(interval);
	const struct gl2_quantity *quantity;
	struct gl2_value value;
	int i;

	for (i = 0; (quantity = gl2_plan_quantity(plan, i)) && *quantity->name; i++) {
		gl2_interval_value(interval, i, &value);
		call->counted[i] = value.missing != GL2_MISSING_UNAVAILABLE;
		call->value[i] = stands_alone(quantity, &value) ? value.number : NAN;
	}
	call->count = i;
	call->ns = gl2_interval_enabled_ns(interval);
}

void calls_add(struct calls *calls, const struct call *call)
{
	gl2_spread_add(&calls->ns, call->ns);
	for (int i = 0; i < call->count; i++) {
		calls->of[i].nr_calls += call->counted[i];
		if (!isnan(call->value[i]))
			gl2_spread_add(&calls->of[i].spread, call->value[i]);
	}
}

/* @frame took some time. */
void frames_add(struct frames *frames, const struct call *frame)
{
	int place = NR_WORST_FRAMES;

	frames->count++;
	frames->histogram[min_u64(log2(frame->ns) * BUCKETS_PER_OCTAVE, NR_BUCKETS - 1)]++;
	for (; place && frame->ns > frames->worst[place - 1].ns; place--)
		if (place < NR_WORST_FRAMES)
			frames->worst[place] = frames->worst[place - 1];
	if (place < NR_WORST_FRAMES)
		frames->worst[place] = *frame;
}

/* The time that @percent of the frames did not exceed, to 0.3%.  @ns is of the same frames. */
double frames_percentile(const struct frames *frames, const struct gl2_spread *ns, int percent)
{
	u64 rank = (frames->count * percent + 99) / 100, below = 0;
	int bucket = 0;

	if (!frames->count)
		return NAN;
	if (frames->count - rank < NR_WORST_FRAMES)
		return frames->worst[frames->count - rank].ns;
	while ((below += frames->histogram[bucket]) < rank)
		bucket++;
	return round(fmin(fmax(exp2((bucket + 0.5) / BUCKETS_PER_OCTAVE), ns->min), ns->max));
}
