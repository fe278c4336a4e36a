// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The metrics of the memory path, from the shaders outwards. */
#include "metrics.h"

#define SCALAR_LOADS	"(sqc_dcache_hits + sqc_dcache_misses + sqc_dcache_misses_duplicate)"
#define ICACHE_FETCHES	"(sqc_icache_hits + sqc_icache_misses + sqc_icache_misses_duplicate)"
#define L1_READ_BYTES \
	"32 * gl1c_gl2_req_read_32b + 64 * gl1c_gl2_req_read_64b + 128 * gl1c_gl2_req_read_128b"
#define GFX11_L2_BYTES \
	"(32 * read_32_req + 64 * read_64_req + 96 * compressed_read_96_req + 128 * read_128_req)"
#define GFX12_L2_BYTES \
	"(32 * read_32_req + 64 * read_64_req + 128 * read_128_req + 256 * read_256_req)"

/* AMD takes each request to L0 and L1 for 64 bytes. */
static const struct metric l0[] = {
	{
		"l0_hit_rate", { "L0CacheHit" }, "percent",
		"Requests that found their line in L0",
		BOTH("100 * (1 - tcp_req_miss / tcp_req)"),
	}, {
		"l0_bandwidth", {}, "GB/s",
		"Data asked of L0 by the shaders, at 64 B for each request",
		BOTH("64 * tcp_req / seconds / 1e9"), ON_GFX12,
	}, {
		"mem_unit_busy", { "MemUnitBusy" }, "percent",
		"Busy time in which the busiest texture addresser was working",
		BOTH("100 * max(ta_busy) / grbm_gui_active"),
	}, {
		"mem_unit_stalled", {}, "percent",
		"Busy time in which the worst L0 held up its texture addresser",
		BOTH("100 * max(tcp_ta_req_stall) / cpf_stat_busy"),
	},
	{}
};

static const struct metric scalar[] = {
	{
		"scalar_cache_hit_rate", {}, "percent",
		"Scalar loads that found their line in the scalar cache",
		BOTH("100 * sqc_dcache_hits / " SCALAR_LOADS),
	}, {
		"scalar_cache_fill_bandwidth", {}, "GB/s",
		"Data that the scalar caches fetched",
		BOTH("128 * sqc_tc_data_read_req / seconds / 1e9"), ON_GFX12,
	}, {
		"icache_hit_rate", {}, "percent",
		"Instruction fetches that found their line in the instruction cache",
		BOTH("100 * sqc_icache_hits / " ICACHE_FETCHES),
	}, {
		"icache_fill_bandwidth", {}, "GB/s",
		"Instructions that the instruction caches fetched",
		BOTH("128 * sqc_tc_inst_req / seconds / 1e9"), ON_GFX12,
	},
	{}
};

/* gfx12's L1 is a buffer, and no source gives it a hit rate. */
static const struct metric l1[] = {
	{
		"l1_hit_rate", {}, "percent",
		"Requests that found their line in L1",
		{ "100 * (1 - gl1c_req_miss / gl1c_req)", NULL },
	}, {
		"l1_bandwidth", {}, "GB/s",
		"Data asked of L1 by L0, at 64 B for each read or write",
		BOTH("64 * (tcp_gl1_req_read + tcp_gl1_req_write) / seconds / 1e9"), ON_GFX12,
	}, {
		"l1_to_l2_read_bandwidth", {}, "GB/s",
		"Data that L1 read from L2",
		{ "(" L1_READ_BYTES ") / seconds / 1e9",
		  "(" L1_READ_BYTES " + 256 * gl1c_gl2_req_read_256b) / seconds / 1e9" },
		ON_GFX12,
	},
	{}
};

static const struct metric l2[] = {
	{
		"l2_hit_rate", { "L2CacheHit" }, "percent",
		"Requests that found their line in L2",
		BOTH("100 * hit / (hit + miss)"),
	}, {
		"l2_read_bandwidth", {}, "GB/s",
		"Data read from L2 by all its clients",
		{ GFX11_L2_BYTES " / seconds / 1e9",
		  GFX12_L2_BYTES " / seconds / 1e9" }, ON_GFX12,
	}, {
		"channel_imbalance", {}, "ratio",
		"Requests to the busiest GL2C instance over the mean; 1 is even",
		BOTH("max(req) / mean(req)"),
	},
	{}
};

