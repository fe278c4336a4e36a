// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>
#include <sys/eventfd.h>

#include "monitors.h"
#include "process.h"
#include "thread.h"

#define SCAN_NS		(5 * NSEC_PER_SEC)
/* How long a page waits for fresh counts, before it makes do with the last ones. */
#define FRESH_WAIT_NS	(300 * NSEC_PER_MSEC)

static void *run_thread(void *argument)
{
	struct monitor_thread *t = argument;
	struct monitors *all = t->all;

	pthread_mutex_lock(&all->shared.lock);
	while (!all->stopping) {
		u64 deadline;

		t->woken = false;
		if (t->asked_at)
			monitor_refresh(t->monitor);
		t->asked_at = 0;
		deadline = monitor_step(t->monitor, all->paused);
		pthread_cond_signal(&all->progress);
		if (!t->woken)
			wait_until(&t->wake, &all->shared.lock, deadline);
	}
	monitor_end(t->monitor);
	t->ended = true;
	pthread_cond_signal(&all->progress);
	pthread_mutex_unlock(&all->shared.lock);
	return NULL;
}

static void wake_thread(struct monitor_thread *t)
{
	t->woken = true;
	pthread_cond_signal(&t->wake);
}

static void start_monitor(struct monitor_thread *t)
{
	pthread_cond_init(&t->wake, NULL);
	errno = start_thread(&t->id, run_thread, t);
	if (errno)
		die("cannot start a thread: %m");
}

static bool has_monitor(const struct monitors *all, const struct gl2_gpu *gpu)
{
	for (const struct monitor *m = all->monitor; m < all->monitor + all->count; m++)
		if (!strcmp(gl2_gpu_pci_address(m->gpu), gl2_gpu_pci_address(gpu)) &&
		    !strcmp(gl2_gpu_chip(m->gpu), gl2_gpu_chip(gpu)))
			return true;
	return false;
}

static void add_gpus(struct monitors *all, const struct gpus *gpus)
{
	const struct monitor_options *options = all->shared.options;

	for (int i = 0; i < gpus->count && all->count < MAX_GPUS; i++) {
		int n = all->count;

		if (has_monitor(all, gpus->gpu[i]) || !names_any_for(&options->names, gpus->gpu[i]))
			continue;
		monitor_init(&all->monitor[n], &all->shared, n, gpus->gpu[i]);
		all->thread[n] = (struct monitor_thread){ all, &all->monitor[n] };
		all->count++;
		start_monitor(&all->thread[n]);
	}
	all->scan_at = options->choice.count ? NEVER : now_ns() + SCAN_NS;
}

static void update_times(struct monitors *all)
{
	for (int i = 0; i < all->count; i++)
		monitor_update_times(&all->monitor[i]);
}

/* What is wrong with the request, rather than with one GPU for now, is fatal. */
void monitors_start(struct monitors *all, const struct monitor_options *options,
		    const struct gpus *gpus)
{
	int err = gl2_gpu_check_permission(gpus->gpu[0]);

	if (err)
		die("%s", gl2_explain_error(gpus->gpu[0], err));
	all->shared.options = options;
	all->shared.news = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (all->shared.news < 0)
		die("cannot make an eventfd: %m");
	pthread_mutex_init(&all->shared.lock, NULL);
	pthread_cond_init(&all->progress, NULL);
	pthread_mutex_lock(&all->shared.lock);
	add_gpus(all, gpus);
}

/* Wait until each GPU is being counted, or it is known why not. */
void monitors_wait_started(struct monitors *all)
{
	u64 deadline = now_ns() + MONITOR_SLOW_NS;

	for (int i = 0; i < all->count; i++)
		while (!all->monitor[i].started && now_ns() < deadline)
			wait_until(&all->progress, &all->shared.lock, deadline);
}

/**
 * monitors_poll() - poll(), during which the GPUs' threads can run
 * @all: the monitors
 * @fds: two descriptors of the caller's
 * @deadline: when to return at the latest
 *
 * This also returns when a GPU has news, and several times a second.
 *
 * Return: true if a descriptor is ready, or a signal came.
 */
bool monitors_poll(struct monitors *all, struct pollfd fds[2], u64 deadline)
{
	struct pollfd all_fds[] = { fds[0], fds[1], { all->shared.news, POLLIN } };
	eventfd_t ignored;
	struct gpus gpus;
	int ready;

	pthread_mutex_unlock(&all->shared.lock);
	ready = poll(all_fds, ARRAY_SIZE(all_fds),
		     timeout_until(min_u64(deadline, now_ns() + MONITOR_POLL_NS)));
	pthread_mutex_lock(&all->shared.lock);

	eventfd_read(all->shared.news, &ignored);
	memcpy(fds, all_fds, 2 * sizeof(*fds));
	if (now_ns() >= all->scan_at) {
		gpus_scan(&gpus);
		add_gpus(all, &gpus);
		gpus_close(&gpus);
	}
	update_times(all);
	return ready < 0 || fds[0].revents || fds[1].revents;
}

/* Bring the consumer and the accounts of time up to date, as far as can be done quickly. */
void monitors_refresh(struct monitors *all)
{
	struct monitor_thread *t, *end = all->thread + all->count;

	for (t = all->thread; t < end; t++) {
		if (t->asked_at || !monitor_is_stale(t->monitor))
			continue;
		t->asked_at = now_ns();
		wake_thread(t);
	}
	for (t = all->thread; t < end; t++)
		while (t->asked_at && now_ns() < t->asked_at + FRESH_WAIT_NS)
			wait_until(&all->progress, &all->shared.lock,
				   t->asked_at + FRESH_WAIT_NS);
	update_times(all);
}

void monitors_pause(struct monitors *all, bool paused)
{
	for (int i = 0; i < all->count && paused != all->paused; i++)
		wake_thread(&all->thread[i]);
	all->paused = paused;
}

/* SIGUSR1 pauses and SIGUSR2 resumes.  Returns true if it is time to stop. */
bool monitors_take_signals(struct monitors *all, int fd)
{
	int number;

	while ((number = signals_next(fd, NULL))) {
		if (signal_means_stop(number))
			return true;
		if (number == SIGUSR1 || number == SIGUSR2)
			monitors_pause(all, number == SIGUSR1);
	}
	return false;
}

/* Give the consumer the last counts and close the events, but wait for no GPU that is stuck. */
void monitors_stop(struct monitors *all)
{
	u64 deadline = now_ns() + MONITOR_SLOW_NS;

	all->stopping = true;
	for (int i = 0; i < all->count; i++)
		wake_thread(&all->thread[i]);
	for (struct monitor_thread *t = all->thread; t < all->thread + all->count; t++)
		while (!t->ended && now_ns() < deadline)
			wait_until(&all->progress, &all->shared.lock, deadline);
}

/* The process could not end before its threads have left the kernel anyway. */
void monitors_join(struct monitors *all)
{
	for (struct monitor_thread *t = all->thread; t < all->thread + all->count; t++)
		if (!t->ended)
			complain("%s: waiting for the module to give up",
				 gl2_gpu_pci_address(t->monitor->gpu));
	pthread_mutex_unlock(&all->shared.lock);
	for (int i = 0; i < all->count; i++)
		pthread_join(all->thread[i].id, NULL);
}
