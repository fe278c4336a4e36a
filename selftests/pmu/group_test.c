// SPDX-License-Identifier: GPL-2.0
/* Groups, shared counters and multiplexing. */
#include "lib/audit.h"
#include "lib/fixture.h"
#include "lib/sampler.h"

/* Emulated registers are slow, so a rotation takes a good part of the usual 10 ms. */
#define ROTATION_MS	"100"

static const char *const six[] = { "hit", "miss", "req", "ea_rdreq", "ea_wrreq", "ea_rdreq_64b" };

PMU_FIXTURE(group);

static int open_full_group(const char *leader_flags)
{
	int leader = event_open(text("%s,%s", six[0], leader_flags));

	for (int i = 1; i < 4; i++)
		event_join(six[i], leader);
	return leader;
}

static void rotate_slowly(void)
{
	file_write(pmu_path("perf_event_mux_interval_ms"), ROTATION_MS);
}

TEST_F(group, one_that_can_never_fit_fails_at_open)
{
	int leader = open_full_group("disabled");
	u64 before = emulated() ? gpu_get("select_writes") : 0;

	EXPECT_EQ(-EINVAL, event_try(six[4], leader));
	EXPECT_EQ(-EINVAL, event_try("write_bytes", leader));
	if (emulated())
		EXPECT_EQ(before, gpu_get("select_writes"));
	EXPECT_GE(event_try("hit", leader), 0);
	EXPECT_GE(event_try("grbm_count", leader), 0);
	EXPECT_GE(event_try("lost_ns", leader), 0);
}

TEST_F(group, a_read_has_every_member_and_its_id)
{
	struct group_reading r;
	u64 before[4], id;
	int fd[4];

	for (int i = 0; i < 4; i++) {
		fd[i] = i ? event_join(six[i], fd[0]) : event_open("hit,group");
		before[i] = emulated() ? gpu_truth_of(six[i]) : 0;
	}
	if (emulated())
		gpu_load("mixed");

	r = group_read(fd[0]);
	ASSERT_EQ(4, r.members);
	for (int i = 0; i < 4; i++) {
		event_ioctl(fd[i], PERF_EVENT_IOC_ID, (unsigned long)&id);
		EXPECT_EQ(id, r.member[i].id);
		if (emulated())
			EXPECT_EQ(gpu_truth_of(six[i]) - before[i], r.member[i].value);
	}
}

TEST_F(group, members_are_read_at_one_instant)
{
	int leader;

	NEEDS_EMULATOR();
	leader = open_full_group("disabled,group");
	gpu_do("load mixed " FOR_EVER);
	event_ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);
	for (int i = 0; i < 20; i++) {
		struct group_reading r = group_read(leader);

		EXPECT_EQ(r.member[0].value + r.member[1].value, r.member[2].value);
		sleep_ms(20);
	}
	EXPECT_GT(group_read(leader).member[2].value, 0);
}

/* Two of the members find their selects in place, and one has to be programmed. */
TEST_F(group, members_start_at_one_instant)
{
	struct group_reading r;
	int leader;

	NEEDS_EMULATOR();
	leader = event_open("hit,disabled,group");
	event_join("miss", leader);
	event_open("ea_rdreq,disabled");
	event_open("ea_wrreq,disabled");
	event_join("req", leader);
	gpu_do("load mixed " FOR_EVER);
	event_ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);
	r = group_read(leader);
	EXPECT_GT(r.member[2].value, 0);
	EXPECT_EQ(r.member[0].value + r.member[1].value, r.member[2].value);
}

/* Stopping lost_ns reads one instance, which must not get ahead of the others. */
TEST_F(group, members_stop_at_one_instant)
{
	int positions[MAX_INSTANCES], count, leader;
	struct group_reading r;

	NEEDS_EMULATOR();
	count = pmu_instances(GL2C, positions);
	leader = event_open("cycle,disabled,group");
	event_join(text("cycle,%s", instance_term(positions[0])), leader);
	event_join("lost_ns", leader);
	gpu_do("load mixed " FOR_EVER);
	event_ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);
	event_ioctl(leader, PERF_EVENT_IOC_DISABLE, 0);

	r = group_read(leader);
	EXPECT_GT(r.member[0].value, 0);
	EXPECT_EQ(r.member[0].value, count * r.member[1].value);
}

