/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What every file of the library uses. */
#ifndef BASE_H
#define BASE_H

#include <amdgpu-gl2-private.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "kernel.h"

/* The first block of @mask after @block, or -1. */
static inline int next_block(u64 mask, int block)
{
	return __builtin_ffsll(block < 0 ? mask : mask & ~1ULL << block) - 1;
}

#define for_each_block(block, mask) \
	for (int block = next_block(mask, -1); (block) >= 0; (block) = next_block(mask, block))

static inline bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

/* Has the caller left an array of reserved members alone? */
#define is_unused(reserved)	(!memcmp(reserved, (typeof(reserved)){}, sizeof(reserved)))

/* Names are ASCII, whatever the caller's locale.  In a Turkish one, tolower('I') is not 'i'. */
static inline char to_lower(char c)
{
	return c >= 'A' && c <= 'Z' ? c + 'a' - 'A' : c;
}

static inline void lower_case(char *text)
{
	for (; *text; text++)
		*text = to_lower(*text);
}

/* As strncasecmp() and strcasecmp() in the C locale. */
static inline int compare_prefixes(const char *a, const char *b, size_t length)
{
	for (; length && *a && to_lower(*a) == to_lower(*b); length--)
		a++, b++;
	return length ? to_lower(*a) - to_lower(*b) : 0;
}

static inline int compare_names(const char *a, const char *b)
{
	return compare_prefixes(a, b, -1);
}

/* Like snprintf(), but returns whether all of the text had room. */
static inline bool __printf(3, 4) format_to(char *buf, size_t size, const char *fmt, ...)
{
	va_list args;
	int length;

	va_start(args, fmt);
	length = vsnprintf(buf, size, fmt, args);
	va_end(args);
	return length < size;
}

#endif
