// SPDX-License-Identifier: GPL-2.0
/* Events with vmid= or pid=, and what they do to the others. */
#include "fake/two_processes.h"

FIXTURE(filter) {
	struct fake_settings found;
	struct event *lost;
};

FIXTURE_SETUP(filter)
{
	change_gpu(GFX12, 0);
	start_two_processes();
	self->found = gpu.settings;
	self->lost = start_event("lost_ns");
}

FIXTURE_TEARDOWN(filter)
{
	EXPECT_LE(longest_hold, 100);
	unload_module();
}

static int open_error(u64 config)
{
	return try_open(NULL, config, 0, 0);
}

/* As perf does at each rotation, until the event is taken.  Returns how long that took. */
static u64 enable_in_turn(struct event *event)
{
	u64 began = shim.now;

	while (add(event)) {
		shim_require(shim.now < began + 20 * SEC, "the event never gets its turn");
		commit();
		run(MS);
	}
	commit();
	return shim.now - began;
}

TEST_F(filter, counts_only_its_vmids_or_its_process)
{
	const u64 filters[] = { VMID(OUR_VMID), VMID(THEIR_VMID), PID(OURS), PID(THEIRS) };

	for (unsigned int i = 0; i < ARRAY_SIZE(filters); i++) {
		struct event *sq = open_config(SQ_EVENT | filters[i], 0);
		struct event *sqg = open_config(SQG_EVENT | filters[i], 0);

		ASSERT_EQ(0, add_group(GROUP(sq, sqg)));
		commit();
		run(120 * MS);
		EXPECT_TRUE(counts_exactly(sq));
		EXPECT_TRUE(counts_exactly(sqg));
		close_event(sq);
		close_event(sqg);
	}
	EXPECT_EQ(0, read_event(self->lost));
	EXPECT_EQ(GL2_YES, answer(GL2_SQ_MASK_WORKS));
	EXPECT_EQ(GL2_YES, answer(GL2_SQG_MASK_WORKS));
	EXPECT_EQ(GL2_YES, answer(GL2_MASK_ACTS_AT_ONCE));
	EXPECT_TRUE(nothing_logged());
	close_all();
	EXPECT_TRUE(settings_are(&self->found));
}

TEST_F(filter, is_refused_where_it_means_nothing)
{
	u64 hit = config_of("hit"), any = GL2_CONFIG_ANY_BLOCK;

	EXPECT_EQ(-EINVAL, open_error(hit | VMID(1)));
	EXPECT_EQ(-EINVAL, open_error(hit | PID(OURS)));
	EXPECT_EQ(-EINVAL, open_error(hit | GL2_CONFIG_VMID));
	EXPECT_EQ(-EINVAL, open_error(hit | any));
	EXPECT_EQ(-EINVAL, open_error(config_of("grbm_count") | VMID(1) | any));
	EXPECT_EQ(-EINVAL, open_error(config_of("lost_ns") | PID(OURS) | any));
	EXPECT_EQ(-EINVAL, open_error(SQ_EVENT | VMID(1) | PID(OURS)));
	EXPECT_EQ(-ESRCH, open_error(SQ_EVENT | PID(300)));
	clients.unreadable = true;
	EXPECT_EQ(-EOPNOTSUPP, open_error(SQ_EVENT | PID(OURS)));
	EXPECT_EQ(0, shim_pid_references);
}

TEST_F(filter, of_every_vmid_is_none)
{
	struct event *all = start_config(SQG_EVENT | GL2_CONFIG_VMID, 0), *hit = start_event("hit");

	run(MS);
	EXPECT_TRUE(counts_exactly(all));
	EXPECT_TRUE(counts_exactly(hit));
}

TEST_F(filter, on_any_block_shows_how_far_the_mask_reaches)
{
	struct event *hit;

	masks.reach = BIT_ULL(GL2_GL2C);
	hit = start_config(config_of("hit") | VMID(1) | GL2_CONFIG_ANY_BLOCK, 0);
	run(600 * MS);
	EXPECT_EQ(0, read_event(hit));
	masks.reach = 0;
	run(MS);
	EXPECT_GT(read_event(hit), 0);
	EXPECT_EQ(0, read_event(self->lost));
}

