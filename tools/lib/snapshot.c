// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "snapshot.h"

#define ROW_WORDS	(sizeof(struct tally_row) / sizeof(u64))
/* A count and its clock are not read at one instant, so a shorter turn's rate may be too high. */
#define SHORTEST_PEAK_NS	(5 * NSEC_PER_MSEC)

size_t tally_size(int columns)
{
	return sizeof(struct tally) + (EXACT_ROW + 1) * (ROW_WORDS + columns) * sizeof(u64);
}

void tally_add(struct tally *sum, const struct tally *tally, int columns)
{
	for (int i = 0; i < tally_size(columns) / sizeof(u64); i++)
		((u64 *)sum)[i] += ((const u64 *)tally)[i];
}

/* Where a row has the count of a quantity's input.  -1 for a position that is not counted apart. */
int tally_column(const struct gl2_plan *plan, int index, int input, int position)
{
	const struct input *inputs = plan->quantity[index].input;
	const struct gl2_block_info *block = &plan->gpu->block[inputs[input].event.block].info;
	int column = 0;

	for (int i = 0; i < input; i++)
		column += input_columns(plan, &inputs[i]);
	if (position == GL2_ALL_INSTANCES)
		return column;
	for (int i = 0; inputs[input].by_instance && i < block->nr_instances; i++)
		if (block->position[i] == position)
			return column + 1 + i;
	return -1;
}

/* Combine the instances of a quantity's input.  @count gives the count in a column. */
long double reduce_columns(const struct gl2_plan *plan, int index, int input, enum reduction how,
			   long double (*count)(const void *context, int column),
			   const void *context)
{
	long double best = 0;
	int block = plan->quantity[index].input[input].event.block;
	int column = tally_column(plan, index, input, GL2_ALL_INSTANCES);
	int instances = plan->gpu->block[block].info.nr_instances;

	if (how == REDUCE_SUM || how == REDUCE_MEAN)
		return count(context, column) / (how == REDUCE_MEAN ? instances : 1);

	for (int i = 0; i < instances; i++) {
		long double one = count(context, column + 1 + i);

		if (!i || (how == REDUCE_MAX ? one > best : one < best))
			best = one;
	}
	return best;
}

const struct tally_row *tally_row(const struct tally *tally, int columns, int row)
{
	return (const struct tally_row *)&tally->word[row * (ROW_WORDS + columns)];
}

u64 tally_running(const struct tally *tally, int columns)
{
	u64 running = 0;

	for (int row = 0; row <= EXACT_ROW; row++)
		running += tally_row(tally, columns, row)->running;
	return running;
}

/* A column's count, with no scaling. */
u64 tally_count(const struct tally *tally, int columns, int column)
{
	u64 count = 0;

	for (int row = 0; row <= EXACT_ROW; row++)
		count += tally_row(tally, columns, row)->count[column];
	return count;
}

/* The time lost in long waits.  A wait is recorded once it is long, so it may predate the tally. */
u64 tally_waited(const struct tally *tally)
{
	return min(tally->crowded_out + tally->overdue, tally->enabled);
}

/*
 * The share by which the counts would grow if the work had gone on for @ns more.  Idle turns are
 * left out, or a long idle time would make the loss of half a burst look like nothing.
 */
long double tally_share_of_work(const struct tally *tally, s64 ns)
{
	return tally->working && ns > 0 ? 1.0L * ns / tally->working : 0;
}

/* Where a quantity's tally begins among a snapshot's words. */
static int tally_offset(const struct gl2_plan *plan, int index)
{
	size_t size = 0;

	while (index--)
		size += tally_size(quantity_columns(plan, index));
	return size / sizeof(u64);
}

const struct tally *snapshot_tally(const struct gl2_snapshot *snapshot, int index)
{
	return (const struct tally *)&snapshot->word[tally_offset(snapshot->plan, index)];
}

static size_t snapshot_size(const struct gl2_plan *plan)
{
	return sizeof(struct gl2_snapshot) + tally_offset(plan, plan->nr_quantities) * sizeof(u64);
}

int gl2_snapshot_new(const struct gl2_plan *plan, struct gl2_snapshot **result)
{
	struct gl2_snapshot *snapshot;

	if (plan->state != PLAN_ARRANGED)
		return -EINVAL;
	snapshot = calloc(1, snapshot_size(plan));
	if (!snapshot)
		return -ENOMEM;
	snapshot->plan = plan;
	*result = snapshot;
	return 0;
}

void gl2_snapshot_free(struct gl2_snapshot *snapshot)
{
	free(snapshot);
}

