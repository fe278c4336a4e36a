// SPDX-License-Identifier: GPL-2.0
/*
 * A block's select registers.  AMD's PAL says that counters must be enabled in register
 * order, so they are written from the lowest up.  All ones selects no event, and is what
 * a counter holds until it is enabled.
 */
#include <linux/minmax.h>

#include "counters/block.h"

/* How many sets of select registers the block has.  Most have one, for all their instances. */
static unsigned int nr_sets(const struct gl2_block *block)
{
	return block->desc->select_stride ? block->positions : 1;
}

unsigned int gl2_nr_selects(const struct gl2_block *block)
{
	return nr_sets(block) * block->desc->counters;
}

/* The sets that are not fused off. */
static unsigned long live_sets(const struct gl2_block *block)
{
	return block->desc->select_stride ? block->present[0] : 1;
}

#define for_each_select(s, block) \
	for ((s) = (block)->selects.reg; (s) < (block)->selects.reg + gl2_nr_selects(block); (s)++)

/* Visit the select register of counter @n in each live set. */
#define for_each_select_of(s, block, n)						\
	for (unsigned long sets = live_sets(block);				\
	     sets && ((s) = &(block)->selects.reg[slot_of(block, n, __ffs(sets))]); \
	     sets &= sets - 1)

static unsigned int slot_of(const struct gl2_block *block, unsigned int n, unsigned int position)
{
	return block->desc->select_stride ? position * block->desc->counters + n : n;
}

static u32 enable_bit(const struct gl2_block_desc *desc)
{
	return desc->style ? desc->style->enable : 0;
}

/* What to write for a select.  A register that has an enable bit is left clear for no event. */
static u32 value_of(const struct gl2_block_desc *desc, u16 select)
{
	return enable_bit(desc) && select == desc->select_mask ? 0 : select | enable_bit(desc);
}

/* Describe the registers.  This touches none of them. */
void gl2_selects_init(struct gl2_block *block)
{
	const struct gl2_block_desc *desc = block->desc;
	unsigned int set, n;

	for (set = 0; set < nr_sets(block); set++)
		for (n = 0; n < desc->counters; n++)
			gl2_saved_init(&block->selects.reg[slot_of(block, n, set)],
				       gl2_select_reg(desc, n, set),
				       desc->select_mask | enable_bit(desc), desc->select_reset[n]);
}

void gl2_selects_forget_tests(struct gl2_block *block)
{
	struct gl2_saved_reg *select;

	gl2_assert_locked(block->gpu);

	for_each_select(select, block)
		gl2_saved_forget_tests(select);
	gl2_saved_forget_tests(&block->control.reg);
}

enum gl2_answer gl2_selects_read_back(const struct gl2_block *block)
{
	enum gl2_answer answer = GL2_UNTESTED;
	const struct gl2_saved_reg *select;

	gl2_assert_locked(block->gpu);

	for_each_select(select, block)
		answer = max(answer, select->reads_back);
	return answer;
}

/* Take these counters to be disabled, so that their next use writes their selects again. */
void gl2_selects_forget(struct gl2_block *block, unsigned long counters)
{
	gl2_assert_locked(block->gpu);
	block->selects.enabled &= ~counters;
}

/* Leave it to the block's next use to find out which of its registers are still ours. */
void gl2_selects_outdate(struct gl2_block *block)
{
	gl2_assert_locked(block->gpu);
	block->selects.outdated = true;
}

const struct gl2_saved_reg *gl2_select_at(const struct gl2_block *block, unsigned int n,
					  unsigned int position)
{
	return &block->selects.reg[slot_of(block, n, position)];
}

bool gl2_holds_select(const struct gl2_block *block, unsigned int n, u16 select)
{
	gl2_assert_locked(block->gpu);
	return block->selects.enabled & BIT(n) &&
	       gl2_select_at(block, n, gl2_first_position(block))->ours ==
	       value_of(block->desc, select);
}

bool gl2_holds_clock_ref(const struct gl2_block *block, unsigned int n)
{
	return gl2_holds_select(block, n, block->desc->clock_ref);
}

