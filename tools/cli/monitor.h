/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Counting on one GPU for a long time, without keeping it awake.
 *
 * Open events hold a GPU out of GFXOFF and runtime suspend.  So a monitor opens none on a
 * GPU that sleeps, closes them on one that has gone idle, and then only probes that GPU
 * now and then, with a brief count, to see whether work has come.
 */
#ifndef MONITOR_H
#define MONITOR_H

#include <pthread.h>

#include "counting.h"
#include "names.h"
#include "peak.h"
#include "sampler.h"

#define DEFAULT_IDLE_MS		10000
/* How often sysfs is read, which disturbs no GPU. */
#define MONITOR_POLL_NS		(250 * NSEC_PER_MSEC)
/* No call into perf takes this long on a healthy GPU. */
#define MONITOR_SLOW_NS		(2 * NSEC_PER_SEC)

struct monitor_options {
	struct names names;
	struct gpu_choice choice;
	u64 interval, idle;		/* an @idle of 0 never lets go */
	bool with_sensors;		/* also read each GPU's sensors */
	double peak;			/* from --peak; or 0 */
	/* Gets each interval of monitor @n.  The plan ends with a quantity that has no name. */
	void (*consume)(void *context, int n, const struct gl2_interval *interval);
	void *context;
};

/* What all monitors share.  Callers hold @lock; a monitor drops it for each call into perf. */
struct monitor_shared {
	const struct monitor_options *options;
	pthread_mutex_t lock;
	int news;			/* an eventfd: there is a new interval or state */
};

enum monitor_state {
	MONITOR_ASLEEP,
	MONITOR_RELEASED,
	MONITOR_PROBING,
	MONITOR_COUNTING,
	MONITOR_PAUSED,
	MONITOR_FAILED,
};

struct monitor {
	struct gl2_gpu *gpu;
	enum monitor_state state;
	const char *failure, *remedy;	/* for MONITOR_FAILED */
	u64 lost;			/* to faults and pauses */
	u64 released;			/* awake, but let go */
	u64 asleep;
	bool started;			/* the first step is over */
	struct peak peak;		/* all zero until the GPU has been counted */
	struct readings readings;	/* of the last interval */

	/* The rest is private. */
	struct monitor_shared *shared;
	int number;
	struct counting counting;	/* zero while no events are open */
	struct sampler *sampler;	/* NULL unless the monitor counts */
	enum gl2_status status;		/* the PMU's, at the last read */
	u64 due, busy_at, read_at;
	u64 accounted_until;		/* for @lost, @released and @asleep */
	enum perf_call { CALL_NONE, CALL_OPEN, CALL_OTHER } call;	/* that is under way */
	u64 called_at;
};

void monitor_init(struct monitor *m, struct monitor_shared *shared, int number,
		  const struct gl2_gpu *gpu);

/* Only the monitor's own thread may call these three. */
u64 monitor_step(struct monitor *m, bool paused);
void monitor_refresh(struct monitor *m);
void monitor_end(struct monitor *m);

void monitor_update_times(struct monitor *m);
bool monitor_is_stale(const struct monitor *m);
bool monitor_is_waiting(const struct monitor *m);
const char *monitor_word(const struct monitor *m);

#endif
