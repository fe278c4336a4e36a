// SPDX-License-Identifier: GPL-2.0
/* Faults of the counters, injected into the emulated GPU. */
#include "lib/audit.h"
#include "lib/fixture.h"

#define TAKEOVER	"/sys/module/amdgpu_gl2/parameters/takeover"
#define NO_SUCH_EVENT	0x3fe
#define MGCG_OVERRIDE	"0xec48"

PMU_FIXTURE(fault);

/* Count a load exactly, so that there is something to keep, and leave another running. */
static void start(struct __test_metadata *_metadata, struct audit *a)
{
	audit_open(a, "hit", "mixed");
	gpu_load("mixed");
	ASSERT_TRUE(audit_exact(a));
	gpu_do("load mixed " FOR_EVER);
}

/* While a fault lasts, the status names it, the total stands still and the time is lost. */
static void expect_outage(struct __test_metadata *_metadata, struct audit *a, const char *status)
{
	u64 count, lost, since;

	ASSERT_TRUE(status_becomes(status));
	EXPECT_TRUE(audit_sane(a));
	count = a->count;
	lost = audit_lost(a);
	since = now_ns();
	sleep_ms(700);
	EXPECT_TRUE(audit_sane(a));
	EXPECT_EQ(count, a->count);
	since = now_ns() - since;
	EXPECT_GE(audit_lost(a) - lost, since * 9 / 10);
	EXPECT_STREQ(status, pmu_text("status"));
}

static void expect_recovery(struct __test_metadata *_metadata, struct audit *a)
{
	EXPECT_TRUE(status_becomes("counting"));
	gpu_do("stop");
	EXPECT_TRUE(audit_counts(a));
	EXPECT_TRUE(audit_accounted(a));
	EXPECT_TRUE(audit_loses_no_more(a));
}

/* A block that was found gated stays so until a probe finds its clock running. */
static void ungate(const char *spec)
{
	gpu_set("gated", "0");
	gpu_do("load mixed " FOR_EVER);
	close(event_open(spec));
	gpu_do("stop");
}

TEST_F(fault, gated_at_open)
{
	static const char *const specs[NR_KNOWN_BLOCKS] = {
		"hit", "grbm_count", "sq_waves", "sqg_waves", "gl2a_busy", "gl1c_req", "tcp_req",
		"ta_busy",
	};
	u64 since;

	NEEDS_EMULATOR();
	since = reset_rate_limits();
	gpu_set("gated", "1");
	gpu_do("load mixed " FOR_EVER);
	for (int b = 0; b < NR_KNOWN_BLOCKS; b++) {
		int fd = event_try(specs[b], NO_GROUP);

		EXPECT_EQ(-EIO, fd)
			TH_LOG("%s", specs[b]);
	}
	EXPECT_TRUE(message_logged("profile_standard", since));

	gpu_do("stop");
	EXPECT_EQ(-EIO, event_try("hit", NO_GROUP));
	EXPECT_STREQ("gated", pmu_text("status"));
	for (int b = 0; b < NR_KNOWN_BLOCKS; b++)
		ungate(specs[b]);
	EXPECT_STREQ("idle", pmu_text("status"));
}

TEST_F(fault, gated_later_with_every_counter_in_use)
{
	struct audit a;

	NEEDS_EMULATOR();
	event_open("miss");
	event_open("req");
	event_open("ea_rdreq");
	start(_metadata, &a);
	gpu_set("gated", "1");
	expect_outage(_metadata, &a, "gated");
	gpu_set("gated", "0");
	expect_recovery(_metadata, &a);
}

TEST_F(fault, waves_do_not_prove_that_sq_runs)
{
	NEEDS_EMULATOR();
	gpu_set("gated", "1");
	event_open("sq_waves");
	sleep_ms(100);
	gpu_do("load mixed " FOR_EVER);
	EXPECT_TRUE(status_becomes("gated"));
	ungate("sq_waves");
}

/* This load keeps the GPU busy and leaves its memory alone. */
TEST_F(fault, an_event_that_counts_nothing_is_no_fault)
{
	struct audit a;

	NEEDS_EMULATOR();
	audit_open(&a, "hit", "spin");
	gpu_do("load spin " FOR_EVER);
	close(event_open("miss"));
	sleep_ms(1500);
	EXPECT_STREQ("counting", pmu_text("status"));
	EXPECT_TRUE(audit_exact(&a));
	EXPECT_EQ(0, audit_lost(&a));
}

