// SPDX-License-Identifier: GPL-2.0
#include <sys/param.h>

#include "cost.h"

#define TRIES		21
#define FIRST_FREE_FD	3
#define LAST_FD		4096

struct action {
	void (*run)(const struct action *action);
	const char *spec;
	int fd;
};

static u64 counted(const char *key)
{
	return emulated() ? gpu_get(key) : 0;
}

/* Periodic updates fall into some of the tries, so take the try with the fewest accesses. */
static struct cost measure(struct action action)
{
	struct cost cost = { ~0ULL, ~0ULL, counted("select_writes") };
	u64 ns[TRIES];

	for (int i = 0; i < TRIES; i++) {
		u64 reads = counted("reads"), writes = counted("writes");

		ns[i] = now_ns();
		action.run(&action);
		ns[i] = now_ns() - ns[i];
		writes = counted("writes") - writes;
		reads = counted("reads") - reads;
		cost.reads = MIN(cost.reads, reads);
		cost.writes = MIN(cost.writes, writes);
	}
	cost.select_writes = counted("select_writes") - cost.select_writes;
	sort_numbers(ns, TRIES);
	cost.median_ns = ns[TRIES / 2];
	return cost;
}

static void run_read(const struct action *action)
{
	struct group_reading any;

	if (read(action->fd, &any, sizeof(any)) <= 0)
		err(1, "cannot read an event");
}

struct cost cost_of_reading(int fd)
{
	return measure((struct action){ run_read, .fd = fd });
}

static void run_open(const struct action *action)
{
	close(event_join(action->spec, action->fd));
}

/* The cost of opening an event and closing it again. */
struct cost cost_of_opening(const char *spec, int leader)
{
	return measure((struct action){ run_open, spec, leader });
}

static void run_readd(const struct action *action)
{
	event_ioctl(action->fd, PERF_EVENT_IOC_ENABLE, 0);
	event_ioctl(action->fd, PERF_EVENT_IOC_DISABLE, 0);
}

/* To enable a pinned event, perf removes all the others and adds them again. */
struct cost cost_of_readding(void)
{
	/* This event watches a block that is not in use, so it costs nothing itself. */
	int fd = event_open(text("lost_ns,pinned,disabled,instances=%#llx", BIT(TA)));

	return measure((struct action){ run_readd, .fd = fd });
}

static struct background snapshot(pid_t thread)
{
	struct background now = { counted("reads"), counted("writes") };
	FILE *status = fopen(text("/proc/%d/status", thread), "r");
	FILE *schedstat = fopen(text("/proc/%d/schedstat", thread), "r");
	char line[256];

	while (status && fgets(line, sizeof(line), status))
		if (sscanf(line, "voluntary_ctxt_switches: %lf", &now.wakeups) == 1)
			break;
	if (schedstat && fscanf(schedstat, "%lf", &now.cpu_ns) != 1)
		errx(1, "cannot read the lease thread's schedstat");
	if (status)
		fclose(status);
	if (schedstat)
		fclose(schedstat);
	return now;
}

/* The cost of the open events while nobody reads them, after their first probes. */
struct background background_cost(unsigned int ms)
{
	pid_t thread = lease_thread_pid();
	struct background a, b;
	double seconds;

	sleep_ms(300);
	seconds = now_ns();
	a = snapshot(thread);
	sleep_ms(ms);
	b = snapshot(thread);
	seconds = (now_ns() - seconds) / NSEC_PER_SEC;

	return (struct background){
		(b.reads - a.reads) / seconds, (b.writes - a.writes) / seconds,
		(b.wakeups - a.wakeups) / seconds, (b.cpu_ns - a.cpu_ns) / seconds,
	};
}

int open_four_gl2c(const char *leader_flags)
{
	int leader = event_open(text("hit,%s", leader_flags));

	event_join("miss", leader);
	event_join("ea_rdreq", leader);
	event_join("ea_wrreq", leader);
	return leader;
}

int open_each_gl2c_instance(void)
{
	int positions[MAX_INSTANCES], count = pmu_instances(GL2C, positions);
	int leader = event_open(text("hit,group,%s", instance_term(positions[0])));

	for (int i = 1; i < count; i++)
		event_join(text("hit,%s", instance_term(positions[i])), leader);
	return leader;
}

/* None of these selects is known to be slow, so SQ is polled at the highest rate. */
void open_eight_fast_sq(void)
{
	for (int n = 0; n < 8; n++)
		event_open(text("block=%d,event=%d", SQ, 25 + n));
}

void open_every_counter(void)
{
	open_eight_fast_sq();
	for_each_block(b) {
		if (b == SQ || !pmu_has_block(b))
			continue;
		for (int n = pmu_counters(b); n--;)
			event_open(plain_event(b, n));
	}
}

/* Two events take turns on one GL2C counter, beside events that stay. */
void open_one_rotating_counter(void)
{
	event_open("hit,pinned");
	event_open("miss,pinned");
	event_open("req,pinned");
	event_open("grbm_count,pinned");
	event_open("sq_insts_valu,pinned");
	event_open("ea_rdreq");
	event_open("ea_wrreq");
}

/* Two groups take turns on all four GL2C counters.  They lead with hit and req. */
void open_two_rotating_groups(int leaders[2])
{
	leaders[0] = open_four_gl2c("group");
	leaders[1] = event_open("req,group");
	event_join("ea_rdreq_32b", leaders[1]);
	event_join("ea_rdreq_64b", leaders[1]);
	event_join("ea_rdreq_128b", leaders[1]);
}

/* The first rotation in a block costs more, because the module tests the block. */
void await_rotations(int count)
{
	while (emulated() && count--) {
		u64 before = gpu_get("select_writes");

		if (!eventually(gpu_get("select_writes") > before))
			errx(1, "perf does not rotate");
	}
}

/* Closes every descriptor but the standard three. */
void close_events(void)
{
	for (int fd = FIRST_FREE_FD; fd < LAST_FD; fd++)
		close(fd);
}
