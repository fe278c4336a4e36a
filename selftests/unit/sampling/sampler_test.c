// SPDX-License-Identifier: GPL-2.0
/* The weights of samples, the pace of ticks, and lost time. */
#include "sampling/fixture.h"

SAMPLER_FIXTURE(sampling);

static struct fake_wave all_of_a(unsigned int slot)
{
	return WAVE_A;
}

/* With every slot full, each nanosecond must be in either the weights or the lost time. */
static bool adds_up(struct wave_event *event, struct wave_event *lost, u64 ns)
{
	return is_between(event->count.value / SLOTS + lost->count.value, ns - 200 * US,
			  ns + 200 * US);
}

TEST_F(sampling, weights_are_resident_time)
{
	struct wave_event *event = sample_waves(0, 4000), *counting = sample_waves(0, 0);
	struct wave_event *lost = count_lost(0);
	u64 ns = tick_for(5 * SEC);

	EXPECT_TRUE(is_near(ticks.count, 5000, 2));
	EXPECT_TRUE(is_near(event->weight_of_a, HALF_NS(ns) / 2, 4));
	EXPECT_TRUE(is_near(event->weight_of_b, HALF_NS(ns) / 2, 4));
	EXPECT_EQ(event->weight, event->weight_of_a + event->weight_of_b);
	EXPECT_EQ(event->weight, event->count.value);
	EXPECT_TRUE(is_near(counting->count.value, event->weight, 1));
	EXPECT_EQ(0, lost->count.value);
	EXPECT_TRUE(nothing_logged());
}

TEST_F(sampling, events_share_the_ticks_and_keep_their_rates)
{
	struct wave_event *slow = sample_waves(0, 400), *slowest = sample_waves(0, 8), *fast;
	u64 ns;

	for (int i = 0; i < 20; i++)
		fast = sample_waves(0, 1000000);
	waves.in_slot = all_of_a;
	ns = tick_for(2 * SEC + 10 * MS);

	EXPECT_TRUE(is_near(ticks.count * GL2_DRAWS, 2 * GL2_MAX_RATE, 2));
	EXPECT_EQ(ticks.count * GL2_DRAWS, fast->samples);
	EXPECT_TRUE(is_near(slow->samples, 800, 3));
	EXPECT_EQ(16, slowest->samples);
	EXPECT_TRUE(is_near(slow->weight, SLOTS * ns, 1));
	EXPECT_TRUE(is_near(slowest->weight, SLOTS * ns, 1));
}

TEST_F(sampling, a_slow_event_alone_names_its_processes)
{
	struct wave_event *event = sample_waves(0, 8);

	waves.in_slot = all_of_a;
	tick_for(10 * SEC);
	EXPECT_TRUE(is_near(event->samples, 80, 15));
	EXPECT_EQ(event->weight, event->weight_of_a);
}

TEST_F(sampling, processes_are_still_known_after_an_idle_spell)
{
	struct wave_event *event = sample_waves(0, 4000);

	waves.in_slot = all_of_a;
	gpu.busy = false;
	tick_for(SEC);
	gpu.busy = true;
	tick_once();
	EXPECT_EQ(PID_A, event->last.pid);
}

/* The shaders work for the first 2 ms of every 10. */
static void pulse(u64 ns)
{
	gpu.busy = shim.now % (10 * MS) < 2 * MS;
}

TEST_F(sampling, a_slow_link_lowers_the_rate_without_bias)
{
	struct wave_event *event = sample_waves(0, 4000), *lost = count_lost(0);
	u64 ns;

	waves.in_slot = all_of_a;
	gpu.access_ns = 20 * US;
	ns = tick_for(5 * SEC);
	EXPECT_TRUE(is_near(ticks.busy_ns, ns / 4, 5));

	event->weight = 0;
	shim.on_time = pulse;
	ns = tick_for(30 * SEC);
	EXPECT_TRUE(is_near(event->weight, SLOTS * ns / 5, 8));
	EXPECT_EQ(0, lost->count.value);
}

/* A read of a GPU that does not answer lasts until the PCIe request times out. */
TEST_F(sampling, the_rate_recovers_from_slow_ticks_on_a_gpu_that_stays_busy)
{
	u64 access_ns = gpu.access_ns, before;

	sample_waves(0, 4000);
	gpu.dead = true;
	gpu.access_ns = 50 * MS;
	tick_once();
	gpu.access_ns = access_ns;
	gpu.dead = false;
	tick_for(2 * SEC);

	before = ticks.count;
	tick_for(SEC);
	EXPECT_TRUE(is_near(ticks.count - before, 1000, 5));
}

