/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A snapshot has a tally for each quantity: what it counted, and what became of the other time.
 *
 * Time that a quantity was not counted for is either skipped or lost.  Skipped time is the
 * short waits between its turns, and an estimate scales across that.  Nothing is ever scaled
 * across lost time.
 */
#ifndef SNAPSHOT_H
#define SNAPSHOT_H

#include "plan.h"

/* Turns are dealt out among this many rows, whose spread gives an estimate its error bar. */
#define TURN_ROWS	16
/* One more row has the counts that stand for no time but their own. */
#define EXACT_ROW	TURN_ROWS

/* A turn that loses no more than this share of its time is used, with a wider error bar. */
#define SLIGHT_LOSS	0.05

struct tally_row {
	u64 running;
	u64 activity;
	u64 count[];		/* see tally_column() */
};

/* Every member is a total of 64 bits, so the difference of two tallies is a tally too. */
struct tally {
	u64 enabled;
	u64 lost;		/* as the module reports it for the quantity's blocks */
	u64 slight;		/* losses that were small beside the turns that they fell in */
	u64 discarded;		/* losses in turns that were discarded for them */
	u64 crowded_out;	/* long waits for counters that other programs held */
	u64 overdue;		/* long waits for the caller to rotate the passes */
	u64 shared;		/* all the time that perf gave to other programs' events */
	u64 working;		/* the time counted in those turns whose counts were not all zero */
	u64 lost_working;	/* the losses in those turns */
	/* The next three fall again if a wait turns out to be long. */
	s64 skipped;
	s64 skipped_activity;
	s64 blind;		/* skipped with no activity event counting */
	s64 skew;		/* how much longer the activity event ran than the quantity */
	u64 word[];		/* the rows */
};

/* All since the session was opened. */
struct gl2_snapshot {
	const struct gl2_plan *plan;
	u64 time;
	bool running;
	bool starts_late;		/* as gpu_starts_late() */
	enum gl2_status status;
	enum gl2_status fault;		/* the latest status that was one */
	u64 fault_time;
	u64 closed;			/* the blocks whose closed windows were all of that fault */
	double peak[NR_ACTIVITIES];	/* each activity event's highest rate in a turn, per ns */
	u64 enabled;
	u64 lost[GL2_BLOCK_LIMIT];
	u64 word[];			/* the tallies */
};

/* All that happened between two reads of the groups. */
struct turn {
	u64 time;
	int pass;			/* the one that had the turn, if the plan takes turns */
	bool ends;			/* the next read is of a new turn */
	bool overdue;			/* this process was held up */
	bool shared;			/* perf has been rotating the steady pass */
	bool pmu_taken;			/* another program had the whole PMU */
	bool fault;			/* the status showed one */
	u64 closed;			/* the blocks whose closed windows were all of that fault */
	u64 longest_wait;		/* that may be scaled across */
	u64 lost[GL2_BLOCK_LIMIT];
	const struct group_delta *steady, *current;
	struct turn_activity {
		u64 count, time;
		bool known, in_steady, in_current;
	} activity[NR_ACTIVITIES];
};

/* A quantity's wait for its next turn. */
struct wait {
	s64 time, activity, blind;	/* skipped since the quantity last counted */
	enum { WAIT_OVERDUE, WAIT_CROWDED_OUT, WAIT_DISCARDED } cause;
	bool is_long;
	int row;			/* for the next turn's counts */
};

/* A closed window is a fault only to the quantities that use its block. */
static inline bool fault_reaches(u64 closed, const struct quantity *quantity)
{
	return !closed || closed & quantity->blocks;
}

void snapshot_set_running(struct gl2_snapshot *snapshot, bool running);
void snapshot_set_starts_late(struct gl2_snapshot *snapshot, bool starts_late);
void snapshot_set_status(struct gl2_snapshot *snapshot, enum gl2_status status, u64 closed,
			 u64 time);
bool snapshot_add_turn(struct gl2_snapshot *snapshot, struct wait *waits, const struct turn *turn);
void snapshot_take(struct gl2_snapshot *to, const struct gl2_snapshot *from, u64 time);
void snapshot_subtract(struct gl2_snapshot *result, const struct gl2_snapshot *from,
		       const struct gl2_snapshot *to);
const struct tally *snapshot_tally(const struct gl2_snapshot *snapshot, int index);

size_t tally_size(int columns);
void tally_add(struct tally *sum, const struct tally *tally, int columns);
int tally_column(const struct gl2_plan *plan, int index, int input, int position);
long double reduce_columns(const struct gl2_plan *plan, int index, int input, enum reduction how,
			   long double (*count)(const void *context, int column),
			   const void *context);
const struct tally_row *tally_row(const struct tally *tally, int columns, int row);
u64 tally_running(const struct tally *tally, int columns);
u64 tally_count(const struct tally *tally, int columns, int column);
u64 tally_waited(const struct tally *tally);
long double tally_share_of_work(const struct tally *tally, s64 ns);

#endif
