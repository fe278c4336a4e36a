// SPDX-License-Identifier: GPL-2.0
/* What sets some blocks apart: their work, their windows and their ways of being controlled. */
#include "fixture.h"

#define PLAIN		4
#define CB_BUSY		1
#define SX_CLOCK	3
#define SDMA_CYCLE	0
#define GL1A_BUSY	0
#define GL1A_CYCLE	(is_gfx12() ? 21 : 23)
#define CFG_BLOCK	GCMC_VM_L2
#define CFG_CONTROL	(blocks[CFG_BLOCK].control)
#define CFG_LOW		(blocks[CFG_BLOCK].low[0])

FIXTURE_VARIANT_ADD(gpu, gfx11) { "navi31" };
FIXTURE_VARIANT_ADD(gpu, gfx12) { "navi48" };

static bool is_graphics(enum block block)
{
	return block >= CB && block <= GDS;
}

static u32 plain(enum block block)
{
	return block < BLOCKS ? 25 : PLAIN + 1;
}

/* Only counter 0 starts near 2^32, so no other register can pass for its high half. */
TEST_F(gpu, every_block_carries_into_its_high_half)
{
	start_counting();
	ask("set select_clears 1");
	for_each_block(block) {
		u64 before = true_count(block, plain(block), 0);

		ask("set preset 0xffffffff");
		start_block(block);
		program(block, 0, plain(block));
		run_load("mixed", 1);
		strobe();
		EXPECT_EQ((block == SQ ? 0 : BIT(32)) - 1 +
			  true_count(block, plain(block), 0) - before, read_at(block, 0, 0))
			TH_LOG("%s", blocks[block].name);
	}
}

TEST_F(gpu, reset_values)
{
	static const int two_fields[ALL_BLOCKS][2] = {
		[TD] = { 1, 1 }, [GL1A] = { 1, 4 }, [CPC ... CPG] = { 1, 1 },
		[GCEA_SE ... GCEA_CPWD] = { 0, 1 }, [GL1XA ... GL1XC] = { 0, 4 },
		[CHA ... CHCG] = { 1, 4 }, [GCR] = { 1, 2 }, [SDMA] = { 2, 2 }, [CB] = { 1, 1 },
		[DB] = { 2, 4 }, [PA_SU] = { 4, 4 }, [PA_SC] = { 1, 1 }, [SX] = { 2, 4 },
		[GE1 ... GDS] = { 4, 4 }, [GCVML2] = { 2, 2 },
	};

	for (int block = TD; block < ALL_BLOCKS; block = next_block(block)) {
		bool zero = blocks[block].control || block == GRBM_SE || block == GRBMH;

		for (int n = 0; n < counters(block); n++) {
			EXPECT_EQ(zero ? 0 : n < two_fields[block][is_gfx12()] ? 0xfffff : 0x3ff,
				  rd(select_reg(block, n)))
				TH_LOG("%s %d", blocks[block].name, n);
		}
		if (blocks[block].control)
			EXPECT_EQ(is_cfg(block) ? STOP_ON_SATURATE : 0, rd(blocks[block].control));
	}
}

TEST_F(gpu, each_load_works_its_own_blocks)
{
	static const char *const loads[] = { "stream", "copy", "spin", "draw", "dma", "mixed" };

	start_counting();
	for (size_t i = 0; i < ARRAY_SIZE(loads); i++) {
		for (int block = CB; block <= GDS; block = next_block(block))
			EXPECT_EQ(i == 3 || i == 5, !!count_of(block, PLAIN, loads[i], 1));
		EXPECT_EQ(i >= 4, !!count_of(SDMA, PLAIN, loads[i], 1));
		EXPECT_EQ(i != 2 && i != 4, !!count_of(TD, PLAIN, loads[i], 1));
		EXPECT_EQ(i != 2, !!count_of(CHC, PLAIN, loads[i], 1));
		EXPECT_EQ(i != 4, !!count_of(GRBM, GRBM_GUI_ACTIVE, loads[i], 1));
	}
}

