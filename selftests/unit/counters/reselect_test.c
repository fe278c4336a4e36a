// SPDX-License-Identifier: GPL-2.0
/* Changing selects: the trial that finds the cheapest way, and the handover with one latch. */
#include "fake/fixture.h"

#define ROTATIONS	12

#define for_each_way(way) \
	for (enum gl2_reselect_way way = GL2_RESELECT_RUNNING; way <= GL2_RESELECT_RESET; way++)

GPU_FIXTURE(reselect);

/**
 * struct rotation - twice as many events as a block has counters
 * @sets: the two sets that take turns, each ending in NULL
 * @bystander: an event in another block, which runs throughout
 * @lost: lost_ns
 * @turn: which set is running
 */
struct rotation {
	struct event *sets[2][GL2_MAX_COUNTERS + 1];
	struct event *bystander;
	struct event *lost;
	unsigned int turn;
};

static struct rotation begin_rotation(enum gl2_block_id id)
{
	struct rotation r = { .lost = start_event("lost_ns") };

	r.bystander = start_event("gl2a_cycle");
	fill_block(id, r.sets[0]);
	for (int n = 0; r.sets[0][n]; n++)
		r.sets[1][n] = open_config(raw_config(id, FIRST_PLAIN + 20 + n), 0);
	return r;
}

/* Returns the register accesses of the last rotation. */
static u64 take_turns(struct rotation *r, unsigned int turns)
{
	u64 accesses = 0;

	while (turns--) {
		run(2 * MS);
		accesses = gpu.accesses;
		for (struct event **event = r->sets[r->turn]; *event; event++)
			del(*event);
		r->turn ^= 1;
		shim_require(!add_group(r->sets[r->turn]), "the set does not fit");
		commit();
		accesses = gpu.accesses - accesses;
	}
	return accesses;
}

static bool counts_are_right(struct rotation *r)
{
	u64 lost = read_event(r->lost);
	bool right = is_short_by_at_most(r->bystander, lost);

	for (int set = 0; set < 2; set++)
		for (struct event **event = r->sets[set]; *event; event++)
			right &= is_short_by_at_most(*event, lost);
	return right;
}

static enum gl2_reselect_way way_found(void)
{
	return gl2_counters_reselect_way(counters);
}

TEST_F(reselect, the_cheapest_way_is_found_and_only_a_stop_loses_time)
{
	for_each_way(way) {
		struct rotation r;

		change_gpu(GFX12, 0);
		gpu.reselect = way;
		r = begin_rotation(GL2_GL2C);
		EXPECT_EQ(way, way_found());
		take_turns(&r, ROTATIONS);
		EXPECT_TRUE(counts_are_right(&r));
		EXPECT_EQ(way == GL2_RESELECT_RUNNING, read_event(r.lost) == 0);
		EXPECT_LT(read_event(r.lost) / ROTATIONS, (gl2_way_resets(way) ? 200 : 10) * US);
		EXPECT_TRUE(nothing_logged());
		close_all();
		EXPECT_TRUE(settings_are(&self->found));
	}
}

/* The new event's block is read first, and until then the other block has no baselines. */
TEST_F(reselect, without_a_latch_a_reset_loses_time_until_the_baselines_are_read)
{
	struct event *lost, *bystander;

	gpu.reselect = GL2_RESELECT_RESET;
	gpu.no_latch = true;
	lost = start_config(config_of("lost_ns"), BIT(GL2_GL2A));
	bystander = start_event("gl2a_cycle");
	ASSERT_EQ(GL2_NO, answer(GL2_COUNTERS_LATCH));

	start_event("hit");
	EXPECT_TRUE(is_short_by_at_most(bystander, read_event(lost)));
	EXPECT_LT(read_event(lost), 200 * US);
	EXPECT_TRUE(counts_exactly_again(bystander));
}

TEST_F(reselect, after_a_bind_the_next_rotation_makes_the_trial_again)
{
	for_each_way(way) {
		struct event *clocks;
		struct rotation r;

		change_gpu(GFX12, 0);
		gpu.reselect = way;
		r = begin_rotation(GL2_GL2C);
		clocks = start_event("grbm_gui_active");
		take_turns(&r, 2);
		unbind_amdgpu();
		gpu.reselect = way % GL2_RESELECT_RESET + 1;
		ASSERT_EQ(0, bind_amdgpu());
		run(10 * MS);
		EXPECT_EQ(GL2_RESELECT_UNTRIED, way_found());
		EXPECT_EQ(GL2_UNTESTED, answer(GL2_SELECTS_HAND_OVER));

		take_turns(&r, ROTATIONS);
		EXPECT_EQ(gpu.reselect, way_found());
		EXPECT_TRUE(counts_are_right(&r));
		EXPECT_TRUE(is_short_by_at_most(clocks, read_event(r.lost)));
	}
}

TEST_F(reselect, a_trial_that_finds_no_clock_proves_nothing)
{
	struct rotation r;

	gpu.reselect = GL2_RESELECT_RESET;
	gpu.gated = BIT(GL2_GRBM);
	r = begin_rotation(GL2_GL2C);
	take_turns(&r, ROTATIONS);
	EXPECT_EQ(GL2_RESELECT_UNTRIED, way_found());
	EXPECT_EQ(GL2_UNTESTED, answer(GL2_COUNTERS_LATCH));
	EXPECT_TRUE(counts_are_right(&r));
}

