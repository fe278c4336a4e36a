// SPDX-License-Identifier: GPL-2.0
/*
 * Rules of thumb, which no card has tested.  Documentation/user/command.rst lists them.
 * A rule applies only if it holds over the whole of each figure's error bar.
 */
#include <math.h>

#include "verdict.h"

#define MOSTLY_IDLE		50
#define HARDLY_RAN		1
#define SATURATED		70
#define DECISIVE		85	/* whatever the units that are not known */
#define LEAD			10	/* over another saturated unit */
#define UNHURRIED		50
/* Traffic this far above the peak cannot all have reached the memory. */
#define ABOVE_PEAK		110
#define CONTROLLER_BUSY		50
#define CONTROLLER_IDLE		20
#define LOW_OCCUPANCY		35
#define MOSTLY_WAITING		50
#define LAUNCHES_HELD_UP	10
/* A share of time above this shows that the limiters' formulas do not fit the GPU. */
#define IMPOSSIBLE		110

#define for_each_unit(id)	for (enum figure_id id = FIGURE_MEMORY; id <= FIGURE_LDS; id++)

static const enum limit limit_of_unit[] = {
	[FIGURE_MEMORY] = LIMIT_MEMORY, [FIGURE_ALU] = LIMIT_ALU, [FIGURE_LDS] = LIMIT_LDS,
};

static const char *const limiters[NR_FIGURES] = {
	[FIGURE_NO_VGPRS] = "VGPRs",
	[FIGURE_NO_LDS] = "LDS space",
	[FIGURE_NO_SCRATCH] = "scratch space",
	[FIGURE_NO_BARRIERS] = "barriers",
	[FIGURE_NO_WORKGROUPS] = "workgroup slots",
	[FIGURE_NO_WAVE_SLOTS] = "wave slots",
};

static void cite(struct verdict *v, enum figure_id id)
{
	for (int i = 0; i < v->nr_evidence; i++)
		if (v->evidence[i] == id)
			return;
	if (v->nr_evidence < MAX_EVIDENCE && !isnan(v->figure[id].value))
		v->evidence[v->nr_evidence++] = id;
}

/* L2's traffic includes what the Infinity Cache serves.  A controller at zero may be broken. */
static bool is_served_by_cache(const struct figure *f)
{
	double controller = f[FIGURE_CONTROLLER].value;

	if (f[FIGURE_MEMORY].value > ABOVE_PEAK)
		return !(controller >= CONTROLLER_BUSY);
	return f[FIGURE_MEMORY].value >= SATURATED && controller > 0 &&
	       controller < CONTROLLER_IDLE;
}

/* How busy a unit is at least, and at most. */
static struct figure load_of(const struct figure *f, enum figure_id unit)
{
	if (unit == FIGURE_MEMORY && is_served_by_cache(f))
		return UNKNOWN_FIGURE;
	return (struct figure){ f[unit].value, fmin(f[unit].low, 100), f[unit].high };
}

static const char *why_unknown(const struct verdict *v, enum figure_id id)
{
	if (id == FIGURE_MEMORY && !v->has_peak)
		return "the peak is unknown";
	if (id == FIGURE_MEMORY && is_served_by_cache(v->figure))
		return "the Infinity Cache serves much of the traffic";
	return isinf(v->figure[id].high) ? "figures are missing" : "the figures are too uncertain";
}

/* Returns NULL, or why the saturated unit @top may not be the limit. */
static const char *judge_saturated(struct verdict *v, enum figure_id top)
{
	double lead = load_of(v->figure, top).low;

	for_each_unit(unit) {
		struct figure other = load_of(v->figure, unit);

		if (unit != top && other.low >= SATURATED && other.low > lead - LEAD)
			return "two units are near their limits";
		if (unit != top && other.high > lead && lead < DECISIVE)
			return why_unknown(v, unit);
	}
	v->while_busy = limit_of_unit[top];
	cite(v, top);
	if (top != FIGURE_ALU)
		cite(v, top == FIGURE_MEMORY ? FIGURE_CONTROLLER : FIGURE_CONFLICTS);
	return NULL;
}

static void find_limiter(struct verdict *v)
{
	enum figure_id top = FIGURE_NO_VGPRS;
	bool none = true;

	for (enum figure_id id = top; id < NR_FIGURES; id++) {
		if (v->figure[id].low > IMPOSSIBLE)
			return;
		if (v->figure[id].low > v->figure[top].low)
			top = id;
		/* Only compute queues have a figure for wave slots. */
		none &= v->figure[id].high < LAUNCHES_HELD_UP ||
			(id == FIGURE_NO_WAVE_SLOTS && isnan(v->figure[id].value));
	}
	if (v->figure[top].low >= LAUNCHES_HELD_UP) {
		v->limiter = limiters[top];
		cite(v, top);
	} else if (none) {
		v->limiter = "too few waves launched";
	}
}

/* Returns NULL, or why latency may not be the limit.  No unit is known to be saturated. */
static const char *judge_latency(struct verdict *v)
{
	const struct figure *occupancy = &v->figure[FIGURE_OCCUPANCY];
	const struct figure *waiting = &v->figure[FIGURE_WAITING];
	double busiest = 0;

	for_each_unit(unit) {
		if (load_of(v->figure, unit).high >= SATURATED)
			return why_unknown(v, unit);
		busiest = fmax(busiest, v->figure[unit].high);
	}
	if (busiest >= UNHURRIED || occupancy->low >= LOW_OCCUPANCY ||
	    waiting->high < MOSTLY_WAITING)
		return "no unit is near its limit";
	if (occupancy->high >= LOW_OCCUPANCY)
		return why_unknown(v, FIGURE_OCCUPANCY);
	if (waiting->low < MOSTLY_WAITING)
		return why_unknown(v, FIGURE_WAITING);

	v->while_busy = LIMIT_LATENCY;
	cite(v, FIGURE_OCCUPANCY);
	cite(v, FIGURE_WAITING);
	find_limiter(v);
	return NULL;
}

static const char *judge_busy_time(struct verdict *v)
{
	enum figure_id top = FIGURE_MEMORY;

	for_each_unit(unit)
		if (load_of(v->figure, unit).low > load_of(v->figure, top).low)
			top = unit;
	return load_of(v->figure, top).low >= SATURATED ? judge_saturated(v, top) :
							  judge_latency(v);
}

void verdict_judge(struct verdict *v)
{
	const struct figure *busy = &v->figure[FIGURE_BUSY];
	bool waits = busy->high < MOSTLY_IDLE;

	if (waits)
		cite(v, FIGURE_BUSY);
	if (busy->high < HARDLY_RAN) {
		v->doubt = "the shaders hardly ran";
	} else {
		v->doubt = isnan(busy->value) ? why_unknown(v, FIGURE_BUSY) : judge_busy_time(v);
		for_each_unit(unit)
			cite(v, unit);
		cite(v, FIGURE_BUSY);
	}
	v->limit = waits ? LIMIT_WAITING : v->while_busy;
}
