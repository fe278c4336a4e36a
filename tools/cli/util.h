/* SPDX-License-Identifier: GPL-2.0 */
/* Helpers that know nothing about GPUs. */
#ifndef UTIL_H
#define UTIL_H

#include <dirent.h>
#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

typedef __u32 u32;
typedef __u64 u64;

#define ARRAY_SIZE(a)	((int)(sizeof(a) / sizeof(*(a))))
#define BIT(n)		(1ULL << (n))
#define __printf(a, b)	__attribute((format(printf, a, b)))
#define __noreturn	__attribute((noreturn))

#define MSEC_PER_SEC	1000
#define NSEC_PER_MSEC	1000000ULL
#define NSEC_PER_SEC	1000000000ULL
#define NEVER		(~0ULL)

/* The longest time that an option takes: a day. */
#define MAX_MS		(24 * 60 * 60 * 1000)

#define EXIT_USAGE	2

/* Room for a message of one line. */
#define TEXT_MAX	256
/* Room for a word, such as a PCI address. */
#define WORD_MAX	24

static inline u64 min_u64(u64 a, u64 b)
{
	return a < b ? a : b;
}

static inline u64 max_u64(u64 a, u64 b)
{
	return a > b ? a : b;
}

static inline bool starts_with(const char *text, const char *prefix)
{
	return !__builtin_strncmp(text, prefix, __builtin_strlen(prefix));
}

static inline bool ends_with(const char *text, const char *suffix)
{
	size_t length = __builtin_strlen(text), tail = __builtin_strlen(suffix);

	return length >= tail && starts_with(text + length - tail, suffix);
}

/* A function for die() to call first, or NULL. */
extern void (*before_dying)(void);

void __printf(1, 2) complain(const char *fmt, ...);
void __printf(1, 2) __noreturn die(const char *fmt, ...);
void __printf(1, 2) __noreturn die_usage(const char *fmt, ...);

void *alloc_or_die(void *allocation);
void *grow_array(void *array, int count, size_t size);
DIR *open_directory(int dir, const char *path);
void __printf(3, 4) format_to(char *buf, size_t size, const char *fmt, ...);
void __printf(3, 4) append_to(char *buf, size_t size, const char *fmt, ...);
__printf(1, 2) char *new_text(const char *fmt, ...);
bool __printf(3, 4) read_line(char *buf, size_t size, const char *path_fmt, ...);
long __printf(2, 3) read_number(long fallback, const char *path_fmt, ...);
bool __printf(1, 2) exists(const char *path_fmt, ...);
void make_printable(char *text);
int wrap_length(const char *text, int room);
void flush_or_die(FILE *file, const char *name);

long parse_number(const char *option, const char *text, long min, long max);

u64 now_ns(void);
int timeout_until(u64 deadline);

#endif
