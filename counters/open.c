// SPDX-License-Identifier: GPL-2.0
/*
 * Open and close events.  Opening may sleep, so it is where the GPU is powered up
 * and where any fault that we can already see becomes an error instead of a zero.
 */
#include <linux/printk.h>

#include "counters/internal.h"

struct opening {
	struct gl2_counters *c;
	struct gl2_tap *tap;
	bool takeover;
	bool patient;
};

static bool instances_exist(struct gl2_counters *c, const struct gl2_tap *tap)
{
	DECLARE_BITMAP(blocks, GL2_MAX_INSTANCES) = { GL2_LOST_ALL };
	const unsigned long *present = blocks;

	if (tap->recipe.terms)
		present = c->bank[tap->recipe.block].instances.present;
	if (tap->every_instance)
		return !bitmap_empty(present, GL2_MAX_INSTANCES);
	return bitmap_subset(tap->instances, present, GL2_MAX_INSTANCES);
}

/* Check a config, without touching the GPU.  Returns 0 or -EINVAL. */
int gl2_tap_init(struct gl2_counters *c, struct gl2_tap *tap, u64 config, u64 instances,
		 u64 instances_hi, local64_t *count)
{
	const u64 words[] = { instances, instances_hi };
	unsigned long flags;
	int err;

	memset(tap, 0, sizeof(*tap));
	INIT_LIST_HEAD(&tap->in_batch);
	INIT_LIST_HEAD(&tap->in_group);
	tap->count = count;
	tap->every_instance = !instances && !instances_hi;
	if (tap->every_instance)
		bitmap_fill(tap->instances, GL2_MAX_INSTANCES);
	else
		bitmap_from_arr64(tap->instances, words, GL2_MAX_INSTANCES);

	err = gl2_catalog_decode(&c->catalog, config, &tap->recipe);
	if (err) {
		pr_debug("%s: this GPU has no such event\n", c->address);
		return err;
	}

	flags = gl2_lease_lock(&c->lease);
	err = instances_exist(c, tap) ? 0 : -EINVAL;
	gl2_lease_unlock(&c->lease, flags);
	if (err)
		pr_debug("%s: this GPU has no such instance\n", c->address);
	return err;
}

/* While we stand back from another profiler, it may only be pausing between dispatches. */
static int claim_for(struct opening *o)
{
	if (o->c->fault == GL2_PREEMPTED && o->c->opens && !o->takeover)
		return -EBUSY;
	return gl2_claim(o->c, o->takeover);
}

static int ensure_claim(struct gl2_lease *lease, void *arg)
{
	struct opening *o = arg;
	struct gl2_counters *c = o->c;
	enum gl2_status status;

	gl2_follow_level(c);
	if (c->claimed) {
		status = gl2_device_has_profiler(lease->dev) ? GL2_PREEMPTED : gl2_setup_state(c);
		if (status == GL2_OK)
			return 0;
		gl2_fault(c, status);
	}
	return claim_for(o);
}

static bool needs(const struct gl2_tap *tap, u16 select)
{
	unsigned int t;

	for (t = 0; t < tap->recipe.terms; t++)
		if (tap->recipe.key[t].select == select)
			return true;
	return false;
}

/*
 * Put the tap's selects on empty counters, if there are any, and take their
 * baselines.  It can then be added even while amdgpu has the lease.
 */
static void warm_up(struct gl2_counters *c, struct gl2_block *bank, const struct gl2_tap *tap)
{
	struct gl2_demand demand = {};
	struct gl2_want want = {};
	struct gl2_want_block *w = &want.block[bank->id];
	unsigned int n, i;

	/* In the middle of a batch, live taps may still be on counters that look free. */
	if (!list_empty(&c->batch))
		return;

	gl2_demand_add(&demand, tap);
	gl2_slots_place(&bank->slots, &demand.block[bank->id], GL2_PLACE_EMPTY);
	gl2_adopt_slots(c);

	for (n = 0; n < bank->block->counters; n++) {
		if (!(gl2_readable(bank) & BIT(n)) || !needs(tap, bank->counter[n].counts.select))
			continue;
		for_each_and_bit(i, tap->instances, bank->instances.present, GL2_MAX_INSTANCES) {
			if (!bank->counter[n].cells[i].based) {
				w->counters |= BIT(n);
				__set_bit(i, w->instances);
			}
		}
	}
	gl2_sweep(c, &want, GL2_SAMPLE_CAREFUL);
}

