// SPDX-License-Identifier: GPL-2.0
/* Counting in GL2C. */
#include <sys/syscall.h>

#include "lib/audit.h"
#include "lib/fixture.h"

PMU_FIXTURE(count);

TEST_F(count, a_load_shows)
{
	int req, hit, miss;

	NEEDS_LOAD();
	req = event_open("req");
	hit = event_open("hit");
	miss = event_open("miss");
	some_load();
	EXPECT_GT(event_count(req), 0);
	EXPECT_GT(event_count(hit) + event_count(miss), 0);
}

TEST_F(count, an_idle_gpu_shows_nothing)
{
	int fd;

	NEEDS_EMULATOR();
	event_open("req");	/* so that the counter has a past */
	gpu_load("mixed");
	fd = event_open("req");
	sleep_ms(300);
	EXPECT_EQ(0, event_count(fd));
}

/* The truth is asked for by AMD's name, so this checks the numbers too. */
TEST_F(count, totals_are_exact)
{
	static const char *const events[][2] = {
		{ "ea_rdreq_32b", "gl2c EA_RDREQ_32B" }, { "hit", "gl2c HIT" },
		{ "miss", "gl2c MISS" }, { "ea_wrreq", "gl2c EA_WRREQ" },
	};
	u64 before[ARRAY_SIZE(events)];
	int fd[ARRAY_SIZE(events)];

	NEEDS_EMULATOR();
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		fd[i] = event_open(events[i][0]);
		before[i] = gpu_truth(events[i][1]);
	}
	gpu_load("mixed ms=300");
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		struct reading r = event_read(fd[i]);

		EXPECT_GT(r.value, 0);
		EXPECT_EQ(gpu_truth(events[i][1]) - before[i], r.value);
		EXPECT_EQ(r.enabled, r.running);
	}
}

TEST_F(count, stops_rising_when_the_load_ends)
{
	struct audit a;

	NEEDS_EMULATOR();
	audit_open(&a, "hit", "mixed");
	gpu_load("mixed");
	EXPECT_TRUE(audit_exact(&a));
	sleep_ms(300);
	EXPECT_TRUE(audit_exact(&a));
	EXPECT_EQ(0, audit_lost(&a));
}

TEST_F(count, opening_in_mid_load_counts_from_then_on)
{
	u64 before, after, end;
	int fd;

	NEEDS_EMULATOR();
	event_open("hit");	/* so that the counter has a past */
	gpu_do("load mixed " FOR_EVER);
	sleep_ms(100);
	before = gpu_truth("gl2c HIT");
	fd = event_open("hit");
	after = gpu_truth("gl2c HIT");
	sleep_ms(100);
	gpu_do("stop");

	end = gpu_truth("gl2c HIT");
	EXPECT_GE(event_count(fd), end - after);
	EXPECT_LE(event_count(fd), end - before);
}

TEST_F(count, disable_enable_and_reset)
{
	struct reading before, after;
	u64 truth;
	int fd;

	NEEDS_EMULATOR();
	fd = event_open("hit,disabled");
	gpu_load("mixed");
	EXPECT_EQ(0, event_count(fd));

	truth = gpu_truth("gl2c HIT");
	event_ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
	gpu_load("mixed");
	event_ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
	truth = gpu_truth("gl2c HIT") - truth;
	gpu_load("mixed");
	before = event_read(fd);
	EXPECT_EQ(truth, before.value);

	event_ioctl(fd, PERF_EVENT_IOC_RESET, 0);
	after = event_read(fd);
	EXPECT_EQ(0, after.value);
	EXPECT_EQ(before.enabled, after.enabled);
	EXPECT_EQ(before.running, after.running);
}

TEST_F(count, reset_while_counting)
{
	struct audit a;

	NEEDS_EMULATOR();
	audit_open(&a, "hit", "mixed");
	gpu_load("mixed");
	event_ioctl(a.fd, PERF_EVENT_IOC_RESET, 0);
	a.origin = gpu_truth("gl2c HIT");
	gpu_load("mixed");
	EXPECT_TRUE(audit_exact(&a));
}

TEST_F(count, enabling_as_work_starts_and_ends_loses_nothing)
{
	int fd;

	NEEDS_EMULATOR();
	fd = event_open("hit,disabled");
	for (int ms = 1; ms < 40; ms += 3) {
		u64 before = gpu_truth("gl2c HIT"), after, end;

		gpu_do("load mixed ms=%d", ms);
		event_ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
		after = gpu_truth("gl2c HIT");
		gpu_load("mixed ms=1");
		event_ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);

		end = gpu_truth("gl2c HIT");
		EXPECT_GE(event_count(fd), end - after);
		EXPECT_LE(event_count(fd), end - before);
		event_ioctl(fd, PERF_EVENT_IOC_RESET, 0);
	}
}

TEST_F(count, duty_cycles_are_in_proportion)
{
	static const int percent[] = { 2, 50, 98 };
	u64 whole;
	int fd;

	NEEDS_EMULATOR();
	fd = event_open("cycle");
	gpu_load("mixed ms=100");
	whole = event_count(fd);
	ASSERT_GT(whole, 0);
	for (size_t i = 0; i < ARRAY_SIZE(percent); i++) {
		event_ioctl(fd, PERF_EVENT_IOC_RESET, 0);
		gpu_load(text("mixed ms=%d", percent[i]));
		sleep_ms(100 - percent[i]);
		EXPECT_EQ(whole * percent[i] / 100, event_count(fd));
	}
}

