/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Events in many blocks at once, held against the truth and against lost_ns.  One load
 * serves them all, so a test of every block costs little more than a test of one.
 */
#ifndef TALLY_H
#define TALLY_H

#include "gpu.h"

#define TALLY_SIZE	400
#define ALL_INSTANCES	(-1)

/* An event's count, and the true count just before and just after the event was read. */
struct sighting {
	u64 count, least, most;
};

struct tallied {
	char name[96];
	enum block block;
	unsigned int select;
	int position, fd;
	struct sighting start, last;
};

/* Start from a zeroed one.  Add the events of one block one after another. */
struct tally {
	int size;
	struct tallied events[TALLY_SIZE];
	int lost_fd[MAX_BLOCKS];
	u64 lost_at_start[MAX_BLOCKS];
};

#define for_each_tallied(e, tally) \
	for (struct tallied *(e) = (tally)->events; (e) < (tally)->events + (tally)->size; (e)++)

void tally_add(struct tally *tally, const char *spec, int position);
void tally_add_one_each(struct tally *tally, u64 blocks);
void tally_close(struct tally *tally);

/* The rest need an idle emulated GPU.  A check that fails prints the reason. */
void tally_start(struct tally *tally);
void tally_look(struct tally *tally);
u64 tally_lost(struct tally *tally, enum block block);
bool tally_counts(struct tally *tally, const char *load);
bool tally_accounted(struct tally *tally, u64 blocks);
bool tally_lost_nothing(struct tally *tally);
bool tally_all_moved(struct tally *tally);

/* From tally_start() to the latest look. */
static inline u64 counted(const struct tallied *e)
{
	return e->last.count - e->start.count;
}

static inline u64 happened(const struct tallied *e)
{
	return e->last.least - e->start.most;
}

#endif
