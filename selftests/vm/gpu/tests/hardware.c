// SPDX-License-Identifier: GPL-2.0
/* The tables behind hardware.h, and a profiler's usual register sequences. */
#include <string.h>

#include "hardware.h"

#define GL1CS		4	/* in an array */

const struct registers blocks[BLOCKS] = {
	[GL2C] = { "gl2c", 4, { 0xd380, 0xd382, 0xd384, 0xd386 },
		   { 0xdb80, 0xdb82, 0xdb84, 0xdb86 }, { [3] = 0xdb85 } },
	[GRBM] = { "grbm", 2, { 0xd040, 0xd043 }, { 0xd840, 0xd841 } },
	[SQ]   = { "sq", 8, { 0xd1c0, 0xd1c2, 0xd1c4, 0xd1c6, 0xd1c8, 0xd1ca, 0xd1cc, 0xd1ce },
		   { 0xd9c0, 0xd9c2, 0xd9c4, 0xd9c6, 0xd9c8, 0xd9ca, 0xd9cc, 0xd9ce } },
	[SQG]  = { "sqg", 8, { 0xd1e4, 0xd1e6, 0xd1e8, 0xd1ea, 0xd1ec, 0xd1ee, 0xd1f0, 0xd1f2 },
		   { 0xd9d0, 0xd9d1, 0xd9d2, 0xd9d3, 0xd9d4, 0xd9d5, 0xd9d6, 0xd9d7 } },
	[GL2A] = { "gl2a", 4, { 0xd390, 0xd392, 0xd394, 0xd396 },
		   { 0xdb90, 0xdb92, 0xdb94, 0xdb96 }, { [3] = 0xdb95 } },
	[GL1C] = { "gl1c", 4, { 0xd3a0, 0xd3a2, 0xd3a4, 0xd3a6 },
		   { 0xdba0, 0xdba2, 0xdba4, 0xdba6 }, { [2] = 0xdba3, 0xdba4 } },
	[TCP]  = { "tcp", 4, { 0xd340, 0xd342, 0xd344, 0xd346 },
		   { 0xdb40, 0xdb42, 0xdb44, 0xdb45 } },
	[TA]   = { "ta", 2, { 0xd2c0, 0xd2c2 }, { 0xdac0, 0xdac2 } },
	[SPI]  = { "spi", 6, { 0xd181, 0xd183, 0xd185, 0xd187, 0xd189, 0xd18b },
		   { 0xd980, 0xd981, 0xd982, 0xd983, 0xd984, 0xd985 }, { [4] = 0xd988, 0xd989 } },
};

/* The GL2A counts, Krackan's topology and the places of the fuses are the model's own choices. */
const struct die dies[] = {
	{ "navi31",	110, 6, 4, 24, 4 },
	{ "rx7900xt",	110, 6, 4, 24, 4, 0x0f0000, BIT(9), BIT(9) | BIT(42) },
	{ "navi32",	110, 3, 5, 16, 2 },
	{ "navi33",	110, 2, 4, 8, 2 },
	{ "phoenix",	110, 1, 3, 4, 4 },
	{ "phoenix2",	110, 1, 2, 4, 4 },
	{ "strix",	115, 1, 4, 4, 4 },
	{ "strix-halo",	115, 2, 5, 8, 4 },
	{ "krackan",	115, 1, 2, 4, 4 },
	{ "gc11.5.3",	115, 1, 2, 4, 4 },
	{ "gc11.5.4",	115, 1, 2, 4, 4 },
	{ "gc11.5.6",	115, 1, 2, 4, 4 },
	{ "gc11.7.0",	115, 1, 2, 4, 4 },
	{ "gc11.7.1",	115, 1, 2, 4, 4 },
	{ "navi44",	120, 2, 4, 16, 4 },
	{ "navi48",	120, 4, 4, 32, 4 },
	{ "rx9070",	120, 4, 4, 32, 4, .fused_wgps = BIT(1) | BIT(12) | BIT(19) | BIT(30) },
	{}
};

const struct die *this_die;

void open_chip(const char *chip)
{
	for (this_die = dies; this_die->chip; this_die++)
		if (!strcmp(this_die->chip, chip))
			return bench_open(chip);
	die("dies[] lacks %s", chip);
}

bool is_gfx12(void)
{
	return this_die->gfx == 120;
}

