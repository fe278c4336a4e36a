/* SPDX-License-Identifier: GPL-2.0 */
/* The processes that waves belong to, and their names, which are read while they live. */
#ifndef OWNERS_H
#define OWNERS_H

#include "clients/procfs.h"
#include "names/symbols.h"
#include "waves.h"

#define MAX_PROCESSES	4096

enum owner_kind {
	OWNER_PROCESS,
	OWNER_UNKNOWN,
	OWNER_AMDGPU,
	OWNER_ELSEWHERE,
	OWNER_NO_ROOM,		/* the processes beyond MAX_PROCESSES */
	NR_OWNER_KINDS
};

/* An owner is never freed.  A PID that is used again gets a new one. */
struct owner {
	enum owner_kind kind;
	pid_t pid;			/* 0 unless it is a process */
	char *name;			/* escaped; NULL if the process was never seen in /proc */
	char *trouble;			/* why its kernels may have no names; escaped, or NULL */
	struct symbols *symbols;	/* from its first address until it has ended */
	bool keep_symbols;		/* even after it has ended */
	bool descends;			/* from the command */

	u64 started;			/* as /proc has it */
	u64 checked_at, refreshed_at;
	bool gone;
};

/* What has been read since @drain_began is newer than each sample of that drain. */
struct owners {
	u64 drain_began;
	int proc;			/* from proc_open() */
	struct numbers inherited;	/* the children that we had before the command */
	void *by_pid;			/* for tsearch(): the latest with each PID */
	int count;
	struct owner process[MAX_PROCESSES];
	struct owner other[NR_OWNER_KINDS];
	u64 swept_at;
};

void owners_init(struct owners *owners);
void owners_begin_drain(struct owners *owners);
struct owner *owners_find(struct owners *owners, const struct wave *wave);
const struct symbol *owner_symbol(const struct owners *owners, struct owner *owner, u64 pc);

const char *owner_label(const struct owner *owner);

#endif
