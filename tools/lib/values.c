// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What happened between two snapshots: each quantity's value, or why it is missing. */
#include <float.h>

#include "arithmetic.h"
#include "estimate.h"
#include "values.h"

/*
 * A healthy GPU loses a little time.  The module borrows a counter to check a block whose
 * counts all stand still.  The module also clears 32-bit counters one instance at a time, and
 * reports each gap as lost by the whole block.  It does the same for the blocks that it has to
 * stop for a read.  A filter loses some milliseconds whenever its process gets a VMID.
 */
#define ROUTINE_LOSS		0.001
#define ROUTINE_GAPS		0.05

/* The share of its time that a healthy block may lose. */
double routine_loss(const struct gl2_gpu *gpu, int block)
{
	bool has_gaps = (gpu->polled_blocks | gpu->stopped_blocks) & BIT_ULL(block);

	return has_gaps ? ROUTINE_GAPS : ROUTINE_LOSS;
}

int gl2_interval_new(const struct gl2_plan *plan, struct gl2_interval **result)
{
	struct gl2_interval *interval = calloc(1, sizeof(*interval));
	int err = interval ? gl2_snapshot_new(plan, &interval->gain) : -ENOMEM;

	if (err)
		free(interval);
	else
		*result = interval;
	return err;
}

void gl2_interval_free(struct gl2_interval *interval)
{
	if (interval)
		gl2_snapshot_free(interval->gain);
	free(interval);
}

int gl2_interval_set(struct gl2_interval *interval, const struct gl2_snapshot *from,
		     const struct gl2_snapshot *to)
{
	if (to->plan != interval->gain->plan ||
	    (from && (from->plan != to->plan || from->time > to->time)))
		return -EINVAL;
	snapshot_subtract(interval->gain, from, to);
	return 0;
}

const struct gl2_plan *gl2_interval_plan(const struct gl2_interval *interval)
{
	return interval->gain->plan;
}

__u64 gl2_interval_end(const struct gl2_interval *interval)
{
	return interval->gain->time;
}

__u64 gl2_interval_enabled_ns(const struct gl2_interval *interval)
{
	return interval->gain->enabled;
}

enum gl2_status gl2_interval_status(const struct gl2_interval *interval)
{
	return interval->gain->status;
}

enum gl2_status gl2_interval_fault(const struct gl2_interval *interval)
{
	return interval->gain->fault;
}

__u64 gl2_interval_lost_ns(const struct gl2_interval *interval)
{
	const struct gl2_snapshot *gain = interval->gain;
	u64 by_blocks = 0, most;

	for_each_block(block, gain->plan->blocks)
		by_blocks = max(by_blocks, gain->lost[block]);
	most = by_blocks;
	for (int i = 0; i < gain->plan->nr_quantities; i++) {
		const struct tally *tally = snapshot_tally(gain, i);
		u64 lost = min(tally->lost, by_blocks) + tally_waited(tally);

		most = max(most, lost);
	}
	return most;
}

__u64 gl2_interval_count(const struct gl2_interval *interval, int index, int position)
{
	const struct gl2_plan *plan = interval->gain->plan;
	const struct gl2_quantity *info = gl2_plan_quantity(plan, index);
	bool counted = info && is_counted(&plan->quantity[index]);
	int column = counted ? tally_column(plan, index, 0, position) : -1;

	if (column < 0)
		return 0;
	return tally_count(snapshot_tally(interval->gain, index), quantity_columns(plan, index),
			   column);
}

/* Of a quantity's blocks, the one that lost the most. */
static int worst_block(const struct gl2_snapshot *gain, const struct quantity *quantity)
{
	int worst = quantity->input->event.block;

	for_each_block(block, quantity->blocks)
		if (gain->lost[block] > gain->lost[worst])
			worst = block;
	return worst;
}

