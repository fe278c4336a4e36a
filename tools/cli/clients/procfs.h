/* SPDX-License-Identifier: GPL-2.0 */
/* What /proc says of a process, and of the GPUs that it has open.  None of this wakes a GPU. */
#ifndef PROCFS_H
#define PROCFS_H

#include <sys/types.h>

#include "util.h"

#define PROCESS_NAME_SIZE	16

struct numbers {
	int count;
	int *of;
};

struct proc_stat {
	char name[PROCESS_NAME_SIZE];	/* in printable ASCII */
	pid_t parent;
	u64 started;			/* tells apart the processes that have had one PID */
	bool only_forked;		/* it has run no program of its own */
	bool has_no_files;		/* a kernel thread, or one that is exiting */
};

/* One open of a DRM node, which any number of descriptors and processes may share. */
struct fdinfo {
	char address[WORD_MAX];
	u64 id;
	u64 shader_ns;			/* on the graphics and compute rings */
	u64 other_ns;			/* on the copy and video engines */
	u64 vram;			/* in bytes */
};

void numbers_list(struct numbers *numbers, int dir, const char *path);

/* @proc is from proc_open(). */
int proc_open(void);
bool proc_is_in_namespace(int proc);
long proc_newest_pid(int proc);
pid_t proc_process_of(int proc, pid_t thread);
bool proc_read_stat(int proc, pid_t pid, struct proc_stat *stat);
bool proc_find_gpu_files(int proc, pid_t pid, struct numbers *drm_fds, bool *has_kfd);
bool proc_read_client(int proc, pid_t pid, int fd, struct fdinfo *client);

#endif
