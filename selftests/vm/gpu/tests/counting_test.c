// SPDX-License-Identifier: GPL-2.0
/* What is known of how the counters behave, which no switch changes. */
#include "fixture.h"

#define SQG_CYCLES	(is_gfx12() ? 14 : 15)
#define SQG_WAVES	(is_gfx12() ? 19 : 20)

FIXTURE_VARIANT_ADD(gpu, gfx11) { "rx7900xt" };
FIXTURE_VARIANT_ADD(gpu, gfx12) { "rx9070" };

static void count_in_every_block(void)
{
	start_counting();
	for (int block = 0; block < BLOCKS; block++)
		for (int n = 0; n < 2; n++)
			program(block, n, 24 + n);
	run_load("heavy", 1);
}

TEST_F(gpu, results_are_latches)
{
	start_counting();
	program(GL2C, 0, GL2C_CYCLE);
	run_load("spin", 2);
	EXPECT_EQ(0, read_at(GL2C, 0, 0));
	strobe();
	EXPECT_EQ(1, rd(CP_PERFMON_CNTL));

	/* Long enough to move the high half. */
	run_load("spin", 2000);
	wr(CP_PERFMON_CNTL, 1);
	EXPECT_EQ(2 * CLOCKS_PER_MS, read_at(GL2C, 0, 0));
	strobe();
	EXPECT_EQ(2002 * CLOCKS_PER_MS, read_at(GL2C, 0, 0));
}

TEST_F(gpu, state_0_clears_every_block)
{
	count_in_every_block();
	strobe();
	for (int block = 0; block < BLOCKS; block++)
		ASSERT_NE(0, read_sum(block, 1));

	wr(CP_PERFMON_CNTL, 0);
	run_load("heavy", 1);
	strobe();
	for (int block = 0; block < BLOCKS; block++) {
		EXPECT_EQ(0, read_sum(block, 1));
		EXPECT_EQ(25, rd(select_reg(block, 1)));
	}
}

TEST_F(gpu, state_2_stops_and_clears_nothing)
{
	start_counting();
	program(GL2C, 0, GL2C_CYCLE);
	run_load("spin", 1);
	wr(CP_PERFMON_CNTL, 2);
	run_load("spin", 2);
	wr(CP_PERFMON_CNTL, 0x402);
	EXPECT_EQ(CLOCKS_PER_MS, read_at(GL2C, 0, 0));

	wr(CP_PERFMON_CNTL, 1);
	run_load("spin", 4);
	strobe();
	EXPECT_EQ(5 * CLOCKS_PER_MS, read_at(GL2C, 0, 0));
}

TEST_F(gpu, sq_select_must_reach_all_four_simds)
{
	start_counting();
	for (int simds = 1; simds <= 4; simds++) {
		u64 before = read_at(SQ, 2, 0);

		wr(GRBM_GFX_INDEX, index_of(SQ, 2) + simds - 1);
		program(SQ, 0, SQ_CYCLES);
		wr(GRBM_GFX_INDEX, BROADCAST);
		run_load("spin", 1);
		strobe();
		EXPECT_EQ(simds * CLOCKS_PER_MS / 4, read_at(SQ, 2, 0) - before);
	}
	EXPECT_EQ(read_at(SQ, 2, 0), read_sum(SQ, 0));
}

TEST_F(gpu, select_reaches_only_the_instance_that_is_indexed)
{
	start_counting();
	for (int block = 0; block < BLOCKS; block++) {
		int last = positions(block) - 1;

		wr(GRBM_GFX_INDEX, index_of(block, last));
		program(block, 0, 25);
		wr(GRBM_GFX_INDEX, BROADCAST);
		run_load("heavy", 1);
		strobe();
		EXPECT_NE(0, read_at(block, last, 0));
		EXPECT_EQ(read_at(block, last, 0), read_sum(block, 0));
	}
}

TEST_F(gpu, sq_has_no_high_half_and_no_odd_selects)
{
	start_counting();
	program(SQ, 0, SQ_CYCLES);
	wr(select_reg(SQ, 0) + 1, SQ_WAVES);
	run_load("spin", 2000);
	strobe();
	EXPECT_EQ((u32)(2000 * CLOCKS_PER_MS), read_at(SQ, 0, 0));
	EXPECT_EQ(0, read_sum(SQ, 1));
	EXPECT_EQ(0, rd(blocks[SQ].low[0] + 1));
}

