// SPDX-License-Identifier: GPL-2.0
/*
 * Which process holds each VMID. amdgpu has a ring write IH_VMID_n_LUT ahead of a job, in
 * amdgpu_vm_flush(). MES hands out VMIDs 8 to 15 by itself, and writes their entries.
 */
#include <string.h>

#include "../gpu.h"

#define NR_MES_VMIDS	(NR_VMIDS - FIRST_MES_VMID)
/* The process quantum that amdgpu gives MES. */
#define QUANTUM_NS	(10 * NSEC_PER_MSEC)

void vmids_power_on(struct gpu *gpu)
{
	memset(&gpu->vmids, 0, sizeof(gpu->vmids));
}

static int find_holder(const struct gpu *gpu, u16 pasid, int first)
{
	for (int vmid = NR_VMIDS - 1; vmid >= first; vmid--)
		if (gpu->vmids.holder[vmid] == pasid)
			return vmid;
	return -1;
}

/* Returns -1 for a process that has to wait. One with queues of both kinds works through MES. */
int vmid_held_by(const struct gpu *gpu, u16 pasid)
{
	return find_holder(gpu, pasid, 0);
}

/* The mask of the LUT's entries that name the process, stale ones included. */
u16 vmids_naming(const struct gpu *gpu, u16 pasid)
{
	u16 vmids = 0;

	for (int vmid = 0; vmid < NR_VMIDS; vmid++)
		vmids |= (gpu->regs[IH_VMID_0_LUT + vmid] == pasid) << vmid;
	return vmids;
}

static void set_entry(struct gpu *gpu, int vmid, u16 pasid)
{
	gpu->vmid_moves += gpu->regs[IH_VMID_0_LUT + vmid] != pasid;
	gpu->regs[IH_VMID_0_LUT + vmid] = pasid;
}

/* The process's work goes on in this VMID, though the entry of its last one may still name it. */
void vmids_write(struct gpu *gpu, int vmid, u32 value)
{
	u16 *holder = gpu->vmids.holder, pasid = value;

	set_entry(gpu, vmid, pasid);
	if (vmid >= FIRST_MES_VMID || holder[vmid] == pasid)
		return;
	for (int other = 0; other < FIRST_MES_VMID; other++)
		if (holder[other] == pasid)
			holder[other] = 0;
	holder[vmid] = pasid;
	schedule_update(gpu);
}

/* The first of MES's processes that has no VMID, counted from queue @from on; or -1. */
static int waiting_queue(const struct gpu *gpu, u32 from)
{
	const struct vmids *v = &gpu->vmids;

	for (int i = 0; i < v->nr_queues; i++) {
		int queue = (from + i) % v->nr_queues;

		if (find_holder(gpu, v->queues[queue].pasid, FIRST_MES_VMID) < 0)
			return queue;
	}
	return -1;
}

static bool admit_next(struct gpu *gpu, int vmid)
{
	struct vmids *v = &gpu->vmids;
	int queue = waiting_queue(gpu, v->next_queue);

	if (queue < 0)
		return false;
	v->holder[vmid] = v->queues[queue].pasid;
	v->next_queue = queue + 1;
	return true;
}

static void mes_reschedule(struct gpu *gpu)
{
	const u16 *holder = gpu->vmids.holder;

	for (int vmid = FIRST_MES_VMID; vmid < NR_VMIDS; vmid++) {
		if (!holder[vmid])
			admit_next(gpu, vmid);
		if (holder[vmid] || gpu->switches[SW_MES_CLEARS])
			set_entry(gpu, vmid, holder[vmid]);
	}
	schedule_update(gpu);
}

/* Move each of MES's processes to the next VMID. */
static void rotate(struct gpu *gpu)
{
	u16 *holder = gpu->vmids.holder + FIRST_MES_VMID, last = holder[NR_MES_VMIDS - 1];

	memmove(holder + 1, holder, (NR_MES_VMIDS - 1) * sizeof(*holder));
	holder[0] = last;
}

void vmids_before_read(struct gpu *gpu)
{
	u64 period = gpu->switches[SW_VMID_SWAP];

	if (!period || gpu->lut_reads % period)
		return;
	rotate(gpu);
	mes_reschedule(gpu);
}

u64 vmids_next_turn(const struct gpu *gpu)
{
	if (!gpu->vmids.nr_queues ||
	    (gpu->switches[SW_MES_VMIDS] == MES_KEEPS && waiting_queue(gpu, 0) < 0))
		return NEVER;
	return gpu->now - gpu->now % QUANTUM_NS + QUANTUM_NS;
}

/* A quantum has ended. */
void vmids_turn(struct gpu *gpu)
{
	struct vmids *v = &gpu->vmids;

	v->next_victim += admit_next(gpu, FIRST_MES_VMID + v->next_victim % NR_MES_VMIDS);
	if (gpu->switches[SW_MES_VMIDS] == MES_ROTATES) {
		rotate(gpu);
		v->next_victim++;
	}
	mes_reschedule(gpu);
}

static int find_queue(const struct vmids *v, u32 doorbell)
{
	for (int i = 0; i < v->nr_queues; i++)
		if (v->queues[i].doorbell == doorbell)
			return i;
	return -1;
}

/* Returns false if there is no room, or the doorbell is taken. */
bool vmids_add_queue(struct gpu *gpu, u32 doorbell, u16 pasid)
{
	struct vmids *v = &gpu->vmids;

	if (v->nr_queues == MAX_MES_QUEUES || find_queue(v, doorbell) >= 0)
		return false;
	v->queues[v->nr_queues++] = (struct mes_queue){ doorbell, pasid };
	mes_reschedule(gpu);
	return true;
}

/* Returns false if no process has such a queue. A process loses its VMID with its last queue. */
bool vmids_remove_queue(struct gpu *gpu, u32 doorbell)
{
	struct vmids *v = &gpu->vmids;
	int queue = find_queue(v, doorbell), vmid;
	u16 pasid;

	if (queue < 0)
		return false;
	pasid = v->queues[queue].pasid;
	v->queues[queue] = v->queues[--v->nr_queues];
	for (int i = 0; i < v->nr_queues; i++)
		if (v->queues[i].pasid == pasid)
			return true;

	vmid = find_holder(gpu, pasid, FIRST_MES_VMID);
	if (vmid >= 0)
		v->holder[vmid] = 0;
	mes_reschedule(gpu);
	return true;
}
