// SPDX-License-Identifier: GPL-2.0
/* Whose work runs in which VMID, and what the masks in CTRL2 let through. */
#include "fixture.h"

#define ALICE		0x8001
#define BOB		0x8002
#define SQG_WAVES	(is_gfx12() ? 19 : 20)
#define SQC_LDS_BANK_CONFLICT (is_gfx12() ? 288 : 256)
#define TA_EVENT	20

FIXTURE_VARIANT_ADD(gpu, gfx11) { "rx7900xt" };
FIXTURE_VARIANT_ADD(gpu, gfx12) { "rx9070" };

/* As a ring does ahead of a job. */
static void grant(int vmid, u32 pasid)
{
	wr(IH_VMID_0_LUT + vmid, pasid);
}

static void set_mask(u32 ctrl2, u32 vmids)
{
	wr(ctrl2, vmids << 1 | 1);
}

static u64 cycles_in(u32 vmids)
{
	return ask("truth grbm GUI_ACTIVE vmids=%u", vmids);
}

static u64 cycles_of(u32 pasid)
{
	return ask("truth grbm GUI_ACTIVE pasid=%u", pasid);
}

/* What counter 0 gains from 1,000 waves in VMID 3 and, at the same time, 77 in VMID 9. */
static u64 count_of_two(enum block block, u32 select)
{
	ask("load copy mib=1 waves=77 ms=1 vmid=9");
	ask("load copy mib=1 waves=1000 ms=1 vmid=3");
	/* That load launches no wave, and outlasts the two. */
	return count_of(block, select, "dma", 10);
}

TEST_F(gpu, loads_share_the_gpus_time)
{
	grant(1, ALICE);
	grant(2, BOB);
	ask("load spin ms=10 pasid=%u", ALICE);
	ask("load spin ms=30 pasid=%u", BOB);
	pass_ms(19);
	EXPECT_EQ(1, ask("get busy pasid=%u", ALICE));
	EXPECT_EQ(19 * CLOCKS_PER_MS / 2, cycles_of(BOB));
	pass_ms(2);
	EXPECT_EQ(0, ask("get busy pasid=%u", ALICE));
	EXPECT_EQ(11 * CLOCKS_PER_MS, cycles_of(BOB));
	pass_ms(100);
	EXPECT_EQ(10 * CLOCKS_PER_MS, cycles_in(BIT(1)));
	EXPECT_EQ(30 * CLOCKS_PER_MS, cycles_in(BIT(2)));
	EXPECT_EQ(40 * CLOCKS_PER_MS, ask("truth grbm GUI_ACTIVE"));
	EXPECT_EQ(121 * CLOCKS_PER_MS, ask("truth grbm COUNT"));
}

TEST_F(gpu, a_load_replaces_and_stop_ends_only_its_owners)
{
	ask("load spin ms=100");
	ask("load spin ms=100 vmid=5");
	ask("load spin ms=1 vmid=5");
	pass_ms(10);
	EXPECT_EQ(CLOCKS_PER_MS, cycles_in(BIT(5)));
	ask("load spin ms=100 vmid=5");
	ask("stop vmid=0");
	pass_ms(10);
	EXPECT_EQ(9 * CLOCKS_PER_MS, cycles_in(BIT(0)));
	EXPECT_EQ(1, ask("get busy"));
	ask("stop");
	EXPECT_EQ(0, ask("get busy vmid=5"));
}

TEST_F(gpu, a_process_works_only_while_it_has_a_vmid)
{
	ask("load copy mib=1 waves=999 ms=10 pasid=%u", ALICE);
	pass_ms(50);
	EXPECT_EQ(0, rd(GRBM_STATUS) & BIT(31));
	grant(7, ALICE);
	pass_ms(3);
	grant(7, BOB);
	pass_ms(50);
	EXPECT_EQ(1, ask("get busy pasid=%u", ALICE));
	grant(2, ALICE);
	pass_ms(50);

	EXPECT_EQ(3 * CLOCKS_PER_MS, cycles_in(BIT(7)));
	EXPECT_EQ(7 * CLOCKS_PER_MS, cycles_in(BIT(2)));
	EXPECT_EQ(999, ask("truth sq WAVES pasid=%u", ALICE));
	EXPECT_EQ(0, cycles_of(BOB));
	EXPECT_EQ(BOB, rd(IH_VMID_0_LUT + 7));
	EXPECT_EQ(1, ask("get lut_reads"));
	EXPECT_EQ(3, ask("get vmid_moves"));
}

