// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The module leaves descriptions out of its tables, so the lists are included here once more. */
#include "catalog.h"

/* The other flags are for the hardware, and come from gl2_catalog_decode(). */
enum { ABSENT = -1, SLOW = 0, GAUGE = 0, GATED = 0, USUAL = 0, INFERRED = 1 };

#define GL2_EVENT(block, name, select, alt_select, flags, ...) \
	{ name, __VA_ARGS__, GL2_##block, flags, (select) == ABSENT },

static const struct event_text gfx11_events[] = {
#include "gfx11_events.h"
};

static const struct event_text gfx12_events[] = {
#include "gfx12_events.h"
};

#define GL2_FORMULA(...)
#define GL2_COMPUTED(id, number, name, flags, ...) \
	[number] = { name, __VA_ARGS__, GL2_GL2C, flags },

/* The first is lost_ns, which every session counts by itself. */
static const struct event_text computed[] = {
#include "gl2_computed.h"
};

static const struct {
	const char *name;
	const struct gl2_generation *hw;
	const struct event_text *events;
	int nr_events;
	const char *second_column;	/* who uses the second column of selects */
} generations[NR_GENERATIONS] = {
	[GFX11] = { "gfx11", &gl2_gfx11, gfx11_events, ARRAY_SIZE(gfx11_events), "gfx1151" },
	[GFX12] = { "gfx12", &gl2_gfx12, gfx12_events, ARRAY_SIZE(gfx12_events), "soc24 map" },
};

const char *gl2_generation_name(int index)
{
	return index >= 0 && index < NR_GENERATIONS ? generations[index].name : NULL;
}

const char *gl2_block_name(int block)
{
	return block >= 0 && block < GL2_NR_BLOCKS ? gl2_block_names[block] : NULL;
}

/* The events that some chip of a generation may have, and then NULL. */
const struct event_text *catalog_at(enum generation generation, int i)
{
	if (++i < ARRAY_SIZE(computed))
		return &computed[i];
	i -= ARRAY_SIZE(computed);
	return i < generations[generation].nr_events ? &generations[generation].events[i] : NULL;
}

const struct event_text *catalog_find(enum generation generation, const char *name)
{
	const struct event_text *text;

	for (int i = 0; (text = catalog_at(generation, i)); i++)
		if (!strcmp(text->name, name))
			break;
	return text;
}

const char *catalog_only_on(enum generation generation, const struct event_text *text)
{
	return text->second_column_only ? generations[generation].second_column : NULL;
}

/*
 * Find a chip and its generation by name.  For a chip that only a newer module knows, the
 * last of its generation stands in.  Returns NULL if the generation is unknown too.
 */
const struct gl2_chip *catalog_chip(const char *name, enum generation *generation)
{
	const struct gl2_chip *found = NULL;

	for (const struct gl2_chip *chip = gl2_chips; chip->name; chip++) {
		for (enum generation gen = 0; gen < NR_GENERATIONS; gen++) {
			if (chip->gen == generations[gen].hw &&
			    starts_with(name, generations[gen].name)) {
				found = chip;
				*generation = gen;
			}
		}
		if (!strcmp(chip->name, name))
			break;
	}
	return found;
}
