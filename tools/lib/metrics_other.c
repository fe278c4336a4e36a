// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The metrics that are in no group. */
#include "metrics.h"

#define GFX11_READS	"(ea_rdreq_32b + ea_rdreq_64b + ea_rdreq_96b + ea_rdreq_128b)"
#define GFX12_READS	"(ea_rdreq_32b + ea_rdreq_64b + ea_rdreq_128b + ea_rdreq_256b)"
#define GFX12_WRITES	"(ea_wrreq_32b + ea_wrreq_64b + ea_wrreq_128b + ea_wrreq_256b)"

/* On gfx12, AMD's FETCH_SIZE of some releases leaves out the 256 B reads, which are nearly all. */
static const struct metric traffic[] = {
	{
		"read_bandwidth_while_busy", {}, "GB/s",
		"The read bandwidth over the time in which shaders ran",
		BOTH("read_bytes / (max(sqg_busy_cycles) / clock) / 1e9"), ON_BOTH,
	}, {
		"write_bandwidth_while_busy", {}, "GB/s",
		"The write bandwidth over the time in which shaders ran",
		BOTH("write_bytes / (max(sqg_busy_cycles) / clock) / 1e9"), ON_BOTH,
	}, {
		"read_percent_of_peak_while_busy", {}, "percent",
		"The read bandwidth while shaders ran, as a share of the peak",
		BOTH("100 * read_bandwidth_while_busy / peak"), ON_BOTH,
	}, {
		"write_percent_of_peak_while_busy", {}, "percent",
		"The write bandwidth while shaders ran, as a share of the peak",
		BOTH("100 * write_bandwidth_while_busy / peak"), ON_BOTH,
	}, {
		"mem_read_bandwidth", {}, "GB/s",
		"Data read by L2 from local memory; it takes one counter, not four",
		BOTH("mem_read_bytes / seconds / 1e9"), ON_BOTH,
	}, {
		"mem_write_bandwidth", {}, "GB/s",
		"Data written by L2 to local memory; it takes one counter",
		BOTH("mem_write_bytes / seconds / 1e9"), ON_BOTH,
	}, {
		"mem_read_percent_of_peak", {}, "percent",
		"Bandwidth of reads from local memory as a share of the peak",
		BOTH("100 * mem_read_bytes / seconds / 1e9 / peak"), ON_BOTH,
	}, {
		"mem_write_percent_of_peak", {}, "percent",
		"Bandwidth of writes to local memory as a share of the peak",
		BOTH("100 * mem_write_bytes / seconds / 1e9 / peak"), ON_BOTH,
	}, {
		"fetch_size", { "FETCH_SIZE", "FetchSize" }, "KiB",
		"Uncompressed data read by L2 from memory",
		BOTH("read_bytes / 1024"),
	}, {
		"write_size", { "WRITE_SIZE" }, "KiB",
		"Uncompressed data written by L2 to memory",
		BOTH("write_bytes / 1024"), ON_GFX12,
	},
	{}
};

/* The size mix, as shares of the uncompressed requests. */
static const struct metric sizes[] = {
	{
		"read_32b_share", {}, "percent", "Reads from memory that were of 32 B",
		{ "100 * ea_rdreq_32b / " GFX11_READS, "100 * ea_rdreq_32b / " GFX12_READS },
	}, {
		"read_64b_share", {}, "percent", "Reads from memory that were of 64 B",
		{ "100 * ea_rdreq_64b / " GFX11_READS, "100 * ea_rdreq_64b / " GFX12_READS },
	}, {
		"read_96b_share", {}, "percent", "Reads from memory that were of 96 B",
		{ "100 * ea_rdreq_96b / " GFX11_READS, NULL },
	}, {
		"read_128b_share", {}, "percent", "Reads from memory that were of 128 B",
		{ "100 * ea_rdreq_128b / " GFX11_READS, "100 * ea_rdreq_128b / " GFX12_READS },
	}, {
		"read_256b_share", {}, "percent", "Reads from memory that were of 256 B",
		{ NULL, "100 * ea_rdreq_256b / " GFX12_READS },
	}, {
		"write_32b_share", {}, "percent", "Writes to memory that were of 32 B",
		{ "100 * (ea_wrreq - ea_wrreq_64b) / ea_wrreq",
		  "100 * ea_wrreq_32b / " GFX12_WRITES },
	}, {
		"write_64b_share", {}, "percent", "Writes to memory that were of 64 B",
		{ "100 * ea_wrreq_64b / ea_wrreq", "100 * ea_wrreq_64b / " GFX12_WRITES },
	}, {
		"write_128b_share", {}, "percent", "Writes to memory that were of 128 B",
		{ NULL, "100 * ea_wrreq_128b / " GFX12_WRITES },
	}, {
		"write_256b_share", {}, "percent", "Writes to memory that were of 256 B",
		{ NULL, "100 * ea_wrreq_256b / " GFX12_WRITES },
	},
	{}
};

static const struct metric variants[] = {
	{
		"valu_busy_per_wgp", { "VALUBusy", "ValuPipeIssueUtil" }, "percent",
		"Vector ALU cycles of each workgroup processor; its four SIMDs can make 400",
		BOTH("100 * sq_inst_cycles_valu / wgps / grbm_gui_active"), ON_GFX11,
	}, {
		"lds_busy_per_wgp", { "LdsUtil" }, "percent",
		"Indexed LDS cycles of each workgroup processor; twice lds_busy",
		BOTH("100 * sqc_lds_idx_active / wgps / grbm_gui_active"), ON_GFX11,
	}, {
		"shader_engine_busy", { "WGPUtilization" }, "percent",
		"Cycles in which the mean shader engine had waves",
		BOTH("100 * sqg_busy_cycles / sqg_cycles"), ON_GFX12,
	}, {
		"texture_unit_busy", {}, "percent",
		"As mem_unit_busy, but over the fetcher's busy time, as GPUPerfAPI has it",
		BOTH("100 * max(ta_busy) / cpf_stat_busy"),
	}, {
		ACCUM_PREV_METRIC, { "SQ_ACCUM_PREV" }, "",
		"The sum of the SQ level event that was named last, or else of resident waves",
		BOTH("sq_level_waves"), ON_BOTH,
	},
	{}
};

static const struct metric constants[] = {
	{
		"cu_count", { "CU_NUM" }, "CUs",
		"Compute units that are not fused off",
		BOTH("cus"),
	}, {
		"simd_count", { "SIMD_NUM" }, "SIMDs",
		"SIMDs, of which each compute unit has two",
		BOTH("simds"),
	}, {
		"shader_engine_count", { "SE_NUM" }, "engines",
		"Shader engines that are not fused off",
		BOTH("ses"),
	}, {
		"native_wave_size", { "MAX_WAVE_SIZE" }, "lanes",
		"The wave size that amdgpu reports to ROCm; a shader can also use 64",
		BOTH("32"),
	},
	{}
};

const struct section other_sections[] = {
	{ "More measures of the traffic from L2 to the fabric", traffic },
	{ "The sizes of requests from L2 to the fabric", sizes },
	{ "AMD's other measures of how busy a unit is", variants },
	{ "Constants of the chip", constants },
	{}
};
