// SPDX-License-Identifier: GPL-2.0
/* The registers of a fake GPU. */
#include "fake/clients.h"
#include "fake/masks.h"
#include "fake/registers.h"
#include "fake/waves.h"

#define COMPARE_VALUE	0xabcd0000
#define ENABLES_WRITTEN	GENMASK(GL2_NR_ENABLES - 1, 0)

struct instance {
	u32 index;
	bool present;
	u64 value[GL2_MAX_COUNTERS];
	u64 latch[GL2_MAX_COUNTERS];
	u32 control;
};

/**
 * struct block - one block's counters
 * @desc: the block
 * @positions: how many of @instance the die has
 * @instance: by position
 * @counting: for each select register, the select in force, which may be an older one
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
	u8 set;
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
static u64 touched;

#define for_each_block(id)		for (unsigned int id = 0; id < GL2_NR_BLOCKS; id++)
#define for_each_counter(n, block)	for (unsigned int n = 0; n < (block)->desc->counters; n++)
#define for_each_instance(in, block)					\
	for (__auto_type in = (block)->instance;			\
	     (in) < (block)->instance + (block)->positions; (in)++)

/* Where instances have registers of their own, a block has a set of them for each position. */
static unsigned int nr_sets(const struct block *block)
{
	return block->desc->select_stride ? block->positions : 1;
}

#define for_each_set(set, block)	for (unsigned int set = 0; set < nr_sets(block); set++)

/* The place in a block's selects of the register that a counter of an instance follows. */
static unsigned int slot(const struct block *block, unsigned int position, unsigned int n)
{
	return block->desc->select_stride ? position * block->desc->counters + n : n;
}

#define for_each_slot(s, block) \
	for (unsigned int s = 0; s < nr_sets(block) * (block)->desc->counters; s++)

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

	for_each_set(set, block) {
		for_each_counter(n, block) {
			struct reg reg = { FAKE_SELECTS, id, n, false, set };

			*reg_at(gl2_select_reg(desc, n, set)) = reg;
			reg.kind = FAKE_RESULTS;
			*reg_at(gl2_low_reg(desc, n, set)) = reg;
			reg.high = true;
			if (desc->high != GL2_HIGH_NONE)
				*reg_at(gl2_high_reg(desc, n, set)) = reg;
		}
	}
	if (desc->style)
		*reg_at(gl2_block_reg(desc, desc->control)) = (struct reg){ FAKE_CONTROLS, id };
}

/* A busy GPU with no faults, on a die so small that tests are quick. */
void fake_build(const struct gl2_chip *chip, u32 fused)
{
	const u32 harvest[GL2_MAX_HARVEST_REGS] = { fused };
	struct gl2_topology topology = {
		.engines = 2, .arrays = 2, .wgps = 2, .gl2cs = 8, .gl2as = 2,
		.backends = 2, .live_backends = 0xfb, .sdmas = 2, .has_athub = true,
		.live_wgps = { { 3, 3 }, { 3, 1 } },
	};

	gpu = (struct fake_gpu){ .chip = chip, .die = topology, .fused = fused, .busy = true,
				 .access_ns = 500, .reselect = GL2_RESELECT_RUNNING };
	if (fused != U32_MAX)
		gl2_apply_harvest(&topology, chip->gen->harvest, harvest);

	touched = 0;
	waves = (struct fake_waves){ .topology = topology };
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
		if (!blocks[id].desc->style && !(gpu.never_latched & BIT_ULL(id)))
			for_each_instance(in, &blocks[id])
				memcpy(in->latch, in->value, sizeof(in->latch));
}

static void reset_counters(void)
{
	for_each_block(id)
		if (!blocks[id].desc->style)
			fake_set_counters(id, 0);
	latch_counters();
	enables_written = 0;
}

static u32 enable_bit(const struct gl2_block_desc *desc)
{
	return desc->style == &gl2_cfg_style ? PERFCOUNTER_CFG_ENABLE : 0;
}

