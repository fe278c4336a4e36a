// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "group.h"

#define CONFIG_INVALID	(~0ULL)

/* Returns a descriptor or a negative error. */
static int open_tap(const struct gpu *gpu, const struct tap *tap, int leader, bool pinned)
{
	struct perf_event_attr attr = {
		.type = gpu->type,
		.size = sizeof(attr),
		.config = tap->config,
		.disabled = leader < 0,
		.pinned = leader < 0 && pinned,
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

/*
 * Open an event that needs no counter, but has the driver wake the GPU and start them.
 * Returns a descriptor or a negative error.
 */
int perf_hold(const struct gpu *gpu)
{
	return open_tap(gpu, &(struct tap){ CONFIG_LOST_NS, ALL_INSTANCES }, -1, true);
}

/* Have the driver start the counters, and stop them again.  Returns 0 or an error number. */
int perf_try(const struct gpu *gpu)
{
	int fd = perf_hold(gpu);

	if (fd < 0)
		return -fd;
	close(fd);
	return 0;
}

static size_t counts_size(int events)
{
	return sizeof(struct counts) + events * sizeof(u64);
}

/* No tap is open yet.  It needs group_close() afterwards. */
void group_init(struct group *group, const struct gpu *gpu, const struct taps *taps, bool pinned)
{
	*group = (struct group) {
		.rise.count = need(calloc(taps->count + 1, sizeof(u64))),
		.gpu = gpu,
		.taps = taps,
		.pinned = pinned,
		.member = need(calloc(taps->count + 1, sizeof(*group->member))),
		.seen = need(calloc(1, counts_size(taps->count))),
	};
}

static const struct member *member_of(const struct group *group, int tap)
{
	for (const struct member *m = group->member; m < group->member + group->opened; m++)
		if (m->tap == tap)
			return m;
	return NULL;
}

bool group_has(const struct group *group, int tap)
{
	return member_of(group, tap);
}

/* Returns 0 or an error number.  The tap counts whenever the group does. */
int group_open(struct group *group, int tap)
{
	int fd;

	if (group_has(group, tap))
		return 0;
	fd = open_tap(group->gpu, &group->taps->tap[tap], group->opened ? group->member->fd : -1,
		      group->pinned);
	if (fd < 0)
		return -fd;
	group->member[group->opened++] = (struct member){ fd, tap };
	if (group->opened == 1 && group->enabled)
		group_switch(group, true);
	return 0;
}

static void switch_event(int fd, bool on)
{
	if (ioctl(fd, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0))
		die("cannot %s events: %m", on ? "enable" : "disable");
}

void group_switch(struct group *group, bool on)
{
	group->enabled = on;
	if (group->opened)
		switch_event(group->member->fd, on);
}

/* A tap that is off needs no counter.  The leader is left alone. */
void group_switch_tap(struct group *group, int tap, bool on)
{
	const struct member *member = member_of(group, tap);

	if (member && member != group->member)
		switch_event(member->fd, on);
}

/* Returns false if perf has given up on the group. */
static bool fetch(struct group *group, struct counts *counts)
{
	ssize_t size = counts_size(group->opened), got = read(group->member->fd, counts, size);

	if (got != size && (got || !group->pinned))
		die("cannot read the counters of %s: %m", group->gpu->address);
	return got;
}

/* Have the driver read the counters, but leave their rise for group_read(). */
bool group_touch(struct group *group)
{
	u64 words[counts_size(group->opened) / sizeof(u64)];

	return !group->opened || fetch(group, (struct counts *)words);
}

/**
 * group_read() - set @group->rise to what has been counted since the last read
 * @group: enabled or not
 *
 * perf gives up on a pinned group that it cannot schedule, until it is enabled again.
 * This does so, and the next read has whatever the group had counted before.
 *
 * Return: false if perf had given up on the group, and then the rise is zero.
 */
bool group_read(struct group *group)
{
	u64 words[counts_size(group->opened) / sizeof(u64)];
	struct counts *now = (struct counts *)words, *seen = group->seen;
	struct rise *rise = &group->rise;

	*rise = (struct rise){ .count = rise->count };
	memset(rise->count, 0, group->taps->count * sizeof(u64));
	if (!group->opened)
		return true;

	if (!fetch(group, now)) {
		group_switch(group, group->enabled);
		return false;
	}

	rise->enabled = now->enabled - seen->enabled;
	rise->running = now->running - seen->running;
	for (int i = 0; i < group->opened; i++)
		rise->count[group->member[i].tap] = now->value[i] - seen->value[i];
	memcpy(seen, now, sizeof(words));
	return true;
}

void group_close(struct group *group)
{
	/* Siblings go first: without a leader, each would be scheduled alone. */
	while (group->opened)
		close(group->member[--group->opened].fd);
	free(group->rise.count);
	free(group->member);
	free(group->seen);
	*group = (struct group){};
}
