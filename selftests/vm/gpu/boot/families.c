// SPDX-License-Identifier: GPL-2.0
/*
 * What amdgpu's probe expects around each graphics core. Chips of a family share
 * the other IPs of one member, whose versions are in the kernel's
 * Documentation/gpu/amdgpu. Offsets are from the kernel's asic_reg headers, and
 * message numbers from its pmfw_if headers.
 */
#include "../gpu.h"

#define SDMA_IP(...)	{ SDMA0_HW_ID, { __VA_ARGS__ }, { GC0, GC1, 0x1c000, 0x2402c00 } }
#define MMHUB_IP(...)	{  34, { __VA_ARGS__ }, { MMHUB, 0x2408800 } }
#define APU_MMHUB_IP(...) { 34, { __VA_ARGS__ }, { 0x13200, MMHUB, 0x2408800 } }
#define ATHUB_IP(...)	{  35, { __VA_ARGS__ }, { ATHUB, 0x2408c00 } }
#define OSSSYS_IP(...)	{  40, { __VA_ARGS__ }, { OSSSYS, 0x240a000 } }
#define HDP_IP(...)	{  41, { __VA_ARGS__ }, { 0xf20, 0x240a400 } }
#define NBIF_IP(...)	{ 108, { __VA_ARGS__ }, { 0, 0x14, 0xd20, 0x10400, 0x241b000, 0x4040000 } }
#define PSP_IP(...)	{ 255, { __VA_ARGS__ }, { MP0, MP1, 0xdc0000, 0xe00000, 0xe40000 } }
#define SMU_IP(...)	{   1, { __VA_ARGS__ }, { MP0, MP1, 0xdc0000, 0xe00000, 0xe40000 } }
#define SMUIO_IP(...)	{   4, { __VA_ARGS__ }, { 0x16800, 0x16a00 } }
#define THM_IP(...)	{   3, { __VA_ARGS__ }, { 0x16600 } }
#define DF_IP(...)	{  46, { __VA_ARGS__ }, { 0x7000 } }
/* VCN is masked out, but amdgpu requires the entry, which keeps ip_block_mask the same. */
#define VCN_IP(...)	{  12, { __VA_ARGS__ }, { 0x7800, 0x7e00 } }

/* What the status registers say. */
#define BOOTED		BIT(31)
#define FB_LOCATION	(VRAM_BASE >> 24)
#define ACQUIRED	1
#define ALL_FLUSHED	0xffff

#define MP0_BOOT_STATUS	(MP0 + 0x61)

/* Set{Soft,Hard}{Min,Max}ByFreq, and UseProfilingMode. */
static const u32 card_clock_messages[] = { 0x19, 0x1a, 0x1b, 0x1c, 0x42, 0 };

/* Soft and hard limits of the graphics, SoC and fabric clocks. */
static const u32 apu_clock_messages[] = { 0x09, 0x13, 0x14, 0x1b, 0x1c, 0x1d, 0x1e, 0x23, 0x24, 0 };

/* Enough for amdgpu to ask for clocks when the performance level changes. */
static const struct smu_answer card_answers[] = {
	{ 0x02, 0x004e2900 },	/* GetSmuVersion: Navi31's first with mode 1 reset */
	{ 0x0c, 0xa },		/* GetRunningSmuFeaturesLow: the graphics and memory clocks vary */
	{ 0x1f, 2 },		/* GetDpmFreqByIndex: two levels; all but memory's top are 2 MHz */
	{}
};

static const struct smu_answer apu_answers[] = {
	{ 0x02, 0x005d5a00 },	/* GetPmfwVersion: one that gives its activity in whole percent */
	{ 0x12, ~0U },		/* GetEnabledSmuFeatures */
	{}
};

static const struct smu_interface smu_14_0_3 = {
	.flags_address = 0x3b10024,
	.answers = card_answers,
	.allow_gfxoff = 0x28,
	.disallow_gfxoff = 0x29,
	.clock_messages = card_clock_messages,
	.platform_caps_at = 32,
	.table_address_high = 0x0e,
	.table_address_low = 0x0f,
	.fetch_table = 0x12,
	.metrics = { .table = 5, .awake_clock = 46, .mean_clock = 48, .activity = 124,
		     .memory_activity = 126, .power = 136, .temperature = 140 },
};

static const struct smu_interface smu_13_0_0 = {
	.flags_address = 0x3b10024,
	.answers = card_answers,
	.reset_message = 0x2f,			/* mode 1 */
	.allow_gfxoff = 0x28,
	.disallow_gfxoff = 0x29,
	.clock_messages = card_clock_messages,
	.platform_caps_at = 18,
	.table_address_high = 0x0e,
	.table_address_low = 0x0f,
	.fetch_table = 0x12,
	.metrics = { .table = 5, .awake_clock = 54, .mean_clock = 56, .activity = 104,
		     .memory_activity = 106, .power = 116, .temperature = 120 },
};

