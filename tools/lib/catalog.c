// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "catalog.h"

#define LAST_ODD_SQ_SELECT	473

#define SLOW	EVENT_NARROW
#define GATED	0
#define USUAL	0
#define INFERRED	0
#define GAUGE	EVENT_GAUGE
#define GL2_EVENT(block, name, select, alt_select, flags, unit, description) \
	{ name, unit, description, BLOCK_##block, flags, { select, alt_select } },

static const struct event_info gfx11_events[] = {
#include "../../gfx11_events.h"
};

static const struct event_info gfx12_events[] = {
#include "../../gfx12_events.h"
};

/* The driver computes these from whichever of the GL2C events in @from the chip has. */
static const struct computed {
	struct event_info info;
	const char *from[MAX_TERMS + 1];
	/* A chip without the first of @from uses these instead. */
	const char *otherwise[MAX_TERMS + 1];
} computed[] = {
	{
		{ "read_bytes", "bytes", "Uncompressed bytes read by L2, by the size buckets" },
		{ "ea_rdreq_256b", "ea_rdreq_128b", "ea_rdreq_64b", "ea_rdreq_32b" },
		{ "ea_rdreq_128b", "ea_rdreq_96b", "ea_rdreq_64b", "ea_rdreq_32b" },
	}, {
		{ "write_bytes", "bytes", "Uncompressed bytes written by L2, by the size buckets" },
		{ "ea_wrreq_256b", "ea_wrreq_128b", "ea_wrreq_64b", "ea_wrreq_32b" },
		{ "ea_wrreq", "ea_wrreq_64b" },
	}, {
		{ "read_bytes_compressed", "bytes", "Bytes of compressed blocks read by L2" },
		{ "ea_rdreq_compressed_256b", "ea_rdreq_compressed_128b" },
	}, {
		{ "write_bytes_compressed", "bytes", "Bytes of compressed blocks written by L2" },
		{ "ea_wrreq_compressed_256b", "ea_wrreq_compressed_128b" },
	}, {
		{ "mem_read_bytes", "bytes", "Bytes that L2 read from DRAM addresses (inferred)" },
		{ "ea_rdreq_dram_32b" },
	}, {
		{ "mem_write_bytes", "bytes", "Bytes that L2 wrote to DRAM addresses (inferred)" },
		{ "ea_wrreq_dram_32b" },
	},
};

static const struct event_info *listed_at(enum generation generation, int i)
{
	if (generation == GFX11)
		return i < ARRAY_SIZE(gfx11_events) ? &gfx11_events[i] : NULL;
	return i < ARRAY_SIZE(gfx12_events) ? &gfx12_events[i] : NULL;
}

/* The events that some chip of a generation may have, then NULL.  lost_ns is not among them. */
const struct event_info *event_at(enum generation generation, int i)
{
	if (i < ARRAY_SIZE(computed))
		return &computed[i].info;
	return listed_at(generation, i - ARRAY_SIZE(computed));
}

const struct event_info *event_info(enum generation generation, const char *name)
{
	const struct event_info *info;

	for_each_event(info, generation)
		if (!strcmp(info->name, name))
			return info;
	return NULL;
}

static u64 field(const char *terms, const char *key)
{
	const char *found = strstr(terms, key);

	return found ? strtoul(found + strlen(key), NULL, 0) : 0;
}

/* The driver knows which chip has which event, and under which numbering. */
static bool config_in_sysfs(const struct gpu *gpu, const char *name, u64 *config)
{
	char terms[NAME_LEN];

	if (!read_line(terms, sizeof(terms), "%s/events/%s", gpu->dir, name))
		return false;
	*config = CONFIG(field(terms, "block="), field(terms, "event="));
	return true;
}

/* BLOCK:SELECT */
static bool config_of_raw(const char *name, u64 *config)
{
	for (int id = 0; id < NR_BLOCKS; id++) {
		const char *number = name + strlen(block_names[id]);
		unsigned long select;
		char *end;

		if (!starts_with(name, block_names[id]) || *number++ != ':' || !isdigit(*number))
			continue;
		select = strtoul(number, &end, starts_with(number, "0x") ? 16 : 10);
		*config = CONFIG(id, select);
		return !*end && select == (unsigned long)CONFIG_SELECT(select);
	}
	return false;
}

/* A select has its flags whether it was named or given as a number. */
static unsigned int flags_of(const struct gpu *gpu, u64 config)
{
	const struct event_info *info;
	u64 other;

	for_each_event(info, gpu->generation)
		if (info->flags && info->block == CONFIG_BLOCK(config) &&
		    config_in_sysfs(gpu, info->name, &other) && other == config)
			return info->flags;
	return 0;
}

static void add_term(struct event *event, u64 config, unsigned int flags)
{
	bool gauge = flags & EVENT_GAUGE;

	event->block = CONFIG_BLOCK(config);
	event->term[event->terms++] = (struct term) {
		.select = CONFIG_SELECT(config),
		.counters = gauge ? 2 : 1,
		.even = gauge || (event->block == BLOCK_SQ &&
				  CONFIG_SELECT(config) > LAST_ODD_SQ_SELECT),
		.fast = event->block == BLOCK_SQ && !(flags & EVENT_NARROW),
	};
}

static void add_computed_terms(const struct gpu *gpu, const struct computed *c, struct event *event)
{
	const char *const *from = c->from;
	u64 config;

	if (!config_in_sysfs(gpu, *from, &config))
		from = c->otherwise;
	for (; *from; from++)
		if (config_in_sysfs(gpu, *from, &config))
			add_term(event, config, 0);
}

/* Returns false if the GPU has no such event. */
bool event_find(const struct gpu *gpu, const char *name, struct event *event)
{
	const struct event_info *info = event_info(gpu->generation, name);

	memset(event, 0, sizeof(*event));
	if (info ? !config_in_sysfs(gpu, name, &event->config) :
		   !config_of_raw(name, &event->config))
		return false;

	if (CONFIG_BLOCK(event->config) < NR_BLOCKS)
		add_term(event, event->config, info ? info->flags : flags_of(gpu, event->config));
	for (int i = 0; i < ARRAY_SIZE(computed); i++)
		if (info == &computed[i].info)
			add_computed_terms(gpu, &computed[i], event);
	return event->terms;
}
