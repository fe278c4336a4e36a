// SPDX-License-Identifier: GPL-2.0
/* What must hold in every block, tried in all of them at once. */
#include "lib/audit.h"
#include "lib/fixture.h"
#include "lib/tally.h"

/* Long enough for the module to check every block. */
#define A_WHILE		"ms=600"
#define NO_CFG_EVENT	0xfe

PMU_FIXTURE(every_block);

static struct tally tally;

/* Where every counter stops for a new select, even a probe of another block costs time. */
static bool nothing_lost(void)
{
	return !pmu_changes_selects_freely() || tally_lost_nothing(&tally);
}

static void expect_exact(struct __test_metadata *_metadata, const char *load)
{
	tally_start(&tally);
	EXPECT_TRUE(tally_counts(&tally, load));
	EXPECT_TRUE(tally_all_moved(&tally));
	EXPECT_TRUE(nothing_lost());
}

static void tally_every_counter(enum block block)
{
	int positions[MAX_INSTANCES], count = pmu_instances(block, positions);

	for (int n = count ? pmu_counters(block) : 0; n--;)
		tally_add(&tally, plain_event(block, n), positions[count - 1]);
}

/* On the debug kernel SQ may lose time among the other blocks, so it is also counted alone. */
TEST_F(every_block, every_counter_works)
{
	NEEDS_EMULATOR();
	for_each_block(b)
		tally_every_counter(b);
	expect_exact(_metadata, "mixed ms=5");

	tally_close(&tally);
	tally_every_counter(SQ);
	expect_exact(_metadata, "mixed ms=5");
}

/* The emulated GPU flags a read of an instance that is fused off. */
TEST_F(every_block, a_lone_event_counts_all_instances)
{
	NEEDS_EMULATOR();
	for_each_block(b)
		if (pmu_has_block(b))
			tally_add(&tally, plain_event(b, 0), ALL_INSTANCES);
	expect_exact(_metadata, "mixed ms=5");
}

/* These instances differ in each field of the index.  blocks_test.c has the first blocks. */
TEST_F(every_block, single_instances_count_their_own)
{
	int positions[MAX_INSTANCES];

	NEEDS_EMULATOR();
	for_each_block(b) {
		int count = pmu_instances(b, positions);

		for (int i = 1; b >= NR_KNOWN_BLOCKS && i < count; i *= 2)
			tally_add(&tally, plain_event(b, 0), positions[i]);
	}
	expect_exact(_metadata, "mixed ms=5");
}

/*
 * A wrong register passes for a counter's high half until the low half carries, and then
 * too if the wrong one carries with it.  So every other counter starts just below 2^32.
 */
TEST_F(every_block, each_counter_carries_into_its_own_high_half)
{
	int positions[MAX_INSTANCES];

	NEEDS_EMULATOR();
	gpu_set("select_clears", "1");
	gpu_set("preset", "0");
	for (int carrying = 0; carrying < 2; carrying++) {
		for (int n = 0; n < 8; n++) {
			gpu_do("set preset %s", n % 2 == carrying ? "0xffffff00" : "0");
			for_each_block(b)
				if (b != SQ && n < pmu_counters(b) && pmu_instances(b, positions))
					tally_add(&tally, plain_event(b, n), positions[0]);
		}
		expect_exact(_metadata, "mixed ms=50");
		/* A block that always loses time must not have lost the load with the carry. */
		for_each_tallied(e, &tally) {
			EXPECT_GT(counted(e), happened(e) / 10 * 6)
				TH_LOG("%s", e->name);
		}
		tally_close(&tally);
	}
}

/* Position 0 may be fused off. */
static char *first_instance(enum block block)
{
	int positions[MAX_INSTANCES];

	if (!pmu_instances(block, positions))
		errx(1, "%s has no instances", block_name(block));
	return instance_term(positions[0]);
}

static u64 accesses_in(enum block block)
{
	return gpu_get(text("accesses %s", block_name(block)));
}

static void expect_accesses_only_in(struct __test_metadata *_metadata, u64 open, u64 *accesses)
{
	int fd[MAX_BLOCKS];

	for_each_block(b)
		fd[b] = open & BIT(b) && pmu_has_block(b) ?
			event_open(text("%s,%s", plain_event(b, 0), first_instance(b))) : -1;
	sleep_ms(300);
	for_each_block(b)
		close(fd[b]);
	for_each_block(b) {
		u64 before = accesses[b];

		accesses[b] = accesses_in(b);
		/* GRBM's count of clocks shows whether any other block's perfmon clock runs. */
		if (b == GRBM && fd[b] < 0)
			continue;
		EXPECT_EQ(fd[b] >= 0, accesses[b] > before)
			TH_LOG("%s, with the blocks %#llx open", block_name(b), open);
	}
}

/* Each block is open in its own four of eight rounds, and so once without any one other. */
TEST_F(every_block, one_that_nobody_opened_is_left_alone)
{
	u64 accesses[MAX_BLOCKS], rounds[8] = {};
	unsigned int pattern = 0;

	NEEDS_EMULATOR();
	gpu_do("load mixed " FOR_EVER);
	for_each_block(b) {
		while (__builtin_popcount(++pattern) != 4)
			continue;
		for (size_t r = 0; r < ARRAY_SIZE(rounds); r++)
			rounds[r] |= pattern & BIT(r) ? BIT(b) : 0;
		accesses[b] = accesses_in(b);
	}
	for (size_t r = 0; r < ARRAY_SIZE(rounds); r++)
		expect_accesses_only_in(_metadata, rounds[r], accesses);
}

