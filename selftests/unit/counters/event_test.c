// SPDX-License-Identifier: GPL-2.0
/* Adding, deleting and reading events, in the batches that perf makes. */
#include "fake/fixture.h"

GPU_FIXTURE(event);

TEST_F(event, counts_only_between_its_commits)
{
	struct event *hit = open_event("hit");

	run(10 * MS);
	EXPECT_EQ(0, read_event(hit));
	for (int i = 0; i < 3; i++) {
		u64 count;

		enable(hit);
		run(10 * MS);
		disable(hit);
		count = hit->count.value;
		run(10 * MS);
		EXPECT_EQ(count, read_event(hit));
		EXPECT_TRUE(is_exact(hit));
	}
}

TEST_F(event, added_and_deleted_in_one_batch_it_costs_nothing)
{
	struct event *hit = open_event("hit");
	u64 accesses = gpu.accesses;

	ASSERT_EQ(0, add(hit));
	del(hit);
	del(hit);
	commit();
	EXPECT_EQ(accesses, gpu.accesses);
	run(10 * MS);
	EXPECT_EQ(0, read_event(hit));
}

TEST_F(event, deleted_and_added_in_one_batch_it_counts_on_at_no_cost)
{
	struct event *events[GL2_MAX_COUNTERS], *lost = start_event("lost_ns");
	u64 accesses;

	fill_block(GL2_GL2C, events);
	run(10 * MS);
	accesses = gpu.accesses;
	for (int n = 0; n < 4; n++)
		del(events[n]);
	for (int n = 4; n--;)
		ASSERT_EQ(0, add(events[n]));
	commit();
	EXPECT_EQ(accesses, gpu.accesses);

	run(10 * MS);
	for (int n = 0; n < 4; n++)
		EXPECT_TRUE(is_exact(events[n]));
	EXPECT_EQ(0, read_event(lost));
}

TEST_F(event, deleted_twice_in_one_batch_it_keeps_its_last_counts)
{
	struct event *hit = start_event("hit");

	run(10 * MS);
	del(hit);
	ASSERT_EQ(0, add(hit));
	disable(hit);
	run(10 * MS);
	EXPECT_TRUE(is_exact(hit));
}

TEST_F(event, closed_before_its_commit_it_keeps_its_last_counts)
{
	struct event *hit = start_event("hit");

	run(10 * MS);
	del(hit);
	close_event(hit);
	EXPECT_TRUE(is_between(hit->count.value, hit->least, hit->most));
}

TEST_F(event, a_newcomer_does_not_move_it_if_another_counter_will_do)
{
	struct event *events[GL2_MAX_COUNTERS], *lost = start_event("lost_ns"), *hit;

	fill_block(GL2_GL2C, events);
	hit = open_event("hit");
	run(10 * MS);
	for (int n = 0; n < 4; n++)
		del(events[n]);
	ASSERT_EQ(0, add_group(GROUP(hit)));
	ASSERT_EQ(0, add_group(GROUP(events[0], events[1], events[2])));
	EXPECT_EQ(-ENOSPC, add(events[3]));
	commit();

	run(10 * MS);
	for (int n = 0; n < 4; n++)
		EXPECT_TRUE(is_exact(events[n]));
	EXPECT_TRUE(is_exact(hit));
	EXPECT_EQ(0, read_event(lost));
}

TEST_F(event, a_move_to_make_room_for_a_level_is_lost_time)
{
	struct event *events[GL2_MAX_COUNTERS], *stay[5] = {}, *level;
	struct event *lost = start_event("lost_ns");

	/* Leave one event in each pair of counters. */
	fill_block(GL2_SQ, events);
	for (int n = 0; n < 8; n++) {
		if (events[n]->gl2.counter[0] % 2)
			stay[events[n]->gl2.counter[0] / 2] = events[n];
		else
			close_event(events[n]);
	}
	level = open_event("sq_level_waves");
	run(5 * MS);
	EXPECT_EQ(-ENOSPC, add(level));
	ASSERT_EQ(0, read_event(lost));

	for (int n = 0; n < 4; n++)
		del(stay[n]);
	ASSERT_EQ(0, add(level));
	ASSERT_EQ(0, add_group(stay));
	commit();
	run(5 * MS);
	EXPECT_TRUE(is_between(read_event(lost), 1, MS));
	for (int n = 0; n < 4; n++)
		EXPECT_TRUE(is_short_by_at_most(stay[n], lost->count.value));
	EXPECT_TRUE(is_exact(level));
}

