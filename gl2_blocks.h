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
