// SPDX-License-Identifier: GPL-2.0
/*
 * A perf PMU for the counters of AMD RDNA3 and RDNA4 GPUs, beside a stock amdgpu.
 *
 * This file gives each GPU a PMU as amdgpu binds to it.  counters/ does the
 * counting, and binding/ is the only code that knows amdgpu's insides.
 */
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/slab.h>

#include "amdgpu_gl2_pmu.h"
#include "binding/probe.h"
#include "binding/contention.h"
#include "counters/counters.h"
#include "sysfs/counting.h"

static char *gfx12_selects = "amd";
module_param(gfx12_selects, charp, 0444);
MODULE_PARM_DESC(gfx12_selects, "Numbers behind gfx12 event names: amd (default) or soc24");

static DEFINE_MUTEX(pmus_lock);		/* guards the rest of these */
static LIST_HEAD(pmus);
static unsigned int nr_pmus;
static bool system_paused, unloading;

static bool soc24_selects(void)
{
	return !strcmp(gfx12_selects, "soc24");
}

static void free_pmu(struct gl2_pmu *gl2)
{
	gl2_sysfs_free(gl2);
	gl2_counters_destroy(gl2->counters);
	kfree(gl2);
}

/* Takes @dev, even on failure. */
static int create_pmu(struct gl2_device *dev, struct gl2_reason *reason)
{
	struct gl2_pmu *gl2 = kzalloc(sizeof(*gl2), GFP_KERNEL);
	int err;

	if (gl2)
		gl2->counters = gl2_counters_create(dev, soc24_selects());
	if (!gl2 || !gl2->counters) {
		kfree(gl2);
		gl2_device_destroy(dev);
		return gl2_refuse(reason, "out of memory");
	}
	gl2_counters_pause(gl2->counters, system_paused);

	err = gl2_counters_bind(gl2->counters, dev, reason);
	if (err)
		goto err_free;
	err = gl2_sysfs_init(gl2) ?: gl2_pmu_register(gl2, nr_pmus);
	if (err) {
		err = gl2_refuse(reason, "cannot register it (error %d)", err);
		goto err_free;
	}

	list_add_tail(&gl2->node, &pmus);
	nr_pmus++;
	pr_info("%s: %s is %s\n", pci_name(dev->pdev),
		gl2_counters_catalog(gl2->counters)->chip->name, gl2->name);
	return 0;

err_free:
	free_pmu(gl2);
	return err;
}

static bool supported(u32 gc_version)
{
	return gl2_chip_find(gc_version);
}

/* A GPU that comes back gets its old PMU, and the events that are still open on it. */
static int attach(struct pci_dev *pdev, struct gl2_reason *reason)
{
	struct gl2_device *dev;
	struct gl2_pmu *gl2;

	list_for_each_entry(gl2, &pmus, node)
		if (gl2_counters_bound_to(gl2->counters, pdev))
			return 0;

	dev = gl2_device_create(pdev, supported, reason);
	if (!dev)
		return -ENODEV;

	list_for_each_entry(gl2, &pmus, node)
		if (gl2_counters_belong_to(gl2->counters, dev))
			return gl2_counters_bind(gl2->counters, dev, reason);
	return create_pmu(dev, reason);
}

static void gpu_bound(struct pci_dev *pdev)
{
	struct gl2_reason reason;

	mutex_lock(&pmus_lock);
	if (!unloading && attach(pdev, &reason))
		pr_warn("%s: left alone: %s\n", pci_name(pdev), reason.text);
	mutex_unlock(&pmus_lock);
}

static void gpu_unbinding(struct pci_dev *pdev)
{
	struct gl2_pmu *gl2;

	mutex_lock(&pmus_lock);
	list_for_each_entry(gl2, &pmus, node)
		if (gl2_counters_bound_to(gl2->counters, pdev))
			gl2_counters_unbind(gl2->counters);
	mutex_unlock(&pmus_lock);
}

static void system_pause(bool paused)
{
	struct gl2_pmu *gl2;

	mutex_lock(&pmus_lock);
	system_paused = paused;
	list_for_each_entry(gl2, &pmus, node)
		gl2_counters_pause(gl2->counters, paused);
	mutex_unlock(&pmus_lock);
}

static const struct gl2_notifier_ops notifier_ops = {
	.bound		= gpu_bound,
	.unbinding	= gpu_unbinding,
	.pause		= system_pause,
};

static int __init gl2_init(void)
{
	int err;

	if (!soc24_selects() && strcmp(gfx12_selects, "amd")) {
		pr_err("gfx12_selects must be amd or soc24\n");
		return -EINVAL;
	}
	if (soc24_selects())
		pr_warn("gfx12 events take their numbers from soc24_enum.h; published measurements disagree with it\n");

	err = gl2_waiters_init();
	if (err) {
		pr_err("cannot see who waits for a mutex on this kernel, so amdgpu would stall\n");
		return err;
	}

	err = gl2_pmu_init();
	if (err)
		return err;

	err = gl2_notifiers_register(&notifier_ops);
	if (err)
		gl2_pmu_exit();
	return err;
}
module_init(gl2_init);

/* No event of ours is open.  The notifiers go last, so that amdgpu cannot unbind unseen. */
static void __exit gl2_exit(void)
{
	struct gl2_pmu *gl2, *next;

	mutex_lock(&pmus_lock);
	unloading = true;
	mutex_unlock(&pmus_lock);

	list_for_each_entry(gl2, &pmus, node)
		gl2_pmu_drain(gl2);

	mutex_lock(&pmus_lock);
	list_for_each_entry_safe(gl2, next, &pmus, node) {
		list_del(&gl2->node);
		gl2_pmu_unregister(gl2);
		free_pmu(gl2);
	}
	mutex_unlock(&pmus_lock);

	gl2_notifiers_unregister();
	gl2_pmu_exit();
}
module_exit(gl2_exit);

MODULE_DESCRIPTION("perf PMU for the counters of AMD RDNA3 and RDNA4 GPUs");
MODULE_LICENSE("GPL");
