// SPDX-License-Identifier: GPL-2.0
/* Each switch in both positions, its default first. */
#include "fixture.h"

FIXTURE_VARIANT_ADD(gpu, gfx11) { "navi31" };
FIXTURE_VARIANT_ADD(gpu, gfx12) { "navi48" };

/* Count clocks for @ms in the first counters of GL2C and SQ, from a reset. */
static void count_clocks(u64 ms)
{
	start_counting();
	program(GL2C, 0, GL2C_CYCLE);
	program(SQ, 0, SQ_CYCLES);
	run_load("spin", ms);
	strobe();
}

static void count_requests(void)
{
	start_counting();
	program(GL2C, 0, GL2C_REQ);
	run_load("heavy", 1);
	strobe();
}

static u32 discovered_gl2cs(void)
{
	/* The second table is gc_info, in which gc_num_gl2c is the eighth dword. */
	discovery_dword(0);
	return discovery_dword((discovery_dword(20) & 0xffff) + 28);
}

TEST_F(gpu, numbering)
{
	const u64 lines = (64 << 20) / 128 + 2;

	if (!is_gfx12()) {
		EXPECT_STREQ("error numbering: only gfx12 has a soc24 numbering",
			     ctl("set numbering soc24"));
		return;
	}
	start_counting();
	EXPECT_EQ(0, count_of(GL2C, 91, "stream", 1));

	ask("set numbering soc24");
	EXPECT_EQ(lines, count_of(GL2C, 91, "stream", 1));
	EXPECT_EQ(lines, count_of(GL2C, 97, "stream", 1));
	EXPECT_EQ(0, count_of(GL2C, 140, "stream", 1));
	EXPECT_EQ(0, count_of(GL2C, 166, "heavy", 1));
	EXPECT_EQ(ask("truth gl2c 3"), ask("truth gl2c 39") + ask("truth gl2c 40"));

	ask("set numbering amd");
	EXPECT_EQ((64 << 20) / 256 + 2, count_of(GL2C, 140, "stream", 1));
}

TEST_F(gpu, preset)
{
	count_clocks(1);
	ask("set preset 0x500000007");
	strobe();
	EXPECT_EQ(CLOCKS_PER_MS, read_at(GL2C, 0, 0));

	count_clocks(1);
	EXPECT_EQ(0x500000007 + CLOCKS_PER_MS, read_at(GL2C, 0, 0));
	EXPECT_EQ(7 + CLOCKS_PER_MS, read_at(SQ, 0, 0));

	/* Counters that are held in reset follow at once. */
	wr(CP_PERFMON_CNTL, 0);
	ask("set preset 9");
	strobe();
	EXPECT_EQ(9, read_at(GL2C, 0, 0));
}

TEST_F(gpu, width)
{
	ask("set preset %llu", BIT(48) - 10);
	count_clocks(1);
	EXPECT_EQ(BIT(48) - 10 + CLOCKS_PER_MS, read_at(GL2C, 0, 0));

	ask("set width 48");
	count_clocks(1);
	EXPECT_EQ(CLOCKS_PER_MS - 10, read_at(GL2C, 0, 0));

	ask("set width 64");
	ask("set preset %llu", -10ULL);
	count_clocks(1);
	EXPECT_EQ(CLOCKS_PER_MS - 10, read_at(GL2C, 0, 0));
}

TEST_F(gpu, sq_overflow)
{
	count_clocks(2000);
	EXPECT_EQ(2000 * CLOCKS_PER_MS - BIT(32), read_at(SQ, 0, 0));

	ask("set sq_overflow saturate");
	count_clocks(2000);
	EXPECT_EQ(0xffffffff, read_at(SQ, 0, 0));
	EXPECT_EQ(2000 * CLOCKS_PER_MS, read_at(GL2C, 0, 0));
	run_load("spin", 1);
	strobe();
	EXPECT_EQ(0xffffffff, read_at(SQ, 0, 0));
}

/* Zero the first WGP's first counter, and return what it has one millisecond later. */
static u64 after_zeroing(u32 state)
{
	count_clocks(2);
	wr(CP_PERFMON_CNTL, state);
	wr(GRBM_GFX_INDEX, index_of(SQ, 0));
	wr(blocks[SQ].low[0], 0);
	wr(GRBM_GFX_INDEX, BROADCAST);
	wr(CP_PERFMON_CNTL, 1);
	run_load("spin", 1);
	strobe();
	return read_at(SQ, 0, 0);
}

TEST_F(gpu, sq_write_counting)
{
	EXPECT_EQ(CLOCKS_PER_MS, after_zeroing(1));
	EXPECT_EQ(3 * CLOCKS_PER_MS, read_at(SQ, 1, 0));

	ask("set sq_write_counting 0");
	EXPECT_EQ(3 * CLOCKS_PER_MS, after_zeroing(1));
	EXPECT_EQ(CLOCKS_PER_MS, after_zeroing(2));
}

