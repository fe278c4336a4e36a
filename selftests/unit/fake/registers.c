// SPDX-License-Identifier: GPL-2.0
/* The registers of a fake GPU. */
#include "fake/registers.h"

#define ENABLES_WRITTEN	GENMASK(GL2_NR_ENABLES - 1, 0)

struct instance {
	u32 index;
	bool present;
	u64 value[GL2_MAX_COUNTERS];
	u64 latch[GL2_MAX_COUNTERS];
};

/**
 * struct block - one block's counters
 * @desc: the block
 * @positions: how many of @instance the die has
 * @instance: by position
 * @counting: the select that each counter follows, which may be older than its register's
 * @scale: for each select, one less than the factor on its rate
 */
struct block {
	const struct gl2_block_desc *desc;
	unsigned int positions;
	struct instance instance[32];
	u16 counting[GL2_MAX_COUNTERS];
	signed char scale[1024];
};

/* What is at an address. */
struct reg {
	u8 kind;
	u8 block;
	u8 n;
	bool high;
};

static const struct {
	u32 reg, needed, reset;
} enables[GL2_NR_ENABLES] = {
	[GL2_SQ_CTRL]	= { SQ_PERFCOUNTER_CTRL, SQ_CTRL_CS_EN },
	[GL2_SQG_CTRL]	= { SQG_PERFCOUNTER_CTRL, SQ_CTRL_CS_EN },
	[GL2_SQ_CTRL2]	= { SQ_PERFCOUNTER_CTRL2, SQ_CTRL2_FORCE_EN, SQ_CTRL2_VMID_EN },
	[GL2_SQG_CTRL2]	= { SQG_PERFCOUNTER_CTRL2, SQ_CTRL2_FORCE_EN, SQ_CTRL2_VMID_EN },
};

struct fake_gpu gpu;

static struct block blocks[GL2_NR_BLOCKS];
static struct reg regs[GL2_SEGMENTS][GL2_SEGMENT_DWORDS];
/* A reset of the counters undoes the enables, until each is written again. */
static unsigned long enables_written;
static bool index_was_moved;

#define for_each_block(id)		for (unsigned int id = 0; id < GL2_NR_BLOCKS; id++)
#define for_each_counter(n, block)	for (unsigned int n = 0; n < (block)->desc->counters; n++)
#define for_each_instance(in, block)					\
	for (__auto_type in = (block)->instance;			\
	     (in) < (block)->instance + (block)->positions; (in)++)

static struct reg *reg_at(u32 reg)
{
	shim_require(GL2_REG_SEGMENT(reg) < GL2_SEGMENTS &&
		     GL2_REG_OFFSET(reg) < GL2_SEGMENT_DWORDS, "register %#x is not mapped", reg);
	return &regs[GL2_REG_SEGMENT(reg)][GL2_REG_OFFSET(reg)];
}

static void build_block(enum gl2_block_id id, const struct gl2_topology *topology)
{
	const struct gl2_block_desc *desc = &gpu.chip->gen->blocks[id];
	struct block *block = &blocks[id];

	*block = (struct block){ .desc = desc, .positions = gl2_positions(topology, desc) };
	assert(block->positions <= ARRAY_SIZE(block->instance));
	for_each_instance(in, block)
		in->present = gl2_locate(topology, desc, in - block->instance, &in->index);

	for_each_counter(n, block) {
		u16 high = desc->low[n] + (desc->high == GL2_HIGH_ABOVE ? 1 : -1);

		*reg_at(GL2_REG(1, desc->select[n])) = (struct reg){ FAKE_SELECTS, id, n };
		*reg_at(GL2_REG(1, desc->low[n])) = (struct reg){ FAKE_RESULTS, id, n };
		if (desc->high != GL2_HIGH_NONE)
			*reg_at(GL2_REG(1, high)) = (struct reg){ FAKE_RESULTS, id, n, true };
	}
}

