// SPDX-License-Identifier: GPL-2.0
/* The power management firmware: every message succeeds at once and answers zero. */
#include "gpu.h"

static void smu_message(struct gpu *gpu, const struct smu_interface *smu, u32 message)
{
	if (message == smu->allow_gfxoff) {
		perfmon_expect_broadcast(gpu, "when GFXOFF was allowed");
		gpu->gfxoff = true;
	}
	if (message == smu->disallow_gfxoff)
		gpu->gfxoff = false;
	for (const u32 *clock = smu->clock_messages; *clock; clock++)
		gpu->clock_requests += message == *clock;
}

void smu_write(struct gpu *gpu, u32 reg, u32 value)
{
	const struct smu_interface *smu = gpu->chip->family->smu;

	if (reg == smu->message_reg) {
		smu_message(gpu, smu, value);
		gpu->regs[smu->argument_reg] = 0;
	} else if (smu->reset_reg && reg == smu->reset_reg && value == smu->reset_message) {
		gpu_reset(gpu);
	}
}
