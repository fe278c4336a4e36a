// SPDX-License-Identifier: GPL-2.0
/* The chips that can be emulated. */
#include <string.h>

#include "chip.h"
#include "silicon.h"

static const char *const navi44_firmware[] = {
	"gc_12_0_0_pfp", "gc_12_0_0_me", "gc_12_0_0_mec", "gc_12_0_0_rlc", "gc_12_0_0_imu",
	"gc_12_0_0_uni_mes", "smu_14_0_3", "sdma_7_0_1", NULL
};

static const char *const navi48_firmware[] = {
	"gc_12_0_1_pfp", "gc_12_0_1_me", "gc_12_0_1_mec", "gc_12_0_1_rlc", "gc_12_0_1_imu",
	"gc_12_0_1_uni_mes", "smu_14_0_3", "sdma_7_0_1", NULL
};

const struct chip chips[] = {
	{
		.name = "navi48",
		.device_id = 0x7550,
		.revision = 0xc0,
		.gc_version = { 12, 0, 1 },
		.family = &gfx12_family,
		.silicon = &gfx12_silicon,
		.firmware = navi48_firmware,
		.shape = { .ses = 4, .sas_per_se = 2, .wgps_per_sa = 4, .gl2cs = 32, .gl2as = 4 },
	}, {
		.name = "navi44",
		.device_id = 0x7590,
		.revision = 0xc0,
		.gc_version = { 12, 0, 0 },
		.family = &gfx12_family,
		.silicon = &gfx12_silicon,
		.firmware = navi44_firmware,
		.shape = { .ses = 2, .sas_per_se = 2, .wgps_per_sa = 4, .gl2cs = 16, .gl2as = 4 },
	}, {
		.name = "rx9070",
		.device_id = 0x7550,
		.revision = 0xc3,
		.gc_version = { 12, 0, 1 },
		.family = &gfx12_family,
		.silicon = &gfx12_silicon,
		.firmware = navi48_firmware,
		.shape = { .ses = 4, .sas_per_se = 2, .wgps_per_sa = 4, .gl2cs = 32, .gl2as = 4 },
		/* 56 CUs. Which WGPs go differs by card, so lose one in each position. */
		.fuses.wgps = { [0] = BIT(1), [3] = BIT(0), [4] = BIT(3), [7] = BIT(2) },
	},
	{}
};

const struct chip *chip_find(const char *name)
{
	for (const struct chip *chip = chips; chip->name; chip++)
		if (!strcmp(chip->name, name))
			return chip;
	return NULL;
}
