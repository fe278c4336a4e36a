// SPDX-License-Identifier: GPL-2.0
/* Regions on a healthy GPU: their figures, their nesting and their cost. */
#include "regions.h"

LIBRARY_FIXTURE(regions);

TEST_F(regions, repeats_have_a_total_a_mean_and_a_spread)
{
	struct gl2_region_value value;

	ASSERT_EQ(0, open_regions("hit", "miss_max", "miss_min", "miss_avr"));
	for (int ms = 2; ms <= 6; ms += 2) {
		ASSERT_EQ(0, call("step", ms * MSEC));
		fake_pass_time(SEC);
	}
	EXPECT_EQ(3, gl2_region_get(h.regions, 0)->calls);
	EXPECT_EQ(12 * MSEC, gl2_region_get(h.regions, 0)->ns);

	value = total(0, 0);
	EXPECT_EQ(GL2_NOT_MISSING, value.missing);
	EXPECT_STREQ("", value.reason);
	EXPECT_EQ(12 * PER_MSEC(HIT), value.count);
	EXPECT_EQ(3, value.calls);
	EXPECT_NEAR(12 * PER_MSEC(HIT), value.total);
	EXPECT_NEAR(4 * PER_MSEC(HIT), value.mean);
	EXPECT_NEAR(2 * PER_MSEC(HIT), value.stddev);
	EXPECT_NEAR(2 * PER_MSEC(HIT), value.min);
	EXPECT_NEAR(6 * PER_MSEC(HIT), value.max);
	EXPECT_EQ(12 * 4000 * MISS, total(0, 1).count);
	EXPECT_EQ(12 * 1000 * MISS, total(0, 2).count);
	EXPECT_NEAR(12 * 2500 * MISS, total(0, 3).total);

	value = last(0, 0);
	EXPECT_EQ(6 * PER_MSEC(HIT), value.count);
	EXPECT_EQ(1, value.calls);
	EXPECT_TRUE(isnan(value.stddev));
}

/* The calls' own values are 12 and 4, and the work of both is 12 / 4. */
TEST_F(regions, the_total_of_a_ratio_is_of_the_summed_counts)
{
	ASSERT_EQ(0, open_regions("ratio = 120000 / gl2c:1", "rate=gl2c:1/seconds"));
	call("step", MSEC);
	call("step", 3 * MSEC);
	EXPECT_NEAR(3, total(0, 0).total);
	EXPECT_NEAR(8, total(0, 0).mean);
	EXPECT_EQ(0, total(0, 0).count);
	EXPECT_NEAR(PER_SECOND(1), total(0, 1).total);
}

TEST_F(regions, a_call_with_a_zero_divisor_is_left_out_of_the_mean)
{
	ASSERT_EQ(0, open_regions("l2_hit_rate"));
	call("step", MSEC);
	call("step", 0);
	EXPECT_EQ(GL2_MISSING_ZERO_DIVISOR, last(0, 0).missing);
	EXPECT_TEXT("is zero", last(0, 0).reason);
	EXPECT_TRUE(isnan(last(0, 0).total) && isnan(last(0, 0).mean));
	EXPECT_EQ(1, total(0, 0).calls);
	EXPECT_NEAR(100.0 * HIT / (HIT + MISS), total(0, 0).total);
	EXPECT_NEAR(100.0 * HIT / (HIT + MISS), total(0, 0).mean);
}

TEST_F(regions, a_count_keeps_every_digit)
{
	const __u64 us = 200000000001, calls = 101;

	ASSERT_EQ(0, open_regions("gl2c:1001"));
	for (int i = 0; i < calls; i++)
		call("long", us * 1000);
	EXPECT_EQ(calls * us * 10010, total(0, 0).count);
	EXPECT_NE(total(0, 0).count, (__u64)total(0, 0).total);
}

