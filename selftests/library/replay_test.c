// SPDX-License-Identifier: GPL-2.0
/* Adding up intervals, and joining the runs of single passes. */
#include "fixture.h"

LIBRARY_FIXTURE(replay);

/* The last two need a second pass, and the sum of five events has one in each. */
enum { FIRST, SECOND_PASS = 4, RATE, FIVE };

static int open_whole(struct handles *s)
{
	int err = make_plan(s, 0, NAMES("gl2c:11", "gl2c:12", "gl2c:13", "gl2c:14", "gl2c:15"));

	if (err || gl2_plan_add_formula(s->plan, "gl2c:16 / seconds") != RATE ||
	    gl2_plan_add_formula(s->plan, "gl2c:11+gl2c:12+gl2c:13+gl2c:14+gl2c:15") != FIVE)
		return -1;
	return open_and_start(s) ?: gl2_session_stop(s->session);
}

static int join_run(struct handles *whole, int pass, __u64 ns, int earlier)
{
	struct handles run = {};
	int err = gl2_plan_new_pass(whole->plan, pass, &run.plan) ?: open_and_start(&run) ?:
		  count_for(&run, ns) ?: gl2_interval_join(whole->interval, run.interval, earlier);

	finish(&run);
	return err;
}

TEST_F(replay, each_value_has_the_time_of_its_run)
{
	ASSERT_EQ(0, open_whole(&h));
	ASSERT_EQ(2, gl2_plan_nr_turns(h.plan));
	ASSERT_EQ(0, join_run(&h, 0, SEC, 0));
	EXPECT_EQ(GL2_MISSING_NOT_STARTED, value_of(&h, SECOND_PASS).missing);
	EXPECT_EQ(GL2_MISSING_NOT_STARTED, value_of(&h, FIVE).missing);

	ASSERT_EQ(0, join_run(&h, 1, 3 * SEC, 1));
	EXPECT_EQ(PER_SECOND(11), exact(&h, FIRST));
	EXPECT_EQ(3 * PER_SECOND(15), exact(&h, SECOND_PASS));
	EXPECT_EQ(PER_SECOND(16), exact(&h, RATE));
	EXPECT_EQ(PER_SECOND(11 + 12 + 13 + 14 + 3 * 15), exact(&h, FIVE));
	EXPECT_EQ(2 * SEC, gl2_interval_enabled_ns(h.interval));

	ASSERT_EQ(0, join_run(&h, 1, SEC, 0));
	EXPECT_EQ(GL2_MISSING_NOT_STARTED, value_of(&h, FIRST).missing);
	EXPECT_EQ(PER_SECOND(15), exact(&h, SECOND_PASS));
}

TEST_F(replay, a_loss_spoils_only_its_own_run)
{
	ASSERT_EQ(0, open_whole(&h));
	fake.losing_blocks = 1 << GL2C;
	ASSERT_EQ(0, join_run(&h, 0, SEC, 0));
	fake.losing_blocks = 0;
	ASSERT_EQ(0, join_run(&h, 1, SEC, 1));
	EXPECT_EQ(GL2_MISSING_LOST, value_of(&h, FIRST).missing);
	EXPECT_EQ(GL2_MISSING_LOST, value_of(&h, FIVE).missing);
	EXPECT_EQ(PER_SECOND(15), exact(&h, SECOND_PASS));
	EXPECT_EQ(SEC, gl2_interval_lost_ns(h.interval));
}

TEST_F(replay, a_sum_leaves_out_the_time_between)
{
	struct gl2_interval *sum;
	struct gl2_value value;

	ASSERT_EQ(0, start(&h, 0, NAMES("hit")));
	ASSERT_EQ(0, gl2_interval_new(h.plan, &sum));
	for (int seconds = 1; seconds <= 3; seconds++) {
		ASSERT_EQ(0, count_for(&h, seconds * SEC));
		if (seconds != 2)
			ASSERT_EQ(0, gl2_interval_add(sum, h.interval));
	}
	gl2_interval_value(sum, 0, &value);
	EXPECT_EQ(4 * PER_SECOND(HIT), (__u64)value.number);
	EXPECT_EQ(4 * SEC, gl2_interval_enabled_ns(sum));

	gl2_interval_clear(sum);
	gl2_interval_value(sum, 0, &value);
	EXPECT_EQ(GL2_MISSING_NOT_STARTED, value.missing);
	gl2_interval_free(sum);
}

TEST_F(replay, what_does_not_belong_is_refused)
{
	struct handles other = {};
	struct gl2_plan *pass;

	ASSERT_EQ(0, open_whole(&h));
	EXPECT_EQ(-EINVAL, gl2_plan_new_pass(h.plan, -1, &pass));
	EXPECT_EQ(-EINVAL, gl2_plan_new_pass(h.plan, 2, &pass));
	EXPECT_EQ(-EINVAL, join_run(&h, 0, MSEC, -1));

	ASSERT_EQ(0, make_plan(&other, 0, NAMES("hit")));
	EXPECT_EQ(-EINVAL, gl2_plan_new_pass(other.plan, 0, &pass));
	ASSERT_EQ(0, open_and_start(&other));
	EXPECT_EQ(-EINVAL, gl2_interval_add(h.interval, other.interval));
	EXPECT_EQ(-EINVAL, gl2_interval_join(h.interval, other.interval, 0));
	finish(&other);
}

TEST_HARNESS_MAIN
