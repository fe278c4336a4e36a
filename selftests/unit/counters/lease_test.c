// SPDX-License-Identifier: GPL-2.0
/* The lease: when its thread runs, and how it shares amdgpu's locks and serves its clients. */
#include "fake/fixture.h"

GPU_FIXTURE(lease);

static enum gl2_lease_state state(void)
{
	return the_gpu->lease.state;
}

TEST_F(lease, is_held_from_the_first_open_to_the_last_close)
{
	struct event *first, *second;
	u64 began = shim.now, accesses;

	EXPECT_STREQ("idle", status());
	first = open_event("hit");
	second = open_event("miss");
	EXPECT_LT(shim.now - began, MS);
	EXPECT_TRUE(amdgpu.awake && amdgpu.locked && gpu.settings.clock_on);
	EXPECT_STREQ("counting", status());

	close_event(first);
	EXPECT_TRUE(amdgpu.awake && amdgpu.locked);
	close_event(second);
	EXPECT_FALSE(amdgpu.awake || amdgpu.locked || shim_has_thread());
	EXPECT_TRUE(settings_are(&self->found));
	EXPECT_STREQ("idle", status());

	accesses = gpu.accesses;
	run(10 * SEC);
	EXPECT_EQ(accesses, gpu.accesses);
	EXPECT_TRUE(nothing_logged());
}

TEST_F(lease, a_waiter_gets_the_locks_at_once_and_no_count_is_lost)
{
	struct event *lost = start_event("lost_ns"), *hit = start_event("hit");

	for (int i = 0; i < 20; i++) {
		run(7 * MS);
		EXPECT_LT(fake_take_locks(3 * MS), 200 * US);
		EXPECT_STREQ("counting", status());
	}
	run_until(state() == GL2_LEASE_HELD);
	EXPECT_TRUE(is_exact(hit));
	EXPECT_EQ(0, read_event(lost));
}

TEST_F(lease, without_the_tracepoint_a_waiter_is_seen_within_2_ms)
{
	amdgpu.no_tracepoint = true;
	start_event("hit");
	for (int i = 0; i < 20; i++) {
		run(7 * MS + i * 100 * US);
		EXPECT_LT(fake_take_locks(US), 2200 * US);
	}
}

TEST_F(lease, is_yielded_once_a_second_regardless)
{
	start_event("hit");
	run(5500 * MS);
	EXPECT_EQ(6, amdgpu.turns);
}

TEST_F(lease, a_read_in_a_yield_has_the_count_from_its_start)
{
	struct event *lost = start_event("lost_ns"), *hit = start_event("hit");
	u64 accesses;

	run(40 * MS);
	fake_take_locks(50 * MS);
	accesses = gpu.accesses;
	run(10 * MS);
	EXPECT_TRUE(is_short_by_at_most(hit, 10 * MS + 100 * US));
	EXPECT_EQ(0, read_event(lost));
	EXPECT_EQ(accesses, gpu.accesses);
}

TEST_F(lease, an_event_starts_in_a_yield_only_if_its_select_is_in_place)
{
	struct event *events[5];

	for (int i = 0; i < 5; i++)
		events[i] = open_config(raw_config(GL2_GL2C, 20 + i), 0);
	gpu.busy = false;
	fake_take_locks(50 * MS);

	EXPECT_EQ(-EAGAIN, add(events[4]));
	enable(events[0]);
	gpu.busy = true;
	run(60 * MS);
	enable(events[4]);
	run(MS);
	EXPECT_TRUE(is_exact(events[0]));
	EXPECT_TRUE(is_exact(events[4]));
}

TEST_F(lease, a_long_yield_is_lost_once_lost_ns_has_been_read_in_it)
{
	struct event *lost = start_event("lost_ns"), *hit = start_event("hit");
	struct event *miss = open_event("miss");

	fake_take_locks(300 * MS);
	run(400 * MS);
	EXPECT_EQ(0, read_event(lost));

	fake_take_locks(300 * MS);
	run(150 * MS);
	EXPECT_EQ(-EAGAIN, add(miss));
	EXPECT_TRUE(is_between(read_event(lost), 150 * MS, 151 * MS));
	run(500 * MS);
	EXPECT_TRUE(is_between(read_event(lost), 300 * MS, 301 * MS));
	EXPECT_TRUE(is_exact(hit));

	fake_take_locks(10 * MS);
	run(20 * MS);
	EXPECT_TRUE(is_between(read_event(lost), 300 * MS, 301 * MS));
}

