// SPDX-License-Identifier: GPL-2.0
/* What has been seen on cards, and the switches for registers that AMD's drivers never read. */
#include "fixture.h"

#define RLC_SAFE_MODE	0xa980
#define TA_BUSY		15
#define TCP_REQ		9
#define GL1C_CYCLE	0
#define SQ_WAIT_INST	26

#define GUI_ACTIVE	BIT(31)

FIXTURE_VARIANT_ADD(gpu, gfx11) { "navi31" };
FIXTURE_VARIANT_ADD(gpu, gfx12) { "navi48" };

TEST_F(gpu, index_readback)
{
	start_counting();
	count_of(GL2C, GL2C_REQ, "heavy", 1);
	wr(GRBM_GFX_INDEX, ONE_GL2C + 1);
	EXPECT_EQ(is_gfx12() ? ONE_GL2C + 1 : 0, rd(GRBM_GFX_INDEX));

	ask("set index_readback broadcast");
	EXPECT_EQ(BROADCAST, rd(GRBM_GFX_INDEX));
	ask("set index_readback 0");
	EXPECT_EQ(0, rd(GRBM_GFX_INDEX));
	EXPECT_EQ(true_count(GL2C, GL2C_REQ, 1), rd(blocks[GL2C].low[0]));
	EXPECT_EQ(3, ask("get index_reads"));
}

TEST_F(gpu, the_other_readbacks)
{
	start_counting();
	program(GL2C, 0, GL2C_CYCLE);
	ask("set state_readback 0");
	EXPECT_EQ(0, rd(CP_PERFMON_CNTL));
	EXPECT_EQ(0x1ffff, rd(SQ_CTRL2));

	ask("set control_readback 0");
	EXPECT_EQ(0, rd(SQ_CTRL) | rd(SQ_CTRL2) | rd(SQG_CTRL2));
	EXPECT_EQ(is_gfx12() ? 0x55 : 0, rd(SQG_CTRL));
	EXPECT_EQ(GL2C_CYCLE, rd(select_reg(GL2C, 0)));

	ask("set select_readback 0");
	EXPECT_EQ(0, rd(select_reg(GL2C, 0)));
	EXPECT_NE(0, count_of(GL2C, GL2C_REQ, "heavy", 1));
}

TEST_F(gpu, unstable_selects)
{
	ask("set unstable_selects 0x80");
	EXPECT_NE(rd(select_reg(TA, 0)), rd(select_reg(TA, 0)));
	EXPECT_EQ(rd(select_reg(TCP, 0)), rd(select_reg(TCP, 0)));
	program(TA, 0, TA_BUSY);
	EXPECT_EQ(3, ask("get accesses ta"));
	EXPECT_EQ(0, ask("get accesses gl2c"));
}

/* amdgpu reads the registers of gfx11 itself, and CC_GC_SA_UNIT_DISABLE on both. */
TEST_F(gpu, harvest_readable)
{
	u32 gl2c_fuses = is_gfx12() ? 0xf007 : 0xf006;

	EXPECT_EQ(0, rd(gl2c_fuses));
	ask("set harvest_readable 0");
	EXPECT_EQ(is_gfx12() ? ~0U : 0, rd(gl2c_fuses));
	EXPECT_EQ(0, rd(0x2249));
}

TEST_F(gpu, latches)
{
	start_counting();
	program(GL2C, 0, GL2C_CYCLE);
	run_load("spin", 1);
	EXPECT_EQ(0, read_at(GL2C, 0, 0));
	ask("set latches 0");
	run_load("spin", 1);
	EXPECT_EQ(2 * CLOCKS_PER_MS, read_at(GL2C, 0, 0));
}

static u64 second_counter_gains(void)
{
	u64 before;

	strobe();
	before = read_at(GL2C, 0, 1);
	run_load("spin", 1);
	strobe();
	return read_at(GL2C, 0, 1) - before;
}

