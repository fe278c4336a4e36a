// SPDX-License-Identifier: GPL-2.0
/* On every chip: which instances exist, where their registers are, and what selects mean. */
#include "fixture.h"

/* A run of ordinary events. */
#define PLAIN_SELECT(block, n)	(((block) < BLOCKS ? 25 : 4) + (n))

FIXTURE_VARIANT_ADD(gpu, navi31) { "navi31" };
FIXTURE_VARIANT_ADD(gpu, rx7900xt) { "rx7900xt" };
FIXTURE_VARIANT_ADD(gpu, navi32) { "navi32" };
FIXTURE_VARIANT_ADD(gpu, navi33) { "navi33" };
FIXTURE_VARIANT_ADD(gpu, phoenix) { "phoenix" };
FIXTURE_VARIANT_ADD(gpu, phoenix2) { "phoenix2" };
FIXTURE_VARIANT_ADD(gpu, strix) { "strix" };
FIXTURE_VARIANT_ADD(gpu, strix_halo) { "strix-halo" };
FIXTURE_VARIANT_ADD(gpu, krackan) { "krackan" };
FIXTURE_VARIANT_ADD(gpu, navi44) { "navi44" };
FIXTURE_VARIANT_ADD(gpu, navi48) { "navi48" };
FIXTURE_VARIANT_ADD(gpu, rx9070) { "rx9070" };

TEST(every_chip_with_counters_is_tested)
{
	for (int n = 0; bench_chip(n); n++) {
		const struct die *known = dies;

		while (known->chip && strcmp(known->chip, bench_chip(n)))
			known++;
		bench_open(bench_chip(n));
		EXPECT_EQ(!strcmp("ok 0", ctl("truth grbm 0")), !!known->chip)
			TH_LOG("%s", bench_chip(n));
	}
}

TEST_F(gpu, has_the_instances_of_its_die)
{
	for (int block = 0; block < ALL_BLOCKS; block++) {
		u64 mask[2] = {};

		for (int i = 0; i < positions(block); i++)
			mask[i / 64] |= (u64)present(block, i) << i % 64;
		EXPECT_STREQ(mask[1] ? format("ok 0x%llx%016llx", mask[1], mask[0]) :
				       format("ok 0x%llx", mask[0]),
			     ctl("get instances %s", blocks[block].name));
	}
}

/* A driver that reads the wrong instance or counter must not get the right number. */
TEST_F(gpu, every_counter_of_every_instance_counts_its_own_truth)
{
	start_counting();
	for_each_block(block) {
		for (int n = 0; n < counters(block); n++)
			program(block, n, PLAIN_SELECT(block, n));
		start_block(block);
	}
	run_load("heavy", 20);
	strobe();

	for_each_block(block) {
		u64 seen[128][8] = {};

		for (int i = 0; i < positions(block); i++) {
			for (int n = 0; present(block, i) && n < counters(block); n++) {
				seen[i][n] = read_at(block, i, n);
				ASSERT_EQ(true_count(block, PLAIN_SELECT(block, n), i), seen[i][n])
					TH_LOG("%s %d, counter %d", blocks[block].name, i, n);
				ASSERT_NE(0, seen[i][n]);
				for (int other = 0; other < i; other++)
					ASSERT_NE(seen[other][n], seen[i][n]);
				for (int other = 0; other < n; other++)
					ASSERT_NE(seen[i][other], seen[i][n]);
			}
		}
	}
}

TEST_F(gpu, fourth_gl2c_select_is_at_its_generations_offset)
{
	start_counting();
	for (int n = 0; n < 3; n++)
		program(GL2C, n, GL2C_REQ);
	wr(is_gfx12() ? 0xdb85 : 0xdb86, GL2C_CYCLE);
	run_load("spin", 1);
	strobe();
	EXPECT_EQ(0, read_sum(GL2C, 3));

	wr(is_gfx12() ? 0xdb86 : 0xdb85, GL2C_CYCLE);
	run_load("spin", 1);
	strobe();
	EXPECT_EQ(CLOCKS_PER_MS, read_at(GL2C, 0, 3));
}

