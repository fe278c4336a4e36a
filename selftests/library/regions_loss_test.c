// SPDX-License-Identifier: GPL-2.0
/* Regions in which some time was not counted. */
#include "regions.h"

LIBRARY_FIXTURE(loss);

static void lose(int block, __u64 ns)
{
	fake.losing_blocks = 1ULL << block;
	fake_pass_time(ns);
	fake.losing_blocks = 0;
}

TEST_F(loss, a_fault_costs_its_call_and_its_block)
{
	struct gl2_region_value value;

	ASSERT_EQ(0, open_regions("hit", "sq:4"));
	call("step", 100 * MSEC);
	begin("step");
	fake_pass_time(60 * MSEC);
	lose(GL2C, 40 * MSEC);
	fake_write(PMU "status", "preempted");
	end("step");
	fake_write(PMU "status", "counting");
	call("other", MSEC);
	call("step", 100 * SEC);

	/* The loss is only 0.04% of the time, but may have had any share of the work. */
	value = total(0, 0);
	EXPECT_EQ(GL2_MISSING_LOST, value.missing);
	EXPECT_TEXT("gl2c lost 40.0 of 100200 ms (preempted); another profiler", value.reason);
	EXPECT_TRUE(isnan(value.total));
	EXPECT_EQ(100160 * PER_MSEC(HIT), value.count);
	EXPECT_EQ(40 * MSEC, value.lost_ns);
	EXPECT_EQ(2, value.calls);
	EXPECT_NEAR(100 * PER_MSEC(HIT), value.min);

	EXPECT_EQ(GL2_NOT_MISSING, last(0, 0).missing);
	EXPECT_EQ(GL2_NOT_MISSING, total(1, 0).missing);
	EXPECT_EQ(3, total(0, 1).calls);
	EXPECT_NEAR(100200 * PER_MSEC(4), total(0, 1).total);
}

TEST_F(loss, one_between_calls_costs_none)
{
	ASSERT_EQ(0, open_regions("hit"));
	call("step", MSEC);
	lose(GL2C, SEC);
	call("step", MSEC);
	EXPECT_NEAR(2 * PER_MSEC(HIT), total(0, 0).total);
	EXPECT_EQ(0, total(0, 0).lost_ns);
	EXPECT_EQ(GL2_MISSING_LOST, total(GL2_SINCE_OPEN, 0).missing);
}

/* SQ loses 1 ms in a call of 5, and so 1% of the total: a healthy GPU does that. */
TEST_F(loss, a_routine_one_is_shown_and_costs_no_system_call)
{
	int calls;

	ASSERT_EQ(0, open_regions("sq:4"));
	calls = fake.nr_calls;
	for (int i = 0; i < 20; i++) {
		begin("step");
		lose(SQ, MSEC);
		fake_pass_time(4 * MSEC);
		end("step");
		call("step", 95 * MSEC);
	}
	EXPECT_EQ(80, fake.nr_calls - calls);
	EXPECT_EQ(GL2_NOT_MISSING, total(0, 0).missing);
	EXPECT_EQ(20 * MSEC, total(0, 0).lost_ns);
	EXPECT_EQ(20, total(0, 0).calls);
}

TEST_F(loss, a_fault_is_seen_through_many_short_calls)
{
	ASSERT_EQ(0, open_regions("sq:4"));
	call("step", 10 * SEC);
	fake.losing_blocks = 1 << SQ;
	fake_write(PMU "status", "gated");
	for (int i = 0; i < 20; i++)
		call("step", MSEC);
	EXPECT_TEXT("sq lost 1000.0 of 1000 us (gated)", last(0, 0).reason);
	EXPECT_TEXT("sq lost 20.0 of 10020 ms (gated)", total(0, 0).reason);
	EXPECT_TEXT("profile_standard", total(0, 0).reason);
	EXPECT_EQ(1, total(0, 0).calls);
}