static const struct smu_interface smu_14_0_0 = {
	.flags_address = 0x3b10028,
	.answers = apu_answers,
	.reset_message = 0x11,			/* mode 2 */
	.allow_gfxoff = 0x19,
	.disallow_gfxoff = 0x1a,
	.clock_messages = apu_clock_messages,
	.table_address_high = 0x0d,
	.table_address_low = 0x0e,
	.fetch_table = 0x0f,
	.metrics = { .table = 7, .awake_clock = 110, .activity = 114, .power = 192,
		     .temperature = 96 },
};

static const struct smu_interface smu_13_0_8 = {
	.flags_address = 0x3b10024,
	.reset_message = 0x11,			/* mode 2 */
	.allow_gfxoff = 0x19,
	.disallow_gfxoff = 0x1a,
	.clock_messages = apu_clock_messages,
};

static const struct engines gfx12_engines = {
	.firmware = (const char *const []){ "pfp", "me", "mec", "rlc", "imu", "uni_mes", NULL },
	.first_queue = mes_execute,
	.mes = { .add_descriptor = 20, .add_type = 28, .add_status = 38,
		 .remove_status = 6, .suspend_status = 8, .resources_1_status = 2 },
	.safe_mode_reg = GC1 + 0x0980,
	.sdma_rptr_address_reg = GC0 + 0x0087,
	.sdma_doorbell_reg = GC0 + 0x0091,
	.sdma_copy_dwords = 8,
};

static const struct engines gfx11_engines = {
	/* Linux 6.1 asks for "mes" where later ones ask for "mes_2". */
	.firmware = (const char *const []){
		"pfp", "me", "mec", "rlc", "imu", "mes", "mes_2", "mes1", NULL
	},
	.first_queue = pm4_execute,
	.mes = { .add_descriptor = 19, .add_type = 27, .add_status = 37,
		 .remove_status = 5, .suspend_status = 7, .resources_1_status = 1 },
	.safe_mode_reg = GC1 + 0x0980,
	.sdma_rptr_address_reg = GC0 + 0x0089,
	.sdma_doorbell_reg = GC0 + 0x00ab,
	.sdma_copy_dwords = 7,
};

static const struct engines gfx10_engines = {
	.firmware = (const char *const []){ "pfp", "me", "ce", "mec", "mec2", "rlc", NULL },
	.first_queue = pm4_execute,
	.safe_mode_reg = GC1 + 0x4ca0,
	.sdma_rptr_address_reg = GC0 + 0x0089,
	.sdma_doorbell_reg = GC0 + 0x00ab,
	.sdma_copy_dwords = 7,
};

/* Navi48's. */
const struct family gfx12_family = {
	.ips = (const struct ip_block []){
		SDMA_IP(7, 0, 1), MMHUB_IP(4, 1, 0), ATHUB_IP(4, 1, 0), OSSSYS_IP(7, 0, 0),
		HDP_IP(7, 0, 0), NBIF_IP(6, 3, 1), PSP_IP(14, 0, 3), SMU_IP(14, 0, 3),
		SMUIO_IP(14, 0, 2), THM_IP(14, 0, 2), DF_IP(4, 15, 0), VCN_IP(5, 0, 0), {}
	},
	.fixed = (const struct fixed_reg []){
		{ MP0_BOOT_STATUS, BOOTED },
		{ GC1 + 0x4e7c, BOOTED },		/* RLC_RLCS_BOOTLOAD_STATUS */
		{ MMHUB + 0x554, FB_LOCATION },		/* MMMC_VM_FB_LOCATION_BASE */
		{ MMHUB + 0x586, ACQUIRED },		/* MMVM_INVALIDATE_ENG17_SEM */
		{ MMHUB + 0x5aa, ALL_FLUSHED },		/* MMVM_INVALIDATE_ENG17_ACK */
		{ GC0 + 0x166a, ALL_FLUSHED },		/* GCVM_INVALIDATE_ENG17_ACK */
		{}
	},
	.firmware = (const char *const []){ "smu_14_0_3", "sdma_7_0_1", NULL },
	.smu = &smu_14_0_3,
	.engines = &gfx12_engines,
	.gart_table_reg = MMHUB + 0x5cf,
	.gart_start_reg = MMHUB + 0x5ef,
};

