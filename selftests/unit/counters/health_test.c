// SPDX-License-Identifier: GPL-2.0
/* Telling a gated block from one that has nothing to count, and keeping the perfmon clock on. */
#include "fake/fixture.h"

#define GATED_MESSAGE	"counters stand still"

GPU_FIXTURE(health);

static enum gl2_health_state state_of(enum gl2_block_id id)
{
	return block_of(id)->health.state;
}

static struct event *start_lost(enum gl2_block_id id)
{
	return start_config(config_of("lost_ns"), BIT_ULL(id));
}

/* Fill GL2C while it is idle, so that nothing is known of its clock when the work begins. */
static void fill_while_idle(struct event **events)
{
	gpu.busy = false;
	fill_block(GL2_GL2C, events);
	gpu.busy = true;
}

TEST_F(health, a_gated_block_is_refused_until_it_runs)
{
	gpu.gated = BIT(GL2_GL2C);
	EXPECT_EQ(-EIO, try_open(NULL, config_of("hit"), 0, 0));
	EXPECT_TRUE(logged(GATED_MESSAGE));
	EXPECT_STREQ("gated", status());
	EXPECT_TRUE(settings_are(&self->found));

	/* An idle GPU proves nothing, and other blocks are not affected. */
	gpu.busy = false;
	EXPECT_EQ(-EIO, try_open(NULL, config_of("hit"), 0, 0));
	gpu.busy = true;
	EXPECT_TRUE(counts_exactly_again(start_event("tcp_req")));
	EXPECT_STREQ("counting", status());
	EXPECT_EQ(0, read_event(start_event("lost_ns")));

	gpu.gated = 0;
	EXPECT_TRUE(counts_exactly_again(start_event("hit")));
	close_all();
	EXPECT_STREQ("idle", status());
}

TEST_F(health, a_block_that_was_idle_at_the_open_is_judged_once_it_has_work)
{
	struct event *lost;

	gpu.gated = BIT(GL2_GL2C);
	gpu.busy = false;
	lost = start_lost(GL2_GL2C);
	start_event("hit");
	run(1010 * MS);
	EXPECT_STREQ("counting", status());
	EXPECT_EQ(0, read_event(lost));

	gpu.busy = true;
	run(21 * MS);
	EXPECT_STREQ("gated", status());
	EXPECT_TRUE(is_between(read_event(lost), 1031 * MS, 1032 * MS));
}

TEST_F(health, a_block_that_stops_loses_its_own_time_until_it_runs_again)
{
	struct event *hit = start_event("hit"), *req = start_event("tcp_req");
	struct event *lost = start_lost(GL2_GL2C), *others = start_lost(GL2_TCP);
	u64 ns;

	run(2100 * MS);
	gpu.gated = BIT(GL2_GL2C);
	run(500 * MS);
	EXPECT_STREQ("gated", status());
	EXPECT_TRUE(logged(GATED_MESSAGE));
	run(SEC);
	EXPECT_TRUE(is_between(read_event(lost), 1500 * MS, 2000 * MS));

	gpu.gated = 0;
	run(251 * MS);
	EXPECT_STREQ("counting", status());
	ns = read_event(lost);
	run(SEC);
	EXPECT_EQ(ns, read_event(lost));
	EXPECT_TRUE(is_short_by_at_most(hit, ns));
	EXPECT_TRUE(is_exact(req));
	EXPECT_EQ(0, read_event(others));
}

TEST_F(health, a_gated_block_loses_no_more_time_once_it_is_closed)
{
	struct event *lost = start_event("lost_ns"), *hit = start_event("hit");
	u64 ns;

	gpu.gated = BIT(GL2_GL2C);
	run_until(state_of(GL2_GL2C) == GL2_HEALTH_GATED);
	close_event(hit);
	ns = read_event(lost);
	run(SEC);
	EXPECT_EQ(ns, read_event(lost));
	EXPECT_STREQ("counting", status());
}

