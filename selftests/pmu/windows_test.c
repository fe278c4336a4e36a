// SPDX-License-Identifier: GPL-2.0
/*
 * The switches that may keep whole blocks from counting.  In each position, a block's count
 * is right, or its time is lost, or caps/unchecked_blocks says that nobody can tell.
 */
#include "lib/audit.h"
#include "lib/fixture.h"
#include "lib/tally.h"

#define MEMORY_WINDOW_BLOCKS	(BIT(TD) | BIT(GL1A) | BIT(GL1XA) | BIT(GL1XC) | BIT(UTCL1) |	\
				 BIT(CHA) | BIT(CHC) | BIT(CHCG) | BIT(GCR) | BIT(GCEA_SE) |	\
				 BIT(GCEA_CPWD) | BIT(GCVML2))
#define CFG_BLOCKS		(BIT(GCEA) | BIT(GCMC_VM_L2) | BIT(GCUTCL2) | BIT(RPB))
/* Those after the first ones, but for RPB, which needs no perfmon clock. */
#define CLOCKED_BLOCKS		(BIT(RPB) - BIT(NR_KNOWN_BLOCKS))

static struct tally tally;

static u64 checked(u64 blocks)
{
	return blocks & ~pmu_number("caps/unchecked_blocks");
}

/* Run a load until each of @blocks has lost some time. */
static void await_losses(struct __test_metadata *_metadata, u64 blocks)
{
	gpu_do("load mixed " FOR_EVER);
	sleep_ms(300);
	for_each_tallied(e, &tally) {
		if (blocks & BIT(e->block)) {
			ASSERT_TRUE(eventually(tally_lost(&tally, e->block) > 100 * NSEC_PER_MSEC))
				TH_LOG("%s loses no time", block_name(e->block));
		}
	}
	gpu_do("stop");
}

static void expect_recovery(struct __test_metadata *_metadata)
{
	tally_start(&tally);
	gpu_do("load mixed " FOR_EVER);
	for_each_tallied(e, &tally) {
		ASSERT_TRUE(eventually(event_count(e->fd) > e->start.count))
			TH_LOG("%s does not count again", block_name(e->block));
	}
	EXPECT_TRUE(status_becomes("counting"));
	gpu_do("stop");
	tally_start(&tally);
	EXPECT_TRUE(tally_counts(&tally, "mixed ms=5"));
	EXPECT_TRUE(tally_all_moved(&tally));
}

PMU_FIXTURE(closed);

FIXTURE_VARIANT(closed) {
	const char *name, *value;
	u64 blocks;
};

FIXTURE_VARIANT_ADD(closed, graphics_busy_only) { "graphics_window", "busy_only", GRAPHICS_BLOCKS };
FIXTURE_VARIANT_ADD(closed, graphics_opt_in) { "graphics_window", "opt_in", GRAPHICS_BLOCKS };
FIXTURE_VARIANT_ADD(closed, graphics_no_latch) { "graphics_window", "no_latch", GRAPHICS_BLOCKS };
FIXTURE_VARIANT_ADD(closed, memory_opt_in) { "memory_window", "opt_in", MEMORY_WINDOW_BLOCKS };
FIXTURE_VARIANT_ADD(closed, spi_busy_only) { "spi_window", "busy_only", BIT(SPI) };
FIXTURE_VARIANT_ADD(closed, spi_opt_in) { "spi_window", "opt_in", BIT(SPI) };
FIXTURE_VARIANT_ADD(closed, gcvml2_only_streams) { "gcvml2_totals", "0", BIT(GCVML2) };
FIXTURE_VARIANT_ADD(closed, no_perfmon_clock) { "gated", "1", CLOCKED_BLOCKS };

FIXTURE_VARIANT_ADD(closed, memory_busy_only) {
	"memory_window", "busy_only", MEMORY_WINDOW_BLOCKS
};

