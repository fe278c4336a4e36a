// SPDX-License-Identifier: GPL-2.0
/*
 * The counters alone cannot give this clock.  An idle GPU all but stops its clock, so that
 * nearly every cycle is a busy one however long the GPU was idle.
 */
#include <math.h>
#include <string.h>

#include "busy_clock.h"

/* amdgpu's clock includes the time in deep sleep if a card is up to 15% busy. */
#define SLOWEST_AWAKE_HZ	500e6
#define FASTEST_HZ		3500e6
/* amdgpu gives whole percentages. */
#define LEAST_BUSY_PERCENT	0.5
#define HARDLY_RAN		0.01

/* Call when the plan has all its names. */
void busy_clock_plan(struct busy_clock *clock, struct gl2_plan *plan)
{
	bool needed = false;

	for (int i = 0; i < gl2_plan_nr_quantities(plan); i++)
		needed |= gl2_plan_quantity(plan, i)->uses_clock;
	*clock = (struct busy_clock){ -1, -1 };
	if (!needed)
		return;
	clock->all_cycles = gl2_plan_add_formula(plan, "grbm_count / seconds");
	clock->busy_cycles = gl2_plan_add_formula(plan, "max(sqg_busy_cycles) / seconds");
}

static double rate_of(const struct gl2_interval *interval, int index)
{
	struct gl2_value value;

	gl2_interval_value(interval, index, &value);
	return value.missing ? 0 : value.number;
}

/* Returns 0 if amdgpu gave no clock.  The clock is at least what the counters saw. */
double busy_clock_hz(const struct busy_clock *clock, const struct gl2_interval *interval,
		     const struct readings *readings)
{
	double hz = 1e6 * readings_value(readings, SENSOR_CLOCK);
	double busy = readings_value(readings, SENSOR_GPU_BUSY);
	double counted = fmax(rate_of(interval, clock->all_cycles),
			      rate_of(interval, clock->busy_cycles));

	if (isnan(hz))
		return 0;
	hz = fmax(hz, counted);
	if (hz < SLOWEST_AWAKE_HZ && !isnan(busy))
		hz = fmax(hz, fmin(100 * counted / fmax(busy, LEAST_BUSY_PERCENT), FASTEST_HZ));
	return hz ?: SLOWEST_AWAKE_HZ;
}

/*
 * The copy engines use L2 while no shader runs.  If the shaders hardly ran, even a little of
 * that traffic makes a bandwidth over their time absurd, so @report must do without it.
 */
void busy_clock_drop_rates(const struct busy_clock *clock, const struct gl2_interval *interval,
			   double hz, struct report *report)
{
	if (rate_of(interval, clock->busy_cycles) >= HARDLY_RAN * hz)
		return;
	for (struct result *r = report->result; r < report->result + report->count; r++) {
		if (r->value.missing || !r->quantity->uses_clock ||
		    !strstr(r->quantity->name, "_while_busy"))
			continue;
		r->value.missing = GL2_MISSING_OUT_OF_RANGE;
		r->value.estimate = false;
		format_to(r->reason, TEXT_MAX, "shaders ran for under 1%% of the time");
	}
}
