// SPDX-License-Identifier: GPL-2.0
/**
 * DOC: amdgpu-gl2
 *
 * A perf PMU for the counters of AMD RDNA3 and RDNA4 GPUs, beside a stock amdgpu.
 *
 * Each GPU that amdgpu binds to gets a PMU, amdgpu_gl2_N, which works like an uncore PMU:
 * it counts for the whole GPU, on one CPU, and cannot sample.  An event names a block and a
 * select, and is summed over the block's instances unless it has a mask of them::
 *
 *     perf stat -a -e amdgpu_gl2_0/ea_rdreq_32b/,amdgpu_gl2_0/lost_ns/ sleep 5
 *
 * The counters are programmed and read by MMIO, one instance at a time through
 * GRBM_GFX_INDEX.  amdgpu guards that register with a mutex, which perf's callbacks cannot
 * take, so a thread holds the mutex for them while events are open: the lease.  Time in
 * which the counters could not be trusted is never passed off as a count of zero, but
 * shows in the event lost_ns.
 *
 * With wave_sampling=1, each GPU also gets amdgpu_waves_N.  A timer reads a few wave slots
 * under the same lease, and each wave that it finds becomes a sample of the wave's process::
 *
 *     perf record -a -e amdgpu_waves_0/wave_ns/ sleep 5
 *
 * Calls go one way, from this file through sysfs/, amdgpu_gl2_pmu.c, sampling/, perf/,
 * counters/, gpu/ and binding/ to hw/.  Documentation/developer/design.rst has the terms
 * and the order of locks, and leads to the rest of the design.
 */
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/reboot.h>
#include <linux/slab.h>
#include <linux/suspend.h>

#include "amdgpu_gl2_pmu.h"
#include "binding/binding.h"
#include "sampling/pmu.h"
#include "sysfs/counting.h"
#include "sysfs/sampling.h"

static char *gfx12_selects = "amd";
module_param(gfx12_selects, charp, 0444);
MODULE_PARM_DESC(gfx12_selects, "Numbers behind gfx12 event names: amd (default) or soc24");

static bool wave_sampling;
module_param(wave_sampling, bool, 0444);
MODULE_PARM_DESC(wave_sampling, "Give each GPU the PMU amdgpu_waves_N, which reads running waves");

/**
 * struct gl2_card - a GPU and its PMUs, which stay until the module is unloaded
 * @node: on the list of cards
 * @gpu: the GPU
 * @counters: the GPU's counters
 * @sampler: the GPU's wave sampler; NULL without wave_sampling
 * @sysfs: the counting PMU's files
 * @pmu: the counting PMU
 * @waves: the sampling PMU
 */
struct gl2_card {
	struct list_head node;
	struct gl2_gpu *gpu;
	struct gl2_counters *counters;
	struct gl2_sampler *sampler;
	struct gl2_counting_sysfs sysfs;
	struct gl2_pmu pmu;
	struct gl2_waves_pmu waves;
};

static DEFINE_MUTEX(cards_lock);	/* guards the next four variables */
static LIST_HEAD(cards);
static unsigned int nr_cards;
static bool system_paused, unloading;

static bool soc24_selects(void)
{
	return !strcmp(gfx12_selects, "soc24");
}

/* The card's PMUs must not be registered. */
static void free_card(struct gl2_card *card)
{
	gl2_gpu_detach(card->gpu);
	gl2_counting_sysfs_free(&card->sysfs);
	gl2_sampler_destroy(card->sampler);
	gl2_counters_destroy(card->counters);
	gl2_gpu_destroy(card->gpu);
	kfree(card);
}

static int register_pmu(struct gl2_card *card)
{
	card->counters = gl2_counters_create(card->gpu, soc24_selects());
	if (wave_sampling)
		card->sampler = gl2_sampler_create(card->gpu);
	if (!card->counters || (wave_sampling && !card->sampler))
		return -ENOMEM;
	return gl2_counting_sysfs_init(&card->sysfs, card->gpu, card->counters) ?:
	       gl2_pmu_register(&card->pmu, card->gpu, card->counters, card->sysfs.groups,
				nr_cards);
}

/* The counting PMU may be in use already, so it stays even if this fails. */
static void register_waves_pmu(struct gl2_card *card)
{
	int err = gl2_waves_pmu_register(&card->waves, card->gpu, card->sampler,
					 gl2_sampling_groups, nr_cards);

	if (err)
		pr_warn("%s: cannot register its sampling PMU (error %d)\n", card->gpu->address,
			err);
}

/* Takes @host, even on failure. */
static int create_card(struct gl2_host *host, struct gl2_reason *reason)
{
	struct gl2_card *card = kzalloc(sizeof(*card), GFP_KERNEL);
	int err;

	if (card)
		card->gpu = gl2_gpu_create(host);
	if (!card || !card->gpu) {
		kfree(card);
		gl2_host_destroy(host);
		return gl2_refuse(reason, "out of memory");
	}
	gl2_lease_set_paused(card->gpu, system_paused);

	err = gl2_gpu_attach(card->gpu, host, reason);
	if (err)
		goto err_free;
	err = register_pmu(card);
	if (err) {
		err = gl2_refuse(reason, "cannot register it (error %d)", err);
		goto err_free;
	}
	if (card->sampler)
		register_waves_pmu(card);

	list_add_tail(&card->node, &cards);
	nr_cards++;
	pr_info("%s: %s is %s\n", card->gpu->address, card->gpu->chip->name, card->pmu.base.name);
	return 0;

err_free:
	free_card(card);
	return err;
}

