// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "control.h"
#include "process.h"

/* With both ends open, we neither wait for the other side nor see it leave. */
static int open_fifo(const char *path, int mode)
{
	struct stat st;
	int fd;

	if (stat(path, &st) || !S_ISFIFO(st.st_mode))
		die_usage("--control: '%.160s' is not a FIFO; make it with mkfifo", path);
	fd = open_as_user(path, O_RDWR | O_NONBLOCK);
	if (fd < 0)
		die("--control: cannot open %.160s: %m", path);
	return fd;
}

/* @mode is O_RDONLY or O_WRONLY. */
static int open_number(const char *text, int mode)
{
	int fd = parse_number("--control fd:", text, 0, INT_MAX), flags = fcntl(fd, F_GETFL);

	if (flags < 0)
		die_usage("--control: descriptor %d is not open; sudo closes them, so use fifo:",
			  fd);
	if ((flags & O_ACCMODE) != O_RDWR && (flags & O_ACCMODE) != mode)
		die_usage("--control: descriptor %d is not open for %s; give fd:CONTROL,ACK",
			  fd, mode == O_RDONLY ? "reading" : "writing");
	return fd;
}

/* @spec is fifo:CONTROL[,ACK], fd:CONTROL[,ACK] or NULL. */
void control_open(struct control *control, const char *spec)
{
	int (*open_end)(const char *text, int mode);
	char *ends, *comma;

	*control = (struct control){ .fd = -1, .ack_fd = -1 };
	if (!spec)
		return;
	if (starts_with(spec, "fifo:"))
		open_end = open_fifo;
	else if (starts_with(spec, "fd:"))
		open_end = open_number;
	else
		die_usage("--control takes fifo:CONTROL[,ACK] or fd:CONTROL[,ACK]");

	ends = alloc_or_die(strdup(strchr(spec, ':') + 1));
	comma = strchr(ends, ',');
	if (comma)
		*comma = '\0';
	control->fd = open_end(ends, O_RDONLY);
	if (comma)
		control->ack_fd = open_end(comma + 1, O_WRONLY);
	free(ends);
}

static enum control_command end_line(struct control *control)
{
	const char *line = control->line;

	control->line[control->length] = '\0';
	control->length = 0;
	if (!strcmp(line, "enable"))
		return CONTROL_ENABLE;
	if (!strcmp(line, "disable"))
		return CONTROL_DISABLE;
	if (!strcmp(line, "ping"))
		return CONTROL_PING;
	if (*line)
		complain("--control: ignoring '%s'; send enable, disable or ping", line);
	return CONTROL_NONE;
}

/* Take at most one line, without waiting.  As in perf, a lull ends a command too. */
enum control_command control_next(struct control *control)
{
	struct pollfd input = { .fd = control->fd, .events = POLLIN };
	char c;

	while (control->length < sizeof(control->line) - 1 && poll(&input, 1, 0) > 0) {
		if (read(control->fd, &c, 1) != 1) {
			control->fd = -1;
			break;
		}
		if (c == '\n' || !c)
			break;
		control->line[control->length++] = c;
	}
	return end_line(control);
}

/*
 * perf sends the string's terminator too, and its clients expect five bytes.  To
 * wait for one that does not read them would stop the passes, and Ctrl-C.
 */
void control_ack(struct control *control)
{
	struct pollfd output = { .fd = control->ack_fd, .events = POLLOUT };
	static const char ack[] = "ack\n";
	bool failed;

	if (control->ack_fd < 0)
		return;
	failed = poll(&output, 1, 0) <= 0 || write(control->ack_fd, ack, sizeof(ack)) < 0;
	if (failed && !control->ack_failed)
		complain("--control: cannot acknowledge; nothing is reading ACK");
	control->ack_failed = failed;
}
