/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef GL2_HW_EVENTS_H
#define GL2_HW_EVENTS_H

#include "hw/chips.h"

/* The fields of perf_event_attr.config, .config1 and .config2. */
#define GL2_CONFIG_EVENT		GENMASK_ULL(9, 0)
#define GL2_CONFIG_BLOCK		GENMASK_ULL(23, 16)
#define GL2_CONFIG_VMID			GENMASK_ULL(39, 24)
#define GL2_CONFIG_PID			GENMASK_ULL(61, 40)
#define GL2_CONFIG_ANY_BLOCK		BIT_ULL(62)
#define GL2_CONFIG1_INSTANCES		GENMASK_ULL(63, 0)
#define GL2_CONFIG2_INSTANCES_HI	GENMASK_ULL(63, 0)

#define GL2_BLOCK_COMPUTED	255
#define GL2_MAX_TERMS		4

/* The event adds at most a few per clock, so the low half is enough between frequent reads. */
#define GL2_SLOW	BIT(0)
/* The event is a level.  Its count is what the next counter, set to ACCUM_PREV, adds up. */
#define GL2_GAUGE	BIT(1)
/* The event counts only while the perfmon clock runs, so a count shows that its block runs. */
#define GL2_NEEDS_CLOCK	BIT(2)
/* Only even-numbered counters accept the select. */
#define GL2_EVEN	BIT(3)
/* Nearly any work that keeps the block busy makes the event count, so a zero is suspect. */
#define GL2_USUAL	BIT(4)

/*
 * What a counter is asked to count.  Events with the same select share a counter.
 * The flags follow from the select.
 */
struct gl2_key {
	u16 select;
	u16 flags;
};

/**
 * struct gl2_event_spec - an event, as a weighted sum of selects in one block
 * @block: the block
 * @terms: how many selects; 0 for lost_ns, which has no block either
 * @key: the selects
 * @weight: what each count of each select is worth
 * @vmids: if not 0, only work in these VMIDs is to be counted
 * @pid: if not 0, only the work of this process is
 */
struct gl2_event_spec {
	enum gl2_block_id block;
	unsigned int terms;
	struct gl2_key key[GL2_MAX_TERMS];
	u16 weight[GL2_MAX_TERMS];
	u16 vmids;
	u32 pid;
};

/* The events of one chip, under one numbering. */
struct gl2_catalog {
	const struct gl2_chip *chip;
	bool soc24;
};

/**
 * struct gl2_listing - a named event
 * @name: as in events/
 * @unit: may be empty
 * @config: for perf_event_attr
 * @obscure: the event is of a later block, has no description and feeds no metric,
 *	so only all_events=1 lists it
 */
struct gl2_listing {
	const char *name;
	const char *unit;
	u64 config;
	bool obscure;
};

extern const struct gl2_event_table gl2_gfx11_events, gl2_gfx12_events;

int gl2_event_find(const struct gl2_event_table *table, const char *name);
void gl2_catalog_init(struct gl2_catalog *catalog, const struct gl2_chip *chip, bool soc24);
unsigned int gl2_catalog_size(const struct gl2_catalog *catalog);
bool gl2_catalog_list(const struct gl2_catalog *catalog, unsigned int i,
		      struct gl2_listing *listing);
int gl2_catalog_decode(const struct gl2_catalog *catalog, u64 config, struct gl2_event_spec *spec);

#endif