/* The events are opened on an idle GPU, where the module cannot yet know. */
TEST_F(closed, from_the_start_is_lost_time)
{
	const char *open;

	NEEDS_EMULATOR();
	open = strdupa(gpu_do("get %s", variant->name));
	gpu_set("ungated", "reported");
	gpu_become(variant->name, variant->value);
	tally_add_one_each(&tally, variant->blocks | BIT(RPB));
	tally_start(&tally);

	await_losses(_metadata, checked(variant->blocks));
	EXPECT_TRUE(tally_accounted(&tally, checked(EVERY_BLOCK) | BIT(RPB)));
	for_each_tallied(e, &tally) {
		EXPECT_EQ(e->block == RPB, counted(e) > 0)
			TH_LOG("%s", block_name(e->block));
	}

	gpu_set(variant->name, open);
	expect_recovery(_metadata);
}

/* No counter is free for a witness of the block's work. */
TEST_F(closed, with_every_counter_in_use_is_lost_time)
{
	NEEDS_EMULATOR();
	gpu_set("ungated", "reported");
	gpu_become(variant->name, variant->value);
	for_each_block(b)
		for (int n = 0; variant->blocks & BIT(b) && n < pmu_counters(b); n++)
			tally_add(&tally, plain_event(b, n), 0);
	tally_start(&tally);
	await_losses(_metadata, checked(variant->blocks));
	EXPECT_TRUE(tally_accounted(&tally, checked(EVERY_BLOCK)));
}

PMU_FIXTURE(window);

/* Another profiler's queue opts in, and so shows the window open until that work ends. */
TEST_F(window, one_that_was_seen_open_may_close)
{
	NEEDS_EMULATOR();
	gpu_become("graphics_window", "opt_in");
	tally_add_one_each(&tally, GRAPHICS_BLOCKS);
	tally_start(&tally);
	EXPECT_TRUE(tally_counts(&tally, "mixed opt_in=1 ms=300"));
	EXPECT_TRUE(tally_all_moved(&tally));

	await_losses(_metadata, GRAPHICS_BLOCKS);
	EXPECT_TRUE(tally_accounted(&tally, EVERY_BLOCK));
}

TEST_F(window, a_closed_one_is_named_and_refuses_more_events)
{
	u64 since;

	NEEDS_EMULATOR();
	gpu_become("graphics_window", "opt_in");
	since = now_ns();
	tally_add_one_each(&tally, BIT(CB) | BIT(TD));
	gpu_do("load draw " FOR_EVER);
	EXPECT_TRUE(status_becomes("gated"));
	EXPECT_EQ(BIT(CB), pmu_number("hardware/windows_closed"));
	EXPECT_EQ(BIT(TD), pmu_number("hardware/windows_open"));
	EXPECT_TRUE(message_logged("windows_closed", since));
	EXPECT_EQ(-EIO, event_try(plain_event(CB, 1), NO_GROUP));
	EXPECT_GE(event_try(plain_event(TD, 1), NO_GROUP), 0);
}

/* Were aqlprofile right, the index that PAL uses would reach only one engine's ports. */
TEST_F(window, gcea_se_is_addressed_by_engine)
{
	NEEDS_EMULATOR();
	needs(_metadata, pmu_is_gfx12(), "only gfx12 has GCEA_SE");
	gpu_become("gcea_se_index", "engine");
	tally_add(&tally, "gcea_se_sarb_dram_rd_size_req", ALL_INSTANCES);
	tally_start(&tally);
	await_losses(_metadata, BIT(GCEA_SE));
	EXPECT_TRUE(tally_accounted(&tally, EVERY_BLOCK));
}

/* A documented limit: these events miss the work of other pipes, and nothing shows that. */
TEST_F(window, spi_sees_one_compute_pipe)
{
	int one_pipe;

	NEEDS_EMULATOR();
	gpu_become("compute_pipe", "1");
	one_pipe = event_open("spi_csn_wave");
	tally_add(&tally, "spi_ra_vgpr_simd_full_csn", ALL_INSTANCES);
	tally_start(&tally);
	EXPECT_TRUE(tally_counts(&tally, "mixed ms=400"));
	EXPECT_TRUE(tally_all_moved(&tally));
	EXPECT_STREQ("counting", pmu_text("status"));
	EXPECT_EQ(0, event_count(one_pipe));
}

