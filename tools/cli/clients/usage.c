// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "usage.h"

/* A long run may see any number of processes come and go. */
#define MAX_USAGES	4096

static struct usage *find(const struct usages *usages, pid_t pid, u64 started)
{
	for_each_usage(usage, usages)
		if (usage->pid == pid && usage->started == started)
			return usage;
	return NULL;
}

/* A process's entry, which is added if there is none. */
struct usage *usages_get(struct usages *usages, pid_t pid, u64 started)
{
	struct usage *usage = find(usages, pid, started);

	if (usage)
		return usage;
	usages->of = grow_array(usages->of, usages->count, sizeof(*usage));
	usages->of[usages->count] = (struct usage){ pid, started };
	return &usages->of[usages->count++];
}

/* @part is the later. */
void usages_add(struct usages *sum, const struct usages *part)
{
	sum->ns += part->ns;
	sum->hidden = max_u64(sum->hidden, part->hidden);
	for_each_usage(from, part) {
		struct usage *to;

		if (sum->count == MAX_USAGES && !find(sum, from->pid, from->started)) {
			sum->hidden = HIDDEN_NO_ROOM;
			continue;
		}
		to = usages_get(sum, from->pid, from->started);
		memcpy(to->name, from->name, sizeof(to->name));
		to->ours = from->ours;
		to->is_new |= from->is_new;
		to->followed |= from->followed;
		to->shader_ns += from->shader_ns;
		to->other_ns += from->other_ns;
		to->vram = max_u64(to->vram, from->vram);
		to->queues = max_u64(to->queues, from->queues);
		to->uncounted_ns += from->uncounted_ns;
		to->work_ns += from->work_ns;
	}
}

static int greater_first(u64 a, u64 b)
{
	return (a < b) - (a > b);
}

static int compare(const void *first, const void *second)
{
	const struct usage *a = first, *b = second;

	return greater_first(a->work_ns + a->other_ns, b->work_ns + b->other_ns) ?:
	       greater_first(a->vram, b->vram) ?: a->pid - b->pid;
}

/* The busiest come first. */
void usages_sort(struct usages *usages)
{
	if (usages->count)
		qsort(usages->of, usages->count, sizeof(*usages->of), compare);
}

void usages_clear(struct usages *usages)
{
	free(usages->of);
	*usages = (struct usages){};
}

/* NULL if every process could be seen. */
const char *usages_why_incomplete(const struct usages *usages)
{
	static const char *const reasons[] = {
		[HIDDEN_BY_NAMESPACE] = "only this PID namespace is seen",
		[HIDDEN_BY_RIGHTS] = "some may not be read",
		[HIDDEN_NO_PROC] = "/proc is not this PID namespace's",
		[HIDDEN_NO_ROOM] = "too many to list",
	};

	return reasons[usages->hidden];
}
