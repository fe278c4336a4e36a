// SPDX-License-Identifier: GPL-2.0
/* Event names, and what a config asks of the hardware. */
#include <linux/bitfield.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "hw/events.h"

struct named_event {
	const char *name;
	const char *unit;
	u16 select[2];
	u8 block;
	u8 flags;
};

/* One way to compute an event from GL2C events.  The first that a chip has all of is used. */
struct formula {
	u16 event;
	struct {
		const char *name;
		u16 weight;
	} term[GL2_MAX_TERMS];
};

struct gl2_event_table {
	const struct named_event *events;
	unsigned int count;
};

#define ABSENT	U16_MAX
#define SLOW	GL2_SLOW
#define GAUGE	GL2_GAUGE
#define GATED	GL2_NEEDS_CLOCK
#define USUAL	GL2_USUAL
#define GL2_EVENT(block, name, select, alt_select, flags, unit, ...) \
	{ name, unit, { select, alt_select }, GL2_##block, flags },

static const struct named_event gfx11_events[] = {
#include "gfx11_events.h"
};

static const struct named_event gfx12_events[] = {
#include "gfx12_events.h"
};

const struct gl2_event_table gl2_gfx11_events = { gfx11_events, ARRAY_SIZE(gfx11_events) };
const struct gl2_event_table gl2_gfx12_events = { gfx12_events, ARRAY_SIZE(gfx12_events) };

/* These numbers are the event field of a computed event's config, and cannot change. */
enum {
	LOST_NS,
	READ_BYTES,
	WRITE_BYTES,
	READ_BYTES_COMPRESSED,
	WRITE_BYTES_COMPRESSED,
	MEM_READ_BYTES,
	MEM_WRITE_BYTES,
};

static const char * const computed_names[] = {
	[LOST_NS]		 = "lost_ns",
	[READ_BYTES]		 = "read_bytes",
	[WRITE_BYTES]		 = "write_bytes",
	[READ_BYTES_COMPRESSED]	 = "read_bytes_compressed",
	[WRITE_BYTES_COMPRESSED] = "write_bytes_compressed",
	[MEM_READ_BYTES]	 = "mem_read_bytes",
	[MEM_WRITE_BYTES]	 = "mem_write_bytes",
};

static const struct formula formulas[] = {
	{ READ_BYTES, { { "ea_rdreq_32b", 32 }, { "ea_rdreq_64b", 64 },
			{ "ea_rdreq_128b", 128 }, { "ea_rdreq_256b", 256 } } },
	{ READ_BYTES, { { "ea_rdreq_32b", 32 }, { "ea_rdreq_64b", 64 },
			{ "ea_rdreq_96b", 96 }, { "ea_rdreq_128b", 128 } } },
	{ WRITE_BYTES, { { "ea_wrreq_32b", 32 }, { "ea_wrreq_64b", 64 },
			 { "ea_wrreq_128b", 128 }, { "ea_wrreq_256b", 256 } } },
	/* Where there are two sizes, every write is 32 bytes and the larger are 32 more. */
	{ WRITE_BYTES, { { "ea_wrreq", 32 }, { "ea_wrreq_64b", 32 } } },
	{ READ_BYTES_COMPRESSED, { { "ea_rdreq_compressed_128b", 128 },
				   { "ea_rdreq_compressed_256b", 256 } } },
	{ WRITE_BYTES_COMPRESSED, { { "ea_wrreq_compressed_128b", 128 },
				    { "ea_wrreq_compressed_256b", 256 } } },
	{ MEM_READ_BYTES, { { "ea_rdreq_dram_32b", 32 } } },
	{ MEM_WRITE_BYTES, { { "ea_wrreq_dram_32b", 32 } } },
};

void gl2_catalog_init(struct gl2_catalog *catalog, const struct gl2_chip *chip, bool soc24)
{
	catalog->chip = chip;
	catalog->soc24 = soc24 && chip->numbering == GL2_SECOND_IF_SOC24;
}

static const struct gl2_event_table *table_of(const struct gl2_catalog *catalog)
{
	return catalog->chip->gen->events;
}

static u16 select_of(const struct gl2_catalog *catalog, const struct named_event *e)
{
	if (catalog->chip->numbering == GL2_WHERE_BOTH_AGREE && e->select[0] != e->select[1])
		return ABSENT;
	return e->select[catalog->soc24 || catalog->chip->numbering == GL2_SECOND_COLUMN];
}

/* A select has the same flags whether it was named or given as a number. */
static struct gl2_key need_of(const struct gl2_catalog *catalog, enum gl2_block_id id, u16 select)
{
	const struct gl2_block_desc *block = &catalog->chip->gen->blocks[id];
	const struct gl2_event_table *table = table_of(catalog);
	struct gl2_key need = { .select = select };
	unsigned int i;

	for (i = 0; i < table->count; i++)
		if (table->events[i].block == id && select_of(catalog, &table->events[i]) == select)
			need.flags |= table->events[i].flags;
	if (block->last_odd_select && select > block->last_odd_select)
		need.flags |= GL2_EVEN;
	return need;
}

static u16 select_named(const struct gl2_catalog *catalog, const char *name)
{
	const struct gl2_event_table *table = table_of(catalog);
	unsigned int i;

	for (i = 0; i < table->count; i++)
		if (select_of(catalog, &table->events[i]) != ABSENT &&
		    !strcmp(table->events[i].name, name))
			return select_of(catalog, &table->events[i]);
	return ABSENT;
}

static bool apply_formula(const struct gl2_catalog *catalog, const struct formula *formula,
			  struct gl2_event_spec *recipe)
{
	unsigned int t;

	for (t = 0; t < GL2_MAX_TERMS && formula->term[t].name; t++) {
		u16 select = select_named(catalog, formula->term[t].name);

		if (select == ABSENT)
			return false;
		recipe->need[t] = need_of(catalog, GL2_GL2C, select);
		recipe->weight[t] = formula->term[t].weight;
	}
	recipe->block = GL2_GL2C;
	recipe->terms = t;
	return true;
}

static int decode_computed(const struct gl2_catalog *catalog, u16 event, struct gl2_event_spec *recipe)
{
	unsigned int i;

	if (event == LOST_NS)
		return 0;
	for (i = 0; i < ARRAY_SIZE(formulas); i++)
		if (formulas[i].event == event && apply_formula(catalog, &formulas[i], recipe))
			return 0;
	return -EINVAL;
}

/* Returns -EINVAL for a config that this chip cannot count. */
int gl2_catalog_decode(const struct gl2_catalog *catalog, u64 config, struct gl2_event_spec *recipe)
{
	unsigned int id = FIELD_GET(GL2_CONFIG_BLOCK, config);
	u16 event = FIELD_GET(GL2_CONFIG_EVENT, config);
	const struct gl2_block_desc *block;

	memset(recipe, 0, sizeof(*recipe));
	if (config & ~(GL2_CONFIG_BLOCK | GL2_CONFIG_EVENT))
		return -EINVAL;
	if (id == GL2_BLOCK_COMPUTED)
		return decode_computed(catalog, event, recipe);
	if (id >= GL2_NR_BLOCKS)
		return -EINVAL;

	/* Alone, ACCUM_PREV would add up whatever somebody else has on the counter before. */
	block = &catalog->chip->gen->blocks[id];
	if (event & ~block->select_mask || (block->accum_prev && event == block->accum_prev))
		return -EINVAL;

	recipe->block = id;
	recipe->terms = 1;
	recipe->need[0] = need_of(catalog, id, event);
	/* All ones selects nothing.  Below a counter in use, a filler has to take its place. */
	recipe->weight[0] = event != block->select_mask;
	return 0;
}

/* The bound for gl2_catalog_list(). */
unsigned int gl2_catalog_size(const struct gl2_catalog *catalog)
{
	return table_of(catalog)->count + ARRAY_SIZE(computed_names);
}

static u64 config_of(unsigned int block, u16 event)
{
	return FIELD_PREP(GL2_CONFIG_BLOCK, block) | FIELD_PREP(GL2_CONFIG_EVENT, event);
}

/* Describe the generation's event number @i, if this chip has it. */
bool gl2_catalog_list(const struct gl2_catalog *catalog, unsigned int i,
		      struct gl2_listing *listing)
{
	const struct gl2_event_table *table = table_of(catalog);
	struct gl2_event_spec recipe;

	if (i < table->count) {
		const struct named_event *e = &table->events[i];

		listing->name = e->name;
		listing->unit = e->unit;
		listing->config = config_of(e->block, select_of(catalog, e));
		return select_of(catalog, e) != ABSENT;
	}

	i -= table->count;
	listing->name = computed_names[i];
	listing->unit = i == LOST_NS ? "ns" : "bytes";
	listing->config = config_of(GL2_BLOCK_COMPUTED, i);
	return !decode_computed(catalog, i, &recipe);
}
