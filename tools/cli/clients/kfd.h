/* SPDX-License-Identifier: GPL-2.0 */
/* What KFD's files in sysfs say of ROCm's processes.  Anybody may read them. */
#ifndef KFD_H
#define KFD_H

#include "procfs.h"

/* These PIDs are of the first PID namespace, whichever the reader is in. */
void kfd_list_processes(struct numbers *pids);
long kfd_gpu_id(const char *address);
int kfd_count_queues(pid_t pid, long gpu_id);
u64 kfd_vram(pid_t pid, long gpu_id);

#endif
