// SPDX-License-Identifier: GPL-2.0
/* What an open or a bind refuses, and that a refusal leaves nothing behind. */
#include "fake/fixture.h"

GPU_FIXTURE(opening);

static u64 instances_of(enum gl2_block_id id, bool *known)
{
	DECLARE_BITMAP(present, GL2_MAX_INSTANCES);

	*known = gl2_gpu_instances(the_gpu, id, present);
	return present[0];
}

TEST_F(opening, a_bad_config_does_not_wake_the_gpu)
{
	EXPECT_EQ(-EINVAL, try_open(NULL, raw_config(GL2_NR_BLOCKS, 1), 0, 0));
	EXPECT_EQ(-EINVAL, try_open(NULL, config_of("hit"), BIT(gpu.die.gl2cs), 0));
	EXPECT_EQ(-EINVAL, try_open(NULL, config_of("lost_ns"), BIT_ULL(63), 0));
	EXPECT_EQ(0, amdgpu.turns);
}

TEST_F(opening, instances_that_are_fused_off_are_refused_and_never_read)
{
	bool known;

	change_gpu(GFX12, FIELD_PREP(GL2C_DISABLE, 0x05));
	EXPECT_EQ(0xfa, instances_of(GL2_GL2C, &known));
	EXPECT_TRUE(known);
	EXPECT_EQ(-EINVAL, try_open(NULL, config_of("hit"), 0x06, 0));
	EXPECT_TRUE(counts_exactly_again(start_event("hit")));

	change_gpu(GFX11, FIELD_PREP(SA_UNIT_DISABLE, 0x3));
	EXPECT_EQ(0x70, instances_of(GL2_SQ, &known));
	EXPECT_EQ(0x2, instances_of(GL2_SQG, &known));
	EXPECT_TRUE(counts_exactly_again(start_event("sq_waves")));
	EXPECT_TRUE(counts_exactly_again(start_event("sqg_wave_cycles")));
}

TEST_F(opening, the_harvest_of_a_sleeping_gpu_is_read_at_the_first_open)
{
	bool known;

	amdgpu.asleep = true;
	change_gpu(GFX12, FIELD_PREP(GL2C_DISABLE, 0x01));
	EXPECT_EQ(0, gpu.accesses);
	instances_of(GL2_GL2C, &known);
	EXPECT_FALSE(known);

	EXPECT_EQ(-EINVAL, try_open(NULL, config_of("hit"), 0x01, 0));
	EXPECT_TRUE(settings_are(&self->found));
	EXPECT_EQ(0xfe, instances_of(GL2_GL2C, &known));
	EXPECT_TRUE(known);
	EXPECT_TRUE(counts_exactly_again(start_event("hit")));
}

TEST_F(opening, a_harvest_that_makes_no_sense_takes_nothing_away)
{
	bool known;

	for (int refused = 0; refused < 2; refused++) {
		change_gpu(GFX12, 0);
		unbind_amdgpu();
		gpu.fused = refused ? U32_MAX : GL2C_DISABLE;
		ASSERT_EQ(0, bind_amdgpu());
		EXPECT_TRUE(logged("cannot read which instances"));
		EXPECT_EQ(GL2_NO, answer(GL2_HARVEST_READABLE));
		EXPECT_EQ(0xff, instances_of(GL2_GL2C, &known));
	}
}

TEST_F(opening, a_die_with_too_many_instances_is_refused)
{
	unload_module();
	gpu.die.engines = GL2_MAX_ENGINES;
	gpu.die.wgps = GL2_MAX_WGPS;
	EXPECT_EQ(-EINVAL, load_module());
	EXPECT_TRUE(logged("more than 128 tcp instances"));
}

TEST_F(opening, only_the_same_die_may_be_bound_again)
{
	struct gl2_host *host;

	unbind_amdgpu();
	host = gl2_host_create(NULL, NULL);
	gpu.die.gl2c_fused = 1;
	EXPECT_TRUE(gl2_gpu_matches(the_gpu, host));
	gpu.die.gl2cs++;
	EXPECT_FALSE(gl2_gpu_matches(the_gpu, host));
	gpu.die.gl2cs--;
	gpu.chip = GFX11;
	EXPECT_FALSE(gl2_gpu_matches(the_gpu, host));
	gl2_host_destroy(host);
}

/* unload_module() ends the test if anything has leaked. */
TEST_F(opening, any_allocation_may_fail)
{
	unsigned int failures = 0;
	int err;

	for (;; failures++) {
		unload_module();
		shim_heap.fail_in = failures + 1;
		err = load_module() ?: try_open(NULL, config_of("hit"), 0, 0);
		if (shim_heap.fail_in)
			break;

		EXPECT_EQ(-ENOMEM, err);
		EXPECT_TRUE(settings_are(&self->found));
		EXPECT_FALSE(amdgpu.awake);
		EXPECT_TRUE(!counters || counts_exactly_again(start_event("hit")));
	}
	shim_heap.fail_in = 0;
	EXPECT_EQ(0, err);
	/* The host, the GPU, its counters, two blocks and the thread. */
	EXPECT_GE(failures, 6);
}

TEST_F(opening, a_thread_that_cannot_be_made_after_a_suspend_is_lost_time)
{
	struct event *lost = start_event("lost_ns");

	gl2_lease_set_paused(the_gpu, true);
	shim_heap.fail_in = 1;
	gl2_lease_set_paused(the_gpu, false);
	run(SEC);
	EXPECT_STREQ("unresponsive", status());
	EXPECT_GE(read_event(lost), SEC);
	EXPECT_TRUE(counts_exactly_again(start_event("hit")));
}

TEST_HARNESS_MAIN
