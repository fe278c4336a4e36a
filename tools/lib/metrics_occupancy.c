// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The metrics of resident waves, and of what keeps the wave scheduler from launching more.
 * GPUPerfAPI defines the limiters for streamed samples, and here they are taken over totals.
 */
#include "metrics.h"

#define BUSIEST_PACKER	"max(spi_ps0_busy, spi_ps1_busy, spi_ps2_busy, spi_ps3_busy)"

static const struct metric waves[] = {
	{
		"occupancy", { "OccupancyPercent" }, "percent",
		"Resident waves on a busy GPU, of the 32 that each compute unit can hold",
		BOTH("100 * sq_wave_cycles / grbm_gui_active / cus / 32"),
	}, {
		"waves_per_cu", { "MeanOccupancyPerCU" }, "waves",
		"Resident waves in each compute unit of a busy GPU",
		BOTH("sq_wave_cycles / grbm_gui_active / cus"),
	}, {
		"waves_per_active_cu", { "MeanOccupancyPerActiveCU" }, "waves",
		"Resident waves in each workgroup processor while it had work",
		BOTH("sq_wave_cycles / sq_busy_cycles"),
	}, {
		"resident_waves", {}, "waves",
		"Resident waves in the whole of a busy GPU",
		{ "sq_wave_cycles / mean(sq_busy_cycles)",
		  "sqg_wave_cycles / grbm_gui_active" },
	}, {
		"wave_life", {}, "cycles",
		"Mean time that a wave was resident",
		BOTH("sqg_wave_cycles / sq_waves"), ON_GFX11,
	}, {
		"wave_dep_wait", { "WAVE_DEP_WAIT" }, "percent",
		"Time that resident waves spent waiting, for whatever reason",
		BOTH("100 * sq_wait_any / sq_wave_cycles"),
	}, {
		"wave_issue_wait", { "WAVE_ISSUE_WAIT" }, "percent",
		"Time that resident waves spent waiting to issue an instruction",
		BOTH("100 * sq_wait_inst_any / sq_wave_cycles"),
	},
	{}
};

/* GPUPerfAPI has these only for the graphics queue. */
static const struct metric compute_queue[] = {
	{
		"compute_queue_limited_by_vgpr", {}, "percent",
		"Time in which SIMDs had no vector registers for a compute queue",
		BOTH("100 * spi_ra_vgpr_simd_full_csn / max(spi_csn_busy) / simds"), ON_BOTH,
	}, {
		"compute_queue_limited_by_lds", {}, "percent",
		"Time in which compute units had no LDS for a compute queue",
		BOTH("100 * spi_ra_lds_cu_full_csn / max(spi_csn_busy) / cus"), ON_BOTH,
	}, {
		"compute_queue_limited_by_scratch", {}, "percent",
		"Time in which there was no scratch memory for a compute queue",
		BOTH("100 * spi_ra_tmp_stall_csn / max(spi_csn_busy)"), ON_BOTH,
	}, {
		"compute_queue_limited_by_barriers", {}, "percent",
		"Time in which compute units had no barrier for a compute queue",
		BOTH("100 * spi_ra_bar_cu_full_csn / max(spi_csn_busy) / cus"), ON_BOTH,
	}, {
		"compute_queue_limited_by_workgroup_limit", {}, "percent",
		"Time in which compute units had no workgroup slot for a compute queue",
		BOTH("100 * spi_ra_tglim_cu_full_csn / max(spi_csn_busy) / cus"), ON_BOTH,
	}, {
		"compute_queue_limited_by_wave_slots", {}, "percent",
		"Time in which SIMDs had no wave slot for a compute queue",
		BOTH("100 * spi_ra_wave_simd_full_csn / max(spi_csn_busy) / simds"), ON_BOTH,
	},
	{}
};

static const struct metric graphics_queue[] = {
	{
		"cs_limited_by_vgpr", {}, "percent",
		"Time in which SIMDs had no vector registers for a compute shader",
		BOTH("100 * spi_ra_vgpr_simd_full_csg / max(spi_csgn_busy) / simds"),
	}, {
		"cs_limited_by_lds", {}, "percent",
		"Time in which compute units had no LDS for a compute shader",
		BOTH("100 * spi_ra_lds_cu_full_csg / max(spi_csgn_busy) / cus"),
	}, {
		"cs_limited_by_scratch", {}, "percent",
		"Time in which there was no scratch memory for a compute shader",
		BOTH("100 * spi_ra_tmp_stall_csg / max(spi_csgn_busy)"),
	}, {
		"cs_limited_by_barriers", {}, "percent",
		"Time in which compute units had no barrier for a compute shader",
		BOTH("100 * spi_ra_bar_cu_full_csg / max(spi_csgn_busy) / cus"),
	}, {
		"cs_limited_by_workgroup_limit", {}, "percent",
		"Time in which compute units had no workgroup slot for a compute shader",
		BOTH("100 * spi_ra_tglim_cu_full_csg / max(spi_csgn_busy) / cus"),
	},
	{}
};

static const struct metric stages[] = {
	{
		"ps_limited_by_vgpr", {}, "percent",
		"Time in which SIMDs had no vector registers for a pixel shader",
		BOTH("100 * spi_ra_vgpr_simd_full_ps / " BUSIEST_PACKER " / simds"),
	}, {
		"ps_limited_by_lds", {}, "percent",
		"Time in which compute units had no LDS for a pixel shader",
		BOTH("100 * spi_ra_lds_cu_full_ps / " BUSIEST_PACKER " / cus"),
	}, {
		"ps_limited_by_scratch", {}, "percent",
		"Time in which there was no scratch memory for a pixel shader",
		BOTH("100 * spi_ra_tmp_stall_ps / " BUSIEST_PACKER),
	}, {
		"gs_limited_by_vgpr", {}, "percent",
		"Time in which SIMDs had no vector registers for a vertex or geometry shader",
		BOTH("100 * spi_ra_vgpr_simd_full_gs / max(spi_gs_busy) / simds"),
	}, {
		"gs_limited_by_lds", {}, "percent",
		"Time in which compute units had no LDS for a vertex or geometry shader",
		BOTH("100 * spi_ra_lds_cu_full_gs / max(spi_gs_busy) / cus"),
	}, {
		"gs_limited_by_scratch", {}, "percent",
		"Time in which there was no scratch memory for a vertex or geometry shader",
		BOTH("100 * spi_ra_tmp_stall_gs / max(spi_gs_busy)"),
	}, {
		"hs_limited_by_vgpr", {}, "percent",
		"Time in which SIMDs had no vector registers for a hull shader",
		BOTH("100 * spi_ra_vgpr_simd_full_hs / max(spi_hs_busy) / simds"),
	}, {
		"hs_limited_by_lds", {}, "percent",
		"Time in which compute units had no LDS for a hull shader",
		BOTH("100 * spi_ra_lds_cu_full_hs / max(spi_hs_busy) / cus"),
	}, {
		"hs_limited_by_scratch", {}, "percent",
		"Time in which there was no scratch memory for a hull shader",
		BOTH("100 * spi_ra_tmp_stall_hs / max(spi_hs_busy)"),
	}, {
		"hs_limited_by_barriers", {}, "percent",
		"Time in which compute units had no barrier for a hull shader",
		BOTH("100 * spi_ra_bar_cu_full_hs / max(spi_hs_busy) / cus"),
	},
	{}
};

const struct section occupancy_sections[] = {
	{ "Resident waves", waves },
	{ "What limits compute queues (pipe 0)", compute_queue },
	{ "What limits compute shaders on the graphics queue", graphics_queue },
	{ "What limits graphics shaders", stages },
	{}
};
