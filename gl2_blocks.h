/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The counter blocks of every generation.
 *
 * GL2_BLOCK(id, number, name, prefix, description)
 *
 * id           GL2_<id> in enum gl2_block_id, and the block's name in the event lists
 * number       the block field of an event's config, and the block's bit in the mask of
 *              lost_ns.  Numbers are a user interface: they follow on, and stay below 64
 * name         in caps/
 * prefix       of the names of the block's events
 * description  for the event reference and the command
 *
 * This list is included once for each use, with GL2_BLOCK() defined by the includer,
 * so it has no guard.  hw/gfx11.c and hw/gfx12.c give each block's registers.
 */

GL2_BLOCK(GL2C, 0, "gl2c", "", "the L2 cache")
GL2_BLOCK(GRBM, 1, "grbm", "grbm_", "busy signals of the graphics engine")
GL2_BLOCK(SQ, 2, "sq", "sq_", "the shader cores")
GL2_BLOCK(SQG, 3, "sqg", "sqg_", "wave launches")
GL2_BLOCK(GL2A, 4, "gl2a", "gl2a_", "the L2 arbiters")
GL2_BLOCK(GL1C, 5, "gl1c", "gl1c_", "the level between L0 and L2")
GL2_BLOCK(TCP, 6, "tcp", "tcp_", "the L0 vector cache")
GL2_BLOCK(TA, 7, "ta", "ta_", "texture addressing")
GL2_BLOCK(SPI, 8, "spi", "spi_", "the wave scheduler")
GL2_BLOCK(TD, 9, "td", "td_", "texture data and ray intersection")
GL2_BLOCK(GL1A, 10, "gl1a", "gl1a_", "the arbiters in front of GL1C")
GL2_BLOCK(UTCL1, 11, "utcl1", "utcl1_", "the L1 TLB")
GL2_BLOCK(CPC, 12, "cpc", "cpc_", "the command processor for compute queues")
GL2_BLOCK(CPF, 13, "cpf", "cpf_", "the command processor's fetcher")
GL2_BLOCK(CPG, 14, "cpg", "cpg_", "the command processor for graphics queues")
GL2_BLOCK(GRBM_SE, 15, "grbm_se", "grbm_se_", "busy signals of each shader engine")
GL2_BLOCK(GRBMH, 16, "grbmh", "grbmh_", "busy signals of each shader engine")
GL2_BLOCK(GCEA, 17, "gcea", "gcea_", "the ports to the fabric")
GL2_BLOCK(GCEA_SE, 18, "gcea_se", "gcea_se_", "L2's ports to the fabric")
GL2_BLOCK(GCEA_CPWD, 19, "gcea_cpwd", "gcea_cpwd_", "the central hub's port to the fabric")
GL2_BLOCK(GL1XA, 20, "gl1xa", "gl1xa_", "the arbiters in front of GL1XC")
GL2_BLOCK(GL1XC, 21, "gl1xc", "gl1xc_", "the path from fixed-function graphics to L2")
GL2_BLOCK(CHA, 22, "cha", "cha_", "the central hub's arbiter")
GL2_BLOCK(CHC, 23, "chc", "chc_", "the central hub's channels")
GL2_BLOCK(CHCG, 24, "chcg", "chcg_", "a further channel of the central hub")
GL2_BLOCK(GCR, 25, "gcr", "gcr_", "cache flushes and invalidations")
GL2_BLOCK(SDMA, 26, "sdma", "sdma_", "the copy engines")
GL2_BLOCK(CB, 27, "cb", "cb_", "colour output")
GL2_BLOCK(DB, 28, "db", "db_", "depth and stencil tests")
GL2_BLOCK(PA_SU, 29, "pa_su", "pa_su_", "clipping, culling and triangle setup")
GL2_BLOCK(PA_SC, 30, "pa_sc", "pa_sc_", "the rasterizer")
GL2_BLOCK(SX, 31, "sx", "sx_", "shader exports")
GL2_BLOCK(GE1, 32, "ge1", "ge1_", "the geometry engine's front end")
GL2_BLOCK(GE2_DIST, 33, "ge2_dist", "ge2_dist_", "the geometry engine's distributor")
GL2_BLOCK(GE2_SE, 34, "ge2_se", "ge2_se_", "the geometry engine in each shader engine")
GL2_BLOCK(PC, 35, "pc", "pc_", "the parameter cache")
GL2_BLOCK(PA_PH, 36, "pa_ph", "pa_ph_", "the primitive hub")
GL2_BLOCK(GDS, 37, "gds", "gds_", "the global data share")
GL2_BLOCK(GCMC_VM_L2, 38, "gcmc_vm_l2", "gcmc_vm_l2_", "the L2 TLB and its page walker")
GL2_BLOCK(GCVML2, 39, "gcvml2", "gcvml2_", "the L2 TLB's other counters")
GL2_BLOCK(GCUTCL2, 40, "gcutcl2", "gcutcl2_", "requests to the L2 TLB")
GL2_BLOCK(RLC, 41, "rlc", "rlc_", "the graphics core's power controller")
GL2_BLOCK(RPB, 42, "rpb", "rpb_", "the path to the host, in ATHUB")
