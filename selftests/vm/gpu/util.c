// SPDX-License-Identifier: GPL-2.0
/* Messages, allocation and parsing. */
#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util.h"

#ifndef EXIT_TROUBLE
#define EXIT_TROUBLE	2
#endif

static void __printf(1, 0) vreport(const char *fmt, va_list args)
{
	char text[512];

	/* Write the line in one piece, because QEMU shares the stream. */
	vsnprintf(text, sizeof(text), fmt, args);
	fprintf(stderr, "emulated-gpu: %s\n", text);
}

void report(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vreport(fmt, args);
	va_end(args);
}

void die(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vreport(fmt, args);
	va_end(args);
	exit(EXIT_TROUBLE);
}

void *zalloc(size_t size)
{
	void *p = calloc(1, size);

	if (!p)
		die("out of memory");
	return p;
}

/* sprintf() into a new allocation. */
/* Make room for one more element after the @count that @array has. */
void *grow(void *array, size_t count, size_t size)
{
	/* The room doubles whenever the count reaches a power of two. */
	if (count & (count - 1))
		return array;
	array = reallocarray(array, 2 * count ?: 1, size);
	if (!array)
		die("out of memory");
	return array;
}

char *format(const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	if (vasprintf(&text, fmt, args) < 0)
		die("out of memory");
	va_end(args);
	return text;
}

/* Decimal, or hexadecimal after 0x; no sign and nothing left over. */
bool parse_u64(const char *text, u64 *value)
{
	char *end;

	if (!isdigit((unsigned char)*text))
		return false;
	errno = 0;
	*value = strtoull(text, &end, strncmp(text, "0x", 2) ? 10 : 16);
	return !errno && !*end;
}

/* The position of @name among @names, which may have gaps; or -1. */
int find_name(const char *const *names, int count, const char *name)
{
	for (int i = 0; i < count; i++)
		if (names[i] && !strcmp(names[i], name))
			return i;
	return -1;
}
