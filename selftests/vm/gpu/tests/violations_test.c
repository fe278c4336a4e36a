// SPDX-License-Identifier: GPL-2.0
/* Each thing that a driver must never do is reported, and its harmless neighbour is not. */
#include "fixture.h"

#define ALLOW_GFXOFF	0x28
#define DISALLOW_GFXOFF	0x29
#define D0		0
#define D3HOT		3

FIXTURE_VARIANT_ADD(gpu, gfx11) { "rx7900xt" };
FIXTURE_VARIANT_ADD(gpu, gfx12) { "rx9070" };

/* One of each: index, status, clock, harvest, control, select, low, high, own control, wave. */
static const u32 core_registers[] = {
	GRBM_GFX_INDEX, GRBM_STATUS, MGCG_OVERRIDE, 0x2249, SQ_CTRL, 0xd840, 0xd040, 0xd041,
	0xdd38, SQ_IND_INDEX,
};

/* Read and write each. Returns how many of the accesses were reported as @when. */
static int reported(const char *when)
{
	int count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(core_registers); i++) {
		u32 value = ask("get reg %u", core_registers[i]);

		rd(core_registers[i]);
		count += !!strstr(ctl("violations"), when);
		wr(core_registers[i], value);
		count += !!strstr(ctl("violations"), when);
	}
	return count;
}

static void mode1_reset(void)
{
	/* SMU 14 takes the reset message in its debug mailbox, MP1_SMN_C2PMSG_75. */
	if (is_gfx12())
		wr(0x1628b, 0x02);
	else
		wr(SMU_MESSAGE, 0x2f);
}

TEST_F(gpu, access_while_gfxoff_is_allowed)
{
	wr(SMU_MESSAGE, ALLOW_GFXOFF);
	EXPECT_EQ(1, ask("get gfxoff"));
	EXPECT_EQ(2 * ARRAY_SIZE(core_registers), reported("while GFXOFF is allowed"));
	wr(SMU_MESSAGE, DISALLOW_GFXOFF);
	EXPECT_EQ(2 * ARRAY_SIZE(core_registers), reported("ok 0"));
}

TEST_F(gpu, access_after_the_firmware_refused_to_leave_gfxoff)
{
	wr(SMU_MESSAGE, ALLOW_GFXOFF);
	ask("set gfxoff_stuck 1");
	wr(SMU_MESSAGE, DISALLOW_GFXOFF);
	EXPECT_EQ(0xff, rd(SMU_RESPONSE));
	EXPECT_EQ(2 * ARRAY_SIZE(core_registers), reported("while GFXOFF is allowed"));

	ask("set gfxoff_stuck 0");
	wr(SMU_MESSAGE, DISALLOW_GFXOFF);
	EXPECT_EQ(1, rd(SMU_RESPONSE));
	EXPECT_EQ(2 * ARRAY_SIZE(core_registers), reported("ok 0"));
}

TEST_F(gpu, access_during_a_reset)
{
	u64 state = ask("get state");

	start_counting();
	program(GL2C, 0, GL2C_CYCLE);
	ask("load spin ms=10");
	pass_ms(1);
	strobe();
	mode1_reset();
	EXPECT_EQ(1, ask("get resets"));
	EXPECT_EQ(0, ask("get busy"));
	EXPECT_EQ(state, ask("get state"));
	EXPECT_EQ(2 * ARRAY_SIZE(core_registers), reported("during a reset"));

	/* amdgpu polls the memory size to see the reset end. */
	rd(CONFIG_MEMSIZE);
	EXPECT_EQ(0, read_sum(GL2C, 0));
}

TEST_F(gpu, access_while_asleep)
{
	u64 state = ask("get state");

	start_counting();
	set_power_state(D3HOT);
	EXPECT_EQ(1, ask("get asleep"));
	EXPECT_EQ(~0U, rd(GRBM_STATUS));
	EXPECT_EQ(1, ask("violations"));
	EXPECT_EQ(2 * ARRAY_SIZE(core_registers), reported("while asleep"));
	EXPECT_STREQ("error the GPU is asleep", ctl("load spin"));

	set_power_state(D0);
	EXPECT_EQ(1, ask("get sleeps"));
	EXPECT_EQ(state, ask("get state"));
	EXPECT_EQ(0, rd(CP_PERFMON_CNTL));
}

/* amdgpu rings doorbells without its index mutex, even during its own banked reads. */
TEST_F(gpu, a_doorbell_under_a_narrowed_index_is_legal)
{
	wr(GRBM_GFX_INDEX, BROADCAST & ~BIT(30));
	ring_doorbell();
	EXPECT_EQ(0, ask("violations"));
}

