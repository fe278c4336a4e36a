// SPDX-License-Identifier: GPL-2.0
/* Reading counters: wraps, counters that stick, old latches and an index that firmware moves. */
#include "fake/fixture.h"

/* With this scale, SQ's fastest instance fills 32 bits in 21 ms. */
#define FASTEST		16
#define WAVE_CYCLES	24

GPU_FIXTURE(reading);

/* Start an event whose counters are at @value. */
static struct event *start_from(const char *name, u64 value)
{
	struct event *event = open_event(name);

	run(MS);
	fake_set_counters(event->gl2.spec.block, value);
	enable(event);
	return event;
}

/* A block that has a style stands still while it is read, and lost_ns must cover that. */
static bool counts_all_it_can(struct event *event, struct event *lost)
{
	u64 ns;

	if (!lost)
		return is_exact(event);
	read_event(event);
	ns = read_event(lost);
	return is_between(ns, 1, MS) && is_short_by_at_most(event, ns);
}

TEST_F(reading, every_counter_of_every_block_of_every_chip_counts)
{
	for (const struct gl2_chip *chip = gl2_chips; chip->name; chip++) {
		struct event *events[GL2_NR_BLOCKS][GL2_MAX_COUNTERS + 1] = {};
		struct event *lost[GL2_NR_BLOCKS] = {};

		change_gpu(chip, 0);
		for (unsigned int id = 0; id < GL2_NR_BLOCKS; id++) {
			if (chip->gen->blocks[id].style)
				lost[id] = start_config(config_of("lost_ns"), BIT_ULL(id));
			for (unsigned int n = 0; n < chip->gen->blocks[id].counters; n++)
				events[id][n] = start_config(raw_config(id, FIRST_PLAIN + n), 0);
		}
		run(10 * MS);
		for (unsigned int id = 0; id < GL2_NR_BLOCKS; id++)
			for (struct event **event = events[id]; *event; event++)
				EXPECT_TRUE((*event)->least && counts_all_it_can(*event, lost[id]));
	}
	EXPECT_TRUE(nothing_logged());
}

TEST_F(reading, a_wide_counter_passes_32_bits_with_nobody_reading)
{
	struct event *slow = start_event("hit"), *fast = start_event("ea_rdreq_dram_32b");
	struct event *lost = start_event("lost_ns");

	fake_set_scale(GL2_GL2C, config_of("ea_rdreq_dram_32b"), FASTEST);
	run(5 * SEC);
	EXPECT_TRUE(is_exact(slow));
	EXPECT_TRUE(is_exact(fast));

	/* Without the thread's updates, a slow event needs its high half too. */
	shim.starved = true;
	run(1100 * MS);
	EXPECT_TRUE(is_exact(slow));
	shim.starved = false;
	EXPECT_EQ(0, read_event(lost));
}

TEST_F(reading, a_wide_counter_wraps_at_48_bits)
{
	struct event *hit = start_from("hit", BIT_ULL(48) - 5 * MS);
	struct event *lost = start_event("lost_ns");

	run(10 * MS);
	EXPECT_TRUE(is_exact(hit));
	EXPECT_EQ(0, read_event(lost));
}

TEST_F(reading, without_a_latch_a_carry_between_the_halves_does_no_harm)
{
	gpu.no_latch = true;
	for (u64 ns = 0; ns < 100 * US; ns += gpu.access_ns) {
		struct event *event = open_config(config_of("ea_rdreq_dram_32b"), BIT(0));

		fake_set_counters(GL2_GL2C, BIT_ULL(32) - ns * 12);
		enable(event);
		for (int i = 0; i < 20; i++)
			ASSERT_LE(read_event(event), event->most);
		EXPECT_TRUE(is_exact(event));
		close_event(event);
	}
}

