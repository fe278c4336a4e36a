// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "tally.h"

#define ROW_WORDS	((int)(sizeof(struct tally_row) / sizeof(u64)))
#define TALLY_WORDS	((int)(sizeof(struct tally) / sizeof(u64)))

static int columns_of(const struct plan *plan, const struct input *input)
{
	return 1 + (input->each ? plan->gpu.block[input->event.block].instances : 0);
}

/* Each input has a column for its sum, and then one for each instance if it needs them. */
int tally_columns(const struct plan *plan, int item)
{
	int columns = 0;

	for (int i = 0; i < plan->item[item].inputs; i++)
		columns += columns_of(plan, &plan->item[item].input[i]);
	return columns;
}

/* Returns -1 for an instance that is not counted apart. */
int tally_column(const struct plan *plan, int item, int input, int position)
{
	const struct input *inputs = plan->item[item].input;
	const struct block *block = &plan->gpu.block[inputs[input].event.block];
	int column = 0;

	for (int i = 0; i < input; i++)
		column += columns_of(plan, &inputs[i]);
	if (position == ALL_INSTANCES)
		return column;
	for (int i = 0; inputs[input].each && i < block->instances; i++)
		if (block->position[i] == position)
			return column + 1 + i;
	return -1;
}

struct tally_row *tally_row(const struct tally *tally, int columns, int row)
{
	return (struct tally_row *)&tally->word[row * (ROW_WORDS + columns)];
}

static int tally_words(const struct plan *plan, int item)
{
	return TALLY_WORDS + (EXACT_ROW + 1) * (ROW_WORDS + tally_columns(plan, item));
}

/* In a sample's words. */
static int tally_offset(const struct plan *plan, int item)
{
	int offset = 0;

	while (item--)
		offset += tally_words(plan, item);
	return offset;
}

struct tally *tally_new(const struct plan *plan, int item)
{
	return need(calloc(tally_words(plan, item), sizeof(u64)));
}

/* Add what an item gained between two samples. */
void tally_add(struct tally *tally, const struct plan *plan, int item, const struct sample *from,
	       const struct sample *to)
{
	int offset = tally_offset(plan, item), words = tally_words(plan, item);

	for (int i = 0; i < words; i++)
		((u64 *)tally)[i] += to->word[offset + i] - from->word[offset + i];
}

u64 tally_running(const struct tally *tally, int columns)
{
	u64 running = 0;

	for (int row = 0; row <= EXACT_ROW; row++)
		running += tally_row(tally, columns, row)->running;
	return running;
}

/* As counted, with no scaling. */
u64 tally_count(const struct tally *tally, int columns, int column)
{
	u64 count = 0;

	for (int row = 0; row <= EXACT_ROW; row++)
		count += tally_row(tally, columns, row)->count[column];
	return count;
}

/* The time lost in long waits.  A wait is booked when it becomes long, so it may be older. */
u64 tally_waited(const struct tally *tally)
{
	return min_u64(tally->crowded_out + tally->stopped, tally->enabled);
}