/* Note what these counters' selects and the control register hold, before they are written. */
void gl2_selects_save(struct gl2_block *block, unsigned long counters)
{
	struct gl2_saved_reg *select;
	unsigned int n;

	if (block->selects.outdated)
		gl2_selects_verify(block, true);
	for_each_set_bit(n, &counters, GL2_MAX_COUNTERS)
		for_each_select_of(select, block, n)
			gl2_saved_save(block->gpu, select, block->first_index);
	if (block->desc->style)
		gl2_saved_save(block->gpu, &block->control.reg, block->first_index);
	gl2_index_broadcast(block->gpu);
}

/* Give a counter another select, and leave its value as it is. */
void gl2_selects_switch(struct gl2_block *block, unsigned int n, u16 select)
{
	struct gl2_saved_reg *reg;

	for_each_select_of(reg, block, n)
		gl2_saved_write(block->gpu, reg, value_of(block->desc, select));
}

/* Give each of these counters its entry of @selects, on every instance. */
void gl2_selects_write(struct gl2_block *block, unsigned long counters, const u16 *selects)
{
	const struct gl2_block_desc *desc = block->desc;
	unsigned int n;

	for_each_set_bit(n, &counters, GL2_MAX_COUNTERS) {
		gl2_selects_switch(block, n, selects[n]);
		if (selects[n] == desc->select_mask)
			block->selects.enabled &= BIT(n) - 1;
		else
			block->selects.enabled |= BIT(n);
		/* The counter may have stuck under its last select. */
		if (desc->saturates)
			gl2_write(block->gpu, gl2_low_reg(desc, n, 0), 0);
	}
}

/* Have these counters count nothing.  From the top down, in case that disables them. */
void gl2_selects_quieten(struct gl2_block *block, unsigned long counters)
{
	unsigned int n;

	for (n = block->desc->counters; n--;)
		if (counters & BIT(n))
			gl2_selects_switch(block, n, block->desc->quiet);
}

static bool any_reads_back(const struct gl2_block *block)
{
	const struct gl2_saved_reg *select;

	for_each_select(select, block)
		if (select->reads_back == GL2_YES)
			return true;
	return false;
}

/* Read back the selects that these counters have just been given.  Returns 0 or -ECOMM. */
int gl2_selects_check(struct gl2_block *block, unsigned long counters)
{
	struct gl2_saved_reg *select;
	unsigned int n;
	int err = 0;

	for_each_set_bit(n, &counters, GL2_MAX_COUNTERS) {
		for_each_select_of(select, block, n) {
			if (gl2_saved_landed(block->gpu, select, block->first_index,
					     any_reads_back(block)))
				continue;
			gl2_saved_doubt(block->gpu, select);
			block->selects.enabled &= BIT(n) - 1;
			err = -ECOMM;
		}
	}
	gl2_index_broadcast(block->gpu);
	return err;
}

static bool any_written(const struct gl2_block *block)
{
	const struct gl2_saved_reg *select;

	for_each_select(select, block)
		if (gl2_saved_is_written(select))
			return true;
	return gl2_saved_is_written(&block->control.reg);
}

/* As gl2_saved_verify(), for every register of the block that we have written. */
bool gl2_selects_verify(struct gl2_block *block, bool disown)
{
	struct gl2_saved_reg *select;

	gl2_assert_locked(block->gpu);

	disown |= block->selects.outdated;
	block->selects.outdated = false;
	if (!any_written(block))
		return true;

	gl2_index_select(block->gpu, block->first_index);
	for_each_select(select, block)
		if (!gl2_saved_verify(block->gpu, select, block->first_index, block->opens, disown))
			return false;
	return !block->desc->style || gl2_saved_verify(block->gpu, &block->control.reg,
						       block->first_index, block->opens, disown);
}

/* Put back the selects, and around them the control register if the block has one. */
void gl2_selects_restore(struct gl2_block *block)
{
	bool has_control = gl2_saved_is_written(&block->control.reg);
	struct gl2_saved_reg *select;

	if (block->selects.outdated)
		return;
	if (has_control)
		gl2_control_stop(block);
	for_each_select(select, block)
		gl2_saved_restore(block->gpu, select);
	if (has_control)
		gl2_saved_restore(block->gpu, &block->control.reg);
}