/* A busy GPU with no faults, on a die so small that tests are quick. */
void fake_build(const struct gl2_chip *chip, u32 fused)
{
	const u32 harvest[GL2_MAX_HARVEST_REGS] = { fused };
	struct gl2_topology topology = {
		.engines = 2, .arrays = 2, .wgps = 2, .gl2cs = 8, .gl2as = 2,
		.live_wgps = { { 3, 3 }, { 3, 1 } },
	};

	gpu = (struct fake_gpu){ .chip = chip, .die = topology, .fused = fused, .busy = true,
				 .access_ns = 500, .reselect = GL2_RESELECT_RUNNING };
	if (fused != U32_MAX)
		gl2_apply_harvest(&topology, chip->gen->harvest, harvest);

	memset(regs, 0, sizeof(regs));
	reg_at(GRBM_GFX_INDEX)->kind = FAKE_INDEX;
	reg_at(CP_PERFMON_CNTL)->kind = FAKE_STATE;
	for (unsigned int i = 0; i < GL2_NR_ENABLES; i++)
		*reg_at(enables[i].reg) = (struct reg){ .kind = FAKE_ENABLES, .n = i };
	for_each_block(id)
		build_block(id, &topology);
	fake_lose_state();
}

void fake_set_counters(enum gl2_block_id id, u64 value)
{
	for_each_instance(in, &blocks[id])
		for_each_counter(n, &blocks[id])
			in->value[n] = value;
}

static void latch_counters(void)
{
	for_each_block(id)
		for_each_instance(in, &blocks[id])
			memcpy(in->latch, in->value, sizeof(in->latch));
}

static void reset_counters(void)
{
	for_each_block(id)
		fake_set_counters(id, 0);
	latch_counters();
	enables_written = 0;
}

static void set_select(enum gl2_block_id id, unsigned int n, u32 value)
{
	gpu.settings.selects[id][n] = value;
	blocks[id].counting[n] = value & blocks[id].desc->select_mask;
}

/* As after a GPU reset, or a suspend. */
void fake_lose_state(void)
{
	gpu.settings = (struct fake_settings){};
	gpu.index = GRBM_INDEX_BROADCAST;
	for (unsigned int i = 0; i < GL2_NR_ENABLES; i++)
		gpu.settings.enables[i] = enables[i].reset;
	for_each_block(id)
		for_each_counter(n, &blocks[id])
			set_select(id, n, blocks[id].desc->select_reset[n]);
	reset_counters();
}

void fake_start_profiler(u16 select)
{
	reset_counters();
	for_each_block(id)
		for_each_counter(n, &blocks[id])
			set_select(id, n, select);
	for (unsigned int i = 0; i < GL2_NR_ENABLES; i++)
		gpu.settings.enables[i] = enables[i].needed;
	enables_written = ENABLES_WRITTEN;
	gpu.settings.state = CP_PERFMON_COUNT;
}

void fake_set_scale(enum gl2_block_id id, u16 select, unsigned int scale)
{
	blocks[id].scale[select] = scale - 1;
}

static bool has_work(enum gl2_block_id id)
{
	return gpu.busy && !(gpu.resting & BIT_ULL(id));
}

static u64 scale_now(enum gl2_block_id id, u16 select)
{
	const struct gl2_block_desc *desc = blocks[id].desc;

	if (select == desc->select_mask || select == desc->quiet ||
	    !(has_work(id) || (id == GL2_GRBM && select == desc->clock_ref)))
		return 0;
	return blocks[id].scale[select] + 1;
}

/* Selects differ, and so do instances.  None is too fast for a slow event. */
static u64 base_rate(u16 select, unsigned int position)
{
	return gpu.resting_instances & BIT(position) ? 0 : 1 + (select + 3 * position) % 13;
}

u64 fake_rate(enum gl2_block_id id, u16 select, const unsigned long *instances)
{
	u64 rate = 0;

	for (unsigned int i = 0; i < blocks[id].positions; i++)
		if (blocks[id].instance[i].present && instances[0] & BIT(i))
			rate += base_rate(select, i);
	return rate * scale_now(id, select);
}