TEST_F(gpu, any_narrowed_field_counts)
{
	for (int bit = 29; bit <= 31; bit++) {
		wr(GRBM_GFX_INDEX, BROADCAST & ~BIT(bit));
		wr(CP_PERFMON_CNTL, 0);
		EXPECT_EQ(0, strncmp("ok 1 ", ctl("violations"), 5));
	}
}

TEST_F(gpu, index_left_narrowed_at_gfxoff)
{
	wr(GRBM_GFX_INDEX, ONE_GL2C);
	wr(SMU_MESSAGE, ALLOW_GFXOFF);
	EXPECT_STREQ("ok 1 GRBM_GFX_INDEX was still 0xa0000000 when GFXOFF was allowed",
		     ctl("violations"));
}

TEST_F(gpu, index_left_narrowed_for_long)
{
	pass_ms(5000);
	wr(GRBM_GFX_INDEX, ONE_GL2C);
	pass_ms(1900);
	rd(GRBM_STATUS);
	pass_ms(1900);
	EXPECT_EQ(0, ask("violations"));
	pass_ms(5000);
	EXPECT_STREQ("ok 1 GRBM_GFX_INDEX was still 0xa0000000 after 2 s with no register access",
		     ctl("violations"));
}

TEST_F(gpu, control_write_under_a_narrowed_index)
{
	static const u32 controls[] = { CP_PERFMON_CNTL, SQ_CTRL, SQ_CTRL2, SQG_CTRL, SQG_CTRL2 };

	wr(GRBM_GFX_INDEX, ONE_GL2C);
	for (size_t i = 0; i < ARRAY_SIZE(controls); i++) {
		wr(controls[i], rd(controls[i]));
		EXPECT_NE(NULL, strstr(ctl("violations"), "while GRBM_GFX_INDEX was 0xa0000000"));
	}
}

TEST_F(gpu, read_of_an_absent_instance)
{
	for_each_block(block) {
		/* One past the last is absent too. */
		for (int i = 0; index_of(block, 0) != BROADCAST && i <= positions(block); i++) {
			bool absent = i == positions(block) || !present(block, i);
			char *text = format("ok 1 read of an absent %s instance, %s %#x",
					    blocks[block].name, "GRBM_GFX_INDEX",
					    index_of(block, i));

			wr(GRBM_GFX_INDEX, index_of(block, i));
			rd(blocks[block].low[0]);
			ASSERT_STREQ(absent ? text : "ok 0", ctl("violations"));
			program(block, 0, 1);
			ASSERT_EQ(absent, !!strstr(ctl("violations"), "write of an absent"));
		}
	}
}

TEST_F(gpu, access_to_a_block_that_the_chip_lacks)
{
	enum block block = is_gfx12() ? GDS : GRBMH;

	rd(blocks[block].low[0]);
	EXPECT_NE(NULL, strstr(ctl("violations"), "that this chip lacks"));
	program(block, 0, 1);
	EXPECT_NE(NULL, strstr(ctl("violations"), "that this chip lacks"));
}

TEST(access_to_what_an_apu_lacks)
{
	/* The selects of CHCG, of SDMA1 and of GRBM_SE1. */
	static const u32 selects[] = { 0xdbc6, 0xde30, 0xd843 };

	for (size_t i = 0; i < ARRAY_SIZE(selects); i++) {
		open_chip("navi33");
		rd(selects[i]);
		EXPECT_EQ(0, ask("violations"));
		open_chip("phoenix");
		rd(selects[i]);
		EXPECT_NE(NULL, strstr(ctl("violations"), "that this chip lacks"));
	}
}

TEST(rpb_is_outside_the_graphics_core)
{
	open_chip("navi48");
	wr(SMU_MESSAGE, ALLOW_GFXOFF);
	rd(blocks[RPB].low[0]);
	EXPECT_EQ(0, ask("violations"));
	mode1_reset();
	rd(blocks[RPB].low[0]);
	EXPECT_NE(NULL, strstr(ctl("violations"), "during a reset"));
}