TEST_F(loss, a_closed_window_is_named)
{
	ASSERT_EQ(0, open_regions("cb:1", "hit"));
	fake.losing_blocks = 1 << CB;
	fake_write(PMU "status", "gated");
	fake_write(PMU "hardware/windows_closed", "0x8000000");
	call("step", SEC);
	EXPECT_STREQ("cb has work but counts none: its window is closed; leave its events out",
		     total(0, 0).reason);
	EXPECT_NEAR(PER_SECOND(HIT), total(0, 1).total);
}

TEST_F(loss, a_late_report_reaches_calls_that_have_ended)
{
	ASSERT_EQ(0, open_regions("hit", "sq:4"));
	call("early", 100 * MSEC);
	call("step", 100 * MSEC);
	call("step", 100 * MSEC);
	fake_pass_time(20 * MSEC);
	fake_report_loss(GL2C, 170 * MSEC);
	gl2_regions_read(h.regions);

	EXPECT_EQ(GL2_NOT_MISSING, total(0, 0).missing);
	EXPECT_EQ(1, total(0, 0).calls);
	EXPECT_EQ(GL2_MISSING_LOST, total(1, 0).missing);
	EXPECT_EQ(150 * MSEC, total(1, 0).lost_ns);
	EXPECT_EQ(0, total(1, 0).calls);
	EXPECT_EQ(GL2_MISSING_LOST, last(1, 0).missing);
	EXPECT_EQ(2, total(1, 1).calls);
}

/* The module's clock and perf's are read a moment apart, so a long fault seems late at times. */
TEST_F(loss, a_late_report_spares_the_spread_of_earlier_calls)
{
	ASSERT_EQ(0, open_regions("hit"));
	call("step", 100 * MSEC);
	fake.losing_blocks = 1 << GL2C;
	call("step", 100 * MSEC);
	fake_pass_time(MSEC);
	fake_report_loss(GL2C, 1000);
	call("step", 100 * MSEC);
	EXPECT_EQ(1, total(0, 0).calls);
}

TEST_F(loss, only_a_sharing_set_is_crowded_out)
{
	fake.crowded = true;
	ASSERT_EQ(0, open_regions("hit"));
	call("step", SEC);
	EXPECT_NEAR(PER_SECOND(HIT), total(0, 0).total);

	ASSERT_EQ(0, open_with((struct gl2_regions_options){ GL2_REGIONS_SHARE }, NAMES("hit")));
	begin("step");
	fake_pass_time(20 * MSEC);
	fake.crowded = false;
	fake_pass_time(80 * MSEC);
	end("step");
	EXPECT_EQ(GL2_MISSING_CROWDED_OUT, total(0, 0).missing);
	EXPECT_TEXT("another program had the counters for 20 of 100 ms; stop", total(0, 0).reason);
	EXPECT_EQ(20 * MSEC, total(0, 0).lost_ns);
	EXPECT_EQ(0, total(0, 0).calls);
}

TEST_F(loss, an_evicted_group_comes_back)
{
	ASSERT_EQ(0, open_regions("hit"));
	begin("evicted");
	fake.evicting = true;
	fake_pass_time(MSEC);
	fake.evicting = false;
	end("evicted");
	call("after", MSEC);

	EXPECT_EQ(GL2_MISSING_CROWDED_OUT, total(0, 0).missing);
	EXPECT_TEXT("other pinned events took the counters", total(0, 0).reason);
	EXPECT_NEAR(PER_MSEC(HIT), total(1, 0).total);
}

/* The begin has no baseline, and the read at the end works. */
TEST_F(loss, a_call_that_begins_in_an_outage_is_missing)
{
	ASSERT_EQ(0, open_regions("hit"));
	fake_pass_time(MSEC);
	fake.read_error = -EIO;
	fake_write(PMU "status", "resetting");
	ASSERT_EQ(0, begin("step"));
	fake.read_error = 0;
	fake_write(PMU "status", "counting");
	fake_pass_time(MSEC);
	ASSERT_EQ(0, end("step"));
	EXPECT_EQ(GL2_MISSING_LOST, total(0, 0).missing);
	EXPECT_TEXT("counting stopped (resetting)", total(0, 0).reason);

	call("step", MSEC);
	EXPECT_NEAR(PER_MSEC(HIT), last(0, 0).total);
}

TEST_HARNESS_MAIN