TEST_F(lease, an_event_that_stops_in_a_long_yield_loses_that_time)
{
	struct event *lost = start_event("lost_ns"), *hit = start_event("hit");

	fake_take_locks(300 * MS);
	run(200 * MS);
	disable(hit);
	run(200 * MS);
	EXPECT_TRUE(is_between(read_event(lost), 200 * MS, 201 * MS));
	EXPECT_TRUE(is_short_by_at_most(hit, 201 * MS));
}

TEST_F(lease, waits_for_a_reset_to_end)
{
	start_event("hit");
	run(MS);
	begin_reset();
	run(100 * MS);
	EXPECT_EQ(GL2_LEASE_WAKING, state());
	EXPECT_FALSE(amdgpu.locked);

	end_reset();
	run(11 * MS);
	EXPECT_EQ(GL2_LEASE_HELD, state());
	EXPECT_STREQ("counting", status());
}

TEST_F(lease, only_a_leader_waits_for_a_reset_and_not_for_ever)
{
	u64 began = shim.now;

	begin_reset();
	EXPECT_EQ(-EIO, try_open(NULL, config_of("hit"), 0, SIBLING));
	EXPECT_LT(shim.now - began, 20 * MS);
	EXPECT_EQ(-EIO, try_open(NULL, config_of("hit"), 0, 0));
	EXPECT_TRUE(is_between(shim.now - began, 15 * SEC, 16 * SEC));
	EXPECT_EQ(GL2_LEASE_STOPPED, state());
	EXPECT_FALSE(amdgpu.awake);
}

TEST_F(lease, a_gpu_that_will_not_wake_fails_a_sibling_at_once)
{
	u64 began = shim.now;

	amdgpu.will_not_wake = true;
	EXPECT_EQ(-EIO, try_open(NULL, config_of("hit"), 0, SIBLING));
	EXPECT_LT(shim.now - began, 20 * MS);
	EXPECT_TRUE(logged("does not answer"));
	EXPECT_EQ(GL2_LEASE_STOPPED, state());

	amdgpu.will_not_wake = false;
	EXPECT_TRUE(counts_exactly_again(start_event("hit")));
}

TEST_F(lease, a_stalled_thread_tries_again_each_second)
{
	struct event *hit = start_event("hit");

	amdgpu.outage = GL2_OUTAGE_UNRESPONSIVE;
	run_until(state() == GL2_LEASE_STALLED);
	EXPECT_STREQ("unresponsive", status());
	amdgpu.outage = GL2_NO_OUTAGE;
	run(990 * MS);
	EXPECT_STREQ("unresponsive", status());
	run(40 * MS);
	EXPECT_TRUE(counts_exactly_again(hit));

	/* A reset may be what mends the GPU, and its end is then noticed sooner. */
	amdgpu.outage = GL2_OUTAGE_UNRESPONSIVE;
	run_until(state() == GL2_LEASE_STALLED);
	begin_reset();
	run_until(state() == GL2_LEASE_WAKING);
	end_reset();
	run(12 * MS);
	EXPECT_TRUE(counts_exactly_again(hit));
}

TEST_F(lease, a_reset_lock_that_is_taken_for_a_moment_is_no_outage)
{
	struct event *lost = start_event("lost_ns"), *hit = start_event("hit");

	amdgpu.reset_lock_taken = true;
	fake_take_locks(1);
	run(20 * MS);
	EXPECT_EQ(GL2_LEASE_YIELDED, state());
	amdgpu.reset_lock_taken = false;
	run(3 * MS);
	EXPECT_TRUE(is_exact(hit));
	EXPECT_EQ(0, read_event(lost));
}

TEST_F(lease, the_last_close_waits_at_most_2_s_for_a_reset)
{
	u64 began;

	start_event("hit");
	begin_reset();
	began = shim.now;
	close_all();
	EXPECT_TRUE(is_between(shim.now - began, 2 * SEC, 2 * SEC + 20 * MS));
	EXPECT_FALSE(amdgpu.awake);
}