TEST_F(group, ioctls_reach_every_member)
{
	struct group_reading r;
	int leader;

	NEEDS_LOAD();
	leader = event_open("req,disabled,group");
	event_join("grbm_count,disabled", leader);
	event_ioctl(leader, PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP);
	some_load();
	event_ioctl(leader, PERF_EVENT_IOC_DISABLE, PERF_IOC_FLAG_GROUP);
	r = group_read(leader);
	EXPECT_GT(r.member[0].value, 0);
	EXPECT_GT(r.member[1].value, 0);
	EXPECT_EQ(r.member[1].value, group_read(leader).member[1].value);

	event_ioctl(leader, PERF_EVENT_IOC_RESET, 0);
	EXPECT_EQ(0, group_read(leader).member[0].value);
	EXPECT_EQ(r.member[1].value, group_read(leader).member[1].value);
	event_ioctl(leader, PERF_EVENT_IOC_RESET, PERF_IOC_FLAG_GROUP);
	EXPECT_EQ(0, group_read(leader).member[1].value);
}

TEST_F(group, software_leaders_and_members)
{
	struct perf_event_attr clock = event_attr("hit");
	int leaders[2];
	u64 before;

	NEEDS_EMULATOR();
	clock.type = PERF_TYPE_SOFTWARE;
	clock.config = PERF_COUNT_SW_CPU_CLOCK;
	leaders[0] = cpu_clock_open();
	event_join("hit", leaders[0]);
	leaders[1] = event_open("hit,disabled,group");
	ASSERT_GE(attr_open(&clock, leaders[1]), 0);

	before = gpu_truth("gl2c HIT");
	for (int i = 0; i < 2; i++)
		event_ioctl(leaders[i], PERF_EVENT_IOC_ENABLE, 0);
	gpu_load("mixed");
	for (int i = 0; i < 2; i++) {
		struct group_reading r = group_read(leaders[i]);

		EXPECT_GT(r.member[i].value, 0);
		EXPECT_EQ(gpu_truth("gl2c HIT") - before, r.member[!i].value);
	}
}

TEST_F(group, no_member_from_another_hardware_pmu)
{
	const char *other = getenv("GL2_OTHER_PMU") ?: "cpu";
	const char *type = text("/sys/bus/event_source/devices/%s/type", other);
	struct perf_event_attr attr = { .size = sizeof(attr), .config = 3 };
	int theirs;

	if (access(type, F_OK))
		SKIP(return, "there is no PMU %s; name another in GL2_OTHER_PMU", other);
	attr.type = to_number(file_text(type));
	theirs = attr_open(&attr, NO_GROUP);
	ASSERT_GE(theirs, 0);
	EXPECT_EQ(-EINVAL, event_try("hit", theirs));
	EXPECT_EQ(-EINVAL, attr_open(&attr, event_open("hit")));
}

TEST_F(group, one_select_takes_one_counter)
{
	int positions[MAX_INSTANCES], leader = open_full_group("disabled,group");
	int count = pmu_instances(GL2C, positions), outsider = event_open("miss");
	struct group_reading r;
	u64 sum = 0;

	NEEDS_LOAD();
	for (int i = 0; i < count; i++)
		event_join(text("hit,%s", instance_term(positions[i])), leader);
	event_ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);
	some_load();

	r = group_read(leader);
	for (int i = 0; i < count; i++)
		sum += r.member[4 + i].value;
	EXPECT_GT(sum, 0);
	EXPECT_EQ(r.member[0].value, sum);
	EXPECT_EQ(r.enabled, r.running);
	EXPECT_GT(event_read(outsider).running, r.running);
}

