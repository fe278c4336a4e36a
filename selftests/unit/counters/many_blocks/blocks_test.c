// SPDX-License-Identifier: GPL-2.0
/* A chip with 64 blocks. */
#include "counters/many_blocks/chip.h"
#include "fake/fixture.h"

#define SELECT		FIRST_PLAIN
#define FASTEST		16

static_assert(GL2_NR_BLOCKS == 64, "the list of blocks must be the one in this folder");

FIXTURE(many) {
};

FIXTURE_SETUP(many)
{
	change_gpu(chip_with_every_block(), 0);
}

FIXTURE_TEARDOWN(many)
{
	unload_module();
}

static struct event *start_lost(u64 blocks)
{
	return start_config(config_of("lost_ns"), blocks);
}

TEST_F(many, all_count_together_and_are_put_back)
{
	struct fake_settings found = gpu.settings;
	struct event *events[GL2_NR_BLOCKS + 1] = {};

	for (unsigned int id = GL2_NR_BLOCKS; id--;)
		events[id] = open_config(raw_config(id, SELECT), 0);
	ASSERT_EQ(0, add_group(events));
	commit();
	run(10 * MS);
	read_group(events);
	for (unsigned int id = 0; id < GL2_NR_BLOCKS; id++) {
		EXPECT_GE(events[id]->count.value, 10 * MS * events[id]->rate);
		EXPECT_TRUE(events[id]->rate && is_exact(events[id]));
	}
	close_all();
	EXPECT_TRUE(settings_are(&found));
}

TEST_F(many, the_high_half_may_be_above_or_below_the_low_half)
{
	static const unsigned int ids[] = { HIGH_ABOVE_BLOCK, HIGH_BELOW_BLOCK };
	struct event *lost = start_lost(0);

	for (size_t i = 0; i < ARRAY_SIZE(ids); i++) {
		struct event *event = start_config(raw_config(ids[i], SELECT), 0);

		fake_set_scale(ids[i], SELECT, FASTEST);
		run(SEC);
		EXPECT_GT(event->least, BIT_ULL(36));
		EXPECT_TRUE(is_exact(event));
	}
	EXPECT_EQ(0, read_event(lost));
}

TEST_F(many, a_second_block_of_32_bits_gets_its_own_fast_polls)
{
	for (int sq_is_fast = 0; sq_is_fast < 2; sq_is_fast++) {
		struct event *lost = start_lost(0), *sq, *other;

		fake_set_scale(GL2_SQ, config_of("sq_wave_cycles") & GL2_CONFIG_EVENT, FASTEST);
		fake_set_scale(NARROW_BLOCK, SELECT, FASTEST);
		sq = start_event(sq_is_fast ? "sq_wave_cycles" : "sq_waves");
		run(4 * MS);
		other = start_config(raw_config(NARROW_BLOCK, SELECT), 0);
		run(300 * MS);

		EXPECT_TRUE(is_between(read_event(lost), 1, MS));
		EXPECT_TRUE(is_short_by_at_most(other, lost->count.value));
		EXPECT_TRUE(is_short_by_at_most(sq, lost->count.value));
		EXPECT_TRUE(nothing_logged());
		close_all();
	}
}

TEST_F(many, block_63_has_its_own_health_and_lost_time)
{
	struct event *last = start_lost(BIT_ULL(63)), *rest = start_lost(~BIT_ULL(63));
	struct event *event = start_config(raw_config(63, SELECT), 0);

	/* This is the block that a mask of 32 bits would take it for. */
	start_config(raw_config(31, SELECT), 0);
	gpu.gated = BIT_ULL(63);
	run(SEC);
	EXPECT_STREQ("gated", status());
	EXPECT_TRUE(is_between(read_event(last), SEC, SEC + MS));
	EXPECT_EQ(0, read_event(rest));

	gpu.gated = 0;
	run(251 * MS);
	EXPECT_STREQ("counting", status());
	EXPECT_TRUE(is_short_by_at_most(event, read_event(last)));
}

TEST_F(many, one_mask_of_lost_ns_too_many_is_refused_and_loses_nothing)
{
	struct event *hit = start_event("hit"), *lost[GL2_MAX_LOST_RECORDS + 1];
	unsigned int mask;

	for (mask = 1; mask <= GL2_MAX_LOST_RECORDS; mask++)
		lost[mask] = start_lost(mask);
	gpu.gated = BIT(GL2_GL2C);
	run(SEC);

	EXPECT_EQ(-ENOSPC, try_open(NULL, config_of("lost_ns"), 257, 0));
	EXPECT_EQ(0, try_open(NULL, config_of("lost_ns"), 256, 0));
	close_event(lost[1]);
	EXPECT_EQ(0, try_open(NULL, config_of("lost_ns"), 257, 0));

	for (mask = 2; mask <= GL2_MAX_LOST_RECORDS; mask++) {
		u64 ns = mask & BIT(GL2_GL2C) ? SEC : 0;

		EXPECT_TRUE(is_between(read_event(lost[mask]), ns, ns + ns / 10));
	}
	EXPECT_TRUE(is_short_by_at_most(hit, SEC + 10 * MS));
	close_all();
	EXPECT_STREQ("gated", status());
}

TEST_HARNESS_MAIN