TEST_F(health, a_new_level_or_a_new_bind_gives_a_gated_block_another_chance)
{
	for (int rebind = 0; rebind < 2; rebind++) {
		gpu.gated = BIT(GL2_GL2C);
		gpu.busy = true;
		ASSERT_EQ(-EIO, try_open(NULL, config_of("hit"), 0, 0));
		if (rebind) {
			unbind_amdgpu();
			ASSERT_EQ(0, bind_amdgpu());
		} else {
			fake_set_level(FAKE_HIGH);
		}
		EXPECT_STREQ("idle", status());
		gpu.busy = false;
		EXPECT_EQ(0, try_open(NULL, config_of("hit"), 0, 0));
		close_all();
	}
}

TEST_F(health, a_block_is_judged_anew_after_its_last_close)
{
	start_event("tcp_req");
	close_event(start_event("hit"));
	gpu.gated = BIT(GL2_GL2C);
	EXPECT_EQ(-EIO, try_open(NULL, config_of("hit"), 0, 0));
}

TEST_F(health, a_block_is_judged_anew_after_a_gpu_reset)
{
	start_event("hit");
	begin_reset();
	gpu.gated = BIT(GL2_GL2C);
	end_reset();
	EXPECT_EQ(-EIO, try_open(NULL, config_of("miss"), 0, 0));
}

TEST_F(health, work_on_the_last_instance_alone_shows_that_a_block_runs)
{
	gpu.resting_instances = ~BIT(gpu.die.gl2cs - 1);
	EXPECT_TRUE(counts_exactly_again(start_event("hit")));
}

TEST_F(health, a_clock_reference_that_has_stuck_is_not_taken_to_stand_still)
{
	gpu.reselect = GL2_RESELECT_STOPPED;
	fake_set_scale(GL2_SQ, gpu.chip->gen->blocks[GL2_SQ].clock_ref, 16);
	start_event("sq_waves");
	run(3 * SEC);
	EXPECT_TRUE(nothing_logged());
	EXPECT_EQ(GL2_HEALTH_RUNNING, state_of(GL2_SQ));
}

TEST_F(health, a_resting_block_is_no_fault)
{
	struct event *lost = start_event("lost_ns"), *busy = start_event("ta_busy");

	gpu.resting = BIT(GL2_TA);
	run(2 * SEC);
	gpu.busy = false;
	run(2 * SEC);
	EXPECT_TRUE(is_exact(busy));
	EXPECT_EQ(0, read_event(lost));
	EXPECT_TRUE(nothing_logged());
}

TEST_F(health, a_full_block_lends_no_counter_while_all_move_or_may_well_be_zero)
{
	for (unsigned int scale = 0; scale < 2; scale++) {
		struct event *events[GL2_MAX_COUNTERS], *lost = start_event("lost_ns");

		/* Only zeros need GRBM to vouch for the perfmon clock. */
		gpu.gated = scale ? BIT(GL2_GRBM) : 0;
		fake_set_scale(GL2_GL2C, FIRST_PLAIN, scale);
		fill_while_idle(events);
		run(2 * SEC);
		EXPECT_EQ(GL2_HEALTH_EXCUSED, state_of(GL2_GL2C));
		EXPECT_EQ(0, read_event(lost));
		for (int n = 0; n < 4; n++)
			EXPECT_TRUE(is_exact(events[n]));

		/* A free counter settles the matter. */
		close_event(events[3]);
		run(251 * MS);
		EXPECT_EQ(GL2_HEALTH_RUNNING, state_of(GL2_GL2C));
		EXPECT_EQ(0, read_event(lost));
		close_all();
	}
}

