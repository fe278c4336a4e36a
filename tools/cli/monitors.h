/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A monitor and a thread for each GPU.  Opening an event on a GPU that will not wake takes
 * many seconds, and neither the other GPUs nor the page or the screen may wait for that.
 *
 * One lock covers everything but the sessions, the consumer's data included.  The main
 * thread holds the lock except while it waits in one of the functions here.
 */
#ifndef MONITORS_H
#define MONITORS_H

#include <poll.h>

#include "monitor.h"

struct monitors {
	bool paused;
	int count;
	struct monitor monitor[MAX_GPUS];

	/* The rest is private. */
	struct monitor_shared shared;
	struct monitor_thread {
		struct monitors *all;
		struct monitor *monitor;
		pthread_t id;
		pthread_cond_t wake;
		bool woken, ended;
		u64 asked_at;		/* when fresh counts were asked for; or 0 */
	} thread[MAX_GPUS];
	u64 scan_at;
	bool stopping;
	pthread_cond_t progress;	/* a GPU's thread has taken a step */
};

void monitors_start(struct monitors *all, const struct monitor_options *options,
		    const struct gpus *gpus);
void monitors_wait_started(struct monitors *all);
bool monitors_poll(struct monitors *all, struct pollfd fds[2], u64 deadline);
void monitors_refresh(struct monitors *all);
void monitors_pause(struct monitors *all, bool paused);
bool monitors_take_signals(struct monitors *all, int fd);
void monitors_stop(struct monitors *all);
void monitors_join(struct monitors *all);

#endif
