// SPDX-License-Identifier: GPL-2.0
#include <assert.h>
#include <errno.h>
#include <stdarg.h>
#include <string.h>

#include "definition.h"
#include "names.h"
#include "suggest.h"

/* A monitor adds a quantity of its own. */
static_assert(MAX_NAMES < GL2_QUANTITY_LIMIT, "a plan has room for every name");

/* A mistake in what the user gave, with its place if that is in a file. */
void name_refuse(const struct name *name, const char *fmt, ...)
{
	char text[2 * TEXT_MAX];
	va_list args;

	va_start(args, fmt);
	vsnprintf(text, sizeof(text), fmt, args);
	va_end(args);
	make_printable(text);
	if (name->file)
		die_usage("%.160s:%d: %s", name->file, name->line, text);
	die_usage("%s", text);
}

bool name_is_for(const struct name *name, const struct gl2_gpu *gpu)
{
	return !name->gpus || (gl2_gpu_number(gpu) < 64 && name->gpus & BIT(gl2_gpu_number(gpu)));
}

/* A name that is repeated counts once, on every GPU for which it was given. */
void names_append(struct names *names, const struct name *name)
{
	for (struct name *old = names->name; old < names->name + names->count; old++) {
		if (strcmp(old->text, name->text))
			continue;
		if (old->formula && name->formula && strcmp(old->formula, name->formula))
			name_refuse(name, "%s is defined twice; give each formula its own name",
				    name->text);
		old->formula = old->formula ?: name->formula;
		old->optional &= name->optional;
		old->gpus = old->gpus && name->gpus ? old->gpus | name->gpus : 0;
		return;
	}
	if (names->count == MAX_NAMES)
		name_refuse(name, "more than %d events and metrics; ask for fewer", MAX_NAMES);
	names->name[names->count++] = *name;
}

void names_replace(struct names *names, int n, const char *text)
{
	format_to(names->name[n].text, GL2_NAME_SIZE, "%s", text);
}

const struct name *names_find(const struct names *names, const char *text)
{
	for (int i = 0; i < names->count; i++)
		if (!strcmp(names->name[i].text, text))
			return &names->name[i];
	return NULL;
}

bool names_any_for(const struct names *names, const struct gl2_gpu *gpu)
{
	for (int i = 0; i < names->count; i++)
		if (name_is_for(&names->name[i], gpu))
			return true;
	return false;
}

static void __noreturn die_unknown(const struct gl2_gpu *gpu, const struct name *name)
{
	char remedy[TEXT_MAX];

	if (!strcasecmp(name->text, "lost_ns"))
		name_refuse(name, "lost_ns is always watched and reported; leave it out");
	suggest_remedy(gl2_gpu_generation(gpu), name->text, remedy);
	for (int i = 0; gl2_group_name(i); i++) {
		if (!strcasecmp(name->text, gl2_group_name(i)))
			name_refuse(name, "%s is a group of metrics; give it with -M", name->text);
		if (name->may_be_group)
			append_to(remedy, sizeof(remedy), "%s%s", i ? ", " : "; the groups are: ",
				  gl2_group_name(i));
	}
	name_refuse(name, "no event or metric is called '%s'; %s", name->text, remedy);
}

static void check_countable(const struct name *name, const struct gpus *gpus)
{
	const struct gl2_gpu *gpu = gpus->gpu[0];
	struct gl2_quantity quantity;
	bool known = false;

	for (int i = gpus->count - 1; i >= 0; i--) {
		if (!name_is_for(name, gpus->gpu[i]))
			continue;
		gpu = gpus->gpu[i];
		known |= !gl2_resolve(gpu, name->text, &quantity);
		if (quantity.available)
			return;
	}
	if (!known)
		die_unknown(gpu, name);
	name_refuse(name, "%s (select map %s) has no '%s'; see 'amdgpu-gl2 list'",
		    gl2_gpu_chip(gpu), gl2_gpu_select_map(gpu), name->text);
}