TEST_F(gpu, harvested_wgp_reads_as_a_live_neighbour)
{
	int fused = __builtin_ctzll(this_die->fused_wgps), first = fused - fused % 4, matches = 0;
	u64 value;

	count_in_every_block();
	strobe();
	value = read_at(SQ, fused, 1);
	EXPECT_EQ(1, ask("violations"));
	for (int i = first; i < first + 4; i++)
		matches += present(SQ, i) && value == read_at(SQ, i, 1);
	EXPECT_EQ(1, matches);
}

TEST_F(gpu, without_the_perfmon_clock_waves_still_count)
{
	start_counting();
	wr(MGCG_OVERRIDE, rd(MGCG_OVERRIDE) & ~PERFMON_CLOCK);
	for (int block = 0; block < BLOCKS; block++)
		EXPECT_EQ(0, count_of(block, 25, "heavy", 1));
	EXPECT_EQ(0, count_of(GL2C, GL2C_CYCLE, "heavy", 1));
	EXPECT_EQ(0, count_of(GRBM, GRBM_COUNT, "heavy", 1));
	EXPECT_NE(0, count_of(SQ, SQ_WAVES, "heavy", 1));

	/* What happened meanwhile is gone for good. */
	wr(MGCG_OVERRIDE, rd(MGCG_OVERRIDE) | PERFMON_CLOCK);
	run_load("heavy", 1);
	strobe();
	EXPECT_EQ(CLOCKS_PER_MS, read_at(GL2C, 0, 0));
}

TEST_F(gpu, sq_window_gates_sq_and_gl2c_requests)
{
	/* No FORCE_EN; no VMID; no shader stage. */
	static const u32 writes[][2] = { { SQ_CTRL2, 0x1fffe }, { SQ_CTRL2, 1 }, { SQ_CTRL, 0 } };

	ask("set mask_reach %llu", BIT(GL2C));
	for (size_t i = 0; i < ARRAY_SIZE(writes); i++) {
		start_counting();
		wr(writes[i][0], writes[i][1]);
		EXPECT_EQ(0, count_of(SQ, SQ_WAVES, "heavy", 1));
		EXPECT_EQ(0, count_of(GL2C, GL2C_REQ, "heavy", 1));

		EXPECT_NE(0, count_of(GL2C, GL2C_CYCLE, "heavy", 1));
		EXPECT_NE(0, count_of(GL2C, GL2C_BUSY, "heavy", 1));
		EXPECT_NE(0, count_of(GRBM, 3, "heavy", 1));
		EXPECT_NE(0, count_of(SQG, SQG_WAVES, "heavy", 1));
	}
}

TEST_F(gpu, sqg_has_its_own_force_en)
{
	start_counting();
	wr(SQG_CTRL2, 0x1fffe);
	EXPECT_EQ(0, count_of(SQG, SQG_WAVES, "heavy", 1));
	EXPECT_NE(0, count_of(SQ, SQ_WAVES, "heavy", 1));
}

TEST_F(gpu, cycle_counters_stand_still_while_idle)
{
	start_counting();
	program(GRBM, 0, GRBM_COUNT);
	program(GRBM, 1, GRBM_GUI_ACTIVE);
	program(GL2C, 0, GL2C_CYCLE);
	program(SQG, 0, SQG_CYCLES);
	pass_ms(5);
	EXPECT_FALSE(rd(GRBM_STATUS) >> 31);
	ask("load spin ms=3");
	pass_ms(2);
	EXPECT_TRUE(rd(GRBM_STATUS) >> 31);
	pass_ms(3);
	EXPECT_FALSE(rd(GRBM_STATUS) >> 31);

	strobe();
	EXPECT_EQ(10 * CLOCKS_PER_MS, read_at(GRBM, 0, 0));
	EXPECT_EQ(3 * CLOCKS_PER_MS, read_at(GRBM, 0, 1));
	EXPECT_EQ(3 * CLOCKS_PER_MS, read_at(GL2C, 5, 0));
	EXPECT_EQ(3 * CLOCKS_PER_MS, read_at(SQG, 1, 0));
}