TEST_F(health, grbm_vouches_for_zeros_where_each_select_costs_time_too)
{
	struct event *events[GL2_MAX_COUNTERS], *lost;
	u64 ns;

	/* The trial would leave GRBM with its clock reference. */
	gpu.reselect = GL2_RESELECT_STOPPED;
	close_event(open_event("lost_ns"));

	fake_set_scale(GL2_GL2C, FIRST_PLAIN, 0);
	lost = start_event("lost_ns");
	fill_while_idle(events);
	ns = read_event(lost);
	run(2 * SEC);
	EXPECT_EQ(ns, read_event(lost));
}

TEST_F(health, a_zero_that_has_been_rotated_out_still_calls_for_a_probe)
{
	struct event *events[GL2_MAX_COUNTERS], *next;

	gpu.gated = BIT(GL2_GRBM);
	fake_set_scale(GL2_GL2C, FIRST_PLAIN, 0);
	gpu.busy = false;
	fill_block(GL2_GL2C, events);
	next = open_config(raw_config(GL2_GL2C, FIRST_PLAIN + 4), 0);
	run(MS);
	gpu.busy = true;
	rotate(events[0], next);
	run(21 * MS);
	EXPECT_EQ(GL2_HEALTH_RUNNING, state_of(GL2_GL2C));
}

TEST_F(health, an_excused_block_is_found_gated_when_the_clock_stops)
{
	struct event *events[GL2_MAX_COUNTERS], *lost = start_event("lost_ns");

	fill_while_idle(events);
	run(2 * SEC);
	gpu.gated = GL2_ALL_BLOCKS;
	run(501 * MS);
	EXPECT_STREQ("gated", status());
	EXPECT_TRUE(is_between(read_event(lost), 501 * MS, 1100 * MS));
}

TEST_F(health, an_excuse_does_not_cover_an_event_that_is_opened_later)
{
	struct event *events[GL2_MAX_COUNTERS], *hit;

	fill_while_idle(events);
	run(30 * MS);
	ASSERT_EQ(GL2_HEALTH_EXCUSED, state_of(GL2_GL2C));

	gpu.busy = false;
	hit = open_event("hit");
	rotate(events[0], hit);
	gpu.gated = BIT(GL2_GL2C);
	run(30 * MS);
	gpu.busy = true;
	run(41 * MS);
	EXPECT_STREQ("gated", status());
}

TEST_F(health, a_suspect_zero_borrows_a_counter_once_a_second_and_that_time_is_lost)
{
	struct event *events[GL2_MAX_COUNTERS], *lost = start_event("lost_ns"), *hit;
	unsigned int probes = 0;
	u64 ns;

	fake_set_scale(GL2_GL2C, config_of("hit"), 0);
	fill_block(GL2_GL2C, events);
	hit = open_event("hit");
	rotate(events[0], hit);
	for (int i = 0; i < 50; i++) {
		ns = read_event(lost);
		run(100 * MS);
		probes += read_event(lost) != ns;
	}
	EXPECT_TRUE(is_between(probes, 4, 7));
	EXPECT_TRUE(is_between(read_event(lost), 1, MS));
	EXPECT_EQ(0, read_event(hit));
	for (int n = 1; n < 4; n++)
		EXPECT_TRUE(is_short_by_at_most(events[n], lost->count.value));
	EXPECT_STREQ("counting", status());

	gpu.gated = BIT(GL2_GL2C);
	run(1250 * MS);
	EXPECT_STREQ("gated", status());
}

TEST_F(health, counts_from_before_a_check_with_no_verdict_do_not_clear_the_time_after_it)
{
	struct event *lost, *waves;

	/* Where selects are not rewritten for each probe, SQ's clock reference comes to stick. */
	gpu.reselect = GL2_RESELECT_STOPPED;
	fake_set_scale(GL2_SQ, gpu.chip->gen->blocks[GL2_SQ].clock_ref, 16);
	lost = start_event("lost_ns");
	waves = start_event("sq_waves");
	run(100 * MS);
	gpu.gated = GL2_ALL_BLOCKS;
	run(2 * SEC);
	EXPECT_TRUE(is_short_by_at_most(waves, read_event(lost)));
}

