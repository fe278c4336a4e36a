// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "plan.h"

struct plan *plan_new(const struct gpu *gpu)
{
	struct plan *plan = need(calloc(1, sizeof(*plan)));

	plan->gpu = *gpu;
	return plan;
}

void plan_add_names(struct plan *plan, const struct names *names)
{
	for (int i = 0; i < names->count; i++) {
		struct item *item = &plan->item[plan->items];

		item_resolve(item, &plan->gpu, &names->name[i]);
		plan->items += item->inputs || !item->name.optional;
	}
}

/* Add an item that has no name. */
void plan_add_formula(struct plan *plan, const char *formula)
{
	struct item *item = &plan->item[plan->items++];

	*item = (struct item){};
	item_define(item, &plan->gpu, formula);
}

/* Returns the item's number, or -1. */
int plan_find(const struct plan *plan, const char *name)
{
	for (int i = 0; i < plan->items; i++)
		if (!strcmp(plan->item[i].name.text, name))
			return i;
	return -1;
}

/* Returns the tap's number, or -1. */
int group_find(const struct group *group, u64 config, int position)
{
	for (int i = 0; i < group->taps; i++)
		if (group->tap[i].config == config && group->tap[i].position == position)
			return i;
	return -1;
}

static void group_add(struct group *group, u64 config, int position)
{
	if (group_find(group, config, position) >= 0)
		return;
	group->tap = need(reallocarray(group->tap, group->taps + 1, sizeof(*group->tap)));
	group->tap[group->taps++] = (struct tap){ config, position };
}

static bool demand_add(struct demand *demand, const struct term *term, int counters)
{
	int used = term->counters, even = term->even;

	for (int i = 0; i < demand->terms; i++) {
		if (demand->term[i].select == term->select)
			return true;
		used += demand->term[i].counters;
		even += demand->term[i].even;
	}
	if (used > counters || used > MAX_COUNTERS || 2 * even > counters)
		return false;
	demand->term[demand->terms++] = *term;
	return true;
}

/* Put all of an item into a pass, or change nothing. */
static bool pass_add(struct plan *plan, struct pass *pass, int number)
{
	const struct item *item = &plan->item[number];
	const struct input *input, *end = item->input + item->inputs;
	struct demand trial[NR_BLOCKS];

	memcpy(trial, pass->demand, sizeof(trial));
	for (input = item->input; input < end; input++)
		for (int t = 0; t < input->event.terms; t++)
			if (!demand_add(&trial[input->event.block], &input->event.term[t],
					plan->gpu.block[input->event.block].counters))
				return false;
	memcpy(pass->demand, trial, sizeof(trial));

	for (input = item->input; input < end; input++) {
		const struct block *block = &plan->gpu.block[input->event.block];

		group_add(&pass->group, input->event.config, ALL_INSTANCES);
		for (int i = 0; input->each && i < block->instances; i++)
			group_add(&pass->group, input->event.config, block->position[i]);
		group_add(&plan->lost, CONFIG_LOST_NS, input->event.block);
	}
	pass->has[number] = true;
	return true;
}

/* The first pass with room; if there is none, a new one. */
static void place(struct plan *plan, int number)
{
	for (int p = 0; p < plan->passes; p++)
		if (pass_add(plan, &plan->pass[p], number))
			return;
	if (pass_add(plan, &plan->pass[plan->passes], number))
		plan->passes++;
	else
		plan->item[number].inputs = 0;
}

static int terms_of(const struct item *item)
{
	int terms = 0;

	for (int i = 0; i < item->inputs; i++)
		terms += item->input[i].event.terms;
	return terms;
}

static void give_offset(struct plan *plan, struct group *group)
{
	group->offset = plan->words;
	plan->words += words_of(group);
}

/* Call once, when all the items are in and the GPU's instances are known. */
void plan_arrange(struct plan *plan)
{
	/* The largest go first, so that small ones do not open passes of their own. */
	for (int terms = MAX_INPUTS * MAX_TERMS; terms; terms--)
		for (int i = 0; i < plan->items; i++)
			if (terms_of(&plan->item[i]) == terms)
				place(plan, i);

	for (int p = 0; p < plan->passes; p++) {
		for (int i = 0; i < plan->items; i++)
			if (plan->item[i].inputs)
				pass_add(plan, &plan->pass[p], i);
		/* A loss in one pass's turn should not spoil the others. */
		for (int id = 0; id < NR_BLOCKS && plan->passes > 1; id++)
			if (plan->pass[p].demand[id].terms)
				group_add(&plan->pass[p].group, CONFIG_LOST_NS, id);
		give_offset(plan, &plan->pass[p].group);
	}
	/* With nothing to count, this group is still the clock. */
	if (!plan->passes)
		group_add(&plan->lost, CONFIG_LOST_NS, ALL_INSTANCES);
	give_offset(plan, &plan->lost);
}

void plan_free(struct plan *plan)
{
	for (int p = 0; p < plan->passes; p++)
		free(plan->pass[p].group.tap);
	free(plan->lost.tap);
	free(plan);
}

static size_t sample_size(const struct plan *plan)
{
	return sizeof(struct sample) + plan->words * sizeof(u64);
}

/* All its counts are zero, as they are before the first enable. */
struct sample *sample_new(const struct plan *plan)
{
	return need(calloc(1, sample_size(plan)));
}

void sample_copy(const struct plan *plan, struct sample *to, const struct sample *from)
{
	memcpy(to, from, sample_size(plan));
}