TEST_F(lease, no_open_waits_while_the_system_sleeps_or_amdgpu_is_unbound)
{
	u64 began = shim.now;

	gl2_lease_set_paused(the_gpu, true);
	EXPECT_EQ(-EIO, try_open(NULL, config_of("hit"), 0, 0));
	gl2_lease_set_paused(the_gpu, false);
	EXPECT_TRUE(gl2_gpu_attached_at(the_gpu, "0000:03:00.0"));
	unbind_amdgpu();
	EXPECT_FALSE(gl2_gpu_attached_at(the_gpu, "0000:03:00.0"));
	EXPECT_EQ(-ENODEV, try_open(NULL, config_of("hit"), 0, 0));
	EXPECT_EQ(began, shim.now);

	ASSERT_EQ(0, bind_amdgpu());
	EXPECT_FALSE(shim_has_thread());

	/* amdgpu may also go in the middle of an open. */
	ASSERT_EQ(0, gl2_lease_get(the_gpu));
	unbind_amdgpu();
	EXPECT_EQ(-ENODEV, gl2_lease_run(the_gpu, true, NULL, NULL));
	gl2_lease_put(the_gpu);
}

TEST_F(lease, the_thread_keeps_interrupts_off_for_100_accesses_at_most)
{
	for (int select = 20; select < 24; select++)
		start_config(raw_config(GL2_TCP, select), 0);
	for (int select = 20; select < 28; select++)
		start_config(raw_config(GL2_SQ, select), 0);
	run(600 * MS);
	begin_reset();
	end_reset();
	run(600 * MS);
	close_all();
	EXPECT_TRUE(is_between(longest_hold, 50, 100));
}

TEST_F(lease, so_it_does_with_every_block_in_use)
{
	for (int i = 0; i < 4; i++) {
		struct fake_settings found;
		struct event *last;

		change_gpu(i & 1 ? GFX11 : GFX12, 0);
		found = gpu.settings;
		gpu.write_only = i & 1 ? FAKE_INDEX : 0;
		gpu.closed = i & 2 ? counters->windowed_blocks : 0;
		gpu.busy = false;
		for (unsigned int id = 0; id < GL2_NR_BLOCKS; id++)
			for (unsigned int n = 0; n < gpu.chip->gen->blocks[id].counters; n++)
				start_config(raw_config(id, FIRST_PLAIN + n), 0);
		last = start_config(raw_config(GL2_GCVML2, FIRST_PLAIN), 0);
		EXPECT_LT(shim_heap.live, 512 << 10);

		gpu.busy = true;
		longest_hold = 0;
		run(300 * MS);
		begin_reset();
		end_reset();
		run(50 * MS);
		/* After this fault the counters still run, and must be shown to be ours. */
		gpu.dead = true;
		run(260 * MS);
		gpu.dead = false;
		run(50 * MS);
		EXPECT_TRUE(i & 2 || counts_exactly_again(last));
		close_all();
		EXPECT_TRUE(is_between(longest_hold, 50, 100));
		EXPECT_TRUE(settings_are(&found));
	}
}

static void ignore_the_start(bool write, u32 reg, u32 value)
{
	if (write && reg == CP_PERFMON_CNTL && value == CP_PERFMON_RESET)
		gpu.ignores_writes = FAKE_STATE;
}

TEST_F(lease, a_failed_start_puts_every_block_back_within_250_accesses)
{
	for (unsigned int id = 0; id < GL2_NR_BLOCKS; id++)
		for (unsigned int n = 0; n < gpu.chip->gen->blocks[id].counters; n++)
			start_config(raw_config(id, FIRST_PLAIN + n), 0);
	gpu.dead = true;
	run(260 * MS);
	gpu.dead = false;
	gpu.on_access = ignore_the_start;
	longest_hold = 0;
	run(50 * MS);
	EXPECT_STREQ("unresponsive", status());
	EXPECT_TRUE(is_between(longest_hold, 50, 250));
	close_all();
	EXPECT_TRUE(settings_are(&self->found));
}

TEST_F(lease, a_profiler_of_the_last_block_alone_keeps_the_counters)
{
	for (unsigned int id = 0; id < GL2_NR_BLOCKS; id++)
		if (gpu.chip->gen->blocks[id].counters)
			start_config(raw_config(id, FIRST_PLAIN), 0);
	gpu.settings.selects[GL2_RLC][0] = 1;
	run(2 * SEC);
	EXPECT_STREQ("preempted", status());
	EXPECT_EQ(1, gpu.settings.selects[GL2_RLC][0]);
}

