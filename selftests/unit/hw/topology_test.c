// SPDX-License-Identifier: GPL-2.0
/* The positions of instances on a die, the index of each, and what harvesting takes away. */
#include <kselftest_harness.h>

#include "hw/topology.h"

#define DESC(where, n)	(&(struct gl2_block_desc){ .scope = where, .units = n, .counters = 1 })
#define FUSED		0xdead

/* The first engine is fused off, and so are one array and one WGP of the others. */
static const struct gl2_topology die = {
	.engines = 3, .arrays = 2, .wgps = 3, .gl2cs = 20, .gl2as = 4, .gl2c_fused = 0x3,
	.backends = 2, .live_backends = 0xdff, .sdmas = 1, .has_athub = true,
	.live_wgps = { { 0, 0 }, { 0, 7 }, { 7, 5 } },
};

static u32 index_at(const struct gl2_block_desc *desc, unsigned int position)
{
	u32 index;

	return gl2_locate(&die, desc, position, &index) ? index : FUSED;
}

TEST(positions_include_what_is_fused_off)
{
	EXPECT_EQ(1, gl2_positions(&die, DESC(GL2_PER_GPU, 0)));
	EXPECT_EQ(20, gl2_positions(&die, DESC(GL2_PER_CHANNEL, 0)));
	EXPECT_EQ(4, gl2_positions(&die, DESC(GL2_PER_ARBITER, 0)));
	EXPECT_EQ(3, gl2_positions(&die, DESC(GL2_PER_ENGINE, 0)));
	EXPECT_EQ(24, gl2_positions(&die, DESC(GL2_PER_ARRAY, 4)));
	EXPECT_EQ(36, gl2_positions(&die, DESC(GL2_PER_WGP, 2)));
	EXPECT_EQ(4, gl2_positions(&die, DESC(GL2_PER_GPU, 4)));
	EXPECT_EQ(6, gl2_positions(&die, DESC(GL2_PER_ENGINE, 2)));
	EXPECT_EQ(12, gl2_positions(&die, DESC(GL2_PER_BACKEND, 0)));
	EXPECT_EQ(1, gl2_positions(&die, DESC(GL2_IN_ATHUB, 0)));
	EXPECT_EQ(3, gl2_positions(&die, DESC(GL2_ENGINE_REGS, 6)));
	EXPECT_EQ(2, gl2_positions(&die, DESC(GL2_ENGINE_REGS, 2)));
	EXPECT_EQ(1, gl2_positions(&die, DESC(GL2_SDMA_REGS, 2)));
	EXPECT_EQ(0, gl2_positions(&die, &(struct gl2_block_desc){}));
}

TEST(an_index_names_only_the_levels_that_its_block_has)
{
	EXPECT_EQ(0xe0000000, index_at(DESC(GL2_PER_GPU, 0), 0));
	EXPECT_EQ(0xa0000013, index_at(DESC(GL2_PER_CHANNEL, 0), 19));
	EXPECT_EQ(0xa0000001, index_at(DESC(GL2_PER_ARBITER, 0), 1));
	EXPECT_EQ(0x60020000, index_at(DESC(GL2_PER_ENGINE, 0), 2));
	EXPECT_EQ(0x00020103, index_at(DESC(GL2_PER_ARRAY, 4), 23));
	EXPECT_EQ(0x00020008, index_at(DESC(GL2_PER_WGP, 1), 14));
	EXPECT_EQ(0x00020109, index_at(DESC(GL2_PER_WGP, 2), 35));
	EXPECT_EQ(0xa0000000, index_at(DESC(GL2_PER_GPU, 1), 0));
	EXPECT_EQ(0xa0000003, index_at(DESC(GL2_PER_GPU, 4), 3));
	EXPECT_EQ(0x20020001, index_at(DESC(GL2_PER_ENGINE, 2), 5));
	EXPECT_EQ(0x00020101, index_at(DESC(GL2_PER_BACKEND, 0), 11));
	EXPECT_EQ(0xe0000000, index_at(DESC(GL2_ENGINE_REGS, 6), 2));
}

TEST(an_instance_goes_with_whatever_it_is_in)
{
	EXPECT_EQ(FUSED, index_at(DESC(GL2_PER_CHANNEL, 0), 1));
	EXPECT_EQ(FUSED, index_at(DESC(GL2_PER_ENGINE, 0), 0));
	EXPECT_EQ(FUSED, index_at(DESC(GL2_PER_ARRAY, 4), 11));
	EXPECT_EQ(FUSED, index_at(DESC(GL2_PER_WGP, 2), 32));
	EXPECT_EQ(FUSED, index_at(DESC(GL2_PER_WGP, 2), 33));
	EXPECT_EQ(FUSED, index_at(DESC(GL2_PER_ENGINE, 2), 1));
	EXPECT_EQ(FUSED, index_at(DESC(GL2_ENGINE_REGS, 6), 0));
	EXPECT_EQ(FUSED, index_at(DESC(GL2_PER_BACKEND, 0), 5));
	EXPECT_EQ(FUSED, index_at(DESC(GL2_PER_BACKEND, 0), 9));
}

TEST(the_first_index_is_that_of_an_instance_that_exists)
{
	struct gl2_topology no_arbiters = die;

	EXPECT_EQ(0xa0000002, gl2_first_index(&die, DESC(GL2_PER_CHANNEL, 0)));
	EXPECT_EQ(0x60010000, gl2_first_index(&die, DESC(GL2_PER_ENGINE, 0)));
	EXPECT_EQ(0x00010100, gl2_first_index(&die, DESC(GL2_PER_WGP, 2)));
	no_arbiters.gl2as = 0;
	EXPECT_EQ(GRBM_INDEX_BROADCAST, gl2_first_index(&no_arbiters, DESC(GL2_PER_ARBITER, 0)));
}

TEST(a_die_is_the_same_whatever_is_fused_off)
{
	struct gl2_topology other = die;
	u32 *sizes[] = { &other.engines, &other.arrays, &other.wgps, &other.gl2cs, &other.gl2as,
			 &other.backends, &other.sdmas };

	other.gl2c_fused = 0;
	other.live_wgps[0][0] = 1;
	EXPECT_TRUE(gl2_same_die(&die, &other));
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		--*sizes[i];
		EXPECT_FALSE(gl2_same_die(&die, &other));
		++*sizes[i];
	}
}

TEST(each_harvest_register_adds_to_the_gl2cs_that_amdgpu_knows_of)
{
	struct gl2_topology left = die;

	EXPECT_TRUE(gl2_apply_harvest(&left, GL2_HARVEST_GL2CS,
				      (u32[]){ 0x0010ffff, 0x00010000, 0x80000000, 0x00040000 }));
	EXPECT_EQ(0x00058013, left.gl2c_fused);
	EXPECT_FALSE(gl2_apply_harvest(&left, GL2_HARVEST_GL2CS,
				       (u32[]){ 0xffff0000, 0x000a0000, 0, 0 }));
}

TEST(each_harvest_register_takes_whole_arrays_away)
{
	struct gl2_topology left = die;

	EXPECT_TRUE(gl2_apply_harvest(&left, GL2_HARVEST_ARRAYS, (u32[]){ 0x08ff, 0x2000 }));
	EXPECT_EQ(0, left.live_wgps[1][1]);
	EXPECT_EQ(7, left.live_wgps[2][0]);
	EXPECT_EQ(0, left.live_wgps[2][1]);
	EXPECT_FALSE(gl2_apply_harvest(&left, GL2_HARVEST_ARRAYS, (u32[]){ 0, 0x1000 }));
}

TEST_HARNESS_MAIN