TEST_F(regions, a_region_is_a_path_and_includes_its_children)
{
	char name[] = "inner";

	ASSERT_EQ(0, open_regions("hit"));
	for (int i = 0; i < 2; i++) {
		ASSERT_EQ(0, begin("outer"));
		fake_pass_time(MSEC);
		ASSERT_EQ(1, call("inner", 10 * MSEC));
		ASSERT_EQ(1, call(name, 10 * MSEC));
		ASSERT_EQ(2, call("outer", 100 * MSEC));
		ASSERT_EQ(0, end("outer"));
	}
	ASSERT_EQ(3, call(name, SEC));
	*name = 'x';

	EXPECT_EQ(4, gl2_regions_count(h.regions));
	EXPECT_EQ(242 * PER_MSEC(HIT), total(0, 0).count);
	EXPECT_EQ(40 * PER_MSEC(HIT), total(1, 0).count);
	EXPECT_EQ(200 * PER_MSEC(HIT), total(2, 0).count);
	EXPECT_EQ(1242 * PER_MSEC(HIT), total(GL2_SINCE_OPEN, 0).count);
	EXPECT_EQ(4, gl2_region_get(h.regions, 1)->calls);
	EXPECT_EQ(0, gl2_region_get(h.regions, 2)->parent);
	EXPECT_EQ(1, gl2_region_get(h.regions, 2)->depth);
	EXPECT_EQ(GL2_SINCE_OPEN, gl2_region_get(h.regions, 3)->parent);
	EXPECT_EQ(1, gl2_region_find(h.regions, 0, "inner"));
	EXPECT_EQ(3, gl2_region_find(h.regions, GL2_SINCE_OPEN, "inner"));
	EXPECT_EQ(-ENOENT, gl2_region_find(h.regions, 1, "inner"));
}

TEST_F(regions, a_begin_or_an_end_is_one_read_and_no_allocation)
{
	struct fake before;

	ASSERT_EQ(0, open_regions("l2_hit_rate", "hit_max", "grbm_gui_active", "sq_waves",
				  "ta_busy", "gl1c_req", "tcp_req"));
	before = fake;
	for (int i = 0; i < 3; i++) {
		ASSERT_EQ(0, begin("outer"));
		ASSERT_EQ(1, call("inner", MSEC));
		ASSERT_EQ(0, end("outer"));
	}
	EXPECT_EQ(12, fake.nr_reads - before.nr_reads);
	EXPECT_EQ(12, fake.nr_calls - before.nr_calls);
	EXPECT_EQ(before.allocations_made, fake.allocations_made);
	for (int i = 0; i < 7; i++)
		EXPECT_EQ(3, total(1, i).calls);
}

TEST_F(regions, misuse_is_explained_and_changes_nothing)
{
	char name[GL2_NAME_SIZE + 1] = {};
	struct gl2_region_value value;
	int reads;

	ASSERT_EQ(0, open_regions("hit"));
	EXPECT_STREQ("", gl2_regions_error(h.regions));
	EXPECT_EQ(-EINVAL, end("a"));
	EXPECT_TEXT("cannot end 'a': no region has begun", gl2_regions_error(h.regions));
	ASSERT_EQ(0, begin("a"));
	ASSERT_EQ(1, begin("b\033[2J\n"));
	fake_pass_time(MSEC);

	reads = fake.nr_reads;
	EXPECT_EQ(-EINVAL, end("a"));
	EXPECT_TEXT("the innermost region is 'b?[2J?'", gl2_regions_error(h.regions));
	EXPECT_EQ(-EINVAL, gl2_regions_pause(h.regions));
	EXPECT_EQ(-EINVAL, end(NULL));
	EXPECT_EQ(-EINVAL, begin(NULL));
	EXPECT_EQ(-EINVAL, begin(""));
	EXPECT_EQ(-E2BIG, begin(memset(name, 'n', GL2_NAME_SIZE)));
	EXPECT_EQ(reads, fake.nr_reads);

	EXPECT_EQ(GL2_MISSING_NOT_STARTED, total(0, 0).missing);
	EXPECT_STREQ("no call of the region has ended", total(0, 0).reason);
	EXPECT_EQ(2, call(name + 1, MSEC));
	EXPECT_STREQ(name + 1, gl2_region_get(h.regions, 2)->name);
	EXPECT_EQ(1, end("b\033[2J\n"));
	EXPECT_EQ(0, end("a"));
	EXPECT_EQ(2 * PER_MSEC(HIT), total(0, 0).count);

	EXPECT_EQ(NULL, gl2_region_get(h.regions, 3));
	EXPECT_EQ(-EINVAL, gl2_region_total(h.regions, -2, 0, &value));
	EXPECT_EQ(-EINVAL, gl2_region_last(h.regions, 0, 1, &value));
}