TEST_F(gpu, busy_bits_follow_the_work)
{
	/* GRBM_STATUS without the bits of an idle GPU, GRBM_STATUS2 and GRBM_STATUS3. */
	const struct {
		const char *load;
		u32 status[3];
	} cases[] = {
		{ "spin", { 0xa0400000, 0x30000000, 0 } },
		{ "stream", { 0xa0404000, 0x38018000, is_gfx12() ? 0xc001c000 : 0xe001c000 } },
		{ "dma", { 0, 0x00218000, is_gfx12() ? 0x8000c000 : 0xa000c000 } },
		{ "draw", { is_gfx12() ? 0xe7714000 : 0xe771c000, 0x78018000,
			    is_gfx12() ? 0xcc01c000 : 0xe401e000 } },
	};
	u32 idle = rd(GRBM_STATUS);

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		ask("load %s", cases[i].load);
		EXPECT_EQ(cases[i].status[0], rd(GRBM_STATUS) ^ idle);
		EXPECT_EQ(cases[i].status[1], rd(GRBM_STATUS2));
		EXPECT_EQ(cases[i].status[2], rd(GRBM_STATUS3));
	}
	ask("stop");
	EXPECT_EQ(0, (rd(GRBM_STATUS) ^ idle) | rd(GRBM_STATUS2) | rd(GRBM_STATUS3));
}

TEST_F(gpu, ports_carry_what_their_gl2cs_do)
{
	u64 read, written;

	run_load("copy mib=16 instances=0x6", 1);
	read = ask("truth gl2c EA_RDREQ_DRAM_32B 2");
	written = ask("truth gl2c EA_WRREQ_DRAM_32B 2");
	ASSERT_NE(0, written);
	EXPECT_EQ(is_gfx12() ? read : read + written,
		  is_gfx12() ? true_count(GCEA_SE, 3, 2) : true_count(GCEA, 55, 2));
	EXPECT_EQ(0, true_count(is_gfx12() ? GCEA_SE : GCEA, 5, 0));
}

TEST_F(gpu, graphics_window)
{
	start_counting();
	wr(SQ_CTRL2, 0x1fffe);
	EXPECT_EQ(0, count_of(CB, PLAIN, "draw", 1));
	ask("set graphics_window always");
	EXPECT_NE(0, count_of(CB, PLAIN, "draw", 1));
	wr(SQ_CTRL2, 0x1ffff);

	ask("set graphics_window busy_only");
	EXPECT_NE(0, count_of(CB, CB_BUSY, "draw", 1));
	EXPECT_NE(0, count_of(SX, SX_CLOCK, "draw", 1));
	for_each_block(block)
		EXPECT_EQ(!is_graphics(block), !!count_of(block, plain(block), "mixed", 1));

	ask("set graphics_window opt_in");
	EXPECT_EQ(0, count_of(CB, CB_BUSY, "draw", 1));
	EXPECT_EQ(0, count_of(SX, SX_CLOCK, "draw", 1));
	EXPECT_NE(0, count_of(CB, PLAIN, "draw opt_in=1", 1));

	ask("set graphics_window no_latch");
	EXPECT_EQ(0, count_of(CB, PLAIN, "draw opt_in=1", 1));
	EXPECT_NE(0, count_of(TD, PLAIN, "draw", 1));
}

TEST_F(gpu, memory_window)
{
	const u64 windowed = BIT(TD) | BIT(GL1A) | BIT(UTCL1) | BIT(GCEA_SE) | BIT(GCEA_CPWD) |
			     (BIT(GCR + 1) - BIT(GL1XA)) | BIT(GCVML2);

	start_counting();
	ask("set memory_window busy_only");
	EXPECT_NE(0, count_of(GL1A, GL1A_BUSY, "mixed", 1));
	for_each_block(block)
		EXPECT_EQ(!(windowed & BIT(block)), !!count_of(block, plain(block), "mixed", 1));

	ask("set memory_window opt_in");
	EXPECT_EQ(0, count_of(GL1A, GL1A_BUSY, "mixed", 1));
	EXPECT_NE(0, count_of(GL1A, GL1A_CYCLE, "mixed", 1));
	EXPECT_NE(0, count_of(GL1A, PLAIN, "mixed opt_in=1", 1));

	ask("set memory_window always");
	wr(SQ_CTRL2, 0x1fffe);
	EXPECT_NE(0, count_of(GL1A, PLAIN, "mixed", 1));
}

TEST_F(gpu, only_rpb_counts_without_the_perfmon_clock)
{
	start_counting();
	ask("set gated 1");
	for_each_block(block)
		EXPECT_EQ(block == RPB, !!count_of(block, plain(block), "mixed", 1));
	ask("set gated 0");
	ask("set gated_blocks %#llx", BIT(RPB) | BIT(GE2_SE));
	for_each_block(block)
		EXPECT_EQ(block != RPB && block != GE2_SE,
			  !!count_of(block, plain(block), "mixed", 1));
}

