/* SPDX-License-Identifier: GPL-2.0 */
/* The blocks' numbers and names, which are a user interface, and what tests know of each. */
#ifndef BLOCKS_H
#define BLOCKS_H

#include "util.h"

enum block {
	GL2C, GRBM, SQ, SQG, GL2A, GL1C, TCP, TA, SPI, TD, GL1A, UTCL1, CPC, CPF, CPG, GRBM_SE,
	GRBMH, GCEA, GCEA_SE, GCEA_CPWD, GL1XA, GL1XC, CHA, CHC, CHCG, GCR, SDMA, CB, DB, PA_SU,
	PA_SC, SX, GE1, GE2_DIST, GE2_SE, PC, PA_PH, GDS, GCMC_VM_L2, GCVML2, GCUTCL2, RLC, RPB,
	NO_SUCH_BLOCK = 63, MAX_BLOCKS, COMPUTED = 255
};

/* The first blocks, whose events the tests know by name. */
#define NR_KNOWN_BLOCKS	SPI

#define EVERY_BLOCK	(~0ULL)
/* From CB to GDS. */
#define GRAPHICS_BLOCKS	(BIT(GDS + 1) - BIT(CB))

/* Every block in caps/, even one that has no instances. */
#define for_each_block(b)	for (int b = 0; (b) < MAX_BLOCKS; (b) = next_block(b))

const char *block_name(enum block block);
enum block next_block(enum block block);
u64 stopping_blocks(void);
u64 lossless_blocks(u64 open);
char *plain_event(enum block block, int n);

#endif
