// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "census.h"
#include "kfd.h"

struct client {
	struct fdinfo drm;
	int gpu;
	pid_t owner;
};

void census_add_gpu(struct census *c, const char *address)
{
	format_to(c->gpu[c->nr_gpus++].address, WORD_MAX, "%s", address);
}

static int find_gpu(const struct census *c, const char *address)
{
	for (int gpu = 0; gpu < c->nr_gpus; gpu++)
		if (!strcmp(c->gpu[gpu].address, address))
			return gpu;
	return -1;
}

static struct client *find_client(const struct clients *clients, const struct client *like)
{
	for (int i = 0; i < clients->count; i++)
		if (clients->of[i].gpu == like->gpu && clients->of[i].drm.id == like->drm.id)
			return &clients->of[i];
	return NULL;
}

/*
 * Of two processes that share a client, is @a more likely its user?  A forked worker has only
 * inherited it.  Otherwise the older has handed it over, as logind does to a compositor.
 */
static bool is_likelier_user(const struct task *a, const struct task *b)
{
	if (a->stat.only_forked != b->stat.only_forked)
		return b->stat.only_forked;
	return a->stat.only_forked ? a->stat.started < b->stat.started :
				     a->stat.started > b->stat.started;
}

/* A client keeps its owner for as long as that has it open. */
static void add_client(const struct census *c, struct clients *clients, const struct client *seen)
{
	const struct client *before = find_client(&c->clients, seen);
	struct client *shared = find_client(clients, seen);
	pid_t owner = before ? before->owner : 0;

	if (!shared) {
		clients->of = grow_array(clients->of, clients->count, sizeof(*seen));
		clients->of[clients->count++] = *seen;
	} else if (seen->owner == owner ||
		   (shared->owner != owner &&
		    is_likelier_user(tasks_find(&c->tasks, seen->owner),
				     tasks_find(&c->tasks, shared->owner)))) {
		shared->owner = seen->owner;
	}
}

static void read_clients(const struct census *c, struct clients *clients)
{
	for_each_task(task, &c->tasks) {
		for (int i = 0; i < task->drm_fds.count; i++) {
			struct client seen = { .owner = task->pid };

			if (!proc_read_client(c->tasks.proc, task->pid, task->drm_fds.of[i],
					      &seen.drm))
				continue;
			seen.gpu = find_gpu(c, seen.drm.address);
			if (seen.gpu >= 0)
				add_client(c, clients, &seen);
		}
	}
}

static struct usage *usage_of(struct usages *usages, const struct task *task)
{
	struct usage *usage = usages_get(usages, task->pid, task->stat.started);

	memcpy(usage->name, task->stat.name, sizeof(usage->name));
	usage->ours = task->ours;
	return usage;
}

/* DRM allows a time to fall for a while, and has the reader keep the greater value. */
static u64 rise(u64 *now, u64 before)
{
	*now = max_u64(*now, before);
	return *now - before;
}

static void charge(const struct census *c, struct client *client, struct usages *usages)
{
	struct usage *usage = usage_of(usages, tasks_find(&c->tasks, client->owner));
	const struct client *before = find_client(&c->clients, client);
	struct fdinfo *drm = &client->drm;

	usage->vram += drm->vram;
	usage->is_new |= !before;
	/* A client that was not seen before may yet be older than the last census. */
	usage->shader_ns += before ? rise(&drm->shader_ns, before->drm.shader_ns) :
				     min_u64(drm->shader_ns, usages->ns);
	usage->other_ns += before ? rise(&drm->other_ns, before->drm.other_ns) :
				    min_u64(drm->other_ns, usages->ns);
}

/* KFD's PIDs are not ours, so any process that has KFD and the GPU open may own a queue. */
static void guess_queues(const struct census *c, struct usages *usages)
{
	for_each_usage(usage, usages)
		usage->queues = tasks_find(&c->tasks, usage->pid)->has_kfd;
}

static void add_kfd(struct census *c, int gpu, const struct numbers *pids, struct usages *usages)
{
	long id = c->gpu[gpu].kfd_id ?: kfd_gpu_id(c->gpu[gpu].address);

	c->gpu[gpu].kfd_id = id;
	for (int i = 0; id && i < pids->count; i++) {
		const struct task *task = tasks_find(&c->tasks, pids->of[i]);
		int queues = kfd_count_queues(pids->of[i], id);
		u64 vram = kfd_vram(pids->of[i], id);
		struct usage *usage;

		if (c->in_namespace && queues)
			return guess_queues(c, usages);
		if (c->in_namespace || !task || !(queues || vram))
			continue;
		usage = usage_of(usages, task);
		usage->queues = queues;
		/* fdinfo has the same memory, once ROCm has mapped it. */
		usage->vram = max_u64(usage->vram, vram);
	}
}

static enum hidden find_hidden(const struct census *c)
{
	if (c->tasks.proc < 0)
		return HIDDEN_NO_PROC;
	for_each_task(task, &c->tasks)
		if (task->unreadable)
			return HIDDEN_BY_RIGHTS;
	/* As with the mount option hidepid. */
	if (!tasks_find(&c->tasks, 1))
		return HIDDEN_BY_RIGHTS;
	return c->in_namespace ? HIDDEN_BY_NAMESPACE : HIDDEN_NONE;
}

/* Fill an empty list for each GPU with the processes that have it open.  At first none has work. */
void census_take(struct census *c, struct usages *by_gpu)
{
	struct clients clients = {};
	struct numbers kfd_pids;
	enum hidden hidden;
	u64 now;

	if (!c->taken_at) {
		c->tasks.proc = proc_open();
		c->in_namespace = proc_is_in_namespace(c->tasks.proc);
	}
	tasks_update(&c->tasks);
	hidden = find_hidden(c);
	now = now_ns();
	read_clients(c, &clients);
	kfd_list_processes(&kfd_pids);

	for (int gpu = 0; gpu < c->nr_gpus; gpu++) {
		struct usages *usages = &by_gpu[gpu];

		usages->ns = c->taken_at ? now - c->taken_at : 0;
		usages->hidden = hidden;
		for (int i = 0; i < clients.count; i++)
			if (clients.of[i].gpu == gpu)
				charge(c, &clients.of[i], usages);
		if (kfd_pids.count)
			add_kfd(c, gpu, &kfd_pids, usages);
		for_each_usage(usage, usages)
			usage->work_ns = usage->shader_ns + (usage->queues ? usages->ns : 0);
	}
	free(kfd_pids.of);
	free(c->clients.of);
	c->clients = clients;
	c->taken_at = now;
}
