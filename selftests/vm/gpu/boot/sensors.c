// SPDX-License-Identifier: GPL-2.0
/*
 * The SMU's table of metrics, from which amdgpu fills its hwmon files and *_busy_percent.
 * The activities follow the load. Power and temperature are only plausible.
 */
#include <string.h>

#include "../gpu.h"

/* The firmware averages over a short time. */
#define WINDOW_NS		NSEC_PER_MSEC
#define SECTOR_BYTES		32

#define IDLE_CELSIUS		40
#define BUSY_CELSIUS		70
#define IDLE_WATTS		10
#define CARD_BUSY_WATTS		250
#define APU_BUSY_WATTS		50

static u64 total_of(const struct gpu *gpu, enum block_id id, const char *name)
{
	const struct block *block = &gpu->blocks[id];
	enum event event = block->meaning[select_by_name(block->map, name)].event;
	u64 total = 0;

	for (int i = 0; i < block->count; i++)
		if (block->instance[i].present)
			total += load_total(gpu, block, i, event, ALL_VMIDS);
	return total;
}

/* Totals are a function of time, so the coming window is as well known as the last. */
static double per_ns(struct gpu *gpu, enum block_id id, const char *name)
{
	u64 before = total_of(gpu, id, name), after;

	gpu->now += WINDOW_NS;
	after = total_of(gpu, id, name);
	gpu->now -= WINDOW_NS;
	return 1.0 * (after - before) / WINDOW_NS;
}

static u16 percent(double share)
{
	return share < 1 ? 100 * share + 0.5 : 100;
}

static void put16(u8 *table, u16 at, u16 value)
{
	if (at)
		memcpy(table + at, &value, sizeof(value));
}

/* @table has SMU_TABLE_SIZE bytes of zeros. */
void sensors_build(struct gpu *gpu, u8 *table)
{
	const struct metrics_layout *at = &gpu->chip->family->smu->metrics;
	u64 mhz = gpu->switches[SW_CLOCK_MHZ];
	u16 busy = percent(per_ns(gpu, BLOCK_GRBM, "GUI_ACTIVE") * 1000 / mhz);
	double bandwidth = SECTOR_BYTES * (per_ns(gpu, BLOCK_GL2C, "EA_RDREQ_DRAM_32B") +
					   per_ns(gpu, BLOCK_GL2C, "EA_WRREQ_DRAM_32B"));
	u16 celsius = IDLE_CELSIUS + (BUSY_CELSIUS - IDLE_CELSIUS) * busy / 100;

	put16(table, at->activity, busy);
	put16(table, at->memory_activity, percent(bandwidth / chip_peak(gpu->chip)));
	put16(table, at->awake_clock, mhz);
	/* An idle card's clock is in deep sleep, where it all but stops. */
	put16(table, at->mean_clock, mhz * busy / 100);

	if (gpu->chip->family->is_apu) {
		put16(table, at->temperature, 100 * celsius);
		put16(table, at->power,
		      1000 * IDLE_WATTS + 10 * (APU_BUSY_WATTS - IDLE_WATTS) * busy);
	} else {
		put16(table, at->temperature, celsius);
		put16(table, at->power, IDLE_WATTS + (CARD_BUSY_WATTS - IDLE_WATTS) * busy / 100);
	}
	if (gpu->sensors_give_ones)
		memset(table, 0xff, SMU_TABLE_SIZE);
}
