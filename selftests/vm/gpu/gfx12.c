// SPDX-License-Identifier: GPL-2.0
/* What amdgpu's probe expects of a gfx12 card. */
#include "gpu.h"

#define RSMU_INDEX			0x14
#define RSMU_DATA			0x15
#define  SMN_MP1_FIRMWARE_FLAGS		0x3b10024

#define MP0_BOOT_STATUS			(MP0 + 0x61)
#define SMU_RESET_RESPONSE		(MP1 + 0x76)
#define SMU_MESSAGE			(MP1 + 0x82)
#define SMU_RESET_MESSAGE		(MP1 + 0x8b)
#define SMU_ARGUMENT			(MP1 + 0x92)
#define SMU_RESPONSE			(MP1 + 0x9a)

#define MMMC_VM_FB_LOCATION_BASE	(MMHUB + 0x554)
#define MMVM_INVALIDATE_ENG17_SEM	(MMHUB + 0x586)
#define MMVM_INVALIDATE_ENG17_ACK	(MMHUB + 0x5aa)
#define MMVM_CONTEXT0_TABLE_BASE	(MMHUB + 0x5cf)
#define MMVM_CONTEXT0_TABLE_START	(MMHUB + 0x5ef)

#define SDMA0_QUEUE0_RB_CNTL		(GC0 + 0x0080)
#define  RB_ENABLE			BIT(0)
#define SDMA0_QUEUE0_RB_BASE		(GC0 + 0x0081)
#define SDMA0_QUEUE0_RB_RPTR_ADDR	(GC0 + 0x0087)
#define SDMA0_QUEUE0_DOORBELL_OFFSET	(GC0 + 0x0091)
#define GB_ADDR_CONFIG			(GC0 + 0x13de)
#define GCVM_INVALIDATE_ENG17_ACK	(GC0 + 0x166a)
#define CP_MQD_BASE_ADDR		(GC0 + 0x1fa9)
#define CP_HQD_ACTIVE			(GC0 + 0x1fab)
#define CP_HQD_PQ_DOORBELL_CONTROL	(GC0 + 0x1fb8)
#define RLC_SAFE_MODE			(GC1 + 0x0980)
#define  SAFE_MODE_COMMAND		BIT(0)
#define CP_MES_GP3_LO			(GC1 + 0x2849)
#define RLC_BOOTLOAD_STATUS		(GC1 + 0x4e7c)

/* Scheduler packets, as laid out in the kernel's mes_v12_api_def.h. */
#define MES_PACKET_DWORDS		64
#define MES_TYPE_SCHEDULER		1
#define MES_QUEUE_TYPE_SCHEDULER	3

enum mes_opcode {
	MES_SET_HW_RSRC = 0,
	MES_ADD_QUEUE = 2,
	MES_REMOVE_QUEUE = 3,
	MES_QUERY_STATUS = 11,
	MES_MISC = 14,
	MES_SET_HW_RSRC_1 = 19,
};

/* Dword positions within them. */
#define SET_HW_RSRC_STATUS		50
#define ADD_QUEUE_PAGE_TABLE		2
#define ADD_QUEUE_DOORBELL		18
#define ADD_QUEUE_DESCRIPTOR		20
#define ADD_QUEUE_TYPE			28
#define ADD_QUEUE_STATUS		38
#define REMOVE_QUEUE_DOORBELL		1
#define REMOVE_QUEUE_STATUS		6
#define OTHER_STATUS			2

static const struct ip_block ips[] = {
	{  42, {  7,  0, 1 }, { GC0, GC1, 0x1c000, 0x2402c00 } },		/* SDMA0 */
	{  34, {  4,  1, 0 }, { MMHUB, 0x2408800 } },				/* MMHUB */
	{  35, {  4,  1, 0 }, { 0xc00, 0x2408c00 } },				/* ATHUB */
	{  40, {  7,  0, 0 }, { 0x10a0, 0x240a000 } },				/* OSSSYS */
	{  41, {  7,  0, 0 }, { 0xf20, 0x240a400 } },				/* HDP */
	{ 108, {  6,  3, 1 }, { 0, 0x14, 0xd20, 0x10400, 0x241b000, 0x4040000 } }, /* NBIF */
	{ 255, { 14,  0, 3 }, { MP0, MP1, 0xdc0000, 0xe00000, 0xe40000 } },	/* PSP */
	{   1, { 14,  0, 3 }, { MP0, MP1, 0xdc0000, 0xe00000, 0xe40000 } },	/* SMU */
	{   4, { 14,  0, 2 }, { 0x16800, 0x16a00 } },				/* SMUIO */
	{   3, { 14,  0, 2 }, { 0x16600 } },					/* THM */
	{  46, {  4, 15, 0 }, { 0x7000 } },					/* DF */
	{  12, {  5,  0, 0 }, { 0x7800, 0x7e00 } },	/* VCN: required, though masked out */
	{}
};

