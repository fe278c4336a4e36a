// SPDX-License-Identifier: GPL-2.0 OR MIT
/* From a list of names to a plan that fits one pass, or to a refusal that says what would. */
#include "arithmetic.h"
#include "exact_plan.h"
#include "explain.h"

#define BLANKS		" \t\r\n"
/* Any shader clock is above this, and any clock in MHz is below. */
#define SLOWEST_HZ	1e6
/* Likewise for a bandwidth in GB/s and in bytes a second. */
#define HIGHEST_PEAK	1e6

static int check_options(const struct gl2_regions_options *options, struct gl2_error *error)
{
	if (options->flags & ~GL2_REGIONS_SHARE || !is_unused(options->reserved))
		return refuse(error, -EINVAL, -1,
			      "the options have a flag or member that this library does not know; zero the struct first");
	if (!(options->peak >= 0 && options->peak < HIGHEST_PEAK))
		return refuse(error, -EINVAL, -1, "the peak must be in GB/s, such as 640");
	if (options->clock && !(options->clock >= SLOWEST_HZ && isfinite(options->clock)))
		return refuse(error, -EINVAL, -1, "the clock must be in Hz, such as 2.5e9");
	return 0;
}

/* Copy @length bytes of @text, less the blanks around them.  Returns false if there is no room. */
static bool trim(char name[GL2_NAME_SIZE], const char *text, size_t length)
{
	for (; length && strchr(BLANKS, *text); length--)
		text++;
	while (length && strchr(BLANKS, text[length - 1]))
		length--;
	return format_to(name, GL2_NAME_SIZE, "%.*s", (int)min(length, GL2_NAME_SIZE), text);
}

static void ignore_entry(const struct gl2_entry *entry, void *arg)
{
}

/* @text is what the caller gave, and @name is that trimmed, or as much as there was room for. */
static int refuse_unknown(const struct gl2_gpu *gpu, const char *text, const char *name, int index,
			  struct gl2_error *error)
{
	const char *advice = "is no event or metric; 'amdgpu-gl2 list' shows them";
	char near[GL2_TEXT_SIZE] = "";

	if (!gl2_group_list(name, ignore_entry, NULL))
		advice = "is a group; name some of its metrics, which 'amdgpu-gl2 list' shows";
	else if (strpbrk(text, "+*/("))
		advice = "is no event or metric; give a formula as NAME=FORMULA";
	else if (strchr(text, ','))
		advice = "is a list; give each name as a string of its own";
	else if (*name)
		gl2_nearest_names(gl2_gpu_generation(gpu), name, near);
	return refuse(error, -ENOENT, index, "'%s' %s%s", name,
		      *near ? "is no event or metric; the nearest are: " : advice, near);
}

static int add_name(struct gl2_plan *plan, const char *text, int index, struct gl2_error *error)
{
	const char *equals = strchrnul(text, '=');
	struct gl2_formula_error fault = {};
	char name[GL2_NAME_SIZE];
	int err;

	if (!trim(name, text, equals - text)) {
		if (!*equals)
			return refuse_unknown(plan->gpu, text, name, index, error);
		return refuse(error, -E2BIG, index,
			      "'%s...' is too long: a name has at most %d bytes", name,
			      GL2_NAME_SIZE - 1);
	}
	err = *equals ? gl2_plan_define(plan, name, equals + 1, &fault) : gl2_plan_add(plan, name);
	if (err >= 0)
		return 0;

	if (fault.cause && fault.offset < 0)
		return refuse(error, err, index, "cannot define '%s': %s", name, fault.cause);
	if (fault.cause && !equals[1 + fault.offset])
		return refuse(error, err, index, "in %s, at the end: %s", name, fault.cause);
	if (fault.cause)
		return refuse(error, err, index, "in %s, at '%.*s': %s", name,
			      fault.length ?: GL2_WORD_SIZE, equals + 1 + fault.offset,
			      fault.cause);
	if (err == -ENOENT)
		return refuse_unknown(plan->gpu, text, name, index, error);
	return refuse(error, err, index, "there are too many names; the limit is %d",
		      GL2_QUANTITY_LIMIT);
}

/* The command asks amdgpu for these two, which takes libdrm and a thread. */
static int check_variables(const struct gl2_plan *plan, int index, struct gl2_error *error)
{
	const struct gl2_quantity *info = &plan->quantity[index].info;

	if (info->available && info->uses_peak && !plan->options.peak)
		return refuse(error, -EINVAL, index,
			      "%s needs the peak bandwidth; set the option 'peak' to the GB/s that 'amdgpu-gl2 stat' shows",
			      info->name);
	if (info->available && info->uses_clock && !plan->clock)
		return refuse(error, -EINVAL, index,
			      "%s needs the shader clock; set the option 'clock' to its Hz under load, which 'amdgpu-gl2 top' shows",
			      info->name);
	return 0;
}