TEST_F(event, a_group_gets_all_its_counters_or_none)
{
	struct event *events[GL2_MAX_COUNTERS], *hit = open_event("hit"), *busy;

	fill_block(GL2_TA, events);
	busy = open_event("ta_busy");
	EXPECT_EQ(-ENOSPC, add_group(GROUP(hit, busy)));
	commit();
	run(MS);
	EXPECT_EQ(0, read_event(hit));
	fill_block(GL2_GL2C, events);
	EXPECT_TRUE(counts_exactly_again(events[3]));
}

TEST_F(event, a_group_that_could_never_fit_is_known_at_the_open)
{
	struct gl2_request request = {};
	struct event *bytes = open_event("read_bytes");

	EXPECT_TRUE(gl2_request_add_event(&request, bytes->gl2.block, &bytes->gl2));
	EXPECT_TRUE(gl2_request_add_event(&request, bytes->gl2.block, &open_event("ta_busy")->gl2));
	EXPECT_TRUE(gl2_request_can_fit(&request, bytes->gl2.block));
	EXPECT_TRUE(gl2_request_add_event(&request, bytes->gl2.block, &open_event("hit")->gl2));
	EXPECT_FALSE(gl2_request_can_fit(&request, bytes->gl2.block));
	EXPECT_TRUE(gl2_request_can_fit(&request, NULL));
}

TEST_F(event, a_group_with_more_selects_than_any_block_has_counters_is_refused)
{
	struct event *group[GL2_MAX_COUNTERS + 2] = {};

	for (int n = 0; n <= GL2_MAX_COUNTERS; n++)
		group[n] = open_config(raw_config(GL2_SQ, FIRST_PLAIN + n), 0);
	EXPECT_EQ(-ENOSPC, add_group(group));
	EXPECT_EQ(0, add_group(group + 1));
	commit();
}

TEST_F(event, an_open_or_a_close_in_the_middle_of_a_batch_disturbs_nothing)
{
	struct event *events[GL2_MAX_COUNTERS], *lost = start_event("lost_ns"), *hit;

	fill_block(GL2_GL2C, events);
	hit = open_event("hit");
	run(10 * MS);
	del(events[0]);
	ASSERT_EQ(0, add(hit));
	close_event(open_event("miss"));
	commit();

	run(10 * MS);
	EXPECT_TRUE(is_exact(events[0]));
	EXPECT_TRUE(is_exact(hit));
	EXPECT_EQ(0, read_event(lost));
}

TEST_F(event, a_group_starts_and_is_read_at_one_instant)
{
	struct event *events[GL2_MAX_COUNTERS], *hit, *req;

	/* One member's select has yet to be written, and the other's is in place. */
	fill_block(GL2_GL2C, events);
	hit = open_event("hit");
	req = open_event("tcp_req");
	del(events[0]);
	ASSERT_EQ(0, add_group(GROUP(hit, req)));
	commit();
	run(10 * MS);
	read_group(GROUP(req, hit));
	EXPECT_GE(hit->count.value, 10 * MS * hit->rate);
	EXPECT_EQ(hit->count.value * req->rate, req->count.value * hit->rate);
}

TEST_F(event, events_share_a_counter_whatever_their_instances_and_weights)
{
	struct event *bytes = start_event("read_bytes"), *parts[8];

	for (int i = 0; i < 8; i++) {
		run(MS);
		parts[i] = start_config(config_of("ea_rdreq_64b"), BIT(i));
	}
	run(MS);
	close_event(parts[0]);
	run(MS);
	for (int i = 1; i < 8; i++)
		EXPECT_TRUE(is_exact(parts[i]));
	EXPECT_TRUE(is_exact(bytes));
}

TEST_F(event, a_sample_reuses_an_update_for_a_millisecond)
{
	struct event *hit = start_event("hit");
	u64 accesses;

	run(2 * MS);
	gl2_counters_sample(counters, &hit->gl2);
	EXPECT_GE(hit->count.value, 2 * MS * hit->rate);

	run(900 * US);
	accesses = gpu.accesses;
	gl2_counters_sample(counters, &hit->gl2);
	EXPECT_EQ(accesses, gpu.accesses);
	run(200 * US);
	gl2_counters_sample(counters, &hit->gl2);
	EXPECT_GE(hit->count.value, 3100 * US * hit->rate);
}

TEST_F(event, samples_take_a_quarter_of_the_cpu_at_most)
{
	struct event *hit = start_event("hit");
	u64 began, spent = 0;

	run(MS);
	gpu.access_ns = 50 * US;
	for (began = shim.now; shim.now - began < 200 * MS; run(100 * US)) {
		spent -= shim.now;
		gl2_counters_sample(counters, &hit->gl2);
		spent += shim.now;
	}
	EXPECT_TRUE(is_between(spent, 40 * MS, 52 * MS));
}

