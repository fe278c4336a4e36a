// SPDX-License-Identifier: GPL-2.0
/* Plans that count one process. */
#include "fixture.h"

LIBRARY_FIXTURE(filters);

static int start_for_process(struct handles *s, int pid, const char *const *formulas)
{
	int err = gl2_gpu_scan(&s->gpu, 1);

	if (err == 1)
		err = gl2_plan_new(s->gpu, &(struct gl2_plan_options){ .pid = pid }, &s->plan);
	for (; *formulas && err >= 0; formulas++)
		err = gl2_plan_add_formula(s->plan, *formulas);
	return err < 0 ? err : open_and_start(s);
}

TEST_F(filters, counts_add_up_as_the_filter_moves)
{
	ASSERT_EQ(0, start_for_process(&h, 3, NAMES("sq:4")));
	fake_pass_time(SEC / 10);
	ASSERT_EQ(0, gl2_session_follow(h.session, 7));
	fake_pass_time(SEC / 10);

	fake.open_error = -ESRCH;
	fake.opens_left = 1;
	EXPECT_EQ(-ESRCH, gl2_session_follow(h.session, 100));
	EXPECT_EQ(-ESRCH, gl2_session_follow(h.session, 0));
	EXPECT_EQ(-ESRCH, gl2_session_follow(h.session, 1 << 22));
	ASSERT_EQ(0, count_for(&h, SEC / 10));
	EXPECT_EQ((3 + 7 + 7) * PER_SECOND(4) / 10, exact(&h, 0));
}

TEST_F(filters, no_quantity_mixes_filtered_events_with_others)
{
	/* The last two have more events than SQ has counters, and share their parts' names. */
	static const char *const formulas[] = {
		"sq:4", "sq:4 + hit", "sq:4+sq:5+sq:6+sq:7+sq:8+sq:9+sq:10+sq:11+sq:12",
		"sq:4+sq:5+sq:6+sq:7+sq:8+sq:9+sq:10+sq:11+sq:12+hit", NULL
	};
	static const int selects[] = { 5 * 4, 4 + HIT, 5 * 72, 72 + HIT };

	ASSERT_EQ(0, start_for_process(&h, 2, formulas));
	ASSERT_EQ(0, gl2_session_follow(h.session, 5));
	ASSERT_EQ(0, count_for(&h, 2 * SEC));
	for (int i = 0; formulas[i]; i++) {
		EXPECT_EQ(i % 2 == 0, gl2_plan_quantity(h.plan, i)->filtered);
		EXPECT_TRUE(value_of(&h, i).estimate);
		EXPECT_EQ(2 * PER_SECOND(selects[i]), (long long)(value_of(&h, i).number + 0.5));
	}
}

static int start_filtering_all(struct handles *s)
{
	static const char *const names[] = { "sq:4", "hit", "grbm_count" };
	const struct gl2_plan_options options = { .flags = GL2_PLAN_FILTER_ALL, .pid = 3 };
	int err = gl2_gpu_scan(&s->gpu, 1) == 1 ? gl2_plan_new(s->gpu, &options, &s->plan) : -1;

	for (int i = 0; i < ARRAY_SIZE(names) && err >= 0; i++)
		err = gl2_plan_add(s->plan, names[i]);
	return err < 0 ? err : open_and_start(s);
}

TEST_F(filters, any_block_is_filtered_on_request)
{
	EXPECT_EQ(-EOPNOTSUPP, start_filtering_all(&h));
	finish(&h);

	fake_write(PMU "format/any_block", "config:62");
	ASSERT_EQ(0, start_filtering_all(&h));
	ASSERT_EQ(0, count_for(&h, SEC));
	EXPECT_EQ(3 * PER_SECOND(4), exact(&h, 0));
	EXPECT_EQ(3 * PER_SECOND(HIT), exact(&h, 1));
	EXPECT_FALSE(gl2_plan_quantity(h.plan, 2)->filtered);
}

TEST_HARNESS_MAIN
