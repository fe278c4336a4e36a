// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The metrics, with a formula for each generation.  Where one has a name of
 * AMD's, the formula and unit are those of rocprofiler-sdk's counter_defs.yaml.
 * One is "inferred" on a generation for which AMD does not define it, or if it
 * rests on an event whose meaning is a guess.
 */
#include <strings.h>

#include "metrics.h"

#define BOTH(...)		{ [0 ... NR_GENERATIONS - 1] = __VA_ARGS__ }
#define ON_GFX12		BIT(GFX12)
#define ON_BOTH			(BIT(GFX11) | BIT(GFX12))

#define GFX11_READS	"(ea_rdreq_32b + ea_rdreq_64b + ea_rdreq_96b + ea_rdreq_128b)"
#define GFX12_READS	"(ea_rdreq_32b + ea_rdreq_64b + ea_rdreq_128b + ea_rdreq_256b)"
#define GFX12_WRITES	"(ea_wrreq_32b + ea_wrreq_64b + ea_wrreq_128b + ea_wrreq_256b)"

const struct metric metrics[] = {
	{
		"gpu_busy", { "GPUBusy", "GPU_UTIL" }, "percent",
		"Clock cycles in which the graphics engine had work, compute included",
		BOTH("100 * grbm_gui_active / grbm_count"),
	}, {
		"l2_hit_rate", { "L2CacheHit" }, "percent",
		"Requests that found their line in L2",
		BOTH("100 * hit / (hit + miss)"),
	}, {
		"channel_imbalance", {}, "ratio",
		"Requests to the busiest GL2C instance over the mean; 1 is even",
		BOTH("max(req) / mean(req)"),
	},

	/* Traffic between L2 and memory, the Infinity Cache included. */
	{
		"read_bandwidth", {}, "GB/s",
		"Uncompressed data read by L2 from memory",
		BOTH("read_bytes / seconds / 1e9"),
	}, {
		"write_bandwidth", {}, "GB/s",
		"Uncompressed data written by L2 to memory",
		BOTH("write_bytes / seconds / 1e9"), ON_GFX12,
	}, {
		"read_percent_of_peak", {}, "percent",
		"Read bandwidth as a share of --peak",
		BOTH("100 * read_bytes / seconds / 1e9 / peak"),
	}, {
		"write_percent_of_peak", {}, "percent",
		"Write bandwidth as a share of --peak",
		BOTH("100 * write_bytes / seconds / 1e9 / peak"), ON_GFX12,
	}, {
		"mem_read_bandwidth", {}, "GB/s",
		"Data read by L2 from DRAM addresses; it takes one counter, not four",
		BOTH("mem_read_bytes / seconds / 1e9"), ON_BOTH,
	}, {
		"mem_write_bandwidth", {}, "GB/s",
		"Data written by L2 to DRAM addresses; it takes one counter",
		BOTH("mem_write_bytes / seconds / 1e9"), ON_BOTH,
	}, {
		"mem_read_percent_of_peak", {}, "percent",
		"Bandwidth of reads from DRAM addresses as a share of --peak",
		BOTH("100 * mem_read_bytes / seconds / 1e9 / peak"), ON_BOTH,
	}, {
		"mem_write_percent_of_peak", {}, "percent",
		"Bandwidth of writes to DRAM addresses as a share of --peak",
		BOTH("100 * mem_write_bytes / seconds / 1e9 / peak"), ON_BOTH,
	}, {
		"fetch_size", { "FETCH_SIZE" }, "KiB",
		"Uncompressed data read by L2 from memory",
		BOTH("read_bytes / 1024"),
	}, {
		"write_size", { "WRITE_SIZE" }, "KiB",
		"Uncompressed data written by L2 to memory",
		BOTH("write_bytes / 1024"), ON_GFX12,
	},

	/* The size mix, as shares of the uncompressed requests. */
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

	/* Occupancy */
	{
		"occupancy", { "OccupancyPercent" }, "percent",
		"Resident waves on a busy GPU, of the 32 that each compute unit can hold",
		BOTH("100 * sq_wave_cycles / grbm_gui_active / cus / 32"), ON_GFX12,
	}, {
		"waves_per_cu", { "MeanOccupancyPerCU" }, "waves",
		"Resident waves in each compute unit of a busy GPU",
		BOTH("sq_wave_cycles / grbm_gui_active / cus"), ON_GFX12,
	}, {
		"waves_per_active_cu", { "MeanOccupancyPerActiveCU" }, "waves",
		"Resident waves in each workgroup processor while it had work",
		BOTH("sq_wave_cycles / sq_busy_cycles"), ON_GFX12,
	},

	/* The instruction mix */
	{
		"valu_per_wave", { "VALUInsts" }, "instructions",
		"Vector ALU instructions that each wave issued",
		BOTH("sq_insts_valu / sq_waves"), ON_GFX12,
	}, {
		"salu_per_wave", { "SALUInsts" }, "instructions",
		"Scalar ALU instructions that each wave issued",
		BOTH("sq_insts_salu / sq_waves"), ON_GFX12,
	}, {
		"vmem_per_wave", {}, "instructions",
		"Vector memory instructions that each wave issued to the texture path",
		BOTH("sq_insts_tex / sq_waves"), ON_BOTH,
	}, {
		"smem_per_wave", { "SFetchInsts" }, "instructions",
		"Scalar memory instructions that each wave issued",
		BOTH("sq_insts_smem / sq_waves"), ON_GFX12,
	}, {
		"lds_per_wave", {}, "instructions",
		"LDS instructions that each wave issued",
		BOTH("sq_insts_lds / sq_waves"), ON_BOTH,
	}, {
		"gds_per_wave", { "GDSInsts" }, "instructions",
		"GDS instructions that each wave issued",
		{ "sq_insts_gds / sq_waves", NULL },
	},

	/* Stalls */
	{
		"wave_dep_wait", { "WAVE_DEP_WAIT" }, "percent",
		"Time that resident waves spent waiting, for whatever reason",
		BOTH("100 * sq_wait_any / sq_wave_cycles"),
	}, {
		"wave_issue_wait", { "WAVE_ISSUE_WAIT" }, "percent",
		"Time that resident waves spent waiting to issue an instruction",
		BOTH("100 * sq_wait_inst_any / sq_wave_cycles"),
	}, {
		"write_stall", { "WriteUnitStalled" }, "percent",
		"Busy time in which the worst GL2C instance could not write to memory",
		{ "100 * max(mc_wrreq_stall) / grbm_gui_active",
		  "100 * max(ea_wrreq_stall) / grbm_gui_active" }, ON_GFX12,
	}, {
		"mem_unit_busy", { "MemUnitBusy" }, "percent",
		"Busy time in which the busiest texture addresser was working",
		BOTH("100 * max(ta_busy) / grbm_gui_active"), ON_GFX12,
	}, {
		"lds_bank_conflict", { "LDSBankConflict" }, "percent",
		"Time of indexed LDS accesses that went to bank conflicts",
		BOTH("100 * sqc_lds_bank_conflict / sqc_lds_idx_active"),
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

/* By our name or one of AMD's, in any letter case. */
const struct metric *metric_find(const char *name)
{
	for (const struct metric *m = metrics; m->name; m++) {
		if (!strcasecmp(m->name, name))
			return m;
		for (int i = 0; i < ARRAY_SIZE(m->amd_names); i++)
			if (m->amd_names[i] && !strcasecmp(m->amd_names[i], name))
				return m;
	}
	return NULL;
}