TEST_F(filter, takes_turns_with_every_block_but_grbm)
{
	struct event *ours = start_config(SQG_EVENT | PID(OURS), 0);
	struct event *grbm = start_event("grbm_count");
	struct event *others[] = {
		open_config(SQG_EVENT | PID(THEIRS), 0), open_config(SQG_EVENT, 0),
		open_config(SQG_EVENT | VMID(THEIR_VMID), 0), open_event("hit"),
	};

	masks.reach = GL2_ALL_BLOCKS & ~BIT_ULL(GL2_GRBM);
	for (unsigned int turn = 0; turn < 40; turn++) {
		struct event *other = others[turn % ARRAY_SIZE(others)];

		EXPECT_EQ(-EAGAIN, add(other));
		rotate(ours, other);
		run(10 * MS);
		EXPECT_EQ(-EAGAIN, add(ours));
		rotate(other, ours);
		run(10 * MS);
	}
	EXPECT_TRUE(counts_exactly(ours));
	EXPECT_TRUE(counts_exactly(grbm));
	for (unsigned int i = 0; i < ARRAY_SIZE(others); i++)
		EXPECT_TRUE(counts_exactly(others[i]));
	EXPECT_EQ(0, read_event(self->lost));
}

TEST_F(filter, takes_turns_in_a_full_block)
{
	struct event *all[GL2_MAX_COUNTERS], *idle;

	idle = open_config(raw_config(GL2_SQG, FIRST_PLAIN + GL2_MAX_COUNTERS) | VMID(1), 0);
	fill_block(GL2_SQG, all);
	for (int turn = 0; turn < 5; turn++) {
		for (int n = 0; n < GL2_MAX_COUNTERS; n++)
			del(all[n]);
		enable(idle);
		run(10 * MS);
		del(idle);
		for (int n = 0; n < GL2_MAX_COUNTERS; n++)
			ASSERT_EQ(0, add(all[n]));
		commit();
		run(10 * MS);
	}
	EXPECT_EQ(GL2_YES, answer(GL2_SELECTS_HAND_OVER));
	EXPECT_EQ(0, read_event(idle));
	for (int n = 0; n < GL2_MAX_COUNTERS; n++)
		EXPECT_TRUE(counts_exactly(all[n]));
}

TEST_F(filter, leaves_the_masks_alone_while_an_unfiltered_event_runs)
{
	struct event *hit = start_event("hit"), *ours = open_config(SQ_EVENT | PID(OURS), 0);

	masks.reach = BIT_ULL(GL2_GL2C);
	run(SEC);
	EXPECT_EQ(-EAGAIN, add(ours));
	EXPECT_EQ(GL2_UNTESTED, answer(GL2_SQ_MASK_WORKS));
	EXPECT_TRUE(counts_exactly(hit));
}

TEST_F(filter, of_an_idle_process_is_a_true_zero)
{
	struct event *idle, *spi = open_event("spi_csn_wave");

	masks.reach = GL2_ALL_BLOCKS & ~BIT_ULL(GL2_GRBM);
	masks.vmid[0] = THEIR_VMID;
	idle = start_config(config_of("sq_wave_cycles") | PID(OURS), 0);
	run(3 * SEC);
	EXPECT_EQ(0, read_event(idle));
	EXPECT_EQ(0, read_event(self->lost));
	EXPECT_STREQ("counting", status());
	EXPECT_TRUE(nothing_logged());

	rotate(idle, spi);
	EXPECT_TRUE(counts_exactly_again(spi));
}

/* Each look at SQ's health and SPI's window is interrupted by the filter, at a later point. */
TEST_F(filter, fools_no_probe_that_it_interrupts)
{
	struct event *idle = open_config(SQG_EVENT | VMID(1), 0), *sq;
	struct event *spi = open_config(raw_config(GL2_SPI, FIRST_PLAIN), 0);

	masks.reach = BIT_ULL(GL2_SPI);
	fake_set_scale(GL2_SQ, FIRST_PLAIN, 0);
	sq = open_config(SQ_EVENT, 0);
	for (unsigned int steps = 0; steps < 24; steps++) {
		struct event *probed = steps % 2 ? spi : sq;

		enable(probed);
		run_until(block_of(GL2_SQ)->probing);
		for (unsigned int i = 0; i < steps / 2; i++)
			shim_step(shim.now + MS);
		rotate(probed, idle);
		run(5 * MS);
		disable(idle);
	}
	EXPECT_EQ(0, read_event(self->lost));
	EXPECT_TRUE(nothing_logged());
}

