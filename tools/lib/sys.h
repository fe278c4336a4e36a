/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* All that the library asks of the system.  Failures are negative errnos. */
#ifndef SYS_H
#define SYS_H

#include <linux/perf_event.h>

#include "kernel.h"

u64 sys_now_ns(void);
void sys_sleep_ms(int ms);

/* Read a file's first line, without its end.  On failure @line is empty. */
int sys_read_line(const char *path, char *line, size_t size);
/* Call @fn for each name in a directory, until it returns an error. */
int sys_list(const char *path, int (*fn)(const char *name, void *arg), void *arg);

/* Returns a descriptor.  @leader is -1 to begin a group. */
int sys_perf_open(struct perf_event_attr *attr, int cpu, int leader);
int sys_perf_enable(int fd, bool enable);
/* Returns the number of bytes. */
int sys_perf_read(int fd, void *buf, size_t size);
void sys_perf_close(int fd);

#endif