TEST_F(gpu, cb_sticks)
{
	start_counting();
	ASSERT_NE(0, count_of(CB, PLAIN, "draw", 1));
	ask("foreign perfcounter_stop");
	EXPECT_EQ(is_gfx12(), !!count_of(CB, PLAIN, "draw", 1));
	EXPECT_EQ(is_gfx12(), !!read_sum(CB, 0));
	EXPECT_NE(0, count_of(DB, PLAIN, "draw", 1));
	start_counting();
	EXPECT_EQ(is_gfx12(), !!count_of(CB, PLAIN, "draw", 1));

	ask("set cb_sticks until_reset");
	ask("foreign perfcounter_stop");
	EXPECT_EQ(0, count_of(CB, PLAIN, "draw", 1));
	start_counting();
	EXPECT_NE(0, count_of(CB, PLAIN, "draw", 1));
}

TEST_F(gpu, compute_pipe)
{
	start_counting();
	ask("set compute_pipe 2");
	EXPECT_EQ(0, count_of(SPI, SPI_CSN_WAVE, "spin", 1));
	EXPECT_NE(0, true_count(SPI, SPI_CSN_WAVE, 0));
	EXPECT_NE(0, count_of(SPI, SPI_VGPR_SIMD_FULL_CSN, "spin", 1));
}

TEST_F(gpu, gcvml2_totals)
{
	start_counting();
	ask("set gcvml2_totals 0");
	EXPECT_EQ(0, count_of(GCVML2, PLAIN, "mixed", 1));
	EXPECT_NE(0, count_of(GCMC_VM_L2, PLAIN, "mixed", 1));
}

TEST_F(gpu, sdma_gating)
{
	start_counting();
	EXPECT_EQ(2 * CLOCKS_PER_MS, count_of(SDMA, SDMA_CYCLE, "stream", 1));
	ask("set sdma_gating 1");
	EXPECT_EQ(0, count_of(SDMA, SDMA_CYCLE, "stream", 1));
	EXPECT_EQ(2 * CLOCKS_PER_MS, count_of(SDMA, SDMA_CYCLE, "dma", 1));
}

static u64 rlc_count(u32 control)
{
	wr(blocks[RLC].control, 0);
	start_counting();
	program(RLC, 0, PLAIN);
	wr(blocks[RLC].control, control);
	run_load("mixed", 1);
	strobe();
	wr(blocks[RLC].control, control ? 0x400 | control : 0);
	return rd(blocks[RLC].low[0]);
}

TEST_F(gpu, rlc_control)
{
	EXPECT_EQ(is_gfx12(), !!rlc_count(0));
	ask("set rlc_control own");
	EXPECT_EQ(0, rlc_count(2));
	EXPECT_NE(0, rlc_count(1));
	ask("set rlc_control cp");
	EXPECT_NE(0, rlc_count(2));
}

TEST(gcea_se_index)
{
	open_chip("navi48");
	start_counting();
	ask("set gcea_se_index engine");
	count_of(GCEA_SE, PLAIN, "mixed", 1);
	EXPECT_EQ(true_count(GCEA_SE, PLAIN, 7), read_at(GCEA_SE, 7, 0));
	EXPECT_EQ(0, read_at(GCEA_SE, 8, 0));
	wr(GRBM_GFX_INDEX, 0x20020003);
	EXPECT_EQ(true_count(GCEA_SE, PLAIN, 19), rd(blocks[GCEA_SE].low[0]));
	EXPECT_EQ(0, ask("violations"));
}

TEST_F(gpu, harvest_switches_take_effect_at_a_bind)
{
	ask("set arrays_fused 0xd");
	ask("set backends_fused 0x204");
	ask("set sdma_engines 1");
	discovery_dword(0);
	EXPECT_EQ(LOW_BITS(positions(CB)) & ~0x2f7, ask("get instances cb"));
	EXPECT_EQ(LOW_BITS(positions(PA_SC)) & ~0xf3, ask("get instances pa_sc"));
	EXPECT_EQ(LOW_BITS(positions(PC)) & ~0x2, ask("get instances pc"));
	EXPECT_EQ(LOW_BITS(positions(PC)) & ~0x2,
		  ask("get instances %s", is_gfx12() ? "grbmh" : "grbm_se"));
	EXPECT_EQ(1, ask("get instances sdma"));
	rd(select_reg(SDMA, 0) + 12);
	EXPECT_NE(NULL, strstr(ctl("violations"), "read of an absent sdma instance"));

	wr(GRBM_GFX_INDEX, 0x60020000);
	EXPECT_EQ(is_gfx12() ? 0x2 : 0x204, (rd(0x263d) | rd(0xfb94)) >> 4);
}

