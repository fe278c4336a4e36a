// SPDX-License-Identifier: GPL-2.0
/* One short run, made again and again, with a fault that begins at each of its moments in turn. */
#include "fake/fixture.h"

GPU_FIXTURE(any_moment);

static void (*fault)(void);
static unsigned int moments_left;

static void pass_moment(void)
{
	if (moments_left && !--moments_left)
		fault();
}

static void at_access(bool write, u32 reg, u32 value)
{
	pass_moment();
}

static void (*usual_on_unlock)(void);

/* amdgpu's state may change at any time, but the module looks at it once in each hold. */
static void at_unlock(void)
{
	usual_on_unlock();
	pass_moment();
}

/* Take the counters, probe a block, test the handover and use it.  Any step may be refused. */
static void use_gpu(struct event **lost, struct event **events)
{
	static const u16 selects[] = { FIRST_PLAIN, FIRST_PLAIN + 1, FIRST_PLAIN + 2 };

	if (try_open(lost, config_of("lost_ns"), 0, SIBLING))
		return;
	enable(*lost);
	for (int i = 0; i < 3; i++)
		if (try_open(&events[i], raw_config(GL2_TA, selects[i]), 0x3, SIBLING))
			return;

	add(events[0]);
	for (int turn = 1; turn < 4; turn++) {
		del(events[2 - (turn + 1) % 2]);
		add(events[2 - turn % 2]);
		commit();
		run(MS);
		read_event(events[0]);
	}
}

/* Returns how many moments there were.  A count that lost_ns does not explain ends the test. */
static unsigned int try_every_moment(void (*begin)(void), bool at_accesses, unsigned int write_only)
{
	for (unsigned int moment = 1;; moment++) {
		struct event *lost = NULL, *events[3] = {};
		bool struck;

		change_gpu(GFX12, 0);
		gpu.write_only = write_only;
		if (at_accesses)
			gpu.on_access = at_access;
		else
			usual_on_unlock = xchg(&shim.on_unlock, at_unlock);
		fault = begin;
		moments_left = moment;
		use_gpu(&lost, events);
		struck = !xchg(&moments_left, 0);
		if (!struck)
			return moment - 1;

		run(300 * MS);
		if (amdgpu.outage)
			fake_lose_state();
		end_reset();
		gpu.dead = false;
		run(30 * MS);

		shim_require(counts_exactly_again(start_event("hit")), "at moment %u", moment);
		shim_require(!strstr(shim_log, "another profiler"), "at moment %u", moment);
		for (int i = 0; i < 3 && events[i]; i++)
			shim_require(is_short_by_at_most(events[i], read_event(lost)),
				     "event %d, at moment %u", i, moment);
	}
}

static void die(void)
{
	gpu.dead = true;
}

static void flag_reset(void)
{
	amdgpu.outage = GL2_OUTAGE_RESETTING;
}

TEST_F(any_moment, the_gpu_dies)
{
	EXPECT_GT(try_every_moment(die, true, 0), 100);
}

TEST_F(any_moment, the_gpu_dies_where_its_settings_cannot_be_read)
{
	EXPECT_GT(try_every_moment(die, true, FAKE_INDEX | FAKE_STATE | FAKE_SELECTS), 100);
}

TEST_F(any_moment, a_reset_begins)
{
	EXPECT_GT(try_every_moment(flag_reset, false, 0), 20);
}

TEST_HARNESS_MAIN