/* PAL's way of starting RLC is the only one that the module uses. */
TEST_F(window, rlc_is_started_in_the_other_way)
{
	NEEDS_EMULATOR();
	gpu_set("rlc_control", pmu_is_gfx12() ? "own" : "cp");
	tally_add_one_each(&tally, BIT(RLC));
	tally_start(&tally);
	gpu_load("mixed");
	EXPECT_TRUE(tally_accounted(&tally, checked(EVERY_BLOCK)));
}

/* The list excuses a block from the tests above, so it must not grow unnoticed. */
TEST_F(window, few_blocks_are_unchecked)
{
	EXPECT_EQ(0, pmu_number("caps/unchecked_blocks") &
		     ~(BIT(GCMC_VM_L2) | BIT(GCUTCL2) | BIT(RLC) | BIT(RPB)));
}

PMU_FIXTURE(cb_sticks);

FIXTURE_VARIANT(cb_sticks) {
	const char *value;
};

FIXTURE_VARIANT_ADD(cb_sticks, until_the_gpu_is_reset) { "1" };
FIXTURE_VARIANT_ADD(cb_sticks, until_the_counters_are_reset) { "until_reset" };

TEST_F(cb_sticks, after_a_clients_stop_event_and_loses_time)
{
	NEEDS_EMULATOR();
	gpu_become("cb_sticks", variant->value);
	tally_add_one_each(&tally, BIT(CB) | BIT(DB));
	tally_start(&tally);
	EXPECT_TRUE(tally_counts(&tally, "mixed ms=300"));

	gpu_do("foreign perfcounter_stop");
	await_losses(_metadata, BIT(CB));
	EXPECT_TRUE(tally_accounted(&tally, EVERY_BLOCK));
	gpu_set("cb_sticks", "0");
	expect_recovery(_metadata);
}

/* Positions in which everything works. */
PMU_FIXTURE(counting);

FIXTURE_VARIANT(counting) {
	const char *name, *value;
	u64 blocks;
};

FIXTURE_VARIANT_ADD(counting, graphics_always) { "graphics_window", "always", GRAPHICS_BLOCKS };
FIXTURE_VARIANT_ADD(counting, memory_always) { "memory_window", "always", MEMORY_WINDOW_BLOCKS };
FIXTURE_VARIANT_ADD(counting, a_running_read_tears) { "cfg_running_read", "torn", CFG_BLOCKS };
FIXTURE_VARIANT_ADD(counting, a_running_read_is_old) { "cfg_running_read", "frozen", CFG_BLOCKS };
FIXTURE_VARIANT_ADD(counting, a_compare_value_is_set) { "cfg_compare", "0xffff", CFG_BLOCKS };

TEST_F(counting, is_right_with_reads_in_mid_load)
{
	NEEDS_EMULATOR();
	gpu_set(variant->name, variant->value);
	tally_add_one_each(&tally, variant->blocks);
	tally_start(&tally);
	gpu_do("load mixed " FOR_EVER);
	for (int i = 0; i < 10; i++) {
		tally_look(&tally);
		for_each_tallied(e, &tally) {
			u64 truth = gpu_truth(text("%s %u %d", block_name(e->block), e->select,
						   e->position));

			ASSERT_LE(counted(e), truth - e->start.least);
		}
	}
	gpu_do("stop");
	EXPECT_TRUE(tally_accounted(&tally, EVERY_BLOCK));
	EXPECT_TRUE(tally_counts(&tally, "mixed ms=5"));
	/* A torn read that passed for a reset would be accounted for, at this price. */
	for_each_tallied(e, &tally) {
		EXPECT_GT(counted(e), happened(e) / 2)
			TH_LOG("%s", block_name(e->block));
	}
}

TEST_HARNESS_MAIN
