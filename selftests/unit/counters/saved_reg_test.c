// SPDX-License-Identifier: GPL-2.0
/* Putting back the registers that the module has written, and no others. */
#include "fake/fixture.h"

GPU_FIXTURE(saved);

static void count_in_every_block(void)
{
	for (unsigned int id = 0; id < GL2_NR_BLOCKS; id++) {
		const struct gl2_block_desc *desc = &gpu.chip->gen->blocks[id];
		u64 config = raw_config(id, desc->filler);

		if (desc->counters)
			shim_require(counts_exactly_again(start_config(config, 0)),
				     "block %u does not count", id);
	}
	close_all();
}

/* What a profiler that has ended leaves behind. */
static struct fake_settings leave_values(u16 select)
{
	fake_start_profiler(select);
	gpu.settings.state = CP_PERFMON_STOP;
	return gpu.settings;
}

TEST_F(saved, what_was_found_is_put_back_each_time)
{
	for (u16 select = 5; select < 8; select++) {
		struct fake_settings found = leave_values(select);

		count_in_every_block();
		EXPECT_TRUE(settings_are(&found));
	}
	EXPECT_EQ(GL2_YES, answer(GL2_STATE_READS_BACK));
	EXPECT_EQ(GL2_YES, answer(GL2_ENABLES_READ_BACK));
	EXPECT_EQ(GL2_YES, answer(GL2_SELECTS_READ_BACK));
}

TEST_F(saved, what_cannot_be_read_gets_its_reset_value)
{
	gpu.write_only = FAKE_STATE | FAKE_ENABLES | FAKE_SELECTS;
	count_in_every_block();
	EXPECT_TRUE(settings_are(&self->found));
	EXPECT_EQ(GL2_NO, answer(GL2_STATE_READS_BACK));
	EXPECT_EQ(GL2_NO, answer(GL2_ENABLES_READ_BACK));
	EXPECT_EQ(GL2_NO, answer(GL2_SELECTS_READ_BACK));
	EXPECT_TRUE(nothing_logged());
}

TEST_F(saved, every_test_of_the_hardware_is_made_again_after_a_bind)
{
	gpu.write_only = FAKE_INDEX | FAKE_STATE | FAKE_ENABLES | FAKE_SELECTS;
	count_in_every_block();
	unbind_amdgpu();
	gpu.write_only = 0;
	amdgpu.asleep = true;
	ASSERT_EQ(0, bind_amdgpu());
	for (enum gl2_question question = 0; question <= GL2_SELECTS_HAND_OVER; question++)
		EXPECT_EQ(GL2_UNTESTED, answer(question));

	count_in_every_block();
	for (enum gl2_question question = 0; question <= GL2_CLOCK_BIT_SETS; question++)
		EXPECT_EQ(GL2_YES, answer(question));
	EXPECT_EQ(GL2_NO, answer(GL2_INDEX_MOVED));
}

TEST_F(saved, values_from_before_a_gpu_reset_are_not_put_back)
{
	struct event *hit;

	leave_values(5);
	/* We give GRBM's selects their reset value, and so cannot see that those were reset. */
	memset(gpu.settings.selects[GL2_GRBM], 0, sizeof(gpu.settings.selects[GL2_GRBM]));
	hit = start_event("hit");
	begin_reset();
	end_reset();
	run(20 * MS);
	EXPECT_TRUE(counts_exactly_again(hit));
	close_all();
	EXPECT_TRUE(settings_are(&self->found));
}

TEST_F(saved, a_block_that_nobody_opened_is_never_touched)
{
	start_event("hit");
	start_event("lost_ns");
	run(SEC);
	close_all();
	for (unsigned int id = 0; id < GL2_NR_BLOCKS; id++)
		EXPECT_EQ(id == GL2_GL2C || id == GL2_GRBM, gpu.block_accesses[id] > 0);
}

