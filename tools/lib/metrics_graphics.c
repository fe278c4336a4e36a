// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The metrics of the graphics pipeline, in its order.  All are those of GPUPerfAPI. */
#include "metrics.h"

#define GFX12_QUADS \
	"(pa_sc_qz0_quad_count + pa_sc_qz1_quad_count + pa_sc_qz2_quad_count + pa_sc_qz3_quad_count)"
#define CULLED_UNSEEN	"pa_su_papc_clpr_cull_prim + pa_su_papc_su_zero_area_cull_prim"
#define CULLED_BY_FACE \
	"pa_su_papc_su_back_face_cull_prim + pa_su_papc_su_front_face_cull_prim + pa_su_papc_su_polymode_face_cull"
#define EARLY_Z_CULLED	"(pa_sc_p0_hiz_quad_count - pa_sc_earlyz_quad_count)"
#define BUSIEST_PACKER	"max(spi_ps0_busy, spi_ps1_busy, spi_ps2_busy, spi_ps3_busy)"
#define WORST_STALL \
	"max(sx_db0_pixel_stall, sx_db1_pixel_stall, sx_db2_pixel_stall, sx_db3_pixel_stall)"

static const struct metric geometry[] = {
	{
		"vertices_in", {}, "vertices",
		"Vertices given to the vertex or geometry shader",
		BOTH("ge2_se_spi_esvert_valid"),
	}, {
		"vs_gs_busy", {}, "percent",
		"Busy time in which the busiest shader engine ran vertex or geometry shaders",
		BOTH("100 * max(spi_gs_busy) / cpf_stat_busy"),
	}, {
		"hs_busy", {}, "percent",
		"Busy time in which the busiest shader engine ran hull shaders",
		BOTH("100 * max(spi_hs_busy) / cpf_stat_busy"),
	}, {
		"tessellator_busy", {}, "percent",
		"Busy time in which the tessellator was working",
		BOTH("100 * ge2_dist_wd_te11_busy / cpf_stat_busy"),
	},
	{}
};

static const struct metric primitives[] = {
	{
		"primitives_in", {}, "primitives",
		"Primitives that reached the clipper",
		BOTH("pa_su_clpr_input_prim"),
	}, {
		"primitives_culled", {}, "primitives",
		"Primitives dropped as outside the view, without area or facing away",
		BOTH(CULLED_UNSEEN " + " CULLED_BY_FACE),
	}, {
		"primitives_clipped", {}, "primitives",
		"Primitives cut at the edge of the view or at a clip plane",
		{ "pa_su_papc_clpr_vvucp_clip_prim",
		  "pa_su_pab_papc_clpr_vvucp_clip_prim" },
	}, {
		"pa_stalled_on_rasterizer", {}, "percent",
		"Busy time in which the rasterizer held up the worst triangle setup",
		{ "100 * max(pa_su_papc_su_stalled_sc) / cpf_stat_busy", NULL },
	},
	{}
};

static const struct metric depth[] = {
	{
		"hiz_tiles_accepted", {}, "percent",
		"Tiles that passed the hierarchical depth test",
		{ "100 * (1 - db_sc_tile_culled / db_sc_db_tile_tiles)", NULL },
	}, {
		"hiz_quads_culled", {}, "percent",
		"Rasterized quads that the hierarchical depth test dropped",
		{ "100 * (1 - pa_sc_p0_hiz_quad_count / pa_sc_qz0_quad_count)",
		  "100 * (1 - pa_sc_p0_hiz_quad_count / " GFX12_QUADS ")" },
	}, {
		"early_z_quads_culled", {}, "percent",
		"Rasterized quads that the early depth test dropped",
		{ "100 * " EARLY_Z_CULLED " / pa_sc_qz0_quad_count",
		  "100 * " EARLY_Z_CULLED " / " GFX12_QUADS },
	}, {
		"quads_shaded", {}, "percent",
		"Rasterized quads that went on to the pixel shader",
		{ "100 * pa_sc_earlyz_quad_count / pa_sc_qz0_quad_count",
		  "100 * pa_sc_earlyz_quad_count / " GFX12_QUADS },
	}, {
		"depth_test_busy", {}, "percent",
		"Busy time in which the busiest depth block was testing",
		BOTH("100 * max(db_op_pipe_busy) / cpf_stat_busy"),
	}, {
		"depth_read_bytes", {}, "bytes",
		"Depth and stencil data read",
		{ "256 * db_tile_rd_sends + 32 * db_quad_rd_32byte_reqs", NULL },
	}, {
		"depth_write_bytes", {}, "bytes",
		"Depth and stencil data written",
		{ "32 * (db_tile_wr_sends + db_quad_wr_sends)", NULL },
	},
	{}
};

static const struct metric pixels[] = {
	{
		"ps_busy", {}, "percent",
		"Busy time in which the busiest packer had pixel shaders running",
		BOTH("100 * " BUSIEST_PACKER " / cpf_stat_busy"),
	}, {
		"trilinear_share", {}, "percent",
		"Texture samples that were filtered between two mipmap levels",
		BOTH("100 * ta_mip_2_cycle_quads / (ta_mip_1_cycle_quads + ta_mip_2_cycle_quads)"),
	}, {
		"pixels_out", {}, "pixels",
		"Pixels that pixel shaders exported",
		BOTH("sx_db0_pixels + sx_db1_pixels + sx_db2_pixels + sx_db3_pixels"),
	}, {
		"pixel_export_stalled", {}, "percent",
		"Busy time in which the worst depth block held up exported pixels",
		BOTH("100 * " WORST_STALL " / cpf_stat_busy"),
	},
	{}
};

static const struct metric colour[] = {
	{
		"depth_stalled_on_colour", {}, "percent",
		"Busy time in which colour output held up the worst depth block",
		BOTH("100 * max(db_cb_export_stalls) / cpf_stat_busy"),
	}, {
		"colour_read_bytes", {}, "bytes",
		"Data read from render targets",
		{ NULL, "32 * cb_cc_crw_glx_req_read_request" },
	}, {
		"colour_write_bytes", {}, "bytes",
		"Data written to render targets",
		{ NULL, "32 * cb_cc_crw_glx_req_write_request" },
	},
	{}
};

const struct section graphics_sections[] = {
	{ "Geometry", geometry },
	{ "Clipping and culling", primitives },
	{ "Depth and stencil tests", depth },
	{ "Pixel shaders", pixels },
	{ "Colour output", colour },
	{}
};
