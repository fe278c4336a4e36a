// SPDX-License-Identifier: GPL-2.0
/* The kernel's Documentation/gpu/drm-usage-stats.rst describes DRM's fdinfo. */
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "procfs.h"

#define FILE_MAX		4096
#define SKIP_4			"%*s %*s %*s %*s "
/* From the kernel's linux/sched.h and linux/proc_ns.h. */
#define PF_EXITING		0x4
#define PF_FORKNOEXEC		0x40
#define PF_KTHREAD		0x200000
#define FIRST_PID_NAMESPACE	"pid:[4026531836]"

/* On failure @text is empty. */
static void read_text(char text[FILE_MAX], int dir, const char *path)
{
	int fd = openat(dir, path, O_RDONLY | O_CLOEXEC);
	ssize_t length = fd < 0 ? 0 : read(fd, text, FILE_MAX - 1);

	if (fd >= 0)
		close(fd);
	text[length > 0 ? length : 0] = '\0';
}

static void read_link(char text[TEXT_MAX], int dir, const char *path)
{
	ssize_t length = readlinkat(dir, path, text, TEXT_MAX - 1);

	text[length > 0 ? length : 0] = '\0';
}

static void numbers_add(struct numbers *numbers, const char *name)
{
	numbers->of = grow_array(numbers->of, numbers->count, sizeof(int));
	numbers->of[numbers->count++] = atoi(name);
}

static int compare_numbers(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

/* The names in a directory that are numbers, in order.  The caller frees @numbers->of. */
void numbers_list(struct numbers *numbers, int dir, const char *path)
{
	DIR *listing = open_directory(dir, path);

	*numbers = (struct numbers){};
	if (!listing)
		return;
	for (const struct dirent *entry; (entry = readdir(listing));)
		if (isdigit((unsigned char)*entry->d_name))
			numbers_add(numbers, entry->d_name);
	closedir(listing);
	if (numbers->count)
		qsort(numbers->of, numbers->count, sizeof(int), compare_numbers);
}

/* Returns -1 if /proc is missing, or has another namespace's PIDs, as after "unshare --pid". */
int proc_open(void)
{
	char self[TEXT_MAX];

	read_link(self, AT_FDCWD, "/proc/self");
	return atoi(self) == getpid() ? open("/proc", O_PATH | O_CLOEXEC) : -1;
}

bool proc_is_in_namespace(int proc)
{
	char name[TEXT_MAX];

	read_link(name, proc, "self/ns/pid");
	return *name && strcmp(name, FIRST_PID_NAMESPACE);
}

/* Changes whenever a process or a thread starts.  0 if unknown. */
long proc_newest_pid(int proc)
{
	char text[FILE_MAX];

	read_text(text, proc, "loadavg");
	return atol(strrchr(text, ' ') ?: "0");
}

/* top -H and the like show the IDs of threads. */
pid_t proc_process_of(int proc, pid_t thread)
{
	char text[FILE_MAX], path[TEXT_MAX];
	const char *line;

	format_to(path, sizeof(path), "%d/status", thread);
	read_text(text, proc, path);
	line = strstr(text, "\nTgid:");
	return line ? atoi(strchr(line, ':') + 1) : thread;
}

/* A process chooses its own name, which may have brackets and line ends in it. */
bool proc_read_stat(int proc, pid_t pid, struct proc_stat *stat)
{
	char text[FILE_MAX], path[TEXT_MAX], state, *first, *last;
	unsigned int flags;

	format_to(path, sizeof(path), "%d/stat", pid);
	read_text(text, proc, path);
	first = strchr(text, '(');
	last = strrchr(text, ')');
	if (!first || !last ||
	    sscanf(last, ") %c %d " SKIP_4 "%u " SKIP_4 SKIP_4 SKIP_4 "%llu",
		   &state, &stat->parent, &flags, &stat->started) != 4)
		return false;

	*last = '\0';
	format_to(stat->name, sizeof(stat->name), "%s", first + 1);
	make_printable(stat->name);
	stat->only_forked = flags & PF_FORKNOEXEC;
	stat->has_no_files = flags & (PF_KTHREAD | PF_EXITING) || state == 'Z';
	return true;
}

/*
 * Replace @drm_fds with the process's descriptors of DRM nodes.  This goes by the links' text,
 * since following one can hang on a dead file server.  Returns false if we lack the rights.
 */
bool proc_find_gpu_files(int proc, pid_t pid, struct numbers *drm_fds, bool *has_kfd)
{
	char text[TEXT_MAX];
	bool allowed = true;
	DIR *listing;

	drm_fds->count = 0;
	*has_kfd = false;
	format_to(text, sizeof(text), "%d/fd", pid);
	listing = open_directory(proc, text);
	if (!listing)
		return errno != EACCES && errno != EPERM;

	for (const struct dirent *entry; allowed && (entry = readdir(listing));) {
		read_link(text, dirfd(listing), entry->d_name);
		allowed = *text || errno != EACCES;
		if (strstr(text, "/dev/dri/"))
			numbers_add(drm_fds, entry->d_name);
		*has_kfd |= ends_with(text, "/dev/kfd");
	}
	closedir(listing);
	return allowed;
}

static void take_field(struct fdinfo *client, const char *key, const char *value)
{
	char *unit;
	u64 number = strtoull(value, &unit, 10);

	if (!strcmp(key, "drm-pdev"))
		format_to(client->address, sizeof(client->address), "%s", value);
	else if (!strcmp(key, "drm-client-id"))
		client->id = number;
	else if (!strcmp(key, "drm-engine-gfx") || !strcmp(key, "drm-engine-compute"))
		client->shader_ns += number;
	else if (starts_with(key, "drm-engine-") && !strcmp(unit, " ns"))
		client->other_ns += number;
	/* The first is amdgpu's older name for the second. */
	else if (!strcmp(key, "drm-memory-vram") || !strcmp(key, "drm-resident-vram"))
		client->vram = number << (!strcmp(unit, " MiB") ? 20 : *unit ? 10 : 0);
}

/* This takes the lock of the client's address space, so it may wait, and makes the client wait. */
bool proc_read_client(int proc, pid_t pid, int fd, struct fdinfo *client)
{
	char text[FILE_MAX], path[TEXT_MAX], *rest = text;

	format_to(path, sizeof(path), "%d/fdinfo/%d", pid, fd);
	read_text(text, proc, path);
	*client = (struct fdinfo){};
	for (char *line; (line = strsep(&rest, "\n"));) {
		const char *key = strsep(&line, ":");

		if (line)
			take_field(client, key, line + strspn(line, " \t"));
	}
	return *client->address;
}
