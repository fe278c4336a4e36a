/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_CONTROL_H
#define GL2_CONTROL_H

#include "counters/saved_reg.h"

struct gl2_block;

/**
 * struct gl2_control - the control register of a block that has a style
 * @reg: the register; it stays untouched in any other block
 * @stopped_at: when we last stopped an instance
 * @stopped_ns: the longest that one instance has stood still, since that was last taken
 */
struct gl2_control {
	struct gl2_saved_reg reg;
	u64 stopped_at;
	u64 stopped_ns;
};

void gl2_control_init(struct gl2_block *block);
u64 gl2_control_take_stopped(struct gl2_block *block);

/* These act on whichever instances the index names. */
void gl2_control_stop(struct gl2_block *block);
void gl2_control_show(struct gl2_block *block, unsigned int n);
void gl2_control_clear(struct gl2_block *block);
void gl2_control_run(struct gl2_block *block);

/* This leaves the index at broadcast. */
int gl2_control_run_all(struct gl2_block *block, u64 stopped_at);

#endif
