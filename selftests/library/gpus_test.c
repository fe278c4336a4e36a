// SPDX-License-Identifier: GPL-2.0
/* Finding GPUs, and modules that are older or newer than the library. */
#include "fixture.h"

LIBRARY_FIXTURE(gpus);

TEST_F(gpus, scan_finds_only_our_pmus_in_order)
{
	struct gl2_gpu *gpus[2];

	fake_add_gpu(10, "gfx1100", "0000:05:00.0");
	fake_add_gpu(2, "gfx1100", "0000:04:00.0");
	fake_write("cpu/type", "4");
	fake_write("amdgpu_gl2_1/type", "78");
	fake_write("amdgpu_gl2_1/identifier", "gfx1300");

	ASSERT_EQ(2, gl2_gpu_scan(gpus, 2));
	EXPECT_STREQ("gfx1201", gl2_gpu_chip(gpus[0]));
	EXPECT_EQ(2, gl2_gpu_number(gpus[1]));
	EXPECT_STREQ("gfx11", gl2_gpu_generation(gpus[1]));
	gl2_gpu_close(gpus[0]);
	gl2_gpu_close(gpus[1]);
}

TEST_F(gpus, reload_follows_a_renumbered_card)
{
	ASSERT_EQ(1, gl2_gpu_scan(&h.gpu, 1));
	fake_remove(PMU);
	EXPECT_EQ(GL2_STATUS_UNBOUND, gl2_gpu_status(h.gpu));
	EXPECT_EQ(-ENODEV, gl2_gpu_reload(h.gpu));

	fake_add_gpu(0, "gfx1201", "0000:09:00.0");
	fake_add_gpu(1, "gfx1201", ADDRESS);
	EXPECT_EQ(0, gl2_gpu_reload(h.gpu));
	EXPECT_EQ(1, gl2_gpu_number(h.gpu));
}

TEST_F(gpus, bit_positions_come_from_format)
{
	fake_write(PMU "format/block", "config:32-39");
	fake.block_shift = 32;
	fake_write(PMU "caps/ta_instances", "0x80000000000000000000000f");
	ASSERT_EQ(0, start(&h, 0, NAMES("ta:3_max")));
	ASSERT_EQ(0, count_for(&h, SEC));
	EXPECT_EQ(3 * 96 * 1000000, exact(&h, 0));
}

TEST_F(gpus, a_pmu_that_would_be_misread_is_not_opened)
{
	static const char *const odd[][2] = {
		{ PMU "type", "none" },
		{ PMU "format/event", "config:0-7" },
		{ PMU "format/event", "config:0-9,32-33" },
		{ PMU "format/instances_hi", "config3:0-63" },
		{ PMU "caps/gl2c_counters", "" },
	};

	for (int i = 0; i < ARRAY_SIZE(odd); i++) {
		fake_remove(PMU);
		fake_add_gpu(0, "gfx1201", ADDRESS);
		fake_write(odd[i][0], odd[i][1]);
		EXPECT_EQ(0, gl2_gpu_scan(&h.gpu, 1))
			TH_LOG("%s is \"%s\"", odd[i][0], odd[i][1]);
		finish(&h);
	}
}

TEST_F(gpus, a_plan_does_not_outlast_its_numbering)
{
	ASSERT_EQ(0, make_plan(&h, 0, NAMES("hit")));
	fake_write(PMU "caps/select_map", "soc24");
	ASSERT_EQ(-ENODEV, gl2_session_open(h.plan, &h.session));
	finish(&h);

	/* After a reload of the module, the plan's type may be another card's. */
	ASSERT_EQ(0, start(&h, 0, NAMES("hit")));
	gl2_session_close(h.session);
	h.session = NULL;
	fake_write(PMU "type", "78");
	EXPECT_EQ(-ENODEV, gl2_session_open(h.plan, &h.session));
}

