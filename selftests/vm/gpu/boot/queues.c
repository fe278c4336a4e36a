// SPDX-License-Identifier: GPL-2.0
/*
 * Rings, and as much of PM4 and SDMA as amdgpu's ring and IB tests depend on.
 * Any other packet is skipped by its length, so no data is copied or filled.
 */
#include "../gpu.h"

/* Graphics, compute and MES queue descriptors keep these fields in the same dwords. */
#define MQD_RING_BASE		136
#define MQD_RPTR_ADDRESS	139
#define MQD_CONTROL		145
#define MQD_SIZE_MASK		0x1f
#define RING_BASE_SHIFT		8

/* Registers and packets keep flags above the doorbell's number. */
#define DOORBELL_MASK		0x3ffffff

#define MAX_IB_DEPTH		2
#define IB_SIZE_MASK		0xfffff

#define PM4_TYPE_3		3
#define PM4_COUNT_MASK		0x3fff	/* all set: a one-dword filler */
#define PM4_WRITE_DATA		0x37
#define  WRITE_DATA_TO_MEMORY	0x00000f00
#define PM4_INDIRECT_BUFFER	0x3f
#define  INDIRECT_BUFFER_VMID	0x0f000000
#define PM4_RELEASE_MEM		0x49
#define  RELEASE_MEM_HAS_DATA	0xe0000000
#define PM4_SET_UCONFIG_REG	0x79
#define  UCONFIG_BASE		0xc000
#define PM4_MAP_QUEUES		0xa2
#define  MAP_ENGINE_SHIFT	26
#define  MAP_ENGINE_MASK	0x7
#define  MAP_ENGINE_MES		5
#define PM4_UNMAP_QUEUES	0xa3

/* A variant of POLL_REGMEM with a length of its own. */
#define SDMA_VM_INVALIDATION	0x0408
#define  INVALIDATION_DWORDS	4

enum sdma_opcode {
	SDMA_NOP = 0,
	SDMA_COPY = 1,
	SDMA_WRITE = 2,
	SDMA_INDIRECT = 4,
	SDMA_FENCE = 5,
	SDMA_TRAP = 6,
	SDMA_POLL_REGMEM = 8,
	SDMA_COND_EXE = 9,
	SDMA_CONST_FILL = 11,
	SDMA_PTEPDE = 12,
	SDMA_SRBM_WRITE = 14,
	SDMA_GCR_REQ = 17,
};

/* KFD's doorbells lie beyond amdgpu's own. Their queues share a slot that is never run. */
struct queue *queue_at(struct gpu *gpu, u32 doorbell)
{
	return &gpu->queues[min_u64(doorbell & DOORBELL_MASK, NR_QUEUES)];
}

static u64 memory_pair(struct gpu *gpu, u64 address)
{
	u32 low = *gpu_memory(gpu, address);

	return low | (u64)*gpu_memory(gpu, address + 4) << 32;
}

void queue_map(struct gpu *gpu, u32 doorbell, u64 descriptor,
	       u32 (*execute)(struct gpu *gpu, struct queue *queue))
{
	u32 order = *gpu_memory(gpu, descriptor + 4 * MQD_CONTROL) & MQD_SIZE_MASK;

	*queue_at(gpu, doorbell) = (struct queue) {
		.execute = execute,
		.base = memory_pair(gpu, descriptor + 4 * MQD_RING_BASE) << RING_BASE_SHIFT,
		.rptr_address = memory_pair(gpu, descriptor + 4 * MQD_RPTR_ADDRESS),
		.mask = LOW_BITS(order + 1),
	};
}

void queue_fetch(struct gpu *gpu, const struct queue *queue, u32 *packet, u32 dwords)
{
	for (u32 i = 0; i < dwords; i++)
		packet[i] = *gpu_memory(gpu, queue->base + 4 * ((queue->rptr + i) & queue->mask));
}

static void run(struct gpu *gpu, struct queue *queue, u64 wptr)
{
	/* A packet can unmap the queue that it is on. */
	while (queue->base && queue->rptr < wptr)
		queue->rptr += queue->execute(gpu, queue);
}

