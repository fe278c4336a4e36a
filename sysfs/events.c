// SPDX-License-Identifier: GPL-2.0
/* The events/ directory: only what this chip has, under the loaded numbering. */
#include <linux/bitfield.h>
#include <linux/bitmap.h>
#include <linux/device.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "sysfs/events.h"

static bool all_events;
module_param(all_events, bool, 0444);
MODULE_PARM_DESC(all_events, "List events that have no description too, which slows perf's start");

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

static int add_file(struct gl2_events_dir *dir, unsigned int n, const struct gl2_listing *listing,
		    bool unit)
{
	struct gl2_event_attr *e = &dir->files[n];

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
	dir->group.attrs[n] = &e->attr.attr;
	return 0;
}

/* The blocks that have an instance, or may have one. */
static u64 blocks_present(struct gl2_gpu *gpu)
{
	DECLARE_BITMAP(present, GL2_MAX_INSTANCES);
	unsigned int id;
	u64 blocks = 0;

	for (id = 0; id < GL2_NR_BLOCKS; id++)
		if (!gl2_gpu_instances(gpu, id, present) ||
		    !bitmap_empty(present, GL2_MAX_INSTANCES))
			blocks |= BIT_ULL(id);
	return blocks;
}

/* Describe event number @i, and return whether it gets a file on a GPU with these @blocks. */
static bool listed(const struct gl2_catalog *catalog, u64 blocks, unsigned int i,
		   struct gl2_listing *listing)
{
	unsigned int block;

	if (!gl2_catalog_list(catalog, i, listing) || (listing->obscure && !all_events))
		return false;
	block = FIELD_GET(GL2_CONFIG_BLOCK, listing->config);
	return block == GL2_BLOCK_COMPUTED || blocks & BIT_ULL(block);
}

/* Even on failure, gl2_events_dir_free() must follow. */
int gl2_events_dir_init(struct gl2_events_dir *dir, struct gl2_gpu *gpu,
			const struct gl2_catalog *catalog)
{
	unsigned int i, n = 0, files = 0;
	u64 blocks = blocks_present(gpu);
	struct gl2_listing listing;
	int err = 0;

	for (i = 0; i < gl2_catalog_size(catalog); i++)
		if (listed(catalog, blocks, i, &listing))
			files += *listing.unit ? 2 : 1;

	dir->group.name = "events";
	dir->group.attrs = kvcalloc(files + 1, sizeof(*dir->group.attrs), GFP_KERNEL);
	dir->files = kvcalloc(files, sizeof(*dir->files), GFP_KERNEL);
	if (!dir->group.attrs || !dir->files)
		return -ENOMEM;

	for (i = 0; !err && i < gl2_catalog_size(catalog); i++) {
		if (!listed(catalog, blocks, i, &listing))
			continue;
		err = add_file(dir, n++, &listing, false);
		if (!err && *listing.unit)
			err = add_file(dir, n++, &listing, true);
	}
	return err;
}

void gl2_events_dir_free(struct gl2_events_dir *dir)
{
	unsigned int n;

	for (n = 0; dir->group.attrs && dir->group.attrs[n]; n++)
		kfree(dir->files[n].unit_name);
	kvfree(dir->files);
	kvfree(dir->group.attrs);
}
