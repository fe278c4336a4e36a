// SPDX-License-Identifier: GPL-2.0
/* The tables behind hardware.h, and a profiler's usual register sequences. */
#include <string.h>

#include "hardware.h"

const struct registers blocks[ALL_BLOCKS] = {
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
		   { 0xd980, 0xd981, 0xd982, 0xd983, 0xd984, 0xd985 }, { [4] = 0xd988, 0xd989 },
		   .high = -1 },
	[TD] = { "td", 2, { 0xd300, 0xd302 }, { 0xdb00, 0xdb02 } },
	[GL1A] = { "gl1a", 4, { 0xd5c0, 0xd5c2, 0xd5c4, 0xd5c6 },
		   { 0xddc0, 0xddc2, 0xddc4, 0xddc6 }, { 0xddc0, 0xddc2, 0xddc3, 0xddc4 } },
	[UTCL1] = { "utcl1", 4, { 0xd5a0, 0xd5a2, 0xd5a4, 0xd5a6 },
		   { 0xdda0, 0xdda1, 0xdda2, 0xdda3 } },
	[CPC] = { "cpc", 2, { 0xd006, 0xd004 }, { 0xd809, 0xd803 } },
	[CPF] = { "cpf", 2, { 0xd00a, 0xd008 }, { 0xd807, 0xd805 } },
	[CPG] = { "cpg", 2, { 0xd002, 0xd000 }, { 0xd802, 0xd800 } },
	[GRBM_SE] = { "grbm_se", 1, { 0xd045 }, { 0xd842 }, .only = 11 },
	[GRBMH] = { "grbmh", 2, { 0xd0fa, 0xd0fc }, { 0xd8f8, 0xd8f9 }, .only = 12 },
	[GCEA] = { "gcea", 2, { 0xd262 }, { 0xda03, 0xda04 }, .only = 11, .control = 0xda05 },
	[GCEA_SE] = { "gcea_se", 2, { 0xd270, 0xd272 }, { 0xda20, 0xda22 }, .only = 12 },
	[GCEA_CPWD] = { "gcea_cpwd", 2, { 0xd260, 0xd262 }, { 0xda00, 0xda02 }, .only = 12 },
	[GL1XA] = { "gl1xa", 4, { 0xd5c8, 0xd5ca, 0xd5cc, 0xd5ce },
		   { 0xddc8, 0xddca, 0xddcc, 0xddce }, .only = 12 },
	[GL1XC] = { "gl1xc", 4, { 0xd3a8, 0xd3aa, 0xd3ac, 0xd3ae },
		   { 0xdba8, 0xdbaa, 0xdbac, 0xdbae }, .only = 12 },
	[CHA] = { "cha", 4, { 0xd600, 0xd602, 0xd604, 0xd606 },
		   { 0xdde0, 0xdde2, 0xdde4, 0xdde6 }, { 0xdde0, 0xdde2, 0xdde3, 0xdde4 } },
	[CHC] = { "chc", 4, { 0xd3c0, 0xd3c2, 0xd3c4, 0xd3c6 },
		   { 0xdbc0, 0xdbc2, 0xdbc4, 0xdbc6 }, { 0xdbc0, 0xdbc2, 0xdbc3, 0xdbc4 } },
	[CHCG] = { "chcg", 4, { 0xd3c8, 0xd3ca, 0xd3cc, 0xd3ce },
		   { 0xdbc6, 0xdbc8, 0xdbc9, 0xdbca }, .only = 11 },
	[GCR] = { "gcr", 2, { 0xd520, 0xd522 }, { 0xdd60, 0xdd62 } },
	[SDMA] = { "sdma", 2, { 0xd662, 0xd664 }, { 0xde24, 0xde26 } },
	[CB] = { "cb", 4, { 0xd406, 0xd408, 0xd40a, 0xd40c }, { 0xdc01, 0xdc03, 0xdc04, 0xdc05 } },
	[DB] = { "db", 4, { 0xd440, 0xd442, 0xd444, 0xd446 }, { 0xdc40, 0xdc42, 0xdc44, 0xdc46 } },
	[PA_SU] = { "pa_su", 4, { 0xd100, 0xd102, 0xd104, 0xd106 },
		   { 0xd900, 0xd902, 0xd904, 0xd906 } },
	[PA_SC] = { "pa_sc", 8,
		   { 0xd140, 0xd142, 0xd144, 0xd146, 0xd148, 0xd14a, 0xd14c, 0xd14e },
		   { 0xd940, 0xd942, 0xd943, 0xd944, 0xd945, 0xd946, 0xd947, 0xd948 } },
	[SX] = { "sx", 4, { 0xd240, 0xd242, 0xd244, 0xd246 }, { 0xda40, 0xda41, 0xda42, 0xda43 } },
	[GE1] = { "ge1", 4, { 0xd0a4, 0xd0a6, 0xd0a8, 0xd0aa },
		   { 0xd8a4, 0xd8a6, 0xd8a8, 0xd8aa } },
	[GE2_DIST] = { "ge2_dist", 4, { 0xd0ac, 0xd0ae, 0xd0b0, 0xd0b2 },
		   { 0xd8ac, 0xd8ae, 0xd8b0, 0xd8b2 } },
	[GE2_SE] = { "ge2_se", 4, { 0xd0b4, 0xd0b6, 0xd0b8, 0xd0ba },
		   { 0xd8b4, 0xd8b6, 0xd8b8, 0xd8ba } },
	[PC] = { "pc", 4, { 0xd18d, 0xd18f, 0xd191, 0xd193 }, { 0xd990, 0xd991, 0xd992, 0xd993 },
		   { 0xd98c, 0xd98d, 0xd98e, 0xd98f }, .high = -1 },
	[PA_PH] = { "pa_ph", 8,
		   { 0xd580, 0xd582, 0xd584, 0xd586, 0xd588, 0xd58a, 0xd58c, 0xd58e },
		   { 0xdd80, 0xdd82, 0xdd83, 0xdd84, 0xdd85, 0xdd86, 0xdd87, 0xdd88 }, .only = 11 },
	[GDS] = { "gds", 4, { 0xd280, 0xd282, 0xd284, 0xd286 },
		   { 0xda80, 0xda81, 0xda82, 0xda83 }, .only = 11 },
	[GCMC_VM_L2] = { "gcmc_vm_l2", 8, { 0xd4e4 },
		   { 0xdd30, 0xdd31, 0xdd32, 0xdd33, 0xdd34, 0xdd35, 0xdd36, 0xdd37 },
		   .control = 0xdd38 },
	[GCVML2] = { "gcvml2", 2, { 0xd4e0, 0xd4e1 }, { 0xdd20, 0xdd21 }, .high = 2 },
	[GCUTCL2] = { "gcutcl2", 4, { 0xd4e6 }, { 0xdd39, 0xdd3a, 0xdd3b, 0xdd3c },
		   .control = 0xdd3d },
	[RLC] = { "rlc", 2, { 0xd480, 0xd482 }, { 0xdcc1, 0xdcc2 }, .control = 0xdcc0 },
	[RPB] = { "rpb", 4, { 0xc99 }, { 0xc92, 0xc93, 0xc94, 0xc95 }, .only = 12, .high = -1,
		   .control = 0xc96 },
};

