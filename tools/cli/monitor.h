/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Counting for a long time without keeping GPUs awake.
 *
 * Open events hold a GPU out of GFXOFF and runtime suspend.  So we open none on
 * a GPU that sleeps, close them on one that has gone idle, and then take only a
 * brief look now and then to see whether work has come.
 *
 * Each GPU has a thread, which alone touches its session.  One lock covers all else,
 * the consumer's data included.  The main thread holds it except while it waits in
 * one of the watchers_ functions, and a GPU's thread drops it for each call into perf.
 */
#ifndef WATCH_H
#define WATCH_H

#include <poll.h>
#include <pthread.h>

#include "namelist.h"
#include "session.h"

#define DEFAULT_IDLE_MS	10000
/* How often we look at sysfs, which disturbs no GPU. */
#define WATCH_POLL_NS	(250 * NSEC_PER_MSEC)
/* No call into perf takes this long on a healthy GPU. */
#define WATCH_SLOW_NS	(2 * NSEC_PER_SEC)

enum watch_state {
	WATCH_ASLEEP,
	WATCH_RELEASED,
	WATCH_LOOKING,
	WATCH_HOLDING,
	WATCH_PAUSED,
	WATCH_FAILED,
};

struct watch {
	struct gpu gpu;
	struct names names;		/* those that are for this GPU */
	enum watch_state state;
	char failure[WORD_MAX];		/* these two tell of WATCH_FAILED */
	const char *remedy;
	u64 lost;			/* to faults and pauses */
	u64 released;			/* awake, but let go */

	/* The rest is private. */
	struct session session;
	struct sample *last;
	char status[WORD_MAX];		/* the PMU's, at the last sample */
	u64 due, busy_at, booked, sampled_at;
	u64 called_at;			/* when the thread called into perf; 0 if it is not there */
	bool opening;			/* that call opens the session */
	u64 asked_at;			/* when a fresh sample was asked for; or 0 */

	struct watchers *all;
	pthread_t thread;
	pthread_cond_t wake;
	bool roused, started, ended;
};

struct watchers {
	struct names names;
	struct gpu_choice choice;
	u64 interval, idle;		/* an @idle of 0 never lets go */
	/* Gets each span of GPU number @n of @watch.  The plan has one more item than @names. */
	void (*consume)(void *context, int n, const struct span *span);
	void *context;

	bool paused;			/* watchers_pause() sets it */
	int count;
	struct watch watch[MAX_GPUS];

	/* The rest is private. */
	u64 scan_at;
	bool stopping;
	pthread_mutex_t lock;
	pthread_cond_t progress;	/* a GPU's thread has taken a step */
	int news;			/* an eventfd: there is a new span or state */
};

/* watch.c */
u64 watch_step(struct watch *watch);
void watch_end(struct watch *watch);
void watch_book(struct watch *watch);
bool watch_is_stale(const struct watch *watch);
bool watch_is_waiting(const struct watch *watch);
const char *watch_word(const struct watch *watch);

/* watch_threads.c */
void watchers_start(struct watchers *all, const struct gpu *gpus, int count);
void watchers_settle(struct watchers *all);
bool watchers_poll(struct watchers *all, struct pollfd fds[2], u64 deadline);
void watchers_refresh(struct watchers *all);
void watchers_pause(struct watchers *all, bool paused);
bool watchers_take_signals(struct watchers *all, int fd);
void watchers_stop(struct watchers *all);
void watchers_join(struct watchers *all);

#endif
