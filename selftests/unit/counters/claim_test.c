// SPDX-License-Identifier: GPL-2.0
/* The claim: taking the counters, losing them to each kind of fault, and getting them back. */
#include "fake/fixture.h"

#define THEIR_SELECT	7
/* A loss is dated from the last update, and another profiler must be quiet for half a second. */
#define MOST_EXTRA	(800 * MS)

#define for_each_loss(state) \
	for (enum gl2_claim_state state = GL2_CLAIM_PREEMPTED; state <= GL2_CLAIM_UNBOUND; state++)

GPU_FIXTURE(claim);

static const struct {
	const char *status;
	const char *message;
	int err;
} shown[] = {
	[GL2_CLAIM_PREEMPTED]		= { "preempted", "another profiler", -EBUSY },
	[GL2_CLAIM_UNRESPONSIVE]	= { "unresponsive", "does not answer", -EIO },
	[GL2_CLAIM_RESETTING]		= { "resetting", "being reset", -EIO },
	[GL2_CLAIM_SUSPENDED]		= { "suspended", "is suspended", -EIO },
	[GL2_CLAIM_UNBOUND]		= { "unbound", "was unbound", -ENODEV },
};

/* Begin or end the fault that leads to a state. */
static void set_fault(enum gl2_claim_state state, bool on)
{
	switch (state) {
	case GL2_CLAIM_PREEMPTED:
		if (on)
			fake_start_profiler(THEIR_SELECT);
		else
			gpu.settings.state = CP_PERFMON_RESET;
		break;
	case GL2_CLAIM_UNRESPONSIVE:
		gpu.dead = on;
		break;
	case GL2_CLAIM_RESETTING:
		on ? begin_reset() : end_reset();
		break;
	case GL2_CLAIM_SUSPENDED:
		gl2_lease_set_paused(the_gpu, on);
		if (on)
			fake_lose_state();
		break;
	default:
		if (on)
			unbind_amdgpu();
		else
			shim_require(!bind_amdgpu(), "cannot bind");
	}
}

static void run_to(enum gl2_claim_state state)
{
	run_until(counters->claim.state == state);
	run(2 * MS);
}

TEST_F(claim, each_fault_is_shown_and_its_time_is_lost)
{
	for_each_loss(state) {
		struct event *lost = start_event("lost_ns"), *hit = start_event("hit");
		u64 began, ns;

		run(100 * MS);
		began = shim.now;
		set_fault(state, true);
		run(SEC);
		EXPECT_STREQ(shown[state].status, status());
		EXPECT_TRUE(logged(shown[state].message));
		ns = shim.now - began;
		EXPECT_TRUE(is_between(read_event(lost), SEC, ns + 101 * MS));

		set_fault(state, false);
		run_to(GL2_CLAIM_COUNTING);
		ns = read_event(lost);
		EXPECT_TRUE(is_between(ns, SEC, SEC + MOST_EXTRA));
		EXPECT_TRUE(is_short_by_at_most(hit, ns));
		EXPECT_TRUE(counts_exactly_again(hit));
		run(SEC);
		EXPECT_EQ(ns, read_event(lost));
		EXPECT_STREQ("counting", status());
		EXPECT_TRUE(nothing_logged());
		close_all();
	}
}

TEST_F(claim, any_fault_can_follow_any_other)
{
	for_each_loss(from) {
		for_each_loss(to) {
			struct event *hit, *lost;
			u64 began;

			if (from == to)
				continue;
			change_gpu(GFX12, 0);
			lost = start_event("lost_ns");
			began = shim.now;
			hit = start_event("hit");
			set_fault(from, true);
			run_to(from);
			EXPECT_TRUE(logged(shown[from].message));

			set_fault(to, true);
			set_fault(from, false);
			run_to(to);
			EXPECT_TRUE(saw(CLAIM, from, to));
			EXPECT_STREQ(shown[to].status, status());
			EXPECT_TRUE(logged(shown[to].message));

			set_fault(to, false);
			run_to(GL2_CLAIM_COUNTING);
			EXPECT_TRUE(is_between(read_event(lost), shim.now - began - 3 * MS,
					       shim.now - began));
			EXPECT_TRUE(is_short_by_at_most(hit, lost->count.value));
			EXPECT_TRUE(counts_exactly_again(hit));
		}
	}
}

