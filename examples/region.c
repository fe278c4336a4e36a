// SPDX-License-Identifier: GPL-2.0
/*
 * Measure one region of a benchmark from inside it, with group reads.
 *
 *	make region && sudo ./region 'COMMAND'
 *
 * The counts cover the whole GPU: every process on it, the compositor included.
 * Here the region is a shell command.  In a benchmark, wait for the GPU (with
 * hipDeviceSynchronize(), say) before each of the two reads.
 */
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PMU "/sys/bus/event_source/devices/amdgpu_gl2_0/"

/* The first three take one each of the four GL2C counters.  lost_ns takes none. */
enum { HIT, MISS, BYTES, LOST, NR_EVENTS };
static const char *const files[NR_EVENTS] = {
	PMU "events/hit", PMU "events/miss", PMU "events/mem_read_bytes", PMU "events/lost_ns",
};

struct reading {
	unsigned long long events, enabled, running, count[NR_EVENTS];
};

static void fail(const char *what)
{
	perror(what);
	exit(1);
}

/* Read up to two numbers from a file of the PMU's. */
static void scan(const char *path, const char *format, unsigned int *first, unsigned int *second)
{
	FILE *file = fopen(path, "r");

	if (!file || fscanf(file, format, first, second) < 1)
		fail(path);
	fclose(file);
}

/* Returns the group's leader.  It counts from now on, and keeps the GPU awake. */
static int open_group(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED |
			       PERF_FORMAT_TOTAL_TIME_RUNNING,
	};
	unsigned int cpu;
	int leader = -1;

	scan(PMU "type", "%u", &attr.type, NULL);
	scan(PMU "cpumask", "%u", &cpu, NULL);
	for (int i = 0; i < NR_EVENTS; i++) {
		unsigned int event, block = 0;
		int fd;

		scan(files[i], "event=%x,block=%x", &event, &block);
		attr.config = block << 16 | event;
		fd = syscall(SYS_perf_event_open, &attr, -1, cpu, leader, PERF_FLAG_FD_CLOEXEC);
		if (fd < 0)
			fail("perf_event_open");
		if (leader < 0)
			leader = fd;
	}
	return leader;
}

/* One read latches every counter at the same instant. */
static struct reading read_group(int leader)
{
	struct reading reading;

	if (read(leader, &reading, sizeof(reading)) != sizeof(reading))
		fail("read");
	return reading;
}

int main(int argc, char **argv)
{
	struct reading before, after;
	int leader;

	if (argc != 2) {
		fprintf(stderr, "usage: %s 'COMMAND'\n", argv[0]);
		return 2;
	}
	leader = open_group();

	before = read_group(leader);
	if (system(argv[1]))
		fputs("the command failed\n", stderr);
	after = read_group(leader);

	if (after.count[LOST] != before.count[LOST] ||
	    after.running - before.running != after.enabled - before.enabled) {
		fputs("part of the region was not counted\n", stderr);
		return 1;
	}
	printf("%llu hits, %llu misses and %llu bytes read, on the whole GPU\n",
	       after.count[HIT] - before.count[HIT], after.count[MISS] - before.count[MISS],
	       after.count[BYTES] - before.count[BYTES]);
	return 0;
}
