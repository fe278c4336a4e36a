// SPDX-License-Identifier: GPL-2.0
/* A caller's mistakes, and calls to the system that fail. */
#include "fixture.h"

LIBRARY_FIXTURE(failures);

TEST_F(failures, a_plan_has_room_for_only_so_many_parts)
{
	char formula[GL2_FORMULA_SIZE];
	int count = 0, index;

	ASSERT_EQ(0, make_plan(&h, 0, NAMES("hit")));
	do {
		count++;
		sprintf(formula, "ta:%d + ta:%d + ta:%d", 3 * count, 3 * count + 1, 3 * count + 2);
		index = gl2_plan_add_formula(h.plan, formula);
	} while (index == count);
	EXPECT_EQ(-E2BIG, index);
	EXPECT_EQ(count, gl2_plan_nr_quantities(h.plan));
	EXPECT_EQ(count, gl2_plan_add(h.plan, "miss"));
}

TEST_F(failures, mistakes_are_errors_and_change_nothing)
{
	struct handles other = {};

	ASSERT_EQ(0, make_plan(&h, 0, NAMES("hit")));
	EXPECT_EQ(-ENOENT, gl2_plan_add(h.plan, "../type"));
	EXPECT_EQ(-ENOENT, gl2_plan_add(h.plan, "gl2c:1024"));
	EXPECT_EQ(-EINVAL, gl2_plan_add_formula(h.plan, "(hit +"));
	EXPECT_EQ(-E2BIG, gl2_plan_add_formula(h.plan, "((((((((((((((((( hit )))))))))))))))))"));
	EXPECT_EQ(-EINVAL, gl2_snapshot_new(h.plan, &h.last));
	for (int i = 1; i < GL2_QUANTITY_LIMIT; i++)
		ASSERT_EQ(i, gl2_plan_add(h.plan, "hit"));
	EXPECT_EQ(-E2BIG, gl2_plan_add(h.plan, "hit"));
	finish(&h);

	ASSERT_EQ(0, start(&h, 0, NAMES("hit")));
	ASSERT_EQ(0, start(&other, GL2_PLAN_ANY_NAME, NAMES("nonsense", "miss")));
	EXPECT_EQ(-EINVAL, gl2_plan_add(h.plan, "miss"));
	EXPECT_EQ(-EINVAL, gl2_session_read(h.session, other.last));
	EXPECT_EQ(-EINVAL, gl2_interval_set(h.interval, other.last, h.last));
	ASSERT_EQ(0, count_for(&h, SEC));
	EXPECT_EQ(-EINVAL, gl2_interval_set(h.interval, h.last, h.next));
	EXPECT_EQ(PER_SECOND(HIT), exact(&h, 0));
	EXPECT_EQ(-EINVAL, gl2_interval_value(h.interval, 1, &(struct gl2_value){}));
	EXPECT_FALSE(gl2_plan_quantity(other.plan, 0)->available);
	finish(&other);
}

TEST_F(failures, a_failed_read_is_returned)
{
	ASSERT_EQ(0, start(&h, 0, NAMES("hit")));
	fake.read_error = -ENODEV;
	EXPECT_EQ(-ENODEV, end_interval(&h));
	EXPECT_EQ(-ENODEV, gl2_session_stop(h.session));
}

/* An activity event that will not open is done without, so some failures are no error. */
TEST_F(failures, any_open_may_fail)
{
	int refused = 0;

	fake.open_error = -EMFILE;
	for (int n = 1; !fake.opens_left; n++) {
		int err;

		fake.opens_left = n;
		err = start(&h, 0, NAMES("read_bytes", "hit_max", "sq_waves"));
		ASSERT_TRUE(!err || (err == -EMFILE && !fake.nr_fds));
		refused += !!err;
		if (!err)
			ASSERT_EQ(0, count_for(&h, 200 * MSEC));
		finish(&h);
	}
	EXPECT_LE(10, refused);
}

TEST_F(failures, any_allocation_may_fail)
{
	int n = 0;

	while (!fake.allocations_left) {
		int err;

		fake.allocations_left = ++n;
		err = start(&h, 0, NAMES("read_bytes", "hit_max"));
		ASSERT_EQ(fake.allocations_left ? 0 : -ENOMEM, err);
		finish(&h);
		ASSERT_EQ(0, fake.nr_allocations);
		ASSERT_EQ(0, fake.nr_fds);
	}
	EXPECT_LE(20, n);
}

TEST_HARNESS_MAIN
