/* SPDX-License-Identifier: GPL-2.0 */
/* The memory and the files of the profiled process, as its reader sees them. */
#ifndef TARGET_H
#define TARGET_H

#include <limits.h>
#include <sys/types.h>

#include "span.h"

/* How often to look for a runtime that a process has not been seen to use. */
#define SEARCH_NS	(500 * NSEC_PER_MSEC)

struct target {
	int mem, maps, root;	/* those files of its directory in /proc */
	char cwd[PATH_MAX];
	char *deleted;		/* the mapped files that are deleted, or NULL until asked for */
};

typedef void mapping_fn(void *argument, u64 start, u64 offset, const char *path);

size_t target_read_some(const struct target *target, u64 address, void *buf, size_t size);
bool target_read(const struct target *target, u64 address, void *buf, size_t size);
bool target_is_stale(const struct target *target);
void target_each_mapping(const struct target *target, mapping_fn *fn, void *argument);
const char *target_open(const struct target *target, const char *path, int *fd, u64 *size);
bool target_has_older_file(struct target *target, int fd);
void target_forget_mappings(struct target *target);

#endif
