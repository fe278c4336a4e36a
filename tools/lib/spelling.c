// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "metrics.h"
#include "spelling.h"

/* AMD puts this before the names of the L2 cache's events, and sysfs does not. */
#define AMD_L2_PREFIX	"gl2c_"

/* What AMD's tables call an event, where no rule gives it. */
static const struct alias {
	const char *amd, *ours;
	const char *chips;	/* how the names of those that have the alias begin; or NULL */
	const char *doubt;	/* the description, if AMD's sources disagree */
} event_aliases[] = {
	{ "ta_ta_busy", "ta_busy" },
	{ "td_td_busy", "td_busy" },
	{ "td_tc_stall", "td_tc_data_stall" },
	{ "wavefronts", "sq_waves" },
	{ "wrreq_stall", "mc_wrreq_stall" },
	{ "wrreq_stall", "ea_wrreq_stall" },
	{ "mc_wrreq_stall", "ea_wrreq_stall" },
	{ "sq_insts_wave32", "sq_insts_vec32" },
	{ "sq_insts_wave32_lds", "sq_insts_vec32_lds" },
	{ "sq_insts_wave32_valu", "sq_insts_vec32_valu" },
	{ "sqg_refclks", "sqg:33", "gfx115",
	  "Reference clock cycles by rocprofiler-sdk, but sqg_waves_lt_16 by PAL" },
};

static const struct suffix {
	const char *text;
	enum reduction how;
} suffixes[] = {
	{ "" }, { "_sum" }, { "_max", REDUCE_MAX }, { "_min", REDUCE_MIN }, { "_avr", REDUCE_MEAN },
};

/* Returns as spelling_find(), for one of our own names. */
static int try_event(const struct gl2_gpu *gpu, const char *name, struct named_event *found)
{
	const struct event_text *text;

	if (!event_find(gpu, name, &found->event)) {
		for (enum generation generation = 0; generation < NR_GENERATIONS; generation++)
			if (catalog_find(generation, name))
				return -ENODEV;
		return -ENOENT;
	}
	text = catalog_find(gpu->generation, name);
	format_to(found->name, sizeof(found->name), "%s", name);
	found->description = text ? text->description : "";
	found->inferred = text && text->inferred;
	return 0;
}

static int try_stem(const struct gl2_gpu *gpu, const char *stem, struct named_event *found)
{
	int err = try_event(gpu, stem, found);

	for (int a = 0; a < ARRAY_SIZE(event_aliases) && err; a++) {
		const struct alias *alias = &event_aliases[a];

		if (strcmp(stem, alias->amd) || !starts_with(gpu->chip, alias->chips ?: ""))
			continue;
		err = try_event(gpu, alias->ours, found) ? -ENODEV : 0;
		if (!err && alias->doubt) {
			found->description = alias->doubt;
			found->inferred = true;
		}
	}
	return err;
}

/* @name is in lower case.  Returns -ENODEV if only other chips have it, or -ENOENT if none does. */
int spelling_find(const struct gl2_gpu *gpu, const char *name, struct named_event *found)
{
	bool known = false;

	if (starts_with(name, AMD_L2_PREFIX) && !catalog_find(gpu->generation, name))
		name += strlen(AMD_L2_PREFIX);

	for (int s = 0; s < ARRAY_SIZE(suffixes); s++) {
		int length = strlen(name) - strlen(suffixes[s].text), err;
		char stem[GL2_NAME_SIZE];

		if (length <= 0 || strcmp(name + length, suffixes[s].text))
			continue;
		format_to(stem, sizeof(stem), "%.*s", length, name);
		found->how = suffixes[s].how;
		err = try_stem(gpu, stem, found);
		if (!err)
			return 0;
		known |= err == -ENODEV;
	}
	return known ? -ENODEV : -ENOENT;
}

static bool is_stem_of(const char *stem, const char *name)
{
	if (compare_prefixes(name, stem, strlen(stem)))
		return false;
	for (int s = 0; s < ARRAY_SIZE(suffixes); s++)
		if (!compare_names(name + strlen(stem), suffixes[s].text))
			return true;
	return false;
}

bool gl2_name_means_event(const char *name, const char *event)
{
	if (!compare_prefixes(name, AMD_L2_PREFIX, strlen(AMD_L2_PREFIX)))
		name += strlen(AMD_L2_PREFIX);
	for (int a = 0; a < ARRAY_SIZE(event_aliases); a++)
		if (!strcmp(event_aliases[a].ours, event) && is_stem_of(event_aliases[a].amd, name))
			return true;
	return is_stem_of(event, name);
}

const char *gl2_name_reduction(const char *name)
{
	const char *ending = strrchr(name, '_');

	for (int s = 0; ending && s < ARRAY_SIZE(suffixes); s++)
		if (!compare_names(ending, suffixes[s].text))
			return ending;
	return "";
}

bool gl2_name_is_known(const char *name)
{
	const struct event_text *text;

	for (int block = 0; block < GL2_BLOCK_LIMIT; block++) {
		const char *prefix = gl2_block_name(block);

		if (prefix && !compare_prefixes(name, prefix, strlen(prefix)) &&
		    name[strlen(prefix)] == ':')
			return true;
	}
	for (enum generation generation = 0; generation < NR_GENERATIONS; generation++)
		for (int i = 0; (text = catalog_at(generation, i)); i++)
			if (gl2_name_means_event(name, text->name))
				return true;
	return metric_find(name) || !compare_names(name, "lost_ns");
}
