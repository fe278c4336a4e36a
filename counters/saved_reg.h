/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_SAVED_REG_H
#define GL2_SAVED_REG_H

#include "gpu/gpu.h"

enum gl2_saved_state {
	GL2_SAVED_UNTOUCHED,	/* the register holds somebody else's value */
	GL2_SAVED_WRITTEN,	/* the register should hold our value */
	GL2_SAVED_UNSURE,	/* our value may be lost, so what is there proves nothing */
};

/**
 * struct gl2_saved_reg - a register that we write on every instance, and must put back
 * @reg: which register
 * @mask: the bits that are compared with what we wrote; others may be read-only
 * @reset: the value after a GPU reset, which is put back if @found cannot be read
 * @found: the value before we wrote the register
 * @ours: what we last wrote
 * @state: whether @ours is in the register
 * @reads_back: whether a read returns what was written
 */
struct gl2_saved_reg {
	u32 reg;
	u32 mask;
	u32 reset;
	u32 found;
	u32 ours;
	enum gl2_saved_state state;
	enum gl2_answer reads_back;
};

void gl2_saved_init(struct gl2_saved_reg *saved, u32 reg, u32 mask, u32 reset);
void gl2_saved_forget_tests(struct gl2_saved_reg *saved);

/* With the index at broadcast. */
void gl2_saved_write(struct gl2_gpu *gpu, struct gl2_saved_reg *saved, u32 value);
void gl2_saved_restore(struct gl2_gpu *gpu, struct gl2_saved_reg *saved);

/* These read the instance at @index, and leave it to the caller to restore broadcast. */
void gl2_saved_save(struct gl2_gpu *gpu, struct gl2_saved_reg *saved, u32 index);
bool gl2_saved_landed(struct gl2_gpu *gpu, struct gl2_saved_reg *saved, u32 index,
		      bool sibling_reads_back);
void gl2_saved_doubt(struct gl2_gpu *gpu, struct gl2_saved_reg *saved);

/* With the index on an instance of the register's block. */
bool gl2_saved_matches(struct gl2_gpu *gpu, const struct gl2_saved_reg *saved);
bool gl2_saved_verify(struct gl2_gpu *gpu, struct gl2_saved_reg *saved, u32 index, bool in_use,
		      bool disown);

static inline bool gl2_saved_is_written(const struct gl2_saved_reg *saved)
{
	return saved->state != GL2_SAVED_UNTOUCHED;
}

#endif
