// SPDX-License-Identifier: GPL-2.0
/* What SQ_IND_DATA shows. The numbers are from gc_11_0_0_*.h and gc_12_0_0_*.h. */
#include "fixture.h"

#define DEBUG_STS_LOCAL	0x008
#define ACTIVE		0x00a
#define VALID_AND_IDLE	0x00b
#define STATUS		0x102
#define IB_STS		0x107
#define PC_LO		(is_gfx12() ? 0x140 : 0x108)
#define PC_HI		(PC_LO + 1)
#define HW_ID1		0x117
#define HW_ID2		0x118
#define IB_STS2		0x11c

#define VALID		0x10000
#define SENTINEL	0xbebebeef
#define FOR_EVER	"ms=3600000"
#define VISITS		4000

FIXTURE_VARIANT_ADD(gpu, gfx11) { "rx7900xt" };
FIXTURE_VARIANT_ADD(gpu, gfx1151) { "strix-halo" };
FIXTURE_VARIANT_ADD(gpu, gfx12) { "rx9070" };

static u32 slot_now;

/* As gfx_v11_0_select_se_sh() and wave_read_ind() do. */
static void visit(int wgp, int simd, int slot)
{
	wr(GRBM_GFX_INDEX, index_of(SQ, wgp) + simd);
	slot_now = slot;
}

static u32 ind(u32 index)
{
	wr(SQ_IND_INDEX, index << 16 | slot_now);
	return rd(SQ_IND_DATA);
}

static u64 pc(void)
{
	u64 low = ind(PC_LO);

	return low | (u64)ind(PC_HI) << 32;
}

static u32 vmid(void)
{
	return ind(HW_ID2) >> 24 & 0xf;
}

static void run(int in_vmid, const char *waves)
{
	ask("waves vmid=%d %s", in_vmid, waves);
	ask("load spin " FOR_EVER " vmid=%d", in_vmid);
}

/* Count the waves of each VMID. Returns the number of slots. */
static int scan(int waves[16])
{
	int slots = 0;

	memset(waves, 0, 16 * sizeof(*waves));
	ask("set wave_answers always");
	for (int wgp = 0; wgp < positions(SQ); wgp++) {
		for (int slot = 0; slot < 64 && present(SQ, wgp); slot++, slots++) {
			visit(wgp, slot / 16, slot % 16);
			if (ind(STATUS) & VALID)
				waves[vmid()]++;
		}
	}
	wr(GRBM_GFX_INDEX, BROADCAST);
	return slots;
}

/* In how many of VISITS visits to the first slot does the register give the sentinel? */
static int silences(u32 index)
{
	int count = 0;

	for (int i = 0; i < VISITS; i++) {
		visit(0, 0, 0);
		count += ind(index) == SENTINEL;
	}
	return count;
}

static bool near(u64 count, int percent)
{
	return 100 * count > (percent - 2U) * VISITS && 100 * count < (percent + 2U) * VISITS;
}

TEST_F(gpu, a_scan_finds_the_shares_and_the_truth)
{
	int waves[16], slots;

	run(3, "slots=10");
	run(12, "slots=55");
	slots = scan(waves);
	EXPECT_EQ(slots, ask("get slots"));
	EXPECT_EQ(slots * 10 / 100, waves[3]);
	EXPECT_EQ(slots * 65 / 100, waves[3] + waves[12]);
	pass_ms(7);
	EXPECT_EQ(7000000ULL * waves[12], ask("resident vmid=12"));
	ask("stop vmid=3");
	pass_ms(1);
	EXPECT_EQ(7000000ULL * waves[3], ask("resident vmid=3"));
	EXPECT_EQ(ask("resident vmid=3") + ask("resident vmid=12"), ask("resident"));
}

TEST_F(gpu, shares_that_do_not_fit_shrink)
{
	int waves[16], slots;

	run(1, "slots=100");
	run(2, "slots=100");
	slots = scan(waves);
	EXPECT_EQ(slots / 2, waves[1]);
	EXPECT_EQ(slots / 2, waves[2]);
}

TEST_F(gpu, only_running_shaders_have_waves)
{
	int waves[16];

	ask("load dma vmid=1");
	ask("load spin vmid=2 wgps=1 ms=1");
	scan(waves);
	EXPECT_EQ(0, waves[1]);
	EXPECT_EQ(16, waves[2]);
	pass_ms(10);
	scan(waves);
	EXPECT_EQ(0, waves[2]);
	EXPECT_EQ(16 * 2000000, ask("resident"));
}

