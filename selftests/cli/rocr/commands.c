// SPDX-License-Identifier: GPL-2.0
/*
 * What a test can have rocr-standin do.  It prints "ready" before it reads each line:
 *
 *   file DELTA OFFSET SIZE PATH   list that part of a file, or with size 0 all of it
 *   memory DELTA SIZE PATH        list a copy in memory, as having that size unless it is 0
 *   uri DELTA TEXT                list anything
 *   repeat COUNT                  list the last URI again, at further addresses
 *   unload                        remove the entry that was listed last
 *   next ADDRESS                  make that entry lead there, or with 0 to itself
 *   map PATH                      map a file, as the dynamic linker would
 *   log TEXT                      add a line to RADV's log; "log" alone closes it
 *   user ID, chroot PATH, exec    make those system calls; exec runs rocr-standin again
 */
#include <err.h>
#include <fcntl.h>
#include <grp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime.h"
#include "standin.h"

#define REPEAT_STRIDE	0x100000

static struct link_map *last;
static FILE *radv_log;

char *read_file(const char *path, size_t *size)
{
	int fd = open(path, O_RDONLY);
	struct stat st;
	char *image;

	if (fd < 0 || fstat(fd, &st))
		err(1, "%s", path);
	*size = st.st_size;
	image = malloc(*size);
	if (read(fd, image, *size) != st.st_size)
		err(1, "%s", path);
	close(fd);
	return image;
}

static unsigned long take_number(char **text)
{
	unsigned long number = strtoul(*text, text, 0);

	*text += **text == ' ';
	return number;
}

static void list(const char *kind, char *rest)
{
	unsigned long delta = take_number(&rest), offset, size;
	size_t real_size;
	char *image;

	if (!strcmp(kind, "file")) {
		offset = take_number(&rest);
		size = take_number(&rest);
		last = runtime_list_file(delta, rest, offset, size);
	} else if (!strcmp(kind, "memory")) {
		size = take_number(&rest);
		image = read_file(rest, &real_size);
		last = runtime_list_memory(delta, image, size ?: real_size);
	} else if (!strcmp(kind, "uri")) {
		last = runtime_list(delta, rest);
	} else {
		errx(2, "there is no command '%s'", kind);
	}
}

/* RADV opens the log in this way for each instance of Vulkan. */
static int write_log(const char *line)
{
	int result;

	radv_log = radv_log ?: fopen("/tmp/radv_pso_history.log", "w");
	if (!radv_log)
		return -1;
	if (line)
		return fprintf(radv_log, "%s\n", line) < 0 || fflush(radv_log);
	result = fclose(radv_log);
	radv_log = NULL;
	return result;
}

static int become(uid_t id)
{
	return setgroups(0, NULL) || setgid(id) || setuid(id);
}

static int obey(const char *command, char *rest)
{
	if (!strcmp(command, "map"))
		return mmap(NULL, 1, PROT_READ, MAP_PRIVATE, open(rest, O_RDONLY), 0) == MAP_FAILED;
	if (!strcmp(command, "log"))
		return write_log(rest);
	if (!strcmp(command, "user"))
		return become(take_number(&rest));
	if (!strcmp(command, "chroot"))
		return chroot(rest);
	if (!strcmp(command, "exec"))
		return execl("/proc/self/exe", "rocr-standin", NULL);

	if (!strcmp(command, "repeat"))
		for (unsigned long n = take_number(&rest); n; n--)
			last = runtime_list(last->l_addr + REPEAT_STRIDE, last->l_name);
	else if (!strcmp(command, "unload"))
		runtime_unlist(last);
	else if (!strcmp(command, "next"))
		last->l_next = (struct link_map *)take_number(&rest) ?: last;
	else
		list(command, rest);
	return 0;
}

void obey_commands(void)
{
	char *line = NULL, *rest;
	size_t room = 0;

	for (puts("ready"); getline(&line, &room, stdin) > 0; puts("ready")) {
		line[strcspn(line, "\n")] = '\0';
		rest = line;
		strsep(&rest, " ");
		if (obey(line, rest))
			err(1, "%s", line);
	}
}
