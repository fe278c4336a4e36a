// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "metrics.h"
#include "parse.h"
#include "resolve.h"
#include "spelling.h"

/* While a formula's events are collected. */
struct collection {
	struct quantity *quantity;
	const struct scope *scope;
};

static int define(struct quantity *quantity, const struct scope *scope, const char *formula,
		  struct gl2_formula_error *error);

static bool can_count(const struct gl2_gpu *gpu, const char *formula, u64 *blocks)
{
	struct gl2_formula_error error;
	struct quantity trial = {};

	if (!formula || define(&trial, &(struct scope){ gpu }, formula, &error))
		return false;
	*blocks = trial.blocks;
	return true;
}

/* NULL if the generation lacks the metric.  soc24_enum.h gives gfx12 the L2 events of gfx11. */
static const char *formula_on(const struct gl2_gpu *gpu, const struct metric *metric)
{
	const char *own = metric->formula[gpu->generation], *older = metric->formula[GFX11];
	u64 blocks;

	if (gpu->catalog.soc24 && !can_count(gpu, own, &blocks) && can_count(gpu, older, &blocks) &&
	    blocks & BIT_ULL(GL2_GL2C))
		return older;
	return own;
}

static const struct quantity *find_definition(const struct scope *scope, const char *name)
{
	for (int i = 0; i < scope->nr_earlier; i++)
		if (scope->earlier[i].is_definition &&
		    !compare_names(scope->earlier[i].info.name, name))
			return &scope->earlier[i];
	return NULL;
}

static struct meaning add_input(struct quantity *quantity, const struct named_event *found)
{
	int i = 0;

	while (i < quantity->nr_inputs && strcmp(quantity->input[i].name, found->name))
		i++;
	if (i == GL2_EVENT_LIMIT)
		return (struct meaning){ MEANS_TOO_MANY };
	if (i == quantity->nr_inputs) {
		quantity->input[quantity->nr_inputs++] = (struct input){ .event = found->event };
		memcpy(quantity->input[i].name, found->name, GL2_NAME_SIZE);
		quantity->blocks |= BIT_ULL(found->event.block);
	}
	quantity->info.inferred |= found->inferred;
	return (struct meaning){ MEANS_EVENT, i, found->how };
}

static struct meaning look_up(void *context, const char *name)
{
	const struct collection *c = context;
	const struct quantity *definition = find_definition(c->scope, name);
	const struct metric *metric = metric_find(name);
	const struct gl2_gpu *gpu = c->scope->gpu;
	struct meaning meaning = { MEANS_FORMULA };
	struct named_event found;
	int err;

	if (metric) {
		c->quantity->info.inferred |= metric->inferred & BIT(gpu->generation);
		meaning.formula = formula_on(gpu, metric);
	} else if (definition) {
		meaning.formula = definition->info.available ? definition->info.formula : NULL;
	} else {
		err = spelling_find(gpu, name, &found);
		if (!err)
			return add_input(c->quantity, &found);
		if (err == -ENOENT)
			return (struct meaning){ MEANS_NOTHING };
	}
	return meaning.formula ? meaning : (struct meaning){ MEANS_ABSENT };
}

void quantity_make_unavailable(struct quantity *quantity)
{
	quantity->info.available = false;
	*quantity->info.event = '\0';
	quantity->nr_inputs = 0;
	quantity->blocks = 0;
}

void quantity_make_split(struct quantity *quantity)
{
	quantity->is_split = true;
}

/* Give a quantity its formula, and find the events in that.  Returns as formula_parse(). */
static int define(struct quantity *quantity, const struct scope *scope, const char *formula,
		  struct gl2_formula_error *error)
{
	struct collection collection = { quantity, scope };
	struct formula_names names = { look_up, &collection };
	struct gl2_quantity *info = &quantity->info;
	int err = formula_parse(&quantity->formula, formula, &names, error);

	format_to(info->formula, sizeof(info->formula), "%s", formula);
	for_each_step(step, &quantity->formula) {
		info->uses_peak |= step->operation == OP_VARIABLE && step->index == VAR_PEAK;
		info->uses_clock |= step->operation == OP_VARIABLE && step->index == VAR_CLOCK;
		if (step->operation == OP_EVENT &&
		    (step->how == REDUCE_MAX || step->how == REDUCE_MIN))
			quantity->input[step->index].by_instance = true;
	}

