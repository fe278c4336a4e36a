// SPDX-License-Identifier: GPL-2.0
#include <search.h>
#include <stdlib.h>
#include <unistd.h>

#include "escape.h"
#include "owners.h"

/* For so long we trust that a PID is the same process, and an address the same kernel. */
#define FRESH_NS	(100 * NSEC_PER_MSEC)
#define SWEEP_NS	NSEC_PER_SEC
#define MAX_ANCESTORS	1024

/* A shell that runs us with exec leaves us its children, which are not the command's. */
static void find_inherited(struct owners *owners)
{
	struct numbers *pids = &owners->inherited;
	struct proc_stat stat;
	int count = 0;

	numbers_list(pids, owners->proc, ".");
	for (int i = 0; i < pids->count; i++)
		if (proc_read_stat(owners->proc, pids->of[i], &stat) && stat.parent == getpid())
			pids->of[count++] = pids->of[i];
	pids->count = count;
}

/* Call before starting a child. */
void owners_init(struct owners *owners)
{
	owners->proc = proc_open();
	find_inherited(owners);
	for (int kind = 0; kind < NR_OWNER_KINDS; kind++)
		owners->other[kind].kind = kind;
}

/* Free the symbols of processes that had ended a sweep ago, and so have no samples to come. */
static void sweep(struct owners *owners)
{
	struct proc_stat stat;

	for (struct owner *o = owners->process; o < owners->process + owners->count; o++) {
		if (!o->symbols || o->keep_symbols)
			continue;
		if (o->gone) {
			symbols_free(o->symbols);
			o->symbols = NULL;
		}
		o->gone = !proc_read_stat(owners->proc, o->pid, &stat) ||
			  stat.started != o->started;
	}
}

/* Call this before each waves_drain(). */
void owners_begin_drain(struct owners *owners)
{
	owners->drain_began = now_ns();
	if (owners->drain_began - owners->swept_at >= SWEEP_NS) {
		sweep(owners);
		owners->swept_at = owners->drain_began;
	}
}

static bool is_descendant(const struct owners *owners, pid_t pid, struct proc_stat stat)
{
	for (int i = 0; i < MAX_ANCESTORS && stat.parent != getpid(); i++) {
		pid = stat.parent;
		if (!proc_read_stat(owners->proc, pid, &stat))
			return false;
	}
	for (int i = 0; i < owners->inherited.count; i++)
		if (owners->inherited.of[i] == pid)
			return false;
	return stat.parent == getpid();
}

static int compare_pids(const void *a, const void *b)
{
	return ((const struct owner *)a)->pid - ((const struct owner *)b)->pid;
}

/* @stat is NULL if the process cannot be seen. */
static struct owner *add_process(struct owners *owners, pid_t pid, const struct proc_stat *stat)
{
	struct owner *owner = &owners->process[owners->count++], **found;

	owner->pid = pid;
	if (stat) {
		owner->started = stat->started;
		owner->descends = is_descendant(owners, pid, *stat);
	}
	found = alloc_or_die(tsearch(owner, &owners->by_pid, compare_pids));
	*found = owner;
	return owner;
}

static struct owner *find_process(struct owners *owners, pid_t pid)
{
	struct owner **found = tfind(&(struct owner){ .pid = pid }, &owners->by_pid, compare_pids);
	struct owner *owner = found ? *found : NULL;
	struct proc_stat stat;
	bool seen;

	if (owner && owner->checked_at + FRESH_NS > owners->drain_began)
		return owner;
	if (!owner && owners->count == MAX_PROCESSES)
		return &owners->other[OWNER_NO_ROOM];

	seen = proc_read_stat(owners->proc, pid, &stat);
	if (!owner || (seen && stat.started != owner->started)) {
		if (owners->count == MAX_PROCESSES)
			return &owners->other[OWNER_NO_ROOM];
		owner = add_process(owners, pid, seen ? &stat : NULL);
	}
	/* A process can rename itself, or run another program. */
	if (seen) {
		free(owner->name);
		owner->name = escape_name(stat.name);
	}
	owner->checked_at = owners->drain_began;
	return owner;
}

struct owner *owners_find(struct owners *owners, const struct wave *wave)
{
	if (wave->pid > 0)
		return find_process(owners, wave->pid);
	if (wave->raw.owner_state == GL2_OWNER_KERNEL)
		return &owners->other[OWNER_AMDGPU];
	return &owners->other[wave->pid ? OWNER_UNKNOWN : OWNER_ELSEWHERE];
}

static void refresh(const struct owners *owners, struct owner *owner)
{
	const char *trouble;

	symbols_refresh(owner->symbols);
	owner->refreshed_at = owners->drain_began;
	trouble = symbols_trouble(owner->symbols);
	free(owner->trouble);
	owner->trouble = trouble ? escape_name(trouble) : NULL;
}

/* A kernel may have been loaded just now, so a miss counts only against names read since. */
const struct symbol *owner_symbol(const struct owners *owners, struct owner *owner, u64 pc)
{
	if (!owner->symbols && owner->name && !owner->gone)
		owner->symbols = symbols_new(owner->pid);
	if (!owner->symbols)
		return NULL;
	if (owner->refreshed_at != owners->drain_began &&
	    (owner->refreshed_at + FRESH_NS <= owners->drain_began ||
	     !symbols_find(owner->symbols, pc)))
		refresh(owners, owner);
	return symbols_find(owner->symbols, pc);
}

const char *owner_label(const struct owner *owner)
{
	static const char *const labels[] = {
		[OWNER_PROCESS]		= "[no name]",
		[OWNER_UNKNOWN]		= "[unknown process]",
		[OWNER_AMDGPU]		= "[amdgpu]",
		[OWNER_ELSEWHERE]	= "[other PID namespaces]",
		[OWNER_NO_ROOM]		= "[further processes]",
	};

	return owner->name ?: labels[owner->kind];
}
