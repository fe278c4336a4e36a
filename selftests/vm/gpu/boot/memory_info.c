// SPDX-License-Identifier: GPL-2.0
/*
 * Each product's memory, as the VBIOS describes it to amdgpu. The formats are in the
 * kernel's atomfirmware.h, and the clocks are those that amdgpu reports on the products.
 */
#include "../gpu.h"

/* The VBIOS's numbers for the types of memory. */
#define GDDR6			0x70
#define DDR5			34
#define LPDDR5			35

#define ANY_REVISION		0

/* Positions in the VBIOS's list of data tables. */
#define UMC_INFO		24
#define VRAM_INFO		28
#define INTEGRATED_SYSTEM_INFO	30

/* The first entry that matches holds. */
static const struct memory memories[] = {
	{ 0x7550, ANY_REVISION, GDDR6, 256, 1258 },	/* RX 9070 and 9070 XT */
	{ 0x7590, ANY_REVISION, GDDR6, 128, 1258 },	/* RX 9060 XT */
	{ 0x744c, 0xcc, GDDR6, 320, 1249 },		/* RX 7900 XT */
	{ 0x744c, ANY_REVISION, GDDR6, 384, 1249 },	/* RX 7900 XTX */
	{ 0x747e, ANY_REVISION, GDDR6, 256, 1218 },	/* RX 7800 XT */
	{ 0x7480, ANY_REVISION, GDDR6, 128, 1124 },	/* RX 7600 */
	{ 0x1586, ANY_REVISION, LPDDR5, 256, 1000 },	/* Strix Halo */
	{ 0x15c8, ANY_REVISION, DDR5, 128, 2800 },	/* Phoenix2 */
	{ 0, ANY_REVISION, LPDDR5, 128, 937 },		/* the other APUs */
};

const struct memory *chip_memory(const struct chip *chip)
{
	const struct memory *memory = memories;

	while (memory->device_id && (memory->device_id != chip->device_id ||
				     (memory->revision && memory->revision != chip->revision)))
		memory++;
	return memory;
}

/* In GB/s. */
double chip_peak(const struct chip *chip)
{
	const struct memory *memory = chip_memory(chip);
	int transfers_per_clock = memory->type == GDDR6 ? 16 : memory->type == LPDDR5 ? 8 : 2;

	return transfers_per_clock * memory->mhz * (memory->bits / 8) / 1000.0;
}

static void put_header(u8 *table, u8 size, u8 major, u8 minor)
{
	table[0] = size;
	table[2] = major;
	table[3] = minor;
}

/* Fill in the table that amdgpu reads on this chip. Returns its position in the list. */
int memory_info_build(const struct chip *chip, u8 *table)
{
	const struct memory *memory = chip_memory(chip);
	const int gddr6_channel_shift = 4;

	if (chip->family->is_apu) {
		put_header(table, 32, 2, 1);
		table[26] = memory->type;
		table[27] = memory->bits / (memory->type == LPDDR5 ? 32 : 64);
		return INTEGRATED_SYSTEM_INFO;
	}
	if (chip->gc_version[0] == 12) {
		put_header(table, 84, 4, 0);
		table[26] = memory->type;
		table[64] = memory->bits >> gddr6_channel_shift;
		table[65] = gddr6_channel_shift;
		return UMC_INFO;
	}
	put_header(table, 64, 3, 0);
	table[24] = memory->type;
	table[25] = memory->bits >> gddr6_channel_shift;
	table[26] = gddr6_channel_shift;
	return VRAM_INFO;
}
