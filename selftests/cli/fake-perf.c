// SPDX-License-Identifier: GPL-2.0
/*
 * A stand-in for perf_event_open(), linked into the whole command with --wrap,
 * so that its handling of processes, signals and files needs no guest.
 *
 * While enabled, GRBM's events count nanoseconds.  The others count the bytes that
 * are added to the file "work"; GL2C's requests, being hits and misses, count them
 * twice.  An open renames the file "mask.opened", if there is one, to "mask".
 *
 *	FAKE_ERRNO=N	every open fails so
 *	FAKE_LOST=N	this percentage of the time is lost
 *	FAKE_BUSY=1	each nanosecond is work too
 *	FAKE_PINNED=1	a pinned group gets no counters
 */
#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "fake.h"
#include "group.h"

#define MAX_FDS		256
#define GL2C_REQ	CONFIG(BLOCK_GL2C, 3)

typeof(read) __real_read;
typeof(close) __real_close;
typeof(syscall) __real_syscall;

/* By the leader's descriptor. */
static struct fake_group {
	int taps;
	u64 config[MAX_FDS];
	bool enabled, pinned;
	u64 time, work;
	u64 time_seen, work_seen;
} groups[MAX_FDS];

static bool is_leader(int fd)
{
	return fd >= 0 && fd < MAX_FDS && groups[fd].taps;
}

bool fake_has_events(void)
{
	for (int fd = 0; fd < MAX_FDS; fd++)
		if (is_leader(fd))
			return true;
	return false;
}

static void advance(struct fake_group *group)
{
	struct stat st = {};
	u64 now = now_ns();

	stat("work", &st);
	if (group->enabled) {
		group->time += now - group->time_seen;
		group->work += st.st_size - group->work_seen;
	}
	group->time_seen = now;
	group->work_seen = st.st_size;
}

static u64 count_of(const struct fake_group *group, u64 config)
{
	u64 work = group->work + setting("FAKE_BUSY") * group->time;

	if (config == CONFIG_LOST_NS)
		return group->time * setting("FAKE_LOST") / 100;
	if (CONFIG_BLOCK(config) == BLOCK_GRBM)
		return group->time;
	return config == GL2C_REQ ? 2 * work : work;
}

long __wrap_syscall(long number, struct perf_event_attr *attr, long pid, int cpu, int leader)
{
	struct fake_group *group;
	int fd;

	if (number == SYS_capset)
		return __real_syscall(number, attr, pid);

	errno = setting("FAKE_ERRNO");
	if (!errno && attr->config > CONFIG(BLOCK_COMPUTED, 0x3ff))
		errno = EINVAL;
	if (errno)
		return -1;

	wait_while("stuck-%u", attr->type);
	rename("mask.opened", "mask");
	fd = eventfd(0, EFD_CLOEXEC);
	if (number != SYS_perf_event_open || fd < 0 || fd >= MAX_FDS)
		abort();
	group = &groups[leader < 0 ? fd : leader];
	group->pinned |= attr->pinned && attr->config != CONFIG_LOST_NS;
	group->config[group->taps++] = attr->config;
	return fd;
}

int __wrap_ioctl(int fd, unsigned long request)
{
	if (!is_leader(fd))
		abort();
	advance(&groups[fd]);
	groups[fd].enabled = request == PERF_EVENT_IOC_ENABLE;
	return 0;
}

ssize_t __wrap_read(int fd, void *buf, size_t size)
{
	struct counts *counts = buf;
	struct fake_group *group;

	if (!is_leader(fd))
		return __real_read(fd, buf, size);

	group = &groups[fd];
	if (group->pinned && group->enabled && setting("FAKE_PINNED"))
		return 0;
	advance(group);
	*counts = (struct counts){ group->taps, group->time, group->time };
	for (int i = 0; i < group->taps; i++)
		counts->value[i] = count_of(group, group->config[i]);
	return sizeof(*counts) + group->taps * sizeof(u64);
}

int __wrap_close(int fd)
{
	if (is_leader(fd))
		wait_while("stuck-close");
	if (is_leader(fd))
		groups[fd] = (struct fake_group){};
	return __real_close(fd);
}
