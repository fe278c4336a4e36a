// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "control.h"
#include "process.h"

#define BLANKS		" \t\r"
#define MAX_COMPLAINTS	10
#define ACK_WAIT_NS	(200 * NSEC_PER_MSEC)

/* perf sends the string's terminator too, and its clients expect five bytes. */
static const char ack[] = "ack\n";

static const struct {
	const char *word;
	bool takes_name;
} commands[] = {
	[CONTROL_ENABLE] = { "enable" },
	[CONTROL_DISABLE] = { "disable" },
	[CONTROL_PING] = { "ping" },
	[CONTROL_BEGIN] = { "begin", true },
	[CONTROL_END] = { "end", true },
	[CONTROL_FRAME] = { "frame" },
};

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

static bool is_readable(int fd)
{
	return poll(&(struct pollfd){ fd, POLLIN }, 1, 0) > 0;
}

/* Either end of a pipe can tell.  A client that reads lines leaves the terminator behind. */
static bool ack_is_unread(const struct control *control)
{
	struct stat st;
	int count;

	return !fstat(control->ack_fd, &st) && S_ISFIFO(st.st_mode) &&
	       !ioctl(control->ack_fd, FIONREAD, &count) && count >= (int)sizeof(ack);
}

bool control_has_input(const struct control *control)
{
	return is_readable(control->fd);
}

/* The command that @line begins with.  @name receives what follows its word. */
static enum control_command parse(const char *line, const char **name)
{
	size_t length = strcspn(line, BLANKS);

	*name = line + length + strspn(line + length, BLANKS);
	for (int i = CONTROL_NONE + 1; i < ARRAY_SIZE(commands); i++)
		if (length == strlen(commands[i].word) && starts_with(line, commands[i].word) &&
		    (commands[i].takes_name || !**name))
			return i;
	return CONTROL_NONE;
}

/* In perf a lull ends a command, as a newline does.  But a line may also come in pieces. */
static bool may_go_on(const char *line)
{
	const char *name;
	enum control_command command = parse(line, &name);

	if (command)
		return commands[command].takes_name;
	for (int i = CONTROL_NONE + 1; i < ARRAY_SIZE(commands); i++)
		if (starts_with(commands[i].word, line))
			return true;
	return false;
}

static enum control_command end_line(struct control *control)
{
	char *line = control->line;
	enum control_command command;
	const char *name;

	/* A line that was cut short keeps its length, so that its name is seen to be too long. */
	if (control->length < sizeof(control->line) - 1)
		while (control->length && strchr(BLANKS, line[control->length - 1]))
			line[--control->length] = '\0';
	command = parse(line, &name);
	format_to(control->name, sizeof(control->name), "%s", name);
	if (command)
		control->unawaited = control->ack_fd < 0 ||
				     (!control->was_queued && ack_is_unread(control));
	else if (*line && ++control->nr_ignored <= MAX_COMPLAINTS)
		complain("--control: ignoring '%.63s'; send %s%s", line,
			 "enable, disable, ping, begin NAME, end or frame",
			 control->nr_ignored == MAX_COMPLAINTS ? " (the last such warning)" : "");
	*line = '\0';
	control->length = 0;
	return command;
}

/* Take at most one line, without waiting. */
enum control_command control_next(struct control *control)
{
	char c;

	/* A line with no end must not hold up the caller. */
	for (int i = 0; i < CONTROL_LINE_SIZE; i++) {
		if (!control_has_input(control))
			return may_go_on(control->line) ? CONTROL_NONE : end_line(control);
		if (read(control->fd, &c, 1) != 1) {
			control->fd = -1;
			return end_line(control);
		}
		if (c == '\n' || !c)
			return end_line(control);
		if (control->length < sizeof(control->line) - 1 &&
		    (control->length || !strchr(BLANKS, c))) {
			control->line[control->length++] = c;
			control->line[control->length] = '\0';
		}
	}
	return CONTROL_NONE;
}

/* To wait for a client that does not read its answers would stop the passes, and Ctrl-C. */
void control_ack(struct control *control)
{
	struct pollfd output = { .fd = control->ack_fd, .events = POLLOUT };
	bool failed;

	if (control->ack_fd < 0)
		return;
	control->was_queued = control_has_input(control);
	failed = poll(&output, 1, 0) <= 0 || write(control->ack_fd, ack, sizeof(ack)) < 0;
	if (failed && !control->ack_failed)
		complain("--control: cannot acknowledge; nothing is reading ACK");
	control->ack_failed = failed;
}

/*
 * The command has ended, and will be run again.  Its next run must not take the rest of a line
 * for the start of its own, nor an old acknowledgment for a new one.
 */
void control_forget(struct control *control)
{
	u64 deadline = now_ns() + ACK_WAIT_NS;
	char old[CONTROL_LINE_SIZE];

	*control->line = '\0';
	control->length = 0;
	/* The sender may be a server that outlasts the command, and is about to read its answer. */
	while (ack_is_unread(control) && now_ns() < deadline)
		poll(NULL, 0, 1);
	while (ack_is_unread(control) && read(control->ack_fd, old, sizeof(old)) > 0)
		;
}