TEST_F(filter, does_not_hide_a_clock_that_stops)
{
	struct event *ours = start_config(SQG_EVENT | PID(OURS), 0);

	gpu.gated = GL2_ALL_BLOCKS;
	run(SEC);
	EXPECT_STREQ("gated", status());
	gpu.gated = 0;
	run(SEC);
	EXPECT_STREQ("counting", status());
	EXPECT_TRUE(counts_exactly_again(ours));
	EXPECT_TRUE(is_short_by_at_most(ours, read_event(self->lost)));
}

TEST_F(filter, does_not_hide_a_block_that_a_new_level_stops)
{
	start_config(SQG_EVENT | PID(OURS), 0);
	gpu.gated = BIT_ULL(GL2_SQG);
	fake_set_level(FAKE_HIGH);
	run(SEC);
	EXPECT_STREQ("gated", status());
	EXPECT_GT(read_event(self->lost), 900 * MS);
}

TEST_F(filter, keeps_no_block_from_being_opened_that_was_once_gated)
{
	gpu.gated = BIT_ULL(GL2_GL2C);
	EXPECT_EQ(-EIO, open_error(config_of("hit")));
	gpu.gated = 0;
	start_config(SQG_EVENT | PID(OURS), 0);
	EXPECT_EQ(0, open_error(config_of("hit")));
}

TEST_F(filter, is_refused_by_the_block_that_ignores_its_mask)
{
	masks.ignored = BIT_ULL(GL2_SQG);
	EXPECT_EQ(-EOPNOTSUPP, open_error(SQG_EVENT | PID(OURS)));
	EXPECT_TRUE(logged("ignores its mask"));
	EXPECT_EQ(GL2_EVERY_VMID, fake_mask(GL2_SQG_MASK));
	gpu.busy = false;
	EXPECT_EQ(-EOPNOTSUPP, open_error(SQG_EVENT | VMID(1)));
	gpu.busy = true;

	EXPECT_TRUE(counts_exactly_again(start_config(SQ_EVENT | PID(OURS), 0)));
	EXPECT_EQ(GL2_YES, answer(GL2_SQ_MASK_WORKS));
	EXPECT_EQ(GL2_NO, answer(GL2_SQG_MASK_WORKS));
}

TEST_F(filter, on_an_idle_gpu_is_tried_when_work_begins)
{
	struct event *ours;

	gpu.busy = false;
	ours = start_config(SQG_EVENT | PID(OURS), 0);
	run(SEC);
	EXPECT_EQ(0, read_event(self->lost));
	EXPECT_EQ(GL2_UNTESTED, answer(GL2_SQG_MASK_WORKS));

	gpu.busy = true;
	run(100 * MS);
	EXPECT_TRUE(is_short_by_at_most(ours, 3 * MS));
	EXPECT_TRUE(is_between(read_event(self->lost), 1, 53 * MS));
	EXPECT_TRUE(is_short_by_at_most(ours, read_event(self->lost)));
}

TEST_F(filter, loses_work_that_ends_before_its_trial)
{
	struct event *ours;

	gpu.busy = false;
	gpu.resting_instances = 1;
	ours = start_config(SQ_EVENT | PID(OURS), 0);
	run(10 * MS);
	gpu.busy = true;
	shim_spend(MS);
	gpu.busy = false;
	EXPECT_GE(read_event(self->lost), MS);
	EXPECT_EQ(0, read_event(ours));
	run(10 * MS);
	EXPECT_TRUE(logged("before the mask of VMIDs could be checked"));
}

TEST_F(filter, counts_nothing_once_its_mask_turns_out_to_be_ignored)
{
	struct event *sq, *sqg;

	masks.ignored = BIT_ULL(GL2_SQG);
	gpu.busy = false;
	sq = start_config(SQ_EVENT | PID(OURS), 0);
	sqg = start_config(SQG_EVENT | PID(OURS), 0);
	gpu.busy = true;
	run(100 * MS);
	EXPECT_TRUE(counts_exactly_again(sq));
	EXPECT_EQ(0, read_event(sqg));
	EXPECT_GE(read_event(self->lost), 100 * MS);
	EXPECT_TRUE(logged("ignores its mask"));
	disable(sqg);
	EXPECT_EQ(-EAGAIN, add(sqg));
}

TEST_F(filter, is_tried_again_for_a_second_block)
{
	struct event *sq = start_config(SQ_EVENT | VMID(OUR_VMID), 0);

	run(40 * MS);
	gpu.busy = false;
	close_event(open_config(SQG_EVENT | VMID(OUR_VMID), 0));
	gpu.busy = true;
	open_config(SQG_EVENT | VMID(OUR_VMID), 0);
	run(MS);
	EXPECT_TRUE(counts_exactly_again(sq));
	EXPECT_TRUE(is_between(read_event(self->lost), 1, 2 * MS));
	EXPECT_TRUE(is_short_by_at_most(sq, read_event(self->lost)));
}

