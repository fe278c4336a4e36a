// SPDX-License-Identifier: GPL-2.0
/*
 * We take the passes in turn ourselves, where perf could rotate them.  perf
 * would count the time spent switching as running time, which understates every
 * rate, and its steady beat can fall in step with a frame or a token.
 */
#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "session.h"

#define SLICE_NS	(25 * NSEC_PER_MSEC)
/* How often we look at the status, to name the cause of lost time. */
#define STATUS_NS	(100 * NSEC_PER_MSEC)
#define CONFIG_INVALID	(~0ULL)

/* Returns a descriptor or a negative error. */
static int open_tap(const struct gpu *gpu, const struct tap *tap, int leader, bool pinned)
{
	struct perf_event_attr attr = {
		.type = gpu->type,
		.size = sizeof(attr),
		.config = tap->config,
		.disabled = leader < 0,
		/* Pinned, lost_ns counts even when other groups wait for counters. */
		.pinned = leader < 0 && (pinned || tap->config == CONFIG_LOST_NS),
		.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED |
			       PERF_FORMAT_TOTAL_TIME_RUNNING,
	};
	int fd;

	if (tap->position >= 64)
		attr.config2 = BIT(tap->position - 64);
	else if (tap->position != ALL_INSTANCES)
		attr.config1 = BIT(tap->position);

	fd = syscall(SYS_perf_event_open, &attr, -1, gpu->cpu, leader, PERF_FLAG_FD_CLOEXEC);
	return fd < 0 ? -errno : fd;
}

/* Returns 0 or an error number.  A refused config does not wake the GPU. */
int perf_permitted(const struct gpu *gpu)
{
	int error = -open_tap(gpu, &(struct tap){ CONFIG_INVALID, ALL_INSTANCES }, -1, false);

	return error == EACCES || error == EPERM ? error : 0;
}

/* An event that needs no counter, but has the driver wake the GPU and start them. */
static int open_hold(const struct gpu *gpu)
{
	return open_tap(gpu, &(struct tap){ CONFIG_LOST_NS, ALL_INSTANCES }, -1, false);
}

/* Have the driver start the counters, and stop them again.  Returns 0 or an error number. */
int perf_try(const struct gpu *gpu)
{
	int fd = open_hold(gpu);

	if (fd < 0)
		return -fd;
	close(fd);
	return 0;
}

static int open_group(struct session *s, const struct group *group, int *leader)
{
	*leader = -1;
	for (int i = 0; i < group->taps; i++) {
		int fd = open_tap(&s->plan->gpu, &group->tap[i], *leader, s->plan->pinned);

		if (fd < 0)
			return -fd;
		s->fd[s->fds++] = fd;
		if (!i)
			*leader = fd;
	}
	return 0;
}

static void close_events(struct session *s)
{
	/* Siblings go first: without a leader, each would be scheduled alone. */
	while (s->fds)
		close(s->fd[--s->fds]);
}

/**
 * session_open() - arrange a plan and open its events, disabled
 * @s: needs session_close() afterwards, even on failure
 * @plan: has its items; the session takes it over
 *
 * Return: 0 or an error number for gpu_explain().
 */
int session_open(struct session *s, struct plan *plan)
{
	int hold = open_hold(&plan->gpu), error;

	/* If the GPU was asleep when the driver found it, an open teaches it the instances. */
	error = hold < 0 ? -hold : gpu_reload(&plan->gpu) ? 0 : ENODEV;
	plan_arrange(plan);

	*s = (struct session) {
		.plan = plan,
		.now = sample_new(plan),
		.skipped = sample_new(plan),
		.slice = SLICE_NS,
		.deadline = NEVER,
		.fd = need(calloc(plan->words, sizeof(*s->fd))),
	};
	error = error ?: open_group(s, &plan->lost, &s->lost_leader);
	for (int p = 0; p < plan->passes && !error; p++)
		error = open_group(s, &plan->pass[p].group, &s->leader[p]);
	if (error)
		close_events(s);
	if (hold >= 0)
		close(hold);
	return error;
}

