/* SPDX-License-Identifier: GPL-2.0 */
/* The handles that a test holds, and the usual ways to use them. */
#ifndef HANDLES_H
#define HANDLES_H

#include "fake_sys.h"

struct handles {
	struct gl2_gpu *gpu;
	struct gl2_plan *plan;
	struct gl2_session *session;
	struct gl2_snapshot *last, *next;
	struct gl2_interval *interval;
	struct gl2_regions *regions;
};

/* Returns the first error. */
int make_plan(struct handles *s, unsigned int flags, const char *const *names);
int open_and_start(struct handles *s);
int start(struct handles *s, unsigned int flags, const char *const *names);
void finish(struct handles *s);
int end_interval(struct handles *s);
/* One interval, in which the caller meets every deadline. */
int count_for(struct handles *s, __u64 ns);
struct gl2_value value_of(const struct handles *s, int index);
/* Returns -1 for a value that is missing or an estimate. */
long long exact(const struct handles *s, int index);

#endif
