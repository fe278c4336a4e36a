// SPDX-License-Identifier: GPL-2.0
/* Start QEMU, and serve its GPUs and the control channel until it exits. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "machine.h"

#define EXIT_SIGNAL_BASE	128	/* as in the shell */

/* The control line that is being received. The UART sends it a byte at a time. */
struct line {
	char text[CONTROL_LINE_MAX];
	size_t length;
	bool too_long;
};

static u64 monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 * NSEC_PER_MSEC + now.tv_nsec;
}

/* Returns our end of a socket pair, and in @theirs the end for QEMU to inherit. */
static int open_channel(int *theirs)
{
	int pair[2];

	if (socketpair(AF_UNIX, SOCK_STREAM, 0, pair) || fcntl(pair[0], F_SETFD, FD_CLOEXEC))
		die("cannot create a socket pair: %s", strerror(errno));
	*theirs = pair[1];
	return pair[0];
}

/* @fds holds a socket for each GPU, then the control channel's. */
static void __noreturn exec_qemu(const struct machine *machine, char **command, int words,
				 const int *fds)
{
	char **argv = zalloc((words + 2 * machine->count + 7) * sizeof(*argv));
	int vfct = tables_open_vfct(machine->gpus, machine->count, FIRST_SLOT);

	memcpy(argv, command, words * sizeof(*argv));
	for (int i = 0; i < machine->count; i++) {
		argv[words++] = "-device";
		argv[words++] = machine->transport->device(fds[i], FIRST_SLOT + i);
	}
	argv[words++] = "-acpitable";
	argv[words++] = format("sig=VFCT,data=/proc/self/fd/%d", vfct);
	argv[words++] = "-chardev";
	argv[words++] = format("socket,id=gpu-control,fd=%d", fds[machine->count]);
	argv[words++] = "-device";
	argv[words++] = "isa-serial,chardev=gpu-control,index=1";
	execvp(argv[0], argv);
	die("cannot run %s: %s", argv[0], strerror(errno));
}

static pid_t start_qemu(const struct machine *machine, char **command, int words,
			struct pollfd *channels)
{
	pid_t parent = getpid(), child;
	int theirs[MAX_GPUS + 1];

	for (int i = 0; i <= machine->count; i++)
		channels[i] = (struct pollfd){ .fd = open_channel(&theirs[i]), .events = POLLIN };

	child = fork();
	if (child < 0)
		die("cannot fork: %s", strerror(errno));
	if (!child) {
		if (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent)
			die("cannot tie QEMU's life to ours");
		exec_qemu(machine, command, words, theirs);
	}
	for (int i = 0; i <= machine->count; i++)
		close(theirs[i]);
	return child;
}

static bool answer_line(const struct machine *machine, int socket, struct line *line)
{
	char reply[CONTROL_LINE_MAX] = "error line too long";
	size_t length;

	if (!line->too_long)
		control_execute(machine->gpus, machine->count, line->text, reply);
	memset(line, 0, sizeof(*line));
	length = strlen(reply);
	reply[length] = '\n';
	return message_send(socket, reply, length + 1, -1);
}

static bool serve_control(const struct machine *machine, int socket, struct line *line)
{
	char bytes[CONTROL_LINE_MAX];
	ssize_t count = read(socket, bytes, sizeof(bytes));

	for (ssize_t i = 0; i < count; i++) {
		if (bytes[i] == '\n') {
			if (!answer_line(machine, socket, line))
				return false;
		} else if (line->length < sizeof(line->text) - 1) {
			line->text[line->length++] = bytes[i];
		} else {
			line->too_long = true;
		}
	}
	return count > 0;
}

/* Returns when QEMU has closed every channel. */
static void serve(const struct machine *machine, struct pollfd *channels)
{
	u64 power_on = monotonic_ns(), last_tick = 0;
	int open_channels = machine->count + 1;
	struct line line = {};

	while (open_channels) {
		u64 now;

		if (poll(channels, machine->count + 1, TICK_MS) < 0)
			die("poll failed: %s", strerror(errno));
		now = monotonic_ns() - power_on;
		for (int i = 0; i < machine->count; i++)
			schedule_advance(machine->gpus[i], now);

		for (int i = 0; i <= machine->count; i++) {
			int fd = channels[i].fd;

			if (!channels[i].revents)
				continue;
			if (i < machine->count ? machine->transport->serve(machine->gpus[i], fd) :
						 serve_control(machine, fd, &line))
				continue;
			close(fd);
			channels[i].fd = -1;
			open_channels--;
		}

		if (now - last_tick >= TICK_MS * NSEC_PER_MSEC) {
			last_tick = now;
			for (int i = 0; i < machine->count; i++)
				perfmon_tick(machine->gpus[i]);
		}
	}
}

/* Returns the exit status: QEMU's if it failed, else whether a violation went unseen. */
int machine_run(const struct machine *machine, char **command, int words)
{
	struct pollfd channels[MAX_GPUS + 1];
	pid_t qemu = start_qemu(machine, command, words, channels);
	int status, result = EXIT_SUCCESS;

	serve(machine, channels);
	if (waitpid(qemu, &status, 0) < 0)
		die("cannot wait for QEMU: %s", strerror(errno));

	for (int i = 0; i < machine->count; i++) {
		struct gpu *gpu = machine->gpus[i];

		perfmon_expect_broadcast(gpu, "at exit");
		if (!gpu->violations)
			continue;
		report("%s: %llu violation(s) never collected, the first: %s", gpu->address,
		       gpu->violations, gpu->first_violation);
		result = EXIT_FAILURE;
	}
	if (WIFSIGNALED(status)) {
		report("QEMU died: %s", strsignal(WTERMSIG(status)));
		return EXIT_SIGNAL_BASE + WTERMSIG(status);
	}
	return WEXITSTATUS(status) ?: result;
}
