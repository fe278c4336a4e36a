// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <ctype.h>

#include "events.h"

/* No real select is this high. */
#define FIRST_MADE_UP_SELECT	(FIELD_MAX(GL2_CONFIG_EVENT) + 1)

/* A chip that stands in for a newer one may have other numbers. */
static bool chip_is_built_in(const struct gl2_gpu *gpu)
{
	return !strcmp(gpu->catalog.chip->name, gpu->chip);
}

/* Without all_events=1, sysfs leaves some events out, but the module counts them by number. */
static bool config_of_unlisted(const struct gl2_gpu *gpu, const char *name, u64 *config)
{
	int number = gl2_event_find(gpu->catalog.chip->gen->events, name);
	struct gl2_listing listing;

	if (number < 0 || !chip_is_built_in(gpu) ||
	    !gl2_catalog_list(&gpu->catalog, number, &listing))
		return false;
	*config = listing.config;
	return listing.obscure &&
	       !(gpu->empty_blocks & BIT_ULL(FIELD_GET(GL2_CONFIG_BLOCK, listing.config)));
}

/* BLOCK:SELECT */
static bool config_of_raw(const struct gl2_gpu *gpu, const char *name, u64 *config)
{
	const char *number = strchr(name, ':') + 1;
	char block_name[GL2_NAME_SIZE], *end;
	unsigned long select = strtoul(number, &end, starts_with(number, "0x") ? 16 : 10);
	int block;

	format_to(block_name, sizeof(block_name), "%.*s", (int)(number - 1 - name), name);
	block = gl2_gpu_find_block(gpu, block_name);
	*config = CONFIG(block, select);
	return block >= 0 && isdigit((unsigned char)*number) && !*end &&
	       select <= FIELD_MAX(GL2_CONFIG_EVENT);
}

static bool config_of(const struct gl2_gpu *gpu, const char *name, u64 *config)
{
	int err;

	if (strchr(name, ':'))
		return config_of_raw(gpu, name, config);
	err = gpu_read_config(gpu, name, config);
	return err == -ENOENT ? config_of_unlisted(gpu, name, config) : !err;
}

/*
 * The built-in tables cannot decode the event, so leave it to the module to judge.  Like the
 * known computed events, a new one is taken to be the L2 cache's, and it gets all the counters.
 */
static void guess_keys(const struct gl2_gpu *gpu, struct event *event)
{
	if (event_select(event) >= 0) {
		event->block = FIELD_GET(GL2_CONFIG_BLOCK, event->config);
		event->key[event->nr_keys++].select = event_select(event);
		return;
	}
	event->block = GL2_GL2C;
	event->nr_keys = min(gpu->block[GL2_GL2C].info.nr_counters, MAX_KEYS);
	for (int i = 0; i < event->nr_keys; i++)
		event->key[i].select = FIRST_MADE_UP_SELECT + i +
				       MAX_KEYS * FIELD_GET(GL2_CONFIG_EVENT, event->config);
}

/* Returns false if the GPU has no such event.  lost_ns is none, since it uses no counter. */
bool event_find(const struct gl2_gpu *gpu, const char *name, struct event *result)
{
	struct gl2_event_spec spec;
	struct event event = {};

	if (!config_of(gpu, name, &event.config))
		return false;

	if (gl2_catalog_decode(&gpu->catalog, event.config, &spec)) {
		guess_keys(gpu, &event);
	} else {
		event.block = spec.block;
		event.nr_keys = spec.terms;
		memcpy(event.key, spec.key, sizeof(spec.key));
	}
	if (!event.nr_keys || !gl2_gpu_block(gpu, event.block))
		return false;

	event.fast = gpu->polled_blocks & BIT_ULL(event.block) && !(event.key->flags & GL2_SLOW);
	*result = event;
	return true;
}

/* For an event that event_find() has found. */
void event_unit(const struct gl2_gpu *gpu, const char *name, char unit[GL2_WORD_SIZE])
{
	const struct event_text *text = catalog_find(gpu->generation, name);

	if (text)
		format_to(unit, GL2_WORD_SIZE, "%s", text->unit);
	else
		gpu_read_file(gpu, unit, GL2_WORD_SIZE, "events/%s.unit", name);
}

/* Returns -1 for a computed event. */
int event_select(const struct event *event)
{
	if (FIELD_GET(GL2_CONFIG_BLOCK, event->config) == GL2_BLOCK_COMPUTED)
		return -1;
	return FIELD_GET(GL2_CONFIG_EVENT, event->config);
}

/* Returns false if no block has so many counters. */
bool event_add_keys(const struct event *event, struct gl2_request *request)
{
	for (int i = 0; i < event->nr_keys; i++)
		if (!gl2_request_add(request, event->key[i]))
			return false;
	return true;
}

int gl2_gpu_clock_event(const struct gl2_gpu *gpu, int block, char name[GL2_NAME_SIZE])
{
	const struct gl2_block_desc *desc;
	struct gl2_listing listing;

	desc = gl2_gpu_block(gpu, block) ? gpu->block[block].desc : NULL;
	if (!desc)
		return -ENOENT;

	format_to(name, GL2_NAME_SIZE, "%s:%d", gpu->block[block].info.name, desc->clock_ref);
	for (int i = 0; chip_is_built_in(gpu) && i < gl2_catalog_size(&gpu->catalog); i++) {
		if (gl2_catalog_list(&gpu->catalog, i, &listing) &&
		    listing.config == CONFIG(block, desc->clock_ref)) {
			format_to(name, GL2_NAME_SIZE, "%s", listing.name);
			break;
		}
	}
	return 0;
}
