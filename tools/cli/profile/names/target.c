// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "target.h"

#define DELETED		" (deleted)"
#define DELETED_BYTES	(1024 * 1024)

/* Returns how many bytes there are before the first that cannot be read. */
size_t target_read_some(const struct target *target, u64 address, void *buf, size_t size)
{
	ssize_t got = pread(target->mem, buf, size, address);

	return got < 0 ? 0 : got;
}

bool target_read(const struct target *target, u64 address, void *buf, size_t size)
{
	return target_read_some(target, address, buf, size) == size;
}

/* Reading gives an error at a bad address, but the end of the file once the memory is gone. */
bool target_is_stale(const struct target *target)
{
	char byte;

	return !pread(target->mem, &byte, 1, 0);
}

/* Call @fn for each mapping of a file. */
void target_each_mapping(const struct target *target, mapping_fn *fn, void *argument)
{
	FILE *maps = alloc_or_die(fdopen(dup(target->maps), "r"));
	char *line = NULL;
	size_t room = 0;

	rewind(maps);
	while (getline(&line, &room, maps) > 0) {
		char *path = strchr(line, '/');
		u64 start, offset;

		line[strcspn(line, "\n")] = '\0';
		if (path && sscanf(line, "%llx-%*x %*s %llx", &start, &offset) == 2)
			fn(argument, start, offset, path);
	}
	free(line);
	fclose(maps);
}

/**
 * target_open() - open a regular file for reading, under the target's root
 * @target: the process
 * @path: as the process would give it
 * @fd: receives the descriptor
 * @size: receives the file's size
 *
 * Merely opening a device or a FIFO can block or have effects, so the type is checked first.
 *
 * Return: NULL, or why the file cannot be read.
 */
const char *target_open(const struct target *target, const char *path, int *fd, u64 *size)
{
	struct open_how how = {
		.flags = O_PATH,
		.resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS,
	};
	const char *why = "it is not a regular file";
	char name[2 * PATH_MAX];
	struct stat st;
	int found;

	format_to(name, sizeof(name), "%s/%s", *path == '/' ? "" : target->cwd, path);
	found = syscall(SYS_openat2, target->root, name, &how, sizeof(how));
	if (found < 0)
		return strerror(errno);
	if (!fstat(found, &st) && S_ISREG(st.st_mode)) {
		format_to(name, sizeof(name), "/proc/self/fd/%d", found);
		*fd = open(name, O_RDONLY | O_NONBLOCK);
		*size = st.st_size;
		why = *fd < 0 ? strerror(errno) : NULL;
	}
	close(found);
	return why;
}

static void note_deleted(void *deleted, u64 start, u64 offset, const char *path)
{
	if (!offset && ends_with(path, DELETED))
		append_to(deleted, DELETED_BYTES, "%s\n", path);
}

/* Does the target map a file that has since been replaced by the one that @fd has open? */
bool target_has_older_file(struct target *target, int fd)
{
	char link[32], path[PATH_MAX + sizeof("\n" DELETED "\n")] = "\n";

	if (!target->deleted) {
		target->deleted = alloc_or_die(malloc(DELETED_BYTES));
		format_to(target->deleted, DELETED_BYTES, "\n");
		target_each_mapping(target, note_deleted, target->deleted);
	}
	format_to(link, sizeof(link), "/proc/self/fd/%d", fd);
	if (readlink(link, path + 1, PATH_MAX) < 0)
		return false;
	append_to(path, sizeof(path), DELETED "\n");
	return strstr(target->deleted, path);
}

void target_forget_mappings(struct target *target)
{
	free(target->deleted);
	target->deleted = NULL;
}
