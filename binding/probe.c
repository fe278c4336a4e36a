// SPDX-License-Identifier: GPL-2.0
/* Follow amdgpu as it binds to GPUs and unbinds from them. */
#include <linux/pci.h>

#include "binding/binding.h"

static const struct gl2_binding_events *listener;

static bool driven_by_amdgpu(struct device *dev)
{
	return dev->driver && !strcmp(dev->driver->name, "amdgpu");
}

static int bus_event(struct notifier_block *nb, unsigned long action, void *data)
{
	struct device *dev = data;

	if (action == BUS_NOTIFY_BOUND_DRIVER && driven_by_amdgpu(dev))
		listener->attached(to_pci_dev(dev));
	else if (action == BUS_NOTIFY_UNBIND_DRIVER && driven_by_amdgpu(dev))
		listener->detaching(to_pci_dev(dev));
	return NOTIFY_DONE;
}

static struct notifier_block bus_notifier = { .notifier_call = bus_event };

static s64 bus_order(struct pci_dev *pdev)
{
	return (s64)pci_domain_nr(pdev->bus) << 16 | pci_dev_id(pdev);
}

/* The AMD device with the lowest address above @after.  The kernel's list is in no such order. */
static struct pci_dev *get_next_device(s64 after)
{
	struct pci_dev *pdev = NULL, *next = NULL;

	while ((pdev = pci_get_device(PCI_VENDOR_ID_ATI, PCI_ANY_ID, pdev))) {
		if (bus_order(pdev) <= after || (next && bus_order(pdev) > bus_order(next)))
			continue;
		pci_dev_put(next);
		next = pci_dev_get(pdev);
	}
	return next;
}

static void report_bound_devices(void)
{
	struct pci_dev *pdev;
	s64 after = -1;

	while ((pdev = get_next_device(after))) {
		device_lock(&pdev->dev);
		if (driven_by_amdgpu(&pdev->dev))
			listener->attached(pdev);
		device_unlock(&pdev->dev);
		after = bus_order(pdev);
		pci_dev_put(pdev);
	}
}

/* Reports the GPUs that are already bound, in PCI address order, before it returns. */
int gl2_binding_register(const struct gl2_binding_events *events)
{
	int err;

	listener = events;
	err = bus_register_notifier(&pci_bus_type, &bus_notifier);
	if (!err)
		report_bound_devices();
	return err;
}

void gl2_binding_unregister(void)
{
	bus_unregister_notifier(&pci_bus_type, &bus_notifier);
}