/* The shaders work for the first tenth of every millisecond, which is the ticks' own period. */
static void beat(u64 ns)
{
	gpu.busy = shim.now % MS < MS / 10;
}

TEST_F(sampling, ticks_do_not_fall_in_step_with_a_load)
{
	struct wave_event *event = sample_waves(0, 4000);
	u64 ns;

	shim.on_time = beat;
	ns = tick_for(10 * SEC);
	EXPECT_TRUE(is_near(event->weight, HALF_NS(ns) / 10, 10));
}

TEST_F(sampling, pid_keeps_one_process)
{
	struct wave_event *event = sample_waves(PID_B, 4000), *lost = count_lost(PID_B);
	u64 ns = tick_for(2 * SEC);

	EXPECT_EQ(event->weight, event->weight_of_b);
	EXPECT_TRUE(is_near(event->weight, HALF_NS(ns) / 2, 6));
	EXPECT_EQ(0, lost->count.value);

	/* Another process gets the number, and the PASID. */
	shim_exit(PID_B);
	fake_set_client(0x8002, PID_B);
	tick_for(20 * MS);
	event->samples = 0;
	tick_for(SEC);
	EXPECT_EQ(0, event->samples);
}

TEST_F(sampling, with_pid_a_wave_of_unknown_owner_is_lost_time)
{
	struct wave_event *event, *lost, *unfiltered;
	u64 ns;

	fake_set_client(0x8001, 0);
	event = sample_waves(PID_B, 4000);
	lost = count_lost(PID_B);
	unfiltered = count_lost(0);
	ns = tick_for(2 * SEC);
	EXPECT_EQ(event->weight, event->weight_of_b);
	EXPECT_TRUE(is_near(lost->count.value, ns / 4, 6));
	EXPECT_EQ(0, unfiltered->count.value);
}

TEST_F(sampling, pids_are_those_of_the_readers_namespace)
{
	static struct pid_namespace inner = { PID_A - 7 }, other = { PID_A };
	struct wave_event *inside = sample_waves(0, 4000), *outside = sample_waves(0, 4000);

	inside->gl2.ns = &inner;
	outside->gl2.ns = &other;
	waves.in_slot = all_of_a;
	tick_once();
	EXPECT_EQ(7, inside->last.pid);
	EXPECT_EQ(GL2_OWNER_KNOWN, inside->last.raw.owner_state);
	EXPECT_EQ(0, outside->last.pid);
	EXPECT_EQ(GL2_OWNER_ELSEWHERE, outside->last.raw.owner_state);
}

TEST_F(sampling, a_new_process_is_unknown_for_one_tick)
{
	struct wave_event *event = sample_waves(0, 4000);

	waves.in_slot = all_of_a;
	fake_set_vmid(1, 0x8003);
	fake_set_client(0x8003, 300);
	tick_once();
	EXPECT_EQ(-1, event->last.pid);
	EXPECT_EQ(PC_A, event->last.ip);
	tick_once();
	EXPECT_EQ(300, event->last.pid);
}

TEST_F(sampling, refusals_leave_nothing_behind)
{
	struct wave_event *event;

	EXPECT_EQ(-EINVAL, try_sampling(&event, 2, 0, 4000));
	EXPECT_EQ(-EINVAL, try_sampling(&event, 1 << 24, 0, 4000));
	EXPECT_EQ(-ESRCH, try_sampling(&event, GL2_WAVE_NS, 999, 4000));
	EXPECT_EQ(0, amdgpu.turns);

	gpu.dead = true;
	EXPECT_EQ(-EIO, try_sampling(&event, GL2_WAVE_NS, PID_A, 4000));
	gpu.dead = false;
	clients.unreadable = true;
	EXPECT_EQ(-EOPNOTSUPP, try_sampling(&event, GL2_WAVE_NS, PID_A, 4000));
	unbind_amdgpu();
	EXPECT_EQ(-ENODEV, try_sampling(&event, GL2_WAVE_NS, PID_A, 4000));
	EXPECT_FALSE(shim_has_thread());
	EXPECT_EQ(0, shim_pid_references);
}

TEST_F(sampling, without_amdgpus_clients_only_the_pid_is_missing)
{
	struct wave_event *event;

	clients.unreadable = true;
	event = sample_waves(0, 4000);
	waves.in_slot = all_of_a;
	tick_for(50 * MS);
	EXPECT_EQ(-1, event->last.pid);
	EXPECT_EQ(PC_A, event->last.ip);
	EXPECT_EQ(1, event->last.raw.vmid);
	EXPECT_TRUE(logged("name no process"));
}

