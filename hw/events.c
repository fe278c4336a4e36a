// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Event names, and what a config asks of the hardware. */
#include <linux/bitfield.h>
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "hw/events.h"

/*
 * perf reads every file in events/ when it starts.  The first blocks were released with
 * all their events listed there, and must keep them.
 */
#define LAST_BLOCK_LISTED_WHOLE	GL2_TA

struct named_event {
	const char *name;
	const char *unit;
	u16 select[2];
	u8 block;
	u8 flags;
	bool described;
};

/* One way to compute an event from GL2C events. */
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
#define INFERRED	0
#define GL2_EVENT(block, name, select, alt_select, flags, unit, description) \
	{ name, unit, { select, alt_select }, GL2_##block, flags, sizeof(description) > 1 },

static const struct named_event gfx11_events[] = {
#include "gfx11_events.h"
};

static const struct named_event gfx12_events[] = {
#include "gfx12_events.h"
};

const struct gl2_event_table gl2_gfx11_events = { gfx11_events, ARRAY_SIZE(gfx11_events) };
const struct gl2_event_table gl2_gfx12_events = { gfx12_events, ARRAY_SIZE(gfx12_events) };

#define GL2_COMPUTED(id, number, ...)	id = number,
#define GL2_FORMULA(...)
enum computed_id {
#include "gl2_computed.h"
};

#undef GL2_COMPUTED
#define GL2_COMPUTED(id, number, name, flags, unit, ...)	[id] = { name, unit },
static const struct {
	const char *name;
	const char *unit;
} computed[] = {
#include "gl2_computed.h"
};

#undef GL2_COMPUTED
#undef GL2_FORMULA
#define GL2_COMPUTED(...)
#define GL2_FORMULA(id, ...)	{ id, { __VA_ARGS__ } },
static const struct formula formulas[] = {
#include "gl2_computed.h"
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
static struct gl2_key key_of(const struct gl2_catalog *catalog, enum gl2_block_id id, u16 select)
{
	const struct gl2_block_desc *desc = &catalog->chip->gen->blocks[id];
	const struct gl2_event_table *table = table_of(catalog);
	struct gl2_key key = { .select = select };
	unsigned int i;

	for (i = 0; i < table->count; i++)
		if (table->events[i].block == id && select_of(catalog, &table->events[i]) == select)
			key.flags |= table->events[i].flags;
	if (desc->last_odd_select && select > desc->last_odd_select)
		key.flags |= GL2_EVEN;
	return key;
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
			  struct gl2_event_spec *spec)
{
	unsigned int t;

	for (t = 0; t < GL2_MAX_TERMS && formula->term[t].name; t++) {
		u16 select = select_named(catalog, formula->term[t].name);

		if (select == ABSENT)
			return false;
		spec->key[t] = key_of(catalog, GL2_GL2C, select);
		spec->weight[t] = formula->term[t].weight;
	}
	spec->block = GL2_GL2C;
	spec->terms = t;
	return true;
}

static int decode_computed(const struct gl2_catalog *catalog, u16 event,
			   struct gl2_event_spec *spec)
{
	unsigned int i;

	if (event == LOST_NS)
		return 0;
	for (i = 0; i < ARRAY_SIZE(formulas); i++)
		if (formulas[i].event == event && apply_formula(catalog, &formulas[i], spec))
			return 0;
	return -EINVAL;
}

/* Returns -EINVAL for a config that this chip cannot count. */
int gl2_catalog_decode(const struct gl2_catalog *catalog, u64 config, struct gl2_event_spec *spec)
{
	unsigned int id = FIELD_GET(GL2_CONFIG_BLOCK, config);
	u16 event = FIELD_GET(GL2_CONFIG_EVENT, config);
	const struct gl2_block_desc *desc;

	memset(spec, 0, sizeof(*spec));
	if (config & ~(GL2_CONFIG_BLOCK | GL2_CONFIG_EVENT))
		return -EINVAL;
	if (id == GL2_BLOCK_COMPUTED)
		return decode_computed(catalog, event, spec);
	if (id >= GL2_NR_BLOCKS || !catalog->chip->gen->blocks[id].counters)
		return -EINVAL;

	/* Alone, ACCUM_PREV would add up whatever somebody else has on the counter before. */
	desc = &catalog->chip->gen->blocks[id];
	if (event & ~desc->select_mask || (desc->accum_prev && event == desc->accum_prev))
		return -EINVAL;

	spec->block = id;
	spec->terms = 1;
	spec->key[0] = key_of(catalog, id, event);
	/* All ones selects nothing.  Below a counter in use, a filler has to take its place. */
	spec->weight[0] = event != desc->select_mask;
	return 0;
}

/* The bound for gl2_catalog_list(). */
unsigned int gl2_catalog_size(const struct gl2_catalog *catalog)
{
	return table_of(catalog)->count + ARRAY_SIZE(computed);
}

static u64 config_of(unsigned int block, u16 event)
{
	return FIELD_PREP(GL2_CONFIG_BLOCK, block) | FIELD_PREP(GL2_CONFIG_EVENT, event);
}

/* Describe the generation's event number @i, and return whether this chip has it. */
bool gl2_catalog_list(const struct gl2_catalog *catalog, unsigned int i,
		      struct gl2_listing *listing)
{
	const struct gl2_event_table *table = table_of(catalog);
	struct gl2_event_spec spec;

	if (i < table->count) {
		const struct named_event *e = &table->events[i];

		listing->name = e->name;
		listing->unit = e->unit;
		listing->config = config_of(e->block, select_of(catalog, e));
		listing->obscure = e->block > LAST_BLOCK_LISTED_WHOLE && !e->described;
		return select_of(catalog, e) != ABSENT;
	}

	i -= table->count;
	listing->name = computed[i].name;
	listing->unit = computed[i].unit;
	listing->obscure = false;
	listing->config = config_of(GL2_BLOCK_COMPUTED, i);
	return !decode_computed(catalog, i, &spec);
}
