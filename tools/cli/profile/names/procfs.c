// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "procfs.h"
#include "radv.h"

#define MAX_DESCRIPTORS	16384

static FILE *open_stream(int dir, const char *name)
{
	int fd = openat(dir, name, O_RDONLY | O_CLOEXEC);

	return fd < 0 ? NULL : alloc_or_die(fdopen(fd, "r"));
}

static void parse_groups(const char *text, struct rights *rights)
{
	int length;

	while (rights->nr_groups < MAX_GROUPS &&
	       sscanf(text, "%u%n", &rights->groups[rights->nr_groups], &length) == 1) {
		rights->nr_groups++;
		text += length;
	}
}

/* The IDs that the process opens files with.  Returns false once it has given up its memory. */
bool procfs_rights(int dir, struct rights *rights)
{
	FILE *status = open_stream(dir, "status");
	char *line = NULL;
	size_t room = 0;
	int found = 0;

	memset(rights, 0, sizeof(*rights));
	if (!status)
		return false;
	while (getline(&line, &room, status) > 0) {
		found += sscanf(line, "Uid: %*u %*u %*u %u", &rights->uid) == 1;
		found += sscanf(line, "Gid: %*u %*u %*u %u", &rights->gid) == 1;
		found += starts_with(line, "VmSize:");
		if (starts_with(line, "Groups:"))
			parse_groups(line + strlen("Groups:"), rights);
	}
	free(line);
	fclose(status);
	return found == 3;
}

void procfs_close_target(const struct target *target)
{
	close(target->mem);
	close(target->maps);
	close(target->root);
}

/* The kernel checks the right to trace at the open.  Returns 0 or an errno. */
int procfs_open_target(int dir, struct target *target)
{
	int error;

	*target = (struct target){ .maps = -1, .root = -1 };
	target->mem = openat(dir, "mem", O_RDONLY | O_CLOEXEC);
	if (target->mem >= 0)
		target->maps = openat(dir, "maps", O_RDONLY | O_CLOEXEC);
	if (target->maps >= 0)
		target->root = openat(dir, "root", O_PATH | O_CLOEXEC);
	if (target->root >= 0 && readlinkat(dir, "cwd", target->cwd, sizeof(target->cwd) - 1) > 0)
		return 0;
	error = errno;
	procfs_close_target(target);
	return error;
}

/* A file with that name is the log wherever /tmp leads.  Returns -1 unless @fd writes to it. */
static long position_of(int dir, const char *fd)
{
	char name[NAME_MAX + sizeof("fdinfo/")], path[PATH_MAX] = "";
	unsigned int flags;
	long position;
	FILE *info;

	format_to(name, sizeof(name), "fd/%s", fd);
	if (readlinkat(dir, name, path, sizeof(path) - 1) < 0 ||
	    !ends_with(path, strrchr(RADV_LOG, '/')))
		return -1;
	format_to(name, sizeof(name), "fdinfo/%s", fd);
	info = open_stream(dir, name);
	if (!info)
		return -1;
	if (fscanf(info, "pos: %ld flags: %o", &position, &flags) != 2 ||
	    (flags & O_ACCMODE) != O_WRONLY)
		position = -1;
	fclose(info);
	return position;
}

/* Each instance of Vulkan opens the log.  The one that has written most is the one at work. */
static long find_log_writer(int dir, struct log_writer *writer)
{
	DIR *fds = open_directory(dir, "fd");
	const struct dirent *entry;
	long furthest = -1;

	*writer->fd = '\0';
	if (!fds)
		return -1;
	for (int i = 0; i < MAX_DESCRIPTORS && (entry = readdir(fds)); i++) {
		long position = position_of(dir, entry->d_name);

		if (position > furthest) {
			furthest = position;
			format_to(writer->fd, sizeof(writer->fd), "%s", entry->d_name);
		}
	}
	closedir(fds);
	return furthest;
}

/* How much of RADV's log the process has written, or -1 if it does not have the log open. */
long procfs_log_position(int dir, struct log_writer *writer)
{
	if (now_ns() < writer->search_at)
		return *writer->fd ? position_of(dir, writer->fd) : -1;
	writer->search_at = now_ns() + SEARCH_NS;
	return find_log_writer(dir, writer);
}