void snapshot_take(struct gl2_snapshot *to, const struct gl2_snapshot *from, u64 time)
{
	memcpy(to, from, snapshot_size(from->plan));
	to->time = time;
}

/* Make @result the snapshot @to, less all that @from already had.  @from may be NULL. */
void snapshot_subtract(struct gl2_snapshot *result, const struct gl2_snapshot *from,
		       const struct gl2_snapshot *to)
{
	int words = tally_offset(to->plan, to->plan->nr_quantities);

	snapshot_take(result, to, to->time);
	if (!from)
		return;
	if (to->fault_time < from->time)
		result->fault = GL2_STATUS_IDLE;
	result->enabled -= from->enabled;
	for_each_block(block, to->plan->blocks)
		result->lost[block] -= from->lost[block];
	for (int i = 0; i < words; i++)
		result->word[i] -= from->word[i];
}

void snapshot_set_running(struct gl2_snapshot *snapshot, bool running)
{
	snapshot->running = running;
}

void snapshot_set_starts_late(struct gl2_snapshot *snapshot, bool starts_late)
{
	snapshot->starts_late = starts_late;
}

void snapshot_set_status(struct gl2_snapshot *snapshot, enum gl2_status status, u64 closed,
			 u64 time)
{
	snapshot->status = status;
	if (gl2_status_is_fault(status)) {
		snapshot->fault = status;
		snapshot->fault_time = time;
		snapshot->closed = closed;
	}
}

/* A turn as one quantity saw it. */
struct entry {
	const struct gl2_plan *plan;
	const struct turn *turn;
	int index;			/* of the quantity */
	struct tally *tally;
	struct wait *wait;
	const struct pass *pass;	/* NULL, as is @delta, without a turn */
	const struct group_delta *delta;
	u64 time, running, activity, lost;
	bool blind, fault;
};

static void add_counts(const struct entry *e, int number)
{
	int columns = quantity_columns(e->plan, e->index);
	struct tally_row *row = (struct tally_row *)tally_row(e->tally, columns, number);
	u64 *count = row->count;
	bool worked = false;

	if (!e->delta)
		return;
	row->running += e->running;
	row->activity += e->activity;
	for_each_input(input, &e->plan->quantity[e->index]) {
		const u8 *position = e->plan->gpu->block[input->event.block].info.position;

		for (int i = 0; i < input_columns(e->plan, input); i++) {
			int member = member_find(&e->pass->members, input->event.config,
						 i ? position[i - 1] : GL2_ALL_INSTANCES);

			*count++ += e->delta->count[member];
			worked |= e->delta->count[member] != 0;
		}
	}
	if (!worked)
		return;
	/* A loss that is reported late may exceed its turn, but a turn with counts did run. */
	e->tally->working += e->running - min(e->lost, e->running / 2);
	e->tally->lost_working += e->lost;
}

/* The whole of a long wait is lost, so take back what had been skipped of it. */
static void lose_wait(const struct entry *e)
{
	struct wait *wait = e->wait;
	u64 *account = wait->cause == WAIT_DISCARDED ? &e->tally->lost :
		       wait->cause == WAIT_CROWDED_OUT ? &e->tally->crowded_out :
		       &e->tally->overdue;

	e->tally->skipped -= wait->time;
	e->tally->skipped_activity -= wait->activity;
	e->tally->blind -= wait->blind;
	*account += wait->time > 0 ? wait->time : 0;
	*wait = (struct wait){ .cause = wait->cause, .is_long = true, .row = wait->row };
}

/*
 * Record the part of the turn that the quantity was not counted for.  That part may have come
 * before the running time or after it, so it belongs to the waits on both sides.
 */
static void add_wait(const struct entry *e, bool lose)
{
	enum activity kind = quantity_activity(e->plan, e->index);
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

	if (lose || wait->is_long || wait->time > (s64)e->turn->longest_wait) {
		lose_wait(e);
		if (e->running)
			*wait = (struct wait){ .row = wait->row };
	} else if (e->running) {
		*wait = part;
	}
}

/* A 32-bit counter overflows within its pass's turn, but the module may report more. */
static bool is_overflow(const struct entry *e)
{
	for_each_block(block, e->plan->blocks & ~e->plan->gpu->polled_blocks)
		if (e->turn->lost[block] > e->time)
			return false;
	return e->turn->pass != STEADY && e->plan->pass[e->turn->pass].fast;
}

/* Such a loss may reach back into earlier turns, so discarding this turn is not enough. */
static bool is_serious(const struct entry *e)
{
	if (e->fault)
		return e->lost > e->time * SLIGHT_LOSS;
	return e->lost > e->time * (1 + SLIGHT_LOSS) && !is_overflow(e);
}

