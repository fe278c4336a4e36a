// SPDX-License-Identifier: GPL-2.0
/* The chips that can be emulated. */
#include <string.h>

#include "chip.h"
#include "perfmon/silicon.h"

#define CARD_UNITS	.backends_per_sa = 2, .chcs = 4, .sdmas = 2
#define APU_UNITS	.backends_per_sa = 2, .chcs = 4, .sdmas = 1

#define LIKE_KRACKAN(minor, rev) \
	.device_id = 0x1114, .revision = 0xc2, .gc_version = { 11, minor, rev }, \
	.family = &gfx11_apu_family, .silicon = &gfx1150_silicon, \
	.shape = { .ses = 1, .sas_per_se = 2, .wgps_per_sa = 2, .gl2cs = 4, .gl2as = 4, APU_UNITS }

const struct chip chips[] = {
	{
		.name = "navi48",
		.device_id = 0x7550,
		.revision = 0xc0,
		.gc_version = { 12, 0, 1 },
		.family = &gfx12_family,
		.silicon = &gfx12_silicon,
		.shape = { .ses = 4, .sas_per_se = 2, .wgps_per_sa = 4, .gl2cs = 32, .gl2as = 4,
			   CARD_UNITS },
	}, {
		.name = "navi44",
		.device_id = 0x7590,
		.revision = 0xc0,
		.gc_version = { 12, 0, 0 },
		.family = &gfx12_family,
		.silicon = &gfx12_silicon,
		.shape = { .ses = 2, .sas_per_se = 2, .wgps_per_sa = 4, .gl2cs = 16, .gl2as = 4,
			   .backends_per_sa = 2, .chcs = 2, .sdmas = 2 },
	}, {
		.name = "rx9070",
		.device_id = 0x7550,
		.revision = 0xc3,
		.gc_version = { 12, 0, 1 },
		.family = &gfx12_family,
		.silicon = &gfx12_silicon,
		.shape = { .ses = 4, .sas_per_se = 2, .wgps_per_sa = 4, .gl2cs = 32, .gl2as = 4,
			   CARD_UNITS },
		/* 56 CUs. Which WGPs go differs by card, so lose one in each position. */
		.fuses.wgps = { [0] = BIT(1), [3] = BIT(0), [4] = BIT(3), [7] = BIT(2) },
	}, {
		.name = "navi31",
		.device_id = 0x744c,
		.revision = 0xc8,
		.gc_version = { 11, 0, 0 },
		.family = &gfx11_family,
		.silicon = &gfx1100_silicon,
		.shape = { .ses = 6, .sas_per_se = 2, .wgps_per_sa = 4, .gl2cs = 24, .gl2as = 4,
			   CARD_UNITS },
	}, {
		.name = "rx7900xt",
		.device_id = 0x744c,
		.revision = 0xcc,
		.gc_version = { 11, 0, 0 },
		.family = &gfx11_family,
		.silicon = &gfx1100_silicon,
		.shape = { .ses = 6, .sas_per_se = 2, .wgps_per_sa = 4, .gl2cs = 24, .gl2as = 4,
			   CARD_UNITS },
		/*
		 * 84 CUs and five of six memory dies. One array goes whole, and two WGPs.
		 * Two single render backends go too, so that a chip of the tests has that case.
		 */
		.fuses.gl2cs = 0x0f0000,
		.fuses.backends = BIT(2) | BIT(7),
		.fuses.arrays = BIT(9),
		.fuses.wgps = { [2] = BIT(1), [10] = BIT(2) },
	}, {
		.name = "navi32",
		.device_id = 0x747e,
		.revision = 0xc8,
		.gc_version = { 11, 0, 3 },
		.family = &gfx11_family,
		.silicon = &gfx1100_silicon,
		.shape = { .ses = 3, .sas_per_se = 2, .wgps_per_sa = 5, .gl2cs = 16, .gl2as = 2,
			   CARD_UNITS },
	}, {
		.name = "navi33",
		.device_id = 0x7480,
		.revision = 0xcf,
		.gc_version = { 11, 0, 2 },
		.family = &gfx11_family,
		.silicon = &gfx1102_silicon,
		.shape = { .ses = 2, .sas_per_se = 2, .wgps_per_sa = 4, .gl2cs = 8, .gl2as = 2,
			   CARD_UNITS },
	}, {
		.name = "phoenix",
		.device_id = 0x15bf,
		.revision = 0xc1,
		.gc_version = { 11, 0, 1 },
		.family = &gfx11_apu_family,
		.silicon = &gfx1103_silicon,
		.shape = { .ses = 1, .sas_per_se = 2, .wgps_per_sa = 3, .gl2cs = 4, .gl2as = 4,
			   APU_UNITS },
	}, {
		.name = "phoenix2",
		.device_id = 0x15c8,
		.revision = 0xc1,
		.gc_version = { 11, 0, 4 },
		.family = &gfx11_apu_family,
		.silicon = &gfx1103_silicon,
		.shape = { .ses = 1, .sas_per_se = 1, .wgps_per_sa = 2, .gl2cs = 4, .gl2as = 4,
			   .backends_per_sa = 1, .chcs = 4, .sdmas = 1 },
	}, {
		.name = "strix",
		.device_id = 0x150e,
		.revision = 0xc1,
		.gc_version = { 11, 5, 0 },
		.family = &gfx11_apu_family,
		.silicon = &gfx1150_silicon,
		.shape = { .ses = 1, .sas_per_se = 2, .wgps_per_sa = 4, .gl2cs = 4, .gl2as = 4,
			   APU_UNITS },
	}, {
		.name = "strix-halo",
		.device_id = 0x1586,
		.revision = 0xc1,
		.gc_version = { 11, 5, 1 },
		.family = &gfx11_apu_family,
		.silicon = &gfx1151_silicon,
		.shape = { .ses = 2, .sas_per_se = 2, .wgps_per_sa = 5, .gl2cs = 8, .gl2as = 4,
			   APU_UNITS },
	}, {
		/* Only Krackan's 8 CUs are published; the rest is taken from Strix. */
		.name = "krackan", LIKE_KRACKAN(5, 2),
	}, {
		/* Of these cores, amdgpu gives only the versions. */
		.name = "gc11.5.3", LIKE_KRACKAN(5, 3),
	}, {
		.name = "gc11.5.4", LIKE_KRACKAN(5, 4),
	}, {
		.name = "gc11.5.6", LIKE_KRACKAN(5, 6),
	}, {
		.name = "gc11.7.0", LIKE_KRACKAN(7, 0),
	}, {
		.name = "gc11.7.1", LIKE_KRACKAN(7, 1),
	}, {
		/* Mendocino, an RDNA2 APU. */
		.name = "unsupported",
		.device_id = 0x1506,
		.revision = 0xc1,
		.gc_version = { 10, 3, 7 },
		.family = &gfx10_apu_family,
		.shape = { .ses = 1, .sas_per_se = 1, .wgps_per_sa = 1, .gl2cs = 2, .gl2as = 4,
			   .backends_per_sa = 1, .sdmas = 1 },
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
