// SPDX-License-Identifier: GPL-2.0
/* The switches: one for each thing that is unknown about the silicon, and for each fault. */
#include <stdio.h>
#include <string.h>

#include "gpu.h"

#define MAX_WORDS	5
#define DEFAULT_MHZ	2500

/* A switch takes one of a few words, or else a number from @min to @max. */
static const struct switch_type {
	const char *name;
	const char *words[MAX_WORDS];
	u64 min, max;
	bool is_mask;
} types[NR_SWITCHES] = {
	[SW_NUMBERING] = { "numbering", { "amd", "soc24" } },
	[SW_WIDTH] = { "width", { "64", "48" } },
	[SW_SQ_OVERFLOW] = { "sq_overflow", { "wrap", "saturate" } },
	[SW_SQ_WRITE_COUNTING] = { "sq_write_counting", { "0", "1" } },
	[SW_SELECT_CLEARS] = { "select_clears", { "0", "1", "latch" } },
	[SW_STALE_READ] = { "stale_read", { "0", "1", "engine", "stalled", "stuck" } },
	[SW_ABSENT_GL2C] = { "absent_gl2c", { "zero", "alias" } },
	[SW_IGNORE_WRITES] = { "ignore_writes", { "0", "1", "enables" } },
	[SW_GATED] = { "gated", { "0", "1" } },
	[SW_ALL_ONES] = { "all_ones", { "0", "1", "everywhere" } },
	[SW_INDEX_GLITCH] = { "index_glitch", .max = ~0ULL },
	[SW_PRESET] = { "preset", .max = ~0ULL },
	[SW_DISCOVERY_GL2C] = { "discovery_gl2c", .max = ~0U },
	[SW_GL2C_FUSED] = { "gl2c_fused", .max = ~0U, .is_mask = true },
	[SW_ARRAYS_FUSED] = { "arrays_fused", .max = ~0U, .is_mask = true },
	[SW_PERFMON_CLOCK] = { "perfmon_clock", { "0", "1" } },
	[SW_BROADCAST_READ] = { "broadcast_read", { "first", "zero", "sum" } },
	[SW_SELECT_DISTURBS] = { "select_disturbs", { "0", "1" } },
	[SW_SELECT_DEFERRED] = { "select_deferred", { "0", "1", "reset" } },
	[SW_GL2C_WINDOW] = {
		"gl2c_window", {
			[WINDOW_FORCED] = "forced", [WINDOW_OPT_IN] = "opt_in",
			[WINDOW_ALWAYS] = "always",
		}
	},
	[SW_SQ_WINDOW] = {
		"sq_window", {
			[WINDOW_FORCED] = "forced", [WINDOW_OPT_IN] = "opt_in",
		}
	},
	[SW_SPI_WINDOW] = {
		"spi_window", {
			[WINDOW_FORCED] = "forced", [WINDOW_BUSY_ONLY] = "busy_only",
			[WINDOW_OPT_IN] = "opt_in",
		}
	},
	[SW_SHARED_INDEX] = { "shared_index", .max = ~0U },
	[SW_IGNORE_STROBE] = { "ignore_strobe", { "0", "1" } },
	[SW_NEEDS_PROFILE] = { "needs_profile", { "0", "1" } },
	[SW_GFXOFF_STUCK] = { "gfxoff_stuck", { "0", "1" } },
	[SW_GATED_BLOCKS] = { "gated_blocks", .max = LOW_BITS(NR_BLOCKS), .is_mask = true },
	[SW_INDEX_READBACK] = { "index_readback", { "0", "1", "broadcast" } },
	[SW_STATE_READBACK] = { "state_readback", { "0", "1" } },
	[SW_CONTROL_READBACK] = { "control_readback", { "0", "1" } },
	[SW_SELECT_READBACK] = { "select_readback", { "0", "1" } },
	[SW_HARVEST_READABLE] = { "harvest_readable", { "0", "1" } },
	[SW_UNSTABLE_SELECTS] = { "unstable_selects", .max = LOW_BITS(NR_BLOCKS), .is_mask = true },
	[SW_LATCHES] = { "latches", { "0", "1" } },
	[SW_COUNTER_ORDER] = { "counter_order", { "ascending", "any" } },
	[SW_UNGATED] = { "ungated", { "reported", "most", "cycles" } },
	[SW_CLOCK_BIT] = { "clock_bit", { "works", "safe_mode", "absent" } },
	[SW_IDLE_QUEUE] = { "idle_queue", { "0", "1" } },
	[SW_IDLE_CLOCK] = { "idle_clock", { "0", "1" } },
	[SW_RESTING_CYCLES] = { "resting_cycles", { "0", "1" } },
	[SW_BUSY_BITS] = { "busy_bits", { "0", "1", "flicker" } },
	[SW_CLOCK_MHZ] = { "clock_mhz", .min = 100, .max = 5000 },
	[SW_NONE_COUNTS] = { "none_counts", { "0", "1" } },
	[SW_MEMORY_WINDOW] = {
		"memory_window", {
			[WINDOW_FORCED] = "forced", [WINDOW_BUSY_ONLY] = "busy_only",
			[WINDOW_OPT_IN] = "opt_in", [WINDOW_ALWAYS] = "always",
		}
	},
	[SW_GRAPHICS_WINDOW] = {
		"graphics_window", {
			[WINDOW_FORCED] = "forced", [WINDOW_BUSY_ONLY] = "busy_only",
			[WINDOW_OPT_IN] = "opt_in", [WINDOW_NO_LATCH] = "no_latch",
			[WINDOW_ALWAYS] = "always",
		}
	},
	[SW_CB_STICKS] = { "cb_sticks", { "0", "1", "until_reset" } },
	[SW_COMPUTE_PIPE] = { "compute_pipe", .max = 3 },
	[SW_CFG_RUNNING_READ] = { "cfg_running_read", { "live", "torn", "frozen" } },
	[SW_CFG_COMPARE] = { "cfg_compare", .max = 0xffff },
	[SW_GCVML2_TOTALS] = { "gcvml2_totals", { "0", "1" } },
	[SW_RLC_CONTROL] = { "rlc_control", { "own", "cp" } },
	[SW_GCEA_SE_INDEX] = { "gcea_se_index", { "global", "engine" } },
	[SW_SDMA_GATING] = { "sdma_gating", { "0", "1" } },
	[SW_SDMA_ENGINES] = { "sdma_engines", .min = 1, .max = 2 },
	[SW_BACKENDS_FUSED] = { "backends_fused", .max = ~0U, .is_mask = true },
	[SW_SQ_MASK] = { "sq_mask", { "honoured", "ignored" } },
	[SW_SQG_MASK] = { "sqg_mask", { "honoured", "ignored" } },
	[SW_MASK_REACH] = { "mask_reach", .max = LOW_BITS(NR_BLOCKS), .is_mask = true },
	[SW_MASK_CYCLES] = { "mask_cycles", { "0", "1" } },
	[SW_MASK_LAG_US] = { "mask_lag_us", .max = 1000000 },
	[SW_MES_VMIDS] = { "mes_vmids", { "keep", "rotate" } },
	[SW_MES_CLEARS] = { "mes_clears", { "0", "1" } },
	[SW_VMID_SWAP] = { "vmid_swap", .max = ~0U },
	[SW_WAVE_ANSWERS] = { "wave_answers", { "mostly", "always", "never", "stalled" } },
	[SW_WAVE_SILENCE] = { "wave_silence", { "any", "pc", "ids", "all" } },
	[SW_EMPTY_SLOTS] = { "empty_slots", { "zero", "sentinel", "stale" } },
	[SW_WAVE_REFILL] = { "wave_refill", .max = ~0U },
	[SW_WAVE_PC] = { "wave_pc", { "exact", "ahead" } },
	[SW_WAVE_BITMAPS] = { "wave_bitmaps", { "valid", "issuing", "nothing" } },
	[SW_GATED_SIMD] = { "gated_simd", { "answers", "sentinel", "hangs" } },
	[SW_WORST] = { "worst", { "0", "1" } },
};

