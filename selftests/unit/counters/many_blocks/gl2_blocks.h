/* SPDX-License-Identifier: GPL-2.0 */
/* This comes before the module's own list in the include path, and makes GL2_NR_BLOCKS 64. */
#include_next "gl2_blocks.h"

GL2_BLOCK(LAST, 63, "last", "last_", "the highest block that there can be")