int arrays_per_engine(void)
{
	return strcmp(this_die->chip, "phoenix2") ? 2 : 1;
}

static int per_array(enum block block)
{
	if (block == GL1C)
		return GL1CS;
	return block == SQ ? this_die->wgps : 2 * this_die->wgps;
}

int positions(enum block block)
{
	switch (block) {
	case GRBM:
		return 1;
	case GL2C:
		return this_die->gl2cs;
	case GL2A:
		return this_die->gl2as;
	case SQG:
	case SPI:
		return this_die->engines;
	default:
		return this_die->engines * arrays_per_engine() * per_array(block);
	}
}

bool present(enum block block, int position)
{
	if (block == GL2C)
		return !(this_die->fused_gl2cs & BIT(position));
	if (block == GRBM || block == GL2A || block == SQG || block == SPI)
		return true;
	if (this_die->fused_arrays & BIT(position / per_array(block)))
		return false;
	return block == GL1C || !(this_die->fused_wgps & BIT(position / (block == SQ ? 1 : 2)));
}

u32 index_of(enum block block, int position)
{
	int array = position / per_array(block), unit = position % per_array(block);
	u32 index = array / arrays_per_engine() << 16 | array % arrays_per_engine() << 8;

	switch (block) {
	case GRBM:
		return BROADCAST;
	case GL2C:
	case GL2A:
		return ONE_GL2C + position;
	case SQG:
	case SPI:
		return 0x60000000 + (position << 16);
	case SQ:
		return index + 4 * unit;
	case GL1C:
		return index + unit;
	default:
		return index + 4 * (unit / 2) + unit % 2;
	}
}

u32 select_reg(enum block block, int n)
{
	u32 other = blocks[block].gfx11_select[n];

	return other && !is_gfx12() ? other : blocks[block].select[n];
}

/* What GRBM_GFX_INDEX holds, which a read need not show. */
u32 index_now(void)
{
	return ask("get reg %u", GRBM_GFX_INDEX);
}

void start_counting(void)
{
	wr(GRBM_GFX_INDEX, BROADCAST);
	wr(MGCG_OVERRIDE, rd(MGCG_OVERRIDE) | PERFMON_CLOCK);
	wr(CP_PERFMON_CNTL, 0);
	wr(SQ_CTRL, 0x55);
	wr(SQG_CTRL, 0x55);
	wr(SQ_CTRL2, 0x1ffff);
	wr(SQG_CTRL2, 0x1ffff);
	wr(CP_PERFMON_CNTL, 1);
}

void program(enum block block, int n, u32 select)
{
	wr(select_reg(block, n), select);
}

void strobe(void)
{
	wr(CP_PERFMON_CNTL, 0x401);
}

u64 read_at(enum block block, int position, int n)
{
	u64 value;

	wr(GRBM_GFX_INDEX, index_of(block, position));
	value = rd(blocks[block].low[n]);
	if (block != SQ)
		value |= (u64)rd(blocks[block].low[n] + (block == SPI ? -1 : 1)) << 32;
	wr(GRBM_GFX_INDEX, BROADCAST);
	return value;
}

u64 read_sum(enum block block, int n)
{
	u64 sum = 0;

	for (int i = 0; i < positions(block); i++)
		if (present(block, i))
			sum += read_at(block, i, n);
	return sum;
}

/* Run a load to its end. */
void run_load(const char *load, u64 ms)
{
	ask("load %s ms=%llu", load, ms);
	pass_ms(ms);
}

/* What one run adds to counter 0, over all instances. The counters must be running. */
u64 count_of(enum block block, u32 select, const char *load, u64 ms)
{
	u64 before;

	program(block, 0, select);
	strobe();
	before = read_sum(block, 0);
	run_load(load, ms);
	strobe();
	return read_sum(block, 0) - before;
}

/* What has really happened in one instance since power-on. */
u64 true_count(enum block block, u32 select, int position)
{
	return ask("truth %s %u %d", blocks[block].name, select, position);
}

/* Read the IP discovery table through MM_INDEX and MM_DATA, as amdgpu does to bind. */
u32 discovery_dword(u32 offset)
{
	wr(0, BIT(31) | ((rd(CONFIG_MEMSIZE) << 20) - 0x10000 + offset));
	return rd(1);
}
