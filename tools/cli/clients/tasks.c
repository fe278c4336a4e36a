// SPDX-License-Identifier: GPL-2.0
/*
 * Listing every process's files takes a system call for each file.  But a process that has not
 * run has opened nothing, and its CPU time takes one call.  Most processes cost only that.
 */
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "tasks.h"

#define MAX_ANCESTORS	1024

static int compare_pids(const void *pid, const void *task)
{
	return *(const pid_t *)pid - ((const struct task *)task)->pid;
}

struct task *tasks_find(const struct tasks *tasks, pid_t pid)
{
	if (!tasks->count)
		return NULL;
	return bsearch(&pid, tasks->of, tasks->count, sizeof(*tasks->of), compare_pids);
}

/* Returns 0 if the process has ended. */
static u64 cpu_time(pid_t pid)
{
	struct timespec time;
	clockid_t clock;

	if (clock_getcpuclockid(pid, &clock) || clock_gettime(clock, &time))
		return 0;
	return time.tv_sec * NSEC_PER_SEC + time.tv_nsec;
}

static bool is_ours(const struct tasks *tasks, struct proc_stat stat)
{
	for (int i = 0; i < MAX_ANCESTORS && stat.parent != getpid(); i++) {
		const struct task *parent = tasks_find(tasks, stat.parent);

		if (parent && parent->stat.started)
			return parent->ours;
		if (!proc_read_stat(tasks->proc, stat.parent, &stat))
			return false;
	}
	return stat.parent == getpid();
}

static void look_at(const struct tasks *tasks, struct task *task)
{
	u64 cpu_ns = cpu_time(task->pid);
	struct proc_stat stat;

	if ((cpu_ns && cpu_ns == task->cpu_ns) || task->pid == getpid())
		return;
	task->cpu_ns = cpu_ns;
	task->drm_fds.count = 0;
	task->unreadable = false;
	if (!proc_read_stat(tasks->proc, task->pid, &stat))
		return;

	/* Decided once, as an orphan gets another parent. */
	if (stat.started != task->stat.started)
		task->ours = is_ours(tasks, stat);
	task->stat = stat;
	if (stat.has_no_files ||
	    proc_find_gpu_files(tasks->proc, task->pid, &task->drm_fds, &task->has_kfd))
		return;
	/* /proc also denies the files of a process that has begun to exit meanwhile. */
	task->unreadable = proc_read_stat(tasks->proc, task->pid, &stat) && !stat.has_no_files;
}

/* Drop the processes that have ended, and add blank entries for new ones. */
static void list_processes(struct tasks *tasks)
{
	struct numbers pids;
	struct task *fresh;

	tasks->newest_pid = proc_newest_pid(tasks->proc);
	numbers_list(&pids, tasks->proc, ".");
	fresh = alloc_or_die(calloc(pids.count + 1, sizeof(*fresh)));
	for (int i = 0; i < pids.count; i++) {
		struct task *known = tasks_find(tasks, pids.of[i]);

		fresh[i].pid = pids.of[i];
		if (known) {
			fresh[i] = *known;
			known->drm_fds.of = NULL;
		}
	}
	for_each_task(task, tasks)
		free(task->drm_fds.of);
	free(tasks->of);
	free(pids.of);
	tasks->of = fresh;
	tasks->count = pids.count;
}

/* The first must come before we start a child.  Any that we have then is from before exec(). */
void tasks_update(struct tasks *tasks)
{
	bool first = !tasks->count;

	list_processes(tasks);
	for_each_task(task, tasks) {
		look_at(tasks, task);
		task->ours &= !first;
	}
}

/* Has a process of ours opened its first DRM node?  This is far cheaper than an update. */
bool tasks_find_newcomer(struct tasks *tasks)
{
	bool found = false;

	if (!tasks->newest_pid || tasks->newest_pid != proc_newest_pid(tasks->proc))
		list_processes(tasks);
	for_each_task(task, tasks) {
		if (task->drm_fds.count || (task->cpu_ns && !task->ours))
			continue;
		look_at(tasks, task);
		found |= task->ours && task->drm_fds.count;
	}
	return found;
}
