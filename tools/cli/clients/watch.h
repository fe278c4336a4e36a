/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A thread that takes a census now and then, and adds up what each process did.  Reading fdinfo
 * waits for a lock of amdgpu's, and neither the passes nor the screen may wait for that.
 *
 * A filter takes one process, but a command may leave its work to any descendant.  So the
 * watch can also choose, for each GPU, which of them the filter should follow.
 */
#ifndef WATCH_H
#define WATCH_H

#include <pthread.h>

#include "census.h"

enum watch_mode {
	WATCH_RUN,		/* look often at first, and then less */
	WATCH_AND_CHOOSE,	/* also choose whom to follow */
	WATCH_STEADILY,		/* look once in each interval */
};

/* A watch lasts as long as the program. */
struct watch {
	int news;		/* an eventfd: watch_choice() has changed */
	int nr_gpus;

	/* The rest is private. */
	enum watch_mode mode;
	u64 interval;
	struct census census;		/* the thread's own */
	pthread_mutex_t lock;		/* for all that follows */
	pthread_cond_t changed;
	bool enabled, was_enabled;	/* the second, at any time since the last census */
	bool stopped;
	u64 asked, answered;		/* the numbers of requests for a census */
	struct watched_gpu {
		char address[WORD_MAX];
		struct usages interval, total;
		pid_t choice;
		pid_t filter;		/* now */
		pid_t counted;		/* since the last census */
	} gpu[MAX_GPUS];
};

void watch_init(struct watch *watch, enum watch_mode mode, u64 interval);
void watch_add_gpu(struct watch *watch, const char *address);
void watch_start(struct watch *watch);
void watch_enable(struct watch *watch, bool enable);
void watch_catch_up(struct watch *watch);
void watch_restart(struct watch *watch);
void watch_stop(struct watch *watch);
bool watch_end_interval(struct watch *watch, int gpu, struct usages *usages);
void watch_total(struct watch *watch, int gpu, struct usages *usages);

pid_t watch_choice(struct watch *watch, int gpu);
void watch_set_filter(struct watch *watch, int gpu, pid_t pid);

#endif