/*
 * What worst=1 sets: each switch under which counting is still possible, in the
 * position that makes counting hardest. Three are left out because each would hide
 * a driver's mistake: latches=0 hides a stale read, busy_bits=0 a false verdict on
 * a block, and clock_bit=absent a clock that was left off.
 */
static const struct setting {
	enum switch_id id;
	u64 value;
} worst[] = {
	{ SW_WIDTH, WIDTH_48 },
	{ SW_SQ_OVERFLOW, OVERFLOW_SATURATE },
	{ SW_SQ_WRITE_COUNTING, 0 },
	{ SW_SELECT_CLEARS, CLEARS_COUNT },
	{ SW_NONE_COUNTS, 1 },
	{ SW_SELECT_DISTURBS, 1 },
	{ SW_SELECT_DEFERRED, DEFERRED_TO_RESET },
	{ SW_STALE_READ, STALE_STALLED },
	{ SW_BROADCAST_READ, BROADCAST_SUM },
	{ SW_ABSENT_GL2C, ABSENT_ALIAS },
	{ SW_INDEX_READBACK, INDEX_READS_ZERO },
	{ SW_STATE_READBACK, 0 },
	{ SW_CONTROL_READBACK, 0 },
	{ SW_SELECT_READBACK, 0 },
	{ SW_HARVEST_READABLE, 0 },
	{ SW_COUNTER_ORDER, ORDER_ASCENDING },
	{ SW_UNGATED, UNGATED_MOST },
	{ SW_IDLE_QUEUE, 1 },
	{ SW_IDLE_CLOCK, 0 },
	{ SW_RESTING_CYCLES, 0 },
	{ SW_BUSY_BITS, BUSY_FLICKERS },
	{ SW_CLOCK_MHZ, 3500 },
	{ SW_CB_STICKS, STICKS_FOR_GOOD },
	{ SW_CFG_RUNNING_READ, RUNNING_TORN },
	{ SW_CFG_COMPARE, 0xa5a5 },
	{ SW_SDMA_GATING, 1 },
	{ SW_MASK_REACH, LOW_BITS(NR_BLOCKS) },
	{ SW_MASK_CYCLES, 1 },
};