TEST_F(claim, a_fault_that_is_known_fails_the_open_and_changes_nothing)
{
	for_each_loss(state) {
		struct fake_settings before;

		change_gpu(GFX12, 0);
		set_fault(state, true);
		before = gpu.settings;
		EXPECT_EQ(shown[state].err, try_open(NULL, config_of("hit"), 0, 0));
		EXPECT_EQ(state, counters->claim.state);
		EXPECT_EQ(0, gpu.changes);
		EXPECT_TRUE(settings_are(&before));
		EXPECT_FALSE(amdgpu.awake);
		/* The log speaks of an outage only to those whose events it disturbs. */
		EXPECT_TRUE(state > GL2_CLAIM_UNRESPONSIVE || logged(shown[state].message));
		EXPECT_TRUE(nothing_logged());

		set_fault(state, false);
		EXPECT_STREQ("idle", status());
		EXPECT_TRUE(counts_exactly_again(start_event("hit")));
		EXPECT_EQ(0, read_event(start_event("lost_ns")));
	}
}

TEST_F(claim, an_event_that_stops_before_it_has_new_baselines_loses_that_time)
{
	struct event *lost = start_event("lost_ns"), *hit = start_event("hit");

	begin_reset();
	end_reset();
	run_until(saw(CLAIM, GL2_CLAIM_RESETTING, GL2_CLAIM_COUNTING));
	shim.starved = true;
	run(MS);
	disable(hit);
	shim.starved = false;
	run(SEC);
	EXPECT_TRUE(is_short_by_at_most(hit, read_event(lost)));
}

TEST_F(claim, the_counters_are_given_back_at_the_last_close)
{
	close_event(start_event("hit"));
	EXPECT_EQ(GL2_CLAIM_IDLE, counters->claim.state);
	EXPECT_TRUE(settings_are(&self->found));
	EXPECT_TRUE(counts_exactly_again(start_event("hit")));
}

TEST_F(claim, a_message_is_repeated_every_5_s_at_most)
{
	start_event("hit");
	for (int second = 0; second < 7; second++) {
		begin_reset();
		end_reset();
		run(SEC);
		EXPECT_TRUE(second % 5 ? nothing_logged() : logged("being reset"));
	}
}

TEST_F(claim, a_read_sees_an_outage_before_the_thread_does)
{
	struct event *lost = start_event("lost_ns"), *hit = start_event("hit");
	struct event *miss = open_event("miss");

	run(30 * MS);
	read_event(hit);
	shim.starved = true;
	amdgpu.outage = GL2_OUTAGE_SUSPENDED;
	EXPECT_STREQ("suspended", status());
	run(20 * MS);
	EXPECT_TRUE(is_between(read_event(lost), 20 * MS, 21 * MS));
	EXPECT_EQ(-EAGAIN, add(miss));
	shim.starved = false;
}

TEST_F(claim, unbinding_in_a_reset_leaves_the_registers_alone)
{
	struct event *lost = start_event("lost_ns"), *hit = start_event("hit");

	run(MS);
	amdgpu.outage = GL2_OUTAGE_RESETTING;
	unbind_amdgpu();
	EXPECT_STREQ("unbound", status());
	EXPECT_TRUE(is_between(read_event(lost), 2 * SEC, 2 * SEC + 10 * MS));

	fake_lose_state();
	end_reset();
	ASSERT_EQ(0, bind_amdgpu());
	run(2 * MS);
	EXPECT_TRUE(counts_exactly_again(hit));
}

TEST_F(claim, a_suspend_puts_the_registers_back_and_keeps_the_counts)
{
	struct event *hit = start_event("hit");

	run(100 * MS);
	gl2_lease_set_paused(the_gpu, true);
	EXPECT_TRUE(settings_are(&self->found));
	EXPECT_FALSE(amdgpu.awake);
	EXPECT_TRUE(is_short_by_at_most(hit, 200 * US));
}

TEST_F(claim, another_profiler_is_left_alone_even_by_a_close)
{
	struct event *hit = start_event("hit");
	struct fake_settings theirs;
	u64 count;

	run(10 * MS);
	count = read_event(hit);
	fake_start_profiler(THEIR_SELECT);
	theirs = gpu.settings;
	run(20 * MS);
	EXPECT_EQ(count, read_event(hit));
	EXPECT_STREQ("preempted", status());

	close_all();
	theirs.clock_on = false;
	EXPECT_TRUE(settings_are(&theirs));
}