TEST_F(gpu, a_wave_says_where_and_whose_it_is)
{
	int last = positions(SQ) - 1;

	while (!present(SQ, last))
		last--;
	ask("set wave_answers always");
	wr(IH_VMID_0_LUT + 5, 0x8001);
	ask("waves pasid=0x8001 slots=100 0xffff12345678");
	ask("load spin pasid=0x8001");
	visit(last, 2, 13);
	EXPECT_EQ(0xffff12345678, pc());
	EXPECT_EQ(5, vmid());
	EXPECT_EQ(last / this_die->wgps / 2 << 18 | last / this_die->wgps % 2 << 16 |
		  last % this_die->wgps << 10 | 2 << 8 | 13, ind(HW_ID1));
	/* The other generation's PC. */
	EXPECT_EQ(0, ind(is_gfx12() ? 0x108 : 0x140));

	wr(SQ_IND_INDEX, PC_LO << 16 | BIT(11) | 13);
	EXPECT_EQ(0x12345678, rd(SQ_IND_DATA));
	EXPECT_EQ(0xffff, rd(SQ_IND_DATA));
	wr(IH_VMID_0_LUT + 6, 0x8001);
	EXPECT_EQ(6, vmid());
	ask("set wave_pc ahead");
	visit(last, 2, 13);
	EXPECT_EQ(0xffff12345678 + 64, pc());
}

TEST_F(gpu, pcs_come_by_weight)
{
	int hot = 0;

	ask("set wave_answers always");
	run(0, "slots=100 0x100:6 0x200");
	ask("waves vmid=0 0x300:3");
	for (int i = 0; i < VISITS; i++) {
		u64 first;

		visit(0, 0, 0);
		first = pc();
		ASSERT_EQ(first, pc());
		hot += first == 0x300;
	}
	EXPECT_TRUE(near(hot, 30));
	pass_ms(1);
	EXPECT_EQ(ask("resident") * 6 / 10, ask("resident vmid=0 0x100"));
	EXPECT_EQ(0, ask("resident 0x400"));
}

TEST_F(gpu, what_a_wave_waits_for)
{
	static const struct {
		const char *wait;
		u32 gfx11, gfx12;	/* the field of IB_STS */
	} waits[] = {
		{ "load", 0xfc00, 0x7e00 }, { "store", 0xfc000000, 0x3f000000 },
		{ "lds", 0x3f0, 0x1f8 }, { "export", 0x7, 0x7 }, { "sample", 0xfc00, 0x1f8000 },
		{ "scalar", 0x3f0, 0 }, { "none" }, { "barrier" }, { "trap" },
	};

	ask("set wave_answers always");
	for (size_t i = 0; i < ARRAY_SIZE(waits); i++) {
		u32 field = is_gfx12() ? waits[i].gfx12 : waits[i].gfx11;
		const char *wait = waits[i].wait;

		run(0, format("slots=100 4:1:%s", wait));
		visit(0, 0, 0);
		EXPECT_EQ(field & -field, ind(IB_STS));
		EXPECT_EQ(is_gfx12() && !strcmp(wait, "scalar"), ind(IB_STS2) & 0x1f);
		EXPECT_EQ(!is_gfx12() && !strcmp(wait, "barrier"), ind(STATUS) >> 12 & 1);
		EXPECT_EQ(!strcmp(wait, "trap"), ind(STATUS) >> 5 & 1);
	}
}

TEST_F(gpu, one_wave_in_five_does_not_answer_in_full)
{
	int spoilt = 0;

	run(0, "slots=100");
	for (int i = 0; i < VISITS; i++) {
		visit(0, 0, 0);
		spoilt += ind(STATUS) == SENTINEL || ind(HW_ID2) == SENTINEL || pc() != 0x1000;
	}
	EXPECT_TRUE(near(spoilt, 20));
	EXPECT_TRUE(near(silences(STATUS), 5));
	EXPECT_TRUE(near(silences(HW_ID2), 5));
	EXPECT_TRUE(near(silences(PC_HI), 5));
}