	info->available = !err;
	if (err)
		quantity_make_unavailable(quantity);
	else if (!info->uses_peak && formula_only_scales(&quantity->formula))
		memcpy(info->event, quantity->input->name, GL2_NAME_SIZE);
	return err;
}

/* Returns as formula_parse(), but 0 if the formula is only not available. */
int resolve_formula(struct quantity *quantity, const struct scope *scope, const char *formula,
		    struct gl2_formula_error *error)
{
	int err;

	*quantity = (struct quantity){ .info.description = "" };
	*error = (struct gl2_formula_error){};
	err = define(quantity, scope, formula, error);
	return err == -ENODEV ? 0 : err;
}

static bool is_taken(const struct scope *scope, const char *name)
{
	struct gl2_quantity ignored;

	for (int i = 0; gl2_group_name(i); i++)
		if (!compare_names(gl2_group_name(i), name))
			return true;
	return formula_reserves(name) || gl2_name_is_known(name) || find_definition(scope, name) ||
	       !gl2_resolve(scope->gpu, name, &ignored);
}

static int refuse_name(struct gl2_formula_error *error, int number, const char *cause)
{
	*error = (struct gl2_formula_error){ .offset = -1, .number = number, .cause = cause };
	return number;
}

int resolve_definition(struct quantity *quantity, const struct scope *scope, const char *name,
		       const char *formula, struct gl2_formula_error *error)
{
	int err;

	if (!formula_is_name(name))
		return refuse_name(error, -EINVAL,
				   "a name has only letters, digits and _, and no digit first");
	if (is_taken(scope, name))
		return refuse_name(error, -EEXIST,
				   "an event, metric, group or function has that name; choose another");
	err = resolve_formula(quantity, scope, formula, error);
	format_to(quantity->info.name, sizeof(quantity->info.name), "%s", name);
	quantity->is_definition = true;
	return err;
}

/* The SQ level event that the plan had last, which is what rocprofv3's ACCUM_PREV adds up. */
static const char *last_level(const struct scope *scope)
{
	for (int i = scope->nr_earlier - 1; i >= 0; i--) {
		const struct quantity *quantity = &scope->earlier[i];
		const struct event *event = &quantity->input->event;

		if (quantity->info.is_count && *quantity->info.event && event->block == GL2_SQ &&
		    event->key->flags & GL2_GAUGE)
			return quantity->info.event;
	}
	return NULL;
}

static void resolve_metric(struct quantity *quantity, const struct scope *scope,
			   const struct metric *metric)
{
	const char *formula = formula_on(scope->gpu, metric);
	struct gl2_formula_error error;

	if (!strcmp(metric->name, ACCUM_PREV_METRIC))
		formula = last_level(scope) ?: formula;
	if (formula)
		define(quantity, &(struct scope){ scope->gpu }, formula, &error);
	format_to(quantity->info.unit, sizeof(quantity->info.unit), "%s", metric->unit);
	quantity->info.description = metric->description;
	quantity->info.inferred = metric->inferred & BIT(scope->gpu->generation);
}

static int resolve_event(struct quantity *quantity, const struct gl2_gpu *gpu, const char *name)
{
	struct gl2_quantity *info = &quantity->info;
	struct gl2_formula_error error;
	char formula[GL2_FORMULA_SIZE];
	struct named_event found;
	int err = spelling_find(gpu, name, &found);

	if (err)
		return err == -ENODEV ? 0 : err;
	formula_of_event(formula, found.name, found.how);
	define(quantity, &(struct scope){ gpu }, formula, &error);
	event_unit(gpu, found.name, info->unit);
	info->description = found.description;
	info->inferred = found.inferred;
	info->is_count = found.how != REDUCE_MEAN;
	return 0;
}

int resolve_name(struct quantity *quantity, const struct scope *scope, const char *name)
{
	const struct metric *metric = metric_find(name);
	char lower[GL2_NAME_SIZE];

	*quantity = (struct quantity){ .info.description = "" };
	if (!format_to(quantity->info.name, sizeof(quantity->info.name), "%s", name))
		return -ENOENT;
	if (metric) {
		resolve_metric(quantity, scope, metric);
		return 0;
	}
	memcpy(lower, quantity->info.name, sizeof(lower));
	lower_case(lower);
	return resolve_event(quantity, scope->gpu, lower);
}

int gl2_resolve(const struct gl2_gpu *gpu, const char *name, struct gl2_quantity *info)
{
	struct quantity quantity;
	int err = resolve_name(&quantity, &(struct scope){ gpu }, name);

	*info = quantity.info;
	return err;
}
