// SPDX-License-Identifier: GPL-2.0
/* Regions on the real module, through the shared library as "make install" leaves it. */
#include <amdgpu-gl2.h>
#include <malloc.h>
#include <math.h>
#include <pthread.h>
#include <sys/syscall.h>

#include "../../pmu/lib/fixture.h"

#define NAMES(...)	((const char *const []){ __VA_ARGS__, NULL })
#define CALLS		3
#define NOBODY		65534

/* Three blocks.  The rate's events are the first two. */
enum { HIT, MISS, WAVES, REQUESTS, NR_EVENTS, HIT_RATE = NR_EVENTS };
static const char *const names[] = { "hit", "miss", "sqg_waves", "gl1c_req", "l2_hit_rate", NULL };

static struct gl2_regions *regions;
static struct gl2_error error;
static int nr_reads;

PMU_FIXTURE(library);

/* The library's calls come here. */
ssize_t read(int fd, void *buf, size_t size)
{
	__atomic_add_fetch(&nr_reads, 1, __ATOMIC_RELAXED);
	return syscall(SYS_read, fd, buf, size);
}

static int open_regions(const char *const *list, struct gl2_regions **result)
{
	struct gl2_gpu *gpu;
	int err = gl2_gpu_open(pmu_path("."), &gpu);

	if (err)
		return err;
	err = gl2_regions_open(gpu, list, NULL, result, &error);
	gl2_gpu_close(gpu);
	return err;
}

static struct gl2_region_value total(int region, int index)
{
	struct gl2_region_value value;

	if (gl2_region_total(regions, region, index, &value))
		errx(1, "there is no region %d", region);
	if (value.missing)
		printf("# %s\n", value.reason);
	return value;
}

struct truth {
	u64 of[NR_EVENTS];
};

/* Returns what the load caused. */
static struct truth load(const char *kind)
{
	struct truth truth;

	for (int i = 0; i < NR_EVENTS; i++)
		truth.of[i] = -gpu_truth_of(names[i]);
	gpu_load(kind);
	for (int i = 0; i < NR_EVENTS; i++)
		truth.of[i] += gpu_truth_of(names[i]);
	return truth;
}

static bool idle_call_loses_nothing(void)
{
	int region = gl2_region_begin(regions, "idle");
	struct gl2_region_value value;

	sleep_ms(100);
	gl2_region_end(regions, "idle");
	gl2_region_last(regions, region, HIT, &value);
	return !value.lost_ns;
}

/* Does one more call of a region, alone, have exactly the true hits? */
static bool next_call_is_exact(void)
{
	int region = gl2_region_begin(regions, "next");
	struct truth truth = load("mixed ms=10");
	struct gl2_region_value value;

	gl2_region_end(regions, "next");
	gl2_region_last(regions, region, HIT, &value);
	if (!value.missing && value.count == truth.of[HIT] && value.count)
		return true;
	warnx("the call has %llu of %llu hits. %s", value.count, truth.of[HIT], value.reason);
	return false;
}

static bool is_near(double a, double b)
{
	return fabs(a - b) <= b / 1e9;
}

TEST_F(library, nested_and_repeated_regions_are_exact)
{
	static const char *const loads[CALLS] = { "mixed ms=5", "mixed ms=10", "mixed ms=30" };
	struct truth own[CALLS], inner[CALLS];
	double rates = 0, hits, misses;

	NEEDS_EMULATOR();
	ASSERT_EQ(0, open_regions(names, &regions)) TH_LOG("%s", error.text);
	/* The module tests each block under its first load, which on some GPUs costs a moment. */
	gpu_load("mixed ms=300");
	for (int call = 0; call < CALLS; call++) {
		ASSERT_EQ(0, gl2_region_begin(regions, "token"));
		own[call] = load("copy mib=8 waves=64 ms=10");
		ASSERT_EQ(1, gl2_region_begin(regions, "attention"));
		inner[call] = load(loads[call]);
		ASSERT_EQ(1, gl2_region_end(regions, "attention"));
		ASSERT_EQ(0, gl2_region_end(regions, "token"));
		gpu_load("mixed ms=10");
		rates += 100.0 * inner[call].of[HIT] / (inner[call].of[HIT] + inner[call].of[MISS]);
	}

	for (int i = 0; i < NR_EVENTS; i++) {
		struct gl2_region_value value = total(1, i);
		double squares = 0;
		u64 sum = 0, outside = 0;

		for (int call = 0; call < CALLS; call++) {
			sum += inner[call].of[i];
			outside += own[call].of[i];
		}
		for (int call = 0; call < CALLS; call++)
			squares += pow(inner[call].of[i] - 1.0 * sum / CALLS, 2);
		EXPECT_TRUE(sum && (outside || i != MISS));
		EXPECT_EQ(GL2_NOT_MISSING, value.missing);
		EXPECT_EQ(sum, value.count);
		EXPECT_EQ(sum + outside, total(0, i).count);
		EXPECT_EQ(CALLS, value.calls);
		EXPECT_TRUE(is_near(value.mean, 1.0 * sum / CALLS));
		EXPECT_TRUE(is_near(value.stddev, sqrt(squares / (CALLS - 1))));
	}
	hits = total(0, HIT).total;
	misses = total(0, MISS).total;
	EXPECT_TRUE(is_near(total(0, HIT_RATE).total, 100 * hits / (hits + misses)));
	EXPECT_TRUE(is_near(total(1, HIT_RATE).mean, rates / CALLS));
}

