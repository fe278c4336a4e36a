// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "figures.h"

/* An idle queue can keep the GPU busy, so take a share of the cycles in which shaders ran. */
#define WHILE_SHADERS_RAN(metric)	metric " * grbm_gui_active / max(sqg_busy_cycles)"
/* Compute work comes from compute queues, or from the graphics queue. */
#define LIMITED_BY(what)		{ "compute_queue_limited_by_" what, "cs_limited_by_" what }

/* A figure is the greater of its formulas. */
static const char *const formulas[NR_FIGURES][MAX_SOURCES] = {
	[FIGURE_ALU] = { WHILE_SHADERS_RAN("simd_busy") },
	[FIGURE_LDS] = { WHILE_SHADERS_RAN("lds_busy") },
	[FIGURE_CONFLICTS] = { "lds_bank_conflict" },
	[FIGURE_OCCUPANCY] = { WHILE_SHADERS_RAN("occupancy") },
	[FIGURE_WAITING] = { "wave_dep_wait" },
	[FIGURE_NO_VGPRS] = LIMITED_BY("vgpr"),
	[FIGURE_NO_LDS] = LIMITED_BY("lds"),
	[FIGURE_NO_SCRATCH] = LIMITED_BY("scratch"),
	[FIGURE_NO_BARRIERS] = LIMITED_BY("barriers"),
	[FIGURE_NO_WORKGROUPS] = LIMITED_BY("workgroup_limit"),
	[FIGURE_NO_WAVE_SLOTS] = { "compute_queue_limited_by_wave_slots" },
};

/*
 * Add to a plan of summary_names.  The limiters of occupancy are all that needs SPI.  The rules
 * compare the figures, so each is of the whole GPU, even if a filter could apply to it.
 */
void figures_plan(struct figure_plan *figures, struct gl2_plan *plan, bool with_limiters)
{
	for (int id = 0; id < NR_FIGURES; id++) {
		for (int i = 0; i < MAX_SOURCES; i++) {
			bool wanted = formulas[id][i] && (with_limiters || id < FIGURE_NO_VGPRS);

			figures->index[id][i] =
				wanted ? gl2_plan_add_unfiltered(plan, formulas[id][i]) : -1;
		}
	}
}

static struct figure figure_at(const struct gl2_interval *interval, int index)
{
	struct gl2_value v;

	gl2_interval_value(interval, index, &v);
	if (v.missing)
		return UNKNOWN_FIGURE;
	return (struct figure){ v.number, fmax(v.number - v.error, 0), v.number + v.error };
}

static struct figure figure_named(const struct gl2_interval *interval, const char *name)
{
	return figure_at(interval, gl2_plan_find(gl2_interval_plan(interval), name));
}

static struct figure scaled(struct figure f, double factor)
{
	if (!isfinite(factor) || !factor)
		return UNKNOWN_FIGURE;
	return (struct figure){ factor * f.value, factor * f.low, factor * f.high };
}

/* If only one of the two is known, that is still a lower bound. */
static struct figure traffic(const struct gl2_interval *interval, const char *read_name,
			     const char *write_name)
{
	struct figure r = figure_named(interval, read_name), w = figure_named(interval, write_name);

	if (isnan(r.value) && isnan(w.value))
		return UNKNOWN_FIGURE;
	return (struct figure) {
		fmax(r.value, 0) + fmax(w.value, 0), r.low + w.low, r.high + w.high
	};
}

static void gather(const struct figure_plan *figures, const struct gl2_interval *interval,
		   struct report *report)
{
	double controller = readings_value(&report->readings, SENSOR_MEMORY_BUSY);
	double peak = report->peak ? report->peak->bandwidth : 0;
	struct figure *f = report->verdict.figure, bandwidth;

	report->verdict.has_peak = peak;
	for (int id = 0; id < NR_FIGURES; id++) {
		struct figure second = figure_at(interval, figures->index[id][1]);

		f[id] = figure_at(interval, figures->index[id][0]);
		if (isnan(f[id].value) || second.value > f[id].value)
			f[id] = second;
	}

	f[FIGURE_BUSY] = figure_named(interval, "shader_busy");
	bandwidth = traffic(interval, "read_bandwidth_while_busy", "write_bandwidth_while_busy");
	/* Without a clock there is only the share of busy cycles, which can be far too high. */
	if (isnan(f[FIGURE_BUSY].value)) {
		f[FIGURE_BUSY] = figure_named(interval, "gpu_busy");
		report->verdict.busy_is_at_most = true;
		bandwidth = scaled(traffic(interval, "read_bandwidth", "write_bandwidth"),
				   100 / f[FIGURE_BUSY].value);
		bandwidth.high = INFINITY;
	}
	f[FIGURE_MEMORY] = scaled(bandwidth, 100 / peak);
	if (!isnan(controller) && f[FIGURE_BUSY].value > 0 && !report->verdict.busy_is_at_most) {
		controller = fmin(100 * controller / f[FIGURE_BUSY].value, 100);
		f[FIGURE_CONTROLLER] = (struct figure){ controller, controller, controller };
	}
}

/* Give @report its verdict.  @interval is what it was made from, or NULL if nothing opened. */
void figures_judge(const struct figure_plan *figures, const struct gl2_interval *interval,
		   struct report *report)
{
	for (int id = 0; id < NR_FIGURES; id++)
		report->verdict.figure[id] = UNKNOWN_FIGURE;
	if (interval)
		gather(figures, interval, report);
	report->verdict.despite_filter = is_filtering(&report->processes.filter);
	verdict_judge(&report->verdict);
	report->has_verdict = true;
}
