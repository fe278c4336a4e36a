// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Listing the metrics and events of a GPU, or of a generation. */
#include "metrics.h"
#include "resolve.h"

struct listing {
	const struct gl2_gpu *gpu;	/* NULL for all of a generation */
	enum generation generation;
	gl2_entry_fn *fn;
	void *arg;
};

static struct gl2_entry entry_of(const struct metric_group *group, const struct section *section,
				 const struct metric *metric, enum generation generation)
{
	return (struct gl2_entry) {
		.name = metric->name,
		.unit = metric->unit,
		.description = metric->description,
		.inferred = metric->inferred & BIT(generation),
		.formula = metric->formula[generation],
		.amd_names = { metric->amd_names[0], metric->amd_names[1] },
		.select = -1,
		.group = group->name,
		.section = section->title,
	};
}

static void list_metric(const struct listing *listing, struct gl2_entry entry)
{
	struct gl2_quantity quantity;

	if (listing->gpu) {
		gl2_resolve(listing->gpu, entry.name, &quantity);
		entry.formula = quantity.available ? quantity.formula : NULL;
	}
	if (entry.formula)
		listing->fn(&entry, listing->arg);
}

static void list_event(const struct listing *listing, const struct event_text *text)
{
	struct gl2_entry entry = {
		.name = text->name,
		.unit = text->unit,
		.description = text->description,
		.inferred = text->inferred,
		.select = -1,
	};
	struct event event;

	if (!listing->gpu) {
		entry.block = gl2_block_name(text->block);
		entry.only_on = text->only_on;
	} else if (event_find(listing->gpu, text->name, &event)) {
		entry.block = listing->gpu->block[event.block].info.name;
		entry.select = event_select(&event);
	} else {
		return;
	}
	listing->fn(&entry, listing->arg);
}

static void list_built_in(const struct listing *listing)
{
	const struct event_text *text;

	for (const struct metric_group *group = metric_groups; group->sections; group++)
		for_each_section(section, group)
			for_each_metric(metric, section)
				list_metric(listing,
					    entry_of(group, section, metric, listing->generation));
	for (int i = 0; (text = catalog_at(listing->generation, i)); i++)
		list_event(listing, text);
}

/* A newer module has events that the built-in lists lack. */
static int list_if_new(const char *name, void *arg)
{
	const struct listing *listing = arg;
	char unit[GL2_WORD_SIZE];

	if (strchr(name, '.') || catalog_find(listing->generation, name))
		return 0;
	event_unit(listing->gpu, name, unit);
	list_event(listing, &(struct event_text){ .name = name, .unit = unit, .description = "" });
	return 0;
}

int gl2_gpu_list(const struct gl2_gpu *gpu, gl2_entry_fn *fn, void *arg)
{
	struct listing listing = { gpu, gpu->generation, fn, arg };

	list_built_in(&listing);
	return gpu_list_files(gpu, "events", list_if_new, &listing);
}

int gl2_generation_list(const char *name, gl2_entry_fn *fn, void *arg)
{
	for (enum generation generation = 0; generation < NR_GENERATIONS; generation++) {
		if (!strcmp(name, gl2_generation_name(generation))) {
			list_built_in(&(struct listing){ NULL, generation, fn, arg });
			return 0;
		}
	}
	return -ENOENT;
}

int gl2_group_list(const char *name, gl2_entry_fn *fn, void *arg)
{
	const struct metric_group *group = metric_groups;

	while (group->name && compare_names(group->name, name))
		group++;
	if (!group->name)
		return -ENOENT;
	for_each_section(section, group) {
		for_each_metric(metric, section) {
			enum generation newest = metric->formula[GFX12] ? GFX12 : GFX11;
			struct gl2_entry entry = entry_of(group, section, metric, newest);

			fn(&entry, arg);
		}
	}
	return 0;
}
