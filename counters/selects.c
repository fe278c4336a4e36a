// SPDX-License-Identifier: GPL-2.0
/*
 * A block's select registers.  AMD's PAL says that counters must be enabled in register
 * order, so they are written from the lowest up.  All ones selects no event, and is what
 * a counter holds until it is enabled.
 */
#include <linux/minmax.h>

#include "counters/block.h"

/* Describe the registers.  This touches none of them. */
void gl2_selects_init(struct gl2_block *block)
{
	const struct gl2_block_desc *desc = block->desc;
	unsigned int n;

	for (n = 0; n < desc->counters; n++)
		gl2_saved_init(&block->selects.reg[n], gl2_select_reg(desc, n), desc->select_mask,
			       desc->select_reset[n]);
}

void gl2_selects_forget_tests(struct gl2_block *block)
{
	unsigned int n;

	gl2_assert_locked(block->gpu);

	for (n = 0; n < block->desc->counters; n++)
		gl2_saved_forget_tests(&block->selects.reg[n]);
}

enum gl2_answer gl2_selects_read_back(const struct gl2_block *block)
{
	enum gl2_answer answer = GL2_UNTESTED;
	unsigned int n;

	gl2_assert_locked(block->gpu);

	for (n = 0; n < block->desc->counters; n++)
		answer = max(answer, block->selects.reg[n].reads_back);
	return answer;
}

/* Take these counters to be disabled, so that their next use writes their selects again. */
void gl2_selects_forget(struct gl2_block *block, unsigned long counters)
{
	gl2_assert_locked(block->gpu);
	block->selects.enabled &= ~counters;
}

bool gl2_holds_clock_ref(const struct gl2_block *block, unsigned int n)
{
	gl2_assert_locked(block->gpu);
	return block->selects.enabled & BIT(n) &&
	       block->selects.reg[n].ours == block->desc->clock_ref;
}

/* Note what these counters' selects hold, before they are written. */
void gl2_selects_save(struct gl2_block *block, unsigned long counters)
{
	unsigned int n;

	for_each_set_bit(n, &counters, GL2_MAX_COUNTERS)
		gl2_saved_save(block->gpu, &block->selects.reg[n], block->first_index);
	gl2_index_broadcast(block->gpu);
}

/* Give each of these counters its entry of @selects, on every instance. */
void gl2_selects_write(struct gl2_block *block, unsigned long counters, const u16 *selects)
{
	const struct gl2_block_desc *desc = block->desc;
	unsigned int n;

	for_each_set_bit(n, &counters, GL2_MAX_COUNTERS) {
		gl2_saved_write(block->gpu, &block->selects.reg[n], selects[n]);
		if (selects[n] == desc->select_mask)
			block->selects.enabled &= BIT(n) - 1;
		else
			block->selects.enabled |= BIT(n);
		/* The counter may have stuck under its last select. */
		if (desc->saturates)
			gl2_write(block->gpu, gl2_low_reg(desc, n), 0);
	}
}

/* Have these counters count nothing.  From the top down, in case that disables them. */
void gl2_selects_quieten(struct gl2_block *block, unsigned long counters)
{
	unsigned int n;

	for (n = block->desc->counters; n--;)
		if (counters & BIT(n))
			gl2_saved_write(block->gpu, &block->selects.reg[n], block->desc->quiet);
}

/* Give an enabled counter another select, and leave its value as it is. */
void gl2_selects_switch(struct gl2_block *block, unsigned int n, u16 select)
{
	gl2_saved_write(block->gpu, &block->selects.reg[n], select);
}

static bool any_reads_back(const struct gl2_block *block)
{
	unsigned int n;

	for (n = 0; n < block->desc->counters; n++)
		if (block->selects.reg[n].reads_back == GL2_YES)
			return true;
	return false;
}

/* Read back the selects that these counters have just been given.  Returns 0 or -ECOMM. */
int gl2_selects_check(struct gl2_block *block, unsigned long counters)
{
	unsigned int n;
	int err = 0;

	for_each_set_bit(n, &counters, GL2_MAX_COUNTERS) {
		struct gl2_saved_reg *select = &block->selects.reg[n];

		if (gl2_saved_landed(block->gpu, select, block->first_index, any_reads_back(block)))
			continue;
		gl2_saved_doubt(block->gpu, select);
		block->selects.enabled &= BIT(n) - 1;
		err = -ECOMM;
	}
	gl2_index_broadcast(block->gpu);
	return err;
}

static bool any_written(const struct gl2_block *block)
{
	unsigned int n;

	for (n = 0; n < block->desc->counters; n++)
		if (gl2_saved_is_written(&block->selects.reg[n]))
			return true;
	return false;
}

/* As gl2_saved_verify(), for every select that we have written. */
bool gl2_selects_verify(struct gl2_block *block, bool disown)
{
	unsigned int n;

	gl2_assert_locked(block->gpu);

	if (!any_written(block))
		return true;

	gl2_index_select(block->gpu, block->first_index);
	for (n = 0; n < block->desc->counters; n++)
		if (!gl2_saved_verify(block->gpu, &block->selects.reg[n], block->first_index,
				      block->opens, disown))
			return false;
	return true;
}

void gl2_selects_restore(struct gl2_block *block)
{
	unsigned int n;

	for (n = 0; n < block->desc->counters; n++)
		gl2_saved_restore(block->gpu, &block->selects.reg[n]);
}
