// SPDX-License-Identifier: GPL-2.0
/* What must hold of every block of every chip, so that a new entry needs no new test. */
#include <kselftest_harness.h>

#include "hw/events.h"
#include "hw/topology.h"

#define for_each_chip(c)	for (__auto_type c = gl2_chips; (c)->name; (c)++)
#define for_each_desc(d, c) \
	for (__auto_type d = next_desc(c, 0); d; d = next_desc(c, ID(d, c) + 1))

#define ID(desc, chip)	((desc) - (chip)->gen->blocks)
/* This needs chip and desc. */
#define CHECK(condition) ({								\
	EXPECT_TRUE(condition)								\
		TH_LOG("in %s of %s", gl2_block_names[ID(desc, chip)], chip->name);	\
})

/* The first block from @id on that the chip has, or NULL. */
static const struct gl2_block_desc *next_desc(const struct gl2_chip *chip, unsigned int id)
{
	for (; id < GL2_NR_BLOCKS; id++)
		if (chip->gen->blocks[id].counters)
			return &chip->gen->blocks[id];
	return NULL;
}

static bool is_one_bit(u32 value)
{
	return hweight_long(value) == 1;
}

TEST(blocks_follow_on_and_have_their_own_names)
{
	for (unsigned int id = 0; id < GL2_NR_BLOCKS; id++) {
		ASSERT_NE(NULL, gl2_block_names[id]);
		for (unsigned int other = 0; other < id; other++)
			EXPECT_STRNE(gl2_block_names[other], gl2_block_names[id]);
	}
}

TEST(each_chip_is_found_by_its_version)
{
	for_each_chip(chip)
		EXPECT_EQ(chip, gl2_chip_find(chip->gc_version));
	EXPECT_EQ(NULL, gl2_chip_find(GL2_GC_VERSION(10, 3, 0)));
	EXPECT_EQ(NULL, gl2_chip_find(0));
}

TEST(each_chip_has_the_blocks_that_the_module_itself_uses)
{
	u64 used = BIT(GL2_GL2C) | BIT(GL2_GRBM) | BIT(GL2_SQ) | BIT(GL2_SQG);

	for_each_chip(chip) {
		u64 blocks = 0;

		for_each_desc(desc, chip)
			blocks |= BIT_ULL(ID(desc, chip));
		EXPECT_EQ(blocks, gl2_chip_blocks(chip));
		EXPECT_EQ(used, blocks & used);
		EXPECT_GE(chip->gen->blocks[GL2_GRBM].counters, 2);
	}
}

TEST(counters_are_of_a_kind_that_the_module_handles)
{
	for_each_chip(chip) {
		for_each_desc(desc, chip) {
			bool own_regs = desc->scope == GL2_ENGINE_REGS ||
					desc->scope == GL2_SDMA_REGS;

			CHECK(desc->counters <= GL2_MAX_COUNTERS);
			CHECK(desc->bits == (desc->high == GL2_HIGH_NONE ? 32 : 48));
			CHECK(!desc->saturates || gl2_is_32_bit(desc));
			CHECK(!desc->accum_prev || desc->counters % 2 == 0);
			CHECK(desc->units || !(own_regs || desc->scope == GL2_PER_ARRAY ||
					       desc->scope == GL2_PER_WGP));
			CHECK(own_regs == !!desc->select_stride && own_regs == !!desc->low_stride);
			/* Each of their select registers takes the place of a counter's. */
			CHECK(!own_regs || desc->units * desc->counters <= GL2_MAX_COUNTERS);
			CHECK(!desc->style == !desc->control);
			CHECK(!desc->style || !(own_regs || desc->accum_prev || desc->saturates));
			CHECK(gl2_is_windowed(desc) ==
			      (desc->work.status || desc->work.status2 || desc->work.status3));
			/* The index has two bits for the unit in a WGP. */
			CHECK(desc->scope != GL2_PER_WGP || desc->units <= 4);
			CHECK(!desc->busy_bit ||
			      (is_one_bit(desc->busy_bit) &&
			       (desc->busy_reg == GRBM_STATUS || desc->busy_reg == GRBM_STATUS2 ||
				desc->busy_reg == GRBM_STATUS3)));
		}
	}
}

TEST(selects_are_within_the_mask)
{
	for_each_chip(chip) {
		for_each_desc(desc, chip) {
			u16 mask = desc->select_mask;

			CHECK(is_one_bit(mask + 1) && mask <= GL2_CONFIG_EVENT);
			CHECK(desc->accum_prev < mask && desc->last_odd_select < mask);
			CHECK(!desc->quiet || desc->quiet == mask);
			CHECK(desc->clock_ref < mask && desc->clock_ref != desc->quiet);
			CHECK(desc->filler < mask);
			for (unsigned int w = 0; w < desc->witnesses; w++)
				CHECK(desc->witness[w] < mask && desc->witness[w] != desc->quiet);
			CHECK(!desc->accum_prev || desc->filler != desc->accum_prev);
			for (unsigned int n = 0; n < desc->counters; n++) {
				u16 reset = desc->select_reset[n] & mask;

				CHECK(!reset || reset == mask);
			}
		}
	}
}

static bool taken[GL2_SEGMENTS][GL2_SEGMENT_DWORDS];

