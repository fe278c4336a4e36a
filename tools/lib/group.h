/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A list of events as one perf group.  Members can be opened in any order, and some not at all. */
#ifndef GROUP_H
#define GROUP_H

#include "gpu.h"

/* What to open a perf event with. */
struct member {
	u64 config;
	int position;	/* or GL2_ALL_INSTANCES; for lost_ns, a block */
	int block;
};

struct member_list {
	int count;
	struct member *member;
};

/* What a group did between two reads. */
struct group_delta {
	u64 enabled, running;
	u64 *count;		/* by member */
};

struct group {
	struct group_delta delta;	/* as of the last group_read() */
	bool enabled;
	int nr_open;
	int pid;			/* set before the opens, to filter all but GRBM */
	int error;			/* of the first read or switch that failed */

	/* The rest is private. */
	const struct gl2_gpu *gpu;
	const struct member_list *list;
	bool pinned;
	struct perf_fd {
		int fd, member;
	} *open;			/* in the order of opening, so the leader is first */
	struct group_counts *last, *buffer;
};

int open_wake_event(const struct gl2_gpu *gpu);

int group_init(struct group *group, const struct gl2_gpu *gpu, const struct member_list *list,
	       bool pinned);
int group_open(struct group *group, int member);
bool group_is_open(const struct group *group, int member);
void group_enable(struct group *group, bool enable);
void group_enable_member(struct group *group, int member, bool enable);
bool group_read_hardware(struct group *group);
bool group_read(struct group *group);
void group_close(struct group *group);

#endif
