// SPDX-License-Identifier: GPL-2.0
/*
 * The registers that we set up, as a whole: take them over, check that they are still ours,
 * and put them back.  Each function needs a usable lease, and leaves the index at broadcast.
 */
#include "counters/setup.h"

/* The accesses to blocks in one piece.  With those to the enables, they stay under 100. */
#define PIECE_ACCESSES	72

/* Take from a set of created @blocks as many as can be verified in one hold of the lock. */
u64 gl2_setup_next_piece(struct gl2_counters *c, u64 *blocks)
{
	int room = PIECE_ACCESSES;
	struct gl2_block *block;
	u64 piece = 0;

	gl2_for_each_block(block, c, *blocks) {
		/* The selects, the index, and perhaps a control register. */
		room -= gl2_nr_selects(block) + 2;
		if (room < 0)
			break;
		piece |= gl2_block_bit(block);
	}
	*blocks &= ~piece;
	return piece;
}

/* Look at the enables, and at the selects that we have written in these @blocks. */
static int verify_registers(struct gl2_counters *c, u64 blocks, bool disown)
{
	bool same = gl2_enables_verify(c->gpu, &c->enables, disown);
	struct gl2_block *block;

	gl2_for_each_block(block, c, blocks & c->blocks.created)
		same = same && gl2_selects_verify(block, disown);
	gl2_index_broadcast(c->gpu);

	if (same)
		return 0;
	return gl2_gpu_answers(c->gpu) ? -EBUSY : -EIO;
}

/* Give up the registers that have changed.  Blocks beyond one piece do so at their next use. */
static void disown_changed(struct gl2_counters *c)
{
	u64 later = c->blocks.created;
	struct gl2_block *block;

	verify_registers(c, gl2_setup_next_piece(c, &later), true);
	gl2_for_each_block(block, c, later)
		gl2_selects_outdate(block);
}

/* Are the counters running with our enables, and with our selects in these @blocks? */
int gl2_setup_verify(struct gl2_counters *c, u64 blocks)
{
	int err = gl2_perfmon_check(c->gpu);

	if (err)
		return err;
	if (gl2_host_has_profiler(gl2_host_of(c->gpu)))
		return -EBUSY;
	return verify_registers(c, blocks, false);
}

/* Verify one piece.  Calls go round the blocks, but stay at a piece that has been changed. */
static int verify_next_piece(struct gl2_counters *c)
{
	u64 rest = c->unverified ?: c->blocks.created;
	int err = gl2_setup_verify(c, gl2_setup_next_piece(c, &rest));

	if (!err)
		c->unverified = rest;
	return err;
}

/* Does somebody else have the counters? */
bool gl2_setup_is_foreign(struct gl2_counters *c)
{
	return gl2_host_has_profiler(gl2_host_of(c->gpu)) ||
	       (gl2_perfmon_is_running(gl2_perfmon_read(c->gpu)) && verify_next_piece(c) == -EBUSY);
}

/* Start the counters.  Returns -EIO if that write, or an enable, is known to have been lost. */
static int start(struct gl2_counters *c)
{
	bool shows_counting, landed;

	if (gl2_perfmon_start(c->gpu, &shows_counting))
		return -EIO;

	landed = gl2_enables_landed(c->gpu, &c->enables);
	gl2_index_broadcast(c->gpu);
	if (!landed)
		return -EIO;

	gl2_perfmon_note_test(c->gpu, shows_counting);
	return 0;
}

/* Reset every counter and start them, leaving the selects to the caller. */
int gl2_setup_take(struct gl2_counters *c, bool takeover)
{
	struct gl2_gpu *gpu = c->gpu;
	u32 state;
	int err;

	if (!gl2_gpu_answers(gpu))
		return -EIO;
	/* KFD drops its lock when the holder dies, so there is no stale lock to take over. */
	if (gl2_host_has_profiler(gl2_host_of(gpu)))
		return -EBUSY;

	/* Counters that run are ours only if we started them and all is as we left it. */
	state = gl2_perfmon_read(gpu);
	if (!takeover && gl2_perfmon_is_running(state)) {
		err = verify_next_piece(c);
		if (err)
			return err;
	} else {
		disown_changed(c);
	}

	gl2_index_test(gpu);
	gl2_enables_save(gpu, &c->enables);
	gl2_index_broadcast(gpu);

	err = gl2_perfmon_take(gpu, state);
	if (err)
		return err;
	gl2_enables_reset_masks(&c->enables);
	gl2_enables_write(gpu, &c->enables);

	/* Counters left running with half our enables would pass for another profiler's. */
	err = start(c);
	if (err)
		gl2_setup_restore(c, GL2_ALL_BLOCKS);
	return err;
}

static void restore_blocks(struct gl2_counters *c, u64 blocks)
{
	struct gl2_block *block;

	gl2_for_each_block(block, c, blocks & c->blocks.created)
		gl2_selects_restore(block);
}

/*
 * Stop counting, and put back the shared registers and those of these @blocks.  They must just
 * have been seen to be ours.  Returns -EIO if the counters will not stop.
 */
int gl2_setup_restore(struct gl2_counters *c, u64 blocks)
{
	if (gl2_perfmon_stop(c->gpu))
		return -EIO;

	gl2_enables_restore(c->gpu, &c->enables);
	restore_blocks(c, blocks);
	gl2_perfmon_restore(c->gpu);
	return 0;
}

/* Put back the registers of further @blocks, straight after gl2_setup_restore(). */
void gl2_setup_restore_more(struct gl2_counters *c, u64 blocks)
{
	restore_blocks(c, blocks);
	/* The writes must land before GFXOFF is allowed again. */
	gl2_read(c->gpu, GRBM_STATUS);
}
