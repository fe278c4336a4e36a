// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * One interval out of several: the calls of a region, or the runs of work that is repeated
 * for each pass.  Each quantity's tally has its own time, so a rate stays that of its own run.
 */
#include "values.h"

/* Spare counters put a quantity into several passes, of which one run is enough. */
static bool belongs_to(const struct gl2_plan *plan, int index, int pass)
{
	int first = STEADY;

	while (first < plan->nr_passes && !plan->pass[first].has[index])
		first++;
	return first == STEADY || first == pass;
}

int gl2_plan_new_pass(const struct gl2_plan *whole, int pass, struct gl2_plan **result)
{
	struct gl2_plan *plan;
	int err;

	if (pass < 0 || pass >= gl2_plan_nr_turns(whole))
		return -EINVAL;
	err = gl2_plan_new(whole->gpu, &whole->options, &plan);
	if (err)
		return err;

	plan->options.flags |= GL2_PLAN_ONE_PASS;
	plan->clock = whole->clock;
	plan->nr_given = whole->nr_given;
	plan->nr_quantities = whole->nr_quantities;
	for (int i = 0; i < whole->nr_quantities; i++) {
		plan->quantity[i] = whole->quantity[i];
		if (plan->quantity[i].nr_inputs && !belongs_to(whole, i, 1 + pass))
			quantity_make_unavailable(&plan->quantity[i]);
	}
	*result = plan;
	return 0;
}

static bool is_part_of(const struct gl2_plan *part, const struct gl2_plan *whole)
{
	if (part->nr_quantities != whole->nr_quantities)
		return false;
	for (int i = 0; i < part->nr_quantities; i++)
		if (is_counted(&part->quantity[i]) &&
		    (strcmp(part->quantity[i].info.formula, whole->quantity[i].info.formula) ||
		     quantity_columns(part, i) != quantity_columns(whole, i)))
			return false;
	return true;
}

/* The tallies end where one more would begin. */
static int nr_words(const struct gl2_snapshot *snapshot)
{
	const void *end = snapshot_tally(snapshot, snapshot->plan->nr_quantities);

	return (const u64 *)end - snapshot->word;
}

/* All of @part's state but its counts and times.  A fault in any part is one of the whole. */
static void add_state(struct gl2_snapshot *sum, const struct gl2_snapshot *part)
{
	sum->time = part->time;
	sum->running = part->running;
	sum->starts_late |= part->starts_late;
	for (int kind = 0; kind < NR_ACTIVITIES; kind++)
		sum->peak[kind] = max(sum->peak[kind], part->peak[kind]);
	sum->status = part->status;
	if (!gl2_status_is_fault(part->fault))
		return;
	if (!gl2_status_is_fault(sum->fault))
		sum->closed = part->closed;
	else
		sum->closed = sum->closed && part->closed ? sum->closed | part->closed : 0;
	sum->fault = part->fault;
	sum->fault_time = part->fault_time;
}

void gl2_interval_clear(struct gl2_interval *interval)
{
	struct gl2_snapshot *gain = interval->gain;

	*gain = (struct gl2_snapshot){ .plan = gain->plan };
	memset(gain->word, 0, nr_words(gain) * sizeof(u64));
}

int gl2_interval_add(struct gl2_interval *sum, const struct gl2_interval *interval)
{
	const struct gl2_snapshot *part = interval->gain;
	int words = nr_words(part);

	if (sum->gain->plan != part->plan)
		return -EINVAL;
	add_state(sum->gain, part);
	sum->gain->enabled += part->enabled;
	for_each_block(block, part->plan->blocks)
		sum->gain->lost[block] += part->lost[block];
	for (int i = 0; i < words; i++)
		sum->gain->word[i] += part->word[i];
	return 0;
}

int gl2_interval_join(struct gl2_interval *whole, const struct gl2_interval *run, int earlier)
{
	const struct gl2_snapshot *part = run->gain;
	struct gl2_snapshot *gain = whole->gain;

	if (earlier < 0 || whole == run || !is_part_of(part->plan, gain->plan))
		return -EINVAL;
	if (!earlier)
		gl2_interval_clear(whole);
	add_state(gain, part);
	gain->enabled = (gain->enabled * earlier + part->enabled) / (earlier + 1);
	for_each_block(block, part->plan->blocks)
		gain->lost[block] = max(gain->lost[block], part->lost[block]);

	for (int i = 0; i < part->plan->nr_quantities; i++) {
		struct tally *tally = (struct tally *)snapshot_tally(gain, i);

		if (is_counted(&part->plan->quantity[i]) && !tally->enabled)
			memcpy(tally, snapshot_tally(part, i),
			       tally_size(quantity_columns(part->plan, i)));
	}
	return 0;
}
