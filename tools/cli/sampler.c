// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "gpus.h"
#include "sampler.h"
#include "thread.h"

/* amdgpu spins while it waits for the firmware, so samples get rarer as the run goes on. */
#define FIRST_SAMPLE_NS		(50 * NSEC_PER_MSEC)
#define SHORTEST_PERIOD_NS	(100 * NSEC_PER_MSEC)
#define LONGEST_PERIOD_NS	(500 * NSEC_PER_MSEC)
#define PERIODS_SO_FAR		4

struct sampler {
	char address[WORD_MAX];
	u64 longest_period;

	pthread_mutex_t lock;		/* for all that follows */
	pthread_cond_t changed;
	bool freed;			/* the thread then frees the struct */
	u64 enabled_at;			/* or 0 */
	u64 enabled_before;		/* for how long, up to @enabled_at */
	struct readings latest, interval, total;
	bool interval_has_sample;
};

static u64 enabled_ns(const struct sampler *s)
{
	return s->enabled_before + (s->enabled_at ? now_ns() - s->enabled_at : 0);
}

static void take_sample(struct sampler *s, u64 weight)
{
	struct readings sample = {};

	for (int sensor = 0; sensor < NR_SENSORS && !s->freed; sensor++) {
		pthread_mutex_unlock(&s->lock);
		if (!gpu_is_asleep(s->address))
			readings_read(&sample, sensor, s->address, weight);
		pthread_mutex_lock(&s->lock);
	}
	s->latest = sample;
	s->interval_has_sample = true;
	readings_add(&s->interval, &sample);
	readings_add(&s->total, &sample);
}

/* Samples are due by the time enabled, so that regions shorter than a period get some too. */
static void *run_thread(void *argument)
{
	struct sampler *s = argument;
	u64 last = 0, period = FIRST_SAMPLE_NS;

	pthread_mutex_lock(&s->lock);
	while (!s->freed) {
		u64 now = enabled_ns(s);

		if (!s->enabled_at) {
			wait_until(&s->changed, &s->lock, NEVER);
		} else if (now < last + period) {
			wait_until(&s->changed, &s->lock, now_ns() + last + period - now);
		} else {
			take_sample(s, now - last);
			last = now;
			period = max_u64(min_u64(now / PERIODS_SO_FAR, s->longest_period),
					 SHORTEST_PERIOD_NS);
		}
	}
	pthread_mutex_unlock(&s->lock);
	free(s);
	return NULL;
}

/* @interval is how often the caller wants readings; or 0. */
struct sampler *sampler_new(const char *address, u64 interval)
{
	struct sampler *s = calloc(1, sizeof(*s));
	pthread_t thread;

	if (!s)
		return NULL;
	format_to(s->address, sizeof(s->address), "%s", address);
	s->longest_period = min_u64(interval ?: NEVER, LONGEST_PERIOD_NS);
	pthread_mutex_init(&s->lock, NULL);
	pthread_cond_init(&s->changed, NULL);
	if (start_thread(&thread, run_thread, s)) {
		free(s);
		return NULL;
	}
	pthread_detach(thread);
	return s;
}

void sampler_free(struct sampler *s)
{
	if (!s)
		return;
	pthread_mutex_lock(&s->lock);
	s->freed = true;
	pthread_cond_signal(&s->changed);
	pthread_mutex_unlock(&s->lock);
}

void sampler_enable(struct sampler *s, bool enable)
{
	if (!s)
		return;
	pthread_mutex_lock(&s->lock);
	s->enabled_before = enabled_ns(s);
	s->enabled_at = enable ? now_ns() : 0;
	pthread_cond_signal(&s->changed);
	pthread_mutex_unlock(&s->lock);
}

/* The readings since the last call.  An interval too short for a sample gets the one before. */
void sampler_end_interval(struct sampler *s, struct readings *readings)
{
	*readings = (struct readings){};
	if (!s)
		return;
	pthread_mutex_lock(&s->lock);
	*readings = s->interval_has_sample ? s->interval : s->latest;
	s->interval = (struct readings){};
	s->interval_has_sample = false;
	if (!s->enabled_at)
		s->latest = (struct readings){};
	pthread_mutex_unlock(&s->lock);
}

void sampler_total(struct sampler *s, struct readings *readings)
{
	*readings = (struct readings){};
	if (!s)
		return;
	pthread_mutex_lock(&s->lock);
	*readings = s->total;
	pthread_mutex_unlock(&s->lock);
}