/* Navi31's. */
const struct family gfx11_family = {
	.ips = (const struct ip_block []){
		SDMA_IP(6, 0, 0), MMHUB_IP(3, 0, 0), ATHUB_IP(3, 0, 0), OSSSYS_IP(6, 0, 0),
		HDP_IP(6, 0, 0), NBIF_IP(4, 3, 0), PSP_IP(13, 0, 0), SMU_IP(13, 0, 0),
		SMUIO_IP(13, 0, 6), THM_IP(13, 0, 3), DF_IP(4, 3, 0), VCN_IP(4, 0, 0), {}
	},
	.fixed = (const struct fixed_reg []){
		{ MP0_BOOT_STATUS, BOOTED },
		{ GC1 + 0x4e82, BOOTED },		/* RLC_RLCS_BOOTLOAD_STATUS */
		{ MMHUB + 0x8ec, FB_LOCATION },		/* MMMC_VM_FB_LOCATION_BASE */
		{ MMHUB + 0x762, ACQUIRED },		/* MMVM_INVALIDATE_ENG17_SEM */
		{ MMHUB + 0x786, ALL_FLUSHED },		/* MMVM_INVALIDATE_ENG17_ACK */
		{ GC0 + 0x16ce, ALL_FLUSHED },		/* GCVM_INVALIDATE_ENG17_ACK */
		{ GC0 + 0x16de, ALL_FLUSHED },		/* the same on GC 11.0.3 */
		{}
	},
	.firmware = (const char *const []){ "smu_13_0_0", "sdma_6_0_0", NULL },
	.smu = &smu_13_0_0,
	.engines = &gfx11_engines,
	.gart_table_reg = MMHUB + 0x7ab,
	.gart_start_reg = MMHUB + 0x7cb,
};

/* Strix's. */
const struct family gfx11_apu_family = {
	.ips = (const struct ip_block []){
		SDMA_IP(6, 1, 0), APU_MMHUB_IP(3, 3, 0), ATHUB_IP(3, 3, 0), OSSSYS_IP(6, 1, 0),
		HDP_IP(6, 1, 0), NBIF_IP(7, 11, 0), PSP_IP(14, 0, 0), SMU_IP(14, 0, 0),
		SMUIO_IP(14, 0, 0), THM_IP(14, 0, 0), VCN_IP(4, 0, 5), {}
	},
	.fixed = (const struct fixed_reg []){
		{ MP0_BOOT_STATUS, BOOTED },
		{ GC1 + 0x4e7e, BOOTED },		/* RLC_RLCS_BOOTLOAD_STATUS */
		{ MMHUB + 0x9ec, FB_LOCATION },		/* MMMC_VM_FB_LOCATION_BASE */
		{ MMHUB + 0x862, ACQUIRED },		/* MMVM_INVALIDATE_ENG17_SEM */
		{ MMHUB + 0x886, ALL_FLUSHED },		/* MMVM_INVALIDATE_ENG17_ACK */
		{ GC0 + 0x16d2, ALL_FLUSHED },		/* GCVM_INVALIDATE_ENG17_ACK */
		{ GC0 + 0x16ce, ALL_FLUSHED },		/* the same before GC 11.5 */
		{}
	},
	.firmware = (const char *const []){ "sdma_6_1_0", NULL },
	.smu = &smu_14_0_0,
	.engines = &gfx11_engines,
	.gart_table_reg = MMHUB + 0x8ab,
	.gart_start_reg = MMHUB + 0x8cb,
	.is_apu = true,
};

/* Mendocino's. */
const struct family gfx10_apu_family = {
	.ips = (const struct ip_block []){
		SDMA_IP(5, 2, 7), APU_MMHUB_IP(2, 4, 0), ATHUB_IP(2, 4, 0), OSSSYS_IP(5, 2, 0),
		HDP_IP(5, 2, 0), NBIF_IP(7, 5, 1), PSP_IP(13, 0, 8), SMU_IP(13, 0, 8),
		SMUIO_IP(13, 0, 9), THM_IP(13, 0, 1), VCN_IP(3, 1, 1), {}
	},
	.fixed = (const struct fixed_reg []){
		{ MP0_BOOT_STATUS, BOOTED },
		{ GC0 + 0x16fc, FB_LOCATION },		/* GCMC_VM_FB_LOCATION_BASE */
		{ MMHUB + 0xa88, ACQUIRED },		/* MMVM_INVALIDATE_ENG17_SEM */
		{ MMHUB + 0xa8a, ALL_FLUSHED },		/* MMVM_INVALIDATE_ENG17_ACK */
		{ GC0 + 0x1642, ALL_FLUSHED },		/* GCVM_INVALIDATE_ENG17_ACK */
		{}
	},
	.firmware = (const char *const []){ "sdma_5_2_7", NULL },
	.smu = &smu_13_0_8,
	.engines = &gfx10_engines,
	.gart_table_reg = MMHUB + 0x940,
	.gart_start_reg = MMHUB + 0x942,
	.is_apu = true,
};