TEST_F(gpu, counter_order)
{
	start_counting();
	program(GL2C, 1, GL2C_CYCLE);
	EXPECT_EQ(0, second_counter_gains());
	program(GL2C, 0, GL2C_REQ);
	EXPECT_EQ(0, second_counter_gains());
	program(GL2C, 1, GL2C_CYCLE);
	EXPECT_EQ(CLOCKS_PER_MS, second_counter_gains());
	program(GL2C, 0, 0x3ff);
	EXPECT_EQ(0, second_counter_gains());

	ask("set counter_order any");
	EXPECT_EQ(CLOCKS_PER_MS, second_counter_gains());
}

static bool counts(enum block block, u32 select)
{
	return count_of(block, select, "heavy", 1);
}

TEST_F(gpu, ungated)
{
	start_counting();
	ask("set gated 1");
	EXPECT_TRUE(counts(GRBM, GRBM_GUI_ACTIVE) && counts(SQ, SQ_BUSY_CYCLES) &&
		    counts(SQ, SQ_CYCLES));
	EXPECT_FALSE(counts(SQ, SQ_WAIT_INST) || counts(GL1C, GL1C_CYCLE));

	ask("set ungated most");
	EXPECT_TRUE(counts(SQ, SQ_WAIT_INST) && counts(GL1C, GL1C_CYCLE));
	EXPECT_FALSE(counts(GRBM, GRBM_COUNT) || counts(SQ, SQ_WAVE_CYCLES) ||
		     counts(TA, TA_BUSY) || counts(TCP, TCP_REQ) || counts(GL2C, GL2C_CYCLE));

	ask("set ungated cycles");
	EXPECT_TRUE(counts(GL2C, GL2C_CYCLE));
	EXPECT_FALSE(counts(GL2C, GL2C_REQ));
}

static bool clock_bit_sets(void)
{
	wr(MGCG_OVERRIDE, rd(MGCG_OVERRIDE) & ~PERFMON_CLOCK);
	start_counting();
	return rd(MGCG_OVERRIDE) & PERFMON_CLOCK;
}

TEST_F(gpu, clock_bit)
{
	EXPECT_TRUE(clock_bit_sets());
	ask("set clock_bit safe_mode");
	EXPECT_FALSE(clock_bit_sets());
	EXPECT_FALSE(counts(GL2C, GL2C_CYCLE));
	wr(RLC_SAFE_MODE, 3);
	EXPECT_TRUE(clock_bit_sets());

	ask("set clock_bit absent");
	EXPECT_FALSE(clock_bit_sets());
	EXPECT_TRUE(counts(GL2C, GL2C_CYCLE));
}

/* A bit for each of SPI, TA, TCP, GL2CC and GL1CC. */
static u32 busy_blocks(void)
{
	return (rd(GRBM_STATUS) >> 22 & 1) | (rd(GRBM_STATUS) >> 14 & 1) << 1 |
	       (rd(GRBM_STATUS2) >> 27 & 1) << 2 | (rd(GRBM_STATUS3) >> 15 & 3) << 3;
}

TEST_F(gpu, busy_bits)
{
	EXPECT_EQ(0, busy_blocks());
	ask("load spin");
	EXPECT_EQ(1, busy_blocks());
	ask("load stream");
	EXPECT_EQ(0x1f, busy_blocks());
	ask("set busy_bits 0");
	EXPECT_EQ(0, busy_blocks());
}

TEST_F(gpu, flickering_busy_bits)
{
	int set = 0;

	ask("set busy_bits flicker");
	ask("load stream");
	for (int i = 0; i < 14; i++)
		set += !!rd(GRBM_STATUS3);
	EXPECT_EQ(2, set);
}

