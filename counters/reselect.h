/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_RESELECT_H
#define GL2_RESELECT_H

#include "gpu/gpu.h"

struct gl2_counters;

/* The state that the counters must be in for one of them to take a new select. */
enum gl2_reselect_way {
	GL2_RESELECT_UNTRIED,
	GL2_RESELECT_RUNNING,
	GL2_RESELECT_STOPPED,
	GL2_RESELECT_RESET,
};

/**
 * struct gl2_reselect - the results of the trial on GRBM
 * @way: the cheapest way that works
 * @latches: whether a counter's registers hold the last strobe's value while it runs on
 */
struct gl2_reselect {
	enum gl2_reselect_way way;
	enum gl2_answer latches;
};

void gl2_reselect_try(struct gl2_counters *c);
void gl2_reselect_retry(struct gl2_counters *c);
void gl2_reselect_forget(struct gl2_counters *c);

/* Does a new select reset every counter?  Until less has been seen to work, it does. */
static inline bool gl2_way_resets(enum gl2_reselect_way way)
{
	return way == GL2_RESELECT_UNTRIED || way == GL2_RESELECT_RESET;
}

#endif
