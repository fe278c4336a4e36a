/* SPDX-License-Identifier: GPL-2.0 */
/* A plan that is counted in one interval after another. */
#ifndef COUNTING_H
#define COUNTING_H

#include "gpus.h"

struct counting {
	struct gl2_plan *plan;
	struct gl2_session *session;	/* NULL if the plan could not be opened */
	struct gl2_interval *interval;	/* between the last two reads */
	struct gl2_snapshot *last, *next;
};

/* These three may block in the module, and never exit.  Errors are negative errnos. */
int counting_open(struct counting *c, struct gl2_plan *plan);
int counting_read(struct counting *c);
void counting_close(struct counting *c);

void counting_since_start(struct counting *c);
void counting_or_die(const struct counting *c, int err);

#endif