TEST_F(gpu, idle_queue_and_idle_clock)
{
	ask("set idle_clock 0");
	pass_ms(1);
	EXPECT_EQ(0, true_count(GRBM, GRBM_COUNT, 0));

	ask("set idle_queue 1");
	pass_ms(2);
	EXPECT_TRUE(rd(GRBM_STATUS) & GUI_ACTIVE);
	EXPECT_EQ(0, busy_blocks());
	run_load("spin", 4);
	ask("set idle_queue 0");
	pass_ms(8);
	EXPECT_EQ(6 * CLOCKS_PER_MS, true_count(GRBM, GRBM_COUNT, 0));
	EXPECT_EQ(6 * CLOCKS_PER_MS, true_count(GRBM, GRBM_GUI_ACTIVE, 0));
	EXPECT_EQ(4 * CLOCKS_PER_MS, true_count(GL2C, GL2C_CYCLE, 0));
}

TEST_F(gpu, resting_cycles)
{
	ask("set resting_cycles 0");
	run_load("spin wgps=2", 1);
	EXPECT_EQ(0, ask("truth gl2c CYCLE"));
	EXPECT_EQ(CLOCKS_PER_MS, ask("truth sq CYCLES"));
	EXPECT_EQ(true_count(SQ, SQ_WAVES, 1), ask("truth sq WAVES"));
}

TEST_F(gpu, clock_mhz)
{
	pass_ms(1);
	ask("set clock_mhz 3500");
	run_load("spin", 1);
	EXPECT_EQ(3500000, true_count(GL2C, GL2C_CYCLE, 0));
	EXPECT_EQ(CLOCKS_PER_MS + 3500000, true_count(GRBM, GRBM_COUNT, 0));
}

TEST_F(gpu, select_deferred_to_a_reset)
{
	ask("set select_deferred reset");
	start_counting();
	program(GL2C, 0, GL2C_CYCLE);
	wr(CP_PERFMON_CNTL, 2);
	EXPECT_FALSE(counts(GL2C, GL2C_CYCLE));
	start_counting();
	EXPECT_TRUE(counts(GL2C, GL2C_CYCLE));
}

TEST_F(gpu, stalled_strobe)
{
	int polls = 0;

	if (!is_gfx12()) {
		EXPECT_STREQ("error stale_read: only gfx12 stalls the strobe",
			     ctl("set stale_read stalled"));
		return;
	}
	ask("set stale_read stalled");
	start_counting();
	program(SQ, 0, SQ_CYCLES);
	run_load("spin", 1);
	strobe();
	EXPECT_EQ(0, read_at(SQ, 0, 0) + read_at(SQ, 0, 0));

	wr(SQG_CTRL, 0x55 | BIT(19));
	wr(GRBM_GFX_INDEX, index_of(SQG, 1));
	while (polls < 10 && !(rd(SQG_CTRL) & BIT(19)))
		polls++;
	EXPECT_EQ(3, polls);
	EXPECT_EQ(CLOCKS_PER_MS, read_at(SQ, 2 * this_die->wgps, 0));
}

TEST_F(gpu, a_copy_moves_its_bytes_in_its_waves)
{
	run_load("copy mib=8 waves=4097", 3);
	/* A read makes two requests beyond its data. */
	EXPECT_EQ((8 << 20) + 2 * (is_gfx12() ? 256 : 128),
		  32 * ask("truth gl2c EA_RDREQ_DRAM_32B"));
	EXPECT_EQ(8 << 20, 32 * ask("truth gl2c EA_WRREQ_DRAM_32B"));
	EXPECT_EQ(4097, ask("truth sq WAVES"));
	EXPECT_EQ(4097, ask("truth sqg WAVES"));
}

TEST_F(gpu, worst_sets_the_others_and_back)
{
	ask("set worst 1");
	EXPECT_STREQ("ok 0", ctl("get index_readback"));
	EXPECT_STREQ(is_gfx12() ? "ok stalled" : "ok engine", ctl("get stale_read"));
	ask("set worst 0");
	EXPECT_EQ(is_gfx12(), ask("get index_readback"));
	EXPECT_STREQ("ok 0", ctl("get stale_read"));
}

TEST_HARNESS_MAIN
