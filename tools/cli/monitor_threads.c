// SPDX-License-Identifier: GPL-2.0
/*
 * A thread for each GPU.  Opening an event on a GPU that will not wake takes many
 * seconds, and neither the other GPUs nor the page or the screen may wait for that.
 */
#include <errno.h>
#include <string.h>
#include <sys/eventfd.h>

#include "process.h"
#include "monitor.h"

#define SCAN_NS		(5 * NSEC_PER_SEC)
/* How long a page waits for fresh counts, before it makes do with the last ones. */
#define FRESH_WAIT_NS	(300 * NSEC_PER_MSEC)

static void wait_until(struct watchers *all, pthread_cond_t *cond, u64 deadline)
{
	struct timespec at = { deadline / NSEC_PER_SEC, deadline % NSEC_PER_SEC };

	if (deadline == NEVER)
		pthread_cond_wait(cond, &all->lock);
	else
		pthread_cond_clockwait(cond, &all->lock, CLOCK_MONOTONIC, &at);
}

static void *run_watch(void *argument)
{
	struct watch *w = argument;
	struct watchers *all = w->all;

	pthread_mutex_lock(&all->lock);
	while (!all->stopping) {
		u64 deadline;

		w->roused = false;
		deadline = watch_step(w);
		w->started = true;
		pthread_cond_signal(&all->progress);
		if (!w->roused)
			wait_until(all, &w->wake, deadline);
	}
	watch_end(w);
	w->ended = true;
	pthread_cond_signal(&all->progress);
	pthread_mutex_unlock(&all->lock);
	return NULL;
}

static void rouse(struct watch *w)
{
	w->roused = true;
	pthread_cond_signal(&w->wake);
}

/* Signals are for the main thread, whose poll() a resize of the terminal must interrupt. */
static void start_thread(struct watch *w)
{
	sigset_t every, before;

	sigfillset(&every);
	pthread_sigmask(SIG_SETMASK, &every, &before);
	pthread_cond_init(&w->wake, NULL);
	errno = pthread_create(&w->thread, NULL, run_watch, w);
	if (errno)
		die("cannot start a thread: %m");
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void add_gpus(struct watchers *all, const struct gpu *gpus, int count)
{
	for (const struct gpu *gpu = gpus; gpu < gpus + count && all->count < MAX_GPUS; gpu++) {
		struct watch *w = all->watch, *end = w + all->count;

		while (w < end && (strcmp(w->gpu.address, gpu->address) ||
				   strcmp(w->gpu.chip, gpu->chip)))
			w++;
		if (w < end)
			continue;
		*w = (struct watch){ .gpu = *gpu, .all = all, .state = WATCH_ASLEEP };
		w->booked = now_ns();
		names_of_gpu(&w->names, &all->names, gpu);
		if (!w->names.count)
			continue;
		all->count++;
		start_thread(w);
	}
	all->scan_at = all->choice.count ? NEVER : now_ns() + SCAN_NS;
}

/* What is wrong with the request, rather than with one GPU for now, is fatal. */
void watchers_start(struct watchers *all, const struct gpu *gpus, int count)
{
	int error = perf_permitted(gpus);

	if (error)
		die("%s", gpu_explain(gpus, error));
	all->news = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (all->news < 0)
		die("cannot make an eventfd: %m");
	pthread_mutex_init(&all->lock, NULL);
	pthread_cond_init(&all->progress, NULL);
	pthread_mutex_lock(&all->lock);
	add_gpus(all, gpus, count);
}

/* Wait until each GPU is being counted, or it is known why not. */
void watchers_settle(struct watchers *all)
{
	u64 deadline = now_ns() + WATCH_SLOW_NS;

	for (struct watch *w = all->watch; w < all->watch + all->count; w++)
		while (!w->started && now_ns() < deadline)
			wait_until(all, &all->progress, deadline);
}

/**
 * watchers_poll() - poll(), during which the GPUs' threads can run
 * @all: the watchers
 * @fds: two descriptors of the caller's
 * @deadline: when to return at the latest
 *
 * It also returns when a GPU has news, and several times a second.
 *
 * Return: true if a descriptor is ready, or a signal came.
 */
bool watchers_poll(struct watchers *all, struct pollfd fds[2], u64 deadline)
{
	static struct gpu gpus[MAX_GPUS];
	struct pollfd all_fds[] = { fds[0], fds[1], { all->news, POLLIN } };
	eventfd_t ignored;
	int ready;

	pthread_mutex_unlock(&all->lock);
	ready = poll(all_fds, ARRAY_SIZE(all_fds),
		     timeout_until(min_u64(deadline, now_ns() + WATCH_POLL_NS)));
	pthread_mutex_lock(&all->lock);

	eventfd_read(all->news, &ignored);
	memcpy(fds, all_fds, 2 * sizeof(*fds));
	if (now_ns() >= all->scan_at)
		add_gpus(all, gpus, gpus_scan(gpus));
	for (struct watch *w = all->watch; w < all->watch + all->count; w++)
		watch_book(w);
	return ready < 0 || fds[0].revents || fds[1].revents;
}

/* Bring the consumer and the accounts of time up to date, as far as can be done quickly. */
void watchers_refresh(struct watchers *all)
{
	struct watch *w, *end = all->watch + all->count;

	for (w = all->watch; w < end; w++) {
		if (w->asked_at || !watch_is_stale(w))
			continue;
		w->asked_at = now_ns();
		rouse(w);
	}
	for (w = all->watch; w < end; w++)
		while (w->asked_at && now_ns() < w->asked_at + FRESH_WAIT_NS)
			wait_until(all, &all->progress, w->asked_at + FRESH_WAIT_NS);
	for (w = all->watch; w < end; w++)
		watch_book(w);
}

void watchers_pause(struct watchers *all, bool paused)
{
	for (int i = 0; i < all->count && paused != all->paused; i++)
		rouse(&all->watch[i]);
	all->paused = paused;
}

/* SIGUSR1 pauses and SIGUSR2 resumes.  Returns true if it is time to stop. */
bool watchers_take_signals(struct watchers *all, int fd)
{
	int number;

	while ((number = signals_next(fd, NULL))) {
		if (signal_means_stop(number))
			return true;
		if (number == SIGUSR1 || number == SIGUSR2)
			watchers_pause(all, number == SIGUSR1);
	}
	return false;
}

/* Give the consumer the last counts and close the events, but wait for no GPU that is stuck. */
void watchers_stop(struct watchers *all)
{
	u64 deadline = now_ns() + WATCH_SLOW_NS;

	all->stopping = true;
	for (int i = 0; i < all->count; i++)
		rouse(&all->watch[i]);
	for (struct watch *w = all->watch; w < all->watch + all->count; w++)
		while (!w->ended && now_ns() < deadline)
			wait_until(all, &all->progress, deadline);
}

/* The process could not end before its threads have left the driver anyway. */
void watchers_join(struct watchers *all)
{
	for (struct watch *w = all->watch; w < all->watch + all->count; w++)
		if (!w->ended)
			complain("%s: waiting for the driver to give up", w->gpu.address);
	pthread_mutex_unlock(&all->lock);
	for (int i = 0; i < all->count; i++)
		pthread_join(all->watch[i].thread, NULL);
}
