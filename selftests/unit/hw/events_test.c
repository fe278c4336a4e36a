// SPDX-License-Identifier: GPL-2.0
/* Decoding a config, and the numbering that each chip takes. */
#include <kselftest_harness.h>

#include "hw/events.h"

#define GFX1100		GL2_GC_VERSION(11, 0, 0)
#define GFX1151		GL2_GC_VERSION(11, 5, 1)
#define GFX1152		GL2_GC_VERSION(11, 5, 2)
#define GFX1201		GL2_GC_VERSION(12, 0, 1)

#define CONFIG(block, event)	((u64)(block) << 16 | (event))
#define NOT_LISTED		U64_MAX

static struct gl2_catalog catalog;
static struct gl2_event_spec spec;

static void use_chip(u32 gc_version, bool soc24)
{
	gl2_catalog_init(&catalog, gl2_chip_find(gc_version), soc24);
}

static int decode(u64 config)
{
	memset(&spec, 0xff, sizeof(spec));
	return gl2_catalog_decode(&catalog, config, &spec);
}

static u64 config_of(const char *name)
{
	struct gl2_listing listing;

	for (unsigned int i = 0; i < gl2_catalog_size(&catalog); i++)
		if (gl2_catalog_list(&catalog, i, &listing) && !strcmp(listing.name, name))
			return listing.config;
	return NOT_LISTED;
}

TEST(a_bit_outside_the_fields_is_refused)
{
	use_chip(GFX1201, false);
	for (int bit = 10; bit < 64; bit = bit == 15 ? 24 : bit + 1)
		EXPECT_EQ(-EINVAL, decode(BIT_ULL(bit) | 1));
}

TEST(a_block_that_the_chip_lacks_is_refused)
{
	struct gl2_generation gen = gl2_gfx12;
	const struct gl2_chip chip = { .gen = &gen };

	gen.blocks[GL2_TA].counters = 0;
	gl2_catalog_init(&catalog, &chip, false);
	EXPECT_EQ(-EINVAL, decode(CONFIG(GL2_TA, 2)));
	for (unsigned int id = GL2_NR_BLOCKS; id < GL2_BLOCK_COMPUTED; id++)
		EXPECT_EQ(-EINVAL, decode(CONFIG(id, 2)));
}

TEST(any_select_in_the_field_but_accum_prev_reaches_the_register_as_it_is)
{
	use_chip(GFX1201, false);
	for (unsigned int id = 0; id < GL2_NR_BLOCKS; id++) {
		const struct gl2_block_desc *desc = &gl2_gfx12.blocks[id];

		for (u16 select = 0; desc->counters && select <= GL2_CONFIG_EVENT; select++) {
			bool valid = select <= desc->select_mask &&
				     (!select || select != desc->accum_prev);

			ASSERT_EQ(valid ? 0 : -EINVAL, decode(CONFIG(id, select)));
			if (!valid)
				continue;
			ASSERT_TRUE(spec.block == id && spec.terms == 1);
			ASSERT_EQ(select, spec.key[0].select);
			ASSERT_EQ(select != desc->select_mask, spec.weight[0]);
		}
	}
}

TEST(a_select_has_the_flags_of_its_name)
{
	use_chip(GFX1201, false);
	ASSERT_EQ(0, decode(config_of("hit")));
	EXPECT_EQ(GL2_SLOW | GL2_NEEDS_CLOCK | GL2_USUAL, spec.key[0].flags);
	ASSERT_EQ(0, decode(config_of("sq_level_waves")));
	EXPECT_EQ(GL2_GAUGE, spec.key[0].flags);
	ASSERT_EQ(0, decode(CONFIG(GL2_GL2C, 1000)));
	EXPECT_EQ(0, spec.key[0].flags);

	ASSERT_EQ(0, decode(CONFIG(GL2_SQ, 473)));
	EXPECT_FALSE(spec.key[0].flags & GL2_EVEN);
	ASSERT_EQ(0, decode(CONFIG(GL2_SQ, 474)));
	EXPECT_TRUE(spec.key[0].flags & GL2_EVEN);
}

TEST(soc24_changes_the_numbers_of_gfx12_alone)
{
	struct gl2_catalog usual;

	use_chip(GFX1201, false);
	EXPECT_EQ(41, config_of("hit"));
	use_chip(GFX1201, true);
	EXPECT_EQ(39, config_of("hit"));

	gl2_catalog_init(&usual, gl2_chip_find(GFX1100), false);
	use_chip(GFX1100, true);
	for (unsigned int i = 0; i < gl2_catalog_size(&usual); i++) {
		struct gl2_listing a, b;

		gl2_catalog_list(&usual, i, &a);
		gl2_catalog_list(&catalog, i, &b);
		ASSERT_EQ(a.config, b.config);
	}
}

TEST(a_chip_with_no_published_map_has_only_the_events_on_which_both_agree)
{
	struct gl2_catalog first, second, unknown;

	gl2_catalog_init(&first, gl2_chip_find(GFX1100), false);
	gl2_catalog_init(&second, gl2_chip_find(GFX1151), false);
	gl2_catalog_init(&unknown, gl2_chip_find(GFX1152), false);
	for (unsigned int i = 0; i < gl2_catalog_size(&first); i++) {
		struct gl2_listing a, b, c;
		bool in_both = gl2_catalog_list(&first, i, &a) && gl2_catalog_list(&second, i, &b);

		if (FIELD_GET(GL2_CONFIG_BLOCK, a.config) == GL2_BLOCK_COMPUTED)
			continue;
		EXPECT_EQ(in_both && a.config == b.config, gl2_catalog_list(&unknown, i, &c));
	}
}

/* The weight that the decoded event gives to this one, or 0. */
static u16 weight_of(const char *name)
{
	for (unsigned int t = 0; t < spec.terms; t++)
		if (CONFIG(spec.block, spec.key[t].select) == config_of(name))
			return spec.weight[t];
	return 0;
}

TEST(a_computed_event_takes_the_first_formula_that_the_chip_can_count)
{
	use_chip(GFX1201, false);
	ASSERT_EQ(0, decode(config_of("read_bytes")));
	EXPECT_EQ(4, spec.terms);
	EXPECT_EQ(32, weight_of("ea_rdreq_32b"));
	EXPECT_EQ(256, weight_of("ea_rdreq_256b"));

	use_chip(GFX1100, false);
	ASSERT_EQ(0, decode(config_of("read_bytes")));
	EXPECT_EQ(96, weight_of("ea_rdreq_96b"));
	ASSERT_EQ(0, decode(config_of("write_bytes")));
	EXPECT_EQ(2, spec.terms);
	EXPECT_EQ(32, weight_of("ea_wrreq"));
	EXPECT_EQ(32, weight_of("ea_wrreq_64b"));
}

TEST(a_computed_event_with_no_formula_is_refused_unless_it_is_lost_ns)
{
	u64 compressed;

	use_chip(GFX1201, false);
	compressed = config_of("read_bytes_compressed");
	EXPECT_EQ(0, decode(compressed));

	use_chip(GFX1100, false);
	EXPECT_EQ(NOT_LISTED, config_of("read_bytes_compressed"));
	EXPECT_EQ(-EINVAL, decode(compressed));
	EXPECT_EQ(-EINVAL, decode(CONFIG(GL2_BLOCK_COMPUTED, GL2_CONFIG_EVENT)));
	ASSERT_EQ(0, decode(config_of("lost_ns")));
	EXPECT_EQ(0, spec.terms);
}

TEST_HARNESS_MAIN
