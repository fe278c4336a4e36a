// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The blocks' names and register styles, which all generations share. */
#include <linux/kernel.h>

#include "hw/block.h"

static_assert(GL2_NR_BLOCKS <= 64, "a set of blocks is a u64");

const char * const gl2_block_names[GL2_NR_BLOCKS] = {
#define GL2_BLOCK(id, number, name, ...)	[number] = name,
#include "gl2_blocks.h"
};

/* As PAL does, every write to RSLT_CNTL clears STOP_ALL_ON_SATURATE. */
const struct gl2_style gl2_cfg_style = {
	.clear = RSLT_CNTL_CLEAR_ALL,
	.run = RSLT_CNTL_ENABLE_ANY,
	.counter_field = RSLT_CNTL_COUNTER_SELECT,
	.mask = RSLT_CNTL_ENABLE_ANY | RSLT_CNTL_COUNTER_SELECT,
	.reset = RSLT_CNTL_STOP_ALL_ON_SATURATE,
	.enable = PERFCOUNTER_CFG_ENABLE,
};

const struct gl2_style gl2_rlc_style = {
	.stop = CP_PERFMON_STOP,
	.clear = CP_PERFMON_RESET,
	.run = CP_PERFMON_COUNT,
	.latch = CP_PERFMON_SAMPLE,
	.mask = RLC_PERFMON_STATE,
};