TEST_F(gpu, select_clears)
{
	count_clocks(1);
	program(GL2C, 0, GL2C_REQ);
	strobe();
	EXPECT_EQ(CLOCKS_PER_MS, read_at(GL2C, 0, 0));

	ask("set select_clears 1");
	program(GL2C, 1, GL2C_REQ);
	strobe();
	EXPECT_EQ(CLOCKS_PER_MS, read_at(GL2C, 0, 0));
	program(GL2C, 0, GL2C_REQ);
	strobe();
	EXPECT_EQ(0, read_sum(GL2C, 0));
}

TEST_F(gpu, select_clears_only_the_latch)
{
	count_clocks(1);
	ask("set select_clears latch");
	program(GL2C, 0, GL2C_REQ);
	EXPECT_EQ(0, read_at(GL2C, 0, 0));
	strobe();
	EXPECT_EQ(CLOCKS_PER_MS, read_at(GL2C, 0, 0));
}

TEST_F(gpu, none_counts)
{
	count_clocks(1);
	program(GL2C, 0, 0);
	run_load("mixed", 1);
	strobe();
	EXPECT_EQ(CLOCKS_PER_MS, read_at(GL2C, 0, 0));

	ask("set none_counts 1");
	run_load("mixed", 1);
	strobe();
	EXPECT_EQ(2 * CLOCKS_PER_MS, read_at(GL2C, 0, 0));
}

TEST_F(gpu, stale_read)
{
	count_clocks(1);
	EXPECT_EQ(CLOCKS_PER_MS, read_at(SQ, 0, 0));

	ask("set stale_read 1");
	run_load("spin", 1);
	strobe();
	EXPECT_EQ(CLOCKS_PER_MS, read_at(SQ, 0, 0));
	EXPECT_EQ(2 * CLOCKS_PER_MS, read_at(SQ, 0, 0));
}

TEST_F(gpu, absent_gl2c)
{
	const int absent[] = { 3, positions(GL2C) + 1 };

	ask("set gl2c_fused 8");
	discovery_dword(0);
	count_requests();
	for (int i = 0; i < 2; i++)
		EXPECT_EQ(0, read_at(GL2C, absent[i], 0));

	ask("set absent_gl2c alias");
	EXPECT_EQ(true_count(GL2C, GL2C_REQ, 4), read_at(GL2C, absent[0], 0));
	EXPECT_EQ(true_count(GL2C, GL2C_REQ, 1), read_at(GL2C, absent[1], 0));
	EXPECT_EQ(8, ask("violations"));
}

TEST_F(gpu, ignore_writes)
{
	ask("set ignore_writes 1");
	count_clocks(1);
	EXPECT_EQ(0, rd(CP_PERFMON_CNTL));
	EXPECT_EQ(0, rd(SQ_CTRL));
	EXPECT_EQ(0x1ff, rd(select_reg(SQ, 0)));
	EXPECT_EQ(0, read_sum(GL2C, 0));

	/* amdgpu shows that the CPU can write the index. */
	wr(GRBM_GFX_INDEX, ONE_GL2C);
	EXPECT_EQ(ONE_GL2C, index_now());

	ask("set ignore_writes 0");
	count_clocks(1);
	EXPECT_EQ(CLOCKS_PER_MS, read_at(GL2C, 0, 0));
}

TEST_F(gpu, gated)
{
	start_counting();
	program(GL2C, 0, GL2C_CYCLE);
	ask("load spin ms=7");
	pass_ms(1);
	ask("set gated 1");
	pass_ms(2);
	EXPECT_TRUE(rd(MGCG_OVERRIDE) & PERFMON_CLOCK);
	ask("set gated 0");
	pass_ms(4);
	strobe();
	EXPECT_EQ(5 * CLOCKS_PER_MS, read_at(GL2C, 0, 0));
}

TEST_F(gpu, perfmon_clock)
{
	u32 others;

	start_counting();
	others = rd(MGCG_OVERRIDE) & ~PERFMON_CLOCK;
	EXPECT_EQ(1, ask("get perfmon_clock"));

	ask("set perfmon_clock 0");
	EXPECT_EQ(others, rd(MGCG_OVERRIDE));
	EXPECT_EQ(0, count_of(GL2C, GL2C_CYCLE, "spin", 1));

	ask("set perfmon_clock 1");
	EXPECT_EQ(others | PERFMON_CLOCK, rd(MGCG_OVERRIDE));
	EXPECT_NE(0, count_of(GL2C, GL2C_CYCLE, "spin", 1));
}

