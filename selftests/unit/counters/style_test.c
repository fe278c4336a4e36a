// SPDX-License-Identifier: GPL-2.0
/* Blocks that have a control register of their own, and so are stopped to be read. */
#include "fake/fixture.h"

FIXTURE(style) {
	struct fake_settings found;
	struct event *lost;
	enum gl2_block_id id;
};

FIXTURE_VARIANT(style) {
	bool gfx12;
	enum gl2_block_id id;
	unsigned int write_only;
};

FIXTURE_VARIANT_ADD(style, gcea) { .id = GL2_GCEA };
FIXTURE_VARIANT_ADD(style, gcea_blind_index) { .id = GL2_GCEA, .write_only = FAKE_INDEX };
FIXTURE_VARIANT_ADD(style, rlc) { .id = GL2_RLC };
FIXTURE_VARIANT_ADD(style, rpb) { .gfx12 = true, .id = GL2_RPB };

FIXTURE_SETUP(style)
{
	change_gpu(variant->gfx12 ? GFX12 : GFX11, 0);
	gpu.write_only = variant->write_only;
	self->found = gpu.settings;
	self->id = variant->id;
	self->lost = start_config(config_of("lost_ns"), BIT_ULL(variant->id));
}

FIXTURE_TEARDOWN(style)
{
	unload_module();
}

#define START(n)	start_config(raw_config(self->id, FIRST_PLAIN + (n)), 0)

/* Is the count short by no more than lost_ns says, and is that no more than @most_ns? */
static bool is_covered(struct event *event, struct event *lost, u64 most_ns)
{
	u64 ns = read_event(lost);

	return is_between(ns, 1, most_ns) && is_short_by_at_most(event, ns);
}

TEST_F(style, every_counter_counts_and_the_stops_are_lost_time)
{
	unsigned int count = gpu.chip->gen->blocks[self->id].counters;
	struct event *events[GL2_MAX_COUNTERS];

	fill_block(self->id, events);
	run(SEC);
	for (int i = 0; i < 100; i++)
		read_group(GROUP(events[0], events[1]));
	EXPECT_TRUE(fake_is_running(self->id));
	for (unsigned int n = 0; n < count; n++) {
		EXPECT_GT(events[n]->least, BIT_ULL(29));
		EXPECT_TRUE(is_covered(events[n], self->lost, MS));
	}
	EXPECT_TRUE(nothing_logged());
	close_all();
	EXPECT_TRUE(settings_are(&self->found));
}

TEST_F(style, a_read_loses_only_the_time_for_which_one_instance_stands_still)
{
	struct event *event = START(0);
	u64 before = read_event(self->lost);

	for (int i = 0; i < 100; i++)
		read_event(event);
	EXPECT_TRUE(is_between(read_event(self->lost) - before, 100 * 3 * gpu.access_ns,
			       101 * 8 * gpu.access_ns));
}

TEST_F(style, a_new_select_costs_other_blocks_nothing_and_its_own_a_moment)
{
	for (enum gl2_reselect_way way = GL2_RESELECT_RUNNING; way <= GL2_RESELECT_RESET; way++) {
		struct event *events[GL2_MAX_COUNTERS], *next, *hit, *others;

		change_gpu(gpu.chip, 0);
		gpu.reselect = way;
		hit = start_event("hit");
		others = start_config(config_of("lost_ns"), BIT(GL2_GL2C));
		self->lost = start_config(config_of("lost_ns"), BIT_ULL(self->id));
		fill_block(self->id, events);
		next = open_config(raw_config(self->id, FIRST_PLAIN + 9), 0);
		for (int i = 0; i < 5; i++) {
			run(10 * MS);
			rotate(events[0], next);
			run(10 * MS);
			rotate(next, events[0]);
		}
		EXPECT_TRUE(is_covered(events[1], self->lost, 2 * MS));
		EXPECT_TRUE(is_covered(next, self->lost, 2 * MS));
		EXPECT_TRUE(is_exact(hit));
		EXPECT_EQ(0, read_event(others));
	}
}

static const struct gl2_block *stalled;

/* An update reads the control register just before it stops the block. */
static void stall_before_a_baseline(bool write, u32 reg, u32 value)
{
	if (!write && reg == stalled->control.reg.reg &&
	    !stalled->counter[1].totals[0].has_baseline) {
		gpu.on_access = NULL;
		shim_spend(10 * MS);
	}
}

TEST_F(style, a_new_select_is_lost_time_until_the_block_has_new_baselines)
{
	struct event *events[GL2_MAX_COUNTERS], *next;

	fill_block(self->id, events);
	next = open_config(raw_config(self->id, FIRST_PLAIN + 9), 0);
	run(MS);
	stalled = block_of(self->id);
	gpu.on_access = stall_before_a_baseline;
	rotate(events[0], next);
	ASSERT_EQ(NULL, gpu.on_access);
	EXPECT_TRUE(is_covered(events[1], self->lost, 11 * MS));
}

