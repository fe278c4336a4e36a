// SPDX-License-Identifier: GPL-2.0
/* The events/ directory: only what this chip has, under the loaded numbering. */
#include <linux/bitfield.h>
#include <linux/bitmap.h>
#include <linux/slab.h>

#include "sysfs/counting.h"

/* An event's file, or with @unit_name the file that gives its unit. */
struct gl2_event_attr {
	struct device_attribute attr;
	struct gl2_listing listing;
	char *unit_name;
};

static ssize_t event_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct gl2_event_attr *e = container_of(attr, struct gl2_event_attr, attr);
	u64 block = FIELD_GET(GL2_CONFIG_BLOCK, e->listing.config);
	u64 event = FIELD_GET(GL2_CONFIG_EVENT, e->listing.config);

	if (e->unit_name)
		return sysfs_emit(buf, "%s\n", e->listing.unit);
	if (!block)
		return sysfs_emit(buf, "event=0x%llx\n", event);
	return sysfs_emit(buf, "event=0x%llx,block=0x%llx\n", event, block);
}

static int add_file(struct gl2_pmu *gl2, unsigned int n, const struct gl2_listing *listing,
		    bool unit)
{
	struct gl2_event_attr *e = &gl2->event_attrs[n];

	if (unit) {
		e->unit_name = kasprintf(GFP_KERNEL, "%s.unit", listing->name);
		if (!e->unit_name)
			return -ENOMEM;
	}
	e->listing = *listing;
	sysfs_attr_init(&e->attr.attr);
	e->attr.attr.name = e->unit_name ?: listing->name;
	e->attr.attr.mode = 0444;
	e->attr.show = event_show;
	gl2->events.attrs[n] = &e->attr.attr;
	return 0;
}

/* Describe event number @i, if this chip has it and its block has any instance. */
static bool listed(struct gl2_counters *c, unsigned int i, struct gl2_listing *listing)
{
	DECLARE_BITMAP(present, GL2_MAX_INSTANCES);
	unsigned int block;

	if (!gl2_catalog_list(gl2_counters_catalog(c), i, listing))
		return false;
	block = FIELD_GET(GL2_CONFIG_BLOCK, listing->config);
	return block == GL2_BLOCK_COMPUTED || !gl2_counters_instances(c, block, present) ||
	       !bitmap_empty(present, GL2_MAX_INSTANCES);
}

/* Even on failure, gl2_event_attrs_free() must follow. */
int gl2_event_attrs_init(struct gl2_pmu *gl2)
{
	const struct gl2_catalog *catalog = gl2_counters_catalog(gl2->counters);
	unsigned int i, n = 0, files = 0;
	struct gl2_listing listing;
	int err = 0;

	for (i = 0; i < gl2_catalog_size(catalog); i++)
		if (listed(gl2->counters, i, &listing))
			files += *listing.unit ? 2 : 1;

	gl2->events.name = "events";
	gl2->events.attrs = kvcalloc(files + 1, sizeof(*gl2->events.attrs), GFP_KERNEL);
	gl2->event_attrs = kvcalloc(files, sizeof(*gl2->event_attrs), GFP_KERNEL);
	if (!gl2->events.attrs || !gl2->event_attrs)
		return -ENOMEM;

	for (i = 0; !err && i < gl2_catalog_size(catalog); i++) {
		if (!listed(gl2->counters, i, &listing))
			continue;
		err = add_file(gl2, n++, &listing, false);
		if (!err && *listing.unit)
			err = add_file(gl2, n++, &listing, true);
	}
	return err;
}

void gl2_event_attrs_free(struct gl2_pmu *gl2)
{
	unsigned int n;

	for (n = 0; gl2->events.attrs && gl2->events.attrs[n]; n++)
		kfree(gl2->event_attrs[n].unit_name);
	kvfree(gl2->event_attrs);
	kvfree(gl2->events.attrs);
}