/* Traffic between L2 and memory, the Infinity Cache included. */
static const struct metric beyond_l2[] = {
	{
		"read_bandwidth", {}, "GB/s",
		"Uncompressed data read by L2 from memory",
		BOTH("read_bytes / seconds / 1e9"),
	}, {
		"read_percent_of_peak", {}, "percent",
		"Read bandwidth as a share of the peak",
		BOTH("100 * read_bytes / seconds / 1e9 / peak"),
	}, {
		"write_bandwidth", {}, "GB/s",
		"Uncompressed data written by L2 to memory",
		BOTH("write_bytes / seconds / 1e9"), ON_GFX12,
	}, {
		"write_percent_of_peak", {}, "percent",
		"Write bandwidth as a share of the peak",
		BOTH("100 * write_bytes / seconds / 1e9 / peak"), ON_GFX12,
	}, {
		"write_stall", { "WriteUnitStalled" }, "percent",
		"Busy time in which the worst GL2C instance could not write to memory",
		{ "100 * max(mc_wrreq_stall) / grbm_gui_active",
		  "100 * max(ea_wrreq_stall) / grbm_gui_active" },
	},
	{}
};

/* GCEA counts in units of 32 bytes.  It cannot tell which of them the Infinity Cache served. */
static const struct metric fabric[] = {
	{
		"vram_or_mall_read_bytes", {}, "bytes",
		"Data read over the fabric from VRAM or the Infinity Cache",
		{ "32 * gcea_rdram_size_req",
		  "32 * (gcea_se_sarb_dram_rd_size_req + gcea_cpwd_sarb_dram_rd_size_req)" },
		ON_GFX12,
	}, {
		"vram_or_mall_write_bytes", {}, "bytes",
		"Data written over the fabric to VRAM or the Infinity Cache",
		{ "32 * gcea_wdram_size_req",
		  "32 * (gcea_se_sarb_dram_wr_size_req + gcea_cpwd_sarb_dram_wr_size_req)" },
		ON_GFX12,
	}, {
		"vram_or_mall_bytes", {}, "bytes",
		"Data moved either way between the core and VRAM or the Infinity Cache",
		{ "32 * gcea_sarb_dram_size_req",
		  "vram_or_mall_read_bytes + vram_or_mall_write_bytes" }, ON_GFX12,
	}, {
		"vram_or_mall_bandwidth", {}, "GB/s",
		"Traffic either way between the core and VRAM or the Infinity Cache",
		BOTH("vram_or_mall_bytes / seconds / 1e9"), ON_GFX12,
	}, {
		"pcie_bytes", {}, "bytes",
		"Data that the core moved either way over PCIe",
		{ "32 * gcea_sarb_io_size_req",
		  "32 * (gcea_se_sarb_io_rd_size_req + gcea_se_sarb_io_wr_size_req)" },
	}, {
		"fabric_read_latency", {}, "cycles",
		"Mean time that a read of VRAM or the Infinity Cache was in flight",
		{ NULL, "gcea_se_sarb_outstanding_dram_rd / gcea_se_dram_rd_cmd_pop" }, ON_GFX12,
	}, {
		"ea_busy", {}, "percent",
		"Cycles in which the mean port to the fabric was busy",
		{ "100 * gcea_sarb_busy / gcea_always_count", NULL },
	}, {
		"ea_stalled", {}, "percent",
		"Cycles in which the fabric held up the mean port",
		{ "100 * gcea_sarb_stalled / gcea_always_count", NULL },
	}, {
		"ea_starving", {}, "percent",
		"Cycles in which the mean port to the fabric had nothing to send",
		{ "100 * gcea_sarb_starving / gcea_always_count", NULL },
	},
	{}
};

const struct section memory_sections[] = {
	{ "L0, the vector cache", l0 },
	{ "Beside L0: the scalar and instruction caches", scalar },
	{ "L1, in each shader array", l1 },
	{ "L2", l2 },
	{ "From L2 to the fabric", beyond_l2 },
	{ "The fabric: VRAM or the Infinity Cache, and PCIe", fabric },
	{}
};
