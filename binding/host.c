// SPDX-License-Identifier: GPL-2.0
/* Create and destroy the binding to one GPU. */
#include <linux/io.h>
#include <linux/pci.h>
#include <linux/slab.h>

#include "binding/host.h"
#include "binding/symbols.h"

#define REGISTER_BAR	5

static int validate_and_map(struct gl2_host *host, const struct gl2_offsets *offsets,
			    struct gl2_reason *reason)
{
	struct gl2_amdgpu *amdgpu = &host->amdgpu;
	struct pci_dev *pdev = host->pdev;
	int err;

	err = gl2_validate_identity(amdgpu, offsets, pdev, pci_get_drvdata(pdev), reason);
	if (err)
		return err;
	host->chip = gl2_chip_find(amdgpu->gc_version);
	if (!host->chip)
		return gl2_refuse(reason, "graphics core %u.%u.%u is not supported",
				  amdgpu->gc_version >> 16, (u8)(amdgpu->gc_version >> 8),
				  (u8)amdgpu->gc_version);

	err = gl2_validate_hardware(amdgpu, pci_resource_len(pdev, REGISTER_BAR), reason);
	if (err)
		return err;

	host->index_mutex = gl2_adev_member(host, GL2_ADEV_INDEX_MUTEX);
	host->queue_reset_mutex = gl2_adev_member(host, GL2_ADEV_QUEUE_RESET_MUTEX);
	host->level_mutex = gl2_adev_member(host, GL2_ADEV_LEVEL_MUTEX);
	host->reset_sem = gl2_member_of(host, amdgpu->reset_domain, GL2_RESET_SEM);

	host->mmio = pci_ioremap_bar(pdev, REGISTER_BAR);
	return host->mmio ? 0 : gl2_refuse(reason, "cannot map its registers");
}

/**
 * gl2_host_create() - check a GPU and map its registers, without touching them
 * @pdev: a locked device that amdgpu is bound to
 * @reason: set on failure
 *
 * Return: the host, to be destroyed before amdgpu unbinds, or NULL.
 */
struct gl2_host *gl2_host_create(struct pci_dev *pdev, struct gl2_reason *reason)
{
	struct module *amdgpu = pdev->dev.driver->owner;
	const struct gl2_offsets *offsets;
	struct gl2_host *host;

	offsets = gl2_driver_get(amdgpu, reason);
	if (!offsets)
		return NULL;

	host = kzalloc(sizeof(*host), GFP_KERNEL);
	if (!host) {
		strscpy(reason->text, "out of memory", sizeof(reason->text));
		goto err_put;
	}
	host->pdev = pdev;
	if (validate_and_map(host, offsets, reason))
		goto err_free;

	gl2_contention_init(&host->contention, host->index_mutex, host->queue_reset_mutex,
			    host->reset_sem);
	gl2_clock_hook_init(host, amdgpu);
	return host;

err_free:
	kfree(host);
err_put:
	gl2_driver_put();
	return NULL;
}

/* The host must be unhooked and powered down.  Afterwards amdgpu can be unloaded. */
void gl2_host_destroy(struct gl2_host *host)
{
	gl2_hook_destroy(&host->clock.hook);
	gl2_hook_destroy(&host->contention.hook);
	iounmap(host->mmio);
	kfree(host);
	gl2_driver_put();
}

/*
 * Start to follow amdgpu through its tracepoints.  Until the host is destroyed, @wake may
 * be queued whenever gl2_host_has_waiters() or gl2_host_reports_waiters() is worth asking.
 */
void gl2_host_hook(struct gl2_host *host, struct irq_work *wake)
{
	gl2_hook_start(&host->contention.hook, wake);
	gl2_hook_start(&host->clock.hook, NULL);
}

void gl2_host_unhook(struct gl2_host *host)
{
	gl2_hook_stop(&host->clock.hook);
	gl2_hook_stop(&host->contention.hook);
}

/* The PCI address, which lasts as long as the host. */
const char *gl2_host_address(const struct gl2_host *host)
{
	return pci_name(host->pdev);
}

const struct gl2_chip *gl2_host_chip(const struct gl2_host *host)
{
	return host->chip;
}

/* The die as amdgpu knows it.  The harvest registers may take more away. */
const struct gl2_topology *gl2_host_topology(const struct gl2_host *host)
{
	return &host->amdgpu.topology;
}