TEST_F(gpu, wave_answers_and_wave_silence)
{
	run(0, "slots=100 4:3:load 8:1:none");
	ask("set wave_silence pc");
	ask("set wave_answers stalled");
	EXPECT_TRUE(near(silences(PC_LO), 25));
	ask("set wave_answers never");
	EXPECT_EQ(VISITS, silences(PC_LO));
	EXPECT_EQ(0, silences(HW_ID2));
	ask("set wave_silence ids");
	EXPECT_EQ(VISITS, silences(HW_ID2));
	EXPECT_EQ(0, silences(STATUS));
	ask("set wave_silence all");
	EXPECT_EQ(VISITS, silences(STATUS));
}

TEST_F(gpu, empty_slots)
{
	ask("set wave_answers always");
	run(9, "slots=50 0xabc0");
	visit(0, 0, 0);
	EXPECT_EQ(0xabc0, pc());
	visit(0, 0, 15);
	EXPECT_EQ(0, ind(STATUS) | ind(HW_ID2) | pc());
	ask("set empty_slots sentinel");
	EXPECT_EQ(SENTINEL, ind(STATUS));
	ask("set empty_slots stale");
	EXPECT_EQ(0, ind(STATUS) & VALID);
	EXPECT_EQ(9, vmid());
	EXPECT_EQ(0xabc0, pc());
}

TEST_F(gpu, a_refill_changes_the_wave_between_two_reads)
{
	int refilled = 0, torn = 0;

	ask("set wave_answers always");
	run(1, "slots=50 0x100");
	run(2, "slots=50 0x200");
	ask("set wave_refill 4");
	for (int i = 0; i < VISITS; i++) {
		u32 before;
		u64 at;

		visit(0, 0, 0);
		before = ind(HW_ID2);
		at = pc();
		ind(STATUS);
		refilled += ind(HW_ID2) != before;
		torn += at != 0x100;
	}
	EXPECT_EQ(VISITS / 4, refilled);
	EXPECT_GT(torn, 0);
}

TEST_F(gpu, wave_bitmaps)
{
	run(1, "slots=25 4:1:load");
	run(2, "slots=25 4:1:none");
	visit(0, 3, 0);
	EXPECT_EQ(8 << 4 | 1, ind(DEBUG_STS_LOCAL));
	EXPECT_EQ(0xff, ind(ACTIVE));
	EXPECT_EQ(0x0f, ind(VALID_AND_IDLE));
	ask("set wave_bitmaps issuing");
	EXPECT_EQ(0xf0, ind(ACTIVE));
	ask("set wave_bitmaps nothing");
	EXPECT_EQ(0, ind(ACTIVE) | ind(VALID_AND_IDLE));
}

TEST_F(gpu, gated_simd)
{
	int other = 1;

	while (!present(SQ, other))
		other++;
	ask("set wave_answers always");
	ask("load spin wgps=1");
	ask("set gated_simd sentinel");
	visit(other, 0, 0);
	EXPECT_EQ(SENTINEL, ind(STATUS));

	ask("set gated_simd hangs");
	visit(0, 0, 15);
	EXPECT_EQ(0, ind(STATUS));
	visit(other, 0, 0);
	EXPECT_EQ(~0U, ind(STATUS));
	wr(GRBM_GFX_INDEX, BROADCAST);
	EXPECT_EQ(~0U, rd(GRBM_STATUS));
	set_power_state(3);
	set_power_state(0);
	EXPECT_NE(~0U, rd(GRBM_STATUS));
}

TEST_F(gpu, accesses_are_counted)
{
	visit(0, 0, 0);
	pc();
	visit(0, 1, 0);
	rd(IH_VMID_0_LUT);
	wr(GRBM_GFX_INDEX, BROADCAST);
	visit(0, 0, 0);
	wr(GRBM_GFX_INDEX, BROADCAST);

	EXPECT_EQ(2, ask("get wave_reads"));
	EXPECT_EQ(2, ask("get wave_writes"));
	EXPECT_EQ(3, ask("get reads"));
	EXPECT_EQ(7, ask("get writes"));
	EXPECT_EQ(8, ask("get longest_narrowed"));
	EXPECT_EQ(0, ask("get longest_narrowed"));
}

TEST_F(gpu, a_refused_list_changes_nothing)
{
	ask("set wave_answers always");
	run(0, "slots=100 0x40");
	for (int i = 1; i < 63; i++)
		ask("waves vmid=0 0x40");
	EXPECT_STREQ("error 8: an owner has at most 64 PCs", ctl("waves vmid=0 4:1000000 8"));
	visit(0, 0, 0);
	EXPECT_EQ(0x40, pc());
}

TEST_HARNESS_MAIN
