/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The account of each item: what it counted, and what became of the rest of the time.
 *
 * Time that an item was not counted for is either skipped or lost.  Skipped time is
 * the short waits between its turns, and an estimate scales across it.  Nothing is
 * ever scaled across lost time.
 */
#ifndef TALLY_H
#define TALLY_H

#include "group.h"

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
	u64 lost;		/* as the driver reports it for the item's blocks */
	u64 slight;		/* the same, but small beside the turns that it fell in */
	u64 spoilt;		/* the same, in turns that were left out for it */
	u64 crowded_out;	/* long waits for counters that other programs held */
	u64 stopped;		/* long waits while this process did not run */
	u64 shared;		/* all the time that perf gave to other programs' events */
	/* These three fall again if a wait turns out to be long. */
	__s64 skipped;
	__s64 skipped_activity;
	__s64 blind;		/* skipped with no activity event counting */
	__s64 skew;		/* how much longer the activity event ran than the item */
	u64 word[];		/* the rows */
};

/* Every item's tally since the events were opened. */
struct sample {
	u64 time;
	bool counting;
	char status[WORD_MAX];
	/* The latest status that told of a fault, and when it was seen. */
	char fault[WORD_MAX];
	u64 fault_time;
	u64 enabled;
	u64 lost[NR_BLOCKS];
	u64 word[];
};

/* All that happened between two reads of the groups. */
struct turn {
	u64 time;
	int pass;			/* the one that had the turn, if the plan takes turns */
	bool ends;			/* the next read is of a new turn */
	bool late;			/* this process was stopped */
	bool shared;			/* perf has been rotating the steady pass */
	bool evicted;			/* another program had the whole PMU */
	bool fault;			/* the status showed one */
	u64 longest_wait;		/* that may be scaled across */
	u64 lost[NR_BLOCKS];
	const struct rise *steady, *current;
	struct {
		u64 count, time;
		bool known, in_steady, in_current;
	} activity[NR_ACTIVITIES];
};

/* What has to be remembered of an item from one turn to the next. */
struct wait {
	__s64 time, activity, blind;	/* skipped since it last counted */
	enum { WAIT_STOPPED, WAIT_CROWDED, WAIT_SPOILT } cause;
	bool lost;			/* the wait has become a long one */
	int row;
};

struct sample *sample_new(const struct plan *plan);
void sample_copy(const struct plan *plan, struct sample *to, const struct sample *from);
bool sample_add_turn(const struct plan *plan, struct sample *sample, struct wait *waits,
		     const struct turn *turn);

int tally_columns(const struct plan *plan, int item);
int tally_column(const struct plan *plan, int item, int input, int position);
struct tally_row *tally_row(const struct tally *tally, int columns, int row);
struct tally *tally_new(const struct plan *plan, int item);
void tally_add(struct tally *tally, const struct plan *plan, int item, const struct sample *from,
	       const struct sample *to);
u64 tally_running(const struct tally *tally, int columns);
u64 tally_count(const struct tally *tally, int columns, int column);
u64 tally_waited(const struct tally *tally);

#endif
