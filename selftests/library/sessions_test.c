// SPDX-License-Identifier: GPL-2.0
/* Intervals, turns and totals, and the reasons for missing values. */
#include "fixture.h"

LIBRARY_FIXTURE(sessions);

TEST_F(sessions, intervals_are_exact_and_leave_stops_out)
{
	ASSERT_EQ(0, start(&h, 0, NAMES("GL2C_HIT_sum", "miss_max")));
	ASSERT_EQ(0, count_for(&h, SEC));
	EXPECT_EQ(PER_SECOND(HIT), exact(&h, 0));
	EXPECT_EQ(4000000 * MISS, exact(&h, 1));
	EXPECT_EQ(2000000 * MISS, gl2_interval_count(h.interval, 1, 1));

	ASSERT_EQ(0, gl2_session_stop(h.session));
	EXPECT_EQ(GL2_NEVER, gl2_session_deadline(h.session));
	ASSERT_EQ(0, count_for(&h, SEC));
	EXPECT_EQ(GL2_MISSING_NOT_STARTED, value_of(&h, 0).missing);

	ASSERT_EQ(0, gl2_session_start(h.session));
	ASSERT_EQ(0, count_for(&h, 2 * SEC));
	ASSERT_EQ(0, gl2_interval_set(h.interval, NULL, h.last));
	EXPECT_EQ(3 * PER_SECOND(HIT), exact(&h, 0));
	EXPECT_EQ(3 * SEC, gl2_interval_enabled_ns(h.interval));
}

TEST_F(sessions, turns_fit_the_counters_and_are_scaled)
{
	ASSERT_EQ(0, start(&h, 0, NAMES("gl2c:1", "gl2c:2", "gl2c:3", "gl2c:4", "gl2c:5",
					"gl2c:6", "gl2c:7", "gl2c:8", "grbm_gui_active")));
	ASSERT_EQ(0, count_for(&h, 3 * SEC));
	EXPECT_EQ(2, gl2_plan_nr_turns(h.plan));
	EXPECT_EQ(4, fake.most_selects);
	for (int i = 0; i < 8; i++) {
		struct gl2_value value = value_of(&h, i);

		EXPECT_TRUE(value.estimate && value.takes_turns && value.counted < 0.7);
		EXPECT_TRUE(fabsl(value.number - 3 * PER_SECOND(i + 1)) <= value.error);
		EXPECT_TRUE(value.error < 0.03 * value.number);
	}
	EXPECT_LT(0, exact(&h, 8));
}

/* 400 ms for each ordinary turn and 50 ms for the fast one; a quarter would be 100 ms. */
TEST_F(sessions, a_costly_plan_stretches_every_turn_but_the_fast_one)
{
	double fast, ordinary;

	fake_write(PMU "caps/gl2c_instances", "0xffffffffffffffff");
	ASSERT_EQ(0, start(&h, 0, NAMES("sq_wave_cycles", "read_bytes", "write_bytes",
					"l2_hit_rate", "valu_per_wave", "salu_per_wave",
					"vmem_per_wave", "smem_per_wave", "lds_per_wave",
					"wave_dep_wait", "wave_issue_wait", "gl2c:1")));
	ASSERT_EQ(0, count_for(&h, 10 * SEC));
	ASSERT_EQ(0, count_for(&h, 100 * SEC));
	fast = value_of(&h, 0).counted;
	ordinary = value_of(&h, 1).counted;
	EXPECT_TRUE(fast > 0.11 * ordinary && fast < 0.15 * ordinary)
		TH_LOG("counted for %g and %g of the time", fast, ordinary);
}

/* read_bytes needs all four counters, and shares one with ea_rdreq_32b. */
TEST_F(sessions, one_pass_is_refused_if_it_would_take_turns)
{
	EXPECT_EQ(0, start(&h, GL2_PLAN_ONE_PASS, NAMES("read_bytes", "ea_rdreq_32b")));
	finish(&h);
	EXPECT_EQ(-ENOSPC, start(&h, GL2_PLAN_ONE_PASS, NAMES("read_bytes", "hit")));
	EXPECT_EQ(0, fake.nr_fds);
}

TEST_F(sessions, a_loss_names_its_block_and_cause)
{
	struct gl2_value value;

	ASSERT_EQ(0, start(&h, 0, NAMES("sq_waves", "hit")));
	fake.losing_blocks = 1 << SQ;
	fake_write(PMU "status", "gated");
	ASSERT_EQ(0, count_for(&h, SEC));
	value = value_of(&h, 0);
	EXPECT_EQ(GL2_MISSING_LOST, value.missing);
	EXPECT_EQ(SQ, value.block);
	EXPECT_EQ(GL2_STATUS_GATED, value.fault);
	EXPECT_EQ(SEC, value.missed_ns);
	EXPECT_EQ(PER_SECOND(HIT), exact(&h, 1));
}