/* Have TA found gated, and let GL2C stop just after its events were seen to move. */
static void stop_gl2c_after_ta(u64 also)
{
	start_event("hit");
	start_event("ta_busy");
	gpu.gated = BIT(GL2_TA);
	run_until(state_of(GL2_TA) == GL2_HEALTH_GATED);
	gpu.gated |= BIT(GL2_GL2C) | also;
}

/* Open an event, which takes the counter from the probe. */
static void interrupt_probe(void)
{
	run_until(block_of(GL2_GL2C)->probing);
	open_event("miss");
	shim_require(!block_of(GL2_GL2C)->probing, "the probe has kept its counter");
	run_until(!counters->probe_mutex.owner);
}

TEST_F(health, one_gated_block_casts_doubt_on_the_others)
{
	stop_gl2c_after_ta(0);
	run(MS);
	EXPECT_EQ(GL2_HEALTH_GATED, state_of(GL2_GL2C));

	/* What GL2C counted just before it stopped must not revive it. */
	run(300 * MS);
	EXPECT_EQ(-EIO, try_open(NULL, config_of("miss"), 0, 0));
}

TEST_F(health, work_that_ends_before_its_block_is_probed_is_lost_if_the_clock_is_off)
{
	struct event *lost = start_config(config_of("lost_ns"), BIT_ULL(GL2_CPF));

	gpu.busy = false;
	start_config(raw_config(GL2_TA, FIRST_PLAIN), 0);
	start_config(raw_config(GL2_CPC, FIRST_PLAIN), 0);
	start_config(raw_config(GL2_CPF, FIRST_PLAIN), 0);
	run(5 * MS);
	gpu.gated = GL2_ALL_BLOCKS;
	gpu.busy = true;
	run_until(block_of(GL2_CPC)->probing);
	gpu.busy = false;
	run(MS);
	EXPECT_EQ(GL2_HEALTH_UNKNOWN, state_of(GL2_CPF));
	EXPECT_TRUE(is_between(read_event(lost), 5 * MS, 300 * MS));
}

TEST_F(health, the_doubt_outlives_an_interrupted_probe)
{
	stop_gl2c_after_ta(0);
	interrupt_probe();
	EXPECT_EQ(GL2_HEALTH_UNKNOWN, state_of(GL2_GL2C));
	EXPECT_EQ(-EIO, try_open(NULL, config_of("req"), 0, 0));
}

TEST_F(health, grbm_settles_the_doubt_after_an_interrupted_probe)
{
	stop_gl2c_after_ta(BIT(GL2_GRBM));
	interrupt_probe();
	EXPECT_EQ(GL2_HEALTH_GATED, state_of(GL2_GL2C));
	EXPECT_EQ(-EIO, try_open(NULL, config_of("req"), 0, 0));
}

/* Run until a probe has borrowed the counter of an event that counts nothing, and return that. */
static struct event *lend_counter(void)
{
	struct event *events[GL2_MAX_COUNTERS];

	fake_set_scale(GL2_GL2C, config_of("hit"), 0);
	fill_block(GL2_GL2C, events);
	close_event(events[3]);
	events[3] = start_event("hit");
	run_until(block_of(GL2_GL2C)->probing);
	return events[3];
}

TEST_F(health, an_event_that_starts_takes_its_counter_from_a_probe)
{
	struct event *lost = start_event("lost_ns"), *hit = lend_counter();

	shim.starved = true;
	run(MS);
	EXPECT_GE(read_event(lost), MS);
	disable(hit);
	enable(hit);
	EXPECT_EQ(0, read_event(hit));
	fake_set_scale(GL2_GL2C, config_of("hit"), 1);
	EXPECT_TRUE(counts_exactly_again(hit));
	shim.starved = false;
}

TEST_F(health, a_probe_under_ignored_strobes_adds_no_cycles_to_an_event)
{
	struct event *hit = lend_counter();

	gpu.ignores_strobes = true;
	run(MS);
	gpu.ignores_strobes = false;
	run(SEC);
	EXPECT_EQ(0, read_event(hit));
}

