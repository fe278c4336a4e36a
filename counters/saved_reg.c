// SPDX-License-Identifier: GPL-2.0
/*
 * Write a register, check that it keeps our value, and put its old value back.
 *
 * AMD's drivers read back hardly any register that we write.  So each is tested when it is
 * first written.  One that fails is never read again, which costs a check but no count.
 * A function that touches a register needs a usable lease.
 */
#include "counters/saved_reg.h"

/* One wrong read may only mean that the command processor moved the index. */
#define READ_TRIES	3

static void set_state(struct gl2_saved_reg *saved, enum gl2_saved_state state)
{
	saved->state = state;
}

void gl2_saved_init(struct gl2_saved_reg *saved, u32 reg, u32 mask, u32 reset)
{
	*saved = (struct gl2_saved_reg){ .reg = reg, .mask = mask, .reset = reset };
}

void gl2_saved_forget_tests(struct gl2_saved_reg *saved)
{
	saved->reads_back = GL2_UNTESTED;
}

/* What a read under a broadcast index returns is unknown, so always ask one instance. */
static u32 read_instance(struct gl2_gpu *gpu, const struct gl2_saved_reg *saved, u32 index)
{
	gl2_index_select(gpu, index);
	return gl2_read(gpu, saved->reg);
}

static bool is_ours(const struct gl2_saved_reg *saved, u32 value)
{
	return value != U32_MAX && !((value ^ saved->ours) & saved->mask);
}

static u32 read_until_ours(struct gl2_gpu *gpu, const struct gl2_saved_reg *saved, u32 index)
{
	int tries = READ_TRIES;
	u32 value;

	do {
		value = read_instance(gpu, saved, index);
	} while (!is_ours(saved, value) && --tries);
	return value;
}

/* Note what is to be put back.  Call before gl2_saved_write(). */
void gl2_saved_save(struct gl2_gpu *gpu, struct gl2_saved_reg *saved, u32 index)
{
	gl2_assert_locked(gpu);

	if (gl2_saved_is_written(saved) || saved->reads_back == GL2_NO)
		return;
	saved->found = read_instance(gpu, saved, index);
	if (saved->found == U32_MAX)
		saved->found = saved->reset;
}

void gl2_saved_write(struct gl2_gpu *gpu, struct gl2_saved_reg *saved, u32 value)
{
	gl2_write(gpu, saved->reg, value);
	saved->ours = value;
	set_state(saved, GL2_SAVED_WRITTEN);
}

/**
 * gl2_saved_landed() - check a write, and learn from the first whether that can be done
 * @gpu: the GPU
 * @saved: a register that has just been written
 * @index: of the instance to read
 * @sibling_reads_back: another register of the same kind and block is known to read back
 *
 * Return: false if the write is known to have been lost.
 */
bool gl2_saved_landed(struct gl2_gpu *gpu, struct gl2_saved_reg *saved, u32 index,
		      bool sibling_reads_back)
{
	u32 value;

	gl2_assert_locked(gpu);

	if (saved->reads_back == GL2_NO)
		return true;

	value = read_until_ours(gpu, saved, index);
	if (is_ours(saved, value)) {
		/* A register that always reads as zero would pass where we wrote zero. */
		if ((saved->ours | saved->found) & saved->mask)
			saved->reads_back = GL2_YES;
		return true;
	}

	/* A register that still shows an old value can be read, so it was the write that failed. */
	if (saved->reads_back == GL2_YES || sibling_reads_back ||
	    (value && (value == saved->found || value == saved->reset)) || !gl2_gpu_answers(gpu))
		return false;
	saved->reads_back = GL2_NO;
	return true;
}

/* A write that was lost must not later pass for another profiler's. */
void gl2_saved_doubt(struct gl2_gpu *gpu, struct gl2_saved_reg *saved)
{
	gl2_assert_locked(gpu);
	set_state(saved, GL2_SAVED_UNSURE);
}

/* Is the register as we wrote it, as far as one read under the caller's index can tell? */
bool gl2_saved_matches(struct gl2_gpu *gpu, const struct gl2_saved_reg *saved)
{
	gl2_assert_locked(gpu);

	return saved->state != GL2_SAVED_WRITTEN || saved->reads_back == GL2_NO ||
	       is_ours(saved, gl2_read(gpu, saved->reg));
}

/* A block that we have stopped using may be clock-gated, and return zero or noise. */
static bool shows_other_value_steadily(struct gl2_gpu *gpu, const struct gl2_saved_reg *saved,
				       u32 index)
{
	u32 value = read_instance(gpu, saved, index);

	return value && value != U32_MAX && !is_ours(saved, value) &&
	       value == read_instance(gpu, saved, index);
}

/**
 * gl2_saved_verify() - check that nobody else has written a register
 * @gpu: the GPU, with the index at @index
 * @saved: the register
 * @index: of the instance to read
 * @in_use: we still use the register's block
 * @disown: a changed register is no failure, but stops being ours.  A GPU reset or another
 *	profiler has then set what is to be put back
 *
 * Return: false if the register has been changed.  One wrong read does not decide that.
 */
bool gl2_saved_verify(struct gl2_gpu *gpu, struct gl2_saved_reg *saved, u32 index, bool in_use,
		      bool disown)
{
	if (gl2_saved_matches(gpu, saved))
		return true;
	if (!in_use && !shows_other_value_steadily(gpu, saved, index)) {
		/* A zero may also be from a reset, and must not later pass for a profiler's. */
		if (disown)
			set_state(saved, GL2_SAVED_UNSURE);
		return true;
	}
	if (!disown)
		return is_ours(saved, read_until_ours(gpu, saved, index));

	set_state(saved, GL2_SAVED_UNTOUCHED);
	return true;
}

void gl2_saved_restore(struct gl2_gpu *gpu, struct gl2_saved_reg *saved)
{
	gl2_assert_locked(gpu);

	if (gl2_saved_is_written(saved))
		gl2_write(gpu, saved->reg,
			  saved->reads_back == GL2_YES ? saved->found : saved->reset);
	set_state(saved, GL2_SAVED_UNTOUCHED);
}
