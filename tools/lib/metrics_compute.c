// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The metrics of dispatch, instruction issue, the ALUs and LDS. */
#include "metrics.h"

#define MEC_FETCHES	"(cpc_mec_instr_cache_hit + cpc_mec_instr_cache_miss)"
#define LDS_BYTES	"128 * (sqc_lds_idx_active - sqc_lds_bank_conflict)"
#define L2_READ_BYTES \
	"32 * gl1c_gl2_req_read_32b + 64 * gl1c_gl2_req_read_64b + 128 * gl1c_gl2_req_read_128b"
#define L2_WRITE_BYTES	"32 * gl1c_gl2_req_write_32b + 64 * gl1c_gl2_req_write_64b"

static const struct metric busy[] = {
	{
		"gpu_busy", { "GPUBusy", "GPU_UTIL" }, "percent",
		"Clock cycles in which the graphics engine had work, compute included",
		BOTH("100 * grbm_gui_active / grbm_count"),
	}, {
		"shader_busy", {}, "percent",
		"Time, not cycles, in which the busiest shader engine had waves",
		BOTH("100 * max(sqg_busy_cycles) / seconds / clock"), ON_BOTH,
	}, {
		"wgp_busy", {}, "percent",
		"Busy time in which the mean workgroup processor had waves",
		BOTH("100 * mean(sq_busy_cycles) / grbm_gui_active"), ON_GFX11,
	}, {
		"spi_busy_share", {}, "percent",
		"Busy time in which the wave scheduler was working",
		{ "100 * grbm_spi_busy / grbm_gui_active", NULL },
	}, {
		"cs_busy", {}, "percent",
		"Busy time in which the busiest shader engine ran compute work of pipe 0",
		BOTH("100 * max(spi_csgn_busy, spi_csn_busy) / cpf_stat_busy"),
	},
	{}
};

/* SPI's counts of compute work see one pipe of each kind, which is pipe 0. */
static const struct metric dispatch[] = {
	{
		"cpf_busy", {}, "percent",
		"Cycles in which the command processor's fetcher was busy; GPUPerfAPI's GPUBusy",
		BOTH("100 * cpf_stat_busy / cpf_always_count"),
	}, {
		"cpc_busy", {}, "percent",
		"Cycles in which the command processor for compute queues was busy",
		BOTH("100 * cpc_stat_busy / cpc_always_count"), ON_GFX12,
	}, {
		"cpc_stalled", {}, "percent",
		"Cycles in which the command processor for compute queues was stalled",
		BOTH("100 * cpc_stat_stall / cpc_always_count"), ON_GFX12,
	}, {
		"mec_icache_hit_rate", {}, "percent",
		"Instruction fetches of the compute queues' firmware that hit its cache",
		{ "100 * cpc_mec_instr_cache_hit / " MEC_FETCHES,
		  NULL },
	}, {
		"cs_workgroups", {}, "workgroups",
		"Compute workgroups launched from pipe 0; other pipes are not seen",
		BOTH("spi_csgn_num_threadgroups + spi_csn_num_threadgroups"),
	}, {
		"cs_waves", {}, "waves",
		"Compute waves launched from pipe 0; sqg_waves has those of every pipe",
		BOTH("spi_csgn_wave + spi_csn_wave"),
	}, {
		"wave_dispatch_rate", {}, "waves/cycle",
		"Waves launched in each busy cycle from the compute queues of pipe 0",
		{ "spi_csn_wave / grbm_gui_active", NULL },
	},
	{}
};

/* AMD's tools take the wave size from the shader, which a count of the whole GPU cannot know. */
static const struct metric instructions[] = {
	{
		"ipc", {}, "inst/cycle",
		"Instructions issued in each cycle by a busy workgroup processor",
		BOTH("(sq_insts_all - sq_insts_internal) / sq_busy_cycles"),
	}, {
		"wave_size", {}, "lanes",
		"Mean size of the waves that issued instructions, from 32 to 64",
		BOTH("32 + 32 * sq_wave64_insts / (sq_wave32_insts + sq_wave64_insts)"), ON_BOTH,
	}, {
		"valu_per_wave", { "VALUInsts" }, "instructions",
		"Vector ALU instructions that each wave issued",
		BOTH("sq_insts_valu / sq_waves"),
	}, {
		"salu_per_wave", { "SALUInsts" }, "instructions",
		"Scalar ALU instructions that each wave issued",
		BOTH("sq_insts_salu / sq_waves"),
	}, {
		"vmem_per_wave", {}, "instructions",
		"Vector memory instructions that each wave issued to the texture path",
		BOTH("sq_insts_tex / sq_waves"), ON_BOTH,
	}, {
		"smem_per_wave", { "SFetchInsts" }, "instructions",
		"Scalar memory instructions that each wave issued",
		BOTH("sq_insts_smem / sq_waves"),
	}, {
		"lds_per_wave", {}, "instructions",
		"LDS instructions that each wave issued",
		BOTH("sq_insts_lds / sq_waves"), ON_BOTH,
	}, {
		"gds_per_wave", { "GDSInsts" }, "instructions",
		"GDS instructions that each wave issued",
		{ "sq_insts_gds / sq_waves", NULL },
	},
	{}
};