TEST_F(filter, with_a_lag_is_exact_in_its_turns_and_so_are_the_others)
{
	struct event *ours, *all, *hit;

	masks.lag_ns = 7 * MS;
	masks.reach = BIT_ULL(GL2_GL2C);
	ours = open_config(SQG_EVENT | PID(OURS), 0);
	EXPECT_EQ(GL2_NO, answer(GL2_MASK_ACTS_AT_ONCE));
	EXPECT_EQ(0, enable_in_turn(ours) / MS);
	all = open_config(SQG_EVENT, 0);
	hit = open_event("hit");

	for (int turn = 0; turn < 5; turn++) {
		run(10 * MS);
		del(ours);
		EXPECT_TRUE(is_between(enable_in_turn(all), masks.lag_ns, 3 * masks.lag_ns));
		enable(hit);
		run(10 * MS);
		del(all);
		del(hit);
		enable_in_turn(ours);
	}
	EXPECT_TRUE(counts_exactly(ours));
	EXPECT_TRUE(counts_exactly(all));
	EXPECT_TRUE(counts_exactly(hit));
	EXPECT_EQ(0, read_event(self->lost));
	EXPECT_TRUE(nothing_logged());
}

/* perf adds its groups in order until one is refused, and then moves the first to the end. */
TEST_F(filter, with_a_lag_starves_nobody)
{
	struct event *events[4];

	masks.lag_ns = 3 * MS;
	events[0] = open_config(SQG_EVENT | PID(OURS), 0);
	events[1] = open_config(SQG_EVENT | PID(THEIRS), 0);
	events[2] = open_config(SQG_EVENT, 0);
	events[3] = open_event("hit");
	for (unsigned int tick = 0; tick < 100; tick++) {
		for (unsigned int i = 0; i < 4; i++)
			del(events[i]);
		for (unsigned int i = 0; i < 4 && !add(events[(tick + i) % 4]); i++)
			;
		commit();
		run(10 * MS);
	}
	for (unsigned int i = 0; i < 4; i++)
		EXPECT_TRUE(counts_exactly(events[i]));
}

TEST_F(filter, with_a_lag_keeps_no_turn_for_an_event_that_was_disabled)
{
	struct event *ours, *hit;

	masks.lag_ns = 3 * MS;
	hit = start_event("hit");
	ours = open_config(SQG_EVENT | PID(OURS), 0);
	rotate(hit, ours);
	run(100 * MS);
	del(ours);
	EXPECT_EQ(-EAGAIN, add(hit));
	commit();
	EXPECT_TRUE(is_between(enable_in_turn(ours), 100 * MS, 200 * MS));
}

TEST_F(filter, with_a_lag_takes_nothing_from_a_pinned_event)
{
	struct event *ours, *pinned;

	masks.lag_ns = 7 * MS;
	ours = start_config(SQG_EVENT | PID(OURS), 0);
	ASSERT_EQ(0, try_open(&pinned, SQG_EVENT, 0, PINNED));
	for (int turn = 0; turn < 3; turn++) {
		rotate(ours, pinned);
		run(20 * MS);
		disable(pinned);
		EXPECT_EQ(-EAGAIN, add(ours));
		run(20 * MS);
	}
	EXPECT_TRUE(counts_exactly(pinned));
	EXPECT_TRUE(is_short_by_at_most(ours, read_event(self->lost)));

	close_event(pinned);
	enable_in_turn(ours);
	EXPECT_TRUE(counts_exactly_again(ours));
}

/* The open of a group's member cannot wait. */
TEST_F(filter, with_a_lag_reports_what_a_pinned_sibling_misses)
{
	struct event *ours, *pinned;

	masks.lag_ns = 7 * MS;
	ours = start_config(SQG_EVENT | PID(OURS), 0);
	ASSERT_EQ(0, try_open(&pinned, SQG_EVENT, 0, PINNED | SIBLING));
	rotate(ours, pinned);
	run(100 * MS);
	EXPECT_TRUE(is_between(read_event(self->lost), masks.lag_ns, 3 * masks.lag_ns));
	EXPECT_TRUE(is_short_by_at_most(pinned, read_event(self->lost)));
}

