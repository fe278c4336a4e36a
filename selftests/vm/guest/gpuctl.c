// SPDX-License-Identifier: GPL-2.0
/*
 * Send one command to an emulated GPU and print the value in its answer.
 * Documentation/developer/emulated-gpu.rst lists the commands.
 */
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <termios.h>
#include <unistd.h>

#define DEFAULT_PORT		"/dev/ttyS1"
#define FIRST_GPU		"-"
#define ANSWER_TIMEOUT_MS	30000
#define LINE_SIZE		1024

static void bad_arguments(void)
{
	errx(2, "usage: gpuctl [-g PCI_ADDRESS] COMMAND [ARGUMENT...]");
}

static void append(char *line, const char *word, char separator)
{
	size_t used = strlen(line), room = LINE_SIZE - used;

	if (strchr(word, '\n'))
		errx(2, "a command must be one line");
	if ((size_t)snprintf(line + used, room, "%s%c", word, separator) >= room)
		errx(2, "the command is too long");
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

int main(int argc, char **argv)
{
	const char *path = getenv("GL2_EMULATOR") ?: DEFAULT_PORT;
	const char *gpu = FIRST_GPU;
	char line[LINE_SIZE] = "";
	int option, fd;

	while ((option = getopt(argc, argv, "+g:")) != -1) {
		if (option != 'g')
			bad_arguments();
		gpu = optarg;
	}
	if (optind == argc)
		bad_arguments();

	append(line, gpu, ' ');
	for (int i = optind; i < argc; i++)
		append(line, argv[i], i == argc - 1 ? '\n' : ' ');

	fd = open(path, O_RDWR | O_NOCTTY);
	if (fd < 0 || flock(fd, LOCK_EX))
		err(1, "%s", path);
	/* A caller that was killed may have left its answer unread. */
	tcflush(fd, TCIFLUSH);
	if (dprintf(fd, "%s", line) < 0)
		err(1, "%s", path);
	read_answer(fd, line);

	if (!strncmp(line, "ok ", strlen("ok ")))
		puts(line + strlen("ok "));
	else if (strcmp(line, "ok"))
		errx(1, "%s", line);
	return 0;
}