/* The GL2A counts, Krackan's topology and the places of the fuses are the model's own choices. */
const struct die dies[] = {
	{ "navi31",	110, 6, 4, 24, 4 },
	{ "rx7900xt",	110, 6, 4, 24, 4, 0x0f0000, BIT(9), BIT(9) | BIT(42), BIT(2) | BIT(7) },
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

bool is_apu(void)
{
	return this_die->gfx == 115 || !strncmp(this_die->chip, "phoenix", 7);
}

bool is_cfg(enum block block)
{
	return blocks[block].control && block != RLC;
}

/* PAL uses only two of UTCL1's on gfx11. */
int counters(enum block block)
{
	return block == UTCL1 && !is_gfx12() ? 2 : blocks[block].counters;
}

/* 0 for a block that is not in the arrays. */
static int per_array(enum block block)
{
	const int units[ALL_BLOCKS] = {
		[SQ] = this_die->wgps, [GL1C] = 4, [TCP ... TA] = 2 * this_die->wgps,
		[TD] = 2 * this_die->wgps, [GL1A] = 1, [UTCL1] = !is_gfx12(),
		[CB ... DB] = strcmp(this_die->chip, "phoenix2") ? 2 : 1, [PA_SC] = 2, [SX] = 1,
	};

	return units[block];
}

/* 0 for a block that is in the arrays, or not in the engines. */
static int per_engine(enum block block)
{
	const int units[ALL_BLOCKS] = {
		[SQG] = 1, [SPI] = 1, [UTCL1] = is_gfx12() ? 2 : 0, [GRBMH] = 1, [GL1XA] = 1,
		[GL1XC] = 4, [PA_SU] = 1, [GE2_SE] = 1, [PC] = 1,
	};

	return units[block];
}

static bool is_port(enum block block)
{
	return block == GL2C || block == GCEA || block == GCEA_SE;
}

int positions(enum block block)
{
	if (blocks[block].only == (is_gfx12() ? 11 : 12) || (block == CHCG && is_apu()))
		return 0;
	if (is_port(block))
		return this_die->gl2cs;

	switch (block) {
	case GL2A:
		return this_die->gl2as;
	case CHC:
		return strcmp(this_die->chip, "navi44") ? 4 : 2;
	case SDMA:
		return is_apu() ? 1 : 2;
	case GRBM_SE:
		return this_die->engines;
	default:
		return this_die->engines *
		       (per_engine(block) + arrays_per_engine() * per_array(block)) ?: 1;
	}
}

int next_block(int block)
{
	while (++block < ALL_BLOCKS && !positions(block))
		continue;
	return block;
}

bool present(enum block block, int position)
{
	if (is_port(block))
		return !(this_die->fused_gl2cs & BIT(position));
	if (!per_array(block))
		return true;
	if (this_die->fused_arrays & BIT(position / per_array(block)))
		return false;
	if (block == CB || block == DB)
		return !(this_die->fused_backends & BIT(position));
	if (block == SQ || block == TCP || block == TA || block == TD)
		return !(this_die->fused_wgps & BIT(position / (block == SQ ? 1 : 2)));
	return true;
}

u32 index_of(enum block block, int position)
{
	int array, unit;

	if (is_port(block) || block == GL2A || block == CHC || block == GCEA_CPWD)
		return ONE_GL2C + position;
	if (per_engine(block) == 1)
		return 0x60000000 + (position << 16);
	if (per_engine(block))
		return 0x20000000 + (position / per_engine(block) << 16) +
		       position % per_engine(block);
	if (!per_array(block))
		return BROADCAST;

	array = position / per_array(block);
	unit = position % per_array(block);
	if (block == SQ)
		unit *= 4;
	if (block == TCP || block == TA || block == TD)
		unit = 4 * (unit / 2) + unit % 2;
	return array / arrays_per_engine() << 16 | array % arrays_per_engine() << 8 | unit;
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

/* As PAL does, for a block that has a control register of its own. */
void start_block(enum block block)
{
	if (is_cfg(block))
		wr(blocks[block].control, ENABLE_ANY | CLEAR_ALL);
	else if (block == RLC && !is_gfx12())
		wr(blocks[block].control, 1);
}

/* GRBM_SE and SDMA have registers for each instance. */
void program(enum block block, int n, u32 select)
{
	int step = block == SDMA ? 12 : block == GRBM_SE;

	for (int i = 0; i < (step ? positions(block) : 1); i++)
		wr(select_reg(block, n) + i * step, select | (is_cfg(block) ? CFG_ENABLE : 0));
}

void strobe(void)
{
	wr(CP_PERFMON_CNTL, 0x401);
}

/* Leaves a block with a control register of its own counting. */
u64 read_at(enum block block, int position, int n)
{
	const struct registers *regs = &blocks[block];
	u32 low = regs->low[is_cfg(block) ? 0 : n];
	u64 value;

	low += position * (block == SDMA ? 12 : block == GRBM_SE ? 2 : 0);
	wr(GRBM_GFX_INDEX, index_of(block, position));
	if (is_cfg(block))
		wr(regs->control, n);
	else if (block == RLC && !is_gfx12())
		wr(regs->control, 0x401);
	value = rd(low);
	if (block != SQ)
		value |= (u64)rd(low + (regs->high ?: 1)) << 32;
	if (is_cfg(block))
		wr(regs->control, ENABLE_ANY);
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
	start_block(block);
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