/* A GPU that comes back gets its old PMU, and the events that are still open on that PMU. */
static int attach(struct pci_dev *pdev, struct gl2_reason *reason)
{
	struct gl2_card *card;
	struct gl2_host *host;

	lockdep_assert_held(&cards_lock);

	list_for_each_entry(card, &cards, node)
		if (gl2_gpu_attached_at(card->gpu, pci_name(pdev)))
			return 0;

	host = gl2_host_create(pdev, reason);
	if (!host)
		return -ENODEV;

	list_for_each_entry(card, &cards, node)
		if (gl2_gpu_matches(card->gpu, host))
			return gl2_gpu_attach(card->gpu, host, reason);
	return create_card(host, reason);
}

static void on_attached(struct pci_dev *pdev)
{
	struct gl2_reason reason;

	mutex_lock(&cards_lock);
	if (!unloading && attach(pdev, &reason))
		pr_warn("%s: left alone: %s\n", pci_name(pdev), reason.text);
	mutex_unlock(&cards_lock);
}

static void on_detaching(struct pci_dev *pdev)
{
	struct gl2_card *card;

	mutex_lock(&cards_lock);
	list_for_each_entry(card, &cards, node)
		if (gl2_gpu_attached_at(card->gpu, pci_name(pdev)))
			gl2_gpu_detach(card->gpu);
	mutex_unlock(&cards_lock);
}

static const struct gl2_binding_events binding_events = {
	.attached	= on_attached,
	.detaching	= on_detaching,
};

static int set_system_paused(bool paused)
{
	struct gl2_card *card;

	mutex_lock(&cards_lock);
	system_paused = paused;
	list_for_each_entry(card, &cards, node)
		gl2_lease_set_paused(card->gpu, paused);
	mutex_unlock(&cards_lock);
	return NOTIFY_DONE;
}

static int on_pm_event(struct notifier_block *nb, unsigned long action, void *unused)
{
	return set_system_paused(action == PM_SUSPEND_PREPARE || action == PM_HIBERNATION_PREPARE ||
				 action == PM_RESTORE_PREPARE);
}

/* amdgpu shuts the GPU down without taking its reset lock. */
static int on_reboot(struct notifier_block *nb, unsigned long action, void *unused)
{
	return set_system_paused(true);
}

static struct notifier_block pm_notifier = { .notifier_call = on_pm_event };
static struct notifier_block reboot_notifier = { .notifier_call = on_reboot };

static int __init gl2_init(void)
{
	int err;

	if (!soc24_selects() && strcmp(gfx12_selects, "amd")) {
		pr_err("gfx12_selects must be amd or soc24\n");
		return -EINVAL;
	}
	if (soc24_selects())
		pr_warn("gfx12 events take their numbers from soc24_enum.h; published measurements disagree with it\n");

	err = gl2_binding_init();
	if (err) {
		pr_err("cannot see who waits for a mutex on this kernel, so amdgpu would stall\n");
		return err;
	}

	err = gl2_pmu_base_init();
	if (err)
		return err;
	err = register_reboot_notifier(&reboot_notifier);
	if (err)
		goto err_base;
	err = register_pm_notifier(&pm_notifier);
	if (err)
		goto err_reboot;
	err = gl2_binding_register(&binding_events);
	if (err)
		goto err_pm;
	return 0;

err_pm:
	unregister_pm_notifier(&pm_notifier);
err_reboot:
	unregister_reboot_notifier(&reboot_notifier);
err_base:
	gl2_pmu_base_exit();
	return err;
}
module_init(gl2_init);

/* No event of ours is open.  The notifiers go last, so that amdgpu cannot unbind unseen. */
static void __exit gl2_exit(void)
{
	struct gl2_card *card, *next;

	mutex_lock(&cards_lock);
	unloading = true;
	mutex_unlock(&cards_lock);

	list_for_each_entry(card, &cards, node) {
		gl2_pmu_base_drain(&card->pmu.base);
		gl2_waves_pmu_drain(&card->waves);
	}

	mutex_lock(&cards_lock);
	list_for_each_entry_safe(card, next, &cards, node) {
		list_del(&card->node);
		gl2_waves_pmu_unregister(&card->waves);
		gl2_pmu_base_unregister(&card->pmu.base);
		free_card(card);
	}
	mutex_unlock(&cards_lock);

	gl2_binding_unregister();
	unregister_pm_notifier(&pm_notifier);
	unregister_reboot_notifier(&reboot_notifier);
	gl2_pmu_base_exit();
}
module_exit(gl2_exit);

MODULE_DESCRIPTION("perf PMU for the counters of AMD RDNA3 and RDNA4 GPUs");
MODULE_LICENSE("GPL");
