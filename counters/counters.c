// SPDX-License-Identifier: GPL-2.0
/* The life of one GPU's counters: created once, bound and unbound with amdgpu. */
#include <linux/pci.h>
#include <linux/slab.h>

#include "counters/internal.h"

#define NOTICE_INTERVAL	(5 * HZ)

/* For a GPU like @dev, at its address.  They are not bound to it yet. */
struct gl2_counters *gl2_counters_create(const struct gl2_device *dev, bool soc24)
{
	const struct gl2_chip *chip = gl2_chip_find(dev->amdgpu.gc_version);
	unsigned int id, n, counters = 0;
	struct gl2_counters *c;
	struct gl2_cell *cells;

	for (id = 0; id < GL2_NR_BLOCKS; id++)
		counters += chip->gen->blocks[id].counters;
	c = kvzalloc(struct_size(c, cells, counters * GL2_MAX_INSTANCES), GFP_KERNEL);
	if (!c)
		return NULL;

	gl2_lease_init(&c->lease, &gl2_upkeep_ops);
	gl2_catalog_init(&c->catalog, chip, soc24);
	strscpy(c->address, pci_name(dev->pdev), sizeof(c->address));
	INIT_LIST_HEAD(&c->batch);
	for (n = 0; n < GL2_NR_NOTICES; n++) {
		ratelimit_state_init(&c->notice_limit[n], NOTICE_INTERVAL, 1);
		ratelimit_set_flags(&c->notice_limit[n], RATELIMIT_MSG_ON_RELEASE);
	}

	cells = c->cells;
	for (id = 0; id < GL2_NR_BLOCKS; id++) {
		struct gl2_bank *bank = &c->bank[id];

		bank->id = id;
		bank->block = &chip->gen->blocks[id];
		bank->slots.count = bank->block->counters;
		for (n = 0; n < bank->block->counters; n++, cells += GL2_MAX_INSTANCES)
			bank->counter[n].cells = cells;
	}
	return c;
}

/* No event may be open. */
void gl2_counters_destroy(struct gl2_counters *c)
{
	gl2_counters_unbind(c);
	gl2_lease_destroy(&c->lease);
	kvfree(c);
}

static const struct gl2_harvest *harvest_of(const struct gl2_counters *c)
{
	return &c->catalog.chip->gen->harvest;
}

static void locate_banks(struct gl2_counters *c, const struct gl2_shape *shape)
{
	struct gl2_bank *bank;

	for_each_bank(bank, c)
		gl2_block_locate(bank->block, shape, &bank->instances);
}

static bool apply_harvest(struct gl2_counters *c, const struct gl2_device *dev, const u32 *values)
{
	struct gl2_shape shape = dev->amdgpu.shape;

	c->harvest_known = harvest_of(c)->apply(&shape, values);
	if (c->harvest_known)
		locate_banks(c, &shape);
	return c->harvest_known;
}

/* Needs a usable lease. */
bool gl2_read_harvest(struct gl2_counters *c)
{
	u32 values[GL2_HARVEST_REGS];
	unsigned int i;

	for (i = 0; i < harvest_of(c)->count; i++)
		values[i] = gl2_read(c->lease.dev, harvest_of(c)->regs[i]);
	return apply_harvest(c, c->lease.dev, values);
}

/* Is this the GPU that they were created for? */
bool gl2_counters_belong_to(const struct gl2_counters *c, const struct gl2_device *dev)
{
	return c->catalog.chip->gc_version == dev->amdgpu.gc_version &&
	       !strcmp(c->address, pci_name(dev->pdev));
}

/* The caller keeps them from being bound or unbound meanwhile. */
bool gl2_counters_bound_to(const struct gl2_counters *c, const struct pci_dev *pdev)
{
	return c->lease.dev && c->lease.dev->pdev == pdev;
}

/* Takes @dev, even on failure.  Events that were left open count again. */
int gl2_counters_bind(struct gl2_counters *c, struct gl2_device *dev, struct gl2_why *why)
{
	const struct gl2_harvest *harvest = harvest_of(c);
	const struct gl2_shape *shape = &dev->amdgpu.shape;
	u32 values[GL2_HARVEST_REGS];
	struct gl2_bank *bank;
	unsigned long flags;
	bool have_values;

	for_each_bank(bank, c) {
		if (gl2_block_positions(bank->block, shape) > GL2_MAX_INSTANCES) {
			gl2_device_destroy(dev);
			return gl2_refuse(why, "it has more than %d %s instances",
					  GL2_MAX_INSTANCES, bank->block->name);
		}
	}

	have_values = !gl2_power_read_if_awake(dev, harvest->regs, values, harvest->count);

	flags = gl2_lease_lock(&c->lease);
	locate_banks(c, shape);
	c->harvest_known = false;
	if (have_values)
		apply_harvest(c, dev, values);
	c->dead = 0;
	gl2_lease_unlock(&c->lease, flags);

	gl2_lease_set_device(&c->lease, dev);
	return 0;
}

/* Put everything back and let go of the device.  Open events stay, and count nothing. */
void gl2_counters_unbind(struct gl2_counters *c)
{
	struct gl2_device *dev = c->lease.dev;

	if (!dev)
		return;
	gl2_lease_set_device(&c->lease, NULL);
	gl2_device_destroy(dev);
}

void gl2_counters_pause(struct gl2_counters *c, bool paused)
{
	gl2_lease_set_paused(&c->lease, paused);
}

const struct gl2_catalog *gl2_counters_catalog(const struct gl2_counters *c)
{
	return &c->catalog;
}

const char *gl2_counters_address(const struct gl2_counters *c)
{
	return c->address;
}

/* Returns false while that cannot be known without waking the GPU. */
bool gl2_counters_instances(struct gl2_counters *c, enum gl2_block_id id, unsigned long *present)
{
	unsigned long flags = gl2_lease_lock(&c->lease);
	bool known = c->harvest_known || id != GL2_GL2C || !harvest_of(c)->has_gl2cs;

	bitmap_copy(present, c->bank[id].instances.present, GL2_MAX_INSTANCES);
	gl2_lease_unlock(&c->lease, flags);
	return known;
}

static enum gl2_status status_of(struct gl2_counters *c)
{
	enum gl2_status outage;

	if (!c->lease.dev)
		return GL2_UNBOUND;
	if (!c->opens)
		return c->dead ? GL2_GATED : GL2_IDLE;

	outage = gl2_device_outage(c->lease.dev) ?: c->fault;
	if (outage)
		return outage;
	return c->dead & gl2_open_blocks(c) ? GL2_GATED : GL2_COUNTING;
}

/* Touches no register. */
enum gl2_status gl2_counters_status(struct gl2_counters *c)
{
	unsigned long flags = gl2_lease_lock(&c->lease);
	enum gl2_status status;

	gl2_follow_level(c);
	status = status_of(c);
	gl2_lease_unlock(&c->lease, flags);
	return status;
}
