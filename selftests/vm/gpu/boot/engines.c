// SPDX-License-Identifier: GPL-2.0
/* The registers through which amdgpu starts the firmware and the first queues. */
#include "../gpu.h"

/* Two windows on the registers beyond BAR5. Each has its data right after its index. */
#define PCIE_DATA2			0x0f
#define RSMU_DATA			0x15

#define SDMA0_QUEUE0_RB_CNTL		(GC0 + 0x0080)
#define  RB_ENABLE			BIT(0)
#define SDMA0_QUEUE0_RB_BASE		(GC0 + 0x0081)
#define SDMA0_QUEUE0_RB_RPTR_ADDR_HI	(GC0 + 0x0088)
#define SDMA1_DISTANCE			0x600
#define GB_ADDR_CONFIG			(GC0 + 0x13de)
#define  PLAUSIBLE_ADDR_CONFIG		0x08200545
#define CP_MQD_BASE_ADDR		(GC0 + 0x1fa9)
#define CP_HQD_ACTIVE			(GC0 + 0x1fab)
#define CP_HQD_PQ_DOORBELL_CONTROL	(GC0 + 0x1fb8)
#define CP_HQD_DEQUEUE_REQUEST		(GC0 + 0x1fc1)
#define CP_MES_GP3_LO			(GC1 + 0x2849)
#define  MES_FIRMWARE_VERSION		0x90
#define RLC_CNTL			(GC1 + 0x4c00)
#define  RLC_ENABLE_F32			BIT(0)
#define SAFE_MODE_COMMAND		BIT(0)

u32 engines_read(const struct gpu *gpu, u32 reg)
{
	const struct family *family = gpu->chip->family;

	switch (reg) {
	case PCIE_DATA2:
	case RSMU_DATA:
		/* Bit 0 of the SMU's flags says that its firmware is running. */
		return gpu->regs[reg - 1] == family->smu->flags_address;
	case GB_ADDR_CONFIG:
		return PLAUSIBLE_ADDR_CONFIG;
	case CP_MES_GP3_LO:
		return MES_FIRMWARE_VERSION;
	case RLC_CNTL:
		/* The PSP has started the RLC. Otherwise amdgpu would never enter its safe mode. */
		return RLC_ENABLE_F32;
	}
	if (reg == family->engines->safe_mode_reg)
		return gpu->regs[reg] & ~SAFE_MODE_COMMAND;
	return gpu->regs[reg];
}

/* @distance is that of the engine's registers from SDMA0's. */
static void map_sdma_queue(struct gpu *gpu, u32 distance)
{
	const struct engines *engines = gpu->chip->family->engines;
	const u32 *regs = gpu->regs + distance;

	*queue_at(gpu, regs[engines->sdma_doorbell_reg] >> 2) = (struct queue) {
		.execute = sdma_execute,
		.base = dword_pair(&regs[SDMA0_QUEUE0_RB_BASE]) << 8,
		.rptr_address = (u64)regs[SDMA0_QUEUE0_RB_RPTR_ADDR_HI] << 32 |
				regs[engines->sdma_rptr_address_reg],
		.mask = LOW_BITS(regs[SDMA0_QUEUE0_RB_CNTL] >> 1 & 0x1f),
		.pointer_shift = 2,
	};
}

/* SDMA stands for all engines, because amdgpu stops its ring at every suspend. */
bool engines_running(const struct gpu *gpu)
{
	return gpu->regs[SDMA0_QUEUE0_RB_CNTL] & RB_ENABLE;
}

/* Called after @value has been stored. */
void engines_write(struct gpu *gpu, u32 reg, u32 value)
{
	/* The first queue is set up through registers, and then maps the others. */
	if (reg == CP_HQD_ACTIVE && value & 1)
		queue_map(gpu, gpu->regs[CP_HQD_PQ_DOORBELL_CONTROL] >> 2,
			  dword_pair(&gpu->regs[CP_MQD_BASE_ADDR]),
			  gpu->chip->family->engines->first_queue);
	if (reg == CP_HQD_DEQUEUE_REQUEST && value)
		gpu->regs[CP_HQD_ACTIVE] = 0;
	if ((reg == SDMA0_QUEUE0_RB_CNTL || reg == SDMA0_QUEUE0_RB_CNTL + SDMA1_DISTANCE) &&
	    value & RB_ENABLE)
		map_sdma_queue(gpu, reg - SDMA0_QUEUE0_RB_CNTL);
}