TEST_F(gpu, work_follows_the_latest_of_two_entries)
{
	grant(6, ALICE);
	grant(4, ALICE);
	run_load("spin pasid=0x8001", 1);
	EXPECT_EQ(BIT(4) | BIT(6), ask("get vmids %u", ALICE));
	EXPECT_EQ(CLOCKS_PER_MS, cycles_in(BIT(4)));
}

TEST_F(gpu, sleep_takes_every_vmid_away)
{
	grant(1, ALICE);
	ask("mes map %u", BOB);
	set_power_state(3);
	set_power_state(0);
	EXPECT_EQ(0, ask("get vmids %u", ALICE) | ask("get vmids %u", BOB));
	run_load("spin pasid=0x8001", 1);
	run_load("spin pasid=0x8002", 1);
	EXPECT_EQ(0, cycles_in(0xfffe));
}

TEST_F(gpu, each_mask_picks_its_vmids_waves)
{
	start_counting();
	EXPECT_EQ(1077, count_of_two(SQ, SQ_WAVES));
	set_mask(SQ_CTRL2, 0xff00);
	EXPECT_EQ(77, count_of_two(SQ, SQ_WAVES));
	EXPECT_EQ(1077, count_of_two(SQG, SQG_WAVES));
	set_mask(SQG_CTRL2, BIT(3));
	EXPECT_EQ(1000, count_of_two(SQG, SQG_WAVES));
	set_mask(SQ_CTRL2, 0xffff & ~BIT(3) & ~BIT(9));
	EXPECT_EQ(0, count_of_two(SQ, SQ_WAVES));
}

TEST_F(gpu, each_mask_can_be_ignored)
{
	start_counting();
	set_mask(SQ_CTRL2, 0);
	set_mask(SQG_CTRL2, 0);
	ask("set sqg_mask ignored");
	EXPECT_EQ(0, count_of_two(SQ, SQ_WAVES));
	EXPECT_EQ(1077, count_of_two(SQG, SQG_WAVES));
	ask("set sqg_mask honoured");
	ask("set sq_mask ignored");
	EXPECT_EQ(1077, count_of_two(SQ, SQ_WAVES));
	EXPECT_EQ(0, count_of_two(SQG, SQG_WAVES));
}

TEST_F(gpu, mask_reach)
{
	start_counting();
	set_mask(SQ_CTRL2, BIT(1));
	EXPECT_NE(0, count_of(TA, TA_EVENT, "mixed", 1));
	ask("set mask_reach %llu", BIT(TA) | BIT(GRBM));
	EXPECT_EQ(0, count_of(TA, TA_EVENT, "mixed", 1));
	EXPECT_NE(0, count_of(TA, TA_EVENT, "mixed vmid=1", 1));
	EXPECT_NE(0, count_of(GL2C, GL2C_REQ, "mixed", 1));
	EXPECT_EQ(CLOCKS_PER_MS, count_of(GRBM, GRBM_GUI_ACTIVE, "mixed", 1));
}

TEST_F(gpu, mask_cycles)
{
	const u32 shared[] = { SQ_CYCLES, SQ_BUSY_CYCLES, SQC_LDS_BANK_CONFLICT };

	start_counting();
	set_mask(SQ_CTRL2, 0);
	for (int gated = 0; gated < 2; gated++) {
		ask("set mask_cycles %d", gated);
		for (size_t i = 0; i < ARRAY_SIZE(shared); i++)
			EXPECT_EQ(gated, !count_of(SQ, shared[i], "mixed", 1));
		EXPECT_EQ(0, count_of(SQ, SQ_WAVE_CYCLES, "mixed", 1));
	}
}