TEST_F(gpu, all_ones)
{
	count_clocks(1);
	ask("set all_ones 1");
	EXPECT_EQ(~0ULL, read_at(GL2C, 0, 0));
	EXPECT_EQ(~0U, rd(GRBM_GFX_INDEX));
	EXPECT_EQ(~0U, rd(GRBM_STATUS));
	EXPECT_EQ(~0U, rd(CP_PERFMON_CNTL));
	EXPECT_NE(~0U, rd(MGCG_OVERRIDE));
	EXPECT_NE(~0U, rd(0x2249));

	ask("set all_ones everywhere");
	EXPECT_EQ(~0U, rd(GRBM_STATUS));
	EXPECT_EQ(~0U, rd(MGCG_OVERRIDE));
	EXPECT_EQ(~0U, rd(0x2249));

	ask("set all_ones 0");
	EXPECT_EQ(CLOCKS_PER_MS, read_at(GL2C, 0, 0));
}

/* Read every instance, and return how many were wrong.  The index must give each away. */
static int glitches_between_instances(void)
{
	int glitches = 0;

	strobe();
	for (int i = 0; i < positions(GL2C); i++) {
		bool wrong;

		wr(GRBM_GFX_INDEX, index_of(GL2C, i));
		wrong = rd(blocks[GL2C].low[0]) != true_count(GL2C, GL2C_REQ, i);
		if (wrong != (index_now() != index_of(GL2C, i)))
			return -1;
		glitches += wrong;
	}
	wr(GRBM_GFX_INDEX, BROADCAST);
	return glitches;
}

TEST_F(gpu, index_glitch)
{
	count_requests();
	EXPECT_EQ(0, glitches_between_instances());
	ask("set index_glitch 2");
	EXPECT_EQ(1, glitches_between_instances());
	EXPECT_EQ(1, glitches_between_instances());
	EXPECT_EQ(0, glitches_between_instances());
}

TEST_F(gpu, discovery_gl2c)
{
	u64 instances = ask("get instances gl2c");

	EXPECT_EQ(0x28211407, discovery_dword(0));
	EXPECT_EQ(this_die->gl2cs, discovered_gl2cs());
	ask("set discovery_gl2c 200");
	EXPECT_EQ(200, discovered_gl2cs());
	EXPECT_EQ(instances, ask("get instances gl2c"));
}

/* Fuses blow at the next bind. A driver must combine the fuse register with the user's. */
TEST_F(gpu, gl2c_fused)
{
	u64 all = ask("get instances gl2c");

	ask("set gl2c_fused 0x30006");
	EXPECT_EQ(all, ask("get instances gl2c"));
	discovery_dword(0);
	EXPECT_EQ(all & ~0x30006, ask("get instances gl2c"));
	if (is_gfx12()) {
		EXPECT_EQ(0x40000, rd(0xf007));
		EXPECT_EQ(0x20000, rd(0xfb98));
		EXPECT_EQ(0x10000, rd(0xf008));
		EXPECT_EQ(0x20000, rd(0xfb99));
	} else {
		EXPECT_EQ(0x40100, rd(0xf006));
		EXPECT_EQ(0x20200, rd(0xfb96));
	}
}

TEST_F(gpu, arrays_fused)
{
	u64 wgps = ask("get instances sq"), engines = ask("get instances sqg");

	/* Half of the first engine, and all of the second. */
	ask("set arrays_fused 0xd");
	discovery_dword(0);
	EXPECT_EQ(wgps & ~0xff0fULL, ask("get instances sq"));
	EXPECT_EQ(engines & ~2, ask("get instances sqg"));
	EXPECT_EQ(0x500, rd(0x2249));
	EXPECT_EQ(0x800, rd(0xfb92));
}

TEST_F(gpu, foreign_reset_only_clears)
{
	u64 state;

	count_clocks(2);
	state = ask("get state");
	ask("foreign reset");
	EXPECT_EQ(state, ask("get state"));
	run_load("spin", 1);
	strobe();
	EXPECT_EQ(CLOCKS_PER_MS, read_at(GL2C, 0, 0));
}

TEST_F(gpu, foreign_profiler_takes_the_counters)
{
	count_clocks(2);
	ask("foreign start");
	EXPECT_EQ(1, rd(CP_PERFMON_CNTL));
	EXPECT_NE(GL2C_CYCLE, rd(select_reg(GL2C, 0)));
	run_load("heavy", 1);
	strobe();
	EXPECT_EQ(true_count(GL2C, rd(select_reg(GL2C, 0)), 0), read_at(GL2C, 0, 0));

	ask("foreign stop");
	EXPECT_EQ(0, rd(CP_PERFMON_CNTL));
}

TEST_HARNESS_MAIN