/* Each GPU gets a plan of the definitions alone, since one may use those before it. */
static void check_definitions(const struct names *names, const struct gpus *gpus)
{
	const struct gl2_plan_options options = { GL2_PLAN_ANY_NAME };
	struct gl2_plan *plan[MAX_GPUS];

	for (int i = 0; i < gpus->count; i++)
		ok_or_die(gl2_plan_new(gpus->gpu[i], &options, &plan[i]));
	for (const struct name *name = names->name; name < names->name + names->count; name++) {
		struct gl2_formula_error error = {};
		bool countable = !name->formula;

		for (int i = gpus->count - 1; i >= 0 && name->formula; i--) {
			if (gl2_plan_define(plan[i], name->text, name->formula, &error) < 0)
				definition_refuse(name->text, name->formula, gpus->gpu[i], &error);
			countable |= !error.cause;
		}
		if (!countable)
			definition_refuse(name->text, name->formula, gpus->gpu[0], &error);
	}
	for (int i = 0; i < gpus->count; i++)
		gl2_plan_free(plan[i]);
}

struct group_search {
	const struct gpus *gpus;
	bool found;
};

static void find_countable(const struct gl2_entry *entry, void *arg)
{
	struct group_search *search = arg;
	struct gl2_quantity quantity;

	for (int i = 0; i < search->gpus->count && !search->found; i++)
		search->found = !gl2_resolve(search->gpus->gpu[i], entry->name, &quantity) &&
				quantity.available;
}

static void check_group(const char *group, const struct gpus *gpus)
{
	struct group_search search = { gpus };

	gl2_group_list(group, find_countable, &search);
	if (!search.found)
		die_usage("%s can count nothing in the group %s; is the loaded module older?",
			  gl2_gpu_chip(gpus->gpu[0]), group);
}

/* A name or a group of the user's that none of these GPUs can count is fatal. */
void names_check(const struct names *names, const struct gpus *gpus)
{
	for (int i = 0; i < names->count; i++)
		if (!names->name[i].optional && !names->name[i].formula)
			check_countable(&names->name[i], gpus);
	for (int i = 0; gl2_group_name(i); i++)
		if (names->groups & BIT(i))
			check_group(gl2_group_name(i), gpus);
	check_definitions(names, gpus);
}

static void check_pmus(const struct name *name, const struct gpus *gpus, bool by_choice)
{
	u64 absent = name->gpus;

	for (int i = 0; i < gpus->count; i++)
		if (name->gpus && name_is_for(name, gpus->gpu[i]))
			absent &= ~BIT(gl2_gpu_number(gpus->gpu[i]));
	if (absent)
		name_refuse(name, "'%s' is asked of " PMU_PREFIX "%d, %s", name->text,
			    __builtin_ctzll(absent),
			    by_choice ? "which --gpu leaves out" : "which this machine lacks");
}

/* Like gpus_choose(), but only the GPUs with something to count; and then names_check(). */
void names_choose_gpus(struct gpus *gpus, const struct names *names,
		       const struct gpu_choice *choice)
{
	gpus_choose(gpus, choice);
	for (int i = 0; i < names->count; i++)
		check_pmus(&names->name[i], gpus, choice->count);

	for (int i = 0; i < gpus->count;) {
		if (names_any_for(names, gpus->gpu[i]))
			i++;
		else if (choice->count)
			die_usage("--gpu chooses GPU %d, but each name has another GPU's PMU",
				  gl2_gpu_number(gpus->gpu[i]));
		else
			gpus_drop(gpus, i);
	}
	names_check(names, gpus);
}

/* A plan with a quantity for each name that is for @gpu.  Another GPU may be the one to know it. */
struct gl2_plan *names_make_plan(const struct names *names, const struct gl2_gpu *gpu,
				 struct gl2_plan_options options)
{
	struct gl2_formula_error error;
	struct gl2_quantity quantity;
	struct gl2_plan *plan;

	options.flags |= GL2_PLAN_ANY_NAME;
	ok_or_die(gl2_plan_new(gpu, &options, &plan));
	for (const struct name *name = names->name; name < names->name + names->count; name++) {
		int index;

		gl2_resolve(gpu, name->text, &quantity);
		if (!name_is_for(name, gpu) ||
		    (name->optional && (!quantity.available ||
					(quantity.uses_peak && !options.peak))))
			continue;
		index = name->formula ? gl2_plan_define(plan, name->text, name->formula, &error) :
					gl2_plan_add(plan, name->text);
		if (index == -E2BIG)
			die_usage("the formulas have too many events between them; ask for fewer");
		ok_or_die(index);
	}
	return plan;
}
