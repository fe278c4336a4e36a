// SPDX-License-Identifier: GPL-2.0
/* The power management firmware, which answers at once, and nearly always with zero. */
#include "../gpu.h"

#define SMU_SUCCESS		1
#define SMU_FAILURE		0xff
#define DEBUG_MSG_MODE_1_RESET	0x02

/* Only a card's SMU gives these numbers to these messages. */
#define MSG_TABLE_ADDRESS_HIGH	0x0e
#define MSG_TABLE_ADDRESS_LOW	0x0f
#define MSG_FETCH_TABLE		0x12
#define  TABLE_COMBO_PPTABLE	1
#define  PLATFORM_CAP_BACO	0x8

/* The power table says that the board can sleep, which runtime PM needs, and no more. */
static void table_message(struct gpu *gpu, u32 message, u32 argument)
{
	u64 caps = dword_pair(gpu->smu_table) + gpu->chip->family->smu->platform_caps_at;

	if (message == MSG_TABLE_ADDRESS_LOW)
		gpu->smu_table[0] = argument;
	if (message == MSG_TABLE_ADDRESS_HIGH)
		gpu->smu_table[1] = argument;
	if (message == MSG_FETCH_TABLE)
		*gpu_memory(gpu, caps) = argument == TABLE_COMBO_PPTABLE ?
					 PLATFORM_CAP_BACO << 8 * (caps % 4) : 0;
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
	if (!gpu->chip->family->is_apu)
		table_message(gpu, message, argument);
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
