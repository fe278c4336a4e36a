// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The metrics of ray tracing, as GPUPerfAPI has them.  They leave out gfx12's BVH8 nodes. */
#include "metrics.h"

static const struct metric intersections[] = {
	{
		"ray_box_tests", {}, "tests",
		"Tests of a ray against a BVH4 box node",
		BOTH("td_ray_tracing_bvh4_fp16_box_node + td_ray_tracing_bvh4_fp32_box_node"),
	}, {
		"ray_triangle_tests", {}, "tests",
		"Tests of a ray against a BVH4 triangle node",
		BOTH("td_ray_tracing_bvh4_tri_node"),
	}, {
		"ray_instructions", {}, "instructions",
		"BVH4 intersection instructions; on gfx12, those of the busiest compute unit",
		{ "td_total_num_ray_tracing_bvh4_instr",
		  "max(td_total_num_ray_tracing_bvh4_instr)" },
	},
	{}
};

const struct section raytracing_sections[] = {
	{ "Intersection tests of BVH4 nodes", intersections },
	{}
};
