/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How the module reaches a GPU that amdgpu drives.  Everything that knows amdgpu's
 * insides is behind this header, the only one of binding/ that other folders include.
 */
#ifndef GL2_BINDING_H
#define GL2_BINDING_H

#include <linux/types.h>

#include "binding/reason.h"
#include "hw/topology.h"

struct irq_work;
struct pci_dev;

/* One GPU, for as long as amdgpu is bound to it. */
struct gl2_host;

/* Why a GPU must not be touched.  During an outage, its registers may lose their values. */
enum gl2_outage {
	GL2_NO_OUTAGE,
	GL2_OUTAGE_UNRESPONSIVE,
	GL2_OUTAGE_RESETTING,
	GL2_OUTAGE_SUSPENDED,
	GL2_OUTAGE_UNBOUND,
};

/*
 * What a test on the device has shown of a behaviour that no driver of AMD's relies on.
 * The answer for several registers together is the largest of their answers.
 */
enum gl2_answer {
	GL2_UNTESTED,
	GL2_YES,
	GL2_NO,
};

/**
 * struct gl2_binding_events - calls for each GPU, made with its device locked
 * @attached: amdgpu drives the GPU; may come twice for a GPU that binds while we load
 * @detaching: amdgpu is about to let go of the GPU
 */
struct gl2_binding_events {
	void (*attached)(struct pci_dev *pdev);
	void (*detaching)(struct pci_dev *pdev);
};

/* Task context. */
int gl2_binding_init(void);
int gl2_binding_register(const struct gl2_binding_events *events);
void gl2_binding_unregister(void);

struct gl2_host *gl2_host_create(struct pci_dev *pdev, struct gl2_reason *reason);
void gl2_host_destroy(struct gl2_host *host);
int gl2_host_read_if_awake(struct gl2_host *host, const u32 *regs, u32 *values, int count);
int gl2_host_find_clients(struct gl2_host *host, const u16 *pasids, pid_t *tgids,
			  unsigned int count);

/* For the lease thread alone.  These may sleep. */
void gl2_host_hook(struct gl2_host *host, struct irq_work *wake);
void gl2_host_unhook(struct gl2_host *host);
int gl2_host_power_up(struct gl2_host *host);
void gl2_host_power_down(struct gl2_host *host);
bool gl2_host_holds_gfx_on(const struct gl2_host *host);
int gl2_host_lock(struct gl2_host *host, enum gl2_outage *outage);
void gl2_host_unlock(struct gl2_host *host);
int gl2_host_set_clock(struct gl2_host *host, bool on, enum gl2_answer *took);

/* Any context.  These touch no register. */
const char *gl2_host_address(const struct gl2_host *host);
const struct gl2_chip *gl2_host_chip(const struct gl2_host *host);
const struct gl2_topology *gl2_host_topology(const struct gl2_host *host);
enum gl2_outage gl2_host_outage(const struct gl2_host *host);
bool gl2_host_in_reach(const struct gl2_host *host);
bool gl2_host_has_waiters(const struct gl2_host *host);
bool gl2_host_reports_waiters(const struct gl2_host *host);
bool gl2_host_has_profiler(const struct gl2_host *host);
u32 gl2_host_level(const struct gl2_host *host);
bool gl2_host_at_profile_level(const struct gl2_host *host);
unsigned int gl2_host_clock_stops(const struct gl2_host *host);
bool gl2_host_knows_clients(const struct gl2_host *host);
unsigned int gl2_host_first_kfd_vmid(const struct gl2_host *host);

/* Any context, between gl2_host_lock() and gl2_host_unlock(), if gl2_host_in_reach(). */
u32 gl2_host_read(const struct gl2_host *host, u32 reg);
void gl2_host_write(const struct gl2_host *host, u32 reg, u32 value);

#endif
