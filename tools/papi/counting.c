// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * PAPI asks for one event at a time, and does not say when an event set stops.  So each event
 * is a pinned group of its own, which opens at its first start and stays open.  Its counter is
 * taken back only when another event needs one, and only if the event has been read since it was
 * last started, as PAPI_stop() does.  If the event was in fact still running, its next read
 * finds that out, and is negative.
 */
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "counting.h"

#define __printf(a, b)	__attribute((format(printf, a, b)))

/* A healthy GPU loses a few microseconds now and then.  Only lost_ns reports so little. */
#define ROUTINE_LOSS	0.001

/* Each is reported once for each GPU. */
enum trouble { NOT_OPENED, NO_COUNTER, INTERRUPTED, LOST_TIME };

struct tally {
	__u64 count, ns, lost_ns;
	__u64 faults;			/* reads at which the library would give no value */
};

/* An event in one thread's event set.  A thread can run only one set of SDEs at a time. */
struct member {
	struct member *next;
	pthread_t thread;
	__u64 set;			/* the same for the events that were started together */
	enum { REFUSED, COUNTING, CLOSED } state;	/* of the event, since the start */
	struct tally start;
	long long count;
	__u64 lost_ns;			/* since the start */
	__u64 lost_taken;		/* the part of that which the event lost_ns has seen */
	__u64 updated_at;
};

struct usage {
	struct usage *next;
	struct event *event;
	struct gl2_regions *regions;	/* NULL while the event is closed */
	struct tally total;		/* as of @read_at */
	struct tally carried;		/* the part of @total that @regions has forgotten */
	__u64 read_at;
	struct member *members;
	struct member *latest;		/* to have been started */
	__u64 start_number;		/* of the latest start; 0 if none was announced */
	bool may_have_stopped;
};

/* The check is for a signal handler that calls PAPI_read() while its thread is in here. */
static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static struct usage *usages;
static __u64 nr_sets, nr_starts;

/* The set whose events this thread is starting.  The next read completes the set. */
static __thread __u64 starting_set;

static __u64 now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

static void __printf(3, 4)
warn(const struct event *event, enum trouble trouble, const char *fmt, ...)
{
	char text[2 * GL2_TEXT_SIZE];
	va_list args;

	if (event->gpu->warned & 1 << trouble)
		return;
	event->gpu->warned |= 1 << trouble;
	va_start(args, fmt);
	vsnprintf(text, sizeof(text), fmt, args);
	va_end(args);
	dprintf(STDERR_FILENO, "amdgpu-gl2: " PMU_PREFIX "%d::%s %s\n",
		gl2_gpu_number(event->gpu->handle), event->name, text);
}

static void close_event(struct usage *usage)
{
	gl2_regions_close(usage->regions);
	usage->regions = NULL;
	for (struct member *member = usage->members; member; member = member->next)
		if (member->state == COUNTING)
			member->state = CLOSED;
}

static bool holds_counter_for(const struct usage *usage, const struct event *event)
{
	return usage->regions && usage->event->gpu == event->gpu &&
	       usage->event->block == event->block;
}

/* Close the event of the same block that is the least likely to be running still. */
static bool free_a_counter(const struct event *event)
{
	struct usage *oldest = NULL;

	for (struct usage *usage = usages; usage; usage = usage->next)
		if (holds_counter_for(usage, event) && usage->may_have_stopped &&
		    (!oldest || usage->start_number < oldest->start_number))
			oldest = usage;
	if (oldest)
		close_event(oldest);
	return oldest;
}

/* Are the block's counters enough for the event, beside this program's open ones? */
static bool has_room(const struct event *event)
{
	const char *names[GL2_QUANTITY_LIMIT + 1] = { event->name };
	struct gl2_regions *trial;
	int count = 1, err;

	for (struct usage *usage = usages; usage; usage = usage->next)
		if (holds_counter_for(usage, event) && count < GL2_QUANTITY_LIMIT)
			names[count++] = usage->event->name;
	if (count == 1)
		return true;
	err = gl2_regions_open(event->gpu->handle, names,
			       &(struct gl2_regions_options){ .flags = GL2_REGIONS_SHARE }, &trial,
			       NULL);
	if (!err)
		gl2_regions_close(trial);
	return err != -ENOSPC;
}

static bool open_event(struct event *event)
{
	const struct gl2_block_info *block = gl2_gpu_block(event->gpu->handle, event->block);
	const char *const names[] = { event->name, NULL };
	struct usage *usage = event->usage;
	struct gl2_error error;

	while (!has_room(event)) {
		if (free_a_counter(event))
			continue;
		warn(event, NO_COUNTER,
		     "is not counted, and reads negative: %s's %d counters are taken; count fewer of its events at once",
		     block->name, block->nr_counters);
		return false;
	}
	if (gl2_regions_open(event->gpu->handle, names, NULL, &usage->regions, &error)) {
		warn(event, NOT_OPENED, "is not counted, and reads negative: %s", error.text);
		return false;
	}
	usage->carried = usage->total;
	usage->read_at = now_ns();
	return true;
}

static void read_event(struct usage *usage)
{
	struct tally *total = &usage->total, *carried = &usage->carried;
	__u64 since = usage->read_at, ns_before = total->ns, elapsed;
	struct gl2_region_value value;

	gl2_regions_read(usage->regions);
	gl2_region_total(usage->regions, GL2_SINCE_OPEN, 0, &value);
	total->count = carried->count + value.count;
	total->ns = carried->ns + value.ns;
	total->lost_ns = carried->lost_ns + value.lost_ns;

	/* The library would hold a fault against all later reads too. */
	if (value.missing)
		gl2_regions_reset(usage->regions);
	usage->read_at = now_ns();
	if (!value.missing)
		return;

	/* perf's clock stands still while a pinned group is off the counters. */
	elapsed = usage->read_at - since;
	if (elapsed > total->ns - ns_before) {
		total->lost_ns += elapsed - (total->ns - ns_before);
		total->ns = ns_before + elapsed;
	}
	total->faults++;
	*carried = *total;
}