/* The select that a register names, or all ones for a counter that is disabled. */
static u16 select_in(enum gl2_block_id id, u32 value)
{
	const struct gl2_block_desc *desc = blocks[id].desc;

	return enable_bit(desc) & ~value ? desc->select_mask : value & desc->select_mask;
}

static void set_select(enum gl2_block_id id, unsigned int s, u32 value)
{
	gpu.settings.selects[id][s] = value;
	blocks[id].counting[s] = select_in(id, value);
}

static bool is_running(const struct block *block, const struct instance *in)
{
	if (block->desc->style == &gl2_cfg_style)
		return in->control & RSLT_CNTL_ENABLE_ANY;
	return (in->control & RLC_PERFMON_STATE) == CP_PERFMON_COUNT;
}

/* A block that has a control register takes up new selects only when it is cleared. */
static void set_control(enum gl2_block_id id, struct instance *in, u32 value)
{
	struct block *block = &blocks[id];
	bool cfg = block->desc->style == &gl2_cfg_style;

	in->control = value;
	if (cfg ? value & RSLT_CNTL_CLEAR_ALL : value == CP_PERFMON_RESET) {
		memset(in->value, 0, sizeof(in->value));
		for_each_slot(s, block)
			set_select(id, s, gpu.settings.selects[id][s]);
	}
	if (cfg || value & CP_PERFMON_SAMPLE)
		memcpy(in->latch, in->value, sizeof(in->latch));
}

static void set_controls(enum gl2_block_id id, u32 value)
{
	gpu.settings.controls[id] = value;
	for_each_instance(in, &blocks[id])
		set_control(id, in, value);
}

bool fake_is_running(enum gl2_block_id id)
{
	for_each_instance(in, &blocks[id])
		if (in->present && !is_running(&blocks[id], in))
			return false;
	return true;
}

/* As after a GPU reset, or a suspend. */
void fake_lose_state(void)
{
	gpu.settings = (struct fake_settings){};
	gpu.index = GRBM_INDEX_BROADCAST;
	for (unsigned int i = 0; i < GL2_NR_ENABLES; i++)
		gpu.settings.enables[i] = enables[i].reset;
	for_each_block(id) {
		const struct gl2_block_desc *desc = blocks[id].desc;

		for_each_slot(s, &blocks[id])
			set_select(id, s, desc->select_reset[s % desc->counters]);
		fake_set_counters(id, 0);
		if (desc->style)
			set_controls(id, desc->style->reset);
	}
	reset_counters();
}

