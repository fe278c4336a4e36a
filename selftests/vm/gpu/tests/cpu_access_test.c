// SPDX-License-Identifier: GPL-2.0
/* The switches for what no profiler tries: counting from the CPU, beside other work. */
#include "fixture.h"

#define CGCG_CGLS_CTRL	0xec49

FIXTURE_VARIANT_ADD(gpu, gfx11) { "navi31" };
FIXTURE_VARIANT_ADD(gpu, gfx12) { "navi48" };

static void spin_for(u64 ms)
{
	run_load("spin", ms);
	strobe();
}

/* Count clocks for 1 ms in the first counters of GL2C and SQ, from a reset. */
static void count_clocks(void)
{
	start_counting();
	program(GL2C, 0, GL2C_CYCLE);
	program(SQ, 0, SQ_CYCLES);
	spin_for(1);
}

TEST_F(gpu, broadcast_read)
{
	count_clocks();
	EXPECT_EQ(CLOCKS_PER_MS, rd(blocks[GL2C].low[0]));

	ask("set broadcast_read zero");
	EXPECT_EQ(0, rd(blocks[GL2C].low[0]));
	EXPECT_EQ(0, rd(select_reg(GL2C, 0)));
	EXPECT_EQ(CLOCKS_PER_MS, read_at(GL2C, 0, 0));

	ask("set broadcast_read sum");
	EXPECT_EQ(positions(GL2C) * CLOCKS_PER_MS, rd(blocks[GL2C].low[0]));
	EXPECT_EQ(GL2C_CYCLE, rd(select_reg(GL2C, 0)));
	EXPECT_EQ(3, ask("violations"));
}

TEST_F(gpu, select_disturbs)
{
	count_clocks();
	program(GL2C, 1, GL2C_REQ);
	strobe();
	EXPECT_EQ(CLOCKS_PER_MS, read_at(GL2C, 0, 0));

	ask("set select_disturbs 1");
	wr(CP_PERFMON_CNTL, 2);
	program(GL2C, 1, GL2C_REQ);
	strobe();
	EXPECT_EQ(CLOCKS_PER_MS, read_at(GL2C, 0, 0));
	program(GL2C, 1, GL2C_REQ);
	strobe();
	EXPECT_EQ(0, read_sum(GL2C, 0));
	EXPECT_EQ(CLOCKS_PER_MS, read_at(SQ, 0, 0));
}

TEST_F(gpu, select_deferred)
{
	ask("set select_deferred 1");
	count_clocks();
	EXPECT_EQ(GL2C_CYCLE, rd(select_reg(GL2C, 0)));
	EXPECT_EQ(0, read_sum(GL2C, 0));

	wr(CP_PERFMON_CNTL, 2);
	wr(CP_PERFMON_CNTL, 1);
	spin_for(1);
	EXPECT_EQ(CLOCKS_PER_MS, read_at(GL2C, 0, 0));
}

TEST_F(gpu, gl2c_window)
{
	start_counting();
	ask("set gl2c_window opt_in");
	EXPECT_EQ(0, count_of(GL2C, GL2C_REQ, "heavy", 1));
	EXPECT_NE(0, count_of(GL2C, GL2C_CYCLE, "heavy", 1));
	EXPECT_NE(0, count_of(GL2C, GL2C_REQ, "heavy opt_in=1", 1));
	EXPECT_EQ(0, count_of(GL2C, GL2C_REQ, "heavy", 1));

	wr(SQ_CTRL2, 0x1fffe);
	ask("set gl2c_window forced");
	EXPECT_EQ(0, count_of(GL2C, GL2C_REQ, "heavy", 1));
	ask("set gl2c_window always");
	EXPECT_NE(0, count_of(GL2C, GL2C_REQ, "heavy", 1));
}

TEST_F(gpu, sq_window)
{
	u64 waves;

	start_counting();
	waves = count_of(SQ, SQ_WAVES, "heavy", 1);
	EXPECT_NE(0, waves);

	ask("set sq_window opt_in");
	EXPECT_EQ(0, count_of(SQ, SQ_WAVES, "heavy", 1));
	EXPECT_EQ(waves, count_of(SQ, SQ_WAVES, "heavy opt_in=1", 1));
}

static bool index_survives(u64 ms)
{
	bool survived;

	wr(GRBM_GFX_INDEX, ONE_GL2C);
	pass_ms(ms);
	rd(GRBM_STATUS);
	survived = index_now() == ONE_GL2C;
	wr(GRBM_GFX_INDEX, BROADCAST);
	return survived;
}

TEST_F(gpu, shared_index)
{
	ask("load spin ms=100");
	EXPECT_TRUE(index_survives(10));

	ask("set shared_index 10");
	EXPECT_TRUE(index_survives(0));
	EXPECT_FALSE(index_survives(10));
	ask("stop");
	EXPECT_TRUE(index_survives(10));
}

TEST_F(gpu, ignore_strobe)
{
	count_clocks();
	ask("set ignore_strobe 1");
	spin_for(1);
	EXPECT_EQ(CLOCKS_PER_MS, read_at(GL2C, 0, 0));

	ask("set ignore_strobe 0");
	strobe();
	EXPECT_EQ(2 * CLOCKS_PER_MS, read_at(GL2C, 0, 0));
}

TEST_F(gpu, stale_read_in_each_engine)
{
	int second_engine = 2 * this_die->wgps;

	count_clocks();
	ask("set stale_read engine");
	spin_for(1);
	EXPECT_EQ(2 * CLOCKS_PER_MS, read_at(GL2C, 0, 0));
	EXPECT_EQ(CLOCKS_PER_MS, read_at(SQ, 0, 0));
	EXPECT_EQ(2 * CLOCKS_PER_MS, read_at(SQ, 1, 0));
	EXPECT_EQ(CLOCKS_PER_MS, read_at(SQ, second_engine, 0));

	spin_for(1);
	wr(GRBM_GFX_INDEX, index_of(SQG, 1));
	rd(SQG_CTRL);
	EXPECT_EQ(3 * CLOCKS_PER_MS, read_at(SQ, second_engine, 0));
}

TEST_F(gpu, needs_profile)
{
	wr(CGCG_CGLS_CTRL, 1);
	count_clocks();
	EXPECT_EQ(CLOCKS_PER_MS, read_at(GL2C, 0, 0));

	ask("set needs_profile 1");
	ask("load spin ms=7");
	pass_ms(3);
	wr(CGCG_CGLS_CTRL, 0);
	pass_ms(4);
	strobe();
	EXPECT_EQ(5 * CLOCKS_PER_MS, read_at(GL2C, 0, 0));
}

TEST_F(gpu, gated_blocks)
{
	ask("set gated_blocks 0x4");
	count_clocks();
	EXPECT_EQ(CLOCKS_PER_MS, read_at(GL2C, 0, 0));
	EXPECT_EQ(0, count_of(SQ, SQ_WAVE_CYCLES, "spin", 1));
}

TEST_F(gpu, costs_of_reading_every_instance)
{
	strobe();
	index_survives(3);
	pass_ms(1);
	EXPECT_EQ(1, ask("get strobes"));
	EXPECT_EQ(2, ask("get index_writes"));
	EXPECT_EQ(3000000, ask("get narrowed_ns"));
	EXPECT_EQ(4000000, ask("get now_ns"));
}

TEST_HARNESS_MAIN