TEST_F(gpu, gauge_adds_up_only_in_the_next_counter)
{
	start_counting();
	program(SQ, 0, SQ_LEVEL_WAVES);
	program(SQ, 1, SQ_ACCUM_PREV);
	program(SQ, 2, SQ_WAVES);
	program(SQ, 3, SQ_ACCUM_PREV);
	run_load("heavy", 1);
	strobe();
	EXPECT_EQ(0, read_at(SQ, 0, 0));
	EXPECT_NE(0, read_at(SQ, 0, 1));
	EXPECT_EQ(true_count(SQ, SQ_LEVEL_WAVES, 0), read_at(SQ, 0, 1));
	EXPECT_EQ(0, read_at(SQ, 0, 3));

	/* Nor has the gauge's own counter kept anything for its next select. */
	program(SQ, 0, SQ_WAVES);
	strobe();
	EXPECT_EQ(0, read_at(SQ, 0, 0));
}

/* On a card, WAVE_CYCLES fills 32 bits in 27 ms with 64 waves resident. */
TEST_F(gpu, heavy_load_fills_wave_cycles_in_tens_of_milliseconds)
{
	run_load("heavy", 26);
	EXPECT_LT(true_count(SQ, SQ_WAVE_CYCLES, 0), BIT(32));
	run_load("heavy", 14);
	EXPECT_GT(true_count(SQ, SQ_WAVE_CYCLES, 0), BIT(32));
}

/* The true count of a GL2C select, over all instances. */
static u64 sum(u32 select)
{
	return ask("truth gl2c %u", select);
}

TEST_F(gpu, gl2c_events_add_up_at_every_instant)
{
	ask("load mixed ms=100");
	for (int look = 0; look < 5; look++) {
		pass_ms(7);
		if (is_gfx12()) {
			EXPECT_EQ(sum(3), sum(41) + sum(42));
			EXPECT_EQ(sum(140), sum(146) + sum(147) + sum(148) + sum(149) +
					    sum(150) + sum(151));
			EXPECT_EQ(sum(108), sum(113) + sum(114) + sum(115) + sum(116) +
					    sum(117) + sum(118));
			EXPECT_EQ(sum(167), sum(146) + 2 * sum(147) +
					    4 * (sum(148) + sum(150)) +
					    8 * (sum(149) + sum(151)));
			/* Most traffic is in 256-byte requests. */
			EXPECT_GT(2 * sum(149), sum(140));
			EXPECT_GT(2 * sum(116), sum(108));
		} else {
			EXPECT_EQ(sum(3), sum(42) + sum(43));
			EXPECT_EQ(sum(96), sum(99) + sum(100) + sum(101) + sum(102));
			EXPECT_EQ(sum(112), sum(99) + 2 * sum(100) + 3 * sum(101) +
					    4 * sum(102));
			EXPECT_EQ(sum(113), sum(83) - sum(85) + 2 * sum(85));
			EXPECT_NE(0, sum(85));
		}
	}
}

TEST_F(gpu, counts_survive_samples_and_changes_of_load)
{
	static const char *const loads[] = { "mixed", "stream", "spin", "heavy" };

	start_counting();
	program(GL2C, 0, GL2C_REQ);
	program(SQ, 0, SQ_WAVES);
	for (int i = 0; i < 12; i++) {
		if (i % 3 == 0)
			ask("load %s ms=5", loads[i / 3]);
		pass_ms(1);
		strobe();
		ASSERT_EQ(sum(GL2C_REQ), read_sum(GL2C, 0));
		ASSERT_EQ(ask("truth sq WAVES"), read_sum(SQ, 0));
	}
}

TEST_F(gpu, load_reaches_only_what_it_names)
{
	start_counting();
	EXPECT_EQ(0, count_of(GL2C, GL2C_REQ, "spin", 1));
	EXPECT_NE(0, count_of(GL2C, GL2C_REQ, "mixed instances=0x22", 1));
	for (int i = 0; i < positions(GL2C); i++)
		if (present(GL2C, i))
			ASSERT_EQ(i == 1 || i == 5, !!read_at(GL2C, i, 0));
}

TEST_HARNESS_MAIN
