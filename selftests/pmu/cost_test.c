// SPDX-License-Identifier: GPL-2.0
/* Register accesses, which can be counted exactly.  reference/cost.rst has the goals. */
#include <sys/resource.h>

#include "lib/cost.h"
#include "lib/fixture.h"

PMU_FIXTURE(cost);

#define NEEDS_BUSY_EMULATOR()							\
	do {									\
		NEEDS_EMULATOR();						\
		gpu_do("load mixed " FOR_EVER);					\
	} while (0)

static u64 gl2cs(void)
{
	int positions[MAX_INSTANCES];

	return pmu_instances(GL2C, positions);
}

/* There is a lower bound too: with fewer register reads, the count would not be fresh. */
static void expect_one_update(struct __test_metadata *_metadata, struct cost cost, u64 counters)
{
	EXPECT_GE(cost.reads, counters * gl2cs());
	EXPECT_LE(cost.reads, counters * gl2cs() + 2 + 3 * counters);
	EXPECT_LE(cost.writes, gl2cs() + 3 + 2 * counters);
	EXPECT_EQ(0, cost.select_writes);
}

TEST_F(cost, reading_one_event)
{
	NEEDS_BUSY_EMULATOR();
	event_open("miss");
	expect_one_update(_metadata, cost_of_reading(event_open("hit")), 1);
}

TEST_F(cost, reading_both_halves)
{
	struct cost cost;

	NEEDS_BUSY_EMULATOR();
	cost = cost_of_reading(event_open(fast_event()));
	EXPECT_GE(cost.reads, 2 * gl2cs());
	EXPECT_LE(cost.reads, 2 * gl2cs() + 5);
}

TEST_F(cost, reading_a_group_of_four)
{
	NEEDS_BUSY_EMULATOR();
	expect_one_update(_metadata, cost_of_reading(open_four_gl2c("group")), 4);
}

TEST_F(cost, reading_a_group_of_every_instance)
{
	NEEDS_BUSY_EMULATOR();
	expect_one_update(_metadata, cost_of_reading(open_each_gl2c_instance()), 1);
}

TEST_F(cost, reading_one_instance)
{
	struct cost cost;

	NEEDS_BUSY_EMULATOR();
	cost = cost_of_reading(event_open("hit,instances=2"));
	EXPECT_GE(cost.reads, 1);
	EXPECT_LE(cost.reads, 5);
	EXPECT_LE(cost.writes, 5);
}

TEST_F(cost, adding_an_unchanged_set_again)
{
	struct cost cost;

	NEEDS_BUSY_EMULATOR();
	open_four_gl2c("group");
	event_open("grbm_count");
	cost = cost_of_readding();
	EXPECT_EQ(0, cost.reads);
	EXPECT_EQ(0, cost.writes);
	EXPECT_EQ(0, cost.select_writes);
}

TEST_F(cost, no_event_open)
{
	struct background cost;

	NEEDS_BUSY_EMULATOR();
	close(event_open("hit"));
	cost = background_cost(1000);
	EXPECT_EQ(0, lease_thread_pid());
	EXPECT_TRUE(cost.reads + cost.writes == 0);
}

/* A slow machine can only lower these rates. */
static void expect_little_background(struct __test_metadata *_metadata)
{
	struct background cost = background_cost(2000);

	EXPECT_GT((u64)cost.reads, 0);
	EXPECT_LT((u64)(cost.reads + cost.writes), 2000);
	EXPECT_GT((u64)cost.wakeups, 0);
	EXPECT_LT((u64)cost.wakeups, 100);
}

TEST_F(cost, four_events_and_no_reader)
{
	NEEDS_EMULATOR();
	open_four_gl2c("group");
	expect_little_background(_metadata);
	gpu_do("load mixed " FOR_EVER);
	expect_little_background(_metadata);
}

TEST_F(cost, ten_readers_add_no_background)
{
	NEEDS_BUSY_EMULATOR();
	for (int i = 0; i < 10; i++)
		open_four_gl2c("group");
	expect_little_background(_metadata);
}

TEST_F(cost, a_thousand_events_cost_no_more_each_than_a_hundred)
{
	struct perf_event_attr attr = event_attr("hit");
	struct rlimit limit = { 2000, 2000 };
	struct cost opening[2], reading[2];
	int leader, events = 1;

	NEEDS_BUSY_EMULATOR();
	ASSERT_EQ(0, setrlimit(RLIMIT_NOFILE, &limit));
	leader = event_open("hit,disabled");
	for (int i = 0; i < 2; i++) {
		for (; events < (i ? 1000 : 100); events++) {
			int fd = attr_open(&attr, leader);

			ASSERT_GE(fd, 0);
		}
		event_ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);
		opening[i] = cost_of_opening("hit", leader);
		reading[i] = cost_of_reading(leader);
		event_ioctl(leader, PERF_EVENT_IOC_DISABLE, 0);
	}
	EXPECT_LE(opening[1].reads, opening[0].reads + 2);
	EXPECT_LE(opening[1].writes, opening[0].writes);
	expect_one_update(_metadata, reading[1], 1);
}