static enum gl2_missing blame_loss(const struct gl2_snapshot *gain, int block, u64 lost,
				   struct gl2_value *value)
{
	value->enabled_ns = gain->enabled;
	value->missed_ns = min(lost, gain->enabled);
	value->block = block;
	value->fault = gain->closed ? GL2_STATUS_IDLE : gain->fault;
	value->window_closed = gl2_status_is_fault(gain->fault) && gain->closed & BIT_ULL(block);
	return GL2_MISSING_LOST;
}

/* Put a formula's result into @value, or return why there is none. */
enum gl2_missing take_result(struct formula_result result, struct gl2_value *value)
{
	if (result.zero) {
		format_to(value->divisor, sizeof(value->divisor), "%s", result.zero);
		return GL2_MISSING_ZERO_DIVISOR;
	}
	if (!(magnitude(result.value) <= DBL_MAX))
		return GL2_MISSING_OUT_OF_RANGE;
	value->number = result.value;
	return GL2_NOT_MISSING;
}

/* A loss that is routine for the whole run may still have taken much of a short burst. */
static bool loss_hit_the_work(const struct tally *tally, bool filtered)
{
	/* A filter loses time when its process starts work, even if no turn has counts to show. */
	if (filtered)
		return tally->lost + tally->slight > ROUTINE_LOSS * tally->working;
	return tally->lost_working > ROUTINE_GAPS * (tally->working + tally->lost_working);
}

/* Fill in all of @value but whether it is missing, and return that. */
static enum gl2_missing evaluate(const struct gl2_snapshot *gain, int index,
				 struct gl2_value *value)
{
	const struct tally *tally = snapshot_tally(gain, index);
	const struct gl2_plan *plan = gain->plan;
	int block = worst_block(gain, &plan->quantity[index]);
	bool fault = gl2_status_is_fault(gain->fault) &&
		     fault_reaches(gain->closed, &plan->quantity[index]);
	bool filtered = plan->quantity[index].info.filtered;
	u64 running = min(tally_running(tally, quantity_columns(plan, index)), tally->enabled);
	u64 lost = min(tally->lost + tally->slight, tally->enabled);
	u64 serious = tally->lost + (fault ? tally->slight : 0);
	double routine = larger(filtered ? ROUTINE_GAPS : routine_loss(plan->gpu, block),
				plan->options.loss_allowed);
	struct estimate estimate;

	if (!tally->enabled)
		return GL2_MISSING_NOT_STARTED;
	value->enabled_ns = tally->enabled;
	value->counted = 1.0 * running / tally->enabled * (tally->enabled - lost) / tally->enabled;
	value->lost_ns = lost + tally_waited(tally);
	value->shared = tally->shared || tally->crowded_out;
	value->takes_turns = !plan->pass[STEADY].has[index];

	if (serious > (fault ? 0 : routine * running))
		return blame_loss(gain, block, min(serious, gain->lost[block] ?: serious), value);
	if (tally_share_of_work(tally, tally->lost_working) > WORST_ERROR &&
	    !plan_is(plan, GL2_PLAN_ROUGH))
		return blame_loss(gain, block, tally->lost_working, value);
	if (tally_waited(tally) > ROUTINE_LOSS * running) {
		value->missed_ns = tally_waited(tally);
		return tally->overdue > tally->crowded_out ? GL2_MISSING_OVERDUE :
							     GL2_MISSING_CROWDED_OUT;
	}

	estimate_quantity(gain, index, tally, &estimate);
	if (estimate.missing && estimate.missing != GL2_MISSING_BURSTS && tally->discarded)
		return blame_loss(gain, block, tally->discarded, value);
	if (estimate.missing)
		return estimate.missing;
	estimate.missing = take_result(estimate.result, value);
	if (estimate.missing)
		return estimate.missing;

	value->estimate = tally->skipped > 0 || tally->slight > routine * running ||
			  loss_hit_the_work(tally, filtered);
	estimate.error += magnitude(value->number) * tally_share_of_work(tally, tally->lost);
	value->error = value->estimate ? estimate.error : 0;
	return GL2_NOT_MISSING;
}

