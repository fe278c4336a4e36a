// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "counting.h"

/* @c takes @plan over, and needs counting_close() even on failure. */
int counting_open(struct counting *c, struct gl2_plan *plan)
{
	int err;

	*c = (struct counting){ plan };
	err = gl2_session_open(plan, &c->session) ?: gl2_snapshot_new(plan, &c->last) ?:
	      gl2_snapshot_new(plan, &c->next) ?: gl2_interval_new(plan, &c->interval);
	if (err) {
		gl2_session_close(c->session);
		c->session = NULL;
	}
	return err;
}

/* End an interval.  The first interval begins when the session is first started. */
int counting_read(struct counting *c)
{
	struct gl2_snapshot *before = c->last;

	c->last = c->next;
	c->next = before;
	return gl2_session_read(c->session, c->last) ?:
	       gl2_interval_set(c->interval, before, c->last);
}

/* Widen the interval to all that was counted up to the last read. */
void counting_since_start(struct counting *c)
{
	gl2_interval_set(c->interval, NULL, c->last);
}

void counting_close(struct counting *c)
{
	gl2_session_close(c->session);
	gl2_interval_free(c->interval);
	gl2_snapshot_free(c->next);
	gl2_snapshot_free(c->last);
	gl2_plan_free(c->plan);
	*c = (struct counting){};
}

/* @err is from a call on @c's open session. */
void counting_or_die(const struct counting *c, int err)
{
	if (err)
		die("cannot read the counters of %s: %s",
		    gl2_gpu_pci_address(gl2_plan_gpu(c->plan)), strerror(-err));
}
