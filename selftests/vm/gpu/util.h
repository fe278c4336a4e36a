/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's vocabulary, and a few helpers that know nothing about GPUs. */
#ifndef UTIL_H
#define UTIL_H

#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;

#define ARRAY_SIZE(a)	(sizeof(a) / sizeof(*(a)))
#define BIT(n)		(1ULL << (n))
#define LOW_BITS(n)	(BIT(n) - 1)
#define __printf(a, b)	__attribute((format(printf, a, b)))
#define __noreturn	__attribute((noreturn))

#define NSEC_PER_USEC	1000ULL
#define NSEC_PER_MSEC	1000000ULL

static inline u64 dword_pair(const u32 *p)
{
	return p[0] | (u64)p[1] << 32;
}

static inline u64 min_u64(u64 a, u64 b)
{
	return a < b ? a : b;
}

static inline u64 max_u64(u64 a, u64 b)
{
	return a > b ? a : b;
}

void __printf(1, 2) report(const char *fmt, ...);
void __noreturn __printf(1, 2) die(const char *fmt, ...);
void *zalloc(size_t size);
void *grow(void *array, size_t count, size_t size);
__printf(1, 2) char *format(const char *fmt, ...);
bool parse_u64(const char *text, u64 *value);
int find_name(const char *const *names, int count, const char *name);

#endif
