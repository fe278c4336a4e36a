// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <termios.h>
#include <unistd.h>

#include "port.h"

#define DEFAULT_PORT		"/dev/ttyS1"
#define ANSWER_TIMEOUT_MS	30000

/* Append @words, which end with NULL. */
void join_words(char line[LINE_SIZE], char *const *words)
{
	for (; *words; words++) {
		size_t used = strlen(line), room = LINE_SIZE - used;

		if ((size_t)snprintf(line + used, room, "%s%s", used ? " " : "", *words) >= room)
			errx(2, "the command is too long");
	}
}

static void read_answer(int fd, char *line)
{
	struct pollfd port = { .fd = fd, .events = POLLIN };
	size_t used = 0;

	do {
		ssize_t got;

		if (used == LINE_SIZE)
			errx(1, "the answer is too long");
		if (poll(&port, 1, ANSWER_TIMEOUT_MS) != 1)
			errx(1, "the emulated GPU does not answer");
		got = read(fd, line + used, LINE_SIZE - used);
		if (got <= 0)
			err(1, "cannot read the answer");
		used += got;
	} while (line[used - 1] != '\n');
	line[used - 1] = '\0';
}

/* Returns the value in the answer, which may be empty, until the next call. */
const char *port_ask(const char *gpu, const char *fmt, ...)
{
	const char *path = getenv("GL2_EMULATOR") ?: DEFAULT_PORT;
	static char line[LINE_SIZE];
	va_list args;
	int fd;

	va_start(args, fmt);
	vsnprintf(line, sizeof(line), fmt, args);
	va_end(args);
	if (strchr(gpu, '\n') || strchr(line, '\n'))
		errx(2, "a command must be one line");

	fd = open(path, O_RDWR | O_NOCTTY);
	if (fd < 0 || flock(fd, LOCK_EX))
		err(1, "%s", path);
	/* A caller that was killed may have left its answer unread. */
	tcflush(fd, TCIFLUSH);
	if (dprintf(fd, "%s %s\n", gpu, line) < 0)
		err(1, "%s", path);
	read_answer(fd, line);
	close(fd);

	if (!strcmp(line, "ok"))
		return "";
	if (strncmp(line, "ok ", strlen("ok ")))
		errx(1, "%s", line);
	return line + strlen("ok ");
}
