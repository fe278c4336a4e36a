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
	struct gl2_total *cells;

	for (id = 0; id < GL2_NR_BLOCKS; id++)
		counters += chip->gen->blocks[id].counters;
	c = kvzalloc(struct_size(c, cells, counters * GL2_MAX_INSTANCES), GFP_KERNEL);
	if (!c)
		return NULL;

	gl2_lease_init(&c->lease, &gl2_upkeep_ops);
	gl2_catalog_init(&c->catalog, chip, soc24);
	strscpy(c->address, pci_name(dev->pdev), sizeof(c->address));
	INIT_LIST_HEAD(&c->batch);
	mutex_init(&c->probe_mutex);
	for (n = 0; n < GL2_NR_NOTICES; n++) {
		ratelimit_state_init(&c->notice_limit[n], NOTICE_INTERVAL, 1);
		ratelimit_set_flags(&c->notice_limit[n], RATELIMIT_MSG_ON_RELEASE);
	}

	cells = c->cells;
	for (id = 0; id < GL2_NR_BLOCKS; id++) {
		struct gl2_block *bank = &c->bank[id];

		bank->id = id;
		bank->block = &chip->gen->blocks[id];
		bank->slots.count = bank->block->counters;
		bank->slots.lowest_first = !bank->block->accum_prev;
		for (n = 0; n < bank->block->counters; n++, cells += GL2_MAX_INSTANCES)
			bank->counter[n].cells = cells;
	}
	gl2_setup_init(c);
	return c;
}

/* No event may be open. */
void gl2_counters_destroy(struct gl2_counters *c)
{
	gl2_counters_unbind(c);
	gl2_lease_destroy(&c->lease);
	kvfree(c);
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

/* Firmware may change between two binds, so every test is made again. */
static void forget_answers(struct gl2_counters *c)
{
	struct gl2_block *bank;
	unsigned int i;

	for (i = 0; i < GL2_NR_QUESTIONS; i++)
		c->answer[i] = GL2_UNTESTED;
	for (i = 0; i < GL2_NR_CONTROLS; i++)
		c->control[i].reads_back = GL2_UNTESTED;
	for_each_bank(bank, c) {
		bank->hands_over = GL2_UNTESTED;
		for (i = 0; i < bank->block->counters; i++)
			bank->counter[i].select.reads_back = GL2_UNTESTED;
	}
	c->reselect = GL2_RESELECT_UNTRIED;
}

/* Takes @dev, even on failure.  Events that were left open count again. */
int gl2_counters_bind(struct gl2_counters *c, struct gl2_device *dev, struct gl2_reason *reason)
{
	const struct gl2_generation *gen = c->catalog.chip->gen;
	u32 regs[GL2_MAX_HARVEST_REGS + 1];
	const struct gl2_topology *topology = &dev->amdgpu.topology;
	u32 values[(GL2_MAX_HARVEST_REGS + 1)];
	struct gl2_block *bank;
	unsigned long flags;
	bool have_values;

	for_each_bank(bank, c) {
		if (gl2_positions(topology, bank->block) > GL2_MAX_INSTANCES) {
			gl2_device_destroy(dev);
			return gl2_refuse(reason, "it has more than %d %s instances",
					  GL2_MAX_INSTANCES, gl2_block_names[bank->id]);
		}
	}

	memcpy(regs, gen->harvest_regs, sizeof(gen->harvest_regs));
	regs[gen->nr_harvest_regs] = GRBM_STATUS;
	have_values = !gl2_power_read_if_awake(dev, regs, values, gen->nr_harvest_regs + 1);

	flags = gl2_lease_lock(&c->lease);
	forget_answers(c);
	gl2_harvest_bind(c, dev, have_values ? values : NULL);
	c->dead = 0;
	gl2_lease_unlock(&c->lease, flags);

	gl2_log_notices(c);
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
	bool known = c->harvest_known || id != GL2_GL2C || !c->catalog.chip->gen->harvest;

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

/* Touches no register.  Of several registers or blocks, one that fails makes it a no. */
enum gl2_answer gl2_counters_answer(struct gl2_counters *c, enum gl2_question question)
{
	unsigned long flags = gl2_lease_lock(&c->lease);
	enum gl2_answer answer = c->answer[question];
	struct gl2_block *bank;
	unsigned int i;

	static_assert(GL2_UNTESTED < GL2_YES && GL2_YES < GL2_NO);

	if (question == GL2_CLOCK_BIT_SETS) {
		answer = READ_ONCE(c->lease.power.clock_bit_sets);
	} else if (question == GL2_CONTROLS_READ_BACK) {
		for (i = 0; i < GL2_NR_CONTROLS; i++)
			answer = max(answer, c->control[i].reads_back);
	} else if (question == GL2_SELECTS_READ_BACK) {
		for_each_bank(bank, c)
			for (i = 0; i < bank->block->counters; i++)
				answer = max(answer, bank->counter[i].select.reads_back);
	} else if (question == GL2_SELECTS_HAND_OVER) {
		for_each_bank(bank, c)
			answer = max(answer, bank->hands_over);
	}
	gl2_lease_unlock(&c->lease, flags);
	return answer;
}

enum gl2_reselect gl2_counters_reselect(const struct gl2_counters *c)
{
	return READ_ONCE(c->reselect);
}