TEST_F(sessions, long_waits_name_their_cause)
{
	ASSERT_EQ(0, start(&h, 0, NAMES("read_bytes", "hit")));
	fake_pass_time(2 * SEC);
	ASSERT_EQ(0, end_interval(&h));
	EXPECT_EQ(GL2_MISSING_OVERDUE, value_of(&h, 1).missing);
	EXPECT_EQ(2 * SEC, value_of(&h, 1).missed_ns);
	finish(&h);

	fake.crowded = true;
	ASSERT_EQ(0, start(&h, 0, NAMES("hit")));
	ASSERT_EQ(0, count_for(&h, SEC));
	EXPECT_EQ(GL2_MISSING_CROWDED_OUT, value_of(&h, 0).missing);
	EXPECT_TRUE(value_of(&h, 0).shared);
}

TEST_F(sessions, a_partial_plan_takes_a_gated_block_up_later)
{
	fake.gated_blocks = 1 << SQ;
	EXPECT_EQ(-EIO, start(&h, 0, NAMES("sq:4", "hit")));
	finish(&h);

	ASSERT_EQ(0, start(&h, GL2_PLAN_PARTIAL, NAMES("sq:4", "hit")));
	fake.gated_blocks = 0;
	ASSERT_EQ(0, count_for(&h, 3 * SEC));
	EXPECT_EQ(GL2_STATUS_GATED, value_of(&h, 0).fault);
	EXPECT_EQ(3 * PER_SECOND(HIT), exact(&h, 1));
	ASSERT_EQ(0, count_for(&h, SEC));
	EXPECT_EQ(PER_SECOND(4), exact(&h, 0));
}

/* SQ loses a little time, as it does on a healthy GPU.  In a fault, that would be serious. */
TEST_F(sessions, a_closed_window_costs_only_its_block)
{
	for (int refused = 0; refused < 2; refused++) {
		fake.gated_blocks = (__u64)refused << CB;
		fake_write(PMU "status", "gated");
		fake_write(PMU "hardware/windows_closed", "0x8000000");
		ASSERT_EQ(0, start(&h, 0, NAMES("cb:1", "sq:4")));
		fake.losing_blocks = 1 << CB | 1 << SQ;
		ASSERT_EQ(0, count_for(&h, 2 * MSEC));
		fake.losing_blocks = 1 << CB;
		ASSERT_EQ(0, count_for(&h, SEC));
		ASSERT_EQ(0, gl2_interval_set(h.interval, NULL, h.last));

		EXPECT_EQ(GL2_MISSING_LOST, value_of(&h, 0).missing);
		EXPECT_TRUE(value_of(&h, 0).window_closed);
		EXPECT_EQ(GL2_STATUS_IDLE, value_of(&h, 0).fault);
		EXPECT_EQ(PER_SECOND(4), exact(&h, 1));
		finish(&h);
	}
	EXPECT_EQ(0, start(&h, 0, NAMES("cb:1")));
}

TEST_F(sessions, a_formula_that_no_pass_has_room_for_is_estimated)
{
	struct gl2_formula_error error;
	struct gl2_value value;

	ASSERT_EQ(0, make_plan(&h, 0, NAMES("sq:4")));
	ASSERT_EQ(1, gl2_plan_define(h.plan, "five", "gl2c:1+gl2c:2+gl2c:3+gl2c:4+gl2c:5", &error));
	ASSERT_EQ(2, gl2_plan_define(h.plan, "per_clock", "five / clock", &error));
	ASSERT_EQ(3, gl2_plan_add(h.plan, "sq:3"));
	ASSERT_EQ(0, open_and_start(&h));
	ASSERT_EQ(0, count_for(&h, 2 * SEC));

	EXPECT_EQ(4, gl2_plan_nr_quantities(h.plan));
	EXPECT_EQ(4, fake.most_selects);
	EXPECT_EQ(2 * PER_SECOND(3), exact(&h, 3));
	value = value_of(&h, 1);
	EXPECT_TRUE(value.estimate && fabsl(value.number - 2 * PER_SECOND(15)) <= value.error);
	EXPECT_LT(value.error, 0.03 * value.number);
	EXPECT_STREQ("clock", value_of(&h, 2).divisor);
	gl2_plan_set_clock(h.plan, 2 * PER_SECOND(5));
	EXPECT_EQ(3, lroundl(value_of(&h, 2).number));
}

TEST_F(sessions, a_total_outlasts_sessions_and_never_scales_a_loss)
{
	struct gl2_total *total;

	ASSERT_EQ(0, gl2_total_new(&total));
	for (int session = 0; session < 3; session++) {
		fake.losing_blocks = session == 1 ? 1 << GL2C : 0;
		ASSERT_EQ(0, start(&h, 0, NAMES("hit", "l2_hit_rate")));
		ASSERT_EQ(0, count_for(&h, SEC));
		EXPECT_EQ(0, gl2_total_add(total, h.interval, 0));
		EXPECT_EQ(-EINVAL, gl2_total_add(total, h.interval, 1));
		finish(&h);
	}
	EXPECT_EQ(2 * PER_SECOND(HIT), (__u64)gl2_total_value(total)->count);
	EXPECT_EQ(SEC, gl2_total_value(total)->lost_ns);
	gl2_total_free(total);
}

TEST_HARNESS_MAIN