TEST_F(gpus, an_event_that_only_all_events_lists_counts_by_number)
{
	fake_remove(PMU "events/spi_gs_event_wave");
	ASSERT_EQ(0, start(&h, 0, NAMES("spi_gs_event_wave")));
	ASSERT_EQ(0, count_for(&h, SEC));
	EXPECT_EQ(PER_SECOND(4), exact(&h, 0));
}

TEST_F(gpus, a_built_in_number_never_overrules_the_module)
{
	fake_remove(PMU "events/miss");
	fake_write(PMU "events/spi_gs_event_wave", "event=0x4,block=0x8,mode=1");
	fake_write(PMU "events/hit", "event=");
	fake_add_block(62, "novel");
	/* caps/ lacks this event's block, and "ta" is another block's name. */
	fake_write(PMU "events/ta_x_busy", "event=0x5,block=0x3f");

	ASSERT_EQ(0, make_plan(&h, GL2_PLAN_ANY_NAME,
			       NAMES("miss", "spi_gs_event_wave", "hit", "ta_x_busy")));
	for (int i = 0; i < 4; i++) {
		const struct gl2_quantity *quantity = gl2_plan_quantity(h.plan, i);

		EXPECT_FALSE(quantity->available)
			TH_LOG("%s", quantity->name);
	}
}

TEST_F(gpus, an_older_module_lacks_a_block)
{
	fake_remove(PMU "caps/ta_");
	fake_remove(PMU "events/ta_");
	ASSERT_EQ(0, start(&h, 0, NAMES("mem_unit_busy", "ta_busy", "hit")));
	ASSERT_EQ(0, count_for(&h, SEC));
	EXPECT_EQ(-ENOENT, gl2_gpu_find_block(h.gpu, "ta"));
	EXPECT_EQ(GL2_MISSING_UNAVAILABLE, value_of(&h, 0).missing);
	EXPECT_EQ(GL2_MISSING_UNAVAILABLE, value_of(&h, 1).missing);
	EXPECT_EQ(PER_SECOND(HIT), exact(&h, 2));
}

TEST_F(gpus, a_newer_module_has_all_64_blocks)
{
	char text[GL2_BLOCK_LIMIT][GL2_NAME_SIZE];
	const char *names[GL2_BLOCK_LIMIT + 1] = {};
	int count = 0;

	/* Each of these names begins with that of a block that is built in. */
	for (int block = 0; block < GL2_BLOCK_LIMIT; block++) {
		if (gl2_block_name(block))
			continue;
		sprintf(text[block], "ta_%d", block);
		fake_add_block(block, text[block]);
		names[count++] = strcat(text[block], "_busy");
	}
	ASSERT_EQ(0, start(&h, 0, names));
	EXPECT_EQ(63, gl2_gpu_find_block(h.gpu, "ta_63"));
	EXPECT_EQ(-ENOENT, gl2_gpu_clock_event(h.gpu, 63, text[0]));

	fake.losing_blocks = 1ULL << 63;
	ASSERT_EQ(0, count_for(&h, SEC));
	for (int i = 0; i < count - 1; i++)
		EXPECT_EQ(PER_SECOND(5), exact(&h, i));
	EXPECT_EQ(GL2_MISSING_LOST, value_of(&h, count - 1).missing);
	EXPECT_EQ(63, value_of(&h, count - 1).block);
}

/* Doctor relies on this, to check a block that it has never heard of. */
TEST_F(gpus, every_built_in_block_has_a_clock_event)
{
	struct gl2_quantity quantity;
	char name[GL2_NAME_SIZE];

	ASSERT_EQ(1, gl2_gpu_scan(&h.gpu, 1));
	for (int block = 0; gl2_block_name(block); block++) {
		if (!gl2_gpu_block(h.gpu, block))
			continue;
		ASSERT_EQ(0, gl2_gpu_clock_event(h.gpu, block, name));
		EXPECT_EQ(0, gl2_resolve(h.gpu, name, &quantity));
		EXPECT_TRUE(quantity.available);
	}
	ASSERT_EQ(0, gl2_gpu_clock_event(h.gpu, SQ, name));
	EXPECT_STREQ("sq_wave_cycles", name);
}

TEST_HARNESS_MAIN