static const struct fixed_reg fixed[] = {
	{ MP0_BOOT_STATUS, BIT(31) },		/* boot firmware has finished */
	{ RLC_BOOTLOAD_STATUS, BIT(31) },
	{ SMU_RESPONSE, 1 },			/* success */
	{ SMU_RESET_RESPONSE, 1 },
	{ MMMC_VM_FB_LOCATION_BASE, VRAM_BASE >> 24 },
	{ MMVM_INVALIDATE_ENG17_SEM, 1 },	/* acquired */
	{ MMVM_INVALIDATE_ENG17_ACK, 0xffff },	/* every VMID is flushed */
	{ GCVM_INVALIDATE_ENG17_ACK, 0xffff },
	{ GB_ADDR_CONFIG, 0x08200545 },		/* anything but zero */
	{ CP_MES_GP3_LO, 0x90 },		/* MES firmware version */
	{}
};

/* Set{Soft,Hard}{Min,Max}ByFreq and UseProfilingMode. */
static const u32 clock_messages[] = { 0x19, 0x1a, 0x1b, 0x1c, 0x42, 0 };

static const struct smu_interface smu = {
	.message_reg = SMU_MESSAGE,
	.argument_reg = SMU_ARGUMENT,
	.reset_reg = SMU_RESET_MESSAGE,
	.reset_message = 2,			/* mode 1 */
	.allow_gfxoff = 0x28,
	.disallow_gfxoff = 0x29,
	.clock_messages = clock_messages,
};

static u32 mes_execute(struct gpu *gpu, struct queue *queue)
{
	u32 p[MES_PACKET_DWORDS], *status;

	queue_fetch(gpu, queue, p, MES_PACKET_DWORDS);
	if ((p[0] & 0xf) != MES_TYPE_SCHEDULER)
		return 1;

	switch (p[0] >> 4 & 0xff) {
	case MES_SET_HW_RSRC:
		status = p + SET_HW_RSRC_STATUS;
		break;
	case MES_ADD_QUEUE:
		/* A process's queue would need its page tables walked: let it time out. */
		if (dword_pair(p + ADD_QUEUE_PAGE_TABLE))
			return MES_PACKET_DWORDS;
		queue_map(gpu, p[ADD_QUEUE_DOORBELL], dword_pair(p + ADD_QUEUE_DESCRIPTOR),
			  p[ADD_QUEUE_TYPE] == MES_QUEUE_TYPE_SCHEDULER ? mes_execute :
									  pm4_execute);
		status = p + ADD_QUEUE_STATUS;
		break;
	case MES_REMOVE_QUEUE:
		queue_at(gpu, p[REMOVE_QUEUE_DOORBELL])->base = 0;
		status = p + REMOVE_QUEUE_STATUS;
		break;
	case MES_QUERY_STATUS:
	case MES_MISC:
	case MES_SET_HW_RSRC_1:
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

static void map_sdma_queue(struct gpu *gpu, u32 control)
{
	*queue_at(gpu, gpu->regs[SDMA0_QUEUE0_DOORBELL_OFFSET] >> 2) = (struct queue) {
		.execute = sdma_execute,
		.base = dword_pair(&gpu->regs[SDMA0_QUEUE0_RB_BASE]) << 8,
		.rptr_address = dword_pair(&gpu->regs[SDMA0_QUEUE0_RB_RPTR_ADDR]),
		.mask = LOW_BITS(control >> 1 & 0x1f),
		.pointer_shift = 2,
	};
}

static u32 gfx12_read(struct gpu *gpu, u32 reg)
{
	switch (reg) {
	case RSMU_DATA:
		/* Bit 0 of the flags says that the SMU is running. */
		return gpu->regs[RSMU_INDEX] == SMN_MP1_FIRMWARE_FLAGS;
	case RLC_SAFE_MODE:
		return gpu->regs[reg] & ~SAFE_MODE_COMMAND;
	}
	return gpu->regs[reg];
}

static void gfx12_write(struct gpu *gpu, u32 reg, u32 value)
{
	/* The first MES queue is set up through registers, and it maps the others. */
	if (reg == CP_HQD_ACTIVE && value & 1)
		queue_map(gpu, gpu->regs[CP_HQD_PQ_DOORBELL_CONTROL] >> 2,
			  dword_pair(&gpu->regs[CP_MQD_BASE_ADDR]), mes_execute);
	if (reg == SDMA0_QUEUE0_RB_CNTL && value & RB_ENABLE)
		map_sdma_queue(gpu, value);
}

const struct family gfx12_family = {
	.ips = ips,
	.fixed = fixed,
	.smu = &smu,
	.gart_table_reg = MMVM_CONTEXT0_TABLE_BASE,
	.gart_start_reg = MMVM_CONTEXT0_TABLE_START,
	.read = gfx12_read,
	.write = gfx12_write,
};