TEST_F(reselect, where_a_select_needs_a_reset_a_probe_costs_nothing)
{
	struct event *hit, *lost;

	gpu.reselect = GL2_RESELECT_RESET;
	fake_set_scale(GL2_GL2C, config_of("hit"), 0);
	hit = start_event("hit");
	lost = start_event("lost_ns");
	run(2 * SEC);
	EXPECT_EQ(0, read_event(hit));
	EXPECT_EQ(0, read_event(lost));
	gpu.gated = BIT(GL2_GL2C);
	run(251 * MS);
	EXPECT_STREQ("gated", status());
}

TEST_F(reselect, a_handover_saves_an_update_in_every_block)
{
	for (unsigned int id = 0; id < GL2_NR_BLOCKS; id++) {
		u64 accesses[2];

		/* The trial needs to know that its block has work. */
		if (!GFX12->gen->blocks[id].counters || id == GL2_GL2A ||
		    gl2_is_unchecked(&GFX12->gen->blocks[id]))
			continue;
		for (int clears = 0; clears < 2; clears++) {
			struct rotation r;

			change_gpu(GFX12, 0);
			r = begin_rotation(id);
			gpu.select_clears = clears;
			accesses[clears] = take_turns(&r, ROTATIONS);
			EXPECT_EQ(clears ? GL2_NO : GL2_YES, answer(GL2_SELECTS_HAND_OVER));
			EXPECT_TRUE(counts_are_right(&r));
			EXPECT_EQ(0, read_event(r.lost));
		}
		EXPECT_LT(accesses[0], accesses[1]);
	}
}

TEST_F(reselect, there_is_no_handover_without_a_latch_or_on_an_idle_gpu)
{
	for (int idle = 0; idle < 2; idle++) {
		struct rotation r;

		change_gpu(GFX12, 0);
		gpu.no_latch = !idle;
		r = begin_rotation(GL2_GL2C);
		gpu.busy = !idle;
		take_turns(&r, ROTATIONS);
		EXPECT_EQ(idle ? GL2_YES : GL2_NO, answer(GL2_COUNTERS_LATCH));
		EXPECT_EQ(GL2_UNTESTED, answer(GL2_SELECTS_HAND_OVER));
		EXPECT_TRUE(counts_are_right(&r));
	}
}

static void require_no_hole_in_tcp(bool write, u32 reg, u32 value)
{
	const u32 *selects = gpu.settings.selects[GL2_TCP];

	for (int n = 0; n < 3; n++)
		shim_require(selects[n] != 0x3ff || selects[n + 1] == 0x3ff, "a hole at %d", n);
}

/* In TCP only all ones counts nothing, and that disables a counter. */
TEST_F(reselect, the_handovers_test_leaves_no_disabled_counter_below_an_enabled_one)
{
	struct rotation r;

	/* The highest counter stands still, which makes a lower one the better test. */
	fake_set_scale(GL2_TCP, FIRST_PLAIN + 3, 0);
	r = begin_rotation(GL2_TCP);
	gpu.on_access = require_no_hole_in_tcp;
	take_turns(&r, ROTATIONS);
	EXPECT_EQ(GL2_YES, answer(GL2_SELECTS_HAND_OVER));

	/* Nor may a handover itself quieten a low counter alone. */
	rotate(r.sets[0][0], r.sets[1][0]);
	run(MS);
	EXPECT_TRUE(counts_are_right(&r));
	gpu.on_access = NULL;
}

TEST_F(reselect, counts_from_before_a_handover_are_no_sign_that_the_new_event_moves)
{
	struct rotation r = begin_rotation(GL2_GL2C);
	struct event *before = open_config(raw_config(GL2_GL2C, FIRST_PLAIN + 4), BIT(0));
	struct event *after = open_config(config_of("miss"), BIT(0));

	/* The handover reads only the first instance, and the thread later reads the others. */
	fake_set_scale(GL2_GL2C, config_of("miss"), 0);
	take_turns(&r, 2);
	rotate(r.sets[0][0], before);
	fake_take_locks(MS);
	run(2 * MS);
	rotate(before, after);
	fake_take_locks(MS);
	EXPECT_FALSE(block_of(GL2_GL2C)->health.clock_moved);
	EXPECT_TRUE(is_exact(before));
	EXPECT_EQ(0, read_event(after));
}

TEST_F(reselect, a_level_takes_turns_with_plain_events)
{
	struct rotation r = begin_rotation(GL2_SQ);

	take_turns(&r, 2);
	r.sets[1][0] = open_event("sq_level_waves");
	r.sets[1][7] = NULL;
	take_turns(&r, ROTATIONS);
	EXPECT_TRUE(counts_are_right(&r));
	EXPECT_EQ(0, read_event(r.lost));
}

/* This comes last, and needs the tests above to have run. */
TEST_F(reselect, every_transition_has_been_seen)
{
	EXPECT_EQ(0, transitions_missed(RESELECT));
}

TEST_HARNESS_MAIN