/* AMD's PAL says that counters must be enabled in register order.  All ones disables one. */
static bool has_hole_below(enum gl2_block_id id, unsigned int n)
{
	u32 mask = blocks[id].desc->select_mask;

	while (n--)
		if ((gpu.settings.selects[id][n] & mask) == mask)
			return true;
	return false;
}

static void count_on(enum gl2_block_id id, unsigned int n, u64 ns)
{
	struct block *block = &blocks[id];
	u64 top = GENMASK_ULL(block->desc->bits - 1, 0);
	bool saturates = block->desc->saturates && !gpu.wraps;
	u16 select = block->counting[n];

	if (n && block->desc->accum_prev && select == block->desc->accum_prev) {
		select = block->counting[n - 1];
		ns *= FAKE_LEVEL_FACTOR;
	}
	ns *= scale_now(id, select);
	if (!ns || has_hole_below(id, n))
		return;

	for (unsigned int i = 0; i < block->positions; i++) {
		u64 value = block->instance[i].value[n] + ns * base_rate(select, i);

		block->instance[i].value[n] = saturates ? min(value, top) : value & top;
	}
}

/* Let the counters run for so long. */
void fake_count(u64 ns)
{
	bool enabled = enables_written == ENABLES_WRITTEN;

	if (gpu.settings.state != CP_PERFMON_COUNT || !gpu.settings.clock_on)
		return;
	for (unsigned int i = 0; i < GL2_NR_ENABLES; i++)
		enabled &= !!(gpu.settings.enables[i] & enables[i].needed);

	for_each_block(id)
		if (!(gpu.gated & BIT_ULL(id)) && (enabled || id == GL2_GRBM))
			for_each_counter(n, &blocks[id])
				count_on(id, n, ns);
}

/* The instance that a read reaches.  Once firmware has moved the index, that is the first. */
static struct instance *indexed_instance(struct block *block)
{
	for_each_instance(in, block) {
		if (index_was_moved ? !in->present : in->index != gpu.index)
			continue;
		shim_require(in->present, "index %#x names a fused-off instance", gpu.index);
		return in;
	}
	shim_fail("index %#x names no one instance of block %td", gpu.index, block - blocks);
}

static u32 read_result(const struct reg *reg)
{
	struct instance *in;

	if (gpu.always_moves_index || (gpu.moves_index_in && !--gpu.moves_index_in)) {
		gpu.index = GRBM_INDEX_BROADCAST;
		index_was_moved = true;
	}
	if (index_was_moved && gpu.broadcast_reads_zero)
		return 0;
	in = indexed_instance(&blocks[reg->block]);
	return (gpu.no_latch ? in->value : in->latch)[reg->n] >> (reg->high ? 32 : 0);
}

static u32 read_status(u32 address)
{
	const struct gl2_generation *gen = gpu.chip->gen;
	u32 status = 0;

	for (unsigned int i = 0; i < gen->nr_harvest_regs; i++)
		if (address == gen->harvest_regs[i])
			return i ? 0 : gpu.fused;

	shim_require(address == GRBM_STATUS || address == GRBM_STATUS2 || address == GRBM_STATUS3,
		     "a read of unknown register %#x", address);
	for_each_block(id)
		if (blocks[id].desc->busy_reg == address && has_work(id))
			status |= blocks[id].desc->busy_bit;
	return status;
}

static u32 read_reg(u32 address, const struct reg *reg)
{
	switch (reg->kind) {
	case FAKE_INDEX:
		return gpu.index;
	case FAKE_STATE:
		return gpu.settings.state;
	case FAKE_ENABLES:
		return gpu.settings.enables[reg->n];
	case FAKE_SELECTS:
		indexed_instance(&blocks[reg->block]);
		return index_was_moved ? 0 : gpu.settings.selects[reg->block][reg->n];
	case FAKE_RESULTS:
		return read_result(reg);
	}
	return read_status(address);
}

