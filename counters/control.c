// SPDX-License-Identifier: GPL-2.0
/*
 * Stop, clear and run a block that has a control register of its own, with the values in its
 * struct gl2_style.  AMD's drivers read such a block only while it is stopped, and so do we.
 */
#include <linux/minmax.h>

#include "counters/block.h"

static void write_control(struct gl2_block *block, u32 value)
{
	gl2_saved_write(block->gpu, &block->control.reg, value);
}

static bool is_running(const struct gl2_block *block)
{
	return block->control.reg.ours == block->desc->style->run;
}

/* Describe the register.  This does not touch it. */
void gl2_control_init(struct gl2_block *block)
{
	const struct gl2_block_desc *desc = block->desc;

	if (desc->style)
		gl2_saved_init(&block->control.reg, gl2_block_reg(desc, desc->control),
			       desc->style->mask, desc->style->reset);
}

/* For how long the block's counts are missing because we stopped it, since the last call. */
u64 gl2_control_take_stopped(struct gl2_block *block)
{
	u64 ns = block->control.stopped_ns;

	gl2_assert_locked(block->gpu);
	block->control.stopped_ns = 0;
	return ns;
}

void gl2_control_stop(struct gl2_block *block)
{
	block->control.stopped_at = gl2_now();
	write_control(block, block->desc->style->stop);
}

/* Stop, and have the result registers show counter @n. */
void gl2_control_show(struct gl2_block *block, unsigned int n)
{
	const struct gl2_style *style = block->desc->style;
	u32 value = style->stop | style->latch | (n & style->counter_field);

	if (is_running(block)) {
		block->control.stopped_at = gl2_now();
		if (style->latch)
			write_control(block, style->stop);
	}
	if (block->control.reg.ours != value)
		write_control(block, value);
}

/* For instances that are stopped. */
void gl2_control_clear(struct gl2_block *block)
{
	write_control(block, block->desc->style->clear);
}

static void note_stop(struct gl2_block *block, u64 since)
{
	block->control.stopped_ns = max(block->control.stopped_ns, gl2_now() - since);
}

void gl2_control_run(struct gl2_block *block)
{
	write_control(block, block->desc->style->run);
	note_stop(block, block->control.stopped_at);
}

/*
 * Have every instance run, whichever of them earlier writes have reached.  Any of them may
 * have stood still since @stopped_at.  Returns 0, or -ECOMM if the write is seen to be lost.
 */
int gl2_control_run_all(struct gl2_block *block, u64 stopped_at)
{
	bool landed;

	note_stop(block, stopped_at);
	gl2_index_broadcast(block->gpu);
	write_control(block, block->desc->style->run);

	landed = gl2_saved_landed(block->gpu, &block->control.reg, block->first_index, false);
	gl2_index_broadcast(block->gpu);
	if (landed)
		return 0;
	gl2_saved_doubt(block->gpu, &block->control.reg);
	return -ECOMM;
}