TEST_F(group, scaling_recovers_steady_rates)
{
	struct reading r[ARRAY_SIZE(six)];
	double per_ns[ARRAY_SIZE(six)];
	int fd[ARRAY_SIZE(six)], lost;

	NEEDS_EMULATOR();
	for (size_t i = 0; i < ARRAY_SIZE(six); i++)
		per_ns[i] = -(double)gpu_truth_of(six[i]);
	gpu_load("mixed ms=10");
	for (size_t i = 0; i < ARRAY_SIZE(six); i++)
		per_ns[i] = (per_ns[i] + gpu_truth_of(six[i])) / (10 * NSEC_PER_MSEC);

	gpu_do("load mixed " FOR_EVER);
	file_write(pmu_path("perf_event_mux_interval_ms"), "500");
	lost = event_open("lost_ns,pinned");
	for (size_t i = 0; i < ARRAY_SIZE(six); i++)
		fd[i] = event_open(six[i]);
	sleep_ms(6000);
	for (size_t i = 0; i < ARRAY_SIZE(six); i++)
		r[i] = event_read(fd[i]);

	for (size_t i = 0; i < ARRAY_SIZE(six); i++) {
		double ratio;

		ASSERT_GT(r[i].running, 0);
		EXPECT_LT(r[i].running, r[i].enabled);
		ratio = r[i].value / (per_ns[i] * r[i].running);
		TH_LOG("%s: ran %llu%%, scaled to %.3f of the truth", six[i],
		       100 * r[i].running / r[i].enabled, ratio);
		EXPECT_TRUE(ratio > 0.95 && ratio < 1.05);
	}
	EXPECT_EQ(pmu_changes_selects_freely(), event_count(lost) == 0);
}

TEST_F(group, reset_keeps_the_times_of_a_multiplexed_event)
{
	struct reading before, after;
	int fd;

	NEEDS_EMULATOR();
	rotate_slowly();
	open_full_group("group");
	fd = event_open(six[4]);
	gpu_do("load mixed " FOR_EVER);
	ASSERT_TRUE(eventually(event_count(fd)));
	gpu_do("stop");

	before = event_read(fd);
	event_ioctl(fd, PERF_EVENT_IOC_RESET, 0);
	after = event_read(fd);
	EXPECT_EQ(0, after.value);
	EXPECT_GE(after.running, before.running);
	EXPECT_GT(after.enabled, after.running);
}

TEST_F(group, a_pinned_event_keeps_its_counter)
{
	struct reading r;
	struct audit a;
	int last = -1;

	NEEDS_EMULATOR();
	rotate_slowly();
	audit_open(&a, "ea_rdreq_32b,pinned", "mixed");
	for (size_t i = 0; i < ARRAY_SIZE(six); i++)
		last = event_open(six[i]);
	gpu_do("load mixed " FOR_EVER);
	EXPECT_TRUE(eventually(event_count(last)));
	gpu_do("stop");

	EXPECT_TRUE(pmu_changes_selects_freely() ? audit_exact(&a) : audit_accounted(&a));
	EXPECT_GT(a.count, 0);
	r = event_read(a.fd);
	EXPECT_EQ(r.enabled, r.running);
}

TEST_F(group, a_pinned_event_with_no_counter_reports_failure)
{
	struct reading r;

	open_full_group("pinned");
	EXPECT_EQ(0, read(event_open("ea_wrreq,pinned"), &r, sizeof(r)));
	/* lost_ns needs none. */
	EXPECT_GT(event_read(event_open("lost_ns,pinned")).running, 0);
}

TEST_F(group, an_exclusive_event_runs_alone)
{
	int exclusive = event_open("hit,pinned,exclusive"), other = event_open("miss");

	sleep_ms(50);
	EXPECT_GT(event_read(exclusive).running, 0);
	EXPECT_EQ(0, event_read(other).running);
	close(exclusive);
	EXPECT_TRUE(eventually(event_read(other).running));
}

/* Recent kernels stop a throttled leader's members too, but not their running time. */
TEST_F(group, a_throttled_leader_costs_its_members_nothing)
{
	const char *limit = "/proc/sys/kernel/perf_event_max_sample_rate";
	struct group_reading last;
	struct sampler sampler;
	const char *before;
	int member;
	u64 truth;

	NEEDS_EMULATOR();
	sampler_open(&sampler, NSEC_PER_MSEC);
	member = event_join("hit,instances=1", sampler.leader);
	before = strdupa(file_text(limit));
	truth = gpu_truth("gl2c HIT 0");
	file_write(limit, "1");
	event_ioctl(sampler.leader, PERF_EVENT_IOC_ENABLE, 0);
	gpu_load("mixed ms=500");
	EXPECT_EQ(gpu_truth("gl2c HIT 0") - truth, event_count(member));
	event_ioctl(sampler.leader, PERF_EVENT_IOC_DISABLE, 0);
	file_write(limit, before);
	EXPECT_GT(sampler_drain(&sampler, &last), 0);
}

TEST_HARNESS_MAIN
