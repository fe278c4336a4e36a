// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "plan.h"

static const char *const activity_events[NR_ACTIVITIES] = {
	[ACTIVITY_MEMORY] = "gl2a_busy",
	[ACTIVITY_SHADERS] = "sqg_wave_cycles",
};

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
int taps_find(const struct taps *taps, u64 config, int position)
{
	for (int i = 0; i < taps->count; i++)
		if (taps->tap[i].config == config && taps->tap[i].position == position)
			return i;
	return -1;
}

/* Returns the tap's number. */
static int taps_add(struct taps *taps, u64 config, int position, enum block_id block)
{
	int found = taps_find(taps, config, position);

	if (found >= 0)
		return found;
	taps->tap = need(reallocarray(taps->tap, taps->count + 1, sizeof(*taps->tap)));
	taps->tap[taps->count] = (struct tap){ config, position, block };
	return taps->count++;
}

/* As a mask. */
unsigned int item_blocks(const struct item *item)
{
	unsigned int blocks = 0;

	for (int i = 0; i < item->inputs; i++)
		blocks |= BIT(item->input[i].event.block);
	return blocks;
}

enum activity item_activity(const struct item *item)
{
	return item_blocks(item) & ~(BIT(BLOCK_GRBM) | BIT(BLOCK_SQ) | BIT(BLOCK_SQG)) ?
	       ACTIVITY_MEMORY : ACTIVITY_SHADERS;
}

static bool is_fast(const struct item *item)
{
	for (int i = 0; i < item->inputs; i++)
		if (item->input[i].event.term->fast)
			return true;
	return false;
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

/* @demand has an entry for each block.  On failure it may hold some of the event's terms. */
static bool demand_add_event(struct demand *demand, const struct gpu *gpu,
			     const struct event *event)
{
	for (int t = 0; t < event->terms; t++)
		if (!demand_add(&demand[event->block], &event->term[t],
				gpu->block[event->block].counters))
			return false;
	return true;
}

/* The mask of blocks that have too few counters for all the items at once. */
static unsigned int full_blocks(const struct plan *plan)
{
	struct demand all[NR_BLOCKS] = {};
	unsigned int full = 0;

	for (const struct item *item = plan->item; item < plan->item + plan->items; item++)
		for (int i = 0; i < item->inputs; i++)
			if (!demand_add_event(all, &plan->gpu, &item->input[i].event))
				full |= BIT(item->input[i].event.block);
	return full;
}

/* Put all of an item into a pass, or change nothing. */
static bool pass_add(struct plan *plan, struct pass *pass, int number)
{
	const struct item *item = &plan->item[number];
	const struct input *input, *end = item->input + item->inputs;
	struct demand trial[NR_BLOCKS];

	memcpy(trial, pass->demand, sizeof(trial));
	for (input = item->input; input < end; input++)
		if (!demand_add_event(trial, &plan->gpu, &input->event))
			return false;
	memcpy(pass->demand, trial, sizeof(trial));

	for (input = item->input; input < end; input++) {
		enum block_id id = input->event.block;
		const struct block *block = &plan->gpu.block[id];

		taps_add(&pass->taps, input->event.config, ALL_INSTANCES, id);
		for (int i = 0; input->each && i < block->instances; i++)
			taps_add(&pass->taps, input->event.config, block->position[i], id);
		taps_add(&plan->lost, CONFIG_LOST_NS, id, id);
	}
	pass->fast |= is_fast(item);
	pass->has[number] = true;
	return true;
}

/* The driver polls fast events, so they get passes of their own, whose turns can be short. */
static bool may_join(const struct pass *pass, const struct item *item)
{
	return pass->fast == is_fast(item);
}

/* The first pass with room; if there is none, a new one. */
static void place(struct plan *plan, int number)
{
	for (struct pass *pass = plan->pass + 1; pass < plan->pass + plan->passes; pass++)
		if (may_join(pass, &plan->item[number]) && pass_add(plan, pass, number))
			return;
	if (pass_add(plan, &plan->pass[plan->passes], number))
		plan->passes++;
	else
		plan->item[number].inputs = 0;
}

/* Give spare counters to other passes' items, unless each switch would sweep one more block. */
static void fill(struct plan *plan, struct pass *pass, unsigned int full)
{
	unsigned int unswept = full;

	for (int id = 0; id < NR_BLOCKS; id++)
		if (pass->demand[id].terms)
			unswept &= ~BIT(id);
	for (int i = 0; i < plan->items; i++) {
		unsigned int blocks = item_blocks(&plan->item[i]);

		if (blocks & full && !(blocks & unswept) && may_join(pass, &plan->item[i]))
			pass_add(plan, pass, i);
	}
}

static int terms_of(const struct item *item)
{
	int terms = 0;

	for (int i = 0; i < item->inputs; i++)
		terms += item->input[i].event.terms;
	return terms;
}

/* An activity event is pinned, so it must fit beside every pass. */
static bool fits_throughout(const struct plan *plan, const struct event *event)
{
	for (const struct pass *pass = plan->pass; pass < plan->pass + plan->passes; pass++) {
		struct demand trial = pass->demand[event->block];

		if (!demand_add(&trial, event->term, plan->gpu.block[event->block].counters))
			return false;
	}
	return true;
}

static void add_activity(struct plan *plan, enum activity kind)
{
	struct event event;

	if (plan->rough || !event_find(&plan->gpu, activity_events[kind], &event) ||
	    !fits_throughout(plan, &event))
		return;

	taps_add(&plan->activity[kind], event.config, ALL_INSTANCES, event.block);
	taps_add(&plan->activity[kind], CONFIG_LOST_NS, event.block, event.block);
	for (struct pass *pass = plan->pass; pass < plan->pass + plan->passes; pass++)
		for (int i = 0; i < plan->items; i++)
			if (pass->has[i] && item_activity(&plan->item[i]) == kind)
				pass->activity[kind] = taps_add(&pass->taps, event.config,
								ALL_INSTANCES, event.block);
}

/* Call once, when all the items are in and the GPU's instances are known. */
void plan_arrange(struct plan *plan)
{
	unsigned int full = full_blocks(plan);

	plan->passes = 1;
	/* The largest go first, so that small ones do not open passes of their own. */
	for (int terms = MAX_INPUTS * MAX_TERMS; terms; terms--) {
		for (int i = 0; i < plan->items; i++) {
			if (terms_of(&plan->item[i]) != terms)
				continue;
			if (item_blocks(&plan->item[i]) & full)
				place(plan, i);
			else
				pass_add(plan, &plan->pass[STEADY], i);
		}
	}

	for (int p = 0; p < plan->passes; p++) {
		struct pass *pass = &plan->pass[p];

		if (p != STEADY)
			fill(plan, pass, full);
		pass->item_taps = pass->taps.count;
		for (int kind = 0; kind < NR_ACTIVITIES; kind++)
			pass->activity[kind] = -1;
	}
	for (int kind = 0; kind < NR_ACTIVITIES; kind++)
		add_activity(plan, kind);

	/* With nothing to count, an open still shows whether the GPU can be reached. */
	if (!plan->lost.count)
		taps_add(&plan->lost, CONFIG_LOST_NS, ALL_INSTANCES, BLOCK_COMPUTED);
}

void plan_free(struct plan *plan)
{
	for (int p = 0; p < plan->passes; p++)
		free(plan->pass[p].taps.tap);
	for (int kind = 0; kind < NR_ACTIVITIES; kind++)
		free(plan->activity[kind].tap);
	free(plan->lost.tap);
	free(plan);
}