TEST_F(regions, the_limits_can_be_reached_but_not_passed)
{
	int made;
	char name[16];

	ASSERT_EQ(0, open_regions("hit"));
	made = fake.allocations_made;
	for (int depth = 0; depth < GL2_DEPTH_LIMIT; depth++)
		ASSERT_EQ(depth, begin("deep"));
	EXPECT_EQ(-E2BIG, begin("deep"));
	EXPECT_TEXT("32 regions are open", gl2_regions_error(h.regions));
	for (int depth = GL2_DEPTH_LIMIT; depth--;)
		ASSERT_EQ(depth, end("deep"));

	for (int n = GL2_DEPTH_LIMIT; n < GL2_REGION_LIMIT; n++) {
		sprintf(name, "layer %d", n);
		ASSERT_EQ(n, call(name, n * MSEC));
	}
	EXPECT_EQ(-E2BIG, begin("one more"));
	EXPECT_TEXT("1024 regions", gl2_regions_error(h.regions));
	EXPECT_EQ(100, call("layer 100", 0));
	for (int n = GL2_DEPTH_LIMIT; n < GL2_REGION_LIMIT; n++) {
		sprintf(name, "layer %d", n);
		ASSERT_EQ(n, gl2_region_find(h.regions, GL2_SINCE_OPEN, name));
		ASSERT_EQ(n * PER_MSEC(HIT), total(n, 0).count);
	}
	EXPECT_EQ(made, fake.allocations_made);
}

TEST_F(regions, a_reset_forgets_only_the_calls_that_have_ended)
{
	ASSERT_EQ(0, open_regions("hit"));
	begin("run");
	call("step", 50 * MSEC);
	fake_pass_time(7 * MSEC);
	gl2_regions_reset(h.regions);
	EXPECT_EQ(GL2_MISSING_NOT_STARTED, last(1, 0).missing);

	ASSERT_EQ(1, call("step", MSEC));
	end("run");
	EXPECT_EQ(1, gl2_region_get(h.regions, 1)->calls);
	EXPECT_EQ(PER_MSEC(HIT), total(1, 0).count);
	EXPECT_NEAR(PER_MSEC(HIT), total(1, 0).max);
	EXPECT_EQ(58 * PER_MSEC(HIT), total(0, 0).count);
	EXPECT_EQ(PER_MSEC(HIT), total(GL2_SINCE_OPEN, 0).count);
}

TEST_F(regions, a_pause_gives_up_the_counters_and_keeps_the_figures)
{
	ASSERT_EQ(0, open_regions("hit"));
	call("step", MSEC);
	fake_pass_time(10 * MSEC);
	ASSERT_EQ(0, gl2_regions_pause(h.regions));
	ASSERT_EQ(0, gl2_regions_pause(h.regions));
	EXPECT_EQ(0, fake.nr_fds);
	EXPECT_EQ(-EINVAL, call("step", SEC));
	EXPECT_TEXT("paused", gl2_regions_error(h.regions));
	gl2_regions_read(h.regions);

	fake.open_error = -EBUSY;
	fake.opens_left = 2;
	EXPECT_EQ(-EBUSY, gl2_regions_resume(h.regions, &error));
	EXPECT_TEXT("another profiler", error.text);
	EXPECT_EQ(0, fake.nr_fds);

	ASSERT_EQ(0, gl2_regions_resume(h.regions, &error));
	ASSERT_EQ(0, gl2_regions_resume(h.regions, NULL));
	call("step", 2 * MSEC);
	EXPECT_EQ(3 * PER_MSEC(HIT), total(0, 0).count);
	EXPECT_EQ(13 * PER_MSEC(HIT), total(GL2_SINCE_OPEN, 0).count);

	/* After a reload of the module, the type may be another card's. */
	gl2_regions_pause(h.regions);
	fake_write(PMU "type", "78");
	EXPECT_EQ(-ENODEV, gl2_regions_resume(h.regions, &error));
	EXPECT_TEXT("the module was reloaded", error.text);
}

/* A child of fork() shares the events, so to disable them would stop the parent's counts. */
TEST_F(regions, a_close_only_closes)
{
	struct fake before;

	ASSERT_EQ(0, open_regions("hit", "sq_waves"));
	begin("unfinished");
	before = fake;
	finish(&h);
	EXPECT_EQ(before.nr_fds, fake.nr_calls - before.nr_calls);
}

TEST_HARNESS_MAIN
