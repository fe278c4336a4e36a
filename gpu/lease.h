/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_LEASE_H
#define GL2_LEASE_H

#include <linux/irq_work.h>
#include <linux/list.h>
#include <linux/mutex.h>
#include <linux/wait.h>

#include "binding/binding.h"

struct gl2_client;
struct gl2_gpu;

/**
 * struct gl2_client_ops - what a GPU tells each of its clients
 * @attached: amdgpu has been bound to the GPU again
 * @poll: the lease has been taken, or its thread has woken; returns when to call again
 * @yield: the lease is about to be given up for a moment
 * @finish: the lease is about to be given up for good; put the registers back
 * @outage: the GPU is out of reach and may lose its state; may be repeated
 * @clock_stopped: the perfmon clock has been off, and was last seen on at @last_on
 *
 * @attached is called with the GPU's lock.  The others are called in task context without
 * it, and must not sleep, because amdgpu may be waiting.  A client that keeps nothing in the
 * registers may leave out @yield, @finish and @clock_stopped.
 */
struct gl2_client_ops {
	void (*attached)(struct gl2_client *client);
	u64 (*poll)(struct gl2_client *client);
	void (*yield)(struct gl2_client *client);
	void (*finish)(struct gl2_client *client);
	void (*outage)(struct gl2_client *client, enum gl2_outage outage);
	void (*clock_stopped)(struct gl2_client *client, u64 last_on);
};

/* A user of a GPU's registers, such as the counting PMU. */
struct gl2_client {
	const struct gl2_client_ops *ops;
	struct list_head node;
};

enum gl2_lease_state {
	GL2_LEASE_STOPPED,	/* there is no thread */
	GL2_LEASE_WAKING,	/* the thread waits for the GPU to wake, or for an outage to end */
	GL2_LEASE_HELD,		/* the thread has amdgpu's locks */
	GL2_LEASE_YIELDED,	/* the thread has let amdgpu have its locks for a moment */
	GL2_LEASE_STALLED,	/* the thread has failed to power the GPU up, and tries again */
};

/**
 * struct gl2_lease - the right to use a GPU's registers from atomic context
 * @state: changed under the GPU's lock
 * @yielded_at: when @state last left GL2_LEASE_HELD
 * @host: NULL while amdgpu is not bound; changed under both @control and the GPU's lock
 * @control: guards @clients, @users, @paused and @thread
 * @clients: those whom the thread serves
 * @users: open events, of all clients
 * @paused: the system is going to sleep or shutting down
 * @thread: runs while there are users and a host, unless paused
 * @changed: woken when gl2_lease_run() may have its answer
 * @wake: wakes the thread, from whatever context
 * @woken: @wake has run since the thread last woke
 * @sleeper: where the thread sleeps while it holds the lease
 */
struct gl2_lease {
	enum gl2_lease_state state;
	u64 yielded_at;
	struct gl2_host *host;

	struct mutex control;	/* outside the GPU's lock */
	struct list_head clients;
	unsigned int users;
	bool paused;
	struct task_struct *thread;
	wait_queue_head_t changed;

	struct irq_work wake;
	bool woken;
	wait_queue_head_t sleeper;
};

/* Task context, without the GPU's lock. */
void gl2_lease_init(struct gl2_gpu *gpu);
void gl2_lease_destroy(struct gl2_gpu *gpu);
void gl2_lease_add_client(struct gl2_gpu *gpu, struct gl2_client *client,
			  const struct gl2_client_ops *ops);
void gl2_lease_remove_client(struct gl2_gpu *gpu, struct gl2_client *client);
void gl2_lease_set_host_unlocked(struct gl2_gpu *gpu, struct gl2_host *host);
void gl2_lease_set_paused(struct gl2_gpu *gpu, bool paused);
int gl2_lease_get(struct gl2_gpu *gpu);
void gl2_lease_put(struct gl2_gpu *gpu);
int gl2_lease_run(struct gl2_gpu *gpu, bool may_wait, int (*fn)(void *arg), void *arg);

/* Any context. */
void gl2_lease_poll_soon(struct gl2_gpu *gpu);

/* With the GPU's lock. */
bool gl2_lease_held(struct gl2_gpu *gpu);
bool gl2_lease_usable(struct gl2_gpu *gpu);
u64 gl2_lease_yielded_at(struct gl2_gpu *gpu);

#endif
