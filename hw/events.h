/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_EVENTS_H
#define GL2_EVENTS_H

#include "hw/block.h"

/* The fields of perf_event_attr.config, .config1 and .config2. */
#define GL2_CONFIG_EVENT		GENMASK_ULL(9, 0)
#define GL2_CONFIG_BLOCK		GENMASK_ULL(23, 16)
#define GL2_CONFIG1_INSTANCES		GENMASK_ULL(63, 0)
#define GL2_CONFIG2_INSTANCES_HI	GENMASK_ULL(63, 0)

#define GL2_BLOCK_COMPUTED	255
#define GL2_MAX_TERMS		4

extern const struct gl2_event_table gl2_gfx11_events, gl2_gfx12_events;

/* The events of one chip, under one numbering. */
struct gl2_catalog {
	const struct gl2_chip *chip;
	bool soc24;
};

/* An event as sysfs lists it.  @unit may be empty. */
struct gl2_listing {
	const char *name;
	const char *unit;
	u64 config;
};

/**
 * struct gl2_event_spec - an event as a weighted sum of selects in one block
 * @block: the block
 * @terms: how many selects; 0 for lost_ns, which has no block either
 * @need: the selects
 * @weight: what each count is worth
 */
struct gl2_event_spec {
	enum gl2_block_id block;
	unsigned int terms;
	struct gl2_key need[GL2_MAX_TERMS];
	u16 weight[GL2_MAX_TERMS];
};

void gl2_catalog_init(struct gl2_catalog *catalog, const struct gl2_chip *chip, bool soc24);
unsigned int gl2_catalog_size(const struct gl2_catalog *catalog);
bool gl2_catalog_list(const struct gl2_catalog *catalog, unsigned int i,
		      struct gl2_listing *listing);
int gl2_catalog_decode(const struct gl2_catalog *catalog, u64 config, struct gl2_event_spec *recipe);

#endif