TEST_F(filter, with_a_lag_holds_back_the_next_user_of_the_gpu)
{
	struct event *all;

	masks.lag_ns = 30 * MS;
	open_config(SQG_EVENT | PID(OURS), 0);
	close_event(self->lost);
	fake_take_locks(MS);
	close_all();
	all = open_config(SQG_EVENT, 0);
	enable_in_turn(all);
	run(50 * MS);
	EXPECT_TRUE(counts_exactly(all));

	start_config(raw_config(GL2_GRBM, 0), 0);
	close_event(all);
	start_config(SQG_EVENT | PID(OURS), 0);
	close_all();
	run(SEC);
	EXPECT_EQ(0, add(open_config(SQG_EVENT, 0)));
	commit();
}

TEST_F(filter, with_a_lag_has_it_measured_for_each_new_user)
{
	masks.lag_ns = MS;
	close_event(open_config(SQG_EVENT | PID(OURS), 0));
	masks.lag_ns = 50 * MS;
	run(10 * MS);
	EXPECT_TRUE(counts_exactly_again(start_config(SQG_EVENT | PID(OURS), 0)));
}

TEST_F(filter, with_a_lag_lets_the_masks_settle_after_a_reset)
{
	struct event *idle;

	masks.lag_ns = 7 * MS;
	idle = start_config(SQG_EVENT | VMID(1), 0);
	begin_reset();
	end_reset();
	run(100 * MS);
	EXPECT_STREQ("counting", status());
	EXPECT_EQ(0, read_event(idle));
}

TEST_F(filter, is_never_trusted_while_old_waves_live_on)
{
	struct event *ours, *hit = open_event("hit");

	masks.lag_ns = 100 * SEC;
	ASSERT_EQ(0, try_open(&ours, SQG_EVENT | VMID(OUR_VMID), 0, 0));
	enable_in_turn(ours);
	run(SEC);
	EXPECT_EQ(0, read_event(ours));
	EXPECT_GE(read_event(self->lost), SEC - 50 * MS);
	EXPECT_EQ(GL2_UNTESTED, answer(GL2_SQG_MASK_WORKS));
	del(ours);
	EXPECT_LT(enable_in_turn(hit), 10 * MS);
}

TEST_F(filter, notices_at_once_that_its_mask_has_been_changed)
{
	struct event *ours = start_config(SQG_EVENT | VMID(OUR_VMID), 0);

	gpu.settings.enables[GL2_SQG_CTRL2] |= SQ_CTRL2_VMID_EN;
	shim_spend(MS);
	EXPECT_LE(read_event(ours), ours->most);
	EXPECT_STREQ("preempted", status());
}

TEST_F(filter, does_not_leave_its_mask_to_another_profiler)
{
	struct event *ours = start_config(SQG_EVENT | VMID(OUR_VMID), 0);

	amdgpu.kfd_profiler = true;
	run(300 * MS);
	EXPECT_EQ(GL2_EVERY_VMID, fake_mask(GL2_SQ_MASK));
	EXPECT_EQ(GL2_EVERY_VMID, fake_mask(GL2_SQG_MASK));
	amdgpu.kfd_profiler = false;
	run(SEC);
	EXPECT_TRUE(counts_exactly_again(ours));
}

TEST_F(filter, loses_the_time_for_which_its_mask_cannot_be_written)
{
	struct event *all, *ours = start_config(SQG_EVENT | VMID(OUR_VMID), 0);

	all = open_config(SQG_EVENT, 0);
	gpu.ignores_writes = FAKE_ENABLES;
	rotate(ours, all);
	run(100 * MS);
	gpu.ignores_writes = 0;
	run(SEC);
	EXPECT_TRUE(counts_exactly_again(all));
	EXPECT_TRUE(is_short_by_at_most(all, read_event(self->lost)));
}

TEST_F(filter, gives_way_to_a_pinned_event_even_in_a_yield)
{
	struct event *pinned, *flexible = open_event("hit");

	ASSERT_EQ(0, try_open(&pinned, SQG_EVENT, 0, PINNED));
	open_config(SQG_EVENT | VMID(OUR_VMID), 0);
	fake_take_locks(5 * MS);
	EXPECT_EQ(-EAGAIN, add(flexible));
	enable(pinned);
	run(20 * MS);
	EXPECT_TRUE(counts_exactly_again(pinned));
	EXPECT_TRUE(is_between(read_event(self->lost), 4 * MS, 8 * MS));
}

/* This comes last, and needs the tests above to have run. */
TEST_F(filter, every_transition_has_been_seen)
{
	EXPECT_EQ(0, transitions_missed(MASK));
}

TEST_HARNESS_MAIN
