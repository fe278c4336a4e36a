// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "metrics.h"

const struct metric_group metric_groups[] = {
	{ "memory", "The path that data takes, from L0 to the fabric", memory_sections },
	{ "compute", "The work of the shaders, and the use of ALUs and LDS", compute_sections },
	{ "occupancy", "Resident waves, and what limits their number", occupancy_sections },
	{ "tlb", "Address translation", tlb_sections },
	{ "graphics", "The graphics pipeline, from vertices to pixels", graphics_sections },
	{ "raytracing", "Ray intersection tests", raytracing_sections },
	{ NULL, NULL, other_sections },
	{}
};

static bool is_called(const struct metric *metric, const char *name)
{
	for (int i = 0; i < ARRAY_SIZE(metric->amd_names); i++)
		if (metric->amd_names[i] && !compare_names(metric->amd_names[i], name))
			return true;
	return !compare_names(metric->name, name);
}

/* By our name or one of AMD's, in any letter case. */
const struct metric *metric_find(const char *name)
{
	for (const struct metric_group *group = metric_groups; group->sections; group++)
		for_each_section(section, group)
			for_each_metric(metric, section)
				if (is_called(metric, name))
					return metric;
	return NULL;
}

const char *gl2_name_of_metric(const char *name)
{
	const struct metric *metric = metric_find(name);

	return metric ? metric->name : NULL;
}

static const struct metric_group *group_at(int index)
{
	return index >= 0 && index < ARRAY_SIZE(metric_groups) ? &metric_groups[index] : NULL;
}

const char *gl2_group_name(int index)
{
	return group_at(index) ? group_at(index)->name : NULL;
}

const char *gl2_group_description(int index)
{
	return group_at(index) ? group_at(index)->description : NULL;
}
