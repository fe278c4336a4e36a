// SPDX-License-Identifier: GPL-2.0
/* The scheduler's packets, as in the kernel's mes_v11_api_def.h and mes_v12_api_def.h. */
#include "../gpu.h"

#define MES_PACKET_DWORDS		64
#define MES_TYPE_SCHEDULER		1
#define MES_QUEUE_TYPE_SCHEDULER	3

enum mes_opcode {
	MES_SET_HW_RSRC = 0,
	MES_ADD_QUEUE = 2,
	MES_REMOVE_QUEUE = 3,
	MES_SUSPEND = 6,
	MES_RESUME = 7,
	MES_QUERY_STATUS = 11,
	MES_MISC = 14,
	MES_SET_HW_RSRC_1 = 19,
};

/* Dword positions that both versions share. */
#define SET_HW_RSRC_STATUS		50
#define ADD_QUEUE_PASID			1
#define ADD_QUEUE_PAGE_TABLE		2
#define ADD_QUEUE_DOORBELL		18
#define REMOVE_QUEUE_DOORBELL		1
#define RESUME_STATUS			4
#define OTHER_STATUS			2

/* In the dword before ADD_QUEUE's status. */
#define IS_KFD_PROCESS			BIT(9)

/*
 * Returns false for a queue that MES never answers for. Running a process's queue would need
 * a walk of page tables. KFD does not notice that its queues never run, but the self-test would.
 */
static bool add_queue(struct gpu *gpu, const struct mes_layout *at, const u32 *p)
{
	if (p[at->add_status - 1] & IS_KFD_PROCESS)
		return vmids_add_queue(gpu, p[ADD_QUEUE_DOORBELL], p[ADD_QUEUE_PASID]);
	if (dword_pair(p + ADD_QUEUE_PAGE_TABLE))
		return false;
	queue_map(gpu, p[ADD_QUEUE_DOORBELL], dword_pair(p + at->add_descriptor),
		  p[at->add_type] == MES_QUEUE_TYPE_SCHEDULER ? mes_execute : pm4_execute);
	return true;
}

u32 mes_execute(struct gpu *gpu, struct queue *queue)
{
	const struct mes_layout *at = &gpu->chip->family->engines->mes;
	u32 p[MES_PACKET_DWORDS], *status;

	queue_fetch(gpu, queue, p, MES_PACKET_DWORDS);
	if ((p[0] & 0xf) != MES_TYPE_SCHEDULER)
		return 1;

	switch (p[0] >> 4 & 0xff) {
	case MES_SET_HW_RSRC:
		status = p + SET_HW_RSRC_STATUS;
		break;
	case MES_SET_HW_RSRC_1:
		status = p + at->resources_1_status;
		break;
	case MES_ADD_QUEUE:
		if (!add_queue(gpu, at, p))
			return MES_PACKET_DWORDS;
		status = p + at->add_status;
		break;
	case MES_REMOVE_QUEUE:
		if (!vmids_remove_queue(gpu, p[REMOVE_QUEUE_DOORBELL]))
			queue_at(gpu, p[REMOVE_QUEUE_DOORBELL])->base = 0;
		status = p + at->remove_status;
		break;
	case MES_SUSPEND:
		status = p + at->suspend_status;
		break;
	case MES_RESUME:
		status = p + RESUME_STATUS;
		break;
	case MES_QUERY_STATUS:
	case MES_MISC:
		status = p + OTHER_STATUS;
		break;
	default:
		report("%s: unknown MES packet %#x", gpu->address, p[0]);
		return MES_PACKET_DWORDS;
	}

	/* The status field is an address, then the value that means "done". */
	*gpu_memory(gpu, dword_pair(status)) = status[2];
	*gpu_memory(gpu, dword_pair(status) + 4) = status[3];
	return MES_PACKET_DWORDS;
}