/* The values of a split quantity's parts. */
struct parts {
	struct part {
		long double number, error;
	} of[GL2_EVENT_LIMIT][NR_REDUCTIONS];
};

static long double value_of_part(void *context, int input, enum reduction how)
{
	return ((const struct parts *)context)->of[input][how].number;
}

/* Returns false if a part is missing, and @value is then that part's. */
static bool gather_parts(const struct gl2_snapshot *gain, const struct quantity *quantity,
			 struct parts *parts, struct gl2_value *value)
{
	for_each_step(step, &quantity->formula) {
		struct gl2_value part = { .missing = GL2_MISSING_UNAVAILABLE };
		int index;

		if (step->operation != OP_EVENT)
			continue;
		index = plan_find_part(gain->plan, quantity, &quantity->input[step->index],
				       step->how);
		if (is_counted(&gain->plan->quantity[index]))
			part.missing = evaluate(gain, index, &part);
		if (part.missing) {
			*value = part;
			return false;
		}
		parts->of[step->index][step->how] = (struct part){ part.number, part.error };
		value->counted = smaller(value->counted, part.counted);
		value->lost_ns = max(value->lost_ns, part.lost_ns);
		value->estimate |= part.estimate;
		value->shared |= part.shared;
		value->takes_turns |= part.takes_turns;
	}
	return true;
}

/* How far the result moves if one part is off by its error, whichever way is worse. */
static long double effect_of(const struct formula *formula, const struct formula_values *values,
			     struct part *part, long double result)
{
	long double number = part->number, effect = 0;

	for (int sign = -1; sign <= 1 && part->error; sign += 2) {
		part->number = number + sign * part->error;
		effect = larger(magnitude(formula_evaluate(formula, values).value - result),
				effect);
	}
	part->number = number;
	return effect;
}

/*
 * As evaluate(), for a split quantity or a constant.  Work that one part's turns missed is work
 * that another's saw, so their errors are not independent, and are added up in full.
 */
static enum gl2_missing combine_parts(const struct gl2_snapshot *gain,
				      const struct quantity *quantity, struct gl2_value *value)
{
	struct parts parts = {};
	struct formula_values values = { value_of_part, &parts };
	enum gl2_missing missing;

	if (!gain->enabled)
		return GL2_MISSING_NOT_STARTED;
	value->enabled_ns = gain->enabled;
	value->counted = 1;
	if (!gather_parts(gain, quantity, &parts, value))
		return value->missing;

	plan_set_variables(gain->plan, gain->enabled, &values);
	missing = take_result(formula_evaluate(&quantity->formula, &values), value);
	value->estimate &= !missing;
	for (int i = 0; i < quantity->nr_inputs && value->estimate; i++)
		for (enum reduction how = 0; how < NR_REDUCTIONS; how++)
			value->error += effect_of(&quantity->formula, &values, &parts.of[i][how],
						  value->number);
	return missing;
}

int gl2_interval_value(const struct gl2_interval *interval, int index, struct gl2_value *value)
{
	const struct gl2_snapshot *gain = interval->gain;
	const struct gl2_quantity *info = gl2_plan_quantity(gain->plan, index);

	*value = (struct gl2_value){ .missing = GL2_MISSING_UNAVAILABLE };
	if (!info || !info->available)
		return info ? 0 : -EINVAL;
	if (is_counted(&gain->plan->quantity[index]))
		value->missing = evaluate(gain, index, value);
	else
		value->missing = combine_parts(gain, &gain->plan->quantity[index], value);
	/* An unknown clock is zero, which a formula notices only if it divides by that. */
	if (!value->missing && info->uses_clock && !gain->plan->clock)
		*value = (struct gl2_value){
			.missing = GL2_MISSING_ZERO_DIVISOR, .divisor = "clock",
			.counted = value->counted, .enabled_ns = value->enabled_ns,
		};
	value->split = gain->plan->quantity[index].is_split;
	return 0;
}
