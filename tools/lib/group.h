/* SPDX-License-Identifier: GPL-2.0 */
/* A list of taps as one perf group.  Taps can be opened in any order, and some not at all. */
#ifndef GROUP_H
#define GROUP_H

#include "plan.h"

/* What read() gives for a group. */
struct counts {
	u64 events, enabled, running;
	u64 value[];
};

/* What a group did between two reads. */
struct rise {
	u64 enabled, running;
	u64 *count;		/* by tap */
};

struct group {
	struct rise rise;	/* as of the last group_read() */
	bool enabled;

	/* The rest is private. */
	const struct gpu *gpu;
	const struct taps *taps;
	bool pinned;
	int opened;
	struct member {
		int fd, tap;
	} *member;		/* in the order of opening, so the leader is first */
	struct counts *seen;
};

int perf_permitted(const struct gpu *gpu);
int perf_hold(const struct gpu *gpu);
int perf_try(const struct gpu *gpu);

void group_init(struct group *group, const struct gpu *gpu, const struct taps *taps, bool pinned);
int group_open(struct group *group, int tap);
bool group_has(const struct group *group, int tap);
void group_switch(struct group *group, bool on);
void group_switch_tap(struct group *group, int tap, bool on);
bool group_touch(struct group *group);
bool group_read(struct group *group);
void group_close(struct group *group);

#endif
