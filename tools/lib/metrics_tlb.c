// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The metrics of address translation.  rocprofiler-compute has those of UTCL1 for gfx1250 only.
 * The L2 TLB's events have no published names, so it has no hit rate.
 */
#include "metrics.h"

static const struct metric utcl0[] = {
	{
		"utcl0_hit_rate", {}, "percent",
		"Translations that L1's own TLB had",
		BOTH("100 * gl1c_utcl0_translation_hit / gl1c_utcl0_request"), ON_BOTH,
	},
	{}
};

static const struct metric utcl1[] = {
	{
		"utcl1_hit_rate", {}, "percent",
		"Translations that the L1 TLB had",
		BOTH("100 * utcl1_hits / utcl1_reqs"), ON_BOTH,
	}, {
		"utcl1_miss_rate", {}, "percent",
		"Translations that the L1 TLB lacked",
		BOTH("100 * utcl1_misses / utcl1_reqs"), ON_BOTH,
	}, {
		"utcl1_miss_latency", {}, "cycles",
		"Mean time that a request to the L2 TLB was in flight",
		BOTH("utcl1_utcl2_reqs_outstanding_accum / utcl1_utcl2_reqs"), ON_BOTH,
	}, {
		"utcl1_stalled_on_utcl2", {}, "percent",
		"Busy time of the L1 TLB in which the L2 TLB would take no request",
		BOTH("100 * utcl1_stall_utcl2_credits / utcl1_xlat_req_busy"), ON_BOTH,
	}, {
		"utcl1_miss_handler_full", {}, "percent",
		"Busy time of the L1 TLB in which it had no room for another miss",
		BOTH("100 * utcl1_stall_mh_full / utcl1_xlat_req_busy"), ON_BOTH,
	},
	{}
};

const struct section tlb_sections[] = {
	{ "UTCL0, L1's own TLB", utcl0 },
	{ "UTCL1, the L1 TLB", utcl1 },
	{}
};