TEST_F(reading, a_reset_of_the_counters_is_lost_time_in_every_block)
{
	struct event *hit = start_event("hit"), *req = start_event("tcp_req");
	struct event *lost = start_config(config_of("lost_ns"), BIT(GL2_TCP));

	run(1100 * MS);
	fake_set_counters(GL2_GL2C, 0);
	fake_set_counters(GL2_TCP, 0);
	read_event(hit);
	run(60 * MS);
	EXPECT_TRUE(logged("something else reset the counters"));
	EXPECT_TRUE(is_between(read_event(lost), 1, 250 * MS));
	EXPECT_TRUE(is_short_by_at_most(hit, lost->count.value));
	EXPECT_TRUE(is_short_by_at_most(req, lost->count.value));
	EXPECT_STREQ("counting", status());
}

TEST_F(reading, sq_is_zeroed_before_it_sticks_and_only_those_moments_are_lost)
{
	for (int fast = 0; fast < 2; fast++) {
		struct event *lost = start_event("lost_ns"), *event;

		fake_set_scale(GL2_SQ, WAVE_CYCLES, FASTEST);
		run(MS);
		event = start_event(fast ? "sq_wave_cycles" : "sq_waves");
		run(fast ? 500 * MS : 2 * SEC);
		EXPECT_TRUE(is_between(read_event(lost), 1, 2 * MS));
		EXPECT_TRUE(is_short_by_at_most(event, lost->count.value));
		EXPECT_TRUE(nothing_logged());
		close_all();
	}
}

TEST_F(reading, a_fast_event_wakes_the_thread_when_it_starts)
{
	struct event *lost = start_event("lost_ns"), *event;

	fake_set_scale(GL2_SQ, WAVE_CYCLES, FASTEST);
	event = open_event("sq_wave_cycles");
	/* Nobody reads the counter meanwhile, so it sticks. */
	run(101 * MS);
	enable(event);
	run(100 * MS);
	EXPECT_TRUE(is_between(read_event(lost), 1, MS));
	EXPECT_TRUE(is_short_by_at_most(event, lost->count.value));
}

TEST_F(reading, an_sq_counter_that_stuck_while_nobody_read_it_counts_again)
{
	struct event *lost = start_event("lost_ns");
	struct event *first = open_config(config_of("sq_waves"), BIT(0));
	struct event *others = open_config(config_of("sq_waves"), BIT(1));

	run(5010 * MS);
	enable(first);
	run(20 * MS);
	EXPECT_TRUE(is_exact(first));

	/* With a reader on the first instance, the thread has to zero the others. */
	run(5 * SEC);
	enable(others);
	run(200 * MS);
	EXPECT_TRUE(is_between(read_event(lost), 1, 2 * MS));
	EXPECT_TRUE(is_short_by_at_most(others, lost->count.value));
}

TEST_F(reading, sq_loses_nothing_where_it_wraps_and_cannot_be_zeroed)
{
	struct event *lost = start_event("lost_ns"), *event;

	gpu.wraps = true;
	gpu.ignores_writes = FAKE_RESULTS;
	fake_set_scale(GL2_SQ, WAVE_CYCLES, FASTEST);
	event = start_event("sq_wave_cycles");
	run(100 * MS);
	EXPECT_TRUE(is_short_by_at_most(event, read_event(lost)));
	EXPECT_LT(lost->count.value, 20 * US);
}

/*
 * A wrap just after the write of zero looks as if the write had worked, and one just before
 * it as if it had not.  So let the wrap come at each moment of the thread's first round.
 */