TEST_F(health, the_thread_neither_waits_for_an_opens_probe_nor_takes_it_for_a_check)
{
	struct event *lost = start_event("lost_ns"), *hit = start_event("hit");

	run(300 * MS);
	mutex_lock(&counters->probe_mutex);
	gpu.gated = BIT(GL2_GL2C);
	run(SEC);
	EXPECT_LT(fake_take_locks(US), MS);
	mutex_unlock(&counters->probe_mutex);
	run(SEC);
	EXPECT_TRUE(is_short_by_at_most(hit, read_event(lost)));
}

TEST_F(health, a_resting_block_with_no_busy_bit_is_not_taken_to_be_gated)
{
	struct gl2_generation gen = gl2_gfx12;
	const struct gl2_chip chip = { .gen = &gen };
	struct event *lost, *busy;

	gen.blocks[GL2_TA].busy_bit = 0;
	change_gpu(&chip, 0);
	gpu.resting = BIT(GL2_TA);
	lost = start_event("lost_ns");
	busy = start_event("ta_busy");
	run(SEC);
	EXPECT_EQ(GL2_HEALTH_EXCUSED, state_of(GL2_TA));
	EXPECT_EQ(0, read_event(lost));

	/* The shaders' bit still shows that a start under ignored strobes is in doubt. */
	disable(busy);
	gpu.resting = 0;
	gpu.ignores_strobes = true;
	run(10 * MS);
	enable(busy);
	gpu.ignores_strobes = false;
	run(MS);
	EXPECT_TRUE(is_short_by_at_most(busy, 2 * MS));
	unload_module();
}

TEST_F(health, a_block_with_no_busy_bit_is_gated_while_the_clock_that_it_shares_is)
{
	struct event *lost = start_lost(GL2_RLC);
	struct event *event = start_config(raw_config(GL2_RLC, FIRST_PLAIN), 0);

	gpu.gated = GL2_ALL_BLOCKS;
	gpu.busy = false;
	run(SEC);
	EXPECT_EQ(0, read_event(lost));
	gpu.busy = true;
	run(251 * MS);
	EXPECT_STREQ("gated", status());
	EXPECT_EQ(-EIO, try_open(NULL, raw_config(GL2_RLC, 1), 0, 0));

	gpu.gated = 0;
	run(251 * MS);
	EXPECT_STREQ("counting", status());
	EXPECT_TRUE(is_short_by_at_most(event, read_event(lost)));
}

TEST_F(health, a_clock_that_is_turned_off_is_restarted_and_the_time_is_lost)
{
	struct event *lost = start_event("lost_ns"), *hit = start_event("hit");

	run(1100 * MS);
	gpu.settings.clock_on = false;
	run(300 * MS);
	EXPECT_TRUE(logged("clock was turned off"));
	EXPECT_TRUE(is_between(read_event(lost), 1, 300 * MS));
	EXPECT_TRUE(is_short_by_at_most(hit, lost->count.value));
	EXPECT_TRUE(counts_exactly_again(hit));
}

TEST_F(health, a_moment_outside_a_profile_level_is_lost_at_once)
{
	struct event *hit, *lost;

	fake_set_level(FAKE_PROFILE);
	hit = start_event("hit");
	lost = start_event("lost_ns");
	run(105 * MS);
	fake_set_level(FAKE_AUTO);
	run(MS);
	fake_set_level(FAKE_PROFILE);
	EXPECT_TRUE(is_between(read_event(lost), MS, 12 * MS));
	run(20 * MS);
	EXPECT_TRUE(logged("clock was turned off"));
	EXPECT_TRUE(is_short_by_at_most(hit, read_event(lost)));
	EXPECT_LT(lost->count.value, 12 * MS);
}