TEST_F(library, a_begin_or_an_end_is_one_read_and_no_allocation)
{
	struct mallinfo2 before;

	ASSERT_EQ(0, open_regions(names, &regions)) TH_LOG("%s", error.text);
	before = mallinfo2();
	nr_reads = 0;
	for (int call = 0; call < CALLS; call++) {
		gl2_region_begin(regions, "empty");
		gl2_region_end(regions, "empty");
	}
	EXPECT_EQ(2 * CALLS, nr_reads);
	EXPECT_EQ(before.uordblks + before.hblkhd, mallinfo2().uordblks + mallinfo2().hblkhd);
	EXPECT_EQ(CALLS, gl2_region_get(regions, 0)->calls);
}

TEST_F(library, the_counters_are_taken_from_perf_but_not_from_another_set)
{
	const char *const *others = NAMES("req", "ea_rdreq", "ea_wrreq", "ea_rdreq_64b");
	struct gl2_regions *second;
	int leader;

	NEEDS_EMULATOR();
	leader = event_open(others[0]);
	for (int i = 1; others[i]; i++)
		event_join(others[i], leader);
	ASSERT_EQ(0, open_regions(NAMES("hit"), &regions)) TH_LOG("%s", error.text);
	EXPECT_EQ(-EBUSY, open_regions(others, &second));
	EXPECT_TRUE(strstr(error.text, "other pinned events")) TH_LOG("%s", error.text);
	EXPECT_TRUE(next_call_is_exact());

	ASSERT_EQ(0, gl2_regions_pause(regions));
	ASSERT_EQ(0, open_regions(others, &second)) TH_LOG("%s", error.text);
	gl2_regions_close(second);
	ASSERT_EQ(0, gl2_regions_resume(regions, &error)) TH_LOG("%s", error.text);
	EXPECT_TRUE(next_call_is_exact());
}

static void *repeat_regions(void *own)
{
	for (int call = 0; call < 10; call++)
		if (gl2_region_begin(own, "thread") || gl2_region_end(own, "thread"))
			abort();
	return NULL;
}

TEST_F(library, a_child_and_a_thread_do_not_disturb_it)
{
	struct gl2_regions *second;
	pthread_t thread;
	pid_t child;

	NEEDS_EMULATOR();
	ASSERT_EQ(0, open_regions(NAMES("hit"), &regions)) TH_LOG("%s", error.text);
	child = must_fork();
	if (!child) {
		gl2_regions_close(regions);
		_exit(setuid(NOBODY) || open_regions(NAMES("hit"), &second) != -EACCES ||
		      !strstr(error.text, "use sudo"));
	}
	EXPECT_TRUE(guest_finish(child));

	ASSERT_EQ(0, open_regions(NAMES("hit"), &second)) TH_LOG("%s", error.text);
	ASSERT_EQ(0, pthread_create(&thread, NULL, repeat_regions, second));
	EXPECT_TRUE(next_call_is_exact());
	pthread_join(thread, NULL);
	EXPECT_EQ(10, gl2_region_get(second, 0)->calls);
}

TEST_F(library, another_profiler_costs_only_its_call)
{
	NEEDS_EMULATOR();
	self->found.check = false;
	ASSERT_EQ(0, open_regions(NAMES("hit"), &regions)) TH_LOG("%s", error.text);
	gl2_region_begin(regions, "disturbed");
	gpu_do("foreign start");
	EXPECT_TRUE(status_becomes("preempted"));
	sleep_ms(20);
	gl2_region_end(regions, "disturbed");
	gpu_do("foreign stop");
	EXPECT_EQ(GL2_MISSING_LOST, total(0, HIT).missing);
	EXPECT_TRUE(strstr(total(0, HIT).reason, "(preempted); another profiler"));
	EXPECT_EQ(0, total(0, HIT).calls);

	/* The status comes back a moment before the selects and baselines do. */
	ASSERT_TRUE(status_becomes("counting"));
	ASSERT_TRUE(eventually(idle_call_loses_nothing()));
	EXPECT_TRUE(next_call_is_exact());
}

TEST_HARNESS_MAIN
