// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The library's only system calls, so that a test can link another file in this one's place. */
#include <dirent.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "sys.h"

static int result_of(long result)
{
	return result < 0 ? -errno : result;
}

u64 sys_now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

void sys_sleep_ms(int ms)
{
	usleep(ms * 1000);
}

int sys_read_line(const char *path, char *line, size_t size)
{
	int fd = result_of(open(path, O_RDONLY | O_CLOEXEC)), length = fd;

	if (fd >= 0) {
		length = result_of(read(fd, line, size - 1));
		close(fd);
	}
	line[max(length, 0)] = '\0';
	*strchrnul(line, '\n') = '\0';
	return min(length, 0);
}

int sys_list(const char *path, int (*fn)(const char *name, void *arg), void *arg)
{
	const struct dirent *entry;
	DIR *dir = opendir(path);
	int err = 0;

	if (!dir)
		return -errno;
	while (!err && (entry = readdir(dir)))
		if (*entry->d_name != '.')
			err = fn(entry->d_name, arg);
	closedir(dir);
	return err;
}

int sys_perf_open(struct perf_event_attr *attr, int cpu, int leader)
{
	return result_of(syscall(SYS_perf_event_open, attr, -1, cpu, leader, PERF_FLAG_FD_CLOEXEC));
}

int sys_perf_enable(int fd, bool enable)
{
	return result_of(ioctl(fd, enable ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0));
}

int sys_perf_read(int fd, void *buf, size_t size)
{
	return result_of(read(fd, buf, size));
}

void sys_perf_close(int fd)
{
	close(fd);
}