static void append_names(const struct gl2_plan *plan, bool that_fit, struct gl2_error *error)
{
	const char *separator = "";

	for (int i = 0; i < plan->nr_given; i++) {
		if (error->fits[i] == that_fit) {
			append_text(error->text, "%s%s", separator, plan->quantity[i].info.name);
			separator = ", ";
		}
	}
}

/* Each event fits by itself. */
static void explain_split(const struct quantity *quantity, struct gl2_error *error)
{
	append_text(error->text, " alone; count its events in separate runs:");
	for_each_input(input, quantity)
		append_text(error->text, "%s %s", input == quantity->input ? "" : ",", input->name);
}

/*
 * Take each quantity in order if it fits beside those before it.  A formula has all the events
 * of the definitions that it uses, so it is never suggested without them.
 */
static int check_room(const struct gl2_plan *plan, struct gl2_error *error)
{
	bool fits[MAX_QUANTITIES] = {};
	const struct gl2_block_info *info;
	int first = -1, first_block = 0;

	for (int i = 0; i < plan->nr_given; i++) {
		int block;

		fits[i] = true;
		block = plan_short_block(plan, fits);
		fits[i] = block < 0;
		if (!fits[i] && first < 0) {
			first = i;
			first_block = block;
		}
	}
	if (first < 0)
		return 0;

	info = &plan->gpu->block[first_block].info;
	refuse(error, -ENOSPC, first, "the %d counters of %s are too few for %s", info->nr_counters,
	       info->name, plan->quantity[first].info.name);
	memcpy(error->fits, fits, sizeof(error->fits));
	if (plan->quantity[first].is_split) {
		explain_split(&plan->quantity[first], error);
	} else {
		append_text(error->text, " as well; these are exact together: ");
		append_names(plan, true, error);
		append_text(error->text, "; leave for another run: ");
		append_names(plan, false, error);
	}
	return -ENOSPC;
}

/*
 * read_bandwidth and its kin take up to four counters, and their mem_ twins one.  The twins leave
 * out the traffic with system memory, so they are only suggested.
 */
static void suggest_twins(const struct gl2_plan *plan, const char *const *names,
			  struct gl2_error *error)
{
	char swaps[GL2_TEXT_SIZE] = "";
	bool all[MAX_QUANTITIES] = {};
	struct gl2_error ignored;
	struct gl2_plan *trial;
	int err = 0;

	if (gl2_plan_new(plan->gpu, &plan->options, &trial))
		return;
	for (int i = 0; i < plan->nr_given && !err; i++) {
		const struct quantity *given = &plan->quantity[i];
		struct gl2_quantity info;
		char twin[GL2_NAME_SIZE];
		bool swap;

		format_to(twin, sizeof(twin), "mem_%s", given->info.name);
		swap = !given->is_definition && !gl2_resolve(plan->gpu, twin, &info) &&
		       info.available;
		if (swap)
			append_text(swaps, "%s%s for %s", *swaps ? ", " : "", twin,
				    given->info.name);
		err = add_name(trial, swap ? twin : names[i], i, &ignored);
		all[i] = true;
	}
	if (!err && *swaps && plan_short_block(trial, all) < 0)
		append_text(error->text, "; or count local memory only: all fit with %s", swaps);
	gl2_plan_free(trial);
}

static int add_names(struct gl2_plan *plan, const char *const *names, struct gl2_error *error)
{
	int err = 0;

	if (!names || !*names)
		return refuse(error, -EINVAL, -1,
			      "there is nothing to count; name a metric, such as l2_hit_rate");
	for (int i = 0; names[i] && !err; i++)
		err = add_name(plan, names[i], i, error) ?: check_variables(plan, i, error);
	err = err ?: check_room(plan, error);
	if (err == -ENOSPC)
		suggest_twins(plan, names, error);
	return err;
}

/* Does not wake the GPU.  The caller frees *@plan, even on failure. */
int exact_plan_new(const struct gl2_gpu *gpu, const char *const *names,
		   const struct gl2_regions_options *options, struct gl2_plan **plan,
		   struct gl2_error *error)
{
	/* A rough plan has no activity events, which only estimates need. */
	struct gl2_plan_options plan_options = {
		.flags = GL2_PLAN_ONE_PASS | GL2_PLAN_ROUGH |
			 (options->flags & GL2_REGIONS_SHARE ? 0 : GL2_PLAN_PINNED),
		.peak = options->peak,
	};
	int err = check_options(options, error);

	if (err)
		return err;
	err = gl2_plan_new(gpu, &plan_options, plan);
	if (err)
		return refuse(error, err, -1, "%s", gl2_explain_error(gpu, err));
	gl2_plan_set_clock(*plan, options->clock);
	return add_names(*plan, names, error);
}