/* A second client, such as a sampling PMU would be. */
static struct {
	struct gl2_client client;
	u64 period;
	unsigned int attaches, polls, yields, finishes, clock_stops;
	enum gl2_outage outage;
} other;

static int read_status(void *unused)
{
	return gl2_gpu_answers(the_gpu) ? 0 : -EIO;
}

static void other_attached(struct gl2_client *client)
{
	gl2_assert_locked(the_gpu);
	other.attaches++;
}

static u64 other_poll(struct gl2_client *client)
{
	unsigned long flags = gl2_lock(the_gpu);

	other.polls += gl2_lease_usable(the_gpu) && !read_status(NULL);
	gl2_unlock(the_gpu, flags);
	return gl2_now() + other.period;
}

static void other_yield(struct gl2_client *client)
{
	other.yields += state() == GL2_LEASE_HELD;
}

static void other_finish(struct gl2_client *client)
{
	other.finishes += state() == GL2_LEASE_HELD;
}

static void other_outage(struct gl2_client *client, enum gl2_outage outage)
{
	other.outage = outage;
}

static void other_clock_stopped(struct gl2_client *client, u64 last_on)
{
	other.clock_stops++;
}

static void add_other_client(u64 period)
{
	static const struct gl2_client_ops ops = {
		.attached	= other_attached,
		.poll		= other_poll,
		.yield		= other_yield,
		.finish		= other_finish,
		.outage		= other_outage,
		.clock_stopped	= other_clock_stopped,
	};

	other.period = period;
	gl2_lease_add_client(the_gpu, &other.client, &ops);
}

TEST_F(lease, two_clients_are_each_polled_in_time)
{
	struct event *fast, *lost;

	add_other_client(SEC);
	fake_set_scale(GL2_SQ, 24, 16);
	fast = start_event("sq_wave_cycles");
	lost = start_event("lost_ns");
	run(200 * MS);
	EXPECT_TRUE(is_between(read_event(lost), 1, MS));
	EXPECT_TRUE(is_short_by_at_most(fast, MS));

	other.period = 2 * MS;
	run(10 * MS);
	other.polls = 0;
	run(200 * MS);
	EXPECT_TRUE(is_between(other.polls, 90, 130));
}

TEST_F(lease, a_client_that_is_always_due_leaves_the_cpu_to_others)
{
	add_other_client(0);
	open_event("lost_ns");
	run(100 * MS);
	EXPECT_TRUE(is_between(other.polls, 90, 101));
}

TEST_F(lease, two_clients_both_hear_of_everything)
{
	add_other_client(SEC);
	start_event("hit");
	fake_take_locks(MS);
	EXPECT_EQ(1, other.yields);

	gpu.settings.clock_on = false;
	run(400 * MS);
	EXPECT_EQ(1, other.clock_stops);
	EXPECT_TRUE(logged("clock was turned off"));

	unbind_amdgpu();
	EXPECT_EQ(1, other.finishes);
	EXPECT_EQ(GL2_OUTAGE_UNBOUND, other.outage);
	EXPECT_TRUE(logged("unbound"));
	EXPECT_TRUE(settings_are(&self->found));

	ASSERT_EQ(0, bind_amdgpu());
	EXPECT_EQ(1, other.attaches);
}

TEST_F(lease, one_client_keeps_it_without_the_other)
{
	add_other_client(5 * MS);
	ASSERT_EQ(0, gl2_lease_get(the_gpu));
	EXPECT_EQ(0, gl2_lease_run(the_gpu, true, read_status, NULL));
	run(SEC);
	EXPECT_EQ(0, gpu.changes);
	EXPECT_STREQ("idle", status());

	EXPECT_TRUE(counts_exactly_again(start_event("hit")));
	close_all();
	other.polls = 0;
	run(100 * MS);
	EXPECT_GE(other.polls, 19);
	EXPECT_TRUE(counts_exactly_again(start_event("miss")));
	close_all();

	gl2_lease_put(the_gpu);
	EXPECT_EQ(1, other.finishes);
	EXPECT_TRUE(settings_are(&self->found));

	gl2_lease_remove_client(the_gpu, &other.client);
	start_event("hit");
	close_all();
	EXPECT_EQ(1, other.finishes);
}

/* This comes last, and needs the tests above to have run. */
TEST_F(lease, every_transition_has_been_seen)
{
	EXPECT_EQ(0, transitions_missed(LEASE));
}

TEST_HARNESS_MAIN
