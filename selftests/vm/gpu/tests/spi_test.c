// SPDX-License-Identifier: GPL-2.0
/* Where SPI differs from the other blocks: its halves, its last two selects and its windows. */
#include "fixture.h"

#define STATUS_SPI_BUSY	BIT(22)

FIXTURE_VARIANT_ADD(gpu, gfx11) { "navi31" };
FIXTURE_VARIANT_ADD(gpu, gfx1151) { "strix-halo" };
FIXTURE_VARIANT_ADD(gpu, gfx12) { "navi48" };

/* Only the middle counter passes 2^32, so a neighbour's high half cannot pass for its own. */
TEST_F(gpu, high_half_lies_below_the_low_half)
{
	u64 total;

	start_counting();
	program(SPI, 0, SPI_CSN_WAVE);
	program(SPI, 1, SPI_VGPR_SIMD_FULL_CSN);
	program(SPI, 2, SPI_CSN_WAVE);
	run_load("heavy", 1000);
	strobe();
	total = true_count(SPI, SPI_VGPR_SIMD_FULL_CSN, 1);
	ASSERT_NE(0, total >> 32);

	wr(GRBM_GFX_INDEX, 0x60010000);
	EXPECT_EQ(total >> 32, rd(0xd182));
	EXPECT_EQ((u32)total, rd(0xd183));
	EXPECT_EQ(0, rd(0xd184));
}

/* The offsets that one generation uses here hold unrelated SELECT1 registers on the other. */
TEST_F(gpu, last_two_selects_are_at_their_generations_offsets)
{
	const u32 own = is_gfx12() ? 0xd984 : 0xd988, other = is_gfx12() ? 0xd988 : 0xd984;

	start_counting();
	for (int n = 0; n < 4; n++)
		program(SPI, n, SPI_BUSY);
	for (int n = 4; n < 6; n++) {
		wr(other + n - 4, SPI_BUSY);
		run_load("spin", 1);
		strobe();
		EXPECT_EQ(0, read_sum(SPI, n));

		wr(own + n - 4, SPI_BUSY);
		run_load("spin", 1);
		strobe();
		EXPECT_NE(0, read_sum(SPI, n));
	}
}

TEST_F(gpu, selects_reset_to_no_event)
{
	for (int n = 0; n < 6; n++)
		EXPECT_EQ(n < 4 || is_gfx12() ? 0xfffff : 0x3ff, rd(select_reg(SPI, n)));
}

TEST_F(gpu, selects_end_where_amds_table_does)
{
	u32 last = is_gfx12() ? 318 : 283;

	start_counting();
	EXPECT_EQ(0, count_of(SPI, 0, "heavy", 1));
	EXPECT_NE(0, count_of(SPI, last, "heavy", 1));
	EXPECT_EQ(0, count_of(SPI, last + 1, "heavy", 1));
}

TEST_F(gpu, busy_counts_only_while_the_busy_bit_is_set)
{
	u64 cycles;

	ask("set idle_queue 1");
	start_counting();
	program(SPI, 0, SPI_BUSY);
	pass_ms(10);
	strobe();
	EXPECT_EQ(0, rd(GRBM_STATUS) & STATUS_SPI_BUSY);
	EXPECT_EQ(0, read_sum(SPI, 0));

	ask("load heavy ms=10");
	pass_ms(5);
	strobe();
	EXPECT_NE(0, rd(GRBM_STATUS) & STATUS_SPI_BUSY);
	cycles = read_at(SPI, 0, 0);
	EXPECT_GT(cycles, 0);
	EXPECT_LE(cycles, 5 * CLOCKS_PER_MS);
}

TEST_F(gpu, an_engine_with_no_live_array_has_no_spi)
{
	u64 all = LOW_BITS(positions(SPI));

	ask("set arrays_fused 0x4");
	discovery_dword(0);
	EXPECT_EQ(all, ask("get instances spi"));

	ask("set arrays_fused 0xc");
	discovery_dword(0);
	EXPECT_EQ(all & ~BIT(1), ask("get instances spi"));
	EXPECT_EQ(0, read_at(SPI, 1, 0));
	EXPECT_NE(NULL, strstr(ctl("violations"), "read of an absent spi instance"));
}

TEST_F(gpu, spi_window)
{
	start_counting();
	EXPECT_NE(0, count_of(SPI, SPI_CSN_WAVE, "heavy", 1));
	wr(SQ_CTRL2, 0x1fffe);
	EXPECT_EQ(0, count_of(SPI, SPI_CSN_WAVE, "heavy", 1));
	wr(SQ_CTRL2, 0x1ffff);

	ask("set spi_window busy_only");
	EXPECT_NE(0, count_of(SPI, SPI_BUSY, "heavy", 1));
	EXPECT_EQ(0, count_of(SPI, SPI_CSN_WAVE, "heavy", 1));
	EXPECT_NE(0, count_of(SPI, SPI_CSN_WAVE, "heavy opt_in=1", 1));

	ask("set spi_window opt_in");
	EXPECT_EQ(0, count_of(SPI, SPI_BUSY, "heavy", 1));
	EXPECT_NE(0, count_of(SPI, SPI_BUSY, "heavy opt_in=1", 1));
	EXPECT_NE(0, count_of(SQ, SQ_WAVES, "heavy", 1));
}

TEST_HARNESS_MAIN