TEST_F(gpu, a_mask_that_acts_at_launch_spares_the_resident_waves)
{
	u64 launched, cycles;

	ask("set mask_lag_us 2000");
	start_counting();
	program(SQ, 0, SQ_WAVES);
	program(SQ, 1, SQ_WAVE_CYCLES);
	ask("load mixed ms=100");
	pass_ms(5);
	set_mask(SQ_CTRL2, 0);
	launched = ask("truth sq WAVES");
	pass_ms(2);
	cycles = ask("truth sq WAVE_CYCLES");
	pass_ms(20);
	strobe();
	EXPECT_EQ(launched, read_sum(SQ, 0));
	EXPECT_EQ(cycles, read_sum(SQ, 1));
}

TEST_F(gpu, a_mask_follows_the_vmid_and_not_the_process)
{
	start_counting();
	set_mask(SQ_CTRL2, BIT(1));
	program(SQ, 0, SQ_WAVE_CYCLES);
	ask("load mixed ms=100 pasid=%u", ALICE);
	ask("load mixed ms=100 pasid=%u", BOB);
	for (int turn = 0; turn < 5; turn++) {
		grant(1 + turn % 2, ALICE);
		grant(2 - turn % 2, BOB);
		pass_ms(3);
	}
	strobe();
	EXPECT_EQ(ask("truth sq WAVE_CYCLES vmids=2"), read_sum(SQ, 0));
	EXPECT_NE(0, read_sum(SQ, 0));
}

TEST_F(gpu, only_the_load_that_opted_in_passes_a_closed_window)
{
	start_counting();
	ask("set sq_window opt_in");
	ask("load copy mib=1 waves=77 ms=1 vmid=9 opt_in=1");
	EXPECT_EQ(77, count_of(SQ, SQ_WAVES, "copy mib=1 waves=1000", 4));
}

TEST_F(gpu, mes_keeps_or_rotates)
{
	ask("mes map %u", ALICE);
	run_load("spin pasid=0x8001", 30);
	EXPECT_EQ(30 * CLOCKS_PER_MS, cycles_in(BIT(8)));
	ask("set mes_vmids rotate");
	run_load("spin pasid=0x8001", 25);
	EXPECT_EQ(10 * CLOCKS_PER_MS, cycles_in(BIT(9)));
	EXPECT_EQ(5 * CLOCKS_PER_MS, cycles_in(BIT(10)));
	EXPECT_EQ(0x700, ask("get vmids %u", ALICE));
	ask("set mes_clears 1");
	pass_ms(10);
	EXPECT_EQ(0x800, ask("get vmids %u", ALICE));
}

TEST_F(gpu, an_entry_outlasts_its_process_unless_mes_clears_it)
{
	for (int clears = 0; clears < 2; clears++) {
		ask("set mes_clears %d", clears);
		ask("mes map %u", ALICE);
		ask("mes unmap %u", ALICE);
		EXPECT_EQ(clears ? 0 : ALICE, rd(IH_VMID_0_LUT + 8));
		run_load("spin pasid=0x8001", 1);
		EXPECT_EQ(0, cycles_of(ALICE));
		ask("stop");
	}
}

TEST_F(gpu, more_than_eight_processes_take_turns_in_mes)
{
	for (u32 pasid = 1; pasid <= 11; pasid++) {
		ask("mes map %u", pasid);
		ask("load spin ms=100000 pasid=%u", pasid);
	}
	pass_ms(1100);
	for (u32 pasid = 1; pasid <= 11; pasid++) {
		EXPECT_GT(cycles_of(pasid), 90 * CLOCKS_PER_MS);
		EXPECT_LT(cycles_of(pasid), 110 * CLOCKS_PER_MS);
	}
	EXPECT_EQ(1100 * CLOCKS_PER_MS, cycles_in(0xff00));
}

TEST_F(gpu, a_swap_between_two_reads)
{
	ask("mes map %u", ALICE);
	ask("mes map %u", BOB);
	ask("set vmid_swap 2");
	EXPECT_EQ(BOB, rd(IH_VMID_0_LUT + 9));
	EXPECT_EQ(ALICE, rd(IH_VMID_0_LUT + 9));
	EXPECT_EQ(ALICE, rd(IH_VMID_0_LUT + 9));
	run_load("spin pasid=0x8002", 1);
	EXPECT_EQ(CLOCKS_PER_MS, cycles_in(BIT(10)));
}

TEST_HARNESS_MAIN