static const struct metric alu[] = {
	{
		"simd_busy", {}, "percent",
		"Busy time in which the mean SIMD ran vector ALU instructions",
		BOTH("100 * sq_inst_cycles_valu / simds / grbm_gui_active"), ON_BOTH,
	}, {
		"valu_busy", {}, "percent",
		"Vector ALU cycles of each compute unit; its two SIMDs can make 200",
		BOTH("100 * sq_inst_cycles_valu / cus / grbm_gui_active"), ON_GFX11,
	}, {
		"valu_lane_use", {}, "percent",
		"Lanes of vector ALU instructions that were active; divergence lowers it",
		BOTH("100 * sq_items_valu / sq_items_max_valu"), ON_BOTH,
	}, {
		"valu_issue_rate", {}, "Ginst/s",
		"Vector ALU instructions issued",
		BOTH("sq_insts_valu / seconds / 1e9"), ON_GFX11,
	}, {
		"valu_ops", {}, "Gop/s",
		"Vector ALU instructions, integer ones too, times their lanes",
		BOTH("wave_size * sq_insts_valu / seconds / 1e9"), ON_BOTH,
	}, {
		"valu_fp64_ops", {}, "Gop/s",
		"Double-precision instructions times their lanes",
		BOTH("wave_size * sq_insts_valu_dp / seconds / 1e9"), ON_BOTH,
	}, {
		"wmma_flops", {}, "GFLOP/s",
		"Matrix operations, if all are 16x16x16 FP16; AMD calls the factor provisional",
		{ NULL, "8192 * sq_insts_vec32_valu_wmma / seconds / 1e9" },
	},
	{}
};

/* A compute unit has 32 banks of LDS, each 4 bytes wide. */
static const struct metric lds[] = {
	{
		"lds_busy", {}, "percent",
		"Busy time in which the LDS of the mean compute unit served indexed accesses",
		BOTH("100 * sqc_lds_idx_active / cus / grbm_gui_active"), ON_GFX11,
	}, {
		"lds_bandwidth", {}, "GB/s",
		"Data moved by LDS, if each cycle without a conflict uses all 32 banks",
		BOTH(LDS_BYTES " / seconds / 1e9"),
		ON_GFX12,
	}, {
		"lds_bank_conflict", { "LDSBankConflict" }, "percent",
		"Time of indexed LDS accesses that went to bank conflicts",
		BOTH("100 * sqc_lds_bank_conflict / sqc_lds_idx_active"),
	}, {
		"lds_conflict_stall", {}, "percent",
		"Busy time that the mean SIMD lost to bank conflicts; GPUPerfAPI's measure",
		BOTH("100 * sqc_lds_bank_conflict / simds / cpf_stat_busy"),
	}, {
		"lds_latency", { "LdsLatency" }, "cycles",
		"Mean time that an LDS instruction was in flight",
		BOTH("sq_inst_level_lds / sq_insts_lds"), ON_GFX12,
	}, {
		"alu_stalled_by_lds", { "ALUStalledByLDS" }, "percent",
		"Busy time that the mean wave spent waiting to issue an LDS instruction",
		{ "400 * sq_wait_inst_lds / sq_waves / grbm_gui_active", NULL },
	},
	{}
};

static const struct metric intensity[] = {
	{
		"intensity_lds", {}, "op/byte",
		"Vector ALU operations for each byte of LDS traffic",
		BOTH("wave_size * sq_insts_valu / (" LDS_BYTES ")"), ON_BOTH,
	}, {
		"intensity_l0", {}, "op/byte",
		"Vector ALU operations for each byte asked of L0",
		BOTH("wave_size * sq_insts_valu / (64 * tcp_req)"), ON_BOTH,
	}, {
		"intensity_l1", {}, "op/byte",
		"Vector ALU operations for each byte asked of L1",
		BOTH("wave_size * sq_insts_valu / (64 * (tcp_gl1_req_read + tcp_gl1_req_write))"),
		ON_BOTH,
	}, {
		"intensity_l2", {}, "op/byte",
		"Vector ALU operations for each byte that L1 read from L2 or wrote to it",
		{ "wave_size * sq_insts_valu / (" L2_READ_BYTES " + " L2_WRITE_BYTES ")",
		  NULL }, ON_GFX11,
	},
	{}
};

const struct section compute_sections[] = {
	{ "Time with work", busy },
	{ "Dispatch", dispatch },
	{ "Instructions", instructions },
	{ "The vector ALUs", alu },
	{ "LDS", lds },
	{ "Arithmetic intensity", intensity },
	{}
};