static size_t sample_size(const struct plan *plan)
{
	return sizeof(struct sample) + tally_offset(plan, plan->items) * sizeof(u64);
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

/* A turn as one item saw it. */
struct entry {
	const struct plan *plan;
	const struct turn *turn;
	int item;
	struct tally *tally;
	struct wait *wait;
	const struct pass *pass;	/* these two are NULL if it was not the item's turn */
	const struct rise *rise;
	u64 time, running, activity, lost;
	bool blind;
};

static void add_counts(const struct entry *e, int number)
{
	const struct item *item = &e->plan->item[e->item];
	struct tally_row *row = tally_row(e->tally, tally_columns(e->plan, e->item), number);
	u64 *count = row->count;

	if (!e->rise)
		return;
	row->running += e->running;
	row->activity += e->activity;
	for (const struct input *input = item->input; input < item->input + item->inputs; input++) {
		const int *position = e->plan->gpu.block[input->event.block].position;

		for (int i = 0; i < columns_of(e->plan, input); i++)
			*count++ += e->rise->count[taps_find(&e->pass->taps, input->event.config,
							     i ? position[i - 1] : ALL_INSTANCES)];
	}
}

/* The whole of a long wait is lost, so take back what had been skipped of it. */
static void lose_wait(const struct entry *e)
{
	struct wait *wait = e->wait;
	u64 *account = wait->cause == WAIT_SPOILT ? &e->tally->lost :
		       wait->cause == WAIT_CROWDED ? &e->tally->crowded_out : &e->tally->stopped;

	e->tally->skipped -= wait->time;
	e->tally->skipped_activity -= wait->activity;
	e->tally->blind -= wait->blind;
	*account += wait->time > 0 ? wait->time : 0;
	*wait = (struct wait){ .cause = wait->cause, .lost = true, .row = wait->row };
}

/*
 * Book the part of the turn that the item was not counted for.  That may have come
 * before its running time or after it, so it belongs to the waits on both sides.
 */
static void add_wait(const struct entry *e, bool lose)
{
	enum activity kind = item_activity(&e->plan->item[e->item]);
	struct wait *wait = e->wait, part = { .time = e->time - e->running, .row = wait->row };

	if (e->blind) {
		part.blind = part.time;
	} else if (part.time) {
		part.activity = e->turn->activity[kind].count - e->activity;
		e->tally->skew += e->turn->activity[kind].time - e->time;
	}
	e->tally->skipped += part.time;
	e->tally->skipped_activity += part.activity;
	e->tally->blind += part.blind;
	wait->time += part.time;
	wait->activity += part.activity;
	wait->blind += part.blind;

	if (lose || wait->lost || wait->time > (__s64)e->turn->longest_wait) {
		lose_wait(e);
		if (e->running)
			*wait = (struct wait){ .row = wait->row };
	} else if (e->running) {
		*wait = part;
	}
}

/* Fast SQ counters that overflow do so within their turn, but the driver may book more. */
static bool is_overflow(const struct entry *e)
{
	for (int id = 0; id < NR_BLOCKS; id++)
		if (id != BLOCK_SQ && e->turn->lost[id] > e->time)
			return false;
	return e->turn->pass != STEADY && e->plan->pass[e->turn->pass].fast;
}

/* The driver's loss may be dated back into earlier turns, so this one cannot be left out. */
static bool is_serious(const struct entry *e)
{
	if (e->turn->fault)
		return e->lost > e->time * SLIGHT_LOSS;
	return e->lost > e->time * (1 + SLIGHT_LOSS) && !is_overflow(e);
}

static void add_serious_loss(const struct entry *e)
{
	u64 idle = e->time - min_u64(e->running, e->time);

	add_counts(e, EXACT_ROW);
	e->tally->lost += e->lost > e->time ? e->lost : min_u64(e->lost + idle, e->time);
}

/* Returns false if the turn had to be left out. */
static bool add_entry(struct entry *e)
{
	bool steady = e->pass == &e->plan->pass[STEADY], used = true;
	const struct turn *turn = e->turn;
	struct tally *tally = e->tally;

	tally->enabled += e->time;
	if (e->rise && e->rise->running < e->rise->enabled && !(turn->fault && e->lost)) {
		tally->shared += e->rise->enabled - e->rise->running;
		e->wait->cause = WAIT_CROWDED;
	}

	if (turn->evicted) {
		/* Its counts are true, but there is no telling what the driver lost. */
		e->running = 0;
		e->wait->cause = WAIT_CROWDED;
		add_counts(e, EXACT_ROW);
		add_wait(e, true);
	} else if (is_serious(e)) {
		add_serious_loss(e);
	} else if (turn->late || (steady && !turn->shared && e->running == e->time)) {
		if (turn->late)
			e->wait->cause = WAIT_STOPPED;
		add_counts(e, EXACT_ROW);
		add_wait(e, turn->late);
		/* Where a change of selects costs every block a moment, our own turns cause it. */
		if (takes_turns(e->plan) && e->lost <= SLIGHT_LOSS * e->running)
			tally->slight += e->lost;
		else if (e->running)
			tally->lost += e->lost;
	} else if (e->running && e->lost > SLIGHT_LOSS * e->running) {
		tally->spoilt += e->lost;
		e->running = 0;
		e->activity = 0;
		e->wait->cause = WAIT_SPOILT;
		add_wait(e, false);
		used = false;
	} else {
		add_counts(e, e->wait->row);
		add_wait(e, false);
		if (e->running)
			tally->slight += e->lost;
		if (e->running && (turn->ends || steady))
			e->wait->row = (e->wait->row + 1) % TURN_ROWS;
	}
	return used;
}

static void fill_entry(struct entry *e)
{
	const struct item *item = &e->plan->item[e->item];
	enum activity kind = item_activity(item);
	const struct turn *turn = e->turn;

	e->time = turn->time;
	e->blind = !turn->activity[kind].known;
	if (e->plan->pass[STEADY].has[e->item]) {
		e->pass = &e->plan->pass[STEADY];
		e->rise = turn->steady;
		e->blind |= !turn->activity[kind].in_steady;
		/* By the group's own clock, its counts need no scaling. */
		e->time = e->rise->enabled ?: turn->time;
	} else if (e->plan->pass[turn->pass].has[e->item]) {
		e->pass = &e->plan->pass[turn->pass];
		e->rise = turn->current;
		e->blind |= !turn->activity[kind].in_current;
	}

	e->running = e->rise ? e->rise->running : 0;
	e->activity = e->rise && !e->blind ? e->rise->count[e->pass->activity[kind]] : 0;
	for (int id = 0; id < NR_BLOCKS; id++)
		if (item_blocks(item) & BIT(id) && turn->lost[id] > e->lost)
			e->lost = turn->lost[id];
}

/**
 * sample_add_turn() - book a turn in every item's tally
 * @plan: arranged
 * @sample: brought up to the end of the turn, but for its time and status
 * @waits: one for each item, zero at first
 * @turn: what was read
 *
 * Return: false if an item of the pass that had the turn could not use it.
 */
bool sample_add_turn(const struct plan *plan, struct sample *sample, struct wait *waits,
		     const struct turn *turn)
{
	u64 *word = sample->word;
	bool used = true;

	sample->enabled += takes_turns(plan) ? turn->time : turn->steady->enabled ?: turn->time;
	for (int id = 0; id < NR_BLOCKS; id++)
		sample->lost[id] += turn->lost[id];

	for (int i = 0; i < plan->items; word += tally_words(plan, i++)) {
		struct entry e = { plan, turn, i, (struct tally *)word, &waits[i] };

		if (!plan->item[i].inputs)
			continue;
		fill_entry(&e);
		used &= add_entry(&e) || plan->pass[STEADY].has[i];
	}
	return used;
}