TEST_F(gpu, reset_values)
{
	EXPECT_EQ(0xe0000000, index_now());
	EXPECT_EQ(0, rd(CP_PERFMON_CNTL));
	EXPECT_EQ(0, rd(SQ_CTRL));
	EXPECT_EQ(0, rd(SQG_CTRL));
	EXPECT_EQ(0x1fffe, rd(SQ_CTRL2));
	EXPECT_EQ(0x1fffe, rd(SQG_CTRL2));
	for (int n = 0; n < 8; n++) {
		EXPECT_EQ(0x1ff, rd(select_reg(SQ, n)));
		EXPECT_EQ(0x1ff, rd(select_reg(SQG, n)));
	}
	EXPECT_EQ(0xfffff, rd(select_reg(GL2C, 0)));
	EXPECT_EQ(is_gfx12() ? 0xfffff : 0x3ff, rd(select_reg(GL2C, 2)));
}

/* A bit that is outside its field selects nothing, so instance 0 still answers. */
TEST_F(gpu, index_fields_have_their_generations_widths)
{
	/* The top bit of INSTANCE, two of SA, and two of SE. */
	static const struct {
		u32 bit;
		int last_gfx_with_it;
	} bits[] = {
		{ BIT(6), 120 }, { BIT(7), 110 }, { BIT(9), 120 }, { BIT(10), 115 },
		{ BIT(19), 120 }, { BIT(20), 115 },
	};

	program(SQ, 0, SQ_WAVES);
	for (size_t i = 0; i < ARRAY_SIZE(bits); i++) {
		bool in_field = this_die->gfx <= bits[i].last_gfx_with_it;

		wr(GRBM_GFX_INDEX, bits[i].bit);
		EXPECT_EQ(in_field ? 0 : SQ_WAVES, rd(select_reg(SQ, 0)));
		EXPECT_EQ(in_field, ask("violations"));
	}
}

TEST_F(gpu, harvest_registers_show_the_fuses)
{
	u32 gl2cs;

	if (is_gfx12()) {
		gl2cs = (rd(0xf007) | rd(0xfb98)) >> 16 | ((rd(0xf008) | rd(0xfb99)) & 0xffff0000);
	} else {
		gl2cs = rd(0xf006) | rd(0xfb96);
		gl2cs = gl2cs >> 16 | (gl2cs & 0xff00) << 8;
	}
	EXPECT_EQ(this_die->fused_gl2cs, gl2cs);
	EXPECT_EQ(this_die->fused_backends, (rd(0x263d) | rd(0xfb94)) >> 4);
	EXPECT_EQ(this_die->fused_arrays, (rd(0x2249) | rd(0xfb92)) >> 8);

	for (int array = 0; array < arrays_per_engine() * this_die->engines; array++) {
		wr(GRBM_GFX_INDEX, 0x40000000 | array / 2 << 16 | array % 2 << 8);
		EXPECT_EQ(this_die->fused_wgps >> array * this_die->wgps & LOW_BITS(this_die->wgps),
			  (rd(0x226f) | rd(0xfb90)) >> 16);
	}
}

TEST_F(gpu, streaming_read_makes_one_request_a_line_and_two_more)
{
	const u32 all = is_gfx12() ? 140 : 96, largest = is_gfx12() ? 149 : 102;
	const u64 line = is_gfx12() ? 256 : 128;

	start_counting();
	for (u64 mib = 16; mib <= 256; mib *= 16) {
		char *load = format("stream mib=%llu", mib);

		EXPECT_EQ((mib << 20) / line + 2, count_of(GL2C, all, load, 3));
	}
	EXPECT_EQ((7 << 20) / line + 2, count_of(GL2C, largest, "stream mib=7", 3));
	for (u32 smaller = largest - 3; smaller < largest; smaller++)
		EXPECT_EQ(0, count_of(GL2C, smaller, "stream", 3));
}