static void start_cfg(void)
{
	start_counting();
	program(CFG_BLOCK, 0, PLAIN);
	program(CFG_BLOCK, 1, PLAIN + 1);
	start_block(CFG_BLOCK);
}

TEST_F(gpu, cfg_counters_have_their_own_enable_and_clear)
{
	u64 once;

	start_cfg();
	wr(CP_PERFMON_CNTL, 0);
	run_load("mixed", 1);
	wr(CP_PERFMON_CNTL, 0);
	once = read_at(CFG_BLOCK, 0, 0);
	EXPECT_EQ(true_count(CFG_BLOCK, PLAIN, 0), once);

	wr(CFG_CONTROL, 0);
	run_load("mixed", 1);
	EXPECT_EQ(once, read_at(CFG_BLOCK, 0, 0));

	wr(select_reg(CFG_BLOCK, 1), PLAIN + 1 + CFG_CLEAR);
	run_load("mixed", 1);
	EXPECT_EQ(2 * once, read_at(CFG_BLOCK, 0, 0));
	EXPECT_EQ(0, read_at(CFG_BLOCK, 0, 1));

	wr(CFG_CONTROL, CLEAR_ALL);
	EXPECT_EQ(0, read_at(CFG_BLOCK, 0, 0));
}

TEST_F(gpu, cfg_counters_have_48_bits_and_may_stop_when_one_is_full)
{
	u64 other;

	ask("set preset %#llx", LOW_BITS(48));
	start_cfg();
	run_load("mixed", 1);
	EXPECT_EQ(true_count(CFG_BLOCK, PLAIN, 0) - 1, read_at(CFG_BLOCK, 0, 0));

	wr(CFG_CONTROL, ENABLE_ANY | CLEAR_ALL | STOP_ON_SATURATE);
	ask("set preset 0");
	program(CFG_BLOCK, 1, PLAIN + 1 + CFG_CLEAR);
	run_load("mixed", 1);
	EXPECT_EQ(LOW_BITS(48), read_at(CFG_BLOCK, 0, 0));
	other = read_at(CFG_BLOCK, 0, 1);
	run_load("mixed", 1);
	EXPECT_EQ(other, read_at(CFG_BLOCK, 0, 1));
}

TEST_F(gpu, cfg_compare)
{
	u64 state = ask("get state");

	wr(CFG_LOW + 1, 0x12340000);
	EXPECT_EQ(0x12340000, rd(CFG_LOW + 1));
	EXPECT_NE(state, ask("get state"));
	ask("set cfg_compare 0x8000");
	EXPECT_EQ(0x92340000, rd(CFG_LOW + 1));
}

TEST_F(gpu, cfg_running_read)
{
	u64 total;

	start_cfg();
	ask("load mixed ms=10");
	pass_ms(1);
	total = true_count(CFG_BLOCK, PLAIN, 0);
	EXPECT_EQ(total, rd(CFG_LOW));
	ask("set cfg_running_read frozen");
	EXPECT_EQ(0, rd(CFG_LOW));
	EXPECT_EQ(total, read_at(CFG_BLOCK, 0, 0));
	ask("set cfg_running_read torn");
	EXPECT_NE(total, rd(CFG_LOW));
	EXPECT_EQ(total, read_at(CFG_BLOCK, 0, 0));
}

TEST_F(gpu, another_profiler_uses_every_block)
{
	start_counting();
	ask("foreign start");
	run_load("mixed", 1);
	strobe();
	for_each_block(block) {
		EXPECT_NE(0, read_at(block, 0, counters(block) - 1))
			TH_LOG("%s", blocks[block].name);
	}
	ask("foreign reset");
	strobe();
	for_each_block(block)
		EXPECT_EQ(0, read_at(block, 0, counters(block) - 1));
	ask("foreign stop");
	EXPECT_EQ(0, rd(CFG_CONTROL) | rd(blocks[RLC].control));
}

TEST_F(gpu, accesses_are_counted_by_block)
{
	for_each_block(block) {
		EXPECT_EQ(0, ask("get accesses %s", blocks[block].name));
		rd(select_reg(block, 0));
		if (blocks[block].control)
			wr(blocks[block].control, 0);
		EXPECT_EQ(1 + !!blocks[block].control, ask("get accesses %s", blocks[block].name));
	}
}

TEST_HARNESS_MAIN
