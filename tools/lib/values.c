// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "estimate.h"
#include "values.h"

/*
 * A healthy GPU loses a little time.  The driver borrows a counter to check a
 * block whose counts all stand still, and clears SQ's 32-bit counters one
 * instance at a time while it books each gap against the whole block.
 */
#define ROUTINE_LOSS		0.001
#define ROUTINE_SQ_LOSS		0.05

/* The caller frees it. */
struct tally *span_tally(const struct span *span, int item)
{
	struct tally *tally = tally_new(span->plan, item);

	tally_add(tally, span->plan, item, span->from, span->to);
	return tally;
}

/* The time for which counting was enabled. */
u64 span_enabled(const struct span *span)
{
	return span->to->enabled - span->from->enabled;
}

static u64 block_lost(const struct span *span, enum block_id id)
{
	return span->to->lost[id] - span->from->lost[id];
}

/* The most that any block in use lost, or any item in long waits for its counters. */
u64 span_lost(const struct span *span)
{
	u64 lost = 0, most;

	for (int id = 0; id < NR_BLOCKS; id++)
		lost = block_lost(span, id) > lost ? block_lost(span, id) : lost;
	most = lost;
	for (int i = 0; i < span->plan->items; i++) {
		struct tally *tally = span_tally(span, i);
		u64 ns = min_u64(tally->lost, lost) + tally_waited(tally);

		most = ns > most ? ns : most;
		free(tally);
	}
	return most;
}

/* What one of an item's inputs counted in its turns. */
u64 span_count(const struct span *span, int item, int input, int position)
{
	int column = tally_column(span->plan, item, input, position);
	struct tally *tally;
	u64 count;

	if (column < 0 || input >= span->plan->item[item].inputs)
		return 0;
	tally = span_tally(span, item);
	count = tally_count(tally, tally_columns(span->plan, item), column);
	free(tally);
	return count;
}

static const char *fault_in(const struct span *span)
{
	const struct sample *to = span->to;

	return *to->fault && to->fault_time >= span->from->time ? to->fault : NULL;
}

/* Of an item's blocks, the one that lost the most. */
static enum block_id worst_block(const struct span *span, const struct item *item)
{
	enum block_id worst = item->input->event.block;

	for (int i = 0; i < item->inputs; i++)
		if (block_lost(span, item->input[i].event.block) > block_lost(span, worst))
			worst = item->input[i].event.block;
	return worst;
}

static double ms(u64 ns)
{
	return 1.0 * ns / NSEC_PER_MSEC;
}

static void blame_loss(const struct span *span, enum block_id id, u64 lost, struct value *value)
{
	value->lost = true;
	put_text(value->reason, TEXT_MAX, "%s lost %.1f of %.0f ms", block_names[id],
		 ms(min_u64(lost, span_enabled(span))), ms(span_enabled(span)));
	if (fault_in(span))
		add_text(value->reason, TEXT_MAX, " (%s)", fault_in(span));
}

static void blame_wait(const struct tally *tally, struct value *value)
{
	value->waited = true;
	put_text(value->reason, TEXT_MAX, "%s for %.0f of %.0f ms",
		 tally->stopped > tally->crowded_out ? "amdgpu-gl2 was stopped" :
						       "another program had the counters",
		 ms(tally_waited(tally)), ms(tally->enabled));
}

static void blame_turns(enum doubt doubt, bool steady, struct value *value)
{
	static const char *const causes[] = {
		[DOUBT_NO_TURN] = "it had no turn on the counters",
		[DOUBT_FEW_TURNS] = "it had too few turns",
		[DOUBT_BURSTS] = "the work came in bursts",
		[DOUBT_BLIND] = "a burst may have been missed",
	};

	put_text(value->reason, TEXT_MAX, "%s; exact %s", causes[doubt],
		 steady ? "if no other program counts" :
		 value->shared ? "if named alone, while no other program counts" :
				 "if named alone");
}

static void judge(const struct span *span, int item, const struct tally *tally,
		  struct value *value)
{
	const struct plan *plan = span->plan;
	enum block_id id = worst_block(span, &plan->item[item]);
	u64 running = min_u64(tally_running(tally, tally_columns(plan, item)), tally->enabled);
	u64 lost = min_u64(tally->lost + tally->slight, tally->enabled);
	u64 serious = tally->lost + (fault_in(span) ? tally->slight : 0);
	double routine = fmax(id == BLOCK_SQ ? ROUTINE_SQ_LOSS : ROUTINE_LOSS, plan->loss_allowed);
	struct estimate estimate;

	value->counted = 1.0 * running / tally->enabled * (tally->enabled - lost) / tally->enabled;
	value->lost_ns = lost + tally_waited(tally);
	value->shared = tally->shared || tally->crowded_out;
	if (serious > (fault_in(span) ? 0 : routine * running))
		return blame_loss(span, id, min_u64(serious, block_lost(span, id) ?: NEVER), value);
	if (tally_waited(tally) > ROUTINE_LOSS * running)
		return blame_wait(tally, value);

	estimate_item(plan, item, tally, &estimate);
	if (estimate.doubt && estimate.doubt != DOUBT_BURSTS && tally->spoilt)
		return blame_loss(span, id, tally->spoilt, value);
	if (estimate.doubt)
		return blame_turns(estimate.doubt, plan->pass[STEADY].has[item], value);
	if (*estimate.result.zero)
		return put_text(value->reason, TEXT_MAX, "%s is zero", estimate.result.zero);

	value->number = estimate.result.value;
	value->estimate = tally->skipped > 0 || tally->slight > routine * running;
	value->error = value->estimate ? estimate.error : 0;
}

void span_value(const struct span *span, int item, struct value *value)
{
	struct tally *tally = span_tally(span, item);

	*value = (struct value){};
	if (!span->plan->item[item].inputs)
		put_text(value->reason, TEXT_MAX, "%s cannot count it", span->plan->gpu.chip);
	else if (!tally->enabled)
		put_text(value->reason, TEXT_MAX, "counting was not enabled");
	else
		judge(span, item, tally, value);
	free(tally);
}
