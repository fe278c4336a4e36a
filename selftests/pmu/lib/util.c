// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <stdarg.h>
#include <time.h>

#include "util.h"

#define TEXT_SIZE	512
#define TEXTS		64

u64 now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

void sleep_ms(unsigned int ms)
{
	usleep(ms * 1000);
}

/* The -1 of a failed fork() would mean every process to kill(). */
pid_t must_fork(void)
{
	pid_t pid = fork();

	if (pid < 0)
		err(1, "fork");
	return pid;
}

static int compare(const void *a, const void *b)
{
	return (*(const u64 *)a > *(const u64 *)b) - (*(const u64 *)a < *(const u64 *)b);
}

void sort_numbers(u64 *numbers, size_t count)
{
	qsort(numbers, count, sizeof(*numbers), compare);
}

static char *next_text(void)
{
	static __thread char texts[TEXTS][TEXT_SIZE];
	static __thread unsigned int next;

	return texts[next++ % TEXTS];
}

char *text(const char *fmt, ...)
{
	char *result = next_text();
	va_list args;

	va_start(args, fmt);
	if (vsnprintf(result, TEXT_SIZE, fmt, args) >= TEXT_SIZE)
		errx(1, "too long: %s", result);
	va_end(args);
	return result;
}

/* The first line of a file. */
char *file_text(const char *path)
{
	char *result = next_text();
	int fd = open(path, O_RDONLY);
	ssize_t size = fd < 0 ? -1 : read(fd, result, TEXT_SIZE - 1);

	if (size < 0)
		err(1, "%s", path);
	close(fd);
	result[size] = '\0';
	result[strcspn(result, "\n")] = '\0';
	return result;
}

u64 to_number(const char *digits)
{
	char *end;
	u64 value;

	errno = 0;
	value = strtoull(digits, &end, 0);
	if (errno || end == digits || *end)
		errx(1, "'%s' is not a number", digits);
	return value;
}

void file_write(const char *path, const char *value)
{
	int fd = open(path, O_WRONLY | O_TRUNC);

	/* Some of the kernel's files take one word at a time. */
	for (ssize_t size; *value; value += size) {
		size = fd < 0 ? -1 : write(fd, value, strlen(value));
		if (size <= 0)
			err(1, "writing '%s' to %s", value, path);
	}
	close(fd);
}

/* The kernel's log lines with this text, from about that time of now_ns() on. */
int kernel_log_count(const char *needle, u64 since_ns)
{
	int fd = open("/dev/kmsg", O_RDWR | O_NONBLOCK), count = 0;
	const char *mark = "<7>selftest: what time is it?\n";
	u64 stamps[256], us = 0, age_us = (now_ns() - since_ns) / 1000;
	unsigned int found = 0;
	char record[2048];
	ssize_t size;

	/* The log has a clock of its own, which our line shows. */
	if (fd < 0 || write(fd, mark, strlen(mark)) < 0)
		err(1, "/dev/kmsg");
	while ((size = read(fd, record, sizeof(record) - 1)) > 0 || errno == EPIPE) {
		record[size > 0 ? size : 0] = '\0';
		if (sscanf(record, "%*u,%*u,%llu", &us) == 1 && strstr(record, needle))
			stamps[found++ % ARRAY_SIZE(stamps)] = us;
	}
	close(fd);

	for (unsigned int i = 0; i < found && i < ARRAY_SIZE(stamps); i++)
		count += us - stamps[i] <= age_us;
	return count;
}