/* The block has work, so it is probed, but on a counter that nobody needs. */
TEST_F(fault, nor_is_a_true_zero_in_a_busy_block)
{
	int lost, fd;

	NEEDS_EMULATOR();
	lost = event_open("lost_ns,pinned");
	fd = event_open(text("event=%d", NO_SUCH_EVENT));
	gpu_load("mixed ms=700");
	EXPECT_STREQ("counting", pmu_text("status"));
	EXPECT_EQ(0, event_count(fd));
	EXPECT_EQ(0, event_count(lost));
}

TEST_F(fault, the_clock_is_turned_off)
{
	struct audit a;
	u64 since;

	NEEDS_EMULATOR();
	since = reset_rate_limits();
	self->found.check = false;
	start(_metadata, &a);
	gpu_do("set perfmon_clock 0");
	EXPECT_TRUE(eventually(gpu_get("perfmon_clock")));
	expect_recovery(_metadata, &a);
	EXPECT_TRUE(message_logged("perfmon clock was turned off", since));
}

TEST_F(fault, writes_ignored_at_open)
{
	NEEDS_EMULATOR();
	gpu_set("ignore_writes", "1");
	EXPECT_EQ(-EIO, event_try("hit", NO_GROUP));
	EXPECT_STREQ("idle", pmu_text("status"));
}

TEST_F(fault, writes_ignored_later)
{
	struct audit a;

	NEEDS_EMULATOR();
	start(_metadata, &a);
	gpu_set("ignore_writes", "1");
	expect_outage(_metadata, &a, "unresponsive");
	gpu_set("ignore_writes", "0");
	expect_recovery(_metadata, &a);
}

/* On gfx12 a read of SQG finds the fault, because the write that it waits for never lands. */
TEST_F(fault, writes_ignored_until_a_read_of_sqg)
{
	struct audit a;
	int sqg;

	NEEDS_EMULATOR();
	sqg = event_open("sqg_waves");
	start(_metadata, &a);
	gpu_set("ignore_writes", "1");
	sleep_ms(100);
	EXPECT_TRUE(audit_sane(&a));
	event_count(sqg);
	EXPECT_TRUE(status_becomes("unresponsive"));
	gpu_set("ignore_writes", "0");
	expect_recovery(_metadata, &a);
}

TEST_F(fault, counters_that_would_not_stop_are_still_ours)
{
	int fd;

	NEEDS_EMULATOR();
	fd = event_open("hit");
	gpu_set("ignore_writes", "1");
	close(fd);
	gpu_set("ignore_writes", "0");
	EXPECT_GE(event_try("hit", NO_GROUP), 0);
}

TEST_F(fault, all_ones_at_open)
{
	NEEDS_EMULATOR();
	gpu_set("all_ones", "1");
	EXPECT_EQ(-EIO, event_try("hit", NO_GROUP));
}

TEST_F(fault, all_ones_later)
{
	struct audit a;
	u64 since;

	NEEDS_EMULATOR();
	since = reset_rate_limits();
	start(_metadata, &a);
	gpu_set("all_ones", "1");
	expect_outage(_metadata, &a, "unresponsive");
	gpu_set("all_ones", "0");
	expect_recovery(_metadata, &a);
	EXPECT_TRUE(message_logged("does not answer", since));
}

/* The clock bit shares its register with amdgpu's clock gating. */
TEST_F(fault, all_ones_are_not_written_back)
{
	u64 before;
	int fd;

	NEEDS_EMULATOR();
	gpu_set("perfmon_clock", "0");
	before = gpu_get("reg " MGCG_OVERRIDE);
	fd = event_open("hit");
	gpu_set("all_ones", "everywhere");
	close(fd);
	gpu_set("all_ones", "0");

	/* The next close makes up for the one that failed. */
	close(event_open("hit"));
	EXPECT_EQ(before, gpu_get("reg " MGCG_OVERRIDE));
}

TEST_F(fault, counters_zeroed)
{
	u64 since, kept;
	struct audit a;

	NEEDS_EMULATOR();
	since = reset_rate_limits();
	audit_open(&a, "hit", "heavy");
	/* Count so much that the counters cannot be back where they were by the next update. */
	gpu_load("heavy ms=500");
	ASSERT_TRUE(audit_exact(&a));
	kept = a.count;
	gpu_do("load mixed " FOR_EVER);
	gpu_do("foreign reset");
	EXPECT_TRUE(audit_sane(&a));
	EXPECT_GE(a.count, kept);
	expect_recovery(_metadata, &a);
	EXPECT_GT(audit_lost(&a), 0);
	EXPECT_TRUE(message_logged("reset the counters", since));
}