/* A new select clears all counters of such a block, and they share one result register. */
TEST_F(every_block, those_that_stop_to_be_read_take_turns)
{
	int fd[MAX_BLOCKS][MAX_COUNTERS];
	u64 blocks;

	NEEDS_EMULATOR();
	blocks = stopping_blocks();
	file_write(pmu_path("perf_event_mux_interval_ms"), "50");
	for_each_block(b) {
		if (!(blocks & BIT(b)))
			continue;
		tally_add(&tally, text("%s,pinned", plain_event(b, 0)), 0);
		for (int n = 0; n < pmu_counters(b); n++)
			fd[b][n] = event_open(text("block=%d,event=%d,instances=1", b,
						   n ? NO_CFG_EVENT - n : 6));
	}
	tally_start(&tally);
	gpu_do("load mixed " FOR_EVER);
	for_each_tallied(e, &tally)
		EXPECT_TRUE(eventually(event_count(fd[e->block][0])));
	sleep_ms(1000);
	gpu_do("stop");

	EXPECT_TRUE(tally_accounted(&tally, EVERY_BLOCK));
	for_each_tallied(e, &tally) {
		struct reading turns = event_read(fd[e->block][0]);

		EXPECT_GT(counted(e), happened(e) / 4)
			TH_LOG("%s", e->name);
		EXPECT_LT(turns.running, turns.enabled);
		for (int n = 1; n < pmu_counters(e->block); n++)
			EXPECT_EQ(0, event_count(fd[e->block][n]));
	}
}

/* Each kind of work leaves some blocks idle, and their zero is no fault. */
PMU_FIXTURE(work);

FIXTURE_VARIANT(work) {
	const char *load;
	u64 idle, busy;
};

FIXTURE_VARIANT_ADD(work, compute) {
	"stream mib=4096 " A_WHILE, GRAPHICS_BLOCKS | BIT(SDMA), BIT(TD)
};

FIXTURE_VARIANT_ADD(work, graphics) { "draw " A_WHILE, BIT(SDMA), GRAPHICS_BLOCKS };
FIXTURE_VARIANT_ADD(work, dma) { "dma " A_WHILE, GRAPHICS_BLOCKS | BIT(SQ) | BIT(TD), BIT(SDMA) };
FIXTURE_VARIANT_ADD(work, none) { NULL, EVERY_BLOCK };

/* The module is loaded anew, so that it has never seen any block count. */
TEST_F(work, a_true_zero_loses_no_time)
{
	NEEDS_EMULATOR();
	gpu_set("sdma_gating", "1");
	gpu_set("idle_queue", "1");
	gpu_become("resting_cycles", "0");
	tally_add_one_each(&tally, ~stopping_blocks());
	tally_start(&tally);
	if (variant->load) {
		EXPECT_TRUE(tally_counts(&tally, variant->load));
	} else {
		sleep_ms(600);
		tally_look(&tally);
	}

	EXPECT_STREQ("counting", pmu_text("status"));
	EXPECT_TRUE(nothing_lost());
	for_each_tallied(e, &tally) {
		if ((variant->idle | variant->busy) & BIT(e->block)) {
			EXPECT_EQ(!!(variant->busy & BIT(e->block)), !!event_count(e->fd))
				TH_LOG("%s", block_name(e->block));
		}
	}
}

PMU_FIXTURE(outage);

FIXTURE_VARIANT(outage) {
	const char *begin, *status, *end;
};

FIXTURE_VARIANT_ADD(outage, counters_zeroed) { "gpuctl foreign reset" };
FIXTURE_VARIANT_ADD(outage, gpu_reset) { "reset_gpu; gpuctl load mixed " FOR_EVER };

FIXTURE_VARIANT_ADD(outage, another_profiler) {
	"gpuctl foreign start", "preempted", "gpuctl foreign stop"
};

FIXTURE_VARIANT_ADD(outage, all_ones) {
	"gpuctl set all_ones 1", "unresponsive", "gpuctl set all_ones 0"
};

TEST_F(outage, is_accounted_for_in_every_block)
{
	NEEDS_EMULATOR();
	self->found.check = !strstr(variant->begin, "start") &&
			    !strstr(variant->begin, "reset_gpu");
	gpu_set("all_ones", "0");
	tally_add_one_each(&tally, EVERY_BLOCK);
	/* Count so much that no counter can be back where it was by the next update. */
	gpu_load("heavy ms=200");
	tally_start(&tally);

	gpu_do("load mixed " FOR_EVER);
	ASSERT_TRUE(guest_do(variant->begin));
	if (variant->status) {
		EXPECT_TRUE(status_becomes(variant->status));
		ASSERT_TRUE(guest_do(variant->end));
	}
	for_each_tallied(e, &tally) {
		ASSERT_TRUE(eventually(event_count(e->fd) > e->start.count))
			TH_LOG("%s", e->name);
	}
	EXPECT_TRUE(status_becomes("counting"));
	gpu_do("stop");

	EXPECT_TRUE(tally_accounted(&tally, EVERY_BLOCK));
	EXPECT_TRUE(tally_counts(&tally, "mixed ms=5"));
}

TEST_HARNESS_MAIN