/* Have every counter follow its select register, if the counters are in a state for that. */
static void follow_selects(void)
{
	u32 state = gpu.settings.state;

	if (state != CP_PERFMON_RESET && gpu.reselect != GL2_RESELECT_RUNNING &&
	    (state != CP_PERFMON_STOP || gpu.reselect != GL2_RESELECT_STOPPED))
		return;
	for_each_block(id)
		for_each_counter(n, &blocks[id])
			set_select(id, n, gpu.settings.selects[id][n]);
}

static void write_state(u32 value)
{
	gpu.settings.state = value & ~CP_PERFMON_SAMPLE;
	if (value & CP_PERFMON_SAMPLE && !gpu.ignores_strobes)
		latch_counters();
	if (gpu.settings.state == CP_PERFMON_RESET)
		reset_counters();
	follow_selects();
}

static void write_select(enum gl2_block_id id, unsigned int n, u32 value)
{
	struct block *block = &blocks[id];
	u32 mask = block->desc->select_mask, state = gpu.settings.state;

	gpu.settings.selects[id][n] = value;
	follow_selects();
	if (gpu.select_clears)
		for_each_instance(in, block)
			in->value[n] = 0;

	/* Putting back what was found, with the counters in reset, may leave any pattern. */
	shim_require(state == CP_PERFMON_RESET || (value & mask) == mask || !has_hole_below(id, n),
		     "counter %u of block %u is enabled above a disabled one", n, id);
}

static void write_result(const struct reg *reg, u32 value)
{
	struct block *block = &blocks[reg->block];

	shim_require(block->desc->saturates && !reg->high && !value, "a write to a counter");
	if (gpu.index != GRBM_INDEX_BROADCAST)
		indexed_instance(block)->value[reg->n] = 0;
	else
		for_each_instance(in, block)
			in->value[reg->n] = 0;
}

static void write_reg(const struct reg *reg, u32 value)
{
	switch (reg->kind) {
	case FAKE_INDEX:
		gpu.index = value;
		index_was_moved = false;
		break;
	case FAKE_STATE:
		write_state(value);
		break;
	case FAKE_ENABLES:
		gpu.settings.enables[reg->n] = value;
		enables_written |= BIT(reg->n);
		break;
	case FAKE_SELECTS:
		write_select(reg->block, reg->n, value);
		break;
	case FAKE_RESULTS:
		write_result(reg, value);
	}
}

static void end_access(bool write, u32 address, u32 value)
{
	const struct reg *reg = reg_at(address);

	gpu.accesses++;
	if (reg->kind & (FAKE_SELECTS | FAKE_RESULTS))
		gpu.block_accesses[reg->block]++;
	if (gpu.on_access)
		gpu.on_access(write, address, value);
	shim_spend(gpu.access_ns);
}

u32 fake_read(u32 address)
{
	const struct reg *reg = reg_at(address);
	u32 value = read_reg(address, reg);

	if (gpu.write_only & reg->kind)
		value = 0;
	if (gpu.dead)
		value = U32_MAX;
	end_access(false, address, value);
	return value;
}

void fake_write(u32 address, u32 value)
{
	const struct reg *reg = reg_at(address);

	shim_require(reg->kind, "a write to register %#x", address);
	shim_require(reg->kind & (FAKE_INDEX | FAKE_RESULTS) || gpu.index == GRBM_INDEX_BROADCAST,
		     "a write to register %#x reaches only index %#x", address, gpu.index);

	/* The index is followed even on a dead GPU, so that the rules for it still hold. */
	if (reg->kind == FAKE_INDEX || !(gpu.dead || gpu.ignores_writes & reg->kind))
		write_reg(reg, value);
	gpu.changes += reg->kind != FAKE_INDEX;
	end_access(true, address, value);
}
