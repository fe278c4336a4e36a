// SPDX-License-Identifier: GPL-2.0
/* What happened between two samples: each item's value, or why it is missing. */
#include <math.h>
#include <string.h>

#include "plan.h"

/*
 * A healthy GPU loses a little time.  The driver borrows a counter to check a
 * block whose counts all stand still, and clears SQ's 32-bit counters one
 * instance at a time while it books each gap against the whole block.
 */
#define ROUTINE_LOSS		0.001
#define ROUTINE_SQ_LOSS		0.05

static u64 rise(const struct span *span, const struct group *group, u64 config, int position)
{
	int tap = group_find(group, config, position);

	if (tap < 0)
		return 0;
	return counts_of(span->to, group)->value[tap] - counts_of(span->from, group)->value[tap];
}

/* The time for which counting was enabled. */
u64 span_enabled(const struct span *span)
{
	const struct plan *plan = span->plan;
	/* A lone pass has its own clock, so that its counts need no scaling. */
	const struct group *group = plan->passes == 1 ? &plan->pass->group : &plan->lost;

	return counts_of(span->to, group)->enabled - counts_of(span->from, group)->enabled;
}

/* The time that any block in use lost. */
u64 span_lost(const struct span *span)
{
	u64 lost = 0;

	for (int id = 0; id < NR_BLOCKS; id++) {
		u64 ns = rise(span, &span->plan->lost, CONFIG_LOST_NS, id);

		lost = ns > lost ? ns : lost;
	}
	return lost;
}

/* The time for which an item's events had counters. */
u64 span_running(const struct span *span, int item)
{
	const struct plan *plan = span->plan;
	u64 running = 0;

	for (const struct pass *pass = plan->pass; pass < plan->pass + plan->passes; pass++)
		if (pass->has[item])
			running += counts_of(span->to, &pass->group)->running -
				   counts_of(span->from, &pass->group)->running;
	return running;
}

/* What one of an item's inputs counted in that time. */
u64 span_count(const struct span *span, int item, int input, int position)
{
	const struct plan *plan = span->plan;
	u64 config = plan->item[item].input[input].event.config, count = 0;

	for (const struct pass *pass = plan->pass; pass < plan->pass + plan->passes; pass++)
		if (pass->has[item])
			count += rise(span, &pass->group, config, position);
	return count;
}

struct lookup {
	long double scale;	/* from the item's running time up to the whole span */
	const struct span *span;
	int item;
};

static long double look_up(void *context, const char *name, enum reduction how)
{
	const struct lookup *l = context;
	const struct plan *plan = l->span->plan;
	const struct item *item = &plan->item[l->item];
	const struct block *block;
	u64 best = 0;
	int input = 0;

	if (!strcmp(name, "seconds"))
		return (long double)span_enabled(l->span) / NSEC_PER_SEC;
	if (!strcmp(name, "peak"))
		return plan->peak;
	/* Each SQ serves a workgroup processor, which has two compute units. */
	if (!strcmp(name, "cus"))
		return 2 * plan->gpu.block[BLOCK_SQ].instances;

	while (strcmp(item->input[input].name, name))
		input++;
	block = &plan->gpu.block[item->input[input].event.block];
	if (how == REDUCE_SUM || how == REDUCE_MEAN)
		return l->scale * span_count(l->span, l->item, input, ALL_INSTANCES) /
		       (how == REDUCE_MEAN ? block->instances : 1);

	for (int i = 0; i < block->instances; i++) {
		u64 count = span_count(l->span, l->item, input, block->position[i]);

		if (!i || (how == REDUCE_MAX ? count > best : count < best))
			best = count;
	}
	return l->scale * best;
}

static const char *fault_in(const struct span *span)
{
	const struct sample *to = span->to;

	return *to->fault && to->fault_time >= span->from->time ? to->fault : NULL;
}

/* What a block lost, less what fell wholly in the turns of passes that the item is not in. */
static u64 loss_of(const struct span *span, int item, enum block_id id)
{
	const struct plan *plan = span->plan;
	u64 lost = rise(span, &plan->lost, CONFIG_LOST_NS, id);

	for (const struct pass *pass = plan->pass; pass < plan->pass + plan->passes; pass++)
		if (!pass->has[item] && !fault_in(span))
			lost -= min_u64(lost, rise(span, &pass->group, CONFIG_LOST_NS, id));
	return min_u64(lost, span_enabled(span));
}

/* Returns the most that any of the item's blocks lost.  If that is too much, gives the reason. */
static u64 judge_loss(const struct span *span, int number, struct value *value)
{
	const struct item *item = &span->plan->item[number];
	const char *fault = fault_in(span);
	u64 most = 0;

	for (int i = 0; i < item->inputs; i++) {
		enum block_id id = item->input[i].event.block;
		double routine = fmax(id == BLOCK_SQ ? ROUTINE_SQ_LOSS : ROUTINE_LOSS,
				      span->plan->loss_allowed);
		u64 lost = loss_of(span, number, id);

		most = lost > most ? lost : most;
		if (value->lost || lost <= (fault ? 0 : routine * span_running(span, number)))
			continue;
		value->lost = true;
		put_text(value->reason, TEXT_MAX, "%s lost %.1f of %.0f ms", block_names[id],
			 1.0 * lost / NSEC_PER_MSEC, 1.0 * span_enabled(span) / NSEC_PER_MSEC);
		if (fault)
			add_text(value->reason, TEXT_MAX, " (%s)", fault);
	}
	return most;
}

void span_value(const struct span *span, int number, struct value *value)
{
	const struct item *item = &span->plan->item[number];
	u64 enabled = span_enabled(span), running = span_running(span, number), lost;
	struct lookup lookup = { .span = span, .item = number };
	struct formula_names names = { look_up, &lookup };
	struct formula_result result;

	*value = (struct value){};
	if (!item->inputs)
		return put_text(value->reason, TEXT_MAX, "%s cannot count it",
				span->plan->gpu.chip);
	if (!enabled)
		return put_text(value->reason, TEXT_MAX, "counting was not enabled");

	lost = judge_loss(span, number, value);
	value->counted = 1.0 * min_u64(running, enabled) / enabled * (enabled - lost) / enabled;
	if (is_missing(value))
		return;
	if (!running)
		return put_text(value->reason, TEXT_MAX, "it had no turn on the counters");

	lookup.scale = (long double)enabled / running;
	formula_evaluate(item->formula, &names, &result);
	if (*result.zero)
		put_text(value->reason, TEXT_MAX, "%s is zero", result.zero);
	else
		value->number = result.value;
}