TEST_F(sampling, it_runs_beside_counting)
{
	struct wave_event *event = sample_waves(0, 4000);
	struct event *hit = start_event("hit");
	u64 ns = tick_for(SEC);

	EXPECT_TRUE(is_exact(hit));
	close_event(hit);
	ns += tick_for(SEC);
	EXPECT_TRUE(is_near(event->weight, HALF_NS(ns), 5));
}

TEST_F(sampling, a_short_yield_loses_nothing_and_a_long_one_shows)
{
	struct wave_event *event = sample_waves(0, 4000), *lost = count_lost(0);
	u64 began = shim.now;

	waves.in_slot = all_of_a;
	fake_take_locks(20 * MS);
	tick_for(100 * MS);
	EXPECT_EQ(0, lost->count.value);

	fake_take_locks(SEC);
	tick_for(2 * SEC);
	EXPECT_TRUE(is_between(lost->count.value, 890 * MS, SEC));
	EXPECT_TRUE(adds_up(event, lost, shim.now - began));
	EXPECT_TRUE(logged("could not be sampled"));
}

TEST_F(sampling, time_without_ticks_or_without_a_record_is_lost)
{
	struct wave_event *event = sample_waves(0, 4000), *lost = count_lost(0);
	u64 began = shim.now;

	waves.in_slot = all_of_a;
	run(SEC);
	tick_for(10 * MS);
	EXPECT_TRUE(is_near(lost->count.value, SEC, 1));

	ticks.cannot_record = true;
	tick_for(SEC);
	ticks.cannot_record = false;
	tick_once();
	EXPECT_TRUE(is_between(lost->count.value, 1880 * MS, 2 * SEC));
	EXPECT_TRUE(adds_up(event, lost, shim.now - began));
}

TEST_F(sampling, time_while_deleted_is_lost_only_in_a_migration)
{
	struct wave_event *event = sample_waves(0, 4000), *lost = count_lost(0);
	u64 began = shim.now;

	waves.in_slot = all_of_a;
	for (int migrating = 0; migrating <= 1; migrating++) {
		tick_for(10 * MS);
		run(400 * US);
		gl2_sampler_set_migrating(sampler, migrating);
		del_wave_event(event);
		del_wave_event(lost);
		run(50 * MS);
		add_wave_event(event);
		add_wave_event(lost);
		tick_once();
		EXPECT_EQ(migrating * 50 * MS, lost->count.value);
	}
	EXPECT_TRUE(adds_up(event, lost, shim.now - began - 50 * MS));
}

static void set_fault(const char *status, bool on)
{
	if (!strcmp(status, "resetting"))
		on ? begin_reset() : end_reset();
	else if (!strcmp(status, "suspended"))
		gl2_lease_set_paused(the_gpu, on);
	else if (!strcmp(status, "unresponsive"))
		gpu.dead = on;
	else if (on)
		unbind_amdgpu();
	else
		bind_amdgpu();
}

TEST_F(sampling, it_outlives_every_fault)
{
	static const char * const faults[][2] = {
		{ "resetting", "being reset" }, { "suspended", "is suspended" },
		{ "unresponsive", "does not answer" }, { "unbound", "was unbound" },
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(faults); i++) {
		struct wave_event *event, *lost;
		u64 began, samples;

		load_sampler(GFX11, 0);
		waves.in_slot = all_of_a;
		EXPECT_STREQ("idle", gl2_sampler_status(sampler));
		event = sample_waves(0, 4000);
		ASSERT_EQ(0, try_sampling(&lost, GL2_WAVES_LOST_NS, 0, 4000));
		began = shim.now;
		tick_for(100 * MS);

		set_fault(faults[i][0], true);
		samples = event->samples;
		tick_for(SEC);
		EXPECT_EQ(samples, event->samples);
		EXPECT_STREQ(faults[i][0], gl2_sampler_status(sampler));
		EXPECT_TRUE(logged(faults[i][1]));

		/* The GPU then sleeps, so its harvest has to wait for a tick. */
		amdgpu.asleep = true;
		set_fault(faults[i][0], false);
		tick_for(100 * MS);
		EXPECT_STREQ("sampling", gl2_sampler_status(sampler));
		EXPECT_EQ(PID_A, event->last.pid);
		EXPECT_TRUE(is_near(lost->count.value, SEC, 2));
		EXPECT_EQ(lost->count.value, lost->weight);
		EXPECT_TRUE(adds_up(event, lost, shim.now - began));
		EXPECT_LE(ticks.most_accesses, 100);
	}
}

TEST_HARNESS_MAIN