TEST_F(gpu, own_control_with_a_value_that_no_profiler_uses)
{
	const u32 writes[][3] = {
		{ blocks[GCUTCL2].control, 3 | ENABLE_ANY | CLEAR_ALL | STOP_ON_SATURATE, 4 },
		{ blocks[GCUTCL2].control, 0, 0x100 },
		{ blocks[RLC].control, 0x402, 3 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(writes); i++) {
		wr(writes[i][0], writes[i][1]);
		EXPECT_EQ(0, ask("violations"));
		wr(writes[i][0], writes[i][2]);
		EXPECT_NE(NULL, strstr(ctl("violations"), "which no profiler uses"));
	}
}

TEST_F(gpu, broadcast_read_of_a_counter)
{
	for_each_block(block) {
		rd(select_reg(block, 0));
		rd(blocks[block].low[0]);
		EXPECT_STREQ(index_of(block, 1) == BROADCAST || block == GCEA_CPWD ? "ok 0" :
			     format("ok 1 broadcast read of a %s counter, GRBM_GFX_INDEX %#x",
				    blocks[block].name, BROADCAST),
			     ctl("violations"));
	}
}

TEST_F(gpu, select_with_bits_outside_its_field)
{
	static const int other_bits[ALL_BLOCKS] = {
		[GRBM] = 6, [SQ] = 9, [SQG] = 9, [GRBM_SE] = 6, [GRBMH] = 6, [RLC] = 8,
	};

	for_each_block(block) {
		int bits = is_cfg(block) ? 8 : other_bits[block] ?: 10;
		u32 idle = rd(select_reg(block, 0));

		program(block, 0, LOW_BITS(bits));
		program(block, 0, idle);
		EXPECT_EQ(0, ask("violations"));
		program(block, 0, BIT(bits));
		EXPECT_NE(NULL, strstr(ctl("violations"), "has bits outside PERF_SEL"));
	}
}

TEST_F(gpu, high_sq_select_on_an_odd_counter)
{
	for (int n = 0; n < 8; n++) {
		program(SQ, n, 473);
		program(SQ, n, 0x1ff);
		program(SQ, n, 474);
		EXPECT_STREQ(n % 2 ? format("ok 1 sq select 474 on odd counter %d", n) : "ok 0",
			     ctl("violations"));
	}
}

static const char *after_wave_read(u32 index, u32 slot)
{
	wr(GRBM_GFX_INDEX, index);
	wr(SQ_IND_INDEX, 0x102 << 16 | slot);
	rd(SQ_IND_DATA);
	wr(GRBM_GFX_INDEX, BROADCAST);
	return ctl("violations");
}

TEST_F(gpu, wave_read_under_any_broadcast)
{
	EXPECT_STREQ("ok 0", after_wave_read(3, 15));
	for (int bit = 29; bit < 32; bit++)
		EXPECT_NE(NULL, strstr(after_wave_read(BIT(bit), 0), "1 broadcast read of a wave"));
}

TEST_F(gpu, wave_read_where_there_is_no_slot)
{
	int fused = 0;

	for (int wgp = 0; wgp < positions(SQ); wgp++) {
		const char *answer = after_wave_read(index_of(SQ, wgp) + wgp % 4, 0);

		EXPECT_EQ(!present(SQ, wgp), !!strstr(answer, "1 read of a wave in an absent WGP"));
		fused += !present(SQ, wgp);
	}
	EXPECT_NE(0, fused);
	EXPECT_NE(NULL, strstr(after_wave_read(4 * this_die->wgps, 0), "absent WGP"));
	EXPECT_STREQ("ok 1 read of wave slot 16, which does not exist", after_wave_read(0, 16));
}

TEST_F(gpu, wave_read_while_gfxoff_is_allowed)
{
	wr(SMU_MESSAGE, ALLOW_GFXOFF);
	rd(SQ_IND_DATA);
	EXPECT_NE(NULL, strstr(ctl("violations"), "a wave register (0x2379) while GFXOFF"));
}

TEST_F(gpu, any_write_that_reaches_a_wave)
{
	wr(SQ_CMD, 0);
	EXPECT_NE(NULL, strstr(ctl("violations"), "1 SQ_CMD written"));
	wr(SQ_IND_DATA, 0);
	EXPECT_NE(NULL, strstr(ctl("violations"), "1 SQ_IND_DATA written"));
}

TEST_F(gpu, the_lut_is_outside_the_graphics_core)
{
	wr(SMU_MESSAGE, ALLOW_GFXOFF);
	rd(IH_VMID_0_LUT + 15);
	EXPECT_STREQ("ok 0", ctl("violations"));
	mode1_reset();
	rd(IH_VMID_0_LUT + 15);
	EXPECT_NE(NULL, strstr(ctl("violations"), "during a reset"));
}

TEST_F(gpu, report_gives_the_count_and_the_first)
{
	program(SQ, 1, 500);
	program(SQ, 3, 501);
	EXPECT_STREQ("ok 2 sq select 500 on odd counter 1", ctl("violations"));
	EXPECT_STREQ("ok 0", ctl("violations"));
}

TEST_HARNESS_MAIN
