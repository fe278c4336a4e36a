/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Made-up turns, put straight into the library's snapshots.  A session's turns are uneven;
 * these are equal, so that a test of the arithmetic can expect exact figures.
 *
 * A list of settings, which ends with NULL or "/", is one second.  If anything takes turns,
 * that is 10 rounds of equal turns, which are numbered from 0:
 *
 *	EVENT=N		it happens N times, in all instances together
 *	EVENT@I=N	N of them in instance I
 *	BLOCK.lost=MS	the block loses this time
 *	lost_in=T	all of that in turn T
 *	fault=WORD	the PMU's status meanwhile
 *	running=PERCENT	how much of their time the passes get counters
 *	pinned=T	other programs have the counters until turn T
 *	from=T, to=T	all the work is in these turns; the second is not included
 *	noise=SEED	each turn has a random amount of the work
 *	activity=HOW	the activity events are "steady" whatever the work, "zero" or "unknown"
 *	blind_in=T	they are unknown in turn T, as when their block loses time
 *	skew=PERCENT	the activity events are read this much of a turn late
 *	stopped=1	the second is a single turn, which came late
 *	evicted=1	another program has the whole PMU
 */
#ifndef TURNS_H
#define TURNS_H

#include <amdgpu-gl2.h>

struct turns *turns_new(struct gl2_plan *plan);
void turns_free(struct turns *turns);
void turns_add_second(struct turns *turns, char **settings);
/* The interval since the last call.  If it is the @last, counting has stopped. */
const struct gl2_interval *turns_end_interval(struct turns *turns, bool last);
void turns_print_passes(const struct gl2_plan *plan);

#endif
