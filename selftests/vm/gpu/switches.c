// SPDX-License-Identifier: GPL-2.0
/* The switches: one for each thing that is unknown about the silicon, and for each fault. */
#include <stdio.h>
#include <string.h>

#include "gpu.h"

/* A switch takes one of a few words, or else a number up to @max. */
static const struct switch_type {
	const char *name;
	const char *words[3];
	u64 max;
	bool is_mask;
} types[NR_SWITCHES] = {
	[SW_NUMBERING] = { "numbering", { "amd", "soc24" } },
	[SW_WIDTH] = { "width", { "64", "48" } },
	[SW_SQ_OVERFLOW] = { "sq_overflow", { "wrap", "saturate" } },
	[SW_SQ_WRITE_COUNTING] = { "sq_write_counting", { "0", "1" } },
	[SW_SELECT_CLEARS] = { "select_clears", { "0", "1" } },
	[SW_STALE_READ] = { "stale_read", { "0", "1", "engine" } },
	[SW_ABSENT_GL2C] = { "absent_gl2c", { "zero", "alias" } },
	[SW_IGNORE_WRITES] = { "ignore_writes", { "0", "1" } },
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
	[SW_SELECT_DEFERRED] = { "select_deferred", { "0", "1" } },
	[SW_GL2C_WINDOW] = { "gl2c_window", { "forced", "opt_in", "always" } },
	[SW_SQ_WINDOW] = { "sq_window", { "forced", "opt_in" } },
	[SW_SHARED_INDEX] = { "shared_index", .max = ~0U },
	[SW_IGNORE_STROBE] = { "ignore_strobe", { "0", "1" } },
	[SW_NEEDS_PROFILE] = { "needs_profile", { "0", "1" } },
	[SW_GFXOFF_STUCK] = { "gfxoff_stuck", { "0", "1" } },
	[SW_GATED_BLOCKS] = { "gated_blocks", .max = LOW_BITS(NR_BLOCKS), .is_mask = true },
};

void switches_init(struct gpu *gpu)
{
	gpu->switches[SW_SQ_WRITE_COUNTING] = 1;
	gpu->switches[SW_DISCOVERY_GL2C] = gpu->chip->shape.gl2cs;
	gpu->switches[SW_GL2C_FUSED] = gpu->chip->fuses.gl2cs;
	gpu->switches[SW_ARRAYS_FUSED] = gpu->chip->fuses.arrays;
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
	static char why[64];
	int word;

	if (!words[0])
		return parse_u64(text, value) && *value <= type->max ? NULL :
		       "the value is not a number in range";

	word = find_name(words, words[2] ? 3 : 2, text);
	*value = word;
	if (words[2])
		snprintf(why, sizeof(why), "the value must be %s, %s or %s", words[0], words[1],
			 words[2]);
	else
		snprintf(why, sizeof(why), "the value must be %s or %s", words[0], words[1]);
	return word < 0 ? why : NULL;
}

static const char *check_value(const struct chip *chip, enum switch_id id, u64 value)
{
	const struct shape *shape = &chip->shape;

	if (!chip->silicon)
		return "this chip's counters are not modelled";
	if (id == SW_NUMBERING && value == NUMBERING_SOC24 && !chip->silicon->soc24_gl2c_map)
		return "only gfx12 has a soc24 numbering";
	if (id == SW_GL2C_FUSED && value >= LOW_BITS(shape->gl2cs))
		return "the mask must name some, but not all, of the chip's GL2C instances";
	if (id == SW_ARRAYS_FUSED && value >= LOW_BITS(shape->ses * shape->sas_per_se))
		return "the mask must name some, but not all, of the chip's shader arrays";
	return NULL;
}

static void apply(struct gpu *gpu, enum switch_id id, u64 value)
{
	const struct silicon *silicon = gpu->chip->silicon;

	gpu->switches[id] = value;
	switch (id) {
	case SW_NUMBERING:
		gpu->blocks[BLOCK_GL2C].map = value == NUMBERING_SOC24 ? silicon->soc24_gl2c_map :
									 silicon->map[BLOCK_GL2C];
		break;
	case SW_PRESET:
		/* Counters that are being held in reset follow at once. */
		if ((gpu->regs[CP_PERFMON_CNTL] & PERFMON_STATE_MASK) == PERFMON_STATE_RESET)
			counters_clear(gpu, value);
		break;
	case SW_PERFMON_CLOCK:
		gpu->regs[RLC_CGTT_MGCG_OVERRIDE] &= ~MGCG_PERFMON_CLOCK;
		gpu->regs[RLC_CGTT_MGCG_OVERRIDE] |= value ? MGCG_PERFMON_CLOCK : 0;
		break;
	default:
		break;
	}
}

/* Returns NULL, or why not. */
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