static bool is_gfx12(const struct chip *chip)
{
	return chip->silicon && chip->silicon->is_gfx12;
}

static u64 default_value(const struct chip *chip, enum switch_id id)
{
	switch (id) {
	case SW_DISCOVERY_GL2C:
		return chip->shape.gl2cs;
	case SW_GL2C_FUSED:
		return chip->fuses.gl2cs;
	case SW_ARRAYS_FUSED:
		return chip->fuses.arrays;
	case SW_BACKENDS_FUSED:
		return chip->fuses.backends;
	case SW_SDMA_ENGINES:
		return chip->shape.sdmas;
	/* PAL works around this on Navi3x and the first Phoenix, which are GC 11.0.0 to 11.0.3. */
	case SW_CB_STICKS:
		return chip->gc_version[0] == 11 && !chip->gc_version[1] &&
		       chip->gc_version[2] <= 3;
	/* PAL writes RLC_PERFMON_CNTL on gfx11, and never on gfx12. */
	case SW_RLC_CONTROL:
		return is_gfx12(chip) ? RLC_BY_CP : RLC_BY_OWN_CONTROL;
	case SW_CLOCK_MHZ:
		return DEFAULT_MHZ;
	/* The index reads as zero on gfx10 cards, and as non-zero on Navi48. */
	case SW_INDEX_READBACK:
		return is_gfx12(chip) ? INDEX_READS_BACK : INDEX_READS_ZERO;
	case SW_SQ_WRITE_COUNTING:
	case SW_STATE_READBACK:
	case SW_CONTROL_READBACK:
	case SW_SELECT_READBACK:
	case SW_HARVEST_READABLE:
	case SW_LATCHES:
	case SW_IDLE_CLOCK:
	case SW_RESTING_CYCLES:
	case SW_BUSY_BITS:
	case SW_GCVML2_TOTALS:
		return 1;
	default:
		return 0;
	}
}

void switches_init(struct gpu *gpu)
{
	for (int id = 0; id < NR_SWITCHES; id++)
		gpu->switches[id] = default_value(gpu->chip, id);
}

static int find_switch(const char *name)
{
	for (int id = 0; id < NR_SWITCHES; id++)
		if (!strcmp(types[id].name, name))
			return id;
	return -1;
}

static const char *parse_value(const struct switch_type *type, const char *text, u64 *value)
{
	const char *const *words = type->words;
	static char why[80];
	int last = MAX_WORDS - 1, word;

	if (!words[0])
		return parse_u64(text, value) && *value >= type->min && *value <= type->max ?
		       NULL : "the value is not a number in range";

	while (!words[last])
		last--;
	word = find_name(words, MAX_WORDS, text);
	*value = word;
	for (int i = 0, used = 0; i <= last; i++)
		if (words[i])
			used += snprintf(why + used, sizeof(why) - used, "%s%s",
					 !i ? "the value must be " : i < last ? ", " : " or ",
					 words[i]);
	return word < 0 ? why : NULL;
}