void fake_start_profiler(u16 select)
{
	reset_counters();
	for_each_block(id) {
		const struct gl2_block_desc *desc = blocks[id].desc;

		for_each_slot(s, &blocks[id])
			set_select(id, s, select | enable_bit(desc));
		fake_set_counters(id, 0);
		if (desc->style)
			set_controls(id, desc->style->run);
	}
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
static bool has_hole_below(enum gl2_block_id id, unsigned int position, unsigned int n)
{
	const u32 *selects = &gpu.settings.selects[id][slot(&blocks[id], position, 0)];

	while (n--)
		if (select_in(id, selects[n]) == blocks[id].desc->select_mask)
			return true;
	return false;
}

static bool window_lets_through(enum gl2_block_id id, u16 select)
{
	/* GCR's clock reference counts requests, not busy cycles. */
	return !(gpu.closed & BIT_ULL(id)) ||
	       (gpu.busy_counts && select == blocks[id].desc->clock_ref && id != GL2_GCR &&
		(select || blocks[id].desc->busy_bit));
}

static void count_on(enum gl2_block_id id, unsigned int position, unsigned int n, u64 ns)
{
	struct block *block = &blocks[id];
	const struct gl2_block_desc *desc = block->desc;
	const u16 *counting = &block->counting[slot(block, position, 0)];
	bool saturates = (desc->saturates || desc->style) && !gpu.wraps;
	u64 *value = &block->instance[position].value[n], top = GENMASK_ULL(desc->bits - 1, 0);
	u16 select = counting[n];

	if (n && desc->accum_prev && select == desc->accum_prev) {
		select = counting[n - 1];
		ns *= FAKE_LEVEL_FACTOR;
	}
	ns *= scale_now(id, select);
	if (!ns || has_hole_below(id, position, n) || !window_lets_through(id, select) ||
	    !fake_mask_passes(id, select, position))
		return;

	*value += ns * base_rate(select, position);
	*value = saturates ? min(*value, top) : *value & top;
}

/* Let the counters run for so long.  To save time, only blocks that have been touched do. */
void fake_count(u64 ns)
{
	bool enabled = enables_written == ENABLES_WRITTEN;

	if (!gpu.settings.clock_on)
		return;
	for (unsigned int i = 0; i < GL2_NR_ENABLES; i++)
		enabled &= !!(gpu.settings.enables[i] & enables[i].needed);

	for (u64 left = touched & ~gpu.gated; left; left &= left - 1) {
		enum gl2_block_id id = __builtin_ctzll(left);
		struct block *block = &blocks[id];

		if (!block->desc->style &&
		    (gpu.settings.state != CP_PERFMON_COUNT || !(enabled || id == GL2_GRBM)))
			continue;
		for_each_instance(in, block)
			if (!block->desc->style || is_running(block, in))
				for_each_counter(n, block)
					count_on(id, in - block->instance, n, ns);
	}
}

/* The instance that a read reaches.  Once firmware has moved the index, that is the first. */
static struct instance *indexed_instance(const struct reg *reg)
{
	struct block *block = &blocks[reg->block];

	if (block->desc->select_stride) {
		shim_require(block->instance[reg->set].present, "a fused-off instance's register");
		return &block->instance[reg->set];
	}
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
	struct block *block = &blocks[reg->block];
	struct instance *in;

	if (gpu.always_moves_index || (gpu.moves_index_in && !--gpu.moves_index_in)) {
		gpu.index = GRBM_INDEX_BROADCAST;
		index_was_moved = true;
	}
	if (index_was_moved && gpu.broadcast_reads_zero)
		return 0;
	in = indexed_instance(reg);
	shim_require(!block->desc->style || !is_running(block, in) || index_was_moved ||
		     gpu.dead || gpu.ignores_writes & FAKE_CONTROLS,
		     "block %u is read while it runs", reg->block);

	if (block->desc->style == &gl2_cfg_style) {
		u64 value = in->latch[in->control & RSLT_CNTL_COUNTER_SELECT];

		return reg->high ? value >> 32 | COMPARE_VALUE : value;
	}
	return (gpu.no_latch ? in->value : in->latch)[reg->n] >> (reg->high ? 32 : 0);
}

static u32 read_status(u32 address)
{
	const struct gl2_generation *gen = gpu.chip->gen;
	u32 status = 0, work = 0, resting = 0;

	if (address > IH_VMID_LUT(0) && address < IH_VMID_LUT(GL2_VMIDS))
		return clients.pasid[GL2_REG_OFFSET(address)];
	for (unsigned int i = 0; i < gen->nr_harvest_regs; i++)
		if (address == gen->harvest_regs[i])
			return i ? 0 : gpu.fused;

	shim_require(address == GRBM_STATUS || address == GRBM_STATUS2 || address == GRBM_STATUS3,
		     "a read of unknown register %#x", address);
	if (!gpu.busy)
		return 0;
	for_each_block(id) {
		const struct gl2_block_desc *desc = blocks[id].desc;

		if (desc->busy_reg == address && has_work(id))
			status |= desc->busy_bit;
		else if (desc->busy_reg == address)
			resting |= desc->busy_bit;
		if (has_work(id))
			work |= address == GRBM_STATUS ? desc->work.status :
				address == GRBM_STATUS2 ? desc->work.status2 : desc->work.status3;
	}
	/* A bit that is a resting block's own busy bit is not set for the work of others. */
	return status | (work & ~resting);
}

static u32 *select_reg(const struct reg *reg)
{
	return &gpu.settings.selects[reg->block][slot(&blocks[reg->block], reg->set, reg->n)];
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
		indexed_instance(reg);
		return index_was_moved ? 0 : *select_reg(reg);
	case FAKE_CONTROLS:
		return indexed_instance(reg)->control;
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
		if (touched & BIT_ULL(id) && !blocks[id].desc->style)
			for_each_slot(s, &blocks[id])
				set_select(id, s, gpu.settings.selects[id][s]);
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

static void write_select(const struct reg *reg, u32 value)
{
	unsigned int id = reg->block, n = reg->n;
	struct block *block = &blocks[id];
	u32 mask = block->desc->select_mask, state = gpu.settings.state;

	if (block->desc->select_stride)
		indexed_instance(reg);
	for_each_instance(in, block)
		shim_require(!block->desc->style || !is_running(block, in) || gpu.ignores_writes,
			     "block %u gets a select while it runs", id);

	*select_reg(reg) = value;
	touched |= BIT_ULL(id);
	follow_selects();
	for_each_instance(in, block)
		if (gpu.select_clears &&
		    slot(block, in - block->instance, 0) == slot(block, reg->set, 0))
			in->value[n] = 0;

	/* Putting back what was found, with the counters in reset, may leave any pattern. */
	shim_require(state == CP_PERFMON_RESET || select_in(id, value) == mask ||
		     !has_hole_below(id, reg->set, n),
		     "counter %u of block %u is enabled above a disabled one", n, id);
}

static void write_result(const struct reg *reg, u32 value)
{
	struct block *block = &blocks[reg->block];

	shim_require(block->desc->saturates && !reg->high && !value, "a write to a counter");
	if (gpu.index != GRBM_INDEX_BROADCAST)
		indexed_instance(reg)->value[reg->n] = 0;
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
		fake_mask_changes(reg->n, value);
		gpu.settings.enables[reg->n] = value;
		enables_written |= BIT(reg->n);
		break;
	case FAKE_SELECTS:
		write_select(reg, value);
		break;
	case FAKE_CONTROLS:
		if (gpu.index == GRBM_INDEX_BROADCAST)
			set_controls(reg->block, value);
		else
			set_control(reg->block, indexed_instance(reg), value);
		break;
	case FAKE_RESULTS:
		write_result(reg, value);
	}
}

static void end_access(bool write, u32 address, u32 value)
{
	const struct reg *reg = reg_at(address);

	gpu.accesses++;
	if (reg->kind & (FAKE_SELECTS | FAKE_RESULTS | FAKE_CONTROLS)) {
		gpu.block_accesses[reg->block]++;
		touched |= BIT_ULL(reg->block);
	}
	if (gpu.on_access)
		gpu.on_access(write, address, value);
	shim_spend(gpu.access_ns);
}

u32 fake_read(u32 address)
{
	const struct reg *reg = reg_at(address);
	u32 value = address == SQ_IND_DATA ? fake_read_wave() : read_reg(address, reg);

	if (gpu.write_only & reg->kind ||
	    (reg->block == GL2_GCEA_SE && gpu.unreached_ports &&
	     gpu.unreached_ports & BIT(gpu.index & GRBM_INDEX_INSTANCE)))
		value = 0;
	if (gpu.dead)
		value = U32_MAX;
	end_access(false, address, value);
	return value;
}

void fake_write(u32 address, u32 value)
{
	const struct reg *reg = reg_at(address);

	if (address == SQ_IND_INDEX) {
		waves.selected = value;
		end_access(true, address, value);
		return;
	}
	shim_require(reg->kind, "a write to register %#x", address);
	shim_require(reg->kind & (FAKE_INDEX | FAKE_RESULTS | FAKE_CONTROLS) ||
		     gpu.index == GRBM_INDEX_BROADCAST,
		     "a write to register %#x reaches only index %#x", address, gpu.index);

	/* The index is followed even on a dead GPU, so that the rules for it still hold. */
	if (reg->kind == FAKE_INDEX || !(gpu.dead || gpu.ignores_writes & reg->kind))
		write_reg(reg, value);
	gpu.changes += reg->kind != FAKE_INDEX;
	end_access(true, address, value);
}
