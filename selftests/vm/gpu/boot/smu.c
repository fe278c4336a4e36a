// SPDX-License-Identifier: GPL-2.0
/* The power management firmware, which answers at once, and nearly always with zero. */
#include <string.h>

#include "../gpu.h"

#define SMU_SUCCESS		1
#define SMU_FAILURE		0xff
#define DEBUG_MSG_MODE_1_RESET	0x02

/* Only a card's SMU has these. */
#define MSG_CLOCK_OF_LEVEL	0x1f
#define  MEMORY_CLOCK_LEVEL_1	(2 << 16 | 1)
#define TABLE_COMBO_PPTABLE	1
#define  PLATFORM_CAP_BACO	0x8

/* Only an APU's has this. */
#define TABLE_CLOCKS		4
#define  FASTEST_MEMORY_CLOCK	324
#define  NR_MEMORY_LEVELS	389

/* A card's power table says that the board can sleep, which runtime PM needs, and no more. */
static void send_table(struct gpu *gpu, u32 number)
{
	const struct family *family = gpu->chip->family;
	u8 table[SMU_TABLE_SIZE] = {};

	if (number == family->smu->metrics.table) {
		sensors_build(gpu, table);
	} else if (number == TABLE_COMBO_PPTABLE && !family->is_apu) {
		table[family->smu->platform_caps_at] = PLATFORM_CAP_BACO;
	} else if (number == TABLE_CLOCKS && family->is_apu) {
		memcpy(table + FASTEST_MEMORY_CLOCK, &chip_memory(gpu->chip)->mhz, sizeof(u16));
		table[NR_MEMORY_LEVELS] = 1;
	}
	for (size_t at = 0; at < sizeof(table); at += sizeof(u32))
		memcpy(gpu_memory(gpu, dword_pair(gpu->smu_table) + at), table + at, sizeof(u32));
}

static void table_message(struct gpu *gpu, u32 message, u32 argument)
{
	const struct smu_interface *smu = gpu->chip->family->smu;

	if (message == smu->table_address_low)
		gpu->smu_table[0] = argument;
	if (message == smu->table_address_high)
		gpu->smu_table[1] = argument;
	if (message == smu->fetch_table)
		send_table(gpu, argument);
}

static u32 smu_message(struct gpu *gpu, u32 message, u32 argument)
{
	const struct smu_interface *smu = gpu->chip->family->smu;

	if (message == smu->allow_gfxoff) {
		perfmon_expect_broadcast(gpu, "when GFXOFF was allowed");
		gpu->gfxoff = true;
	}
	gpu->smu_refused = message == smu->disallow_gfxoff && gpu->switches[SW_GFXOFF_STUCK];
	if (message == smu->disallow_gfxoff && !gpu->smu_refused)
		gpu->gfxoff = false;
	for (const u32 *clock = smu->clock_messages; *clock; clock++)
		gpu->clock_requests += message == *clock;
	if (smu->fetch_table)
		table_message(gpu, message, argument);
	if (!gpu->chip->family->is_apu && message == MSG_CLOCK_OF_LEVEL &&
	    argument == MEMORY_CLOCK_LEVEL_1)
		return chip_memory(gpu->chip)->mhz;
	for (const struct smu_answer *answer = smu->answers; answer && answer->message; answer++)
		if (answer->message == message)
			return answer->value;
	return 0;
}

/* Returns false for a register that is not the SMU's. */
bool smu_read(const struct gpu *gpu, u32 reg, u32 *value)
{
	*value = reg == SMU_RESPONSE && gpu->smu_refused ? SMU_FAILURE : SMU_SUCCESS;
	return reg == SMU_RESPONSE || reg == SMU_DEBUG_RESPONSE;
}

void smu_write(struct gpu *gpu, u32 reg, u32 value)
{
	const struct smu_interface *smu = gpu->chip->family->smu;

	if ((reg == SMU_DEBUG_MESSAGE && value == DEBUG_MSG_MODE_1_RESET) ||
	    (reg == SMU_MESSAGE && value && value == smu->reset_message))
		gpu_reset(gpu);
	else if (reg == SMU_MESSAGE)
		gpu->regs[SMU_ARGUMENT] = smu_message(gpu, value, gpu->regs[SMU_ARGUMENT]);
}
