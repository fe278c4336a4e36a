// SPDX-License-Identifier: GPL-2.0
/*
 * load_failing MODULE N
 *
 * Load a module while the kernel's fault injection fails the Nth allocation.
 * The exit status says whether there were that many.  Unlike insmod, this tries once.
 */
#include <fcntl.h>
#include <sys/syscall.h>

#include "lib/util.h"

#define FAIL_NTH	"/proc/thread-self/fail-nth"

int main(int argc, char **argv)
{
	int fd = argc == 3 ? open(argv[1], O_RDONLY) : -1;

	if (fd < 0)
		errx(2, "usage: load_failing MODULE N");
	file_write(FAIL_NTH, argv[2]);
	if (syscall(SYS_finit_module, fd, "", 0))
		warn("loading");
	return to_number(file_text(FAIL_NTH)) != 0;
}
