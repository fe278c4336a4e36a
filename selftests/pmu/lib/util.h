/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Helpers that know nothing about GPUs.  Here and in the rest of lib/, what goes
 * wrong without the caller asking for it ends the process, and so fails the test.
 */
#ifndef UTIL_H
#define UTIL_H

#include <err.h>
#include <errno.h>
#include <linux/types.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef __u32 u32;
typedef __u64 u64;

#define BIT(n)		(1ULL << (n))
#define NSEC_PER_MSEC	1000000ULL
#define NSEC_PER_SEC	1000000000ULL

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(arr)	(sizeof(arr) / sizeof(*(arr)))
#endif
#ifndef __printf
#define __printf(a, b)	__attribute((format(printf, a, b)))
#endif

/* No test waits this long unless something is broken, however slow the machine. */
#define PATIENCE_NS	(60 * NSEC_PER_SEC)

/* Poll until @condition holds.  Is false if it never does. */
#define eventually(condition) ({						\
	u64 deadline_ = now_ns() + PATIENCE_NS;					\
	bool met_;								\
										\
	while (!(met_ = (condition)) && now_ns() < deadline_)			\
		sleep_ms(10);							\
	met_;									\
})

u64 now_ns(void);
void sleep_ms(unsigned int ms);
pid_t must_fork(void);
void sort_numbers(u64 *numbers, size_t count);

/* These strings last until several dozen more have been made. */
__printf(1, 2) char *text(const char *fmt, ...);
char *file_text(const char *path);

u64 to_number(const char *digits);
void file_write(const char *path, const char *value);
int kernel_log_count(const char *needle, u64 since_ns);

static inline bool same(const char *a, const char *b)
{
	return !strcmp(a, b);
}

static inline u64 distance(u64 a, u64 b)
{
	return a > b ? a - b : b - a;
}

#endif