static void run_indirect(struct gpu *gpu, const struct queue *parent, u64 address, u32 dwords)
{
	struct queue buffer = {
		.execute = parent->execute,
		.base = address & ~3ULL,
		.mask = ~0U,
		.depth = parent->depth + 1,
	};

	if (buffer.depth <= MAX_IB_DEPTH)
		run(gpu, &buffer, dwords & IB_SIZE_MASK);
}

void queue_doorbell(struct gpu *gpu, u32 doorbell, u64 wptr)
{
	struct queue *queue = queue_at(gpu, doorbell);

	if (doorbell >= NR_QUEUES)
		return;
	run(gpu, queue, wptr >> queue->pointer_shift);
	if (queue->base && queue->rptr_address)
		*gpu_memory(gpu, queue->rptr_address) = queue->rptr << queue->pointer_shift;
}

u32 pm4_execute(struct gpu *gpu, struct queue *queue)
{
	u32 p[6], count;

	queue_fetch(gpu, queue, p, ARRAY_SIZE(p));
	count = p[0] >> 16 & PM4_COUNT_MASK;
	if (p[0] >> 30 != PM4_TYPE_3 || count == PM4_COUNT_MASK)
		return 1;

	switch (p[0] >> 8 & 0xff) {
	case PM4_SET_UCONFIG_REG:
		gpu_reg_write(gpu, UCONFIG_BASE + (p[1] & 0xffff), p[2]);
		break;
	case PM4_WRITE_DATA:
		if (p[1] & WRITE_DATA_TO_MEMORY)
			*gpu_memory(gpu, dword_pair(p + 2)) = p[4];
		else
			gpu_reg_write(gpu, p[2], p[4]);
		break;
	case PM4_RELEASE_MEM:
		if (p[2] & RELEASE_MEM_HAS_DATA)
			*gpu_memory(gpu, dword_pair(p + 3)) = p[5];
		break;
	case PM4_INDIRECT_BUFFER:
		/* A process's buffer would need a walk of its page tables. */
		if (!(p[3] & INDIRECT_BUFFER_VMID))
			run_indirect(gpu, queue, dword_pair(p + 1), p[3]);
		break;
	case PM4_MAP_QUEUES:
		queue_map(gpu, p[2] >> 2, dword_pair(p + 3),
			  (p[1] >> MAP_ENGINE_SHIFT & MAP_ENGINE_MASK) == MAP_ENGINE_MES ?
			  mes_execute : pm4_execute);
		break;
	case PM4_UNMAP_QUEUES:
		queue_at(gpu, p[2] >> 2)->base = 0;
		break;
	}
	return count + 2;
}

u32 sdma_execute(struct gpu *gpu, struct queue *queue)
{
	static const u8 length[256] = {
		[SDMA_NOP] = 1, [SDMA_WRITE] = 5, [SDMA_INDIRECT] = 6,
		[SDMA_FENCE] = 4, [SDMA_TRAP] = 2, [SDMA_POLL_REGMEM] = 6, [SDMA_COND_EXE] = 5,
		[SDMA_CONST_FILL] = 5, [SDMA_PTEPDE] = 10, [SDMA_SRBM_WRITE] = 3,
		[SDMA_GCR_REQ] = 5,
	};
	u32 p[5];
	u8 opcode;

	queue_fetch(gpu, queue, p, ARRAY_SIZE(p));
	if ((u16)p[0] == SDMA_VM_INVALIDATION)
		return INVALIDATION_DWORDS;
	opcode = p[0];
	switch (opcode) {
	case SDMA_COPY:
		return gpu->chip->family->engines->sdma_copy_dwords;
	case SDMA_WRITE:
		*gpu_memory(gpu, dword_pair(p + 1)) = p[4];
		return length[opcode] + (p[3] & IB_SIZE_MASK);
	case SDMA_FENCE:
		*gpu_memory(gpu, dword_pair(p + 1)) = p[3];
		break;
	case SDMA_INDIRECT:
		run_indirect(gpu, queue, dword_pair(p + 1), p[3]);
		break;
	}
	if (length[opcode])
		return length[opcode];
	report("%s: unknown SDMA packet %#x", gpu->address, p[0]);
	return 1;
}
