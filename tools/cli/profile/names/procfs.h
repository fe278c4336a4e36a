/* SPDX-License-Identifier: GPL-2.0 */
/* What only the command may read in a process's directory of /proc, which it has open as @dir. */
#ifndef PROCFS_H
#define PROCFS_H

#include "process.h"
#include "target.h"

struct log_writer {
	char fd[WORD_MAX];	/* the process's descriptor for RADV's log, or empty */
	u64 search_at;
};

bool procfs_rights(int dir, struct rights *rights);
int procfs_open_target(int dir, struct target *target);
void procfs_close_target(const struct target *target);
long procfs_log_position(int dir, struct log_writer *writer);

#endif