TEST_F(event, a_read_in_an_nmi_or_inside_the_lock_leaves_the_count_as_it_is)
{
	struct event *hit = start_event("hit");
	unsigned long flags;

	run(10 * MS);
	shim.in_nmi = true;
	gl2_counters_sample(counters, &hit->gl2);
	EXPECT_EQ(0, read_event(hit));
	shim.in_nmi = false;

	flags = gl2_lock(the_gpu);
	gl2_counters_sample(counters, &hit->gl2);
	EXPECT_EQ(0, read_event(hit));
	gl2_unlock(the_gpu, flags);
	EXPECT_TRUE(is_exact(hit));
}

TEST_F(event, lost_ns_counts_only_while_it_runs)
{
	struct event *lost = open_event("lost_ns");

	start_event("hit");
	begin_reset();
	run(100 * MS);
	enable(lost);
	run(30 * MS);
	gl2_counters_sample(counters, &lost->gl2);
	EXPECT_EQ(30 * MS, lost->count.value);
	disable(lost);
	run(100 * MS);
	EXPECT_EQ(30 * MS, read_event(lost));
	end_reset();
}

TEST_F(event, lost_ns_has_nothing_from_before_its_start)
{
	struct event *lost = open_event("lost_ns");

	start_event("hit");
	run(100 * MS);
	enable(lost);
	run(10 * MS);
	fake_start_profiler(7);
	EXPECT_TRUE(is_between(read_event(lost), 10 * MS, 11 * MS));
}

TEST_F(event, lost_ns_looks_for_a_loss_before_it_stops)
{
	struct event *lost = start_event("lost_ns");

	start_event("hit");
	gpu.dead = true;
	run(100 * US);
	disable(lost);
	EXPECT_GE(lost->count.value, 100 * US);
	gpu.dead = false;
}

TEST_F(event, a_migration_is_lost_time_although_lost_ns_is_stopped_too)
{
	struct event *lost = start_event("lost_ns"), *hit = start_event("hit");
	struct event *elsewhere = start_config(config_of("lost_ns"), BIT(GL2_TCP));
	u64 began = shim.now, ns;

	gl2_counters_set_migrating(counters, true);
	del(hit);
	del(elsewhere);
	disable(lost);
	run(30 * MS);
	ASSERT_EQ(0, add_group(GROUP(hit, lost, elsewhere)));
	commit();
	gl2_counters_set_migrating(counters, false);
	ns = shim.now - began;

	run(30 * MS);
	EXPECT_EQ(ns, read_event(lost));
	EXPECT_EQ(0, read_event(elsewhere));
	EXPECT_EQ(0, read_event(start_event("lost_ns")));
	EXPECT_TRUE(is_exact(hit));
}

TEST_F(event, a_loss_from_before_a_migration_may_be_found_after_it)
{
	struct event *lost = start_event("lost_ns"), *hit = start_event("hit");

	run(510 * MS);
	gpu.gated = BIT(GL2_GL2C);
	run(200 * MS);
	ASSERT_EQ(0, read_event(lost));

	gl2_counters_set_migrating(counters, true);
	disable(hit);
	disable(lost);
	enable(hit);
	enable(lost);
	gl2_counters_set_migrating(counters, false);

	run(600 * MS);
	EXPECT_STREQ("gated", status());
	EXPECT_GE(read_event(lost), 800 * MS);
}

TEST_F(event, in_a_migration_it_is_added_again_even_during_an_outage)
{
	struct event *lost = start_event("lost_ns"), *hit = start_event("hit");
	struct event *disabled = open_event("miss");

	begin_reset();
	gl2_counters_set_migrating(counters, true);
	disable(hit);
	disable(lost);
	run(30 * MS);
	EXPECT_EQ(-EAGAIN, add(disabled));
	EXPECT_EQ(0, add_group(GROUP(hit, lost)));
	commit();
	gl2_counters_set_migrating(counters, false);

	/* The time is lost for two reasons, but only once. */
	run(30 * MS);
	EXPECT_TRUE(is_between(read_event(lost), 60 * MS, 61 * MS));
	end_reset();
	run(20 * MS);
	EXPECT_TRUE(is_short_by_at_most(hit, read_event(lost)));
	EXPECT_TRUE(counts_exactly_again(hit));
}

/* This comes last, and needs the tests above to have run. */
TEST_F(event, every_transition_has_been_seen)
{
	EXPECT_EQ(0, transitions_missed(EVENT));
}

TEST_HARNESS_MAIN