TEST_F(reading, a_wrap_while_sq_is_being_zeroed_is_counted_or_lost_time)
{
	for (unsigned int variant = 0; variant < 4; variant++) {
		bool can_zero = variant & 1;

		for (u64 wrap_in = 0; wrap_in < 2 * MS; wrap_in += 20 * US) {
			DECLARE_BITMAP(first, GL2_MAX_INSTANCES) = { BIT(0) };
			struct event *lost, *event;

			change_gpu(GFX12, 0);
			gpu.wraps = true;
			/* Until the event has started, or its start would zero the counter. */
			gpu.ignores_writes = FAKE_RESULTS;
			gpu.no_latch = variant & 2;
			lost = start_event("lost_ns");
			event = open_config(config_of("sq_wave_cycles"), BIT(0));
			run(MS);
			fake_set_counters(GL2_SQ, U32_MAX - 1 -
					  wrap_in * fake_rate(GL2_SQ, WAVE_CYCLES, first));
			enable(event);
			gpu.ignores_writes = can_zero ? 0 : FAKE_RESULTS;
			/* Slow enough that a missed moment outweighs the slack of the start. */
			gpu.access_ns = 20 * US;
			run(5 * MS);

			ASSERT_TRUE(is_short_by_at_most(event, read_event(lost)))
				TH_LOG("variant %u, wrap in %llu ns", variant, wrap_in);
			ASSERT_LT(lost->count.value, MS);
			ASSERT_TRUE(can_zero || !block_of(GL2_SQ)->zeroing_works);
		}
	}
}

TEST_F(reading, an_overflow_that_a_starved_thread_misses_is_lost_time)
{
	for (int wraps = 0; wraps < 2; wraps++) {
		struct event *lost, *event;

		change_gpu(GFX12, 0);
		gpu.wraps = wraps;
		fake_set_scale(GL2_SQ, WAVE_CYCLES, FASTEST);
		lost = start_event("lost_ns");
		event = start_event("sq_wave_cycles");
		run(5 * MS);
		shim.starved = true;
		run(100 * MS);
		shim.starved = false;
		run(50 * MS);
		EXPECT_TRUE(is_between(read_event(lost), 100 * MS, 110 * MS));
		EXPECT_TRUE(is_short_by_at_most(event, lost->count.value));
		EXPECT_TRUE(logged("overflowed"));
	}
}

/* A microsecond for each access is the estimate for a card.  This GPU has fewer instances. */
TEST_F(reading, sq_is_read_in_time_while_the_other_blocks_are_full)
{
	struct event *lost, *events[GL2_MAX_COUNTERS];

	gpu.access_ns = US;
	gpu.wraps = true;
	gpu.ignores_writes = FAKE_RESULTS;
	for (unsigned int id = 0; id < GL2_NR_BLOCKS; id++)
		if (id != GL2_SQ && counters->chip_blocks & BIT_ULL(id))
			fill_block(id, events);
	start_event("sq_wave_cycles");
	lost = start_config(config_of("lost_ns"), BIT(GL2_SQ));
	run(300 * MS);
	EXPECT_EQ(0, read_event(lost));
}

TEST_F(reading, sq_is_polled_only_where_an_event_reads_it)
{
	u64 accesses[2];

	for (int all = 0; all < 2; all++) {
		start_config(config_of("sq_wave_cycles"), all ? 0 : BIT(2));
		accesses[all] = gpu.block_accesses[GL2_SQ];
		run(100 * MS);
		accesses[all] = gpu.block_accesses[GL2_SQ] - accesses[all];
		close_all();
	}
	EXPECT_LT(accesses[0] * 2, accesses[1]);
}

static void ignore_strobes_after_a_zero(bool write, u32 reg, u32 value)
{
	const struct gl2_block *sq = block_of(GL2_SQ);

	if (write && reg == gl2_low_reg(sq->desc, __ffs(gl2_block_in_use(sq)), 0))
		gpu.ignores_strobes = true;
}

/* The old latch makes the zero look as if it had failed, and the next value like a wrap. */
TEST_F(reading, a_zeroing_of_sq_under_an_ignored_strobe_adds_no_wrap)
{
	struct event *lost = start_event("lost_ns"), *event;

	fake_set_scale(GL2_SQ, WAVE_CYCLES, FASTEST);
	event = start_config(config_of("sq_wave_cycles"), BIT(0));
	run_until(block_of(GL2_SQ)->zeroing_works);
	gpu.on_access = ignore_strobes_after_a_zero;
	run_until(gpu.ignores_strobes);
	gpu.on_access = NULL;
	gpu.ignores_strobes = false;

	fake_set_scale(GL2_SQ, WAVE_CYCLES, 1);
	run(30 * MS);
	EXPECT_TRUE(is_between(read_event(lost), 1, 10 * MS));
	EXPECT_TRUE(is_short_by_at_most(event, lost->count.value));
}