TEST_F(claim, a_profiler_that_only_pauses_keeps_the_counters)
{
	struct event *hit = start_event("hit");

	gpu.settings.state = CP_PERFMON_STOP;
	read_event(hit);
	gpu.changes = 0;
	for (int dispatch = 0; dispatch < 5; dispatch++) {
		run(400 * MS);
		EXPECT_EQ(-EBUSY, try_open(NULL, config_of("miss"), 0, 0));
		gpu.settings.state = CP_PERFMON_COUNT;
		run(50 * MS);
		gpu.settings.state = CP_PERFMON_STOP;
	}
	EXPECT_EQ(0, gpu.changes);
	run(600 * MS);
	EXPECT_TRUE(counts_exactly_again(hit));
}

TEST_F(claim, takeover_takes_the_counters_and_leaves_them_stopped)
{
	struct event *hit = start_event("hit"), *miss;
	struct fake_settings theirs;

	fake_start_profiler(THEIR_SELECT);
	theirs = gpu.settings;
	run_to(GL2_CLAIM_PREEMPTED);
	ASSERT_EQ(0, try_open(&miss, config_of("miss"), 0, TAKEOVER));
	enable(miss);
	run(MS);
	EXPECT_TRUE(counts_exactly_again(hit));
	EXPECT_TRUE(is_exact(miss));

	close_all();
	theirs.state = CP_PERFMON_RESET;
	theirs.clock_on = false;
	EXPECT_TRUE(settings_are(&theirs));
}

TEST_F(claim, kfds_profiler_lock_is_never_taken_over)
{
	struct event *hit = start_event("hit");

	amdgpu.kfd_profiler = true;
	run(300 * MS);
	EXPECT_STREQ("preempted", status());
	EXPECT_EQ(-EBUSY, try_open(NULL, config_of("miss"), 0, TAKEOVER));
	amdgpu.kfd_profiler = false;
	run(600 * MS);
	EXPECT_TRUE(counts_exactly_again(hit));

	amdgpu.kfd_profiler = true;
	EXPECT_EQ(-EBUSY, try_open(NULL, config_of("miss"), 0, 0));
}

TEST_F(claim, a_changed_enable_is_another_profilers)
{
	start_event("hit");
	gpu.settings.enables[GL2_SQ_CTRL] &= ~SQ_CTRL_PS_EN;
	run(300 * MS);
	EXPECT_STREQ("preempted", status());
}

TEST_F(claim, where_selects_cannot_be_read_a_restart_is_another_profilers)
{
	struct event *hit;
	u64 count;

	gpu.write_only = FAKE_SELECTS;
	hit = start_event("hit");
	run(SEC);
	count = read_event(hit);
	fake_start_profiler(THEIR_SELECT);
	run(MS);
	EXPECT_EQ(count, read_event(hit));
	EXPECT_STREQ("preempted", status());
	run(SEC);
	EXPECT_EQ(count, read_event(hit));
}

TEST_F(claim, writes_that_are_ignored_fail_the_open)
{
	static const unsigned int kinds[] = { FAKE_ENABLES, FAKE_SELECTS,
					      FAKE_STATE | FAKE_ENABLES | FAKE_SELECTS };

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		change_gpu(GFX12, 0);
		gpu.ignores_writes = kinds[i];
		EXPECT_EQ(-EIO, try_open(NULL, config_of("hit"), 0, 0));
		EXPECT_TRUE(logged("does not answer"));
		EXPECT_TRUE(settings_are(&self->found));

		gpu.ignores_writes = 0;
		EXPECT_TRUE(counts_exactly_again(start_event("hit")));
	}
}

TEST_F(claim, writes_that_come_to_be_ignored_lose_the_time_since_the_last_check)
{
	struct event *lost = start_event("lost_ns"), *hit = start_event("hit");

	run(SEC);
	gpu.ignores_writes = FAKE_STATE | FAKE_ENABLES | FAKE_SELECTS;
	run(100 * MS);
	read_event(hit);
	EXPECT_EQ(-EIO, try_open(NULL, config_of("miss"), 0, 0));
	EXPECT_STREQ("unresponsive", status());
	EXPECT_TRUE(is_between(read_event(lost), 100 * MS, 700 * MS));
	EXPECT_TRUE(is_short_by_at_most(hit, lost->count.value));

	/* The counters would not stop, and must not be taken for another profiler's. */
	close_all();
	gpu.ignores_writes = 0;
	EXPECT_TRUE(counts_exactly_again(start_event("hit")));
	close_all();
	EXPECT_TRUE(settings_are(&self->found));
}

/* This comes last, and needs the tests above to have run. */
TEST_F(claim, every_transition_has_been_seen)
{
	EXPECT_EQ(0, transitions_missed(CLAIM));
}

TEST_HARNESS_MAIN
