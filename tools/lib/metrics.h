/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The metrics, with a formula for each generation.  One that has a name of AMD's has the
 * formula and unit of rocprofiler-sdk's config.yaml.  The others follow AMD's GPUPerfAPI and
 * rocprofiler-compute, where those have them.
 *
 * A metric is "inferred" on a generation for which AMD does not define it, or if it rests on an
 * event whose meaning is a guess.
 */
#ifndef METRICS_H
#define METRICS_H

#include "catalog.h"

#define BOTH(...)	{ [0 ... NR_GENERATIONS - 1] = __VA_ARGS__ }
#define ON_GFX11	BIT(GFX11)
#define ON_GFX12	BIT(GFX12)
#define ON_BOTH		(ON_GFX11 | ON_GFX12)

/* The formula of this one depends on what the plan has before it. */
#define ACCUM_PREV_METRIC	"sq_accum_prev"

struct metric {
	const char *name;
	const char *amd_names[2];
	const char *unit, *description;
	const char *formula[NR_GENERATIONS];	/* NULL where it does not exist */
	unsigned int inferred;			/* a mask of generations */
};

struct section {
	const char *title;			/* NULL after a group's last */
	const struct metric *metrics;		/* a NULL name follows the last */
};

struct metric_group {
	const char *name;			/* NULL for the metrics that are in no group */
	const char *description;
	const struct section *sections;		/* NULL after the last group */
};

extern const struct metric_group metric_groups[];

/* Each is in its own metrics_*.c. */
extern const struct section memory_sections[], compute_sections[], occupancy_sections[];
extern const struct section tlb_sections[], graphics_sections[], raytracing_sections[];
extern const struct section other_sections[];

#define for_each_section(s, group) \
	for (const struct section *(s) = (group)->sections; (s)->title; (s)++)
#define for_each_metric(m, section) \
	for (const struct metric *(m) = (section)->metrics; (m)->name; (m)++)

const struct metric *metric_find(const char *name);

#endif