/* The thread sets everything up again after a fault, and probes a gated block. */
static unsigned int longest_hold_through_faults(struct __test_metadata *_metadata)
{
	open_every_counter();
	needs(_metadata, trace_start(), "the kernel has no kprobe events");
	sleep_ms(300);
	gpu_set("all_ones", "1");
	EXPECT_TRUE(status_becomes("unresponsive"));
	gpu_set("all_ones", "0");
	EXPECT_TRUE(status_becomes("counting"));
	/* The open events must need the clock, or none would stand still and be suspected. */
	gpu_set("ungated", "reported");
	gpu_set("gated", "1");
	EXPECT_TRUE(status_becomes("gated"));
	gpu_set("gated", "0");
	EXPECT_TRUE(status_becomes("counting"));
	close_events();
	return trace_finish().thread.longest;
}

/*
 * An update repeats reads if the fault begins in the middle of it, or if the CPU stalls for so
 * long that a counter may have carried.  Those come by chance; a hold that is too long does not.
 */
TEST_F(cost, interrupts_off_in_the_lease_thread)
{
	unsigned int longest, tries = 3;

	NEEDS_BUSY_EMULATOR();
	self->found.check = false;
	do {
		longest = longest_hold_through_faults(_metadata);
		TH_LOG("the longest hold had %u accesses", longest);
	} while (longest > 100 && --tries);

	EXPECT_GT(longest, 50);
	EXPECT_LE(longest, 100);
}

/* Where a new select resets every counter, all that are in use are read before and after. */
static void expect_two_full_updates(struct __test_metadata *_metadata, const struct trace *trace)
{
	int positions[MAX_INSTANCES];
	u64 sqs = pmu_instances(SQ, positions);
	u64 instances = gl2cs() + 1 + sqs, values = 4 * gl2cs() + 1 + sqs;

	EXPECT_GE(trace->others.most_reads, 2 * values);
	/* A value may take both halves, and is then confirmed by one more read. */
	EXPECT_LE(trace->others.most_reads, 2 * (2 * values + instances));
	/* The strobe that checks the new baseline takes four. */
	EXPECT_LE(trace->others.most_writes, 2 * (2 * instances + 20) + 4);
}

TEST_F(cost, a_rotation_reads_only_the_counters_that_it_disturbs)
{
	u64 select_writes;
	struct trace trace;

	NEEDS_BUSY_EMULATOR();
	file_write(pmu_path("perf_event_mux_interval_ms"), "100");
	open_one_rotating_counter();
	await_rotations(3);
	if (!trace_start())
		SKIP(return, "the kernel has no kprobe events");
	select_writes = gpu_get("select_writes");
	sleep_ms(1000);
	ASSERT_TRUE(eventually(gpu_get("select_writes") > select_writes));
	select_writes = gpu_get("select_writes") - select_writes;
	trace = trace_finish();

	ASSERT_GT(trace.others.count, 0);
	EXPECT_LE(select_writes, 2 * trace.others.count);
	if (pmu_found("select_change", "reset"))
		return expect_two_full_updates(_metadata, &trace);

	EXPECT_LE(trace.others.most_writes, gl2cs() + 20);
	EXPECT_LE(trace.others.most_reads, 2 * gl2cs() + 13);
	/* On average, because an instance whose low half has wrapped takes one more read. */
	EXPECT_LE(trace.others.reads / trace.others.count, gl2cs() + 13);
}

TEST_F(cost, a_rotation_of_four_counters_takes_one_update)
{
	struct trace trace;
	int leaders[2];

	NEEDS_BUSY_EMULATOR();
	open_two_rotating_groups(leaders);
	await_rotations(3);
	needs(_metadata, pmu_changes_selects_freely(), "every counter stops for a new select");
	if (!trace_start())
		SKIP(return, "the kernel has no kprobe events");
	await_rotations(6);
	trace = trace_finish();

	ASSERT_GT(trace.others.count, 0);
	EXPECT_GE(trace.others.reads / trace.others.count, 4 * gl2cs());
	EXPECT_LE(trace.others.reads / trace.others.count, 4 * gl2cs() + 22);
}

/* Each rotation is compared with the pause after it, so the machine's speed does not matter. */
TEST_F(cost, rotations_leave_the_cpu_time_for_other_work)
{
	struct trace trace;

	NEEDS_BUSY_EMULATOR();
	open_one_rotating_counter();
	if (!trace_start())
		SKIP(return, "the kernel has no kprobe events");
	file_write(pmu_path("perf_event_mux_interval_ms"), "1");
	await_rotations(10);
	trace = trace_finish();

	TH_LOG("%u of %u rotations were followed by a longer pause", trace.others.rested,
	       trace.others.count);
	ASSERT_GE(trace.others.count, 10);
	EXPECT_GT(trace.others.rested, trace.others.count / 2);
	EXPECT_STREQ("1", pmu_text("perf_event_mux_interval_ms"));
}

TEST_HARNESS_MAIN