TEST_F(saved, a_block_that_has_been_closed_costs_no_access_and_no_more_memory)
{
	size_t memory = 0;

	start_event("hit");
	for (int round = 0; round < 3; round++) {
		for (unsigned int id = 0; id < GL2_NR_BLOCKS; id++)
			if (counters->chip_blocks & BIT_ULL(id))
				close_event(start_config(raw_config(id, FIRST_PLAIN + round), 0));
		memset(gpu.block_accesses, 0, sizeof(gpu.block_accesses));
		run(600 * MS);
		for (unsigned int id = 0; id < GL2_NR_BLOCKS; id++) {
			EXPECT_TRUE(id == GL2_GL2C || id == GL2_GRBM || !gpu.block_accesses[id])
				TH_LOG("%s", gl2_block_names[id]);
		}
		memory = memory ?: shim_heap.live;
		EXPECT_EQ(memory, shim_heap.live);
	}
}

TEST_F(saved, a_closed_block_that_reads_as_zero_is_still_put_back)
{
	start_event("hit");
	close_event(start_event("tcp_req"));
	memset(gpu.settings.selects[GL2_TCP], 0, sizeof(u32));
	close_all();
	EXPECT_TRUE(settings_are(&self->found));
}

/* The second use leaves alone most of the selects that the first wrote, and the reset cleared. */
TEST_F(saved, a_block_that_was_closed_during_a_reset_shows_no_other_profiler)
{
	for (unsigned int id = 0; id < GL2_NR_BLOCKS; id++) {
		struct event *events[GL2_MAX_COUNTERS + 1] = {}, *event;

		if (!(counters->chip_blocks & BIT_ULL(id)))
			continue;
		start_event("lost_ns");
		fill_block(id, events);
		for (struct event **old = events; *old; old++)
			close_event(*old);
		begin_reset();
		memset(gpu.settings.selects[id], 0, sizeof(gpu.settings.selects[id]));
		end_reset();
		run(20 * MS);

		event = start_config(raw_config(id, FIRST_PLAIN), 0);
		run(600 * MS);
		ASSERT_STREQ("counting", status())
			TH_LOG("%s", gl2_block_names[id]);
		EXPECT_TRUE(counts_exactly_again(event));
		close_all();
	}
}

/* Have a rotation's write to a select be lost.  Returns the event that it was for. */
static struct event *lose_a_select(void)
{
	struct event *events[GL2_MAX_COUNTERS], *hit;

	fill_block(GL2_GL2C, events);
	hit = open_event("hit");
	gpu.ignores_writes = FAKE_SELECTS;
	gpu.busy = false;
	rotate(events[0], hit);
	gpu.busy = true;
	gpu.ignores_writes = 0;
	return hit;
}

TEST_F(saved, a_lost_write_is_made_again_and_is_not_taken_for_another_profilers)
{
	struct event *lost = start_event("lost_ns"), *hit = lose_a_select();

	EXPECT_STREQ("unresponsive", status());
	run(60 * MS);
	EXPECT_STREQ("counting", status());
	EXPECT_TRUE(logged("does not answer"));
	EXPECT_TRUE(is_short_by_at_most(hit, read_event(lost)));
	EXPECT_TRUE(counts_exactly_again(hit));

	/* From now on the register is checked again. */
	gpu.settings.selects[GL2_GL2C][hit->gl2.counter[0]]++;
	read_event(hit);
	EXPECT_STREQ("preempted", status());
}

TEST_F(saved, a_register_is_put_back_after_a_lost_write_and_is_saved_anew)
{
	struct fake_settings found;

	lose_a_select();
	close_all();
	EXPECT_TRUE(settings_are(&self->found));

	found = leave_values(5);
	count_in_every_block();
	EXPECT_TRUE(settings_are(&found));
}

/* This comes last, and needs the tests above to have run. */
TEST_F(saved, every_transition_has_been_seen)
{
	EXPECT_EQ(0, transitions_missed(SAVED));
}

TEST_HARNESS_MAIN