TEST_F(count, only_loaded_instances_move)
{
	int positions[MAX_INSTANCES], fd[MAX_INSTANCES], count;
	u64 all, loaded[3];

	NEEDS_EMULATOR();
	count = pmu_instances(GL2C, positions);
	all = pmu_number("caps/gl2c_instances");
	loaded[0] = BIT(positions[1]);
	loaded[1] = all & ~loaded[0];
	loaded[2] = all;
	for (int i = 0; i < count; i++)
		fd[i] = event_open(text("req,%s", instance_term(positions[i])));

	for (size_t l = 0; l < ARRAY_SIZE(loaded); l++) {
		gpu_load(text("mixed instances=%#llx", loaded[l]));
		for (int i = 0; i < count; i++) {
			EXPECT_EQ(!!(loaded[l] & BIT(positions[i])), !!event_count(fd[i]));
			event_ioctl(fd[i], PERF_EVENT_IOC_RESET, 0);
		}
	}
}

TEST_F(count, two_readers_agree)
{
	struct audit a;
	int second;

	NEEDS_EMULATOR();
	audit_open(&a, "hit", "mixed");
	second = event_open("hit");
	gpu_load("mixed");
	EXPECT_EQ(event_count(a.fd), event_count(second));

	gpu_do("load mixed " FOR_EVER);
	close(second);
	gpu_do("stop");
	EXPECT_TRUE(audit_exact(&a));
}

TEST_F(count, any_cpu_counts_the_gpu_once)
{
	struct perf_event_attr attr = event_attr("hit");
	int other = !pmu_number("cpumask"), fd;
	struct audit a;

	NEEDS_EMULATOR();
	audit_open(&a, "hit", "mixed");
	fd = syscall(SYS_perf_event_open, &attr, -1, other, NO_GROUP, 0);
	ASSERT_GE(fd, 0);
	gpu_load("mixed");
	EXPECT_TRUE(audit_exact(&a));
	EXPECT_EQ(a.count, event_count(fd));
}

/* One event is read by its low half alone; the other wraps that many times a second. */
TEST_F(count, past_32_bits_with_no_reader)
{
	int positions[MAX_INSTANCES], count;
	u64 before[MAX_INSTANCES];
	struct audit slow, fast;

	NEEDS_EMULATOR();
	audit_open(&slow, "req", "heavy");
	audit_open(&fast, fast_event(), "heavy");
	/* On some GPUs, the second event's select costs the first a moment. */
	if (!pmu_changes_selects_freely())
		event_ioctl(slow.lost_fd, PERF_EVENT_IOC_RESET, 0);
	count = pmu_instances(GL2C, positions);
	for (int i = 0; i < count; i++)
		before[i] = gpu_truth(text("gl2c REQ %d", positions[i]));

	gpu_load("heavy ms=5200");
	for (int i = 0; i < count; i++)
		ASSERT_GT(gpu_truth(text("gl2c REQ %d", positions[i])) - before[i], 2 * BIT(32));
	EXPECT_TRUE(audit_exact(&slow));
	EXPECT_TRUE(audit_exact(&fast));
	EXPECT_EQ(0, audit_lost(&slow));
}

TEST_F(count, across_the_top_of_the_counter)
{
	static const char *const tops[][2] = {
		{ "48", "0xffffffff0000" }, { "64", "0xffffffff0000" },
		{ "64", "0xffffffffffff0000" },
	};

	NEEDS_EMULATOR();
	for (size_t i = 0; i < ARRAY_SIZE(tops); i++) {
		struct audit a;

		gpu_set("width", tops[i][0]);
		gpu_set("preset", tops[i][1]);
		audit_open(&a, "hit", "mixed");
		gpu_load("mixed");
		EXPECT_TRUE(audit_exact(&a));
		EXPECT_EQ(0, audit_lost(&a));
		close(a.fd);
		close(a.lost_fd);
	}
}

/* What was measured on an RX 9070 XT, and the emulated gfx12 GPU repeats. */
TEST_F(count, streaming_read)
{
	int all, largest, smallest;

	NEEDS_EMULATOR();
	if (!pmu_has("events/ea_rdreq_256b"))
		SKIP(return, "this GPU makes no 256-byte requests");
	all = event_open("ea_rdreq");
	largest = event_open("ea_rdreq_256b");
	smallest = event_open("ea_rdreq_32b");
	for (u64 mib = 16; mib <= 256; mib *= 2) {
		u64 requests = (mib << 20) / 256 + 2;

		gpu_load(text("stream mib=%llu", mib));
		EXPECT_EQ(requests, event_count(all));
		EXPECT_LE(requests - event_count(largest), 2);
		EXPECT_LE(event_count(smallest), 2);
		event_ioctl(all, PERF_EVENT_IOC_RESET, 0);
		event_ioctl(largest, PERF_EVENT_IOC_RESET, 0);
	}
}

TEST_F(count, a_short_buffer_fails_cleanly)
{
	int fd = event_open("hit");
	u64 value;

	EXPECT_EQ(-1, read(fd, &value, sizeof(value)));
	EXPECT_EQ(ENOSPC, errno);
	EXPECT_GT(event_read(fd).running, 0);
}

TEST_HARNESS_MAIN
