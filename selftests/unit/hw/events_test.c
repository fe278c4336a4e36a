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

TEST(every_name_is_found_at_its_place)
{
	static const u32 chips[] = { GFX1100, GFX1201 };

	for (unsigned int c = 0; c < ARRAY_SIZE(chips); c++) {
		const struct gl2_event_table *table = gl2_chip_find(chips[c])->gen->events;

		use_chip(chips[c], false);
		for (unsigned int i = 0; i < gl2_catalog_size(&catalog); i++) {
			struct gl2_listing event;
			bool computed;

			gl2_catalog_list(&catalog, i, &event);
			computed = FIELD_GET(GL2_CONFIG_BLOCK, event.config) == GL2_BLOCK_COMPUTED;
			ASSERT_EQ(computed ? -ENOENT : (int)i, gl2_event_find(table, event.name))
				TH_LOG("%s", event.name);
		}
		EXPECT_EQ(-ENOENT, gl2_event_find(table, ""));
		EXPECT_EQ(-ENOENT, gl2_event_find(table, "pa_sc_"));
		EXPECT_EQ(-ENOENT, gl2_event_find(table, "rpb_busy"));
	}
}

#define NONE	-1

/* A sample of each way in which PAL's maps differ.  selftests/events/pinned/ has them all. */
TEST(each_chip_takes_its_own_map)
{
	static const u32 chips[] = {
		GFX1100, GL2_GC_VERSION(11, 0, 3), GL2_GC_VERSION(11, 0, 2),
		GL2_GC_VERSION(11, 0, 1), GL2_GC_VERSION(11, 0, 4), GL2_GC_VERSION(11, 5, 0),
		GFX1151, GFX1152, GL2_GC_VERSION(12, 0, 0), GFX1201,
	};
	static const struct {
		const char *name;
		int select[ARRAY_SIZE(chips)];
	} events[] = {
		{ "cha_busy", { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 } },
		{ "cha_cycle", { 39, 39, 39, 31, 31, 31, 31, NONE, NONE, 25 } },
		{ "chcg_busy", { 1, 1, 1, NONE, NONE, NONE, NONE, NONE, NONE, NONE } },
		{ "pc_gl1h_req_route_id0", { NONE, NONE, 45, 45, 45, 45, 45, NONE, NONE, NONE } },
		{ "cb_read_req_pipe1_stall",
		  { 129, 129, 129, 129, 129, 129, 127, NONE, NONE, NONE } },
	};

	for (unsigned int c = 0; c < ARRAY_SIZE(chips); c++) {
		use_chip(chips[c], false);
		for (unsigned int e = 0; e < ARRAY_SIZE(events); e++) {
			u64 config = config_of(events[e].name);

			EXPECT_EQ(events[e].select[c],
				  config == NOT_LISTED ? NONE : (int)(config & GL2_CONFIG_EVENT))
				TH_LOG("%s on %s", events[e].name, catalog.chip->name);
		}
	}
}

TEST(soc24_renumbers_every_block_but_the_fabric_ports)
{
	use_chip(GFX1201, true);
	EXPECT_EQ(CONFIG(GL2_GL1A, 23), config_of("gl1a_cycle"));
	EXPECT_EQ(CONFIG(GL2_GCEA_SE, 18), config_of("gcea_se_sarb_idle"));
	use_chip(GL2_GC_VERSION(12, 0, 0), true);
	EXPECT_EQ(CONFIG(GL2_CHA, 31), config_of("cha_cycle"));
}

TEST(a_chip_with_no_published_map_has_only_the_events_on_which_all_agree)
{
	struct gl2_catalog unknown;

	gl2_catalog_init(&unknown, gl2_chip_find(GFX1152), false);
	for (unsigned int i = 0; i < gl2_catalog_size(&unknown); i++) {
		struct gl2_listing navi31, other;
		bool agreed;

		use_chip(GFX1100, false);
		agreed = gl2_catalog_list(&catalog, i, &navi31);
		if (FIELD_GET(GL2_CONFIG_BLOCK, navi31.config) == GL2_BLOCK_COMPUTED)
			continue;
		for (const struct gl2_chip *chip = gl2_chips; chip->gc_version <= GFX1151; chip++) {
			gl2_catalog_init(&catalog, chip, false);
			agreed &= gl2_catalog_list(&catalog, i, &other) &&
				  other.config == navi31.config;
		}
		ASSERT_EQ(agreed, gl2_catalog_list(&unknown, i, &other))
			TH_LOG("%s", other.name);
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
