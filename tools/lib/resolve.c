// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <ctype.h>
#include <strings.h>

#include "formula.h"
#include "metrics.h"
#include "resolve.h"

/* AMD puts this before the names of the L2 cache's events, and sysfs does not. */
#define AMD_L2_PREFIX	"gl2c_"

/* What AMD's tables call an event, where no rule gives it. */
static const struct {
	const char *amd, *ours;
} event_aliases[] = {
	{ "ta_ta_busy", "ta_busy" },
	{ "wavefronts", "sq_waves" },
	{ "wrreq_stall", "mc_wrreq_stall" },
	{ "wrreq_stall", "ea_wrreq_stall" },
};

static const struct suffix {
	const char *text, *function;
	bool is_count;
} suffixes[] = {
	{ "", NULL, true }, { "_sum", NULL, true }, { "_max", "max", true },
	{ "_min", "min", true }, { "_avr", "mean", false },
};

/* While a formula's events are collected. */
struct definition {
	struct quantity *quantity;
	const struct gl2_gpu *gpu;
	bool lacks_event, too_many;
};

static long double note_input(void *context, const char *name, enum reduction how)
{
	struct definition *def = context;
	struct quantity *quantity = def->quantity;
	struct input *input = quantity->input;

	quantity->info.uses_peak |= !strcmp(name, "peak");
	if (!strcmp(name, "peak") || !strcmp(name, "seconds") || !strcmp(name, "cus"))
		return 1;

	while (input < quantity->input + quantity->nr_inputs && strcmp(input->name, name))
		input++;
	if (input == quantity->input + MAX_INPUTS) {
		def->too_many = true;
		return 1;
	}
	if (input == quantity->input + quantity->nr_inputs) {
		*input = (struct input){};
		format_to(input->name, sizeof(input->name), "%s", name);
		def->lacks_event |= !event_find(def->gpu, name, &input->event);
		quantity->blocks |= BIT_ULL(input->event.block);
		quantity->nr_inputs++;
	}
	input->by_instance |= how == REDUCE_MAX || how == REDUCE_MIN;
	return 1;
}

void quantity_make_unavailable(struct quantity *quantity)
{
	quantity->info.available = false;
	*quantity->info.event = '\0';
	quantity->nr_inputs = 0;
	quantity->blocks = 0;
}

/* Give a quantity its formula, and find the events in that. */
static int define(struct quantity *quantity, const struct gl2_gpu *gpu, const char *formula)
{
	struct definition def = { quantity, gpu };
	struct formula_names names = { note_input, &def };
	struct gl2_quantity *info = &quantity->info;
	struct formula_result ignored;

	quantity_make_unavailable(quantity);
	if (!format_to(info->formula, sizeof(info->formula), "%s", formula) ||
	    formula_evaluate(formula, &names, &ignored))
		return -EINVAL;
	if (def.too_many)
		return -E2BIG;

	info->available = quantity->nr_inputs && !def.lacks_event;
	if (!info->available)
		quantity_make_unavailable(quantity);
	else if (quantity->nr_inputs == 1 && !info->uses_peak && !strpbrk(formula, "(+-"))
		format_to(info->event, sizeof(info->event), "%s", quantity->input->name);
	return 0;
}

int resolve_formula(struct quantity *quantity, const struct gl2_gpu *gpu, const char *formula)
{
	*quantity = (struct quantity){ .info.description = "" };
	return define(quantity, gpu, formula);
}

static int resolve_metric(struct quantity *quantity, const struct gl2_gpu *gpu,
			  const struct metric *metric)
{
	const char *formula = metric->formula[gpu->generation];
	int err = formula ? define(quantity, gpu, formula) : 0;

	format_to(quantity->info.unit, sizeof(quantity->info.unit), "%s", metric->unit);
	quantity->info.description = metric->description;
	quantity->info.inferred = metric->inferred & BIT(gpu->generation);

	/* soc24_enum.h gives gfx12 the request sizes of gfx11. */
	if (!quantity->info.available && gpu->catalog.soc24 && metric->formula[GFX11])
		err = define(quantity, gpu, metric->formula[GFX11]);
	return err;
}

