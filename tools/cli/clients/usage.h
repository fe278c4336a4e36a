/* SPDX-License-Identifier: GPL-2.0 */
/* What processes did on one GPU, over some time. */
#ifndef USAGE_H
#define USAGE_H

#include "procfs.h"

struct usage {
	pid_t pid;
	u64 started;
	char name[PROCESS_NAME_SIZE];	/* in printable ASCII */
	bool ours;			/* it descends from this process */
	bool is_new;			/* it opened the GPU in this time */
	bool followed;			/* it had the GPU open while the filter was on it */
	u64 shader_ns, other_ns;	/* as in struct fdinfo */
	u64 vram;			/* the most, in bytes */
	int queues;			/* the most that it had in KFD */
	u64 uncounted_ns;		/* of @work_ns, while the filter was elsewhere */
	u64 work_ns;			/* @shader_ns, plus all the time that it had a queue */
};

/* Why the list may be incomplete. */
enum hidden { HIDDEN_NONE, HIDDEN_BY_NAMESPACE, HIDDEN_BY_RIGHTS, HIDDEN_NO_PROC, HIDDEN_NO_ROOM };

/* Zero is an empty list. */
struct usages {
	int count;
	struct usage *of;
	u64 ns;			/* the time that they cover */
	enum hidden hidden;
};

#define for_each_usage(u, usages) \
	for (struct usage *(u) = (usages)->of; (u) < (usages)->of + (usages)->count; (u)++)

static inline bool usage_is_active(const struct usage *usage)
{
	return usage->work_ns || usage->other_ns;
}

struct usage *usages_get(struct usages *usages, pid_t pid, u64 started);
void usages_add(struct usages *sum, const struct usages *part);
void usages_sort(struct usages *usages);
void usages_clear(struct usages *usages);
const char *usages_why_incomplete(const struct usages *usages);

#endif