static struct member *own_member(const struct usage *usage)
{
	struct member *member = usage->members;

	while (member && !pthread_equal(member->thread, pthread_self()))
		member = member->next;
	return member;
}

static struct usage *usage_of(struct event *event)
{
	if (!event->usage) {
		event->usage = calloc(1, sizeof(*event->usage));
		if (event->usage) {
			*event->usage = (struct usage){ .next = usages, .event = event };
			usages = event->usage;
		}
	}
	return event->usage;
}

static void restart_member(struct usage *usage, struct member *member)
{
	if (usage->regions)
		read_event(usage);
	*member = (struct member) {
		.next = member->next,
		.thread = pthread_self(),
		.set = member->set,
		.state = usage->regions ? COUNTING : REFUSED,
		.start = usage->total,
		.updated_at = now_ns(),
	};
}

/* An open takes time, and on some GPUs other events lose a moment to it.  Count neither. */
static void restart_set(__u64 set)
{
	for (struct usage *usage = usages; usage; usage = usage->next)
		for (struct member *member = usage->members; member; member = member->next)
			if (member->set == set)
				restart_member(usage, member);
}

/* @set is 0 if the start was not announced.  Returns NULL if there is no memory. */
static struct member *start_member(struct event *event, __u64 set)
{
	struct usage *usage = usage_of(event);
	struct member *member = usage ? own_member(usage) : NULL;

	if (usage && !member) {
		member = calloc(1, sizeof(*member));
		if (member) {
			member->next = usage->members;
			usage->members = member;
		}
	}
	if (!member) {
		warn(event, NOT_OPENED, "is not counted: out of memory");
		return NULL;
	}

	member->set = set;
	usage->latest = member;
	if (event->block >= 0 && !usage->regions && open_event(event) && set)
		restart_set(set);
	else
		restart_member(usage, member);
	return member;
}

static void update_member(struct usage *usage, struct member *member)
{
	const struct tally *total = &usage->total, *start = &member->start;
	__u64 now = now_ns();

	if (member->state == COUNTING) {
		read_event(usage);
		member->count = total->count - start->count;
		member->lost_ns = total->lost_ns - start->lost_ns;
		if (total->faults != start->faults ||
		    member->lost_ns > ROUTINE_LOSS * (total->ns - start->ns))
			warn(usage->event, LOST_TIME,
			     "is not exact: %.3f of %.3f ms were not counted; see lost_ns and dmesg",
			     member->lost_ns / 1e6, (total->ns - start->ns) / 1e6);
	} else {
		member->lost_ns += now - member->updated_at;
	}
	member->updated_at = now;
}

/* The event lost_ns rises by the most that another event of its set and GPU has lost. */
static long long read_lost_ns(const struct event *event, struct member *own)
{
	__u64 most = 0;

	for (struct usage *usage = usages; usage; usage = usage->next) {
		if (usage->event == event || usage->event->gpu != event->gpu)
			continue;
		for (struct member *member = usage->members; member; member = member->next) {
			if (member->set != own->set)
				continue;
			update_member(usage, member);
			if (member->lost_ns > member->lost_taken + most)
				most = member->lost_ns - member->lost_taken;
			member->lost_taken = member->lost_ns;
		}
	}
	own->count += most;
	return own->count;
}

static long long read_member(struct event *event, struct member *member)
{
	if (event->block < 0)
		return read_lost_ns(event, member);
	update_member(event->usage, member);
	if (member->state == COUNTING)
		return member->count;

	if (member->state == CLOSED)
		warn(event, INTERRUPTED,
		     "reads negative: it was closed while it ran, by fork() or for another thread's events");
	/* Each read is lower, so that a caller who subtracts one from the next does not get 0. */
	member->count = member->count < 0 ? member->count - 1 : -1;
	return member->count;
}

void counting_start(struct event *event)
{
	int saved_errno = errno;

	if (pthread_mutex_lock(&lock))
		return;
	starting_set = starting_set ?: ++nr_sets;
	if (start_member(event, starting_set)) {
		event->usage->start_number = ++nr_starts;
		event->usage->may_have_stopped = false;
	}
	pthread_mutex_unlock(&lock);
	errno = saved_errno;
}

long long counting_read(struct event *event)
{
	struct member *member = NULL;
	int saved_errno = errno;
	long long count = -1;

	if (pthread_mutex_lock(&lock))
		return count;
	starting_set = 0;
	/* One thread may read a set that another has started. */
	if (event->usage)
		member = own_member(event->usage) ?: event->usage->latest;
	member = member ?: start_member(event, 0);
	if (member) {
		count = read_member(event, member);
		event->usage->may_have_stopped = event->usage->start_number;
	}
	pthread_mutex_unlock(&lock);
	errno = saved_errno;
	return count;
}

static void close_events(void)
{
	for (struct usage *usage = usages; usage; usage = usage->next)
		close_event(usage);
}

void counting_close_all(void)
{
	if (pthread_mutex_lock(&lock))
		return;
	close_events();
	pthread_mutex_unlock(&lock);
}

static void before_fork(void)
{
	pthread_mutex_lock(&lock);
}

static void in_parent(void)
{
	pthread_mutex_unlock(&lock);
}

/* A child's copies of the descriptors would hold on to the counters, and keep the GPU awake. */
static void in_child(void)
{
	lock = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
	close_events();
}

void counting_init(void)
{
	pthread_atfork(before_fork, in_parent, in_child);
}
