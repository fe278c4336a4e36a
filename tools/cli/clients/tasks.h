/* SPDX-License-Identifier: GPL-2.0 */
/* A table of the machine's processes, with the DRM nodes that each has open. */
#ifndef TASKS_H
#define TASKS_H

#include "procfs.h"

struct task {
	pid_t pid;
	struct proc_stat stat;
	bool ours;		/* it descends from a child that we started or adopted */
	bool unreadable;	/* we may not see its files */
	bool has_kfd;
	struct numbers drm_fds;
	u64 cpu_ns;		/* when its files were last listed */
};

/* Zero, but for @proc, is an empty table. */
struct tasks {
	int proc;
	int count;
	struct task *of;	/* in order of PID */
	long newest_pid;	/* when /proc was last listed */
};

#define for_each_task(t, tasks) \
	for (struct task *(t) = (tasks)->of; (t) < (tasks)->of + (tasks)->count; (t)++)

struct task *tasks_find(const struct tasks *tasks, pid_t pid);
void tasks_update(struct tasks *tasks);
bool tasks_find_newcomer(struct tasks *tasks);

#endif
