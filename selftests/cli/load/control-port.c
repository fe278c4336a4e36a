// SPDX-License-Identifier: GPL-2.0
/*
 * Take QEMU's place under emulated-gpu, and join the control channel to a terminal,
 * as the guest's serial port does.  LINK then names that terminal.
 *
 *	emulated-gpu --gpu CHIP -- control-port LINK
 */
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

static int find_channel(int argc, char **argv)
{
	for (int i = 1; i < argc - 1; i++)
		if (!strcmp(argv[i], "-chardev") && strstr(argv[i + 1], "fd="))
			return atoi(strstr(argv[i + 1], "fd=") + strlen("fd="));
	errx(2, "usage: emulated-gpu --gpu CHIP -- control-port LINK");
}

static int open_terminal(const char *link)
{
	int near = posix_openpt(O_RDWR | O_NOCTTY), far;
	struct termios settings;

	if (near < 0 || unlockpt(near))
		err(1, "cannot make a terminal");
	/* Held open, the far end keeps its settings and does not hang up between users. */
	far = open(ptsname(near), O_RDWR | O_NOCTTY);
	if (far < 0 || tcgetattr(far, &settings))
		err(1, "%s", ptsname(near));
	cfmakeraw(&settings);
	if (tcsetattr(far, TCSANOW, &settings) || fchmod(far, 0666) || symlink(ptsname(near), link))
		err(1, "%s", link);
	return near;
}

int main(int argc, char **argv)
{
	struct pollfd ends[2] = { { find_channel(argc, argv), POLLIN }, { -1, POLLIN } };
	char text[256];

	ends[1].fd = open_terminal(argv[1]);
	while (poll(ends, 2, -1) > 0) {
		int from = !ends[0].revents;
		ssize_t size = read(ends[from].fd, text, sizeof(text));

		if (size <= 0 || write(ends[!from].fd, text, size) != size)
			break;
	}
	return 0;
}