static void count_open(struct gl2_counters *c, const struct gl2_tap *tap)
{
	struct gl2_block *bank = &c->bank[tap->recipe.block];
	unsigned int t;

	c->opens++;
	if (!tap->recipe.terms)
		return;

	if (!bank->opens++)
		bank->trusted = gl2_now();
	c->excused &= ~BIT(bank->id);
	for (t = 0; t < tap->recipe.terms; t++)
		bank->select_opens[tap->recipe.key[t].select]++;
	gl2_lease_poll_soon(&c->lease);
}

static void count_close(struct gl2_counters *c, const struct gl2_tap *tap)
{
	struct gl2_block *bank = &c->bank[tap->recipe.block];
	unsigned int t;

	c->opens--;
	if (!tap->recipe.terms)
		return;

	/* A counter that nobody wants is no longer swept. */
	for (t = 0; t < tap->recipe.terms; t++)
		if (!--bank->select_opens[tap->recipe.key[t].select])
			gl2_slots_forget(&bank->slots, tap->recipe.key[t].select);
	if (list_empty(&c->batch))
		gl2_adopt_slots(c);

	if (!--bank->opens) {
		c->proven &= ~BIT(bank->id);
		c->advanced &= ~BIT(bank->id);
		bank->evicted_still = false;
		gl2_update_down(c);
	}
}

static int admit(struct gl2_lease *lease, void *arg)
{
	struct opening *o = arg;
	struct gl2_counters *c = o->c;
	struct gl2_tap *tap = o->tap;
	int err;

	err = c->claimed ? 0 : claim_for(o);
	if (err)
		return err;
	/* The GPU may have been asleep, and its harvest unknown, when the config was checked. */
	if (!instances_exist(c, tap))
		return -EINVAL;
	if (tap->recipe.terms && c->dead & BIT(tap->recipe.block)) {
		gl2_notice(c, GL2_NOTICE_GATED);
		return -EIO;
	}

	count_open(c, tap);
	if (tap->recipe.terms)
		warm_up(c, &c->bank[tap->recipe.block], tap);
	if (c->claimed)
		return 0;

	count_close(c, tap);
	return c->fault == GL2_PREEMPTED ? -EBUSY : -EIO;
}

static int open_with_lease(struct opening *o)
{
	struct gl2_counters *c = o->c;
	u8 block = BIT(o->tap->recipe.block);
	int err;

	err = gl2_lease_run(&c->lease, o->patient, ensure_claim, o) ?:
	      gl2_lease_run(&c->lease, o->patient, gl2_try_reselect, NULL);
	if (err)
		return err;
	if (o->tap->recipe.terms && !(READ_ONCE(c->proven) & block)) {
		mutex_lock(&c->probe_mutex);
		gl2_check_alive(c, block);
		mutex_unlock(&c->probe_mutex);
	}
	return gl2_lease_run(&c->lease, o->patient, admit, o);
}

/**
 * gl2_tap_open() - get the GPU ready to count a tap
 * @c: the GPU
 * @tap: set up by gl2_tap_init()
 * @takeover: take the counters even from another profiler
 * @patient: as for gl2_lease_run()
 *
 * Return: 0; -ENODEV if the GPU is gone; -EBUSY if another profiler has its
 * counters; -EIO if they will not run; -EINVAL for an instance that is fused off.
 */
int gl2_tap_open(struct gl2_counters *c, struct gl2_tap *tap, bool takeover, bool patient)
{
	struct opening o = { .c = c, .tap = tap, .takeover = takeover, .patient = patient };
	int err;

	err = gl2_lease_get(&c->lease);
	if (err)
		return err;

	err = open_with_lease(&o);
	if (err == -EBUSY)
		gl2_notice(c, GL2_NOTICE_PREEMPTED);
	else if (err == -EIO && READ_ONCE(c->fault) == GL2_UNRESPONSIVE)
		gl2_notice(c, GL2_NOTICE_UNRESPONSIVE);
	else if (err == -EINVAL)
		pr_debug("%s: an instance is fused off\n", c->address);
	gl2_log_notices(c);

	if (err)
		gl2_lease_put(&c->lease);
	return err;
}

/* The tap must have been deleted. */
void gl2_tap_close(struct gl2_counters *c, struct gl2_tap *tap)
{
	unsigned long flags = gl2_lease_lock(&c->lease);

	if (!list_empty(&tap->in_batch))
		gl2_commit(c);
	c->sampled_ns -= tap->sampled_ns;
	count_close(c, tap);
	gl2_lease_unlock(&c->lease, flags);
	gl2_lease_put(&c->lease);
	gl2_log_notices(c);
}
