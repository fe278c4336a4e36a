// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <sys/eventfd.h>
#include <time.h>

#include "thread.h"
#include "watch.h"

/* A census holds up each client for a moment, so they get rarer as the run goes on. */
#define SHORTEST_PERIOD_NS	(100 * NSEC_PER_MSEC)
#define LONGEST_PERIOD_NS	(500 * NSEC_PER_MSEC)
#define PERIODS_SO_FAR		10
/* Vulkan and ROCm take longer than this from opening a GPU to their first work. */
#define NEWCOMER_PERIOD_NS	(5 * NSEC_PER_MSEC)
/* However many processes there are, pause for this many times as long as the work took. */
#define CENSUS_REST		100
#define NEWCOMER_REST		20
#define LONGEST_WAIT_NS		NSEC_PER_SEC

static u64 thread_cpu_ns(void)
{
	struct timespec time;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	return time.tv_sec * NSEC_PER_SEC + time.tv_nsec;
}

/* One that works comes before one that has just opened the GPU, and that before an idle one. */
static int claim_of(const struct usage *usage, pid_t choice)
{
	return 4 * !!usage->work_ns + 2 * (!usage->work_ns && usage->is_new) +
	       (usage->pid == choice);
}

static void choose(struct watch *w, struct watched_gpu *gpu, struct usages *usages)
{
	const struct usage *best = NULL;

	usages_sort(usages);
	for_each_usage(usage, usages)
		if (usage->ours &&
		    (!best || claim_of(usage, gpu->choice) > claim_of(best, gpu->choice)))
			best = usage;
	if (best && best->pid != gpu->choice) {
		gpu->choice = best->pid;
		eventfd_write(w->news, 1);
	}
}

static void record(struct watch *w, struct watched_gpu *gpu, struct usages *usages, bool enabled)
{
	for_each_usage(usage, usages) {
		usage->followed = usage->pid == gpu->counted || usage->pid == gpu->filter;
		usage->uncounted_ns = usage->pid == gpu->counted ? 0 : usage->work_ns;
	}
	if (enabled) {
		usages_add(&gpu->interval, usages);
		usages_add(&gpu->total, usages);
	}
	if (w->mode == WATCH_AND_CHOOSE)
		choose(w, gpu, usages);
}

static void take_census(struct watch *w)
{
	struct usages usages[MAX_GPUS] = {};
	bool enabled = w->was_enabled;
	pid_t filter[MAX_GPUS];
	u64 asked = w->asked;

	w->was_enabled = w->enabled;
	while (w->census.nr_gpus < w->nr_gpus)
		census_add_gpu(&w->census, w->gpu[w->census.nr_gpus].address);
	for (int i = 0; i < w->census.nr_gpus; i++)
		filter[i] = w->gpu[i].filter;
	pthread_mutex_unlock(&w->lock);
	census_take(&w->census, usages);
	pthread_mutex_lock(&w->lock);

	for (int i = 0; i < w->census.nr_gpus; i++) {
		record(w, &w->gpu[i], &usages[i], enabled);
		w->gpu[i].counted = filter[i] ?: w->gpu[i].counted;
		usages_clear(&usages[i]);
	}
	w->answered = asked;
	pthread_cond_broadcast(&w->changed);
}

static bool find_newcomer(struct watch *w)
{
	bool found;

	pthread_mutex_unlock(&w->lock);
	found = tasks_find_newcomer(&w->census.tasks);
	pthread_mutex_lock(&w->lock);
	return found;
}

static u64 period_of(const struct watch *w, u64 elapsed)
{
	u64 longest = min_u64(w->interval ?: NEVER, LONGEST_PERIOD_NS);

	if (w->mode == WATCH_STEADILY)
		return w->interval;
	return max_u64(min_u64(elapsed / PERIODS_SO_FAR, longest), SHORTEST_PERIOD_NS);
}

static void *run_thread(void *argument)
{
	struct watch *w = argument;
	u64 began = now_ns(), census_at = 0;
	u64 look_at = w->mode == WATCH_AND_CHOOSE ? began : NEVER;

	pthread_mutex_lock(&w->lock);
	while (!w->stopped) {
		u64 cpu = thread_cpu_ns(), now = now_ns();

		if (now >= census_at || w->asked != w->answered) {
			/* The first lists every process's files, which says nothing of the next. */
			u64 rest = w->answered ? CENSUS_REST : 0;

			take_census(w);
			census_at = now + max_u64(period_of(w, now - began),
						  rest * (thread_cpu_ns() - cpu));
		} else if (now >= look_at) {
			if (find_newcomer(w))
				census_at = now;
			look_at = now + max_u64(NEWCOMER_PERIOD_NS,
						NEWCOMER_REST * (thread_cpu_ns() - cpu));
		} else {
			wait_until(&w->changed, &w->lock, min_u64(census_at, look_at));
		}
	}
	pthread_mutex_unlock(&w->lock);
	return NULL;
}

