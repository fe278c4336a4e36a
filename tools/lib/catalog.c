// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The module leaves descriptions out of its tables, so the lists are included here once more. */
#include "catalog.h"

/* The other flags are for the hardware, and come from gl2_catalog_decode(). */
enum { ABSENT = -1, SLOW = 0, GAUGE = 0, GATED = 0, USUAL = 0, METRIC = 0, NOT_NAVI31 = 0 };
enum { INFERRED = BIT(0), APU = BIT(1), NOT_NAVI44 = BIT(2) };

#define ONLY_ON(select, alt_select, flags, second_column) \
	((select) == ABSENT ? ((flags) & APU ? "APUs" : second_column) : \
	 (alt_select) == ABSENT && (flags) & APU ? "discrete GPUs" : \
	 (flags) & NOT_NAVI44 ? "gfx1201" : NULL)

#define GL2_EVENT(block, name, select, alt_select, flags, ...) \
	{ name, __VA_ARGS__, ONLY_ON(select, alt_select, flags, SECOND_COLUMN), GL2_##block, \
	  (flags) & INFERRED },

#define SECOND_COLUMN	"gfx1151"
static const struct event_text gfx11_events[] = {
#include "gfx11_events.h"
};

#undef SECOND_COLUMN
#define SECOND_COLUMN	"soc24 map"
static const struct event_text gfx12_events[] = {
#include "gfx12_events.h"
};

#define GL2_FORMULA(...)
#define GL2_COMPUTED(id, number, name, flags, ...) \
	[number] = { name, __VA_ARGS__, NULL, GL2_GL2C, flags },

/* The first is lost_ns, which every session counts by itself. */
static const struct event_text computed[] = {
#include "gl2_computed.h"
};

static const struct {
	const char *name;
	const struct gl2_generation *hw;
	const struct event_text *events;
	int nr_events;
} generations[NR_GENERATIONS] = {
	[GFX11] = { "gfx11", &gl2_gfx11, gfx11_events, ARRAY_SIZE(gfx11_events) },
	[GFX12] = { "gfx12", &gl2_gfx12, gfx12_events, ARRAY_SIZE(gfx12_events) },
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
	int number = gl2_event_find(generations[generation].hw->events, name);

	if (number >= 0)
		return &generations[generation].events[number];
	for (int i = 1; i < ARRAY_SIZE(computed); i++)
		if (!strcmp(computed[i].name, name))
			return &computed[i];
	return NULL;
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
			if (chip->gen->events == generations[gen].hw->events &&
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
