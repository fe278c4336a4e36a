/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_NOTIFIERS_H
#define GL2_NOTIFIERS_H

#include <linux/types.h>

struct pci_dev;

/**
 * struct gl2_notifier_ops - what happens to GPUs and to the system
 * @bound: amdgpu drives this GPU; may come twice for one that binds while we load
 * @unbinding: amdgpu is about to let go of it
 * @pause: the system is about to sleep or shut down, or has woken again
 *
 * The device is locked during @bound and @unbinding.
 */
struct gl2_notifier_ops {
	void (*bound)(struct pci_dev *pdev);
	void (*unbinding)(struct pci_dev *pdev);
	void (*pause)(bool paused);
};

int gl2_notifiers_register(const struct gl2_notifier_ops *ops);
void gl2_notifiers_unregister(void);

#endif