static void add_serious_loss(const struct entry *e)
{
	u64 idle = e->time - min(e->running, e->time);

	add_counts(e, EXACT_ROW);
	e->tally->lost += e->lost > e->time ? e->lost : min(e->lost + idle, e->time);
}

/* Returns false if the turn had to be discarded. */
static bool add_entry(struct entry *e)
{
	bool steady = e->pass == &e->plan->pass[STEADY], used = true;
	const struct turn *turn = e->turn;
	struct tally *tally = e->tally;

	tally->enabled += e->time;
	if (e->delta && e->delta->running < e->delta->enabled && !(e->fault && e->lost)) {
		tally->shared += e->delta->enabled - e->delta->running;
		e->wait->cause = WAIT_CROWDED_OUT;
	}

	if (turn->pmu_taken) {
		/* The counts are true, but there is no telling what the module lost. */
		e->running = 0;
		e->wait->cause = WAIT_CROWDED_OUT;
		add_counts(e, EXACT_ROW);
		add_wait(e, true);
	} else if (is_serious(e)) {
		add_serious_loss(e);
	} else if (turn->overdue || (steady && !turn->shared && e->running == e->time)) {
		if (turn->overdue)
			e->wait->cause = WAIT_OVERDUE;
		add_counts(e, EXACT_ROW);
		add_wait(e, turn->overdue);
		/* On some GPUs, each of the plan's own switches costs every block a moment. */
		if (takes_turns(e->plan) && e->lost <= SLIGHT_LOSS * e->running)
			tally->slight += e->lost;
		else if (e->running)
			tally->lost += e->lost;
	} else if (e->running && e->lost > SLIGHT_LOSS * e->running) {
		tally->discarded += e->lost;
		e->running = 0;
		e->activity = 0;
		e->wait->cause = WAIT_DISCARDED;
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
	enum activity kind = quantity_activity(e->plan, e->index);
	const struct turn *turn = e->turn;

	e->time = turn->time;
	e->fault = turn->fault && fault_reaches(turn->closed, &e->plan->quantity[e->index]);
	e->blind = !turn->activity[kind].known;
	if (e->plan->pass[STEADY].has[e->index]) {
		e->pass = &e->plan->pass[STEADY];
		e->delta = turn->steady;
		e->blind |= !turn->activity[kind].in_steady;
		/* By the group's own clock, its counts need no scaling. */
		e->time = e->delta->enabled ?: turn->time;
	} else if (e->plan->pass[turn->pass].has[e->index]) {
		e->pass = &e->plan->pass[turn->pass];
		e->delta = turn->current;
		e->blind |= !turn->activity[kind].in_current;
	}

	e->running = e->delta ? e->delta->running : 0;
	e->activity = e->delta && !e->blind ? e->delta->count[e->pass->activity[kind]] : 0;
	for_each_block(block, e->plan->quantity[e->index].blocks)
		e->lost = max(e->lost, turn->lost[block]);
}

static void note_peaks(struct gl2_snapshot *snapshot, const struct turn *turn)
{
	for (int kind = 0; kind < NR_ACTIVITIES; kind++) {
		const struct turn_activity *activity = &turn->activity[kind];
		double rate = 1.0 * activity->count / max(activity->time, SHORTEST_PEAK_NS);

		if (activity->known && rate > snapshot->peak[kind])
			snapshot->peak[kind] = rate;
	}
}

/**
 * snapshot_add_turn() - record a turn in every quantity's tally
 * @snapshot: brought up to the end of the turn, but for its status
 * @waits: one for each quantity, zero at first
 * @turn: what was read
 *
 * Return: false if a quantity of the pass that had the turn could not use it.
 */
bool snapshot_add_turn(struct gl2_snapshot *snapshot, struct wait *waits, const struct turn *turn)
{
	const struct gl2_plan *plan = snapshot->plan;
	u64 *word = snapshot->word;
	bool used = true;

	snapshot->enabled += takes_turns(plan) ? turn->time : turn->steady->enabled ?: turn->time;
	for_each_block(block, plan->blocks)
		snapshot->lost[block] += turn->lost[block];
	note_peaks(snapshot, turn);

	for (int i = 0; i < plan->nr_quantities; i++) {
		struct entry e = { plan, turn, i, (struct tally *)word, &waits[i] };

		word += tally_size(quantity_columns(plan, i)) / sizeof(u64);
		if (!is_counted(&plan->quantity[i]))
			continue;
		fill_entry(&e);
		used &= add_entry(&e) || plan->pass[STEADY].has[i];
	}
	return used;
}
