/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Counting for a long time without keeping GPUs awake.
 *
 * Open events hold a GPU out of GFXOFF and runtime suspend.  So we open none on
 * a GPU that sleeps, close them on one that has gone idle, and then take only a
 * brief look now and then to see whether work has come.
 */
#ifndef WATCH_H
#define WATCH_H

#include "namelist.h"
#include "session.h"

#define DEFAULT_IDLE_MS	10000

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
	u64 due, busy_at, booked;
};

struct watchers {
	struct names names;
	struct gpu_choice choice;
	u64 interval, idle;		/* an @idle of 0 never lets go */
	/* Gets each span of GPU number @n of @watch.  The plan has one more item than @names. */
	void (*consume)(void *context, int n, const struct span *span);
	void *context;
	bool paused;

	int count;
	struct watch watch[MAX_GPUS];
	u64 scan_at;
};

void watchers_start(struct watchers *all, const struct gpu *gpus, int count);
u64 watchers_poll(struct watchers *all);
void watchers_refresh(struct watchers *all);
bool watchers_take_signals(struct watchers *all, int fd);
void watchers_stop(struct watchers *all);
const char *watch_word(const struct watch *watch);

#endif
