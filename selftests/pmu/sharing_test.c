// SPDX-License-Identifier: GPL-2.0
/* Events that take turns on the counters, and the events beside them. */
#include "lib/audit.h"
#include "lib/cost.h"
#include "lib/fixture.h"

#define NO_SUCH_EVENT	0x3fe

PMU_FIXTURE(sharing);

static int open_pair(const char *first, const char *second, const char *flags)
{
	int leader = event_open(text("%s,disabled%s", first, flags));

	event_join(second, leader);
	return leader;
}

/* For each enable, perf deletes every flexible event and adds the pinned ones back first. */
TEST_F(sharing, a_neighbours_turns_do_not_evict_a_running_event)
{
	struct reading r;
	struct audit a;
	int pair[2];

	NEEDS_EMULATOR();
	pair[0] = open_pair("miss", "req", ",pinned");
	pair[1] = open_pair("ea_rdreq", "ea_wrreq", "");
	audit_open(&a, "hit", "mixed");
	gpu_do("load mixed " FOR_EVER);
	for (int turn = 0; turn < 40; turn++) {
		event_ioctl(pair[turn % 2], PERF_EVENT_IOC_ENABLE, 0);
		sleep_ms(10);
		event_ioctl(pair[turn % 2], PERF_EVENT_IOC_DISABLE, 0);
	}
	gpu_do("stop");

	r = event_read(a.fd);
	EXPECT_EQ(r.enabled, r.running);
	EXPECT_GT(r.value, 0);
	if (!pmu_changes_selects_freely()) {
		EXPECT_TRUE(audit_accounted(&a));
		return;
	}
	EXPECT_TRUE(audit_exact(&a));
	EXPECT_EQ(0, audit_lost(&a));
}

/* A gauge needs two counters side by side, and the two that are free lie apart. */
TEST_F(sharing, a_move_that_cannot_be_avoided_is_lost_time)
{
	static const char *const specs[] = {
		"sq_waves", "sq_insts_valu", "sq_insts_salu", "sq_insts_lds", "sq_insts_smem",
		"sq_insts_tex", "sq_busy_cycles", "sq_cycles",
	};
	struct audit a[ARRAY_SIZE(specs)];
	u64 lost;

	NEEDS_EMULATOR();
	for (size_t i = 0; i < ARRAY_SIZE(a); i++)
		audit_open(&a[i], specs[i], "mixed");
	close(a[0].fd);
	close(a[7].fd);
	gpu_do("load mixed " FOR_EVER);
	lost = audit_lost(&a[1]);
	event_open("sq_level_waves,pinned");
	EXPECT_GT(audit_lost(&a[1]), lost);
	gpu_do("stop");
	for (size_t i = 1; i < 7; i++)
		EXPECT_TRUE(audit_accounted(&a[i]) && audit_counts(&a[i]));
}

/* Nothing is polled for an instance that no event names, or for an event that is not running. */
TEST_F(sharing, sq_is_polled_only_where_an_event_reads_it)
{
	u64 accesses, strobes;
	int idle;

	NEEDS_EMULATOR();
	idle = event_open("sq_wait_any,disabled");
	event_open("sq_wave_cycles,instances=1");
	gpu_do("load mixed " FOR_EVER);
	sleep_ms(500);
	accesses = gpu_get("accesses sq");
	strobes = gpu_get("strobes");
	ASSERT_TRUE(eventually(gpu_get("strobes") > strobes + 50));
	accesses = gpu_get("accesses sq") - accesses;
	EXPECT_GT(accesses, 0);
	EXPECT_LT(accesses, 5 * (gpu_get("strobes") - strobes));
	EXPECT_EQ(0, event_count(idle));
}

TEST_F(sharing, an_sq_counter_that_stuck_while_nobody_read_it_counts_again)
{
	struct audit a;

	NEEDS_EMULATOR();
	needs(_metadata, gpu_get("sq_write_counting"), "a running SQ counter cannot be zeroed");
	gpu_set("sq_overflow", "saturate");
	audit_open(&a, "sq_wave_cycles,disabled", "mixed");
	gpu_load("heavy ms=200");
	a.origin = gpu_truth_of(a.spec);
	event_ioctl(a.fd, PERF_EVENT_IOC_ENABLE, 0);
	gpu_load("mixed ms=1");
	EXPECT_TRUE(audit_exact(&a));
}

PMU_FIXTURE(rotation);

FIXTURE_VARIANT(rotation) {
	enum block block;
	const char *name, *value, *shares_latch;
};

FIXTURE_VARIANT_ADD(rotation, gl2c) { GL2C, "stale_read", "1", "yes" };
FIXTURE_VARIANT_ADD(rotation, sq) { SQ, "stale_read", "engine", "yes" };
FIXTURE_VARIANT_ADD(rotation, tcp) { TCP, "index_readback", "0", "yes" };
FIXTURE_VARIANT_ADD(rotation, a_select_clears_the_count) { GL2C, "select_clears", "1", "no" };
FIXTURE_VARIANT_ADD(rotation, a_select_clears_the_latch) { GL2C, "select_clears", "latch", "no" };
FIXTURE_VARIANT_ADD(rotation, select_none_counts) { GL2C, "none_counts", "1", "no" };
FIXTURE_VARIANT_ADD(rotation, nothing_is_latched) { GL2C, "latches", "0", "unknown" };

/* Selects that count take turns with others that cannot: SQ's 0, and those past the last. */
TEST_F(rotation, no_count_passes_from_one_event_to_the_next)
{
	int counters, busy, quiet;
	struct group_reading r;
	u64 before;

	NEEDS_EMULATOR();
	gpu_become(variant->name, variant->value);
	counters = pmu_counters(variant->block);
	busy = NO_GROUP;
	quiet = NO_GROUP;
	for (int n = 0; n < counters; n++) {
		int fd = event_join(text("block=%d,event=%d,group", variant->block, 25 + n), busy);

		busy = n ? busy : fd;
	}
	for (int n = 0; n < (variant->block == SQ ? 1 : counters); n++) {
		int fd = event_join(text("block=%d,event=%d,group", variant->block,
					 variant->block == SQ ? 0 : NO_SUCH_EVENT - n), quiet);

		quiet = n ? quiet : fd;
	}

	gpu_do("load mixed " FOR_EVER);
	for (int turn = 0; turn < 6; turn++) {
		before = group_read(quiet).running;
		ASSERT_TRUE(eventually(group_read(quiet).running > before));
		before = group_read(busy).member[0].value;
		ASSERT_TRUE(eventually(group_read(busy).member[0].value > before));
	}
	r = group_read(quiet);
	for (u64 i = 0; i < r.members; i++)
		EXPECT_EQ(0, r.member[i].value);
	EXPECT_STREQ(variant->shares_latch, pmu_text("hardware/selects_share_latch"));
}

TEST_HARNESS_MAIN