void session_close(struct session *s)
{
	session_enable(s, false);
	close_events(s);
	plan_free(s->plan);
	free(s->now);
	free(s->skipped);
	free(s->fd);
	*s = (struct session){ .deadline = NEVER };
}

/* Let every pass have a turn in each interval. */
void session_fit_interval(struct session *s, u64 interval)
{
	s->slice = min_u64(SLICE_NS, interval / (2 * s->plan->passes + 1));
}

static void switch_group(int leader, bool on)
{
	if (ioctl(leader, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0))
		die("cannot %s events: %m", on ? "enable" : "disable");
}

static void read_group(struct session *s, const struct group *group, int leader)
{
	u64 *word = &s->now->word[group->offset];
	ssize_t size = words_of(group) * sizeof(u64);
	ssize_t got = read(leader, word, size);

	/* A pinned group that perf could not schedule reads as empty. */
	if (!got && s->plan->pinned) {
		s->evicted = true;
		return;
	}
	if (got != size)
		die("cannot read the counters of %s: %m", s->plan->gpu.address);
	for (int i = 0; i < words_of(group); i++)
		word[i] -= s->skipped->word[group->offset + i];
}

/*
 * Its running time starts before its counters are programmed.  So leave out all
 * up to a first read, in which the times and counts are of one instant.
 */
static void start_pass(struct session *s)
{
	const struct group *group = &s->plan->pass[s->pass].group;
	u64 *word = &s->now->word[group->offset], before[words_of(group)];

	read_group(s, group, s->leader[s->pass]);
	memcpy(before, word, sizeof(before));
	switch_group(s->leader[s->pass], true);
	read_group(s, group, s->leader[s->pass]);

	for (int i = 0; i < words_of(group); i++)
		s->skipped->word[group->offset + i] += word[i] - before[i];
	memcpy(word, before, sizeof(before));
}

static void set_deadline(struct session *s)
{
	if (!s->enabled)
		s->deadline = NEVER;
	else if (s->plan->passes > 1)
		s->deadline = now_ns() + s->slice * (75 + random() % 51) / 100;
	else
		s->deadline = now_ns() + STATUS_NS;
}

/* lost_ns starts first and stops last. */
void session_enable(struct session *s, bool enabled)
{
	if (!s->fds || s->enabled == enabled)
		return;

	if (enabled)
		switch_group(s->lost_leader, true);
	if (s->plan->passes && enabled)
		start_pass(s);
	else if (s->plan->passes)
		switch_group(s->leader[s->pass], false);
	if (!enabled)
		switch_group(s->lost_leader, false);
	s->enabled = enabled;
	set_deadline(s);
}

static void note_status(struct session *s)
{
	gpu_status(&s->plan->gpu, s->now->status);
	if (status_is_fault(s->now->status)) {
		memcpy(s->now->fault, s->now->status, WORD_MAX);
		s->now->fault_time = now_ns();
	}
}

/* Does nothing before the deadline. */
void session_tick(struct session *s)
{
	if (now_ns() < s->deadline)
		return;

	note_status(s);
	if (s->plan->passes > 1) {
		switch_group(s->leader[s->pass], false);
		s->pass = (s->pass + 1) % s->plan->passes;
		start_pass(s);
	}
	set_deadline(s);
}

/* Reading a pass is what shows the driver a loss, so lost_ns comes last. */
void session_read(struct session *s)
{
	s->now->time = now_ns();
	for (int p = 0; s->fds && p < s->plan->passes; p++)
		read_group(s, &s->plan->pass[p].group, s->leader[p]);
	if (s->fds)
		read_group(s, &s->plan->lost, s->lost_leader);
	note_status(s);
}

/* How long it takes to read the pass that is running. */
u64 session_time_read(struct session *s)
{
	u64 start = now_ns();

	read_group(s, &s->plan->pass[s->pass].group, s->leader[s->pass]);
	return now_ns() - start;
}
