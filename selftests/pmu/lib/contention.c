// SPDX-License-Identifier: GPL-2.0
#include <sys/mount.h>
#include <sys/stat.h>

#include "contention.h"

#define TRACING		"/sys/kernel/tracing"
#define INSTANCE	TRACING "/instances/amdgpu_gl2_contention"
#define MAX_CPUS	4096
/* LCB_F_MUTEX, and LCB_F_RT for PREEMPT_RT's mutexes. */
#define MUTEX_FLAGS	0x28

static void trace_event(const char *event, const char *filter)
{
	if (filter)
		file_write(text(INSTANCE "/events/%s/filter", event), filter);
	file_write(text(INSTANCE "/events/%s/enable", event), "1");
}

/* An event must be open.  Returns false if the kernel has no lock tracepoints. */
bool contention_start(void)
{
	if (access(TRACING "/instances", F_OK))
		mount("tracefs", TRACING, "tracefs", 0, NULL);
	if (access(TRACING "/events/lock/contention_begin", F_OK))
		return false;
	rmdir(INSTANCE);
	if (mkdir(INSTANCE, 0700))
		err(1, INSTANCE);

	file_write(INSTANCE "/tracing_on", "0");
	/* Only the order of the events matters, and this clock gives it across CPUs. */
	file_write(INSTANCE "/trace_clock", "counter");
	trace_event("lock/contention_begin",
		    text("common_pid == %d && flags & %d", gettid(), MUTEX_FLAGS));
	trace_event("lock/contention_end", text("common_pid == %d", gettid()));
	trace_event("sched/sched_waking", text("pid == %d", lease_thread_pid()));
	trace_event("timer/hrtimer_expire_entry", NULL);
	trace_event("timer/hrtimer_expire_exit", NULL);
	file_write(INSTANCE "/tracing_on", "1");
	return true;
}

/*
 * Call just before each wait.  The module's probe may run before ftrace's, so a wake-up
 * can precede the contention_begin that caused it.
 */
void contention_expect(void)
{
	file_write(INSTANCE "/trace_marker", "expecting");
}

struct contention contention_finish(void)
{
	char line[256], event[32], lock[32], awaited[32] = "";
	bool in_timer[MAX_CPUS] = {}, woken = false;
	struct contention seen = {};
	unsigned int cpu;
	FILE *file;

	file_write(INSTANCE "/tracing_on", "0");
	file = fopen(INSTANCE "/trace", "r");
	if (!file)
		err(1, "cannot read the trace");

	/* lease_test-93 [001] ...1. 1234: contention_begin: 00000000c0ffee00 (flags=MUTEX) */
	while (fgets(line, sizeof(line), file)) {
		if (sscanf(line, "%*[^[][%u] %*s %*u: %31[^:]: %31s", &cpu, event, lock) != 3 ||
		    cpu >= MAX_CPUS)
			continue;

		if (strstr(event, "hrtimer_expire")) {
			in_timer[cpu] = strstr(event, "entry");
		} else if (same(event, "sched_waking")) {
			woken |= !in_timer[cpu];
		} else if (same(event, "tracing_mark_write")) {
			woken = false;
		} else if (same(event, "contention_begin")) {
			memcpy(awaited, lock, sizeof(awaited));
		} else if (same(event, "contention_end") && same(lock, awaited)) {
			seen.waits++;
			seen.wakes += woken;
			woken = false;
			*awaited = '\0';
		}
	}
	fclose(file);
	rmdir(INSTANCE);
	return seen;
}