TEST_F(reading, a_start_under_ignored_strobes_gets_nothing_from_before)
{
	struct event *lost = start_event("lost_ns"), *hit = open_event("hit");

	run(10 * MS);
	gpu.ignores_strobes = true;
	run(100 * MS);
	enable(hit);
	run(10 * MS);
	gpu.ignores_strobes = false;
	run(10 * MS);
	EXPECT_TRUE(is_short_by_at_most(hit, 21 * MS));
	EXPECT_GE(read_event(lost), 20 * MS);
	EXPECT_TRUE(counts_exactly_again(hit));
}

TEST_F(reading, a_baseline_that_was_doubted_but_right_costs_no_later_count)
{
	struct event *lost = start_event("lost_ns"), *hit;
	u64 ns;

	fake_set_scale(GL2_GL2C, config_of("hit"), 0);
	hit = open_event("hit");
	gpu.ignores_strobes = true;
	enable(hit);
	gpu.ignores_strobes = false;
	run(600 * MS);
	ns = read_event(lost);

	fake_set_scale(GL2_GL2C, config_of("hit"), 1);
	run(10 * MS);
	EXPECT_TRUE(is_exact(hit));
	EXPECT_EQ(ns, read_event(lost));
}

TEST_F(reading, a_strobe_that_sqg_never_passes_on_is_lost_time)
{
	struct event *lost = start_event("lost_ns"), *waves = start_event("sq_waves");

	run(10 * MS);
	gpu.ignores_writes = FAKE_ENABLES;
	read_event(waves);
	EXPECT_STREQ("unresponsive", status());
	gpu.ignores_writes = 0;
	run(100 * MS);
	EXPECT_TRUE(is_short_by_at_most(waves, read_event(lost)));
	EXPECT_TRUE(counts_exactly_again(waves));
}

TEST_F(reading, a_moved_index_does_no_harm_wherever_it_strikes)
{
	for (unsigned int variant = 0; variant < 4; variant++) {
		unsigned int write_only = variant & 1 ? FAKE_INDEX : 0;

		/* The first two reads are of the first instance, which a moved index shows too. */
		for (unsigned int n = 3; n <= 9; n++) {
			struct event *hit, *lost;

			change_gpu(GFX12, 0);
			gpu.write_only = write_only;
			gpu.broadcast_reads_zero = variant & 2;
			hit = start_event("hit");
			lost = start_event("lost_ns");
			EXPECT_EQ(write_only ? GL2_NO : GL2_YES, answer(GL2_INDEX_READS_BACK));

			for (int again = 0; again < 2; again++) {
				run(10 * MS);
				gpu.moves_index_in = n;
				EXPECT_TRUE(is_exact(hit));
			}
			run(60 * MS);
			/* On the last instance, the check of the select fails first. */
			EXPECT_TRUE(n == 9 || logged("GRBM_GFX_INDEX moved"));
			EXPECT_EQ(n == 9 ? GL2_NO : GL2_YES, answer(GL2_INDEX_MOVED));
			EXPECT_EQ(0, read_event(lost));
		}
	}
}

TEST_F(reading, an_index_that_never_holds_still_is_lost_time)
{
	struct event *lost = start_event("lost_ns"), *hit = start_event("hit");

	gpu.always_moves_index = true;
	run(SEC);
	EXPECT_TRUE(logged("GRBM_GFX_INDEX moved"));
	gpu.always_moves_index = false;
	run(100 * MS);
	EXPECT_TRUE(is_short_by_at_most(hit, read_event(lost)));
	EXPECT_TRUE(counts_exactly_again(hit));
}

TEST_HARNESS_MAIN
