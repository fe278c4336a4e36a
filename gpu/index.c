// SPDX-License-Identifier: GPL-2.0
/*
 * GRBM_GFX_INDEX, which chooses the instance that a register access reaches.  amdgpu
 * expects to find the index at broadcast, so whoever narrows it restores that before
 * dropping the lock.  The GPU's firmware may use the index too, and no lock covers that.
 */
#include "gpu/gpu.h"

/* The index of a block's first instance.  This touches no register. */
u32 gl2_index_of_first(struct gl2_gpu *gpu, enum gl2_block_id id)
{
	gl2_assert_locked(gpu);
	return gl2_first_index(&gpu->harvest.topology, &gpu->chip->gen->blocks[id]);
}

void gl2_index_select(struct gl2_gpu *gpu, u32 index)
{
	gl2_write(gpu, GRBM_GFX_INDEX, index);
}

void gl2_index_broadcast(struct gl2_gpu *gpu)
{
	gl2_index_select(gpu, GRBM_INDEX_BROADCAST);
}

/* Only for an index that reads back. */
bool gl2_index_is(struct gl2_gpu *gpu, u32 index)
{
	return gl2_read(gpu, GRBM_GFX_INDEX) == index;
}

static bool echoes(struct gl2_gpu *gpu, enum gl2_block_id id)
{
	u32 index = gl2_index_of_first(gpu, id);

	gl2_index_select(gpu, index);
	return gl2_index_is(gpu, index);
}

/*
 * Learn whether the index reads back, and leave it narrowed.  On older cards it reads as
 * zero, and on gfx9 a read is a bus error, so a GPU that fails gets only two reads.
 */
void gl2_index_test(struct gl2_gpu *gpu)
{
	int tries = 2, echoed;

	gl2_assert_locked(gpu);

	if (gpu->index.reads_back != GL2_UNTESTED)
		return;

	/* These two indices differ from each other, from zero and from broadcast. */
	do {
		echoed = echoes(gpu, GL2_GL2C);
		echoed += echoes(gpu, GL2_SQG);
	} while (echoed == 1 && --tries);

	if (echoed == 2)
		gpu->index.reads_back = GL2_YES;
	else if (gl2_gpu_answers(gpu))
		gpu->index.reads_back = GL2_NO;
}

/* A read seems to have reached the wrong instance.  Returns -EAGAIN, or -EIO for a dead GPU. */
int gl2_index_note_move(struct gl2_gpu *gpu)
{
	if (!gl2_gpu_answers(gpu))
		return -EIO;
	if (gpu->index.moved != GL2_YES)
		gl2_log(gpu, GL2_LOG_INDEX);
	gpu->index.moved = GL2_YES;
	return -EAGAIN;
}

/* A read has passed its checks. */
void gl2_index_note_steady(struct gl2_gpu *gpu)
{
	gl2_assert_locked(gpu);

	if (gpu->index.moved == GL2_UNTESTED)
		gpu->index.moved = GL2_NO;
}

void gl2_index_forget_tests(struct gl2_gpu *gpu)
{
	gl2_assert_locked(gpu);

	gpu->index.reads_back = GL2_UNTESTED;
	gpu->index.moved = GL2_UNTESTED;
}
