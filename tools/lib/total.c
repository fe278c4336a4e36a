// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Totals that only rise.  Where a value would be missing, the time is reported as lost. */
#include "arithmetic.h"
#include "estimate.h"
#include "values.h"

/* How long to gather turns in the hope of a usable estimate, and if they are too few. */
#define GATHER_NS		(2 * NSEC_PER_SEC)
#define GATHER_FEW_TURNS_NS	(10 * NSEC_PER_SEC)

/* The sum of one event is one column of a tally. */
#define COLUMNS			1

struct gl2_total {
	long double scaled_per_ns;	/* what the last scaling added for each ns */
	struct gl2_total_value value;
	struct tally *pending;		/* counts that are in @value, but have yet to be scaled */
};

int gl2_total_new(struct gl2_total **result)
{
	struct gl2_total *total = calloc(1, sizeof(*total));

	if (total)
		total->pending = calloc(1, tally_size(COLUMNS));
	if (!total || !total->pending) {
		free(total);
		return -ENOMEM;
	}
	*result = total;
	return 0;
}

void gl2_total_free(struct gl2_total *total)
{
	if (total)
		free(total->pending);
	free(total);
}

const struct gl2_total_value *gl2_total_value(const struct gl2_total *total)
{
	return &total->value;
}

static bool may_improve(const struct tally *tally, enum gl2_missing missing)
{
	bool few = missing == GL2_MISSING_NO_TURN || missing == GL2_MISSING_FEW_TURNS;

	return missing && tally->enabled < (few ? GATHER_FEW_TURNS_NS : GATHER_NS);
}

static void scale_pending(struct gl2_total *total, const struct gl2_snapshot *gain, int index)
{
	long double added;
	const struct tally *tally = total->pending;
	u64 skipped = max(tally->skipped, 0), lost = 0;
	struct estimate estimate;

	estimate_quantity(gain, index, tally, &estimate);
	if (skipped && gain->running && may_improve(tally, estimate.missing))
		return;

	if (estimate.missing == GL2_MISSING_UNSURE_ZERO) {
		lost = min(max(tally->blind, 0), skipped);
	} else if (estimate.missing) {
		lost = skipped;
	} else if (skipped) {
		added = larger(estimate.result.value - tally_count(tally, COLUMNS, 0), 0);
		total->value.count += added;
		total->value.error += estimate.error;
		total->scaled_per_ns = added / skipped;
	}
	/* A wait has become a long one after its start was scaled, and a total cannot fall. */
	if (tally->skipped < 0)
		total->value.error += -tally->skipped * total->scaled_per_ns;
	total->value.lost_ns += lost;
	total->value.estimated_ns += skipped - lost;
	memset(total->pending, 0, tally_size(COLUMNS));
}

int gl2_total_add(struct gl2_total *total, const struct gl2_interval *interval, int index)
{
	const struct gl2_quantity *info = gl2_plan_quantity(interval->gain->plan, index);
	const struct tally *tally;
	u64 lost, sound;

	if (!info || !info->available || strcmp(info->formula, info->event))
		return -EINVAL;
	tally = snapshot_tally(interval->gain, index);
	lost = tally->lost + tally->slight + tally->crowded_out + tally->overdue;
	sound = tally->enabled - min(lost, tally->enabled);

	total->value.count += tally_count(tally, COLUMNS, 0);
	total->value.counted_ns += min(tally_running(tally, COLUMNS), sound);
	total->value.lost_ns += lost;
	tally_add(total->pending, tally, COLUMNS);
	scale_pending(total, interval->gain, index);
	return 0;
}