static void ask_for_census(struct watch *w)
{
	w->asked++;
	pthread_cond_broadcast(&w->changed);
}

static void wait_for_census(struct watch *w)
{
	u64 deadline = now_ns() + LONGEST_WAIT_NS;

	while (w->answered != w->asked && now_ns() < deadline)
		wait_until(&w->changed, &w->lock, deadline);
}

/* @interval is how often the caller will take the usages; or 0. */
void watch_init(struct watch *w, enum watch_mode mode, u64 interval)
{
	*w = (struct watch){ .mode = mode, .interval = interval, .asked = 1 };
	pthread_mutex_init(&w->lock, NULL);
	pthread_cond_init(&w->changed, NULL);
	w->news = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (w->news < 0)
		die("cannot watch the processes: %m");
}

/* GPUs are numbered in the order of adding, which may go on after the start. */
void watch_add_gpu(struct watch *w, const char *address)
{
	pthread_mutex_lock(&w->lock);
	format_to(w->gpu[w->nr_gpus++].address, WORD_MAX, "%s", address);
	pthread_mutex_unlock(&w->lock);
}

/* Takes the first census, from which the work is measured.  The watch starts disabled. */
void watch_start(struct watch *w)
{
	pthread_t thread;
	int err = start_thread(&thread, run_thread, w);

	if (err)
		die("cannot watch the processes: %s", strerror(err));
	pthread_detach(thread);

	pthread_mutex_lock(&w->lock);
	wait_for_census(w);
	pthread_mutex_unlock(&w->lock);
}

/* The work between two censuses is added up if the watch was enabled at any time between them. */
void watch_enable(struct watch *w, bool enable)
{
	pthread_mutex_lock(&w->lock);
	w->enabled = enable;
	w->was_enabled |= enable;
	pthread_mutex_unlock(&w->lock);
}

/* Takes a census, so that the usages cover all the time up to now. */
void watch_catch_up(struct watch *w)
{
	pthread_mutex_lock(&w->lock);
	ask_for_census(w);
	wait_for_census(w);
	pthread_mutex_unlock(&w->lock);
}

/* Begin afresh, for another run of the command.  The watch must be disabled. */
void watch_restart(struct watch *w)
{
	pthread_mutex_lock(&w->lock);
	for (int i = 0; i < w->nr_gpus; i++)
		w->gpu[i].filter = 0;
	ask_for_census(w);
	wait_for_census(w);
	for (struct watched_gpu *gpu = w->gpu; gpu < w->gpu + w->nr_gpus; gpu++) {
		usages_clear(&gpu->interval);
		usages_clear(&gpu->total);
		gpu->choice = 0;
		gpu->counted = 0;
	}
	pthread_mutex_unlock(&w->lock);
}

void watch_stop(struct watch *w)
{
	pthread_mutex_lock(&w->lock);
	w->stopped = true;
	pthread_mutex_unlock(&w->lock);
}

/* Replace @usages with what the censuses since the last call found.  False if there was none. */
bool watch_end_interval(struct watch *w, int gpu, struct usages *usages)
{
	struct usages *interval = &w->gpu[gpu].interval;
	bool fresh;

	pthread_mutex_lock(&w->lock);
	fresh = interval->ns || (!w->enabled && !w->was_enabled);
	if (fresh) {
		usages_clear(usages);
		*usages = *interval;
		*interval = (struct usages){};
	}
	pthread_mutex_unlock(&w->lock);
	usages_sort(usages);
	return fresh;
}

void watch_total(struct watch *w, int gpu, struct usages *usages)
{
	usages_clear(usages);
	pthread_mutex_lock(&w->lock);
	usages_add(usages, &w->gpu[gpu].total);
	pthread_mutex_unlock(&w->lock);
	usages_sort(usages);
}

/* The descendant that the GPU's filter should be on; 0 until one has opened the GPU. */
pid_t watch_choice(struct watch *w, int gpu)
{
	pid_t choice;

	pthread_mutex_lock(&w->lock);
	choice = w->gpu[gpu].choice;
	pthread_mutex_unlock(&w->lock);
	return choice;
}

/*
 * Say that the filter has moved.  A census then shows what the process did before that,
 * unless it is the first: the command itself, which has only just started.
 */
void watch_set_filter(struct watch *w, int gpu, pid_t pid)
{
	pthread_mutex_lock(&w->lock);
	if (w->gpu[gpu].filter)
		ask_for_census(w);
	else
		w->gpu[gpu].counted = pid;
	w->gpu[gpu].filter = pid;
	pthread_mutex_unlock(&w->lock);
}
