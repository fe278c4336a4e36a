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

/* In all later blocks, each event's name begins with that of its block. */
#define LAST_BLOCK_UNPREFIXED	GL2_SQ

/* The flags of the event lists that are no concern of the counters. */
#define METRIC		BIT(8)
#define APU		BIT(9)
#define NOT_NAVI31	BIT(10)
#define NOT_NAVI44	BIT(11)
#define DESCRIBED	BIT(12)
#define KEY_FLAGS	GENMASK(7, 0)

/* The module holds over 10,000 of these, so each is kept to 16 bytes. */
struct named_event {
	const char *name;
	u16 select[2];
	u16 flags;
	u8 block;
	bool cycles;
};

/* One way to compute an event from GL2C events. */
struct formula {
	u16 event;
	struct {
		const char *name;
		u16 weight;
	} term[GL2_MAX_TERMS];
};

/* The events are in the order of their blocks. */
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
	{ name, { select, alt_select }, (flags) | (sizeof(description) > 1 ? DESCRIBED : 0), \
	  GL2_##block, sizeof(unit) > 1 },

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
	catalog->soc24 = soc24 && chip->gen->events == &gl2_gfx12_events;
}

static const struct gl2_event_table *table_of(const struct gl2_catalog *catalog)
{
	return catalog->chip->gen->events;
}

static u16 select_of(const struct gl2_catalog *catalog, const struct named_event *e)
{
	u16 first = e->select[0], second = e->select[1];

	switch (catalog->chip->numbering) {
	case GL2_NAVI31_MAP:
		return e->flags & NOT_NAVI31 ? ABSENT : first;
	case GL2_NAVI33_MAP:
		return first;
	case GL2_PHOENIX_MAP:
		return e->flags & APU ? second : first;
	case GL2_STRIX_HALO_MAP:
		return second;
	case GL2_COMMON_MAP:
		return e->flags & NOT_NAVI31 || first != second ? ABSENT : first;
	case GL2_NAVI44_MAP:
		if (e->flags & NOT_NAVI44)
			first = ABSENT;
		break;
	case GL2_NAVI48_MAP:
		break;
	}
	return catalog->soc24 ? second : first;
}

/* The first event of block @id or of a later one, or else the end of the table. */
static const struct named_event *start_of(const struct gl2_event_table *table, unsigned int id)
{
	unsigned int low = 0, high = table->count;

	while (low < high) {
		unsigned int middle = (low + high) / 2;

		if (table->events[middle].block < id)
			low = middle + 1;
		else
			high = middle;
	}
	return &table->events[low];
}

/* A select has the same flags whether it was named or given as a number. */
static struct gl2_key key_of(const struct gl2_catalog *catalog, enum gl2_block_id id, u16 select)
{
	const struct gl2_block_desc *desc = &catalog->chip->gen->blocks[id];
	const struct named_event *e, *end = start_of(table_of(catalog), id + 1);
	struct gl2_key key = { .select = select };

	for (e = start_of(table_of(catalog), id); e < end; e++)
		if (select_of(catalog, e) == select)
			key.flags |= e->flags & KEY_FLAGS;
	if (desc->last_odd_select && select > desc->last_odd_select)
		key.flags |= GL2_EVEN;
	return key;
}

static int find_in_blocks(const struct gl2_event_table *table, unsigned int first,
			  unsigned int last, const char *name)
{
	const struct named_event *e, *end = start_of(table, last + 1);

	for (e = start_of(table, first); e < end; e++)
		if (!strcmp(e->name, name))
			return e - table->events;
	return -ENOENT;
}

/* An event's place in its list, which is also its number for gl2_catalog_list(); or -ENOENT. */
int gl2_event_find(const struct gl2_event_table *table, const char *name)
{
	unsigned int id;
	int i;

	/* One block's name may begin another's, as GCEA's does GCEA_SE's. */
	for (id = LAST_BLOCK_UNPREFIXED + 1; id < GL2_NR_BLOCKS; id++) {
		if (strncmp(name, gl2_block_names[id], strlen(gl2_block_names[id])))
			continue;
		i = find_in_blocks(table, id, id, name);
		if (i >= 0)
			return i;
	}
	return find_in_blocks(table, 0, LAST_BLOCK_UNPREFIXED, name);
}

static u16 select_named(const struct gl2_catalog *catalog, const char *name)
{
	const struct gl2_event_table *table = table_of(catalog);
	int i = gl2_event_find(table, name);

	return i < 0 ? ABSENT : select_of(catalog, &table->events[i]);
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

static int decode_event(const struct gl2_catalog *catalog, u64 config, struct gl2_event_spec *spec)
{
	unsigned int id = FIELD_GET(GL2_CONFIG_BLOCK, config);
	u16 event = FIELD_GET(GL2_CONFIG_EVENT, config);
	const struct gl2_block_desc *desc;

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

static int decode_filter(const struct gl2_catalog *catalog, u64 config, struct gl2_event_spec *spec)
{
	u16 vmids = FIELD_GET(GL2_CONFIG_VMID, config);
	u32 pid = FIELD_GET(GL2_CONFIG_PID, config);
	bool any_block = config & GL2_CONFIG_ANY_BLOCK;

	if (!vmids && !pid)
		return any_block ? -EINVAL : 0;
	if ((vmids && pid) || !spec->terms || spec->block == GL2_GRBM ||
	    !(any_block || gl2_is_filterable(&catalog->chip->gen->blocks[spec->block])))
		return -EINVAL;

	spec->vmids = vmids == GL2_EVERY_VMID ? 0 : vmids;
	spec->pid = pid;
	return 0;
}

/* Returns -EINVAL for a config that this chip cannot count. */
int gl2_catalog_decode(const struct gl2_catalog *catalog, u64 config, struct gl2_event_spec *spec)
{
	memset(spec, 0, sizeof(*spec));
	if (config & ~(GL2_CONFIG_BLOCK | GL2_CONFIG_EVENT | GL2_CONFIG_VMID | GL2_CONFIG_PID |
		       GL2_CONFIG_ANY_BLOCK))
		return -EINVAL;
	return decode_event(catalog, config, spec) ?: decode_filter(catalog, config, spec);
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
		listing->unit = e->cycles ? "cycles" : "";
		listing->config = config_of(e->block, select_of(catalog, e));
		listing->obscure = e->block > LAST_BLOCK_LISTED_WHOLE &&
				   !(e->flags & (DESCRIBED | METRIC));
		return select_of(catalog, e) != ABSENT &&
		       catalog->chip->gen->blocks[e->block].counters;
	}

	i -= table->count;
	listing->name = computed[i].name;
	listing->unit = computed[i].unit;
	listing->obscure = false;
	listing->config = config_of(GL2_BLOCK_COMPUTED, i);
	return !decode_computed(catalog, i, &spec);
}