static const char *check_value(const struct chip *chip, enum switch_id id, u64 value)
{
	const struct shape *shape = &chip->shape;

	if (!chip->silicon)
		return "this chip's counters are not modelled";
	if (id == SW_NUMBERING && value == NUMBERING_SOC24 && !chip->silicon->soc24_gl2c_map)
		return "only gfx12 has a soc24 numbering";
	if (id == SW_STALE_READ && value >= STALE_STALLED && !is_gfx12(chip))
		return "only gfx12 stalls the strobe";
	if (id == SW_GL2C_FUSED && value >= LOW_BITS(shape->gl2cs))
		return "the mask must name some, but not all, of the chip's GL2C instances";
	if (id == SW_ARRAYS_FUSED && value >= LOW_BITS(shape->ses * shape->sas_per_se))
		return "the mask must name some, but not all, of the chip's shader arrays";
	if (id == SW_BACKENDS_FUSED &&
	    value >= LOW_BITS(shape->ses * shape->sas_per_se * shape->backends_per_sa))
		return "the mask must name some, but not all, of the chip's render backends";
	if (id == SW_SDMA_ENGINES && value > shape->sdmas)
		return "the chip has fewer SDMA engines";
	if (id == SW_GCEA_SE_INDEX && value != GCEA_SE_GLOBAL && !is_gfx12(chip))
		return "only gfx12 has GCEA_SE";
	return NULL;
}

static void apply(struct gpu *gpu, enum switch_id id, u64 value)
{
	const struct silicon *silicon = gpu->chip->silicon;

	gpu->switches[id] = value;
	switch (id) {
	case SW_NUMBERING:
		topology_number(&gpu->blocks[BLOCK_GL2C],
				value == NUMBERING_SOC24 ? silicon->soc24_gl2c_map :
							   silicon_map(silicon, BLOCK_GL2C));
		break;
	case SW_GCEA_SE_INDEX:
		if (silicon->is_gfx12)
			topology_place(gpu, &gpu->blocks[BLOCK_GCEA_SE]);
		break;
	case SW_CB_STICKS:
		gpu->cb_stuck = false;
		break;
	case SW_GATED_SIMD:
		gpu->waves.hung = false;
		break;
	case SW_PRESET:
		counters_hold_reset(gpu);
		break;
	case SW_PERFMON_CLOCK:
		gpu->regs[RLC_CGTT_MGCG_OVERRIDE] &= ~MGCG_PERFMON_CLOCK;
		gpu->regs[RLC_CGTT_MGCG_OVERRIDE] |= value ? MGCG_PERFMON_CLOCK : 0;
		break;
	case SW_CLOCK_BIT:
		if (value == CLOCK_BIT_ABSENT)
			gpu->regs[RLC_CGTT_MGCG_OVERRIDE] &= ~MGCG_PERFMON_CLOCK;
		break;
	case SW_WORST:
		for (const struct setting *s = worst; s < worst + ARRAY_SIZE(worst); s++)
			gpu->switches[s->id] = value ? s->value : default_value(gpu->chip, s->id);
		if (value && !is_gfx12(gpu->chip))
			gpu->switches[SW_STALE_READ] = STALE_PER_ENGINE;
		break;
	default:
		break;
	}
}

/* Returns NULL, or the reason for refusing the value. */
const char *switch_set(struct gpu *gpu, const char *name, const char *text)
{
	int id = find_switch(name);
	const char *why;
	u64 value;

	if (id < 0)
		return "unknown switch";
	why = parse_value(&types[id], text, &value) ?: check_value(gpu->chip, id, value);
	if (why)
		return why;

	counters_settle(gpu);
	load_settle_idle(gpu);
	apply(gpu, id, value);
	counters_rebase(gpu);
	return NULL;
}

bool switch_get(const struct gpu *gpu, const char *name, char *text, size_t size)
{
	int id = find_switch(name);
	u64 value;

	if (id < 0)
		return false;
	value = gpu->switches[id];
	if (id == SW_PERFMON_CLOCK)
		value = !!(gpu->regs[RLC_CGTT_MGCG_OVERRIDE] & MGCG_PERFMON_CLOCK);

	if (types[id].words[0])
		snprintf(text, size, "%s", types[id].words[value]);
	else
		snprintf(text, size, types[id].is_mask ? "0x%llx" : "%llu", value);
	return true;
}
