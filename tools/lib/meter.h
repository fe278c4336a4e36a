/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A plan of one pass, open as one perf group that also has lost_ns for each block.  One read()
 * then gives the counts and the losses, where a session needs a read of each group and of the
 * status.  A meter never scales: its counts are exact or missing.
 */
#ifndef METER_H
#define METER_H

#include "plan.h"

/* What happened in some time.  Every member is a total, so counts add and subtract by the word. */
struct counts {
	u64 enabled;
	u64 waited;		/* for counters that perf had given to other programs */
	u64 evictions;		/* of a pinned group, by other pinned events */
	u64 outages;		/* of the GPU, in which perf gave up on a pinned group */
	u64 word[];		/* each member of the group; then each block's serious losses */
};

struct meter {
	struct gl2_plan *plan;
	struct counts *total;		/* up to the latest read */
	struct counts *step;		/* between the latest two reads */
	enum gl2_status fault;		/* at the latest serious loss or outage */
	int nr_words;			/* in a struct counts, with its first members */
	bool is_open;

	/* The rest is private. */
	struct member_list members;
	int lost_word[GL2_BLOCK_LIMIT];	/* the member that is each block's lost_ns */
	int *member_of;			/* for each column of each quantity */
	int first_column[GL2_QUANTITY_LIMIT];
	u64 streak[GL2_BLOCK_LIMIT];	/* lost since the latest step with only routine losses */
	struct group group;
	bool is_blind;			/* the latest read gave no counts */
	bool gap_is_outage;		/* the latest such read fell in one */
	u64 closed;			/* blocks whose windows were closed, as of @fault */
};

static inline void counts_add(const struct meter *meter, struct counts *sum,
			      const struct counts *counts)
{
	for (int i = 0; i < meter->nr_words; i++)
		((u64 *)sum)[i] += ((const u64 *)counts)[i];
}

static inline void counts_subtract(const struct meter *meter, struct counts *result,
				   const struct counts *from, const struct counts *to)
{
	for (int i = 0; i < meter->nr_words; i++)
		((u64 *)result)[i] = ((const u64 *)to)[i] - ((const u64 *)from)[i];
}

/* The first call arranges @meter->plan.  meter_free() must follow, even on failure. */
int meter_open(struct meter *meter, struct gl2_error *error);
void meter_close(struct meter *meter);
void meter_free(struct meter *meter);

void meter_read(struct meter *meter);
u64 meter_lost(const struct meter *meter, const struct counts *counts, int block);
bool meter_loss_is_late(const struct meter *meter, int block);
bool meter_add_loss(const struct meter *meter, struct counts *counts, int block, u64 ns);

enum gl2_missing meter_evaluate(const struct meter *meter, const struct counts *counts, int index,
				struct gl2_value *value);
void meter_explain(const struct meter *meter, const struct counts *counts,
		   const struct gl2_value *value, char text[GL2_TEXT_SIZE]);

#endif
