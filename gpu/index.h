/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_INDEX_H
#define GL2_INDEX_H

#include "binding/binding.h"

struct gl2_gpu;

/**
 * struct gl2_index - what is known of GRBM_GFX_INDEX on this GPU
 * @reads_back: whether a read returns what was written
 * @moved: whether the index has changed under us, although we had amdgpu's mutex
 */
struct gl2_index {
	enum gl2_answer reads_back;
	enum gl2_answer moved;
};

u32 gl2_index_of_first(struct gl2_gpu *gpu, enum gl2_block_id id);
void gl2_index_select(struct gl2_gpu *gpu, u32 index);
void gl2_index_broadcast(struct gl2_gpu *gpu);
bool gl2_index_is(struct gl2_gpu *gpu, u32 index);
void gl2_index_test(struct gl2_gpu *gpu);
int gl2_index_note_move(struct gl2_gpu *gpu);
void gl2_index_note_steady(struct gl2_gpu *gpu);
void gl2_index_forget_tests(struct gl2_gpu *gpu);

#endif
