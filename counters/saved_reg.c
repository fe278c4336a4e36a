// SPDX-License-Identifier: GPL-2.0
/*
 * No driver of AMD's reads back the registers that we write, and on older cards
 * GRBM_GFX_INDEX reads as zero.  So each is tested when it is first written.  One
 * that fails is never read again, and that costs a check but no count.
 *
 * Every function here needs a usable lease, and the caller restores the index.
 */
#include "counters/internal.h"

/* One wrong read may only mean that the command processor moved the index. */
#define READ_TRIES	3

/* amdgpu reads GRBM_STATUS too.  It is all ones only if the device is dead. */
bool gl2_gpu_answers(struct gl2_counters *c)
{
	return gl2_read(c->lease.dev, GRBM_STATUS) != U32_MAX;
}

static bool index_echoes(struct gl2_counters *c, enum gl2_block_id id)
{
	gl2_write(c->lease.dev, GRBM_GFX_INDEX, c->bank[id].first_index);
	return gl2_read(c->lease.dev, GRBM_GFX_INDEX) == c->bank[id].first_index;
}

/* On gfx9 a read of the index is a bus error, so a GPU that fails gets only two. */
void gl2_test_index(struct gl2_counters *c)
{
	int tries = 2, echoes;

	if (c->answer[GL2_INDEX_READS_BACK] != GL2_UNTESTED)
		return;

	/* These two indices differ from each other, from zero and from broadcast. */
	do {
		echoes = index_echoes(c, GL2_GL2C);
		echoes += index_echoes(c, GL2_SQG);
	} while (echoes == 1 && --tries);

	if (echoes == 2)
		c->answer[GL2_INDEX_READS_BACK] = GL2_YES;
	else if (gl2_gpu_answers(c))
		c->answer[GL2_INDEX_READS_BACK] = GL2_NO;
}

/* A read has reached the wrong instance, unless the GPU is dead.  Returns what to do next. */
enum gl2_status gl2_index_moved(struct gl2_counters *c)
{
	if (!gl2_gpu_answers(c))
		return GL2_UNRESPONSIVE;
	if (c->answer[GL2_INDEX_MOVED] != GL2_YES)
		gl2_notice(c, GL2_NOTICE_INDEX);
	c->answer[GL2_INDEX_MOVED] = GL2_YES;
	return GL2_AGAIN;
}

/* What a read under a broadcast index returns is unknown, so ask the block's first instance. */
static u32 read_first_instance(struct gl2_counters *c, const struct gl2_shadow *shadow)
{
	gl2_write(c->lease.dev, GRBM_GFX_INDEX, *shadow->index);
	return gl2_read(c->lease.dev, shadow->reg);
}

static bool is_ours(const struct gl2_shadow *shadow, u32 value)
{
	return value != U32_MAX && !((value ^ shadow->ours) & shadow->mask);
}

static u32 read_until_ours(struct gl2_counters *c, const struct gl2_shadow *shadow)
{
	int tries = READ_TRIES;
	u32 value;

	do {
		value = read_first_instance(c, shadow);
	} while (!is_ours(shadow, value) && --tries);
	return value;
}

/* Note what is to be put back.  Call before gl2_shadow_write(). */
void gl2_shadow_save(struct gl2_counters *c, struct gl2_shadow *shadow)
{
	if (shadow->written || shadow->reads_back == GL2_NO)
		return;
	shadow->found = read_first_instance(c, shadow);
	if (shadow->found == U32_MAX)
		shadow->found = shadow->reset;
}

/* The index must be at broadcast. */
void gl2_shadow_write(struct gl2_counters *c, struct gl2_shadow *shadow, u32 value)
{
	gl2_write(c->lease.dev, shadow->reg, value);
	shadow->ours = value;
	shadow->written = true;
	shadow->unsure = false;
}

/**
 * gl2_shadow_landed() - check a write, and learn from the first whether that can be done
 * @c: the GPU
 * @shadow: a register that has just been written
 * @sibling_reads_back: another register of its kind, in its block, is known to read back
 *
 * Return: false if the write is known to have been lost.
 */
bool gl2_shadow_landed(struct gl2_counters *c, struct gl2_shadow *shadow, bool sibling_reads_back)
{
	u32 value;

	if (shadow->reads_back == GL2_NO)
		return true;

	value = read_until_ours(c, shadow);
	if (is_ours(shadow, value)) {
		/* A register that always reads as zero would pass where we wrote zero. */
		if ((shadow->ours | shadow->found) & shadow->mask)
			shadow->reads_back = GL2_YES;
		return true;
	}

	/* A register that still shows an old value can be read, so it was the write that failed. */
	if (shadow->reads_back == GL2_YES || sibling_reads_back ||
	    (value && (value == shadow->found || value == shadow->reset)) || !gl2_gpu_answers(c))
		return false;
	shadow->reads_back = GL2_NO;
	return true;
}

static bool can_check(const struct gl2_shadow *shadow)
{
	return shadow->written && !shadow->unsure && shadow->reads_back != GL2_NO;
}

/* Is it as we wrote it, as far as one read under the caller's index can tell? */
bool gl2_shadow_matches(struct gl2_counters *c, const struct gl2_shadow *shadow)
{
	return !can_check(shadow) || is_ours(shadow, gl2_read(c->lease.dev, shadow->reg));
}

/* The same for the block's first instance, where one wrong read does not decide. */
bool gl2_shadow_intact(struct gl2_counters *c, const struct gl2_shadow *shadow)
{
	return !can_check(shadow) || is_ours(shadow, read_until_ours(c, shadow));
}

/*
 * Has somebody else written it?  This is for a block that we have stopped using.  Such
 * a block may be clock-gated and return zero or noise, so only a steady select counts.
 */
bool gl2_shadow_overwritten(struct gl2_counters *c, const struct gl2_shadow *shadow)
{
	u32 value;

	if (gl2_shadow_matches(c, shadow))
		return false;
	value = read_first_instance(c, shadow);
	return value && value != U32_MAX && !is_ours(shadow, value) &&
	       value == read_first_instance(c, shadow);
}

/* The index must be at broadcast. */
void gl2_shadow_restore(struct gl2_counters *c, struct gl2_shadow *shadow)
{
	if (shadow->written)
		gl2_write(c->lease.dev, shadow->reg,
			  shadow->reads_back == GL2_YES ? shadow->found : shadow->reset);
	shadow->written = false;
}