TEST_F(fault, another_profiler_before_us)
{
	u64 theirs;

	NEEDS_EMULATOR();
	self->found.check = false;
	gpu_do("foreign start");
	theirs = gpu_get("state");
	EXPECT_EQ(-EBUSY, event_try("hit", NO_GROUP));
	EXPECT_EQ(theirs, gpu_get("state"));
	gpu_do("foreign stop");
	EXPECT_GE(event_try("hit", NO_GROUP), 0);
}

TEST_F(fault, takeover)
{
	struct audit a;

	NEEDS_EMULATOR();
	self->found.check = false;
	gpu_do("foreign start");
	file_write(TAKEOVER, "1");
	audit_open(&a, "hit", "mixed");
	file_write(TAKEOVER, "0");
	gpu_load("mixed");
	EXPECT_TRUE(audit_exact(&a));
}

TEST_F(fault, another_profiler_after_us)
{
	u64 since, theirs, select_writes;
	struct audit a;

	NEEDS_EMULATOR();
	since = reset_rate_limits();
	self->found.check = false;
	start(_metadata, &a);
	gpu_do("foreign start");
	theirs = gpu_get("select_writes");
	expect_outage(_metadata, &a, "preempted");
	EXPECT_EQ(-EBUSY, event_try("miss", NO_GROUP));
	select_writes = gpu_get("select_writes");
	EXPECT_EQ(theirs, select_writes);
	EXPECT_TRUE(message_logged("another profiler", since));

	gpu_do("foreign stop");
	expect_recovery(_metadata, &a);
}

/* The other profiler's counts pass ours before the next update, so only its selects show it. */
TEST_F(fault, another_profilers_events_never_appear)
{
	int fd;

	NEEDS_EMULATOR();
	self->found.check = false;
	fd = event_open("event=0x3fe");
	gpu_do("foreign start");
	gpu_load("mixed ms=1");
	EXPECT_EQ(0, event_count(fd));
	EXPECT_STREQ("preempted", pmu_text("status"));
	gpu_do("foreign stop");
}

/* The emulated GPU flags any access while it stays in GFXOFF. */
TEST_F(fault, the_firmware_will_not_leave_gfxoff)
{
	int fd;

	NEEDS_EMULATOR();
	ASSERT_TRUE(eventually(gpu_get("gfxoff")));
	gpu_set("gfxoff_stuck", "1");
	EXPECT_EQ(-EIO, event_try("hit", NO_GROUP));
	gpu_set("gfxoff_stuck", "0");

	fd = event_try("hit", NO_GROUP);
	EXPECT_GE(fd, 0);
	close(fd);
	EXPECT_TRUE(eventually(gpu_get("gfxoff")));
}

TEST_F(fault, gfxoff_is_asked_for_again)
{
	pid_t opener;

	NEEDS_EMULATOR();
	ASSERT_TRUE(eventually(gpu_get("gfxoff")));
	gpu_set("gfxoff_stuck", "1");
	opener = must_fork();
	if (!opener)
		_exit(event_try("hit", NO_GROUP) < 0);
	EXPECT_TRUE(eventually(lease_thread_pid()));
	/* A member is opened under a mutex of perf's, so it gives up while the child waits. */
	EXPECT_EQ(-EIO, event_try("hit", cpu_clock_open()));
	gpu_set("gfxoff_stuck", "0");
	EXPECT_TRUE(guest_finish(opener));
}

/* unknowns_test.c has the first glitch that the module ever meets. */
TEST_F(fault, the_index_moves_in_mid_update)
{
	struct audit a;

	NEEDS_EMULATOR();
	audit_open(&a, "hit", "mixed");
	for (int round = 0; round < 4; round++) {
		gpu_load(text("mixed ms=%d", 50 - 15 * round));
		gpu_set("index_glitch", "1");
		EXPECT_TRUE(audit_exact(&a));
		EXPECT_EQ(0, gpu_get("index_glitch"));
	}
	EXPECT_EQ(0, audit_lost(&a));
}

TEST_HARNESS_MAIN