TEST_F(style, counters_are_cleared_before_they_can_saturate)
{
	struct event *event = START(0);
	u64 count;

	/* The module takes this leap for a restart, and goes on from the new values. */
	fake_set_counters(self->id, BIT_ULL(48) - BIT_ULL(34));
	count = read_event(event);
	run(30 * SEC);
	EXPECT_TRUE(is_between(read_event(event) - count, (30 * SEC - 5 * MS) * event->rate,
			       (30 * SEC + MS) * event->rate));
}

TEST_F(style, the_select_of_all_ones_counts_nothing)
{
	struct event *none = start_config(raw_config(self->id, 0xff), 0), *event = START(0);

	run(10 * MS);
	EXPECT_EQ(0, read_event(none));
	EXPECT_TRUE(is_covered(event, self->lost, MS));
}

TEST_F(style, another_profilers_counters_are_never_stopped)
{
	struct event *event = START(0);
	struct fake_settings theirs;

	run(10 * MS);
	fake_start_profiler(7);
	theirs = gpu.settings;
	gpu.block_accesses[self->id] = 0;
	run(MS);
	EXPECT_LE(read_event(event), event->most);
	EXPECT_STREQ("preempted", status());
	EXPECT_TRUE(is_between(gpu.block_accesses[self->id], 1, 3));
	EXPECT_TRUE(fake_is_running(self->id) && settings_are(&theirs));
}

TEST_F(style, a_block_that_somebody_else_has_stopped_is_noticed)
{
	const struct gl2_block_desc *desc = &gpu.chip->gen->blocks[self->id];
	struct event *event = START(0);

	run(10 * MS);
	fake_write(gl2_block_reg(desc, desc->control), desc->style->stop);
	run(251 * MS);
	EXPECT_STREQ("preempted", status());
	EXPECT_TRUE(is_covered(event, self->lost, 262 * MS));
}

TEST_F(style, a_control_register_that_ignores_writes_gives_no_wrong_count)
{
	struct event *first = START(0), *second = START(1);

	run(10 * MS);
	gpu.ignores_writes = FAKE_CONTROLS;
	EXPECT_LE(read_event(second), second->most);
	EXPECT_STREQ("unresponsive", status());
	run(10 * MS);
	gpu.ignores_writes = 0;
	run(SEC);
	EXPECT_STREQ("counting", status());
	EXPECT_TRUE(is_covered(first, self->lost, 100 * MS));
	EXPECT_TRUE(is_covered(second, self->lost, 100 * MS));
}

TEST_F(style, a_control_register_that_ignores_writes_casts_doubt_on_strobes)
{
	struct event *lost = start_config(config_of("lost_ns"), BIT_ULL(GL2_GL2C));
	struct event *hit = start_event("hit"), *event = START(0);

	run(10 * MS);
	gpu.ignores_writes = FAKE_STATE | FAKE_CONTROLS;
	run(10 * MS);
	read_event(hit);
	read_event(event);
	EXPECT_TRUE(is_short_by_at_most(hit, read_event(lost)));
	gpu.ignores_writes = 0;
}

static void ignore_the_restart(bool write, u32 reg, u32 value)
{
	if (write && reg != GRBM_GFX_INDEX && reg != CP_PERFMON_CNTL)
		gpu.ignores_writes = FAKE_CONTROLS;
}

TEST_F(style, a_restart_that_is_lost_is_not_taken_for_another_profiler)
{
	struct event *event = START(0);

	run(10 * MS);
	gpu.on_access = ignore_the_restart;
	read_event(event);
	gpu.on_access = NULL;
	gpu.ignores_writes = 0;
	EXPECT_STREQ("unresponsive", status());
	run(100 * MS);
	EXPECT_STREQ("counting", status());
	EXPECT_TRUE(is_covered(event, self->lost, 50 * MS));
}

TEST_F(style, an_index_that_moves_leaves_no_instance_stopped)
{
	struct event *first = START(0), *second = START(1);

	for (unsigned int reads = 1; reads < 12; reads++) {
		run(MS);
		gpu.moves_index_in = reads;
		read_group(GROUP(first, second));
		gpu.moves_index_in = 0;
		EXPECT_TRUE(fake_is_running(self->id));
	}
	EXPECT_TRUE(is_covered(first, self->lost, MS));
	EXPECT_TRUE(is_covered(second, self->lost, MS));
}

TEST_F(style, counting_resumes_after_a_gpu_reset)
{
	struct event *event = START(0);

	run(10 * MS);
	begin_reset();
	end_reset();
	run(SEC);
	EXPECT_TRUE(is_covered(event, self->lost, 30 * MS));
	close_all();
	EXPECT_TRUE(settings_are(&self->found));
}

TEST_F(style, registers_that_cannot_be_read_get_their_reset_values)
{
	struct event *event;

	gpu.write_only |= FAKE_SELECTS | FAKE_CONTROLS;
	event = START(0);
	run(SEC);
	EXPECT_TRUE(is_covered(event, self->lost, MS));
	close_all();
	EXPECT_TRUE(settings_are(&self->found));
}

TEST_HARNESS_MAIN