TEST_F(health, a_stop_of_the_clock_is_lost_time_wherever_the_thread_is)
{
	struct event *lost;

	fake_set_level(FAKE_PROFILE);
	lost = start_event("lost_ns");
	start_event("hit");
	for (int steps = 0; steps < 10; steps++) {
		u64 before;

		run(100 * MS);
		before = read_event(lost);
		fake_set_level(FAKE_AUTO);
		shim_spend(MS);
		fake_set_level(FAKE_PROFILE);
		for (int i = 0; i < steps; i++)
			shim_step(U64_MAX);
		EXPECT_GE(read_event(lost) - before, MS);
	}
}

/* amdgpu's mutex delays the restart until the work has ended, so no probe can clear the block. */
TEST_F(health, a_block_is_no_longer_gated_once_the_clock_is_restarted)
{
	struct event *hit;

	fake_set_level(FAKE_PROFILE);
	hit = start_event("hit");
	fake_set_level(FAKE_AUTO);
	amdgpu.level_mutex_taken = true;
	run(SEC);
	EXPECT_STREQ("gated", status());

	gpu.busy = false;
	amdgpu.level_mutex_taken = false;
	run(SEC);
	EXPECT_STREQ("counting", status());
	EXPECT_EQ(0, try_open(NULL, config_of("miss"), 0, 0));
	gpu.busy = true;
	EXPECT_TRUE(counts_exactly_again(hit));
}

TEST_F(health, the_clock_is_turned_off_only_if_we_turned_it_on_and_no_level_needs_it)
{
	gpu.settings.clock_on = true;
	close_event(open_event("hit"));
	EXPECT_TRUE(gpu.settings.clock_on);

	gpu.settings.clock_on = false;
	open_event("hit");
	fake_set_level(FAKE_PROFILE);
	close_all();
	EXPECT_TRUE(gpu.settings.clock_on);

	/* On some chips amdgpu never clears the bit. */
	amdgpu.level = FAKE_AUTO;
	close_event(open_event("hit"));
	EXPECT_FALSE(gpu.settings.clock_on);
}

TEST_F(health, an_open_waits_for_the_clocks_first_start)
{
	amdgpu.level_mutex_taken = true;
	EXPECT_EQ(-EIO, try_open(NULL, config_of("hit"), 0, 0));
	EXPECT_EQ(0, gpu.changes);
	EXPECT_TRUE(nothing_logged());
}

TEST_F(health, where_the_clocks_bit_will_not_set_a_profile_level_is_the_remedy)
{
	amdgpu.clock_bit_stuck = true;
	EXPECT_EQ(-EIO, try_open(NULL, config_of("hit"), 0, 0));
	EXPECT_TRUE(logged("write profile_standard"));
	EXPECT_EQ(GL2_NO, answer(GL2_CLOCK_BIT_SETS));

	fake_set_level(FAKE_PROFILE);
	EXPECT_TRUE(counts_exactly_again(start_event("hit")));
}

TEST_F(health, a_block_outside_the_graphics_core_is_not_gated_with_it)
{
	struct event *lost = start_config(config_of("lost_ns"), BIT_ULL(GL2_RPB));
	struct event *event = start_config(raw_config(GL2_RPB, FIRST_PLAIN), 0);

	start_event("hit");
	gpu.gated = ~BIT_ULL(GL2_RPB);
	run(SEC);
	EXPECT_EQ(GL2_HEALTH_GATED, block_of(GL2_GL2C)->health.state);
	/* RPB is stopped for each read. */
	EXPECT_TRUE(is_between(read_event(lost), 1, MS));
	EXPECT_TRUE(is_short_by_at_most(event, read_event(lost)));
	EXPECT_EQ(0, try_open(NULL, raw_config(GL2_RPB, FIRST_PLAIN + 1), 0, 0));
}

/* This comes last, and needs the tests above to have run. */
TEST_F(health, every_transition_has_been_seen)
{
	EXPECT_EQ(0, transitions_missed(HEALTH));
}

TEST_HARNESS_MAIN