/* Is the register mapped, and not taken already? */
static bool take(u32 reg)
{
	return GL2_REG_SEGMENT(reg) < GL2_SEGMENTS && GL2_REG_OFFSET(reg) &&
	       GL2_REG_OFFSET(reg) < (GL2_REG_SEGMENT(reg) == GL2_ATHUB_SEGMENT ?
				      GL2_ATHUB_DWORDS : GL2_SEGMENT_DWORDS) &&
	       !xchg(&taken[GL2_REG_SEGMENT(reg)][GL2_REG_OFFSET(reg)], true);
}

static bool take_counter(const struct gl2_block_desc *desc, unsigned int n, unsigned int position)
{
	if (!take(gl2_select_reg(desc, n, position)))
		return false;
	if (n && desc->style && desc->style->counter_field)
		return desc->low[n] == desc->low[0];
	return take(gl2_low_reg(desc, n, position)) &&
	       (desc->high == GL2_HIGH_NONE || take(gl2_high_reg(desc, n, position)));
}

TEST(registers_are_mapped_and_do_not_overlap)
{
	static const u32 shared[] = {
		GRBM_STATUS, GRBM_STATUS2, GRBM_STATUS3, GRBM_GFX_INDEX, CP_PERFMON_CNTL,
		SQ_PERFCOUNTER_CTRL, SQ_PERFCOUNTER_CTRL2, SQG_PERFCOUNTER_CTRL,
		SQG_PERFCOUNTER_CTRL2, RLC_CGTT_MGCG_OVERRIDE,
	};

	for_each_chip(chip) {
		memset(taken, 0, sizeof(taken));
		for (size_t i = 0; i < ARRAY_SIZE(shared); i++)
			EXPECT_TRUE(take(shared[i]));
		ASSERT_LE(chip->gen->nr_harvest_regs, GL2_MAX_HARVEST_REGS);
		for (unsigned int i = 0; i < chip->gen->nr_harvest_regs; i++)
			EXPECT_TRUE(take(chip->gen->harvest_regs[i]));

		for_each_desc(desc, chip) {
			unsigned int n, sets = desc->select_stride ? desc->units : 1;

			CHECK(!desc->style || take(gl2_block_reg(desc, desc->control)));
			for (n = 0; n < desc->counters; n++)
				for (unsigned int set = 0; set < sets; set++)
					CHECK(take_counter(desc, n, set));
			for (; n < GL2_MAX_COUNTERS; n++)
				CHECK(!desc->select[n] && !desc->low[n] && !desc->select_reset[n]);
		}
	}
}

TEST(the_largest_die_fits_the_mask_of_instances)
{
	static const struct gl2_topology navi31 = {
		.engines = 6, .arrays = 2, .wgps = 4, .gl2cs = 24, .gl2as = 4, .backends = 2,
	};

	for_each_chip(chip)
		for_each_desc(desc, chip)
			CHECK(gl2_positions(&navi31, desc) <= GL2_MAX_INSTANCES);
}

/* AMD has published no number for cha_cycle on these chips. */
static bool reference_is_unnamed(const struct gl2_chip *chip, enum gl2_block_id id)
{
	return id == GL2_CHA &&
	       (chip->numbering == GL2_COMMON_MAP || chip->numbering == GL2_NAVI44_MAP);
}

TEST(the_clock_reference_is_an_event_that_needs_the_clock)
{
	for_each_chip(chip) {
		struct gl2_event_spec spec;
		struct gl2_catalog catalog;

		gl2_catalog_init(&catalog, chip, false);
		for_each_desc(desc, chip) {
			u64 config = FIELD_PREP(GL2_CONFIG_BLOCK, ID(desc, chip)) | desc->clock_ref;

			CHECK(!gl2_catalog_decode(&catalog, config, &spec));
			/* No probe relies on the reference of a block that has no busy bit. */
			if (!desc->busy_bit || reference_is_unnamed(chip, ID(desc, chip)))
				continue;
			CHECK((spec.key[0].flags & (GL2_NEEDS_CLOCK | GL2_GAUGE | GL2_EVEN)) ==
			      GL2_NEEDS_CLOCK);
		}
	}
}

TEST(every_named_event_can_be_counted)
{
	for_each_chip(chip) {
		for (int soc24 = 0; soc24 <= (chip->gen == &gl2_gfx12); soc24++) {
			struct gl2_catalog catalog;

			gl2_catalog_init(&catalog, chip, soc24);
			for (unsigned int i = 0; i < gl2_catalog_size(&catalog); i++) {
				const struct gl2_block_desc *desc;
				struct gl2_event_spec spec;
				struct gl2_listing event;

				if (!gl2_catalog_list(&catalog, i, &event))
					continue;
				ASSERT_EQ(0, gl2_catalog_decode(&catalog, event.config, &spec))
					TH_LOG("%s of %s", event.name, chip->name);
				desc = &chip->gen->blocks[spec.block];
				CHECK(spec.terms <= desc->counters);
				CHECK(!spec.terms || spec.weight[0]);
				CHECK(!(spec.key[0].flags & GL2_GAUGE) || desc->accum_prev);
			}
		}
	}
}

TEST_HARNESS_MAIN
