// SPDX-License-Identifier: GPL-2.0
/* Counters that stand still: because the load lacks their events, or because of a fault. */
#include "lib/audit.h"
#include "lib/fixture.h"

/* Long enough for the module to check the block several times. */
#define STREAM		"stream mib=4096 ms=1500"

PMU_FIXTURE(true_zero);

FIXTURE_VARIANT(true_zero) {
	const char *load, *specs[4];
};

#define SMALL_READS	{ "ea_rdreq_32b", "ea_rdreq_64b", "ea_wrreq_64b", "ea_wrreq" }

FIXTURE_VARIANT_ADD(true_zero, small_requests_in_a_stream) { STREAM, SMALL_READS };
FIXTURE_VARIANT_ADD(true_zero, writes_in_a_stream) { STREAM, { "write_bytes" } };
FIXTURE_VARIANT_ADD(true_zero, reads_in_a_spin) { "spin ms=1500", { "read_bytes" } };

/* The module is loaded anew, so that it has never seen the block count. */
TEST_F(true_zero, loses_no_time_with_every_counter_in_use)
{
	int fd[4], count, lost;

	NEEDS_EMULATOR();
	gpu_become("gated", "0");
	for (count = 0; count < 4 && variant->specs[count]; count++)
		fd[count] = event_open(variant->specs[count]);
	lost = event_open("lost_ns,pinned");
	gpu_load(variant->load);
	EXPECT_STREQ("counting", pmu_text("status"));
	EXPECT_EQ(0, event_count(lost));
	while (count--)
		EXPECT_EQ(0, event_count(fd[count]));
}

PMU_FIXTURE(false_zero);

FIXTURE_VARIANT(false_zero) {
	const char *name, *specs[4];
};

FIXTURE_VARIANT_ADD(false_zero, rare_events_and_no_clock) { "gated", SMALL_READS };
FIXTURE_VARIANT_ADD(false_zero, rare_events_and_no_strobe) { "ignore_strobe", SMALL_READS };
FIXTURE_VARIANT_ADD(false_zero, usual_events_in_a_gated_block) { "gated_blocks", { "read_bytes" } };

FIXTURE_VARIANT_ADD(false_zero, some_usual_events_in_a_gated_block) {
	"gated_blocks", { "hit", "miss", "ea_rdreq_32b", "ea_rdreq_64b" }
};

TEST_F(false_zero, is_found_with_every_counter_in_use)
{
	NEEDS_EMULATOR();
	gpu_become(variant->name, "0");
	for (int i = 0; i < 4 && variant->specs[i]; i++)
		event_open(variant->specs[i]);
	gpu_set(variant->name, "1");
	gpu_do("load mixed " FOR_EVER);
	EXPECT_TRUE(status_becomes("gated"));
}

PMU_FIXTURE(gated);

/* An open finds the block gated, and only then are its last counts read. */
TEST_F(gated, counts_from_before_do_not_revive_a_block)
{
	u64 since, lost;
	struct audit a;

	NEEDS_EMULATOR();
	gpu_become("gated", "0");
	audit_open(&a, "hit", "mixed");
	gpu_do("load mixed " FOR_EVER);
	sleep_ms(100);
	gpu_set("gated", "1");
	ASSERT_EQ(-EIO, event_try("gl2a_busy", NO_GROUP));
	lost = audit_lost(&a);
	since = now_ns();
	while (same(pmu_text("status"), "gated") && now_ns() - since < NSEC_PER_SEC)
		sleep_ms(10);
	EXPECT_STREQ("gated", pmu_text("status"));
	EXPECT_GT(audit_lost(&a) - lost, NSEC_PER_SEC);
}

/* While strobes are ignored the latch is old, and says nothing of what a new select inherits. */
PMU_FIXTURE(old_latch);

static void ignore_strobes_until_noticed(struct __test_metadata *_metadata)
{
	gpu_do("load mixed " FOR_EVER);
	sleep_ms(300);
	gpu_set("ignore_strobe", "1");
	EXPECT_TRUE(status_becomes("gated"));
	sleep_ms(600);
	gpu_set("ignore_strobe", "0");
	EXPECT_TRUE(status_becomes("counting"));
	gpu_do("stop");
}

TEST_F(old_latch, a_probe_adds_no_cycles_to_an_event)
{
	static const char *const specs[] = { "hit", "miss", "ea_rdreq", "req" };
	struct audit a[ARRAY_SIZE(specs)];

	NEEDS_EMULATOR();
	for (size_t i = 0; i < ARRAY_SIZE(a); i++)
		audit_open(&a[i], specs[i], "mixed");
	ignore_strobes_until_noticed(_metadata);
	for (size_t i = 0; i < ARRAY_SIZE(a); i++)
		EXPECT_TRUE(audit_accounted(&a[i]) && audit_counts(&a[i]));
}

TEST_F(old_latch, a_rotation_adds_no_other_events_counts)
{
	int fd[4];

	NEEDS_EMULATOR();
	event_open("req");
	for (int i = 0; i < 4; i++)
		fd[i] = event_open(text("event=%d", 0x3fe - i));
	for (int round = 0; round < 2; round++)
		ignore_strobes_until_noticed(_metadata);
	for (int i = 0; i < 4; i++)
		EXPECT_EQ(0, event_count(fd[i]));
}

TEST_F(old_latch, an_event_gets_nothing_from_before_its_start)
{
	struct audit a;

	NEEDS_EMULATOR();
	audit_open(&a, "hit,disabled", "mixed");
	gpu_do("load mixed " FOR_EVER);
	gpu_set("ignore_strobe", "1");
	sleep_ms(100);
	a.origin = gpu_truth_of(a.spec);
	event_ioctl(a.fd, PERF_EVENT_IOC_ENABLE, 0);
	/* An update that shows nothing new must not shorten the loss. */
	sleep_ms(100);
	EXPECT_TRUE(audit_sane(&a));
	gpu_set("ignore_strobe", "0");
	EXPECT_TRUE(audit_sane(&a));
	EXPECT_TRUE(status_becomes("counting"));
	gpu_do("stop");
	EXPECT_TRUE(audit_counts(&a));
	EXPECT_GT(audit_lost(&a), 100 * NSEC_PER_MSEC);
}

/* The first rotations test the block, and the old latch would pass for a quiet counter. */
TEST_F(old_latch, passes_no_test_of_the_hardware)
{
	int fd[5];

	NEEDS_EMULATOR();
	gpu_become("none_counts", "1");
	for (int i = 0; i < 5; i++)
		fd[i] = event_open(text("event=%d,disabled", 25 + i));
	gpu_do("load mixed " FOR_EVER);
	sleep_ms(300);
	event_ioctl(fd[3], PERF_EVENT_IOC_ENABLE, 0);
	event_count(fd[3]);
	gpu_set("ignore_strobe", "1");
	event_ioctl(fd[4], PERF_EVENT_IOC_ENABLE, 0);
	EXPECT_STREQ("unknown", pmu_text("hardware/selects_share_latch"));
}

TEST_HARNESS_MAIN
