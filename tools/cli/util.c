// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "util.h"

void (*before_dying)(void);

/* Messages quote what the user typed, which must not break the line or steer the terminal. */
static void __printf(1, 0) vcomplain(const char *fmt, va_list args)
{
	char text[2 * TEXT_MAX];

	vsnprintf(text, sizeof(text), fmt, args);
	for (char *c = text; *c; c++)
		if (iscntrl((unsigned char)*c))
			*c = '?';
	fprintf(stderr, "amdgpu-gl2: %s\n", text);
}

void complain(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vcomplain(fmt, args);
	va_end(args);
}

void die(const char *fmt, ...)
{
	int error = errno;
	va_list args;

	if (before_dying)
		before_dying();
	errno = error;
	va_start(args, fmt);
	vcomplain(fmt, args);
	va_end(args);
	exit(EXIT_FAILURE);
}

void die_usage(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vcomplain(fmt, args);
	va_end(args);
	exit(EXIT_USAGE);
}

void *alloc_or_die(void *allocation)
{
	if (!allocation)
		die("out of memory");
	return allocation;
}

/* Make room for one more in an array of @count elements, which only this function has sized. */
void *grow_array(void *array, int count, size_t size)
{
	if (count & (count - 1))
		return array;
	return alloc_or_die(reallocarray(array, 2 * count ?: 1, size));
}

/* Returns NULL, with errno set.  In /proc, either step fails if the process has just ended. */
DIR *open_directory(int dir, const char *path)
{
	int fd = openat(dir, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	DIR *listing = fd < 0 ? NULL : fdopendir(fd);

	if (fd >= 0 && !listing)
		close(fd);
	return listing;
}

/* Like snprintf(), for text that may be cut short. */
void format_to(char *buf, size_t size, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vsnprintf(buf, size, fmt, args);
	va_end(args);
}

void append_to(char *buf, size_t size, const char *fmt, ...)
{
	size_t used = strlen(buf);
	va_list args;

	va_start(args, fmt);
	vsnprintf(buf + used, size - used, fmt, args);
	va_end(args);
}

/* Like sprintf(), into text of any length for the caller to free(). */
char *new_text(const char *fmt, ...)
{
	va_list args;
	char *text;
	int length;

	va_start(args, fmt);
	length = vasprintf(&text, fmt, args);
	va_end(args);
	return alloc_or_die(length < 0 ? NULL : text);
}

static bool __printf(3, 0) vread_line(char *buf, size_t size, const char *path_fmt, va_list args)
{
	char path[PATH_MAX];
	FILE *file;
	bool ok;

	vsnprintf(path, sizeof(path), path_fmt, args);
	file = fopen(path, "re");
	ok = file && fgets(buf, size, file);
	if (file)
		fclose(file);
	buf[ok ? strcspn(buf, "\n") : 0] = '\0';
	return ok;
}

/* Read a file's first line, without its end.  On failure @buf is empty. */
bool read_line(char *buf, size_t size, const char *path_fmt, ...)
{
	va_list args;
	bool ok;

	va_start(args, path_fmt);
	ok = vread_line(buf, size, path_fmt, args);
	va_end(args);
	return ok;
}

long read_number(long fallback, const char *path_fmt, ...)
{
	char text[32], *end;
	va_list args;
	long number;

	va_start(args, path_fmt);
	vread_line(text, sizeof(text), path_fmt, args);
	va_end(args);
	number = strtol(text, &end, 0);
	return end == text ? fallback : number;
}

bool exists(const char *path_fmt, ...)
{
	char path[PATH_MAX];
	va_list args;

	va_start(args, path_fmt);
	vsnprintf(path, sizeof(path), path_fmt, args);
	va_end(args);
	return !access(path, F_OK);
}

/* Text from outside must not steer a terminal, or be invalid UTF-8 in JSON. */
void make_printable(char *text)
{
	for (; *text; text++)
		if (*text < ' ' || *text > '~')
			*text = '?';
}

/* How much of @text goes on a line of @room columns, breaking between words if possible. */
int wrap_length(const char *text, int room)
{
	const char *space;

	if ((int)strlen(text) <= room)
		return strlen(text);
	space = memrchr(text + 1, ' ', room);
	return space ? space - text : room;
}

void flush_or_die(FILE *file, const char *name)
{
	if (fflush(file) || ferror(file))
		die("cannot write %s: %m", name);
}

long parse_number(const char *option, const char *text, long min, long max)
{
	char *end;
	long number;

	errno = 0;
	number = strtol(text, &end, 10);
	if (end == text || *end || errno || number < min || number > max)
		die_usage("%s takes a whole number from %ld to %ld, not '%.40s'",
			  option, min, max, text);
	return number;
}

u64 now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

/* A timeout for poll() that does not end early. */
int timeout_until(u64 deadline)
{
	u64 now = now_ns();

	return deadline <= now ? 0 : min_u64((deadline - now - 1) / NSEC_PER_MSEC + 1, INT_MAX);
}