/* Returns whether any chip has the event.  If this one does, the quantity is available. */
static bool try_event(struct quantity *quantity, const struct gl2_gpu *gpu, const char *name,
		      const struct suffix *suffix)
{
	const struct event_text *text = catalog_find(gpu->generation, name);
	struct gl2_quantity *info = &quantity->info;
	char formula[GL2_FORMULA_SIZE];
	struct event event;

	if (!event_find(gpu, name, &event)) {
		for (enum generation generation = 0; generation < NR_GENERATIONS; generation++)
			if (catalog_find(generation, name))
				return true;
		return false;
	}

	if (suffix->function)
		format_to(formula, sizeof(formula), "%s(%s)", suffix->function, name);
	define(quantity, gpu, suffix->function ? formula : name);
	event_unit(gpu, name, info->unit);
	info->description = text ? text->description : "";
	info->inferred = text && text->inferred;
	info->is_count = suffix->is_count;
	return true;
}

static int resolve_event(struct quantity *quantity, const struct gl2_gpu *gpu, const char *name)
{
	bool known = false;

	if (starts_with(name, AMD_L2_PREFIX) && !catalog_find(gpu->generation, name))
		name += strlen(AMD_L2_PREFIX);

	for (int s = 0; s < ARRAY_SIZE(suffixes) && !quantity->info.available; s++) {
		int length = strlen(name) - strlen(suffixes[s].text);
		char stem[GL2_NAME_SIZE];

		if (length <= 0 || strcmp(name + length, suffixes[s].text))
			continue;
		format_to(stem, sizeof(stem), "%.*s", length, name);
		known |= try_event(quantity, gpu, stem, &suffixes[s]);
		for (int a = 0; a < ARRAY_SIZE(event_aliases) && !quantity->info.available; a++)
			if (!strcmp(stem, event_aliases[a].amd))
				known |= try_event(quantity, gpu, event_aliases[a].ours,
						   &suffixes[s]);
	}
	return known ? 0 : -ENOENT;
}

int resolve_name(struct quantity *quantity, const struct gl2_gpu *gpu, const char *name)
{
	const struct metric *metric = metric_find(name);
	char lower[GL2_NAME_SIZE] = "";

	*quantity = (struct quantity){ .info.description = "" };
	if (!format_to(quantity->info.name, sizeof(quantity->info.name), "%s", name))
		return -ENOENT;
	if (metric)
		return resolve_metric(quantity, gpu, metric);

	for (int i = 0; name[i]; i++)
		lower[i] = tolower((unsigned char)name[i]);
	return resolve_event(quantity, gpu, lower);
}

int gl2_resolve(const struct gl2_gpu *gpu, const char *name, struct gl2_quantity *info)
{
	struct quantity quantity;
	int err = resolve_name(&quantity, gpu, name);

	*info = quantity.info;
	return err;
}

const char *gl2_name_of_metric(const char *name)
{
	const struct metric *metric = metric_find(name);

	return metric ? metric->name : NULL;
}

static bool is_stem_of(const char *stem, const char *name)
{
	for (int s = 0; s < ARRAY_SIZE(suffixes) && !strncasecmp(name, stem, strlen(stem)); s++)
		if (!strcasecmp(name + strlen(stem), suffixes[s].text))
			return true;
	return false;
}

bool gl2_name_means_event(const char *name, const char *event)
{
	if (!strncasecmp(name, AMD_L2_PREFIX, strlen(AMD_L2_PREFIX)))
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
		if (!strcasecmp(ending, suffixes[s].text))
			return ending;
	return "";
}

bool gl2_name_is_known(const char *name)
{
	const struct event_text *text;

	for (int block = 0; block < GL2_BLOCK_LIMIT; block++) {
		const char *prefix = gl2_block_name(block);

		if (prefix && !strncasecmp(name, prefix, strlen(prefix)) &&
		    name[strlen(prefix)] == ':')
			return true;
	}
	for (enum generation generation = 0; generation < NR_GENERATIONS; generation++)
		for (int i = 0; (text = catalog_at(generation, i)); i++)
			if (gl2_name_means_event(name, text->name))
				return true;
	return metric_find(name) || !strcasecmp(name, "lost_ns");
}