TEST_F(gpu, names_have_amds_numbers)
{
	static const struct {
		const char *block, *name;
		u32 gfx11, gfx12;
	} events[] = {
		{ "gl2c", "REQ", 3, 3 }, { "gl2c", "HIT", 42, 41 }, { "gl2c", "MISS", 43, 42 },
		{ "gl2c", "EA_WRREQ", 83, 108 }, { "gl2c", "EA_WRREQ_64B", 85, 114 },
		{ "gl2c", "EA_WRREQ_STALL", 88, 122 }, { "gl2c", "EA_RDREQ", 96, 140 },
		{ "gl2c", "EA_RDREQ_32B", 99, 146 }, { "gl2c", "EA_RDREQ_64B", 100, 147 },
		{ "gl2c", "EA_RDREQ_128B", 102, 148 },
		{ "grbm", "GUI_ACTIVE", 2, 2 }, { "grbm", "CP_BUSY", 3, 3 },
		{ "grbm", "SPI_BUSY", 11, 11 }, { "grbm", "TA_BUSY", 13, 13 },
		{ "sqg", "CYCLES", 15, 14 }, { "sqg", "BUSY_CYCLES", 16, 15 },
		{ "sqg", "WAVE_CYCLES", 17, 16 }, { "sqg", "WAVES", 20, 19 },
		{ "sqg", "ITEMS", 24, 22 },
		{ "sq", "CYCLES", 2, 2 }, { "sq", "WAVES", 4, 4 }, { "sq", "WAVE_CYCLES", 24, 24 },
		{ "sq", "WAIT_INST_ANY", 26, 26 }, { "sq", "WAIT_ANY", 35, 27 },
		{ "sq", "INSTS_LDS", 57, 45 }, { "sq", "INSTS_SALU", 58, 46 },
		{ "sq", "INSTS_VALU", 62, 50 },
		{ "spi", "CSN_WAVE", 50, 50 }, { "spi", "BUSY", 283, 283 },
	};

	run_load("heavy", 10);
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		u64 total = ask("truth %s %s", events[i].block, events[i].name);
		u32 select = is_gfx12() ? events[i].gfx12 : events[i].gfx11;

		EXPECT_NE(0, total);
		EXPECT_EQ(total, ask("truth %s %u", events[i].block, select))
			TH_LOG("%s %s", events[i].block, events[i].name);
	}
}

/* The last select on Navi31 and, if it differs, on Navi33, the APUs, Strix Halo and gfx12. */
TEST_F(gpu, selects_end_where_pals_tables_do)
{
	static const u32 lasts[ALL_BLOCKS][5] = {
		[TD] = { 196, 0, 0, 207, 271 }, [GL1A] = { 23, 0, 0, 0, 21 },
		[UTCL1] = { 65, 0, 0, 0, 71 }, [CPC] = { 55 }, [CPF] = { 43 },
		[CPG] = { 91, 0, 0, 0, 95 }, [GRBM_SE] = { 20 }, [GRBMH] = { 25 },
		[GCEA] = { 97 }, [GCEA_SE] = { 32 }, [GCEA_CPWD] = { 32 }, [GL1XA] = { 21 },
		[GL1XC] = { 109 }, [CHA] = { 39, 0, 31, 31, 25 }, [CHC] = { 43, 0, 0, 0, 94 },
		[CHCG] = { 43 }, [GCR] = { 154, 0, 125, 125, 151 },
		[SDMA] = { 100, 0, 0, 0, 125 }, [CB] = { 313, 0, 0, 0, 315 },
		[DB] = { 387, 0, 0, 392, 441 }, [PA_SU] = { 310, 0, 0, 0, 828 },
		[PA_SC] = { 664, 666, 666, 674, 821 }, [SX] = { 81 }, [GE1] = { 39, 0, 0, 0, 54 },
		[GE2_DIST] = { 100, 0, 0, 0, 188 }, [GE2_SE] = { 87, 0, 0, 0, 103 },
		[PC] = { 44, 46, 46, 46, 164 }, [PA_PH] = { 1023 }, [GDS] = { 147 },
		[GCMC_VM_L2] = { 90 }, [GCVML2] = { 90 }, [GCUTCL2] = { 36 }, [RLC] = { 6 },
		[RPB] = { 63 },
	};
	int column = is_gfx12() ? 4 : !strcmp(variant->chip, "strix-halo") ? 3 :
		     is_apu() ? 2 : !strcmp(variant->chip, "navi33");

	run_load("heavy", 1);
	for (int block = next_block(SPI); block < ALL_BLOCKS; block = next_block(block)) {
		u32 last = lasts[block][column] ?: lasts[block][0];

		EXPECT_NE(0, true_count(block, last, 0))
			TH_LOG("%s", blocks[block].name);
		if (block != PA_PH) {
			EXPECT_EQ(0, true_count(block, last + 1, 0))
				TH_LOG("%s", blocks[block].name);
		}
	}
}

/* Strix Halo inserts 12 events at 142. */
TEST_F(gpu, gl2c_selects_end_where_its_table_does)
{
	int inserted = strcmp(variant->chip, "strix-halo") ? 0 : 12;
	u32 last = is_gfx12() ? 249 : 258 + inserted;

	start_counting();
	EXPECT_NE(0, count_of(GL2C, last, "heavy", 1));
	EXPECT_EQ(0, count_of(GL2C, last + 1, "heavy", 1));
	EXPECT_EQ(ask("truth gl2c %d", is_gfx12() ? 198 : 144 + inserted),
		  ask("truth gl2c GL2A_LEVEL"));
}

TEST_HARNESS_MAIN
