// SPDX-License-Identifier: GPL-2.0
#include <assert.h>
#include <stdarg.h>
#include <string.h>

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

/* A name of the user's that none of these GPUs can count is fatal. */
void names_check(const struct names *names, const struct gpus *gpus)
{
	for (int i = 0; i < names->count; i++)
		if (!names->name[i].optional)
			check_countable(&names->name[i], gpus);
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
	struct gl2_quantity quantity;
	struct gl2_plan *plan;

	options.flags |= GL2_PLAN_ANY_NAME;
	ok_or_die(gl2_plan_new(gpu, &options, &plan));
	for (const struct name *name = names->name; name < names->name + names->count; name++) {
		gl2_resolve(gpu, name->text, &quantity);
		if (name_is_for(name, gpu) &&
		    (!name->optional || (quantity.available && (options.peak || !quantity.uses_peak))))
			ok_or_die(gl2_plan_add(plan, name->text));
	}
	return plan;
}
